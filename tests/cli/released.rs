//! What a released ulc stored opens whole. `tests/fixtures/1.0.0/make` says what is in that home.

use crate::support::*;

const FIXTURE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/1.0.0");
const MADE_AT: &str = "/tmp/ulc-fixture";

fn home_of_1_0_0() -> Home {
    let home = Home::new();
    home.run("tar", ["-xzf", &format!("{FIXTURE}/home.tar.gz"), "--no-same-owner"]).succeeds();
    for file in [".ulc/bindings.json", ".ulc/ledger/.git/config", "laptop/.ulc/ledger/.git/config"] {
        home.write(file, home.read(file).replace(MADE_AT, home.path("").to_str().unwrap()));
    }
    home
}

fn in_project(home: &Home, line: &str) -> Run {
    home.ulc(line.split(' ')).within(home, "project")
}

fn on_laptop(home: &Home, line: &str) -> Run {
    home.ulc(line.split(' ')).env("HOME", home.path("laptop"))
}

/// Whether `now` has all that `then` had. A later ulc may print more keys.
fn includes(now: &Value, then: &Value) -> bool {
    match (now, then) {
        (_, Value::Object(then)) => then.iter().all(|(key, value)| includes(&now[key], value)),
        (Value::Array(now), Value::Array(then)) => {
            now.len() == then.len() && now.iter().zip(then).all(|(now, then)| includes(now, then))
        }
        _ => now == then,
    }
}

#[test]
fn entries_and_bindings_read_as_they_did_and_reading_changes_nothing() {
    let home = home_of_1_0_0();
    let before = home.files("");
    let mut printed: Value =
        serde_json::from_slice(&std::fs::read(format!("{FIXTURE}/printed.json")).unwrap()).unwrap();
    printed["wake"]["meta"]["version"] = json!(env!("CARGO_PKG_VERSION"));
    let now = json!({"wake": in_project(&home, "wake --json").json(), "log": in_project(&home, "log -n0 --json").json()});
    assert!(includes(&now, &printed), "{now:#}");
    assert_eq!(home.ulc(["validate", "--json"]).json()["errors"], json!([]));
    assert_eq!(column(&home.ulc(["list", "--json"]).json()["entries"], "lid").len(), 2);
    assert_eq!(
        in_project(&home, "recall daily").may_say(&["1 private entry left out"]).succeeds().stdout,
        ""
    );
    assert_eq!(home.files(""), before);
}

#[test]
fn a_write_keeps_every_line_and_undo_goes_on_into_the_old_history() {
    let home = home_of_1_0_0();
    let before = home.text("shop");
    in_project(&home, "add progress Upgraded").succeeds();
    let is_stamp = |line: &&str| line.contains("\"modified_at\"") || line.contains("\"as_of\"");
    has(&home.text("shop"), &before.lines().filter(|line| !is_stamp(line)).collect::<Vec<_>>());
    in_project(&home, "undo").says(&[UNDONE]).succeeds();
    assert_eq!(home.text("shop"), before);

    for taken_back in ["The cart is finished", "Cart API merged"] {
        has(&home.text("shop"), &[taken_back]);
        in_project(&home, "undo").says(&[UNDONE]).succeeds();
        lacks(&home.text("shop"), &[taken_back]);
    }
    in_project(&home, "undo").fails_with(&[
        "error: the last write to shop came from a sync or a merge, and undoing it could delete \
         another machine's work everywhere",
        "hint: use `ulc edit shop`; an earlier version is \
         <home>/.ulc/ledger/.local/history/shop/<version>",
    ]);
    home.ulc(["undo", "--lid", "gone"]).succeeds();
    has(&home.text("gone"), &["Deleted on the laptop"]);
}

#[test]
fn the_remote_still_syncs_both_machines_unsent_work() {
    let home = home_of_1_0_0();
    in_project(&home, "update --remove-goal nothing --add-goal Upgraded")
        .says(&["warning: there is no goal \"nothing\" to remove"])
        .succeeds();
    for run in [on_laptop(&home, "sync"), in_project(&home, "sync"), on_laptop(&home, "sync")] {
        assert_eq!(run.succeeds().stderr, "");
    }
    assert_eq!(home.text("shop"), home.read("laptop/.ulc/ledger/shop.json"));
    has(
        &home.text("shop"),
        &["Not yet synced", "The cart is finished", "Upgraded", "// Agreed in the kick-off."],
    );
}

#[test]
fn the_old_history_is_the_base_for_a_copy_that_the_old_release_wrote() {
    let home = home_of_1_0_0();
    in_project(&home, "update --summary New --unset owner").succeeds();
    let copy = home.read("laptop/.ulc/ledger/shop.json");
    home.put_text("shop (conflicted copy)", copy.replace("\"modified_at\": \"20", "\"modified_at\": \"21"));
    assert_eq!(home.ulc(["merge"]).succeeds().stderr, "");
    has(&home.text("shop"), &["\"summary\": \"New\"", "Not yet synced", "The cart is finished"]);
    lacks(&home.text("shop"), &["payments"]);
}

#[test]
#[cfg(unix)]
fn an_entry_that_was_copied_and_then_used_under_its_own_name_is_still_an_entry() {
    let home = home_of_1_0_0();
    home.shell(
        "cd .ulc/ledger && cp shop.json shop-eu.json && cp -R .local/history/shop .local/history/shop-eu",
    )
    .succeeds();
    home.line("ulc merge && ulc add progress x --lid shop-eu && ulc merge && ulc wake shop-eu")
        .ignoring_stderr()
        .succeeds();
}

#[test]
#[cfg(unix)]
fn the_agents_files_still_work_and_can_be_taken_out() {
    let home = home_of_1_0_0();
    let settings: Value = serde_json::from_str(&home.read("project/.claude/settings.local.json")).unwrap();
    let hook = settings["hooks"]["SessionStart"][0]["hooks"][0]["command"].as_str().unwrap();
    has(&home.shell(hook).within(&home, "project").succeeds().stdout, &["Use Postgres for orders"]);
    has(&in_project(&home, "integrate --check").exits(1).stdout, &["MCP server out of date"]);
}

#[test]
fn agent_files_are_upgraded_in_any_order_and_removed_to_the_byte() {
    let fresh = Home::shop().with_project();
    fresh.write("project/AGENTS.md", "# Notes for agents\n\nRun the tests first.\n");
    in_project(&fresh, "integrate --all").succeeds();
    let one_by_one = ["gemini", "copilot", "cursor", "claude-code", "opencode", "codex"];
    for upgrades in [&[][..], &["--all --mcp"], &one_by_one] {
        let home = home_of_1_0_0();
        upgrades.iter().for_each(|agents| _ = in_project(&home, &format!("integrate {agents}")).succeeds());
        if !upgrades.is_empty() {
            in_project(&home, "integrate --check").succeeds();
            for file in ["AGENTS.md", "GEMINI.md", ".mcp.json", ".cursor/mcp.json", ".cursor/rules/ulc.mdc"] {
                assert_eq!(home.read(&format!("project/{file}")), fresh.read(&format!("project/{file}")));
            }
        }
        in_project(&home, "integrate --all --remove").succeeds();
        assert_eq!(home.read("project/AGENTS.md"), "# Notes for agents\n\nRun the tests first.\n");
        assert_eq!(home.names_in("project"), [".git", "AGENTS.md", "adr", "docs"]);
    }
}

#[test]
fn forget_reaches_the_old_history_on_both_machines() {
    let home = home_of_1_0_0();
    in_project(&home, "forget DynamoDB --yes")
        .says(&[
            TO_ERASE,
            "  - decision   Keep orders in DynamoDB",
            "               why: No servers to run",
            "Out of ulc's reach:",
            "- git's history, here, on the remote and on your other machines. First run `ulc sync` \
             here and then on each of those, which erases it from their ledgers. To drop the history \
             too, replace the remote with an empty repository, and on each machine delete \
             ~/.ulc/ledger/.git and run `ulc sync --remote URL`.",
            "- blocks that you pasted or saved, imported files, backups, a sync tool's old versions \
             and your shell's history.",
            "If it was a credential, revoke it.",
        ])
        .succeeds();
    in_project(&home, "sync").succeeds();
    on_laptop(&home, "sync").says(&["warning: shop: erased 1 item that the other side forgot"]).succeeds();
    for (path, bytes) in
        home.files("").into_iter().filter(|(path, _)| !path.to_string_lossy().contains(".git"))
    {
        assert!(!String::from_utf8_lossy(&bytes).contains("DynamoDB"), "{path:?}");
    }
    has(&home.read("laptop/.ulc/ledger/shop.json"), &["Use Postgres for orders", "Not yet synced"]);
}
