//! The coding agents themselves, against a mock model. The scenarios are in `tests/agents`, and `.ci/run` has the
//! agents' versions.

use std::process::Command;

use crate::outside::from_environment;

fn scenario(arguments: &[&str]) {
    let output = Command::new("python3")
        .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/agents/scenarios.py"))
        .args(arguments)
        .env("ULC", env!("CARGO_BIN_EXE_ulc"))
        .env("ULC_TEST_AGENTS", from_environment("ULC_TEST_AGENTS"))
        .env("NPM_PREFIX", from_environment("ULC_TEST_NODE_DIR"))
        .output()
        .unwrap();
    let [said, errors] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(output.status.success() && said.contains("PASS"), "{arguments:?}\n{said}{errors}");
}

const WITH_HOOKS: [&str; 4] = ["claude-code", "codex", "gemini", "copilot"];

#[test]
#[ignore = "needs ULC_TEST_AGENTS, and the agents in ULC_TEST_NODE_DIR"]
fn each_stores_exact_text_under_its_own_name() {
    WITH_HOOKS.iter().chain(&["opencode"]).for_each(|agent| scenario(&["writes", agent]));
}

#[test]
#[ignore = "needs ULC_TEST_AGENTS, and the agents in ULC_TEST_NODE_DIR"]
fn each_starts_with_anothers_handoff_or_last_words() {
    scenario(&[&["relay"], &WITH_HOOKS[..]].concat());
}

#[test]
#[ignore = "needs ULC_TEST_AGENTS, and the agents in ULC_TEST_NODE_DIR"]
fn each_is_reminded_once_after_a_commit_and_never_in_a_headless_run() {
    WITH_HOOKS.iter().for_each(|agent| scenario(&["reminds", agent]));
}

#[test]
#[ignore = "needs ULC_TEST_AGENTS, and the agents in ULC_TEST_NODE_DIR"]
fn each_gets_the_block_and_the_passage_once() {
    WITH_HOOKS.iter().for_each(|agent| scenario(&["arrives", agent]));
}
