//! A paragraph of a README: whether it is prose, and where its first sentence ends.

use pulldown_cmark::{Event, Tag, TagEnd};

use crate::text;

/// How paragraphs begin that are notices, or that a generator wrote.
#[rustfmt::skip]
const NOTICES: [&str; 19] = [
    "note", "warning", "important", "caution", "attention", "update", "news", "copyright", "licensed", "see ", "please",
    "read this in", "looking for", "sponsor", "special thanks", "made with", "this project was", "this is a next.js project", "this template",
];

/// Words whose full stop does not end a sentence.
const ABBREVIATIONS: [&str; 8] = ["e.g", "i.e", "a.k.a", "vs", "etc", "inc", "dr", "st"];

/// The text of one paragraph.
#[derive(Default)]
pub struct Paragraph {
    text: String,
    /// How much of the text is that of links.
    linked_bytes: usize,
}

impl Paragraph {
    pub fn of(events: &[Event]) -> Self {
        let mut paragraph = Paragraph::default();
        let (mut in_link, mut in_image) = (false, false);
        for event in events {
            match event {
                Event::Start(Tag::Link { .. }) => in_link = true,
                Event::End(TagEnd::Link) => in_link = false,
                Event::InlineHtml(html) if html.starts_with("<a ") => in_link = true,
                Event::InlineHtml(html) if html.starts_with("</a") => in_link = false,
                Event::Start(Tag::Image { .. }) => in_image = true,
                Event::End(TagEnd::Image) => in_image = false,
                Event::Text(_) | Event::Code(_) if in_image => {}
                Event::Text(text) | Event::Code(text) if in_link => paragraph.add_link(text),
                Event::Text(text) | Event::Code(text) => paragraph.add(text),
                Event::SoftBreak | Event::HardBreak => paragraph.add(" "),
                _ => {}
            }
        }
        paragraph
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn add(&mut self, text: &str) {
        self.text += text;
    }

    pub fn add_link(&mut self, text: &str) {
        self.add(text);
        self.linked_bytes += text.len();
    }

    /// `None` if the paragraph is no prose.
    pub fn first_sentence(&self) -> Option<String> {
        let line = text::one_line(&self.text, usize::MAX);
        let line = line.trim_start_matches(|c: char| !c.is_alphanumeric() && !"\"'“@.".contains(c));
        if is_notice(line) || self.is_row_of_links(line) {
            return None;
        }
        let sentence = &line[..end_of_sentence(line)];
        is_whole_sentence(sentence).then(|| sentence.to_owned())
    }

    /// `line` is the paragraph's text on one line.
    fn is_row_of_links(&self, line: &str) -> bool {
        let is_mostly_links = self.linked_bytes * 10 > line.len() * 6;
        // A badge whose address is not defined is read as text.
        let has_badge = self.text.contains("![");
        is_mostly_links || has_badge || line.matches(['|', '·', '•']).count() > 1
    }
}

fn is_notice(text: &str) -> bool {
    let is_shouted =
        text.contains(char::is_uppercase) && !text.contains(char::is_lowercase) && text.is_ascii();
    is_shouted || NOTICES.iter().any(|start| text.to_lowercase().starts_with(start))
}

fn is_whole_sentence(text: &str) -> bool {
    // Chinese and Japanese put no spaces between words, so there the characters are counted.
    let is_long_enough =
        text.split(' ').count() >= 3 || text.chars().filter(|c| *c >= '\u{2E80}').count() >= 6;
    let leads_into_list = text.ends_with(':');
    is_long_enough && !leads_into_list && !text.contains("://")
}

fn end_of_sentence(text: &str) -> usize {
    for (at, mark) in text.match_indices(['.', '!', '?', '。', '！']) {
        let end = at + mark.len();
        if ends_sentence(&text[..at], mark, &text[end..]) {
            return end;
        }
    }
    text.len()
}

fn ends_sentence(before: &str, mark: &str, after: &str) -> bool {
    if !mark.is_ascii() {
        return true;
    }
    let Some(next) = after.strip_prefix(' ') else { return false };
    if mark != "." {
        // A name can end in such a mark, as "Yahoo!" does.
        return !next.starts_with(char::is_lowercase);
    }
    let last_word = before.rsplit([' ', '(']).next().unwrap_or_default().to_lowercase();
    let is_initial = last_word.len() == 1;
    !is_initial && !ABBREVIATIONS.contains(&last_word.as_str())
}
