//! Plain statements that one record replaces another, such as "Superseded by ADR-2".

use super::date::skip_date;
use super::document::{AdrDocument, names_a_section};
use super::field::is_link_label;
use super::line::Phrase;
use super::name::Mention;
use super::status::STATUS_TERMS;
use super::vocabulary::{Term, first_word, opening, skip};

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Replaces,
    ReplacedBy,
}

/// What a record says of one or more others.
pub struct Claim {
    pub direction: Direction,
    pub is_partial: bool,
    pub names: Vec<Mention>,
    /// The claim as the author wrote it.
    pub words: String,
}

/// Every claim that a record makes. `status` is the statement of its status.
pub fn claims_of(document: &AdrDocument, status: Option<Phrase>) -> Vec<Claim> {
    let mut claims = Vec::new();
    // As in "Accepted (supersedes ADR-1)".
    claims.extend(
        status
            .into_iter()
            .flat_map(|it| it.sentences().take(2))
            .flat_map(Phrase::clause_starts)
            .filter_map(Claim::opening),
    );

    // In the places that are made for facts, a line needs no subject.
    for field in &document.fields {
        if is_link_label(field.label) {
            claims.extend(field.values.iter().filter_map(|value| Claim::under_label(field.label, *value)));
        } else if field.is(Term::StatusLabel) {
            claims.extend(field.values.iter().flat_map(|value| Claim::all_opening(*value)));
        }
    }
    let in_links = document.sections(Term::Links).chain(document.sections(Term::Notice)).flatten();
    for line in document.head().iter().chain(in_links).filter(|line| line.list_depth <= 1) {
        claims.extend(Claim::all_opening(line.whole()));
    }
    claims.extend(claims_in_prose(document));
    claims
}

/// In prose, a sentence has to say that it is about this record. One that opens a paragraph of a usual
/// section, such as "Decision", need not. Under any other heading it may be about an amendment or an option.
fn claims_in_prose(document: &AdrDocument) -> Vec<Claim> {
    let mut claims = Vec::new();
    let (mut in_subsection, mut in_usual_section) = (false, false);
    for line in &document.lines {
        if line.heading_level().is_some() {
            in_subsection = line.heading_level() > document.top_level;
            in_usual_section = !in_subsection && names_a_section(&line.text);
        } else if in_usual_section && line.list_depth == 0 && !Term::This.opens(&line.text) {
            let names_a_record = |claim: &Claim| claim.names.iter().all(Mention::is_exact);
            claims.extend(Claim::opening(line.whole()).filter(names_a_record));
        }
        claims.extend(
            line.whole().sentences().filter_map(|sentence| claim_with_subject(sentence, in_subsection)),
        );
    }
    claims
}

fn claim_with_subject(sentence: Phrase, in_subsection: bool) -> Option<Claim> {
    let undated = sentence.text.trim_start_matches(|c: char| !c.is_alphabetic());
    let sentence = sentence.part(skip(&[Term::Notice], undated));
    let (subject, _) = opening(&[Term::ThisDecision, Term::ThisRecord, Term::This], sentence.text)?;
    let claim = Claim::opening(sentence)?;
    let is_about_this_record = match subject {
        Term::ThisRecord => true,
        Term::ThisDecision => !in_subsection,
        // "This was replaced by" may be about whatever the sentence before it named.
        _ => !in_subsection && claim.direction == Direction::Replaces,
    };
    is_about_this_record.then_some(claim)
}

impl Claim {
    fn new(direction: Direction, is_partial: bool, names: Vec<Mention>) -> Self {
        Claim { direction, is_partial, names, words: String::new() }
    }

    /// The claim that `sentence` opens with.
    pub fn opening(sentence: Phrase) -> Option<Claim> {
        let before_verb = [Term::Notice, Term::ThisRecord, Term::This, Term::Filler, Term::Partly];
        // As in "Update, 2024-06-01: superseded by ADR-2".
        let after_notice = Term::Notice.strip(sentence.text).map_or(sentence.text, skip_date);
        let from_verb = skip(&before_verb, after_notice);
        let is_partial = Term::Partly.occurs_in(&sentence.text[..sentence.text.len() - from_verb.len()]);
        let claim = Claim::from_verb(sentence.part(from_verb))?;
        let words = sentence.text.trim_matches(|c: char| !c.is_alphanumeric()).to_owned();
        Some(Claim { is_partial: is_partial || claim.is_partial, words, ..claim })
    }

    /// The claims of a line's first sentences, for as long as each makes one.
    fn all_opening(line: Phrase) -> Vec<Claim> {
        line.sentences().map_while(Claim::opening).collect()
    }

    fn from_verb(phrase: Phrase) -> Option<Claim> {
        let text = phrase.text;
        if let Some((status, rest)) = opening(&STATUS_TERMS, text) {
            // As in "Superseded by X" and "Deprecated in favour of X". "Withdrawn by X" names a person.
            let after_by = Term::By.strip(skip_date(skip(&[Term::Partly], rest)));
            match (status, after_by) {
                (Term::Superseded | Term::Deprecated | Term::Withdrawn, Some(object)) => {
                    let claim = Claim::replaced_by(phrase.part(object))?;
                    let is_partial = claim.is_partial || Term::Partly.opens(rest);
                    return (status == Term::Superseded || claim.names.iter().all(Mention::is_exact))
                        .then_some(Claim { is_partial, ..claim });
                }
                (Term::Superseded, None) if !Term::Replaces.opens(text) => {
                    return Claim::replaced_by(phrase.part(rest))
                        .filter(|it| it.names.iter().all(Mention::is_exact));
                }
                _ => {}
            }
        }
        if let Some(object) = Term::Replaces.strip(text) {
            return Claim::replaces(phrase.part(object));
        }
        // In some languages the verb comes last: "Durch ADR-2 ersetzt".
        let (name, rest) = Mention::opening(phrase.part(skip(&[Term::By], text)))?;
        let is_whole_sentence = Term::Superseded.is(rest.text);
        // Japanese and Korean have no word before the name. In English, "ADR-2 replaced" means the opposite.
        let is_in_other_script = !rest.text.is_ascii();
        let is_verb_last = Term::By.opens(text) || is_in_other_script;
        (is_whole_sentence && is_verb_last).then(|| Claim::new(Direction::ReplacedBy, false, vec![name]))
    }

    fn under_label(label: &str, value: Phrase) -> Option<Claim> {
        let sentence = value.sentences().next()?;
        let claim =
            if Term::Replaces.is(label) { Claim::replaces(sentence) } else { Claim::replaced_by(sentence) }?;
        let words = format!("{}: {}", label.trim_end_matches(':'), sentence.text);
        Some(Claim { is_partial: claim.is_partial || Term::Partly.opens(label), words, ..claim })
    }

    fn replaced_by(object: Phrase) -> Option<Claim> {
        let own_words = object.own_words();
        if Term::Condition.occurs_in(own_words.split([',', '(', ';']).next().unwrap_or_default()) {
            return None;
        }
        let names = names_in(object)?.into_iter().map(|(name, _)| name).collect();
        Some(Claim::new(Direction::ReplacedBy, Term::Partly.occurs_in(&own_words), names))
    }

    fn replaces(object: Phrase) -> Option<Claim> {
        // "Supersedes ADR-1 for mobile" and "replaces ADR-1's retries" leave the rest of it standing.
        let limits_it = |rest: &Phrase| {
            let goes_on_in_prose = !rest.text.trim_start().starts_with([':', '(', '-', '—', '–', '"', '“'])
                && first_word(rest.text).is_some_and(|(word, _)| word.starts_with(char::is_lowercase));
            (goes_on_in_prose && !Term::AfterName.opens(rest.text))
                || rest.text.contains('§')
                || Term::Partly.occurs_in(&rest.own_words())
        };
        let (names, rests): (Vec<_>, Vec<_>) = names_in(object)?.into_iter().unzip();
        // Some languages put "not" last.
        if rests.iter().any(|rest| Term::Nothing.is(rest.text)) {
            return None;
        }
        // As in "supersedes ADR-1, but only for reports".
        let ends_with_limit = object.text.split(',').skip(1).any(|clause| Term::Partly.opens(clause));
        Some(Claim::new(Direction::Replaces, ends_with_limit || rests.iter().any(limits_it), names))
    }
}

/// The list of names that `object` opens with, each with the words that follow it. `None` if it names nothing.
fn names_in(object: Phrase) -> Option<Vec<(Mention, Phrase)>> {
    if first_word(object.text).is_none()
        || (Term::Nothing.opens(object.text) && object.opening_link().is_none())
    {
        return None;
    }
    let is_item_end = |c: char, rest: &str| {
        ",;&+、".contains(c)
            || (c == ' '
                && rest.starts_with(char::is_alphabetic)
                && Term::And.strip(rest).is_some_and(|after| after.starts_with(' ')))
    };
    let items = object.split_after(is_item_end).map(|item| item.part(skip(&[Term::And], item.text)));
    let names: Vec<_> =
        items.filter(|item| first_word(item.text).is_some()).map_while(Mention::opening).collect();
    if names.is_empty() {
        return Some(vec![(Mention::Words(object.text.to_owned()), object.part(&object.text[..0]))]);
    }
    Some(names)
}

impl<'a> Phrase<'a> {
    /// The phrase up to the first later clause that makes a claim.
    pub fn before_claim(self) -> Self {
        let is_claim = |clause: &Phrase| {
            Claim::opening(*clause).is_some_and(|it| {
                it.direction == Direction::Replaces || it.names.iter().all(Mention::is_exact)
            })
        };
        let claim = self.clause_starts().skip(1).filter(is_claim).max_by_key(|clause| clause.text.len());
        self.part(&self.text[..self.text.len() - claim.map_or(0, |clause| clause.text.len())])
    }

    /// The phrase, and what is left of it after each of its first few commas, brackets and dashes.
    fn clause_starts(self) -> impl Iterator<Item = Phrase<'a>> {
        let marks = self
            .text
            .match_indices([',', ';', '(', '（', '—', '–', '→', '>', '|'])
            .chain(self.text.match_indices(" - "));
        let rests = marks
            .take(MOST_CLAUSES)
            .map(move |(at, mark)| self.part(skip(&[Term::And], &self.text[at + mark.len()..])));
        std::iter::once(self).chain(rests)
    }
}

const MOST_CLAUSES: usize = 8;
