//! Turns "the parser stopped here" into the mistake that a person most likely made.

use std::ops::Range;

use jsonc_parser::ParseStringErrorKind as StringError;
use jsonc_parser::errors::ParseErrorKind;

use super::{Kind, MAX_DEPTH};
use crate::{Command, Place, Problem, hint};

pub(super) struct SyntaxError {
    pub cause: Cause,
    pub span: Range<usize>,
}

pub(super) enum Cause {
    BadToken(ParseErrorKind),
    DuplicateKey(String),
    EndOfText,
    ExpectedColon,
    ExpectedComma { value_end: usize, container: Kind },
    ExpectedKey,
    ExpectedValue,
    TextAfterEnd,
    TooDeep,
}

const CURLY_QUOTES: [char; 5] = ['“', '”', '„', '‘', '’'];

impl SyntaxError {
    pub fn explain(self, text: &str, name: &str) -> Problem {
        let (problem, span) = self.describe(text);
        problem.at(Place::new(name, text, span))
    }

    pub fn describe(self, text: &str) -> (Problem, Range<usize>) {
        let start = text.floor_char_boundary(self.span.start);
        let (before, here) = text.split_at(start);
        let line_before = &before[before.rfind('\n').map_or(0, |at| at + 1)..];
        let problem = |message: &str, hint: &str| Problem::new(message).hint(hint);

        if line_before.is_empty() && ["<<<<<<<", "=======", ">>>>>>>"].iter().any(|it| here.starts_with(it)) {
            let hint = hint![
                Command::new("merge --markers"),
                " merges the two sides of an entry; or keep one side by hand"
            ];
            return (Problem::new("merge conflict markers").hint(hint), start..start + 7);
        }
        let line_break_in_string = here.starts_with(['\n', '\r']) && matches!(self.cause, Cause::BadToken(_));
        let curly = if line_break_in_string {
            // A string that was closed with a curly quote runs on to the end of its line.
            before.trim_end_matches([',', ' ', ']', '}']).strip_suffix(CURLY_QUOTES).map(str::len)
        } else {
            here.starts_with(CURLY_QUOTES).then_some(start)
        };
        if let Some(at) = curly {
            return (
                problem("a curly quote, where JSON needs a straight one", "replace it with \""),
                at..at + 1,
            );
        }
        if here.starts_with("```") {
            return (problem("a Markdown code fence", "delete the ``` lines"), start..start + 3);
        }
        if here.starts_with('\0') {
            return (problem("a NUL byte: this is not UTF-8 text", "save the file as UTF-8"), self.span);
        }

        let text_end = text.trim_end().len();
        let problem = match self.cause {
            Cause::EndOfText if text_end == 0 => problem("the file is empty", "restore it, or delete it"),
            Cause::EndOfText => {
                return (
                    problem("the text ends too early, with a } or ] missing", "close each open { and ["),
                    text_end..text_end,
                );
            }
            Cause::ExpectedComma { .. } | Cause::BadToken(ParseErrorKind::UnexpectedToken)
                if before.ends_with('"') && !here.starts_with([']', '}', ':']) =>
            {
                return (problem("a quote ends the string too early", "write it as \\\""), start - 1..start);
            }
            Cause::ExpectedComma { container, .. } if here.starts_with([']', '}', ':']) => {
                let closer = if container == Kind::Array { ']' } else { '}' };
                problem(&format!("expected a comma or `{closer}`"), "check that each bracket above is closed")
            }
            Cause::ExpectedComma { value_end, .. } => {
                return (problem("a comma is missing", "put a comma here"), value_end..value_end);
            }
            Cause::DuplicateKey(key) => problem(
                &format!("duplicate key \"{}\"", crate::text::excerpt(&key, 80)),
                "keep one of the two, with both values if you need them",
            ),
            Cause::ExpectedColon => problem("expected a colon after the key", "write \"key\": value"),
            Cause::ExpectedKey => problem("expected a key in double quotes", "write \"key\": value"),
            Cause::ExpectedValue => {
                problem("expected a value", "text goes in double quotes; true, false and null are lower case")
            }
            Cause::TextAfterEnd => {
                problem("more text after the end of the value", "look for a } too many above")
            }
            Cause::TooDeep => {
                problem(&format!("nesting is over the limit of {MAX_DEPTH}"), "flatten the value")
            }
            Cause::BadToken(_) if line_break_in_string => {
                problem("the line ends inside a string", "close it with \", or write a line break as \\n")
            }
            Cause::BadToken(ParseErrorKind::String(StringError::UnexpectedControlCharacter)) => {
                problem("a tab or control character inside a string", "write a tab as \\t")
            }
            Cause::BadToken(ParseErrorKind::String(StringError::UnterminatedStringLiteral)) => {
                problem("this string is never closed", "close it with \"")
            }
            Cause::BadToken(ParseErrorKind::String(kind)) => {
                problem(&kind.to_string().to_lowercase(), "write a backslash as \\\\")
            }
            Cause::BadToken(kind) => problem(
                &kind.to_string().to_lowercase(),
                "text goes in double quotes, and a comment starts with //",
            ),
        };
        (problem, self.span)
    }
}
