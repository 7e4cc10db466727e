//! The paragraphs in a README's HTML, which is what a centred tagline is written in.

use pulldown_cmark::Event;

use super::paragraph::Paragraph;
use crate::text;

/// Each element that starts a new line in HTML starts a paragraph here.
pub fn paragraphs_in_html(events: &[Event]) -> Vec<Paragraph> {
    let html = html_of(events);
    let mut paragraphs = Vec::new();
    let mut current = Paragraph::default();
    let (mut in_link, mut is_hidden) = (false, false);
    let mut rest = html.as_str();
    loop {
        let (text, markup) = rest.split_once('<').unwrap_or((rest, ""));
        if !is_hidden {
            let shown = as_shown(text);
            if in_link { current.add_link(&shown) } else { current.add(&shown) }
        }
        let end_of_tag = if markup.starts_with("!--") { "-->" } else { ">" };
        let Some((tag, after)) = markup.split_once(end_of_tag) else { break };
        let is_opening = !tag.starts_with('/');
        match name_of(tag) {
            "a" => in_link = is_opening,
            "h1" | "table" | "details" | "kbd" | "sup" | "sub" | "pre" => is_hidden = is_opening,
            "p" | "div" | "br" | "h2" | "h3" | "h4" => paragraphs.push(std::mem::take(&mut current)),
            _ => {}
        }
        rest = after;
    }
    paragraphs.push(current);
    paragraphs
}

fn html_of(events: &[Event]) -> String {
    let mut html = String::new();
    for event in events {
        if let Event::Html(line) = event {
            html += line;
        }
    }
    html
}

/// `tag` is what stands between `<` and `>`.
fn name_of(tag: &str) -> &str {
    tag.trim_start_matches('/').split([' ', '\n', '/']).next().unwrap_or_default()
}

/// The text between two tags, on one line. It keeps a space at either end, which parts it from its neighbours.
fn as_shown(text: &str) -> String {
    // Reading it as Markdown decodes its entities.
    let mut shown = text::without_markup(&text::one_line(text, usize::MAX), usize::MAX);
    if text.starts_with(char::is_whitespace) {
        shown.insert(0, ' ');
    }
    if text.ends_with(char::is_whitespace) {
        shown.push(' ');
    }
    shown
}
