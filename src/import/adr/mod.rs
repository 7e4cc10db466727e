//! Decision records: a folder of them, or one file. `docs/import.md` has the rules.
//!
//! A file becomes Markdown (`markup`), then lines (`outline`), then one document or a `log` of them. Each
//! document is read into a `record`. `links` settles which records replace which, `earlier` finds what past
//! imports made of them, and `versions` writes what has changed.

mod claim;
mod date;
mod document;
mod doubts;
mod earlier;
mod field;
mod file_kind;
mod from_1_0_0;
mod front_matter;
mod line;
mod links;
mod log;
mod markup;
mod name;
mod order;
mod outline;
mod place;
mod prose;
mod record;
mod status;
mod table;
mod title;
mod versions;
mod vocabulary;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use foldhash::HashMap;
use walkdir::{DirEntry, WalkDir};

pub use file_kind::NoRecord;
pub use record::{Adr, FileContents, contents_of};

use super::{Source, Tally};
use crate::change::Patch;
use crate::model::is_document_name;
use crate::store::{main_checkout_of, real_path, work_tree_around};
use crate::text::{self, Limit};
use crate::{Problem, in_parallel};

pub struct Collection {
    /// The folder that was named, or that the named file is in.
    dir: PathBuf,
    /// The same folder, as a record's `source_dir` names it.
    source_dir: String,
    named_file: Option<String>,
    adrs: Vec<Adr>,
    /// What each file that could be read turned out to be.
    files: HashMap<String, FileKind>,
    passed_over: Vec<Problem>,
}

#[derive(Clone, Copy, PartialEq)]
enum FileKind {
    Record,
    Log,
    Other(NoRecord),
}

impl Collection {
    pub fn read(path: &Path, home: &Path) -> Result<Self> {
        let (dir, named_file) = match path.parent().zip(path.file_name()) {
            _ if path.is_dir() => (path, None),
            Some((dir, name)) if path.is_file() => (dir, Some(name.to_string_lossy().into_owned())),
            _ => bail!(
                Problem::new(format!("there is no file or folder {}", path.display())).hint("check the path")
            ),
        };
        let dir = real_path(&Path::new(".").join(dir))?;
        let mut collection = Collection {
            source_dir: portable_name(&dir, home),
            dir,
            named_file,
            adrs: Vec::new(),
            files: HashMap::default(),
            passed_over: Vec::new(),
        };
        let files = collection.documents();
        if files.is_empty() {
            bail!(
                Problem::new(format!(
                    "found no Markdown, reStructuredText or AsciiDoc at {}",
                    path.display()
                ))
                .hint("name the folder of the records, such as docs/adr, or a file such as DECISIONS.md")
            );
        }
        let read = |(path, name): &(PathBuf, String)| -> Result<_> {
            // A link in someone else's repository must not bring in a key file or the like.
            if path.is_symlink() && !is_document_name(&real_path(path)?.to_string_lossy()) {
                bail!("{name}: a link to something that is not a document");
            }
            Ok(contents_of(name, &text::read_file(path, Limit::FOREIGN_FILE)?.text))
        };
        for (contents, (_, name)) in in_parallel(&files, read).into_iter().zip(files) {
            match contents {
                Ok(Ok(contents)) => collection.add(name, contents),
                Ok(Err(reason)) => collection.pass_over(name, reason),
                Err(error) if collection.named_file.is_some() => return Err(error),
                Err(error) => collection.passed_over.push(error.into()),
            }
        }
        collection.pass_over_supporting_pages();
        Ok(collection)
    }

    /// The path of each document, and its name within the collection.
    fn documents(&mut self) -> Vec<(PathBuf, String)> {
        let is_visited = |it: &DirEntry| {
            let is_hidden = it.file_name().as_encoded_bytes().starts_with(b".");
            it.depth() == 0 || !(is_hidden || it.file_name() == "node_modules")
        };
        let start = self.named_file.as_ref().map_or(self.dir.clone(), |name| self.dir.join(name));
        let mut documents = Vec::new();
        for found in WalkDir::new(start).sort_by_file_name().into_iter().filter_entry(is_visited) {
            match found {
                Ok(file) => {
                    let name = text::with_forward_slashes(
                        file.path().strip_prefix(&self.dir).unwrap_or(file.path()),
                    );
                    if is_document_name(&name) && !file.path().is_dir() {
                        documents.push((file.into_path(), name));
                    }
                }
                Err(error) => self.passed_over.push(Problem::new(error.to_string())),
            }
        }
        documents
    }

    fn add(&mut self, file: String, FileContents { mut adrs, other_headings }: FileContents) {
        for heading in other_headings {
            let heading = text::excerpt(&heading, 80);
            self.passed_over
                .push(Problem::new(format!("{file}: the heading \"{heading}\" is not a decision's")));
        }
        let is_log = adrs.iter().any(|adr| adr.place.anchor.is_some());
        self.files.insert(file, if is_log { FileKind::Log } else { FileKind::Record });
        self.adrs.append(&mut adrs);
    }

    fn pass_over(&mut self, file: String, reason: NoRecord) {
        self.passed_over.push(Problem::new(format!("{file}: {}", reason.described())));
        self.files.insert(file, FileKind::Other(reason));
    }

    /// Where most records state a status, a file with no mark of a record is a diagram's notes or the like.
    fn pass_over_supporting_pages(&mut self) {
        if self.adrs.iter().filter(|adr| adr.stated_status.is_some()).count() * 2 <= self.adrs.len() {
            return;
        }
        let pages: Vec<_> =
            self.adrs.extract_if(.., |adr| adr.place.anchor.is_none() && !adr.has_marks_of_record).collect();
        for page in pages {
            self.pass_over(page.place.file, NoRecord::SupportingPage);
        }
    }
}

impl Source for Collection {
    fn passed_over(&self) -> &[Problem] {
        &self.passed_over
    }

    fn add_to(&self, patch: &mut Patch) -> Result<Tally> {
        versions::add(self, patch)
    }
}

/// A name for `dir` that is likely to be the same on the user's other machines: from its repository's
/// folder on, or else from the home folder on.
fn portable_name(dir: &Path, home: &Path) -> String {
    let home = real_path(home).unwrap_or(home.to_owned());
    let (start, top) = match work_tree_around(dir).filter(|top| *top != home) {
        Some(top) => {
            let checkout = main_checkout_of(top).unwrap_or(top.to_owned());
            (PathBuf::from(checkout.file_name().unwrap_or_default()), top)
        }
        None => (PathBuf::from("~"), &*home),
    };
    match dir.strip_prefix(top) {
        Ok(below) => text::with_forward_slashes(&start.join(below)),
        Err(_) => dir.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"),
    }
}
