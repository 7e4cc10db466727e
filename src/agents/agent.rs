//! The shape of a row in the table of agents.

use std::path::Path;

use super::AGENTS;
use crate::text::{self, Limit};

pub struct Agent {
    pub name: &'static str,
    pub(super) identity: Identity,
    /// The files that it takes instructions from. The passage goes into the first that can be a place for it.
    pub(super) instructions: &'static [Instructions],
    pub(super) hooks: Option<Hooks>,
    pub(super) server: ServerEntry,
    /// What its settings need besides the server's own entry, for the tools to run without a prompt.
    pub(super) grants: &'static [Grant],
    /// Settings of the user's that would undo the set-up.
    pub(super) vetoes: &'static [Veto],
    /// Whether a project can let its tools run without a prompt at all.
    pub(super) can_be_granted: bool,
    /// The keys under which it reads context from a hook.
    pub(super) context_keys: &'static [ContextKey],
    /// The most bytes that it takes from a hook. A limit in UTF-16 units is safe to use as it is, since no text
    /// has fewer bytes than those.
    pub(super) cap: usize,
    /// Names the project for hooks and servers, which may be started somewhere else.
    pub project_variable: Option<&'static str>,
    /// Steps that only the user can take.
    pub(super) by_hand: &'static [&'static str],
    /// The step that lets `ulc add` out of its sandbox. `{folders}` stands for the folders that ulc writes to.
    pub(super) sandbox_step: Option<&'static str>,
}

/// What an agent may do over MCP.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Access {
    None,
    Read,
    Write,
}

/// The signs by which ulc knows that this agent is the one calling.
pub(super) struct Identity {
    /// A variable that it sets for the commands that it runs.
    pub shell_variable: &'static str,
    /// Whether its editor extension may set that variable in the person's own terminal too.
    pub marks_editor_terminals: bool,
    pub session_variable: Option<&'static str>,
    /// The names that it gives to an MCP server.
    pub mcp_clients: &'static [&'static str],
}

/// A file that an agent may take instructions from.
pub(super) struct Instructions {
    pub file: &'static str,
    /// Whether the agent reads this file, given which other files the project has.
    pub is_read: fn(&dyn ProjectFiles) -> bool,
    pub role: FileRole,
    /// What a new file needs before the passage.
    pub header: &'static str,
    /// Where the passage goes instead, if another agent would otherwise get it twice.
    pub apart: Option<Apart>,
}

/// What decides which of a project's files an agent reads.
pub(super) trait ProjectFiles {
    fn has(&self, file: &str) -> bool;
    /// Whether a folder above the project has it.
    fn has_above(&self, file: &str) -> bool;
    /// Whether `file` has the line `@other`.
    fn imports(&self, file: &'static str, other: &str) -> bool;
}

/// Whether a file of instructions can be the place for an agent's passage.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum FileRole {
    /// Another agent's file, which this one reads too.
    OnlyRead,
    PlaceIfItExists,
    Place,
}

/// A place for the passage where no other agent sees it.
#[derive(Clone, Copy)]
pub(super) enum Apart {
    /// A file that only this agent reads.
    OwnFile(&'static str),
    /// A file that the usual one imports, since only this agent follows the import.
    Imported(&'static str),
}

/// An agent's JSON settings. A name that starts with `~/` is in the home folder.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct SettingsFile {
    pub name: &'static str,
    /// A key and its JSON value that the agent wants in any such file.
    pub required: Option<(&'static str, &'static str)>,
}

pub(super) struct Hooks {
    pub file: SettingsFile,
    /// For an agent that reads the project's settings only when it is started at the top.
    pub file_for_subfolders: Option<SettingsFile>,
    pub events: &'static [HookSetting],
    /// Whether a resumed conversation still has the block that it began with.
    pub keeps_block_on_resume: bool,
    /// Whether it throws away what the start hook prints after the user clears the conversation.
    pub drops_block_after_clear: bool,
    /// Whether the hook at the end of a turn is not given the answer.
    pub answer_is_in_transcript: bool,
    pub headless: HeadlessSign,
    pub reminder: ReminderShape,
    /// Variables of other agents that run these hooks too.
    pub borrowers: &'static [&'static str],
}

#[derive(PartialEq)]
pub(super) struct HookSetting {
    pub event: Event,
    /// The agent's name for the event.
    pub name: &'static str,
    /// JSON, in which `{command}` stands for the command.
    pub item: &'static str,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Event {
    Start,
    /// The user has sent a prompt.
    Prompt,
    /// The conversation is about to be compacted.
    Compact,
    /// A turn has ended.
    Stop,
    /// The agent is about to ask the user whether it may use a tool.
    Permit,
}

/// How a hook can tell that a script, and no person, is waiting for the answer.
pub(super) enum HeadlessSign {
    VariableIs(&'static str, &'static str),
    CodexTranscript,
    PromptBeginsWith(&'static str),
    CopilotProcess,
}

#[derive(PartialEq)]
pub(super) enum ReminderShape {
    /// Claude Code shows a `block` as a problem, and this as a plain message.
    Context,
    /// The hook refuses to let the agent stop, and gives the reminder as its reason.
    Block,
    /// The answer before it is folded away, so the agent is asked to give it again.
    BlockThatHidesTheAnswer,
}

/// The entry that starts `ulc mcp`, as an agent's settings have it.
#[derive(PartialEq)]
pub(super) enum ServerEntry {
    Json {
        file: SettingsFile,
        /// The dotted path of the entry.
        path: &'static str,
        /// JSON, in which `{args}` stands for ulc's arguments.
        value: &'static str,
        /// What release 1.0.0 wrote there.
        first_value: Option<&'static str>,
    },
    Toml {
        file: &'static str,
        /// The table `mcp_servers.ulc`, with `{args}` as above.
        table: &'static str,
    },
}

/// A word that lets tools run without a prompt. It goes in a list of the settings file that has the hooks.
#[derive(PartialEq)]
pub(super) struct Grant {
    pub list: &'static str,
    pub word: &'static str,
    pub needed_for: &'static [Access],
}

/// A setting that turns off the hooks or the server: a value, or a word in a list, in the file that has the hooks.
pub(super) struct Veto {
    pub path: &'static str,
    pub value: &'static str,
    pub is_about_server: bool,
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

impl Agent {
    pub fn named(name: &str) -> Option<&'static Agent> {
        AGENTS.iter().find(|agent| agent.name == name)
    }

    pub(super) fn start_command(&self) -> String {
        format!("ulc wake --hook {}", self.name)
    }

    pub(super) fn has_hooks_in(&self, dir: &Path) -> bool {
        let Some(hooks) = &self.hooks else { return false };
        let settings = text::read_file(&dir.join(hooks.file.name), Limit::FOREIGN_FILE);
        settings.is_ok_and(|file| file.text.contains(&self.start_command()))
    }

    /// The command for a hook. That for the end of a turn states `access`, so that its reminder can name the
    /// tools that there are, and `--check` can tell that a server was not wanted.
    pub(super) fn command(&self, event: Event, access: Access) -> String {
        let command = format!("ulc hook {} {}", self.name, event.word());
        match event {
            Event::Start => self.start_command(),
            Event::Stop if access != Access::Write => format!("{command} --tools {}", access.word()),
            _ => command,
        }
    }

    pub(super) fn command_for_subfolders(&self, event: Event) -> String {
        format!("ulc hook {} {} --in-subfolder", self.name, event.word())
    }
}

impl PartialEq for Agent {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Access {
    pub const ALL: [Access; 3] = [Access::None, Access::Read, Access::Write];

    pub fn word(self) -> &'static str {
        match self {
            Access::None => "none",
            Access::Read => "read",
            Access::Write => "write",
        }
    }

    pub fn of_word(word: &str) -> Option<Self> {
        Access::ALL.into_iter().find(|access| access.word() == word)
    }
}

impl Event {
    pub const ALL: [Event; 5] = [Event::Start, Event::Prompt, Event::Compact, Event::Stop, Event::Permit];

    pub fn word(self) -> &'static str {
        match self {
            Event::Start => "start",
            Event::Prompt => "prompt",
            Event::Compact => "compact",
            Event::Stop => "stop",
            Event::Permit => "permit",
        }
    }

    pub fn of_word(word: &str) -> Option<Self> {
        Event::ALL.into_iter().find(|event| event.word() == word)
    }
}

impl Hooks {
    pub fn setting(&self, event: Event) -> Option<&'static HookSetting> {
        self.events.iter().find(|setting| setting.event == event)
    }
}

impl ServerEntry {
    pub fn file(&self) -> &'static str {
        match self {
            ServerEntry::Json { file, .. } => file.name,
            ServerEntry::Toml { file, .. } => file,
        }
    }
}
