//! `ulc integrate`.

use std::os::unix::fs::symlink;

use crate::hooks::context_for;
use crate::support::*;

const START: &str = "<!-- ulc:start -->";
const END: &str = "<!-- ulc:end -->";

fn integrate(home: &Home, flags: &str) -> Run {
    home.shell(&format!("ulc integrate {flags}")).within(home, "project/src")
}

fn project(files: &[(&str, &str)]) -> Home {
    let home = Home::shop().with_project();
    home.write("project/src/main.rs", "");
    files.iter().for_each(|(name, text)| _ = home.write(&format!("project/{name}"), text));
    home
}

fn settings(home: &Home, name: &str) -> Value {
    serde_json::from_str(&home.read(&format!("project/{name}"))).unwrap()
}

#[test]
fn each_agent_gets_its_files_in_its_own_shape() {
    let home = project(&[]);
    has(
        &integrate(&home, "--all --mcp").succeeds().stdout,
        &["Created: AGENTS.md", "trust the hook", "writable_roots", "codex mcp add ulc -- ulc mcp"],
    );
    let passage = home.read("project/AGENTS.md");
    for file in
        [".claude/rules/ulc.md", ".cursor/rules/ulc.mdc", ".github/copilot-instructions.md", "GEMINI.md"]
    {
        assert!(home.read(&format!("project/{file}")).ends_with(&passage), "{file}");
    }
    lacks(&passage, &["shop", home.path("").to_str().unwrap()]);
    has(&home.read("project/.cursor/rules/ulc.mdc"), &["alwaysApply: true\n---\n"]);
    let nested = |agent: &str, timeout: u32| json!({"SessionStart": [{"hooks": [{"type": "command", "command": format!("ulc wake --hook {agent}"), "timeout": timeout}]}]});
    assert_eq!(settings(&home, ".claude/settings.local.json"), json!({"hooks": nested("claude-code", 10)}));
    assert_eq!(settings(&home, ".codex/hooks.json"), json!({"hooks": nested("codex", 10)}));
    assert_eq!(
        settings(&home, ".gemini/settings.json"),
        json!({"hooks": nested("gemini", 10_000), "mcpServers": {"ulc": {"command": "ulc", "args": ["mcp"]}}})
    );
    let copilot = json!({"version": 1, "hooks": {"sessionStart": [{"type": "command", "command": "ulc wake --hook copilot", "timeoutSec": 10}]}});
    assert_eq!(settings(&home, ".github/hooks/ulc.json"), copilot);
    assert_eq!(
        settings(&home, ".mcp.json"),
        json!({"mcpServers": {"ulc": {"type": "stdio", "command": "ulc", "args": ["mcp"]}}})
    );
    // Cursor runs Claude Code's hook, so one of its own would give it the block twice.
    assert!(!home.path("project/.cursor/hooks.json").exists() && !home.path("project/CLAUDE.md").exists());
}

#[test]
fn twice_changes_nothing_and_remove_restores_every_byte() {
    let long = "A rule.\n".repeat(5_000);
    let quoted =
        format!("Markers look like `{START}` in prose.\n\n```\n{START}\n{END}\n```\n\n    {START}\n");
    let projects: [&[(&str, &str)]; 4] = [
        &[],
        &[
            ("CLAUDE.md", "# Mine\r\n\r\nNo final newline"),
            (".cursorrules", "\u{FEFF}Rules\n\n\n"),
            ("AGENTS.md", &long),
            ("GEMINI.md", &quoted),
        ],
        &[
            ("AGENTS.md", ""),
            (".mcp.json", "{\n}"),
            (".codex/hooks.json", ""),
            (".gemini/settings.json", "{\"hooks\": {\"SessionStart\": []}}"),
        ],
        &[
            (
                ".claude/settings.local.json",
                "{\r\n\t// mine\r\n\t\"hooks\": {\"SessionStart\": [{\"hooks\": [{\"command\": \"date\"}]},]},\r\n\t\"n\": 1.10\r\n}",
            ),
            (".mcp.json", "{\"mcpServers\":{\"other\":{\"command\":\"x\"}}}\n"),
        ],
    ];
    for files in projects {
        let home = project(files);
        let before = home.files("project");
        has(&integrate(&home, "--all --mcp --dry-run").succeeds().stdout, &[&format!("+{START}")]);
        assert_eq!(home.files("project"), before);
        integrate(&home, "--all").succeeds();
        integrate(&home, "--all --mcp").succeeds();
        let once = home.files("project");
        assert!(home.read("project/AGENTS.md").find(END) < Some(30_000));
        has(&integrate(&home, "--all --mcp").succeeds().stdout, &["No changes"]);
        assert_eq!(home.files("project"), once);
        integrate(&home, "--all --remove").succeeds();
        assert_eq!(home.files("project"), before);
        assert!(!home.path(".ulc/originals").exists());
    }
}

#[test]
fn remove_keeps_what_was_added_since_and_what_another_agent_needs() {
    let home = project(&[("AGENTS.md", "Before\n")]);
    integrate(&home, "codex claude-code copilot --mcp").succeeds();
    home.write("project/AGENTS.md", home.read("project/AGENTS.md") + "\nAfter\n");
    let mut hooks = settings(&home, ".codex/hooks.json");
    hooks["hooks"]["SessionStart"][0]["hooks"].as_array_mut().unwrap().push(json!({"command": "date"}));
    home.write("project/.codex/hooks.json", hooks.to_string());
    integrate(&home, "codex claude-code --remove").succeeds();
    assert_eq!(home.read("project/AGENTS.md"), "Before\n\nAfter\n");
    assert_eq!(
        settings(&home, ".codex/hooks.json"),
        json!({"hooks": {"SessionStart": [{"hooks": [{"command": "date"}]}]}})
    );
    assert!(home.path("project/.mcp.json").exists());
}

#[test]
fn a_damaged_file_is_refused_and_no_file_is_touched() {
    let sound = project(&[]);
    integrate(&sound, "gemini").succeeds();
    let passage = sound.read("project/GEMINI.md");
    let cases = [
        ("GEMINI.md", passage.replace(END, "My own words"), "no partner"),
        ("GEMINI.md", passage.replace(START, "My own words"), "no partner"),
        ("GEMINI.md", passage.repeat(2), "doubled"),
        ("GEMINI.md", format!("{END}\nMine\n{START}\n"), "out of order"),
        ("GEMINI.md", passage.replace("## Project", "My own words\n## Project"), "has been edited"),
        (".gemini/settings.json", "{\"ulc\" 1}".into(), "expected a colon"),
    ];
    for (name, text, cause) in cases {
        let home = project(&[(name, &text)]);
        let before = home.files("project");
        ["--all", "--all --remove"].iter().for_each(|flags| _ = integrate(&home, flags).fails(cause));
        assert_eq!(home.files("project"), before);
    }
    integrate(&project(&[("GEMINI.md", "```\nnever closed\n")]), "gemini").fails("inside a code fence");
}

#[test]
fn files_that_link_to_each_other_get_one_passage_and_keep_links_and_mode() {
    let home = project(&[("AGENTS.md", "Mine\n")]);
    symlink("GEMINI.md", home.path("project/CLAUDE.md")).unwrap();
    symlink("AGENTS.md", home.path("project/GEMINI.md")).unwrap();
    set_mode(&home.path("project/AGENTS.md"), 0o664);
    for (flags, passages) in [("--all", 1), ("gemini --remove", 1), ("--all --remove", 0)] {
        integrate(&home, flags).succeeds();
        assert_eq!(home.read("project/CLAUDE.md").matches(START).count(), passages);
        assert!(home.path("project/CLAUDE.md").is_symlink() && home.path("project/GEMINI.md").is_symlink());
        assert_eq!(mode(&home.path("project/AGENTS.md")), 0o664);
    }
}

#[test]
fn one_agent_follows_the_passage_and_the_next_knows_what_it_did() {
    let home = project(&[]);
    integrate(&home, "claude-code codex").succeeds();
    let blanks = [
        ("<what>", "Use Postgres"),
        ("<reason>", "Refunds need it"),
        ("<where things stand>", "Cart done"),
        ("<next step>", "Payments"),
        ("<your name>", "claude-code"),
    ];
    let passage = blanks
        .iter()
        .fold(home.read("project/.claude/rules/ulc.md"), |text, (blank, filled)| text.replace(blank, filled));
    let commands: Vec<_> = passage.split('`').filter(|code| code.starts_with("ulc ")).collect();
    assert_eq!(commands.len(), 3);
    commands.iter().for_each(|command| _ = home.shell(command).within(&home, "project/src").succeeds());

    let hook =
        settings(&home, ".codex/hooks.json")["hooks"]["SessionStart"][0]["hooks"][0]["command"].clone();
    has(&home.shell(hook.as_str().unwrap()).within(&home, "project").succeeds().stdout, &["Use Postgres"]);
    has(
        &context_for(&home, "codex"),
        &["Use Postgres\n  Why: Refunds need it", "Cart done\n  Next: Payments"],
    );
}
