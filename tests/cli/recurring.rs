//! What is true again is stored, and is the newest. What is only said again is not.

use crate::support::*;

/// Gives the reply twice running, and checks that the second time changes nothing.
fn reply_twice(home: &Home, update: Value) {
    home.reply(update.clone()).may_say(&["Changes to", "a handoff with no", "is already there"]).succeeds();
    let once = home.text("shop");
    is_exactly(
        &home.reply(update).may_say(&["is already there"]).succeeds().stdout,
        &["No changes: <home>/.ulc/ledger/shop.json"],
    );
    assert_eq!(home.text("shop"), once);
}

#[test]
fn a_note_moves_to_the_end() {
    let (by_flag, by_reply) = (Home::shop(), Home::shop());
    let steps = [
        (vec!["red"], json!(["red"])),
        (vec!["green"], json!(["red", "green"])),
        (vec!["red"], json!(["green", "red"])),
        (vec!["red", "green"], json!(["red", "green"])),
        (vec!["red", "amber", "red"], json!(["green", "amber", "red"])),
    ];
    for (notes, expected) in steps {
        let flags = || ["update"].into_iter().chain(notes.iter().flat_map(|note| ["--add-note", note]));
        by_flag.ulc(flags()).may_say(&["is already there"]).succeeds();
        is_exactly(
            &by_flag.ulc(flags()).may_say(&["is already there"]).succeeds().stdout,
            &["No changes: <home>/.ulc/ledger/shop.json"],
        );
        reply_twice(&by_reply, json!({"add_notes": notes}));
        for home in [&by_flag, &by_reply] {
            assert_eq!(home.entry("shop")["last_state"]["notes"], expected);
        }
    }
}

#[test]
fn a_state_that_returns_is_recorded_again() {
    for kind in ["status", "tested", "progress", "handoff"] {
        let home = Home::shop();
        for texts in [&["red"][..], &["green"], &["red"], &["green", "red", "green"]] {
            let records: Vec<_> = texts.iter().map(|text| json!({"type": kind, "text": text})).collect();
            reply_twice(&home, json!({"records": records}));
            assert_eq!(home.records().last().unwrap()["text"], *texts.last().unwrap());
        }
        assert_eq!(column(&json!(home.records()), "text"), ["red", "green", "red", "green"]);
    }
}

#[test]
fn a_blocker_is_news_only_once_it_has_been_resolved() {
    let home = Home::shop();
    let blocker = json!({"type": "blocked", "text": "CI is down"});
    let open = || home.ulc(["log", "--type", "blocked", "--active", "--json"]).json();
    reply_twice(&home, json!({"records": [blocker]}));
    reply_twice(&home, json!({"records": [{"type": "progress", "text": "Other work"}, blocker]}));
    home.add(["done", "Fixed", "--resolves", column(&open(), "id")[0]]);
    assert_eq!(open(), json!([]));

    reply_twice(&home, json!({"records": [blocker]}));
    let fixed = json!({"type": "done", "text": "Fixed for an hour", "resolves": column(&open(), "id")});
    reply_twice(&home, json!({"records": [fixed, blocker]}));
    assert_eq!(column(&open(), "text"), ["CI is down"]);
    assert_eq!(home.records().len(), 6);
}

#[test]
fn a_decision_that_is_taken_again_is_in_force_again() {
    let home = Home::shop();
    for text in ["Postgres", "SQLite", "Postgres"] {
        let in_force = home.ulc(["log", "--active", "--json"]).json();
        let decision =
            json!({"type": "decision", "text": text, "why": "w", "supersedes": column(&in_force, "id")});
        reply_twice(&home, json!({"records": [decision]}));
        assert_eq!(column(&home.ulc(["log", "--active", "--json"]).json(), "text"), [text]);
    }
}

#[test]
fn a_note_that_is_said_again_beside_new_work_is_renewed_only_once() {
    let home = Home::shop();
    home.ulc(["update", "--add-note", "red"]).succeeds();
    let mut entry = home.entry("shop");
    let a_minute_ago = json!((chrono::Utc::now() - chrono::TimeDelta::minutes(1)).to_rfc3339());
    entry["last_state"]["note_dates"]
        .as_object_mut()
        .unwrap()
        .values_mut()
        .for_each(|date| *date = a_minute_ago.clone());
    home.put_text("shop", entry.to_string());
    home.ulc(["retire", "A goal"]).succeeds();
    is_exactly(
        &home
            .ulc(["update", "--add-note", "red"])
            .says(&["warning: the note \"red\" is already there"])
            .succeeds()
            .stdout,
        &["No changes: <home>/.ulc/ledger/shop.json"],
    );
    reply_twice(&home, json!({"add_notes": ["red"], "records": [{"type": "progress", "text": "Tried"}]}));
    assert_ne!(home.entry("shop")["last_state"]["note_dates"], entry["last_state"]["note_dates"]);
}
