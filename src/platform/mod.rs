//! Everything that differs between operating systems.

mod lock;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod os;
mod process;

use std::fs::{self, File};
use std::path::Path;
use std::time::Duration;
use std::{io, thread};

pub use lock::{Lock, lock};
pub use os::*;
pub use process::{ProcessId, ancestors, calling_program};

/// An empty variable counts as unset.
pub fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}

/// Creates a folder, and any above it, that only its owner can enter.
pub fn create_private_dir(dir: &Path) -> io::Result<()> {
    private_dir_builder().recursive(true).create(dir)
}

/// Waits until the file is as safe as its disk can make it. A share may refuse the full sync, or any.
/// A sync that is tried and fails is still an error.
pub fn sync_file(file: &File) -> io::Result<()> {
    let result = match file.sync_all() {
        Err(error) if is_unsupported(&error) => plain_sync(file),
        result => result,
    };
    match result {
        Err(error) if is_unsupported(&error) => Ok(()),
        result => result,
    }
}

/// Renames a file, over `to` if that exists.
///
/// Windows refuses while another program has either file open, as virus scanners, indexers and sync tools do
/// for a moment after each write. So there it is tried again, for about two seconds.
pub fn rename(from: impl AsRef<Path>, to: impl AsRef<Path>) -> io::Result<()> {
    const LONGEST_PAUSE: Duration = Duration::from_millis(1024);
    let mut pause = Duration::from_millis(1);
    loop {
        match fs::rename(&from, &to) {
            Err(error) if is_held_by_another_program(&error) && pause <= LONGEST_PAUSE => {
                thread::sleep(pause)
            }
            result => return result,
        }
        pause *= 2;
    }
}

/// The keyboard of the controlling terminal, which is still there when stdin is a pipe.
pub fn open_keyboard() -> io::Result<File> {
    File::open(KEYBOARD)
}
