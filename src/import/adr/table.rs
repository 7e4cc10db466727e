//! A table as lines of the form `label: value`.

use super::date::date_in;
use super::field::is_label;
use super::line::Line;
use super::vocabulary::{Term, is_one_of};

/// `rows` starts with the table's head.
pub fn lines_of(rows: Vec<Vec<Line>>) -> Vec<Line> {
    let Some((head, body)) = rows.split_first() else { return Vec::new() };
    let has_labels_across = head.iter().skip(1).any(|cell| is_label(&cell.text));
    if !has_labels_across {
        return rows.iter().filter_map(|row| Some(labelled(row.first()?, row.get(1)?))).collect();
    }
    // Any other table of several rows lists other things, such as reviewers, each with a status of its own.
    let is_history = is_one_of(&[Term::DateLabel, Term::StatusLabel], &head[0].text);
    if body.len() > 1 && !is_history {
        return Vec::new();
    }
    let latest = body.iter().max_by_key(|row| row.iter().find_map(|cell| date_in(&cell.text)));
    head.iter().zip(latest.into_iter().flatten()).map(|(label, value)| labelled(label, value)).collect()
}

fn labelled(label: &Line, value: &Line) -> Line {
    let mut line = Line { text: label.text.trim_end_matches([':', ' ']).to_owned(), ..Line::default() };
    line.append(": ", value);
    line
}
