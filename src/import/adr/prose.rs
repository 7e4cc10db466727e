//! Shares a record's text out between `why` and `details`. Every word but the title ends up in one of them.

use std::ops::Range;

use super::document::AdrDocument;
use super::field::is_label;
use super::line::LineKind;
use super::vocabulary::{Term, folded, from_each_word};
use crate::text::merged_spans;

pub struct Prose {
    /// The decision comes before its context, because a block shows only the beginning.
    pub why: Option<String>,
    pub details: Option<String>,
}

/// The parts of a file that become a record's reason.
struct ReasonSpans {
    /// In the order that they are stored.
    in_order: Vec<Range<usize>>,
    /// All that they use up, which includes a heading that is left off.
    used: Vec<Range<usize>>,
}

pub fn prose_of(document: &AdrDocument) -> Prose {
    let reason = reason_by_sections(document).unwrap_or_else(|| reason_from_body(document));
    let title = document.title.map(|title| title.span.clone());
    let detail_spans = without(document.span.clone(), reason.used.into_iter().chain(title));
    Prose {
        why: joined(document.markdown, reason.in_order),
        details: joined(document.markdown, detail_spans),
    }
}

/// The section that says what was decided, and then those on its context.
fn reason_by_sections(document: &AdrDocument) -> Option<ReasonSpans> {
    let by_kind =
        [Term::Decision, Term::Summary, Term::Proposal].into_iter().map(|term| document.spans_of(term));
    let sections = by_kind.into_iter().find(|sections| !sections.is_empty())?;
    let (heading, main) = sections[0].clone();
    // "Decision: use Postgres" says what was decided, and a bare "Decision" says nothing.
    let says_more = heading.whole().label_and_value().is_some_and(|(_, value)| !value.text.is_empty());
    let mut in_order = vec![if says_more { main.clone() } else { heading.span.end..main.end }];

    let all = sections.into_iter().chain(document.spans_of(Term::Context));
    let used = merged_spans(all.map(|(_, span)| span).collect());
    in_order.extend(used.iter().flat_map(|span| without(span.clone(), [main.clone()])));
    Some(ReasonSpans { in_order, used })
}

/// All but the title and the metadata, with what is labelled "Decision" first.
fn reason_from_body(document: &AdrDocument) -> ReasonSpans {
    let title = document.title.map(|title| title.span.clone());
    let used = without(document.span.clone(), metadata(document).into_iter().chain(title));
    let Some(decision) = labelled_decision(document) else {
        return ReasonSpans { in_order: used.clone(), used };
    };
    let mut in_order: Vec<_> = used.iter().filter_map(|part| intersection(part, &decision)).collect();
    in_order.extend(used.iter().flat_map(|part| without(part.clone(), [decision.clone()])));
    ReasonSpans { in_order, used }
}

fn intersection(a: &Range<usize>, b: &Range<usize>) -> Option<Range<usize>> {
    let shared = a.start.max(b.start)..a.end.min(b.end);
    (!shared.is_empty()).then_some(shared)
}

/// The list of options, without the one that `why` opens by choosing, as in `Chosen option: "Redis", because`.
pub fn alternatives_of(document: &AdrDocument, why: &str) -> Vec<String> {
    let lines = document.sections(Term::Options).next().unwrap_or_default();
    let mut options: Vec<_> =
        lines.iter().filter(|line| line.list_depth == 1).map(|line| line.text.trim().to_owned()).collect();
    if let Some(rest) = Term::Chosen.strip(why) {
        let before_reason = from_each_word(rest)
            .find(|rest| Term::Because.opens(rest))
            .map_or(rest.len(), |reason| rest.len() - reason.len());
        let chosen = folded(&rest[..before_reason]);
        // An option may go on to describe itself, but "Redis Cluster" is not "Redis" while that is there too.
        let by_whole_name = options.iter().position(|option| folded(option) == chosen);
        let by_beginning =
            || options.iter().position(|option| folded(option).starts_with(&format!("{chosen} ")));
        if let Some(position) = by_whole_name.or_else(by_beginning) {
            options.remove(position);
        }
    }
    options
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
