//! Windows.

use std::fs::{DirBuilder, File, OpenOptions};
use std::io;
use std::path::Path;

use atomic_write_file::AtomicWriteFile;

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
