//! What to call a record. A title has to name the subject, since a tight block shows nothing else.

use super::document::AdrDocument;
use super::name::Code;
use super::vocabulary::{Term, first_word, skip, words};
use crate::text;

/// How much of the first sentence stands in for a title.
const SENTENCE_BYTES: usize = 100;

/// The title as the author gave it, in a heading or under a label.
pub fn stated_title<'a>(document: &AdrDocument<'a>) -> Option<&'a str> {
    let labelled = || document.fields_labelled(Term::TitleLabel).find_map(|field| field.values.first());
    let title = document.title.map(|line| &*line.text).or_else(|| Some(labelled()?.text))?;
    Some(title.trim())
}

/// `file_name` is `None` for an entry of a log. `why` is the record's reason, in Markdown.
pub fn title_of(document: &AdrDocument, file_name: Option<&str>, why: &str) -> String {
    let stated = without_list_number(stated_title(document).unwrap_or_default());
    // A project's name often comes first, as in "Shop - Architecture Decision Record".
    if has_subject(stated.rsplit(" - ").next().unwrap_or(stated)) {
        return stated.to_owned();
    }
    let from_file_name = file_name.map(subject_of_file).filter(|subject| has_subject(subject));
    let subject = from_file_name.unwrap_or_else(|| first_sentence(why));
    match (stated, &*subject) {
        ("", "") => file_name.unwrap_or_default().to_owned(),
        ("", _) => capitalised(&subject),
        (_, "") => stated.to_owned(),
        _ => format!("{stated}: {subject}"),
    }
}

/// Whether `title` says more than a number, a date and words such as "decision record".
pub fn has_subject(title: &str) -> bool {
    let mut rest = Code::heading(title).map_or(title, |(_, rest)| rest);
    while let Some((word, after)) = first_word(skip(&[Term::Generic], rest)) {
        if word.len() > 1 && !word.starts_with(|c: char| c.is_ascii_digit()) {
            return true;
        }
        rest = after;
    }
    false
}

/// `12. Use queues` as `Use queues`.
fn without_list_number(title: &str) -> &str {
    match title.split_once(". ") {
        Some((number, rest)) if number.parse::<u32>().is_ok() => rest.trim_start(),
        _ => title,
    }
}

/// The words of a file's name that follow its number or date.
pub fn subject_of_file(name: &str) -> String {
    let rest = Code::heading(name).map_or(name, |(_, rest)| rest);
    let is_number = |word: &&str| word.bytes().all(|byte| byte.is_ascii_digit());
    words(rest).skip_while(is_number).collect::<Vec<_>>().join(" ")
}

fn first_sentence(markdown: &str) -> String {
    // It is redacted before it is cut, since half a credential passes for a word.
    let prose = text::without_markup(&text::redacted(markdown), 2 * SENTENCE_BYTES);
    let prose = skip(&[Term::Decision, Term::Summary], &prose).trim_start_matches([':', ' ']);
    text::one_line(prose.split_once(". ").map_or(prose, |(first, _)| first), SENTENCE_BYTES)
}

fn capitalised(text: &str) -> String {
    let (first, rest) = text.split_at(text.ceil_char_boundary(1));
    first.to_uppercase() + rest
}
