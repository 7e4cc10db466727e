//! `ulc ask`, against a server on loopback.

use crate::support::*;

/// What `ask` says of `home()` when it has no model to call.
const WITHOUT_A_MODEL: &[&str] = &[
    "warning: redacted what looks like a credential in <id>",
    REVOKE_HINT,
    #[cfg(feature = "ask")]
    "warning: no model is set up, so these are the hits without an answer",
    #[cfg(feature = "ask")]
    "hint: set ANTHROPIC_API_KEY, or ANTHROPIC_BASE_URL for a local model; or use --prompt and paste that \
     into any chat",
    #[cfg(not(feature = "ask"))]
    "warning: this ulc was built without the `ask` feature, so these are the hits without an answer",
    #[cfg(not(feature = "ask"))]
    "hint: use --prompt, and paste that into any chat",
];

fn home() -> Home {
    Home::shop_with(
        json!({"log": [with(record(1, "decision", "Use Tesseract for OCR"), "why", json!(format!("key {}", made_up_token())))]}),
    )
}

#[test]
fn with_no_model_it_prints_the_hits_and_how_to_set_one_up() {
    let output = home().ulc(["ask", "ocr"]).says(WITHOUT_A_MODEL).succeeds();
    is_exactly(
        &output.stdout,
        &[
            " 1. Use Tesseract for OCR",
            "    why: key [redacted]",
            "    SHOP · <date> · decision · active · <id>",
        ],
    );
}

#[test]
fn the_prompt_has_ten_hits_within_a_size() {
    let home = Home::shop_with(
        json!({"log": (0..30).map(|at| record(at, "progress", &"ocr and more ".repeat(5_000))).collect::<Vec<_>>()}),
    );
    let prompt = home.ulc(["ask", "--prompt", "why ocr?"]).succeeds().stdout;
    assert_eq!(prompt.matches("\n[2026").count(), 10);
    assert!(prompt.len() < 10_000 && prompt.ends_with("Question: why ocr?\n"));
}

#[test]
fn a_ledger_that_fits_the_prompt_is_sent_whole_with_the_hits_first() {
    let home = home();
    home.put("diary", json!({"private": true, "summary": "Hidden"}));
    for question in ["how do we read scans?", "ocr"] {
        let output = home
            .ulc(["ask", "--prompt", question])
            .says(&["warning: redacted what looks like a credential in <id>", REVOKE_HINT])
            .succeeds();
        has(&output.stdout, &["Excerpts:\n\n[20260101-0001-0001]", "Tesseract", "A goal", "A summary"]);
        lacks(&(output.stdout + &output.stderr), &["no matches", "Hidden", &made_up_token()]);
    }
    is_exactly(
        &home.ulc(["ask", "how do we read scans?"]).says(WITHOUT_A_MODEL).succeeds().stdout,
        &[
            " 1. Use Tesseract for OCR",
            "    why: key [redacted]",
            "    SHOP · <date> · decision · active · <id>",
            "",
            " 2. A goal",
            "    SHOP · goal · active · shop:goal-1",
            "",
            " 3. A summary",
            "    SHOP · summary · active · shop:summary",
        ],
    );
    lacks(&home.ulc(["ask", "ocr"]).says(WITHOUT_A_MODEL).succeeds().stdout, &["A goal"]);
}

#[test]
fn the_part_of_a_long_record_that_matched_is_what_is_sent() {
    let details = format!("{0} No custom CNAME can be made. {0}", "Other words. ".repeat(500));
    let home = Home::shop_with(
        json!({"log": [with(with(record(1, "progress", "Moved"), "details", json!(details)), "ticket", json!("T-142"))]}),
    );
    has(
        &home.ulc(["ask", "--prompt", "cname in T-142"]).succeeds().stdout,
        &["No custom CNAME can be made", "ticket: T-142"],
    );
}

#[test]
fn without_the_feature_no_network_crate_is_in_the_tree() {
    let tree = |flags: &[&str]| {
        let mut cargo = std::process::Command::new(env!("CARGO"));
        let output = cargo
            .args(["tree", "--edges", "normal,build", "--prefix", "none", "--format", "{lib}"])
            .args(flags)
            .output()
            .unwrap();
        assert!(output.status.success(), "{output:?}");
        let is_network = |name: &&str| {
            ["http", "tls", "ssl", "ureq", "hyper", "reqwest", "webpki", "curl"]
                .iter()
                .any(|it| name.contains(it))
        };
        String::from_utf8(output.stdout)
            .unwrap()
            .lines()
            .filter(is_network)
            .map(String::from)
            .collect::<Vec<_>>()
    };
    assert_eq!(tree(&["--no-default-features"]), [""; 0]);
    assert!(cfg!(not(feature = "ask")) || tree(&[]).contains(&"rustls".into()));
}

#[cfg(feature = "ask")]
mod calls {
    use std::io::{BufRead, BufReader, Read, Write};
    use std::net::TcpListener;
    use std::sync::mpsc;

    use super::*;

    const KEY: &str = "made-up-key-for-tests";
    const STALL: &str = "";

    fn response(status: &str, body: Value) -> String {
        format!(
            "HTTP/1.1 {status}\r\nconnection: close\r\ncontent-length: {}\r\n\r\n{body}",
            body.to_string().len()
        )
    }

    fn answer(text: &str, stop_reason: &str) -> String {
        response(
            "200 OK",
            json!({"content": [{"type": "thinking", "thinking": "hmm"}, {"type": "text", "text": text}], "stop_reason": stop_reason}),
        )
    }

    fn error(status: &str, message: &str) -> String {
        response(status, json!({"type": "error", "error": {"type": "some_error", "message": message}}))
    }

    /// Runs `ask` against a server that gives `responses` in turn, and returns the requests that it got.
    fn ask(home: &Home, question: &str, responses: Vec<String>, code: i32) -> (Output, Vec<String>) {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let (url, (sender, requests)) =
            (format!("http://{}", listener.local_addr().unwrap()), mpsc::channel());
        let timeout = if responses.iter().any(String::is_empty) { "1" } else { "30" };
        std::thread::spawn(move || {
            for (response, stream) in responses.iter().zip(listener.incoming()) {
                let (mut reader, mut request) = (BufReader::new(stream.unwrap()), String::new());
                while reader.read_line(&mut request).unwrap() > 2 {}
                let length = request
                    .lines()
                    .find_map(|line| line.strip_prefix("content-length: "))
                    .unwrap()
                    .parse()
                    .unwrap();
                reader.by_ref().take(length).read_to_string(&mut request).unwrap();
                sender.send(request).unwrap();
                reader.get_mut().write_all(response.as_bytes()).unwrap();
                _ = reader.read(&mut [0]);
            }
        });
        let output = home
            .ulc(["ask", question, "--timeout", timeout])
            .env("ANTHROPIC_BASE_URL", url)
            .env("ANTHROPIC_API_KEY", KEY)
            .may_say(&[
                "asking claude",
                "error: ",
                "no matches",
                "trying again",
                "redacted what looks like a credential",
                "cites",
                "was cut off",
            ])
            .exits(code);
        lacks(&format!("{output:?}"), &[KEY]);
        (output, requests.try_iter().collect())
    }

    #[test]
    fn one_call_follows_the_contract_and_leaks_nothing() {
        let home = home();
        home.put("diary", json!({"private": true, "goals": ["ocr my diary"]}));
        let (output, requests) = ask(
            &home,
            &format!("ocr {}?", made_up_token()),
            vec![answer("Tesseract [20260101-0001-0001].", "end_turn"); 2],
            0,
        );
        assert_eq!((&*output.stdout, requests.len()), ("Tesseract [20260101-0001-0001].\n", 1));
        has(&output.stderr, &["asking claude-haiku-5-5"]);
        lacks(&output.stderr, &["cites"]);
        has(
            &requests[0],
            &[
                "POST /v1/messages ",
                "anthropic-version: 2026-10-21",
                KEY,
                "\"model\":\"claude-haiku-5-5\"",
                "Use Tesseract for OCR",
            ],
        );
        lacks(&requests[0], &["temperature", "diary", &made_up_token()]);
    }

    #[test]
    fn with_no_hits_in_a_large_ledger_there_is_no_call() {
        let home = home();
        home.put("large", json!({"last_state": {"notes": vec!["Another wall was painted"; 500]}}));
        assert!(ask(&home, "zebras", vec![answer("x", "end_turn")], 0).1.is_empty());
    }

    #[test]
    fn what_may_pass_is_tried_again() {
        let busy = vec![
            error("429 Too Many\r\nretry-after: 1", "slow down"),
            error("529 Overloaded", "busy"),
            answer("At last", "end_turn"),
        ];
        let (output, requests) = ask(&home(), "ocr", busy, 0);
        assert_eq!((&*output.stdout, requests.len()), ("At last\n", 3));
        has(&output.stderr, &["429: slow down; trying again in 1.0 s"]);
    }

    #[test]
    fn each_failure_is_named_after_the_right_number_of_attempts() {
        let cases = [
            (error("401 Unauthorized", &format!("bad key {KEY}")), 1, "check ANTHROPIC_API_KEY"),
            (error("429 Too Many", "spend cap"), 1, "spending limit"),
            (error("429 Too Many\r\nretry-after: 3600", "later"), 1, "try again in 3600 s"),
            (error("529 Overloaded\r\nretry-after: 0", "busy"), 3, "529: busy"),
            (error("307 Moved\r\nlocation: /elsewhere", "moved"), 1, "307"),
            (answer("", "end_turn"), 1, "was empty"),
            (answer("", "max_tokens"), 1, "cut off before any text"),
            (answer("I won't", "refusal"), 1, "refused"),
            (response("200 OK", json!("a web page")), 1, "did not answer as"),
            (STALL.into(), 1, "timed out"),
        ];
        for (response, attempts, cause) in cases {
            let (output, requests) = ask(&home(), "ocr", vec![response; 4], 1);
            has(&output.stderr, &[cause]);
            assert_eq!((requests.len(), &*output.stdout), (attempts, ""), "{cause}");
        }
    }

    #[test]
    fn a_cut_off_answer_and_an_unsent_citation_are_flagged() {
        let (output, _) =
            ask(&home(), "ocr", vec![answer("See [20200101-0000-ZZZZ] \u{1b}[2J and", "max_tokens")], 0);
        has(&output.stderr, &["was cut off", "cites 20200101-0000-ZZZZ"]);
        lacks(&output.stdout, &["\u{1b}"]);
    }
}
