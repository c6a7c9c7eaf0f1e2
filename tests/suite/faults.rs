//! The program on a system that fails it: full disks, signals, and outputs that collide.

use std::process::Command;

use tempfile::TempDir;

use crate::support::text;

/// Runs a shell script in which `$0` is the program. Gives the exit status and all that it said.
fn shell(folder: &TempDir, script: &str) -> (i32, String) {
    let mut command = Command::new("sh");
    command.args(["-c", script, env!("CARGO_BIN_EXE_knightsweep")]).current_dir(folder);
    let output = command.output().unwrap();
    let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    (output.status.code().unwrap(), said)
}

/// A limit on the size of files stands in for a full disk.
fn with_room_for(blocks: usize, arguments: &str) -> String {
    format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" {arguments}")
}

#[test]
fn a_journal_that_cannot_grow_fails_and_then_resumes() {
    for command in ["count --method search", "solve --all -q"] {
        let folder = tempfile::tempdir().unwrap();
        let arguments = format!("{command} --kind knight --board 5x6 --journal j");
        assert_eq!(shell(&folder, &with_room_for(1 << 20, &arguments)).0, 0);
        let journal = std::fs::read_to_string(folder.path().join("j")).unwrap();
        std::fs::remove_file(folder.path().join("j")).unwrap();
        // The disk fills inside the header, and then among the records.
        for bytes in [journal.find('\n').unwrap() / 4, journal.len() * 9 / 10] {
            let (status, said) = shell(&folder, &with_room_for(bytes / 1024, &arguments));
            assert!(status == 2 && said.starts_with("error: j: "), "{said}");
        }
        let (status, said) = shell(&folder, &with_room_for(1 << 20, &arguments));
        assert!(status == 0 && said.contains("exactly 37,568"), "{said}");
    }
}

#[test]
fn a_failed_write_leaves_the_old_picture() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("p.svg"), "old").unwrap();
    let (status, said) =
        shell(&folder, &with_room_for(2, "render --example knight-moves-7 -o p.svg"));
    assert!(status == 2 && said.contains("cannot write p.svg"), "{said}");
    assert_eq!(shell(&folder, "ls -A; cat p.svg").1, "p.svg\nold");
    let through_a_link = r#"chmod 640 p.svg; ln -s p.svg l.svg; "$0" render --example knight-8x8 -o l.svg
        test -L l.svg && ls -l p.svg | cut -c 1-10 && head -c 4 p.svg"#;
    assert_eq!(shell(&folder, through_a_link), (0, "-rw-r-----\n<svg".to_owned()));
}

#[test]
fn an_output_never_overwrites_the_puzzle_or_another_output() {
    let (folder, puzzle) = (tempfile::tempdir().unwrap(), text("configs/numbrix-6x6.toml"));
    std::fs::write(folder.path().join("p.toml"), &puzzle).unwrap();
    for (arguments, cause) in [
        ("render p.toml -o p.toml", "is an input"),
        ("render - -o p.toml < p.toml", "is an input"),
        ("scale p.toml --csv ./p.toml", "is an input"),
        ("scale p.toml --plot p.toml", "is an input"),
        ("count p.toml --trace p.toml", "is an input"),
        ("count p.toml --journal o --trace ./o", "two outputs"),
        ("count p.toml --csv /dev/stdin < p.toml", "is an input"),
        ("count p.toml --journal /dev/stdout", "a regular file"),
        ("count p.toml --csv /dev/fd/99", "cannot write"),
        ("count p.toml --csv new/", "cannot write"),
        ("count p.toml --csv .", "cannot write"),
        ("count p.toml p.toml --trace o", "one puzzle"),
        ("scale p.toml --csv o --plot ./o", "two outputs"),
    ] {
        let (status, said) = shell(&folder, &format!("\"$0\" {arguments}"));
        assert!(status == 2 && said.contains(cause), "{said}");
        assert_eq!(shell(&folder, "cat *").1, puzzle);
    }
}

#[test]
fn an_output_that_the_shell_opened_keeps_what_it_held() {
    for (command, content) in [
        ("count -q --csv", "puzzle,kind"),
        ("count -q --trace", "process_name"),
        ("render -o", "<svg"),
        ("scale -j 1 --runs 1 --csv", "puzzle,strategy"),
        ("scale -j 1 --runs 1 --plot", "<svg"),
    ] {
        for output in [
            "/dev/stdout >>log",
            "/dev/stderr 2>>log",
            "/dev/fd/3 3>>log",
            "link >>log",
            "log >>log",
        ] {
            let script = format!(
                r#"echo kept >log; ln -s /dev/stdout link
                "$0" {command} {output} --kind numbrix --board 2x2 && mv log done"#
            );
            let folder = tempfile::tempdir().unwrap();
            assert_eq!(shell(&folder, &script).0, 0, "{script}");
            let log = shell(&folder, "cat done").1;
            assert!(log.starts_with("kept\n") && log.contains(content), "{script}: {log}");
        }
    }
}

#[test]
fn a_table_shares_a_file_with_the_report_and_passes_through_a_named_pipe() {
    let script = r#"count() { "$0" count --kind numbrix --board 2x2 -q "$@"; }
        count --csv /dev/stdout >both; mkfifo pipe; count --csv pipe >/dev/null & cat pipe both
        wait; test -p pipe"#;
    let (status, said) = shell(&tempfile::tempdir().unwrap(), script);
    assert_eq!((status, said.matches("puzzle,kind").count()), (0, 2), "{said}");
    assert!(said.contains("exactly 8"), "{said}");
}

#[test]
fn a_table_is_whole_although_the_reader_of_the_report_has_gone() {
    let folder = tempfile::tempdir().unwrap();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = Command::new(env!("CARGO_BIN_EXE_knightsweep"));
    command.args("solve --kind numbrix --board 1x1..1x200 -j 2 --csv t.csv".split(' '));
    assert!(command.current_dir(&folder).stdout(writer).status().unwrap().success());
    assert_eq!(shell(&folder, "cat t.csv").1.lines().count(), 201);
}

#[test]
fn an_output_may_be_a_mount_point() {
    let folder = tempfile::tempdir().unwrap();
    if shell(&folder, "touch host && unshare -rm mount --bind host host").0 != 0 {
        return eprintln!("skipped: this system gives no private mounts");
    }
    let script = r#"seq 1000 >host; touch mounted; unshare -rm sh -c 'mount --bind host mounted &&
        "$0" count --kind numbrix --board 2x2 --csv mounted >/dev/null' "$0" && ls -A && cut -d, -f5 host"#;
    assert_eq!(shell(&folder, script), (0, "host\nmounted\ncount\n8\n".to_owned()));
}

#[test]
fn a_killed_run_leaves_no_empty_output() {
    let folder = tempfile::tempdir().unwrap();
    let script = r#""$0" count --kind knight --board 8x8 --strategy reference -j 1 --split-depth 0 \
            --node-budget off --journal j --trace trace --csv table &
        until test -s j; do sleep 0.01; done; kill -9 $!; wait; find . -type f -size 0"#;
    let said = shell(&folder, script).1;
    assert!(!said.contains("./trace") && !said.contains("./table"), "{said}");
}

/// Sends the signals to a long search, once its journal shows that it is listening.
fn signalled(preamble: &str, signals: &str, time_limit: u32) -> (i32, String) {
    let script = format!(
        r#"{preamble}
        (until test -s j; do sleep 0.01; done; for signal in {signals}; do kill -$signal $$; done) &
        exec "$0" count --kind knight --board 8x8 --strategy reference -j 1 --journal j --time-limit {time_limit}"#
    );
    shell(&tempfile::tempdir().unwrap(), &script)
}

#[test]
fn a_signal_gives_a_report_unless_it_was_ignored_from_the_start() {
    let (status, said) = signalled("", "TERM", 600);
    assert!(status == 130 && said.contains("interrupted") && said.contains("resume"), "{said}");
    // Under `nohup`, the tests themselves have inherited an ignored SIGHUP.
    if Command::new("sh").args(["-c", "kill -HUP $$"]).status().unwrap().code().is_none() {
        let (status, said) = signalled("", "HUP", 600);
        assert!(status == 130 && said.contains("interrupted"), "{said}");
    }
    let (status, said) = signalled("trap '' HUP INT TERM", "HUP INT TERM", 1);
    assert!(status == 3 && said.contains("time limit"), "{said}");
}

#[test]
fn a_partial_recheck_says_so_beside_the_verdict() {
    let script = r#""$0" count --kind knight --board 5x6 --method search --journal j >/dev/null
        "$0" merge j --recheck 50 --time-limit 0"#;
    let (status, said) = shell(&tempfile::tempdir().unwrap(), script);
    assert!(status == 3 && said.lines().next().unwrap().contains("reached only 0 of"), "{said}");
    assert!(said.contains("warning: the recheck"), "{said}");
}
