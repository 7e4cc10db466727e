//! A stretch of ulc's own lines, in a text file that is otherwise the user's. In Markdown it has a marker at each end.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag};

use crate::{Place, Problem};

const START: &str = "<!-- ulc:start -->";
const END: &str = "<!-- ulc:end -->";

pub struct Stretch {
    /// From the start of one marker to the end of the other.
    pub whole: Range<usize>,
    inside: Range<usize>,
}

/// Anything but no markers, or one clean pair, is refused. `name` is for errors.
pub fn find(text: &str, name: &str) -> Result<Option<Stretch>, Problem> {
    match &markers_in(text)[..] {
        [] => Ok(None),
        [(START, start), (END, end)] => {
            Ok(Some(Stretch { whole: start.start..end.end, inside: start.end..end.start }))
        }
        [(_, only)] => Err(refusal("this ulc marker has no partner", text, name, only)),
        [.., (_, last)] => Err(refusal("the ulc markers are doubled or out of order", text, name, last)),
    }
}

pub fn between_markers(body: &str) -> String {
    [START, "\n", body, END].concat()
}

pub fn with_line_ends_of(text: &str, lines: &str) -> String {
    lines.replace('\n', newline_of(text))
}

/// The markers that stand alone on a line, outside code.
fn markers_in(text: &str) -> Vec<(&'static str, Range<usize>)> {
    if !text.contains("<!-- ulc:") {
        return Vec::new();
    }
    let mut code_blocks = Parser::new_ext(text, Options::empty())
        .into_offset_iter()
        .filter(|(event, _)| matches!(event, Event::Start(Tag::CodeBlock(_))))
        .map(|(_, span)| span)
        .peekable();
    let mut found = Vec::new();
    let mut at = 0;
    for line in text.split_inclusive('\n') {
        while code_blocks.next_if(|span| span.end <= at).is_some() {}
        let is_code = code_blocks.peek().is_some_and(|span| span.start <= at);
        for marker in [START, END] {
            if line.trim_end() == marker && !is_code {
                found.push((marker, at..at + marker.len()));
            }
        }
        at += line.len();
    }
    found
}

impl Stretch {
    /// Only letters and digits are compared, since a formatter may change spacing and bullets.
    pub fn has_words_of(&self, body: &str, text: &str) -> bool {
        let letters = |text: &str| text.chars().filter(|c| c.is_alphanumeric()).collect::<String>();
        letters(&text[self.inside.clone()]) == letters(body)
    }

    pub fn refusal_as_edited(&self, text: &str, name: &str) -> Problem {
        refusal(
            "the text between the ulc markers has been edited",
            text,
            name,
            &(self.whole.start..self.inside.start),
        )
    }
}

/// `text` as it was before [`appended`] or [`prepended`].
pub fn without(text: &str, stretch: Range<usize>) -> String {
    let (before, after) = (&text[..stretch.start], &text[stretch.end..]);
    let newline = newline_of(text);
    let blank_line = newline.repeat(2);
    if let Some(before) = before.strip_suffix(&blank_line)
        && (after.is_empty() || after.starts_with(newline))
    {
        return [before, after].concat();
    }
    if let Some(after) = after.strip_prefix(&blank_line)
        && before.is_empty()
    {
        return after.to_owned();
    }
    [before, after.trim_prefix(newline)].concat()
}

/// The file ends as it did before, which is how removal knows what to leave.
pub fn appended(text: &str, stretch: &str) -> String {
    let newline = newline_of(text);
    if text.is_empty() {
        [stretch, newline].concat()
    } else if text.ends_with('\n') {
        [text, newline, stretch, newline].concat()
    } else {
        [text, newline, newline, stretch].concat()
    }
}

pub fn prepended(text: &str, stretch: &str) -> String {
    [stretch, newline_of(text), newline_of(text), text].concat()
}

fn newline_of(text: &str) -> &'static str {
    if text.find('\n').is_some_and(|at| text[..at].ends_with('\r')) { "\r\n" } else { "\n" }
}

fn refusal(message: &str, text: &str, name: &str, marker: &Range<usize>) -> Problem {
    Problem::new(message)
        .at(Place::new(name, text, marker.clone()))
        .hint("keep what is yours, delete the rest of the passage with its markers, and try again")
}
