//! Adding to and removing from goals, constraints, notes and the like.

use anyhow::{Result, bail};
use foldhash::HashMap;
use indexmap::IndexSet;
use serde::Serialize;

use super::{Effect, NewItem, Patch};
use crate::json::{Kind, Path, Value};
use crate::model::{Entry, ItemKey, List, PLACEHOLDER, Severity, is_bare_placeholder};
use crate::{Problem, text};

/// A suggestion costs a comparison with every item, so none is made once a patch has this many warnings.
const MOST_WARNINGS_WITH_SUGGESTIONS: usize = 10;
const MOST_BYTES_TO_SUGGEST_FOR: usize = 500;

/// A list as the patch has left it so far.
#[derive(Default)]
pub(super) struct ListState {
    /// The stored items that the patch has not taken out. Several that have one key are twins.
    stored: HashMap<ItemKey, Vec<StoredItem>>,
    /// Every item that the list had before the patch, including those taken out since.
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

impl ListState {
    fn read(entry: &Entry, list: List) -> Self {
        let mut state = ListState::default();
        for (index, node) in entry.items(list).enumerate() {
            let text = node.text().unwrap_or_default().into_owned();
            let key = list.key_of(&text);
            let item = StoredItem {
                index,
                text,
                severity: Severity::of(node),
                is_object: node.kind() == Kind::Object,
                is_ticked_off: list.has_ticked_off(node),
            };
            state.by_handle.insert(list.handle_of(key), key);
            state.stored.entry(key).or_default().push(item);
        }
        state
    }

    /// Whether a stored item is still where it was.
    pub fn keeps(&self, key: ItemKey) -> bool {
        self.stored.contains_key(&key)
    }

    pub fn added(&self) -> impl Iterator<Item = ItemKey> {
        self.added.iter().copied()
    }

    fn is_ticked_off(&self, key: ItemKey) -> bool {
        self.stored.get(&key).is_some_and(|twins| twins.iter().all(|twin| twin.is_ticked_off))
    }

    fn has(&self, key: ItemKey) -> bool {
        self.stored.contains_key(&key) || self.added.contains(&key)
    }
}

impl Patch<'_> {
    pub fn has_item(&mut self, list: List, text: &str) -> Result<bool> {
        Ok(self.list_state(list)?.has(list.key_of(text)))
    }

    pub(super) fn add_item(&mut self, list: List, item: NewItem) -> Result<()> {
        let (noun, key) = (list.noun(), list.key_of(&item.text));
        if item.text.trim().is_empty() {
            bail!(Problem::new(format!("the {noun} is empty")).hint("give it some text"));
        }
        // A note that is true again moves to the end, and a goal that was ticked off is open again.
        let is_ticked_off = self.list_state(list)?.is_ticked_off(key);
        if list == List::Notes || is_ticked_off {
            self.take_out(list, key)?;
        }
        if list == List::Goals && !is_bare_placeholder(&item.text) {
            self.remove_placeholder_goal()?;
        }
        let state = self.list_state(list)?;
        if state.has(key) {
            return self.add_again(list, item);
        }
        state.added.insert(key);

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

    fn remove_placeholder_goal(&mut self) -> Result<()> {
        let was_there = self.take_out(List::Goals, List::Goals.key_of(PLACEHOLDER))?;
        if was_there {
            self.report.effects.push(Effect::Removed(List::Goals, PLACEHOLDER.into()));
        }
        Ok(())
    }

    /// Takes every stored item with this key out of the list, and says whether there was one.
    pub(super) fn take_out(&mut self, list: List, key: ItemKey) -> Result<bool> {
        let Some(twins) = self.list_state(list)?.stored.remove(&key) else { return Ok(false) };
        for twin in twins {
            self.edit.remove(&Path::dotted(list.path()).item(twin.index))?;
        }
        Ok(true)
    }

    /// Adds an item that is there already, which can only change its severity.
    fn add_again(&mut self, list: List, item: NewItem) -> Result<()> {
        let caller = self.caller.clone();
        let twins = self.list_state(list)?.stored.get_mut(&list.key_of(&item.text));
        let (stored, severity) = match (twins.and_then(|twins| twins.first_mut()), item.severity) {
            (Some(stored), Some(severity)) if stored.severity != Some(severity) => (stored, severity),
            _ => {
                self.warn_of_repeat(list.noun(), &item.text);
                return Ok(());
            }
        };
        // Severities are ordered from most to least severe.
        let is_less_severe = severity > stored.severity.unwrap_or(Severity::Medium);
        if is_less_severe && let Some(caller) = caller {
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
        let stored = &mut self.list_state(list)?.stored;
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
        let by_handle = &self.list_state(list)?.by_handle;
        Ok(list.handles_named_by(name).find_map(|handle| by_handle.get(&handle).copied()))
    }

    fn refuse_or_warn_of_missing(&mut self, list: List, text: &str) -> Result<()> {
        let message = format!("there is no {} \"{}\" to remove", list.noun(), text::excerpt(text, 80));
        let mut warning = Problem::new(message);
        if self.report.warnings.len() < MOST_WARNINGS_WITH_SUGGESTIONS
            && text.len() <= MOST_BYTES_TO_SUGGEST_FOR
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

    fn list_state(&mut self, list: List) -> Result<&mut ListState> {
        if self.edit.replaces(&Path::dotted(list.path())) {
            bail!(
                Problem::new(format!("`{}` is both replaced and changed", list.path()))
                    .hint("use two commands")
            );
        }
        Ok(self.lists.entry(list).or_insert_with(|| ListState::read(self.entry, list)))
    }
}
