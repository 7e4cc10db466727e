//! Shares a record's text out between `why` and `details`. Every word but the title ends up in one of them.

use std::ops::Range;

use super::document::AdrDocument;
use super::field::is_label;
use super::line::LineKind;
use super::vocabulary::{Term, folded};
use crate::text::merged_spans;

pub struct Prose {
    /// The decision comes before its context, because a block shows only the beginning.
    pub why: Option<String>,
    pub details: Option<String>,
}

pub fn prose_of(document: &AdrDocument) -> Prose {
    let title = document.title.map(|title| title.span.clone());
    let (mut why, mut details) = (Vec::new(), without(document.span.clone(), title.clone()));
    let main_section = [Term::Decision, Term::Summary, Term::Proposal].into_iter().find_map(|term| {
        let sections = document.spans_of(term);
        Some((sections.first()?.clone(), sections))
    });
    let taken = if let Some(((heading, main), sections)) = main_section {
        // "Decision: use Postgres" says what was decided, and a bare "Decision" says nothing.
        let says_more = heading.whole().label_and_value().is_some_and(|(_, value)| !value.text.is_empty());
        why.push(if says_more { main.clone() } else { heading.span.end..main.end });
        let sections = sections.into_iter().chain(document.spans_of(Term::Context));
        let taken = merged_spans(sections.map(|(_, span)| span).collect());
        why.extend(taken.iter().flat_map(|span| without(span.clone(), [main.clone()])));
        taken
    } else {
        let body = without(document.span.clone(), metadata(document).into_iter().chain(title));
        let decision = labelled_decision(document).unwrap_or(0..0);
        why.extend(body.iter().map(|part| part.start.max(decision.start)..part.end.min(decision.end)));
        why.extend(body.iter().flat_map(|part| without(part.clone(), [decision.clone()])));
        body
    };
    details = details.into_iter().flat_map(|part| without(part, taken.clone())).collect();
    Prose { why: joined(document.markdown, why), details: joined(document.markdown, details) }
}

/// MADR's list of options, less the one that the decision opens by choosing.
pub fn alternatives_of(document: &AdrDocument, why: &str) -> Vec<String> {
    let chosen =
        why.strip_prefix("Chosen option").and_then(|rest| rest.split(", because").next()).map(folded);
    let is_chosen = |option: &str| {
        chosen
            .as_ref()
            .is_some_and(|it| !it.is_empty() && (folded(option) + " ").starts_with(&format!("{it} ")))
    };
    let options = document.sections(Term::Options).next().unwrap_or_default().iter();
    options
        .filter(|line| line.list_depth == 1 && !is_chosen(&line.text))
        .map(|line| line.text.trim().to_owned())
        .collect()
}

/// Where the front matter, the table of contents, and facts such as the status and the date are.
fn metadata(document: &AdrDocument) -> Vec<Range<usize>> {
    /// A section that is longer than this is prose, whatever its heading.
    const LONGEST_FACT: usize = 400;
    let mut spans: Vec<_> = document.spans_of(Term::Contents).into_iter().map(|(_, span)| span).collect();
    for field in &document.fields {
        let end = field.values.last().map_or(0, |value| value.line.span.end).max(field.line.span.end);
        let span = field.line.span.start..end;
        let is_short = field.line.heading_level().is_none() || span.len() < LONGEST_FACT;
        if field.line.kind == LineKind::FrontMatter || (is_label(field.label) && is_short) {
            spans.push(span);
        }
    }
    // HTML comments above the first prose are a template's instructions.
    spans = merged_spans(spans);
    let is_metadata =
        |at: usize| spans.get(spans.partition_point(|it| it.end <= at)).is_some_and(|it| it.contains(&at));
    let first_prose =
        document.lines.iter().map(|line| line.span.clone()).find(|span| !is_metadata(span.start));
    let top =
        &document.markdown[document.span.start..first_prose.map_or(document.span.end, |span| span.start)];
    let mut start = document.span.start;
    for piece in top.split_inclusive("-->") {
        if piece.ends_with("-->")
            && let Some(opening) = piece.find("<!--")
        {
            spans.push(start + opening..start + piece.len());
        }
        start += piece.len();
    }
    spans
}

/// From a line that is labelled "Decision" to the next line with a label.
fn labelled_decision(document: &AdrDocument) -> Option<Range<usize>> {
    let at = document.fields.iter().position(|field| field.is(Term::Decision))?;
    let start = document.fields[at].line.span.start;
    let next = document.fields[at + 1..].iter().map(|field| field.line.span.start).find(|it| *it > start);
    Some(start..next.unwrap_or(document.span.end))
}

fn joined(markdown: &str, spans: Vec<Range<usize>>) -> Option<String> {
    let parts = spans.into_iter().filter(|span| !span.is_empty()).map(|span| markdown[span].trim());
    let parts: Vec<_> = parts.filter(|part| !part.is_empty()).collect();
    (!parts.is_empty()).then(|| parts.join("\n\n"))
}

/// The parts of `whole` that none of `holes` covers.
fn without(whole: Range<usize>, holes: impl IntoIterator<Item = Range<usize>>) -> Vec<Range<usize>> {
    let (mut parts, mut at) = (Vec::new(), whole.start);
    for hole in merged_spans(holes.into_iter().collect()) {
        parts.push(at..hole.start.min(whole.end));
        at = at.max(hole.end);
    }
    parts.push(at..whole.end);
    parts.retain(|part| !part.is_empty());
    parts
}
