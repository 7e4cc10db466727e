//! The words that ask a model for an update. `prompt` adds what is in force.

use super::KEY;
use crate::json::Value;
use crate::model::Lid;

/// Follows the example in the prompt, so that `update` can tell the prompt from a reply.
pub(super) const AFTER_EXAMPLE: &str = "Fill in the lists, and leave empty what did not change.";

/// What the model is to draw on, and how much of it is wanted.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum PromptKind {
    EndOfConversation,
    /// The entry is nearly empty, so the conversation is worth telling from its start.
    FirstConversation,
    /// The notes stand above the request.
    Notes,
}

pub(super) fn request(kind: PromptKind, lid: &Lid, project: &str, summary: &str) -> String {
    let source = if kind == PromptKind::Notes { "the notes above" } else { "this conversation" };
    let subject = if lid.is_profile() { "profile".to_owned() } else { format!("ledger for {project}") };
    let what_to_include = match kind {
        PromptKind::Notes => "Include only what the notes say, and no credentials.",
        _ => "Include only what I agreed to, and no credentials.",
    };
    let what_is_new = match kind {
        _ if lid.is_profile() => FOR_PROFILE,
        PromptKind::EndOfConversation => "Then add what is new.",
        PromptKind::FirstConversation => WHOLE_CONVERSATION,
        PromptKind::Notes => FROM_NOTES,
    };
    let (progress, handoff) = match kind {
        PromptKind::Notes => (
            "recent work that is finished, in the past tense. A few at most.",
            "Give one only if the notes say where the work stands.",
        ),
        _ if lid.is_profile() => ("work that was done. Leave it out here.", "Leave it out here."),
        _ => (
            "what was done in this conversation, in the past tense.",
            "End with exactly one; it replaces the last.",
        ),
    };
    let example_type = if lid.is_profile() { "fact" } else { "decision" };
    let lid = Value::of(lid);
    format!(
        r#"Bring my {subject} up to date with {source}. My next conversation will be told everything in the ledger as if it were true today, so what no longer holds matters as much as what is new.

Reply with one JSON code block of this form:

```json
{{"{KEY}": {{"lid": {lid}, "retire": [], "records": [], "add_notes": [], "add_goals": [], "add_constraints": []}}}}
```

{AFTER_EXAMPLE} {what_to_include}

First, review. Go through every line under "In force" and ask whether it is still true, as worded, after {source}. Put each that is not in "retire": {{"item": "its handle", "why": "a few words"}}.
- That is anything finished, fixed, answered, replaced, or contradicted by a newer line, and anything with a name, number or date that has changed. If part of it still holds, retire it and add that part again, corrected.
- Add "done": true for a goal that was achieved.
- A note tells how things stood on its day. Retire one about a passing state, such as a count, a fault or what is under way, unless you know that it is still so.
- A decision that was carried out still holds. If you cannot tell whether any other line holds, leave it.

{what_is_new} A record is {{"type": "{example_type}", "text": "one line", "why": "the reason"}}, of one of these types:
- decision: a choice that we made. It needs "why", and may list "alternatives".
- fact: something established that will stay true.
- question: something still to be settled.
- blocked: what stops the work.
- skipped: what was tried and given up, with "why".
- progress: {progress}
- handoff: where things stand, with the next step in "next". {handoff}
A record that replaces or answers a line below names it in "supersedes": ["its handle"], which retires that line.
Notes, goals and constraints are plain strings; a corrected constraint keeps its severity if it ends like "… (critical)". Prefer the handoff to a note for what will soon change. Write dates in full, never as "tomorrow" or "next week". Do not repeat what is already there.
Add "summary": "…" only if the project itself has changed, so that this is no longer true of it. It says what the project is, not how far it has got.

Summary: {summary}
"#
    )
}

const WHOLE_CONVERSATION: &str = "Then give the whole picture. My ledger is nearly empty, so go through this \
conversation from its very start, and not just its latest part. Include the goals, the constraints and preferences that \
I stated, every decision that still stands with its reason, the facts that we established, what we gave up on, and what \
is still open. Someone who reads only the ledger should be able to carry on. If the summary below is TODO, add one.";

const FROM_NOTES: &str = "Then distil the notes. Someone who reads only the ledger should be able to carry on, and all \
of it has to fit in about 6,000 characters, so keep what matters most and put each thing in one short sentence that \
stands alone. What the work is for goes in \"add_goals\". Rules and conventions to follow go in \"add_constraints\". \
Leave out what the code itself shows, instructions for keeping the notes, anything that a later note replaces, and any \
part that reads [redacted]. Never make up a reason: a choice for which the notes give none is a fact. If the summary \
below is TODO, add one.";

const FOR_PROFILE: &str = "Then add what is new about me, and holds whatever the project. How I want you to answer and \
to work goes in \"add_constraints\", and what is true of me in records of the type fact. Nothing else from a profile is \
ever shown, so leave out the rest.";
