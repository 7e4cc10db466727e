//! A change, shown so that a person can judge it before it is made.

use imara_diff::{Algorithm, BasicLineDiffPrinter, Diff, InternedInput, UnifiedDiffConfig};
use ulc::change::Effect;
use ulc::model::{Outcome, Record};
use ulc::{json, text};

use super::{BOLD, CYAN, DIM, GREEN, PLAIN, Page, RED, YELLOW};

const SHOWN_ELSEWHERE: [&str; 9] =
    ["id", "at", "ordered_at", "branch", "type", "text", "agent", "supersedes", "resolves"];

/// `number` goes before the first line.
/// A chat's records need `is_whole`: what it wrote is about to be told to every later chat.
pub fn effects<'a>(
    page: &mut Page,
    mut number: Option<usize>,
    effects: impl IntoIterator<Item = &'a Effect>,
    is_whole: bool,
) {
    let margin = " ".repeat(if number.is_some() { 17 } else { 15 });
    let detail = |page: &mut Page, name: &str, value: &str| {
        let value = page.field(name, value);
        page.put(PLAIN, &margin).wrap(&margin, DIM, &format!("{name}: {value}"));
    };
    for effect in effects {
        let mut item = |colour, sign: &str, noun: &str, text: &str| {
            let (number, width) =
                (number.take().map(|it| it.to_string()).unwrap_or_default(), margin.len() - 14);
            page.put(DIM, &format!("{number:>width$} "))
                .put(colour, &format!("{sign} {noun:<10} "))
                .wrap(&margin, PLAIN, text);
        };
        match effect {
            Effect::Added(list, text) => item(GREEN, "+", list.noun(), text),
            Effect::Removed(list, text) => item(RED, "-", list.noun(), text),
            Effect::Repeated { .. } => {}
            Effect::Retired { kind, text, why, outcome } => {
                item(RED, "-", kind, text);
                let verb = if *outcome == Outcome::Done { "done" } else { "retired" };
                detail(page, verb, why.as_deref().unwrap_or("no reason given"));
            }
            Effect::Unset { path } => item(RED, "-", path, ""),
            Effect::Set { path, old, new } => {
                item(YELLOW, "~", path, new);
                old.iter().for_each(|old| detail(page, "was", old));
            }
            Effect::Recorded { record, ends, .. } => {
                let document = record.parse().ok();
                let Some(record) = document.as_ref().and_then(|it| Record::new(it.root())) else { continue };
                item(GREEN, "+", &record.type_word(), &record.text());
                for (name, value) in
                    record.fields().filter(|(name, _)| is_whole && !SHOWN_ELSEWHERE.contains(&&**name))
                {
                    detail(page, &name, &value);
                }
                record.label().filter(|_| !is_whole).inspect(|label| detail(page, "marked", label));
                for ended in ends {
                    detail(
                        page,
                        ended.standing.verb(),
                        &format!("{} ({})", text::excerpt(&ended.text, 200), ended.kind),
                    );
                }
            }
        }
    }
}

/// A unified diff of one file.
pub fn diff(page: &mut Page, name: &str, before: &str, after: &str) {
    page.put(BOLD, &format!("--- {name}\n+++ {name}")).end_line();
    // Whole, since a line of a private key does not say what it is.
    let [before, after] = [before, after].map(|text| {
        let text = json::redacted(text.to_owned(), &mut page.redactor);
        page.field("", &text)
    });
    if page.redactor.has_redacted() {
        page.put(DIM, "(credentials are redacted, so a change to one does not show)").end_line();
    }
    let input = InternedInput::new(&*before, &*after);
    let mut diff = Diff::compute(Algorithm::Myers, &input);
    diff.postprocess_lines(&input);
    let printer = BasicLineDiffPrinter(&input.interner);
    for line in diff.unified_diff(&printer, UnifiedDiffConfig::default(), &input).to_string().lines() {
        let colour =
            [('-', RED), ('+', GREEN), ('@', CYAN)].into_iter().find(|(sign, _)| line.starts_with(*sign));
        page.put(colour.map_or(PLAIN, |(_, colour)| colour), line).end_line();
    }
}
