//! Tells the templates and index pages of a collection from its records.

use super::Adr;
use super::date::date_of;
use super::document::AdrDocument;
use super::line::Line;
use super::name::Code;
use super::place::{file_stem, folder_of, own_name};
use super::title::{has_subject, stated_title, subject_of_file};
use super::vocabulary::{Term, words};
use crate::model::is_document_name;

/// Why a file has no record.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NoRecord {
    Template,
    Page,
    /// A file with no mark of a record, among records that have them.
    SupportingPage,
    Empty,
}

impl NoRecord {
    pub fn described(self) -> &'static str {
        match self {
            NoRecord::Template => "a template",
            NoRecord::Page => "an index page or a guide",
            NoRecord::SupportingPage => "a page with no number, date, status or decision",
            NoRecord::Empty => "empty",
        }
    }
}

pub fn is_template(document: &AdrDocument, file: &str) -> bool {
    let name = own_name(file);
    let is_numbered = Code::heading(name).is_some_and(|(code, _)| code.number > 0);
    let has_subject_in_name =
        words(&subject_of_file(name)).any(|word| !Term::Template.is(word)) && has_subject(name);
    let is_filed_as_template = folder_of(file).split('/').any(|folder| Term::Template.is(folder));
    let is_called_template = Term::Template.occurs_in(name);
    let title = stated_title(document).unwrap_or_default();
    let has_subject = has_subject_in_name || (is_numbered && has_subject(title));
    // "0007-use-a-template" is a decision about one.
    ((is_called_template || is_titled_template(title)) && !has_subject)
        || ((is_called_template || is_filed_as_template)
            && !is_numbered
            && date_of(document, &[name]).is_none())
        || is_blank_form(title)
}

pub fn is_titled_template(title: &str) -> bool {
    Term::Template.occurs_in(title) && !has_subject(title)
}

/// Whether a title is a placeholder, as `{short title}` and `ADR-XXX: Title` are.
pub fn is_blank_form(title: &str) -> bool {
    let is_in_brackets = [('{', '}'), ('[', ']'), ('<', '>')].iter().any(|(open, close)| {
        title.strip_circumfix(*open, *close).is_some_and(|inside| !inside.contains(*close))
    });
    let is_blank_number = |word: &str| {
        word.len() >= 3
            && word.trim_start_matches('0').chars().all(|c| matches!(c, 'X' | 'N'))
            && !word.ends_with('0')
    };
    is_in_brackets || words(title).take(2).any(is_blank_number)
}

/// Whether its name is one such as `README`, or its title ends in a word such as "Index".
pub fn is_called_page(document: &AdrDocument, file: &str) -> bool {
    let title = stated_title(document).unwrap_or_default();
    let is_index_of_records =
        words(title).last().is_some_and(|it| Term::Contents.is(it)) && Term::Generic.occurs_in(title);
    is_index_of_records || Term::PageName.is(&subject_of_file(file_stem(file)))
}

pub fn is_page(document: &AdrDocument, adr: &Adr) -> bool {
    let is_record = adr.stated_status.is_some() || document.has_decision();
    if is_called_page(document, &adr.place.file) {
        // Some collections give each record a numbered folder, with the record as its README.
        return !(is_record && own_name(&adr.place.file).contains(|c: char| c.is_ascii_digit()));
    }
    let links_to_document = |line: &Line| line.links.iter().any(|link| is_document_name(&link.url));
    let with_links = document.lines.iter().filter(|line| links_to_document(line)).count();
    !is_record && document.lines.len() > 2 && with_links * 3 > document.lines.len() * 2
}
