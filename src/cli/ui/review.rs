//! A change, shown so that a person can judge it before it is made.

use anstyle::Style;
use imara_diff::{Algorithm, BasicLineDiffPrinter, Diff, InternedInput, UnifiedDiffConfig};
use ulc::change::Effect;
use ulc::model::{Outcome, Record};
use ulc::{json, text};

use super::{BOLD, CYAN, DIM, GREEN, PLAIN, Page, RED, YELLOW};

/// Fields that an effect's other lines show, or that ulc sets by itself.
const SHOWN_ELSEWHERE: [&str; 9] =
    ["id", "at", "ordered_at", "branch", "type", "text", "agent", "supersedes", "resolves"];

/// The columns that a sign and a noun take, with the spaces around them.
const SIGN_AND_NOUN_WIDTH: usize = 14;

/// How much of a new record to show.
#[derive(Clone, Copy)]
pub enum RecordDetail {
    /// For a chat's records, since what it wrote is about to be told to every later chat.
    EveryField,
    TextAndLabel,
}

/// A line for each effect, with its details below it. `number` goes before the first line.
pub fn effects<'a>(
    page: &mut Page,
    number: Option<usize>,
    effects: impl IntoIterator<Item = &'a Effect>,
    record_detail: RecordDetail,
) {
    let number_width = if number.is_some() { 3 } else { 1 };
    let margin = " ".repeat(number_width + SIGN_AND_NOUN_WIDTH);
    let mut list = EffectList { page, number, number_width, margin, record_detail };
    for effect in effects {
        list.effect(effect);
    }
}

struct EffectList<'a> {
    page: &'a mut Page,
    /// `None` once the first line has shown it.
    number: Option<usize>,
    number_width: usize,
    margin: String,
    record_detail: RecordDetail,
}

impl EffectList<'_> {
    fn effect(&mut self, effect: &Effect) {
        match effect {
            Effect::Added(list, text) => self.item(GREEN, "+", list.noun(), text),
            Effect::Removed(list, text) => self.item(RED, "-", list.noun(), text),
            Effect::Repeated { .. } => {}
            Effect::Retired { kind, text, why, outcome } => {
                self.item(RED, "-", kind, text);
                let verb = if *outcome == Outcome::Done { "done" } else { "retired" };
                self.detail(verb, why.as_deref().unwrap_or("no reason given"));
            }
            Effect::Unset { path } => self.item(RED, "-", path, ""),
            Effect::Set { path, old, new } => {
                self.item(YELLOW, "~", path, new);
                if let Some(old) = old {
                    self.detail("was", old);
                }
            }
            Effect::Recorded { record, ends, .. } => {
                let Ok(document) = record.parse() else { return };
                let Some(record) = Record::new(document.root()) else { return };
                self.record(record);
                for ended in ends {
                    let what = format!("{} ({})", text::excerpt(&ended.text, 200), ended.kind);
                    self.detail(ended.standing.verb(), &what);
                }
            }
        }
    }

    fn record(&mut self, record: Record) {
        self.item(GREEN, "+", &record.type_word(), &record.text());
        match self.record_detail {
            RecordDetail::EveryField => {
                for (name, value) in record.fields() {
                    if !SHOWN_ELSEWHERE.contains(&&*name) {
                        self.detail(&name, &value);
                    }
                }
            }
            RecordDetail::TextAndLabel => {
                if let Some(label) = record.label() {
                    self.detail("marked", &label);
                }
            }
        }
    }

    fn item(&mut self, colour: Style, sign: &str, noun: &str, text: &str) {
        let number = self.number.take().map(|it| it.to_string()).unwrap_or_default();
        let width = self.number_width;
        self.page.put(DIM, &format!("{number:>width$} ")).put(colour, &format!("{sign} {noun:<10} ")).wrap(
            &self.margin,
            PLAIN,
            text,
        );
    }

    fn detail(&mut self, name: &str, value: &str) {
        let value = self.page.field(name, value);
        self.page.put(PLAIN, &self.margin).wrap(&self.margin, DIM, &format!("{name}: {value}"));
    }
}

/// A unified diff of one file.
pub fn diff(page: &mut Page, name: &str, before: &str, after: &str) {
    page.put(BOLD, &format!("--- {name}\n+++ {name}")).end_line();
    // Each side is redacted whole, since one line of a private key is not recognised by itself.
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
        let colour = match line.chars().next() {
            Some('-') => RED,
            Some('+') => GREEN,
            Some('@') => CYAN,
            _ => PLAIN,
        };
        page.put(colour, line).end_line();
    }
}
