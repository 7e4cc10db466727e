//! The grammar: JSON plus comments and trailing commas, minus duplicate keys.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

use foldhash::HashSet;

use super::explain::{Cause, SyntaxError};
use super::lexer::{Lexer, Token, unescape};
use super::{Kind, Node, NodeId};
use crate::{Place, Problem};

pub const MAX_DEPTH: usize = 128;

/// A JSON text that is known to parse.
#[derive(Clone)]
pub struct Document {
    pub(super) text: String,
    pub(super) slots: Vec<Slot>,
    /// No value is nested deeper than this.
    pub(super) depth: usize,
    name: String,
    /// Found when a line's number is first wanted.
    pub(super) line_ends: OnceLock<Vec<u32>>,
}

/// Where a value is. Slots are in text order, so a container's contents follow it.
///
/// Scalars in lists get no slot, and are scanned again when read: a slot is larger than most of them.
#[derive(Clone, Copy)]
pub(super) struct Slot {
    /// The opening quote of the value's key, or `start` if it has none.
    pub key_start: u32,
    pub start: u32,
    pub end: u32,
    /// The first slot after this value and all that it contains.
    pub next: u32,
    /// The key's length, or [`ESCAPED_KEY`].
    pub key_len: u16,
    pub kind: Kind,
    pub escaped: bool,
}

/// Marks a key that has escapes, or is very long, and must be scanned again to be read.
const ESCAPED_KEY: u16 = u16::MAX;

impl Document {
    /// `name` is what errors call the text. Every caller has bounded its size, so offsets fit 32 bits.
    pub fn parse(text: String, name: &str) -> Result<Self, Problem> {
        let mut parser = Parser::new(&text, text.len() / 32);
        let whole = parser.root().and_then(|mut lexer| match lexer.next() {
            Token::End => Ok(()),
            token => Err(fault(lexer, token, Cause::TextAfterEnd)),
        });
        whole.map_err(|fault| fault.explain(&text, name))?;
        let Parser { slots, deepest, .. } = parser;
        Ok(Document { text, slots, depth: deepest, name: name.to_owned(), line_ends: OnceLock::new() })
    }

    /// Parses the value that `text` begins with, and ignores what follows it.
    pub(super) fn parse_prefix(text: &str, name: &str) -> Result<Self, SyntaxError> {
        let mut parser = Parser::new(text, 0);
        let text = text[..parser.root()?.span().end].to_owned();
        Ok(Document {
            text,
            slots: parser.slots,
            depth: parser.deepest,
            name: name.to_owned(),
            line_ends: OnceLock::new(),
        })
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Changes letters and digits inside a string for as many others, which moves no value.
    pub fn overwrite_letters(&mut self, span: Range<usize>, letters: &str) {
        let is_plain = |text: &str| text.bytes().all(|byte| byte.is_ascii_alphanumeric());
        assert!(span.len() == letters.len() && is_plain(letters) && is_plain(&self.text[span.clone()]));
        self.text.replace_range(span, letters);
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn root(&self) -> Node<'_> {
        self.node(NodeId(0))
    }

    pub fn place(&self, span: Range<usize>) -> Place {
        let find_line_ends =
            || memchr::memchr_iter(b'\n', self.text.as_bytes()).map(|at| at as u32).collect();
        let line =
            self.line_ends.get_or_init(find_line_ends).partition_point(|end| (*end as usize) < span.start)
                + 1;
        Place::in_sound_json(&self.name, &self.text, span, line)
    }

    /// Each comment, with its delimiters, and where it starts.
    pub fn comments(&self) -> impl Iterator<Item = (usize, &str)> {
        Lexer::new(&self.text, 0).comments().map(|span| (span.start, &self.text[span]))
    }
}

impl Slot {
    /// The slot of a value that is `token`, or begins with it.
    #[inline(always)]
    pub fn of(token: Token, span: Range<usize>) -> Option<Slot> {
        let kind = match token {
            Token::Value(kind) => kind,
            Token::EscapedString => Kind::String,
            _ => return None,
        };
        let (start, end, escaped) = (span.start as u32, span.end as u32, token == Token::EscapedString);
        Some(Slot { key_start: start, start, end, next: 0, key_len: 0, kind, escaped })
    }

    #[inline(always)]
    pub fn key<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let start = self.key_start as usize;
        match self.key_len {
            ESCAPED_KEY => unescape(&text[start..]),
            length => text.get(start + 1..start + 1 + length as usize).unwrap_or_default().into(),
        }
    }

    /// Most keys are told apart by their lengths, without a look at the text.
    #[inline(always)]
    pub fn has_key(&self, text: &str, key: &str) -> bool {
        if self.key_len == ESCAPED_KEY {
            return self.key(text) == key;
        }
        self.key_len as usize == key.len()
            && text.as_bytes()[self.key_start as usize + 1..].starts_with(key.as_bytes())
    }
}

struct Parser<'a> {
    text: &'a str,
    slots: Vec<Slot>,
    deepest: usize,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str, expected_slots: usize) -> Self {
        Parser { text, slots: Vec::with_capacity(expected_slots), deepest: 0 }
    }

    fn root(&mut self) -> Result<Lexer<'a>, SyntaxError> {
        let mut lexer = Lexer::new(self.text, 0);
        let token = lexer.next();
        self.value(begin_value(lexer, token)?, &mut lexer, 0)?;
        Ok(lexer)
    }

    #[inline(always)]
    fn value(&mut self, slot: Slot, lexer: &mut Lexer<'a>, depth: usize) -> Result<(), SyntaxError> {
        let index = self.slots.len();
        self.slots.push(Slot { next: index as u32 + 1, ..slot });
        if slot.kind.is_container() {
            *lexer = Lexer::new(self.text, self.container(index, depth + 1)?);
        }
        Ok(())
    }

    /// Reads the contents of the container at `index`, and returns where it ends.
    fn container(&mut self, index: usize, depth: usize) -> Result<usize, SyntaxError> {
        let Slot { start, end, kind, .. } = self.slots[index];
        if depth > MAX_DEPTH {
            return Err(SyntaxError { cause: Cause::TooDeep, span: start as usize..end as usize });
        }
        self.deepest = self.deepest.max(depth);
        let mut lexer = Lexer::new(self.text, end as usize);
        match kind {
            Kind::Object => self.members(&mut lexer, depth)?,
            _ => self.items(&mut lexer, depth)?,
        }
        self.slots[index].end = lexer.span().end as u32;
        self.slots[index].next = self.slots.len() as u32;
        Ok(lexer.span().end)
    }

    #[inline(always)]
    fn items(&mut self, lexer: &mut Lexer<'a>, depth: usize) -> Result<(), SyntaxError> {
        loop {
            let token = lexer.next();
            if token == Token::Close(Kind::Array) {
                return Ok(());
            }
            let slot = begin_value(*lexer, token)?;
            if slot.kind.is_container() {
                self.value(slot, lexer, depth)?;
            }
            if closes(lexer, Kind::Array)? {
                return Ok(());
            }
        }
    }

    #[inline(always)]
    fn members(&mut self, lexer: &mut Lexer<'a>, depth: usize) -> Result<(), SyntaxError> {
        let (first, mut keys) = (self.slots.len(), KeysSeen::default());
        loop {
            let key_len = match lexer.next() {
                Token::Value(Kind::String) => u16::try_from(lexer.span().len() - 2).unwrap_or(ESCAPED_KEY),
                Token::EscapedString => ESCAPED_KEY,
                Token::Close(Kind::Object) => break,
                token => return Err(fault(*lexer, token, Cause::ExpectedKey)),
            };
            let key_start = lexer.span().start;
            keys.add(&self.text.as_bytes()[lexer.span()], key_len == ESCAPED_KEY);
            if !lexer.eat(b':') {
                match lexer.next() {
                    Token::Colon => {}
                    token => return Err(fault(*lexer, token, Cause::ExpectedColon)),
                }
            }
            lexer.eat(b' ');
            let token = lexer.next();
            self.value(
                Slot { key_start: key_start as u32, key_len, ..begin_value(*lexer, token)? },
                lexer,
                depth,
            )?;
            if closes(lexer, Kind::Object)? {
                break;
            }
        }
        if keys.may_repeat { self.refuse_repeated_keys(first) } else { Ok(()) }
    }

    /// `first` is the slot of an object's first member.
    fn refuse_repeated_keys(&self, first: usize) -> Result<(), SyntaxError> {
        let mut seen = HashSet::default();
        for slot in std::iter::successors(self.slots.get(first), |slot| self.slots.get(slot.next as usize)) {
            if let Some(key) = seen.replace(slot.key(self.text)) {
                let mut lexer = Lexer::new(self.text, slot.key_start as usize);
                lexer.next();
                return Err(SyntaxError { span: lexer.span(), cause: Cause::DuplicateKey(key.into()) });
            }
        }
        Ok(())
    }
}

/// Rules out repeated keys in a small object, such as a record, without building a set for each.
#[derive(Default)]
struct KeysSeen {
    /// The length and the first and last letter of each key. Keys that differ in those are different keys.
    outlines: [u32; 16],
    count: usize,
    may_repeat: bool,
}

impl KeysSeen {
    /// `key` has its quotes. One with escapes can be the same as a key that is spelled differently.
    #[inline(always)]
    fn add(&mut self, key: &[u8], is_escaped: bool) {
        let outline = u32::from_le_bytes([key.len() as u8, key[1], key[key.len() - 2], 1]);
        self.may_repeat |= is_escaped || self.outlines.contains(&outline);
        match self.outlines.get_mut(self.count) {
            Some(free) => *free = outline,
            None => self.may_repeat = true,
        }
        self.count += 1;
    }
}

#[inline(always)]
fn begin_value(lexer: Lexer, token: Token) -> Result<Slot, SyntaxError> {
    Slot::of(token, lexer.span()).ok_or_else(move || fault(lexer, token, Cause::ExpectedValue))
}

/// Reads what follows a value: a comma, or the bracket that closes its container.
#[inline(always)]
fn closes(lexer: &mut Lexer, container: Kind) -> Result<bool, SyntaxError> {
    if lexer.eat(b',') {
        return Ok(false);
    }
    let value_end = lexer.span().end;
    match lexer.next() {
        Token::Comma => Ok(false),
        Token::Close(kind) if kind == container => Ok(true),
        token => Err(fault(*lexer, token, Cause::ExpectedComma { value_end, container })),
    }
}

/// `cause`, unless the trouble is with the token itself.
#[cold]
fn fault(lexer: Lexer, token: Token, cause: Cause) -> SyntaxError {
    match (token, lexer.error()) {
        (Token::Invalid, Some((kind, span))) => SyntaxError { cause: Cause::BadToken(kind), span },
        (Token::End, _) => SyntaxError { cause: Cause::EndOfText, span: lexer.span() },
        _ => SyntaxError { cause, span: lexer.span() },
    }
}
