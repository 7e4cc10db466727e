//! Reading one value of a document.

use std::borrow::Cow;
use std::ops::Range;

use super::lexer::{Lexer, Token, unescape};
use super::parse::Slot;
use super::{Document, Value};
use crate::Place;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Null,
    Bool,
    Number,
    String,
    Array,
    Object,
}

impl Kind {
    pub fn is_container(self) -> bool {
        matches!(self, Kind::Array | Kind::Object)
    }

    pub fn noun(self) -> &'static str {
        match self {
            Kind::Null => "null",
            Kind::Bool => "true or false",
            Kind::Number => "a number",
            Kind::String => "text",
            Kind::Array => "a list",
            Kind::Object => "an object",
        }
    }
}

/// A small handle on an object or a list, for tables with a row for each.
#[derive(Clone, Copy)]
pub struct NodeId(pub(super) u32);

#[derive(Clone, Copy)]
pub struct Node<'a> {
    document: &'a Document,
    slot: Slot,
    index: u32,
}

/// The values that follow one another in a range of slots, without the values inside them.
pub struct Siblings<'a> {
    document: &'a Document,
    slots: Range<u32>,
}

impl<'a> Iterator for Siblings<'a> {
    type Item = Node<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Node<'a>> {
        if self.slots.is_empty() {
            return None;
        }
        let node = self.document.node(NodeId(self.slots.start));
        self.slots.start = node.slot.next;
        Some(node)
    }
}

impl Siblings<'_> {
    #[inline(always)]
    fn index_of(mut self, key: &str) -> Option<u32> {
        while !self.slots.is_empty() {
            let slot = &self.document.slots[self.slots.start as usize];
            if slot.has_key(&self.document.text, key) {
                return Some(self.slots.start);
            }
            self.slots.start = slot.next;
        }
        None
    }
}

impl Document {
    #[inline(always)]
    pub fn node(&self, id: NodeId) -> Node<'_> {
        Node { document: self, slot: self.slots[id.0 as usize], index: id.0 }
    }
}

impl<'a> Node<'a> {
    pub fn kind(self) -> Kind {
        self.slot.kind
    }

    /// Meaningful for objects and lists only.
    pub fn id(self) -> NodeId {
        NodeId(self.index)
    }

    pub fn span(self) -> Range<usize> {
        self.slot.start as usize..self.slot.end as usize
    }

    /// The span of the value together with its key.
    pub fn member_span(self) -> Range<usize> {
        self.slot.key_start as usize..self.slot.end as usize
    }

    pub fn place(self) -> Place {
        self.document.place(self.member_span())
    }

    /// The value exactly as it is written.
    pub fn source(self) -> &'a str {
        &self.document.text[self.span()]
    }

    #[inline(always)]
    pub fn as_str(self) -> Option<Cow<'a, str>> {
        let Slot { start, end, kind, escaped, .. } = self.slot;
        match (kind, escaped) {
            (Kind::String, false) => Some(self.document.text[start as usize + 1..end as usize - 1].into()),
            (Kind::String, true) => Some(unescape(self.source())),
            _ => None,
        }
    }

    /// The key that the value has in its object.
    #[inline(always)]
    pub fn key(self) -> Cow<'a, str> {
        self.slot.key(&self.document.text)
    }

    #[inline(always)]
    pub fn has_key(self, key: &str) -> bool {
        self.slot.has_key(&self.document.text, key)
    }

    /// The values of an object, each of which knows its [`key`](Self::key).
    #[inline(always)]
    pub fn members(self) -> Siblings<'a> {
        let end = if self.kind() == Kind::Object { self.slot.next } else { 0 };
        Siblings { document: self.document, slots: self.index + 1..end }
    }

    /// The member called `key`, even if it is `null`.
    #[inline(always)]
    pub fn member(self, key: &str) -> Option<Node<'a>> {
        let index = self.members().index_of(key)?;
        Some(self.document.node(NodeId(index)))
    }

    /// The member called `key`. A `null` counts as missing.
    #[inline(always)]
    pub fn get(self, key: &str) -> Option<Node<'a>> {
        self.member(key).filter(|member| member.kind() != Kind::Null)
    }

    /// The items of a list. Any other value but `null` counts as a list of one.
    #[inline(always)]
    pub fn items(self) -> impl Iterator<Item = Node<'a>> {
        let is_list = self.kind() == Kind::Array;
        let mut lone = (!is_list && self.kind() != Kind::Null).then_some(self);
        let (mut at, mut index) = (self.slot.start as usize + 1, self.index + 1);
        std::iter::from_fn(move || {
            if !is_list {
                return lone.take();
            }
            // Only objects and lists have slots in a list, so the items are found in the text.
            let mut lexer = Lexer::new(&self.document.text, at);
            lexer.eat(b',');
            let mut token = lexer.next();
            if token == Token::Comma {
                token = lexer.next();
            }
            let slot = Slot::of(token, lexer.span())?;
            let mut item = Node { document: self.document, slot, index };
            if slot.kind.is_container() {
                item = self.document.node(NodeId(index));
                index = item.slot.next;
            }
            at = item.slot.end as usize;
            Some(item)
        })
    }

    /// The objects and lists among the [`Self::items`] of the member called `key`.
    pub fn container_items_of(self, key: &str) -> Siblings<'a> {
        self.member(key).map_or(Siblings { document: self.document, slots: 0..0 }, Node::container_items)
    }

    /// The objects and lists among [`Self::items`]. These have slots, so they are found without reading the text.
    pub(super) fn container_items(self) -> Siblings<'a> {
        let slots = match self.kind() {
            Kind::Array => self.index + 1..self.slot.next,
            // A lone object counts as a list of one.
            Kind::Object => self.index..self.slot.next,
            _ => 0..0,
        };
        Siblings { document: self.document, slots }
    }

    /// The value as a person would read it, whatever its shape. Blank text counts as missing.
    #[inline(always)]
    pub fn text(self) -> Option<Cow<'a, str>> {
        match self.kind() {
            Kind::String => self.as_str().filter(|text| !text.chars().all(char::is_whitespace)),
            Kind::Null => None,
            Kind::Bool | Kind::Number => Some(self.source().into()),
            Kind::Array | Kind::Object => self.container_text(),
        }
    }

    fn container_text(self) -> Option<Cow<'a, str>> {
        if self.kind() == Kind::Array {
            let texts: Vec<_> = self.texts().collect();
            return (!texts.is_empty()).then(|| texts.join("; ").into());
        }
        self.get("text").map_or_else(|| Some(Value::of(&self).to_string().into()), Node::text)
    }

    pub fn texts(self) -> impl Iterator<Item = Cow<'a, str>> {
        self.items().filter_map(Node::text)
    }

    /// `true` or `false`, however it is spelled.
    pub fn flag(self) -> Option<bool> {
        match self.text()?.trim().to_ascii_lowercase().as_str() {
            "true" | "yes" | "y" | "on" | "1" => Some(true),
            "false" | "no" | "n" | "off" | "0" => Some(false),
            _ => None,
        }
    }

    /// A number, quoted or not.
    pub fn number(self) -> Option<f64> {
        self.text()?.trim().parse().ok().filter(|number: &f64| number.is_finite())
    }
}
