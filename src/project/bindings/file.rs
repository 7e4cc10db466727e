//! `~/.ulc/bindings.json`, which is `{"bindings": […]}`.
//!
//! Release 1.0.0 wrote `{"<ledger>": {"<folder>": "<lid>"}}`. That is read too, and the first change replaces it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::is_same_ledger;
use super::stored::StoredBinding;
use crate::json::{self, Document, Edit, Node, Value};
use crate::model::Lid;
use crate::store::{Privacy, replace_file, work_tree_around};
use crate::text::{self, Decoded, Limit};
use crate::{Problem, platform};

const LIST: &str = "bindings";

#[derive(Clone)]
pub(super) struct BindingsFile {
    path: PathBuf,
    usual_ledger: PathBuf,
}

impl BindingsFile {
    pub fn in_dir(config_dir: &Path, usual_ledger: &Path) -> Self {
        BindingsFile { path: config_dir.join("bindings.json"), usual_ledger: usual_ledger.to_owned() }
    }

    pub fn read(&self) -> Result<Vec<StoredBinding>> {
        let (document, _) = self.document()?;
        Ok(self.stored_in(&document)?)
    }

    /// Reads the file again under its lock, and saves what `change` makes of it.
    pub fn change(&self, change: impl FnOnce(&mut Vec<StoredBinding>)) -> Result<()> {
        let _lock = platform::create_private_dir(self.path.parent().unwrap_or(&self.path))
            .and_then(|()| platform::lock(&self.path.with_extension("lock")))
            .with_context(|| format!("cannot write {}", self.path.display()))?;
        let (document, encoding) = self.document()?;
        let mut all = self.stored_in(&document)?;
        change(&mut all);
        for stored in &all {
            ensure_is_utf8(&stored.dir)?;
            if let Some(ledger) = &stored.ledger {
                ensure_is_utf8(ledger)?;
            }
        }
        let mut edit = Edit::default();
        for ledger in old_ledgers(&document) {
            edit.remove(&json::Path::default().key(&ledger.key()))?;
        }
        edit.set(&json::Path::dotted(LIST), Value::of(&all))?;
        replace_file(&self.path, &encoding.encode(&edit.apply(&document)?), Privacy::OwnerOnly)
    }

    fn document(&self) -> Result<(Document, text::Encoding)> {
        let Decoded { text, encoding } = if self.path.exists() {
            text::read_file(&self.path, Limit::FOREIGN_FILE)?
        } else {
            Decoded { text: "{}\n".into(), ..Decoded::default() }
        };
        Ok((Document::parse(text, &self.path.to_string_lossy())?, encoding))
    }

    fn stored_in(&self, document: &Document) -> Result<Vec<StoredBinding>, Problem> {
        let mut all = Vec::new();
        for item in document.root().get(LIST).into_iter().flat_map(Node::items) {
            let path = |key| Some(PathBuf::from(&*item.get(key)?.text()?));
            if let (Some(dir), Some(lid)) = (path("dir"), item.get("lid")) {
                let stamp = item.get("stamp").and_then(Node::text).map(String::from);
                all.push(StoredBinding {
                    dir,
                    lid: lid_in(lid)?,
                    ledger: path("ledger"),
                    top: path("top"),
                    stamp,
                });
            }
        }
        all.extend(self.stored_by_release_1(document)?);
        Ok(all)
    }

    fn stored_by_release_1(&self, document: &Document) -> Result<Vec<StoredBinding>, Problem> {
        let mut old = Vec::new();
        for ledger in old_ledgers(document) {
            let ledger_dir = PathBuf::from(&*ledger.key());
            let is_usual = is_same_ledger(&ledger_dir, &self.usual_ledger);
            for binding in ledger.members().filter(|it| it.text().is_some()) {
                let dir = PathBuf::from(&*binding.key());
                let ledger = (!is_usual).then(|| as_seen_from(&dir, &ledger_dir));
                old.push(StoredBinding { dir, lid: lid_in(binding)?, ledger, top: None, stamp: None });
            }
        }
        // With no flag and no variable, that release used the usual ledger, so the bindings there come first.
        old.sort_by_key(|stored| stored.ledger.is_some());
        Ok(old)
    }
}

/// JSON cannot hold any other path.
fn ensure_is_utf8(path: &Path) -> Result<()> {
    if path.to_str().is_none() {
        bail!(Problem::new(format!("{} is not a UTF-8 path", path.display())).hint("set ULC_LID instead"));
    }
    Ok(())
}

/// The members that release 1.0.0 wrote, each named by a ledger's path.
fn old_ledgers(document: &Document) -> impl Iterator<Item = Node<'_>> {
    document.root().members().filter(|member| Path::new(&*member.key()).is_absolute())
}

/// `ledger` as it is stored for `dir`: relative, if `dir` is the top of a repository that has the ledger in it.
fn as_seen_from(dir: &Path, ledger: &Path) -> PathBuf {
    let is_top = work_tree_around(dir) == Some(dir);
    match ledger.strip_prefix(dir) {
        Ok(relative) if is_top => relative.to_owned(),
        _ => ledger.to_owned(),
    }
}

fn lid_in(node: Node) -> Result<Lid, Problem> {
    node.text().unwrap_or_default().parse().map_err(|problem: Problem| problem.at(node.place()))
}
