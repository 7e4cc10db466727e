//! Recall by meaning, with the real model. `ULC_TEST_MODEL` names a folder to install it from.

use std::fs;
use std::path::PathBuf;
#[cfg(unix)]
use std::process::Stdio;
use std::time::Duration;

use crate::install_model::{response, serve};
use crate::mcp::Client;
use crate::outside::from_environment;
use crate::recall::texts;
use crate::support::*;

const MONEY: &str = "Represent amounts as integer microdollars";
const BADGE: &str = "Staff authenticate with a badge";
const ABOUT_MONEY: &str = "why not just use floats for money?";
const CACHE: &str = cfg_select! {
    windows => "AppData/Local",
    target_os = "macos" => "Library/Caches",
    _ => ".cache",
};
const ROW_BYTES: usize = 400;
/// Whether these are said depends on how fast the machine is.
const STILL_READING: &[&str] = &["the embedding model is reading what it has not seen yet", "% done"];

fn with_model(home: Home) -> Home {
    let model = from_environment("ULC_TEST_MODEL");
    home.ulc(["recall", "--install-model", model.to_str().unwrap()]).succeeds();
    home.may_say(STILL_READING);
    home
}

fn home_with(more: impl IntoIterator<Item = Value>) -> Home {
    let decisions = [
        (MONEY, "Summing REAL values accumulates rounding error"),
        (BADGE, "Floury hands cannot type"),
        ("Use Postgres for orders", "Refunds need transactions"),
        ("Deploy on Fridays only after review", "The last release broke the weekend"),
    ];
    let log =
        (1..).zip(decisions).map(|(at, (text, why))| with(record(at, "decision", text), "why", json!(why)));
    with_model(Home::shop_with(json!({"log": Vec::from_iter(log.chain(more))})).with_project())
}

fn filler(count: usize) -> impl Iterator<Item = Value> {
    (100..100 + count).map(|at| record(at, "progress", &format!("Painted wall number {at} of the kitchen")))
}

fn vector_files(home: &Home) -> Vec<(PathBuf, Vec<u8>)> {
    home.files(CACHE).into_iter().filter(|(path, _)| path.is_file()).collect()
}

fn only_vector_file(home: &Home) -> (PathBuf, Vec<u8>) {
    let [file] = &vector_files(home)[..] else { panic!("not one file") };
    file.clone()
}

/// A write and an MCP call wait only briefly for the model, and this machine may be busy.
fn eventually(mut is_so: impl FnMut() -> bool) {
    let came_true = (0..600).any(|_| {
        std::thread::sleep(Duration::from_millis(100));
        is_so()
    });
    assert!(came_true);
}

#[test]
#[ignore = "needs ULC_TEST_MODEL"]
fn other_words_find_a_record_through_every_interface() {
    let home = home_with([]);
    for (question, text) in [(ABOUT_MONEY, MONEY), ("how do people log in", BADGE)] {
        assert_eq!(texts(&home, &[question])[0], text);
        lacks(&home.ulc(["wake", "--about", question]).succeeds().stderr, &["nothing in the entry matches"]);
        let mut client = Client::start(&home, "project", &[]);
        eventually(|| client.call("ledger_recall", json!({"query": question})).unwrap().contains(text));
    }
    let question = "how do people log in";
    assert_eq!(
        home.ulc(["recall", "--words", question]).says(&["no matches"]).succeeds().stderr,
        "no matches\n"
    );
    has(
        &home
            .ulc(["wake", "--about", question, "--words"])
            .may_say(&["nothing in the entry matches"])
            .succeeds()
            .stderr,
        &["nothing in the entry matches"],
    );
    let by_words =
        Client::start(&home, "project", &["--words"]).call("ledger_recall", json!({"query": question}));
    assert_eq!(by_words.unwrap(), "Nothing found.\n");
}

#[test]
#[ignore = "needs ULC_TEST_MODEL"]
fn the_only_record_is_not_discounted_as_what_all_have_in_common() {
    let decision = with(record(1, "decision", MONEY), "why", json!("Rounding errors"));
    let home = with_model(Home::shop_with(json!({"summary": "Billing", "log": [decision]})));
    assert_eq!(texts(&home, &[ABOUT_MONEY])[0], MONEY);
}

#[test]
#[ignore = "needs ULC_TEST_MODEL"]
fn a_question_with_no_answer_has_no_matches() {
    let home = home_with([record(9, "progress", "Купили муку для хлеба")]);
    // So that the model has nothing left to read, and to report on, below.
    texts(&home, &[ABOUT_MONEY]);
    for question in
        ["how do penguins stay warm?", "why did we use a trombone?", "zzzz", "какая погода завтра"]
    {
        let output = home.ulc(["recall", question]).says(&["no matches"]).succeeds();
        assert_eq!((&*output.stdout, &*output.stderr), ("", "no matches\n"), "{question}");
    }
    assert_eq!(texts(&home, &["мука"]), ["Купили муку для хлеба"]);
}

#[test]
#[ignore = "needs ULC_TEST_MODEL"]
fn an_exact_name_number_or_identifier_comes_first() {
    let rambling =
        "Ordered flour, fixed the oven door, noted E4012 and parseCart, and called Stripe about the rent";
    let alike = ["Payment error E4013", "Parse the shopping cart", "The payment provider charges a fee"];
    let log = [rambling].into_iter().chain(alike).zip(10..).map(|(text, at)| record(at, "progress", text));
    let home = home_with(log);
    for question in
        ["payment error E4012", "parseCart", "what fee does the provider Stripe charge?", "stripe"]
    {
        assert_eq!(texts(&home, &[question])[0], rambling, "{question}");
    }
}

#[test]
#[ignore = "needs ULC_TEST_MODEL"]
fn a_number_counts_for_more_than_a_capital() {
    let pinned = "Pin the interpreter to 3.12";
    let home = home_with([record(8, "fact", pinned), record(9, "fact", "Python 3.13 has free threading")]);
    assert_eq!(texts(&home, &["why Python 3.12?"])[0], pinned);
}

#[test]
#[ignore = "needs ULC_TEST_MODEL"]
fn a_known_word_with_a_short_ending_is_not_taken_for_jargon() {
    let links = "Authenticate with emailed magic links";
    let home = home_with([record(9, "decision", links)]);
    assert!(texts(&home, &["login"]).iter().any(|text| text == links));
}

#[test]
#[ignore = "needs ULC_TEST_MODEL"]
fn damaged_weights_that_would_load_are_noticed_and_spoil_no_vector() {
    let home = home_with([]);
    let weights = home.path(".ulc/models/all-MiniLM-L6-v2/model_quantized.onnx");
    let mut bytes = fs::read(&weights).unwrap();
    bytes[1_000_000..4_000_000].fill(0);
    fs::write(weights, bytes).unwrap();
    let output = home.ulc(["recall", ABOUT_MONEY]).says(&["warning: this is ranked by words alone, since the embedding model does not run: model_quantized.onnx is damaged", "hint: to install it again: ulc recall --install-model", "no matches"]).succeeds();
    has(&output.stderr, &["model_quantized.onnx is damaged", "ulc recall --install-model"]);
    assert!(vector_files(&home).is_empty());
    assert_eq!(texts(&with_model(home), &[ABOUT_MONEY])[0], MONEY);
}

#[test]
#[ignore = "needs ULC_TEST_MODEL"]
fn a_long_record_is_found_by_any_part_which_is_then_shown_redacted() {
    let padding = "The shelves were measured again and the tiles were counted. ".repeat(60);
    let buried =
        format!("Rodents got into the pantry, so we hired an exterminator with {}.", made_up_token());
    let details = json!(format!("{padding}\n\n{buried}\n\n{padding}"));
    let home = home_with([with(record(9, "progress", "Notes of the week"), "details", details)]);
    let of_recall = [REDACTED_FOR_A_PIPE];
    let of_ask = ["warning: redacted what looks like a credential in <id>", REVOKE_HINT];
    for (command, said) in [(&["recall"][..], &of_recall[..]), (&["ask", "--prompt"], &of_ask)] {
        let output =
            home.ulc([command, &["do we have a problem with mice or rats?"]].concat()).says(said).succeeds();
        has(&output.stdout, &["Notes of the week", "Rodents got into the pantry"]);
        lacks(&output.stdout, &[&made_up_token()[4..]]);
    }
}

#[test]
#[ignore = "needs ULC_TEST_MODEL"]
fn a_decision_in_other_words_resembles_the_one_in_force() {
    let home = home_with([]);
    let warnings = |args: &[&str]| {
        let output =
            home.ulc([&["add", "decision", "--why", "So"], args].concat()).may_say(&["resembles"]).succeeds();
        home.ulc(["undo"]).says(&[UNDONE]).succeeds();
        output.stderr
    };
    let reworded = "Employees sign in using their badges";
    eventually(|| warnings(&[reworded]).contains(BADGE));
    lacks(&warnings(&[reworded, "--words"]), &["resembles"]);
    lacks(&warnings(&["Bake the rye overnight"]), &["resembles"]);
}

#[test]
#[ignore = "needs ULC_TEST_MODEL"]
fn the_cache_is_private_and_whatever_happens_to_it_the_hits_are_the_same() {
    let home = home_with(filler(20));
    let search = || {
        let output = home.ulc(["recall", "--json", ABOUT_MONEY]).succeeds();
        lacks(&output.stderr, &["warning"]);
        output.stdout
    };
    let expected = search();
    let (path, bytes) = &only_vector_file(&home);
    #[cfg(unix)]
    assert_eq!([mode(path), mode(path.parent().unwrap())], [0o600, 0o700]);
    lacks(&format!("{}{}", path.display(), String::from_utf8_lossy(bytes)), &["microdollars", "shop"]);
    assert_eq!((search(), &fs::read(path).unwrap()), (expected.clone(), bytes));

    let flipped: Vec<_> =
        bytes.iter().zip(0..).map(|(byte, at)| if at % 700 == 20 { !byte } else { *byte }).collect();
    for damaged in [&flipped[..], &bytes[..bytes.len() / 2 + 7], &bytes[3..], b""] {
        fs::write(path, damaged).unwrap();
        assert_eq!(search(), expected);
        let mended = fs::read(path).unwrap();
        assert_eq!((search(), fs::read(path).unwrap()), (expected.clone(), mended));
    }
    // Unlike a mode, this stops root too.
    fs::remove_dir_all(home.path(CACHE)).unwrap();
    home.write(CACHE, "");
    assert_eq!(search(), expected);
}

#[test]
#[ignore = "needs ULC_TEST_MODEL"]
fn a_hand_edit_counts_at_once() {
    let home = home_with([]);
    assert_eq!(texts(&home, &["how do people log in"]), [BADGE]);
    home.put_text("shop", home.text("shop").replace(BADGE, "Loaves cool on racks"));
    assert_eq!(texts(&home, &["how do people log in"]), [""; 0]);
}

#[test]
#[ignore = "needs ULC_TEST_MODEL"]
fn forget_erases_the_vectors_even_after_a_rename_and_leaves_other_entries_theirs() {
    let home = home_with([]);
    texts(&home, &[ABOUT_MONEY]);
    let (own, _) = &only_vector_file(&home);
    home.put("other", json!({}));
    texts(&home, &[ABOUT_MONEY]);
    let others: Vec<_> = vector_files(&home).into_iter().filter(|(path, _)| path != own).collect();
    home.line("ulc update shop --rename till && ulc forget microdollars --lid till --yes")
        .says(&[
            RENAME_IS_NOT_UNDONE,
            "To erase from till, and from its earlier versions, drafts and copies:",
            "  - decision   Represent amounts as integer microdollars",
            "               why: Summing REAL values accumulates rounding error",
            OUT_OF_REACH,
        ])
        .succeeds();
    assert_eq!((others.len(), vector_files(&home)), (1, others));
    assert_eq!(texts(&home, &["how do people log in"]), [BADGE]);
}

#[test]
#[ignore = "needs ULC_TEST_MODEL"]
fn forget_says_once_that_it_could_not_erase_vectors_and_the_next_write_does() {
    let home = home_with([]);
    texts(&home, &[ABOUT_MONEY]);
    let (own, _) = &only_vector_file(&home);
    // Unlike a mode, a folder in the file's place stops root too.
    fs::remove_file(own).and_then(|()| fs::create_dir(own)).unwrap();
    let output = home
        .ulc(["forget", "microdollars", "--yes"])
        .may_say(&["To erase from shop, "])
        .fails("is gone from the entry");
    lacks(&output.stderr, &["warning"]);
    fs::remove_dir(own).and_then(|()| fs::write(own, "vectors")).unwrap();
    home.add(["progress", "Swept the floor"]);
    assert!(!own.exists());
}

#[test]
#[ignore = "needs ULC_TEST_MODEL"]
#[cfg(unix)]
fn a_first_run_shows_progress_and_keeps_its_work_when_it_is_killed() {
    let home = home_with(filler(5_000));
    let mut terminal = home.ulc(["recall", ABOUT_MONEY]).env("TERM", "xterm").on_terminal();
    terminal.sees("Ctrl-C keeps");
    terminal.sees("/5,0");
    terminal.presses_control('c');
    drop(terminal);
    let (path, kept) = &only_vector_file(&home);
    assert!(kept.len() >= 16 * ROW_BYTES);

    let mut second = home.ulc(["recall", ABOUT_MONEY]).command.stderr(Stdio::null()).spawn().unwrap();
    eventually(|| fs::read(path).unwrap().len() > kept.len() + 64 * ROW_BYTES);
    second.kill().and_then(|()| second.wait()).unwrap();
    let rows = fs::read(path).unwrap();
    let mut rows: Vec<_> = rows.chunks(ROW_BYTES).collect();
    rows.sort_unstable();
    assert!(rows.windows(2).all(|pair| pair[0] != pair[1]), "a text was read twice");
}

#[test]
#[ignore = "needs ULC_TEST_MODEL"]
fn an_agent_is_answered_by_words_until_the_server_has_read_everything() {
    let home = home_with(filler(3_000));
    let mut client = Client::start(&home, "project", &[]);
    eventually(|| {
        let answer = client.call("ledger_recall", json!({"query": "postgres"})).unwrap();
        has(&answer, &["Use Postgres", "ranked by words alone"]);
        !vector_files(&home).is_empty()
    });
    // With no further call.
    eventually(|| {
        std::thread::sleep(Duration::from_millis(300));
        vector_files(&home).first().is_some_and(|(_, bytes)| bytes.len() > 3_000 * ROW_BYTES)
    });
    eventually(|| {
        client.call("ledger_recall", json!({"query": "how do people log in"})).unwrap().contains(BADGE)
    });
}

#[test]
#[ignore = "needs ULC_TEST_MODEL"]
fn a_download_follows_a_redirect_happens_once_and_mends_a_damaged_model() {
    let (address, paths) = serve(|path| {
        let name = path.rsplit('/').next().unwrap();
        if !path.starts_with("/files/") {
            return response(&format!("302 Found\r\nlocation: /files/{name}"), 0, b"");
        }
        let bytes = fs::read(from_environment("ULC_TEST_MODEL").join(name)).unwrap();
        response("200 OK", bytes.len(), &bytes)
    });
    let home = Home::new();
    let install = |said: &[&str]| {
        home.ulc(["recall", "--install-model"]).env("HF_ENDPOINT", &address).says(said).succeeds().stdout
    };
    let downloading = ["downloading Xenova/all-MiniLM-L6-v2 (Apache-2.0)"];
    let place = "all-MiniLM-L6-v2, in ~/.ulc/models/all-MiniLM-L6-v2\n";
    assert_eq!((install(&downloading), paths.try_iter().count()), (format!("Installed: {place}"), 4));
    assert_eq!((install(&[]), paths.try_iter().count()), (format!("Already installed: {place}"), 0));
    home.write(".ulc/models/all-MiniLM-L6-v2/tokenizer.json", "{}");
    assert_eq!(install(&downloading), format!("Installed: {place}"));
}
