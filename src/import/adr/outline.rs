//! A Markdown file as headings and lines of prose. What is in a code fence is neither.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

#[derive(Default)]
pub struct Outline {
    pub front_matter: Option<(String, Range<usize>)>,
    pub headings: Vec<Heading>,
    pub lines: Vec<Line>,
    /// Top-level HTML comments.
    pub comments: Vec<Range<usize>>,
}

pub struct Heading {
    pub level: usize,
    pub text: String,
    pub span: Range<usize>,
    /// Where the next heading of its level or higher starts.
    pub section_end: usize,
}

/// A line of a paragraph or a list, or a table's cell under its label, as `label: value`.
#[derive(Clone, Default)]
pub struct Line {
    pub text: String,
    /// The text with [`LINK`] in place of each link, whose words are often another record's title.
    pub own_words: String,
    pub links: Vec<Link>,
    /// The part of the text that is in bold.
    pub strong: String,
    /// The top-level block that it is in.
    pub block: Range<usize>,
    /// How many lists it is inside.
    pub list_depth: usize,
}

#[derive(Clone)]
pub struct Link {
    pub url: String,
    pub label: String,
}

pub const LINK: char = '\u{FFFC}';

impl Line {
    pub fn of(text: &str) -> Self {
        Line { text: text.into(), own_words: text.into(), ..Line::default() }
    }

    pub fn labelled(&self, label: &Line) -> Line {
        let with_label = |text: &str| format!("{}: {text}", label.text.trim().trim_end_matches(':'));
        Line { text: with_label(&self.text), own_words: with_label(&self.own_words), ..self.clone() }
    }
}

#[derive(Default)]
struct Reader {
    outline: Outline,
    line: Line,
    block: Range<usize>,
    depth: usize,
    list_depth: usize,
    /// Inside code or struck-out text.
    muted: usize,
    in_link: usize,
    in_strong: bool,
    /// On a line with an unticked box, which is an option that was not taken.
    is_unticked: bool,
    in_heading: bool,
    head_cells: Vec<Line>,
    cells: Vec<Line>,
}

impl Outline {
    pub fn of(markdown: &str) -> Self {
        let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS;
        let mut reader = Reader::default();
        // Read by hand, since the parser would take any pair of rules further down for front matter too.
        let start = front_matter(markdown).map_or(0, |(yaml, end)| {
            reader.outline.front_matter = Some((yaml.to_owned(), 0..end));
            end
        });
        for (event, span) in Parser::new_ext(&markdown[start..], options).into_offset_iter() {
            reader.read(event, start + span.start..start + span.end);
        }
        let mut outline = reader.outline;
        let mut next_at_level = [markdown.len(); 7];
        for heading in outline.headings.iter_mut().rev() {
            heading.section_end = next_at_level[heading.level];
            next_at_level[heading.level..].fill(heading.span.start);
        }
        outline
    }
}

/// The fields between the rules that open a file, and where the second rule ends.
fn front_matter(markdown: &str) -> Option<(&str, usize)> {
    let rest = ["---", "+++"]
        .iter()
        .find_map(|rule| markdown.trim_start().strip_prefix(rule))?
        .trim_start_matches(' ')
        .strip_prefix('\n')?;
    let mut length = 0;
    let closer = rest
        .split_inclusive('\n')
        .inspect(|line| length += line.len())
        .find(|line| matches!(line.trim_end(), "---" | "..." | "+++"))?;
    Some((&rest[..length - closer.len()], markdown.len() - rest.len() + length))
}

impl Reader {
    fn read(&mut self, event: Event, span: Range<usize>) {
        match event {
            Event::Start(tag) => {
                if self.depth == 0 {
                    self.block = span;
                }
                self.depth += 1;
                self.start(tag);
            }
            Event::End(tag) => {
                self.depth -= 1;
                self.end(tag, span);
            }
            Event::Text(text) | Event::Code(text) if self.muted == 0 => self.push(&text),
            // As in `Vec<T>`, which is no tag to the person who wrote it.
            Event::InlineHtml(html) if self.in_heading && html[1..].starts_with(char::is_uppercase) => {
                self.push(&html)
            }
            Event::InlineHtml(html) if html.starts_with("<br") && self.cells.is_empty() => self.end_line(),
            Event::Html(html)
                if self.depth == 1 && html.starts_with("<!--") && span.start == self.block.start =>
            {
                self.outline.comments.push(self.block.clone());
            }
            Event::SoftBreak if self.in_heading || self.in_link > 0 || self.line.text.ends_with(" by") => {
                self.push(" ")
            }
            Event::TaskListMarker(is_ticked) => self.is_unticked = !is_ticked,
            Event::SoftBreak | Event::HardBreak => self.end_line(),
            _ => {}
        }
    }

    fn start(&mut self, tag: Tag) {
        match tag {
            Tag::CodeBlock(_) | Tag::Strikethrough => self.muted += 1,
            Tag::Strong => self.in_strong = true,
            Tag::Heading { .. } => self.in_heading = true,
            Tag::Link { dest_url, .. } => {
                self.in_link += 1;
                if self.muted == 0 {
                    self.line.links.push(Link { url: dest_url.into_string(), label: String::new() });
                    self.line.own_words.push(LINK);
                }
            }
            Tag::List(_) => {
                self.end_line();
                self.list_depth += 1;
            }
            _ => {}
        }
    }

    fn end(&mut self, tag: TagEnd, span: Range<usize>) {
        match tag {
            TagEnd::CodeBlock | TagEnd::Strikethrough => self.muted -= 1,
            TagEnd::Strong => self.in_strong = false,
            TagEnd::Link => self.in_link -= 1,
            TagEnd::List(_) => self.list_depth -= 1,
            TagEnd::Heading(level) if self.depth == 0 => {
                self.in_heading = false;
                let text = std::mem::take(&mut self.line).text.trim().to_owned();
                self.outline.headings.push(Heading { level: level as usize, text, span, section_end: 0 });
            }
            TagEnd::Heading(_) | TagEnd::Paragraph | TagEnd::Item => {
                self.in_heading = false;
                self.end_line();
            }
            TagEnd::TableCell => {
                let cell = self.take_line();
                self.cells.push(cell);
            }
            TagEnd::TableHead | TagEnd::TableRow => self.end_row(tag == TagEnd::TableHead),
            _ => {}
        }
    }

    /// Labels may run down a table's first column or along its head, so a cell is offered under both.
    fn end_row(&mut self, is_head: bool) {
        let cells = std::mem::take(&mut self.cells);
        if let [label, value, ..] = &cells[..] {
            self.outline.lines.push(value.labelled(label));
        }
        match is_head {
            true => self.head_cells = cells,
            false => self.outline.lines.extend(
                cells
                    .iter()
                    .zip(&self.head_cells)
                    .filter(|(_, head)| head.text.len() < 30)
                    .map(|(cell, head)| cell.labelled(head)),
            ),
        }
    }

    fn push(&mut self, text: &str) {
        self.line.text.push_str(text);
        match self.line.links.last_mut().filter(|_| self.in_link > 0) {
            Some(link) => link.label.push_str(text),
            None => self.line.own_words.push_str(text),
        }
        if self.in_strong {
            self.line.strong.extend([text, " "]);
        }
    }

    fn take_line(&mut self) -> Line {
        Line { block: self.block.clone(), list_depth: self.list_depth, ..std::mem::take(&mut self.line) }
    }

    fn end_line(&mut self) {
        let line = self.take_line();
        if std::mem::take(&mut self.is_unticked) || line.text.trim().is_empty() {
            return;
        }
        // As in `Date: 2021-03-04 | Status: Rejected`.
        let parts = || line.text.split(['|', '·', '•']);
        match line.links.is_empty() && parts().nth(1).is_some() && parts().all(|part| part.contains(':')) {
            true => self
                .outline
                .lines
                .extend(parts().map(|part| Line { block: line.block.clone(), ..Line::of(part) })),
            false => self.outline.lines.push(line),
        }
    }
}
