//! Everything that differs between operating systems.

#[cfg(target_os = "linux")]
mod linux;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod os;

#[cfg(not(target_os = "linux"))]
pub use std::alloc::System as Allocator;
use std::fs::File;
use std::io;
use std::path::Path;

#[cfg(target_os = "linux")]
pub use linux::Allocator;
pub use os::*;

/// Creates a folder, and any above it, that only its owner can enter.
pub fn create_private_dir(dir: &Path) -> io::Result<()> {
    private_dir_builder().recursive(true).create(dir)
}

/// Waits for the lock at `path`. The system frees it when the process ends, however it ends.
pub fn lock(path: &Path) -> io::Result<File> {
    let file = private_file_options().read(true).write(true).create(true).truncate(false).open(path)?;
    file.lock()?;
    Ok(file)
}

/// The keyboard of the controlling terminal, which is still there when stdin is a pipe.
pub fn open_keyboard() -> io::Result<File> {
    File::open(KEYBOARD)
}
