//! `ulc import ledgersync`.

use crate::support::*;

const CONFIG: &str = "project:\n  name: Shop\n  description: Sells things\nphilosophy:\n  required:\n    - ./docs/why.md\n    - ../outside.md\n  optional:\n\
    constraints:\n  - id: no-ads\n    description: Never show ads\n    severity: critical\n";

#[test]
fn entries_become_records_and_keep_what_has_no_field() {
    let home = Home::new();
    home.repository("project");
    let weighed = json!({
        "id": "u1", "timestamp": "2026-01-16T02:20:00+05:30", "agent": {"name": "cursor", "model": "m"}, "session": {"id": "s", "entryIndex": 2},
        "action": {"type": "modify", "summary": "Use PKCE"}, "artifacts": [{"path": "a.ts", "action": "created"}], "tags": ["auth"],
        "reasoning": {"intent": "Public client", "considerations": ["Implicit flow"], "assumptions": ["A browser app"], "confidence": 0.85},
        "grounding": {"philosophyRefs": ["docs/why.md"], "alignmentNotes": "Safe first"},
    });
    let handoff = json!({"id": "u2", "entryType": "handoff", "action": {"summary": "Stopping"}, "sessionSummary": {"handoffNotes": "Test it"}});
    home.write(
        "project/.ledgersync/ledger.jsonl",
        format!("{weighed}\n\n{{broken\n{handoff}\n{}", json!({"action": {"summary": "Plain"}})),
    );
    home.write("project/.ledgersync/config.yaml", CONFIG);
    home.write("project/docs/why.md", "Our beliefs");
    let import = || {
        home.ulc(["import", "ledgersync", ".", "--lid", "shop"])
            .within(&home, "project")
            .may_say(&["bound ~", "passed over"])
            .succeeds()
    };

    let output = import();
    is_exactly(
        &output.stdout,
        &[
            "  + constraint Never show ads (critical)",
            "  + grounding doc docs/why.md",
            "Created: <home>/.ulc/ledger/shop.json",
            "Imported: 3 added, 0 known, 2 passed over",
        ],
    );
    has(&output.stderr, &["ledger.jsonl:3:", "outside.md is outside"]);
    let entry = home.entry("shop");
    let expected = json!({
        "id": "20260115-2050-0000", "at": "2026-01-16T02:20:00+05:30", "type": "decision", "text": "Use PKCE", "why": "Public client",
        "alternatives": ["Implicit flow"], "confidence": 0.85, "files": ["a.ts"], "tags": ["auth"], "docs": ["docs/why.md"], "alignment": "Safe first",
        "agent": "cursor", "model": "m", "session": "s", "source": "u1",
        "ledgersync": {"session": {"entryIndex": 2}, "action": {"type": "modify"}, "artifacts": weighed["artifacts"], "reasoning": {"assumptions": ["A browser app"]}},
    });
    assert_eq!(entry["log"][0], expected);
    assert_eq!(column(&entry["log"], "type"), ["decision", "handoff", "progress"]);
    assert!(entry["log"][1].get("at").is_none());
    has(
        &home.block(),
        &[
            "Project: Shop",
            "Sells things",
            "Never show ads (critical)",
            "work was recorded since): Test it",
            "Our beliefs",
        ],
    );
    is_exactly(
        &home.ulc(["recall", "browser"]).succeeds().stdout,
        &[
            " 1. Use PKCE",
            "    why: Public client",
            "    ledgersync: {\"session\":{\"entryIndex\":2},\"action\":{\"type\":\"modify\"},\"art\
             ifacts\":[{\"path\":\"a.ts\",\"action\":\"created\"}],\"reasoning\":{\"assumptions\":[\
             \"A browser app\"]}}",
            "    Shop · <date> · decision · active · <id>",
        ],
    );

    let once = home.text("shop");
    is_exactly(&import().stdout, &["Imported: 0 added, 3 known, 2 passed over"]);
    assert_eq!(home.text("shop"), once);
}

#[test]
fn a_folder_that_is_no_project_or_a_broken_config_changes_nothing() {
    let home = Home::new();
    home.ulc(["import", "ledgersync", ".", "--lid", "shop"]).fails_with(&[
        "error: there is no .ledgersync/ledger.jsonl in <home>",
        "hint: name the project's folder",
    ]);
    home.write(".ledgersync/config.yaml", "project:\n  name: [unclosed\n");
    home.ulc(["import", "ledgersync", ".", "--lid", "shop"]).fails_with(&[
        "error: <home>/.ledgersync/config.yaml: expected string scalar at line 2, column 9",
        "hint: correct the file, and import again",
    ]);
    assert!(!home.path(".ulc").exists());
}
