//! The right project, wherever it is.

use crate::mcp::Client;
use crate::support::*;

/// The entry that an agent which starts in `dir` is given.
fn served_in(home: &Home, dir: &str) -> Option<String> {
    let output = home
        .ulc(["wake", "--hook", "codex"])
        .within(home, dir)
        .may_say(&["TODO placeholder", "there are no goals"])
        .succeeds()
        .stdout;
    assert!(output.is_empty() || output.contains("Ledger ID: "), "{output}");
    Some(output.split_once("Ledger ID: ")?.1.split_once('\\')?.0.to_owned())
}

#[track_caller]
fn serves(home: &Home, expected: &[(&str, Option<&str>)]) {
    for (dir, lid) in expected {
        assert_eq!(served_in(home, dir).as_deref(), *lid, "in {dir}");
    }
}

fn run(home: &Home, line: &str) -> Output {
    let git = "git() { command git -c user.name=t -c user.email=t@localhost -c protocol.file.allow=always \"$@\"; }";
    home.shell(&format!("set -e; {git}; {line}")).ignoring_stderr().succeeds()
}

#[test]
fn a_binding_follows_its_repository_and_does_not_pass_to_a_newcomer() {
    for moving in ["mv project moved", "cp -R project moved; rm -rf project"] {
        let home = Home::shop().with_project();
        run(&home, &format!("{moving}; git init -q project"));
        serves(&home, &[("moved/src", Some("shop")), ("project", None)]);
        home.ulc(["wake"]).within(&home, "project").fails_with(&[ONLY_SHOP_AND_UNBOUND]);

        run(
            &home,
            "cd project; ulc init newcomer; cd ../moved; echo Text > a.md; ulc ground add a.md; ulc add progress Moved",
        );
        serves(&home, &[("moved", Some("shop")), ("project", Some("newcomer"))]);
        has(&home.ulc(["wake", "shop"]).succeeds().stdout, &["| Text"]);
        assert_eq!(home.git("moved", &["status", "--short"]), "?? a.md\n");
    }
}

#[test]
fn nothing_that_comes_with_a_clone_or_an_archive_chooses_an_entry() {
    let home = Home::shop().with_project();
    run(
        &home,
        "cd project; git commit -q --allow-empty -m start; git worktree add -q ../tree; cd ..
        git clone -q project clone; cp -R project copy; mkdir pointer link forged thief
        echo 'gitdir: ../project/.git' > pointer/.git; ln -s ../project/.git link/.git; cp tree/.git thief/
        mkdir forged/own; echo 'gitdir: own' > forged/.git; echo ../../project/.git > forged/own/commondir
        echo ../.git > forged/own/gitdir; mkdir clone/.ulc; cp .ulc/bindings.json clone/.ulc",
    );
    serves(&home, &["clone", "copy", "pointer", "link", "forged", "thief"].map(|dir| (dir, None)));
    serves(&home, &[("tree", Some("shop"))]);
}

#[test]
fn a_binding_survives_the_ledger_being_moved_and_linked_back() {
    let home = Home::shop().with_project();
    run(&home, "mkdir Dropbox; mv .ulc/ledger Dropbox/; ln -s ../Dropbox/ledger .ulc/ledger");
    serves(&home, &[("project", Some("shop"))]);
    has(&run(&home, "cd project; ulc wake --ledger-dir ../Dropbox/ledger").stdout, &["Ledger ID: shop"]);
}

#[test]
fn a_submodule_follows_its_parent_and_another_repository_inside_does_not() {
    let home = Home::shop().with_project();
    home.put("lib", json!({}));
    run(&home, "git init -q -b own lib; git -C lib commit -q --allow-empty -m start; cd project; git checkout -qb outer
        git submodule add -q ../lib vendor/lib; git clone -q ../lib nested; cd vendor/lib; ulc add progress Inside");
    serves(&home, &[("project/vendor/lib", Some("shop")), ("project/nested", None)]);
    assert_eq!(home.entry("shop")["log"][0]["branch"], "outer");
    run(&home, "cd project/vendor/lib; ulc use lib; cd ~; mv project moved");
    serves(&home, &[("moved/vendor/lib", Some("lib")), ("moved/vendor", Some("shop"))]);
}

#[test]
fn one_folder_of_a_monorepo_can_be_bound_and_that_holds_in_worktrees_and_after_a_move() {
    let home = Home::shop().with_project();
    ["till", "site"].iter().for_each(|lid| home.put(lid, json!({})));
    run(
        &home,
        "cd project; mkdir till site; (cd till; ulc use --here till); (cd site; ulc use site --here)
        git commit -q --allow-empty -m start; git worktree add -q ../tree",
    );
    serves(&home, &[("tree/till/src", Some("till")), ("tree", Some("shop"))]);
    run(&home, "mv project moved");
    serves(
        &home,
        &[("moved/till/src", Some("till")), ("moved/site", Some("site")), ("moved/docs", Some("shop"))],
    );
    run(&home, "cd moved/till; ulc use --remove");
    serves(&home, &[("moved/till", Some("shop")), ("moved/site", Some("site"))]);
}

#[test]
fn a_binding_remembers_its_ledger() {
    let home = Home::shop().with_project();
    home.may_say(&["TODO placeholder"]);
    run(
        &home,
        "cd project; ulc init --lid team --project T --ledger-dir .ledger; ulc use team --ledger-dir .ledger
        cd ..; mv project moved; cd moved; ulc add fact Shared",
    );
    has(&home.read("moved/.ledger/team.json"), &["Shared"]);
    serves(&home, &[("moved/src", Some("team"))]);
    has(&Client::start(&home, "moved", &[]).call("ledger_resume", json!({})).unwrap(), &["Shared"]);
    lacks(&run(&home, "cd moved; ulc integrate codex").stdout, &["ULC_LEDGER_DIR", "ulc use"]);

    // One's own entries stay within reach, and `sync` is for them.
    has(&run(&home, "cd moved; ulc wake shop").stdout, &["Ledger ID: shop"]);
    home.ulc(["sync"]).within(&home, "moved").fails_with(&[
        "error: the ledger <home>/.ulc/ledger has no remote of its own",
        "hint: make an empty private repository, then run: ulc sync --remote URL",
    ]);
    run(&home, "cd moved; ulc use shop");
    serves(&home, &[("moved", Some("shop"))]);
}

#[test]
fn a_link_in_the_place_of_a_teams_ledger_does_not_lead_to_ones_own() {
    let home = Home::shop();
    run(
        &home,
        "git init -q team; cd team; ulc init --lid shop --project T --ledger-dir .ledger; rm -r .ledger; ln -s ~/.ulc/ledger .ledger",
    );
    serves(&home, &[("team", None)]);
}

#[test]
fn bindings_in_the_first_releases_form_work_and_are_brought_up_to_date_by_a_write() {
    let home = Home::shop();
    run(
        &home,
        "git init -q project; git init -q team; mkdir plain; ulc init --lid ours --project T --ledger-dir team/.ledger",
    );
    let path = |relative| home.path(relative).display().to_string();
    let old = json!({path("team/.ledger"): {path("team"): "ours", path("project"): "ours"},
        path(".ulc/ledger"): {path("project"): "shop", path("plain"): "shop"}});
    home.write(".ulc/bindings.json", old.to_string());
    serves(&home, &[("project", Some("shop")), ("plain/sub", Some("shop")), ("team", Some("ours"))]);
    run(&home, "cd project; ulc add progress One; cd ..; mv project moved");
    serves(&home, &[("moved", Some("shop")), ("plain", Some("shop")), ("team", Some("ours"))]);
}

#[test]
fn a_teams_entry_that_is_missing_is_not_replaced_by_a_namesake_of_ones_own() {
    let home = Home::shop_with(json!({"summary": "My own", "private": true}));
    let init = run(
        &home,
        "git init -q team; cd team; ulc init shop --project T --ledger-dir .ledger; rm -r .ledger",
    );
    has(&init.stderr, &["conversation: ulc wake\n"]);
    let before = home.text("shop");
    let hook = home.ulc(["wake", "--hook", "codex"]).within(&home, "team").succeeds().stdout;
    has(&hook, &["could not be read"]);
    let mut client = Client::start(&home, "team", &["--allow-write"]);
    client.call("ledger_resume", json!({})).unwrap_err();
    client.call("ledger_add", json!({"type": "fact", "text": "The team's"})).unwrap_err();
    home.ulc(["add", "fact", "The team's", "--lid", "shop"])
        .within(&home, "team")
        .says(&["error: no entry named \"shop\" in <home>/team/.ledger", "hint: ulc init shop"])
        .exits(1);
    home.reply(json!({"add_notes": ["The team's"]}))
        .within(&home, "team")
        .says(&["error: no entry named \"shop\" in <home>/team/.ledger", "hint: ulc init shop"])
        .exits(1);
    assert_eq!(home.text("shop"), before);
}

#[test]
fn a_teammates_clone_is_told_of_its_ledger_and_chooses_nothing() {
    let home = Home::shop();
    run(&home, "git init -q team; cd team; ulc init ours --project T --ledger-dir .ledger; ulc use --remove");
    for command in ["wake", "init"] {
        serves(&home, &[("team", None)]);
        let said = home
            .ulc([command])
            .within(&home, "team")
            .may_say(&[
                "bound ~",
                "to start a conversation",
                "is from the folder",
                "has a ledger of its own",
                "to say what the project is",
            ])
            .succeeds()
            .stderr;
        has(&said, &["ulc use ours --ledger-dir .ledger"]);
    }
    lacks(
        &home
            .ulc(["wake"])
            .within(&home, "team")
            .may_say(&["TODO placeholder", "there are no goals"])
            .succeeds()
            .stderr,
        &[".ledger"],
    );
}

#[test]
fn the_binding_of_a_deleted_entry_does_not_pass_to_another_that_takes_its_lid() {
    for taking in ["ulc init shop --project Other", "ulc init x --project Other; ulc update x --rename shop"]
    {
        let home = Home::shop().with_project();
        let said = run(&home, &format!("rm .ulc/ledger/shop.json; {taking}")).stderr;
        has(&said, &["~/project was bound to an earlier shop"]);
        serves(&home, &[("project", None)]);
    }
}

#[test]
fn a_repository_that_was_only_read_after_its_move_keeps_its_binding_from_a_copy() {
    let home = Home::shop().with_project();
    run(&home, "mv project moved; (cd moved; ulc wake); cp -R moved copy");
    serves(&home, &[("copy", None), ("moved", Some("shop"))]);
}

#[test]
fn init_here_gives_a_submodule_an_entry_of_its_own() {
    let home = Home::shop().with_project();
    run(
        &home,
        "git init -q lib; git -C lib commit -q --allow-empty -m start; cd project
        git submodule add -q ../lib lib; cd lib; ulc init --here",
    );
    serves(&home, &[("project/lib", Some("lib")), ("project", Some("shop"))]);
}
