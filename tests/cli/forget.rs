//! `ulc forget`.

use std::fs;

use crate::support::remote::{Remote, sync, two_machines};
use crate::support::*;

const WORDS: &str = "the zebra code is in the drawer";

/// The files under the home folder, outside git's own store, that have `words`.
fn files_with(home: &Home, words: &str) -> Vec<String> {
    let has_them = |bytes: &[u8]| String::from_utf8_lossy(bytes).replace('\0', "").contains(words);
    let files = home
        .files("")
        .into_iter()
        .filter(|(path, bytes)| !path.iter().any(|it| it == ".git") && has_them(bytes));
    files.map(|(path, _)| path.display().to_string()).collect()
}

#[track_caller]
fn is_nowhere(home: &Home, words: &str) {
    assert_eq!(files_with(home, words), [""; 0]);
}

fn forget(home: &Home, name: &str) -> Output {
    home.ulc(["forget", name, "--yes", "--lid", "shop"])
        .may_say(&[
            "If it was a credential",
            "Out of ulc's reach",
            "To erase from",
            "stays ended",
            "a draft of",
            "some of the same words",
        ])
        .succeeds()
}

fn run(home: &Home, line: &str) -> Output {
    home.line(&line.replace("WORDS", &format!("'{WORDS}'"))).ignoring_stderr().succeeds()
}

#[test]
fn each_kind_of_item_goes_from_every_file_whether_or_not_it_has_ended() {
    for (add, delete) in [
        ("update --add-note WORDS", "update --remove-note WORDS"),
        ("update --add-goal WORDS", "update --remove-goal WORDS"),
        ("update --add-constraint WORDS --severity high", "undo"),
        ("update --add-instruction WORDS", "update --remove-instruction WORDS"),
        ("add decision WORDS --why 'A zebra reason'", "undo"),
        ("add fact 'Plain words' --why WORDS", "undo"),
    ] {
        let retire = if add.contains("Plain words") { "retire 'Plain words'" } else { "retire WORDS" };
        for ending in ["list", retire, delete] {
            let home = Home::initialised();
            run(
                &home,
                &format!("ulc {add} && ulc {ending} && ulc add progress Later && ulc add progress Last"),
            );
            let output = forget(&home, "zebra code");
            has(&output.stdout, &["Forgot: "]);
            lacks(&output.stderr, &["warning"]);
            is_nowhere(&home, "zebra");
            home.ulc(["validate", "--strict"]).succeeds();
            has(&home.block(), &["A goal", "Later", "Last"]);
        }
    }
}

#[test]
fn the_warning_about_a_stored_credential_gives_the_command_that_erases_it() {
    let token = made_up_token();
    for write in [
        "add progress 'Use TOKEN'",
        "update --add-note 'Use TOKEN'",
        "update --summary 'Use TOKEN'",
        "update --set a.b=TOKEN",
    ] {
        for asks_validate in [false, true] {
            let home = Home::initialised();
            let mut warning = run(&home, &format!("ulc {}", write.replace("TOKEN", &token))).stderr;
            if asks_validate {
                warning = run(&home, "ulc validate").stderr;
            }
            let command = warning[warning.find("ulc forget").unwrap()..].lines().next().unwrap();
            lacks(&run(&home, &format!("{command} --yes")).stderr, &[&token]);
            is_nowhere(&home, &token);
            home.block();
        }
    }
}

#[test]
#[cfg(unix)]
fn it_shows_what_will_go_and_asks() {
    let home = Home::initialised();
    run(&home, "ulc update --add-note WORDS");
    let before = home.files("");
    home.ulc(["forget", "zebra"]).fails_with(&[
        TO_ERASE,
        "  - note       the zebra code is in the drawer",
        "error: there is no terminal to ask on, so nothing was erased",
        "hint: add --yes to erase it",
    ]);
    for (answer, code) in [("", 1), ("y", 0)] {
        assert_eq!(home.files(""), before);
        let mut terminal = home.ulc(["forget", "zebra"]).on_terminal();
        has(&terminal.answers("cannot be undone", answer), &[WORDS]);
        terminal.exits(code);
    }
    is_nowhere(&home, "zebra");
}

#[test]
fn a_name_that_fits_several_things_or_none_erases_nothing() {
    let home = Home::initialised();
    run(&home, "ulc update --add-note 'zebra one' --add-goal 'zebra two'");
    let before = home.files("");
    home.ulc(["forget", "giraffe", "--yes"]).fails_with(&[
        "error: nothing in shop, or in its earlier versions, goes by \"giraffe\"",
        "hint: `ulc recall WORDS --lid shop` finds things by their words",
    ]);
    home.ulc(["forget", "", "--yes"]).fails_with(&[
        "error: nothing in shop, or in its earlier versions, goes by \"\"",
        "hint: `ulc recall WORDS --lid shop` finds things by their words",
    ]);
    let refusal = home
        .ulc(["forget", "zebra", "--yes"])
        .fails_with(&[
            "error: \"zebra\" fits 2 things in shop:",
            "  [gv9nyf] goal: zebra two",
            "  [npznwz] note: zebra one",
            "hint: give more of it, or its handle; for all of them: ulc forget gv9nyf npznwz --lid shop",
        ])
        .stderr;
    assert_eq!(home.files(""), before);
    run(&home, &format!("{} --yes", refusal[refusal.find("ulc forget").unwrap()..].trim()));
    is_nowhere(&home, "zebra");
}

#[test]
fn an_id_names_one_record_and_the_others_with_its_words_are_pointed_out() {
    let home = Home::initialised();
    let first = home.add(["progress", WORDS]);
    let second = home.add(["tested", WORDS]);
    home.put("blog", json!({"goals": [WORDS]}));
    home.write(".ulc/ledger/shop.json~", home.text("shop"));
    has(
        &forget(&home, &first).stderr,
        &["in the tested", "in the entry blog", "still in ~/.ulc/ledger/shop.json~"],
    );
    assert_eq!(column(&home.ulc(["log", "--lid", "shop", "--json"]).json(), "id"), [second]);
}

#[test]
fn it_changes_nothing_else_in_the_file() {
    let home = Home::new();
    let around = [
        "{\r\n\t// mine\r\n\t\"lid\": \"shop\", \"project\": \"P\", \"summary\": \"S\", \"n\": 1.10,\r\n\t\"goals\": [\"One\", ",
        "\"Two\"],\r\n",
    ];
    home.put_text(
        "shop",
        format!("{}\"{WORDS}\", {}\t\"created_at\": \"2027-01-01\"\r\n}}\r\n", around[0], around[1]),
    );
    forget(&home, WORDS);
    assert!(home.text("shop").starts_with(&around.concat()), "{}", home.text("shop"));
    is_nowhere(&home, "zebra");
}

#[test]
fn what_it_had_ended_stays_ended_and_no_link_dangles() {
    let home = Home::initialised();
    run(
        &home,
        "ulc add decision 'Use MySQL' --why w && ulc add blocked 'No key' && ulc add handoff 'Old state' --next n",
    );
    run(&home, "ulc add decision WORDS --why w --supersedes MySQL --supersedes 'A goal' --resolves 'No key'");
    run(
        &home,
        "ulc add decision 'Use Postgres' --why w --supersedes zebra && ulc add handoff 'zebra state' --next n",
    );
    has(&forget(&home, WORDS).stderr, &["stays ended", "Use MySQL"]);
    forget(&home, "zebra state");
    is_nowhere(&home, "zebra");
    has(&home.block(), &["Use Postgres"]);
    lacks(&home.block(), &["MySQL", "No key", "A goal", "Old state"]);
    has(&json!(home.records()).to_string(), &["Use MySQL", "No key", "A goal", "Old state"]);
    lacks(&run(&home, "ulc validate").stderr, &["link"]);
}

#[test]
fn undo_goes_on_working_and_never_brings_it_back() {
    let home = Home::initialised();
    run(&home, "ulc update --add-goal First && ulc update --add-goal WORDS && ulc update --add-goal Last");
    forget(&home, "zebra");
    for (said, goals) in [
        ("No changes", json!(["A goal", "First", "Last"])),
        ("Restored", json!(["A goal", "First"])),
        ("No changes", json!(["A goal", "First"])),
        ("Restored", json!(["A goal"])),
    ] {
        has(&run(&home, "ulc undo").stdout, &[said]);
        assert_eq!(home.entry("shop")["goals"], goals);
        is_nowhere(&home, "zebra");
    }
}

#[test]
fn earlier_wordings_go_with_it() {
    let (home, token) = (Home::initialised(), made_up_token());
    home.ulc(["update", "--add-note", &format!("Key {token}")])
        .says(&[
            "warning: the new note has what looks like a credential; models will see [redacted]",
            "hint: it is stored as plain text; if it is real, revoke it, and erase it with: ulc \
             forget nsg7v9 --lid shop",
        ])
        .succeeds();
    let id = home.add(["fact", WORDS]);
    home.put_text("shop", home.text("shop").replace("Key ", "Our deploy key is ").replace(WORDS, "Reworded"));
    home.add(["progress", "Later"]);
    forget(&home, "deploy key");
    forget(&home, &id);
    is_nowhere(&home, &token);
    is_nowhere(&home, "zebra");
}

#[test]
fn forgetting_an_earlier_wording_keeps_the_record_on_every_machine() {
    let (_remote, a, b) = two_machines();
    run(&a, "ulc add decision Old --why w && ulc add decision New --why WORDS --supersedes Old");
    sync(&[&a, &b]);
    a.put_text("shop", a.text("shop").replace(WORDS, "Reworded"));
    forget(&a, "zebra");
    b.add(["progress", "Meanwhile"]);
    sync(&[&a, &b, &a]);
    for home in [&a, &b] {
        is_nowhere(home, "zebra");
        has(&home.block(), &["] New\n  Why: Reworded", "Meanwhile"]);
        lacks(&home.block(), &["Old"]);
    }
}

#[test]
#[cfg(unix)]
fn drafts_and_copies_lose_it_and_keep_their_other_edits() {
    let home = Home::initialised();
    run(&home, "ulc update --add-goal WORDS");
    let text = home.text("shop");
    home.put_text("shop 2", text.replace("A summary", "From the first copy"));
    run(&home, "ulc merge");
    home.put_text(
        "shop (conflicted copy)",
        text.replace("\"A goal\"", "\"A goal\", \"From the second copy\""),
    );
    let breaks = home.sed_editor("s/\"Shop\",/\"From the draft\"/", 0);
    home.ulc(["edit"]).env("EDITOR", breaks).fails_with(&[
        "error: a comma is missing",
        " --> <home>/.ulc/ledger/.local/drafts/shop.1.json:4:30",
        "4 |   \"project\": \"From the draft\"",
        "  |                              ^",
        "hint: put a comma here",
        DRAFT_KEPT,
    ]);
    forget(&home, "zebra");
    is_nowhere(&home, "zebra");
    let repairs = home.sed_editor("s/\"From the draft\"/&,/", 0);
    home.ulc(["edit", "--resume"]).env("EDITOR", repairs).says(&[MERGED_WHILE_EDITING]).succeeds();
    run(&home, "ulc merge");
    has(&home.block(), &["From the first copy", "From the second copy", "From the draft"]);
    is_nowhere(&home, "zebra");
}

#[test]
#[cfg(unix)]
fn an_older_version_does_not_bring_it_back_however_it_arrives() {
    for way in
        ["cp old .ulc/ledger/shop.json", "cp old '.ulc/ledger/shop 2.json'", "EDITOR='cp old' ulc edit"]
    {
        let home = Home::initialised();
        run(&home, "ulc update --add-note WORDS && ulc add decision 'zebra two' --why w");
        let old =
            home.text("shop").replace("A goal", "An edited goal").replace("\"w\"", "\"An edited reason\"");
        run(&home, "ulc forget WORDS 'zebra two' --yes");
        // In a copy, a record whose words differ may be another machine's.
        home.write("old", if way.contains(" 2") { old.replace("An edited reason", "w") } else { old });
        home.shell(&format!("{way}; rm old")).ignoring_stderr().succeeds();
        home.may_say(&["is a conflict copy", "saved from an older version"]);
        lacks(&home.block(), &["zebra"]);
        run(&home, "ulc merge");
        has(&home.block(), &["An edited goal"]);
        is_nowhere(&home, "zebra");
    }
}

#[test]
fn a_second_import_passes_it_over() {
    let home = Home::new();
    let adr = |title: &str, status: &str| {
        format!("# {title}\n\nDate: 2020-01-02\n\nStatus: {status}\n\n## Decision\n\nDo {title}.\n")
    };
    home.write("outside/adr/0001-a.md", adr("First", "Superseded by 0002-b.md"));
    home.write("outside/adr/0002-b.md", adr(WORDS, "Superseded by 0003-c.md"));
    home.write("outside/adr/0003-c.md", adr("Third", "Accepted"));
    home.write(
        "outside/.ledgersync/config.yaml",
        "project:\n  description: zebra summary\nconstraints: [zebra rule]\n",
    );
    home.write("outside/.ledgersync/ledger.jsonl", json!({"id": "1", "summary": "zebra work"}).to_string());
    home.write("outside/batch.json", json!({"type": "fact", "text": "zebra fact"}).to_string());
    let imports = "ulc import adr outside/adr --lid shop && ulc import ledgersync outside --lid shop \
        && ulc add --from outside/batch.json --lid shop";
    run(&home, imports);
    run(&home, "ulc forget WORDS 'zebra summary' 'zebra rule' 'zebra work' 'zebra fact' --yes");
    let before = home.text("shop");
    home.write("outside/adr/0002-b.md", adr("Another zebra title", "Superseded by 0003-c.md"));
    has(&run(&home, imports).stderr, &["was forgotten is passed over"]);
    assert_eq!(home.text("shop"), before);
    lacks(&home.block(), &["First", "zebra"]);
}

#[test]
fn the_next_sync_erases_it_on_the_other_machine() {
    for meanwhile in [
        "ulc list",
        "ulc add progress Meanwhile",
        "ulc retire WORDS 'zebra two' --why zebra",
        "ulc add decision Third --why w --supersedes 'zebra two'",
    ] {
        let (_remote, a, b) = two_machines();
        run(&a, "ulc update --add-note WORDS && ulc add decision First --why w");
        run(&a, "ulc add decision 'zebra two' --why w --supersedes First");
        sync(&[&a, &b]);
        run(&b, meanwhile);
        has(
            &run(&a, "ulc forget WORDS 'zebra two' --yes").stderr,
            &["git's history", "ulc sync --remote URL"],
        );
        let warnings = sync(&[&a, &b, &a]);
        has(&warnings, &["that the other side forgot"]);
        lacks(&warnings, &["deleted"]);
        assert_eq!(a.text("shop"), b.text("shop"));
        for home in [&a, &b] {
            is_nowhere(home, "zebra");
            lacks(&home.block(), &["First"]);
            home.ulc(["validate", "--strict"]).succeeds();
        }
    }
}

#[test]
fn the_steps_that_it_gives_for_gits_history_leave_nothing_and_lose_nothing() {
    let (_old, a, b) = two_machines();
    run(&a, "ulc update --add-note WORDS");
    sync(&[&a, &b]);
    forget(&a, "zebra");
    b.add(["progress", "Meanwhile"]);
    sync(&[&a, &b]);
    let fresh = Remote::new();
    for home in [&a, &b] {
        fs::remove_dir_all(home.path(".ulc/ledger/.git")).unwrap();
        home.ulc(["sync", "--remote", &fresh.url()]).succeeds();
    }
    sync(&[&a]);
    for home in [&a, &b] {
        lacks(&home.git(".ulc/ledger", &["log", "--all", "--patch"]), &["zebra"]);
        has(&home.block(), &["Meanwhile"]);
    }
}

#[test]
fn a_sync_tool_that_brings_only_the_entry_has_the_rest_erased_at_the_next_write() {
    let a = Home::initialised();
    run(&a, "ulc update --add-note WORDS");
    let b = a.other_machine();
    b.add(["progress", "On b"]);
    a.put_text("shop", b.text("shop"));
    forget(&a, "zebra");
    b.put_text("shop", a.text("shop"));
    b.add(["progress", "Next"]);
    is_nowhere(&b, "zebra");
}

#[test]
fn what_is_added_again_on_purpose_stays_and_can_be_forgotten_again() {
    let (_remote, a, b) = two_machines();
    run(&a, "ulc update --add-goal WORDS");
    sync(&[&a, &b]);
    forget(&a, "zebra");
    has(&run(&a, "ulc update --add-goal WORDS").stderr, &["brings back a goal that was forgotten"]);
    b.add(["progress", "Meanwhile"]);
    sync(&[&a, &b, &a]);
    for home in [&a, &b] {
        assert_eq!(home.entry("shop")["goals"], json!(["A goal", WORDS]));
    }
    forget(&b, "zebra");
    sync(&[&b, &a]);
    [&a, &b].iter().for_each(|home| is_nowhere(home, "zebra"));
}

#[test]
fn another_machines_record_with_the_same_id_is_not_taken_for_it() {
    let (_remote, a, b) = two_machines();
    for (home, text) in [(&a, WORDS), (&b, "Another record")] {
        home.ulc(["add", "--from", "-"])
            .stdin(record(1, "fact", text).to_string())
            .says(&["1 added, 0 failed"])
            .succeeds();
    }
    forget(&a, "zebra");
    sync(&[&a, &b, &a]);
    for home in [&a, &b] {
        assert_eq!(column(&json!(home.records()), "text"), ["Another record"]);
    }
}

#[test]
fn a_credential_does_not_return_in_other_words_from_another_machine() {
    let ((_remote, a, b), token) = (two_machines(), made_up_token());
    run(&a, &format!("ulc update --summary 'Pay with {token}' --add-note 'Key {token}'"));
    run(&b, "ulc update --summary 'From b'");
    b.put_text("shop", b.text("shop").replace("\"modified_at\": \"20", "\"modified_at\": \"21"));
    sync(&[&a, &b]);
    b.put_text("shop", b.text("shop").replace("Key ", "Our deploy key is "));
    run(&a, "ulc forget 'Pay with' 'Key gh' --yes");
    sync(&[&a, &b, &a]);
    for home in [&a, &b] {
        is_nowhere(home, &token);
        has(&home.block(), &["Our deploy key is [forgotten]", "Pay with [forgotten]"]);
    }
}

#[test]
#[cfg(unix)]
fn a_credential_that_is_in_no_item_can_be_forgotten_too() {
    let home = Home::initialised();
    home.put_text("shop", home.text("shop").replacen('{', "{ /* staging password: Hunter2xyz */", 1));
    run(&home, "ulc update --set deploy.password=Monkey2052 && ulc add progress Later");
    let breaks = home.sed_editor("s/\"Shop\",/\"token=Kd93mQx7Tt41Ba\"/", 0);
    home.ulc(["edit"]).env("EDITOR", breaks).fails_with(&[
        "error: a comma is missing",
        " --> <home>/.ulc/ledger/.local/drafts/shop.1.json:4:36",
        "4 |   \"project\": \"token=[redacted]\"",
        "  |                                ^",
        "hint: put a comma here",
        DRAFT_KEPT,
    ]);
    fs::remove_file(home.path("editor")).unwrap();
    for secret in ["Hunter2xyz", "Monkey2052", "Kd93mQx7Tt41Ba"] {
        lacks(&forget(&home, secret).stderr, &[secret]);
        is_nowhere(&home, secret);
    }
    has(&home.text("shop"), &["/* staging password: [forgotten] */"]);
}

#[test]
fn the_wording_from_before_a_credential_was_added_stays_in_the_history() {
    let home = Home::initialised();
    run(
        &home,
        &format!(
            "ulc update --summary 'Checkout rewrite' && ulc update --summary 'Checkout rewrite, {}'",
            made_up_token()
        ),
    );
    forget(&home, &made_up_token());
    run(&home, "ulc undo && ulc undo");
    assert_eq!(home.entry("shop")["summary"], "Checkout rewrite");
}

#[test]
#[cfg(unix)]
fn a_broken_draft_that_is_repaired_afterwards_does_not_keep_a_blank_in_its_place() {
    let home = Home::shop_with(json!({"last_state": {"notes": ["Said in haste", "Stays"]}}));
    let breaking = home.sed_editor("s/Stays/Stays, edited/; $ s/$/ oops/", 0);
    home.ulc(["edit"]).env("EDITOR", breaking).fails_with(&[
        "error: more text after the end of the value",
        "  --> <home>/.ulc/ledger/.local/drafts/shop.1.json:15:3",
        "15 | } oops",
        "   |   ^^^^",
        "hint: look for a } too many above",
        DRAFT_KEPT,
    ]);
    home.ulc(["forget", "Said in haste", "--yes"])
        .says(&[DRAFT_UNSAVED, TO_ERASE, "  - note       Said in haste", OUT_OF_REACH])
        .succeeds();
    let repairing = home.sed_editor("s/ oops//", 0);
    home.ulc(["edit", "--resume"]).env("EDITOR", repairing).says(&[MERGED_WHILE_EDITING]).succeeds();
    assert_eq!(home.entry("shop")["last_state"]["notes"], json!(["Stays, edited"]));
}

#[test]
#[cfg(unix)]
fn a_draft_that_was_deleted_by_hand_leaves_no_copy_of_what_is_forgotten() {
    let home = Home::shop_with(json!({"last_state": {"notes": [WORDS]}}));
    home.ulc(["edit"]).env("EDITOR", home.sed_editor("s/A goal/Typed/", 1)).ignoring_stderr().exits(1);
    fs::remove_file(home.path(".ulc/ledger/.local/drafts/shop.1.json")).unwrap();
    forget(&home, WORDS);
    is_nowhere(&home, WORDS);
}
