//! Everything that differs between Unix and Windows.

use std::fs::{DirBuilder, File, OpenOptions};
use std::io;
use std::path::Path;

use atomic_write_file::AtomicWriteFile;

pub use imp::*;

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

#[cfg(unix)]
mod imp {
    use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};

    use super::*;

    pub(super) const KEYBOARD: &str = "/dev/tty";
    pub const DEFAULT_EDITOR: &str = "vi";
    /// Characters that would make a lid more than one file name.
    pub const NOT_IN_FILE_NAMES: &[char] = &['/', '\\'];

    pub(super) fn private_dir_builder() -> DirBuilder {
        let mut builder = DirBuilder::new();
        builder.mode(0o700);
        builder
    }

    pub fn private_file_options() -> OpenOptions {
        let mut options = OpenOptions::new();
        options.mode(0o600);
        options
    }

    /// Starts replacing `path`. An existing file keeps its mode; a new one is private.
    pub fn begin_private_replace(path: &Path) -> io::Result<AtomicWriteFile> {
        AtomicWriteFile::options().mode(0o600).open(path)
    }

    /// Locks a folder itself, where its file system can.
    pub fn lock_dir(dir: &Path) -> Option<File> {
        File::open(dir).ok().filter(|handle| handle.lock().is_ok())
    }

    /// Splits the value of `$EDITOR` into a program and its arguments.
    pub fn split_command(command: &str) -> Option<Vec<String>> {
        shell_words::split(command).ok()
    }
}

#[cfg(windows)]
mod imp {
    use super::*;

    pub(super) const KEYBOARD: &str = "CONIN$";
    pub const DEFAULT_EDITOR: &str = "notepad";
    /// Characters that would make a lid more than one file name, or none.
    pub const NOT_IN_FILE_NAMES: &[char] = &['/', '\\', ':', '*', '?', '"', '<', '>', '|'];

    // A profile folder is private by inheritance, so there are no modes to set.
    pub(super) fn private_dir_builder() -> DirBuilder {
        DirBuilder::new()
    }

    pub fn private_file_options() -> OpenOptions {
        OpenOptions::new()
    }

    pub fn begin_private_replace(path: &Path) -> io::Result<AtomicWriteFile> {
        AtomicWriteFile::open(path)
    }

    /// Windows cannot lock a folder.
    pub fn lock_dir(_: &Path) -> Option<File> {
        None
    }

    /// Splits the value of `%EDITOR%`, in which a backslash separates folders and escapes nothing.
    pub fn split_command(command: &str) -> Option<Vec<String>> {
        shell_words::split(&command.replace('\\', "/")).ok()
    }
}
