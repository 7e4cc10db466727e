//! `~/.ulc/bindings.json`: for each ledger, the directories that are bound to its entries.
//!
//! `{"<ledger>": {"<directory>": "<lid>"}}`, with full paths, in the order they were bound.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::Binding;
use crate::json::{self, Document, Edit, Value};
use crate::model::Lid;
use crate::store::{Ledger, Privacy, real_path, replace_file};
use crate::store::{main_checkout_of, work_tree_around};
use crate::text::{self, Decoded, Limit};
use crate::{Problem, platform};

pub(super) struct Bindings<'a> {
    file: PathBuf,
    ledger: &'a Ledger,
}

impl<'a> Bindings<'a> {
    pub fn new(config_dir: &Path, ledger: &'a Ledger) -> Self {
        Bindings { file: config_dir.join("bindings.json"), ledger }
    }

    pub fn all(&self) -> Result<Vec<Binding>> {
        if !self.file.exists() {
            return Ok(Vec::new());
        }
        let (document, _) = self.read()?;
        let own = document.root().get(&self.ledger_key()?).into_iter().flat_map(json::Node::members);
        own.filter_map(|member| Some((member, member.text()?)))
            .map(|(member, lid)| {
                let lid = lid.parse().map_err(|problem: Problem| problem.at(member.place()))?;
                Ok(Binding { dir: member.key().into_owned().into(), lid })
            })
            .collect()
    }

    /// Binds `dir`, or with no `lid` unbinds it.
    pub fn set(&self, dir: &Path, lid: Option<&Lid>) -> Result<()> {
        let _lock = platform::create_private_dir(self.file.parent().unwrap_or(dir))
            .and_then(|()| platform::lock(&self.file.with_extension("lock")))
            .with_context(|| format!("cannot write {}", self.file.display()))?;
        let (document, encoding) = self.read()?;
        let path = json::Path::default().key(&self.ledger_key()?).key(as_key(dir)?);
        let mut edit = Edit::default();
        match lid {
            Some(lid) => edit.set(&path, Value::of(lid))?,
            None => edit.remove(&path)?,
        }
        replace_file(&self.file, &encoding.encode(&edit.apply(&document)?), Privacy::OwnerOnly)
    }

    fn read(&self) -> Result<(Document, text::Encoding)> {
        let Decoded { text, encoding } = match self.file.exists() {
            true => text::read_file(&self.file, Limit::FOREIGN_FILE)?,
            false => Decoded { text: "{}\n".into(), ..Decoded::default() },
        };
        Ok((Document::parse(text, &self.file.to_string_lossy())?, encoding))
    }

    /// A ledger that is committed in a repository is the same ledger in each of its worktrees.
    fn ledger_key(&self) -> Result<String> {
        let dir = real_path(self.ledger.dir())?;
        let in_main_checkout = work_tree_around(&dir)
            .and_then(|top| Some(main_checkout_of(top)?.join(dir.strip_prefix(top).ok()?)));
        Ok(in_main_checkout.unwrap_or(dir).to_string_lossy().into_owned())
    }
}

fn as_key(dir: &Path) -> Result<&str> {
    match dir.to_str() {
        Some(key) => Ok(key),
        None => {
            bail!(Problem::new(format!("{} is not a UTF-8 path", dir.display())).hint("set ULC_LID instead"))
        }
    }
}
