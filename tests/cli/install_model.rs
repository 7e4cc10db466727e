//! `ulc recall --install-model` when it goes wrong, against a server on loopback. `meaning.rs` has the real model.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::mpsc::{self, Receiver};

use crate::mcp::Client;
use crate::support::*;

/// The address of a server that gives each request what `answer` makes of its path, and the paths asked for.
pub fn serve(answer: impl Fn(&str) -> Vec<u8> + Send + 'static) -> (String, Receiver<String>) {
    let (listener, (sender, paths)) = (TcpListener::bind("127.0.0.1:0").unwrap(), mpsc::channel());
    let address = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let head: Vec<_> = BufReader::new(&stream)
                .lines()
                .map_while(Result::ok)
                .take_while(|line| !line.is_empty())
                .collect();
            let path = head[0].split(' ').nth(1).unwrap();
            _ = sender.send(path.to_owned());
            _ = stream.write_all(&answer(path));
        }
    });
    (address, paths)
}

pub fn response(status: &str, promised_bytes: usize, body: &[u8]) -> Vec<u8> {
    let head = format!("HTTP/1.1 {status}\r\nconnection: close\r\ncontent-length: {promised_bytes}\r\n\r\n");
    [head.as_bytes(), body].concat()
}

#[test]
fn a_download_that_fails_names_the_cause_and_leaves_nothing() {
    const BYTES: usize = 711_661;
    for (answer, cause) in [
        (response("404 Not Found", 0, b""), "404"),
        (response("200 OK", 6, b"<html>"), "it has 6 bytes"),
        (response("200 OK", BYTES, b"{"), "cannot get tokenizer.json from 127.0.0.1"),
        (response("200 OK", BYTES, &[b' '; BYTES]), "checksum"),
    ] {
        let (home, (address, paths)) = (Home::new(), serve(move |_| answer.clone()));
        let output = home
            .ulc(["recall", "--install-model"])
            .env("HF_ENDPOINT", address + "/hub/")
            .may_say(&["downloading"])
            .fails(cause);
        has(&output.stderr, &["nothing was installed"]);
        assert_eq!(paths.recv().unwrap(), "/hub/Xenova/all-MiniLM-L6-v2/resolve/main/tokenizer.json");
        assert!(!home.path(".ulc").exists());
    }
    Home::new().ulc(["recall", "--install-model"]).env("HF_ENDPOINT", "a mirror").fails_with(&[
        "downloading Xenova/all-MiniLM-L6-v2 (Apache-2.0)",
        "error: HF_ENDPOINT is not a URL",
        "hint: write it like https://host, or unset it",
    ]);
}

#[test]
fn a_folder_without_the_right_files_installs_nothing() {
    let home = Home::new();
    home.ulc(["recall", "--install-model", "model"]).fails("model/tokenizer.json");
    home.write("model/tokenizer.json", "{}");
    home.ulc(["recall", "--install-model", "model"]).fails_with(&[
        "error: nothing was installed: model/tokenizer.json: it has 2 bytes, and should have 711661",
        "hint: the folder needs tokenizer.json and onnx/model_quantized.onnx from \
         Xenova/all-MiniLM-L6-v2 on Hugging Face",
    ]);
    assert!(!home.path(".ulc").exists());
}

#[test]
fn a_search_that_finds_nothing_names_the_command_and_downloads_nothing() {
    let (home, (address, paths)) = (Home::shop().with_project(), serve(|_| Vec::new()));
    for command in ["recall zebra", "wake --about zebra"] {
        let run = |more: &[&str]| {
            let args = command.split(' ').chain(more.iter().copied());
            home.ulc(args)
                .env("HF_ENDPOINT", &address)
                .may_say(&["no matches", "nothing in the entry matches"])
                .succeeds()
                .stderr
        };
        has(&run(&[]), &["hint: ", "ulc recall --install-model"]);
        lacks(&run(&["--words"]), &["hint"]);
    }
    let answer = Client::start(&home, "project", &[]).call("ledger_recall", json!({"query": "zebra"}));
    is_exactly(
        &answer.unwrap(),
        &[
            "Nothing found.",
            "This search is by words, so try others. The user can add search by meaning: ulc recall \
             --install-model",
        ],
    );
    assert_eq!(home.ulc(["recall", "goal"]).succeeds().stderr, "");
    assert!(paths.try_recv().is_err() && !home.path(".cache").exists());
}

#[test]
fn a_damaged_model_leaves_search_by_words_and_writes_working() {
    let home = Home::shop();
    home.write(".ulc/models/all-MiniLM-L6-v2/model_quantized.onnx", "not a model");
    home.add(["decision", "Use Postgres for orders", "--why", "Transactions"]);
    home.ulc(["add", "decision", "Use Postgres for all orders", "--why", "Same"])
        .says(&[
            "warning: \"Use Postgres for all orders\" resembles the decision <id>, which is still in \
             force: \"Use Postgres for orders\"",
            "hint: if that no longer holds: ulc retire <id> --lid shop",
        ])
        .succeeds();
    let output = home.ulc(["recall", "postgres"]).may_say(&["does not run"]).succeeds();
    is_exactly(
        &output.stdout,
        &[
            " 1. Use Postgres for orders",
            "    why: Transactions",
            "    SHOP · <date> · decision · active · <id>",
            "",
            " 2. Use Postgres for all orders",
            "    why: Same",
            "    SHOP · <date> · decision · active · <id>",
        ],
    );
    has(&output.stderr, &["ranked by words alone", "ulc recall --install-model"]);
    for command in ["recall postgres --words", "wake --lid shop"] {
        lacks(&home.ulc(command.split(' ')).succeeds().stderr, &["model"]);
    }
}
