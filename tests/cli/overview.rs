//! `ulc list`, and archived entries.

#[cfg(unix)]
use unicode_width::UnicodeWidthStr;

use crate::support::*;

fn busy_home() -> Home {
    let home = Home::new();
    let handoff = with(record(4, "handoff", "Cart is done"), "next", json!("Start on refunds"));
    let log =
        json!([record(1, "blocked", "A"), record(2, "blocked", "B"), record(3, "question", "C"), handoff]);
    home.put("shop", json!({"project": "Bakery till", "created_at": "2020-01-01", "log": log}));
    home.put("blog", json!({"created_at": "2025-06-01"}));
    home.put("thesis", json!({"created_at": "2019-01-01"}));
    home.ulc(["update", "thesis", "--add-note", "Chapter two"]).succeeds();
    home
}

#[test]
fn the_most_recently_active_comes_first_with_its_next_step_and_what_is_open() {
    let home = busy_home();
    let output = home.ulc(["list"]).succeeds();
    let expected = "  thesis  THESIS       today                               A summary
  shop    Bakery till  2026-01-01  2 blockers, 1 question  Next: Start on refunds
  blog    BLOG         2025-06-01                          A summary
";
    assert_eq!((&*output.stdout, &*output.stderr), (expected, ""));
    let row = &home.ulc(["list", "--json"]).json()["entries"][1];
    let keys = ["lid", "project", "created_at", "summary", "file", "modified_at", "private"];
    assert!(keys.iter().all(|key| row.get(key).is_some()), "{row}");
    assert_eq!(json!([row["next"], row["blockers"], row["questions"]]), json!(["Start on refunds", 2, 1]));

    home.ulc(["add", "progress", "Refunds work", "--lid", "shop"]).succeeds();
    has(&home.ulc(["list"]).succeeds().stdout, &["Next (may be done): Start on refunds"]);
}

#[test]
#[cfg(unix)]
fn it_fits_the_terminal() {
    let home = busy_home();
    home.put(
        &"long-".repeat(12),
        json!({"project": "名前".repeat(20), "summary": "とても長い説明 ".repeat(30)}),
    );
    for columns in [20, 40, 60, 80, 200] {
        let screen = home
            .shell(&format!("stty rows 24 cols {columns}; ulc list"))
            .env("NO_COLOR", "1")
            .on_terminal()
            .exits(0);
        assert!(
            screen.lines().count() == 4 && screen.lines().all(|line| line.width() <= columns),
            "{screen}"
        );
        assert!(columns < 80 || screen.contains("Next: Start"), "{screen}");
    }
}

#[test]
fn an_archived_entry_leaves_the_list_the_picker_and_the_warnings_and_stays_in_recall() {
    let home = busy_home();
    home.ulc(["validate"]).says(&[STALE]).succeeds();
    home.ulc(["update", "shop", "--archived", "yes"]).succeeds();
    let listed = home.ulc(["list"]).says(&["1 archived: ulc list --all"]).succeeds();
    assert_eq!(listed.stderr, "1 archived: ulc list --all\n");
    let unnamed = home
        .ulc(["wake"])
        .fails_with(&[
            "error: no entry is bound to this directory; the ledger has blog, thesis",
            "hint: name one with --lid, start a new one with `ulc init`, or bind one to this \
             directory: ulc use LID",
        ])
        .stderr;
    let warnings = home.ulc(["validate"]).succeeds().stderr + &home.ulc(["wake", "shop"]).succeeds().stderr;
    lacks(
        &[listed.stdout, unnamed, warnings, home.ulc(["list", "--json"]).succeeds().stdout].concat(),
        &["shop"],
    );
    has(&home.ulc(["list", "--all"]).succeeds().stdout, &["(archived) Next: Start on refunds"]);
    is_exactly(
        &home.ulc(["recall", "cart"]).succeeds().stdout,
        &[" 1. Cart is done", "    Bakery till · <date> · handoff · active · <id>"],
    );

    home.ulc(["update", "shop", "--archived", "no"]).succeeds();
    has(&home.ulc(["list"]).succeeds().stdout, &["shop"]);
}
