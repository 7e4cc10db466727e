//! Output as it is put together. All text goes through here, so none of it can drive the terminal,
//! and no credential goes down a pipe, where it may be an agent that reads.

use std::fmt::Write as _;
use std::io::{self, IsTerminal, Write as _};
use std::ops::Range;

use anstyle::{AnsiColor, Style};
use anyhow::Result;
use serde::Serialize;
use terminal_size::{Height, Width};
use textwrap::{Options, WordSplitter};
use ulc::json;
use ulc::model::{Logged, RecordType};
use ulc::text::{Redactor, for_terminal, json_for_terminal};

use super::{BOLD, CYAN, DIM, GREEN, PLAIN, RED, YELLOW, wants_colour};

/// Lines longer than this are hard to read, however wide the window.
const WIDEST: usize = 120;

/// Where a warning says that a credential was found.
const OUTPUT: &str = "the output";

pub struct Page {
    text: String,
    has_colour: bool,
    /// `None` in a pipe, where lines stay whole for `grep`.
    width: Option<usize>,
    /// Everything that is put on the page goes through it. Text that is to be shortened has to go through it first,
    /// since half a credential is not recognised.
    pub redactor: Redactor,
}

impl Page {
    pub fn for_stdout() -> Self {
        let size = terminal_size::terminal_size_of(io::stdout());
        Page::new(wants_colour(io::stdout()), size, io::stdout().is_terminal())
    }

    pub fn for_stderr() -> Self {
        let size = terminal_size::terminal_size_of(io::stderr());
        Page::new(wants_colour(io::stderr()), size, io::stderr().is_terminal())
    }

    fn new(has_colour: bool, size: Option<(Width, Height)>, show_secrets: bool) -> Self {
        Page {
            text: String::new(),
            has_colour,
            width: size.map(|(width, _)| usize::from(width.0).min(WIDEST)),
            redactor: Redactor::new(show_secrets),
        }
    }

    pub fn with_redactor(self, redactor: Redactor) -> Self {
        Page { redactor, ..self }
    }

    pub fn put(&mut self, style: Style, text: &str) -> &mut Self {
        let text = self.redactor.redact(text, OUTPUT);
        self.put_redacted(style, &text)
    }

    fn put_redacted(&mut self, style: Style, text: &str) -> &mut Self {
        if self.has_colour && style != PLAIN && !text.is_empty() {
            _ = write!(self.text, "{style}{}{style:#}", for_terminal(text));
        } else {
            self.text.push_str(&for_terminal(text));
        }
        self
    }

    /// Makes the page `value`, as JSON.
    pub fn with_json(mut self, value: &impl Serialize) -> Result<Self> {
        let json = json::redacted(serde_json::to_string_pretty(value)? + "\n", &mut self.redactor);
        Ok(Page { text: json_for_terminal(json), ..self })
    }

    /// The beginning of `text` on one line, as this page may show it.
    pub fn short(&mut self, text: &str, max_bytes: usize) -> String {
        self.redactor.short(text, max_bytes, OUTPUT)
    }

    /// The value of a field, as this page may show it.
    pub fn field(&mut self, name: &str, value: &str) -> String {
        self.redactor.redact_field(name, value, OUTPUT).into_owned()
    }

    /// `None` in a pipe.
    pub fn width(&self) -> Option<usize> {
        self.width
    }

    /// The columns left on a line of which `used` are taken. `None` in a pipe.
    pub fn room_after(&self, used: usize) -> Option<usize> {
        self.width.map(|width| width.saturating_sub(used).max(20))
    }

    pub fn end_line(&mut self) -> &mut Self {
        self.text.truncate(self.text.trim_end_matches(' ').len());
        self.text.push('\n');
        self
    }

    /// Wraps `text`, with `margin` before each line but the first, and ends the last line. The caller has already
    /// put something as wide as `margin` on the first.
    pub fn wrap(&mut self, margin: &str, style: Style, text: &str) -> &mut Self {
        self.wrap_marked(margin, style, text, |_| Vec::new())
    }

    /// Like [`Page::wrap`], and highlights the parts of each line that `marks` finds.
    pub fn wrap_marked(
        &mut self,
        margin: &str,
        style: Style,
        text: &str,
        marks: impl Fn(&str) -> Vec<Range<usize>>,
    ) -> &mut Self {
        let text = self.redactor.redact(text, OUTPUT);
        let text = for_terminal(&text);
        let lines = match self.room_after(margin.chars().count()) {
            // Ids have dashes in them, and must stay whole to be copied.
            Some(room) => {
                textwrap::wrap(&text, Options::new(room).word_splitter(WordSplitter::NoHyphenation))
            }
            None => text.split('\n').map(Into::into).collect(),
        };
        for (number, line) in lines.iter().enumerate() {
            if number > 0 {
                self.put_redacted(DIM, margin);
            }
            let mut done = 0;
            let marks = if self.has_colour { marks(line) } else { Vec::new() };
            for mark in marks {
                self.put_redacted(style, &line[done..mark.start])
                    .put_redacted(YELLOW.bold(), &line[mark.clone()]);
                done = mark.end;
            }
            self.put_redacted(style, &line[done..]).end_line();
        }
        self
    }

    /// As a result, on stdout.
    pub fn print(self) -> Result<()> {
        super::print(&self.text)
    }

    /// As a remark, on stderr. If that is closed there is no one to tell.
    pub fn tell(self) {
        _ = io::stderr().write_all(self.text.as_bytes());
    }

    /// A filled dot for a record in force, and a hollow one for history.
    pub fn bullet(&mut self, logged: &Logged) -> &mut Self {
        self.put(Page::colour_of(logged), if logged.is_active() { "● " } else { "○ " })
    }

    pub fn colour_of(logged: &Logged) -> Style {
        if !logged.is_active() {
            return DIM;
        }
        match logged.record_type {
            Some(RecordType::Question) => YELLOW.bold(),
            Some(RecordType::Decision | RecordType::Fact) => CYAN.bold(),
            Some(RecordType::Blocked | RecordType::Alert) => RED.bold(),
            Some(RecordType::Handoff) => AnsiColor::Magenta.on_default().bold(),
            Some(RecordType::Done | RecordType::Tested | RecordType::Verified) => GREEN,
            _ => BOLD,
        }
    }
}
