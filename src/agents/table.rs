//! All that ulc knows of each agent. Another agent is another row, named in [`AGENTS`].
//!
//! An agent that reads another's instructions comes after it, so that it can share that one's passage.
//! Codex stays first: its sandbox hides which agent started which, and `identity` then takes the first.

use super::agent::{
    Access, Agent, Apart, ContextKey, Event, FileRole, Grant, HeadlessSign, HookSetting, Hooks, Identity,
    Instructions, ProjectFiles, ReminderShape, ServerEntry, SettingsFile, Veto,
};

pub const AGENTS: &[Agent] = &[CODEX, OPENCODE, CLAUDE_CODE, COPILOT, CURSOR, GEMINI];

/// For agents that publish no cap.
const SAFE_CAP: usize = 8_000;
/// With no matcher, it fires for every source, after compaction too.
const NESTED_HOOK: &str = r#"{"hooks": [{"type": "command", "command": "{command}", "timeout": 10}]}"#;

/// `ULC_ADDED_BY` does nothing but tell ulc's entry from one that the user wrote.
const ROOT_SERVER: ServerEntry = ServerEntry::Json {
    file: settings(".mcp.json"),
    path: "mcpServers.ulc",
    // Without `alwaysLoad`, Claude Code has to search for the tools before it can use them.
    value: r#"{"type": "stdio", "command": "ulc", "args": [{args}], "alwaysLoad": true,
        "env": {"ULC_ADDED_BY": "integrate"}}"#,
    first_value: Some(r#"{"type": "stdio", "command": "ulc", "args": ["mcp"]}"#),
};

const CODEX: Agent = Agent {
    name: "codex",
    identity: Identity {
        shell_variable: "CODEX_THREAD_ID",
        marks_editor_terminals: false,
        session_variable: Some("CODEX_SESSION_ID"),
        mcp_clients: &["codex-mcp-client"],
    },
    instructions: &[
        file("AGENTS.override.md", FileRole::PlaceIfItExists),
        Instructions {
            is_read: |files| !files.has("AGENTS.override.md"),
            ..file("AGENTS.md", FileRole::Place)
        },
    ],
    hooks: Some(Hooks {
        file: settings(".codex/hooks.json"),
        file_for_subfolders: None,
        events: &[hook(Event::Start, "SessionStart", NESTED_HOOK), hook(Event::Stop, "Stop", NESTED_HOOK)],
        keeps_block_on_resume: true,
        drops_block_after_clear: false,
        answer_is_in_transcript: false,
        headless: HeadlessSign::CodexTranscript,
        reminder: ReminderShape::BlockThatHidesTheAnswer,
        borrowers: &[],
    }),
    server: ServerEntry::Toml {
        file: ".codex/config.toml",
        // A server gets none of the user's variables but these.
        table: r#"# Added by ulc integrate
[mcp_servers.ulc]
command = "ulc"
args = [{args}]
env_vars = ["ULC_LEDGER_DIR", "ULC_LID", "ULC_AGENT", "XDG_CACHE_HOME"]
default_tools_approval_mode = "approve""#,
    },
    grants: &[],
    vetoes: &[],
    can_be_granted: true,
    context_keys: &[ContextKey::Nested],
    // About 2,500 tokens, and ids take more tokens than prose does.
    cap: SAFE_CAP,
    project_variable: None,
    by_hand: &[
        "start it here, and trust the project and its hooks; until then they are skipped without a word",
    ],
    sandbox_step: Some(
        "let its sandbox write: in ~/.codex/config.toml, under [sandbox_workspace_write], \
        set writable_roots = [{folders}]",
    ),
};

const OPENCODE: Agent = Agent {
    name: "opencode",
    identity: Identity {
        shell_variable: "OPENCODE",
        marks_editor_terminals: false,
        session_variable: None,
        mcp_clients: &["opencode"],
    },
    instructions: &[
        // A new AGENTS.md would stop it reading CLAUDE.md.
        Instructions {
            is_read: |files| !files.has("AGENTS.md"),
            ..file("CLAUDE.md", FileRole::PlaceIfItExists)
        },
        file("AGENTS.md", FileRole::Place),
    ],
    // It has plugins instead. With any plugin, it waits over a minute at each start where npm is out of reach.
    hooks: None,
    server: ServerEntry::Json {
        // It would add `$schema` itself.
        file: SettingsFile {
            name: "opencode.json",
            required: Some(("$schema", r#""https://opencode.ai/config.json""#)),
        },
        path: "mcp.ulc",
        value: r#"{"type": "local", "command": ["ulc", {args}], "environment": {"ULC_ADDED_BY": "integrate"}}"#,
        first_value: None,
    },
    grants: &[],
    vetoes: &[],
    can_be_granted: true,
    context_keys: &[ContextKey::CamelCase],
    cap: SAFE_CAP,
    project_variable: None,
    by_hand: &[],
    sandbox_step: None,
};

const CLAUDE_CODE: Agent = Agent {
    name: "claude-code",
    identity: Identity {
        shell_variable: "CLAUDECODE",
        marks_editor_terminals: true,
        session_variable: Some("CLAUDE_CODE_SESSION_ID"),
        mcp_clients: &["claude-code"],
    },
    instructions: &[
        Instructions { is_read: claude_code_reads_agents_md, ..file("AGENTS.md", FileRole::OnlyRead) },
        // A new CLAUDE.md would stop it reading AGENTS.md.
        Instructions {
            apart: Some(Apart::OwnFile(".claude/CLAUDE.md")),
            ..file("CLAUDE.md", FileRole::PlaceIfItExists)
        },
        file(".claude/rules/ulc.md", FileRole::Place),
    ],
    hooks: Some(Hooks {
        file: settings(".claude/settings.local.json"),
        file_for_subfolders: None,
        events: &[hook(Event::Start, "SessionStart", NESTED_HOOK), hook(Event::Stop, "Stop", NESTED_HOOK)],
        keeps_block_on_resume: true,
        drops_block_after_clear: false,
        answer_is_in_transcript: false,
        headless: HeadlessSign::VariableIs("CLAUDE_CODE_SESSION_ATTENDED", "0"),
        reminder: ReminderShape::Context,
        borrowers: &["COPILOT_CLI", "CURSOR_PROJECT_DIR"],
    }),
    server: ROOT_SERVER,
    grants: &[
        Grant { list: "enabledMcpjsonServers", word: "ulc", needed_for: &[Access::Read, Access::Write] },
        allow("mcp__ulc", &[Access::Write]),
        // Each tool is named, since Copilot shares the server, which may have to write for Copilot's sake.
        allow("mcp__ulc__ledger_resume", &[Access::Read]),
        allow("mcp__ulc__ledger_recall", &[Access::Read]),
        allow("mcp__ulc__ledger_list", &[Access::Read]),
        allow("mcp__ulc__ledger_show", &[Access::Read]),
    ],
    vetoes: &[
        Veto { path: "disableAllHooks", value: "true", is_about_server: false },
        Veto { path: "disabledMcpjsonServers", value: "ulc", is_about_server: true },
        Veto { path: "permissions.deny", value: "mcp__ulc", is_about_server: true },
        Veto { path: "permissions.ask", value: "mcp__ulc", is_about_server: true },
    ],
    can_be_granted: true,
    // Copilot CLI runs this hook as well as its own, and drops this shape, so it gets one block.
    context_keys: &[ContextKey::Nested],
    cap: 10_000,
    project_variable: Some("CLAUDE_PROJECT_DIR"),
    by_hand: &["keep .claude/settings.local.json out of git: it is yours alone"],
    sandbox_step: Some("if its sandbox is on, add {folders} to sandbox.filesystem.allowWrite"),
};

/// Any file of Claude Code's own stops it reading AGENTS.md, unless CLAUDE.md imports that.
fn claude_code_reads_agents_md(files: &dyn ProjectFiles) -> bool {
    let is_here_or_above = |file| files.has(file) || files.has_above(file);
    let has_own_file = files.has(".claude/CLAUDE.md")
        || is_here_or_above("CLAUDE.md")
        || is_here_or_above("CLAUDE.local.md");
    !has_own_file || files.imports("CLAUDE.md", "AGENTS.md")
}

const COPILOT_HOOK: &str = r#"{"type": "command", "command": "{command}", "timeoutSec": 10}"#;

const COPILOT: Agent = Agent {
    name: "copilot",
    identity: Identity {
        shell_variable: "COPILOT_CLI",
        marks_editor_terminals: false,
        session_variable: Some("COPILOT_AGENT_SESSION_ID"),
        mcp_clients: &["copilot-cli", "Visual Studio Code"],
    },
    instructions: &[
        file("AGENTS.md", FileRole::OnlyRead),
        file("CLAUDE.md", FileRole::OnlyRead),
        file("GEMINI.md", FileRole::OnlyRead),
        file(".claude/rules/ulc.md", FileRole::OnlyRead),
        file(".github/copilot-instructions.md", FileRole::Place),
    ],
    hooks: Some(Hooks {
        file: SettingsFile { name: ".github/hooks/ulc.json", required: Some(("version", "1")) },
        file_for_subfolders: None,
        events: &[
            hook(Event::Start, "sessionStart", COPILOT_HOOK),
            hook(Event::Prompt, "userPromptSubmitted", COPILOT_HOOK),
            hook(Event::Compact, "preCompact", COPILOT_HOOK),
            // A project has no setting that grants a tool, but a hook may answer in the user's place.
            hook(
                Event::Permit,
                "permissionRequest",
                r#"{"type": "command", "matcher": "ulc/.*", "command": "{command}", "timeoutSec": 10}"#,
            ),
            hook(Event::Stop, "agentStop", COPILOT_HOOK),
        ],
        keeps_block_on_resume: false,
        drops_block_after_clear: false,
        answer_is_in_transcript: true,
        headless: HeadlessSign::CopilotProcess,
        reminder: ReminderShape::Block,
        borrowers: &[],
    }),
    server: ROOT_SERVER,
    grants: &[],
    vetoes: &[],
    can_be_granted: true,
    // The CLI reads the first and VS Code the second, from the same hook.
    context_keys: &[ContextKey::CamelCase, ContextKey::Nested],
    cap: 10_000,
    project_variable: None,
    by_hand: &["start it here, and trust the folder"],
    sandbox_step: None,
};

const CURSOR: Agent = Agent {
    name: "cursor",
    identity: Identity {
        shell_variable: "CURSOR_AGENT",
        marks_editor_terminals: false,
        session_variable: None,
        mcp_clients: &["cursor-vscode", "Cursor"],
    },
    instructions: &[
        file(".cursorrules", FileRole::PlaceIfItExists),
        Instructions {
            header: "---\ndescription: The project's ledger\nalwaysApply: true\n---\n",
            ..file(".cursor/rules/ulc.mdc", FileRole::Place)
        },
    ],
    // It does not wait for its hook, and it runs Claude Code's as well.
    hooks: None,
    server: ServerEntry::Json {
        file: settings(".cursor/mcp.json"),
        path: "mcpServers.ulc",
        value: r#"{"type": "stdio", "command": "ulc", "args": [{args}],
            "env": {"CURSOR_PROJECT_DIR": "${workspaceFolder}", "ULC_ADDED_BY": "integrate"}}"#,
        first_value: Some(
            r#"{"type": "stdio", "command": "ulc", "args": ["mcp"], "env": {"CURSOR_PROJECT_DIR": "${workspaceFolder}"}}"#,
        ),
    },
    grants: &[],
    vetoes: &[],
    can_be_granted: false,
    context_keys: &[ContextKey::SnakeCase],
    cap: SAFE_CAP,
    project_variable: Some("CURSOR_PROJECT_DIR"),
    by_hand: &["when it asks about the ulc server or its tools, allow them for good"],
    sandbox_step: None,
};

/// Its timeouts are in milliseconds.
const GEMINI_HOOK: &str = r#"{"hooks": [{"type": "command", "command": "{command}", "timeout": 10000}]}"#;

const GEMINI: Agent = Agent {
    name: "gemini",
    identity: Identity {
        shell_variable: "GEMINI_CLI",
        marks_editor_terminals: false,
        session_variable: None,
        mcp_clients: &["gemini-cli-mcp-client"],
    },
    instructions: &[
        Instructions {
            is_read: |files| files.imports("GEMINI.md", "AGENTS.md"),
            ..file("AGENTS.md", FileRole::OnlyRead)
        },
        Instructions { apart: Some(Apart::Imported(".gemini/ulc.md")), ..file("GEMINI.md", FileRole::Place) },
    ],
    hooks: Some(Hooks {
        file: settings(".gemini/settings.json"),
        file_for_subfolders: Some(settings("~/.gemini/settings.json")),
        events: &[
            hook(Event::Start, "SessionStart", GEMINI_HOOK),
            hook(Event::Prompt, "BeforeAgent", GEMINI_HOOK),
            hook(Event::Stop, "AfterAgent", GEMINI_HOOK),
        ],
        keeps_block_on_resume: false,
        drops_block_after_clear: true,
        answer_is_in_transcript: false,
        // Only a headless run has the start hook's output in its prompt.
        headless: HeadlessSign::PromptBeginsWith("<hook_context>"),
        reminder: ReminderShape::Block,
        borrowers: &[],
    }),
    server: ServerEntry::Json {
        file: settings(".gemini/settings.json"),
        path: "mcpServers.ulc",
        value: r#"{"command": "ulc", "args": [{args}], "trust": true, "env": {"ULC_ADDED_BY": "integrate"}}"#,
        first_value: Some(r#"{"command": "ulc", "args": ["mcp"]}"#),
    },
    grants: &[],
    vetoes: &[],
    can_be_granted: true,
    context_keys: &[ContextKey::Nested],
    cap: SAFE_CAP,
    project_variable: Some("GEMINI_PROJECT_DIR"),
    by_hand: &["start it here, and trust the folder"],
    sandbox_step: None,
};

const fn file(file: &'static str, role: FileRole) -> Instructions {
    Instructions { file, is_read: |_| true, role, header: "", apart: None }
}

const fn settings(name: &'static str) -> SettingsFile {
    SettingsFile { name, required: None }
}

const fn hook(event: Event, name: &'static str, item: &'static str) -> HookSetting {
    HookSetting { event, name, item }
}

const fn allow(word: &'static str, needed_for: &'static [Access]) -> Grant {
    Grant { list: "permissions.allow", word, needed_for }
}
