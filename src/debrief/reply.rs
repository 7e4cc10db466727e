//! A chat's answer to the prompt, as a patch. It can do only what its keys say, and all of it or nothing.

use anyhow::{Result, bail};
use foldhash::HashMap;

use super::prompt::AFTER_EXAMPLE;
use super::{KEY, extract};
use crate::change::{Draft, Patch};
use crate::json::{Document, Kind, Node};
use crate::model::{Lid, List, Logged, RecordType, Severity};
use crate::text::{self, Redactor};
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

pub struct Reply {
    pub lid: Lid,
    summary: Option<String>,
    removals: Vec<(List, String)>,
    additions: Vec<(List, String, Option<Severity>)>,
    records: Vec<Draft>,
}

impl Reply {
    pub fn is_in(text: &str) -> bool {
        extract::last_object(text).is_some()
    }

    pub fn find_in(pasted: &str) -> Result<Self, Problem> {
        let Some((json, after)) = extract::last_object(pasted) else {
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
        let words_after: Vec<_> = after.split_whitespace().take(20).collect();
        if words_after.join(" ").contains(AFTER_EXAMPLE) {
            let hint = "paste it into the chat, then copy the chat's reply and pipe that in";
            return Err(Problem::new("this is the debrief prompt, not a chat's reply").hint(hint));
        }
        let document = Document::parse(json, "the reply").map_err(for_chat)?;
        Reply::read(document.root()).map_err(for_chat)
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
            reply
                .records
                .push(Draft::read_undated(item).map_err(|it| it.about(format_args!("record {number}")))?);
        }
        Ok(reply)
    }

    /// `agent` is for the records that name none.
    pub fn apply(&self, patch: &mut Patch, agent: &str) -> Result<()> {
        if let Some(summary) = &self.summary {
            patch.set_text("summary", summary)?;
        }
        let added: foldhash::HashSet<_> =
            self.additions.iter().map(|(list, text, _)| (*list, text)).collect();
        // What is both removed and added stays, or applying the reply again would change the file again.
        for (list, text) in self.removals.iter().filter(|(list, text)| !added.contains(&(*list, text))) {
            let bare = split_severity(text);
            let is_there = patch.has_item(*list, text)?;
            patch.remove_item(*list, bare.filter(|_| !is_there).map_or(text, |(bare, _)| bare))?;
        }
        for (list, text, severity) in &self.additions {
            match list {
                List::Constraints => patch.add_constraint(text, *severity)?,
                _ => patch.add_item(*list, text)?,
            }
        }
        for (number, (draft, is_known)) in (1..).zip(self.records.iter().zip(self.known_records(patch))) {
            if is_known {
                patch.warn(Problem::new(format!(
                    "the record \"{}\" is already there",
                    text::one_line(&draft.text, 80)
                )));
            } else if let Err(error) = refuse_resolved_decision(draft, patch)
                .and_then(|()| patch.add_record(draft.clone().or_by(agent)))
            {
                bail!(for_chat(Problem::from(error).about(format_args!("record {number}"))));
            }
        }
        Ok(())
    }

    /// Which records the log has already. A twin that no longer stands, such as a blocker that was
    /// resolved, counts only if the whole reply has been applied before: otherwise it is news again.
    fn known_records(&self, patch: &Patch) -> Vec<bool> {
        let mut twins: HashMap<&str, Vec<Logged>> =
            self.records.iter().map(|it| (&*it.text, Vec::new())).collect();
        let log = patch.log();
        for logged in log.newest_first() {
            twins.get_mut(&*logged.record.text()).into_iter().for_each(|found| found.push(logged));
        }
        let last_handoff = log.newest_first().find(|it| it.is(RecordType::Handoff)).map(|it| it.index);
        let stands = |twin: &Logged| {
            twin.is_active() && (!twin.is(RecordType::Handoff) || Some(twin.index) == last_handoff)
        };
        let found: Vec<_> = self
            .records
            .iter()
            .map(|draft| twins[&*draft.text].iter().find(|it| is_same(draft, it)))
            .collect();
        let was_applied = found.iter().all(Option::is_some);
        found.into_iter().map(|twin| was_applied || twin.is_some_and(stands)).collect()
    }
}

/// The block shows a constraint as `text (severity)`, and a chat quotes what it sees.
fn split_severity(text: &str) -> Option<(&str, Severity)> {
    let (bare, word) = text.strip_suffix(')')?.rsplit_once(" (")?;
    Some((bare, Severity::of_word(word)?))
}

/// Chats write `resolves` for a decision that they carried out, which would take it out of the block.
fn refuse_resolved_decision(draft: &Draft, patch: &Patch) -> Result<()> {
    match draft.resolves.iter().find(|id| patch.log().find(id).is_ok_and(|it| it.is(RecordType::Decision))) {
        Some(id) => bail!(
            "`resolves` is for blockers and alerts, but {id} is a decision; \
             leave it out, or use `supersedes` if it no longer holds"
        ),
        None => Ok(()),
    }
}

fn is_same(draft: &Draft, logged: &Logged) -> bool {
    let record = logged.record;
    let has_links = |name, endings: &[String]| {
        endings.iter().all(|ending| {
            record.list(name).any(|id| id.to_uppercase().ends_with(&ending.trim().to_uppercase()))
        })
    };
    logged.is(draft.record_type)
        && record.why().as_deref() == draft.why.as_deref()
        && record.next_step().as_deref() == draft.next.as_deref()
        && has_links("supersedes", &draft.supersedes)
        && has_links("resolves", &draft.resolves)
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
        "I could not use that update: {cause}. Please send it again, whole and corrected, \
         as one JSON code block of the form {{\"{KEY}\": {{\"lid\": …}}}}."
    );
    problem.hint(format!("nothing was changed; paste this to the chat:\n{request}"))
}
