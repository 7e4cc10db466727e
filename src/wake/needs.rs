//! What a template asks of the view that it is given.

use super::quoting::Quoting;

#[derive(Default)]
pub struct Needs {
    pub quoting: Quoting,
    /// The variables that a user's template names. `None` for a built-in template, which has a place for all.
    pub variables: Option<Vec<String>>,
    /// Whether each record is to bring all of its stored fields.
    pub record_fields: bool,
}

impl Needs {
    /// A user's template that does not name a list would lose its records, so they go among the others.
    pub fn has_place_for(&self, list: &str) -> bool {
        self.variables.as_ref().is_none_or(|names| names.iter().any(|name| name == list))
    }
}
