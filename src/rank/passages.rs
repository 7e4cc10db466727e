//! The parts of an entry that are searched.

use std::borrow::Cow;

use crate::json::{Kind, Node};
use crate::model::{Entry, Filter, List, Record, is_placeholder};

/// Where in its entry a passage is. Later in the order is, on the whole, newer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Spot {
    Summary,
    /// By its place in [`Entry::texts`].
    Item(List, u32),
    /// By its place in [`Entry::records`].
    Record(u32),
}

#[derive(Default)]
pub struct Passage<'a> {
    pub text: Cow<'a, str>,
    /// Reasons, alternatives, tags and the like, which count for less.
    support: Vec<Cow<'a, str>>,
}

impl<'a> Passage<'a> {
    pub fn support(&self) -> impl Iterator<Item = &str> {
        self.support.iter().map(|part| &**part)
    }

    fn read(&mut self, record: Record<'a>) {
        self.text = "".into();
        self.support.clear();
        for member in record.node().members() {
            match &*member.key() {
                "text" => self.text = member.text().unwrap_or_default(),
                // People ask what is blocked. The names of the other types would match too many records.
                "type" => {
                    self.support.extend(member.as_str().filter(|word| word.eq_ignore_ascii_case("blocked")))
                }
                name if is_searched(name) => gather_strings(member, &mut self.support),
                _ => {}
            }
        }
    }
}

/// Visits each passage of `entry` that `filter` admits.
pub fn scan_entry(entry: &Entry, filter: &Filter, visit: &mut dyn FnMut(Spot, &Passage)) {
    if filter.admits_statement("summary") {
        visit_statement(Spot::Summary, "", entry.summary(), visit);
    }
    scan_list(entry, List::Goals, filter, visit);
    scan_list(entry, List::Constraints, filter, visit);
    if filter.admits_statement(List::Notes.noun()) {
        for (at, text) in (0..).zip(entry.texts(List::Notes)) {
            visit(Spot::Item(List::Notes, at), &Passage { text, support: Vec::new() });
        }
    }
    scan_records(entry, filter, visit);
}

fn scan_list(entry: &Entry, list: List, filter: &Filter, visit: &mut dyn FnMut(Spot, &Passage)) {
    if !filter.admits_statement(list.noun()) {
        return;
    }
    let items = entry.items(list).filter_map(|item| Some((item, item.text()?)));
    for (at, (item, text)) in (0..).zip(items) {
        if filter.active_only && list.has_ticked_off(item) {
            continue;
        }
        visit_statement(Spot::Item(list, at), list.noun(), text, visit);
    }
}

/// The `noun` is searched too, so that a question about goals finds them.
fn visit_statement(spot: Spot, noun: &str, text: Cow<str>, visit: &mut dyn FnMut(Spot, &Passage)) {
    if !is_placeholder(&text) {
        visit(spot, &Passage { text, support: vec![noun.into()] });
    }
}

fn scan_records(entry: &Entry, filter: &Filter, visit: &mut dyn FnMut(Spot, &Passage)) {
    // Standing takes a pass over the whole log, so it is worked out only when it is asked for.
    let mut has_ended = Vec::new();
    if filter.active_only {
        let log = entry.log();
        has_ended.resize(log.len(), false);
        for logged in log.newest_first() {
            has_ended[logged.position] = !logged.is_active();
        }
    }
    let admits_all = *filter == Filter::default();
    let mut passage = Passage::default();
    for (position, record) in entry.records().enumerate() {
        if !admits_all && (has_ended.get(position) == Some(&true) || !filter.admits_fields(record)) {
            continue;
        }
        passage.read(record);
        visit(Spot::Record(position as u32), &passage);
    }
}

/// Whether a record's field holds someone's words. A field that ulc does not know is assumed to.
#[inline]
pub fn is_searched(field: &str) -> bool {
    !matches!(
        field,
        "id" | "at"
            | "type"
            | "agent"
            | "model"
            | "session"
            | "severity"
            | "confidence"
            | "docs"
            | "supersedes"
            | "resolves"
            | "source"
            | "source_dir"
            | "branch"
            | "ordered_at"
            | "retired_kind"
            | "retired_as"
            | "noted_at"
    )
}

fn gather_strings<'a>(node: Node<'a>, strings: &mut Vec<Cow<'a, str>>) {
    match node.kind() {
        Kind::Array => {
            for item in node.items() {
                gather_strings(item, strings);
            }
        }
        Kind::Object => {
            for member in node.members() {
                gather_strings(member, strings);
            }
        }
        _ => strings.extend(node.as_str().map(without_embedded_data)),
    }
}

/// An embedded image has every short word in it somewhere, and means nothing.
fn without_embedded_data(text: Cow<str>) -> Cow<str> {
    const MARK: &str = ";base64,";
    if text.len() <= 1_000 || !text.contains(MARK) {
        return text;
    }
    let is_base64 = |c: char| c.is_ascii_alphanumeric() || "+/=".contains(c);
    let mut parts = text.split(MARK);
    let mut kept = parts.next().unwrap_or_default().to_owned();
    for after_mark in parts {
        kept.push_str(after_mark.trim_start_matches(is_base64));
    }
    kept.into()
}
