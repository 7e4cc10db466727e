//! What went wrong or looks wrong, where, and what to do about it.

use std::fmt;
use std::ops::Range;

use serde::Serialize;

use crate::{Hint, text};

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
    /// `None` where the line is not to be shown.
    #[serde(skip)]
    pub excerpt: Option<Excerpt>,
}

/// Part of a line, with its credentials redacted.
#[derive(Debug, Clone, PartialEq)]
pub struct Excerpt {
    pub before: String,
    pub marked: String,
    pub after: String,
}

/// Characters kept on each side of a mark, since a minified file is one enormous line.
const EXCERPT_CHARS: usize = 50;

/// How much text on each side of a mark is looked at for credentials that reach into the excerpt.
const SCANNED_BYTES: usize = 4096;

/// No string of sound JSON has a line end in it, so beyond its own line only a value's key matters.
const SCANNED_BYTES_AROUND_JSON_LINE: usize = 128;

impl Place {
    pub fn new(file: &str, text: &str, span: Range<usize>) -> Self {
        let line = memchr::memchr_iter(b'\n', &text.as_bytes()[..span.start.min(text.len())]).count() + 1;
        Place::scanning(SCANNED_BYTES, file, text, span, line)
    }

    /// Quicker, which counts where a file has a hundred warnings.
    pub fn in_sound_json(file: &str, text: &str, span: Range<usize>, line: usize) -> Self {
        Place::scanning(SCANNED_BYTES_AROUND_JSON_LINE, file, text, span, line)
    }

    fn scanning(around_line: usize, file: &str, text: &str, span: Range<usize>, line: usize) -> Self {
        let start = text.floor_char_boundary(span.start);
        let (head, tail) = text.split_at(start);
        let line_start = head.rfind(['\n', '\r']).map_or(0, |at| at + 1);
        let line_end = start + tail.find(['\n', '\r']).unwrap_or(tail.len());
        let end = text.ceil_char_boundary(span.end).clamp(start, line_end);
        let [before, marked, after] =
            redacted_pieces(text, [line_start..start, start..end, end..line_end], around_line);
        let shown_length = marked.char_indices().nth(EXCERPT_CHARS).map_or(marked.len(), |(at, _)| at);
        let (marked, rest) = marked.split_at(shown_length);
        Place {
            file: file.to_owned(),
            line,
            column: head[line_start..].chars().count() + 1,
            excerpt: Some(Excerpt {
                before: before.chars().skip(before.chars().count().saturating_sub(EXCERPT_CHARS)).collect(),
                marked: marked.to_owned(),
                after: rest.chars().chain(after.chars()).take(EXCERPT_CHARS).collect(),
            }),
        }
    }

    /// The position alone.
    pub fn without_excerpt(self) -> Self {
        Place { excerpt: None, ..self }
    }
}

/// The text before, at and after a mark, as far as it is near. A credential may lie across the mark.
fn redacted_pieces(text: &str, pieces: [Range<usize>; 3], around_line: usize) -> [String; 3] {
    let mark = pieces[1].start;
    let from = mark.saturating_sub(SCANNED_BYTES).max(pieces[0].start.saturating_sub(around_line));
    let to = (mark + SCANNED_BYTES).min(pieces[2].end + around_line);
    let offset = text.floor_char_boundary(from);
    let near = &text[offset..text.floor_char_boundary(to)];
    // The text is usually JSON that does not parse, so its strings are read in place: these keep every position.
    let unescaped = near.replace("\\n", " \n").replace("\\t", "  ").replace("\": \"", "\":\n\n");
    let found = text::merged_spans([text::credentials(near), text::credentials(&unescaped)].concat());
    pieces.map(|piece| {
        let [start, end] = [piece.start, piece.end].map(|at| at.saturating_sub(offset).min(near.len()));
        let overlaps = found.iter().map(|span| span.start.max(start)..span.end.min(end));
        let spans: Vec<_> = overlaps
            .filter(|span| !span.is_empty())
            .map(|span| span.start - start..span.end - start)
            .collect();
        text::replaced(&near[start..end], &spans, text::REDACTED)
    })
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

    /// Without the line of the file, and without a key that the message quotes.
    pub fn without_quotations(self) -> Self {
        let message = self.message.split('"').next().unwrap_or_default().trim_end().to_owned();
        Problem { message, place: self.place.map(|place| Box::new(place.without_excerpt())), ..self }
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
        _ if crate::platform::is_disk_fault(error) => {
            "check the disk, or the connection to it, then run the command again"
        }
        _ => return None,
    };
    Some(hint.into())
}
