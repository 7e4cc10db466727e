//! Where a record is: its file, and its heading if the file is a log. This is the record's identity.

use std::fmt;

use unicode_normalization::UnicodeNormalization;

use super::vocabulary::{Term, words};
use crate::model::split_source;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct AdrPlace {
    /// With forward slashes.
    pub file: String,
    /// The [`slug`] of its heading.
    pub anchor: Option<String>,
}

impl AdrPlace {
    /// Reads a record's `source`, if that names a document.
    pub fn of_source(source: &str) -> Option<AdrPlace> {
        let (file, anchor) = split_source(source)?;
        Some(AdrPlace { file: file.to_owned(), anchor: anchor.map(String::from) })
    }

    pub fn folder(&self) -> &str {
        folder_of(&self.file)
    }

    /// What it is numbered within: its log, or its folder.
    pub fn series(&self) -> &str {
        match self.anchor {
            Some(_) => &self.file,
            None if is_folder_page(&self.file) => folder_of(self.folder()),
            None => self.folder(),
        }
    }
}

/// As a record's `source` has it.
impl fmt::Display for AdrPlace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.anchor {
            Some(anchor) => write!(f, "{}#{anchor}", self.file),
            None => f.write_str(&self.file),
        }
    }
}

pub fn folder_of(file: &str) -> &str {
    file.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub fn file_stem(file: &str) -> &str {
    let name = file.rsplit('/').next().unwrap_or(file);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// A file's stem. Some collections give each record a folder, with the record as its README, and
/// then it is the folder's name.
pub fn own_name(file: &str) -> &str {
    match folder_of(file).rsplit('/').next() {
        Some(folder) if !folder.is_empty() && is_folder_page(file) => folder,
        _ => file_stem(file),
    }
}

fn is_folder_page(file: &str) -> bool {
    Term::PageName.is(file_stem(file))
}

/// A heading's words with hyphens between them, much as links spell it.
pub fn slug(heading: &str) -> String {
    words(heading).collect::<Vec<_>>().join("-").to_lowercase().nfc().collect()
}
