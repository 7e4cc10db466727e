//! A record's status: the first statement of one, in a place that is made for it.

use super::claim::{Claim, Direction};
use super::date::{date_in, skip_date};
use super::document::{AdrDocument, names_a_section};
use super::field::{Labelled, is_label};
use super::line::{Line, LineKind, Phrase};
use super::vocabulary::{Term, first_word, from_each_word, is_one_of, opening, skip, words};
use crate::model::PROPOSED_TAG;

pub const STATUS_TERMS: [Term; 6] =
    [Term::Accepted, Term::Proposed, Term::Rejected, Term::Deprecated, Term::Withdrawn, Term::Superseded];

#[derive(Clone, Debug, PartialEq)]
pub enum Status {
    Accepted,
    Proposed,
    PartlySuperseded,
    Superseded,
    Rejected,
    Deprecated,
    Withdrawn,
    /// The author's words, which ulc does not understand.
    AsWritten(String),
}

/// A status, and the words that state it.
pub struct StatedStatus<'a> {
    pub status: Status,
    pub phrase: Phrase<'a>,
}

impl Status {
    pub fn tag(&self) -> Option<&'static str> {
        match self {
            Status::Accepted | Status::AsWritten(_) => None,
            Status::Proposed => Some(PROPOSED_TAG),
            Status::PartlySuperseded => Some("partly-superseded"),
            Status::Superseded => Some("superseded"),
            Status::Rejected => Some("rejected"),
            Status::Deprecated => Some("deprecated"),
            Status::Withdrawn => Some("withdrawn"),
        }
    }

    pub fn has_ended(&self) -> bool {
        matches!(self, Status::Superseded | Status::Rejected | Status::Deprecated | Status::Withdrawn)
    }

    /// Whether the record was ever in force, and so can have replaced another.
    pub fn took_effect(&self) -> bool {
        !matches!(self, Status::Proposed | Status::Rejected | Status::Withdrawn)
    }

    /// The status that a heading over several entries of a log gives them, as "Rejected" does.
    pub fn of_group(name: &str) -> Option<Status> {
        let (status, rest) = Status::opening(name)?;
        let rest = rest.split(['—', '–', '(']).next().unwrap_or_default();
        first_word(skip(&[Term::Generic], rest)).is_none().then_some(status)
    }

    /// The same for a folder. One that is named "rfc" or "open" holds records of every status.
    pub fn of_folder(name: &str) -> Option<Status> {
        Status::of_group(name).filter(Status::has_ended)
    }

    /// The status word that `text` opens with, and what follows it.
    fn opening(text: &str) -> Option<(Status, &str)> {
        let (term, rest) = opening(&STATUS_TERMS, text)?;
        let status = match term {
            Term::Accepted => Status::Accepted,
            Term::Proposed => Status::Proposed,
            Term::Rejected => Status::Rejected,
            Term::Deprecated => Status::Deprecated,
            Term::Withdrawn => Status::Withdrawn,
            _ => Status::Superseded,
        };
        Some((status, rest))
    }
}

pub fn statement_of<'a>(document: &AdrDocument<'a>) -> Option<StatedStatus<'a>> {
    statements_of(document).next()
}

/// Each statement of a status, in the order in which their places count.
pub fn statements_of<'a>(document: &AdrDocument<'a>) -> impl Iterator<Item = StatedStatus<'a>> {
    let under_status = document.fields_labelled(Term::StatusLabel).filter_map(statement_in);
    let under_state = document.fields_labelled(Term::StateLabel).filter_map(|field| {
        let statement = statement_in(field)?;
        let is_understood = !matches!(statement.status, Status::AsWritten(_));
        (is_understood || field.line.kind == LineKind::FrontMatter).then_some(statement)
    });
    under_status.chain(under_state).chain(banner_of(document)).chain(document.title.and_then(mark_on))
}

/// The first value of a field, or the latest if it opens with a list of dated statuses.
fn statement_in<'a>(field: &Labelled<'a>) -> Option<StatedStatus<'a>> {
    let is_about_something_else = |value: &&Phrase| {
        let replaces_another = Claim::opening(**value).is_some_and(|it| it.direction == Direction::Replaces);
        let is_other_field = value
            .label_and_value()
            .is_some_and(|(label, _)| is_label(label) && Status::opening(label).is_none());
        replaces_another || is_other_field || words(value.text).next().is_none()
    };
    let mut statements =
        field.values.iter().filter(|value| !is_about_something_else(value)).map(|value| read(*value));
    let first = statements.next()?;
    let is_dated =
        |it: &StatedStatus| !matches!(it.status, Status::AsWritten(_)) && date_in(it.phrase.text).is_some();
    if !is_dated(&first) {
        return Some(first);
    }
    std::iter::once(first).chain(statements.take_while(is_dated)).max_by_key(|it| date_in(it.phrase.text))
}

/// Reads words that are meant to be a status. Their first sentence gives it.
fn read(phrase: Phrase) -> StatedStatus {
    let sentence = phrase.sentences().next().unwrap_or(phrase);
    let as_written = || Status::AsWritten(sentence.text.trim_end_matches(['.', ' ', '|', '·']).to_owned());
    StatedStatus { status: understood(sentence).unwrap_or_else(as_written), phrase }
}

fn understood(sentence: Phrase) -> Option<Status> {
    // In "Accepted; supersedes part of ADR-1", the second half is about another record.
    let sentence = sentence.before_claim();
    let undated = sentence.text.trim_start_matches(|c: char| !c.is_alphabetic());
    let from_status = skip(&[Term::ThisRecord, Term::Filler, Term::Partly], undated);
    let Some((mut status, mut rest)) = Status::opening(from_status) else {
        let claim = Claim::opening(sentence).filter(|it| it.direction == Direction::ReplacedBy)?;
        return Some(if claim.is_partial { Status::PartlySuperseded } else { Status::Superseded });
    };
    // A template offers every status, and the author marks one.
    if is_menu(rest) {
        return sentence.bold_parts().find_map(|bold| Some(Status::opening(bold.text)?.0));
    }
    // "Proposed → Accepted" and "Accepted, later deprecated" are histories, which end in the present.
    while let Some(later) = next_in_history(rest) {
        (status, rest) = later;
    }
    let is_partial = Term::Partly.occurs_in(&sentence.own_words());
    match status {
        Status::Superseded if is_partial => Some(Status::PartlySuperseded),
        Status::Proposed => Some(status),
        Status::Accepted if is_qualified(sentence.part(rest)) => None,
        Status::Superseded if limits_replacement(rest) => None,
        _ if is_partial => None,
        _ => Some(status),
    }
}

/// Whether what follows a word for "accepted" takes it back, as in "Final draft" or "Done, rolled back in May".
fn is_qualified(rest: Phrase) -> bool {
    let goes_on_as_proposal = rest
        .text
        .strip_prefix(' ')
        .is_some_and(|it| it.starts_with(char::is_alphabetic) && Term::Proposed.opens(it));
    goes_on_as_proposal || rest.text.starts_with('?') || mentions_an_ending(rest)
}

/// Whether words come between "superseded" and "by", as in "Superseded for reports by ADR-2".
fn limits_replacement(rest: &str) -> bool {
    Term::By.occurs_in(rest) && !Term::By.opens(skip_date(rest))
}

fn is_menu(after_first_status: &str) -> bool {
    after_first_status.split(['|', '/']).skip(1).filter(|choice| Status::opening(choice).is_some()).count()
        >= 2
}

/// The status that an arrow, or a word such as "later", leads to.
fn next_in_history(text: &str) -> Option<(Status, &str)> {
    for rest in from_each_word(text).take_while(|rest| !Term::Condition.opens(rest)) {
        let gap = &rest[..rest.find(char::is_alphanumeric).unwrap_or(rest.len())];
        let has_arrow = gap.contains(['→', '⇒']) || gap.contains("->");
        let later = if has_arrow { Some(rest) } else { Term::Then.strip(rest) };
        if let Some(found) = later.and_then(Status::opening) {
            return Some(found);
        }
    }
    None
}

fn mentions_an_ending(phrase: Phrase) -> bool {
    from_each_word(&phrase.own_words()).filter_map(Status::opening).any(|(status, _)| status.has_ended())
}

/// A statement in the head, up to its first paragraph of prose.
fn banner_of<'a>(document: &AdrDocument<'a>) -> Option<StatedStatus<'a>> {
    for (at, line) in document.head().iter().enumerate() {
        let is_set_off = line.kind != LineKind::Text;
        let label = line.whole().label_and_value().map(|(label, _)| label);
        // Further down, "Rejected: Redis" is about an option.
        let may_have_label = is_set_off || at == 0;
        if let Some(banner) = banner_in(line.whole(), may_have_label) {
            return Some(banner);
        }
        if !is_set_off && label.is_none_or(|label| names_a_section(label) && !is_label(label)) {
            break;
        }
    }
    None
}

pub fn is_banner_heading(heading: &Line) -> bool {
    banner_in(heading.whole(), false).is_some()
}

/// Reads "DEPRECATED", "Note: this RFC was withdrawn" and the like.
fn banner_in(line: Phrase, may_have_label: bool) -> Option<StatedStatus> {
    let phrase =
        line.part(skip(&[Term::Notice], line.text).trim_start_matches(|c: char| !c.is_alphanumeric()));
    let sentence = phrase.sentences().next()?;
    let is_about_itself = Term::ThisRecord.strip(sentence.text).is_some_and(|rest| Term::Filler.opens(rest));
    let is_banner = match Status::opening(sentence.text) {
        // A heading such as "Proposal" or "Review" opens a section.
        Some((Status::Proposed | Status::Accepted, _)) if line.line.heading_level().is_some() => false,
        Some((status, rest)) => {
            let is_alone =
                first_word(rest).is_none() || (date_in(rest).is_some() && words(rest).nth(4).is_none());
            let is_label = rest.trim_start().starts_with([':', '(', '—', '–']) || rest.starts_with(" - ");
            // "Decided: use Redis" introduces the decision.
            is_alone || Term::By.opens(rest) || (is_label && may_have_label && status != Status::Accepted)
        }
        None => is_about_itself && (understood(sentence).is_some() || mentions_an_ending(sentence)),
    };
    is_banner.then(|| read(phrase))
}

/// As in `[DEPRECATED] Use Redis`, `Use Redis (superseded by ADR-9)` or `Use Redis — rejected`.
fn mark_on(title: &Line) -> Option<StatedStatus<'_>> {
    let parts = title.whole().split_after(|c, _| "[]()—–:".contains(c));
    // Brackets can hold several marks, as in `(2024-02-01, superseded)`.
    let mut marks = parts.filter(|part| part.text.len() < title.text.len()).flat_map(|part| {
        let is_in_brackets = part.text.ends_with([')', ']']);
        part.split_after(move |c, _| is_in_brackets && c == ',')
    });
    let marked = marks.find_map(|mark| {
        let is_replaced = Claim::opening(mark).is_some_and(|it| it.direction == Direction::ReplacedBy);
        // "RFC: Use Redis" says what kind of document it is.
        let is_status = is_one_of(&STATUS_TERMS, mark.text)
            && !(mark.text.ends_with(':') && Term::Proposed.is(mark.text));
        (is_replaced || is_status).then(|| read(mark))
    });
    let is_struck_out = title.text.starts_with("~~") && title.text.ends_with("~~");
    marked.or(is_struck_out.then(|| StatedStatus { status: Status::Deprecated, phrase: title.whole() }))
}
