//! A label with its value, whichever way the two are laid out.

use super::line::{Line, LineKind, Phrase};
use super::vocabulary::{Term, is_one_of, opening, skip};

/// The labels of facts about a record, as opposed to the parts of its argument.
const LABELS: [Term; 6] = [
    Term::StatusLabel,
    Term::StateLabel,
    Term::DateLabel,
    Term::UpdatedLabel,
    Term::TitleLabel,
    Term::OtherLabel,
];

pub struct Labelled<'a> {
    pub label: &'a str,
    /// The line that has the label.
    pub line: &'a Line,
    /// What follows the label on its line. If nothing does: the lines under it.
    pub values: Vec<Phrase<'a>>,
}

pub fn is_label(text: &str) -> bool {
    is_one_of(&LABELS, without_numbering(text)) || is_link_label(text)
}

/// "Supersedes" or "Superseded by".
pub fn is_link_label(text: &str) -> bool {
    let by = Term::Superseded.strip(skip(&[Term::Partly], text));
    by.is_some_and(|rest| Term::By.is(rest)) || Term::Replaces.is(text)
}

/// `2.1 Context` as `Context`.
pub fn without_numbering(heading: &str) -> &str {
    heading.trim_start_matches(|c: char| !c.is_alphabetic())
}

impl Labelled<'_> {
    pub fn is(&self, term: Term) -> bool {
        term.is(without_numbering(self.label))
    }
}

/// The fields among `lines`, which follow each other in the file.
pub fn fields_in(lines: &[Line]) -> Vec<Labelled<'_>> {
    let mut fields = Vec::new();
    for (at, line) in lines.iter().enumerate() {
        if is_label(&line.text) {
            let values = lines_under(line, &lines[at + 1..]).iter().map(Line::whole).collect();
            fields.push(Labelled { label: &line.text, line, values });
            continue;
        }
        for (label, value) in parts_of(line).into_iter().filter_map(Phrase::label_and_value) {
            fields.push(Labelled { label, line, values: vec![value] });
        }
    }
    fields
}

/// The values of a label that stands alone: a heading's section, a list below it, or else the next line.
fn lines_under<'a>(label: &Line, below: &'a [Line]) -> &'a [Line] {
    let count_while = |is_value: &dyn Fn(&Line) -> bool| {
        below.iter().take_while(|line| line.heading_level().is_none() && is_value(line)).count()
    };
    let count = match label.kind {
        LineKind::FrontMatter => 0,
        LineKind::Heading(_) => count_while(&|_| true),
        _ if below.first().is_some_and(|next| next.list_depth > label.list_depth) => {
            count_while(&|line| line.list_depth > label.list_depth)
        }
        _ => below
            .first()
            .map_or(0, |next| usize::from(next.heading_level().is_none() && !next.text.contains(':'))),
    };
    &below[..count]
}

/// One line may have several fields, as in `Date: 2021-03-04 | Status: Rejected`.
fn parts_of(line: &Line) -> Vec<Phrase<'_>> {
    let opens_field = |rest: &str| {
        let Some(rest) = rest.strip_prefix(' ').filter(|rest| rest.starts_with(char::is_alphabetic)) else {
            return false;
        };
        opening(&LABELS, rest).is_some_and(|(_, after)| after.starts_with([':', '：']))
    };
    if line.kind == LineKind::FrontMatter || line.text.matches([':', '：']).nth(1).is_none() {
        return vec![line.whole()];
    }
    // In prose, only a divider can lead to a field. A word never does, since "Review date" is one label.
    let is_all_fields = opens_field(&format!(" {}", line.text));
    let ends_part =
        |end: char| "|·•".contains(end) || (is_all_fields && (!end.is_alphabetic() || line.bold.len() > 1));
    line.whole().split_after(|end, rest| ends_part(end) && opens_field(rest)).collect()
}
