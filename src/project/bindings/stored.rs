//! One binding as it is saved, and how it knows its repository again.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::stamp;
use crate::model::Lid;

#[derive(Clone, PartialEq, Serialize)]
pub(super) struct StoredBinding {
    /// With every link resolved.
    pub dir: PathBuf,
    pub lid: Lid,
    /// `None` for the usual ledger. A relative path starts at the top of the repository.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ledger: Option<PathBuf>,
    /// The top of the repository, if `dir` is a folder inside one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub top: Option<PathBuf>,
    /// The repository's [stamp](super::stamp). Without one, the binding goes by its path alone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stamp: Option<String>,
}

impl StoredBinding {
    pub fn top(&self) -> &Path {
        self.top.as_deref().unwrap_or(&self.dir)
    }

    /// The folder that this binds, relative to `checkout`, if it belongs to the repository that is there.
    pub fn folder_in(&self, checkout: &Path, stamp_there: Option<&str>) -> Option<&Path> {
        let Some(own_stamp) = self.stamp.as_deref() else { return self.dir.strip_prefix(checkout).ok() };
        if stamp_there != Some(own_stamp) {
            return None;
        }
        if self.top() != checkout && !self.has_moved_to(checkout) {
            return None;
        }
        self.dir.strip_prefix(self.top()).ok()
    }

    /// `checkout` has this binding's stamp. So does a copy, but then the original is still where it was.
    fn has_moved_to(&self, checkout: &Path) -> bool {
        stamp::is_its_own(checkout) && stamp::of(self.top()) != self.stamp
    }

    /// Whether the folder is still there, and no other repository has taken its place.
    pub fn is_in_place(&self) -> bool {
        self.dir.is_dir() && (self.stamp.is_none() || stamp::of(self.top()) == self.stamp)
    }
}
