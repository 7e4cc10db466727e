//! What the block keeps when not everything fits.

use crate::support::*;

fn years_of_records() -> Vec<Value> {
    let decision = |at, text: String| {
        with(
            record(at, "decision", &text),
            "why",
            json!("Because of reasons that take a while to explain. ".repeat(3)),
        )
    };
    let mut log: Vec<_> = (0..40).map(|at| decision(at, format!("Dead decision {at}"))).collect();
    for at in 0..40 {
        let text = format!("Live decision {at}: keep the orders in one database with a single writer.");
        log.push(with(decision(40 + at, text), "supersedes", json!([log[at]["id"]])));
    }
    log.extend((0..5).map(|at| {
        record(80 + at, "blocked", &format!("Open blocker {at}: the bank has not sent the sandbox key."))
    }));
    log.push(record(85, "blocked", "Dead blocker"));
    log.push(with(record(86, "done", "Unblocked"), "resolves", json!([log[85]["id"]])));
    log.push(with(record(87, "handoff", "The last handoff"), "next", json!("The next step")));
    log.extend(
        (88..2_000).map(|at| {
            record(at, "progress", &format!("Progress note {at} on one of the many small things."))
        }),
    );
    log
}

#[track_caller]
fn has_every_live_item(block: &str) {
    (0..40).for_each(|at| {
        has(block, &[&format!("Live decision {at}: keep the orders in one database with a single writer.")])
    });
    (0..5).for_each(|at| has(block, &[&format!("Open blocker {at}:")]));
    has(block, &["The last handoff", "The next step", "Left out: ", "ulc wake shop --budget 0"]);
    lacks(block, &["Dead"]);
    assert!(block.len() <= 8_000, "{}", block.len());
}

#[test]
fn every_live_item_of_2000_records_is_in_each_templates_default_block() {
    let home = Home::shop_with(json!({"log": years_of_records()}));
    for template in ["text", "markdown", "xml"] {
        let block = home.ulc(["wake", "--template", template]).succeeds().stdout;
        has_every_live_item(&block);
        // Recent records keep a share against the reasons, and the room is used.
        has(&block, &["Progress note 1999", "Progress note 1992", "Because of reasons"]);
        assert!(block.len() > 7_700);
    }
    lacks(&home.ulc(["wake", "--budget", "0"]).succeeds().stdout, &["Left out", "Dead"]);
}

#[test]
fn one_huge_record_is_clipped_with_its_id_and_crowds_nothing_out() {
    for kind in ["decision", "blocked", "progress"] {
        let huge = record(2_001, kind, &"Enormous ".repeat(9_000));
        let block =
            Home::shop_with(json!({"log": ([years_of_records(), vec![huge.clone()]].concat())})).block();
        has_every_live_item(&block);
        has(&block, &[huge["id"].as_str().unwrap(), "Enormous…", "1 clipped text"]);
        assert!(block.ends_with("[CONTEXT_BLOCK_END]\n"));
    }
}

#[test]
fn a_long_text_is_whole_when_there_is_room() {
    let note = "A long note. ".repeat(400);
    has(&Home::shop_with(json!({"log": [record(1, "progress", note.trim())]})).block(), &[note.trim()]);
}

#[test]
fn when_decisions_do_not_fit_the_severe_stay_then_the_newest() {
    let mut log: Vec<_> = (0..300).map(|at| record(at, "decision", &format!("Decision {at}."))).collect();
    log[0]["severity"] = json!("critical");
    let output = Home::shop_with(json!({"log": log, "wake": {"budget": 2000}}))
        .ulc(["wake"])
        .says(&[
            "warning: the budget of 2000 bytes leaves out 253 decisions",
            "hint: choose with --about TOPIC, or run: ulc wake shop --budget 0",
        ])
        .succeeds();
    has(
        &output.stdout,
        &[
            "Decision 0.",
            "Decision 299.",
            &format!("Left out: {} decisions", 300 - output.stdout.matches("Decision ").count()),
        ],
    );
    lacks(&output.stdout, &["Decision 1."]);
    has(&output.stderr, &["budget of 2000 bytes leaves out"]);
}

#[test]
fn the_fixed_part_is_whole_even_over_budget() {
    let constraint = "Never do this. ".repeat(100);
    let output = Home::shop_with(json!({"constraints": [constraint]}))
        .ulc(["wake", "--budget", "500"])
        .says(&[
            "warning: the summary, goals, constraints, style and instructions alone are over the \
             budget of 500 bytes",
            "hint: shorten them, or run: ulc wake shop --budget 0",
        ])
        .succeeds();
    has(&output.stdout, &[&constraint, "[CONTEXT_BLOCK_END]"]);
}

#[test]
fn about_fills_the_room_by_relevance() {
    let mut log: Vec<_> = (0..400)
        .map(|at| record(at, ["decision", "progress"][at % 2], &format!("Item {at} on other things")))
        .collect();
    log[0] = with(record(0, "decision", "Use Tesseract for OCR"), "why", json!("It runs offline"));
    log[1] = record(1, "skipped", "Tried OCR on receipts");
    let home = Home::shop_with(json!({"log": log}));
    home.may_say(&["leaves out"]);
    lacks(&home.block(), &["OCR"]);
    has(
        &home
            .ulc(["wake", "--about", "ocr"])
            .says(&[
                "warning: the budget of 8000 bytes leaves out 40 decisions",
                "hint: ulc wake shop --budget 0",
            ])
            .succeeds()
            .stdout,
        &["Use Tesseract for OCR", "It runs offline", "Tried OCR on receipts"],
    );
}
