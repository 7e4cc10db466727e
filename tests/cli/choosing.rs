//! Which entry a command means.

use crate::support::*;

fn lid_in(home: &Home, dir: &str) -> Value {
    home.ulc(["wake", "--json"]).within(home, dir).json()["meta"]["lid"].clone()
}

fn init_in(home: &Home, dir: &str, lid: &str) -> Output {
    home.ulc(["init", "--lid", lid, "--project", "P"]).within(home, dir).succeeds()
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
    has(&home.ulc(["wake"]).within(&home, "b/app").succeeds().stderr, &["using second (bound to ~/b/app)"]);

    home.ulc(["use", "second"]).within(&home, "tree/src").succeeds();
    assert_eq!(["a/app", "tree"].map(|dir| lid_in(&home, dir)), ["first", "second"]);
    home.ulc(["use", "--remove"]).within(&home, "tree").succeeds();
    assert_eq!(lid_in(&home, "tree"), "first");
    has(&home.ulc(["wake"]).fails("ulc use").stderr, &["first, second"]);
}

#[test]
fn the_only_entry_is_not_handed_to_another_repository() {
    let home = Home::shop().with_project();
    assert_eq!(lid_in(&home, "no-repository"), "shop");
    std::fs::rename(home.path("project"), home.path("renamed")).unwrap();
    assert_eq!(home.ulc(["wake"]).within(&home, "renamed").fails("ulc use shop").stdout, "");
}

#[test]
fn a_binding_does_not_reach_into_a_repository_below_it() {
    let home = Home::shop();
    home.put("other", json!({}));
    home.ulc(["use", "shop"]).within(&home, "work").succeeds();
    home.repository("work/inner");
    assert_eq!(lid_in(&home, "work/notes"), "shop");
    home.ulc(["wake"]).within(&home, "work/inner").fails("ulc use");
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
    home.ulc(["wake", "shpo"]).fails("did you mean shop?");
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
    home.ulc(["wake"]).within(&home, "project").fails("which is gone");
}

#[test]
fn each_ledger_has_its_own_bindings() {
    let home = Home::shop().with_project();
    let in_team =
        |args: &str| home.ulc(args.split(' ')).within(&home, "project").env("ULC_LEDGER_DIR", "~/team");
    in_team("init --lid team --project T").succeeds();
    assert!(home.path("team/team.json").exists());
    assert_eq!(
        [in_team("wake --json").json()["meta"]["lid"].clone(), lid_in(&home, "project")],
        ["team", "shop"]
    );
}

#[test]
fn a_teams_ledger_keeps_its_binding_in_a_worktree() {
    let home = Home::new();
    home.repository("main");
    home.shell("ulc init --lid team --project T --ledger-dir .ledger").within(&home, "main").succeeds();
    [&["add", "."][..], &["commit", "-m", "ledger"], &["worktree", "add", "../tree"]]
        .iter()
        .for_each(|args| _ = home.git("main", args));
    has(
        &home.shell("ulc wake --hook codex --ledger-dir .ledger").within(&home, "tree").succeeds().stdout,
        &["Ledger ID: team"],
    );
}

#[test]
fn a_private_only_entry_is_not_handed_to_an_unbound_repository() {
    let home = Home::shop_with(json!({"private": true}));
    home.repository("client");
    home.ulc(["wake"]).within(&home, "client").fails("ulc use shop");
    assert_eq!(lid_in(&home, ""), "shop");
}
