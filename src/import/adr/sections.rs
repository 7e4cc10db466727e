//! What each part of a decision record is for, going by its heading.

use std::ops::Range;

use super::outline::{Heading, Line, Outline};
use super::words;

#[derive(Clone, Copy, PartialEq)]
pub enum Section {
    Decision,
    Context,
    Options,
    Status,
    /// Other facts about the record, such as its date or authors.
    Metadata,
    Links,
    Other,
}

impl Section {
    pub fn of(heading: &Heading) -> Section {
        let name = label_of(&heading.text);
        match &*name {
            "decision"
            | "decisions"
            | "decision outcome"
            | "the decision"
            | "proposed decision"
            | "decision and rationale" => Section::Decision,
            "background" | "problem" | "problem statement" | "motivation" | "rationale" | "justification"
            | "decision drivers" => Section::Context,
            _ if name.starts_with("context") => Section::Context,
            "considered options" | "options considered" => Section::Options,
            _ if is_status_label(&name) => Section::Status,
            "date" | "metadata" | "meta" | "deciders" | "authors" | "author" | "superseded by"
            | "supersedes" => Section::Metadata,
            "links" | "related" | "related decisions" | "references" | "more information" | "notes" => {
                Section::Links
            }
            _ => Section::Other,
        }
    }
}

/// What comes before a colon, in plain lower-case words and without its numbering.
pub fn label_of(text: &str) -> String {
    let words = words(text.split(':').next().unwrap_or_default());
    words
        .into_iter()
        .skip_while(|word| word.starts_with(|c: char| c.is_ascii_digit()))
        .collect::<Vec<_>>()
        .join(" ")
}

pub fn is_status_label(label: &str) -> bool {
    ["status", "state", "decision status", "current status", "adr status"].contains(&label)
}

pub struct Sections<'a> {
    pub text: &'a str,
    pub outline: Outline,
    has_title: bool,
    /// The kind of each heading but the title.
    kinds: Vec<Section>,
    /// Where the first section of prose starts.
    pub preamble_end: usize,
}

impl<'a> Sections<'a> {
    pub fn of(text: &'a str) -> Self {
        let outline = Outline::of(text);
        let has_titled_front_matter = outline
            .front_matter
            .as_ref()
            .is_some_and(|(fields, _)| fields.lines().any(|it| it.starts_with("title")));
        let has_title = outline.headings.first().filter(|it| !it.text.is_empty()).is_some_and(|first| {
            let outranks_the_rest = first.level == 1 && outline.headings[1..].iter().all(|it| it.level > 1);
            let names_a_section = Section::of(first) != Section::Other && !outranks_the_rest;
            !names_a_section && (first.level == 1 || !has_titled_front_matter)
        });
        let headings = &outline.headings[usize::from(has_title)..];
        let kinds: Vec<_> = headings.iter().map(Section::of).collect();
        let prose = headings
            .iter()
            .zip(&kinds)
            .find(|(_, kind)| !matches!(kind, Section::Status | Section::Metadata));
        let preamble_end = prose.map_or(text.len(), |(heading, _)| heading.span.start);
        Sections { text, outline, has_title, kinds, preamble_end }
    }

    pub fn title(&self) -> Option<&Heading> {
        self.outline.headings.first().filter(|_| self.has_title)
    }

    fn headings(&self) -> &[Heading] {
        &self.outline.headings[usize::from(self.has_title)..]
    }

    /// Where the first heading after `offset` starts, the title aside.
    pub fn next_heading(&self, offset: usize) -> usize {
        let headings = self.headings();
        headings
            .get(headings.partition_point(|it| it.span.start < offset))
            .map_or(self.text.len(), |it| it.span.start)
    }

    /// Sections of a kind, from the heading on. A status deep inside other prose is about something else.
    pub fn spans(&self, kind: Section) -> impl Iterator<Item = (&Heading, Range<usize>)> {
        let top = self.headings().iter().map(|heading| heading.level).min().unwrap_or(0);
        let is_prose = matches!(kind, Section::Decision | Section::Context | Section::Options);
        let headings = self
            .headings()
            .iter()
            .zip(&self.kinds)
            .filter(move |(_, own)| **own == kind)
            .map(|(heading, _)| heading);
        headings.filter(move |it| is_prose || it.level == top || it.span.start < self.preamble_end).map(
            move |it| {
                (it, it.span.start..if is_prose { it.section_end } else { self.next_heading(it.span.end) })
            },
        )
    }

    pub fn lines_in(&self, span: Range<usize>) -> &[Line] {
        let lines = &self.outline.lines;
        let at = |offset| lines.partition_point(|line| line.block.start < offset);
        &lines[at(span.start)..at(span.end)]
    }
}
