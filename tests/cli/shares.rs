//! A ledger on a share that refuses syncs and locks, as SMB does on macOS.

use std::process::Command;

use crate::support::*;

const EIO: &str = "5";
const ENOTSUP: &str = "95";

struct Share(Home);

impl Share {
    fn new() -> Self {
        let home = Home::initialised();
        let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/support/refusing_disk.rs");
        let mut rustc = Command::new("rustc");
        rustc.args(["--edition=2024", "--crate-type=cdylib", source, "-o"]).arg(home.path("disk.so"));
        assert!(rustc.status().unwrap().success());
        Share(home)
    }

    fn ulc(&self, errno: &str, line: &str) -> Run {
        self.0.ulc(line.split(' ')).env("LD_PRELOAD", self.0.path("disk.so")).env("DISK_ERRNO", errno)
    }
}

#[test]
fn every_write_lands_and_parallel_writers_still_take_turns() {
    let share = Share::new();
    std::thread::scope(|scope| {
        for number in 0..30 {
            let run = share.ulc(ENOTSUP, &format!("add progress {number}"));
            scope.spawn(|| run.succeeds());
        }
    });
    assert_eq!(share.0.records().len(), 30);
    share.0.git("", &["init", "--bare", "remote.git"]);
    share.0.git("remote.git", &["config", "core.fsync", "none"]);
    for line in ["undo", "use shop", "init --lid blog --project Blog", "sync --remote remote.git"] {
        share.ulc(ENOTSUP, line).may_say(&["what was taken back", "to start a conversation"]).succeeds();
    }
    assert_eq!(share.0.records().len(), 29);
}

#[test]
fn the_lock_of_a_killed_writer_is_taken_over() {
    let share = Share::new();
    share.0.write(".ulc/ledger/.local/lock.held", "");
    share.ulc(ENOTSUP, "add progress x").succeeds();
    assert!(!share.0.path(".ulc/ledger/.local/lock.held").exists());
}

#[test]
fn a_sync_that_is_tried_and_fails_still_fails_the_write() {
    let share = Share::new();
    let before = share.0.files(".ulc");
    share.ulc(EIO, "add progress x").fails_with(&[
        "error: cannot write <home>/.ulc/ledger/shop.json: Input/output error (os error 5)",
        "hint: check the disk, or the connection to it, then run the command again",
    ]);
    assert_eq!(share.0.files(".ulc"), before);
}
