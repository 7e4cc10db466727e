//! Markdown as the words that it would show.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

/// The prose of `markdown` on one line, without images, addresses or emphasis. It stops soon after `enough` bytes.
pub fn without_markup(markdown: &str, enough: usize) -> String {
    let (mut prose, mut image_depth) = (String::new(), 0);
    for event in Parser::new_ext(markdown, Options::ENABLE_TABLES) {
        let ends_in_word = prose.ends_with(char::is_alphanumeric);
        let piece = match &event {
            Event::Start(Tag::Image { .. }) => {
                image_depth += 1;
                ""
            }
            Event::End(TagEnd::Image) => {
                image_depth -= 1;
                ""
            }
            Event::InlineHtml(html) if html.starts_with("<!--") => "",
            Event::Text(text) | Event::Code(text) | Event::InlineHtml(text) if image_depth == 0 => text,
            Event::End(TagEnd::Heading(_)) if ends_in_word => ": ",
            Event::End(TagEnd::Item | TagEnd::TableRow | TagEnd::TableHead) if ends_in_word => "; ",
            Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link)
            | Event::Start(Tag::Emphasis | Tag::Strong | Tag::Link { .. }) => "",
            Event::End(TagEnd::TableCell) => "",
            // Every other event parts two words, so this is a safe place to stop.
            _ if prose.len() > enough => break,
            _ => " ",
        };
        prose.push_str(piece);
    }
    super::one_line(prose.trim_end_matches([';', ' ']), usize::MAX)
}
