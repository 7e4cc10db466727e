//! Output as it is put together. All text goes through here, so none of it can drive the terminal.

use std::fmt::Write as _;
use std::io::{self, Write as _};
use std::ops::Range;

use anstyle::{AnsiColor, Style};
use anyhow::Result;
use textwrap::{Options, WordSplitter};
use ulc::model::{Logged, RecordType};
use ulc::text::for_terminal;

use super::{BOLD, CYAN, DIM, GREEN, PLAIN, RED, YELLOW, wants_colour};

/// Lines longer than this are hard to read, however wide the window.
const WIDEST: usize = 120;

pub struct Page {
    text: String,
    has_colour: bool,
    /// `None` in a pipe, where lines stay whole for `grep`.
    width: Option<usize>,
}

impl Page {
    pub fn for_stdout() -> Self {
        Page::new(wants_colour(io::stdout()), terminal_size::terminal_size_of(io::stdout()))
    }

    pub fn for_stderr() -> Self {
        Page::new(wants_colour(io::stderr()), terminal_size::terminal_size_of(io::stderr()))
    }

    fn new(has_colour: bool, size: Option<(terminal_size::Width, terminal_size::Height)>) -> Self {
        Page {
            text: String::new(),
            has_colour,
            width: size.map(|(width, _)| usize::from(width.0).min(WIDEST)),
        }
    }

    pub fn put(&mut self, style: Style, text: &str) -> &mut Self {
        match self.has_colour && style != PLAIN && !text.is_empty() {
            true => _ = write!(self.text, "{style}{}{style:#}", for_terminal(text)),
            false => self.text.push_str(&for_terminal(text)),
        }
        self
    }

    /// The columns left on a line that is `used` long, if lines have an end.
    pub fn room_after(&self, used: usize) -> Option<usize> {
        self.width.map(|width| width.saturating_sub(used).max(20))
    }

    pub fn end_line(&mut self) -> &mut Self {
        self.text.truncate(self.text.trim_end_matches(' ').len());
        self.text.push('\n');
        self
    }

    /// Goes on from a line that is already as long as `margin`, and ends the last line.
    pub fn wrap(&mut self, margin: &str, style: Style, text: &str) -> &mut Self {
        self.wrap_marked(margin, style, text, |_| Vec::new())
    }

    /// The same, with the parts of each line that `marks` finds highlighted.
    pub fn wrap_marked(
        &mut self,
        margin: &str,
        style: Style,
        text: &str,
        marks: impl Fn(&str) -> Vec<Range<usize>>,
    ) -> &mut Self {
        let text = for_terminal(text);
        let lines = match self.room_after(margin.chars().count()) {
            // Ids have dashes in them, and must stay whole to be copied.
            Some(room) => {
                textwrap::wrap(&text, Options::new(room).word_splitter(WordSplitter::NoHyphenation))
            }
            None => text.split('\n').map(Into::into).collect(),
        };
        for (number, line) in lines.iter().enumerate() {
            self.put(DIM, if number == 0 { "" } else { margin });
            let mut done = 0;
            for mark in if self.has_colour { marks(line) } else { Vec::new() } {
                self.put(style, &line[done..mark.start]).put(YELLOW.bold(), &line[mark.clone()]);
                done = mark.end;
            }
            self.put(style, &line[done..]).end_line();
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
        match logged.record_type {
            _ if !logged.is_active() => DIM,
            Some(RecordType::Question) => YELLOW.bold(),
            Some(RecordType::Decision | RecordType::Fact) => CYAN.bold(),
            Some(RecordType::Blocked | RecordType::Alert) => RED.bold(),
            Some(RecordType::Handoff) => AnsiColor::Magenta.on_default().bold(),
            Some(RecordType::Done | RecordType::Tested | RecordType::Verified) => GREEN,
            _ => BOLD,
        }
    }
}
