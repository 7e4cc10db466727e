//! `ulc hook`: answering an event in a coding agent's session.

use std::io::IsTerminal;
use std::sync::mpsc;
use std::time::Duration;

use anyhow::Result;
use ulc::Problem;
use ulc::agents::{self, Access, Agent, Event, Hook, HookInput};
use ulc::model::Lid;
use ulc::project::Workspace;
use ulc::text::Redactor;
use ulc::wake::{Request, wake};

use crate::cli::context::read_stdin;
use crate::cli::{Context, args, ui};

#[derive(clap::Args)]
#[command(
    after_help = "You need not run this yourself: `ulc integrate` sets agents up to run it. It reads the agent's JSON \
on stdin. It prints nothing in a directory that is not bound to an entry, and exits 0 even if the entry cannot be read.

Examples:
  ulc hook codex stop"
)]
pub struct Args {
    /// The agent that runs it
    #[arg(value_parser = args::agent())]
    agent: &'static Agent,

    /// What has happened in the session
    #[arg(value_parser = args::one_of(Event::ALL.map(Event::word), Event::of_word))]
    event: Event,

    /// Which MCP tools the agent has, so that a reminder can tell it how to record
    #[arg(long, default_value = "write", value_parser = args::one_of(Access::ALL.map(Access::word), Access::of_word))]
    tools: Access,

    /// Answer only if the agent was started in a subfolder, where it does not run the project's own hooks
    #[arg(long, conflicts_with = "tools")]
    in_subfolder: bool,
}

/// An agent writes its input at once. A script that only wants the block may hold stdin open, and write nothing.
const WAIT_FOR_INPUT: Duration = Duration::from_millis(250);

impl Args {
    pub fn run(self, context: &Context) -> Result<()> {
        let input = HookInput::parse(read_stdin().unwrap_or_default());
        self.answer(context, &input, None, Request::default());
        Ok(())
    }

    /// Answers for `ulc wake --hook`, which can name the entry and shape the block.
    pub fn answer_for_wake(context: &Context, agent: &'static Agent, flag: Option<Lid>, request: Request) {
        let (sender, receiver) = mpsc::channel();
        if std::io::stdin().is_terminal() {
            drop(sender);
        } else {
            std::thread::spawn(move || sender.send(read_stdin().unwrap_or_default()));
        }
        let input = HookInput::parse(receiver.recv_timeout(WAIT_FOR_INPUT).unwrap_or_default());
        let args = Args { agent, event: Event::Start, tools: Access::Write, in_subfolder: false };
        args.answer(context, &input, flag, request);
    }

    /// Never fails, since that could stop the agent.
    fn answer(&self, context: &Context, input: &HookInput, flag: Option<Lid>, request: Request) {
        let workspace = context.agents_workspace(self.agent.project_variable);
        let output = match context.named(flag).and_then(|named| workspace.named_or_bound(named)) {
            Ok(Some(lid)) => {
                let workspace = workspace.holding(&lid).unwrap_or(workspace);
                self.answer_for(&workspace, &lid, input, request)
            }
            Err(error) if self.event == Event::Start && !self.in_subfolder => {
                Some(agents::context_at_start(self.agent, &in_place_of_block(error)))
            }
            Ok(None) | Err(_) => None,
        };
        _ = ui::print(&output.unwrap_or_default());
    }

    fn answer_for(
        &self,
        workspace: &Workspace,
        lid: &Lid,
        input: &HookInput,
        request: Request,
    ) -> Option<String> {
        let hook = Hook { agent: self.agent, input, workspace, lid };
        if self.in_subfolder && !hook.stands_in_for_the_projects() {
            return None;
        }
        let request =
            Request { cap: Some(hook.cap()), with_docs: false, session: input.session.clone(), ..request };
        let block = || match wake(workspace, lid, &request) {
            Ok(block) => {
                ui::warn_all(&block.warnings);
                block.text
            }
            Err(error) => in_place_of_block(error),
        };
        match self.event {
            Event::Start => hook.on_start(block),
            Event::Prompt => hook.on_prompt(block),
            Event::Compact => {
                hook.on_compact();
                None
            }
            // The project's server is not started in a subfolder either.
            Event::Stop if self.in_subfolder => hook.on_stop(Access::None),
            Event::Stop => hook.on_stop(self.tools),
            Event::Permit => agents::permit(input),
        }
    }
}

fn in_place_of_block(error: anyhow::Error) -> String {
    let cause = Redactor::default().one_line(&Problem::from(error).to_string(), 1000, "the error");
    format!("The project's ulc context block could not be read, so it is missing: {cause}")
}
