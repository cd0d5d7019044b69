//! How much memory and address space this process may use.

use std::path::Path;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::{fs, io};

use memmap2::MmapMut;
use sysinfo::{MemoryRefreshKind, Pid, ProcessRefreshKind, ProcessesToUpdate, System};

/// The stack of a worker thread, which the deepest formula needs.
pub(crate) const STACK: usize = 16 << 20;
/// The least that mapped tables must leave for the work of reading them.
const LEAST_TO_READ: u64 = 16 << 20;
/// The memory of a machine that does not say.
const ASSUMED: u64 = 8 << 30;

static LIMITS: LazyLock<Limits> = LazyLock::new(Limits::find);
/// The bytes of all the tables that are mapped.
static MAPPED: AtomicU64 = AtomicU64::new(0);

struct Limits {
    /// What may be allocated.
    memory: u64,
    /// What `ulimit -v` leaves for allocations and mapped tables together.
    addresses: u64,
    threads: usize,
}

impl Limits {
    fn find() -> Self {
        let (mut system, us) = (System::new().ok(), Pid::from_u32(std::process::id()));
        if let Some(system) = &mut system {
            system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
            let sizes = ProcessRefreshKind::nothing().without_tasks().with_memory();
            system.refresh_processes_specifics(ProcessesToUpdate::Some(&[us]), false, sizes);
        }
        let us = system.as_ref().and_then(|system| system.process(us));
        let installed = system.as_ref().map(System::total_memory);
        let memberships = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
        let shared = [
            installed.filter(|&bytes| bytes > 0).or(Some(ASSUMED)),
            us.and_then(|us| Some(us.cgroup_limits()?.total_memory)),
            other_cgroup_limit(&memberships, Path::new("/sys/fs/cgroup")),
        ];
        let [addresses, data] = own_limits();
        if addresses.is_some() {
            share_one_arena();
        }
        let in_use = us.map_or(0, |us| us.virtual_memory());
        let addresses = addresses.map_or(u64::MAX, |limit| limit.saturating_sub(in_use));
        // These two limits count stacks in full. They get a quarter, and a study has two for each thread.
        let own = addresses.min(data.unwrap_or(u64::MAX));
        Self {
            memory: shared.into_iter().flatten().fold(own / 4 * 3, u64::min),
            addresses: addresses / 4 * 3,
            threads: (own / 8 / STACK as u64).max(1) as usize,
        }
    }
}

/// The bytes that this process may allocate: the least of the machine's, its cgroups' and its own limits.
pub(crate) fn memory() -> u64 {
    LIMITS.memory
}

/// The address space that is left beside the mapped tables. Only `ulimit -v` makes it scarce.
pub(crate) fn address_space() -> u64 {
    LIMITS
        .addresses
        .saturating_sub(MAPPED.load(Ordering::Relaxed))
}

/// The most worker threads whose stacks fit.
pub(crate) fn most_threads() -> usize {
    LIMITS.threads
}

/// Address space that a mapped table takes, until this is dropped.
pub(crate) struct Mapped(u64);

impl Mapped {
    pub(crate) fn reserve(bytes: u64) -> Option<Self> {
        MAPPED.fetch_add(bytes, Ordering::Relaxed);
        Some(Self(bytes)).filter(|_| address_space() >= LEAST_TO_READ)
    }
}

impl Drop for Mapped {
    fn drop(&mut self) {
        MAPPED.fetch_sub(self.0, Ordering::Relaxed);
    }
}

/// What `ulimit -v` and `ulimit -d` allow.
#[cfg(unix)]
fn own_limits() -> [Option<u64>; 2] {
    use rustix::process::{Resource, getrlimit};
    [Resource::As, Resource::Data].map(|it| getrlimit(it).current)
}

#[cfg(not(unix))]
fn own_limits() -> [Option<u64>; 2] {
    [None; 2]
}

/// glibc would reserve 64 MiB of address space for each thread that allocates.
fn share_one_arena() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[allow(unsafe_code)]
    // SAFETY: it sets one number under the allocator's own lock.
    let _ = unsafe { libc::mallopt(libc::M_ARENA_MAX, 1) };
}

/// The limits that sysinfo does not read: `memory.high`, any above a group that has no controller
/// of its own, and in version 1 that of a parent which a container does not show.
fn other_cgroup_limit(memberships: &str, mount: &Path) -> Option<u64> {
    let limit = |membership: &str| {
        let (controllers, group) = membership.split_once(':')?.1.split_once(':')?;
        let root = match controllers {
            "" => mount.into(),
            _ if controllers.split(',').any(|it| it == "memory") => mount.join("memory"),
            _ => return None,
        };
        // A container shows only the end of the path.
        let ends = group
            .match_indices('/')
            .map(|(at, _)| root.join(&group[at + 1..]));
        let own = ends.chain([root.clone()]).find(|it| it.is_dir())?;
        let groups = own.ancestors().take_while(|it| it.starts_with(&root));
        let files = groups
            .flat_map(|it| ["memory.max", "memory.high", "memory.stat"].map(|file| it.join(file)));
        let text: String = files.filter_map(|it| fs::read_to_string(it).ok()).collect();
        let figures = text
            .lines()
            .map(|it| it.trim_start_matches("hierarchical_memory_limit "));
        figures.filter_map(|figure| figure.parse().ok()).min()
    };
    memberships.lines().filter_map(limit).min()
}

/// Memory that starts as zeros and is provided when touched, in huge pages if there are any.
/// With small ones, cells that lie far apart would miss the TLB at each.
pub(crate) fn zeros(bytes: usize) -> io::Result<MmapMut> {
    let map = MmapMut::map_anon(bytes)?;
    #[cfg(target_os = "linux")]
    let _ = map.advise(memmap2::Advice::HugePage);
    Ok(map)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn limit(memberships: &str, files: &[(&str, &str)]) -> Option<u64> {
        let mount = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let path = mount.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, format!("{text}\n")).unwrap();
        }
        other_cgroup_limit(memberships, mount.path())
    }

    #[test]
    fn the_tightest_ancestor_limits_a_cgroup() {
        let files = [
            ("job/memory.high", "5000"),
            ("job/step/memory.max", "7000"),
            ("job/step/memory.stat", "anon 12"),
            ("job/step/task/memory.max", "max"),
            ("other/memory.max", "10"),
        ];
        assert_eq!(limit("0::/job/step/task", &files), Some(5000));
        assert_eq!(limit("0::/pod/job", &files), Some(5000));
        assert_eq!(limit("0::/free", &files), None);
    }

    #[test]
    fn version_one_tells_of_a_parent_that_a_container_hides() {
        let stat = "rss 7\nhierarchical_memory_limit 3000\nhierarchical_memsw_limit 10";
        let files = [("memory/memory.stat", stat)];
        assert_eq!(
            limit("5:cpu:/b\n4:memory:/pods/a\n0::/", &files),
            Some(3000)
        );
        assert_eq!(limit("5:cpu:/b", &files), None);
    }
}
