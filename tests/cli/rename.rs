//! `ulc update --rename`.

use crate::support::remote::{sync, two_machines};
use crate::support::*;

fn run(home: &Home, line: &str) -> Output {
    home.line(line).ignoring_stderr().succeeds()
}

fn lids(home: &Home) -> Vec<String> {
    let mut lids = Vec::from_iter(
        column(&home.ulc(["list", "--json"]).json()["entries"], "lid").into_iter().map(String::from),
    );
    lids.sort();
    lids
}

fn block_of(home: &Home, lid: &str) -> String {
    home.ulc(["wake", lid]).may_say(&["there are no goals"]).succeeds().stdout
}

#[test]
#[cfg(unix)]
fn the_history_the_bindings_and_the_drafts_go_along() {
    let home = Home::initialised().with_project();
    run(&home, "ulc update --add-note First && ulc update --add-note Second");
    let editor = home.sed_editor("s/A summary/From the draft/", 1);
    home.ulc(["edit"]).env("EDITOR", editor).fails_with(&[
        "error: the editor `sh <home>/editor` ended with exit status: 1",
        EDITOR_FAILED_HINT,
        DRAFT_KEPT,
    ]);
    is_exactly(
        &run(&home, "ulc update --rename store").stdout,
        &["Renamed: shop to <home>/.ulc/ledger/store.json"],
    );
    assert_eq!((lids(&home), &home.entry("store")["lid"]), (vec!["store".into()], &json!("store")));
    home.ulc(["wake", "shop"]).fails_with(&[
        "error: no entry named \"shop\" in <home>/.ulc/ledger",
        "hint: it was renamed to store",
    ]);

    run(&home, "ulc init shop");
    let resume =
        home.line("ulc undo && ulc edit --resume && ulc wake").within(&home, "project").env("EDITOR", "true");
    let block =
        resume.may_say(&["a draft of store", "what was taken back", "merged in a write"]).succeeds().stdout;
    has(&block, &["Ledger ID: store", "First", "From the draft"]);
    lacks(&block, &["Second"]);
    home.ulc(["validate", "store", "--strict"]).succeeds();
    home.ulc(["undo", "shop"]).fails_with(&[NOTHING_TO_UNDO]);
}

#[test]
fn a_name_that_is_taken_is_refused_with_nothing_changed() {
    let home = Home::shop();
    home.put("blog", json!({}));
    let before = home.files("");
    home.ulc(["update", "shop", "--rename", "blog", "--tone", "Plain"])
        .fails_with(&["error: the entry blog already exists", "hint: choose another lid"]);
    home.ulc(["update", "shop", "--rename", "Blog"]).fails_with(&[
        "error: Blog differs from the entry blog only in case",
        "hint: rename one of them: on macOS and Windows the two would be one file",
    ]);
    home.ulc(["update", "--profile", "--rename", "me"])
        .fails_with(&["error: the profile cannot be renamed", "hint: leave out --rename"]);
    home.ulc(["update", "shop", "--rename", "store", "--dry-run"]).succeeds();
    assert_eq!(home.files(""), before);
    run(&home, "ulc update shop --rename Shop && ulc update Shop --rename shop && ulc validate shop");
    assert_eq!(lids(&home), ["blog", "shop"]);
}

#[test]
fn a_save_or_a_reply_under_the_old_name_reaches_the_entry() {
    let home = Home::initialised();
    let in_editor = home.text("shop");
    run(&home, "ulc update --rename store && ulc add progress Later");
    home.reply(json!({"add_notes": ["From the chat"]}))
        .says(&["Changes to store:", "  + note       From the chat"])
        .succeeds();
    home.put_text("shop", in_editor.replace("A goal", "From the editor"));
    home.ulc(["list"])
        .says(&[
            "warning: \"shop.json\" is a conflict copy of store, and is not read",
            "hint: `ulc merge` folds it in",
        ])
        .succeeds();
    run(&home, "ulc merge && ulc validate --strict");
    assert_eq!(lids(&home), ["store"]);
    has(&home.block(), &["Later", "From the chat", "From the editor"]);
}

#[test]
fn other_machines_follow_and_no_write_is_lost_whoever_syncs_first() {
    for (on_b, b_syncs_first) in
        [("ulc list", false), ("ulc add fact FromB", false), ("ulc add fact FromB", true)]
    {
        let (_remote, a, b) = two_machines();
        run(&a, "ulc update --add-goal Dropped");
        sync(&[&a, &b]);
        let b = b.with_project();
        run(&a, "ulc update --rename store && ulc update --remove-goal Dropped --add-note FromA");
        run(&b, on_b);
        assert_eq!(if b_syncs_first { sync(&[&b, &a, &b]) } else { sync(&[&a, &b, &a]) }, "");
        assert_eq!(a.text("store"), b.text("store"));
        assert_eq!([lids(&a), lids(&b)], [["store"], ["store"]]);
        run(&b, "ulc init shop");
        let block = b.ulc(["wake"]).within(&b, "project").succeeds().stdout;
        has(&block, &["Ledger ID: store", "FromA"]);
        assert_eq!((block.contains("FromB"), block.contains("Dropped")), (on_b != "ulc list", false));
        assert!(b.files(".ulc/ledger/.local/history/store").len() > 3);
    }
}

#[test]
fn a_new_entry_that_takes_the_old_name_is_not_mixed_with_it() {
    for b_syncs_first in [false, true] {
        let (_remote, a, b) = two_machines();
        run(&a, "ulc init blog --summary Old");
        sync(&[&a, &b]);
        run(&a, "ulc update blog --rename notes && ulc init blog --summary New");
        run(&b, "ulc add fact FromB --lid blog");
        assert_eq!(if b_syncs_first { sync(&[&b, &a, &b]) } else { sync(&[&a, &b, &a]) }, "");
        for home in [&a, &b] {
            has(&block_of(home, "notes"), &["- Old", "FromB"]);
            has(&block_of(home, "blog"), &["- New"]);
            lacks(&block_of(home, "blog"), &["FromB"]);
        }
    }
}

#[test]
fn renames_on_both_machines_or_several_in_a_row_end_in_one_entry() {
    for (on_a, on_b, lid) in [
        ("ulc update --rename x", "ulc update --rename y", "x"),
        ("ulc update --rename x", "ulc update --rename x", "x"),
        ("ulc update --rename x && ulc update --rename y", "ulc list", "y"),
        ("ulc update --rename x && ulc update --rename shop", "ulc list", "shop"),
        ("ulc update --rename x", "ulc update --rename x && ulc update --rename y", "y"),
    ] {
        let (_remote, a, b) = two_machines();
        run(&a, &format!("{on_a} && ulc add fact FromA"));
        run(&b, &format!("{on_b} && ulc add fact FromB"));
        assert_eq!(sync(&[&a, &b, &a]), "", "{on_a}, {on_b}");
        for home in [&a, &b] {
            assert_eq!(lids(home), [lid]);
            has(&home.block(), &["FromA", "FromB"]);
            lacks(&home.ulc(["validate"]).succeeds().stderr, &["lid"]);
        }
    }
}

#[test]
fn a_rename_to_the_name_of_another_machines_entry_waits_for_the_person() {
    for b_syncs_first in [false, true] {
        let (_remote, a, b) = two_machines();
        run(&a, "ulc update --rename store");
        run(&b, "ulc add fact FromB && ulc init store --summary Another");
        let (first, second) = if b_syncs_first { (&b, &a) } else { (&a, &b) };
        sync(&[first]);
        second.ulc(["sync"]).fails_with(&[
            "error: shop was not synced: another machine has a different entry named store, and one \
             of the two was renamed to that",
            "hint: give the one here another name, then sync again: ulc update --rename NEW --lid store",
            "error: store was not synced: another machine has a different entry named store, and one \
             of the two was renamed to that",
            "hint: give the one here another name, then sync again: ulc update --rename NEW --lid store",
        ]);
        run(second, "ulc update store --rename other");
        sync(&[second, first, second]);
        let (renamed, another) = if b_syncs_first { ("other", "store") } else { ("store", "other") };
        for home in [&a, &b] {
            assert_eq!(lids(home), ["other", "store"]);
            has(&block_of(home, renamed), &["A summary", "FromB"]);
            has(&block_of(home, another), &["Another"]);
        }
    }
}

#[test]
fn a_rename_that_a_sync_tool_or_git_brings_is_followed_too() {
    let a = Home::initialised();
    let b = a.other_machine().with_project();
    run(&b, "ulc add fact FromB");
    a.put_text("shop", b.text("shop"));
    run(&a, "ulc update --rename store");
    b.put_text("store", a.text("store"));
    std::fs::remove_file(b.entry_path("shop")).unwrap();
    let in_project = b.line("ulc add fact Later && ulc undo && ulc undo && ulc wake").within(&b, "project");
    has(&in_project.may_say(&["what was taken back"]).succeeds().stdout, &["Ledger ID: store"]);
    lacks(&b.text("store"), &["FromB"]);
    has(&b.read(".ulc/bindings.json"), &["store"]);
}
