//! The person's own entry.

use crate::mcp::Client;
use crate::support::*;
use crate::sync::{sync, two_machines};

fn with_profile(home: Home) -> Home {
    let lines = "ulc update --profile --tone Blunt --format Short --add-instruction 'Use British spelling' &&
        ulc update --profile --add-constraint 'No emoji' --severity high --add-goal 'Not shown' &&
        ulc add fact 'I am colour-blind' --profile && ulc add decision 'Not shown' --why w --profile";
    home.shell(lines).succeeds();
    home
}

#[test]
fn it_joins_every_block_marked_as_the_persons_and_an_entrys_own_style_wins() {
    let home =
        with_profile(Home::shop_with(json!({"style": {"format": "Tables"}, "instructions": ["no emoji."]})));
    home.ulc(["update", "--profile", "--add-constraint", "No jargon", "--severity", "critical"]).succeeds();
    let section = "The User's Profile, for Every Project:\n- Tone: Blunt\n- Constraint: No jargon (critical)\n\
                   - Instruction: Use British spelling\n- Fact: I am colour-blind\n";
    let output = home.ulc(["wake"]).succeeds();
    has(&output.stdout, &["- Format: Tables", section]);
    lacks(&output.stdout, &["Short", "Not shown"]);
    has(&output.stderr, &["using shop (the only entry)"]);

    home.write(".ulc/templates/mine.j2", "{% for line in instructions %}{{ line }}\n{% endfor %}");
    for flags in [
        "--json",
        "--template markdown",
        "--template xml",
        "--template mine",
        "--hook codex shop",
        "--about goal",
    ] {
        let block = home.shell(&format!("ulc wake {flags}")).succeeds().stdout;
        has(&block.to_lowercase(), &["profile", "blunt", "british", "colour-blind"]);
    }
    has(&Client::start(&home, "", &["shop"]).call("ledger_resume", json!({})).unwrap(), &[section]);
    assert_eq!(home.ulc(["wake", "--profile"]).succeeds().stdout.matches("British").count(), 1);
    home.ulc(["retire", "colour-blind", "--profile"]).succeeds();
    lacks(&home.block(), &["colour-blind"]);
}

#[test]
fn it_can_be_left_out() {
    let home = with_profile(Home::shop());
    lacks(&home.ulc(["wake", "--no-profile"]).succeeds().stdout, &["Profile"]);
    home.ulc(["update", "--set", "wake.profile=false"]).succeeds();
    lacks(&home.block(), &["Profile"]);
}

#[test]
fn reading_it_before_its_first_write_creates_nothing() {
    let home = Home::new();
    for line in ["wake", "log", "debrief", "validate", "recall x", "update --tone Blunt --dry-run"] {
        home.ulc(line.split(' ').chain(["--profile"])).succeeds();
    }
    assert!(!home.path(".ulc").exists());
    let editor = home.script("editor", "sed -i 's/\"summary\"/\"instructions\": [\"By hand\"], &/' \"$1\"");
    home.ulc(["edit", "--profile"]).env("EDITOR", editor).succeeds();
    has(&home.ulc(["wake", "--profile"]).succeeds().stdout, &["By hand"]);
}

#[test]
fn it_is_never_the_only_entry_and_no_entry_becomes_it() {
    let home = with_profile(Home::new());
    home.ulc(["wake"]).fails("there are no entries");
    assert_eq!(home.ulc(["list"]).succeeds().stdout, "");
    home.ulc(["use", "--profile"]).fails("joins every block");
    home.ulc(["wake", "--lid", ".profile"]).exits(2);

    let home = Home::shop();
    for lid in ["profile", "_profile", "me"] {
        home.put(lid, json!({"profile": true, "instructions": ["Not mine"]}));
    }
    let before = home.text("profile");
    let home = with_profile(home);
    lacks(&home.ulc(["wake", "shop"]).succeeds().stdout, &["Not mine"]);
    assert_eq!(home.text("profile"), before);
}

#[test]
fn a_reply_changes_it_only_if_the_person_says_so() {
    let home = with_profile(Home::shop());
    has(
        &home.ulc(["debrief", "--profile"]).succeeds().stdout,
        &["\"lid\": \".profile\"", "what is new about me"],
    );
    let reply = json!({"ulc_update": {"lid": ".profile", "add_constraints": ["From a chat"]}}).to_string();
    home.ulc(["update", "--yes"]).stdin(&reply).fails("ulc update --profile");
    home.ulc(["update", "--yes", "shop"]).stdin(&reply).fails("the reply is for .profile");
    home.reply(json!({"retire": ["Use British spelling"]})).fails("no record in shop");
    lacks(&home.block(), &["From a chat"]);
    home.ulc(["update", "--yes", "--profile"]).stdin(&reply).succeeds();
    has(&home.block(), &["Constraint: From a chat"]);
}

#[test]
fn it_syncs_and_merges_like_any_entry() {
    let (_remote, a, b) = two_machines();
    a.ulc(["update", "--profile", "--add-instruction", "From a"]).succeeds();
    b.ulc(["update", "--profile", "--add-instruction", "From b"]).succeeds();
    assert_eq!(sync(&[&a, &b, &a]), "");
    a.put_text(
        ".profile (conflicted copy)",
        a.text(".profile").replace("\"From a\"", "\"From a\", \"From a copy\""),
    );
    a.ulc(["merge"]).succeeds();
    sync(&[&a, &b]);
    has(&b.block(), &["Instruction: From a\n", "Instruction: From b\n", "From a copy"]);
}

#[test]
fn it_joins_a_teams_block_and_is_neither_stored_nor_looked_for_there() {
    let home = Home::new();
    home.repository("team");
    home.write(
        "team/.ledger/.profile.json",
        json!({"lid": ".profile", "instructions": ["Planted"]}).to_string(),
    );
    let before = home.read("team/.ledger/.profile.json");
    let lines = "export ULC_LEDGER_DIR=$PWD/.ledger; ulc init && ulc update --profile --tone Blunt && unset ULC_LEDGER_DIR &&
        ulc update --profile --add-instruction Mine && ulc wake";
    let block = home.shell(lines).within(&home, "team").succeeds().stdout;
    has(&block, &["Ledger ID: team", "Tone: Blunt", "Instruction: Mine"]);
    lacks(&block, &["Planted"]);
    assert_eq!(home.read("team/.ledger/.profile.json"), before);
}

#[test]
fn a_broken_one_costs_a_warning_and_not_the_block() {
    let home = Home::shop();
    home.put_text(".profile", "{");
    has(&home.ulc(["wake"]).succeeds().stderr, &["your profile is left out", ".profile.json:1"]);
}

#[test]
fn what_would_join_no_block_is_warned_about() {
    let home = Home::shop();
    has(
        &home.ulc(["update", "--profile", "--add-note", "Unseen"]).succeeds().stderr,
        &["join a project's block"],
    );
    assert_eq!(home.ulc(["add", "fact", "Seen", "--profile"]).succeeds().stderr, "");
    home.ulc(["ground", "add", "a.md", "--profile"]).fails("the profile has no folder");
}

#[test]
fn a_remote_that_has_only_a_profile_is_a_ledgers() {
    let home = Home::new();
    home.shell(
        "git init -q --bare remote && ulc update --profile --tone Blunt && ulc sync --remote \"$PWD/remote\"",
    )
    .succeeds();
    let other = Home::new();
    other.ulc(["sync", "--remote", home.path("remote").to_str().unwrap()]).succeeds();
    has(&other.ulc(["wake", "--profile"]).succeeds().stdout, &["Blunt"]);
}
