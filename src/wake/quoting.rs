//! Keeps stored text from passing for the block's own structure.

use std::borrow::Cow;

use crate::text::{self, BAR};

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Quoting {
    /// Lines after the first are set off with a bar.
    Lines,
    /// The same, and a text cannot begin with a heading, a fence or a tag.
    Markdown,
    /// The format's own escaping does it.
    #[default]
    Escaped,
}

impl Quoting {
    pub fn item(self, mut text: String) -> String {
        if self == Quoting::Escaped {
            return text;
        }
        if text.contains('\n') {
            text = text.trim().replace('\n', &["\n", BAR].concat());
        }
        let start = text.trim_start_matches(|c: char| c.is_ascii_digit() || " \t-+*>.)".contains(c));
        if self == Quoting::Markdown
            && ["#", "<", "```", "~~~"].iter().any(|opener| start.starts_with(opener))
        {
            text.insert(text.len() - start.len(), '\\');
        }
        text
    }

    /// A whole document, every line of it ended and set off.
    pub fn document(self, text: String) -> String {
        if self == Quoting::Escaped { text } else { text::set_off(&text) }
    }
}

pub fn escape_xml(text: &str) -> Cow<'_, str> {
    if !text.contains(['&', '<', '>', '"']) {
        return text.into();
    }
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;").into()
}
