//! Conflict copies: what counts as one, and merging from the version at which the two sides parted.

use crate::support::*;

const COPY: &str = "shop (conflicted copy)";

/// Merges `theirs` into `ours` as a copy, and returns the entry.
fn merged(ours: &Home, theirs: &Home) -> Value {
    ours.put_text(COPY, theirs.text("shop"));
    ours.ulc(["merge"]).may_say(&["Merge conflict"]).succeeds();
    ours.entry("shop")
}

fn notes(entry: &Value) -> &Value {
    &entry["last_state"]["notes"]
}

#[test]
fn each_sides_changes_hold_whichever_side_merges() {
    let start = json!({"constraints": ["Removed", "Graded", "Dropped"]});
    for (is_hand_written, merges_on_a, writes_since) in
        [(true, true, 0), (false, false, 0), (false, true, 25)]
    {
        let a = Home::shop_with(start.clone());
        if !is_hand_written {
            a.add(["progress", "Shared"]);
        }
        let b = a.other_machine();
        a.line(
            "ulc update --summary New --remove-constraint Removed --add-constraint Graded --severity high",
        )
        .succeeds();
        (0..writes_since).for_each(|_| _ = a.add(["progress", "Busy"]));
        b.line("ulc update --remove-constraint Dropped --add-goal Theirs --set modified_at=2099-01-01")
            .succeeds();
        let entry = if merges_on_a { merged(&a, &b) } else { merged(&b, &a) };
        assert_eq!(
            json!([entry["summary"], entry["constraints"], entry["goals"], notes(&entry)]),
            json!(["New", [{"text": "Graded", "severity": "high"}], ["A goal", "Theirs"], null])
        );
    }
}

#[test]
fn a_copy_that_is_just_as_an_older_version_was_still_tells_of_a_removal() {
    let a = Home::initialised();
    a.ulc(["update", "--add-goal", "Short-lived"]).succeeds();
    let b = a.other_machine();
    b.ulc(["update", "--remove-goal", "Short-lived"]).succeeds();
    a.add(["progress", "x"]);
    assert_eq!(merged(&a, &b)["goals"], json!(["A goal"]));
}

#[test]
fn a_hand_edit_that_the_other_side_never_had_is_not_taken_for_deleted() {
    let a = Home::initialised();
    let b = a.other_machine();
    a.put_text("shop", a.text("shop").replace("\"A goal\"", "\"A goal\", \"Typed\""));
    a.add(["progress", "x"]);
    b.add(["progress", "y"]);
    assert_eq!(merged(&a, &b)["goals"], json!(["A goal", "Typed"]));
}

#[test]
#[cfg(unix)]
fn a_ledger_restored_from_a_backup_does_not_take_its_lost_writes_for_deleted() {
    let home = Home::initialised();
    home.shell(&format!(
        "cp -R .ulc/ledger backup && ulc add progress Before && cp .ulc/ledger/shop.json 'backup/{COPY}.json' && \
         rm -r .ulc/ledger && cp -R backup .ulc/ledger && ulc add progress After && ulc merge"
    ))
    .succeeds();
    assert_eq!(column(&home.entry("shop")["log"], "text"), ["After", "Before"]);
}

#[test]
fn a_constraint_is_not_doubled_by_a_severity_even_with_no_history() {
    let graded = json!([{"text": "No cards", "severity": "high"}]);
    for [ours, theirs] in [[graded.clone(), json!(["no cards."])], [json!(["No cards"]), graded.clone()]] {
        let [a, b] = [ours, theirs].map(|constraints| Home::shop_with(json!({"constraints": constraints})));
        assert_eq!(merged(&a, &b)["constraints"], graded);
    }
}

#[test]
fn a_note_that_is_true_again_is_still_the_newest_after_a_merge() {
    for merges_on_a in [true, false] {
        let a = Home::initialised();
        a.ulc(["update", "--add-note", "red", "--add-note", "green"]).succeeds();
        let b = a.other_machine();
        a.ulc(["update", "--add-note", "red"]).succeeds();
        b.ulc(["update", "--add-goal", "Later", "--set", "modified_at=2099-01-01"]).succeeds();
        let entry = if merges_on_a { merged(&a, &b) } else { merged(&b, &a) };
        assert_eq!(notes(&entry), &json!(["green", "red"]));
    }
}

#[test]
fn links_follow_a_record_that_is_renamed_however_they_are_spelled_and_however_often_the_sides_meet() {
    let side = |name: &str, link: &str| {
        let replacement = with(record(2, "decision", &format!("New {name}")), "supersedes", json!(link));
        Home::shop_with(
            json!({"log": [record(1, "decision", &format!("Old {name}")), replacement, record(3, "blocked", name)]}),
        )
    };
    let (a, b) = (side("a", "20260101-0001-0001"), side("b", "0001"));
    merged(&a, &b);
    b.add(["done", "Fixed b", "--resolves", "0003"]);
    merged(&a, &b);
    merged(&b, &a);
    for home in [&a, &b] {
        let records = home.records();
        let text_of = |id: &Value| records.iter().find(|it| it["id"] == *id).map(|it| it["text"].clone());
        let mut ended: Vec<_> = records
            .iter()
            .filter_map(|it| {
                Some(json!([it["text"], text_of(&it["superseded_by"]).or(text_of(&it["resolved_by"]))?]))
            })
            .collect();
        ended.sort_by_key(Value::to_string);
        assert_eq!(json!(ended), json!([["Old a", "New a"], ["Old b", "New b"], ["b", "Fixed b"]]));
        assert_eq!(records.len(), 7);
    }
}

#[test]
fn a_copy_is_known_by_what_it_holds() {
    for name in [
        "shop-DESKTOP-4F2K9",
        "shop copy",
        "shop (Copia en conflicto de Ana)",
        "shop のコピー",
        "Copy of shop",
        "backup",
    ] {
        let home = Home::initialised();
        home.may_say(&["is a conflict copy"]);
        home.put_text(name, home.text("shop").replace("\"A goal\"", "\"A goal\", \"Zebra\""));
        for command in ["list", "recall zebra", "log --all", "validate"] {
            let output = home
                .ulc(command.split(' '))
                .may_say(&["no matches", "no records yet", "is a conflict copy"])
                .succeeds();
            has(&output.stderr, &[name, "ulc merge"]);
            lacks(&output.stdout, &[name, "Zebra"]);
        }
        lacks(&home.block(), &["Zebra"]);
        home.ulc(["wake", name]).fails("is a conflict copy of shop");
        home.ulc(["add", "progress", "x", "--lid", name]).fails("is a conflict copy of shop");
        home.git("", &["init", "--bare", "remote.git"]);
        home.ulc(["sync", "--remote", "remote.git"]).may_say(&["is a conflict copy"]).succeeds();
        assert_eq!(home.git(".ulc/ledger", &["ls-tree", "--name-only", "HEAD"]), "shop.json\n");

        home.ulc(["merge"]).succeeds();
        assert_eq!(home.entry("shop")["goals"], json!(["A goal", "Zebra"]));
        assert!(!home.entry_path(name).exists());
    }
}

#[test]
#[cfg(unix)]
fn a_copy_can_become_an_entry_of_its_own() {
    let by_the_hint = |home: &Home| {
        let warning = home
            .ulc(["list"])
            .says(&[
                "warning: \"blog.json\" is a conflict copy of shop, and is not read",
                "hint: `ulc merge` folds it in; to make it a new entry instead: ulc update --lid blog \
                 --set lid=blog",
            ])
            .succeeds()
            .stderr;
        home.shell(warning.rsplit_once("instead: ").unwrap().1).succeeds();
    };
    let by_its_lid = |home: &Home| home.put_text("blog", home.text("blog").replace("\"shop\"", "\"blog\""));
    let by_its_project =
        |home: &Home| home.put_text("blog", home.text("blog").replace("\"Shop\"", "\"Blog\""));
    for make_it_one in [by_the_hint, by_its_lid, by_its_project] {
        let home = Home::initialised();
        let before = home.text("shop");
        home.put_text("blog", &before);
        make_it_one(&home);
        home.line("ulc merge && ulc add progress Posted --lid blog && ulc merge").succeeds();
        has(
            &home.ulc(["wake", "blog"]).may_say(&["differs from the file's name"]).succeeds().stdout,
            &["Ledger ID: blog", "Posted"],
        );
        assert_eq!(home.text("shop"), before);
    }
}

#[test]
fn a_copy_that_was_made_into_another_project_is_not_merged_back() {
    for (key, value) in [("project", json!("Workshop")), ("log", json!([]))] {
        let home = Home::initialised();
        home.add(["progress", "The shop's own"]);
        let before = home.text("shop");
        home.put_text(
            "workshop",
            with(with(home.entry("shop"), "summary", json!("Pottery")), key, value).to_string(),
        );
        is_exactly(&home.ulc(["merge"]).succeeds().stdout, &["No changes: there is nothing to merge"]);
        has(
            &home.ulc(["wake", "workshop"]).may_say(&["differs from the file's name"]).succeeds().stderr,
            &["--set lid=workshop"],
        );
        assert_eq!(home.text("shop"), before);
    }
}
