//! How `ulc import adr` reads records. `import_again.rs` has what a later import does.

use crate::support::*;

/// What `ulc wake` says of an entry that an import made.
const NOT_FILLED_IN: [&str; 3] = [
    SUMMARY_IS_TODO,
    "warning: shop: there are no goals",
    "hint: ulc update --lid shop --add-goal 'What the work is for'",
];

pub fn import(home: &Home, files: &[(&str, &str)]) -> Output {
    files.iter().for_each(|(name, text)| _ = home.write(&format!("adr/{name}"), text));
    // The tests of these messages compare them whole.
    let doubts = [
        "passed over ",
        "ulc does not know the status",
        "could be two dates",
        "is also marked as",
        " is gone, ",
        "stays out of force",
    ];
    home.ulc(["import", "adr", "adr", "--lid", "shop"]).may_say(&doubts).succeeds()
}

/// The latest record of a file, as its type, its tag or the status as written, and its standing.
pub fn state_of(home: &Home, source: &str) -> String {
    let record = home.records().into_iter().rfind(|record| record["source"] == source).unwrap();
    [&record["type"], &record["tags"][0], &record["source_status"], &record["standing"]]
        .iter()
        .filter_map(|it| it.as_str())
        .collect::<Vec<_>>()
        .join(" ")
}

pub fn adr(title: &str, status: &str) -> String {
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
        ("## Status\n\nAccepted\n\nSuperseded by ADR-0099", "skipped superseded active"),
        ("## Status\n\nAccepted\n\nSuperseded by a new plan", "decision Superseded by a new plan active"),
        ("## Status\n\nAccepted, not implemented yet", "decision active"),
        ("## Status\n\nProposed. Not implemented.", "decision proposed active"),
        ("## Status\n\nAccepted\n\nOne day this will be\nsuperseded by ADR-0099.", "decision active"),
        ("## Status\n\nAccepted\n\nIt has to be marked as\nSuperseded by ADR-0099 then.", "decision active"),
        ("## Status\n\nAccepted\n\nAmendment: paper will do.\nSuperseded by ADR-0099.", "decision active"),
        (
            "## Status\n\nAccepted\n\n### Amendment\n\nThis decision was superseded by ADR-0099.",
            "decision active",
        ),
        ("## Status\n\nAccepted\nSuperseded by\nADR-0099", "skipped superseded active"),
        ("## Status\n\nSupersedes ADR-0099\n\nDraft", "decision proposed active"),
        ("## Status\n\nAccepted; supersedes the cache part of ADR-0099", "decision active"),
        ("## Status\n\n- 2020-01-01 Proposed\n- 2020-02-01 Rejected", "skipped rejected active"),
        ("## Status\n\nAccepted in part", "decision Accepted in part active"),
        ("## Status\n\nReverted by [a discussion](https://example.com/9)", "skipped withdrawn active"),
        ("Status: Proposed | Accepted | Deprecated", "decision Proposed | Accepted | Deprecated active"),
        ("Status: Mulling. We meet on Monday.", "decision Mulling active"),
        ("Status - Rejected", "skipped rejected active"),
        ("**Date:** 2021-03-04 **Status:** Rejected", "skipped rejected active"),
        (
            "## Overview\n\n## Context\n\nThis ADR has been superseded by ADR-0099.",
            "skipped superseded active",
        ),
        ("## Context\n\nThe cache is gone. This was replaced by ADR-0099.", "decision active"),
        ("## Context\n\nThis ADR is superseded by ADR-0099 if that passes.", "decision active"),
        ("## Context\n\nStatus: failed is what the job returns.", "decision active"),
        ("## Control\n\n| Item | Value |\n|--|--|\n| Status | Rejected |", "skipped rejected active"),
        ("| Reviewer | Status |\n|--|--|\n| A | Rejected |\n| B | Pending |", "decision active"),
        ("> **Deprecated:** see the wiki", "skipped deprecated active"),
        ("> [!WARNING]\n> This decision is obsolete.", "skipped deprecated active"),
        ("## This RFC was approved, but later **withdrawn**", "skipped withdrawn active"),
        (
            "This RFC was approved, but part of it withdrawn.",
            "decision This RFC was approved, but part of it withdrawn active",
        ),
        ("**Chosen:** Postgres\n**Rejected:** Redis", "decision active"),
        ("Status: Final draft", "decision Final draft active"),
        ("Status: Done, rolled back in May", "decision Done, rolled back in May active"),
        ("Status: Superseded for reports by ADR-99", "decision Superseded for reports by ADR-99 active"),
        ("Status: <del>Accepted</del> Rejected", "skipped rejected active"),
        (
            "Status: Accepted\nSuperseded by: /our-past-effort.md",
            "decision Superseded by: /our-past-effort.md active",
        ),
        ("![](https://example.com/badge/status-rejected-red)", "skipped rejected active"),
        ("**Decided:** rejected orders are logged.", "decision active"),
        ("## Context\n\nText.\n\n## Amendment\n\nSuperseded by ADR-99.", "decision active"),
        ("Deprecated APIs are a burden.", "decision active"),
        ("## Estado\n\nPROPUESTA", "decision proposed active"),
        ("**Statut** : Rejetée", "skipped rejected active"),
        ("Status: Abgelehnt", "skipped rejected active"),
        ("- Статус: отклонено", "skipped rejected active"),
        ("- 状态：已废弃", "skipped deprecated active"),
        ("- ステータス: 承認待ち", "decision proposed active"),
        ("- ステータス: 採用しない", "decision 採用しない active"),
        ("## Status\n\n~~Proposed~~ Accepted", "decision active"),
        ("## Status\n\nProposed → Rejected", "skipped rejected active"),
        ("## Status\n\nNot yet accepted", "decision proposed active"),
        (
            "## Status\n\nAccepted, and may be superseded by later work",
            "decision Accepted, and may be superseded by later work active",
        ),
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
    let states = cases.iter().enumerate().map(|(at, case)| (case, state_of(&home, &format!("{at}.md"))));
    assert_eq!(Vec::from_iter(states.filter(|((_, expected), state)| expected != state)), []);
    let more = [
        ("hugo.md", "+++\ntitle = \"Hugo\"\nstatus = \"rejected\"\n+++\nNo."),
        ("marked.md", "# [REJECTED] Marked\n\nNo."),
        ("odd.md", "# Odd\n\nStatus: Stagnant"),
        ("rejected/0100-filed.md", "# Filed\n\nNo."),
    ];
    assert_eq!(
        import(&home, &more).stderr,
        "warning: odd.md: ulc does not know the status \"Stagnant\", so it is shown as written\n"
    );
    assert_eq!(
        ["front.md", "hugo.md", "marked.md", "rejected/0100-filed.md"].map(|name| state_of(&home, name)),
        ["skipped rejected active"; 4]
    );
    has(
        &home.ulc(["wake", "--budget", "0"]).says(&NOT_FILLED_IN).succeeds().stdout,
        &["(proposed) Title 3", "(Stagnant) Odd", "skipped (rejected): From the front"],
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
        (
            "Accepted",
            "Accepted\n\nPartially supersedes [Old](0001-old.md)",
            "decision partly-superseded active",
        ),
        ("Accepted", "Accepted\n\nSupersedes ADR-1 for phones", "decision partly-superseded active"),
        ("Accepted", "Accepted (supersedes ADR-9 and ADR-1)", "decision superseded"),
        ("Accepted", "Accepted\n\nOverrides 0001-old.md", "decision superseded"),
        ("Accepted\n\nOverridden by [2. New](0002-new.html)", "Accepted", "decision superseded"),
        ("Accepted", "Accepted\n\n## Notes\n\nWe learned. This ADR replaces ADR 1.", "decision superseded"),
        ("Accepted", "Accepted\n\n## How\n\n### Ids\n\nThis decision overrides ADR-1.", "decision active"),
        ("Accepted", "Accepted\n\nSupersedes [ADR-1](https://example.com/adr/1)", "decision active"),
        ("Superseded by [2. Something else](gone.md)", "Accepted", "skipped superseded active"),
        ("Superseded on 2021-03-04 by ADR-2", "Accepted", "decision superseded"),
        (
            "Accepted\n\n## Background\n\n**Update 2024-06-01:** Superseded by ADR-2.",
            "Accepted",
            "decision superseded",
        ),
        (
            "Accepted",
            "Accepted\n\nSupersedes ADR-1, but only for reports.",
            "decision partly-superseded active",
        ),
        ("Accepted", "Mulling\n\nSupersedes ADR-1", "decision active"),
        ("Accepted", "Angenommen\n\nErsetzt ADR-1 nicht.", "decision active"),
        ("Superseded by ADR-2", "Proposed", "skipped superseded active"),
        ("Superseded by ADR-2", "Superseded by ADR-1", "skipped superseded active"),
        ("Deprecated in favour of ADR-2", "Accepted", "skipped deprecated superseded"),
        ("Substituída pela ADR-0002", "Aceita", "decision superseded"),
        ("Remplacée par l'ADR-0002", "Acceptée", "decision superseded"),
        ("Acceptée", "Acceptée\n\nRemplace l'ADR-0001", "decision superseded"),
        ("Durch ADR-2 ersetzt", "Angenommen", "decision superseded"),
        ("ADR-0002により置き換え", "採用", "decision superseded"),
        ("已被 ADR-0002 取代", "已接受", "decision superseded"),
        ("Accepted", "Accepted\n\nSupersedes https://example.com/pull/1", "decision active"),
        (
            "Partly superseded by [New](0002-new.md)",
            "Accepted\n\nSupersedes [Old](0001-old.md)",
            "decision partly-superseded active",
        ),
    ];
    let mut wrong = Vec::new();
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
        let states = [state_of(&home, "0001-old.md"), state_of(&home, "other/0001-same-number.md")];
        if states != [expected, "decision active"] {
            wrong.push((old, new, states));
        }
        has(&import(&home, &[]).stdout, &["0 added, 3 known"]);
    }
    assert_eq!(wrong, []);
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
    home.write("adr/REVIEW-template.md", "# Review of [name]\n\n[Findings]");
    home.write("adr/diagrams.md", "# How to draw them\n\nUse a pen.");
    home.write("adr/latin1.md", b"# Caf\xe9");
    let output = home
        .ulc(["import", "adr", "adr", "--lid", "shop", "--dry-run"])
        .says(&[
            "passed over README.md: an index page or a guide",
            "passed over REVIEW-template.md: a template",
            "passed over X-0000-template.md: a template",
            "passed over adr-template.md: a template",
            "passed over index.md: an index page or a guide",
            "warning: passed over: these bytes are not UTF-8 text",
            " --> <home>/adr/latin1.md:1:6",
            "1 | # Caf\u{FFFD}",
            "  |      ^",
            "hint: save the file as UTF-8",
            "passed over diagrams.md: a page with no number, date, status or decision",
        ])
        .succeeds();
    has(&output.stdout, &["0007-use-a-template.md", "3 added, 0 known, 7 passed over"]);
    has(
        &output.stderr,
        &[
            "README.md: an index page",
            "adr-template.md: a template",
            "latin1.md:1:6",
            "diagrams.md: a page with no number",
        ],
    );
    assert!(!home.path(".ulc").exists());
}

/// The text, date and standing of each record, oldest first.
fn listing(home: &Home) -> Vec<String> {
    let records = home.ulc(["log", "-n0", "--reverse", "--json"]).json();
    let line = |record: &Value| {
        let parts = [&record["text"], &record["at"], &record["tags"][0], &record["standing"]];
        parts.iter().filter_map(|it| it.as_str()).collect::<Vec<_>>().join(" | ")
    };
    records.as_array().unwrap().iter().map(line).collect()
}

#[test]
fn a_date_is_read_under_any_label_and_in_any_plain_form() {
    let dated = [
        "Date: 2021-03-04",
        "- Start Date: 2021-03-04T10:00:00Z",
        "Date of decision: 4 March 2021",
        "* Date 2021-03-04",
        "## Date\n\nMarch 4th, 2021",
        "Review date: 2022-01-01\nCreated: 04-Mar-2021",
        "Last updated: 2022-01-01\nDecided: 2021/03/04",
        "Status: Accepted (2021-03-04)",
        "Datum: 04.03.2021",
        "Fecha: 4 de marzo de 2021",
        "- 日付：2021年3月4日",
        "## Changelog\n\n- 2021-03-04: first draft",
    ];
    let home = Home::new();
    for (at, date) in dated.iter().enumerate() {
        home.write(&format!("adr/{at}.md"), format!("# Title {at}\n\n{date}\n\n## Decision\n\nDo it.\n"));
    }
    assert_eq!(import(&home, &[]).stderr, "");
    let wrong = home.records().into_iter().filter(|record| record["at"] != "2021-03-04");
    assert_eq!(Vec::from_iter(wrong), [] as [Value; 0]);
    let output = import(&home, &[("two.md", "# Two\n\nDate: 03/04/2021\n\nWords.")]);
    has(&output.stderr, &["two.md: \"03/04/2021\" could be two dates, so the record has none"]);
}

#[test]
fn an_undated_record_sorts_by_its_number_and_never_as_todays() {
    let home = Home::shop();
    home.add(["decision", "By hand", "--why", "w"]);
    let files = [
        ("1-a.md", "# One\n\nDate: 2020-01-01"),
        ("10-a.md", "# Ten\n\nWords."),
        ("2-a.md", "# Two\n\nWords."),
        ("11-a.md", "# Eleven\n\nDate: 2021-01-01"),
        ("12-a.md", "# Twelve\n\nDate: March 2020"),
        ("none/10-a.md", "# Other ten\n\nWords."),
    ];
    import(&home, &files);
    import(&home, &[("3-a.md", "# Three\n\nWords."), ("none/9-a.md", "# Other nine\n\nWords.")]);
    let titles =
        Vec::from_iter(listing(&home).iter().map(|line| line.split(" | ").next().unwrap().to_owned()));
    assert_eq!(
        titles,
        ["Other nine", "Other ten", "One", "Two", "Three", "Ten", "Twelve", "Eleven", "By hand"]
    );
}

#[test]
fn a_tight_block_shows_accepted_decisions_before_the_rest() {
    let home = Home::new();
    for number in 2..40 {
        let status = if number % 2 == 0 { "Proposed" } else { "Mulling" };
        home.write(
            &format!("adr/{number}.md"),
            adr(&format!("Perhaps try idea {number}"), status).replace("2020", "2024"),
        );
    }
    import(&home, &[("1.md", &adr("Never store card numbers", "Accepted"))]);
    let left_out = [
        "warning: the budget of 1000 bytes leaves out 26 decisions",
        "hint: choose with --about TOPIC, or run: ulc wake shop --budget 0",
    ];
    let block = home
        .ulc(["wake", "--budget", "1000"])
        .says(&[&NOT_FILLED_IN[..], &left_out].concat())
        .succeeds()
        .stdout;
    has(block.split("Decisions:\n").nth(1).unwrap().lines().next().unwrap(), &["] Never store card numbers"]);
    has(&block, &["Left out: "]);
}

#[test]
fn a_title_names_the_subject() {
    let home = Home::new();
    let files = [
        (
            "0001-guest-checkout.md",
            "- Feature Name: `guests`\n\n## Summary\n\nNo account.\n\n## Motivation\n\nFewer leave.",
        ),
        ("0002-gift-cards.md", "# Architecture Decision Record\n\nSell them."),
        ("0003.md", "# ADR 3\n\n## Decision\n\nShip on Mondays. Never on Fridays."),
        (
            "0004.MD",
            "---\ntitle: Use queues\n---\n\n# Introduction\n\nThey *buffer*.\n\n# Design\n\nOne each.",
        ),
        ("0005-record-architecture-decisions.md", "# 5. Record architecture decisions\n\nHere."),
    ];
    import(&home, &files);
    let expected = [
        "Guest checkout",
        "Architecture Decision Record: gift cards",
        "ADR 3: Ship on Mondays",
        "Use queues",
        "Record architecture decisions",
    ];
    assert_eq!(column(&json!(home.records()), "text"), expected);
    has(&home.block(), &["Why: No account. Motivation: Fewer leave.\n", "Why: Introduction: They buffer."]);
}

#[test]
fn a_log_has_a_record_for_each_entry() {
    let logs = [
        "# Decisions\n\n## Contents\n\n- [Cash](#cash)\n\n## 1. Cash <a name=\"cash\"></a>\n\nDate: 2020-01-01\n\nSimple.\n\n\
         ## 2. Cards\n\nDate: 2020-02-02\n\nFaster. This decision reverts [cash](#cash).\n\n### Pros\n\nMany.",
        "# Log\n\nStatus: kept by all\n\n## Payments\n\n### Cash\n\n**Decided:** 2020-01-01\n**Status:** Superseded by Cards\n\n\
         ### Cards\n\n**Decided:** 2020-02-02\n**Status:** Accepted",
        "## 2020-02-02\n\n### Cards\n\n- Decision: take them.\n- Supersedes: Cash\n\n## 2020-01-01\n\n### Cash\n\n- Decision: take it.",
    ];
    for log in logs {
        let home = Home::new();
        home.write("docs/DECISIONS.md", log);
        let output = home.ulc(["import", "adr", "docs/DECISIONS.md", "--lid", "shop"]).succeeds();
        assert_eq!(
            listing(&home),
            ["Cash | 2020-01-01 | superseded", "Cards | 2020-02-02 | active"],
            "{log}"
        );
        assert_eq!(output.stderr, "");
        has(&home.ulc(["import", "adr", "docs"]).succeeds().stdout, &["0 added, 2 known, 0 passed over"]);
    }
}

#[test]
fn a_log_needs_no_marks_and_one_record_with_options_is_no_log() {
    let home = Home::new();
    let files = [
        (
            "decisions.md",
            "# Decisions\n\n## Format\n\nA heading each.\n\n## Use Bun\n\nFast.\n\n## Use Make\n\nEverywhere.",
        ),
        (
            "storage.md",
            "# Storage\n\n## Redis\n\nText.\n\nStatus: rejected\n\n## Files\n\nText.\n\nStatus: accepted\n\n## Decision\n\nFiles.",
        ),
    ];
    let output = import(&home, &files);
    assert_eq!(output.stderr, "passed over decisions.md: the heading \"Format\" is not a decision's\n");
    assert_eq!(listing(&home), ["Use Bun | active", "Use Make | active", "Storage | active"]);
}

#[test]
fn restructuredtext_and_asciidoc_read_like_markdown() {
    let files = [
        (
            "0001-cash.rst",
            ".. _cash:\n\n####\nCash\n####\n\n:Date: 2020-01-01\n\nStatus\n======\n\nReplaced by :ref:`Cards <cards>`\n\nDecision\n========\n\nLike so::\n\n  Status: Rejected\n",
        ),
        (
            "0002-cards.rst",
            "Cards\n#####\n\n+--------+------------+\n| Status | Accepted   |\n+--------+------------+\n| Date   | 2020-01-02 |\n+--------+------------+\n\nDecision\n********\n\nTake ``them``, as `the bank <https://example.com>`_ asks.\n",
        ),
        (
            "0003-cheques.rst",
            "Cheques\n=======\n\n.. list-table::\n   :widths: 25 75\n\n   * - Created\n     - 2020-01-03\n   * - Status\n     - Draft\n\nAbstract\n--------\n\nMaybe.\n",
        ),
        (
            "0004-tabs.rst",
            "Tabs\n====\n\n:Date: 2020-01-04\n\n.. warning::\n\n   This decision was\n   withdrawn.\n\nContext\n-------\n\nNo.\n",
        ),
        (
            "0005-coins.adoc",
            "= Coins\n:revdate: 2020-01-05\n\n== Status\n\nSuperseded by link:0006-notes.adoc[the next]\n\n== Decision\n\n----\n== Status\nRejected\n----\n",
        ),
        (
            "0006-notes.adoc",
            "= Notes\n\n[cols=\"1,1\"]\n|===\n|Date |2020-01-06\n|Status |Accepted\n|===\n\n// To do\n== Decision\n\nTake https://example.com[notes].\n",
        ),
    ];
    let home = Home::new();
    assert_eq!(import(&home, &files).stderr, "");
    let expected = [
        "Cash | 2020-01-01 | superseded",
        "Cards | 2020-01-02 | active",
        "Cheques | 2020-01-03 | proposed | active",
        "Tabs | 2020-01-04 | withdrawn | active",
        "Coins | 2020-01-05 | superseded",
        "Notes | 2020-01-06 | active",
    ];
    assert_eq!(listing(&home), expected);
    has(&home.block(), &["Why: Take them, as the bank asks.\n", "Why: Take notes.\n"]);
}

#[test]
#[cfg(unix)]
fn a_link_to_something_that_is_no_document_is_passed_over() {
    let home = Home::new();
    home.write("adr/1.md", "# Cash\n\nSimple.");
    std::os::unix::fs::symlink(home.write(".ssh/key", "Not for models."), home.path("adr/2.md")).unwrap();
    assert_eq!(import(&home, &[]).stderr, "passed over 2.md: a link to something that is not a document\n");
}

#[test]
fn a_group_or_a_mark_in_a_log_gives_the_status_and_a_readme_is_no_log() {
    let home = Home::new();
    let log = "# Decisions\n\n## Accepted\n\n### Use Go\n\nSimple.\n\n### ~~Use Perl~~\n\nOld.\n\n### Use Vue (proposed, by all)\n\nKnown.\n\n\
               ## Rejected\n\n### Use Mongo\n\nNo joins.\n\n## Open questions\n\nMany.";
    let readme =
        "# Architecture Decision Records\n\n## What is an ADR?\n\nA short file.\n\n## Where\n\nHere.";
    let output = import(&home, &[("DECISIONS.md", log), ("README.md", readme)]);
    let expected = [
        "Use Go | active",
        "~~Use Perl~~ | deprecated | active",
        "Use Vue (proposed, by all) | proposed | active",
        "Use Mongo | rejected | active",
    ];
    assert_eq!(listing(&home), expected);
    assert_eq!(
        output.stderr,
        "passed over DECISIONS.md: the heading \"Open questions\" is not a decision's\npassed over README.md: an index page or a guide\n"
    );
}

#[test]
fn a_record_that_contradicts_itself_is_named() {
    let output =
        import(&Home::new(), &[("1.md", "---\nstatus: accepted\n---\n# Cash\n\n> This ADR is deprecated.")]);
    let expected =
        "warning: 1.md: its status is accepted, and that counts, but it is also marked as deprecated
hint: if it no longer holds, change its status and import it again
";
    assert_eq!(output.stderr, expected);
}

#[test]
fn a_circle_of_claims_ends_only_what_is_outside_it() {
    let home = Home::new();
    let files = [
        ("1.md", &*adr("One", "Accepted")),
        ("2.md", &adr("Two", "Accepted\n\nSupersedes ADR-1 and ADR-3")),
        ("3.md", &adr("Three", "Accepted\n\nSupersedes ADR-2")),
    ];
    import(&home, &files);
    assert_eq!(
        files.map(|(name, _)| state_of(&home, name)),
        ["decision superseded", "decision active", "decision active"]
    );
}

#[test]
fn only_the_chosen_option_is_no_alternative() {
    let home = Home::new();
    let text = "# Cache\n\n## Considered Options\n\n* Redis Cluster\n* Redis\n\n## Decision Outcome\n\nChosen option: \"Redis\", because it is small.";
    import(&home, &[("1.md", text)]);
    assert_eq!(home.records()[0]["alternatives"], json!(["Redis Cluster"]));
}
