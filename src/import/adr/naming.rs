//! What a file's name and title say: whether it is a record at all, and what to call it.

use super::outline::Outline;
use super::words;

pub fn file_stem(source: &str) -> &str {
    let name = source.rsplit('/').next().unwrap_or(source);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

fn is_number(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_digit() || byte == b'x' || byte == b'n')
        && word.len() > usize::from(!word.starts_with(char::is_numeric))
}

/// The words of a file's name that follow its number, as in `ODH-ADR-0006-internal-api`.
fn name_after_number(stem: &str) -> Vec<String> {
    let words = words(stem);
    let number = words.iter().position(|word| is_number(word)).unwrap_or(0);
    words.into_iter().skip(number).skip_while(|word| is_number(word)).collect()
}

fn is_generic(word: &str) -> bool {
    [
        "adr",
        "adrs",
        "madr",
        "architecture",
        "architectural",
        "decision",
        "decisions",
        "record",
        "records",
        "template",
    ]
    .contains(&word)
}

/// What the file is, if it is no record. `has_decision` is whether it has a status or a decision section.
pub fn non_record_kind(
    source: &str,
    title: &str,
    has_decision: bool,
    outline: &Outline,
) -> Option<&'static str> {
    const PAGES: &[&str] = &[
        "readme",
        "index",
        "toc",
        "summary",
        "contents",
        "table of contents",
        "changelog",
        "contributing",
        "license",
        "sidebar",
    ];
    let name = name_after_number(file_stem(source));
    let is_variant = |word: &String| ["minimal", "bare", "short", "full", "long"].contains(&&**word);
    let is_named_template = name.iter().any(|word| word == "template")
        && name.iter().all(|word| is_generic(word) || is_variant(word));
    let is_filed_as_template =
        source.rsplit('/').skip(1).any(|dir| words(dir) == ["templates"] || words(dir) == ["template"]);
    let has_blank_title = [('{', '}'), ('[', ']'), ('<', '>')]
        .iter()
        .any(|(open, close)| title.starts_with(*open) && title.ends_with(*close));
    let is_only_links = outline.lines.len() > 2
        && outline.lines.iter().filter(|line| line.links.iter().any(|it| it.url.ends_with(".md"))).count()
            * 3
            > outline.lines.len() * 2;
    let is_page = PAGES.contains(&&*name.join(" "));
    // Some collections give each record a folder, with the record as its README.
    let is_in_numbered_folder =
        source.rsplit('/').nth(1).is_some_and(|dir| dir.contains(|c: char| c.is_ascii_digit()));
    match () {
        _ if is_named_template
            || has_blank_title
            || (is_filed_as_template && !source.contains(char::is_numeric)) =>
        {
            Some("a template")
        }
        _ if (is_page && !(has_decision && is_in_numbered_folder)) || (is_only_links && !has_decision) => {
            Some("an index page or a guide")
        }
        _ if outline.lines.is_empty() && outline.headings.is_empty() && title.is_empty() => Some("no text"),
        _ => None,
    }
}

/// The title without adr-tools' numbering. One that was left as the template had it gets the file's name too.
pub fn full_title(title: &str, stem: &str) -> String {
    let title = title
        .split_once(". ")
        .filter(|(number, _)| number.parse::<u32>().is_ok())
        .map_or(title, |(_, rest)| rest)
        .trim();
    let name =
        Some(name_after_number(stem).join(" ")).filter(|name| !name.is_empty()).unwrap_or(stem.to_owned());
    let last_part = title.rsplit(" - ").next().unwrap_or(title);
    match title {
        "" => name,
        _ if words(last_part).iter().all(|word| is_generic(word))
            && !words(&name).iter().all(|word| is_generic(word)) =>
        {
            format!("{title}: {name}")
        }
        _ => title.to_owned(),
    }
}
