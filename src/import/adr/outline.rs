//! Reads Markdown into [`Line`]s. Code, struck-out text and unticked boxes state nothing, and are left out.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::line::{Hyperlink, Line, LineKind};
use super::status::STATUS_TERMS;
use super::vocabulary::{Term, is_one_of, words};
use super::{front_matter, table};

/// A file's lines, with those of its front matter first.
pub fn lines_of(markdown: &str) -> Vec<Line> {
    // The parser's own support would take any pair of rules further down for front matter too.
    let (mut lines, body_start) = front_matter::read(markdown);
    let mut body = body_lines(&markdown[body_start..]);
    for line in &mut body {
        line.span = line.span.start + body_start..line.span.end + body_start;
    }
    lines.append(&mut body);
    lines
}

pub fn body_lines(markdown: &str) -> Vec<Line> {
    let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS;
    let mut reader = Reader { markdown, ..Reader::default() };
    for (event, span) in Parser::new_ext(markdown, options).into_offset_iter() {
        reader.read(event, span);
    }
    reader.lines
}

#[derive(Default)]
struct Reader<'a> {
    markdown: &'a str,
    lines: Vec<Line>,
    /// The line that is being read.
    line: Line,
    /// Whether only a line break separates it from the last of `lines`.
    follows_line_break: bool,
    is_unticked: bool,
    in_heading: bool,
    /// Inside `<del>` or `<s>`, which the line ends if its author forgot to.
    in_deletion: bool,
    list_depth: usize,
    quotation_depth: usize,
    /// How many blocks of code, images and struck-out parts the reader is inside.
    ignored_depth: usize,
    /// Where in the line's text the open link and the open bold part start.
    link: Option<(String, usize)>,
    bold_start: Option<usize>,
    /// The cells of the table that is being read.
    rows: Vec<Vec<Line>>,
}

impl Reader<'_> {
    fn read(&mut self, event: Event, span: Range<usize>) {
        match event {
            Event::Start(tag) => self.start(tag, span),
            Event::End(tag) => self.end(tag, span),
            Event::Text(text) | Event::Code(text) if self.ignored_depth == 0 && !self.in_deletion => {
                self.push(&text, span)
            }
            Event::InlineHtml(html) => self.read_html(&html, span),
            Event::TaskListMarker(is_ticked) => self.is_unticked = !is_ticked,
            Event::SoftBreak if self.in_heading || self.link.is_some() => self.push(" ", span),
            Event::SoftBreak => {
                self.end_line();
                self.follows_line_break = true;
            }
            Event::HardBreak => self.end_line(),
            _ => {}
        }
    }

    fn read_html(&mut self, html: &str, span: Range<usize>) {
        if html.starts_with("<br") && self.rows.is_empty() && !self.in_heading {
            self.end_line();
        } else if html.starts_with("<br") {
            self.push(" ", span);
        } else if !self.in_heading && ["<del>", "</del>", "<s>", "</s>"].contains(&html) {
            self.in_deletion = !html.starts_with("</");
        } else if html.starts_with("<a ") {
            self.line.anchors.extend(html.split(['"', '\'']).nth(1).map(String::from));
        } else if self.in_heading && html[1..].starts_with(char::is_uppercase) {
            // As in `Vec<T>`, which is no tag to the person who wrote it.
            self.push(html, span);
        }
    }

    fn start(&mut self, tag: Tag, span: Range<usize>) {
        match tag {
            // A record needs its title, and the marks tell a model what the author meant by them.
            Tag::Strikethrough if self.in_heading => self.line.text += "~~",
            Tag::CodeBlock(_) | Tag::Strikethrough => self.ignored_depth += 1,
            Tag::Image { dest_url, .. } => {
                if let Some(status) = status_on_badge(&dest_url) {
                    self.push(&format!("Status: {status} "), span);
                }
                self.ignored_depth += 1;
            }
            Tag::Strong => self.bold_start = self.bold_start.or(Some(self.line.text.len())),
            Tag::Link { dest_url, .. } => self.link = Some((dest_url.into_string(), self.line.text.len())),
            Tag::Heading { .. } => {
                self.end_line();
                self.in_heading = true;
            }
            Tag::BlockQuote(_) => {
                self.end_line();
                self.quotation_depth += 1;
            }
            Tag::List(_) => {
                self.end_line();
                self.list_depth += 1;
            }
            Tag::TableHead | Tag::TableRow => self.rows.push(Vec::new()),
            _ => {}
        }
    }

    fn end(&mut self, tag: TagEnd, span: Range<usize>) {
        match tag {
            TagEnd::Strikethrough if self.in_heading => self.line.text += "~~",
            TagEnd::CodeBlock | TagEnd::Strikethrough | TagEnd::Image => self.ignored_depth -= 1,
            TagEnd::Strong => self.end_bold(),
            TagEnd::Link => self.end_link(),
            TagEnd::BlockQuote(_) => self.quotation_depth -= 1,
            TagEnd::List(_) => self.list_depth -= 1,
            TagEnd::Heading(level) => {
                self.in_heading = false;
                if self.list_depth + self.quotation_depth == 0 {
                    self.line.kind = LineKind::Heading(level as usize);
                }
                self.line.span = span;
                self.end_line();
            }
            TagEnd::Paragraph | TagEnd::Item => self.end_line(),
            TagEnd::TableCell => {
                let cell = self.take_line();
                self.rows.last_mut().expect("a cell is in a row").push(cell);
            }
            TagEnd::Table => {
                let rows = table::lines_of(std::mem::take(&mut self.rows));
                self.lines.extend(rows.into_iter().map(|row| Line { span: span.clone(), ..row }));
            }
            _ => {}
        }
    }

    fn push(&mut self, text: &str, span: Range<usize>) {
        if self.line.span.is_empty() {
            self.line.span.start = span.start;
        }
        self.line.span.end = span.end;
        self.line.text += if self.line.text.is_empty() { text.trim_start() } else { text };
    }

    fn end_link(&mut self) {
        if let Some((url, start)) = self.link.take() {
            self.line.links.push(Hyperlink { url, label: start..self.line.text.len() });
        }
    }

    fn end_bold(&mut self) {
        if let Some(start) = self.bold_start.take() {
            self.line.bold.push(start..self.line.text.len());
        }
    }

    fn take_line(&mut self) -> Line {
        self.end_link();
        self.end_bold();
        self.in_deletion = false;
        let mut line = std::mem::take(&mut self.line);
        line.list_depth = self.list_depth;
        if self.quotation_depth > 0 {
            line.kind = LineKind::Quotation;
        }
        line
    }

    fn end_line(&mut self) {
        let mut line = self.take_line();
        let follows_line_break = std::mem::take(&mut self.follows_line_break);
        if std::mem::take(&mut self.is_unticked) || line.text.is_empty() {
            return;
        }
        line.span = whole_lines(self.markdown, line.span, self.lines.last().map_or(0, |it| it.span.end));
        match self.lines.last_mut() {
            Some(above) if follows_line_break && is_wrapped(above, &line) => above.append(" ", &line),
            _ => self.lines.push(line),
        }
    }
}

/// The words on an image whose address is like `…/badge/status-in_review-blue`.
fn status_on_badge(url: &str) -> Option<String> {
    let (_, badge) = url.split_once("/badge/")?;
    let (label, rest) = badge.split_once('-')?;
    let (status, _colour) = rest.rsplit_once('-')?;
    Term::StatusLabel.is(label).then(|| status.replace("%20", " ").replace('_', " "))
}

/// Whether the break between two lines of a paragraph is only where the author's editor wrapped it.
fn is_wrapped(above: &Line, below: &Line) -> bool {
    let has_label = below.whole().label_and_value().is_some_and(|(label, _)| {
        below.text[label.len()..].starts_with([':', '：']) || label.ends_with([':', '：'])
    });
    let last_word = words(above.text.rsplit(' ').next().unwrap_or_default()).last().unwrap_or_default();
    let ends_as_prose = above.text.ends_with(|c: char| c.is_lowercase() || ".,;!?".contains(c))
        && !is_one_of(&STATUS_TERMS, last_word);
    !has_label && (ends_as_prose || !below.text.starts_with(char::is_uppercase))
}

/// `span`, widened to take in the markup at both ends of its lines. Nothing before `earliest` is searched.
fn whole_lines(markdown: &str, span: Range<usize>, earliest: usize) -> Range<usize> {
    // Several lines share one line of the file where `<br>` separates them.
    if span.end <= earliest {
        return earliest..earliest;
    }
    let earliest = earliest.min(span.start);
    let start = markdown[earliest..span.start].rfind('\n').map_or(earliest, |at| earliest + at + 1);
    if markdown[..span.end].ends_with('\n') {
        return start..span.end;
    }
    let end = markdown[span.end..].find('\n').map_or(markdown.len(), |at| span.end + at + 1);
    start..end
}
