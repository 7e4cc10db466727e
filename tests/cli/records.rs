//! `add`, `log`, `show`, and what `validate` finds in a log.

use crate::support::*;

#[test]
fn every_flag_becomes_its_field() {
    let home = Home::shop();
    let (old, blocker) = (home.add(["decision", "Old", "--why", "w"]), home.add(["blocked", "Stuck"]));
    let flags = "--why w --alternative a1 --alternative a2 --uncertainty u --confidence 0.8 --next n --file a.rs:3 --tag t \
        --agent me --model m --session s --ticket T-1 --severity HIGH --doc d.md --alignment al";
    let id = home
        .line(&format!(
            "ulc add DECISION New {flags} --supersedes {} --resolves {blocker}",
            old[12..].to_lowercase()
        ))
        .succeeds()
        .stdout;
    let entry = home.entry("shop");
    let expected = json!({
        "id": id.strip_suffix('\n'), "at": entry["modified_at"], "type": "decision", "text": "New", "why": "w", "alternatives": ["a1", "a2"],
        "uncertainties": ["u"], "confidence": 0.8, "next": "n", "files": ["a.rs:3"], "tags": ["t"], "severity": "high", "docs": ["d.md"],
        "alignment": "al", "supersedes": [old], "resolves": [blocker], "agent": "me", "model": "m", "session": "s", "ticket": "T-1",
    });
    assert_eq!((&entry["log"][2], &entry["last_state"]["as_of"]), (&expected, &entry["modified_at"]));
    assert_eq!(column(&json!(home.records()), "standing"), ["superseded", "resolved", "active"]);
    home.ulc(["add", "progress", "x"]).env("ULC_AGENT", "codex").succeeds();
    assert_eq!(column(&home.entry("shop")["log"], "agent"), ["human", "human", "me", "codex"]);
}

#[test]
fn add_refuses_what_is_incomplete_and_advises_on_what_is_thin() {
    let home = Home::shop();
    for (args, cause) in [
        ("progress ' '", "is empty"),
        ("decision x", "needs its reason"),
        ("done x --resolves ZZZZ", "no record"),
        ("progress x --confidence 80", "0 to 1"),
    ] {
        home.line(&format!("ulc add {args}")).fails(cause);
    }
    home.ulc(["add", "decison", "x"])
        .says(&[
            "error: invalid value 'decison' for '[TYPE]'",
            "  [possible values: decision, progress, tested, blocked, status, changed, skipped, \
             alert, verified, done, handoff, fact, question]",
            "",
            "  tip: a similar value exists: 'decision'",
            "",
            "For more information, try '--help'.",
        ])
        .exits(2);
    assert!(home.records().is_empty());
    let advice = |args: &str| {
        home.line(&format!("ulc add --lid shop --agent codex {args}"))
            .may_say(&["names no file", "a handoff with no", "nothing tested"])
            .succeeds()
            .stderr
    };
    has(&advice("handoff h"), &["no progress", "no next step"]);
    has(&advice("changed c"), &["names no file"]);
    has(&advice("done d"), &["nothing tested"]);
    assert_eq!(["tested t", "done d", "handoff h --next n"].map(advice), ["", "", ""]);
    has(&advice("done d"), &["nothing tested"]);
}

#[test]
fn a_person_and_a_chat_are_not_held_to_the_rules_for_coding_agents() {
    let home = Home::shop();
    for args in ["changed c", "done d", "handoff h --next n", "handoff again --next n"] {
        assert_eq!(home.line(&format!("ulc add --lid shop {args}")).succeeds().stderr, "");
    }
    let records = json!([{"type": "changed", "text": "c", "agent": "Claude"}, {"type": "done", "text": "e"}]);
    lacks(
        &home
            .reply(json!({"records": records}))
            .says(&["Changes to shop:", "  + changed    c", "  + done       e"])
            .succeeds()
            .stderr,
        &["warning"],
    );
}

#[test]
#[cfg(unix)] // Windows ignores `TZ`.
fn records_from_auckland_then_los_angeles_are_in_true_order() {
    let home = Home::shop();
    for (zone, text) in [("NZDT-13", "first"), ("PST8", "second")] {
        home.ulc(["add", "handoff", text])
            .env("TZ", zone)
            .says(&["warning: a handoff with no next step", "hint: add --next \"What to do first\""])
            .succeeds();
    }
    let records = json!(home.records());
    assert_eq!(column(&records, "text"), ["first", "second"]);
    assert!(column(&records, "id").is_sorted() && !column(&records, "at").is_sorted());

    let at = |at: &str, text: &str| json!({"at": at, "type": "handoff", "text": text});
    let home = Home::shop_with(
        json!({"log": [at("2027-01-01T20:00:00-08:00", "later"), at("2027-01-02T09:00:00+13:00", "earlier")]}),
    );
    assert_eq!(column(&json!(home.records()), "text"), ["earlier", "later"]);
    has(&home.block(), &["] later\n"]);
}

#[test]
fn log_filters_and_pages() {
    let fields = json!({"agent": "Codex", "session": "s1", "ticket": "T-1", "tags": "db", "files": ["src/cart/a.rs:12"]});
    let mut log: Vec<_> = (0..30).map(|at| record(at * 1440, "progress", &format!("day {at}"))).collect();
    log[3] = with(record(3 * 1440, "Decision", "marked"), "supersedes", json!([log[0]["id"]]));
    log[3].as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    let home = Home::shop_with(json!({"log": log}));
    let texts = |flags: &str| column(&home.line(&format!("ulc log --json {flags}")).json(), "text").join(",");
    for flags in [
        "--type blocked,decision",
        "--agent codex",
        "--session s1",
        "--ticket T-1",
        "--tag db",
        "--file src/cart",
        "--file a.rs",
        "--since 2026-01-04 --until 2026-01-04",
    ] {
        assert_eq!(texts(flags), "marked", "{flags}");
    }
    assert_eq!(texts("").split(',').count(), 20);
    assert_eq!(texts("-n 2 --offset 1"), "day 28,day 27");
    assert_eq!(texts("-n 2 --reverse --active"), "day 1,day 2");
    assert_eq!([texts("--since 7d"), texts("--file src/car")], ["", ""]);
    home.ulc(["log", "--type", "decisions"])
        .says(&[
            "error: invalid value 'decisions' for '--type <TYPE>': \"decisions\" is not a record type",
            "hint: did you mean decision? If not, use one of decision, progress, tested, blocked, \
             status, changed, skipped, alert, verified, done, handoff, fact, question, retired",
            "",
            "For more information, try '--help'.",
        ])
        .exits(2);
    has(
        &home.ulc(["log", "--tag", "db"]).succeeds().stdout,
        &["2026-01-04 Sun\n  00:00 ● decision  marked\n", "Codex · T-1 · #db"],
    );
}

#[test]
fn show_draws_the_chain() {
    let home = Home::shop();
    let a = home.add(["decision", "Plan A", "--why", "wa"]);
    let b = home.add(["decision", "Plan B", "--why", "two\nlines", "--supersedes", &a]);
    let c = home.add(["decision", "Plan C", "--why", "wc", "--supersedes", &b]);
    let shown = home.ulc(["show", &b[12..]]).succeeds().stdout;
    has(
        &shown,
        &[
            &format!("superseded by {c}"),
            "two\n",
            "lines\n",
            "Plan C\n  │ supersedes\n",
            "Plan B  ◀ this\n  │ supersedes\n",
            "Plan A\n",
        ],
    );
    home.put("other", json!({}));
    let json = home.ulc(["show", &a, "--json"]).json();
    assert_eq!((&json["lid"], column(&json["chain"]["replaced_by"], "id")), (&json!("shop"), vec![&*b, &*c]));
}

#[test]
fn an_ending_that_is_not_unique_names_nothing() {
    let home = Home::shop_with(json!({"log": [record(1, "progress", "a"), record(11, "progress", "b")]}));
    home.ulc(["show", "1"])
        .fails_with(&["error: more than one id ends in \"1\"", "hint: give more of it: <id>, <id>"]);
}

#[test]
fn a_record_typed_by_hand_has_a_stable_id() {
    let home =
        Home::shop_with(json!({"log": [{"type": "Blocked", "text": "Typed by hand", "mood": "grim"}]}));
    let id = home.records()[0]["id"].as_str().unwrap().to_owned();
    has(&home.block(), &[&format!("Open Blockers:\n- [{id}] Typed by hand")]);
    home.add(["done", "Fixed", "--resolves", &id]);
    assert_eq!(json!([home.records()[0]["id"], home.records()[0]["mood"]]), json!([id, "grim"]));
    lacks(&home.block(), &["Typed by hand"]);
}

#[test]
fn validate_finds_bad_links_repeated_ids_and_missing_files() {
    let linked = |at, text, target: &str| with(record(at, "decision", text), "supersedes", json!(target));
    let files = with(record(4, "changed", "files"), "files", json!(["here.rs:1", "gone.rs:2"]));
    let log = json!([
        linked(1, "older", "0002"),
        linked(2, "newer", "0001"),
        linked(3, "dangles", "nope"),
        files,
        record(4, "progress", "twin")
    ]);
    let home = Home::shop_with(json!({"log": log})).with_project();
    home.write("project/here.rs", "");
    let warnings = home
        .ulc(["validate"])
        .says(&[
            "warning: the id <id> is repeated",
            "  --> <home>/.ulc/ledger/shop.json:42:7",
            "42 |       \"id\": \"<id>\",",
            "   |       ^^^^^^^^^^^^^^^^^^^^^^^^^^",
            "hint: delete the copy, or give it another id",
            "warning: <id> has a circular link to 0002, which is kept in force",
            "  --> <home>/.ulc/ledger/shop.json:15:7",
            "15 |       \"supersedes\": \"0002\"",
            "   |       ^^^^^^^^^^^^^^^^^^^^",
            "hint: remove the link with `ulc edit shop`",
            "warning: <id> has a dangling link: no one record has the id nope",
            "  --> <home>/.ulc/ledger/shop.json:29:7",
            "29 |       \"supersedes\": \"nope\"",
            "   |       ^^^^^^^^^^^^^^^^^^^^",
            "hint: correct the id with `ulc edit shop`",
            "warning: <id> names gone.rs, which no longer exists",
            "  --> <home>/.ulc/ledger/shop.json:36:7",
            "36 |       \"files\": [",
            "   |       ^^^^^^^^^^",
            "hint: if that outdates the record, add one that --supersedes it",
        ])
        .succeeds()
        .stderr;
    has(&warnings, &["circular link", "dangling link", "is repeated", "gone.rs, which no longer exists"]);
    lacks(&warnings, &["here.rs, which"]);
    has(&home.block(), &["newer"]);
    lacks(&home.block(), &["older"]);
}

#[test]
fn a_file_named_from_a_subfolder_is_stored_as_the_project_knows_it() {
    let home = Home::shop().with_project();
    let file = home.write("project/src/a.rs", "");
    home.line("ulc add changed x --file a.rs:3 --file src/a.rs --file new.rs")
        .within(&home, "project/src")
        .succeeds();
    let found = home.ulc(["log", "--json", "--file", file.to_str().unwrap()]).within(&home, "project").json();
    assert_eq!(found[0]["files"], json!(["src/a.rs:3", "src/a.rs", "new.rs"]));
}
