//! The first sentence of a README's prose, past its badges, headings and rows of links.

use std::path::Path;

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};

use super::{Summary, read};
use crate::{Problem, text};

const EXTENSIONS: [&str; 6] = [".md", ".markdown", ".rst", ".adoc", ".txt", ""];
const LONGEST_SUMMARY: usize = 300;

/// Headings under which a README still says what the project is. Under any other, it is about something else.
const OPENING_HEADINGS: [&str; 8] =
    ["about", "description", "introduction", "overview", "summary", "synopsis", "what", "why"];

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
struct Paragraph {
    text: String,
    /// How much of the text is that of links.
    linked_bytes: usize,
}

pub fn first_sentence_in(dir: &Path, warnings: &mut Vec<Problem>) -> Option<Summary> {
    let names: Vec<_> =
        dir.read_dir().ok()?.flatten().filter_map(|file| file.file_name().into_string().ok()).collect();
    let named =
        |extension: &&str| names.iter().find(|name| name.eq_ignore_ascii_case(&format!("readme{extension}")));
    let source = EXTENSIONS.iter().find_map(named)?;
    let readme = read(dir, source, warnings)?;
    let is_markdown = [".md", ".markdown"].iter().any(|it| source.to_lowercase().ends_with(it));
    let markdown = if is_markdown { readme } else { as_markdown(&readme) };
    let sentence = opening_paragraphs(&markdown, &text::words(&dir.file_name()?.to_string_lossy()))
        .iter()
        .find_map(Paragraph::first_sentence)?;
    Some(Summary { text: text::clip(&sentence, LONGEST_SUMMARY).into_owned(), source: source.clone() })
}

/// Plain text, reStructuredText and AsciiDoc read well enough as Markdown, once their directives are gone.
fn as_markdown(readme: &str) -> String {
    let (mut markdown, mut in_directive) = (String::new(), false);
    for line in readme.lines() {
        let is_continued = in_directive && (line.trim().is_empty() || line.starts_with(char::is_whitespace));
        in_directive = is_continued
            || ["..", ":", "image:", "|", "[", "ifdef:", "//"].iter().any(|it| line.starts_with(it));
        let is_underline = line.len() >= 3 && line.chars().all(|c| "=~*#^".contains(c));
        match line.strip_prefix("= ") {
            _ if in_directive => {}
            _ if is_underline => markdown += "===",
            Some(title) => markdown += &format!("# {title}"),
            None => markdown += &without_link_targets(line),
        }
        markdown.push('\n');
    }
    markdown
}

/// reStructuredText writes a link as `` `text <address>`_ ``.
fn without_link_targets(line: &str) -> String {
    let mut pieces = line.split(" <http");
    let first = pieces.next().unwrap_or_default().to_owned();
    let line = pieces.fold(first, |line, piece| line + piece.split_once('>').map_or(piece, |(_, rest)| rest));
    line.replace("`__", "`").replace("`_", "`")
}

/// `name` is the words of the folder's name.
fn opening_paragraphs(markdown: &str, name: &[String]) -> Vec<Paragraph> {
    let options = Options::ENABLE_TABLES | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS | Options::ENABLE_GFM;
    let mut events = Parser::new_ext(markdown, options);
    let (mut paragraphs, mut is_opening, mut is_first_heading) = (Vec::new(), true, true);
    let mut before_title = 0;
    while let Some(event) = events.next() {
        let Event::Start(tag) = event else { continue };
        // A tagline is often a quotation. An alert is no part of the prose.
        if matches!(tag, Tag::BlockQuote(None)) {
            continue;
        }
        let inside = events_inside(&mut events);
        match tag {
            Tag::Heading { level, .. } => {
                let words = text::words(&Paragraph::of(&inside).text);
                let is_title = std::mem::take(&mut is_first_heading)
                    && (level == HeadingLevel::H1 || paragraphs.is_empty());
                if is_title && name.iter().all(|word| words.contains(word)) {
                    before_title = paragraphs.len();
                }
                is_opening = is_title || words.iter().any(|word| OPENING_HEADINGS.contains(&&**word));
            }
            Tag::Paragraph if is_opening => paragraphs.push(Paragraph::of(&inside)),
            Tag::HtmlBlock if is_opening => paragraphs.extend(paragraphs_in_html(&inside)),
            _ => {}
        }
    }
    // What stands above the title is usually a banner, so it counts only if nothing else does.
    paragraphs.rotate_left(before_title);
    paragraphs
}

/// The events up to the end of the tag that has just begun.
fn events_inside<'a>(events: &mut Parser<'a>) -> Vec<Event<'a>> {
    let mut depth = 1;
    let is_inside = |event: &Event| {
        depth += i32::from(matches!(event, Event::Start(_))) - i32::from(matches!(event, Event::End(_)));
        depth > 0
    };
    events.take_while(is_inside).collect()
}

/// A centred tagline is written in HTML. Each element that starts a new line there starts a paragraph here.
fn paragraphs_in_html(events: &[Event]) -> Vec<Paragraph> {
    let html: String = events
        .iter()
        .filter_map(|event| if let Event::Html(html) = event { Some(&**html) } else { None })
        .collect();
    let (mut paragraphs, mut in_link, mut is_hidden) = (vec![Paragraph::default()], false, false);
    let mut rest = &*html;
    loop {
        let (text, markup) = rest.split_once('<').unwrap_or((rest, ""));
        if let Some(paragraph) = paragraphs.last_mut().filter(|_| !is_hidden) {
            // As Markdown, for its entities.
            let spaced = |is_spaced| if is_spaced { " " } else { "" };
            let (before, after) =
                (text.starts_with(char::is_whitespace), text.ends_with(char::is_whitespace));
            paragraph.add(
                &[
                    spaced(before),
                    &text::without_markup(&text::one_line(text, usize::MAX), usize::MAX),
                    spaced(after),
                ]
                .concat(),
                in_link,
            );
        }
        let Some((tag, after)) = markup.split_once(if markup.starts_with("!--") { "-->" } else { ">" })
        else {
            return paragraphs;
        };
        let is_end = tag.starts_with('/');
        match tag.trim_start_matches('/').split([' ', '\n', '/']).next().unwrap_or_default() {
            "a" => in_link = !is_end,
            "h1" | "table" | "details" | "kbd" | "sup" | "sub" | "pre" => is_hidden = !is_end,
            "p" | "div" | "br" | "h2" | "h3" | "h4" => paragraphs.push(Paragraph::default()),
            _ => {}
        }
        rest = after;
    }
}

impl Paragraph {
    fn of(events: &[Event]) -> Self {
        let (mut paragraph, mut in_link, mut in_image) = (Paragraph::default(), false, false);
        for event in events {
            match event {
                Event::Start(Tag::Link { .. }) | Event::End(TagEnd::Link) => {
                    in_link = matches!(event, Event::Start(_))
                }
                Event::Start(Tag::Image { .. }) | Event::End(TagEnd::Image) => {
                    in_image = matches!(event, Event::Start(_))
                }
                Event::InlineHtml(html) if html.starts_with("<a ") || html.starts_with("</a") => {
                    in_link = html.starts_with("<a ")
                }
                Event::Text(text) | Event::Code(text) if !in_image => paragraph.add(text, in_link),
                Event::SoftBreak | Event::HardBreak => paragraph.add(" ", false),
                _ => {}
            }
        }
        paragraph
    }

    fn add(&mut self, text: &str, is_link: bool) {
        self.text += text;
        self.linked_bytes += if is_link { text.len() } else { 0 };
    }

    /// `None` if the paragraph is no prose.
    fn first_sentence(&self) -> Option<String> {
        let text = text::one_line(&self.text, usize::MAX);
        let text = text.trim_start_matches(|c: char| !c.is_alphanumeric() && !"\"'“@.".contains(c));
        let is_shouted =
            text.contains(char::is_uppercase) && !text.contains(char::is_lowercase) && text.is_ascii();
        let is_notice = is_shouted || NOTICES.iter().any(|start| text.to_lowercase().starts_with(start));
        // A badge whose address is not defined is read as text.
        let is_links = self.linked_bytes * 10 > text.len() * 6
            || self.text.contains("![")
            || text.matches(['|', '·', '•']).count() > 1;
        let sentence = &text[..end_of_sentence(text)];
        let is_long_enough =
            sentence.split(' ').count() >= 3 || sentence.chars().filter(|c| *c >= '\u{2E80}').count() >= 6;
        // One that leads into a list is only half a sentence.
        let is_whole = !sentence.ends_with(':') && !sentence.contains("://");
        (is_long_enough && is_whole && !is_notice && !is_links).then(|| sentence.to_owned())
    }
}

fn end_of_sentence(text: &str) -> usize {
    let ends_it = |(at, mark): &(usize, &str)| {
        let last_word = text[..*at].rsplit([' ', '(']).next().unwrap_or_default().to_lowercase();
        let is_abbreviation = *mark == "." && (ABBREVIATIONS.contains(&&*last_word) || last_word.len() == 1);
        !mark.is_ascii()
            || (text[at + 1..]
                .strip_prefix(' ')
                .is_some_and(|next| *mark == "." || !next.starts_with(char::is_lowercase))
                && !is_abbreviation)
    };
    text.match_indices(['.', '!', '?', '。', '！'])
        .find(ends_it)
        .map_or(text.len(), |(at, mark)| at + mark.len())
}
