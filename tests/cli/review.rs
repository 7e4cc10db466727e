//! Every debrief is a review.

use crate::support::*;

fn home() -> Home {
    let log = json!([
        record(1, "progress", "Long ago"),
        record(2, "handoff", "First"),
        with(record(3, "decision", "Use Dynamo"), "why", json!("w")),
        record(4, "tested", "Three fail"),
        record(5, "skipped", "Triggers"),
        with(record(6, "handoff", "Second"), "next", json!("Fix them")),
    ]);
    Home::shop_with(
        json!({"constraints": [{"text": "No cards", "severity": "high"}], "instructions": ["Be brief"], "log": log,
        "last_state": {"as_of": "2026-01-01", "notes": ["No code yet"]}}),
    )
}

#[test]
fn the_prompt_lists_all_that_the_block_shows_each_with_a_handle() {
    let prompt = home().ulc(["debrief"]).succeeds().stdout;
    has(&prompt, &["\nSummary: A summary\n", "only if the project itself has changed", "no longer holds"]);
    has(&prompt, &["to judge the notes by", "\n- 2026-01-01 Long ago\n"]);
    lacks(&prompt, &["tested:", "verified", "alert"]);
    let lines: Vec<_> = prompt
        .lines()
        .filter(|line| line.starts_with('['))
        .map(|line| line.split_once("] ").unwrap().1)
        .collect();
    assert_eq!(
        lines,
        [
            "goal: A goal",
            "constraint, high: No cards",
            "instruction: Be brief",
            "note, by 2026-01-01: No code yet",
            "decision, 2026-01-01: Use Dynamo",
            "tested, 2026-01-01: Three fail",
            "skipped, 2026-01-01: Triggers",
            "handoff, 2026-01-01: Second Next: Fix them",
        ]
    );
}

#[test]
fn a_large_entrys_prompt_is_under_10_000_bytes_and_says_what_it_left_out() {
    let texts = |kind: &str| {
        Vec::from_iter((0..300).map(|number| format!("{kind} {number} {}", "é long ".repeat(40))))
    };
    let log: Vec<_> =
        texts("Decision").iter().enumerate().map(|(at, text)| record(at, "decision", text)).collect();
    let home = Home::shop_with(
        json!({"summary": "s".repeat(9_000), "project": "p".repeat(9_000), "log": log, "last_state": {"notes": texts("Note")}}),
    );
    let prompt = home.ulc(["debrief"]).succeeds().stdout;
    assert!(prompt.len() < 10_000);
    let left_out = |kind: &str| 300 - prompt.matches(&format!("] {kind}")).count();
    has(
        &prompt,
        &[
            "A goal",
            "Note 299",
            "Decision 299",
            &format!("{} notes, {} decisions.", left_out("note"), left_out("decision")),
        ],
    );
}

#[test]
fn a_reply_ends_things_by_handle_id_or_whole_text_and_twice_is_once() {
    let home = home();
    let update = json!({
        "retire": [{"item": home.handle_of("A goal"), "why": "Shipped", "done": true}, "20260101-0004-0004", "no cards (high)", home.handle_of("Be brief")],
        "remove_notes": ["No code yet."],
        "records": [{"type": "handoff", "text": "Third", "next": "Rest"}, {"type": "decision", "text": "Postgres", "why": "w", "supersedes": ["use dynamo"]}],
    });
    home.ulc(["update", "--add-note", "Moves the other handles nowhere"]).succeeds();
    home.reply(update.clone())
        .says(&[
            "Changes to shop:",
            "  - goal       A goal",
            "               done: Shipped",
            "  - tested     Three fail",
            "               retired: no reason given",
            "  - constraint No cards (high)",
            "               retired: no reason given",
            "  - instruction Be brief",
            "               retired: no reason given",
            "  - note       No code yet",
            "  + decision   Postgres",
            "               why: w",
            "               supersedes: Use Dynamo (decision)",
            "  + handoff    Third",
            "               next: Rest",
        ])
        .succeeds();
    lacks(&home.block(), &["A goal", "Three fail", "No cards", "Be brief", "No code yet", "Dynamo"]);
    has(&home.block(), &["] Third\n  Next: Rest\n"]);
    let once = home.text("shop");
    home.reply(update)
        .says(&[
            "warning: the goal \"A goal\" has already ended",
            "warning: the tested record \"Three fail\" has already ended",
            "warning: the constraint \"No cards\" has already ended",
            "warning: the instruction \"Be brief\" has already ended",
            "warning: there is no note \"No code yet.\" to remove",
            "warning: the record \"Postgres\" is already there",
            "warning: the record \"Third\" is already there",
        ])
        .succeeds();
    assert_eq!(home.text("shop"), once);
}

#[test]
fn a_reply_that_names_what_was_never_there_changes_nothing() {
    let home = home();
    let before = home.text("shop");
    let mistakes = [
        ("retire", json!(["nzzzzz"])),
        ("retire", json!(["Dynamo"])),
        ("retire", json!([{"id": "0003"}])),
        ("remove_notes", json!(["No code"])),
        ("remove_goals", json!(["No code yet"])),
        ("remove_constraints", json!(["Other"])),
        ("records", json!([{"type": "fact", "text": "t", "supersedes": "Dynamo"}])),
        ("records", json!([{"type": "retired", "text": "t"}])),
    ];
    for (key, value) in mistakes {
        home.reply(with(json!({"add_notes": ["Half of it"]}), key, value)).fails("paste this to the chat");
    }
    assert_eq!(home.text("shop"), before);
}

#[test]
fn what_is_both_retired_and_added_stays() {
    let home = home();
    let update = json!({"retire": [home.handle_of("A goal")], "add_goals": ["A goal"]});
    is_exactly(
        &home.reply(update).says(&["warning: the goal \"A goal\" is already there"]).succeeds().stdout,
        &["No changes: <home>/.ulc/ledger/shop.json"],
    );

    let reasoned_anew = json!({"type": "decision", "text": "Use Dynamo", "why": "A better reason"});
    for _ in 0..2 {
        home.reply(json!({"retire": ["Use Dynamo"], "records": [reasoned_anew, reasoned_anew]}))
            .may_say(&["Changes to", "is already there"])
            .succeeds();
        assert_eq!(
            column(&home.ulc(["log", "--type", "decision", "--active", "--json"]).json(), "why"),
            ["A better reason"]
        );
    }
}

#[test]
fn the_preview_warns_of_what_a_chat_may_not_have_meant() {
    let home = home();
    home.ulc(["retire", "No code yet"]).succeeds();
    let update =
        json!({"retire": [{"item": "Use Dynamo", "done": true}, "No cards"], "add_notes": ["No code yet"]});
    home.reply(update)
        .says(&[
            "Changes to shop:",
            "  - decision   Use Dynamo",
            "               done: no reason given",
            "  - constraint No cards (high)",
            "               retired: no reason given",
            "  + note       No code yet",
            "warning: \"Use Dynamo\" is a decision, and this takes it out of the block",
            "hint: one that was carried out still holds; once this is saved, `ulc undo --lid shop` \
             takes it back",
            "warning: \"No code yet\" was retired on <date>, and this brings it back",
        ])
        .succeeds();
}
