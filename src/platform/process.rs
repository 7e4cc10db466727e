//! The processes that started this one.

use std::ffi::OsString;
use std::path::Path;

use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System, UpdateKind};

const SHELLS: [&str; 9] = ["sh", "bash", "dash", "zsh", "ksh", "fish", "pwsh", "powershell", "cmd"];
/// Windows reuses the number of a parent that has ended, so the chain can be a circle.
const MOST_ANCESTORS: usize = 32;

/// The number alone is used again by later processes.
#[derive(Clone, Copy)]
pub struct ProcessId {
    pub number: u32,
    pub started_at: u64,
}

pub struct Process {
    pub id: ProcessId,
    pub arguments: Vec<OsString>,
    name: OsString,
    parent: Option<Pid>,
}

/// The parent, its parent, and so on. A sandbox may hide them.
pub fn ancestors() -> impl Iterator<Item = Process> {
    let mut system = System::new().ok();
    let mut next = sysinfo::get_current_pid().ok();
    let chain = std::iter::from_fn(move || {
        let process = Process::find(system.as_mut()?, next?)?;
        next = process.parent;
        Some(process)
    });
    chain.skip(1).take(MOST_ANCESTORS)
}

/// The program that ran this one, directly or through a shell.
pub fn calling_program() -> Option<Process> {
    let is_shell = |process: &Process| {
        Path::new(&process.name).file_stem().is_some_and(|name| SHELLS.iter().any(|shell| name == *shell))
    };
    ancestors().find(|process| !is_shell(process))
}

impl Process {
    /// Only Linux tells what another process has for its stdin.
    pub fn is_known_to_read_no_terminal(&self) -> bool {
        let is_terminal = |path: &str| path.starts_with("/dev/pts/") || path.starts_with("/dev/tty");
        std::fs::read_link(format!("/proc/{}/fd/0", self.id.number))
            .is_ok_and(|stdin| !is_terminal(&stdin.to_string_lossy()))
    }

    fn find(system: &mut System, pid: Pid) -> Option<Self> {
        let details = ProcessRefreshKind::nothing().without_tasks().with_cmd(UpdateKind::Always);
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, details);
        let process = system.process(pid)?;
        Some(Process {
            id: ProcessId { number: pid.as_u32(), started_at: process.start_time() },
            arguments: process.cmd().to_vec(),
            name: process.name().to_owned(),
            parent: process.parent(),
        })
    }
}
