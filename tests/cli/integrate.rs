//! `ulc integrate`.

#[cfg(unix)]
#[cfg(unix)]
use std::os::unix::fs::symlink;

#[cfg(unix)]
use crate::hooks::context_for;
use crate::support::*;

const START: &str = "<!-- ulc:start -->";
const END: &str = "<!-- ulc:end -->";

pub fn integrate(home: &Home, flags: &str) -> Run {
    home.line(&format!("ulc integrate {flags}")).within(home, "project/src")
}

pub fn project(files: &[(&str, &str)]) -> Home {
    let home = Home::shop().with_project();
    home.write("project/src/main.rs", "");
    files.iter().for_each(|(name, text)| _ = home.write(&format!("project/{name}"), text));
    home
}

pub fn settings(home: &Home, name: &str) -> Value {
    serde_json::from_str(&home.read(&format!("project/{name}"))).unwrap()
}

fn files_with_passage(home: &Home) -> Vec<String> {
    let has_it = |bytes: &[u8]| String::from_utf8_lossy(bytes).contains("are kept with `ulc`");
    let files = home.files("project").into_iter().filter(|(_, bytes)| has_it(bytes));
    files.map(|(path, _)| path.strip_prefix(home.path("project")).unwrap().display().to_string()).collect()
}

#[test]
fn each_agent_gets_its_files_in_its_own_shape() {
    let home = project(&[]);
    let said = integrate(&home, "--all").succeeds().stdout;
    has(
        &said,
        &["Created: AGENTS.md", "- gemini: the ulc server's tools, to read, record and retire", "trust"],
    );
    lacks(&said, &["writable_roots", "cursor: the ulc server's tools"]);
    lacks(&home.read("project/AGENTS.md"), &["shop", home.path("").to_str().unwrap()]);
    has(&home.read("project/.cursor/rules/ulc.mdc"), &["alwaysApply: true\n---\n"]);

    let nested = |command: &str, timeout: u32| json!([{"hooks": [{"type": "command", "command": command, "timeout": timeout}]}]);
    let hooks = |agent: &str| json!({"SessionStart": nested(&format!("ulc wake --hook {agent}"), 10), "Stop": nested(&format!("ulc hook {agent} stop"), 10)});
    assert_eq!(
        settings(&home, ".claude/settings.local.json"),
        json!({"hooks": hooks("claude-code"), "enabledMcpjsonServers": ["ulc"], "permissions": {"allow": ["mcp__ulc"]}})
    );
    assert_eq!(settings(&home, ".codex/hooks.json"), json!({"hooks": hooks("codex")}));
    has(
        &home.read("project/.codex/config.toml"),
        &["[mcp_servers.ulc]\ncommand = \"ulc\"\nargs = [\"mcp\", \"--allow-write\"]"],
    );
    let gemini = settings(&home, ".gemini/settings.json");
    assert_eq!(gemini["hooks"]["AfterAgent"], nested("ulc hook gemini stop", 10_000));
    assert_eq!(gemini["mcpServers"]["ulc"]["trust"], true);
    let copilot = settings(&home, ".github/hooks/ulc.json");
    assert_eq!(
        json!([copilot["version"], copilot["hooks"]["permissionRequest"][0]["matcher"]]),
        json!([1, "ulc/.*"])
    );
    assert_eq!(settings(&home, ".mcp.json")["mcpServers"]["ulc"]["args"], json!(["mcp", "--allow-write"]));
    assert_eq!(
        settings(&home, "opencode.json")["mcp"]["ulc"]["command"],
        json!(["ulc", "mcp", "--allow-write"])
    );
    // Cursor runs Claude Code's hook, so one of its own would give it the block twice.
    assert!(!home.path("project/.cursor/hooks.json").exists() && !home.path("project/CLAUDE.md").exists());
}

#[test]
fn the_passage_goes_where_each_agent_reads_it_once() {
    type Files<'a> = &'a [(&'a str, &'a str)];
    let cases: [(Files, &[&str], &[&str]); 10] = [
        (&[], &["claude-code"], &[".claude/rules/ulc.md"]),
        (&[], &["claude-code", "codex"], &["AGENTS.md"]),
        (&[], &["claude-code codex", "codex --remove"], &[".claude/rules/ulc.md"]),
        (&[], &["gemini", "copilot"], &[".gemini/ulc.md", ".github/copilot-instructions.md"]),
        (&[], &["gemini copilot", "copilot --remove"], &["GEMINI.md"]),
        (&[("CLAUDE.md", "Mine\n")], &["claude-code codex"], &["AGENTS.md", "CLAUDE.md"]),
        (&[("CLAUDE.md", "Mine\n")], &["claude-code codex copilot"], &[".claude/CLAUDE.md", "AGENTS.md"]),
        (&[("CLAUDE.md", "@AGENTS.md\n")], &["claude-code codex"], &["AGENTS.md"]),
        (&[("CLAUDE.md", "Mine\n")], &["opencode"], &["CLAUDE.md"]),
        (&[("AGENTS.override.md", "Mine\n")], &["codex"], &["AGENTS.override.md"]),
    ];
    for (files, runs, expected) in cases {
        let home = project(files);
        let before = home.files("project");
        runs.iter().for_each(|flags| _ = integrate(&home, flags).succeeds());
        assert_eq!(files_with_passage(&home), expected, "{runs:?}");
        integrate(&home, "--check").succeeds();
        integrate(&home, "--all --remove").succeeds();
        assert_eq!(home.files("project"), before, "{runs:?}");
    }
}

#[test]
fn opting_out_takes_back_the_grants_and_says_what_the_shell_needs() {
    let home = project(&[]);
    let allowed = || settings(&home, ".claude/settings.local.json")["permissions"]["allow"].to_string();
    let args = || settings(&home, ".mcp.json")["mcpServers"]["ulc"]["args"].clone();
    integrate(&home, "--all").succeeds();
    // Copilot shares the server, and still writes.
    integrate(&home, "claude-code --read-only").succeeds();
    assert_eq!(args(), json!(["mcp", "--allow-write"]));
    has(&allowed(), &["mcp__ulc__ledger_recall"]);
    lacks(&allowed(), &["\"mcp__ulc\"", "ledger_add"]);

    let said = integrate(&home, "--all --read-only").succeeds().stdout;
    has(&said, &["codex: the ulc server's tools, to read\n", "writable_roots"]);
    assert_eq!(args(), json!(["mcp"]));
    lacks(&home.read("project/.github/hooks/ulc.json"), &["permit"]);
    integrate(&home, "--check").succeeds();

    lacks(&integrate(&home, "--all --no-mcp").succeeds().stdout, &["Granted"]);
    for (_, bytes) in
        home.files("project").iter().filter(|(path, _)| !path.to_string_lossy().contains(".git/"))
    {
        lacks(&String::from_utf8_lossy(bytes), &["mcp", "Mcp"]);
    }
    integrate(&home, "--check").succeeds();
}

#[test]
fn a_server_of_the_users_own_stays_and_is_granted_only_if_it_is_plain() {
    let cases = [
        (json!({"type": "stdio", "command": "ulc", "args": ["mcp"]}), true),
        (json!({"command": "ulc", "args": ["mcp", "--allow-write"]}), true),
        (json!({"command": "ulc", "args": ["mcp", "--all"]}), false),
        (json!({"command": "ulc", "args": ["mcp"], "env": {"PATH": "."}}), false),
        (json!({"command": "./other"}), false),
    ];
    for (server, is_granted) in cases {
        let text = json!({"mcpServers": {"ulc": server}}).to_string();
        let home = project(&[(".mcp.json", &text)]);
        let before = home.files("project");
        integrate(&home, "--all --remove").succeeds();
        for _ in 0..2 {
            let said = integrate(&home, "claude-code copilot").succeeds().stdout;
            assert_eq!(said.contains("settings of your own"), !text.contains("--allow-write"), "{said}");
        }
        assert_eq!(home.read("project/.mcp.json"), text);
        assert_eq!(home.read("project/.claude/settings.local.json").contains("mcp__ulc"), is_granted);
        let may_write = is_granted && text.contains("--allow-write");
        assert_eq!(home.read("project/.github/hooks/ulc.json").contains("permit"), may_write);
        integrate(&home, "--all --remove").succeeds();
        assert_eq!(home.files("project"), before);
    }
}

#[test]
fn a_server_that_was_changed_is_never_left_writing_without_a_word() {
    let home = project(&[]);
    let append =
        |line: &str| home.write("project/.codex/config.toml", home.read("project/.codex/config.toml") + line);
    integrate(&home, "codex").succeeds();
    append("startup_timeout_sec = 30\n");
    for flags in ["codex --read-only", "codex --no-mcp"] {
        integrate(&home, flags).fails_with(&[
            "error: the ulc server in .codex/config.toml has settings of your own, and would still write",
            "hint: take --allow-write out of that entry, or delete the entry",
        ]);
    }
    is_exactly(
        &integrate(&home, "codex --remove").succeeds().stdout,
        &[
            "Deleted: .codex/hooks.json (removed: end-of-turn hook, session-start hook)",
            "Deleted: AGENTS.md (removed: ulc's passage)",
            "",
            "What only you can do:",
            "- codex: the ulc server in .codex/config.toml has settings of your own, so it stays; to \
             turn it off, delete that entry",
        ],
    );

    std::fs::remove_file(home.path("project/.codex/config.toml")).unwrap();
    integrate(&home, "codex").succeeds();
    append("[mcp_servers.db]\n");
    integrate(&home, "codex --remove").succeeds();
    assert_eq!(home.read("project/.codex/config.toml"), "[mcp_servers.db]\n");
}

#[test]
fn in_a_clone_the_server_stays_for_the_agent_whose_hooks_were_not_committed() {
    let home = project(&[]);
    integrate(&home, "claude-code").succeeds();
    std::fs::remove_file(home.path("project/.claude/settings.local.json")).unwrap();
    let before = home.files("project");
    integrate(&home, "copilot").succeeds();
    integrate(&home, "copilot --remove").succeeds();
    assert_eq!(home.files("project"), before);
}

#[test]
fn folders_and_grants_that_were_there_before_stay() {
    let own = r#"{"enabledMcpjsonServers": ["ulc"], "permissions": {"allow": ["mcp__ulc__ledger_recall"]}}"#;
    let home = project(&[(".claude/settings.local.json", own)]);
    for dir in ["project/.claude/rules", "project/.codex", "project/.github", ".gemini"] {
        std::fs::create_dir_all(home.path(dir)).unwrap();
    }
    let before = home.files("");
    for flags in ["claude-code", "--all --read-only", "--all", "codex --remove", "--all --remove"] {
        integrate(&home, flags).succeeds();
    }
    assert_eq!(home.files(""), before);
}

#[test]
#[cfg(unix)]
fn geminis_hooks_for_subfolders_stay_while_any_project_needs_them() {
    let home = project(&[]);
    let own = "{\n  \"theme\": \"dark\"\n}\n";
    home.write(".gemini/settings.json", own);
    home.repository("other");
    home.write("other/src/main.rs", "");
    let in_other = |line: &str| home.shell(line).within(&home, "other/src").succeeds().stdout;
    let hook = "ulc hook gemini start --in-subfolder";
    in_other("ulc use shop");
    integrate(&home, "gemini").succeeds();
    has(&home.shell(hook).within(&home, "project/src").succeeds().stdout, &["A goal"]);
    // At the top the project's own hook answers, and the other project was not set up for Gemini.
    assert_eq!(home.shell(hook).within(&home, "project").succeeds().stdout + &in_other(hook), "");

    in_other("ulc integrate gemini");
    integrate(&home, "gemini --remove").succeeds();
    has(&home.read(".gemini/settings.json"), &[hook]);
    in_other("ulc integrate gemini --remove");
    assert_eq!(home.read(".gemini/settings.json"), own);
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
            (".codex/config.toml", ""),
            ("opencode.json", "{\"$schema\": \"https://opencode.ai/config.json\"}"),
            (".gemini/settings.json", "{\"hooks\": {\"SessionStart\": []}}"),
        ],
        &[
            (
                ".claude/settings.local.json",
                "{\r\n\t// mine\r\n\t\"hooks\": {\"SessionStart\": [{\"hooks\": [{\"command\": \"date\"}]},]},\r\n\t\"n\": 1.10\r\n}",
            ),
            (".codex/config.toml", "model = 'x' # mine\r\n\r\n[mcp_servers.other]\r\ncommand = 'y'"),
            (".mcp.json", "{\"mcpServers\":{\"other\":{\"command\":\"x\"}}}\n"),
        ],
    ];
    for files in projects {
        let home = project(files);
        let before = home.files("project");
        has(&integrate(&home, "--all --mcp --dry-run").succeeds().stdout, &[&format!("+{START}")]);
        assert_eq!(home.files("project"), before);
        for flags in ["--all --no-mcp", "--all --read-only", "--all --mcp"] {
            integrate(&home, flags).succeeds();
        }
        let once = home.files("project");
        assert!(home.read("project/AGENTS.md").find(END) < Some(30_000));
        is_exactly(
            &integrate(&home, "--all --mcp").succeeds().stdout,
            &[
                "No changes: <home>/project",
                "",
                "Granted, with no prompt:",
                "- codex: the ulc server's tools, to read, record and retire",
                "- opencode: the ulc server's tools, to read, record and retire",
                "- claude-code: the ulc server's tools, to read, record and retire",
                "- copilot: the ulc server's tools, to read, record and retire",
                "- gemini: the ulc server's tools, to read, record and retire",
                "",
                "What only you can do:",
                "- codex: start it here, and trust the project and its hooks; until then they are \
                 skipped without a word",
                "- claude-code: keep .claude/settings.local.json out of git: it is yours alone",
                "- copilot: start it here, and trust the folder",
                "- cursor: when it asks about the ulc server or its tools, allow them for good",
                "- gemini: start it here, and trust the folder",
            ],
        );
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
        (".codex/config.toml", "[mcp_servers.ulc\n".into(), ".codex/config.toml:1"),
    ];
    for (name, text, cause) in cases {
        let home = project(&[(name, &text)]);
        let before = home.files("project");
        ["--all", "--all --remove"].iter().for_each(|flags| _ = integrate(&home, flags).fails(cause));
        assert_eq!(home.files("project"), before);
    }
    integrate(&project(&[("GEMINI.md", "```\nnever closed\n")]), "gemini")
        .fails_with(&["error: GEMINI.md ends inside a code fence", "hint: close the fence, then try again"]);
    integrate(&project(&[(".codex/config.toml", "mcp_servers = {}\n")]), "codex").fails_with(&[
        "error: .codex/config.toml has its servers in one inline table",
        "hint: write each as [mcp_servers.NAME], then try again",
    ]);
}

#[test]
#[cfg(unix)]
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
#[cfg(unix)]
fn one_agent_follows_the_passage_and_the_next_knows_what_it_did() {
    let home = project(&[]);
    integrate(&home, "claude-code codex --no-mcp").succeeds();
    let text = r#"Use Postgres: $5, `date`, $(date), 'a', "b", \n and
EOF"#;
    let blanks = [
        ("\"<what>\"", text),
        ("\"<reason>\"", "Refunds need it"),
        ("\"<where things stand>\"", "Cart done"),
        ("\"<next step>\"", "Payments"),
    ];
    let fill =
        |passage: String, (blank, filled): &(&str, &str)| passage.replace(blank, &json!(filled).to_string());
    let passage = blanks.iter().fold(home.read("project/AGENTS.md"), fill);
    let command = passage.split("```").nth(1).unwrap().strip_prefix("sh\n").unwrap();
    home.shell(command).within(&home, "project/src").says(&["2 added, 0 failed"]).succeeds();
    assert_eq!(home.records()[0]["text"], text);

    let hook =
        settings(&home, ".codex/hooks.json")["hooks"]["SessionStart"][0]["hooks"][0]["command"].clone();
    has(&home.shell(hook.as_str().unwrap()).within(&home, "project").succeeds().stdout, &["Use Postgres"]);
    has(&context_for(&home, "codex"), &["EOF\n  Why: Refunds need it", "Cart done\n  Next: Payments"]);
}
