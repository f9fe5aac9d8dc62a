//! All that the host sandbox asks of the operating system, and the only code that differs between them.

use std::collections::HashMap;
use std::ffi::OsStr;

use rustix::process::Pid;
use sysinfo::{ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System, UpdateKind};

pub use self::platform::{confine, own_executable};

pub struct Descendant {
    pub pid: Pid,
    /// Resident, in bytes.
    pub memory: u64,
}

/// The memory of the machine, or of the container that hunt itself runs in.
pub fn memory() -> u64 {
    let Ok(mut system) = System::new() else { return u64::MAX };
    system.refresh_memory();
    system.cgroup_limits().map_or(system.total_memory(), |limits| limits.total_memory)
}

fn processes(details: ProcessRefreshKind) -> Option<System> {
    let mut system = System::new().ok()?;
    system.refresh_processes_specifics(ProcessesToUpdate::All, true, details.without_tasks());
    Some(system)
}

/// The processes below this one.
pub fn descendants() -> Vec<Descendant> {
    let Some(system) = processes(ProcessRefreshKind::nothing().with_memory()) else { return Vec::new() };
    let mut children: HashMap<_, Vec<_>> = HashMap::new();
    for process in system.processes().values() {
        children.entry(process.parent()).or_default().push(process);
    }
    let (mut found, mut parents) = (Vec::new(), vec![sysinfo::Pid::from_u32(std::process::id())]);
    while let Some(parent) = parents.pop() {
        for child in children.remove(&Some(parent)).unwrap_or_default() {
            parents.push(child.pid());
            let pid = Pid::from_raw(child.pid().as_u32() as i32);
            found.extend(pid.map(|pid| Descendant { pid, memory: child.memory() }));
        }
    }
    found
}

/// Kills every process whose environment holds `marker`, until none is left to start another.
pub fn kill_marked(marker: &OsStr) {
    let is_marked = |process: &&sysinfo::Process| {
        process.status() != ProcessStatus::Zombie
            && process.pid().as_u32() != std::process::id()
            && process.environ().iter().any(|variable| variable == marker)
    };
    for _ in 0..100 {
        let Some(system) = processes(ProcessRefreshKind::nothing().with_environ(UpdateKind::Always)) else {
            return;
        };
        if system.processes().values().filter(is_marked).filter(|process| process.kill()).count() == 0 {
            return;
        }
    }
}

/// Waits for a child, collecting any orphans that end first. Returns its exit code as a shell would
/// give it, and the most memory, in bytes, that it or any one process that it waited for held.
pub fn wait_for(child: Pid) -> std::io::Result<(i32, u64)> {
    loop {
        // SAFETY: all zeroes is a valid `rusage`, and `wait4` writes only to the two that it is given.
        let (ended, status, usage) = unsafe {
            let (mut status, mut usage) = (0, std::mem::zeroed::<libc::rusage>());
            (libc::wait4(-1, &raw mut status, 0, &raw mut usage), status, usage)
        };
        if ended == child.as_raw_nonzero().get() {
            let code = if libc::WIFEXITED(status) {
                libc::WEXITSTATUS(status)
            } else {
                128 + libc::WTERMSIG(status)
            };
            return Ok((code, usage.ru_maxrss as u64 * platform::RUSAGE_UNIT));
        }
        let cause = std::io::Error::last_os_error();
        if ended < 0 && cause.kind() != std::io::ErrorKind::Interrupted {
            return Err(cause);
        }
    }
}

#[cfg(target_os = "linux")]
mod platform {
    use std::os::fd::AsRawFd;
    use std::path::PathBuf;
    use std::{fs, io};

    use rustix::thread::{CpuSet, UnshareFlags};

    use super::super::supervisor::Confinement;

    pub const RUSAGE_UNIT: u64 = 1024;

    /// This one stays right when the file is replaced during a run.
    pub fn own_executable() -> io::Result<PathBuf> {
        Ok("/proc/self/exe".into())
    }

    /// Must be called before any thread is started.
    pub fn confine(confinement: &Confinement) -> io::Result<()> {
        rustix::process::set_child_subreaper(Some(rustix::process::getpid()))?;
        if let Some(count) = confinement.cpus {
            let allowed = rustix::thread::sched_getaffinity(None)?;
            let cpus = (0..CpuSet::MAX_CPU).filter(|cpu| allowed.is_set(*cpu));
            let count = count.min(allowed.count() as usize);
            let mut share = CpuSet::new();
            cpus.cycle().skip(confinement.worker * count).take(count).for_each(|cpu| share.set(cpu));
            rustix::thread::sched_setaffinity(None, &share)?;
        }
        if confinement.is_offline {
            leave_network().map_err(|cause| {
                io::Error::other(format!("`network: none` on the host needs user namespaces: {cause}"))
            })?;
        }
        Ok(())
    }

    /// Enters a network that has only its own loopback.
    fn leave_network() -> io::Result<()> {
        let (user, group) = (rustix::process::geteuid().as_raw(), rustix::process::getegid().as_raw());
        // SAFETY: only unsharing the table of file descriptors is unsafe, and neither flag does that.
        let unshare = |flags| unsafe { rustix::thread::unshare_unsafe(flags) };
        if unshare(UnshareFlags::NEWNET).is_err() {
            unshare(UnshareFlags::NEWUSER | UnshareFlags::NEWNET)?;
            fs::write("/proc/self/setgroups", "deny")?;
            fs::write("/proc/self/uid_map", format!("{user} {user} 1"))?;
            fs::write("/proc/self/gid_map", format!("{group} {group} 1"))?;
        }
        let socket = std::os::unix::net::UnixDatagram::unbound()?;
        // SAFETY: all zeroes is a valid `ifreq`, and it is what SIOCSIFFLAGS reads.
        let status = unsafe {
            let mut request: libc::ifreq = std::mem::zeroed();
            request.ifr_name[..2].copy_from_slice(&[b'l' as _, b'o' as _]);
            request.ifr_ifru.ifru_flags = libc::IFF_UP as _;
            libc::ioctl(socket.as_raw_fd(), libc::SIOCSIFFLAGS as _, &raw const request)
        };
        if status == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
    }
}

#[cfg(not(target_os = "linux"))]
mod platform {
    pub use std::env::current_exe as own_executable;
    use std::io;

    use super::super::supervisor::Confinement;

    pub const RUSAGE_UNIT: u64 = 1;

    pub fn confine(confinement: &Confinement) -> io::Result<()> {
        if confinement.cpus.is_some() || confinement.is_offline {
            return Err(io::Error::other(
                "only Linux can limit CPUs or the network on the host; use an image",
            ));
        }
        Ok(())
    }
}
