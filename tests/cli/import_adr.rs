//! `ulc import adr`.

use crate::support::*;

fn import(home: &Home, files: &[(&str, &str)]) -> Output {
    files.iter().for_each(|(name, text)| _ = home.write(&format!("adr/{name}"), text));
    home.ulc(["import", "adr", "adr", "--lid", "shop"]).succeeds()
}

/// The latest record of a file, as its type, tag and standing.
fn state_of(home: &Home, source: &str) -> String {
    let record = home.records().into_iter().rfind(|record| record["source"] == source).unwrap();
    [&record["type"], &record["tags"][0], &record["standing"]]
        .iter()
        .filter_map(|it| it.as_str())
        .collect::<Vec<_>>()
        .join(" ")
}

fn adr(title: &str, status: &str) -> String {
    format!(
        "# {title}\n\nDate: 2020-01-02\n\n## Status\n\n{status}\n\n## Context\n\nContext of {title}.\n\n## Decision\n\nWe do {title}.\n\n## Consequences\n\nSome.\n"
    )
}

#[test]
fn a_record_keeps_every_word_with_the_decision_first() {
    let home = Home::new();
    let madr = "---\nstatus: accepted\ndate: 5 Sep 2023\n---\n# Use `Vec<T>`\n\n## Considered Options\n\n* Vec\n* List\n\n## Decision Outcome\n\nChosen option: \"Vec\".\n";
    let files = [
        ("0001-a.md", &*adr("1. Queues", "Accepted")),
        ("deep/b.md", madr),
        ("c.md", "# Plain\r\n\r\nStatus: accepted\r\n\r\nJust prose.\r\n\r\n## How\r\n\r\nSo."),
    ];
    has(&import(&home, &files).stdout, &["Created: ", "3 added, 0 known, 0 passed over"]);
    let mut log = home.entry("shop")["log"].clone();
    log.as_array_mut()
        .unwrap()
        .iter_mut()
        .for_each(|record| _ = record.as_object_mut().unwrap().remove("id"));
    let expected = json!([
        {"at": "2020-01-02", "type": "decision", "text": "Queues", "why": "We do 1. Queues.\n\n## Context\n\nContext of 1. Queues.", "source": "0001-a.md", "source_dir": "~/adr",
         "details": "Date: 2020-01-02\n\n## Status\n\nAccepted\n\n## Consequences\n\nSome."},
        {"type": "decision", "text": "Plain", "why": "Just prose.\n\n## How\n\nSo.", "ordered_at": "2020-01-01T00:00:00+00:00", "source": "c.md", "source_dir": "~/adr", "details": "Status: accepted"},
        {"at": "2023-09-05", "type": "decision", "text": "Use Vec<T>", "why": "Chosen option: \"Vec\".", "alternatives": ["List"], "source": "deep/b.md", "source_dir": "~/adr",
         "details": "---\nstatus: accepted\ndate: 5 Sep 2023\n---\n\n## Considered Options\n\n* Vec\n* List"},
    ]);
    assert_eq!(log, expected);
    has(&home.block(), &["Why: We do 1. Queues. Context: Context of 1. Queues.\n"]);
}

#[test]
fn a_status_is_read_wherever_and_however_it_is_written() {
    let cases = [
        ("## Status\n\n❌ **Rejected** on Monday", "skipped rejected active"),
        ("## Status: Deprecated", "skipped deprecated active"),
        ("## 🚦 Status\n\nWithdrawn", "skipped withdrawn active"),
        ("* **Status:** 🚧 Draft\n* Deciders: all", "decision proposed active"),
        ("**Status**\n\nProposed", "decision proposed active"),
        ("|  |  |\n|--|--|\n| Status | Rejected |\n| Superseded by: | N/A |", "skipped rejected active"),
        (
            "| Date | Status |\n|--|--|\n| 2020-01-01 | Proposed |\n| 2020-02-01 | Deprecated |",
            "skipped deprecated active",
        ),
        ("| Status | Date |\n|--|--|\n| Draft | 2020-01-01 |", "decision proposed active"),
        ("Status: Accepted\nSuperseded by: N/A\nSupersedes: none", "decision active"),
        ("Status: Accepted\nSuperseded by:", "decision active"),
        ("```\nStatus: Rejected\n## Status\nRejected\n```", "decision active"),
        ("## Status\n\nPartly superseded", "decision partly-superseded active"),
        ("## Status\n\nSuperseded in part by ADR-0099", "decision partly-superseded active"),
        ("## Status\n\nSuperseded", "skipped superseded active"),
        ("## Status\n\nAccepted\n\nSuperseded by a record kept elsewhere", "skipped superseded active"),
        ("## Status\n\n~~Proposed~~ Accepted", "decision active"),
        ("## Status\n\nProposed → Rejected", "skipped rejected active"),
        ("## Status\n\nNot yet accepted", "decision proposed active"),
        ("## Status\n\nAccepted, and may be superseded by later work", "decision active"),
        (
            "## Status\n\nAccepted\n\nThe other idea was rejected, and an older draft of this was withdrawn.",
            "decision active",
        ),
        ("## Status\n\nAccepted\n\nAmended by [Draft mode](0099-draft.md)", "decision active"),
        ("## Status\n\n- [ ] Proposed\n- [x] Accepted\n- [ ] Rejected", "decision active"),
        ("## Status\n\n- [x] Proposed\n- [ ] Accepted", "decision proposed active"),
        ("**Date:** 2021-03-04 | **Status:** Rejected", "skipped rejected active"),
        ("* Decision Status: Dropped", "skipped withdrawn active"),
        ("Status: Proposed | **Accepted** | Deprecated", "decision active"),
        ("Status: Accepted, later deprecated", "skipped deprecated active"),
        ("Status: Accepted\nSuperseded by: _not yet_", "decision active"),
        ("Status: No longer applies", "skipped deprecated active"),
        ("## Options\n\n### Redis\n\nStatus: Rejected", "decision active"),
    ];
    let home = Home::new();
    for (at, (status, _)) in cases.iter().enumerate() {
        home.write(&format!("adr/{at}.md"), format!("# Title {at}\n\n{status}\n\n## Decision\n\nDo it.\n"));
    }
    import(
        &home,
        &[("front.md", "---\ntitle: From the front\nStatus: 'Rejected'\n---\n\n## Decision\n\nNo.\n")],
    );
    for (at, (status, expected)) in cases.iter().enumerate() {
        assert_eq!(state_of(&home, &format!("{at}.md")), *expected, "{status}");
    }
    let more = [
        ("hugo.md", "+++\ntitle = \"Hugo\"\nstatus = \"rejected\"\n+++\nNo."),
        ("marked.md", "# [REJECTED] Marked\n\nNo."),
        ("odd.md", "# Odd\n\nStatus: Mulling"),
    ];
    has(&import(&home, &more).stderr, &["odd.md: the status \"Mulling\" is not one"]);
    assert_eq!(
        ["front.md", "hugo.md", "marked.md"].map(|name| state_of(&home, name)),
        ["skipped rejected active"; 3]
    );
    has(
        &home.ulc(["wake", "--budget", "0"]).succeeds().stdout,
        &["(proposed) Title 3", "skipped (rejected): From the front"],
    );
}

#[test]
fn a_record_is_retired_only_when_wholly_superseded_by_more_than_a_proposal() {
    let cases = [
        ("Superseded by [New](0002-new.md)", "Accepted", "decision superseded"),
        ("Superseded by ADR-2", "Accepted", "decision superseded"),
        ("Superceded by 0002", "Accepted", "decision superseded"),
        ("Accepted", "Accepted\n\nSupersedes [1. Old](./0001-old.md)", "decision superseded"),
        ("Accepted", "Accepted. Supersedes ADR 0001.", "decision superseded"),
        ("Accepted", "Accepted\n\nSupersedes:\n\n- ADR-0001\n- ADR-0009", "decision superseded"),
        ("Superseded by 2", "Accepted", "decision superseded"),
        ("Superseded by New", "Accepted", "decision superseded"),
        ("Accepted", "Accepted\n\nSupersedes [9](0009-x.md). See also [1](0001-old.md)", "decision active"),
        ("Accepted", "Accepted\n\nSupersedes ADR-0009, relates to ADR-0001", "decision active"),
        ("Accepted", "Accepted\n\nSupersedes: RFC 1", "decision active"),
        ("Accepted", "Accepted\n\nSupersedes: none (see ADR-0001)", "decision active"),
        ("Accepted", "Proposed\n\nSupersedes [Old](0001-old.md)", "decision active"),
        ("Accepted", "Rejected\n\nSupersedes [Old](0001-old.md)", "decision active"),
        ("Accepted", "Accepted\n\nPartially supersedes [Old](0001-old.md)", "decision active"),
        ("Accepted", "Accepted\n\nSupersedes https://example.com/pull/1", "decision active"),
        (
            "Partly superseded by [New](0002-new.md)",
            "Accepted\n\nSupersedes [Old](0001-old.md)",
            "decision partly-superseded active",
        ),
    ];
    for (old, new, expected) in cases {
        let home = Home::new();
        import(
            &home,
            &[
                ("0001-old.md", &adr("Old", old)),
                ("0002-new.md", &adr("New", new)),
                ("other/0001-same-number.md", &adr("Other", "Accepted")),
            ],
        );
        assert_eq!(
            [state_of(&home, "0001-old.md"), state_of(&home, "other/0001-same-number.md")],
            [expected, "decision active"],
            "{old} / {new}"
        );
        has(&import(&home, &[]).stdout, &["0 added, 3 known"]);
    }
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
fn index_pages_and_templates_are_passed_over_by_name() {
    let home = Home::new();
    let body = adr("Title", "Accepted");
    let names = [
        "README.md",
        "index.md",
        "adr-template.md",
        "X-0000-template.md",
        "0007-use-a-template.md",
        "0008-index-orders.md",
        "0009-folder/README.md",
    ];
    names.iter().for_each(|name| _ = home.write(&format!("adr/{name}"), body.replace("Title", name)));
    home.write("adr/latin1.md", b"# Caf\xe9");
    let output = home.ulc(["import", "adr", "adr", "--lid", "shop", "--dry-run"]).succeeds();
    has(&output.stdout, &["0007-use-a-template.md", "3 added, 0 known, 5 passed over"]);
    has(&output.stderr, &["README.md: an index page", "adr-template.md: a template", "latin1.md:1:6"]);
    assert!(!home.path(".ulc").exists());
}

#[test]
fn a_namesake_from_another_collection_retires_nothing() {
    let home = Home::new();
    import(&home, &[("1.md", "# Database\n\nOrders use MySQL.")]);
    import(&home, &[("1.md", "# Database\n\nSearch needs Elastic.")]);
    import(&home, &[("1.md", "# Database\n\nSearch needs Elastic, version 9.")]);
    assert_eq!(column(&json!(home.records()), "standing"), ["active", "superseded", "active"]);
}
