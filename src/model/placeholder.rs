//! The text that stands where a summary or a goal has yet to be written.

use super::List;

/// What `init` writes where it was given no summary or goal.
pub const PLACEHOLDER: &str = "TODO";

/// Whether `text` is "TODO", alone or before a colon.
pub fn is_placeholder(text: &str) -> bool {
    text.trim().split(':').next().is_some_and(|head| head.eq_ignore_ascii_case(PLACEHOLDER))
}

/// Whether `text` is a placeholder and nothing more. "TODO: write the docs" has someone's words in it.
pub fn is_bare_placeholder(text: &str) -> bool {
    List::Goals.key_of(text) == List::Goals.key_of(PLACEHOLDER)
}
