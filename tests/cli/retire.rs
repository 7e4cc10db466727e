//! Anything can end.

use crate::support::*;

fn home() -> Home {
    let home = Home::initialised();
    home.line(
        "ulc update --add-note 'Tests fail on Windows' --add-constraint 'No new services' --severity high \
         --add-instruction 'Show diffs, not files' && ulc add decision 'Use DynamoDB' --why w && \
         ulc add question 'Which bank?' && ulc add fact 'The bank settles at five'",
    )
    .succeeds();
    home
}

const EVERYTHING: [&str; 7] = [
    "A goal",
    "No new services",
    "Show diffs, not files",
    "Tests fail on Windows",
    "Use DynamoDB",
    "Which bank?",
    "The bank settles at five",
];

#[test]
fn each_kind_leaves_the_block_and_stays_in_the_log_as_ended() {
    let home = home();
    for (ended, text) in EVERYTHING.iter().enumerate() {
        home.ulc(["retire", text, "--why", "Outgrown"]).succeeds();
        let block = home.block();
        lacks(&block, &[text, "Outgrown"]);
        has(&block, &EVERYTHING[ended + 1..]);

        let hits = home.ulc(["recall", text, "--json"]).json();
        let own: Vec<_> = hits.as_array().unwrap().iter().filter(|hit| hit["text"] == *text).collect();
        assert_eq!((own.len(), &own[0]["standing"]), (1, &json!("retired")), "{text}");
        has(&home.ulc(["recall", text, "-n1"]).succeeds().stdout, &["Outgrown", "retired"]);
        lacks(&home.ulc(["recall", text, "--active"]).may_say(&["no matches"]).succeeds().stdout, &[text]);
    }
    let entry = home.entry("shop");
    assert_eq!(
        json!([
            entry["goals"],
            entry["constraints"],
            entry["instructions"],
            entry["last_state"]["notes"],
            entry["last_state"]["note_dates"]
        ]),
        json!([[], [], [], [], {}])
    );
    assert_eq!(entry["log"][4]["severity"], "high");
    assert_eq!(home.ulc(["log", "--active", "--json"]).json(), json!([]));
}

#[test]
fn an_item_is_named_by_id_handle_text_or_a_piece() {
    let names: [fn(&Home) -> String; 6] = [
        |home| home.records()[0]["id"].as_str().unwrap().into(),
        |home| home.records()[0]["id"].as_str().unwrap()[14..].to_lowercase(),
        |home| home.handle_of("Use DynamoDB"),
        |home| format!("[{}]", home.handle_of("Use DynamoDB").to_uppercase()),
        |_| " use  dynamodb. ".into(),
        |_| "dynamo".into(),
    ];
    for name in names {
        let home = home();
        assert_eq!(
            home.ulc(["retire", &name(&home)]).succeeds().stdout,
            "Retired: decision \"Use DynamoDB\"\n"
        );
    }
}

#[test]
fn one_name_that_fits_nothing_or_too_much_changes_nothing() {
    let home = home();
    let before = home.text("shop");
    home.ulc(["retire", "A goal", "Postgres"]).fails_with(&[
        "error: no record in shop, and nothing in its lists, goes by \"Postgres\"",
        "hint: `ulc debrief shop` lists what is in force, each with its handle",
    ]);
    let refusal =
        home.ulc(["retire", "A goal", "bank"]).fails("\"bank\" fits more than one thing in shop").stderr;
    has(&refusal, &[&format!("[{}] question: Which bank?", home.handle_of("Which bank?")), "fact: The bank"]);
    home.ulc(["add", "progress", "x", "--supersedes", "A goal", "--resolves", "bank"])
        .fails("\"bank\" fits more than one thing in shop");
    for part_of_a_word in ["", "ervices", "tes"] {
        home.ulc(["retire", part_of_a_word]).fails("nothing in its lists");
    }
    assert_eq!(home.text("shop"), before);
}

#[test]
fn done_is_kept_a_second_time_changes_nothing_and_undo_brings_it_back() {
    let home = home();
    let (before, handle) = (home.text("shop"), home.handle_of("A goal"));
    assert_eq!(home.ulc(["retire", "a goal", "--done"]).succeeds().stdout, "Done: goal \"A goal\"\n");
    has(
        &home.ulc(["log", "-n1"]).says(&["there are more: --offset 1"]).succeeds().stdout,
        &["retired   (goal, done) A goal"],
    );
    for name in ["A goal", &handle] {
        let output =
            home.ulc(["retire", name]).says(&["warning: the goal \"A goal\" has already ended"]).succeeds();
        has(&(output.stderr + &output.stdout), &["has already ended", "No changes"]);
    }
    home.ulc(["undo"]).says(&[UNDONE]).succeeds();
    assert_eq!(home.text("shop"), before);
}

#[test]
fn supersedes_and_resolves_take_the_same_names() {
    let home = home();
    home.may_say(&["supersedes the question", "supersedes the fact"]);
    let line = "ulc add decision 'Use Postgres' --why w --supersedes dynamo --supersedes 'Show diffs, not files' --resolves windows";
    home.line(line)
        .says(&[
            "resolves the note \"Tests fail on Windows\"",
            "supersedes the decision \"Use DynamoDB\"",
            "supersedes the instruction \"Show diffs, not files\"",
        ])
        .succeeds();
    lacks(&home.block(), &["DynamoDB", "diffs", "Windows"]);
    let hits = home.ulc(["recall", "diffs", "--json"]).json();
    assert_eq!(
        (column(&hits, "standing"), &hits[0]["text"]),
        (vec!["active", "superseded"], &json!("Use Postgres"))
    );

    let both = [home.handle_of("Which bank?"), home.handle_of("at five")].join(",");
    home.add(["fact", "We bank with the co-op", "--supersedes", &both]);
    lacks(&home.block(), &["Which bank?", "at five"]);
    home.ulc(["validate", "--strict"]).succeeds();
}

#[test]
fn what_was_said_twice_ends_once_and_for_all() {
    let home = Home::shop_with(
        json!({"log": [record(1, "decision", "Weigh in grams"), record(2, "decision", "Weigh in grams.")]}),
    );
    home.ulc(["retire", "grams"]).succeeds();
    lacks(&home.block(), &["grams"]);
}

#[test]
fn it_stays_ended_through_any_merge_and_can_be_added_again() {
    for (has_history, merges_here) in [(true, true), (true, false), (false, true), (false, false)] {
        let a = home();
        let b = a.other_machine();
        a.ulc(["retire"].into_iter().chain(EVERYTHING)).succeeds();
        b.ulc(["update", "--add-constraint", "No new services", "--severity", "low", "--add-goal", "Theirs"])
            .succeeds();
        let (merger, other) = if merges_here { (&a, &b) } else { (&b, &a) };
        let merger = if has_history { merger } else { &merger.other_machine() };
        let merge = || {
            merger.put_text("shop (conflicted copy)", other.text("shop"));
            merger.ulc(["merge"]).succeeds();
        };
        merge();
        lacks(&merger.block(), &EVERYTHING);
        merger.ulc(["update", "--add-goal", "A goal"]).succeeds();
        merge();
        has(&merger.block(), &["- Theirs\n- A goal\n"]);
    }
}

#[test]
fn a_stale_editor_does_not_bring_it_back() {
    let home = home();
    home.may_say(&["saved from an older version"]);
    let buffer = home.text("shop");
    home.ulc(["retire"].into_iter().chain(EVERYTHING)).succeeds();
    home.put_text("shop", buffer.replace("\"high\"", "\"low\""));
    lacks(&home.block(), &EVERYTHING);
}

#[test]
fn the_remove_flags_just_delete() {
    let home = home();
    home.ulc([
        "update",
        "--remove-note",
        "Tests fail on Windows",
        "--remove-instruction",
        "show diffs, not files.",
    ])
    .succeeds();
    lacks(&home.text("shop"), &["Windows", "diffs"]);
}
