//! What sync tools and git leave behind, and `ulc merge`.

use crate::support::*;

const COPIES: [&str; 4] = [
    "shop (conflicted copy)",
    "shop (laptop's conflicted copy 2027-01-02)",
    "shop.sync-conflict-20270102-101500-ABCDEFG",
    "shop 2",
];

#[test]
fn a_conflict_copy_is_named_never_listed_and_folded_in() {
    for copy in COPIES {
        let shared = record(1, "decision", "Shared");
        let home = Home::shop_with(
            json!({"modified_at": "2027-01-01", "summary": "Ours", "private": true, "log": [shared, record(2, "progress", "Mine")]}),
        );
        let theirs = json!({"lid": "shop", "project": "SHOP", "modified_at": "2027-01-02", "summary": "Theirs", "private": false, "goals": "Their goal",
            "extra": {"n": 1}, "log": [with(shared, "why", json!("Added")), record(3, "progress", "Yours")]});
        home.put(copy, theirs);
        for command in ["list", "wake", "validate", "recall goal"] {
            let output =
                home.ulc(command.split(' ')).may_say(&["no matches", "is a conflict copy"]).succeeds();
            has(&output.stderr, &[copy, "ulc merge"]);
            lacks(&output.stdout, &[copy, "Their"]);
        }
        home.ulc(["merge"])
            .says(&[
                "warning: shop: Merge conflict: `summary` was changed on both sides",
                "hint: this is kept as a note; `ulc edit shop` to settle it",
            ])
            .succeeds();
        let entry = home.entry("shop");
        assert_eq!(
            json!([entry["summary"], entry["private"], entry["goals"], entry["extra"]]),
            json!(["Theirs", true, ["A goal", "Their goal"], {"n": 1}])
        );
        assert_eq!(
            (column(&entry["log"], "text"), &entry["log"][0]["why"]),
            (vec!["Shared", "Mine", "Yours"], &json!("Added"))
        );
        has(&entry["last_state"]["notes"].to_string(), &["other value was: Ours"]);
        assert!(!home.entry_path(copy).exists());
    }
}

#[test]
fn an_entry_that_only_looks_like_a_numbered_copy_is_an_entry() {
    let home = Home::shop();
    home.put("shop 2", json!({}));
    assert_eq!(column(&home.ulc(["list", "--json"]).json()["entries"], "lid"), ["shop", "shop 2"]);
}

#[test]
fn two_records_under_one_id_are_both_kept_once() {
    let home = Home::shop_with(json!({"log": [record(1, "progress", "Mine")]}));
    for _ in 0..2 {
        home.put(
            COPIES[0],
            json!({"lid": "shop", "project": "SHOP", "log": [record(1, "progress", "Yours")]}),
        );
        home.ulc(["merge"]).may_say(&["Merge conflict"]).succeeds();
        assert_eq!(column(&json!(home.records()), "text"), ["Mine", "Yours"]);
    }
    home.ulc(["validate", "--strict"]).succeeds();
}

#[test]
fn a_copy_that_does_not_parse_stays_where_it_is() {
    let home = Home::shop();
    home.put_text(COPIES[0], "{ torn");
    home.ulc(["merge"]).fails_with(&[
        "error: expected a key in double quotes",
        " --> <home>/.ulc/ledger/shop (conflicted copy).json:1:3",
        "1 | { torn",
        "  |   ^^^^",
        "hint: write \"key\": value",
    ]);
    assert!(home.entry_path(COPIES[0]).exists());
}

#[test]
fn a_git_conflict_in_a_team_ledger_is_named_and_can_be_merged() {
    let home = Home::shop();
    home.add(["progress", "Start"]);
    let git = |line: &str| home.git(".ulc/ledger", &line.split(' ').collect::<Vec<_>>());
    ["init -b main", "add .", "commit -m start", "branch other"].into_iter().for_each(|line| _ = git(line));
    for branch in ["other", "main"] {
        git(&format!("checkout {branch}"));
        home.add(["decision", branch, "--why", branch]);
        git("commit -am work");
    }
    home.run("git", "-c user.name=t -c user.email=t@localhost merge other".split(' '))
        .within(&home, ".ulc/ledger")
        .exits(1);
    let output = home
        .ulc(["list"])
        .says(&[
            "warning: merge conflict markers",
            "  --> <home>/.ulc/ledger/shop.json:18:1",
            "18 | <<<<<<< HEAD",
            "   | ^^^^^^^",
            "hint: `ulc merge --markers` merges the two sides of an entry; or keep one side by hand",
        ])
        .succeeds();
    assert!(output.stderr.contains("conflict markers") && output.stdout.is_empty());
    home.ulc(["merge"]).fails_with(&[
        "error: merge conflict markers",
        "  --> <home>/.ulc/ledger/shop.json:18:1",
        "18 | <<<<<<< HEAD",
        "   | ^^^^^^^",
        "hint: `ulc merge --markers` merges the two sides of an entry; or keep one side by hand",
    ]);
    home.ulc(["merge", "--markers"]).succeeds();
    assert_eq!(column(&home.entry("shop")["log"], "text"), ["Start", "main", "other"]);
}

#[test]
fn a_revert_that_conflicts_still_reverts() {
    let home = Home::initialised();
    let git = |line: &str| home.git(".ulc/ledger", &line.split(' ').collect::<Vec<_>>());
    ["init", "add .", "commit -m start"].into_iter().for_each(|line| _ = git(line));
    for text in ["Bad", "Good"] {
        home.add(["progress", text]);
        git("commit -am work");
    }
    home.run("git", "-c user.name=t -c user.email=t@localhost revert --no-edit HEAD~1".split(' '))
        .within(&home, ".ulc/ledger")
        .ignoring_stderr()
        .exits(1);
    home.ulc(["merge", "--markers"]).succeeds();
    assert_eq!(column(&home.entry("shop")["log"], "text"), ["Good"]);
}
