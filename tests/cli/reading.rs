//! Files as people save and type them.

use crate::support::*;

const CLEAN: &str = "{\n\"lid\": \"shop\",\n\"project\": \"Café\",\n\"summary\": \"S\",\n\"created_at\": \"2027-01-01\",\n\
    \"goals\": [\"g\"],\n\"style\": {\"ask_when_uncertain\": true}\n}\n";

fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{FEFF}{text}").encode_utf16().flat_map(to_bytes).collect()
}

#[test]
fn what_people_type_reads_like_the_clean_file() {
    let home = Home::new();
    home.put_text("shop", CLEAN);
    let clean = home.ulc(["wake"]).succeeds();
    let variants = [
        format!("\u{FEFF}{CLEAN}").into_bytes(),
        utf16(CLEAN, u16::to_le_bytes),
        utf16(CLEAN, u16::to_be_bytes),
        CLEAN.replace('\n', "\r\n").into(),
        CLEAN.replace(",\n", ", // note\n/* more */").into(),
        CLEAN.replace("\"g\"]", "\"g\",]").replace("\n}", ",\n}").into(),
        CLEAN.replace("[\"g\"]", "\"g\", \"constraints\": null, \"log\": null").into(),
        CLEAN.replace("true", "\"Yes\"").into(),
    ];
    for variant in variants {
        let home = Home::new();
        home.put_text("shop", &variant);
        let output = home.ulc(["wake"]).succeeds();
        assert_eq!((&output.stdout, &output.stderr), (&clean.stdout, &clean.stderr));
        home.ulc(["update", "--add-goal", "é"]).succeeds();
        assert_eq!(std::fs::read(home.entry_path("shop")).unwrap()[..4], variant[..4]);
        has(&home.block(), &["- g\n- é\n"]);
    }
}

#[test]
fn a_broken_file_gets_its_place_and_cause_and_is_never_written_over() {
    let cases = [
        (CLEAN.replace("\"S\",", "\"S\"").into_bytes(), ":4:15", "comma is missing"),
        (CLEAN.replace("\"S\"", "“S”").into(), ":4:12", "curly quote"),
        (CLEAN.replace("\"S\"", "\"S”").into(), ":4:14", "curly quote"),
        (CLEAN.replace("\"S\"", "\"a \"b\" c\"").into(), ":4:15", "ends the string too early"),
        (CLEAN.replace("\"S\"", "\"C:\\Users\"").into(), ":4:", "backslash"),
        (CLEAN.replace("\"goals\"", "<<<<<<< HEAD\n\"goals\"").into(), ":6:1", "conflict markers"),
        (CLEAN.replace("\"goals\"", "\"summary\"").into(), ":6:1", "duplicate key \"summary\""),
        (CLEAN.replace("\"goals\"", "goals").into(), ":6:1", "double quotes"),
        (CLEAN.replace("\n}", "").into(), ":7:", "ends too early"),
        (CLEAN.chars().map(|c| c as u8).collect(), ":3:16", "not UTF-8"),
        (b"".into(), ":1:1", "empty"),
        (b"[]".into(), ":1:1", "is an object"),
    ];
    for (bytes, place, cause) in cases {
        let home = Home::new();
        home.put_text("shop", &bytes);
        for command in [
            "wake",
            "validate",
            "update --add-note x",
            "add progress x",
            "init --lid shop --project P --force",
        ] {
            has(&home.ulc(command.split(' ')).fails(cause).stderr, &[&format!("shop.json{place}"), "^"]);
        }
        assert_eq!(std::fs::read(home.entry_path("shop")).unwrap(), bytes);
    }
}

#[test]
fn an_error_shows_the_line_and_a_caret() {
    let home = Home::new();
    home.put_text("shop", CLEAN.replace("\"Café\",", "\"Café\""));
    let path = home.entry_path("shop");
    let expected = format!(
        "error: a comma is missing\n --> {}:3:18\n3 | \"project\": \"Café\"\n  |                  ^\nhint: put a comma here\n",
        path.display()
    );
    assert_eq!(
        home.ulc(["wake", "shop"])
            .says(&[
                "error: a comma is missing",
                " --> <home>/.ulc/ledger/shop.json:3:18",
                "3 | \"project\": \"Café\"",
                "  |                  ^",
                "hint: put a comma here"
            ])
            .exits(1)
            .stderr,
        expected
    );
}

#[test]
fn a_missing_field_names_its_near_miss_and_can_be_repaired() {
    let home = Home::new();
    home.put_text("shop", CLEAN.replace("summary", "Summary").replace("goals", "gaols"));
    home.ulc(["wake"]).fails_with(&[
        "error: shop: the required field `summary` is missing, but there is a `Summary`",
        " --> <home>/.ulc/ledger/shop.json:4:1",
        "4 | \"Summary\": \"S\",",
        "  | ^^^^^^^^^^^^^^",
        "hint: did you mean `summary`?",
    ]);
    home.ulc(["update", "--summary", "Repaired"]).succeeds();
    home.ulc(["wake"])
        .says(&[
            "warning: `gaols` is not a field that ulc reads",
            " --> <home>/.ulc/ledger/shop.json:6:1",
            "6 | \"gaols\": [\"g\"],",
            "  | ^^^^^^^^^^^^^^",
            "hint: did you mean `goals`?",
            "warning: shop: there are no goals",
            "hint: ulc update --lid shop --add-goal 'What the work is for'",
        ])
        .succeeds();
}

#[test]
fn validate_fails_on_errors_and_with_strict_on_warnings() {
    let home = Home::shop();
    home.ulc(["validate", "--strict"]).succeeds();
    home.put("old", json!({"lid": "other", "last_state": {"as_of": "2020-01-01"}, "private": "maybe"}));
    let warnings = [
        "warning: `private` should be true or false",
        "  --> <home>/.ulc/ledger/old.json:12:3",
        "hint: the value is kept; `ulc edit old` to change it",
        "warning: `lid` differs from the file's name, so the entry is old",
        " --> <home>/.ulc/ledger/old.json:2:3",
        "hint: ulc update --lid old --set lid=old",
    ];
    has(&home.ulc(["validate"]).says(&warnings).succeeds().stderr, &["days old"]);
    home.ulc(["validate", "--strict"]).says(&warnings).exits(1);
    home.put_text("broken", "{");
    home.ulc(["validate", "--lid", "shop", "--strict"]).succeeds();
    let report: Value = serde_json::from_str(&home.ulc(["validate", "--json"]).exits(1).stdout).unwrap();
    assert_eq!(
        json!([report["ok"], report["errors"][0]["lid"], report["errors"][0]["line"]]),
        json!([false, "broken", 1])
    );
}

#[test]
fn reading_creates_nothing() {
    let home = Home::new();
    for command in [
        "list",
        "wake",
        "validate",
        "recall x",
        "log --all",
        "undo --lid x",
        "update --lid x --add-note n",
        "sync",
        "merge",
    ] {
        home.ulc(command.split(' ')).ignoring_stderr().output();
        assert!(!home.path(".ulc").exists(), "{command}");
    }
    home.put("shop", json!({"log": [record(1, "progress", "x")]}));
    let before = home.files("");
    for command in [
        "list",
        "wake",
        "validate",
        "recall x",
        "ask x",
        "log",
        "show 0001",
        "debrief",
        "ground list",
        "update --dry-run --tone t",
    ] {
        home.ulc(command.split(' ')).may_say(&["no grounding docs", "hits without an answer"]).succeeds();
        assert_eq!(home.files(""), before, "{command}");
    }
}
