//! `debrief --from`: notes that someone has already written, gathered for a model to distil.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use foldhash::HashSet;
use walkdir::{DirEntry, WalkDir};

use crate::Problem;
use crate::agents::PassageForm;
use crate::project::is_for_credentials;
use crate::store::is_part_of_a_ledger;
use crate::text::{self, Limit};

/// About 65,000 tokens, which leaves a model of any size room to answer.
const MOST_BYTES: u64 = 256 * 1024;
/// A folder with more than this is not someone's notes, and is not measured to its end.
const MOST_FILES: usize = 5_000;

const HINT_AT_FEWER: &str = "name fewer or smaller files, and bring in the rest with another run";

pub struct Notes {
    pub files: Vec<Note>,
    /// Files in a folder that were left out, and why.
    pub passed_over: Vec<Problem>,
}

pub struct Note {
    pub name: String,
    pub text: String,
}

struct FileToRead {
    path: PathBuf,
    size: u64,
    /// A file that was named has to be readable. One that was only found in a folder is passed over.
    is_named: bool,
}

impl Notes {
    pub fn read(paths: &[PathBuf]) -> Result<Self> {
        let mut notes = Notes { files: Vec::new(), passed_over: Vec::new() };
        let to_read = notes.gather(paths)?;
        ensure_within_limit(&to_read)?;
        for FileToRead { path, is_named, .. } in to_read {
            match Note::read(&path) {
                Ok(note) if note.text.trim().is_empty() => {}
                Ok(note) => notes.files.push(note),
                Err(error) if is_named => return Err(error),
                Err(error) => notes.passed_over.push(Problem::from(error).without_quotations()),
            }
        }
        if notes.files.is_empty() {
            let names: Vec<_> = paths.iter().map(|path| path.display().to_string()).collect();
            bail!(
                Problem::new(format!("there is no text in {}", names.join(", ")))
                    .hint("name files or folders of notes")
            );
        }
        Ok(notes)
    }

    /// The files that `paths` name or hold, each once.
    fn gather(&mut self, paths: &[PathBuf]) -> Result<Vec<FileToRead>> {
        let mut to_read = Vec::new();
        for path in paths {
            let real =
                dunce::canonicalize(path).with_context(|| format!("cannot read {}", path.display()))?;
            if let Some(problem) = reason_to_keep_out(path, &real) {
                bail!(problem.hint("name the notes themselves instead"));
            }
            if real.is_dir() {
                self.walk(path, &real, &mut to_read)?;
            } else {
                let size = Limit::FOREIGN_FILE.check_file(path)?;
                to_read.push(FileToRead { path: path.clone(), size, is_named: true });
            }
        }
        // CLAUDE.md is often a link to AGENTS.md.
        let mut seen = HashSet::default();
        to_read.retain(|file| seen.insert(dunce::canonicalize(&file.path).ok()));
        Ok(to_read)
    }

    fn walk(&mut self, dir: &Path, real_dir: &Path, to_read: &mut Vec<FileToRead>) -> Result<()> {
        let mut walker = WalkDir::new(dir).sort_by_file_name().into_iter().filter_entry(is_visited);
        let mut count = 0;
        while let Some(found) = walker.next() {
            let found = found.with_context(|| format!("cannot read {}", dir.display()))?;
            count += 1;
            if count > MOST_FILES {
                bail!(
                    Problem::new(format!("{} has over {MOST_FILES} files", dir.display()))
                        .hint(HINT_AT_FEWER)
                );
            }
            let Ok(real) = dunce::canonicalize(found.path()) else { continue };
            if let Some(problem) = reason_to_keep_out(found.path(), &real) {
                self.passed_over.push(problem);
                if found.file_type().is_dir() {
                    walker.skip_current_dir();
                }
            } else if !real.starts_with(real_dir) {
                let message = format!("{} is a link that leads out of the folder", found.path().display());
                self.passed_over.push(Problem::new(message).hint("name it too, if it is meant"));
            } else if let Ok(metadata) = real.metadata()
                && metadata.is_file()
                && is_text(&real)
            {
                to_read.push(FileToRead { path: found.into_path(), size: metadata.len(), is_named: false });
            }
        }
        Ok(())
    }
}

/// A folder of tools' files is searched only if it is the one that was named.
fn is_visited(found: &DirEntry) -> bool {
    found.depth() == 0 || ![".git", "node_modules"].iter().any(|name| found.file_name() == *name)
}

impl Note {
    fn read(path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        if !is_text(path) {
            bail!(Problem::new(format!("{name} is not UTF-8 text")).hint("save it as plain text, in UTF-8"));
        }
        let mut text = text::read_file(path, Limit::FOREIGN_FILE)?.text;
        // What `integrate` wrote there is about ulc, and not about the project.
        if let Ok(Some(without_passage)) = PassageForm::removed_from(&text, &name) {
            text = without_passage;
        }
        Ok(Note { name, text })
    }
}

fn ensure_within_limit(files: &[FileToRead]) -> Result<()> {
    let total: u64 = files.iter().map(|file| file.size).sum();
    if total <= MOST_BYTES {
        return Ok(());
    }
    let kib = |bytes: u64| format!("{} KiB", bytes.div_ceil(1024));
    let too_much = format!(
        "the notes are {}, which is over the limit of {} for one prompt",
        kib(total),
        kib(MOST_BYTES)
    );
    if files.len() > 1
        && let Some(largest) = files.iter().max_by_key(|file| file.size)
    {
        let message = format!(
            "{too_much}; the largest of the {} files is {}, with {}",
            files.len(),
            largest.path.display(),
            kib(largest.size)
        );
        bail!(Problem::new(message).hint(HINT_AT_FEWER));
    }
    bail!(Problem::new(too_much).hint("split the file, and bring in one part at a time"))
}

fn reason_to_keep_out(path: &Path, real: &Path) -> Option<Problem> {
    let reason = if is_part_of_a_ledger(real) {
        "is part of a ledger"
    } else if is_for_credentials(real) || is_for_credentials(path) {
        "is where credentials or private settings are kept"
    } else {
        return None;
    };
    Some(Problem::new(format!("{} {reason}", path.display())))
}

/// Whether a file begins with a byte order mark, or has at most one zero byte near its start.
/// One that cannot be opened passes here, and fails when it is read.
fn is_text(path: &Path) -> bool {
    let mut beginning = Vec::new();
    _ = File::open(path).and_then(|file| file.take(8192).read_to_end(&mut beginning));
    encoding_rs::Encoding::for_bom(&beginning).is_some()
        || beginning.iter().filter(|byte| **byte == 0).count() <= 1
}
