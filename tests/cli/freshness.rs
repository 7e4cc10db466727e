//! Nothing old looks new, and the block says no more than still holds.

use chrono::{TimeDelta, Utc};

use crate::support::*;

fn with_old_notes() -> Home {
    Home::shop_with(
        json!({"last_state": {"as_of": "2020-01-06T10:00:00+00:00", "notes": ["First", "Second"]}}),
    )
}

fn notes_in(block: &str) -> Vec<&str> {
    block
        .lines()
        .skip_while(|line| !line.starts_with("- As of"))
        .skip(1)
        .map_while(|line| line.strip_prefix("- "))
        .collect()
}

#[test]
fn an_old_note_is_shown_with_its_date_and_only_news_ends_the_stale_warning() {
    let home = with_old_notes();
    assert_eq!(notes_in(&home.block()), ["First", "Second"]);
    home.line("ulc update --tone Plain --add-goal Brief && ulc retire Brief").succeeds();
    home.ulc(["wake"]).says(&[STALE]).succeeds();
    home.ulc(["update", "--add-note", "Third", "--add-note", "Second"]).succeeds();
    let output = home.ulc(["wake", "shop"]).succeeds();
    assert_eq!(
        (notes_in(&output.stdout), &*output.stderr),
        (vec!["(by 2020-01-06) First", "Third", "Second"], "")
    );
    assert_eq!(home.entry("shop")["last_state"]["notes"], json!(["First", "Third", "Second"]));
    for template in ["markdown", "xml"] {
        has(&home.ulc(["wake", "--template", template]).succeeds().stdout, &["by 2020-01-06"]);
    }
    home.reply(json!({"retire": ["(by 2020-01-06) First"]}))
        .says(&["Changes to shop:", "  - note       First", "               retired: no reason given"])
        .succeeds();
    assert_eq!(home.records()[1]["noted_at"], "by 2020-01-06T10:00:00+00:00");
}

#[test]
fn saying_the_newest_note_again_renews_its_date() {
    let home = with_old_notes();
    home.ulc(["update", "--add-note", "Second"]).succeeds();
    assert_eq!(notes_in(&home.block()), ["(by 2020-01-06) First", "Second"]);
}

#[test]
fn no_hand_edit_gives_a_note_anothers_date() {
    let home = with_old_notes();
    home.ulc(["update", "--add-note", "Third"]).succeeds();
    let mut entry = home.entry("shop");
    entry["last_state"]["notes"] = json!(["Typed", "Third", "second."]);
    home.put_text("shop", entry.to_string());
    for _ in 0..2 {
        assert_eq!(notes_in(&home.block()), ["Typed", "Third", "(by 2020-01-06) second."]);
        home.add(["progress", "A write"]);
    }
    assert_eq!(home.entry("shop")["last_state"]["note_dates"].as_object().unwrap().len(), 3);
}

#[test]
fn a_merge_keeps_each_notes_date_and_puts_new_ones_in_order() {
    let side = |as_of: &str, note: &str, modified_at: &str| {
        Home::shop_with(
            json!({"modified_at": modified_at, "last_state": {"as_of": as_of, "notes": ["Shared", note]}}),
        )
    };
    let (a, b) = (side("2021-01-01", "Later", "2021-01-01"), side("2020-01-01", "Earlier", "2022-01-01"));
    a.put_text("shop (conflicted copy)", b.text("shop"));
    a.line("ulc merge && ulc update --tone Plain").succeeds();
    assert_eq!(
        notes_in(&a.block()),
        ["(by 2020-01-01) Shared", "(by 2020-01-01) Earlier", "(by 2021-01-01) Later"]
    );
}

#[test]
fn a_clock_that_ran_ahead_hides_no_later_handoff() {
    let ahead = |hours, text| json!({"type": "handoff", "text": text, "at": (Utc::now() + TimeDelta::hours(hours)).to_rfc3339()});
    let home = Home::initialised();
    home.may_say(&["a handoff with no next step"]);
    home.ulc(["add", "--from", "-"])
        .stdin(json!([ahead(9_000, "Far ahead"), ahead(3, "Ahead")]).to_string())
        .says(&[
            "warning: a handoff with no next step",
            "hint: add --next \"What to do first\"",
            "2 added, 0 failed",
        ])
        .succeeds();
    for text in ["Later", "Latest"] {
        home.add(["handoff", text]);
        has(&home.block(), &[&format!("] {text}\n")]);
    }
    // Once those times have passed, nothing shows that they were ever ahead.
    home.ulc(["update", "--set", "modified_at=2199-01-01T00:00:00Z"]).succeeds();
    has(&home.block(), &["] Latest\n"]);

    let by_release_1 = Home::shop_with(
        json!({"modified_at": Utc::now().to_rfc3339(), "log": [ahead(3, "Ahead"), ahead(-1, "Later")]}),
    );
    has(&by_release_1.block(), &["] Later\n"]);
}

fn log_of(kinds: &[&str]) -> Home {
    let record =
        |(at, kind): (usize, &&str)| with(record(at, kind, &format!("{kind}-{at}.")), "next", json!("Go on"));
    Home::shop_with(json!({"log": kinds.iter().enumerate().map(record).collect::<Vec<_>>()}))
}

#[test]
fn routine_records_go_back_to_the_handoff_before_the_latest_and_the_rest_stay() {
    let home = log_of(&[
        "skipped", "fact", "question", "idea", "progress", "handoff", "tested", "handoff", "status",
        "handoff",
    ]);
    home.may_say(&["resolves the question"]);
    for flags in [
        &["wake"][..],
        &["wake", "--budget", "0"],
        &["wake", "--template", "markdown"],
        &["wake", "--template", "xml"],
    ] {
        let output = home.ulc(flags).succeeds();
        has(&output.stdout, &["skipped-0.", "fact-1.", "question-2.", "idea-3.", "status-8.", "handoff-9."]);
        lacks(
            &output.stdout,
            &["progress-4.", "handoff-5.", "tested-6.", "handoff-7.", "Left out", "left_out", "may be done"],
        );
    }
    has(&home.block(), &["Open Questions:\n", "Facts:\n"]);
    home.add(["fact", "An answer", "--resolves", "question-2"]);
    lacks(&home.block(), &["question-2."]);
}

#[test]
fn with_no_earlier_handoff_the_newest_ten_are_shown() {
    for handoffs in [0, 1] {
        let block = log_of(&[&["progress"; 12][..], &["handoff"; 1][..handoffs]].concat()).block();
        has(&block, &["progress-2.", "progress-11."]);
        lacks(&block, &["progress-1."]);
    }
}

#[test]
fn work_after_the_handoff_puts_its_next_step_in_doubt() {
    for (later, is_in_doubt) in [
        ("add progress x", true),
        ("update --add-note x", true),
        ("update --tone x", false),
        ("retire 'A goal'", false),
    ] {
        let home = log_of(&["handoff"]);
        home.line(&format!("ulc {later}")).succeeds();
        let line = if is_in_doubt {
            "  Next (may be done: work was recorded since): Go on\n"
        } else {
            "  Next: Go on\n"
        };
        has(&home.block(), &[line]);
    }
}

#[test]
fn a_goal_that_is_ticked_off_is_not_open_until_it_is_added_again() {
    let home = Home::shop_with(
        json!({"goals": [{"text": "Ship it", "done": true}, {"text": "Sell it", "done": false}]}),
    );
    home.ulc(["validate", "--strict"]).succeeds();
    for command in ["wake", "debrief", "recall it --active"] {
        let output = home.ulc(command.split(' ')).succeeds().stdout;
        assert!(output.contains("Sell it") && !output.contains("Ship it"), "{command}");
    }
    assert_eq!(home.ulc(["recall", "ship", "--json"]).json()[0]["standing"], "retired");
    home.ulc(["update", "--add-goal", "Ship it"]).succeeds();
    has(&home.block(), &["- Sell it\n- Ship it\n"]);
}

#[test]
fn a_real_goal_replaces_the_placeholder_and_no_ones_words() {
    let home = Home::shop_with(json!({"goals": ["TODO", "TODO: write the docs"]}));
    home.reply(json!({"add_goals": ["Ship it"]}))
        .says(&["Changes to shop:", "  - goal       TODO", "  + goal       Ship it"])
        .succeeds();
    assert_eq!(home.entry("shop")["goals"], json!(["TODO: write the docs", "Ship it"]));
}

#[test]
fn grounding_docs_that_make_the_block_too_long_to_paste_are_warned_of() {
    let home = Home::shop_with(json!({"grounding": ["doc.md"]})).with_project();
    for (length, flags, warns) in [(9_000, "", false), (11_000, "", true), (11_000, "--no-docs", false)] {
        home.write("project/doc.md", "é".repeat(length));
        assert_eq!(
            home.line(&format!("ulc wake {flags}"))
                .may_say(&["the grounding docs take"])
                .succeeds()
                .stderr
                .contains("into an attachment"),
            warns
        );
    }
}

#[test]
fn a_template_that_knows_no_facts_or_questions_shows_them_among_the_other_records() {
    let home = log_of(&["fact", "question"]);
    home.write(
        ".ulc/templates/old.j2",
        "{% for record in recent %}{{ record.type }}: {{ record.text }} {% endfor %}",
    );
    assert_eq!(
        home.ulc(["wake", "--template", "old"]).succeeds().stdout,
        "question: question-1. fact: fact-0. "
    );
}

#[test]
fn stored_dates_are_found_by_the_same_handles_in_every_release() {
    let dates = json!({"nca64a": "2020-01-06T10:00:00+00:00"});
    let home = Home::shop_with(
        json!({"last_state": {"as_of": "2021-01-01", "notes": ["Cafe\u{301} opens"], "note_dates": dates}}),
    );
    assert_eq!(notes_in(&home.block()), ["(2020-01-06) Cafe\u{301} opens"]);
    home.ulc(["retire", "Caf\u{E9} opens"]).succeeds();
}
