//! Linux, macOS and the BSDs.

use std::fs::{DirBuilder, File, OpenOptions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::Path;

use atomic_write_file::AtomicWriteFile;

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
