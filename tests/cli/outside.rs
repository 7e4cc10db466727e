//! Tests that need files or programs from outside the project. `.ci/run` runs them.

use std::path::{Path, PathBuf};

use crate::support::*;

#[path = "../../benches/speed/quality.rs"]
mod quality;

pub fn from_environment(name: &str) -> PathBuf {
    std::env::var_os(name).unwrap_or_else(|| panic!("set {name}")).into()
}

fn data(relative: &str) -> PathBuf {
    from_environment("ULC_TEST_DATA").join(relative)
}

#[test]
#[ignore = "needs ULC_TEST_DATA"]
fn entries_of_the_node_tool_work_and_keep_their_bytes() {
    for lid in ["2025-12-21-CODA", "2026-01-02-REAL"] {
        let (home, before) =
            (Home::new(), std::fs::read_to_string(data(&format!("ulc/{lid}.json"))).unwrap());
        home.put_text(lid, &before);
        has(&home.ulc(["list"]).succeeds().stdout, &[lid]);
        home.ulc(["update", "--lid", lid, "--add-note", "New note"]).succeeds();
        has(&home.block(), &["- No bypassing safeguards", "- Ask when uncertain: yes", "- New note"]);
        let untouched = |text: &str| {
            let lines = text.split_inclusive('\n').filter(|line| {
                !["modified_at", "as_of", "New note", "$revision"].iter().any(|it| line.contains(it))
            });
            lines.map(|line| line.replace(",\n", "\n")).collect::<String>()
        };
        let mut after = home.text(lid);
        let dates = after.find("    \"note_dates\"").unwrap();
        after.replace_range(dates..=dates + after[dates..].find("}").unwrap() + 1, "");
        assert_eq!(untouched(&after), untouched(&before));
    }
}

#[test]
#[ignore = "needs ULC_TEST_DATA"]
fn one_review_brings_ten_weeks_of_use_to_a_short_and_true_block() {
    let home = Home::new();
    home.put_text("llm-spend", std::fs::read(data("ten-weeks/llm-spend.json")).unwrap());
    let prompt = home.ulc(["debrief"]).succeeds().stdout;
    let untrue = [
        "Publish llm-cost",
        "No code",
        "Working on branch",
        "14 tests passing",
        "3 tests failing",
        "is slow",
        "version is 0.1",
        "Renaming",
        "Do not populate",
        "Name the command",
    ];
    let handle = |words: &str| {
        &prompt.lines().find(|line| line.starts_with('[') && line.contains(words)).unwrap()[1..7]
    };
    let handoff = json!({"type": "handoff", "text": "0.2 is out", "next": "Wait for feedback"});
    let reply =
        json!({"ulc_update": {"lid": "llm-spend", "retire": untrue.map(handle), "records": [handoff]}});
    home.ulc(["update", "--yes"])
        .stdin(reply.to_string())
        .says(&[
            "Changes to llm-spend:",
            "  - goal       Publish llm-cost to PyPI",
            "               retired: no reason given",
            "  - note       No code written yet",
            "               retired: no reason given",
            "  - note       Working on branch cost-tracking",
            "               retired: no reason given",
            "  - note       14 tests passing in tests/test_pricing.py",
            "               retired: no reason given",
            "  - note       3 tests failing on Windows",
            "               retired: no reason given",
            "  - note       Report is slow: 4.1 s on 900k rows",
            "               retired: no reason given",
            "  - note       Current version is 0.1",
            "               retired: no reason given",
            "  - note       Renaming to llm-spend because llm-cost clashes with another package",
            "               retired: no reason given",
            "  - decision   Do not populate cost for responses logged before m024",
            "               retired: no reason given",
            "  - decision   Name the command llm cost, with --by model|day and --json",
            "               retired: no reason given",
            "  + handoff    0.2 is out",
            "               next: Wait for feedback",
        ])
        .succeeds();

    let block = home.block();
    assert!(block.len() <= 3_300, "{}", block.len());
    lacks(&block, &untrue);
    has(&block, &["] 0.2 is out\n  Next: Wait for feedback\n"]);
    let decisions = home.ulc(["log", "--type", "decision", "--active", "--json"]).json();
    assert_eq!(column(&decisions, "why").len(), 12);
    has(&block, &[column(&decisions, "text"), column(&decisions, "why")].concat());
}

/// What may be said of a collection. Some of it comes with the first import only.
fn remarks_on(collection: &str) -> &'static [&'static str] {
    match collection {
        "opendatahub" => &[
            "passed over ODH-ADR-0000-template.md: a template",
            "ODH-ADR-MR-0001-Sign.md: ulc does not know the status \"Refinement completed\"",
            "has what looks like a credential",
        ],
        "documented" | "generated" => &["x is bound to no directory, so its grounding docs cannot be found"],
        _ => &[],
    }
}

/// Imports a collection twice, and returns its records.
fn import(format: &str, collection: &str, count: usize) -> Vec<Value> {
    let (home, dir) = (Home::new(), data(&format!("{format}/{collection}")));
    home.may_say(remarks_on(collection));
    let import = || home.ulc(["import", format, dir.to_str().unwrap(), "--lid", "x"]).succeeds().stdout;
    has(&import(), &[&format!(" {count} added, 0 known")]);
    has(&import(), &[&format!(" 0 added, {count} known")]);
    assert!(home.block().len() <= 8_000);
    home.ulc(["log", "-n0", "--json", "--show-secrets"]).json().as_array().unwrap().clone()
}

fn strings(value: &Value) -> Vec<&str> {
    match value {
        Value::Array(items) => items.iter().flat_map(strings).collect(),
        Value::Object(fields) => fields.values().flat_map(strings).collect(),
        other => other.as_str().into_iter().collect(),
    }
}

#[test]
#[ignore = "needs ULC_TEST_DATA"]
fn public_decision_records_import_as_their_files_say() {
    // How many records there are, and how many are undated, proposed, skipped and superseded.
    let collections = [
        ("govuk-aws", 38, [0, 7, 0, 1]),
        ("log4brains", 17, [0, 0, 0, 1]),
        ("madr", 19, [19, 1, 0, 0]),
        ("nput", 8, [0, 0, 0, 0]),
        ("opendatahub", 43, [6, 19, 0, 0]),
        ("rust-rfcs", 23, [0, 0, 3, 1]),
        ("sentry-cocoa", 35, [0, 0, 0, 1]),
    ];
    for (collection, total, expected) in collections {
        let records = import("adr", collection, total);
        let count = |is_counted: fn(&Value) -> bool| records.iter().filter(|it| is_counted(it)).count();
        let counts = [
            count(|record| record["at"].is_null()),
            count(|record| record["tags"][0] == "proposed"),
            count(|record| record["type"] == "skipped"),
            count(|record| record["standing"] == "superseded"),
        ];
        assert_eq!(counts, expected, "{collection}");

        let file_of =
            |record: &Value| record["source"].as_str().unwrap().split('#').next().unwrap().to_owned();
        for file in std::collections::BTreeSet::from_iter(records.iter().map(file_of)) {
            let stored: Vec<_> = records.iter().filter(|it| file_of(it) == file).flat_map(strings).collect();
            let text = std::fs::read_to_string(data(&format!("adr/{collection}/{file}"))).unwrap();
            // A log's table of contents comes before its first entry, and is part of none.
            let text = text
                .split_once("\n## 1. Not")
                .map_or(&*text, |(_, entries)| entries.split_once('\n').unwrap().1);
            let prose: Vec<_> = text.lines().filter(|line| !line.starts_with('#')).map(str::trim).collect();
            has(&stored.join("\n"), &prose);
        }
    }
}

#[test]
#[ignore = "needs ULC_TEST_DATA"]
fn ledgersync_projects_import_with_nothing_dropped() {
    for (collection, count) in [("documented", 5), ("generated", 1)] {
        let records = json!(import("ledgersync", collection, count));
        for line in
            std::fs::read_to_string(data(&format!("ledgersync/{collection}/ledger.jsonl"))).unwrap().lines()
        {
            has(&strings(&records).join("\n"), &strings(&serde_json::from_str(line).unwrap()));
        }
    }
}

#[test]
#[ignore = "needs ULC_TEST_DATA"]
fn recall_by_words_is_as_good_as_published() {
    assert_mean_recall(None, [("locomo-1-5", 0.63), ("cranfield-half", 0.41)]);
}

#[test]
#[cfg(feature = "meaning")]
#[ignore = "needs ULC_TEST_DATA and ULC_TEST_MODEL"]
fn recall_with_the_model_is_as_good_as_published() {
    let model = from_environment("ULC_TEST_MODEL");
    assert_mean_recall(Some(&model), [("locomo-1-5", 0.68), ("cranfield-half", 0.445)]);
}

fn assert_mean_recall(model: Option<&Path>, least_by_set: [(&str, f64); 2]) {
    for (set, least) in least_by_set {
        let (mean, questions) = quality::mean_recall_at_10(&data(&format!("recall/{set}.json")), model);
        assert!(mean >= least, "{set}: {mean} over {questions} questions");
    }
}

#[test]
#[ignore = "needs ULC_TEST_NODE_DIR, where @modelcontextprotocol/client is installed"]
#[cfg(unix)]
fn the_official_client_drives_every_tool_in_both_eras() {
    let home = Home::shop_with(json!({"log": [record(1, "decision", "Use Postgres")]})).with_project();
    std::os::unix::fs::symlink(
        from_environment("ULC_TEST_NODE_DIR").join("node_modules"),
        home.path("node_modules"),
    )
    .unwrap();
    home.write("client.mjs", include_str!("support/client.mjs"));
    for era in ["2025-11-25", "2026-07-28"] {
        let seen = home.run("node", ["../client.mjs", era]).within(&home, "project").json();
        assert_eq!(json!([seen["version"], seen["tools"], seen["badArguments"]]), json!([era, 6, true]));
        assert!(
            strings(&seen["reads"]).iter().filter(|text| text.contains("Use Postgres")).count() == 4,
            "{seen:#}"
        );
        has(&home.block(), &[&format!("Written in {era}")]);
    }
}

#[test]
#[ignore = "needs bash, zsh and fish"]
#[cfg(unix)]
fn completion_scripts_load_in_real_shells() {
    let home = Home::shop();
    let bash = r#"eval "$(ulc completions bash)"; COMP_WORDS=(ulc wake sh); COMP_CWORD=2; $(complete -p ulc | sed 's/.*-F \([^ ]*\).*/\1/') ulc sh 2>/dev/null; echo $COMPREPLY"#;
    has(&home.run("bash", ["-c", bash]).succeeds().stdout, &["shop"]);
    has(
        &home
            .run("fish", ["-c", "ulc completions fish | source; complete -C 'ulc log --lid '"])
            .succeeds()
            .stdout,
        &["shop"],
    );
    has(
        &home
            .run(
                "zsh",
                [
                    "-c",
                    r#"autoload -U compinit; compinit -u; eval "$(ulc completions zsh)"; echo $_comps[ulc]"#,
                ],
            )
            .succeeds()
            .stdout,
        &["ulc"],
    );
}

#[test]
#[ignore = "needs ULC_TEST_DATA"]
fn fewer_than_one_line_of_prose_in_five_thousand_is_redacted() {
    // Whole, since some rules look across lines.
    let mut texts = Vec::new();
    for file in walkdir::WalkDir::new(data("adr")).into_iter().flatten().filter(|it| it.file_type().is_file())
    {
        texts.push(std::fs::read_to_string(file.path()).unwrap());
    }
    for file in data("recall").read_dir().unwrap() {
        let mut unread = vec![serde_json::from_slice(&std::fs::read(file.unwrap().path()).unwrap()).unwrap()];
        while let Some(value) = unread.pop() {
            match value {
                Value::String(text) => texts.push(text),
                Value::Array(items) => unread.extend(items),
                Value::Object(members) => unread.extend(members.into_values()),
                _ => {}
            }
        }
    }
    texts.retain(|text| !text.trim().is_empty());
    let (mut lines, mut changed) = (0, Vec::new());
    for (text, redacted) in texts.iter().zip(crate::secrets::as_redacted(&texts)) {
        for line in text.lines().filter(|line| !line.trim().is_empty()) {
            lines += 1;
            changed.extend((!redacted.contains(line)).then_some(line));
        }
    }
    println!("{} of {lines} lines were redacted: {changed:#?}", changed.len());
    assert!(lines > 15_000 && changed.len() * 5_000 < lines);
}
