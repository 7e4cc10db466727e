//! `ulc edit`.

use crate::support::*;

fn edit(home: &Home, script: &str, flags: &[&str]) -> Run {
    let replace = "replace() { sed \"$1\" \"$DRAFT\" > \"$DRAFT.new\" && mv \"$DRAFT.new\" \"$DRAFT\"; }";
    home.ulc([&["edit"], flags].concat())
        .env("EDITOR", home.script("editor", &format!("DRAFT=$1\n{replace}\n{script}")))
}

#[test]
fn what_was_typed_is_saved_to_the_byte_and_can_be_undone() {
    let home = Home::shop();
    let before = home.text("shop");
    edit(&home, "echo '// mine' >> \"$1\"", &[]).succeeds();
    assert_eq!(home.text("shop"), before.clone() + "// mine\n");
    is_exactly(
        &edit(&home, "true", &[]).says(&[EDITOR_RETURNED_AT_ONCE]).succeeds().stdout,
        &["No changes: <home>/.ulc/ledger/shop.json"],
    );
    home.ulc(["undo"]).says(&[UNDONE]).succeeds();
    assert_eq!(home.text("shop"), before);
}

#[test]
fn a_write_that_lands_meanwhile_survives_with_the_edit() {
    let home = Home::shop();
    let script = "ulc update --add-note meanwhile --summary theirs; ulc add progress step
        replace 's/A goal/Edited/; s/A summary/mine/'";
    edit(&home, script, &[])
        .says(&[
            MERGED_WHILE_EDITING,
            "warning: shop: Merge conflict: `summary` was changed on both sides, and the other value \
             was: theirs",
            "hint: this is kept as a note; `ulc edit shop` to settle it",
        ])
        .succeeds();
    let entry = home.entry("shop");
    assert_eq!(
        json!([entry["goals"], entry["log"][0]["text"], entry["last_state"]["notes"][0]]),
        json!([["Edited"], "step", "meanwhile"])
    );
    has(&home.text("shop"), &["theirs", "mine"]);
}

#[test]
fn a_draft_that_does_not_parse_is_kept_and_can_be_resumed() {
    let home = Home::shop();
    let before = home.text("shop");
    edit(&home, "replace 's/\"A goal\"/\"Long thought\" oops/'", &[]).fails_with(&[
        "error: a comma is missing",
        " --> <home>/.ulc/ledger/.local/drafts/shop.1.json:7:19",
        "7 |     \"Long thought\" oops",
        "  |                   ^",
        "hint: put a comma here",
        DRAFT_KEPT,
    ]);
    assert_eq!(home.text("shop"), before);
    home.ulc(["update", "--add-note", "later"]).says(&[DRAFT_UNSAVED]).succeeds();
    edit(&home, "replace 's/ oops//'", &["--resume"]).says(&[MERGED_WHILE_EDITING]).succeeds();
    has(&home.block(), &["Long thought", "later"]);
    edit(&home, "true", &["--resume"])
        .fails_with(&["error: no draft of shop is kept", "hint: leave out --resume"]);
}

#[test]
fn an_editor_that_fails_saves_nothing_and_loses_nothing() {
    let home = Home::shop();
    edit(&home, "replace 's/A goal/Typed/'; exit 3", &[]).fails_with(&[
        "error: the editor `sh <home>/editor` ended with exit status: 3",
        EDITOR_FAILED_HINT,
        DRAFT_KEPT,
    ]);
    lacks(&home.text("shop"), &["Typed"]);
    has(&home.read(".ulc/ledger/.local/drafts/shop.1.json"), &["Typed"]);
}

#[test]
fn a_broken_entry_can_be_repaired_on_the_second_try() {
    let home = Home::shop();
    let sound = home.text("shop");
    home.put_text("shop", sound.replace("\"A goal\"", "\"A goal\" xx"));
    let mut terminal = edit(&home, "replace 's/ x/ /; s/\" $/\"/'", &[]).on_terminal();
    has(&terminal.answers("Edit it again?", ""), &["comma is missing"]);
    terminal.exits(0);
    assert_eq!(home.text("shop"), sound);
}

#[test]
fn an_editor_that_returns_at_once_is_told_to_wait_and_its_later_saves_are_not_stranded() {
    let home = Home::initialised();
    edit(&home, "true", &[]).says(&[EDITOR_RETURNED_AT_ONCE]).succeeds();
    let (draft, mut buffer) = (".ulc/ledger/.local/drafts/shop.1.json", home.text("shop"));
    home.add(["progress", "Meanwhile"]);
    for (old, new) in [("A goal", "Typed"), ("Typed", "Typed again")] {
        buffer = buffer.replace(old, new);
        home.write(draft, &buffer);
        for command in ["wake", "validate", "log"] {
            home.ulc([command]).says(&[DRAFT_UNSAVED]).succeeds();
        }
        edit(&home, "true", &["--resume"]).says(&[MERGED_WHILE_EDITING]).succeeds();
        assert_eq!(home.entry("shop")["goals"], json!([new]));
        has(&home.block(), &["Meanwhile"]);
        home.ulc(["validate", "--strict"]).succeeds();
    }
}

#[test]
fn a_draft_that_is_still_being_edited_is_no_cause_for_a_warning() {
    let output = edit(&Home::shop(), "replace 's/A goal/Typed/'; ulc validate --strict", &[]).succeeds();
    assert_eq!(output.stderr, "using shop (the only entry)\n");
}

#[test]
fn edits_that_begin_and_end_while_others_read_are_no_cause_for_a_warning() {
    let home = Home::shop();
    let editor = home.script("editor", "echo '// more' >> \"$1\"");
    let edit = || home.ulc(["edit"]).env("EDITOR", &editor).may_say(&[MERGED_WHILE_EDITING]).succeeds();
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| (0..10).for_each(|_| _ = edit()));
            scope.spawn(|| (0..30).for_each(|_| _ = home.ulc(["wake"]).succeeds()));
        }
    });
    assert_eq!(home.names_in(".ulc/ledger/.local/drafts"), [".local"]);
}

#[test]
fn a_draft_stays_in_use_when_something_is_forgotten_meanwhile() {
    let home = Home::shop_with(json!({"last_state": {"notes": ["Said in haste"]}}));
    let script =
        "replace 's/A goal/Typed/'; ulc forget 'Said in haste' --yes 2>/dev/null; ulc validate --strict";
    edit(&home, script, &[]).may_say(&[MERGED_WHILE_EDITING]).succeeds();
    assert_eq!(home.entry("shop")["goals"], json!(["Typed"]));
}

#[test]
fn a_draft_follows_an_entry_that_is_renamed_meanwhile() {
    let home = Home::initialised();
    edit(&home, "ulc update --rename store 2>/dev/null; replace 's/A goal/Typed/'", &[]).succeeds();
    assert_eq!(
        json!([home.entry("store")["lid"], home.entry("store")["goals"]]),
        json!(["store", ["Typed"]])
    );
    assert_eq!(home.names_in(".ulc/ledger"), [".local", "store.json"]);
    assert_eq!(home.names_in(".ulc/ledger/.local/drafts"), [".local"]);
}

#[test]
fn a_draft_that_cannot_be_read_is_kept() {
    let home = Home::shop();
    // A link to itself is unreadable even for root.
    let script = "rm \"$1\"; ln -s \"$1\" \"$1\"";
    edit(&home, script, &[]).may_say(&["error: cannot read"]).fails_with(&[DRAFT_KEPT]);
    assert!(home.path(".ulc/ledger/.local/drafts/shop.1.json").is_symlink());
}
