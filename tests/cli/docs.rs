//! The docs say what the program does.

use std::path::{Path, PathBuf};

use crate::support::*;

fn project_file(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}

/// The code blocks of one language in a Markdown file.
fn code_blocks(file: &str, language: &str) -> Vec<String> {
    let text = std::fs::read_to_string(project_file(file)).unwrap();
    text.split("```")
        .skip(1)
        .step_by(2)
        .filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n'))
        .map(String::from)
        .collect()
}

/// The README has `~` where ulc prints the whole path, and a terminal adds carriage returns.
#[cfg(unix)]
fn comparable(text: &str) -> String {
    masked(text).replace("<home>", "~").replace('\r', "")
}

#[test]
#[cfg(unix)]
fn the_readmes_transcripts_are_what_the_commands_print() {
    let home = Home::new();
    home.repository("shop");
    home.write("shop/README.md", "# Shop\n\nA web shop for a small bakery.\n");
    home.write("clipboard", &code_blocks("README.md", "json")[0]);

    let transcript = format!("\n{}", code_blocks("README.md", "console").concat().trim_end());
    assert!(transcript.starts_with("\n$ ulc init\n"));
    for step in transcript.split("\n$ ").skip(1) {
        let (command, expected) = step.split_once('\n').unwrap_or((step, ""));
        let run =
            home.shell(&format!("pbpaste() {{ cat ~/clipboard; }}; {command} 2>&1")).within(&home, "shop");
        let printed = if expected.contains("[y/N] y") {
            let mut terminal = run.on_terminal();
            terminal.answers("[y/N] ", "y") + "[y/N] y\n" + &terminal.exits(0)
        } else {
            run.succeeds().stdout
        };
        assert_eq!(comparable(printed.trim_end()), comparable(expected), "{command}");
    }
}

#[test]
fn the_formats_example_is_sound_and_its_page_has_every_field() {
    let home = Home::new();
    home.put_text("blog", &code_blocks("docs/format.md", "json")[0]);
    lacks(
        &home
            .ulc(["validate"])
            .says(&[
                "warning: blog is bound to no directory, so its grounding docs cannot be found",
                "hint: in the project's folder, run: ulc use blog",
            ])
            .succeeds()
            .stderr,
        &["should be", "not a field"],
    );
    let schema = home.ulc(["schema"]).json();
    let fields = [&schema["properties"], &schema["properties"]["log"]["items"]["properties"]];
    let names: Vec<_> =
        fields.iter().flat_map(|it| it.as_object().unwrap().keys().map(String::as_str)).collect();
    for page in ["docs/format.md", "man/man5/ulc-entry.5"] {
        has(&std::fs::read_to_string(project_file(page)).unwrap(), &names);
    }
}

#[test]
fn the_man_pages_are_current() {
    let home = Home::new();
    home.ulc(["man", "man"]).succeeds();
    let pages = |dir: PathBuf| {
        let files = walkdir::WalkDir::new(dir).sort_by_file_name().into_iter().map(Result::unwrap);
        Vec::from_iter(files.map(|file| (file.file_name().to_owned(), std::fs::read(file.path()).ok())))
    };
    assert!(pages(home.path("man")) == pages(project_file("man")), "run `cargo run -- man man`");
}

fn commands_in_help(home: &Home) -> Vec<String> {
    let help = home.ulc(["--help"]).succeeds().stdout;
    let listed = help.lines().take_while(|line| *line != "Options:").filter(|line| line.starts_with("  "));
    listed.filter_map(|line| line.split_whitespace().next()).map(String::from).collect()
}

#[test]
fn the_help_lists_every_command_with_the_everyday_ones_first() {
    let mut commands = commands_in_help(&Home::new());
    assert_eq!(commands[..5], ["init", "wake", "debrief", "update", "retire"]);
    // The man pages come from the commands themselves. A second hyphen marks a command within a command.
    let pages = project_file("man/man1")
        .read_dir()
        .unwrap()
        .map(|page| page.unwrap().file_name().into_string().unwrap());
    let mut documented: Vec<_> =
        pages.filter_map(|page| Some(page.strip_circumfix("ulc-", ".1")?.to_owned())).collect();
    documented.retain(|name| !name.contains('-'));
    documented.sort();
    commands.sort();
    assert_eq!(commands, documented);
}

#[test]
#[cfg(unix)]
fn every_commands_help_has_examples_that_are_right_usage() {
    let home = Home::new();
    for command in commands_in_help(&home).iter().map(String::as_str) {
        let help = home.ulc([command, "--help"]).succeeds().stdout;
        let examples: Vec<_> = help.lines().skip_while(|line| *line != "Examples:").skip(1).collect();
        assert!(!examples.is_empty(), "{command}");
        // `sync` would reach for the example's remote.
        for example in examples
            .iter()
            .map(|line| line.trim())
            .filter(|line| command != "sync" && !line.starts_with("eval"))
        {
            let scratch = Home::new();
            let run = scratch.shell(
                example.split(" | ").find(|part| part.contains("ulc ")).unwrap().split(" > ").next().unwrap(),
            );
            assert_ne!(run.ignoring_stderr().output().code, Some(2), "{example}");
        }
    }
}

#[test]
fn lids_complete() {
    let home = Home::shop();
    has(&home.ulc(["completions", "fish"]).succeeds().stdout, &["ULC_COMPLETE"]);
    for line in ["-- ulc wake s", "-- ulc log --lid s", "-- ulc use s"] {
        assert_eq!(home.ulc(line.split(' ')).env("ULC_COMPLETE", "fish").succeeds().stdout, "shop\n");
    }
}

#[test]
#[cfg(unix)]
fn the_picture_is_current() {
    let by = |id: &str, at: &str, kind: &str, text: &str, agent: &str| json!({"id": id, "at": at, "type": kind, "text": text, "agent": agent});
    let old =
        by("20270104-0912-77KQ", "2027-01-04T10:12:00+01:00", "decision", "Keep orders in DynamoDB", "human");
    let new = by(
        "20270109-1630-0A3F",
        "2027-01-09T17:30:00+01:00",
        "decision",
        "Use Postgres for orders",
        "claude-code",
    );
    let log = json!([
        with(old.clone(), "why", json!("No servers to run")),
        with(with(new, "why", json!("Refunds need transactions")), "supersedes", json!([old["id"]])),
        by(
            "20270109-1655-K2M7",
            "2027-01-09T17:55:00+01:00",
            "blocked",
            "No sandbox key from the bank",
            "codex"
        ),
        with(
            by("20270109-1710-9XW2", "2027-01-09T18:10:00+01:00", "handoff", "The cart is finished", "codex"),
            "next",
            json!("Start on refunds")
        ),
    ]);
    let home = Home::shop_with(json!({"project": "Shop", "log": log}));
    let mut screen = String::new();
    for command in ["ulc log", "ulc show 0A3F", "ulc recall \"why not dynamodb?\""] {
        let printed = home
            .shell(command)
            .env("TERM", "xterm")
            .env("ULC_LID", "shop")
            .env("TZ", "CET-1")
            .on_terminal()
            .exits(0);
        screen += &format!("\u{1b}[32m$\u{1b}[0m {command}\n{}\n", printed.replace('\r', ""));
    }
    let (picture, path) = (
        anstyle_svg::Term::new().palette(anstyle_svg::WIN10_CONSOLE).render_svg(screen.trim_end()),
        project_file("docs/terminal.svg"),
    );
    if std::env::var_os("ULC_WRITE_PICTURE").is_some() {
        std::fs::write(&path, &picture).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == picture, "run docs/picture.sh");
}
