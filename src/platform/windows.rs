//! Windows.

use std::fs::{DirBuilder, File, Metadata, OpenOptions};
use std::io;
use std::path::Path;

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

pub fn copy_mode_and_owner(_: &Metadata, _: &File) -> io::Result<()> {
    Ok(())
}

/// Whether the disk is saying that it has no such operation.
pub(super) fn is_unsupported(error: &io::Error) -> bool {
    const ERROR_INVALID_FUNCTION: i32 = 1;
    const ERROR_NOT_SUPPORTED: i32 = 50;
    matches!(error.raw_os_error(), Some(ERROR_INVALID_FUNCTION | ERROR_NOT_SUPPORTED))
}

pub(super) fn is_held_by_another_program(error: &io::Error) -> bool {
    const ERROR_ACCESS_DENIED: i32 = 5;
    const ERROR_SHARING_VIOLATION: i32 = 32;
    const ERROR_LOCK_VIOLATION: i32 = 33;
    matches!(error.raw_os_error(), Some(ERROR_ACCESS_DENIED | ERROR_SHARING_VIOLATION | ERROR_LOCK_VIOLATION))
}

pub(super) fn plain_sync(file: &File) -> io::Result<()> {
    file.sync_data()
}

/// Windows cannot sync a folder.
pub fn sync_dir(_: &Path) -> io::Result<()> {
    Ok(())
}

/// Windows cannot lock a folder.
pub fn lock_dir(_: &Path) -> Option<File> {
    None
}

/// Splits the value of `%EDITOR%`, in which a backslash separates folders and escapes nothing.
pub fn split_command(command: &str) -> Option<Vec<String>> {
    shell_words::split(&command.replace('\\', "/")).ok()
}

/// Whether the disk was asked to do something and failed.
pub fn is_disk_fault(error: &io::Error) -> bool {
    const ERROR_IO_DEVICE: i32 = 1117;
    error.raw_os_error() == Some(ERROR_IO_DEVICE)
}
