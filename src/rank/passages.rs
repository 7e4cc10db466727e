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
                // People ask what is blocked. Other types are words of too many questions and records.
                "type" => {
                    self.support.extend(member.as_str().filter(|word| word.eq_ignore_ascii_case("blocked")))
                }
                name if is_searched(name) => gather_strings(member, &mut self.support),
                _ => {}
            }
        }
    }
}

pub fn scan_entry(entry: &Entry, filter: &Filter, visit: &mut dyn FnMut(Spot, &Passage)) {
    let mut statement = |spot, kind: &str, text: Cow<str>| {
        if !is_placeholder(&text) {
            visit(spot, &Passage { text, support: vec![kind.into()] });
        }
    };
    if filter.admits_statement("summary") {
        statement(Spot::Summary, "", entry.summary());
    }
    for list in
        [List::Goals, List::Constraints].into_iter().filter(|list| filter.admits_statement(list.noun()))
    {
        for (at, (item, text)) in (0..).zip(entry.items(list).filter_map(|item| Some((item, item.text()?)))) {
            if !(filter.active_only && list.has_ticked_off(item)) {
                statement(Spot::Item(list, at), list.noun(), text);
            }
        }
    }
    let mut passage = Passage::default();
    for (at, note) in
        (0..).zip(entry.texts(List::Notes)).filter(|_| filter.admits_statement(List::Notes.noun()))
    {
        passage.text = note;
        visit(Spot::Item(List::Notes, at), &passage);
    }

    // Standing takes a pass over the whole log, so it is worked out only when it is asked for.
    let mut is_dead = Vec::new();
    if filter.active_only {
        let log = entry.log();
        is_dead.resize(log.len(), false);
        log.newest_first().for_each(|logged| is_dead[logged.position] = !logged.is_active());
    }
    let admits_all = *filter == Filter::default();
    for (position, record) in entry.records().enumerate() {
        if !admits_all && (is_dead.get(position) == Some(&true) || !filter.admits_fields(record)) {
            continue;
        }
        passage.read(record);
        visit(Spot::Record(position as u32), &passage);
    }
}

/// Whether a record's field holds someone's words. Those that ulc does not know are taken to.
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
        Kind::Array => node.items().for_each(|item| gather_strings(item, strings)),
        Kind::Object => node.members().for_each(|member| gather_strings(member, strings)),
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
    let first = parts.next().unwrap_or_default();
    [first].into_iter().chain(parts.map(|part| part.trim_start_matches(is_base64))).collect::<String>().into()
}
