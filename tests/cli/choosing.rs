//! Which entry a command means.

use crate::support::*;

fn lid_in(home: &Home, dir: &str) -> Value {
    home.ulc(["wake", "--json"]).within(home, dir).may_say(&["TODO placeholder"]).json()["meta"]["lid"]
        .clone()
}

fn init_in(home: &Home, dir: &str, lid: &str) -> Output {
    home.ulc(["init", "--lid", lid, "--project", "P"])
        .within(home, dir)
        .may_say(&["bound ~", "to start a conversation", "stays bound"])
        .succeeds()
}

#[test]
fn projects_of_one_name_subfolders_and_worktrees_each_get_their_own() {
    let home = Home::new();
    for (dir, lid) in [("a/app", "first"), ("b/app", "second")] {
        home.repository(dir);
        init_in(&home, dir, lid);
    }
    home.git("a/app", &["commit", "--allow-empty", "-m", "start"]);
    home.git("a/app", &["worktree", "add", "../../tree"]);
    assert_eq!(
        ["a/app", "b/app", "b/app/src/deep", "tree/src"].map(|dir| lid_in(&home, dir)),
        ["first", "second", "second", "first"]
    );
    home.ulc(["log"])
        .within(&home, "b/app")
        .says(&["using second (bound to ~/b/app)", "no records yet; `ulc add` appends one"])
        .succeeds();
    for naming_it_anyway in ["wake", "debrief", "update --tone Plain", "undo"] {
        lacks(
            &home
                .ulc(naming_it_anyway.split(' '))
                .within(&home, "b/app")
                .may_say(&["what was taken back", "TODO placeholder"])
                .succeeds()
                .stderr,
            &["using"],
        );
    }

    home.ulc(["use", "second"]).within(&home, "tree/src").succeeds();
    assert_eq!(["a/app", "tree"].map(|dir| lid_in(&home, dir)), ["first", "second"]);
    home.ulc(["use", "--remove"]).within(&home, "tree").succeeds();
    assert_eq!(lid_in(&home, "tree"), "first");
    home.ulc(["wake"]).fails_with(&[
        "error: no entry is bound to this directory; the ledger has first, second",
        "hint: name one with --lid, start a new one with `ulc init`, or bind one to this \
         directory: ulc use LID",
    ]);
}

#[test]
fn the_only_entry_is_not_handed_to_another_repository() {
    let home = Home::shop().with_project();
    assert_eq!(lid_in(&home, "no-repository"), "shop");
    home.repository("other");
    assert_eq!(home.ulc(["wake"]).within(&home, "other").fails_with(&[ONLY_SHOP_AND_UNBOUND]).stdout, "");
}

#[test]
fn a_binding_does_not_reach_into_a_repository_below_it() {
    let home = Home::shop();
    home.put("other", json!({}));
    home.ulc(["use", "shop"]).within(&home, "work").succeeds();
    home.repository("work/inner");
    assert_eq!(lid_in(&home, "work/notes"), "shop");
    home.ulc(["wake"]).within(&home, "work/inner").fails_with(&[
        "error: no entry is bound to this directory; the ledger has other, shop",
        "hint: name one with --lid, start a new one with `ulc init`, or bind one to this \
         directory: ulc use LID",
    ]);
}

#[test]
fn the_flag_beats_the_variable_which_beats_the_binding() {
    let home = Home::shop().with_project();
    ["flag", "variable"].iter().for_each(|lid| home.put(lid, json!({})));
    let wake = |args: &[&str]| {
        home.ulc([&["summary", "--json"], args].concat())
            .within(&home, "project")
            .env("ULC_LID", "variable")
            .json()
    };
    assert_eq!(
        [&[][..], &["flag"], &["--lid", "flag"]].map(|args| wake(args)["meta"]["lid"].clone()),
        ["variable", "flag", "flag"]
    );
    home.ulc(["wake", "shpo"]).fails_with(&[
        "error: no entry named \"shpo\" in <home>/.ulc/ledger",
        "hint: did you mean shop? `ulc list` shows them all",
    ]);
}

#[test]
fn init_binds_neither_a_bound_project_nor_the_home_folder() {
    let home = Home::shop().with_project();
    has(&init_in(&home, "project", "second").stderr, &["stays bound to shop", "ulc use second"]);
    home.repository(".");
    init_in(&home, "notes", "third");
    lacks(&home.read(".ulc/bindings.json"), &["second", "third"]);
}

#[test]
fn a_binding_to_a_deleted_entry_is_an_error_and_no_guess() {
    let home = Home::shop().with_project();
    home.put("other", json!({}));
    std::fs::remove_file(home.entry_path("shop")).unwrap();
    home.ulc(["wake"]).within(&home, "project").fails_with(&[
        "error: <home>/project is bound to shop, which is gone",
        "hint: `ulc use LID` binds another entry; `ulc list` shows them",
    ]);
}

#[test]
fn each_ledger_has_its_own_bindings() {
    let home = Home::shop().with_project();
    let in_team =
        |args: &str| home.ulc(args.split(' ')).within(&home, "project").env("ULC_LEDGER_DIR", "~/team");
    in_team("init --lid team --project T")
        .says(&["bound ~/project to team", "next, to start a conversation: ulc wake"])
        .succeeds();
    assert!(home.path("team/team.json").exists());
    assert_eq!(
        [
            in_team("wake --json").may_say(&["TODO placeholder"]).json()["meta"]["lid"].clone(),
            lid_in(&home, "project")
        ],
        ["team", "shop"]
    );
}

#[test]
fn a_teams_ledger_keeps_its_binding_in_a_worktree() {
    let home = Home::new();
    home.repository("main");
    home.line("ulc init --lid team --project T --ledger-dir .ledger")
        .within(&home, "main")
        .says(&["bound ~/main to team", "next, to start a conversation: ulc wake"])
        .succeeds();
    [&["add", "."][..], &["commit", "-m", "ledger"], &["worktree", "add", "../tree"]]
        .iter()
        .for_each(|args| _ = home.git("main", args));
    has(
        &home
            .line("ulc wake --hook codex --ledger-dir .ledger")
            .within(&home, "tree")
            .may_say(&["TODO placeholder"])
            .succeeds()
            .stdout,
        &["Ledger ID: team"],
    );
}

#[test]
fn a_private_only_entry_is_not_handed_to_an_unbound_repository() {
    let home = Home::shop_with(json!({"private": true}));
    home.repository("client");
    home.ulc(["wake"]).within(&home, "client").fails_with(&[ONLY_SHOP_AND_UNBOUND]);
    assert_eq!(lid_in(&home, ""), "shop");
}

#[test]
fn a_lid_can_be_given_by_position() {
    let home = Home::shop();
    home.put("thesis", json!({"log": [record(1, "progress", "Chapter one")]}));
    has(&home.ulc(["log", "thesis"]).succeeds().stdout, &["Chapter one"]);
    for line in [
        "update thesis --tone Plain",
        "undo thesis",
        "validate thesis",
        "merge thesis",
        "ground list thesis",
        "mcp thesis",
    ] {
        home.ulc(line.split(' ')).may_say(&["what was taken back", "no grounding docs"]).succeeds();
    }
    home.ulc(["log", "thesis", "--lid", "shop"])
        .says(&[
            "error: the argument '[LID]' cannot be used with '--lid <LID>'",
            "",
            "Usage: ulc log <LID>",
            "",
            "For more information, try '--help'.",
        ])
        .exits(2);
}

#[test]
fn an_unknown_lid_suggests_the_entry_whose_lid_or_name_is_close() {
    let home = Home::shop();
    home.put("2026-03-phd", json!({"project": "Doctoral Thesis"}));
    for typed in ["thesis", "doctoral-thesis", "Doctral Thesis", "phd", "2026-03-pdh"] {
        home.ulc(["log", typed]).fails("did you mean 2026-03-phd?");
    }
    lacks(
        &home
            .ulc(["log", "garden"])
            .fails_with(&[
                "error: no entry named \"garden\" in <home>/.ulc/ledger",
                "hint: `ulc list` shows the entries",
            ])
            .stderr,
        &["did you mean"],
    );
}

#[test]
fn a_new_lid_has_to_work_on_every_system_and_an_old_one_still_opens() {
    let home = Home::shop();
    home.put("caf\u{E9}", json!({}));
    for lid in [
        "con",
        "NUL",
        "aux.notes",
        "COM1",
        "lpt9",
        "a:b",
        "what?",
        "a*",
        "a|b",
        "<a>",
        "a\"b",
        "dot.",
        "space ",
    ] {
        home.ulc(["init", lid]).fails("Windows");
        home.ulc(["update", "shop", "--rename", lid]).fails("Windows");
    }
    home.ulc(["init", "cafe\u{301}"]).fails_with(&[
        "error: café differs from the entry café only in Unicode form",
        "hint: rename one of them: on macOS and Windows the two would be one file",
    ]);
    ["console", "com10", "a b"].iter().for_each(|lid| {
        _ = home
            .ulc(["init", lid])
            .may_say(&["to start a conversation", "to say what the project is"])
            .succeeds()
    });
}

#[test]
#[cfg(unix)]
fn an_entry_that_already_has_the_name_of_a_windows_device_can_be_used_and_renamed() {
    let home = Home::new();
    home.put("con", json!({}));
    home.line("ulc update con --tone Plain && ulc wake con").succeeds();
    home.line("ulc init con --force")
        .says(&[
            "to say what the project is: ulc update con --summary 'What it is'",
            "next, to start a conversation: ulc wake con",
        ])
        .succeeds();
    home.line("ulc update con --rename confs").says(&[RENAME_IS_NOT_UNDONE]).succeeds();
    assert_eq!(home.entry("confs")["lid"], "confs");
}
