//! The first sentence of a README's prose, past its badges, headings and rows of links.

use std::path::Path;

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag};

use super::html::paragraphs_in_html;
use super::paragraph::Paragraph;
use super::{Summary, read};
use crate::{Problem, text};

const EXTENSIONS: [&str; 6] = [".md", ".markdown", ".rst", ".adoc", ".txt", ""];
const LONGEST_SUMMARY: usize = 300;

/// Headings under which a README still says what the project is. Under any other, it is about something else.
const OPENING_HEADINGS: [&str; 8] =
    ["about", "description", "introduction", "overview", "summary", "synopsis", "what", "why"];

/// How the lines begin that are instructions to reStructuredText or AsciiDoc, and no prose.
const DIRECTIVES: [&str; 7] = ["..", ":", "image:", "|", "[", "ifdef:", "//"];

pub fn first_sentence_in(dir: &Path, warnings: &mut Vec<Problem>) -> Option<Summary> {
    let source = name_of_readme_in(dir)?;
    let readme = read(dir, &source, warnings)?;
    let is_markdown = [".md", ".markdown"].iter().any(|it| source.to_lowercase().ends_with(it));
    let markdown = if is_markdown { readme } else { as_markdown(&readme) };
    let folder_words = text::words(&dir.file_name()?.to_string_lossy());
    let sentence = opening_paragraphs(&markdown, &folder_words).iter().find_map(Paragraph::first_sentence)?;
    Some(Summary { text: text::clip(&sentence, LONGEST_SUMMARY).into_owned(), source })
}

fn name_of_readme_in(dir: &Path) -> Option<String> {
    let names: Vec<_> =
        dir.read_dir().ok()?.flatten().filter_map(|file| file.file_name().into_string().ok()).collect();
    for extension in EXTENSIONS {
        let wanted = format!("readme{extension}");
        if let Some(name) = names.iter().find(|name| name.eq_ignore_ascii_case(&wanted)) {
            return Some(name.clone());
        }
    }
    None
}

/// Plain text, reStructuredText and AsciiDoc read well enough as Markdown, once their directives are gone.
fn as_markdown(readme: &str) -> String {
    let mut markdown = String::new();
    let mut in_directive = false;
    for line in readme.lines() {
        let is_continued = in_directive && (line.trim().is_empty() || line.starts_with(char::is_whitespace));
        in_directive = is_continued || DIRECTIVES.iter().any(|it| line.starts_with(it));
        if !in_directive {
            markdown += &line_as_markdown(line);
        }
        markdown.push('\n');
    }
    markdown
}

fn line_as_markdown(line: &str) -> String {
    let is_underline = line.len() >= 3 && line.chars().all(|c| "=~*#^".contains(c));
    if is_underline {
        "===".to_owned()
    } else if let Some(title) = line.strip_prefix("= ") {
        format!("# {title}")
    } else {
        without_link_targets(line)
    }
}

/// reStructuredText writes a link as `` `text <address>`_ ``.
fn without_link_targets(line: &str) -> String {
    let mut pieces = line.split(" <http");
    let mut kept = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        kept += piece.split_once('>').map_or(piece, |(_address, rest)| rest);
    }
    kept.replace("`__", "`").replace("`_", "`")
}

/// The paragraphs that may say what the project is, the likeliest first. `folder_words` tell whether a title is the
/// project's name.
fn opening_paragraphs(markdown: &str, folder_words: &[String]) -> Vec<Paragraph> {
    let options = Options::ENABLE_TABLES | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS | Options::ENABLE_GFM;
    let mut events = Parser::new_ext(markdown, options);
    let mut paragraphs = Vec::new();
    let mut is_opening = true;
    let mut is_first_heading = true;
    let mut before_title = 0;
    while let Some(event) = events.next() {
        let Event::Start(tag) = event else { continue };
        // A tagline is often a quotation, so the paragraphs inside one count. Those inside an alert do not.
        if matches!(tag, Tag::BlockQuote(None)) {
            continue;
        }
        let inside = events_inside(&mut events);
        match tag {
            Tag::Heading { level, .. } => {
                let words = text::words(Paragraph::of(&inside).text());
                let is_title = is_first_heading && (level == HeadingLevel::H1 || paragraphs.is_empty());
                is_first_heading = false;
                if is_title && folder_words.iter().all(|word| words.contains(word)) {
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
    let mut inside = Vec::new();
    let mut depth = 0;
    for event in events {
        match event {
            Event::Start(_) => depth += 1,
            Event::End(_) if depth == 0 => break,
            Event::End(_) => depth -= 1,
            _ => {}
        }
        inside.push(event);
    }
    inside
}
