//! `ulc integrate --check`.

use crate::integrate::{integrate, project};
use crate::support::*;

#[test]
fn it_says_what_each_agent_has_and_changes_nothing() {
    let home = project(&[]);
    is_exactly(
        &integrate(&home, "--check").succeeds().stdout,
        &[
            "codex: not set up",
            "  note   to set it up: ulc integrate codex",
            "opencode: not set up",
            "  note   to set it up: ulc integrate opencode",
            "claude-code: not set up",
            "  note   to set it up: ulc integrate claude-code",
            "copilot: not set up",
            "  note   to set it up: ulc integrate copilot",
            "cursor: not set up",
            "  note   to set it up: ulc integrate cursor",
            "gemini: not set up",
            "  note   to set it up: ulc integrate gemini",
        ],
    );
    is_exactly(
        &integrate(&home, "--check gemini").exits(1).stdout,
        &["gemini: not set up", "  fault  nothing of ulc's is there", "  fix    ulc integrate gemini"],
    );
    integrate(&home, "codex").succeeds();
    let before = home.files("");
    let expected = "codex: set up
  has    AGENTS.md: ulc's passage
  has    .codex/hooks.json: session-start hook, end-of-turn hook
  has    .codex/config.toml: MCP server
";
    let said = integrate(&home, "--check codex").succeeds().stdout;
    is_exactly(
        &said,
        &[
            "codex: set up",
            "  has    AGENTS.md: ulc's passage",
            "  has    .codex/hooks.json: session-start hook, end-of-turn hook",
            "  has    .codex/config.toml: MCP server",
            "  note   not yet trusted: start it here, and trust the project and its hooks; until \
             then they are skipped without a word",
        ],
    );
    assert_eq!(home.files(""), before);

    let file = home.path("project/.codex/hooks.json");
    let trust = |event| format!("[hooks.state.'{}:{event}:0:0']\n", file.display());
    home.write(".codex/config.toml", trust("session_start") + &trust("stop"));
    assert_eq!(integrate(&home, "--check codex").succeeds().stdout, expected);
    let json = integrate(&home, "--check --json").json();
    assert_eq!(column(&json["agents"], "health")[..2], ["ready", "not_set_up"]);
}

#[test]
#[cfg(unix)]
fn each_fault_is_named_and_its_fix_mends_it() {
    let cases = [
        ("", "rm .codex/config.toml", "codex", ".codex/config.toml: MCP server missing"),
        ("", "rm .codex/hooks.json", "codex", "session-start hook missing, end-of-turn hook missing"),
        ("", "rm .mcp.json", "copilot", ".mcp.json: MCP server missing"),
        ("", "rm .gemini/ulc.md", "gemini", "passage missing"),
        ("", "rm ../.gemini/settings.json", "gemini", "~/.gemini/settings.json: session-start hook missing"),
        ("", "echo Mine > CLAUDE.md", "claude-code", "passage missing"),
        ("", "echo Mine > ../CLAUDE.md", "claude-code", "passage missing"),
        ("", "sed -i.old s/mcp__ulc/other/ .claude/settings.local.json", "claude-code", "permission missing"),
        (" --read-only", "rm .codex/config.toml", "codex", "MCP server missing"),
    ];
    for (flag, damage, agent, cause) in cases {
        let home = project(&[]);
        integrate(&home, &format!("--all{flag}")).succeeds();
        home.shell(damage).within(&home, "project").succeeds();
        let fix = format!("ulc integrate {agent}{flag}");
        let said = integrate(&home, "--check").exits(1).stdout;
        has(&said, &[&format!("{agent}: broken"), cause, &format!("  fix    {fix}\n")]);
        home.shell(&fix).within(&home, "project").succeeds();
        integrate(&home, "--check").succeeds();
    }
}

#[test]
fn what_stops_every_agent_is_a_fault_too() {
    let home = project(&[]);
    integrate(&home, "gemini").succeeds();
    let check = || home.ulc(["integrate", "--check"]).within(&home, "project");
    has(&check().env("PATH", "/nowhere").exits(1).stdout, &["not on PATH"]);
    let settings = home.read("project/.gemini/settings.json");
    home.write("project/.gemini/settings.json", &settings[1..]);
    has(&check().exits(1).stdout, &["gemini: broken", "correct the file"]);
    home.write("project/.gemini/settings.json", settings);
    home.put_text("shop", "{");
    has(&check().exits(1).stdout, &["every agent: broken", "shop.json"]);
    std::fs::remove_file(home.path(".ulc/bindings.json")).unwrap();
    has(&check().exits(1).stdout, &["ulc use LID"]);
}

#[test]
fn a_setting_that_undoes_the_set_up_is_a_fault() {
    let own = r#"{"disableAllHooks": true, "permissions": {"deny": ["mcp__ulc"]}}"#;
    let home = project(&[(".claude/settings.local.json", own)]);
    let steps = ["take `true` out of `disableAllHooks`", "take `mcp__ulc` out of `permissions.deny`"];
    let said = integrate(&home, "claude-code").succeeds().stdout;
    is_exactly(
        &said,
        &[
            "Updated: .claude/settings.local.json (set: session-start hook, permission, end-of-turn \
             hook)",
            "Created: .mcp.json (set: MCP server)",
            "Created: .claude/rules/ulc.md (set: ulc's passage)",
            "",
            "What only you can do:",
            "- claude-code: keep .claude/settings.local.json out of git: it is yours alone",
            "- claude-code: take `true` out of `disableAllHooks` in .claude/settings.local.json",
            "- claude-code: take `mcp__ulc` out of `permissions.deny` in .claude/settings.local.json",
        ],
    );
    lacks(&said, &["Granted"]);
    has(&integrate(&home, "--check").exits(1).stdout, &steps);
}
