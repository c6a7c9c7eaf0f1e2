//! What the machine has to spare.

use std::fs::read_to_string;
use std::path::{Path, PathBuf};

/// Where the system does not say.
const UNKNOWN_FREE_BYTES: usize = 1 << 31;

/// What this process may still take, from the machine and from every cgroup that it is in.
pub(super) fn free_bytes() -> usize {
    let available = read_to_string("/proc/meminfo").ok().and_then(|it| field(&it, "MemAvailable:"));
    let cgroups = read_to_string("/proc/self/cgroup").unwrap_or_default();
    let machine = available.map_or(UNKNOWN_FREE_BYTES, |kibibytes| kibibytes.saturating_mul(1024));
    free_in_cgroups(&cgroups, Path::new("/sys/fs/cgroup")).fold(machine, usize::min)
}

fn field(text: &str, name: &str) -> Option<usize> {
    text.split_whitespace().skip_while(|&word| word != name).nth(1)?.parse().ok()
}

/// `memberships` has lines such as `0::/slurm/job_7`, or for version 1, `4:memory:/slurm/job_7`.
fn free_in_cgroups(memberships: &str, root: &Path) -> impl Iterator<Item = usize> {
    let hierarchy = move |line: &str| match line.split_once(':')?.1.split_once(":/")? {
        ("", path) => Some((root.join(path), ["memory.max", "memory.current", "inactive_file"])),
        ("memory", path) => Some((
            root.join("memory").join(path),
            ["memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file"],
        )),
        _ => None,
    };
    memberships.lines().filter_map(hierarchy).flat_map(|(own, [limit, usage, cache])| {
        let free = |folder: &Path| {
            let read = |name| read_to_string(folder.join(name)).ok();
            let number = |name| read(name)?.trim().parse::<usize>().ok();
            let cache = read("memory.stat").and_then(|stat| field(&stat, cache));
            Some(
                number(limit)?
                    .saturating_sub(number(usage)?.saturating_sub(cache.unwrap_or_default())),
            )
        };
        Vec::from_iter(own.ancestors().filter_map(free))
    })
}

/// `TMPDIR`, or else a folder that is on a disk: `/tmp` is often memory itself.
pub(super) fn spill_folder() -> PathBuf {
    let on_disk = Path::new("/var/tmp");
    let is_chosen = std::env::var_os("TMPDIR").is_some();
    if is_chosen || !on_disk.is_dir() { std::env::temp_dir() } else { on_disk.to_owned() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_limit_on_an_outer_cgroup_counts() {
        let root = tempfile::tempdir().unwrap();
        std::fs::create_dir_all(root.path().join("job/step")).unwrap();
        for (file, text) in [
            ("job/memory.max", "1000\n"),
            ("job/memory.current", "300\n"),
            ("job/memory.stat", "anon 200\ninactive_file 100\n"),
            ("job/step/memory.max", "max\n"),
            ("job/step/memory.current", "300\n"),
        ] {
            std::fs::write(root.path().join(file), text).unwrap();
        }
        assert!(free_in_cgroups("3:cpu:/job\n0::/job/step\n", root.path()).eq([800]));
    }
}
