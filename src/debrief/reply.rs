//! A chat's answer to the prompt, as operations. It can do only what its keys say, and all of it or nothing.

use anyhow::Result;

use super::changes::{operations_in, plain_text};
use super::request::AFTER_EXAMPLE;
use super::{KEY, extract};
use crate::change::{Operation, Patch};
use crate::json::{Document, Kind, Node, Value};
use crate::model::Lid;
use crate::text::Redactor;
use crate::{Command, Problem, hint};

const KEYS: [&str; 10] = [
    "lid",
    "summary",
    "retire",
    "records",
    "add_notes",
    "remove_notes",
    "add_goals",
    "remove_goals",
    "add_constraints",
    "remove_constraints",
];

/// Begins the message that asks a chat to try again, so what came before it is withdrawn.
const REFUSAL: &str = "I could not use that update";

pub struct Reply {
    pub lid: Lid,
    /// Each with its number in the preview.
    changes: Vec<(usize, Operation)>,
}

impl Reply {
    pub fn is_in(text: &str) -> bool {
        extract::objects(text).next().is_some()
    }

    /// `agent` is for the records that name none.
    pub fn find_in(pasted: &str, agent: &str) -> Result<Self, Problem> {
        let mut objects: Vec<_> = extract::objects(pasted).collect();
        let Some(last) = objects.last() else {
            if pasted.contains("CONTEXT_BLOCK_START") || pasted.contains("<context_block") {
                let hint = hint![
                    "run ",
                    Command::new("debrief"),
                    ", give the chat what it prints, and pipe in the chat's reply"
                ];
                return Err(Problem::new("this is a context block, not a chat's reply").hint(hint));
            }
            return Err(for_chat(Problem::new(format!("there is no {{\"{KEY}\": …}} object in the reply"))));
        };
        let words_after: Vec<_> = last.after.split_whitespace().take(20).collect();
        if words_after.join(" ").contains(AFTER_EXAMPLE) {
            let hint = "paste it into the chat, then copy the chat's reply and pipe that in";
            return Err(Problem::new("this is the debrief prompt, not a chat's reply").hint(hint));
        }
        let refused = objects[..objects.len() - 1].iter().rposition(|it| it.after.contains(REFUSAL));
        objects.drain(..refused.map_or(0, |at| at + 1));
        Reply::only_one_among(objects.into_iter().map(|found| found.json), agent).map_err(for_chat)
    }

    /// Of two objects with changes, the first may be a draft that the chat withdrew or half of what it meant.
    /// Only the chat knows which.
    fn only_one_among(objects: impl Iterator<Item = String>, agent: &str) -> Result<Self, Problem> {
        let (mut with_changes, mut without): (Option<(Reply, Value)>, _) = (None, None);
        for json in objects {
            // Such as `{"ulc_update": {"lid": …}}`, in our own request to try again.
            let is_quoted_form = (json.contains('…') || json.contains("..."))
                && !KEYS.iter().any(|key| *key != "lid" && json.contains(key));
            let read =
                |document: Document| Ok((Reply::read(document.root(), agent)?, Value::of(&document.root())));
            match Document::parse(json, "the reply").and_then(read) {
                Ok((reply, _)) if reply.changes.is_empty() => without = Some(Ok(reply)),
                Ok((_, value)) if with_changes.as_ref().is_some_and(|(_, earlier)| *earlier != value) => {
                    return Err(Problem::new(format!(
                        "it has more than one `{KEY}` object with changes, where one has to hold them all"
                    )));
                }
                Ok(reply) => with_changes = Some(reply),
                Err(problem) if is_quoted_form => without = Some(Err(problem)),
                Err(problem) => return Err(problem),
            }
        }
        with_changes.map(|(reply, _)| Ok(reply)).or(without).expect("there is an object")
    }

    fn read(root: Node, agent: &str) -> Result<Self, Problem> {
        let update = root.get(KEY).filter(|update| update.kind() == Kind::Object);
        let update = update.ok_or_else(|| Problem::new(format!("`{KEY}` should be an object")))?;
        if let Some(stray) = root.members().find(|member| member.key() != KEY) {
            return Err(Problem::new(format!("`{}` is outside the `{KEY}` object", stray.key())));
        }
        if let Some(unknown) = update.members().find(|member| !KEYS.contains(&&*member.key())) {
            return Err(Problem::new(format!(
                "`{}` is not one of the keys {}",
                unknown.key(),
                KEYS.join(", ")
            )));
        }
        let lid = update.get("lid").map(|lid| plain_text(lid, "lid")).transpose()?.flatten();
        let lid = Lid::from_stored(lid.ok_or_else(|| Problem::new("`lid` is missing"))?.trim())?;
        Ok(Reply { lid, changes: (1..).zip(operations_in(update, agent)?).collect() })
    }

    pub fn apply(&self, patch: &mut Patch) -> Result<()> {
        let operations = self.changes.iter().map(|(_, operation)| operation.clone()).collect();
        Ok(patch.apply_all(operations).map_err(|error| for_chat(error.into()))?)
    }

    /// The number of the change that is applied at `position`.
    pub fn number_of(&self, position: usize) -> usize {
        self.changes[position].0
    }

    pub fn drop_changes(&mut self, numbers: &[usize]) {
        self.changes.retain(|(number, _)| !numbers.contains(number));
    }
}

/// Adds a hint that the person can hand straight back to the chat.
fn for_chat(problem: Problem) -> Problem {
    let near = problem
        .place
        .as_ref()
        .and_then(|place| place.excerpt.as_ref())
        .map(|at| format!(", near `{}{}{}`", at.before.trim_start(), at.marked, at.after));
    let choices = problem.hint.as_ref().filter(|hint| hint.lists_choices()).map(|hint| format!("; {hint}"));
    let cause: String = [Some(&problem.message), near.as_ref(), choices.as_ref()]
        .into_iter()
        .flatten()
        .map(String::as_str)
        .collect();
    // Cleaning respells the key, and the chat must see one spelling.
    let cause = Redactor::default().one_line(&cause, 400, "").replace("ulc-update", KEY);
    let request = format!(
        "{REFUSAL}: {cause}. Please send it again, whole and corrected, \
         as one JSON code block of the form {{\"{KEY}\": {{\"lid\": …}}}}."
    );
    problem.hint(format!("nothing was changed; paste this to the chat:\n{request}"))
}
