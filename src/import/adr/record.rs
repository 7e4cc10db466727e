//! Reads a file into its records, or says why it has none.

use chrono::NaiveDate;
use foldhash::HashMap;

use super::claim::{Claim, claims_of};
use super::date::{ambiguous_date_of, date_of, month_of};
use super::document::AdrDocument;
use super::doubts::Doubt;
use super::file_kind::{NoRecord, is_blank_form, is_called_page, is_page, is_template, is_titled_template};
use super::log::{self, DecisionLog};
use super::name::Code;
use super::place::{AdrPlace, folder_of, own_name, slug};
use super::prose::{alternatives_of, prose_of};
use super::status::{Status, statements_of};
use super::title::{stated_title, title_of};
use super::vocabulary::{Term, folded, words};
use super::{markup, outline};

/// One decision record.
pub struct Adr {
    pub(super) place: AdrPlace,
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
    pub(super) doubts: Vec<Doubt>,
    pub(super) stated_status: Option<Status>,
    pub(super) claims: Vec<Claim>,
    /// Whether it has a number, a date, a status or a decision, which a supporting page does not.
    pub(super) has_marks_of_record: bool,
    /// The folded words of its path, title and labels. Among them is what it calls records, such as "RFC".
    own_words: Vec<String>,
}

/// What a file holds.
#[derive(Default)]
pub struct FileContents {
    pub adrs: Vec<Adr>,
    /// In a log, the headings that are not those of decisions.
    pub other_headings: Vec<String>,
}

/// `file` is its name within the collection.
pub fn contents_of(file: &str, text: &str) -> Result<FileContents, NoRecord> {
    let markdown = markup::as_markdown(file, text);
    if markdown.trim().is_empty() {
        return Err(NoRecord::Empty);
    }
    let lines = outline::lines_of(&markdown);
    let whole = AdrDocument::of_file(&markdown, &lines);
    if is_template(&whole, file) {
        return Err(NoRecord::Template);
    }
    // The sections of a README or an index look like the entries of a log, unless those are plainly marked.
    let is_log = |log: &DecisionLog| {
        !is_called_page(&whole, file) || log.entries.iter().filter(|it| it.is_surely_entry()).count() >= 2
    };
    if let Some(log) = log::read(&whole, &lines, own_name(file)).filter(is_log) {
        return Ok(contents_of_log(file, log));
    }
    let mut adr = Adr::read(
        &whole,
        AdrPlace { file: file.to_owned(), anchor: None },
        folder_of(file).rsplit('/').next(),
    );
    if Term::LogName.is(own_name(file)) && !adr.has_marks_of_record {
        adr.doubts.push(Doubt::LogWithoutHeadings);
    }
    if is_page(&whole, &adr) {
        return Err(NoRecord::Page);
    }
    Ok(FileContents { adrs: vec![adr], other_headings: Vec::new() })
}

fn contents_of_log(file: &str, log: DecisionLog) -> FileContents {
    let other_headings = log.other_headings.into_iter().filter(|heading| !Term::Contents.is(heading));
    let mut contents =
        FileContents { adrs: Vec::new(), other_headings: other_headings.map(String::from).collect() };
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
        let place = AdrPlace { file: file.to_owned(), anchor: Some(anchor) };
        contents.adrs.push(Adr::read(&entry.document, place, entry.group));
    }
    contents
}

impl Adr {
    /// `group` is the name of its folder, or the heading above it in a log.
    fn read(document: &AdrDocument, place: AdrPlace, group: Option<&str>) -> Adr {
        let (heading, group) = (stated_title(document).unwrap_or_default(), group.unwrap_or_default());
        let file_name = place.anchor.is_none().then(|| own_name(&place.file));
        // A file's title may mention any date, but a log's headings are where its dates are kept.
        let (date, status_of_group) = match file_name {
            Some(name) => (date_of(document, &[name]), Status::of_folder(group)),
            None => (date_of(document, &[heading, group]), Status::of_group(group)),
        };
        let code = file_name.into_iter().chain([heading]).find_map(Code::heading).map(|(code, _)| code);
        let statements: Vec<_> = statements_of(document).collect();
        let mut statuses = statements.iter().map(|it| it.status.clone()).chain(status_of_group);
        let stated_status = statuses.next();

        let mut doubts = Vec::new();
        if date.is_none() {
            doubts.extend(ambiguous_date_of(document).map(|date| Doubt::AmbiguousDate(date.to_owned())));
        }
        if stated_status == Some(Status::Accepted) {
            doubts.extend(statuses.find(Status::has_ended).map(Doubt::AlsoMarked));
        }
        let prose = prose_of(document);
        let why = prose.why.as_deref().unwrap_or_default();
        let labels = document.fields.iter().map(|field| field.label);
        Adr {
            title: title_of(document, file_name, why),
            alternatives: alternatives_of(document, why),
            claims: claims_of(document, statements.first().map(|it| it.phrase)),
            has_marks_of_record: code.is_some()
                || date.is_some()
                || !statements.is_empty()
                || document.has_decision(),
            other_anchors: document.title.map(|title| title.anchors.clone()).unwrap_or_default(),
            own_words: labels.chain([&*place.file, heading]).flat_map(words).map(folded).collect(),
            why: prose.why,
            details: prose.details,
            month: month_of(document),
            date,
            stated_status,
            doubts,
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
