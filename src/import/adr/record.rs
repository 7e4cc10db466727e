//! Reads a file into its records, or says why it has none.

use chrono::NaiveDate;
use foldhash::HashMap;

use super::claim::{Claim, claims_of};
use super::date::{ambiguous_date_of, date_of, month_of};
use super::document::Document;
use super::log::{self, Log};
use super::name::Code;
use super::place::{Place, file_stem, folder_of, own_name, slug};
use super::prose::{alternatives_of, prose_of};
use super::status::{Status, statement_of};
use super::title::{has_subject, stated_title, subject_of_file, title_of};
use super::vocabulary::{Term, folded, words};
use super::{markup, outline};

/// One decision record.
pub struct Adr {
    pub(super) place: Place,
    /// Other names by which a link can point at an entry of a log.
    pub(super) other_anchors: Vec<String>,
    pub(super) code: Option<Code>,
    pub title: String,
    pub why: Option<String>,
    pub details: Option<String>,
    pub(super) alternatives: Vec<String>,
    pub(super) date: Option<NaiveDate>,
    /// The first day of its month, if the date has no day.
    pub(super) month: Option<NaiveDate>,
    pub(super) ambiguous_date: Option<String>,
    pub(super) stated_status: Option<Status>,
    pub(super) claims: Vec<Claim>,
    /// Whether it has a number, a date, a status or a decision, which a supporting page does not.
    pub(super) has_marks_of_record: bool,
    /// The folded words of its path, title and labels. Among them is what it calls records, such as "RFC".
    own_words: Vec<String>,
}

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

/// What a file holds.
#[derive(Default)]
pub struct Contents {
    pub adrs: Vec<Adr>,
    /// In a log, the headings that are not those of decisions.
    pub other_headings: Vec<String>,
}

/// `file` is its name within the collection.
pub fn contents_of(file: &str, text: &str) -> Result<Contents, NoRecord> {
    let markdown = markup::as_markdown(file, text);
    if markdown.trim().is_empty() {
        return Err(NoRecord::Empty);
    }
    let lines = outline::lines_of(&markdown);
    let whole = Document::of_file(&markdown, &lines);
    if is_template(&whole, file) {
        return Err(NoRecord::Template);
    }
    // A README's one section on statuses is no log.
    let fewest_entries = if Term::PageName.is(file_stem(file)) { 2 } else { 1 };
    if let Some(log) =
        log::read(&whole, &lines, own_name(file)).filter(|log| log.entries.len() >= fewest_entries)
    {
        return Ok(contents_of_log(file, log));
    }
    let adr =
        Adr::read(&whole, Place { file: file.to_owned(), anchor: None }, folder_of(file).rsplit('/').next());
    if is_page(&whole, &adr) {
        return Err(NoRecord::Page);
    }
    Ok(Contents { adrs: vec![adr], other_headings: Vec::new() })
}

fn contents_of_log(file: &str, log: Log) -> Contents {
    let other_headings = log.other_headings.into_iter().filter(|heading| !Term::Contents.is(heading));
    let mut contents =
        Contents { adrs: Vec::new(), other_headings: other_headings.map(String::from).collect() };
    let mut namesakes: HashMap<String, usize> = HashMap::default();
    for entry in log.entries {
        if is_blank_form(entry.heading) || is_titled_template(entry.heading) {
            contents.other_headings.push(entry.heading.to_owned());
            continue;
        }
        let earlier = namesakes.entry(slug(entry.heading)).or_default();
        let anchor =
            if *earlier == 0 { slug(entry.heading) } else { format!("{}-{earlier}", slug(entry.heading)) };
        *earlier += 1;
        let place = Place { file: file.to_owned(), anchor: Some(anchor) };
        contents.adrs.push(Adr::read(&entry.document, place, entry.group));
    }
    contents
}

impl Adr {
    /// `group` is the name of its folder, or the heading above it in a log.
    fn read(document: &Document, place: Place, group: Option<&str>) -> Adr {
        let file_name = place.anchor.is_none().then(|| own_name(&place.file));
        let heading = stated_title(document).unwrap_or_default();
        let (statement, prose) = (statement_of(document), prose_of(document));
        let why = prose.why.as_deref().unwrap_or_default();
        let code = file_name.into_iter().chain([heading]).find_map(Code::heading).map(|(code, _)| code);
        // A file's title may mention any date, but a log's headings are where its dates are kept.
        let date =
            date_of(document, &file_name.map_or(vec![heading, group.unwrap_or_default()], |name| vec![name]));
        let labels = document.fields.iter().map(|field| field.label);
        Adr {
            title: title_of(document, file_name, why),
            alternatives: alternatives_of(document, why),
            claims: claims_of(document, statement.as_ref().map(|it| it.phrase)),
            has_marks_of_record: code.is_some()
                || date.is_some()
                || statement.is_some()
                || document.has_decision(),
            stated_status: statement.map(|it| it.status).or_else(|| Status::of_group(group?)),
            ambiguous_date: if date.is_none() { ambiguous_date_of(document).map(String::from) } else { None },
            other_anchors: document.title.map(|title| title.anchors.clone()).unwrap_or_default(),
            own_words: labels.chain([&*place.file, heading]).flat_map(words).map(folded).collect(),
            why: prose.why,
            details: prose.details,
            date,
            month: month_of(document),
            code,
            place,
        }
    }

    /// A record that states no status counts as accepted.
    pub(super) fn status(&self) -> Status {
        self.stated_status.clone().unwrap_or(Status::Accepted)
    }

    pub(super) fn cites(&self, url: &str) -> bool {
        [&self.why, &self.details].into_iter().flatten().any(|text| text.contains(url))
    }

    /// Whether a code with this prefix would, for this record, be that of another record.
    pub(super) fn uses_prefix(&self, prefix: &str) -> bool {
        words(prefix).all(|word| Term::Generic.is(word) || self.own_words.iter().any(|own| own == word))
    }
}

fn is_template(document: &Document, file: &str) -> bool {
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

fn is_titled_template(title: &str) -> bool {
    Term::Template.occurs_in(title) && !has_subject(title)
}

/// Whether a title is a placeholder, as `{short title}` and `ADR-XXX: Title` are.
fn is_blank_form(title: &str) -> bool {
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

fn is_page(document: &Document, adr: &Adr) -> bool {
    let is_record = adr.stated_status.is_some() || document.has_decision();
    let file = &adr.place.file;
    if Term::PageName.is(&subject_of_file(file_stem(file))) {
        // Some collections give each record a numbered folder, with the record as its README.
        return !(is_record && own_name(file).contains(|c: char| c.is_ascii_digit()));
    }
    let links_to_document =
        |line: &&&super::line::Line| line.links.iter().any(|link| crate::model::is_document_name(&link.url));
    let is_mostly_links = document.lines.len() > 2
        && document.lines.iter().filter(links_to_document).count() * 3 > document.lines.len() * 2;
    is_mostly_links && !is_record
}
