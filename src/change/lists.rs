//! Adding to and removing from goals, constraints, notes and the like.

use anyhow::{Result, bail};
use foldhash::HashMap;
use indexmap::IndexSet;
use serde::Serialize;

use super::{Effect, NewItem, Patch};
use crate::json::{Kind, Path, Value};
use crate::model::{ItemKey, List, PLACEHOLDER, Severity, is_bare_placeholder};
use crate::{Problem, text};

/// A list as the patch has left it so far.
#[derive(Default)]
pub(super) struct Contents {
    stored: HashMap<ItemKey, Vec<StoredItem>>,
    /// What the list had before the patch.
    by_handle: HashMap<String, ItemKey>,
    added: IndexSet<ItemKey>,
}

struct StoredItem {
    index: usize,
    text: String,
    severity: Option<Severity>,
    is_object: bool,
    is_ticked_off: bool,
}

#[derive(Serialize)]
struct GradedConstraint<'a> {
    text: &'a str,
    severity: Severity,
}

impl Contents {
    /// Whether a stored item is still where it was.
    pub fn keeps(&self, key: ItemKey) -> bool {
        self.stored.contains_key(&key)
    }

    pub fn added(&self) -> impl Iterator<Item = ItemKey> {
        self.added.iter().copied()
    }

    fn has(&self, key: ItemKey) -> bool {
        self.stored.contains_key(&key) || self.added.contains(&key)
    }
}

impl Patch<'_> {
    pub fn has_item(&mut self, list: List, text: &str) -> Result<bool> {
        Ok(self.contents(list)?.has(list.key_of(text)))
    }

    pub(super) fn add_item(&mut self, list: List, item: NewItem) -> Result<()> {
        let (noun, key) = (list.noun(), list.key_of(&item.text));
        if item.text.trim().is_empty() {
            bail!(Problem::new(format!("the {noun} is empty")).hint("give it some text"));
        }
        // A note that is true again moves to the end, and a goal that was ticked off is open again.
        let is_ticked_off =
            self.contents(list)?.stored.get(&key).is_some_and(|all| all.iter().all(|it| it.is_ticked_off));
        if list == List::Notes || is_ticked_off {
            self.take_out(list, key)?;
        }
        if list == List::Goals
            && !is_bare_placeholder(&item.text)
            && self.take_out(list, list.key_of(PLACEHOLDER))?
        {
            self.report.effects.push(Effect::Removed(list, PLACEHOLDER.into()));
        }
        let contents = self.contents(list)?;
        if contents.has(key) {
            return self.add_again(list, item);
        }
        contents.added.insert(key);

        if text::has_credential(&item.text) {
            self.warn_of_credential(&format!("the new {noun}"), &list.handle_of(key));
        }
        let stored = match (item.whole, item.severity) {
            (Some(whole), _) => whole,
            (None, Some(severity)) => Value::of(&GradedConstraint { text: &item.text, severity }),
            (None, None) => Value::of(&item.text),
        };
        self.report.effects.push(Effect::Added(list, Severity::join(&item.text, item.severity)));
        self.edit.append(&Path::dotted(list.path()), stored)
    }

    /// Takes every stored item with this key out of the list, and says whether there was one.
    pub(super) fn take_out(&mut self, list: List, key: ItemKey) -> Result<bool> {
        let Some(twins) = self.contents(list)?.stored.remove(&key) else { return Ok(false) };
        twins.iter().try_for_each(|twin| self.edit.remove(&Path::dotted(list.path()).item(twin.index)))?;
        Ok(true)
    }

    /// All that can be new about an item that is there already is its severity.
    fn add_again(&mut self, list: List, item: NewItem) -> Result<()> {
        let caller = self.caller.clone();
        let twins = self.contents(list)?.stored.get_mut(&list.key_of(&item.text));
        let (stored, severity) = match (twins.and_then(|twins| twins.first_mut()), item.severity) {
            (Some(stored), Some(severity)) if stored.severity != Some(severity) => (stored, severity),
            _ => {
                self.warn_of_repeat(list.noun(), &item.text);
                return Ok(());
            }
        };
        if let Some(caller) = caller
            && severity > stored.severity.unwrap_or(Severity::Medium)
        {
            bail!(caller.refusal("make a constraint less severe"));
        }
        let old = stored.severity.replace(severity).map(|old| old.to_string());
        let item_path = Path::dotted(list.path()).item(stored.index);
        let (path, value) = if stored.is_object {
            (item_path.key("severity"), Value::of(&severity))
        } else {
            (item_path, Value::of(&GradedConstraint { text: &stored.text, severity }))
        };
        self.edit.set(&path, value)?;
        let path = format!("the severity of \"{}\"", item.text);
        self.report.effects.push(Effect::Set { path, old, new: severity.to_string() });
        Ok(())
    }

    /// Removes the item. Where the list spells it in several ways, and `text` is one of them, only that one goes.
    pub(super) fn remove_item(&mut self, list: List, text: &str) -> Result<()> {
        let Some(key) = self.key_named(list, text)? else {
            return self.refuse_or_warn_of_missing(list, text);
        };
        let stored = &mut self.contents(list)?.stored;
        let Some(mut twins) = stored.remove(&key) else { return Ok(()) };
        if twins.iter().any(|twin| twin.text == text) {
            let other_spellings: Vec<_> = twins.extract_if(.., |twin| twin.text != text).collect();
            if !other_spellings.is_empty() {
                stored.insert(key, other_spellings);
            }
        }
        for twin in twins {
            self.edit.remove(&Path::dotted(list.path()).item(twin.index))?;
            self.report.effects.push(Effect::Removed(list, twin.text));
        }
        Ok(())
    }

    /// The item that `name` is the text or the handle of, even if this patch has taken it out already.
    fn key_named(&mut self, list: List, name: &str) -> Result<Option<ItemKey>> {
        let by_handle = &self.contents(list)?.by_handle;
        Ok(list.handles_named_by(name).find_map(|handle| by_handle.get(&handle).copied()))
    }

    fn refuse_or_warn_of_missing(&mut self, list: List, text: &str) -> Result<()> {
        let message = format!("there is no {} \"{}\" to remove", list.noun(), text::excerpt(text, 80));
        let mut warning = Problem::new(message);
        // A suggestion costs a comparison with every item, so it is only for the first few misses.
        if self.report.warnings.len() < 10
            && text.len() <= 500
            && let Some(meant) = text::near_miss(text, self.entry.texts(list))
        {
            warning = warning.hint(format!("did you mean {}?", text::shell_word(&meant)));
        }
        if self.author.must_name_what_was_there() && !self.was_in_a_list(&[list], text) {
            bail!(warning);
        }
        self.warn(warning);
        Ok(())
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
                let text = node.text().unwrap_or_default().into_owned();
                let key = list.key_of(&text);
                let is_object = node.kind() == Kind::Object;
                let item = StoredItem {
                    index,
                    text,
                    severity: Severity::of(node),
                    is_object,
                    is_ticked_off: list.has_ticked_off(node),
                };
                contents.by_handle.insert(list.handle_of(key), key);
                contents.stored.entry(key).or_default().push(item);
            }
            contents
        }))
    }
}
