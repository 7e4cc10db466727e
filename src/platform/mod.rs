//! Everything that differs between operating systems.

mod lock;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod os;
mod process;

use std::fs::File;
use std::io;
use std::path::Path;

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
    result.or_else(|error| if is_unsupported(&error) { Ok(()) } else { Err(error) })
}

/// The keyboard of the controlling terminal, which is still there when stdin is a pipe.
pub fn open_keyboard() -> io::Result<File> {
    File::open(KEYBOARD)
}
