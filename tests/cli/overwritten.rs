//! An editor that was opened before a write, and saves after it.

use crate::support::*;

const WARNING: &str = "saved from an older version";

/// An entry with a revision, and one as 1.0.0 or a person wrote it.
fn homes() -> [Home; 2] {
    [Home::initialised(), Home::shop()]
}

fn texts(home: &Home) -> Vec<String> {
    column(&home.entry("shop")["log"], "text").into_iter().map(String::from).collect()
}

#[test]
fn every_reader_says_so_and_has_both_and_the_next_write_keeps_both() {
    for home in homes() {
        home.may_say(&[WARNING]);
        let buffer = home.text("shop");
        home.line("ulc add decision Lost --why w && ulc update --summary New --add-constraint c").succeeds();
        home.put_text("shop", buffer.replace("\"A goal\"", "\"Edited\""));

        let before = home.files("");
        for command in ["wake", "log", "list", "recall lost", "debrief", "validate", "merge --dry-run"] {
            let output = home.ulc(command.split(' ')).may_say(&["saved from an older version"]).succeeds();
            assert!(output.stderr.contains(WARNING) || output.stdout.contains("saved over"), "{command}");
        }
        let block = home.block();
        has(&block, &["Summary:\n- New\n\nGoals:\n- Edited\n\nConstraints:\n- c\n", "] Lost"]);
        assert_eq!(home.files(""), before);

        home.ulc(["add", "progress", "Next"]).says(&[WRITES_RESTORED]).succeeds();
        assert_eq!(texts(&home), ["Lost", "Next"]);
        home.ulc(["undo"]).says(&[UNDONE]).succeeds();
        let output = home.ulc(["wake", "shop"]).succeeds();
        assert_eq!((output.stdout, &*output.stderr), (block, ""));
    }
}

#[test]
fn what_is_deleted_from_the_current_version_stays_deleted() {
    for home in homes() {
        home.line("ulc add progress Unwanted && ulc update --add-goal Unwanted").succeeds();
        let mut entry = home.entry("shop");
        (entry["log"], entry["goals"]) = (json!([]), json!(["A goal"]));
        home.put_text("shop", entry.to_string());
        assert_eq!(home.ulc(["add", "progress", "Next", "--lid", "shop"]).succeeds().stderr, "");
        lacks(&home.text("shop"), &["Unwanted"]);
    }
}

#[test]
fn deleting_the_revision_line_is_a_hand_edit_like_any_other() {
    for home in homes() {
        home.line("ulc add progress Kept && ulc add progress Also && ulc update --add-goal Unwanted")
            .succeeds();
        let mut entry = home.entry("shop");
        entry.as_object_mut().unwrap().remove("$revision");
        entry["goals"] = json!(["A goal"]);
        home.put_text("shop", entry.to_string());
        home.add(["progress", "Next"]);
        assert_eq!((texts(&home).len(), &home.entry("shop")["goals"]), (3, &json!(["A goal"])));
    }
}

#[test]
fn an_editor_can_save_over_write_after_write() {
    for home in homes() {
        home.may_say(&[WARNING]);
        let mut buffer = home.text("shop");
        for (old, new) in [("A goal", "First"), ("First", "Second"), ("Second", "Third")] {
            home.add(["progress", &format!("before {}", new.to_lowercase())]);
            buffer = buffer.replace(old, new);
            home.put_text("shop", &buffer);
        }
        assert_eq!(
            home.ulc(["merge"]).says(&[WRITES_RESTORED]).succeeds().stdout,
            "Merged: the writes that were saved over into shop\n"
        );
        assert_eq!(texts(&home), ["before first", "before second", "before third"]);
        assert_eq!(home.entry("shop")["goals"], json!(["Third"]));
    }
}

#[test]
fn it_holds_for_an_editor_that_was_open_for_more_writes_than_are_kept() {
    for home in homes() {
        home.may_say(&[WARNING]);
        home.ulc(["update", "--add-constraint", "Removed"]).succeeds();
        let buffer = home.text("shop");
        home.ulc(["update", "--remove-constraint", "Removed", "--summary", "New"]).succeeds();
        (0..25).for_each(|number| _ = home.add(["progress", &number.to_string()]));
        home.put_text("shop", buffer.replace("A goal", "Edited"));
        home.add(["progress", "Next"]);
        let entry = home.entry("shop");
        assert_eq!(
            json!([
                entry["summary"],
                entry["goals"],
                entry["constraints"],
                entry["last_state"]["notes"],
                texts(&home).len()
            ]),
            json!(["New", ["Edited"], [], null, 26])
        );
    }
}

#[test]
fn where_both_changed_one_value_the_hand_edit_stays_and_the_write_is_a_note() {
    let home = Home::initialised();
    let buffer = home.text("shop");
    home.ulc(["update", "--summary", "Written"]).succeeds();
    home.put_text("shop", buffer.replace("A summary", "Typed"));
    home.ulc(["add", "progress", "x"])
        .says(&[
            WRITES_RESTORED,
            "warning: shop: Merge conflict: `summary` was changed on both sides, and the other value \
             was: Written",
            "hint: this is kept as a note; `ulc edit shop` to settle it",
        ])
        .succeeds();
    has(&home.block(), &["Summary:\n- Typed\n", "other value was: Written"]);
}

#[test]
fn an_entry_that_was_made_private_meanwhile_stays_private() {
    let home = Home::initialised();
    let buffer = home.text("shop");
    home.ulc(["update", "--set", "private=true"]).succeeds();
    home.put_text("shop", buffer.replace("A goal", "Zebra"));
    assert_eq!(
        home.ulc(["recall", "zebra"]).may_say(&["1 private entry left out", WARNING]).succeeds().stdout,
        ""
    );
}

#[test]
#[cfg(unix)]
fn a_stale_save_that_does_not_parse_loses_nothing_once_it_is_repaired() {
    let home = Home::initialised();
    let buffer = home.text("shop");
    home.add(["progress", "Lost"]);
    home.put_text("shop", buffer.replace("A goal", "Edited") + "oops");
    let editor = home.script("editor", "grep -v oops \"$1\" > \"$1.new\" && mv \"$1.new\" \"$1\"");
    home.ulc(["edit"]).env("EDITOR", editor).says(&[MERGED_WHILE_EDITING]).succeeds();
    has(&home.text("shop"), &["Lost", "Edited"]);
}

#[test]
fn a_stale_save_is_not_synced_as_a_deletion() {
    let (a, b) = (Home::initialised(), Home::new());
    a.git("", &["init", "--bare", "remote.git"]);
    let sync = |home: &Home| {
        home.ulc(["sync", "--remote", a.path("remote.git").to_str().unwrap()])
            .may_say(&["saved from an older version"])
            .succeeds()
    };
    for home in [&a, &b] {
        sync(home);
    }
    let buffer = a.text("shop");
    b.add(["progress", "Written on b"]);
    b.put_text("shop", b.text("shop").replace("A summary", "Typed on b"));
    for home in [&b, &a] {
        sync(home);
    }
    a.put_text("shop", buffer);
    for home in [&a, &b] {
        sync(home);
    }
    has(&b.text("shop"), &["Written on b", "Typed on b"]);
    assert_eq!(a.text("shop"), b.text("shop"));
}

#[test]
fn in_a_team_ledger_what_git_checks_out_is_left_alone_and_an_editor_is_still_caught() {
    let home = Home::initialised();
    home.may_say(&[WARNING]);
    let git = |line: &str| home.git(".ulc", &line.split(' ').collect::<Vec<_>>());
    for line in ["init -b main", "add .", "commit -m start", "checkout -b trial"] {
        git(line);
    }
    home.add(["progress", "Only on trial"]);
    for line in ["commit -am trial", "checkout main"] {
        git(line);
    }
    assert_eq!(home.ulc(["log", "--lid", "shop", "--json"]).succeeds().stdout, "[]\n");
    let buffer = home.text("shop").replace("A goal", "Edited on main");
    home.put_text("shop", &buffer);
    home.add(["progress", "On main"]);
    assert_eq!(texts(&home), ["On main"]);

    home.put_text("shop", buffer.replace("A summary", "Edited again"));
    home.add(["progress", "Next"]);
    assert_eq!(texts(&home), ["On main", "Next"]);
    git("stash");
    home.add(["progress", "After the stash"]);
    assert_eq!(texts(&home), ["After the stash"]);
}

#[test]
fn a_new_entry_under_an_old_name_gets_nothing_of_the_old_one() {
    let home = Home::initialised();
    home.add(["progress", "Old"]);
    home.put("shop", json!({"created_at": "2020-01-01"}));
    assert_eq!(home.ulc(["add", "progress", "New", "--lid", "shop"]).succeeds().stderr, "");
    assert_eq!(texts(&home), ["New"]);
}

#[test]
fn staging_or_committing_a_stale_save_does_not_make_it_gits_doing() {
    for before_saving in ["status", "commit -am write"] {
        let home = Home::initialised();
        home.may_say(&[WARNING]);
        let git = |line: &str| home.git(".ulc", &line.split(' ').collect::<Vec<_>>());
        for line in ["init", "add .", "commit -m start"] {
            git(line);
        }
        let buffer = home.text("shop");
        home.add(["progress", "Lost"]);
        git(before_saving);
        home.put_text("shop", buffer.replace("A goal", "Edited"));
        git("commit -am save");
        home.add(["progress", "Next"]);
        assert_eq!(texts(&home), ["Lost", "Next"]);
    }
}

#[test]
fn a_change_of_mind_in_an_editor_that_has_saved_over_a_write_holds() {
    let home = Home::initialised();
    home.may_say(&[WARNING]);
    let buffer = home.text("shop");
    for saved in [buffer.replace("A summary", "Tried").replace("\"A goal\"", ""), buffer] {
        home.add(["progress", "x"]);
        home.put_text("shop", saved);
    }
    has(&home.block(), &["Summary:\n- A summary\n\nGoals:\n- A goal\n", "other value was: Tried"]);
}

#[test]
#[cfg(unix)]
fn another_machines_write_is_restored_from_the_history_that_came_with_it() {
    let (a, b) = (Home::initialised(), Home::new());
    let buffer = a.text("shop");
    b.shell(&format!(
        "cp -R {} . && ulc add progress Theirs && cp -R .ulc {}",
        a.path(".ulc").display(),
        a.path("").display()
    ))
    .succeeds();
    a.put_text("shop", buffer.replace("A goal", "Edited"));
    a.ulc(["add", "progress", "Next"]).says(&[WRITES_RESTORED]).succeeds();
    assert_eq!(
        (texts(&a), &a.entry("shop")["goals"]),
        (vec!["Theirs".into(), "Next".into()], &json!(["Edited"]))
    );
}
