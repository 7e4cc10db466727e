//! Grounding docs.

#[cfg(unix)]
#[cfg(unix)]
use std::os::unix::fs::symlink;

use crate::support::*;

#[test]
fn a_doc_is_added_from_any_subfolder_and_reaches_a_chat_whole_and_an_agent_as_a_path() {
    let home = Home::shop().with_project();
    home.may_say(&["the grounding docs take"]);
    home.write("project/docs/why.md", format!("# Why\n\n{}The end.\n", "We believe in it.\n".repeat(1_000)));
    let ground = |args: &str| {
        home.line(&format!("ulc ground {args}")).within(&home, "project/src/deep").succeeds().stdout
    };
    ground("add ../../docs/why.md");
    assert_eq!(
        (ground("list"), &home.entry("shop")["grounding"]),
        ("docs/why.md\n".into(), &json!(["docs/why.md"]))
    );
    let block = home.block();
    assert!(
        block.matches("We believe in it.").count() == 1_000
            && block.ends_with("  | The end.\n[CONTEXT_BLOCK_END]\n")
    );
    for flags in ["--no-docs", "--hook codex"] {
        let output = home.line(&format!("ulc wake shop {flags}")).succeeds().stdout;
        assert!(output.contains("docs/why.md") && !output.contains("We believe"));
    }
    std::fs::remove_file(home.path("project/docs/why.md")).unwrap();
    ground("remove ../../docs/why.md");
    assert_eq!(home.entry("shop")["grounding"], json!([]));
}

#[test]
#[cfg(unix)]
fn a_doc_that_is_outside_missing_or_too_large_is_refused_reported_and_never_read() {
    let home = Home::shop().with_project();
    let secret = home.write("secret.md", "not for chats");
    symlink(&secret, home.path("project/link.md")).unwrap();
    home.write("project/.env", "not for chats");
    home.write("project/big.md", "x".repeat((1 << 20) + 1));
    let cases = [
        ("../secret.md", "outside"),
        (secret.to_str().unwrap(), "outside"),
        ("link.md", "outside"),
        (".env", "where credentials are kept"),
        ("gone.md", "missing"),
        ("big.md", "limit of 1 MiB"),
    ];
    for (path, cause) in cases {
        home.put("shop", json!({}));
        home.ulc(["ground", "add", path]).within(&home, "project").fails(cause);
        home.put("shop", json!({"grounding": [path]}));
        let report = home.ulc(["validate", "--strict"]).may_say(&[cause]).exits(1);
        has(&report.stderr, &[cause, "hint: "]);
        let output = home.ulc(["wake"]).may_say(&[cause]).succeeds();
        has(&output.stderr, &[cause]);
        lacks(&output.stdout, &["not for chats", "secret.md", "link.md", "xxx"]);
    }
}

#[test]
fn docs_come_from_the_bound_directory_that_you_stand_in() {
    let home = Home::shop_with(json!({"grounding": ["doc.md"]}));
    home.ulc(["wake"])
        .says(&[
            "warning: shop is bound to no directory, so its grounding docs cannot be found",
            "hint: in the project's folder, run: ulc use shop",
        ])
        .succeeds();
    for dir in ["first", "second"] {
        home.write(&format!("{dir}/doc.md"), format!("the {dir} copy"));
        home.ulc(["use", "shop"]).within(&home, dir).succeeds();
    }
    has(&home.ulc(["wake"]).within(&home, "second").succeeds().stdout, &["the second copy"]);
    has(&home.block(), &["the first copy"]);
}
