//! An entry's lists of plain text: goals, constraints, instructions, grounding docs and notes.

use std::borrow::Cow;

use super::Severity;
use crate::json::Node;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum List {
    Goals,
    Constraints,
    Instructions,
    Grounding,
    Notes,
}

impl List {
    pub const ALL: [List; 5] =
        [List::Goals, List::Constraints, List::Instructions, List::Grounding, List::Notes];

    /// The lists whose items say something. A grounding doc's path does not.
    pub const OF_STATEMENTS: [List; 4] = [List::Goals, List::Constraints, List::Instructions, List::Notes];

    /// The list of statements that has this [noun](Self::noun).
    pub fn of_statements_called(noun: &str) -> Option<List> {
        List::OF_STATEMENTS.into_iter().find(|list| list.noun() == noun)
    }

    /// Whether the item is a goal that was ticked off by hand, as `{"text": …, "done": true}`.
    pub fn has_ticked_off(self, item: Node) -> bool {
        self == List::Goals && item.get("done").and_then(Node::flag) == Some(true)
    }

    pub fn path(self) -> &'static str {
        match self {
            List::Goals => "goals",
            List::Constraints => "constraints",
            List::Instructions => "instructions",
            List::Grounding => "grounding",
            List::Notes => "last_state.notes",
        }
    }

    pub fn noun(self) -> &'static str {
        match self {
            List::Goals => "goal",
            List::Constraints => "constraint",
            List::Instructions => "instruction",
            List::Grounding => "grounding doc",
            List::Notes => "note",
        }
    }
}

pub struct Constraint<'a> {
    pub text: Cow<'a, str>,
    pub severity: Option<Severity>,
}

impl<'a> Constraint<'a> {
    pub fn read(node: Node<'a>) -> Option<Self> {
        Some(Constraint { text: node.text()?, severity: Severity::of(node) })
    }
}
