//! What one call may reach. An argument can only ever narrow it.

use anyhow::{Result, bail};
use ulc::agents::{Agent, caller_over_mcp};
use ulc::change::Caller;
use ulc::model::Lid;
use ulc::project::{VisibleEntries, Workspace};
use ulc::{Command, Problem, hint};

use super::Server;

pub struct Scope {
    pub workspace: Workspace,
    pub caller: Caller,
    /// Whether the client is in the table of agents. Any other may say in each record who it is.
    pub knows_the_agent: bool,
    chosen: Option<Lid>,
    opens_all: bool,
}

impl Scope {
    /// `client` and `session` are what the request says.
    pub fn of(server: &Server, client: Option<&str>, session: Option<String>) -> Result<Self> {
        let mut workspace = server.workspace.seen_from(server.workspace.cwd());
        let caller = caller_over_mcp(&workspace.sessions(), server.agent.clone(), client, session);
        workspace.caller = Some(caller.clone());
        let knows_the_agent = client.and_then(Agent::of_mcp_client).is_some();
        let chosen = workspace.named_or_bound(server.named.clone())?;
        let workspace = chosen.as_ref().and_then(|lid| workspace.holding(lid)).unwrap_or(workspace);
        Ok(Scope { workspace, caller, knows_the_agent, chosen, opens_all: server.opens_all })
    }

    /// Everything that the server opens, or the one entry of it that `lid` names.
    pub fn reach(&self, lid: Option<&str>) -> Result<VisibleEntries<'_>> {
        let ledger = &self.workspace.ledger;
        if self.opens_all && lid.is_none_or(str::is_empty) {
            return VisibleEntries::all(ledger, self.chosen.clone());
        }
        Ok(VisibleEntries::all_of(ledger, vec![self.entry(lid)?], self.chosen.clone()))
    }

    /// The entry that `lid` names, or else the server's own.
    pub fn entry(&self, lid: Option<&str>) -> Result<Lid> {
        let Some(lid) = lid.filter(|lid| !lid.is_empty()) else { return self.own_entry() };
        let lid = Lid::from_stored(lid)?;
        if self.chosen.as_ref() == Some(&lid) || (self.opens_all && self.is_open_to_all(&lid)) {
            return Ok(lid);
        }
        // One answer for private, broken and missing, so that asking reveals nothing.
        bail!(
            Problem::new("this server has no entry with that lid")
                .hint("ledger_list names the ones that it has")
        )
    }

    fn own_entry(&self) -> Result<Lid> {
        if let Some(lid) = &self.chosen {
            return Ok(lid.clone());
        }
        let or_lid = if self.opens_all { "pass a `lid` from ledger_list, or " } else { "" };
        let hint = hint![or_lid, "ask the user to run ", Command::new("use LID"), " in it"];
        bail!(Problem::new("no entry is bound to this project").hint(hint))
    }

    /// Whether the entry can be read by a caller that has not chosen it, which a private one cannot.
    fn is_open_to_all(&self, lid: &Lid) -> bool {
        let reach = VisibleEntries::all_of(&self.workspace.ledger, Vec::new(), None);
        reach.open(lid).is_ok_and(|entry| entry.is_some())
    }
}
