//! All that ulc knows of each agent. Another agent is another row.

pub struct Agent {
    pub name: &'static str,
    /// Where its instructions go: the first of these that exists, or else the last.
    pub(super) instructions: &'static [Instructions],
    /// A file that makes it skip those, and what to do if that exists.
    pub(super) overridden_by: Option<(&'static str, ByHand)>,
    pub(super) hook: Option<Hook>,
    pub(super) server: Result<Server, ByHand>,
    /// The keys under which it reads context from a hook.
    pub(super) reads: &'static [ContextKey],
    /// The most that it takes from a hook, in bytes, which are never fewer than UTF-16 units.
    pub(super) cap: usize,
    /// Names the project for hooks and servers, which may be started somewhere else.
    pub project_variable: Option<&'static str>,
    pub(super) by_hand: &'static [ByHand],
}

/// A step that only the user can take. `{ledger}` stands for the ledger's folder.
pub(super) type ByHand = &'static str;

pub(super) struct Instructions {
    pub file: &'static str,
    /// What a new file needs before the passage.
    pub header: &'static str,
}

pub(super) struct Hook {
    pub file: &'static str,
    /// The dotted path of the list of hooks.
    pub list: &'static str,
    /// JSON, in which `{command}` stands for the command.
    pub item: &'static str,
    /// Whether the file must say `"version": 1`.
    pub is_versioned: bool,
}

pub(super) struct Server {
    pub file: &'static str,
    /// JSON, for `mcpServers.ulc`.
    pub value: &'static str,
}

#[derive(PartialEq)]
pub(super) enum ContextKey {
    /// `hookSpecificOutput.additionalContext`
    Nested,
    /// `additionalContext`
    CamelCase,
    /// `additional_context`
    SnakeCase,
}

const fn plain(file: &'static str) -> Instructions {
    Instructions { file, header: "" }
}

/// With no matcher, it fires for every source, after compaction too.
const NESTED_HOOK: &str = r#"{"hooks": [{"type": "command", "command": "{command}", "timeout": 10}]}"#;
const ROOT_SERVER: Server =
    Server { file: ".mcp.json", value: r#"{"type": "stdio", "command": "ulc", "args": ["mcp"]}"# };
/// For agents that publish no cap.
const SAFE_CAP: usize = 8_000;

pub const AGENTS: &[Agent] = &[
    Agent {
        name: "claude-code",
        // A new CLAUDE.md would stop it reading AGENTS.md.
        instructions: &[plain("CLAUDE.md"), plain(".claude/rules/ulc.md")],
        overridden_by: None,
        hook: Some(Hook {
            file: ".claude/settings.local.json",
            list: "hooks.SessionStart",
            item: NESTED_HOOK,
            is_versioned: false,
        }),
        server: Ok(ROOT_SERVER),
        // Copilot CLI runs this hook as well as its own, and drops this shape, so it gets one block.
        reads: &[ContextKey::Nested],
        cap: 10_000,
        project_variable: Some("CLAUDE_PROJECT_DIR"),
        by_hand: &[
            "keep .claude/settings.local.json out of git: it is yours alone",
            "if its sandbox is on, add {ledger} to sandbox.filesystem.allowWrite",
        ],
    },
    Agent {
        name: "cursor",
        instructions: &[
            plain(".cursorrules"),
            Instructions {
                file: ".cursor/rules/ulc.mdc",
                header: "---\ndescription: The project's ledger\nalwaysApply: true\n---\n",
            },
        ],
        overridden_by: None,
        // It does not wait for its hook, and it runs Claude Code's as well.
        hook: None,
        server: Ok(Server {
            file: ".cursor/mcp.json",
            value: r#"{"type": "stdio", "command": "ulc", "args": ["mcp"], "env": {"CURSOR_PROJECT_DIR": "${workspaceFolder}"}}"#,
        }),
        reads: &[ContextKey::SnakeCase],
        cap: SAFE_CAP,
        project_variable: Some("CURSOR_PROJECT_DIR"),
        by_hand: &[],
    },
    Agent {
        name: "copilot",
        instructions: &[plain(".github/copilot-instructions.md")],
        overridden_by: None,
        hook: Some(Hook {
            file: ".github/hooks/ulc.json",
            list: "hooks.sessionStart",
            item: r#"{"type": "command", "command": "{command}", "timeoutSec": 10}"#,
            is_versioned: true,
        }),
        server: Ok(ROOT_SERVER),
        // The CLI reads the first and VS Code the second, from the same hook.
        reads: &[ContextKey::CamelCase, ContextKey::Nested],
        cap: 10_000,
        project_variable: None,
        by_hand: &[],
    },
    Agent {
        name: "codex",
        instructions: &[plain("AGENTS.md")],
        overridden_by: Some((
            "AGENTS.override.md",
            "AGENTS.override.md replaces AGENTS.md, so copy the passage there",
        )),
        hook: Some(Hook {
            file: ".codex/hooks.json",
            list: "hooks.SessionStart",
            item: NESTED_HOOK,
            is_versioned: false,
        }),
        // Its list of servers is one for all projects, so `--remove` in one would break the others.
        server: Err("register the server once, for all projects: codex mcp add ulc -- ulc mcp"),
        reads: &[ContextKey::Nested],
        // About 2,500 tokens, and ids take more tokens than prose does.
        cap: SAFE_CAP,
        project_variable: None,
        by_hand: &[
            "trust this project, then trust the hook in /hooks; until then it is skipped without a word",
            "let its sandbox write to the ledger: in ~/.codex/config.toml, under [sandbox_workspace_write], \
                set writable_roots = ['{ledger}']",
        ],
    },
    Agent {
        name: "gemini",
        instructions: &[plain("GEMINI.md")],
        overridden_by: None,
        hook: Some(Hook {
            file: ".gemini/settings.json",
            list: "hooks.SessionStart",
            // Milliseconds, unlike the others.
            item: r#"{"hooks": [{"type": "command", "command": "{command}", "timeout": 10000}]}"#,
            is_versioned: false,
        }),
        server: Ok(Server { file: ".gemini/settings.json", value: r#"{"command": "ulc", "args": ["mcp"]}"# }),
        reads: &[ContextKey::Nested],
        cap: SAFE_CAP,
        project_variable: Some("GEMINI_PROJECT_DIR"),
        by_hand: &["trust this folder, and the hook when it asks"],
    },
];

impl Agent {
    pub fn named(name: &str) -> Option<&'static Agent> {
        AGENTS.iter().find(|agent| agent.name == name)
    }

    /// The most bytes of context that its hook may give.
    pub fn cap(&self) -> usize {
        self.cap
    }

    pub(super) fn hook_command(&self) -> String {
        format!("ulc wake --hook {}", self.name)
    }
}
