//! No acknowledged write is lost, whatever else happens.

#[cfg(unix)]
use std::os::unix::process::CommandExt;
use std::process::Stdio;
use std::time::Instant;

use crate::support::*;

/// What a run says depends on what the others are doing.
const SAID_IN_A_RACE: &[&str] = &["added, ", "Changes to", "merged in a write"];

fn at_once(runs: impl IntoIterator<Item = Run>) {
    std::thread::scope(|scope| {
        runs.into_iter().for_each(|run| _ = scope.spawn(|| run.may_say(SAID_IN_A_RACE).succeeds()))
    });
}

#[test]
fn fifty_parallel_notes_are_fifty_notes() {
    let home = Home::shop();
    at_once((0..50).map(|number| home.ulc(["update", "--add-note", &format!("note {number}")])));
    assert_eq!(home.entry("shop")["last_state"]["notes"].as_array().unwrap().len(), 50);
}

#[test]
#[cfg(unix)]
fn a_hundred_mixed_writers_all_land() {
    let home = Home::shop();
    home.git("", &["init", "--bare", "remote.git"]);
    let writer = |number: usize| {
        let word = format!("word-{number}-");
        match number % 6 {
            0 => home.ulc(["update", "--add-goal", &word]),
            1 => home.ulc(["add", "progress", &word]),
            2 => {
                home.ulc(["add", "--from", "-"]).stdin(json!([{"type": "tested", "text": word}]).to_string())
            }
            3 => home
                .ulc(["update", "--yes"])
                .stdin(json!({"ulc_update": {"lid": "shop", "add_notes": [word]}}).to_string()),
            4 => home.ulc(["edit"]).env("EDITOR", home.script(&word, &format!("echo '// {word}' >> \"$1\""))),
            _ => home.line(&format!("ulc update --set {word}=1 && ulc sync --remote remote.git")),
        }
    };
    at_once((0..100).map(writer).collect::<Vec<_>>());
    let text = home.text("shop");
    (0..100).for_each(|number| has(&text, &[&format!("word-{number}-")]));
    home.ulc(["validate", "--strict"]).succeeds();
}

#[test]
#[cfg(unix)]
fn two_ledgers_that_link_to_one_entry_lose_nothing() {
    let home = Home::shop();
    std::fs::create_dir(home.path("other")).unwrap();
    std::os::unix::fs::symlink(home.entry_path("shop"), home.path("other/shop.json")).unwrap();
    at_once((0..30).map(|number| {
        home.ulc(["add", "progress", "x", "--ledger-dir", ["other", ".ulc/ledger"][number % 2]])
    }));
    assert_eq!(home.records().len(), 30);
}

#[test]
fn a_thousand_kills_leave_a_whole_file_and_every_acknowledged_write() {
    let home = Home::shop_with(json!({"padding": "x".repeat(20_000)}));
    let (mut rng, mut acknowledged, mut killed) = (fastrand::Rng::with_seed(7), Vec::new(), 0);
    let start = Instant::now();
    home.add(["progress", "to time it"]);
    let mut window = start.elapsed();
    for number in 0.. {
        let text = format!("write {number}.");
        let mut run = home.ulc(["add", "progress", &text]);
        let mut child = run.command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        std::thread::sleep(window.mul_f64(rng.f64()));
        child.kill().unwrap();
        // The window follows the machine's speed, so that kills keep landing all through the write.
        if child.wait().unwrap().success() {
            acknowledged.push(text);
            window = window.mul_f64(0.9);
        } else {
            killed += 1;
            window = window.mul_f64(1.01);
        }
        assert!(home.entry("shop")["log"].is_array());
        if killed == 1_000 {
            break;
        }
    }
    assert!(!acknowledged.is_empty());
    has(&home.text("shop"), &acknowledged.iter().map(String::as_str).collect::<Vec<_>>());
    assert_eq!(column(&home.ulc(["list", "--json"]).json()["entries"], "lid"), ["shop"]);
    let before = home.text("shop");
    home.line("ulc add progress 'no stale lock' && ulc undo").says(&[UNDONE]).succeeds();
    assert_eq!(home.text("shop"), before);
    assert_eq!(home.names_in(".ulc/ledger"), [".local", "shop.json"]);
}

#[test]
#[cfg(unix)]
fn a_write_that_runs_out_of_room_leaves_the_old_file() {
    let home = Home::shop_with(json!({"padding": "x".repeat(200_000)}));
    home.add(["progress", "first"]);
    let before = home.files(".ulc");
    home.shell("trap '' XFSZ; ulimit -f 100; ulc add progress second").fails("cannot write");
    assert_eq!(home.files(".ulc"), before);
}

#[test]
#[cfg(unix)]
fn a_read_only_ledger_is_read_and_refuses_writes() {
    let home = Home::shop();
    // Root ignores modes, so it has to become someone else, who needs a copy of the binary.
    home.shell(&format!("cp {ULC} ulc && chmod -R a+rX .")).succeeds();
    set_mode(&home.path(".ulc/ledger"), 0o555);
    let is_root = home.run("id", ["-u"]).succeeds().stdout.trim() == "0";
    let ulc = |args: &str| {
        let mut run = home.run(home.path("ulc").to_str().unwrap(), args.split(' '));
        is_root.then(|| run.command.uid(65534));
        run
    };
    has(&ulc("wake").succeeds().stdout, &["A goal"]);
    ulc("add progress x").fails("cannot write to the ledger");
    set_mode(&home.path(".ulc/ledger"), 0o755);
}

#[test]
fn a_closed_pipe_is_quiet() {
    let home =
        Home::shop_with(json!({"log": (0..50).map(|at| record(at, "progress", "step")).collect::<Vec<_>>()}));
    home.add(["progress", "Recent, so that nothing is stale"]);
    for command in [
        "wake shop",
        "log --lid shop -n0",
        "list --json",
        "recall step",
        "schema",
        "--help",
        "add progress x --lid shop",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = home.ulc(command.split(' ')).command.stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]), "{command}");
    }
}
