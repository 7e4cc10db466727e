//! `init`, `list`, `update` by flags, and `undo`.

#[cfg(unix)]
#[cfg(unix)]
use std::os::unix::fs::symlink;

use crate::support::*;

/// `text` with the values of the two timestamps and the revision blanked.
fn undated(text: &str) -> String {
    let mut text = text.to_owned();
    for key in ["\"modified_at\": \"", "\"as_of\": \"", "\"$revision\": \""] {
        let start = text.find(key).unwrap() + key.len();
        text.replace_range(start..start + text[start..].find('"').unwrap(), "");
    }
    text
}

#[test]
fn the_first_three_commands_print_the_block() {
    let home = Home::new();
    home.line(r#"ulc init --lid 2026-01-01-TEST --project "Demo" --summary "Carry context between chats""#)
        .says(&["next, to start a conversation: ulc wake <date>-TEST"])
        .succeeds();
    home.line(r#"ulc update --lid 2026-01-01-TEST --add-goal "Restore context" --remove-goal TODO --add-note "Scope agreed""#).succeeds();
    let output = home.ulc(["wake"]).succeeds();
    let entry = home.entry("2026-01-01-TEST");
    let expected = format!(
        "[CONTEXT_BLOCK_START]\nSource: Universal Ledger CLI v{}\nLedger ID: 2026-01-01-TEST\nProject: Demo\n\n\
         Summary:\n- Carry context between chats\n\nGoals:\n- Restore context\n\n\
         Last Known State:\n- As of: {}\n- Scope agreed\n[CONTEXT_BLOCK_END]\n",
        env!("CARGO_PKG_VERSION"),
        entry["last_state"]["as_of"].as_str().unwrap()
    );
    assert_eq!(output.stdout, expected);
    assert_eq!(output.stderr, "using 2026-01-01-TEST (the only entry)\n");
}

#[test]
#[cfg(unix)] // For modes, and since Windows ignores `TZ`.
fn init_makes_private_files_and_invents_only_placeholders() {
    let home = Home::new();
    home.ulc(["init", "--lid", "shop", "--project", "Shop"])
        .env("TZ", "NZST-13")
        .says(&["next, to start a conversation: ulc wake shop"])
        .succeeds();
    let entry = home.entry("shop");
    assert_eq!((&entry["summary"], &entry["goals"]), (&json!("TODO"), &json!(["TODO"])));
    assert!(entry.get("constraints").or(entry.get("style")).is_none());
    assert!(entry["created_at"].as_str().unwrap().ends_with("+13:00"));
    assert_eq!(
        [".ulc", ".ulc/ledger", ".ulc/ledger/shop.json"].map(|it| mode(&home.path(it))),
        [0o700, 0o700, 0o600]
    );
    assert_eq!(home.read(".ulc/ledger/.local/.gitignore"), "*\n");
    let schema = home.read(&format!(".ulc/ledger/{}", entry["$schema"].as_str().unwrap()));
    assert_eq!(schema, home.ulc(["schema"]).succeeds().stdout);
    home.ulc(["wake"])
        .says(&[
            SUMMARY_IS_TODO,
            "warning: shop: a goal is still a TODO placeholder",
            "hint: ulc update --lid shop --add-goal 'A real goal' --remove-goal TODO",
        ])
        .succeeds();
}

#[test]
fn init_refuses_to_replace_an_entry_or_to_twin_it() {
    let home = Home::shop();
    let before = home.text("shop");
    home.ulc(["init", "--lid", "shop", "--project", "New"]).fails_with(&[
        "error: the entry shop already exists",
        "hint: `ulc update --lid shop` changes it; --force starts it again",
    ]);
    home.ulc(["init", "--lid", "SHOP", "--project", "New", "--force"]).fails_with(&[
        "error: SHOP differs from the entry shop only in case",
        "hint: rename one of them: on macOS and Windows the two would be one file",
    ]);
    home.ulc(["init", "--lid", "shop", "--project", "New", "--force"])
        .says(&["next, to start a conversation: ulc wake shop"])
        .succeeds();
    assert_eq!(home.entry("shop")["project"], "New");
    home.ulc(["undo"]).says(&[UNDONE]).succeeds();
    assert_eq!(home.text("shop"), before);
}

#[test]
fn list_is_newest_first_and_goes_on_past_a_broken_entry() {
    let home = Home::shop();
    home.put("later", json!({"created_at": "2027-02-01T10:00:00+01:00"}));
    home.put_text("broken", "{");
    let output = home.ulc(["list", "--json"]).says(&[BROKEN_ENTRY]).succeeds();
    let list: Value = serde_json::from_str(&output.stdout).unwrap();
    assert_eq!(list["ledger_dir"], json!(home.path(".ulc/ledger")));
    assert_eq!(column(&list["entries"], "lid"), ["later", "shop"]);
    let shop = &list["entries"][1];
    assert_eq!(
        json!([shop["project"], shop["created_at"], shop["summary"], shop["file"]]),
        json!(["SHOP", "2027-01-01", "A summary", home.entry_path("shop")])
    );
    has(&home.ulc(["list"]).says(&[BROKEN_ENTRY]).succeeds().stdout, &["later", "SHOP", "A summary"]);
}

#[test]
fn each_flag_is_saved_when_given_alone() {
    let home = Home::shop_with(json!({"constraints": ["old"], "extra": {"a": 1}}));
    let cases = [
        ("--add-note", "x", "/last_state/notes", json!(["x"])),
        ("--tone", "t", "/style/tone", json!("t")),
        ("--format", "f", "/style/format", json!("f")),
        ("--ask-when-uncertain", "no", "/style/ask_when_uncertain", json!(false)),
        ("--summary", "s", "/summary", json!("s")),
        ("--project", "p", "/project", json!("p")),
        ("--add-goal", "g", "/goals", json!(["A goal", "g"])),
        ("--remove-goal", "A goal", "/goals", json!(["g"])),
        ("--add-constraint", "c", "/constraints", json!(["old", "c"])),
        ("--remove-constraint", "old", "/constraints", json!(["c"])),
        ("--set", "wake.budget=500", "/wake/budget", json!(500)),
        ("--set", "summary=42", "/summary", json!("42")),
        ("--set", "a.b.c=not json", "/a/b/c", json!("not json")),
        ("--unset", "extra.a", "/extra", json!({})),
    ];
    for (flag, value, pointer, expected) in cases {
        home.ulc(["update", flag, value]).succeeds();
        assert_eq!(home.entry("shop").pointer(pointer), Some(&expected), "{flag}");
    }
    home.ulc(["update", "--add-constraint", "c", "--severity", "Critical"]).succeeds();
    assert_eq!(home.entry("shop")["constraints"], json!([{"text": "c", "severity": "critical"}]));
}

#[test]
fn a_change_that_changes_nothing_warns_and_leaves_the_file() {
    let home = Home::shop();
    let before = home.text("shop");
    home.ulc(["update", "--add-goal", "A goal", "--remove-goal", "A gaol", "--unset", "nothing"])
        .says(&[
            "warning: there is no `nothing` to remove",
            "warning: there is no goal \"A gaol\" to remove",
            "hint: did you mean 'A goal'?",
            "warning: the goal \"A goal\" is already there",
        ])
        .succeeds();
    has(&home.ulc(["update", "--add-goal", "New", "--dry-run"]).succeeds().stdout, &["+    \"New\""]);
    for (flags, cause) in [
        ("--set log=[]", "append-only"),
        ("--set lid=x", "file's name"),
        ("--unset summary", "required"),
        ("--set goals.x=1", "is a list"),
    ] {
        home.line(&format!("ulc update {flags}")).fails(cause);
    }
    home.ulc(["update"]).fails_with(&[
        "error: nothing to change: no flags, and nothing on stdin",
        "hint: ulc update --add-note 'What happened'",
    ]);
    for slip in [
        "update --summary --help",
        "update --add-note --dry-run",
        "add progress --dry-run",
        "add decision x --why --tag",
    ] {
        has(&home.ulc(slip.split(' ')).may_say(&["error: "]).exits(2).stderr, &["hint: to store that text"]);
    }
    assert_eq!(home.text("shop"), before);
}

#[test]
fn hand_edits_keep_every_byte() {
    let before = "// mine\r\n{\r\n\t\"lid\": \"shop\", \"project\": \"P\", \"summary\": \"S\", \"created_at\": \"2027-01-01\",\r\n\
        \t\"modified_at\": \"x\", \"$revision\": \"x\",\r\n\t\"odd\": {\"2\": 1.10, \"1\": 1e400, \"big\": 123456789012345678901234567890, \"e\": \"\\u00e9\"},\r\n\
        \t\"goals\": [\r\n\t\t\"a\", // why a\r\n\r\n\t],\r\n\t/* state */ \"last_state\": {\"as_of\": \"x\"}\r\n}";
    let home = Home::new();
    home.put_text("shop", before);
    home.ulc(["update", "--add-goal", "b"]).succeeds();
    assert_eq!(undated(&home.text("shop")), undated(before).replace("// why a", "// why a\r\n\t\t\"b\","));
    home.ulc(["update", "--set", "n=2.50"]).succeeds();
    has(&home.text("shop"), &["\r\n\t\"n\": 2.50\r\n}"]);
}

#[test]
fn odd_values_survive() {
    let home = Home::shop_with(
        json!({"goals": "ship", "constraints": [{"rule": 1}], "style": "blunt", "last_state": null}),
    );
    home.ulc(["update", "--add-goal", "b", "--add-constraint", "c", "--add-note", "n"]).succeeds();
    home.ulc(["update", "--tone", "t"]).fails_with(&[
        "error: `style` is text, so it has no fields to change",
        "  --> <home>/.ulc/ledger/shop.json:13:3",
        "13 |   \"style\": \"blunt\",",
        "   |   ^^^^^^^^^^^^^^^^",
        "hint: make it an object, or change it as a whole",
    ]);
    let entry = home.entry("shop");
    assert_eq!(
        json!([entry["goals"], entry["constraints"], entry["style"]]),
        json!([["ship", "b"], [{"rule": 1}, "c"], "blunt"])
    );
    let output = home
        .ulc(["wake"])
        .says(&[
            "warning: `style` should be an object",
            "  --> <home>/.ulc/ledger/shop.json:13:3",
            "13 |   \"style\": \"blunt\",",
            "   |   ^^^^^^^^^^^^^^^^",
            "hint: the value is kept; `ulc edit shop` to change it",
            "warning: shop: the required field `constraints[].text` is missing",
            " --> <home>/.ulc/ledger/shop.json:8:5",
            "8 |     {",
            "  |     ^",
            "hint: add it with `ulc edit shop`",
        ])
        .succeeds();
    has(&output.stdout, &["- ship\n- b", r#"- {"rule":1}"#, "- n"]);
}

#[test]
fn paths_cannot_leave_the_ledger_or_land_on_an_entry() {
    let home = Home::shop();
    for lid in ["../x", "a/b", "a\\b", ".hidden", ""] {
        has(
            &home.ulc(["init", "--lid", lid, "--project", "P"]).may_say(&["error: "]).exits(2).stderr,
            &["hint: "],
        );
    }
    home.ulc(["wake"]).env("ULC_LID", "../x").fails_with(&[
        "error: ULC_LID: the lid \"../x\" is not a single file name",
        "hint: a lid is a plain name, such as shop or <date>-notes",
    ]);
    let before = home.files("");
    for target in [".ulc/ledger/shop.json", ".ulc/ledger/../ledger/new.json"] {
        home.ulc(["wake", "--file", target]).fails("is an entry");
    }
    assert_eq!(home.files(""), before);
    assert_eq!(home.ulc(["wake", "--file", "out/block.txt"]).succeeds().stdout, home.read("out/block.txt"));
}

#[test]
#[cfg(unix)]
fn a_block_is_not_written_through_a_link_to_an_entry() {
    let home = Home::shop();
    symlink(home.entry_path("shop"), home.path("link.txt")).unwrap();
    let before = home.files("");
    home.ulc(["wake", "--file", "link.txt"]).fails_with(&[
        "error: link.txt is an entry, or belongs to the ledger",
        "hint: write the block somewhere else, such as --file block.txt",
    ]);
    assert_eq!(home.files(""), before);
}

#[test]
#[cfg(unix)]
fn a_chain_of_links_and_the_mode_survive_a_write_and_an_undo() {
    let home = Home::shop();
    let (before, real) = (home.text("shop"), home.path("real.json"));
    std::fs::rename(home.entry_path("shop"), &real).unwrap();
    set_mode(&real, 0o640);
    symlink("real.json", home.path("middle")).unwrap();
    symlink("../../middle", home.entry_path("shop")).unwrap();
    for (command, has_note) in [("ulc update --add-note through", true), ("ulc undo", false)] {
        home.shell(command).may_say(&["what was taken back"]).succeeds();
        assert!(home.entry_path("shop").is_symlink() && home.path("middle").is_symlink());
        assert_eq!((mode(&real), home.read("real.json").contains("through")), (0o640, has_note));
    }
    assert_eq!(home.text("shop"), before);
}

#[test]
fn text_is_stored_exactly_by_flag_and_by_stdin() {
    let home = Home::shop();
    let texts = [
        "it's \"quoted\"",
        "`ls` $(rm -rf x) \\n",
        "two\nlines",
        "-dash",
        "--no-such-flag",
        "  spaced  ",
        "日本語 🎉",
    ];
    for text in texts {
        home.ulc(["update", "--add-note", text]).succeeds();
        home.ulc(["add", "progress", text]).succeeds();
        home.ulc(["add", "progress", "-"]).stdin(text).succeeds();
    }
    let entry = home.entry("shop");
    assert_eq!(entry["last_state"]["notes"], json!(texts));
    assert_eq!(column(&entry["log"], "text"), texts.map(|text| [text, text]).concat());
}

#[test]
fn a_dash_reads_a_note_or_a_reason_from_stdin() {
    let home = Home::shop();
    home.line("ulc update --add-note -").stdin("piped\n").succeeds();
    home.line("ulc add decision D --why -").stdin("because\n").succeeds();
    has(&home.block(), &["- piped\n", "Why: because\n"]);
}

#[test]
#[cfg(unix)]
fn a_hint_acts_on_the_entry_and_the_ledger_that_it_is_about() {
    let home = Home::shop();
    let before = home.text("shop");
    let elsewhere = |line: &str| {
        home.line(&format!("ulc --ledger-dir 'other one' {line}"))
            .may_say(&["to start a conversation", "should be", "TODO placeholder"])
            .succeeds()
            .stderr
    };
    ["init --lid shop --project P", "init --lid blog --project B"]
        .iter()
        .for_each(|line| _ = elsewhere(line));
    let warning = elsewhere("update --lid shop --set wake.budget=-1");
    home.shell(warning.rsplit('`').nth(1).unwrap())
        .says(&["for now, what was taken back is in ~/other one/.local/history/shop/<version>"])
        .succeeds();
    home.shell(elsewhere("wake shop").lines().find_map(|line| line.strip_prefix("hint: ")).unwrap())
        .succeeds();
    has(&home.read("other one/shop.json"), &["What this project is"]);
    lacks(&home.read("other one/shop.json"), &["budget"]);
    assert_eq!(home.text("shop"), before);
}

#[test]
#[cfg(unix)]
fn a_hint_leaves_the_users_own_words_alone() {
    let home = Home::new();
    let ulc = |args: &[&str]| {
        home.ulc([&["--ledger-dir", "team"], args].concat())
            .may_say(&["to start a conversation", "TODO placeholder"])
            .succeeds()
    };
    ulc(&["init", "--lid", "shop", "--project", "P", "--summary", "S", "--goal", "TODO: ulc and `ulc wake`"]);
    home.shell(ulc(&["wake"]).stderr.lines().find_map(|line| line.strip_prefix("hint: ")).unwrap())
        .succeeds();
    has(&ulc(&["wake"]).stdout, &["Goals:\n- A real goal\n\n"]);
}

#[test]
fn a_commands_name_among_other_words_is_only_a_word() {
    let home = Home::shop();
    home.add(["progress", "How to add a queue", "--tag", "add"]);
    for line in [
        "recall how to add a queue --json",
        "log --tag add --json",
        "--ledger-dir .ulc/ledger recall update add --json",
    ] {
        assert_eq!(column(&home.ulc(line.split(' ')).json(), "text"), ["How to add a queue"], "{line}");
    }
    home.ulc(["--ledger-dir", "add", "list", "--json"]).succeeds();
    home.ulc(["--ledger-dir", "log", "add", "progress", "--json"])
        .says(&["error: add has no --json", "hint: to store that text, put -- before it"])
        .exits(2);
}

#[test]
fn an_item_is_the_same_in_any_case_spacing_or_final_full_stop() {
    let home = Home::shop_with(json!({"constraints": ["Use C", "use c"]}));
    home.ulc(["update", "--add-goal", " a  GOAL."])
        .says(&["warning: the goal \"a GOAL.\" is already there"])
        .succeeds();
    home.ulc(["update", "--remove-goal", "a goal.", "--remove-constraint", "use c"]).succeeds();
    let entry = home.entry("shop");
    assert_eq!(json!([entry["goals"], entry["constraints"]]), json!([[], ["Use C"]]));
}
