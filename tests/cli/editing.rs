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
        &edit(&home, "true", &[])
            .says(&[
                "warning: the editor `sh <home>/editor` returned at once, so it may still have the draft \
                 open",
                "hint: make it wait, as in EDITOR=\"code --wait\"; if you save in it now, then run: ulc \
                 edit shop --resume",
            ])
            .succeeds()
            .stdout,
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
            "merged in a write that landed while you were editing",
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
        "error: not saved; your draft is kept at <home>/.ulc/ledger/.local/drafts/shop.1.json",
        "hint: ulc edit shop --resume",
    ]);
    assert_eq!(home.text("shop"), before);
    home.ulc(["update", "--add-note", "later"])
        .says(&[
            "warning: a draft of shop has edits that are not in the entry",
            "hint: `ulc edit shop --resume` saves them; or delete \
             <home>/.ulc/ledger/.local/drafts/shop.1.json",
        ])
        .succeeds();
    edit(&home, "replace 's/ oops//'", &["--resume"])
        .says(&["merged in a write that landed while you were editing"])
        .succeeds();
    has(&home.block(), &["Long thought", "later"]);
    edit(&home, "true", &["--resume"])
        .fails_with(&["error: no draft of shop is kept", "hint: leave out --resume"]);
}

#[test]
fn an_editor_that_fails_saves_nothing_and_loses_nothing() {
    let home = Home::shop();
    edit(&home, "replace 's/A goal/Typed/'; exit 3", &[]).fails_with(&[
        "error: the editor `sh <home>/editor` ended with exit status: 3",
        "hint: set EDITOR, for example to nano or \"code --wait\"",
        "error: not saved; your draft is kept at <home>/.ulc/ledger/.local/drafts/shop.1.json",
        "hint: ulc edit shop --resume",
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
    has(
        &edit(&home, "true", &[])
            .says(&[
                "warning: the editor `sh <home>/editor` returned at once, so it may still have the draft \
                 open",
                "hint: make it wait, as in EDITOR=\"code --wait\"; if you save in it now, then run: ulc \
                 edit shop --resume",
            ])
            .succeeds()
            .stderr,
        &["returned at once", "--wait", "ulc edit shop --resume"],
    );
    let (draft, mut buffer) = (".ulc/ledger/.local/drafts/shop.1.json", home.text("shop"));
    home.add(["progress", "Meanwhile"]);
    for (old, new) in [("A goal", "Typed"), ("Typed", "Typed again")] {
        buffer = buffer.replace(old, new);
        home.write(draft, &buffer);
        for command in ["wake", "validate", "log"] {
            home.ulc([command])
                .says(&[
                    "warning: a draft of shop has edits that are not in the entry",
                    "hint: `ulc edit shop --resume` saves them; or delete \
                     <home>/.ulc/ledger/.local/drafts/shop.1.json",
                ])
                .succeeds();
        }
        edit(&home, "true", &["--resume"])
            .says(&["merged in a write that landed while you were editing"])
            .succeeds();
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
