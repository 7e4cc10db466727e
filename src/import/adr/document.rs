//! The parts of one record: its title, its head and its sections.
//!
//! The *head* is what comes before the first section of prose. It is where a record states facts about itself.

use std::ops::Range;

use super::field::{Labelled, fields_in, is_label, without_numbering};
use super::line::{Line, LineKind};
use super::status::is_banner_heading;
use super::vocabulary::{Term, is_one_of};

const SECTIONS: [Term; 9] = [
    Term::Notice,
    Term::Contents,
    Term::Links,
    Term::Decision,
    Term::Summary,
    Term::Proposal,
    Term::Context,
    Term::Options,
    Term::OtherSection,
];

pub struct AdrDocument<'a> {
    /// The text of the whole file, and the part of it that is this record.
    pub markdown: &'a str,
    pub span: Range<usize>,
    pub title: Option<&'a Line>,
    /// All lines but the front matter and the title.
    pub lines: Vec<&'a Line>,
    /// The level of its sections' headings.
    pub top_level: Option<usize>,
    /// How many of `lines` are the head.
    head_length: usize,
    /// Those of the front matter, of the head, and of later sections such as "Status", in that order.
    pub fields: Vec<Labelled<'a>>,
}

/// Whether a heading is one that many records have, such as "Context" or "Status".
pub fn names_a_section(heading: &str) -> bool {
    is_one_of(&SECTIONS, without_numbering(heading)) || is_label(heading)
}

/// Whether `line` is a heading with this meaning, such as "2. Decision: use Postgres" for [`Term::Decision`].
pub fn is_heading_of(term: Term, line: &Line) -> bool {
    let name = line.text.split([':', '：']).next().unwrap_or_default();
    line.heading_level().is_some() && term.is(without_numbering(name))
}

impl<'a> AdrDocument<'a> {
    pub fn of_file(markdown: &'a str, lines: &'a [Line]) -> Self {
        AdrDocument::new(markdown, 0..markdown.len(), lines, title_among(lines))
    }

    /// One entry of a log. `lines` starts with its heading.
    pub fn of_entry(markdown: &'a str, span: Range<usize>, lines: &'a [Line]) -> Self {
        AdrDocument::new(markdown, span, lines, Some(0))
    }

    fn new(markdown: &'a str, span: Range<usize>, all: &'a [Line], title: Option<usize>) -> Self {
        // Each heading starts a run of lines, which goes on to the next heading of any level.
        let runs: Vec<_> = all.chunk_by(|_, next| next.heading_level().is_none()).collect();
        let title = title.map(|at| &all[at]);
        let is_title = |line: &Line| title.is_some_and(|title| std::ptr::eq(title, line));
        let top_level = all.iter().filter(|line| !is_title(line)).filter_map(Line::heading_level).min();

        let (mut fields, mut head_lines) = (Vec::new(), 0);
        let mut in_head = true;
        for run in runs {
            let run_without_title = if is_title(&run[0]) { &run[1..] } else { run };
            let heading = run_without_title.first().filter(|line| line.heading_level().is_some());
            in_head &= heading.is_none() || belongs_to_head(run);
            if in_head {
                head_lines += run_without_title.iter().filter(|it| it.kind != LineKind::FrontMatter).count();
            }
            // A status deep inside other prose is that of something else, such as an option.
            let has_facts =
                has_label(&run[0]) || (is_heading_of(Term::Decision, &run[0]) && opens_with_facts(run));
            if in_head || (run[0].heading_level() == top_level && has_facts) {
                fields.extend(fields_in(run_without_title));
            }
        }
        let lines = all.iter().filter(|line| line.kind != LineKind::FrontMatter && !is_title(line)).collect();
        AdrDocument { markdown, span, title, lines, top_level, head_length: head_lines, fields }
    }

    pub fn head(&self) -> &[&'a Line] {
        &self.lines[..self.head_length]
    }

    pub fn fields_labelled(&self, term: Term) -> impl Iterator<Item = &Labelled<'a>> {
        self.fields.iter().filter(move |field| field.is(term))
    }

    /// Each section with this kind of heading, as the heading and the lines up to the next one of any level.
    pub fn sections(&self, term: Term) -> impl Iterator<Item = &[&'a Line]> {
        let runs = self.lines.chunk_by(|_, next| next.heading_level().is_none());
        runs.filter(move |run| is_heading_of(term, run[0]))
    }

    /// Where each section with this kind of heading is in the file, with its heading and its subsections.
    pub fn spans_of(&self, term: Term) -> Vec<(&'a Line, Range<usize>)> {
        let headings: Vec<_> = self.lines.iter().copied().filter(|it| it.heading_level().is_some()).collect();
        let mut spans: Vec<(&Line, Range<usize>)> = Vec::new();
        for (at, heading) in headings.iter().enumerate() {
            let is_subsection = spans.last().is_some_and(|(_, span)| span.contains(&heading.span.start));
            if !is_subsection && is_heading_of(term, heading) {
                let next = headings[at + 1..].iter().find(|it| it.heading_level() <= heading.heading_level());
                spans.push((heading, heading.span.start..next.map_or(self.span.end, |it| it.span.start)));
            }
        }
        spans
    }

    /// Whether it has a "Decision" section, or a line with that label.
    pub fn has_decision(&self) -> bool {
        self.sections(Term::Decision).next().is_some()
            || self.fields_labelled(Term::Decision).next().is_some()
    }
}

/// The first heading is the title, unless it is a section's or a banner.
fn title_among(lines: &[Line]) -> Option<usize> {
    let first = lines.iter().position(|line| line.heading_level().is_some())?;
    let heading = &lines[first];
    let level = heading.heading_level();
    let outranks_the_rest =
        lines[first + 1..].iter().all(|it| it.heading_level().is_none_or(|it| Some(it) > level));
    let has_title_field = fields_in(&lines[..first]).iter().any(|field| field.is(Term::TitleLabel));
    let is_log_title = outranks_the_rest && Term::LogName.is(&heading.text);
    let is_section =
        (names_a_section(&heading.text) && !is_log_title) || (has_title_field && !outranks_the_rest);
    (!is_section && !is_banner_heading(heading)).then_some(first)
}

/// Whether a run of lines under a heading has facts about the record, rather than prose.
fn belongs_to_head(run: &[Line]) -> bool {
    let heading = &run[0];
    has_label(heading)
        || is_one_of(&[Term::Notice, Term::Contents], &heading.text)
        || is_banner_heading(heading)
        || (!is_heading_of(Term::Context, heading) && opens_with_facts(run))
}

fn opens_with_facts(run: &[Line]) -> bool {
    run[1..].iter().take_while(|line| line.whole().label_and_value().is_some()).any(has_label)
}

fn has_label(line: &Line) -> bool {
    is_label(line.whole().label_and_value().map_or(&line.text, |(label, _)| label))
}
