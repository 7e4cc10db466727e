//! What a template asks of the view that it is given.

use super::quoting::Quoting;

#[derive(Default)]
pub struct Needs {
    pub quoting: Quoting,
    /// The variables that a user's template names. It is empty for a built-in template, which names them all.
    pub variables: Vec<String>,
    /// Whether each record is to bring all of its stored fields.
    pub record_fields: bool,
}

impl Needs {
    /// A user's template that does not name a list would lose its records, so they go among the others.
    pub fn has_place_for(&self, list: &str) -> bool {
        self.variables.is_empty() || self.variables.iter().any(|name| name == list)
    }
}
