//! The person's own entry.

use crate::mcp::Client;
use crate::support::remote::{sync, two_machines};
use crate::support::*;

fn with_profile(home: Home) -> Home {
    let lines = "ulc update --profile --tone Blunt --format Short --add-instruction 'Use British spelling' &&
        ulc update --profile --add-constraint 'No emoji' --severity high --add-goal 'Not shown' &&
        ulc add fact 'I am colour-blind' --profile && ulc add decision 'Not shown' --why w --profile";
    home.line(lines).says(&[UNSEEN_IN_PROFILE, UNSEEN_IN_PROFILE]).succeeds();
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
        let block = home.line(&format!("ulc wake {flags}")).succeeds().stdout;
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
        home.ulc(line.split(' ').chain(["--profile"])).may_say(&["no matches", "no records yet"]).succeeds();
    }
    assert!(!home.path(".ulc").exists());
}

#[test]
#[cfg(unix)]
fn it_can_be_edited_before_its_first_write() {
    let home = Home::new();
    let editor = home.sed_editor("s/\"summary\"/\"instructions\": [\"By hand\"], &/", 0);
    home.ulc(["edit", "--profile"]).env("EDITOR", editor).succeeds();
    has(&home.ulc(["wake", "--profile"]).succeeds().stdout, &["By hand"]);
}

#[test]
fn it_is_never_the_only_entry_and_no_entry_becomes_it() {
    let home = with_profile(Home::new());
    home.ulc(["wake"]).fails_with(&["error: there are no entries in <home>/.ulc/ledger", "hint: ulc init"]);
    assert_eq!(
        home.ulc(["list"]).says(&["no entries in <home>/.ulc/ledger", "hint: ulc init"]).succeeds().stdout,
        ""
    );
    home.ulc(["use", "--profile"]).fails_with(&[
        "error: the profile is bound to no folder, since it joins every block",
        "hint: `ulc wake --profile` prints it alone",
    ]);
    home.ulc(["wake", "--lid", ".profile"])
        .says(&[
            "error: invalid value '.profile' for '--lid <LID>': the profile has no lid to type",
            "hint: use --profile",
            "",
            "For more information, try '--help'.",
        ])
        .exits(2);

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
    home.ulc(["update", "--yes"]).stdin(&reply).fails_with(&[
        "error: the reply is for your profile, which a reply changes only if you say so",
        "hint: if you asked for that, pipe it to: ulc update --profile",
    ]);
    home.ulc(["update", "--yes", "shop"]).stdin(&reply).fails_with(&[
        "error: the reply is for .profile, not for shop",
        "hint: check that it came from the right chat, or do not name an entry",
    ]);
    home.reply(json!({"retire": ["Use British spelling"]})).fails_with(&[
        "error: no record in shop, and nothing in its lists, goes by \"Use British spelling\"",
        "hint: nothing was changed; paste this to the chat:",
        "I could not use that update: no record in shop, and nothing in its lists, goes by \"Use \
         British spelling\". Please send it again, whole and corrected, as one JSON code block \
         of the form {\"ulc_update\": {\"lid\": …}}.",
    ]);
    lacks(&home.block(), &["From a chat"]);
    home.ulc(["update", "--yes", "--profile"])
        .stdin(&reply)
        .says(&["Changes to .profile:", "  + constraint From a chat"])
        .succeeds();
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
#[cfg(unix)]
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
    let block = home.shell(lines).within(&home, "team").ignoring_stderr().succeeds().stdout;
    has(&block, &["Ledger ID: team", "Tone: Blunt", "Instruction: Mine"]);
    lacks(&block, &["Planted"]);
    assert_eq!(home.read("team/.ledger/.profile.json"), before);
}

#[test]
fn a_broken_one_costs_a_warning_and_not_the_block() {
    let home = Home::shop();
    home.put_text(".profile", "{");
    home.ulc(["wake"])
        .says(&[
            "warning: your profile is left out: the text ends too early, with a } or ] missing",
            " --> <home>/.ulc/ledger/.profile.json:1:2",
            "1 | {",
            "  |  ^",
            "hint: close each open { and [",
        ])
        .succeeds();
}

#[test]
fn what_would_join_no_block_is_warned_about() {
    let home = Home::shop();
    home.ulc(["update", "--profile", "--add-note", "Unseen"]).says(&[UNSEEN_IN_PROFILE]).succeeds();
    assert_eq!(home.ulc(["add", "fact", "Seen", "--profile"]).succeeds().stderr, "");
    home.ulc(["ground", "add", "a.md", "--profile"]).fails_with(&[
        "error: the profile has no folder, and so no grounding docs",
        "hint: leave out --profile",
    ]);
}

#[test]
#[cfg(unix)]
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

#[test]
fn its_severe_constraint_outlasts_the_goals_under_an_agents_cap() {
    let goals = Vec::from_iter((0..60).map(|number| format!("Goal {number}: {}", "and more ".repeat(30))));
    let home = Home::shop_with(json!({"goals": goals}));
    home.ulc(["update", "--profile", "--add-constraint", "Never push to main", "--severity", "critical"])
        .succeeds();
    let output =
        home.ulc(["wake", "shop", "--hook", "claude-code"]).may_say(&["are over the budget"]).succeeds();
    has(&output.stdout, &["Never push to main (critical)", "Left out: "]);
}
