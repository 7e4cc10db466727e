//! The numbered list of hits that `ulc recall` prints, and `ulc ask` when it has no answer.

use ulc::model::{Record, RecordType, Standing};
use ulc::rank::Ranker;
use ulc::recall::{Focus, Found, Hit, Subject, telling_fields};

use crate::cli::ui::{BOLD, CYAN, DIM, PLAIN, Page};

const MARGIN: &str = "    ";
const TEXT_BYTES: usize = 400;
const REASON_BYTES: usize = 240;
/// How many of a record's fields are shown besides its text.
const MOST_FIELDS: usize = 3;

pub fn draw_hits(mut page: Page, found: &Found, hits: &[Hit]) -> Page {
    for (number, hit) in (1..).zip(hits) {
        if number > 1 {
            page.put(PLAIN, "\n");
        }
        page.put(DIM, &format!("{number:>2}. "));
        draw_hit(&mut page, hit, &found.ranker);
    }
    page
}

fn draw_hit(page: &mut Page, hit: &Hit, ranker: &Ranker) {
    let marks = |line: &str| ranker.highlights(line);
    let focus = Focus::on(hit, ranker);
    let (text, standing) = match &hit.subject {
        Subject::Statement(statement) => (statement.text.clone(), statement.standing),
        Subject::Record { logged, .. } => (logged.record.text(), logged.standing),
    };
    let text = focus.best_stretch(&page.field("text", &text), TEXT_BYTES);
    page.wrap_marked(MARGIN, if standing == Standing::Active { BOLD } else { DIM }, &text, marks);
    if let Subject::Record { logged, current } = &hit.subject {
        let fields = telling_fields(logged.record, &["why"], Some(&focus), &mut page.redactor);
        for (name, value) in fields.iter().take(MOST_FIELDS) {
            let line = format!("{name}: {}", focus.best_stretch(&page.field(name, value), REASON_BYTES));
            page.put(DIM, MARGIN).wrap_marked(MARGIN, PLAIN, &line, marks);
        }
        if let Some(current) = current {
            draw_what_ended_it(page, *current, standing);
        }
    }
    draw_footer(page, hit, standing);
}

fn draw_what_ended_it(page: &mut Page, current: Record, standing: Standing) {
    // A retirement's text only repeats what it ended, so its reason is shown instead.
    let (verb, said) = match current.record_type() {
        Some(RecordType::Retired) => ("retired", current.why().unwrap_or("no reason given".into())),
        _ => (standing.word(), current.text()),
    };
    let line = format!("{verb} by {}: {}", current.id(), page.short(&said, REASON_BYTES));
    page.put(DIM, MARGIN).wrap(MARGIN, CYAN, &line);
}

/// The project, date, kind, standing and id.
fn draw_footer(page: &mut Page, hit: &Hit, standing: Standing) {
    let mut parts = vec![page.short(&hit.entry.project(), 60)];
    match &hit.subject {
        Subject::Statement(statement) => parts.push(statement.kind.to_owned()),
        Subject::Record { logged, .. } => {
            let record = logged.record;
            let label = record.label().map(|label| format!(" ({label})")).unwrap_or_default();
            parts.extend(record.date());
            parts.push(record.kind() + &label);
        }
    }
    parts.push(standing.word().into());
    parts.push(hit.id().into());
    let footer = page.short(&parts.join(" · "), TEXT_BYTES);
    page.put(DIM, MARGIN).wrap(MARGIN, DIM, &footer);
}
