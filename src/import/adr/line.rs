//! A line of a document as its reader sees it: no markup, and whole even if the file wraps it.

use std::ops::Range;

use super::vocabulary::words;

const MOST_WORDS_IN_A_LABEL: usize = 5;

#[derive(Clone, Default)]
pub struct Line {
    pub text: String,
    pub kind: LineKind,
    pub links: Vec<Hyperlink>,
    /// The parts of `text` that are in bold.
    pub bold: Vec<Range<usize>>,
    /// Names by which a link can point at this line.
    pub anchors: Vec<String>,
    /// How many lists it is inside.
    pub list_depth: usize,
    /// Where it is in the file. Each row of a table has the span of the whole table.
    pub span: Range<usize>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum LineKind {
    #[default]
    Text,
    Quotation,
    /// With its level.
    Heading(usize),
    FrontMatter,
}

#[derive(Clone)]
pub struct Hyperlink {
    pub url: String,
    /// The part of the line's text that is the link's label.
    pub label: Range<usize>,
}

/// A part of a line.
#[derive(Clone, Copy)]
pub struct Phrase<'a> {
    pub line: &'a Line,
    pub text: &'a str,
}

impl Line {
    pub fn heading_level(&self) -> Option<usize> {
        match self.kind {
            LineKind::Heading(level) => Some(level),
            _ => None,
        }
    }

    pub fn whole(&self) -> Phrase<'_> {
        Phrase { line: self, text: &self.text }
    }

    pub fn append(&mut self, separator: &str, other: &Line) {
        self.text += separator;
        let moved = |range: &Range<usize>| range.start + self.text.len()..range.end + self.text.len();
        self.links
            .extend(other.links.iter().map(|it| Hyperlink { url: it.url.clone(), label: moved(&it.label) }));
        self.bold.extend(other.bold.iter().map(moved));
        self.text += &other.text;
        self.span.end = other.span.end;
    }
}

impl<'a> Phrase<'a> {
    /// The phrase that `text`, a slice of the same line, is.
    pub fn part(self, text: &'a str) -> Self {
        Phrase { text, ..self }
    }

    fn range(self) -> Range<usize> {
        let range = self.line.text.substr_range(self.text).expect("a phrase is a slice of its line");
        range.start..range.end
    }

    /// The label and the value of `Label: value`, `Label - value` or `**Label** value`.
    pub fn label_and_value(self) -> Option<(&'a str, Phrase<'a>)> {
        let start = self.range().start;
        let is_short = |(label, _): &(&str, &str)| words(label).nth(MOST_WORDS_IN_A_LABEL).is_none();
        let at_colon = self.text.split_once([':', '：']).filter(|(_, rest)| !rest.starts_with("//"));
        let at_dashes = [" - ", " – ", " — "].map(|dash| self.text.split_once(dash));
        let after_bold = self.bold_parts().next().filter(|bold| bold.range().start == start);
        let after_bold = after_bold.map(|bold| self.text.split_at(bold.text.len()));
        // In "**Status** is shown as a badge", the bold word only opens a sentence.
        let after_bold = after_bold.filter(|(label, rest)| {
            label.ends_with([':', '：', '.']) || !rest.trim_start().starts_with(char::is_lowercase)
        });
        let splits = [at_colon, after_bold].into_iter().chain(at_dashes).flatten();
        let (label, value) = splits.min_by_key(|(label, _)| label.len()).filter(is_short)?;
        Some((label, self.part(value.trim_start_matches([':', '：', ' ']).trim_end())))
    }

    pub fn bold_parts(self) -> impl Iterator<Item = Phrase<'a>> {
        let own = self.range();
        let later = &self.line.bold[self.line.bold.partition_point(|bold| bold.end <= own.start)..];
        later
            .iter()
            .take_while(move |bold| bold.start < own.end)
            .map(move |bold| self.part(&self.line.text[bold.start.max(own.start)..bold.end.min(own.end)]))
    }

    /// The link that the phrase's first word is in.
    pub fn opening_link(self) -> Option<&'a Hyperlink> {
        self.link_at(self.text.find(char::is_alphanumeric)?)
    }

    fn link_at(self, offset: usize) -> Option<&'a Hyperlink> {
        let (links, at) = (&self.line.links, self.range().start + offset);
        links.get(links.partition_point(|link| link.label.end <= at)).filter(|link| link.label.contains(&at))
    }

    /// What follows one of the phrase's links.
    pub fn after(self, link: &Hyperlink) -> Self {
        let end = self.range().end;
        self.part(&self.line.text[link.label.end.min(end)..end])
    }

    /// The text without links and file names, whose words are those of some other record's title.
    pub fn own_words(self) -> String {
        let outside_links = self.text.char_indices().filter(|(at, _)| self.link_at(*at).is_none());
        let text: String = outside_links.map(|(_, c)| c).collect();
        let is_file_name = |token: &str| token.matches('-').count() >= 2;
        text.split_inclusive(' ').filter(|token| !is_file_name(token)).collect()
    }

    pub fn sentences(self) -> impl Iterator<Item = Phrase<'a>> {
        self.split_after(|mark, rest| {
            mark == '。' || (matches!(mark, '.' | '!' | '?') && rest.starts_with(' '))
        })
    }

    /// Cuts after each character outside links of which `is_end` is true. It is also given what follows.
    pub fn split_after(self, is_end: impl Fn(char, &str) -> bool) -> impl Iterator<Item = Phrase<'a>> {
        let ends = self.text.char_indices().filter_map(move |(at, c)| {
            let end = at + c.len_utf8();
            (is_end(c, &self.text[end..]) && self.link_at(at).is_none()).then_some(end)
        });
        let mut start = 0;
        let parts = ends.chain([self.text.len()]).map(move |end| {
            let part = self.text[start..end].trim();
            start = end;
            self.part(part)
        });
        parts.filter(|part| !part.text.is_empty())
    }
}
