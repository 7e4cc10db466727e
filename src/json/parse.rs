//! The grammar: JSON plus comments and trailing commas, minus duplicate keys.

use std::borrow::Cow;
use std::ops::Range;

use foldhash::HashSet;
use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};

use super::explain::{Cause, Fault};
use super::{Kind, Node, NodeId};
use crate::{Place, Problem};

pub const MAX_DEPTH: usize = 128;

/// A JSON text that is known to parse.
#[derive(Clone)]
pub struct Document {
    pub(super) text: String,
    pub(super) slots: Vec<Slot>,
    pub(super) depth: usize,
    name: String,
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
pub(super) const ESCAPED_KEY: u16 = u16::MAX;

impl Document {
    /// `name` is what errors call the text. Every caller has bounded its size, so offsets fit 32 bits.
    pub fn parse(text: String, name: &str) -> Result<Self, Problem> {
        let mut parser = Parser::new(&text, text.len() / 24);
        parser.value_then_end().map_err(|fault| fault.explain(&text, name))?;
        let Parser { slots, deepest, .. } = parser;
        let document = Document { text, slots, depth: deepest, name: name.to_owned() };
        Ok(document)
    }

    /// Parses the value that `text` begins with, and ignores what follows it.
    pub(super) fn parse_prefix(text: &str, name: &str) -> Result<Self, Fault> {
        let mut parser = Parser::new(text, 0);
        parser.root()?;
        let text = text[..parser.scanner.token_end()].to_owned();
        Ok(Document { text, slots: parser.slots, depth: parser.deepest, name: name.to_owned() })
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn root(&self) -> Node<'_> {
        self.node(NodeId(0))
    }

    pub fn place(&self, span: Range<usize>) -> Place {
        Place::new(&self.name, &self.text, span)
    }

    /// Each comment, with its delimiters, and where it starts.
    pub fn comments(&self) -> impl Iterator<Item = (usize, &str)> {
        let mut scanner = scanner(&self.text);
        std::iter::from_fn(move || {
            while !is_comment(&scanner.scan().ok()??) {}
            Some((scanner.token_start(), &self.text[scanner.token_start()..scanner.token_end()]))
        })
    }
}

pub(super) fn scanner(text: &str) -> Scanner<'_> {
    const JSON: ScannerOptions = ScannerOptions {
        allow_single_quoted_strings: false,
        allow_hexadecimal_numbers: false,
        allow_unary_plus_numbers: false,
        allow_bare_decimal_point_numbers: false,
        allow_non_finite_numbers: false,
        allow_extended_string_escapes: false,
    };
    Scanner::new(text, &JSON)
}

pub(super) fn is_comment(token: &Token) -> bool {
    matches!(token, Token::CommentLine(_) | Token::CommentBlock(_))
}

impl Slot {
    /// The slot of a value that is `token`, or begins with it.
    #[inline]
    pub fn of(token: &Token, span: Range<usize>) -> Option<Slot> {
        let kind = match token {
            Token::String(_) => Kind::String,
            Token::OpenBrace => Kind::Object,
            Token::OpenBracket => Kind::Array,
            Token::Number(_) => Kind::Number,
            Token::Boolean(_) => Kind::Bool,
            Token::Null => Kind::Null,
            _ => return None,
        };
        let (start, end) = (span.start as u32, span.end as u32);
        let escaped = matches!(token, Token::String(Cow::Owned(_)));
        Some(Slot { key_start: start, start, end, next: 0, key_len: 0, kind, escaped })
    }
}

struct Parser<'a> {
    scanner: Scanner<'a>,
    slots: Vec<Slot>,
    /// The keys of every object that is still open, with where each starts.
    open_keys: Vec<(Cow<'a, str>, usize)>,
    deepest: usize,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str, expected_slots: usize) -> Self {
        let slots = Vec::with_capacity(expected_slots);
        Parser { scanner: scanner(text), slots, open_keys: Vec::new(), deepest: 0 }
    }

    fn value_then_end(&mut self) -> Result<(), Fault> {
        self.root()?;
        match self.token() {
            Err(Fault { cause: Cause::EndOfText, .. }) => Ok(()),
            _ => Err(self.fault(Cause::TextAfterEnd)),
        }
    }

    fn root(&mut self) -> Result<(), Fault> {
        let token = self.token()?;
        let slot = self.begin_value(&token)?;
        self.value(slot, 0)
    }

    #[inline(always)]
    fn token(&mut self) -> Result<Token<'a>, Fault> {
        loop {
            match self.scanner.scan() {
                Ok(Some(token)) if is_comment(&token) => {}
                Ok(Some(token)) => return Ok(token),
                Ok(None) => return Err(self.fault(Cause::EndOfText)),
                Err(error) => return Err(error.into()),
            }
        }
    }

    fn span(&self) -> Range<usize> {
        self.scanner.token_start()..self.scanner.token_end()
    }

    #[cold]
    fn fault(&self, cause: Cause) -> Fault {
        Fault { cause, span: self.span() }
    }

    #[inline(always)]
    fn begin_value(&self, token: &Token) -> Result<Slot, Fault> {
        Slot::of(token, self.span()).ok_or_else(|| self.fault(Cause::ExpectedValue))
    }

    #[inline(always)]
    fn value(&mut self, slot: Slot, depth: usize) -> Result<(), Fault> {
        let index = self.slots.len();
        self.slots.push(Slot { next: index as u32 + 1, ..slot });
        if slot.kind.is_container() { self.container(index, depth + 1) } else { Ok(()) }
    }

    fn container(&mut self, index: usize, depth: usize) -> Result<(), Fault> {
        if depth > MAX_DEPTH {
            return Err(self.fault(Cause::TooDeep));
        }
        self.deepest = self.deepest.max(depth);
        match self.slots[index].kind {
            Kind::Object => self.members(depth)?,
            _ => self.items(depth)?,
        }
        self.slots[index].end = self.scanner.token_end() as u32;
        self.slots[index].next = self.slots.len() as u32;
        Ok(())
    }

    fn items(&mut self, depth: usize) -> Result<(), Fault> {
        loop {
            let token = self.token()?;
            if matches!(token, Token::CloseBracket) {
                return Ok(());
            }
            let slot = self.begin_value(&token)?;
            if slot.kind.is_container() {
                self.value(slot, depth)?;
            }
            if self.closes(Kind::Array)? {
                return Ok(());
            }
        }
    }

    fn members(&mut self, depth: usize) -> Result<(), Fault> {
        let first_key = self.open_keys.len();
        loop {
            let key = match self.token()? {
                Token::String(key) => key,
                Token::CloseBrace => break,
                _ => return Err(self.fault(Cause::ExpectedKey)),
            };
            let key_start = self.scanner.token_start();
            let key_len = match &key {
                Cow::Borrowed(key) => u16::try_from(key.len()).unwrap_or(ESCAPED_KEY),
                Cow::Owned(_) => ESCAPED_KEY,
            };
            self.open_keys.push((key, key_start));
            if !matches!(self.token()?, Token::Colon) {
                return Err(self.fault(Cause::ExpectedColon));
            }
            let token = self.token()?;
            let slot = self.begin_value(&token)?;
            self.value(Slot { key_start: key_start as u32, key_len, ..slot }, depth)?;
            if self.closes(Kind::Object)? {
                break;
            }
        }
        if let Some((key, start)) = first_repeated(&self.open_keys[first_key..]) {
            return Err(Fault {
                cause: Cause::DuplicateKey(key.to_string()),
                span: *start..start + key.len() + 2,
            });
        }
        self.open_keys.truncate(first_key);
        Ok(())
    }

    /// Reads what follows a value: a comma, or the bracket that closes its container.
    #[inline(always)]
    fn closes(&mut self, container: Kind) -> Result<bool, Fault> {
        let value_end = self.scanner.token_end();
        match (self.token()?, container) {
            (Token::Comma, _) => Ok(false),
            (Token::CloseBrace, Kind::Object) | (Token::CloseBracket, Kind::Array) => Ok(true),
            _ => Err(self.fault(Cause::ExpectedComma { value_end, container })),
        }
    }
}

fn first_repeated<'k, 'a>(keys: &'k [(Cow<'a, str>, usize)]) -> Option<&'k (Cow<'a, str>, usize)> {
    // Nearly every object is a record of a few keys, where comparing pairs beats hashing.
    if keys.len() <= 24 {
        let is_repeat = |at: &usize| keys[..*at].iter().any(|(earlier, _)| *earlier == keys[*at].0);
        return (1..keys.len()).find(is_repeat).map(|at| &keys[at]);
    }
    let mut seen = HashSet::default();
    keys.iter().find(|(key, _)| !seen.insert(key))
}
