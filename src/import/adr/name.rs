//! The ways in which one record names another.

use super::date::date_in;
use super::line::Phrase;
use super::vocabulary::{Term, first_word, folded, skip};
use crate::model::is_document_name;

#[derive(Clone)]
pub enum Mention {
    /// A link, or the name of a file, which is its own label.
    Link {
        url: String,
        label: String,
    },
    Code(Code),
    /// Words that count only if they are a record's title.
    Words(String),
}

/// A record's number, such as `12`, `ADR-0012` or `ODH-ADR-Operator-12`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Code {
    /// The words before the number, folded. There may be none.
    pub prefix: String,
    pub number: u32,
}

impl Mention {
    /// The link, file name or code that `phrase` opens with, and what follows it.
    pub fn opening(phrase: Phrase) -> Option<(Mention, Phrase)> {
        let phrase = match phrase.opening_link() {
            Some(_) => phrase,
            None => phrase.part(skip(&[Term::BeforeName], phrase.text)),
        };
        if let Some(link) = phrase.opening_link() {
            let label = phrase.line.text[link.label.clone()].to_owned();
            return Some((Mention::Link { url: link.url.clone(), label }, phrase.after(link)));
        }
        let text = phrase.text.trim_start_matches(|c: char| !c.is_alphanumeric() && c != '.');
        let token = text.split(' ').next()?.trim_end_matches(|c: char| !c.is_alphanumeric());
        if is_document_name(token) || token.contains("://") {
            let name = Mention::Link { url: token.to_owned(), label: token.to_owned() };
            return Some((name, phrase.part(&text[token.len()..])));
        }
        let (code, rest) = Code::opening(text)?;
        // In "replaced by 3 services", the number counts something.
        let is_a_count = code.prefix.is_empty()
            && rest.strip_prefix(' ').is_some_and(|it| it.starts_with(char::is_lowercase));
        // The rest of a file's name, as in `0012-use-queues`.
        let rest = rest.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '-');
        (!is_a_count || phrase.text.contains('#')).then(|| (Mention::Code(code), phrase.part(rest)))
    }

    /// Whether it is surely the name of something, even if no record here answers to it.
    pub fn is_exact(&self) -> bool {
        !matches!(self, Mention::Words(_))
    }
}

impl Code {
    /// The code that `text` opens with, and what follows it. A date is no code.
    pub fn opening(text: &str) -> Option<(Code, &str)> {
        first_word(text)?;
        let (prefix, from_digits) = text.split_at(text.find(|c: char| c.is_ascii_digit())?);
        let (digits, rest) = from_digits
            .split_at(from_digits.find(|c: char| !c.is_ascii_digit()).unwrap_or(from_digits.len()));
        let is_one_token =
            !prefix.trim_matches(|c: char| !c.is_alphanumeric()).contains([' ', '(', '（', ':', '：']);
        let opens_date =
            date_in(&from_digits[..from_digits.floor_char_boundary("2021-03-04".len())]).is_some();
        if !is_one_token || opens_date {
            return None;
        }
        Some((Code { prefix: folded(prefix), number: digits.parse().ok()? }, rest))
    }

    /// The code that a title or a file's name opens with. There, a number after a word is often part of
    /// the subject, as in "Postgres 16", so the word has to be in capitals or one such as "decision".
    pub fn heading(text: &str) -> Option<(Code, &str)> {
        let (code, rest) = Code::opening(text)?;
        let prefix = &text[..text.find(|c: char| c.is_ascii_digit())?];
        let is_in_capitals = first_word(prefix).is_none_or(|(word, _)| !word.contains(char::is_lowercase));
        let is_padded = text[prefix.len()..].starts_with('0') && !rest.starts_with('.');
        (is_in_capitals || is_padded || Term::Generic.is(prefix)).then_some((code, rest))
    }
}
