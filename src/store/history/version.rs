//! What is known about a kept version. All of it is in the file's name, so one look at the folder tells it.

use std::fs;
use std::path::Path;

use crate::model::{Digest, VersionId};

#[derive(Clone, Copy, PartialEq)]
pub struct Version {
    pub serial: u64,
    pub origin: Origin,
    pub keeper: Keeper,
    pub id: VersionId,
}

/// How a version came to be kept.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Origin {
    /// A command wrote it.
    Written,
    /// A command wrote it, and `undo` took that back.
    Undone,
    /// It is a hand edit, with a new revision and with any writes that it had saved over.
    Settled,
    /// It is ours and another version, merged.
    Merged,
    /// It is another machine's version, saved as it came.
    Taken,
    /// An editor or a sync tool left it in the entry's place.
    Found,
    /// It was merged in, and was never the entry here.
    Seen,
}

/// Who kept a version. Dropbox and the like carry the history from machine to machine with the entries.
#[derive(Clone, Copy, PartialEq)]
pub struct Keeper {
    pub machine: u32,
    /// Differs for a copy of the ledger's folder, or one restored from a backup, on the same machine.
    pub folder: u32,
}

const ORIGINS: [(Origin, &str); 7] = [
    (Origin::Written, "written"),
    (Origin::Undone, "undone"),
    (Origin::Settled, "settled"),
    (Origin::Merged, "merged"),
    (Origin::Taken, "taken"),
    (Origin::Found, "found"),
    (Origin::Seen, "seen"),
];

impl Origin {
    /// Whether the entry went through such a version on its way to what it is now.
    pub fn is_in_line(self) -> bool {
        !matches!(self, Origin::Undone | Origin::Seen)
    }

    /// Whether its keeper gave it its revision.
    pub fn is_own_work(self) -> bool {
        matches!(self, Origin::Written | Origin::Undone | Origin::Settled | Origin::Merged)
    }
}

impl Version {
    /// Like `000012_written_1a2b3c4d_5e6f7a8b_k3f9a2.14_sealed_0123456789abcdef`.
    pub fn name(&self) -> String {
        let Version { serial, origin, keeper: Keeper { machine, folder }, id } = *self;
        let origin = ORIGINS.iter().find(|(own, _)| *own == origin).map_or("", |(_, word)| word);
        let write = id.write.map_or("none".into(), |write| write.to_string());
        let state = if id.is_hand_edited { "edited" } else { "sealed" };
        format!("{serial:06}_{origin}_{machine:08x}_{folder:08x}_{write}_{state}_{:016x}", id.digest.0)
    }

    pub fn named(name: &str) -> Option<Self> {
        let [serial, origin, machine, folder, write, state, digest] = name.split('_').collect::<Vec<_>>()[..]
        else {
            return None;
        };
        Some(Version {
            serial: serial.parse().ok()?,
            origin: ORIGINS.iter().find(|(_, word)| *word == origin)?.0,
            keeper: Keeper {
                machine: u32::from_str_radix(machine, 16).ok()?,
                folder: u32::from_str_radix(folder, 16).ok()?,
            },
            id: VersionId {
                write: write.parse().ok(),
                digest: Digest(u64::from_str_radix(digest, 16).ok()?),
                is_hand_edited: state != "sealed",
            },
        })
    }
}

/// A number for a folder that a copy of it does not share: its path, and when it was made.
/// No file has to be written for it, which a sandbox might refuse and a sync tool might carry off.
pub fn mark_of_folder(dir: &Path) -> u32 {
    let real = dunce::canonicalize(dir).unwrap_or_default();
    let made = fs::metadata(dir).and_then(|it| it.created()).ok();
    let nanos = made.and_then(|made| made.duration_since(std::time::UNIX_EPOCH).ok()).unwrap_or_default();
    let parts = [real.as_os_str().as_encoded_bytes(), &nanos.as_nanos().to_le_bytes()];
    Digest::of(&parts.concat()).0 as u32
}
