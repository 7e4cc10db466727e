//! New text that has a credential in it, or the `[redacted]` that stands for one.

use super::{Operation, Patch};
use crate::text::{self, REDACTED};
use crate::{Command, Problem, hint, json};

impl Patch<'_> {
    /// `handle` names what holds the text, for `forget`.
    pub(super) fn warn_of_credential(&mut self, place: &str, handle: &str) {
        let forget = Command::new("forget").arg(handle).on(self.entry.lid());
        self.warn(
            Problem::new(format!("{place} has what looks like a credential; models will see {REDACTED}"))
                .hint(hint![
                    "it is stored as plain text; if it is real, revoke it, and erase it with: ",
                    forget
                ]),
        );
    }

    /// `[redacted]` is what a reader got in place of a credential. Stored, it would pass for the real thing.
    pub(super) fn check_for_redacted_text(&mut self, operation: &Operation) -> Result<(), Problem> {
        let Some(text) = operation.written_texts().into_iter().find(|text| text.contains(REDACTED)) else {
            return Ok(());
        };
        let subject = format!("\"{}\" has {REDACTED}", text::excerpt(&text, 80));
        if self.author.may_have_read_redacted_text() && self.entry_has_credential() {
            let message = format!(
                "{subject}, which stands for a credential that the entry has; say it without that part"
            );
            return Err(
                Problem::new(message).hint("leave that part out, or read the entry with --show-secrets")
            );
        }
        let message = format!("{subject}, which is stored as it is and is not the real thing");
        let hint = hint!["if it was copied from redacted output, ", self.command("undo"), " takes it back"];
        self.warn(Problem::new(message).hint(hint));
        Ok(())
    }

    fn entry_has_credential(&self) -> bool {
        *self.entry_has_credential.get_or_init(|| json::has_credential(self.entry.document().text()))
    }
}
