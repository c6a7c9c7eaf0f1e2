//! Lists the commands under several headings in `--help`, where clap has only one.

use clap::Command;

const GROUPS: [(&str, &[&str]); 5] = [
    ("Search", &["solve", "count", "explain"]),
    ("Long sweeps and experiments", &["resume", "split", "merge", "scale"]),
    ("Independent checks", &["verify", "cnf"]),
    ("Setting and printing", &["generate", "clues", "render"]),
    ("More", &["examples", "completions"]),
];

pub fn grouped(program: Command) -> Command {
    let header = program.get_styles().get_header();
    let literal = program.get_styles().get_literal();
    let mut template = "{about-with-newline}\n{usage-heading} {usage}\n".to_owned();
    for (heading, names) in GROUPS {
        template += &format!("\n{header}{heading}:{header:#}\n");
        for name in names {
            let about = program.find_subcommand(name).and_then(Command::get_about);
            let about = about.expect("each command that is listed has a description");
            template += &format!("  {literal}{name:13}{literal:#}{about}\n");
        }
    }
    template += &format!("\n{header}Options:{header:#}\n{{options}}{{after-help}}");
    program.help_template(template)
}

#[test]
fn every_command_is_in_one_group() {
    use clap::CommandFactory;
    let program = crate::cli::Cli::command();
    let mut all: Vec<_> = program.get_subcommands().map(Command::get_name).collect();
    let mut listed = GROUPS.map(|(_, names)| names).concat();
    all.sort_unstable();
    listed.sort_unstable();
    assert_eq!(listed, all);
}
