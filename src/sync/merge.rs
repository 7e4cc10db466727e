//! The one field-level merge. It edits our version in place, so our bytes stay as they are.

use anyhow::Result;
use foldhash::{HashMap, HashSet};

use crate::Problem;
use crate::change::{Draft, Patch};
use crate::json::{Edit, Kind, Node, Path, Value};
use crate::model::{Entry, Field, List, RecordType, time};
use crate::text::{self, Decoded};

pub struct Merged {
    /// Ours, with their changes in it.
    pub entry: Entry,
    pub is_changed: bool,
    pub warnings: Vec<Problem>,
}

impl Merged {
    /// Parsing each result again is what guarantees that a merge never stores a broken entry.
    fn patch(&mut self, build: impl FnOnce(&mut Patch) -> Result<()>) -> Result<()> {
        let mut patch = Patch::new(&self.entry, time::now());
        build(&mut patch)?;
        if let (Some(text), _) = patch.finish()? {
            let file = Decoded { text, encoding: self.entry.encoding() };
            self.entry = Entry::parse(self.entry.lid().clone(), file, "the merged entry")?;
            self.is_changed = true;
        }
        Ok(())
    }
}

/// With a `base`, what one side deleted stays deleted. Without one, everything on either side is kept.
pub fn merge(base: Option<&Entry>, ours: Entry, theirs: &Entry) -> Result<Merged> {
    let changed_at = |entry: &Entry| entry.modified_at().and_then(|at| time::parse(&at));
    let theirs_is_later = changed_at(theirs) > changed_at(&ours);
    let mut merged = Merged { entry: ours, is_changed: false, warnings: Vec::new() };
    let mut notes = Vec::new();
    merged.patch(|patch| {
        let ours = patch.entry();
        carry_comments(base, ours, theirs, patch.unchecked());
        let mut merger = Merger { edit: patch.unchecked(), theirs_is_later, notes: &mut notes };
        let sides =
            Sides { base: base.map(Entry::root), ours: Some(ours.root()), theirs: Some(theirs.root()) };
        merger.objects(&Path::default(), sides)
    })?;
    merged.patch(|patch| {
        patch.unchecked();
        let has_notes = patch.entry().get("last_state").is_none_or(|state| state.kind() == Kind::Object);
        notes.iter().try_for_each(|note| match has_notes {
            true => patch.add_item(List::Notes, note),
            false => patch.add_record(Draft::new(RecordType::Status, note)).map(drop),
        })
    })?;
    let lid = merged.entry.lid();
    let warning = |note: &String| {
        Problem::new(format!("{lid}: {}", text::one_line(note, 200)))
            .hint(format!("this is kept as a note; `ulc edit {}` to settle it", lid.quoted()))
    };
    merged.warnings = notes.iter().map(warning).collect();
    Ok(merged)
}

/// One value as each version has it.
#[derive(Clone, Copy)]
pub(super) struct Sides<'a> {
    pub base: Option<Node<'a>>,
    pub ours: Option<Node<'a>>,
    pub theirs: Option<Node<'a>>,
}

pub(super) struct Merger<'a> {
    pub edit: &'a mut Edit,
    theirs_is_later: bool,
    pub notes: &'a mut Vec<String>,
}

impl Merger<'_> {
    fn value(&mut self, path: &Path, sides: Sides) -> Result<()> {
        let [base, ours, theirs] =
            [sides.base, sides.ours, sides.theirs].map(|side| side.map(Node::fingerprint));
        if theirs == ours || theirs == base {
            return Ok(());
        }
        let kinds =
            [sides.ours, sides.theirs].map(|side| side.map(Node::kind).filter(|kind| *kind != Kind::Null));
        let is_our_list = Field::at(&path.to_string()).is_some_and(|field| field.shape.is_list());
        match kinds {
            [Some(Kind::Object), Some(Kind::Object)] if !is_our_list => self.objects(path, sides),
            [Some(_), Some(_)] if is_our_list => self.lists(path, sides),
            // Only they changed it. In a list that is not ours, order and repeats may mean something.
            _ if ours == base => self.take(path, sides.theirs),
            [Some(Kind::Array), None | Some(Kind::Array | Kind::String)]
            | [None | Some(Kind::String), Some(Kind::Array)] => self.lists(path, sides),
            // What one side changed outlives the other's deleting it.
            [_, None] => Ok(()),
            [None, _] => self.take(path, sides.theirs),
            _ => sides
                .ours
                .zip(sides.theirs)
                .map_or(Ok(()), |(ours, theirs)| self.conflict(path, ours, theirs)),
        }
    }

    fn take(&mut self, path: &Path, theirs: Option<Node>) -> Result<()> {
        match theirs {
            Some(theirs) => self.edit.set(path, Value::of(&theirs)),
            None => self.edit.remove(path),
        }
    }

    pub fn objects(&mut self, path: &Path, sides: Sides) -> Result<()> {
        let members = |side: Option<_>| side.into_iter().flat_map(Node::members);
        let [base, ours, theirs] = [sides.base, sides.ours, sides.theirs]
            .map(|side| members(side).map(|it| (it.key(), it)).collect::<HashMap<_, _>>());
        let only_ours = members(sides.ours).filter(|member| !theirs.contains_key(&member.key()));
        for key in members(sides.theirs).chain(only_ours).map(Node::key) {
            let [base, ours, theirs] = [&base, &ours, &theirs].map(|side| side.get(&key).copied());
            self.value(&path.key(&key), Sides { base, ours, theirs })?;
        }
        Ok(())
    }

    fn conflict(&mut self, path: &Path, ours: Node, theirs: Node) -> Result<()> {
        let name = path.to_string();
        let times =
            || ours.text().and_then(|it| time::parse(&it)).zip(theirs.text().and_then(|it| time::parse(&it)));
        let settled = match &*name {
            "modified_at" | "last_state.as_of" => times().map(|(ours, theirs)| theirs > ours),
            "created_at" => times().map(|(ours, theirs)| theirs < ours),
            "private" => Some(ours.flag() == Some(false)),
            // Two spellings of one value, such as "yes" and true.
            "style.ask_when_uncertain" if ours.flag().is_some() && ours.flag() == theirs.flag() => {
                Some(false)
            }
            "summary" => [ours, theirs]
                .iter()
                .position(|it| it.text().is_none_or(|it| crate::model::is_placeholder(&it)))
                .map(|at| at == 0),
            _ => None,
        };
        let theirs_wins = settled.unwrap_or(self.theirs_is_later);
        if settled.is_none() {
            let loser = if theirs_wins { ours } else { theirs };
            let value = loser.as_str().map_or(Value::of(&loser).to_string(), String::from);
            self.notes.push(format!(
                "Merge conflict: `{name}` was changed on both sides, and the other value was: {value}"
            ));
        }
        if theirs_wins { self.take(path, Some(theirs)) } else { Ok(()) }
    }
}

/// A comment that they wrote goes above the top-level key that it was in or before.
fn carry_comments(base: Option<&Entry>, ours: &Entry, theirs: &Entry, edit: &mut Edit) {
    let mut new = theirs.document().comments().peekable();
    if new.peek().is_none() {
        return;
    }
    let mut known: HashSet<_> = base
        .into_iter()
        .chain([ours])
        .flat_map(|it| it.document().comments())
        .map(|(_, it)| it.trim())
        .collect();
    let mut members = theirs.root().members().peekable();
    for (at, comment) in new.filter(|(_, comment)| known.insert(comment.trim())) {
        while members
            .next_if(|member| {
                member.span().end < at && theirs.document().text()[member.span().end..at].contains('\n')
            })
            .is_some()
        {}
        edit.comment(members.peek().map(|member| member.key()).as_deref(), comment);
    }
}
