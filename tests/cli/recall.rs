//! Search.

use crate::support::*;

pub fn texts(home: &Home, args: &[&str]) -> Vec<String> {
    column(
        &home.ulc([&["recall", "--json"], args].concat()).may_say(&["the text ends too early"]).json(),
        "text",
    )
    .into_iter()
    .map(String::from)
    .collect()
}

#[test]
fn each_question_finds_its_text_first() {
    let cases = [
        ("don't", "We don't cache totals"),
        ("multi-agent", "A multi-agent review"),
        ("GB/s", "Reads reach 3 GB/s"),
        ("C++", "The engine is C++17"),
        ("C#", "The launcher is C#."),
        ("--no-verify", "Never pass --no-verify"),
        ("C", "Firmware in C, mostly"),
        ("a::b", "Renamed a::b today"),
        ("NOT", "Column is NOT NULL"),
        ("データベース", "注文はデータベースに保存する"),
        ("数据库", "订单保存在数据库中"),
        ("데이터", "주문은 데이터베이스에 저장"),
        ("cafe", "Met at the café"),
        ("STRASSE", "Die Straße"),
        ("привет", "Привет, мир"),
        ("how have I handled OCR across projects?", "Tesseract for OCR"),
        ("backoff", "Added retryWithBackoff"),
        ("maxPoolSize", "Raised max_pool_size"),
        ("postgres", "Chose PostgreSQL"),
        ("kuberentes", "Left Kubernetes"),
        ("migrating", "The migrations ran"),
        ("who is writing", "She wrote it"),
        ("🎉", "Shipped🎉"),
        ("мука", "Купили муку для хлеба"),
        ("новая", "Нужен новый сервер"),
        ("طحين", "اشترينا الطحين اليوم"),
        ("بالمخبز", "فتحنا مَخْبَز جديد"),
        ("αποφάσεις", "Η απόφαση ελήφθη"),
        ("αντίθετε", "Ω αντίθετε άνεμε"),
        ("ισαίσα", "Χώρεσε ισαίσα"),
        ("Temperatur", "Die Backofentemperaturen sind zu hoch"),
        ("Zeit", "Die Wartezeit ist lang"),
        ("nodejs", "Runs on Node.js 22"),
        ("email", "Send an e-mail"),
        ("Vue.js", "The front end is vuejs"),
        ("gpt4", "Tried GPT-4"),
    ];
    let decoys =
        ["Democracy is slow", "An agent, and multi things", "Plan b, or a plan", "2 GB of disk", "Undone"];
    let log: Vec<_> = cases
        .iter()
        .map(|(_, text)| text)
        .chain(&decoys)
        .enumerate()
        .map(|(at, text)| record(at, "progress", text))
        .collect();
    let home = Home::shop_with(json!({"log": log}));
    for (question, text) in cases {
        assert_eq!(texts(&home, &[question]).first().map(String::as_str), Some(text), "{question}");
    }
    ["ocr", "C++", "C#", "C"]
        .iter()
        .for_each(|question| assert_eq!(texts(&home, &[question]).len(), 1, "{question}"));
    for question in ["", "\"", "(a OR", "*", "\\", "NEAR(", "'; drop table", "\u{301}", "zzzz"] {
        assert!(home.ulc(["recall", "--json", "--", question]).json().is_array());
    }
}

#[test]
fn a_count_joined_to_its_flag_is_no_part_of_the_question() {
    let mut log: Vec<_> = (0..15).map(|at| record(at, "progress", "Use Postgres")).collect();
    log.push(record(15, "progress", "Pass -n4 to head"));
    let home = Home::shop_with(json!({"log": log}));
    assert_eq!(texts(&home, &["-n4", "postgres"]), ["Use Postgres"; 4]);
    assert_eq!(texts(&home, &["postgres", "-n4"]), ["Use Postgres"; 4]);
    assert_eq!(texts(&home, &["-n=12", "postgres"]).len(), 12);
    assert_eq!(texts(&home, &["-n4"]), ["Pass -n4 to head"]);
    assert_eq!(texts(&home, &["--", "-n4", "postgres"])[0], "Pass -n4 to head");
}

#[test]
fn a_verb_that_frames_the_question_makes_no_hit_by_itself() {
    let home = Home::shop_with(json!({"log": [record(1, "decision", "Use metric units")]}));
    assert_eq!(texts(&home, &["which ingress do we use?"]), [""; 0]);
    for question in ["which units do we use?", "what do we use?"] {
        assert_eq!(texts(&home, &[question]), ["Use metric units"]);
    }
}

#[test]
fn text_outranks_reasons_and_exact_outranks_prefix() {
    let log = json!([
        record(1, "progress", "Postgres it is"),
        record(2, "progress", "PostgreSQL it is"),
        with(record(3, "progress", "Something else"), "why", json!("Postgres it is"))
    ]);
    let home = Home::shop_with(json!({"log": log}));
    let ranked = texts(&home, &["postgres"]);
    assert_eq!((ranked.len(), &*ranked[0]), (3, "Postgres it is"));
}

#[test]
fn a_short_tail_counts_only_if_nothing_else_does_and_a_decimal_is_not_joined() {
    let log = ["Open the port", "Dropped support", "Waits 1.5 seconds"];
    let log: Vec<_> = log.iter().enumerate().map(|(at, text)| record(at, "progress", text)).collect();
    let home = Home::shop_with(json!({"log": log}));
    assert_eq!(texts(&home, &["port"]), ["Open the port"]);
    assert_eq!(texts(&home, &["15"]), [""; 0]);
}

#[test]
fn among_equals_the_bound_project_comes_first() {
    let same =
        |count| json!({"log": Vec::from_iter((0..count).map(|at| record(at, "progress", "Use Postgres")))});
    let home = Home::shop_with(same(1)).with_project();
    ["abc", "xyz"].iter().for_each(|lid| home.put(lid, same(3)));
    let hits = home.ulc(["recall", "postgres", "--json", "-n", "1"]).within(&home, "project").json();
    assert_eq!(column(&hits, "lid"), ["shop"]);
}

#[test]
fn a_word_that_matches_gets_no_typo_matches() {
    let home = Home::shop_with(
        json!({"log": [record(1, "progress", "The batch"), record(2, "progress", "The patch")]}),
    );
    assert_eq!(texts(&home, &["patch"]), ["The patch"]);
}

#[test]
fn a_search_for_what_was_replaced_leads_to_what_replaced_it() {
    let home = Home::shop();
    let a = home.add(["decision", "Use Tesseract", "--why", "free"]);
    let b = home.add(["decision", "Use Textract", "--why", "better", "--supersedes", &a]);
    let c = home.add(["decision", "Use Paddle", "--why", "offline", "--supersedes", &b]);
    let hits = home.ulc(["recall", "tesseract", "--json"]).json();
    assert_eq!(
        (column(&hits, "id"), column(&hits, "standing")),
        (vec![&*c, &*a], vec!["active", "superseded"])
    );
    assert!(hits[0]["score"].as_f64() >= hits[1]["score"].as_f64());
    has(
        &home.ulc(["recall", "tesseract"]).succeeds().stdout,
        &[&format!("superseded by {c}: Use Paddle"), "why: free", "SHOP · 20"],
    );
    assert_eq!(texts(&home, &["use", "--active"]), ["Use Paddle"]);
}

#[test]
fn every_entry_and_every_kind_of_statement_is_searched() {
    let home = Home::shop_with(
        json!({"summary": "ocr s", "goals": ["ocr g"], "constraints": [{"text": "ocr c"}], "last_state": {"notes": ["ocr n"]}}),
    );
    (0..12).for_each(|at| home.put(&format!("p{at}"), json!({"log": [record(at, "tested", "ocr r")]})));
    home.put_text("broken", "{");
    home.ulc(["recall", "ocr"]).says(&[BROKEN_ENTRY]).succeeds();
    assert_eq!(
        [&["ocr"][..], &["ocr", "-n0"], &["ocr", "--lid", "shop"]].map(|args| texts(&home, args).len()),
        [10, 16, 4]
    );
    assert_eq!(texts(&home, &["ocr", "--type", "note"]), ["ocr n"]);
    assert_eq!(texts(&home, &["ocr", "--until", "2026-01-01", "-n0"]).len(), 12);
}

#[test]
fn a_private_entry_is_reached_only_when_it_was_chosen() {
    for private in [json!({"private": true}), json!({"private": "perhaps"}), json!({"Private": "yes"})] {
        let home = Home::shop_with(with(private, "log", json!([record(1, "progress", "the hidden plan")])))
            .with_project();
        home.put("open", json!({"private": "no", "log": [record(2, "progress", "the open plan")]}));
        for command in ["recall plan", "log --all", "ask plan --prompt"] {
            let run = || home.ulc(command.split(' '));
            let elsewhere = run().succeeds().stdout;
            has(&elsewhere, &["open plan"]);
            lacks(&elsewhere, &["hidden"]);
            has(
                &run().within(&home, "project").may_say(&["which is private"]).succeeds().stdout,
                &["hidden", "open plan"],
            );
        }
        assert_eq!(texts(&home, &["plan", "--lid", "shop"]), ["the hidden plan"]);
        home.ulc(["show", "20260101-0001-0001"]).fails_with(&[
            "error: no record has an id that ends in \"<id>\"",
            "hint: `ulc log --all` shows the ids",
        ]);
    }
}

#[test]
fn the_subject_of_a_question_counts_and_a_long_document_does_not_drown_a_short_record() {
    let essay = format!(
        "{} ![](data:image/png;base64,{})",
        "We pick a host at example.io for Postgres 20.3 and 11. ".repeat(50),
        "a+Zebra/".repeat(200)
    );
    let mut log: Vec<_> =
        (0..8).map(|at| with(record(at, "progress", "Essay"), "why", json!(essay))).collect();
    let short =
        ["Use Postgres for orders", "Pick Stripe for payments", "Ship iOS first", "Pin Node to 20.11.1"];
    log.extend(
        short
            .iter()
            .enumerate()
            .map(|(at, text)| record(10 + at, "decision", text))
            .chain([record(20, "blocked", "No key")]),
    );
    let home = Home::shop_with(json!({"log": log}));
    for (question, text) in [
        ("postgres", short[0]),
        ("iOS", short[2]),
        ("v20.11.1", short[3]),
        ("any blockers?", "No key"),
        ("our goals", "A goal"),
    ] {
        assert_eq!(texts(&home, &[question])[0], text, "{question}");
    }
    assert!(texts(&home, &["zebra"]).is_empty());
}

#[test]
fn starting_a_private_entry_again_leaves_it_private() {
    let home = Home::shop_with(json!({"private": true}));
    home.line("ulc init --lid shop --project P --summary zebra --force")
        .says(&["next, to start a conversation: ulc wake shop"])
        .succeeds();
    assert!(texts(&home, &["zebra"]).is_empty());
}
