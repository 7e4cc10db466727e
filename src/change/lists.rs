//! Adding to and removing from goals, constraints, notes and the like.

use anyhow::{Result, bail};
use foldhash::{HashMap, HashSet};
use serde::Serialize;

use super::{Effect, Patch};
use crate::json::{Kind, Path, Value};
use crate::model::{List, Severity};
use crate::{Problem, text};

/// A list as the patch has left it so far.
#[derive(Default)]
pub(super) struct Contents {
    stored: HashMap<String, Vec<Stored>>,
    added: HashSet<String>,
}

struct Stored {
    index: usize,
    severity: Option<Severity>,
    is_object: bool,
}

#[derive(Serialize)]
struct GradedConstraint<'a> {
    text: &'a str,
    severity: Severity,
}

impl Patch<'_> {
    pub fn has_item(&mut self, list: List, item: &str) -> Result<bool> {
        let contents = self.contents(list)?;
        Ok(contents.stored.contains_key(item) || contents.added.contains(item))
    }

    pub fn add_item(&mut self, list: List, item: &str) -> Result<()> {
        self.add_item_as(list, item, Value::of(item))
    }

    /// Adds a constraint, or gives one that is there a new severity.
    pub fn add_constraint(&mut self, item: &str, severity: Option<Severity>) -> Result<()> {
        let list = List::Constraints;
        let Some(severity) = severity else { return self.add_item(list, item) };
        let graded = Value::of(&GradedConstraint { text: item, severity });
        let stored = self.contents(list)?.stored.get_mut(item).and_then(|all| all.first_mut());
        let Some(stored) = stored.filter(|stored| stored.severity != Some(severity)) else {
            return self.add_item_as(list, item, graded);
        };
        let old = stored.severity.replace(severity).map(|old| old.to_string());
        let path = Path::dotted(list.path()).item(stored.index);
        match stored.is_object {
            true => self.edit.set(&path.key("severity"), Value::of(&severity))?,
            false => self.edit.set(&path, graded)?,
        }
        let path = format!("the severity of \"{item}\"");
        self.report.effects.push(Effect::Set { path, old, new: severity.to_string() });
        Ok(())
    }

    /// Adds `stored`, a value that reads as the text `item`.
    pub fn add_item_as(&mut self, list: List, item: &str, stored: Value) -> Result<()> {
        let noun = list.noun();
        if item.trim().is_empty() {
            bail!(Problem::new(format!("the {noun} is empty")).hint("give it some text"));
        }
        if self.has_item(list, item)? {
            self.warn(Problem::new(format!("the {noun} \"{}\" is already there", text::one_line(item, 80))));
            return Ok(());
        }
        self.contents(list)?.added.insert(item.to_owned());
        self.warn_of_credential(item, &format!("the new {noun}"));
        let shown = Severity::of(stored.parse()?.root())
            .map_or(item.to_owned(), |severity| format!("{item} ({severity})"));
        self.report.effects.push(Effect::Added(list, shown));
        self.edit.append(&Path::dotted(list.path()), stored)
    }

    /// Removes every item with exactly this text.
    pub fn remove_item(&mut self, list: List, item: &str) -> Result<()> {
        let stored = &mut self.contents(list)?.stored;
        let Some(matches) = stored.remove(item) else {
            let mut warning = Problem::new(format!(
                "there is no {} \"{}\" to remove",
                list.noun(),
                text::one_line(item, 80)
            ));
            // A suggestion costs a comparison with every item, so it is only for the first few misses.
            if self.report.warnings.len() < 10 && item.len() <= 500 {
                let meant = text::near_miss(item, self.entry.texts(list));
                warning.hint =
                    meant.map(|meant| format!("did you mean {}?", text::shell_word(&meant)).into());
            }
            self.warn(warning);
            return Ok(());
        };
        self.report.effects.push(Effect::Removed(list, item.to_owned()));
        matches.iter().try_for_each(|stored| self.edit.remove(&Path::dotted(list.path()).item(stored.index)))
    }

    fn contents(&mut self, list: List) -> Result<&mut Contents> {
        if self.edit.replaces(&Path::dotted(list.path())) {
            bail!(
                Problem::new(format!("`{}` is both replaced and changed", list.path()))
                    .hint("use two commands")
            );
        }
        Ok(self.lists.entry(list).or_insert_with(|| {
            let mut contents = Contents::default();
            for (index, node) in self.entry.items(list).enumerate() {
                let stored =
                    Stored { index, severity: Severity::of(node), is_object: node.kind() == Kind::Object };
                contents.stored.entry(node.text().unwrap_or_default().into_owned()).or_default().push(stored);
            }
            contents
        }))
    }
}
