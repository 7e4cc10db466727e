//! Finds the entries of a log: one file, such as `DECISIONS.md`, with a heading for each decision.

use std::ops::Range;

use super::date::date_in;
use super::document::{Document, names_a_section};
use super::line::Line;
use super::name::Code;
use super::status::statement_of;
use super::title::{has_subject, stated_title};
use super::vocabulary::Term;

pub struct LogEntry<'a> {
    pub document: Document<'a>,
    /// The heading that it is grouped under, such as a date or "Rejected".
    pub group: Option<&'a str>,
}

/// A heading with all that is under it.
struct Section<'a> {
    lines: &'a [Line],
    span: Range<usize>,
}

/// The file's entries, or none if it is not a log. `whole` is the file read as one record.
pub fn entries_of<'a>(whole: &Document<'a>, lines: &'a [Line], file_name: &str) -> Vec<LogEntry<'a>> {
    let is_numbered = Code::heading(file_name).is_some() || date_in(file_name).is_some();
    let is_named_log = [file_name, stated_title(whole).unwrap_or_default()].iter().any(|it| Term::LogName.occurs_in(it));
    let has_status = statement_of(whole).is_some_and(|it| !matches!(it.status, super::status::Status::AsWritten(_)));
    if is_numbered && (has_status || whole.has_decision() || !Term::LogName.occurs_in(file_name)) {
        return Vec::new();
    }
    let log = Log { markdown: whole.markdown };
    let sections = subsections(lines, whole.markdown.len());
    let mut entries = Vec::new();
    log.collect_marked(&sections, None, &mut entries);
    // The options of one record can look like entries, but then the record has a decision of its own.
    let outside_entries = |line: &Line| !entries.iter().any(|it: &LogEntry| it.document.span.contains(&line.span.start));
    let is_one_record = !Term::LogName.occurs_in(file_name)
        && (whole.sections(Term::Decision).next().is_some_and(|it| it.len() > 1 && outside_entries(it[0]))
            || statement_of(whole).is_some_and(|it| outside_entries(it.phrase.line)));
    match entries.len() {
        _ if is_one_record => Vec::new(),
        0 if is_named_log && !has_status && !whole.has_decision() => log.unmarked(sections),
        1 if entries[0].document.title.zip(whole.title).is_some_and(|(a, b)| std::ptr::eq(a, b)) => Vec::new(),
        1 if !is_named_log => Vec::new(),
        _ => entries,
    }
}

struct Log<'a> {
    markdown: &'a str,
}

impl<'a> Log<'a> {
    fn entry(&self, section: &Section<'a>, group: Option<&'a str>) -> LogEntry<'a> {
        LogEntry { document: Document::of_entry(self.markdown, section.span.clone(), section.lines), group }
    }

    /// Collects the sections that are marked as entries, at whatever depth, and the sections beside them.
    fn collect_marked(&self, sections: &[Section<'a>], group: Option<&'a str>, entries: &mut Vec<LogEntry<'a>>) {
        let mut found: Vec<(Vec<LogEntry>, Kind)> = Vec::new();
        for section in sections {
            let (heading, entry) = (&section.lines[0].text, self.entry(section, group));
            let mut inner = Vec::new();
            // Under a heading with a code, all is part of that entry.
            if !has_code(heading) {
                self.collect_marked(&subsections(&section.lines[1..], section.span.end), Some(heading), &mut inner);
            }
            let is_marked = is_marked_as_entry(&entry.document);
            let holds_entries = inner.iter().any(|it| it.document.title.is_some_and(|title| has_code(&title.text)));
            let is_group = names_a_section(heading) || Term::LogName.occurs_in(heading) || !has_subject(heading);
            if !inner.is_empty() && (!is_marked || is_group || holds_entries) {
                found.push((inner, Kind::Group));
            } else if !names_a_section(heading) && section.lines.len() > 1 {
                found.push((vec![entry], if is_marked { Kind::Marked } else { Kind::Unmarked }));
            }
        }
        // Where most headings are marked, one that is not is an entry too, if the others have no number that it lacks.
        let count = |wanted: Kind| found.iter().filter(|(_, kind)| *kind == wanted).count();
        let most_are_marked = count(Kind::Marked) >= 2 && count(Kind::Marked) > count(Kind::Unmarked);
        let has_number = |it: &LogEntry| it.document.title.is_some_and(|title| Code::heading(&title.text).is_some());
        let most_are_numbered = found.iter().filter(|(it, _)| has_number(&it[0])).count() * 2 > found.len();
        for (some, kind) in found {
            if kind != Kind::Unmarked || (most_are_marked && (has_number(&some[0]) || !most_are_numbered)) {
                entries.extend(some);
            }
        }
    }

    /// In a log whose entries have nothing but a heading: the highest level that has several.
    fn unmarked(&self, mut sections: Vec<Section<'a>>) -> Vec<LogEntry<'a>> {
        while let [only] = &sections[..] {
            let inner = subsections(&only.lines[1..], only.span.end);
            if inner.is_empty() {
                return Vec::new();
            }
            sections = inner;
        }
        let is_entry = |section: &&Section| section.lines.len() > 1 && !names_a_section(&section.lines[0].text);
        sections.iter().filter(is_entry).map(|section| self.entry(section, None)).collect()
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Group,
    Marked,
    Unmarked,
}

/// Whether it has a code such as `D-001` or a date in its heading, or has a status, a date or a decision.
fn is_marked_as_entry(entry: &Document) -> bool {
    let heading = entry.title.map_or("", |title| &title.text);
    let has_field = |term| entry.fields_labelled(term).next().is_some();
    has_code(heading) || date_in(heading).is_some() || has_field(Term::StatusLabel) || has_field(Term::DateLabel) || entry.has_decision()
}

/// A bare number is not enough, since the sections of one record are often numbered too.
fn has_code(heading: &str) -> bool {
    Code::heading(heading).is_some_and(|(code, _)| !code.prefix.is_empty())
}

/// The sections among `lines` that are not inside another. `end` is where the last of them ends in the file.
fn subsections(lines: &[Line], end: usize) -> Vec<Section<'_>> {
    let mut starts: Vec<usize> = Vec::new();
    for (at, line) in lines.iter().enumerate() {
        let Some(level) = line.heading_level() else { continue };
        if starts.last().is_none_or(|open| Some(level) <= lines[*open].heading_level()) {
            starts.push(at);
        }
    }
    let ends = starts.iter().skip(1).copied().chain([lines.len()]);
    let section = |(start, next): (&usize, usize)| Section {
        lines: &lines[*start..next],
        span: lines[*start].span.start..lines.get(next).map_or(end, |line| line.span.start),
    };
    starts.iter().zip(ends).map(section).collect()
}
