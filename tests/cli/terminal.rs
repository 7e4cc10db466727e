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
    for (question, answer) in
        [("What happened?", ""), ("What was decided?", "Use Postgres"), ("Why?", ""), ("What is next?", "")]
    {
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
    ["What was decided?", "What is next?"].iter().for_each(|question| _ = terminal.answers(question, ""));
    terminal.exits(0);
    assert_eq!(home.records()[0]["text"], long);

    let mut terminal = home.ulc(["update"]).on_terminal();
    terminal.answers("What happened?", &pasted(REPLY));
    terminal.answers("Apply?", "y");
    terminal.exits(0);
    assert_eq!(home.records()[1]["text"], "Use Postgres");
}
