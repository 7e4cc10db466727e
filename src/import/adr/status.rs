//! What a record's own words say of its standing.

use super::outline::{LINK, Line};
use super::words;
use crate::model::PROPOSED_TAG;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Status {
    /// Also a record with no status, or with one that means nothing to us.
    #[default]
    Accepted,
    Proposed,
    PartlySuperseded,
    Superseded,
    Rejected,
    Deprecated,
    Withdrawn,
}

/// A line's claim about another record.
#[derive(Clone, Copy, PartialEq)]
pub enum Relation {
    Supersedes,
    SupersededBy,
}

impl Status {
    pub fn tag(self) -> Option<&'static str> {
        match self {
            Status::Accepted => None,
            Status::Proposed => Some(PROPOSED_TAG),
            Status::PartlySuperseded => Some("partly-superseded"),
            Status::Superseded => Some("superseded"),
            Status::Rejected => Some("rejected"),
            Status::Deprecated => Some("deprecated"),
            Status::Withdrawn => Some("withdrawn"),
        }
    }

    /// Whether the record was ever in force, and so can have retired another.
    pub fn took_effect(self) -> bool {
        !matches!(self, Status::Proposed | Status::Rejected | Status::Withdrawn)
    }

    /// The status that a line states, if it opens with one.
    pub fn stated_in(line: &Line) -> Option<Status> {
        // A template offers them all, and the author marks one.
        let is_menu = line.own_words.matches(['|', '/']).count() >= 2;
        if let Some(marked) =
            words(&line.strong).iter().find_map(|word| Status::of_word(word)).filter(|_| is_menu)
        {
            return Some(marked);
        }
        let all = words(&line.text);
        let words: Vec<_> =
            all.iter().map(String::as_str).filter(|word| word.starts_with(char::is_alphabetic)).collect();
        let words = &words[words
            .iter()
            .take(2)
            .position(|word| ["status", "state"].contains(word))
            .map_or(0, |at| at + 1)..];
        if words.starts_with(&["no", "longer"]) {
            return Some(Status::Deprecated);
        }
        let (at, first) =
            words.iter().take(6).enumerate().find_map(|(at, word)| Some((at, Status::of_word(word)?)))?;
        let before = &words[..at];
        match Status::later_in(line, first).unwrap_or(first) {
            _ if before.iter().any(|word| {
                relation_of_word(word) == Some(Relation::Supersedes) || ["amends", "amended"].contains(word)
            }) =>
            {
                None
            }
            Status::Superseded if names_nothing(line) || is_hypothetical(before) => None,
            Status::Superseded if is_partial(line) => Some(Status::PartlySuperseded),
            Status::Deprecated if is_partial(line) => None,
            Status::Accepted if before.ends_with(&["not"]) => Some(Status::Rejected),
            Status::Accepted if is_hypothetical(before) => Some(Status::Proposed),
            status => Some(status),
        }
    }

    /// "Accepted, later deprecated" and "Proposed → Accepted" are histories, and end in the present.
    fn later_in(line: &Line, first: Status) -> Option<Status> {
        let (own, has_arrow) =
            (words(&line.own_words), line.own_words.contains(['→', '⇒']) || line.own_words.contains("->"));
        own.iter().enumerate().rev().find_map(|(at, word)| {
            let status = Status::of_word(word)?;
            let came_after =
                own[..at].last().is_some_and(|it| ["later", "then", "now", "since"].contains(&&**it));
            let was_replaced = first == Status::Accepted
                && status == Status::Superseded
                && own.get(at + 1).is_some_and(|it| it == "by");
            (has_arrow || ((came_after || was_replaced) && !is_hypothetical(&own[..at]))).then_some(status)
        })
    }

    /// As in `[DEPRECATED] Use Redis` or `Use Redis (superseded)`.
    pub fn marked_on(title: &str) -> Option<Status> {
        let marks = title.split(['[', '(']).skip(1).filter_map(|rest| rest.split_once([']', ')']));
        marks.filter_map(|(mark, _)| Status::of_word(&mark.trim().to_lowercase())).next()
    }

    fn of_word(word: &str) -> Option<Status> {
        Some(match word {
            "accepted" | "approved" | "adopted" | "decided" | "agreed" | "final" | "implemented"
            | "active" | "done" => Status::Accepted,
            "proposed" | "proposal" | "draft" | "drafting" | "pending" | "review" | "discussion" | "rfc"
            | "wip" | "tbd" | "hold" | "open" | "deferred" | "postponed" | "provisional" | "undecided" => {
                Status::Proposed
            }
            "rejected" | "declined" | "denied" => Status::Rejected,
            "deprecated" | "obsolete" | "obsoleted" | "outdated" | "retired" | "archived" => {
                Status::Deprecated
            }
            "withdrawn" | "dropped" | "abandoned" | "cancelled" | "canceled" | "retracted" | "revoked"
            | "reverted" => Status::Withdrawn,
            _ if relation_of_word(word) == Some(Relation::SupersededBy) => Status::Superseded,
            _ => return None,
        })
    }
}

impl Relation {
    /// The first claim in a line that a whole record replaces another, and the words that come before it.
    pub fn claimed_in(line: &Line) -> Option<(Relation, Vec<String>)> {
        let mut words = words(&line.text);
        let (at, relation) =
            words.iter().enumerate().find_map(|(at, word)| Some((at, relation_of_word(word)?)))?;
        words.truncate(at);
        (!is_partial(line) && !is_hypothetical(&words) && !names_nothing(line)).then_some((relation, words))
    }

    /// The part of a claim that names the other record. "See also" and the like are no part of it.
    pub fn object_in(line: &Line) -> Line {
        const ASIDES: [&str; 12] = [
            "see", "also", "relates", "related", "amends", "amended", "extends", "builds", "depends", "but",
            "because", "which",
        ];
        let tokens: Vec<_> = line.own_words.split_inclusive([' ', ':']).collect();
        let has = |token: &str, is_it: &dyn Fn(&str) -> bool| words(token).iter().any(|word| is_it(word));
        let is_verb =
            |token: &&str| has(token, &|word| relation_of_word(word).is_some()) && !token.contains(LINK);
        let start = tokens.iter().position(is_verb).map_or(0, |at| at + 1);
        let mut object = String::new();
        for token in tokens[start..]
            .iter()
            .take_while(|token| !has(token, &|word| ASIDES.contains(&word) && token.matches('-').count() < 2))
        {
            object += token;
            if token.trim_end().ends_with(['.', ';']) {
                break;
            }
        }
        let skipped = tokens[..start].concat().matches(LINK).count();
        Line {
            links: line.links.iter().skip(skipped).take(object.matches(LINK).count()).cloned().collect(),
            ..Line::of(&object)
        }
    }
}

fn relation_of_word(word: &str) -> Option<Relation> {
    // The word is misspelled about as often as not.
    let ending =
        ["supersed", "superced", "superseed", "replac"].iter().find_map(|stem| word.strip_prefix(stem))?;
    match ending {
        "ed" | "edby" => Some(Relation::SupersededBy),
        "es" | "s" | "ing" => Some(Relation::Supersedes),
        _ => None,
    }
}

fn is_partial(line: &Line) -> bool {
    const PARTIAL: &[&str] = &[
        "partly",
        "partially",
        "partial",
        "part",
        "parts",
        "portion",
        "portions",
        "section",
        "sections",
        "some",
        "except",
        "mostly",
        "largely",
    ];
    // A file's name or a quoted title may have any word in it.
    let prose = line.own_words.split_whitespace().filter(|token| token.matches('-').count() < 2);
    prose.flat_map(words).any(|word| PARTIAL.contains(&&*word))
}

fn is_hypothetical(before: &[impl AsRef<str>]) -> bool {
    before
        .iter()
        .rev()
        .take(3)
        .any(|word| ["not", "yet", "be", "if", "until", "when", "being", "awaiting"].contains(&word.as_ref()))
}

/// As in a template's `Superseded by: N/A`.
fn names_nothing(line: &Line) -> bool {
    // A link's own words may be a title, such as "No more cron".
    let words = words(&line.own_words.replace(LINK, " link "));
    let Some(at) = words.iter().rposition(|word| relation_of_word(word).is_some()) else { return false };
    let rest = words[at + 1..].join(" ");
    let target = rest.strip_prefix("by").map_or(&*rest, str::trim);
    let is_bare_status = rest.is_empty() && !line.text.trim_end_matches([' ', '-', '—', '–']).ends_with(':');
    let is_empty = target.is_empty() && !is_bare_status;
    is_empty
        || ["n a", "na", "none", "nothing", "no", "nil", "null", "false", "tbd", "not"]
            .iter()
            .any(|it| format!("{target} ").starts_with(&format!("{it} ")))
}
