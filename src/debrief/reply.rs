//! A chat's answer to the prompt, as operations. It can do only what its keys say, and all of it or nothing.

use anyhow::Result;
use foldhash::HashSet;

use super::prompt::AFTER_EXAMPLE;
use super::{KEY, extract};
use crate::change::{Author, Operation, Patch};
use crate::json::{Document, Kind, Node, Value};
use crate::model::{Draft, Lid, List, Severity, field};
use crate::text::Redactor;
use crate::{Command, Problem, hint};

const KEYS: [&str; 8] = [
    "lid",
    "summary",
    "add_goals",
    "remove_goals",
    "add_constraints",
    "remove_constraints",
    "add_notes",
    "records",
];

/// Begins the message that asks a chat to try again, so what came before it is withdrawn.
const REFUSAL: &str = "I could not use that update";

pub struct Reply {
    pub lid: Lid,
    summary: Option<String>,
    removals: Vec<(List, String)>,
    additions: Vec<(List, String, Option<Severity>)>,
    records: Vec<Draft>,
}

impl Reply {
    pub fn is_in(text: &str) -> bool {
        extract::objects(text).next().is_some()
    }

    pub fn find_in(pasted: &str) -> Result<Self, Problem> {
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
        let is_last = |at: usize| at + 1 == objects.len();
        let refused = (0..objects.len()).rfind(|at| !is_last(*at) && objects[*at].after.contains(REFUSAL));
        objects.drain(..refused.map_or(0, |at| at + 1));
        Reply::only_one_among(objects.into_iter().map(|found| found.json)).map_err(for_chat)
    }

    /// Of two objects with changes, the first may be a draft that the chat withdrew or half of what it meant.
    /// Only the chat knows which.
    fn only_one_among(objects: impl Iterator<Item = String>) -> Result<Self, Problem> {
        let (mut with_changes, mut without): (Option<(Reply, Value)>, _) = (None, None);
        for json in objects {
            // Such as `{"ulc_update": {"lid": …}}`, in our own request to try again.
            let is_quoted_form = (json.contains('…') || json.contains("..."))
                && !KEYS.iter().any(|key| *key != "lid" && json.contains(key));
            let read = |document: Document| Ok((Reply::read(document.root())?, Value::of(&document.root())));
            match Document::parse(json, "the reply").and_then(read) {
                Ok((reply, _)) if reply.is_empty() => without = Some(Ok(reply)),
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

    fn is_empty(&self) -> bool {
        self.summary.is_none()
            && self.removals.is_empty()
            && self.additions.is_empty()
            && self.records.is_empty()
    }

    fn read(root: Node) -> Result<Self, Problem> {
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
        let plain = |node: Node, key: &str| match node.kind() {
            Kind::Array => Err(Problem::new(format!("`{key}` has a list where text belongs"))),
            Kind::Object
                if node.get("text").is_none()
                    || node.members().any(|it| !["text", "severity"].contains(&&*it.key())) =>
            {
                Err(Problem::new(format!("`{key}` has an object where text belongs")))
            }
            _ => Ok(node.text().map(String::from)),
        };
        let text = |key| update.get(key).map_or(Ok(None), |node| plain(node, key));
        let lid = text("lid")?.ok_or_else(|| Problem::new("`lid` is missing"))?.trim().parse()?;
        let mut reply = Reply {
            lid,
            summary: text("summary")?,
            removals: Vec::new(),
            additions: Vec::new(),
            records: Vec::new(),
        };
        let items = |key| update.get(key).into_iter().flat_map(Node::items);
        for (key, list) in
            [("add_goals", List::Goals), ("add_constraints", List::Constraints), ("add_notes", List::Notes)]
        {
            for item in items(key) {
                let severity =
                    item.get("severity").and_then(Node::text).map(|word| word.parse()).transpose()?;
                reply.additions.extend(plain(item, key)?.map(|text| {
                    match split_severity(&text).filter(|_| list == List::Constraints) {
                        Some((bare, shown)) => (list, bare.to_owned(), severity.or(Some(shown))),
                        None => (list, text, severity),
                    }
                }));
            }
        }
        for (key, list) in [("remove_goals", List::Goals), ("remove_constraints", List::Constraints)] {
            for item in items(key) {
                reply.removals.extend(plain(item, key)?.map(|text| (list, text)));
            }
        }
        for (number, item) in (1..).zip(items("records")) {
            reply.records.push(
                Draft::read_without(item, Author::Chat.ignored_fields())
                    .map_err(|it| it.about(format_args!("record {number}")))?,
            );
        }
        Ok(reply)
    }

    /// `agent` is for the records that name none.
    pub fn apply(&self, patch: &mut Patch, agent: &str) -> Result<()> {
        let mut operations = Vec::from_iter(self.summary.iter().map(|it| Operation::set_text("summary", it)));
        let added: HashSet<_> =
            self.additions.iter().map(|(list, text, _)| (*list, list.key_of(text))).collect();
        for (list, text) in &self.removals {
            let text = match split_severity(text) {
                Some((bare, _)) if !patch.has_item(*list, text)? => bare,
                _ => text,
            };
            // What is both removed and added stays, or applying the reply again would change the file again.
            if !added.contains(&(*list, list.key_of(text))) {
                operations.push(Operation::remove(*list, text));
            }
        }
        operations.extend(self.additions.iter().map(|(list, text, severity)| match list {
            List::Constraints => Operation::add_constraint(text, *severity),
            _ => Operation::add(*list, text),
        }));
        let record = |draft: &Draft| Operation::Record(draft.clone().or_with(field::AGENT, agent));
        operations.extend(self.records.iter().map(record));
        Ok(patch.apply_all(operations).map_err(|error| for_chat(error.into()))?)
    }
}

/// The block shows a constraint as `text (severity)`, and a chat quotes what it sees.
fn split_severity(text: &str) -> Option<(&str, Severity)> {
    let (bare, word) = text.strip_suffix(')')?.rsplit_once(" (")?;
    Some((bare, Severity::of_word(word)?))
}

/// Adds a hint that the person can hand straight back to the chat.
fn for_chat(problem: Problem) -> Problem {
    let near = problem
        .place
        .as_ref()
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
