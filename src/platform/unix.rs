//! Linux, macOS and the BSDs.

use std::fs::{DirBuilder, File, Metadata, OpenOptions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, fchown};
use std::path::Path;

use rustix::io::Errno;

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

/// Only root can give a file away, and a share may have modes that cannot be set.
pub fn copy_mode_and_owner(from: &Metadata, to: &File) -> io::Result<()> {
    _ = fchown(to, Some(from.uid()), Some(from.gid()));
    match to.set_permissions(from.permissions()) {
        Err(error) if is_unsupported(&error) || error.kind() == io::ErrorKind::PermissionDenied => Ok(()),
        result => result,
    }
}

/// Whether the disk is saying that it has no such operation.
pub(super) fn is_unsupported(error: &io::Error) -> bool {
    const REFUSALS: [Errno; 5] = [Errno::NOTSUP, Errno::OPNOTSUPP, Errno::NOSYS, Errno::INVAL, Errno::NOTTY];
    Errno::from_io_error(error).is_some_and(|errno| REFUSALS.contains(&errno))
}

/// Whether the disk was asked to do something and failed.
pub fn is_disk_fault(error: &io::Error) -> bool {
    Errno::from_io_error(error) == Some(Errno::IO)
}

/// An open file never stands in the way of a rename here.
pub(super) fn is_held_by_another_program(_: &io::Error) -> bool {
    false
}

/// On macOS this asks for less than `sync_all` does, and SMB shares grant it.
pub(super) fn plain_sync(file: &File) -> io::Result<()> {
    Ok(rustix::fs::fsync(file)?)
}

/// Makes a rename in `dir` last.
pub fn sync_dir(dir: &Path) -> io::Result<()> {
    super::sync_file(&File::open(dir)?)
}

/// Locks a folder itself, where its file system can.
pub fn lock_dir(dir: &Path) -> Option<File> {
    File::open(dir).ok().filter(|handle| handle.lock().is_ok())
}

/// Splits the value of `$EDITOR` into a program and its arguments.
pub fn split_command(command: &str) -> Option<Vec<String>> {
    shell_words::split(command).ok()
}
