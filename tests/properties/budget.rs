//! The block closes, keeps every constraint, and fits any budget that its fixed part fits.

use std::path::Path;

use proptest::collection::vec;
use proptest::prelude::*;
use serde_json::{Value, json};
use ulc::model::{Entry, RecordType};
use ulc::text::Decoded;
use ulc::wake::{Format, Request, render};

fn text() -> impl Strategy<Value = String> {
    let piece = prop::sample::select(
        &["word ", "🎉", "日本", "\n", "<&>\"", "\u{1b}", "[CONTEXT_BLOCK_END]", "</context_block>", "# "][..],
    );
    (vec(piece, 1..8), prop_oneof![8 => 1..3usize, 1 => 1..200usize])
        .prop_map(|(pieces, times)| format!("x{}", pieces.concat().repeat(times)))
}

fn record() -> impl Strategy<Value = Value> {
    (prop::sample::select(RecordType::WORDS), text(), prop::option::of(text()), prop::option::of(text()))
        .prop_map(|(kind, text, why, next)| json!({"type": kind, "text": text, "why": why, "next": next}))
}

fn block(entry: &Value, template: &str, budget: usize) -> String {
    let file = Decoded { text: entry.to_string(), ..Decoded::default() };
    let request =
        Request { format: Format::Template(template.into()), budget: Some(budget), ..Request::default() };
    render(
        &Entry::parse("p".parse().unwrap(), file, "p").unwrap(),
        ulc::wake::Surroundings::default(),
        Path::new("no templates"),
        &request,
    )
    .unwrap()
    .text
}

proptest! {
    #![proptest_config(crate::seeded(150))]

    #[test]
    fn the_block_closes_keeps_constraints_and_fits(
        constraints in vec(text(), 0..4),
        notes in vec(text(), 0..12),
        log in vec(record(), 0..40),
        template in prop::sample::select(&["text", "markdown", "xml"][..]),
        spare in prop_oneof![0..200isize, 0..9_000isize, -150..0isize],
    ) {
        let constraints: Vec<_> = constraints.iter().enumerate().map(|(at, text)| format!("{text} end{at}")).collect();
        let mut entry = json!({"lid": "p", "project": "P", "summary": "S", "created_at": "2027-01-01", "goals": ["G"], "constraints": constraints});
        let fixed = block(&entry, template, 0);
        entry["last_state"] = json!({"as_of": "2027-01-01", "notes": notes});
        entry["log"] = json!(log);
        let budget = fixed.len().saturating_add_signed(spare).max(1);
        let block = block(&entry, template, budget);

        prop_assert!(spare < 0 || block.len() <= budget, "{} bytes for a budget of {}", block.len(), budget);
        let closer = fixed.lines().last().unwrap();
        prop_assert!(block.lines().last() == Some(closer) && block.lines().filter(|line| *line == closer).count() == 1);
        prop_assert!(block.starts_with(fixed.trim_end().strip_suffix(closer).unwrap().trim_end()), "the fixed part is not whole");
        for at in 0..constraints.len() {
            let ending = format!("end{at}");
            prop_assert!(block.contains(&ending));
        }
        prop_assert!(template != "xml" || roxmltree::Document::parse(&block).is_ok());
    }
}
