//! One decision record, taken apart. Every word of the file ends up in `title`, `why` or `details`.

use std::ops::Range;

use chrono::NaiveDate;

use super::date::date_in;
use super::facts::Facts;
use super::naming::{file_stem, full_title, non_record_kind};
use super::outline::Line;
use super::sections::{Section, Sections, is_status_label, label_of};
use super::status::{Relation, Status};
use super::words;
use crate::{Problem, text};

pub struct Adr {
    /// The file's name within the collection.
    pub source: String,
    pub title: String,
    pub why: Option<String>,
    pub details: Option<String>,
    pub(super) alternatives: Vec<String>,
    pub(super) date: Option<NaiveDate>,
    pub(super) status: Status,
    /// A status that is stated in words that mean nothing to us.
    pub(super) unknown_status: Option<String>,
    pub(super) relations: Vec<(Relation, Line)>,
}

impl Adr {
    /// Fails, saying why, for an index page or a template.
    pub fn parse(source: &str, text: &str) -> Result<Adr, Problem> {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let (sections, stem) = (Sections::of(&text), file_stem(source));
        let facts = Facts::of(&sections);
        let title =
            sections.title().map(|heading| &*heading.text).or(facts.get(&["title"])).unwrap_or_default();
        let status = facts.status().or_else(|| Status::marked_on(title));
        let is_record = status.is_some() || sections.spans(Section::Decision).next().is_some();
        if let Some(kind) = non_record_kind(source, title, is_record, &sections.outline) {
            return Err(Problem::new(format!("{source}: {kind}")));
        }
        let (why, details) = why_and_details(&sections);
        Ok(Adr {
            source: source.to_owned(),
            title: full_title(title, stem),
            alternatives: alternatives(&sections, why.as_deref().unwrap_or_default()),
            why,
            details,
            date: facts
                .get(&["date", "decision date", "decided", "created"])
                .and_then(date_in)
                .or_else(|| date_in(stem)),
            status: status.unwrap_or_default(),
            unknown_status: facts
                .get(&["status"])
                .filter(|_| status.is_none())
                .map(|it| text::excerpt(it, 60)),
            relations: facts.relations(&sections),
        })
    }
}

/// The decision comes before its context, because a block shows only the beginning.
fn why_and_details(sections: &Sections) -> (Option<String>, Option<String>) {
    let (whole, title) = (0..sections.text.len(), sections.title().map(|heading| heading.span.clone()));
    let spans =
        |kinds: [Section; 2]| kinds.into_iter().flat_map(|kind| sections.spans(kind)).map(|(_, span)| span);
    let (taken, why) = if let Some((heading, first)) = sections.spans(Section::Decision).next() {
        let taken = text::merged_spans(spans([Section::Decision, Section::Context]).collect());
        let others = taken.iter().flat_map(|span| without(span.clone(), [first.clone()]));
        let why = std::iter::once(heading.span.end..first.end).chain(others).collect();
        (taken, why)
    } else {
        let is_fact = |line: &&Line| {
            let label = label_of(&line.text);
            line.text.contains(':') && (is_status_label(&label) || ["date", "authors"].contains(&&*label))
        };
        // A long section under such a heading is prose.
        let metadata = spans([Section::Status, Section::Metadata])
            .filter(|span| span.len() < 400)
            .chain(
                sections
                    .lines_in(0..sections.preamble_end)
                    .iter()
                    .filter(is_fact)
                    .map(|line| line.block.clone()),
            )
            .chain(sections.outline.front_matter.iter().map(|(_, span)| span.clone()))
            .chain(
                sections.outline.comments.iter().filter(|span| span.end <= sections.preamble_end).cloned(),
            );
        let body = without(whole.clone(), metadata.chain(title.clone()));
        (body.clone(), body)
    };
    let join = |spans: Vec<Range<usize>>| {
        let parts: Vec<_> = spans
            .into_iter()
            .map(|span| sections.text[span].trim())
            .filter(|part| !part.is_empty())
            .collect();
        (!parts.is_empty()).then(|| parts.join("\n\n"))
    };
    (join(why), join(without(whole, taken.into_iter().chain(title))))
}

/// MADR's list of options, less the one that `decision` opens by choosing.
fn alternatives(sections: &Sections, decision: &str) -> Vec<String> {
    let quoted = decision.strip_prefix("Chosen option").and_then(|rest| rest.split(", because").next());
    let chosen = quoted.map(words).filter(|chosen| !chosen.is_empty());
    let options = sections
        .spans(Section::Options)
        .take(1)
        .flat_map(|(heading, span)| sections.lines_in(span.start..sections.next_heading(heading.span.end)));
    let is_chosen = |line: &Line| chosen.as_ref().is_some_and(|chosen| words(&line.text).starts_with(chosen));
    options
        .filter(|line| line.list_depth == 1 && !is_chosen(line))
        .map(|line| line.text.trim().to_owned())
        .collect()
}

/// The parts of `whole` that none of `holes` covers.
fn without(whole: Range<usize>, holes: impl IntoIterator<Item = Range<usize>>) -> Vec<Range<usize>> {
    let (mut parts, mut at) = (Vec::new(), whole.start);
    for hole in text::merged_spans(holes.into_iter().collect())
        .into_iter()
        .chain(std::iter::once(whole.end..whole.end))
    {
        parts.extend(Some(at..hole.start.min(whole.end)).filter(|part| !part.is_empty()));
        at = at.max(hole.end);
    }
    parts
}
