//! The coding agent behind a change, and what it has to leave to the person.
//!
//! No one reviews what an agent writes over MCP. These limits hold in its shell too, so that it cannot
//! get round a refusal by mistake.

use super::Operation;
use super::policy::WayOfEnding;
use crate::Problem;
use crate::model::{Item, Lid, List, ListItem, RecordType};

#[derive(Clone)]
pub struct Caller {
    /// The name that its records are put down to.
    pub agent: String,
    pub session: Option<String>,
    pub channel: Channel,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Channel {
    Mcp,
    /// Known only by the variables that an agent sets, which a person's shell can inherit.
    Shell,
}

/// The person's own aims and rules.
const PERSONS_LISTS: [List; 3] = [List::Goals, List::Constraints, List::Instructions];

impl Caller {
    /// `action` completes "an agent may not …".
    pub fn refusal(&self, action: &str) -> Problem {
        let problem = Problem::new(format!("an agent may not {action}"));
        match self.channel {
            Channel::Mcp => problem.hint("ask the user to do it"),
            Channel::Shell => problem.hint(format!(
                "this is {}'s shell, so ask the user to do it; if you are the user, put ULC_AGENT=human before the command",
                self.agent
            )),
        }
    }

    pub fn permit_entry(&self, lid: &Lid) -> Result<(), Problem> {
        if lid.is_profile() { Err(self.refusal("change the user's profile")) } else { Ok(()) }
    }

    pub(super) fn permit(&self, operation: &Operation, lid: &Lid) -> Result<(), Problem> {
        self.permit_entry(lid)?;
        match PERSONS_LISTS.into_iter().find(|list| can_take_from(operation, *list)) {
            Some(list) => Err(self.refusal_to_drop(list)),
            None => Ok(()),
        }
    }

    pub(super) fn permit_ending(&self, item: &Item, way: WayOfEnding) -> Result<(), Problem> {
        use RecordType::{Changed, Done, Handoff, Progress, Tested, Verified};
        let is_achieved = matches!(
            way,
            WayOfEnding::RetiringAsDone
                | WayOfEnding::Resolving(Done | Verified | Tested | Changed | Progress | Handoff)
        );
        match item {
            Item::InList(ListItem { list: List::Goals, .. }) if is_achieved => Ok(()),
            Item::InList(ListItem { list, .. }) if PERSONS_LISTS.contains(list) => {
                Err(self.refusal_to_drop(*list))
            }
            _ => Ok(()),
        }
    }

    fn refusal_to_drop(&self, list: List) -> Problem {
        self.refusal(match list {
            List::Goals => "drop a goal, only mark it done",
            List::Instructions => "drop an instruction",
            _ => "drop a constraint",
        })
    }
}

/// Whether `operation` removes an item of `list`, or sets or unsets any part of it.
fn can_take_from(operation: &Operation, list: List) -> bool {
    match operation {
        Operation::Remove { list: named, .. } => *named == list,
        Operation::Set { path, .. } | Operation::Unset { path } => {
            path.split('.').next() == Some(list.path())
        }
        _ => false,
    }
}
