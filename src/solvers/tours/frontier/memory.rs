//! How much memory this process may still take, and where it can spill to a disk.

use std::fs::read_to_string;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

/// Where the system does not say.
const UNKNOWN_FREE_BYTES: usize = 1 << 31;
/// The address space that glibc reserves for each further heap.
const HEAP_ADDRESSES: usize = 64 << 20;
const ADDRESS_LIMIT: &str = "Max address space";

/// The least that the machine, this process's cgroups and its `ulimit`s leave free.
pub(super) fn free_bytes(threads: usize) -> usize {
    let read = |path| read_to_string(path).unwrap_or_default();
    let available = field(&read("/proc/meminfo"), "MemAvailable:");
    let machine = available.map_or(UNKNOWN_FREE_BYTES, |kibibytes| kibibytes.saturating_mul(1024));
    free_in_cgroups(&read("/proc/self/cgroup"), Path::new("/sys/fs/cgroup"))
        .chain(free_under_ulimits(&read("/proc/self/limits"), &read("/proc/self/status"), threads))
        .fold(machine, usize::min)
}

/// What `ulimit -v` and `ulimit -d` leave, where they are set.
fn free_under_ulimits(limits: &str, status: &str, threads: usize) -> impl Iterator<Item = usize> {
    let heaps = max_heaps(limits).unwrap_or(1).min(threads + 1);
    let reserved = (heaps - 1) * HEAP_ADDRESSES;
    let kinds = [(ADDRESS_LIMIT, "VmSize:", reserved), ("Max data size", "VmData:", 0)];
    kinds.into_iter().filter_map(move |(limit, usage, reserved)| {
        Some(soft_limit(limits, limit)?.saturating_sub(field(status, usage)? * 1024 + reserved))
    })
}

fn soft_limit(limits: &str, name: &str) -> Option<usize> {
    limits.split_once(name)?.1.split_whitespace().next()?.parse().ok()
}

/// Under `ulimit -v`, the heaps that together reserve an eighth of it at most.
fn max_heaps(limits: &str) -> Option<usize> {
    Some(1 + soft_limit(limits, ADDRESS_LIMIT)? / (8 * HEAP_ADDRESSES))
}

/// glibc gives each thread a heap. Where `ulimit -v` refuses one, it maps a whole page for each
/// allocation, and the process soon aborts. So under that limit, threads are made to share heaps.
pub(super) fn share_heaps() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if let Some(heaps) = max_heaps(&read_to_string("/proc/self/limits").unwrap_or_default()) {
        // SAFETY: it takes two integers, and only sets a parameter under the allocator's lock.
        #[allow(unsafe_code, reason = "without it, a count on two threads aborts")]
        unsafe {
            libc::mallopt(libc::M_ARENA_MAX, heaps.try_into().unwrap_or(i32::MAX))
        };
    }
}

fn field(text: &str, name: &str) -> Option<usize> {
    text.split_whitespace().skip_while(|&word| word != name).nth(1)?.parse().ok()
}

/// `memberships` has lines such as `0::/slurm/job_7`, or for version 1, `4:memory:/slurm/job_7`.
fn free_in_cgroups(memberships: &str, root: &Path) -> impl Iterator<Item = usize> {
    // Past `memory.high` the kernel throttles a process almost to a halt.
    const V2: (&[&str], &str, &str) =
        (&["memory.max", "memory.high"], "memory.current", "inactive_file");
    const V1: (&[&str], &str, &str) =
        (&["memory.limit_in_bytes"], "memory.usage_in_bytes", "total_inactive_file");
    let hierarchy = move |line: &str| match line.split_once(':')?.1.split_once(":/")? {
        ("", path) => Some((root.join(path), V2)),
        ("memory", path) => Some((root.join("memory").join(path), V1)),
        _ => None,
    };
    memberships.lines().filter_map(hierarchy).flat_map(|(own, (limits, usage, cache))| {
        let free = |folder: &Path| {
            let read = |name| read_to_string(folder.join(name)).ok();
            let number = |name| read(name)?.trim().parse::<usize>().ok();
            let limit = limits.iter().copied().filter_map(number).min()?;
            let cache = read("memory.stat").and_then(|stat| field(&stat, cache)).unwrap_or(0);
            Some(limit.saturating_sub(number(usage)?.saturating_sub(cache)))
        };
        Vec::from_iter(own.ancestors().filter_map(free))
    })
}

/// Where states go that pass the memory cap.
pub(super) fn spill_folder() -> &'static Path {
    static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
        let usual = ["/var/tmp".into(), std::env::temp_dir(), ".".into()];
        let chosen = std::env::var_os("TMPDIR").filter(|it| !it.is_empty()).map(PathBuf::from);
        folder_on_disk(chosen, usual.into_iter().chain(std::env::home_dir()))
            .unwrap_or_else(std::env::temp_dir)
    });
    &FOLDER
}

/// The user's choice unless that is memory itself, or else the first writable folder on a disk.
fn folder_on_disk(
    chosen: Option<PathBuf>,
    mut usual: impl Iterator<Item = PathBuf>,
) -> Option<PathBuf> {
    let will_do = |folder: &PathBuf| !is_in_memory(folder) && tempfile::tempfile_in(folder).is_ok();
    chosen.filter(|folder| !is_in_memory(folder)).or_else(|| usual.find(will_do))
}

#[cfg(target_os = "linux")]
fn is_in_memory(folder: &Path) -> bool {
    const TMPFS_MAGIC: u32 = 0x0102_1994;
    const RAMFS_MAGIC: u32 = 0x8584_58f6;
    rustix::fs::statfs(folder).is_ok_and(|it| matches!(it.f_type as u32, TMPFS_MAGIC | RAMFS_MAGIC))
}

#[cfg(not(target_os = "linux"))]
fn is_in_memory(_: &Path) -> bool {
    false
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
        std::fs::write(root.path().join("job/step/memory.high"), "700\n").unwrap();
        assert!(free_in_cgroups("0::/job/step\n", root.path()).eq([400, 800]));
    }

    #[test]
    fn ulimits_count_less_what_is_in_use() {
        let status = "VmSize:\t 20 kB\nVmData:\t 2 kB\n";
        let limits = |data| {
            format!("Max data size {data} unlimited bytes\nMax address space 30720 40960 bytes")
        };
        assert!(free_under_ulimits(&limits("unlimited"), status, 1).eq([10240]));
        assert!(free_under_ulimits(&limits("3072"), status, 2).eq([10240, 1024]));
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn a_folder_in_memory_is_passed_over() {
        let [memory, disk] = ["/dev/shm", env!("CARGO_MANIFEST_DIR")].map(PathBuf::from);
        assert!(is_in_memory(&memory));
        let usual = [memory.clone(), disk.join("missing"), disk.clone()];
        let expected = Some(disk).filter(|disk| !is_in_memory(disk));
        assert_eq!(folder_on_disk(Some(memory), usual.into_iter()), expected);
    }
}
