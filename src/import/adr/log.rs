//! Finds the entries of a log: one file, such as `DECISIONS.md`, with a heading for each decision.

use std::ops::Range;

use super::date::date_in;
use super::document::{AdrDocument, names_a_section};
use super::line::Line;
use super::name::Code;
use super::status::{Status, statement_of};
use super::title::{has_subject, stated_title};
use super::vocabulary::Term;

/// A heading with all that is under it.
pub struct Section<'a> {
    pub heading: &'a str,
    pub document: AdrDocument<'a>,
    /// The heading that it is under, which may be a date or a status.
    pub group: Option<&'a str>,
    lines: &'a [Line],
}

#[derive(Default)]
pub struct DecisionLog<'a> {
    pub entries: Vec<Section<'a>>,
    /// The headings between the entries that are not entries themselves.
    pub other_headings: Vec<&'a str>,
}

/// The file as a log, if it is one. `whole` is the file read as one record.
pub fn read<'a>(whole: &AdrDocument<'a>, lines: &'a [Line], file_name: &str) -> Option<DecisionLog<'a>> {
    let has_log_name = Term::LogName.occurs_in(file_name);
    let is_called_log = has_log_name || stated_title(whole).is_some_and(|it| Term::LogName.occurs_in(it));
    let own_parts = status_and_decision_of(whole, is_called_log);

    // `0007-queues.md` is one record, whatever its headings. `2024-decisions.md` may be a log.
    let is_numbered = Code::heading(file_name).is_some() || date_in(file_name).is_some();
    if is_numbered && !(has_log_name && own_parts.is_empty()) {
        return None;
    }
    let log = marked_among(highest_sections(whole, lines));

    // `storage.md` may give each option a status, but then it has a decision of its own outside them.
    let is_in_an_entry =
        |line: &&Line| log.entries.iter().any(|it| it.document.span.contains(&line.span.start));
    if !has_log_name && !own_parts.iter().all(is_in_an_entry) {
        return None;
    }
    // `DECISIONS.md` may have nothing but a heading and a paragraph for each.
    if is_called_log && own_parts.is_empty() && log.has_few_marks() {
        return unmarked(whole, lines);
    }
    let fewest_entries = if is_called_log { 1 } else { 2 };
    (log.entries.len() >= fewest_entries).then_some(log)
}

/// The lines that would be the file's status and its "Decision" heading, if it were one record.
fn status_and_decision_of<'a>(whole: &AdrDocument<'a>, is_called_log: bool) -> Vec<&'a Line> {
    // In a log, a heading such as "Rejected" is a group of entries and not a banner.
    let is_group_heading = |line: &Line| {
        is_called_log && line.heading_level().is_some() && Status::of_group(&line.text).is_some()
    };
    let status =
        statement_of(whole).map(|statement| statement.phrase.line).filter(|line| !is_group_heading(line));
    let decision = whole.sections(Term::Decision).find(|lines| lines.len() > 1).map(|lines| lines[0]);
    status.into_iter().chain(decision).collect()
}

/// The file's sections, below its title if that stands over all of them.
fn highest_sections<'a>(whole: &AdrDocument<'a>, lines: &'a [Line]) -> Vec<Section<'a>> {
    let sections = subsections(whole.markdown, lines, whole.span.end, None);
    match &sections[..] {
        [title] if !title.is_numbered() => title.subsections(),
        _ => sections,
    }
}

impl DecisionLog<'_> {
    /// Whether so few headings are marked that the marks cannot be how this log tells its entries.
    fn has_few_marks(&self) -> bool {
        self.entries.len() < self.other_headings.len().max(1)
            && !self.entries.iter().any(Section::is_surely_entry)
    }
}

/// The sections that are marked as entries, at whatever depth, and those that stand among them.
fn marked_among(sections: Vec<Section<'_>>) -> DecisionLog<'_> {
    let marked = sections.iter().filter(|section| section.is_marked()).count();
    let most_are_marked = marked >= 2 && marked * 2 > sections.len();
    let most_are_numbered =
        sections.iter().filter(|section| section.is_numbered()).count() * 2 > sections.len();

    let mut log = DecisionLog::default();
    for section in sections {
        // All that is under a heading with a code is part of that entry.
        let inner =
            if section.has_code() { DecisionLog::default() } else { marked_among(section.subsections()) };
        let fits_its_neighbours = most_are_marked && (section.is_numbered() || !most_are_numbered);
        let is_entry = section.can_be_entry() && (section.is_marked() || fits_its_neighbours);
        if !inner.entries.is_empty() && (!is_entry || section.is_group_of(&inner)) {
            log.entries.extend(inner.entries);
            log.other_headings.extend(inner.other_headings);
        } else if is_entry {
            log.entries.push(section);
        } else {
            log.other_headings.push(section.heading);
        }
    }
    log
}

/// Where the entries of a log are not marked, they are the highest headings of which there are several.
fn unmarked<'a>(whole: &AdrDocument<'a>, lines: &'a [Line]) -> Option<DecisionLog<'a>> {
    let mut sections = highest_sections(whole, lines);
    while let [only] = &sections[..] {
        sections = only.subsections();
    }
    let mut log = DecisionLog::default();
    for section in sections {
        let is_group = Status::of_group(section.heading).is_some() && !section.subsections().is_empty();
        for section in if is_group { section.subsections() } else { vec![section] } {
            if section.can_be_entry() {
                log.entries.push(section);
            } else {
                log.other_headings.push(section.heading);
            }
        }
    }
    (!log.entries.is_empty()).then_some(log)
}

impl<'a> Section<'a> {
    fn subsections(&self) -> Vec<Section<'a>> {
        subsections(self.document.markdown, &self.lines[1..], self.document.span.end, Some(self.heading))
    }

    fn can_be_entry(&self) -> bool {
        !names_a_section(self.heading)
            && Status::of_group(self.heading).is_none()
            && (self.lines.len() > 1 || self.has_code())
    }

    /// Whether its heading has a code or a date, or it has a status, a date or a decision.
    fn is_marked(&self) -> bool {
        let has_field = |term| self.document.fields_labelled(term).next().is_some();
        self.has_code()
            || date_in(self.heading).is_some()
            || [Term::StatusLabel, Term::DateLabel].into_iter().any(has_field)
            || self.document.has_decision()
    }

    pub fn is_surely_entry(&self) -> bool {
        self.has_code() || statement_of(&self.document).is_some()
    }

    fn is_numbered(&self) -> bool {
        Code::heading(self.heading).is_some()
    }

    /// Such as `D-001`. A bare number is not enough, since the sections of one record are often numbered too.
    fn has_code(&self) -> bool {
        Code::heading(self.heading).is_some_and(|(code, _)| !code.prefix.is_empty())
    }

    /// Whether it only gathers the entries under it, as the heading of a day or of a topic does.
    fn is_group_of(&self, inner: &DecisionLog) -> bool {
        // Its own text would come before its first subsection.
        let has_own_text = self.lines[1].heading_level().is_none();
        !has_subject(self.heading)
            || Term::LogName.occurs_in(self.heading)
            || (!self.is_numbered() && inner.entries.iter().any(Section::has_code))
            || (!has_own_text && inner.other_headings.is_empty())
    }
}

/// The sections among `lines` that are not inside another. `end` is where the last of them ends in the file.
fn subsections<'a>(
    markdown: &'a str,
    lines: &'a [Line],
    end: usize,
    group: Option<&'a str>,
) -> Vec<Section<'a>> {
    let mut starts: Vec<usize> = Vec::new();
    for (at, line) in lines.iter().enumerate().filter(|(_, line)| line.heading_level().is_some()) {
        if starts.last().is_none_or(|open| line.heading_level() <= lines[*open].heading_level()) {
            starts.push(at);
        }
    }
    let next_starts = starts.iter().skip(1).copied().chain([lines.len()]);
    let section = |(start, next): (&usize, usize)| {
        let span: Range<usize> =
            lines[*start].span.start..lines.get(next).map_or(end, |line| line.span.start);
        let lines = &lines[*start..next];
        Section {
            heading: &lines[0].text,
            document: AdrDocument::of_entry(markdown, span, lines),
            group,
            lines,
        }
    };
    starts.iter().zip(next_starts).map(section).collect()
}
