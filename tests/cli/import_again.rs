//! What a later `ulc import adr` does: the source says what is in force, and a record is known by its place.

use crate::import_adr::{adr, import, state_of};
use crate::support::*;

/// The text and the reason of each decision in force, oldest first.
fn in_force(home: &Home) -> Vec<String> {
    let records = home.ulc(["log", "--active", "--type", "decision", "--reverse", "--json"]).json();
    let line =
        |record: &Value| format!("{}: {}", record["text"].as_str().unwrap(), record["why"].as_str().unwrap());
    records.as_array().unwrap().iter().map(line).collect()
}

fn remove(home: &Home, file: &str) {
    std::fs::remove_file(home.path(file)).unwrap();
}

#[test]
fn a_second_run_picks_up_new_files_and_changed_statuses() {
    let home = Home::shop();
    import(
        &home,
        &[
            ("1.md", &adr("First", "Accepted")),
            ("2.md", &adr("Second", "Proposed\n\nSupersedes ADR-1")),
            ("3.md", &adr("Third", "Accepted")),
        ],
    );
    let changed = [
        ("2.md", &*adr("Second", "Accepted\n\nSupersedes ADR-1")),
        ("3.md", &adr("Third", "Deprecated")),
        ("4.md", &adr("Fourth", "Accepted")),
    ];
    has(&import(&home, &changed).stdout, &["3 added, 1 known"]);
    let active = home.ulc(["log", "--active", "--reverse", "--json"]).json();
    assert_eq!(
        (column(&active, "text"), column(&active, "type")),
        (vec!["Second", "Third", "Fourth"], vec!["decision", "skipped", "decision"])
    );
    lacks(&home.block(), &["proposed"]);

    import(&home, &[("2.md", &adr("Second", "Superseded by ADR-4"))]);
    assert_eq!(
        [state_of(&home, "2.md"), state_of(&home, "4.md")],
        ["decision superseded", "decision active"]
    );
    let settled = home.text("shop");
    import(&home, &[]);
    assert_eq!(home.text("shop"), settled);
    home.ulc(["update", "--add-note", "Imported today"]).succeeds();
    home.ulc(["validate", "--strict"]).succeeds();
}

#[test]
fn what_a_file_says_now_is_in_force_however_much_it_changed() {
    let home = Home::new();
    for (title, why) in
        [("Use MySQL", "It is known."), ("Use Postgres", "Refunds."), ("Use MySQL", "It is known.")]
    {
        has(&import(&home, &[("1.md", &format!("# {title}\n\n{why}"))]).stdout, &["1 added, 0 known"]);
        assert_eq!(in_force(&home), [format!("{title}: {why}")]);
    }
}

#[test]
fn a_record_comes_back_when_nothing_replaces_it_any_more() {
    let home = Home::new();
    import(&home, &[("1.md", "# Cash\n\nSimple."), ("2.md", "# Cards\n\nSupersedes: ADR-1\n\nFast.")]);
    assert_eq!(in_force(&home), ["Cards: Fast."]);
    import(&home, &[("2.md", "# Cards\n\nFast.")]);
    assert_eq!(in_force(&home), ["Cash: Simple.", "Cards: Fast."]);
}

#[test]
fn a_namesake_in_another_folder_or_repository_is_another_record() {
    let home = Home::new();
    for (dir, why) in [("a/adr", "MySQL."), ("b/adr", "Elastic."), ("b/adr", "Elastic 9.")] {
        home.repository(&dir[..1]);
        home.write(&format!("{dir}/0001-record.md"), "# Record decisions\n\nIn this folder.");
        home.write(&format!("{dir}/0002-database.md"), format!("# Database\n\n{why}"));
        assert_eq!(home.ulc(["import", "adr", dir, "--lid", "shop"]).succeeds().stderr, "");
    }
    assert_eq!(
        in_force(&home),
        ["Record decisions: In this folder.", "Database: MySQL.", "Database: Elastic 9."]
    );
}

#[test]
fn a_record_is_followed_when_its_file_its_heading_or_its_folder_is_renamed() {
    let home = Home::new();
    let log = "# Decisions\n\n## D-1 Tabs\n\nWide.\n\n## D-2 Squash\n\nTidy.";
    import(&home, &[("1-a.md", "# A\n\nOne."), ("2-b.md", "# Be\n\nTwo."), ("DECISIONS.md", log)]);
    remove(&home, "adr/1-a.md");
    let files =
        [("1-c.md", "# Ce\n\nThree."), ("DECISIONS.md", &log.replace("Tabs\n\nWide", "Spaces\n\nEven"))];
    assert_eq!(import(&home, &files).stderr, "");

    home.write("docs/README.txt", "");
    std::fs::rename(home.path("adr"), home.path("docs/records")).unwrap();
    home.write("docs/records/2-b.md", "# Bee\n\nFour.");
    let output = home.ulc(["import", "adr", "docs/records", "--lid", "shop"]).succeeds();
    assert_eq!((&*output.stdout, &*output.stderr), ("Imported: 1 added, 3 known, 0 passed over\n", ""));
    let mut texts = in_force(&home);
    texts.sort();
    assert_eq!(texts, ["Bee: Four.", "Ce: Three.", "D-1 Spaces: Even.", "D-2 Squash: Tidy."]);
}

#[test]
fn naming_a_file_or_the_folder_above_finds_the_same_records() {
    let home = Home::new();
    home.write("docs/adr/1.md", "# Cash\n\nSimple.");
    home.write("docs/adr/2.md", "# Cards\n\nFast.");
    home.ulc(["import", "adr", "docs/adr", "--lid", "shop"]).succeeds();
    for (path, why) in [("docs", "Quick."), ("docs/adr/2.md", "Swift.")] {
        home.write("docs/adr/2.md", format!("# Cards\n\n{why}"));
        assert_eq!(home.ulc(["import", "adr", path, "--lid", "shop"]).succeeds().stderr, "");
        assert_eq!(in_force(&home), ["Cash: Simple.".to_owned(), format!("Cards: {why}")]);
    }
}

#[test]
fn a_deleted_file_is_named_with_the_command_that_retires_it() {
    let home = Home::new();
    import(&home, &[("1.md", "# Cash\n\nSimple."), ("2.md", "# Cards\n\nFast.")]);
    remove(&home, "adr/1.md");
    let id = home.records()[0]["id"].as_str().unwrap().to_owned();
    let command = format!("ulc retire {id} --lid shop");
    let expected = format!(
        "warning: 1.md is gone, and its record \"Cash\" is still in force\nhint: if it no longer holds: {command}\n"
    );
    assert_eq!(import(&home, &[]).stderr, expected);
    home.line(&command).succeeds();
    assert_eq!(import(&home, &[]).stderr, "");
    assert_eq!(in_force(&home), ["Cards: Fast."]);
}

#[test]
fn what_the_user_retired_comes_back_only_once_it_is_accepted() {
    let home = Home::new();
    import(&home, &[("1.md", "# Cash\n\nStatus: proposed\n\nSimple.")]);
    home.ulc(["retire", "Cash"]).succeeds();
    let output = import(&home, &[("1.md", "# Cash\n\nStatus: proposed\n\nVery simple.")]);
    has(&output.stderr, &["1.md has changed, but stays out of force: it was retired by "]);
    remove(&home, "adr/1.md");
    import(&home, &[("1-cash.md", "# Cash\n\nStatus: proposed\n\nSimple.")]);
    assert_eq!(in_force(&home), [""; 0]);
    import(&home, &[("1-cash.md", "# Cash\n\nStatus: accepted\n\nSimple.")]);
    assert_eq!(in_force(&home), ["Cash: Simple."]);
}

#[test]
fn importing_over_release_1_0_0_corrects_its_mistakes_and_doubles_nothing() {
    let fixture = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/1.0.0");
    let import = |home: &Home| {
        home.ulc(["import", "adr", &format!("{fixture}/adr"), "--lid", "shop"])
            .says(&["passed over review-template.md: a template"])
            .succeeds()
            .stdout
    };
    let active = |home: &Home| {
        let mut records = home.ulc(["log", "--active", "--json"]).json();
        for record in records.as_array_mut().unwrap() {
            record
                .as_object_mut()
                .unwrap()
                .retain(|key, _| !["id", "supersedes", "source_dir"].contains(&&**key));
        }
        records
    };
    let (upgraded, fresh) = (Home::new(), Home::new());
    upgraded.put_text("shop", std::fs::read(format!("{fixture}/imported.json")).unwrap());
    has(&import(&upgraded), &["review-template.md is a template", "DECISIONS.md is a log"]);
    import(&fresh);
    assert_eq!(active(&upgraded), active(&fresh));
    assert_eq!(column(&active(&fresh), "type"), ["decision"; 8]);
    assert_eq!(import(&upgraded), "Imported: 0 added, 8 known, 1 passed over\n");
}

#[test]
fn a_replaced_record_stays_ended_while_its_successor_is_in_force_but_not_read() {
    let home = Home::new();
    import(&home, &[("1.md", "# Cash\n\nSimple."), ("2.md", "# Cards\n\nSupersedes: ADR-1\n\nFast.")]);
    for why in ["Simple.", "Plain."] {
        home.write("adr/1.md", format!("# Cash\n\n{why}"));
        home.ulc(["import", "adr", "adr/1.md", "--lid", "shop"]).succeeds();
        assert_eq!(in_force(&home), ["Cards: Fast."]);
    }
    remove(&home, "adr/2.md");
    import(&home, &[]);
    assert_eq!(in_force(&home), ["Cards: Fast."]);
}

#[test]
fn a_record_of_release_1_0_0_is_followed_when_its_file_is_renamed() {
    let stored = |text, source| json!({"id": text, "type": "decision", "text": text, "why": format!("{text} works."), "source": source});
    let home = Home::shop_with(json!({"log": [stored("Cash", "1-cash.md"), stored("Cards", "2-cards.md")]}));
    import(
        &home,
        &[
            ("1-pay.md", "# Cash\n\nStatus: deprecated\n\nCash works."),
            ("2-cards.md", "# Cards\n\nCards works."),
        ],
    );
    assert_eq!(in_force(&home), ["Cards: Cards works."]);
}
