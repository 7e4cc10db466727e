//! Making an edit in a document's own memory.
//!
//! Nearly all of a large entry is old records, which an edit leaves alone. They are neither copied nor parsed again.
//! To check the result, they are replaced with one stand-in item, and only that shorter text is parsed.

use std::ops::Range;

use anyhow::Result;

use super::parse::Slot;
use super::splices::Splices;
use super::{Document, Edit, Kind, Node};

const STAND_IN: &str = "{}";

/// Items that follow one another in a list.
struct UntouchedItems {
    text: Range<usize>,
    slots: Range<usize>,
}

impl Document {
    /// The document with the changes made. All that changed is parsed, so no edit can yield a broken document.
    pub fn edited(mut self, edit: &Edit) -> Result<Self> {
        let splices = edit.splices_for(&self)?;
        let Some(kept) = self.items_untouched_by(&splices) else {
            return Ok(Document::parse(splices.apply(&self.text), self.name())?);
        };
        let before = splices.apply_to_part(&self.text, 0..kept.text.start);
        let after = splices.apply_to_part(&self.text, kept.text.end..self.text.len());
        let outer = Document::parse([&before, STAND_IN, &after].concat(), self.name());

        self.text.replace_range(kept.text.end.., &after);
        self.text.replace_range(..kept.text.start, &before);
        if let Ok(outer) = outer
            && let Some(stand_in) = outer.item_at(before.len())
        {
            self.merge_slots(&outer, stand_in, &kept);
            self.depth = self.depth.max(outer.depth);
            self.line_ends.take();
            return Ok(self);
        }
        // The shortened text did not parse as expected. The whole is parsed, so that an error has the right line.
        Ok(Document::parse(std::mem::take(&mut self.text), self.name())?)
    }

    /// The first items of the longest list at the top level, up to the first one that a splice touches.
    fn items_untouched_by(&self, splices: &Splices) -> Option<UntouchedItems> {
        let list = self.top_level_lists().max_by_key(|list| list.span().len())?;
        let first = list.container_items().next()?;
        let limit = splices.first_change_after(first.span().start).unwrap_or(self.text.len());
        let last = list.container_items().take_while(|item| item.span().end <= limit).last()?;
        Some(UntouchedItems {
            text: first.span().start..last.span().end,
            slots: first.id().0 as usize..self.slots[last.id().0 as usize].next as usize,
        })
    }

    /// The slot of the item of a top-level list that begins at `start`.
    fn item_at(&self, start: usize) -> Option<usize> {
        let mut items = self.top_level_lists().flat_map(Node::container_items);
        items.find(|item| item.span().start == start).map(|item| item.id().0 as usize)
    }

    fn top_level_lists(&self) -> impl Iterator<Item = Node<'_>> {
        self.root().members().filter(|member| member.kind() == Kind::Array)
    }

    /// Makes the slots those of `outer`, with the slots of the `kept` items in place of its `stand_in`.
    fn merge_slots(&mut self, outer: &Document, stand_in: usize, kept: &UntouchedItems) {
        let start = outer.slots[stand_in].start as usize;
        for slot in &mut self.slots[kept.slots.clone()] {
            *slot =
                slot.moved(|at| at - kept.text.start + start, |index| index - kept.slots.start + stand_in);
        }
        // In `outer`, whatever lies past the stand-in moves on to make room.
        let with_room = |slot: &Slot| {
            slot.moved(
                |at| if at > start { at - STAND_IN.len() + kept.text.len() } else { at },
                |index| if index > stand_in { index - 1 + kept.slots.len() } else { index },
            )
        };
        self.slots.splice(kept.slots.end.., outer.slots[stand_in + 1..].iter().map(with_room));
        self.slots.splice(..kept.slots.start, outer.slots[..stand_in].iter().map(with_room));
    }
}

impl Slot {
    /// The slot with each of its places in the text, and the index of the next slot, mapped to new ones.
    fn moved(self, new_place: impl Fn(usize) -> usize, new_index: impl Fn(usize) -> usize) -> Slot {
        let [key_start, start, end] =
            [self.key_start, self.start, self.end].map(|at| new_place(at as usize) as u32);
        Slot { key_start, start, end, next: new_index(self.next as usize) as u32, ..self }
    }
}
