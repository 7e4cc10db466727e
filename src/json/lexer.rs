//! Tokens. Spaces, punctuation and strings without escapes are nearly all of an entry, and are
//! read here eight bytes at a time. Everything else, and every error, is left to jsonc-parser's scanner.

use std::borrow::Cow;
use std::ops::Range;

use jsonc_parser::errors::ParseErrorKind;
use jsonc_parser::tokens::Token as Scanned;
use jsonc_parser::{Scanner, ScannerOptions};

use super::Kind;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Token {
    /// A whole scalar, or the bracket that opens a container.
    Value(Kind),
    EscapedString,
    Close(Kind),
    Comma,
    Colon,
    Comment,
    /// A word without quotes.
    Word,
    /// [`Lexer::error`] says what is wrong with it.
    Invalid,
    End,
}

/// Small and passed by value, so that it lives in registers.
#[derive(Clone, Copy)]
pub(super) struct Lexer<'a> {
    text: &'a str,
    start: usize,
    end: usize,
}

/// A 1 in each of eight bytes. Multiplied by a byte, it gives eight copies of that byte.
const ONES: u64 = u64::from_ne_bytes([1; 8]);

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str, at: usize) -> Self {
        Lexer { text, start: at, end: at }
    }

    /// Of the last token.
    pub fn span(&self) -> Range<usize> {
        self.start..self.end
    }

    /// The next token that is not a comment.
    #[inline(always)]
    pub fn next(&mut self) -> Token {
        loop {
            match self.next_or_comment() {
                Token::Comment => {}
                token => return token,
            }
        }
    }

    /// Takes `byte` if it comes at once. A colon or a comma nearly always does.
    #[inline(always)]
    pub fn eat(&mut self, byte: u8) -> bool {
        if self.text.as_bytes().get(self.end) != Some(&byte) {
            // This keeps the check a branch, which the processor can guess and run ahead of.
            std::hint::cold_path();
            return false;
        }
        self.end += 1;
        true
    }

    #[inline(always)]
    pub fn next_or_comment(&mut self) -> Token {
        let bytes = self.text.as_bytes();
        self.start = self.end;
        // The two commonest cases go ahead of the jump table, where the processor can guess them.
        if bytes.get(self.start) == Some(&b'\n') {
            self.start += 1 + self.indent_at(self.start + 1);
        }
        if bytes.get(self.start) == Some(&b'"') {
            return self.string();
        }
        let token = loop {
            match bytes.get(self.start) {
                Some(b'"') => return self.string(),
                Some(b' ' | b'\t' | b'\r' | b'\n') => self.start += 1 + self.indent_at(self.start + 1),
                Some(b'{') => break Token::Value(Kind::Object),
                Some(b'[') => break Token::Value(Kind::Array),
                Some(b'}') => break Token::Close(Kind::Object),
                Some(b']') => break Token::Close(Kind::Array),
                Some(b',') => break Token::Comma,
                Some(b':') => break Token::Colon,
                _ => return self.scan(),
            }
        };
        self.end = self.start + 1;
        token
    }

    #[inline(always)]
    fn eight_at(&self, at: usize) -> Option<u64> {
        self.text.as_bytes().get(at..)?.first_chunk().map(|bytes| u64::from_le_bytes(*bytes))
    }

    #[inline(always)]
    fn indent_at(&self, at: usize) -> usize {
        self.eight_at(at).map_or(0, |eight| (eight ^ (ONES * u64::from(b' '))).trailing_zeros() as usize / 8)
    }

    #[inline(always)]
    fn string(&mut self) -> Token {
        let mut at = self.start + 1;
        while let Some(eight) = self.eight_at(at) {
            let (quotes, others) = (
                mark_first_equal(eight, b'"'),
                mark_first_equal(eight, b'\\') | mark_first_below(eight, b' '),
            );
            if quotes | others != 0 {
                if others.trailing_zeros() < quotes.trailing_zeros() {
                    break;
                }
                self.end = at + quotes.trailing_zeros() as usize / 8 + 1;
                return Token::Value(Kind::String);
            }
            at += 8;
        }
        self.scan()
    }

    #[inline(always)]
    fn scan(&mut self) -> Token {
        let token;
        (token, self.start, self.end) = Lexer::scanned(self.text, self.start);
        token
    }

    #[inline(never)]
    fn scanned(text: &str, at: usize) -> (Token, usize, usize) {
        let mut scanner = scanner(&text[at..]);
        let token = match scanner.scan() {
            Ok(Some(Scanned::String(Cow::Owned(_)))) => Token::EscapedString,
            Ok(Some(Scanned::String(_))) => Token::Value(Kind::String),
            Ok(Some(Scanned::Number(_))) => Token::Value(Kind::Number),
            Ok(Some(Scanned::Boolean(_))) => Token::Value(Kind::Bool),
            Ok(Some(Scanned::Null)) => Token::Value(Kind::Null),
            Ok(Some(Scanned::CommentLine(_) | Scanned::CommentBlock(_))) => Token::Comment,
            Ok(Some(Scanned::Word(_))) => Token::Word,
            // Punctuation after a space that only the scanner knows of, such as a non-breaking one.
            Ok(Some(_)) => Lexer::new(text, at + scanner.token_start()).next_or_comment(),
            Ok(None) => Token::End,
            Err(_) => return (Token::Invalid, at, at),
        };
        (token, at + scanner.token_start(), at + scanner.token_end())
    }

    /// What is wrong, and where, if the last token was [`Token::Invalid`].
    pub fn error(self) -> Option<(ParseErrorKind, Range<usize>)> {
        let error = scanner(&self.text[self.start..]).scan().err()?;
        Some((error.kind().clone(), self.start + error.range().start..self.start + error.range().end))
    }

    /// The span of each comment from here on.
    pub fn comments(mut self) -> impl Iterator<Item = Range<usize>> + use<'a> {
        std::iter::from_fn(move || {
            loop {
                match self.next_or_comment() {
                    Token::Comment => return Some(self.span()),
                    Token::End | Token::Invalid => return None,
                    _ => {}
                }
            }
        })
    }
}

/// Of eight bytes, lowest first, this sets the high bit of the first that is below `limit`, and of none before
/// it. So `trailing_zeros() / 8` is that byte's position. It works because subtracting `limit` from each byte
/// turns the high bit on only in those that were smaller.
#[inline(always)]
fn mark_first_below(eight: u64, limit: u8) -> u64 {
    eight.wrapping_sub(ONES * u64::from(limit)) & !eight & (ONES << 7)
}

/// The same for the first that equals `byte`, which the XOR turns into a zero.
#[inline(always)]
fn mark_first_equal(eight: u64, byte: u8) -> u64 {
    mark_first_below(eight ^ (ONES * u64::from(byte)), 1)
}

/// The string that `text` begins with, which is known to be sound.
pub(super) fn unescape(text: &str) -> Cow<'_, str> {
    match scanner(text).scan() {
        Ok(Some(Scanned::String(text))) => text,
        _ => unreachable!("the parser read a string here"),
    }
}

fn scanner(text: &str) -> Scanner<'_> {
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
