//! A chat's answer to the prompt, as operations. It can do only what its keys say, and all of it or nothing.

use anyhow::Result;

use super::changes::{operations_in, plain_text};
use super::extract::UpdateObject;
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
        let Some((last, earlier)) = objects.split_last() else { return Err(no_object_in(pasted)) };
        if is_example_in_prompt(last) {
            let hint = "paste it into the chat, then copy the chat's reply and pipe that in";
            return Err(Problem::new("this is the debrief prompt, not a chat's reply").hint(hint));
        }
        if let Some(last_refused) = earlier.iter().rposition(|object| object.after.contains(REFUSAL)) {
            objects.drain(..=last_refused);
        }
        Reply::only_one_among(objects, agent).map_err(for_chat)
    }

    /// Of two objects with changes, the first may be a draft that the chat withdrew or half of what it meant.
    /// Only the chat knows which, so that is an error.
    fn only_one_among(objects: Vec<UpdateObject>, agent: &str) -> Result<Self, Problem> {
        let mut with_changes: Option<(Reply, Value)> = None;
        // The result if no object has changes.
        let mut fallback = None;
        for UpdateObject { json, .. } in objects {
            let is_quoted_form = only_quotes_the_form(&json);
            let (reply, value) = match Reply::parse(json, agent) {
                Ok(parsed) => parsed,
                Err(problem) if is_quoted_form => {
                    fallback = Some(Err(problem));
                    continue;
                }
                Err(problem) => return Err(problem),
            };
            if reply.changes.is_empty() {
                fallback = Some(Ok(reply));
            } else if with_changes.as_ref().is_some_and(|(_, earlier)| *earlier != value) {
                return Err(Problem::new(format!(
                    "it has more than one `{KEY}` object with changes, where one has to hold them all"
                )));
            } else {
                with_changes = Some((reply, value));
            }
        }
        match with_changes {
            Some((reply, _)) => Ok(reply),
            None => fallback.expect("there is an object"),
        }
    }

    /// Also returns the object as a value, by which a repetition of it is known.
    fn parse(json: String, agent: &str) -> Result<(Self, Value), Problem> {
        let document = Document::parse(json, "the reply")?;
        Ok((Reply::read(document.root(), agent)?, Value::of(&document.root())))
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
        let lid = match update.get("lid") {
            Some(lid) => plain_text(lid, "lid")?,
            None => None,
        };
        let Some(lid) = lid else { return Err(Problem::new("`lid` is missing")) };
        let lid = Lid::from_stored(lid.trim())?;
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

fn no_object_in(pasted: &str) -> Problem {
    if pasted.contains("CONTEXT_BLOCK_START") || pasted.contains("<context_block") {
        let hint = hint![
            "run ",
            Command::new("debrief"),
            ", give the chat what it prints, and pipe in the chat's reply"
        ];
        return Problem::new("this is a context block, not a chat's reply").hint(hint);
    }
    for_chat(Problem::new(format!("there is no {{\"{KEY}\": …}} object in the reply")))
}

/// The words are compared without their spacing, since a page may have wrapped the lines.
fn is_example_in_prompt(object: &UpdateObject) -> bool {
    let words_after: Vec<_> = object.after.split_whitespace().take(20).collect();
    words_after.join(" ").contains(AFTER_EXAMPLE)
}

/// Whether `json` is like `{"ulc_update": {"lid": …}}`, which is in our own request to try again.
fn only_quotes_the_form(json: &str) -> bool {
    let has_ellipsis = json.contains('…') || json.contains("...");
    let has_changes = KEYS.iter().any(|key| *key != "lid" && json.contains(key));
    has_ellipsis && !has_changes
}

/// Adds a hint that the person can hand straight back to the chat.
fn for_chat(problem: Problem) -> Problem {
    let mut cause = problem.message.clone();
    if let Some(place) = &problem.place
        && let Some(near) = &place.excerpt
    {
        cause += &format!(", near `{}{}{}`", near.before.trim_start(), near.marked, near.after);
    }
    if let Some(hint) = &problem.hint
        && hint.lists_choices()
    {
        cause += &format!("; {hint}");
    }
    // Cleaning respells the key, and the chat must see one spelling.
    let cause = Redactor::default().one_line(&cause, 400, "").replace("ulc-update", KEY);
    let request = format!(
        "{REFUSAL}: {cause}. Please send it again, whole and corrected, \
         as one JSON code block of the form {{\"{KEY}\": {{\"lid\": …}}}}."
    );
    problem.hint(format!("nothing was changed; paste this to the chat:\n{request}"))
}
