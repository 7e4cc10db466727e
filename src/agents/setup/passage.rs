//! The passage that tells an agent about the ledger, in a file of its instructions.

use std::borrow::Cow;

use super::marked::{self, Stretch};
use crate::Problem;
use crate::agents::AGENTS;
use crate::agents::agent::Apart;

/// It holds nothing from the ledger or this machine, so it is safe to commit. It is the same with and without the
/// MCP server, since one file can serve agents that differ in that.
const BODY: &str = r#"
## Project ledger

This project's goals, constraints and decisions are kept with `ulc`. If `ulc` is not installed or has no entry for this folder, carry on without it.

- Unless its context block is already in the conversation, get it first: call `ledger_resume`, or run `ulc wake --no-docs`.
- Read the grounding docs that the block lists. Honour them, and its constraints and decisions.
- Record each decision with `ledger_add`, and give its `why`. To override one, put its id in `supersedes`.
- End what no longer holds with `ledger_retire`. Only the user may drop a constraint.
- Before you stop, record a `handoff`: where things stand, and the `next` step.

If you do not have those two tools, run `ulc retire ID`, and add records in just this form, which keeps the shell from changing the text:

```sh
ulc add --from - <<'EOF'
{"type": "decision", "text": "<what>", "why": "<reason>"}
{"type": "handoff", "text": "<where things stand>", "next": "<next step>"}
EOF
```

"#;

/// What release 1.0.0 wrote. It is known so that it can be replaced or removed.
const FIRST_BODY: &str = r#"
## Project ledger

This project's goals, constraints and decisions are kept with `ulc`. If `ulc` is not installed or has no entry for this folder, carry on without it.

- First run `ulc wake --no-docs`, unless its context block is already in the conversation.
- Read the grounding docs that the block lists. Honour them, and its constraints and decisions.
- Record each decision: `ulc add decision "<what>" --why "<reason>" --agent "<your name>"`
- To override a decision, say why, and add `--supersedes <its id>`.
- Before you stop: `ulc add handoff "<where things stand>" --next "<next step>" --agent "<your name>"`

"#;

/// Codex drops what comes after the first 32 KiB of instructions, so in a long file the passage goes first.
const LONG_FILE_BYTES: usize = 24_000;

#[derive(Clone, Copy, PartialEq)]
pub enum PassageForm {
    Whole,
    OfFirstRelease,
    /// A line that imports the file which has the passage.
    ImportOf(&'static str),
}

impl PassageForm {
    /// The one that `text` has. Words that ulc did not write between the markers are an error.
    pub(super) fn find(text: &str, name: &str) -> Result<Option<(PassageForm, Stretch)>, Problem> {
        let Some(stretch) = marked::find(text, name)? else { return Ok(None) };
        match PassageForm::all().find(|passage| stretch.has_words_of(&passage.body(), text)) {
            Some(passage) => Ok(Some((passage, stretch))),
            None => Err(stretch.refusal_as_edited(text, name)),
        }
    }

    /// `text` with this passage in place of any other, or `None` if it is there already. `name` is for errors.
    pub fn added_to(self, text: &str, name: &str) -> Result<Option<String>, Problem> {
        let new = marked::with_line_ends_of(text, &marked::between_markers(&self.body()));
        let added = match PassageForm::find(text, name)? {
            Some((present, _)) if present == self => return Ok(None),
            Some((_, old)) => [&text[..old.whole.start], &new, &text[old.whole.end..]].concat(),
            // Front matter has to stay at the top.
            None if text.len() > LONG_FILE_BYTES && !text.starts_with("---") => marked::prepended(text, &new),
            None => marked::appended(text, &new),
        };
        if !matches!(PassageForm::find(&added, name), Ok(Some(_))) {
            let problem = Problem::new(format!("{name} ends inside a code fence"));
            return Err(problem.hint("close the fence, then try again"));
        }
        Ok(Some(added))
    }

    /// `text` as it was before any passage, or `None` if it has none.
    pub fn removed_from(text: &str, name: &str) -> Result<Option<String>, Problem> {
        Ok(PassageForm::find(text, name)?.map(|(_, stretch)| marked::without(text, stretch.whole)))
    }

    fn all() -> impl Iterator<Item = PassageForm> {
        let instructions = AGENTS.iter().flat_map(|agent| agent.instructions);
        let imports = instructions.filter_map(|instructions| match instructions.apart {
            Some(Apart::Imported(file)) => Some(PassageForm::ImportOf(file)),
            Some(Apart::OwnFile(_)) | None => None,
        });
        [PassageForm::Whole, PassageForm::OfFirstRelease].into_iter().chain(imports)
    }

    fn body(self) -> Cow<'static, str> {
        match self {
            PassageForm::Whole => BODY.into(),
            PassageForm::OfFirstRelease => FIRST_BODY.into(),
            PassageForm::ImportOf(file) => format!("\n@./{file}\n\n").into(),
        }
    }
}
