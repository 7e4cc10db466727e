//! Markdown decision records in the adr-tools, MADR and log4brains styles.

mod date;
mod document;
mod facts;
mod links;
mod naming;
mod outline;
mod sections;
mod status;
mod versions;

use std::path::Path;

use anyhow::{Result, bail};
use walkdir::{DirEntry, WalkDir};

pub use document::Adr;

use super::{Source, Tally};
use crate::change::Patch;
use crate::text::{self, Limit, words};
use crate::{Problem, in_parallel};

pub struct Collection {
    adrs: Vec<Adr>,
    passed_over: Vec<Problem>,
}

impl Collection {
    pub fn read(dir: &Path) -> Result<Self> {
        if !dir.is_dir() {
            bail!(super::not_a_folder(dir));
        }
        let is_visited = |it: &DirEntry| {
            it.depth() == 0
                || !(it.file_name().as_encoded_bytes().starts_with(b".") || it.file_name() == "node_modules")
        };
        let (mut files, mut passed_over) = (Vec::new(), Vec::new());
        for found in WalkDir::new(dir).sort_by_file_name().into_iter().filter_entry(is_visited) {
            match found {
                Ok(file)
                    if has_extension(file.path(), &["md", "markdown", "mdx"]) && !file.path().is_dir() =>
                {
                    files.push(file.into_path())
                }
                Ok(file) if has_extension(file.path(), &["adoc", "asciidoc", "rst"]) => {
                    passed_over.push(Problem::new(format!("{}: not Markdown", name_in(dir, file.path()))));
                }
                Ok(_) => {}
                Err(error) => passed_over.push(Problem::new(error.to_string())),
            }
        }
        if files.is_empty() {
            bail!(
                Problem::new(format!("there are no Markdown files in {}", dir.display()))
                    .hint("name the folder of the records, such as docs/adr")
            );
        }
        let read = |path: &std::path::PathBuf| -> Result<Adr> {
            Ok(Adr::parse(&name_in(dir, path), &text::read_file(path, Limit::FOREIGN_FILE)?.text)?)
        };
        let mut adrs = Vec::new();
        for adr in in_parallel(&files, read) {
            match adr {
                Ok(adr) => adrs.push(adr),
                Err(error) => passed_over.push(error.into()),
            }
        }
        Ok(Collection { adrs, passed_over })
    }
}

impl Source for Collection {
    fn passed_over(&self) -> &[Problem] {
        &self.passed_over
    }

    fn add_to(&self, patch: &mut Patch) -> Result<Tally> {
        versions::add(&self.adrs, patch)
    }
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|it| own.eq_ignore_ascii_case(it)))
}

fn name_in(dir: &Path, path: &Path) -> String {
    text::with_forward_slashes(path.strip_prefix(dir).unwrap_or(path))
}
