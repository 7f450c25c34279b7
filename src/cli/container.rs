//! The memory limit of the container, or other control group, that the process runs in.

use std::fs;
use std::path::Path;

/// The least limit of the process's control group and of those above it. `root` is `/` outside tests.
pub fn memory_limit(root: &Path) -> Option<usize> {
    let memberships = fs::read_to_string(root.join("proc/self/cgroup")).ok()?;
    let group_of = |controller| memberships.lines().find_map(|line| line.split_once(':')?.1.strip_prefix(controller));
    let (group, mount, file) = match group_of("memory:/") {
        Some(group) => (group, "sys/fs/cgroup/memory", "memory.limit_in_bytes"),
        None => (group_of(":/")?, "sys/fs/cgroup", "memory.max"),
    };
    let limit_of = |group: &Path| fs::read_to_string(root.join(mount).join(group).join(file)).ok()?.trim().parse().ok();
    Path::new(group).ancestors().filter_map(limit_of).min()
}

#[test]
fn the_least_limit_of_either_layout_is_found() {
    let limit_among = |files: &[(&str, &str)]| {
        let root = tempfile::tempdir().unwrap();
        for (path, text) in files {
            fs::create_dir_all(root.path().join(path).parent().unwrap()).unwrap();
            fs::write(root.path().join(path), text).unwrap();
        }
        memory_limit(root.path())
    };
    let unified = ("proc/self/cgroup", "0::/judge/box\n");
    let unlimited = ("sys/fs/cgroup/judge/box/memory.max", "max\n");
    assert_eq!(limit_among(&[unified, unlimited]), None);
    assert_eq!(limit_among(&[unified, unlimited, ("sys/fs/cgroup/judge/memory.max", "4096\n")]), Some(4096));
    let separate = ("proc/self/cgroup", "5:cpu:/\n4:memory:/docker/1\n0::/\n");
    assert_eq!(limit_among(&[separate, ("sys/fs/cgroup/memory/memory.limit_in_bytes", "8192\n")]), Some(8192));
}
