//! AsciiDoc as Markdown.

use super::{field, hidden, is_rule, row};

pub fn as_markdown(text: &str) -> String {
    let mut markdown = Vec::new();
    // The line that will close the open block of code or comments.
    let mut fence: Option<&str> = None;
    let mut in_table = false;
    for line in text.lines().map(str::trim_end) {
        let is_fence = is_rule(line, 4) && line.starts_with(['-', '.', '/', '+']);
        if fence == Some(line) || (fence.is_none() && is_fence) {
            fence = if fence.is_some() { None } else { Some(line) };
            markdown.push("````".to_owned());
        } else if fence.is_some() {
            markdown.push(line.to_owned());
        } else if line.starts_with("|===") {
            in_table = !in_table;
        } else if in_table && line.contains('|') {
            markdown.push(with_links(&row(line.split('|'))));
        } else {
            markdown.push(with_links(&block_line(line)));
        }
    }
    markdown.join("\n")
}

fn block_line(line: &str) -> String {
    let title = line.trim_start_matches('=');
    let is_block_attributes = line.starts_with('[') && line.ends_with(']');
    if title.len() < line.len() && title.starts_with(' ') {
        "#".repeat((line.len() - title.len()).min(6)) + title
    } else if is_rule(line, 4) {
        String::new()
    } else if line.starts_with("//") || is_block_attributes {
        hidden(line)
    } else {
        field(line).unwrap_or_else(|| line.replacen(":: ", ": ", 1))
    }
}

/// Rewrites `link:target[label]`, `xref:target[label]`, `https://host[label]` and `<<target,label>>`.
fn with_links(line: &str) -> String {
    let (mut rewritten, mut unread) = (String::new(), line);
    while let Some(start) = unread.find([':', '<']) {
        let word_start = unread[..start].trim_end_matches(|c: char| c.is_ascii_alphabetic()).len();
        let (before, rest) = unread.split_at(word_start);
        if let Some((target, label, after)) = opening_link(rest) {
            rewritten += &format!("{before}[{}](<{target}>)", if label.is_empty() { target } else { label });
            unread = after;
        } else {
            rewritten += &unread[..=start];
            unread = &unread[start + 1..];
        }
    }
    rewritten + unread
}

/// The target and the label of the link that `text` opens with, and what follows it.
fn opening_link(text: &str) -> Option<(&str, &str, &str)> {
    /// No link is longer, and to search further for its end would take time on every `<<`.
    const LONGEST: usize = 1000;
    let near = &text[..text.floor_char_boundary(LONGEST)];
    if near.starts_with("<<") {
        let end = near.find(">>")?;
        let (target, label) = near[2..end].split_once(',').unwrap_or((&near[2..end], ""));
        return Some((target, label.trim(), &text[end + 2..]));
    }
    let address = match near.split_once(':')? {
        ("link" | "xref", address) => address,
        ("http" | "https", _) => near,
        _ => return None,
    };
    let (target, rest) = address.split_once('[').filter(|(target, _)| !target.contains(' '))?;
    let (label, after) = rest.split_once(']')?;
    Some((target, label, &text[near.len() - after.len()..]))
}
