//! What a record says about itself, whether in front matter, a heading, a line, a bullet or a table.

use indexmap::IndexMap;

use super::outline::{Line, Outline};
use super::sections::{Section, Sections, is_status_label, label_of};
use super::status::{Relation, Status};
use super::words;

/// Lines of the form `label: value`, where a line's place may have given it its label.
pub struct Facts(Vec<Line>);

impl Facts {
    pub fn of(sections: &Sections) -> Self {
        let mut facts = front_matter(&sections.outline);
        facts.extend(with_labels_above(sections.lines_in(0..sections.next_heading(0))));
        for (heading, span) in sections.spans(Section::Metadata).chain(sections.spans(Section::Status)) {
            let label = Line::of(&label_of(&heading.text));
            facts.extend(heading.text.contains(':').then(|| Line::of(&heading.text)));
            for (at, line) in with_labels_above(sections.lines_in(span)).into_iter().enumerate() {
                // A sentence further down explains the status, and may mention any other.
                let is_remark = at > 0 && words(&line.own_words).len() > 8;
                facts.extend((!is_remark).then(|| line.labelled(&label)));
                facts.push(line);
            }
        }
        Facts(facts)
    }

    /// The value of the first fact with one of these labels.
    pub fn get(&self, labels: &[&str]) -> Option<&str> {
        let has_label = |line: &&Line| labels.contains(&&*label_of(&line.text));
        self.0
            .iter()
            .filter(has_label)
            .filter_map(|line| Some(line.text.split_once(':')?.1.trim()))
            .find(|value| !value.is_empty())
    }

    pub fn status(&self) -> Option<Status> {
        let states_status = |line: &&Line| {
            let label = label_of(&line.text);
            is_status_label(&label)
                || Relation::claimed_in(line).is_some_and(|(_, before)| is_about_itself(&before))
                || ["partly super", "partially super"].iter().any(|it| label.starts_with(it))
        };
        // Of several, the last is the latest, but nothing later makes a replaced record current.
        let statuses = self.0.iter().filter(states_status).filter_map(Status::stated_in);
        statuses.max_by_key(|it| (*it == Status::PartlySuperseded, *it == Status::Superseded))
    }

    /// Each claim that this record replaces another or is replaced, with the words that name the other.
    pub fn relations(&self, sections: &Sections) -> Vec<(Relation, Line)> {
        let in_links: Vec<_> = sections
            .spans(Section::Links)
            .flat_map(|(_, span)| with_labels_above(sections.lines_in(span)))
            .collect();
        let in_prose = sections.outline.lines.iter().filter(|line| {
            ["This ", "Supersedes"].iter().any(|it| line.text.starts_with(it))
                && line.text.contains("upersedes")
        });
        let claim = |line: &Line| {
            let (relation, before) = Relation::claimed_in(line)?;
            (is_about_itself(&before) || is_status_label(&label_of(&line.text)))
                .then(|| (relation, Relation::object_in(line)))
        };
        self.0.iter().chain(&in_links).chain(in_prose).filter_map(claim).collect()
    }
}

/// A label may stand alone, with its value on the next line or in a list below it.
fn with_labels_above(lines: &[Line]) -> Vec<Line> {
    let (mut labelled, mut label) = (Vec::new(), None::<(usize, &Line)>);
    for (at, line) in lines.iter().enumerate() {
        let name = words(&line.text).join(" ");
        if is_status_label(&name) || ["supersedes", "superseded by"].contains(&&*name) {
            label = Some((at, line));
            continue;
        }
        let is_value = |(label_at, label): &(usize, &Line)| {
            line.list_depth > label.list_depth || (at == label_at + 1 && !line.text.contains(':'))
        };
        label = label.filter(is_value);
        labelled.push(label.map_or_else(|| line.clone(), |(_, label)| line.labelled(label)));
    }
    labelled
}

fn front_matter(outline: &Outline) -> Vec<Line> {
    let Some((source, _)) = &outline.front_matter else { return Vec::new() };
    let lines: Vec<String> = match serde_saphyr::from_str::<IndexMap<String, serde_json::Value>>(source) {
        Ok(fields) => fields
            .iter()
            .map(|(key, value)| format!("{key}: {}", value.as_str().map_or(value.to_string(), str::to_owned)))
            .collect(),
        // Hugo's `key = "value"`, or something like `title: ADR-5: Queues`, which is common and is not YAML.
        Err(_) => source
            .lines()
            .filter_map(|line| line.split_once([':', '=']))
            .map(|(key, value)| format!("{key}: {}", value.trim().trim_matches(['"', '\''])))
            .collect(),
    };
    let as_markdown =
        |line: &String| Outline::of(line).lines.into_iter().next().filter(|it| !it.links.is_empty());
    lines.iter().map(|line| as_markdown(line).unwrap_or_else(|| Line::of(line))).collect()
}

/// Whether the words before "superseded" or "supersedes" leave this record as the subject.
fn is_about_itself(before: &[String]) -> bool {
    const OWN: &[&str] = &[
        "this", "adr", "decision", "record", "document", "is", "was", "has", "been", "now", "note",
        "warning", "it", "fully",
    ];
    before.iter().all(|word| OWN.contains(&&**word))
}
