//! What one call may reach. An argument can only ever narrow it.

use anyhow::{Result, bail};
use ulc::agents::{Agent, caller_over_mcp};
use ulc::change::Caller;
use ulc::model::Lid;
use ulc::project::{Reach, Workspace};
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
    pub fn reach(&self, lid: Option<&str>) -> Result<Reach<'_>> {
        let ledger = &self.workspace.ledger;
        match lid.filter(|lid| !lid.is_empty()) {
            None if self.opens_all => Reach::all(ledger, self.chosen.clone()),
            lid => Ok(Reach::all_of(ledger, vec![self.entry(lid)?], self.chosen.clone())),
        }
    }

    /// The entry that `lid` names, or else the server's own.
    pub fn entry(&self, lid: Option<&str>) -> Result<Lid> {
        let ledger = &self.workspace.ledger;
        let Some(lid) = lid.filter(|lid| !lid.is_empty()) else {
            let or_lid = if self.opens_all { "pass a `lid` from ledger_list, or " } else { "" };
            let unbound = Problem::new("no entry is bound to this project").hint(hint![
                or_lid,
                "ask the user to run ",
                Command::new("use LID"),
                " in it"
            ]);
            return Ok(self.chosen.clone().ok_or(unbound)?);
        };
        let lid = Lid::from_stored(lid)?;
        let is_open =
            || Reach::all_of(ledger, Vec::new(), None).open(&lid).is_ok_and(|entry| entry.is_some());
        // One answer for private, broken and missing, so that asking reveals nothing.
        if self.chosen.as_ref() != Some(&lid) && !(self.opens_all && is_open()) {
            bail!(
                Problem::new("this server has no entry with that lid")
                    .hint("ledger_list names the ones that it has")
            );
        }
        Ok(lid)
    }
}
