//! Looks words up in `vocabulary.toml`. No other code of the importer knows a label or a status word.

use std::sync::LazyLock;

use foldhash::HashMap;
use serde::Deserialize;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// What a phrase can mean. One phrase may have several meanings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Term {
    // Labels, which stand before a colon or as a heading.
    StatusLabel,
    /// A label that often gives a status, and often something else.
    StateLabel,
    DateLabel,
    /// Gives the date only if nothing else does.
    UpdatedLabel,
    /// In a label such as "Review date", it shows that the date is not the record's own.
    Deadline,
    TitleLabel,
    /// Any other fact about a record, such as its authors.
    OtherLabel,

    // The headings of sections.
    Notice,
    Contents,
    Links,
    Decision,
    Summary,
    Proposal,
    Context,
    Options,
    OtherSection,
    /// With `Because`, the words around the option that a decision chooses.
    Chosen,
    Because,

    // Statuses.
    Accepted,
    Proposed,
    Rejected,
    Deprecated,
    Withdrawn,
    Superseded,

    // The parts of a sentence such as "This ADR has been partly superseded by ADR-2 and ADR-3".
    ThisRecord,
    /// In a subsection, it may mean only what that subsection decides.
    ThisDecision,
    This,
    Filler,
    Partly,
    By,
    Replaces,
    And,
    BeforeName,
    /// What may follow the name of a replaced record without limiting how much of it is replaced.
    AfterName,
    /// Leads from an earlier status to a later one.
    Then,
    Condition,
    /// How a form's field is left empty, as in "Superseded by: N/A".
    Nothing,

    // The names of files, and titles.
    /// Words that could be in the title of any record.
    Generic,
    LogName,
    PageName,
    Template,

    Months,
}

#[derive(Default)]
struct Vocabulary {
    /// By a phrase's folded words. The beginning of a longer phrase is here too, perhaps with no meaning.
    meanings: HashMap<String, Vec<Term>>,
    /// Each month's folded name, and its number.
    months: Vec<(String, u32)>,
}

static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(|| {
    let languages: HashMap<String, HashMap<Term, String>> =
        toml::from_str(include_str!("vocabulary.toml")).expect("the vocabulary is valid");
    let mut vocabulary = Vocabulary::default();
    for (term, phrases) in languages.into_values().flatten() {
        if term == Term::Months {
            vocabulary.months.extend(phrases.split(',').map(folded).zip(1..));
            continue;
        }
        for phrase in phrases.split(',').map(folded) {
            for (end, _) in phrase.match_indices(' ') {
                vocabulary.meanings.entry(phrase[..end].to_owned()).or_default();
            }
            vocabulary.meanings.entry(phrase).or_default().push(term);
        }
    }
    vocabulary
});

impl Term {
    /// Whether the whole of `text` is a phrase with this meaning.
    pub fn is(self, text: &str) -> bool {
        is_one_of(&[self], text)
    }

    /// What follows, if `text` opens with a phrase that has this meaning.
    pub fn strip(self, text: &str) -> Option<&str> {
        opening(&[self], text).map(|(_, rest)| rest)
    }

    pub fn opens(self, text: &str) -> bool {
        self.strip(text).is_some()
    }

    pub fn occurs_in(self, text: &str) -> bool {
        from_each_word(text).any(|rest| self.opens(rest))
    }
}

pub fn is_one_of(terms: &[Term], text: &str) -> bool {
    opening(terms, text).is_some_and(|(_, rest)| first_word(rest).is_none())
}

/// The longest phrase that opens `text` and has one of these meanings, and what follows it.
pub fn opening<'a>(terms: &[Term], text: &'a str) -> Option<(Term, &'a str)> {
    let (mut phrase, mut unread, mut longest) = (String::new(), text, None);
    while let Some((word, rest)) = first_word(unread) {
        push_folded(&mut phrase, word);
        let Some(meanings) = VOCABULARY.meanings.get(&phrase) else { break };
        if let Some(term) = terms.iter().find(|term| meanings.contains(term)) {
            longest = Some((*term, rest));
        }
        unread = rest;
    }
    longest
}

/// `text` without all the phrases at its start that have one of these meanings.
pub fn skip<'a>(terms: &[Term], mut text: &'a str) -> &'a str {
    while let Some((_, rest)) = opening(terms, text) {
        text = rest;
    }
    text
}

/// The number of the month that `word` names or abbreviates.
pub fn month_number(word: &str) -> Option<u32> {
    let word = folded(word);
    if word.chars().count() < 3 {
        return None;
    }
    let months = VOCABULARY.months.iter().filter(|(name, _)| name.starts_with(&word));
    let mut numbers = months.map(|(_, number)| *number);
    let first = numbers.next()?;
    numbers.all(|other| other == first).then_some(first)
}

/// The first word of `text`, and what follows it. Chinese, Japanese and Korean put no space around a
/// Latin word or a number, so a change of script ends a word too.
pub fn first_word(text: &str) -> Option<(&str, &str)> {
    let is_east_asian = |c: char| c >= '\u{2E80}';
    let text = &text[text.find(char::is_alphanumeric)?..];
    let script = text.starts_with(is_east_asian);
    let is_accent = |c: char| !c.is_ascii() && is_combining_mark(c);
    let is_in_word = |c: char| is_accent(c) || (c.is_alphanumeric() && is_east_asian(c) == script);
    Some(text.split_at(text.find(|c| !is_in_word(c)).unwrap_or(text.len())))
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(first_word(text), |(_, rest)| first_word(rest)).map(|(word, _)| word)
}

/// `text`, then `text` without its first word, and so on.
pub fn from_each_word(text: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(text), |text| first_word(text).map(|(_, rest)| rest))
}

/// The words of `text` in lower case and without accents, with one space between them.
pub fn folded(text: &str) -> String {
    let mut phrase = String::new();
    words(text).for_each(|word| push_folded(&mut phrase, word));
    phrase
}

fn push_folded(phrase: &mut String, word: &str) {
    if !phrase.is_empty() {
        phrase.push(' ');
    }
    // Most words have no accents to take off, and looking for them takes long.
    if word.is_ascii() {
        phrase.extend(word.chars().map(|c| c.to_ascii_lowercase()));
        return;
    }
    phrase.extend(word.nfd().filter(|c| !is_combining_mark(*c)).flat_map(char::to_lowercase));
}
