//! reStructuredText as Markdown.

use super::{field, hidden, is_rule, row};
use crate::import::adr::vocabulary::Term;

/// What the indented lines that follow a line are.
#[derive(Clone, Copy)]
enum Indented {
    Prose,
    Code,
    Notice,
    /// The rows of a `list-table`, which are nested lists in Markdown too.
    Table,
    Hidden,
}

pub fn as_markdown(text: &str) -> String {
    let lines: Vec<_> = text.lines().map(str::trim_end).collect();
    let (mut markdown, mut indented) = (Vec::new(), Indented::Prose);
    // A heading's level is the order in which its kind of underline first appears.
    let mut heading_styles = Vec::new();
    let mut in_simple_table = false;
    let mut at = 0;
    while let Some(line) = lines.get(at) {
        if let Some((title, style, length)) = heading(&lines[at..]) {
            if !heading_styles.contains(&style) {
                heading_styles.push(style);
            }
            let level = heading_styles.iter().position(|it| *it == style).map_or(1, |at| at + 1).min(6);
            markdown.push(format!("{} {}", "#".repeat(level), title.trim()));
            (indented, at) = (Indented::Prose, at + length);
            continue;
        }
        at += 1;
        if line.is_empty() {
            markdown.push(String::new());
        } else if line.starts_with([' ', '\t']) {
            markdown.push(indented.rewrite(line));
        } else if let Some(directive) =
            line.strip_prefix("..").filter(|it| it.is_empty() || it.starts_with(' '))
        {
            let (name, argument) = directive.split_once("::").unwrap_or_default();
            indented = Indented::after_directive(name.trim());
            markdown.push(match indented {
                Indented::Notice => format!("> {}: {}", name.trim(), argument.trim()),
                _ => hidden(line),
            });
        } else if line.starts_with("==") && line.chars().all(|c| "= ".contains(c)) && line.contains(' ') {
            in_simple_table = lines.get(at).is_some_and(|next| !next.is_empty());
        } else if in_simple_table {
            markdown.push(row(line.split("  ")));
        } else if line.starts_with('|') && line.ends_with('|') {
            markdown.push(row(line.split('|')));
        } else if !line.starts_with("+-") && !line.starts_with("+=") {
            indented = if line.ends_with("::") { Indented::Code } else { Indented::Prose };
            markdown.push(field(line).unwrap_or_else(|| line.to_string()));
        }
    }
    with_links(&markdown.join("\n"))
}

/// The title of the heading that `lines` open with, its style, and how many lines it takes.
fn heading<'a>(lines: &[&'a str]) -> Option<(&'a str, (u8, bool), usize)> {
    let is_title = |line: &str| !line.is_empty() && !is_rule(line, 3);
    match *lines {
        [over, title, under, ..] if is_rule(over, 3) && over == under && is_title(title) => {
            Some((title, (under.as_bytes()[0], true), 3))
        }
        [title, under, ..] if is_rule(under, 3) && is_title(title) && !title.starts_with(' ') => {
            Some((title, (under.as_bytes()[0], false), 2))
        }
        _ => None,
    }
}

impl Indented {
    fn after_directive(name: &str) -> Self {
        match name {
            "list-table" => Indented::Table,
            "code" | "code-block" | "sourcecode" => Indented::Code,
            _ if name == "admonition" || Term::Notice.is(name) => Indented::Notice,
            _ => Indented::Hidden,
        }
    }

    fn rewrite(self, line: &str) -> String {
        let text = line.trim_start();
        match self {
            Indented::Prose => line.to_owned(),
            Indented::Code => format!("    {line}"),
            Indented::Notice => format!("> {text}"),
            Indented::Table if text.starts_with("* -") => text.to_owned(),
            Indented::Table if text.starts_with("- ") => format!("  {text}"),
            Indented::Table if !text.starts_with(':') => format!("    {text}"),
            Indented::Table | Indented::Hidden => hidden(text),
        }
    }
}

/// Rewrites `` `label <url>`_ `` and `` :role:`label <target>` ``.
fn with_links(text: &str) -> String {
    let (mut rewritten, mut unread) = (String::new(), text);
    while let Some((before, rest)) = unread.split_once('`') {
        let ticks = if rest.starts_with('`') { "``" } else { "`" };
        let closed = rest[ticks.len() - 1..].split_once(ticks).filter(|(inside, _)| !inside.contains("\n\n"));
        let Some((inside, after)) = closed else {
            rewritten.extend([before, "`"]);
            unread = rest;
            continue;
        };
        let role = before.strip_suffix(':').and_then(|it| it.rsplit_once(':'));
        let role = role.filter(|(_, name)| ["ref", "doc", "pep"].contains(name));
        if role.is_some() || (ticks == "`" && after.starts_with('_')) {
            let (label, target) =
                inside.strip_suffix('>').and_then(|it| it.rsplit_once('<')).unwrap_or((inside, ""));
            let (label, target) = (label.trim(), target.replace(['\n', '<', '>'], " "));
            rewritten += &format!("{}[{label}](<{target}>)", role.map_or(before, |(prose, _)| prose));
            unread = after.trim_start_matches('_');
        } else {
            rewritten.extend([before, ticks, inside, ticks]);
            unread = after;
        }
    }
    rewritten + unread
}
