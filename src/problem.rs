//! What went wrong or looks wrong, where, and what to do about it.

use std::fmt;
use std::ops::Range;

use serde::Serialize;

use crate::Hint;

/// An error or a warning. Front ends decide how to show it.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Problem {
    pub message: String,
    #[serde(flatten)]
    pub place: Option<Box<Place>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hint: Option<Hint>,
}

/// A position in a text, with enough of its line to draw a caret under it.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Place {
    pub file: String,
    pub line: usize,
    pub column: usize,
    #[serde(skip)]
    pub before: String,
    #[serde(skip)]
    pub marked: String,
    #[serde(skip)]
    pub after: String,
}

/// Characters kept on each side of a mark, since a minified file is one enormous line.
const EXCERPT_CHARS: usize = 50;

impl Place {
    pub fn new(file: &str, text: &str, span: Range<usize>) -> Self {
        let (head, tail) = text.split_at(text.floor_char_boundary(span.start));
        let line_head = &head[head.rfind(['\n', '\r']).map_or(0, |at| at + 1)..];
        let column = line_head.chars().count();
        let mut rest = tail.char_indices().take_while(|(_, c)| !matches!(c, '\n' | '\r')).peekable();
        let marked = std::iter::from_fn(|| rest.next_if(|(at, _)| *at < span.len()))
            .take(EXCERPT_CHARS)
            .map(|(_, c)| c)
            .collect();
        Place {
            file: file.to_owned(),
            line: memchr::memchr_iter(b'\n', head.as_bytes()).count() + 1,
            column: column + 1,
            before: line_head.chars().skip(column.saturating_sub(EXCERPT_CHARS)).collect(),
            marked,
            after: rest.take(EXCERPT_CHARS).map(|(_, c)| c).collect(),
        }
    }
}

impl Problem {
    pub fn new(message: impl Into<String>) -> Self {
        Problem { message: message.into(), place: None, hint: None }
    }

    pub fn hint(self, hint: impl Into<Hint>) -> Self {
        Problem { hint: Some(hint.into()), ..self }
    }

    pub fn at(self, place: Place) -> Self {
        Problem { place: Some(Box::new(place)), ..self }
    }

    /// Puts what the problem is about in front of its message.
    pub fn about(self, subject: impl fmt::Display) -> Self {
        Problem { message: format!("{subject}: {}", self.message), ..self }
    }

    /// The place, message and hint as plain lines, for a reader that has no terminal.
    pub fn with_hint_text(&self) -> String {
        match &self.hint {
            Some(hint) => format!("{self}\nhint: {hint}"),
            None => self.to_string(),
        }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(place) = &self.place {
            write!(f, "{}:{}:{}: ", place.file, place.line, place.column)?;
        }
        f.write_str(&self.message)
    }
}

impl std::error::Error for Problem {}

/// Flattens a chain of causes, keeping the place and hint of the problem inside it.
impl From<anyhow::Error> for Problem {
    fn from(error: anyhow::Error) -> Self {
        let causes: Vec<_> = error
            .chain()
            .map(|cause| cause.downcast_ref::<Problem>().map_or(cause.to_string(), |it| it.message.clone()))
            .collect();
        let message = causes.join(": ");
        match error.downcast_ref::<Problem>() {
            Some(inner) => Problem { message, ..inner.clone() },
            None => Problem { message, place: None, hint: error.downcast_ref().and_then(io_hint) },
        }
    }
}

fn io_hint(error: &std::io::Error) -> Option<Hint> {
    use std::io::ErrorKind::*;
    let hint = match error.kind() {
        PermissionDenied | ReadOnlyFilesystem => {
            "check its permissions; in an agent's sandbox, allow writes to the ledger folder"
        }
        StorageFull | QuotaExceeded | FileTooLarge => "free some space, then run the command again",
        NotFound | NotADirectory | IsADirectory => "check the path",
        _ => return None,
    };
    Some(hint.into())
}
