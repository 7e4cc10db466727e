//! A private entry's text, in the commands that go through every entry.

use crate::support::remote::{sync, two_machines};
use crate::support::*;

const EVERY_ENTRY: [&str; 9] = [
    "list",
    "list --json",
    "recall goal",
    "log --all",
    "ask --prompt goal",
    "validate",
    "validate --json",
    "merge",
    "wake",
];

fn said_by_all(home: &Home) -> String {
    EVERY_ENTRY
        .iter()
        .map(|command| {
            format!("{:?}", home.ulc(command.split(' ')).within(home, "project").ignoring_stderr().output())
        })
        .collect()
}

#[test]
fn it_is_named_and_never_quoted() {
    let home = Home::shop().with_project();
    let dangling = with(record(1, "decision", "DEAR diary"), "supersedes", json!("DEAR-id"));
    let fields = json!({"private": true, "project": "DEAR", "summary": "DEAR", "goals": ["TODO: DEAR"], "style": "DEAR",
        "grounding": ["DEAR.md"], "log": [dangling]});
    home.put("diary", fields);
    let said = said_by_all(&home);
    has(&said, &["diary", "(private)", "`style` should be", "ulc validate --lid diary"]);
    lacks(&said, &["DEAR"]);
    home.ulc(["validate", "--lid", "diary"])
        .says(&[
            "warning: `style` should be an object",
            "  --> <home>/.ulc/ledger/diary.json:10:3",
            "10 |   \"style\": \"DEAR\",",
            "   |   ^^^^^^^^^^^^^^^",
            "hint: the value is kept; `ulc edit diary` to change it",
            "warning: diary: a goal is still a TODO placeholder",
            "hint: ulc update --lid diary --add-goal 'A real goal' --remove-goal gvd4ap",
            "warning: <id> has a dangling link: no one record has the id DEAR-id",
            "  --> <home>/.ulc/ledger/diary.json:20:7",
            "20 |       \"supersedes\": \"DEAR-id\"",
            "   |       ^^^^^^^^^^^^^^^^^^^^^^^",
            "hint: correct the id with `ulc edit diary`",
            "warning: diary is bound to no directory, so its grounding docs cannot be found",
            "hint: in the project's folder, run: ulc use diary",
        ])
        .succeeds();
    has(&home.ulc(["list"]).env("ULC_LID", "diary").succeeds().stdout, &["(private) DEAR"]);
}

#[test]
fn its_broken_line_is_shown_only_when_it_is_chosen() {
    let home = Home::shop().with_project();
    let utf16: Vec<u8> =
        "\u{FEFF}{\"private\": true, \"a\": \"DEAR\" x}".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for broken in [
        &b"{\"summary\": \"DEAR\" x, \"private\": true}"[..],
        b"{\"Private\": \"yes\", \"DEAR\": 1, \"DEAR\": 2}",
        b"{private: true, \"a\": \"DEAR\"}",
        b"{\"private\": true, \"a\": \"DEAR \xE9\"}",
        b"{\"private\": true, \"lid\": \"diary\", \"Summary\": \"DEAR\", \"project\": \"P\"}",
        &utf16,
    ] {
        home.put_text("diary", broken);
        let said = said_by_all(&home);
        has(&said, &["diary.json:1:"]);
        lacks(&said, &["DEAR"]);
        has(&home.ulc(["wake", "diary"]).may_say(&["error: "]).exits(1).stderr, &["DEAR"]);
    }
    home.put_text("diary", "{\"private\": false, \"a\": \"DEAR\" x}");
    home.ulc(["list"])
        .says(&[
            "warning: a comma is missing",
            " --> <home>/.ulc/ledger/diary.json:1:31",
            "1 | {\"private\": false, \"a\": \"DEAR\" x}",
            "  |                               ^",
            "hint: put a comma here",
        ])
        .succeeds();
}

#[test]
fn a_file_that_was_cut_off_before_it_says_so_is_still_private() {
    let home = Home::shop().with_project();
    home.line("ulc init --lid diary --project P --summary DEAR && ulc update --lid diary --set private=true")
        .says(&["next, to start a conversation: ulc wake diary"])
        .succeeds();
    let text = home.text("diary");
    home.put_text("diary", &text[..text.find("DEAR").unwrap() + 4]);
    lacks(&said_by_all(&home), &["DEAR"]);
}

#[test]
fn a_sync_quotes_neither_its_conflicts_nor_its_mistakes() {
    let (_remote, a, b) = two_machines();
    a.ulc(["update", "--lid", "shop", "--set", "private=true", "--summary", "DEAR a"]).succeeds();
    b.ulc(["update", "--lid", "shop", "--summary", "DEAR b"]).succeeds();
    let warnings = sync(&[&a, &b]);
    has(&warnings, &["`summary` was changed on both sides"]);
    b.put_text("shop", b.text("shop").replace("\"summary\":", "\"summary\""));
    lacks(
        &(warnings
            + &b.ulc(["sync"])
                .fails_with(&[
                    "error: shop was not synced: expected a colon after the key",
                    " --> <home>/.ulc/ledger/shop.json:4:13",
                    "hint: write \"key\": value",
                ])
                .stderr),
        &["DEAR"],
    );
}

#[test]
fn a_reply_does_not_open_a_private_entry_from_another_project() {
    let home = Home::shop().with_project();
    home.put("diary", json!({"private": true, "log": [record(1, "fact", "I see the therapist on Mondays")]}));
    let reply =
        json!({"lid": "diary", "records": [{"type": "fact", "text": "I see the therapist on Fridays"}]});
    let pipe = || home.ulc(["update", "--yes"]).stdin(json!({"ulc_update": reply}).to_string());
    let refusal = pipe().within(&home, "project").fails_with(&[
        "error: the reply is for diary, which is private and not this project's",
        "hint: if that is right, pipe it to: ulc update diary",
    ]);
    lacks(&refusal.stderr, &["Mondays"]);
    lacks(&home.text("diary"), &["Fridays"]);
    pipe()
        .says(&[
            "Changes to diary:",
            "  + fact       I see the therapist on Fridays",
            "warning: \"I see the therapist on Fridays\" resembles the fact <id>, which is still in \
             force: \"I see the therapist on Mondays\"",
            "hint: if that no longer holds: ulc retire <id> --lid diary",
        ])
        .succeeds();
    has(&home.text("diary"), &["Fridays"]);
}

#[test]
fn notes_to_distil_leave_out_any_ledger_among_them() {
    let home = Home::shop();
    home.write("notes/plan.md", "The plan");
    let lines = "ulc init diary --project D --ledger-dir ledger \
        && ulc update diary --ledger-dir ledger --add-note Therapist";
    home.line(lines)
        .within(&home, "notes")
        .says(&["next, to start a conversation: ulc --ledger-dir ledger wake diary"])
        .succeeds();
    let output = home
        .ulc(["debrief", "shop", "--from", "notes"])
        .says(&[
            "warning: passed over: notes/ledger/.local is part of a ledger",
            "warning: passed over: notes/ledger/diary.json is part of a ledger",
        ])
        .succeeds();
    has(&output.stdout, &["The plan"]);
    lacks(&output.stdout, &["Therapist", "diary"]);
    home.ulc(["debrief", "shop", "--from", "notes/ledger/diary.json"]).fails_with(&[
        "error: notes/ledger/diary.json is part of a ledger",
        "hint: name the notes themselves instead",
    ]);
}
