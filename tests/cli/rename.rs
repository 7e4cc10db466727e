//! `ulc update --rename`.

use crate::support::*;
use crate::sync::{sync, two_machines};

fn run(home: &Home, line: &str) -> Output {
    home.shell(&format!("set -e; {line}")).succeeds()
}

fn lids(home: &Home) -> Vec<String> {
    let mut lids = Vec::from_iter(
        column(&home.ulc(["list", "--json"]).json()["entries"], "lid").into_iter().map(String::from),
    );
    lids.sort();
    lids
}

fn block_of(home: &Home, lid: &str) -> String {
    home.ulc(["wake", lid]).succeeds().stdout
}

#[test]
fn the_history_the_bindings_and_the_drafts_go_along() {
    let home = Home::initialised().with_project();
    run(&home, "ulc update --add-note First; ulc update --add-note Second");
    let editor = home.script("editor", "sed -i 's/A summary/From the draft/' \"$1\"; exit 1");
    home.ulc(["edit"]).env("EDITOR", editor).fails("your draft is kept");
    has(&run(&home, "ulc update --rename store").stdout, &["Renamed: shop to "]);
    assert_eq!((lids(&home), &home.entry("store")["lid"]), (vec!["store".into()], &json!("store")));
    home.ulc(["wake", "shop"]).fails("it was renamed to store");

    let block =
        run(&home, "ulc init shop; cd project; ulc undo; EDITOR=true ulc edit --resume; ulc wake").stdout;
    has(&block, &["Ledger ID: store", "First", "From the draft"]);
    lacks(&block, &["Second"]);
    home.ulc(["validate", "store", "--strict"]).succeeds();
    home.ulc(["undo", "shop"]).fails("nothing to undo");
}

#[test]
fn a_name_that_is_taken_is_refused_with_nothing_changed() {
    let home = Home::shop();
    home.put("blog", json!({}));
    let before = home.files("");
    home.ulc(["update", "shop", "--rename", "blog", "--tone", "Plain"]).fails("already exists");
    home.ulc(["update", "shop", "--rename", "Blog"]).fails("only in case");
    home.ulc(["update", "--profile", "--rename", "me"]).fails("cannot be renamed");
    home.ulc(["update", "shop", "--rename", "store", "--dry-run"]).succeeds();
    assert_eq!(home.files(""), before);
    run(&home, "ulc update shop --rename Shop; ulc update Shop --rename shop; ulc validate shop");
    assert_eq!(lids(&home), ["blog", "shop"]);
}

#[test]
fn a_save_or_a_reply_under_the_old_name_reaches_the_entry() {
    let home = Home::initialised();
    let in_editor = home.text("shop");
    run(&home, "ulc update --rename store; ulc add progress Later");
    home.reply(json!({"add_notes": ["From the chat"]})).succeeds();
    home.put_text("shop", in_editor.replace("A goal", "From the editor"));
    has(&home.ulc(["list"]).succeeds().stderr, &["is a conflict copy of store"]);
    run(&home, "ulc merge; ulc validate --strict");
    assert_eq!(lids(&home), ["store"]);
    has(&home.block(), &["Later", "From the chat", "From the editor"]);
}

#[test]
fn other_machines_follow_and_no_write_is_lost_whoever_syncs_first() {
    for (on_b, b_syncs_first) in
        [("true", false), ("ulc add fact FromB", false), ("ulc add fact FromB", true)]
    {
        let (_remote, a, b) = two_machines();
        run(&a, "ulc update --add-goal Dropped");
        sync(&[&a, &b]);
        let b = b.with_project();
        run(&a, "ulc update --rename store; ulc update --remove-goal Dropped --add-note FromA");
        run(&b, on_b);
        assert_eq!(if b_syncs_first { sync(&[&b, &a, &b]) } else { sync(&[&a, &b, &a]) }, "");
        assert_eq!(a.text("store"), b.text("store"));
        assert_eq!([lids(&a), lids(&b)], [["store"], ["store"]]);
        let block = run(&b, "ulc init shop; cd project; ulc wake").stdout;
        has(&block, &["Ledger ID: store", "FromA"]);
        assert_eq!((block.contains("FromB"), block.contains("Dropped")), (on_b != "true", false));
        assert!(b.files(".ulc/ledger/.local/history/store").len() > 3);
    }
}

#[test]
fn a_new_entry_that_takes_the_old_name_is_not_mixed_with_it() {
    for b_syncs_first in [false, true] {
        let (_remote, a, b) = two_machines();
        run(&a, "ulc init blog --summary Old");
        sync(&[&a, &b]);
        run(&a, "ulc update blog --rename notes; ulc init blog --summary New");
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
        ("ulc update --rename x; ulc update --rename y", "true", "y"),
        ("ulc update --rename x; ulc update --rename shop", "true", "shop"),
        ("ulc update --rename x", "ulc update --rename x; ulc update --rename y", "y"),
    ] {
        let (_remote, a, b) = two_machines();
        run(&a, &format!("{on_a}; ulc add fact FromA"));
        run(&b, &format!("{on_b}; ulc add fact FromB"));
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
        run(&b, "ulc add fact FromB; ulc init store --summary Another");
        let (first, second) = if b_syncs_first { (&b, &a) } else { (&a, &b) };
        sync(&[first]);
        second.ulc(["sync"]).fails("ulc update --rename NEW --lid store");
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
    has(
        &run(&b, "cd project; ulc add fact Later; ulc undo; ulc undo; ulc wake").stdout,
        &["Ledger ID: store"],
    );
    lacks(&b.text("store"), &["FromB"]);
    has(&b.read(".ulc/bindings.json"), &["store"]);
}
