//! What needs a person at a terminal.

use crate::debrief::REPLY;
use crate::support::*;

#[test]
fn a_piped_reply_is_shown_and_applied_only_on_yes() {
    let home = Home::shop();
    home.write("clipboard", format!("Here you go:\n```json\n{REPLY}\n```\n"));
    for (answer, code, records) in [("", 1, 0), ("n", 1, 0), ("y", 0, 1)] {
        let mut terminal = home.shell("ulc debrief > prompt && cat clipboard | ulc update").on_terminal();
        has(
            &terminal.answers("Apply? [y/N]", answer),
            &["Use Postgres", "why: It has transactions", "- goal"],
        );
        terminal.exits(code);
        assert_eq!(home.records().len(), records);
    }
    has(&home.block(), &["Use Postgres", "Ship {it} now"]);
}

#[test]
fn the_questions_store_their_answers() {
    let home = Home::shop();
    let mut terminal = home.ulc(["update"]).on_terminal();
    for (question, answer) in [
        ("What happened?", "Cart merged"),
        ("What was decided?", "Use Postgres"),
        ("Why?", "Refunds"),
        ("What does it replace?", ""),
        ("What no longer holds?", "no"),
        ("What is next?", "Payments"),
    ] {
        terminal.answers(question, answer);
    }
    terminal.exits(0);
    has(&home.block(), &["] Cart merged\n  Next: Payments\n", "] Use Postgres\n  Why: Refunds\n"]);
}

#[test]
fn a_decision_without_a_reason_is_kept_as_a_note() {
    let home = Home::shop();
    let mut terminal = home.ulc(["update"]).on_terminal();
    for (question, answer) in [
        ("What happened?", ""),
        ("What was decided?", "Use Postgres"),
        ("Why?", ""),
        ("What does it replace?", ""),
        ("What no longer holds?", ""),
        ("What is next?", ""),
    ] {
        terminal.answers(question, answer);
    }
    terminal.exits(0);
    assert_eq!(home.entry("shop")["last_state"]["notes"], json!(["Decided: Use Postgres"]));
}

#[test]
fn ctrl_c_saves_nothing_and_leaves_the_terminal_as_it_was() {
    let home = Home::shop();
    let before = home.text("shop");
    let mut terminal =
        home.shell("trap : INT; stty -g > before; ulc update; echo status $?; stty -g > after").on_terminal();
    terminal.answers("What happened?", "Something");
    terminal.sees("What was decided?");
    terminal.presses_control('c');
    has(&terminal.exits(0), &["status 130"]);
    assert_eq!((home.text("shop"), home.read("after")), (before, home.read("before")));
}

#[test]
fn the_picker_works_with_stdout_in_a_pipe() {
    let home = Home::shop();
    home.put("blog", json!({}));
    for answer in ["2", "sh"] {
        let mut terminal = home.shell("ulc wake | cat > clipboard").on_terminal();
        has(&terminal.answers("Which entry?", "9"), &["1  blog", "2  shop"]);
        terminal.answers("Which entry?", answer);
        terminal.exits(0);
        assert_eq!(home.read("clipboard"), home.ulc(["wake", "shop"]).succeeds().stdout);
    }
}

#[test]
fn matches_are_highlighted_on_a_terminal_unless_no_color_is_set() {
    let home = Home::shop_with(json!({"log": [record(1, "progress", "Café uses retryWithBackoff")]}));
    let recall = || home.ulc(["recall", "cafe backoff"]).env("TERM", "xterm");
    has(&recall().on_terminal().exits(0), &["\u{1b}[33mCafé", "\u{1b}[33mBackoff\u{1b}[0m"]);
    lacks(&recall().env("NO_COLOR", "1").on_terminal().exits(0), &["\u{1b}"]);
    lacks(&recall().succeeds().stdout, &["\u{1b}"]);
}

#[test]
fn a_long_paste_is_one_whole_answer_and_a_pasted_reply_is_a_reply() {
    let (home, long) = (Home::shop(), format!("{}\nThe end", "word ".repeat(1_500)));
    let pasted = |text: &str| format!("\u{1b}[200~{text}\u{1b}[201~");
    let mut terminal = home.ulc(["update"]).on_terminal();
    terminal.answers("What happened?", &pasted(&long));
    ["What was decided?", "What no longer holds?", "What is next?"]
        .iter()
        .for_each(|question| _ = terminal.answers(question, ""));
    terminal.exits(0);
    assert_eq!(home.records()[0]["text"], long);

    let mut terminal = home.ulc(["update"]).on_terminal();
    terminal.answers("What happened?", &pasted(REPLY));
    terminal.answers("Apply?", "y");
    terminal.exits(0);
    assert_eq!(home.records()[1]["text"], "Use Postgres");
}

const DOWN: &str = "\u{1b}[B";

fn with_old_things() -> Home {
    let log = json!([
        with(record(1, "decision", "Keep orders in DynamoDB"), "why", json!("w")),
        record(9, "blocked", "No key")
    ]);
    Home::shop_with(
        json!({"log": log, "last_state": {"as_of": "2026-01-01T00:05:00Z", "notes": ["No code yet"]}}),
    )
}

#[test]
fn the_checklist_is_oldest_first_and_retires_what_is_ticked() {
    let home = with_old_things();
    let mut terminal = home.shell("stty rows 24 cols 80; ulc retire").on_terminal();
    for line in ["What no longer holds?", "A goal", "Keep orders in DynamoDB", "No code yet", "No key"] {
        terminal.sees(line);
    }
    terminal.types(&format!(" {DOWN}{DOWN} \r"));
    terminal.answers("Why?", "Shipped");
    terminal.answers("achieved?", "y");
    has(&terminal.exits(0), &["Done: goal \"A goal\"", "Retired: note \"No code yet\""]);
    lacks(&home.block(), &["A goal", "No code yet"]);
    has(&home.block(), &["DynamoDB", "No key"]);
    assert_eq!(column(&json!(home.records()[2..]), "why"), ["Shipped", "Shipped"]);
}

#[test]
fn leaving_the_checklist_retires_nothing() {
    let home = with_old_things();
    let before = home.text("shop");
    for (keys, status) in [("\r", 0), (" \u{3}", 130)] {
        let mut terminal = home.shell("stty rows 24 cols 80; exec ulc retire").on_terminal();
        terminal.sees("No key");
        terminal.types(keys);
        terminal.exits(status);
    }
    home.ulc(["retire"]).fails_with(&[
        "error: nothing to retire was named, and there is no terminal for a checklist",
        "hint: name it by its text or its handle; `ulc debrief shop` lists them",
    ]);
    assert_eq!(home.text("shop"), before);
}

#[test]
fn single_lines_can_be_dropped_from_the_preview() {
    let home = with_old_things();
    let update = json!({"lid": "shop", "retire": ["No code yet", "No key"], "add_notes": ["Wanted", "Unwanted"],
        "records": [{"type": "decision", "text": "Postgres", "why": "w", "supersedes": "0001"}]});
    home.write("reply", json!({"ulc_update": update}).to_string());
    let mut terminal = home.shell("cat reply | ulc update").on_terminal();
    has(
        &terminal.answers("Apply?", "9"),
        &["2 - blocked    No key", "4 + note       Unwanted", "5 + decision"],
    );
    has(&terminal.answers("Apply?", "2, 4"), &["\"9\" is not y, n"]);
    let second = terminal.answers("Apply?", "5");
    has(&second, &["3 + note       Wanted", "5 + decision"]);
    lacks(&second, &["No key", "Unwanted"]);
    terminal.answers("Apply?", "y");
    terminal.exits(0);
    has(&home.block(), &["No key", "Wanted", "DynamoDB"]);
    lacks(&home.text("shop"), &["Unwanted", "Postgres"]);
    lacks(&home.block(), &["No code yet"]);
}

#[test]
fn the_questions_ask_what_a_decision_replaces_and_what_no_longer_holds() {
    let home = with_old_things();
    let mut terminal = home.ulc(["update"]).on_terminal();
    for (question, answer) in
        [("What happened?", ""), ("What was decided?", "Keep orders in Postgres"), ("Why?", "Refunds")]
    {
        terminal.answers(question, answer);
    }
    has(&terminal.answers("What does it replace?", "y"), &["It resembles", "DynamoDB"]);
    terminal.answers("What no longer holds?", "Redis");
    terminal.sees("goes by");
    terminal.answers("What no longer holds?", "no code");
    terminal.answers("What is next?", "");
    terminal.exits(0);
    lacks(&home.block(), &["DynamoDB", "No code yet"]);
    has(&home.block(), &["Postgres", "No key"]);
}
