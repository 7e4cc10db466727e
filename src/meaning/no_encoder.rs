//! What stands for the encoder in a build without the `meaning` feature. There can be none.

use std::sync::Arc;

use super::{ModelDir, Question, Vector};
use crate::Problem;

pub enum Encoder {}

impl Encoder {
    pub fn shared(_: &ModelDir) -> Result<Arc<Encoder>, Problem> {
        Err(Problem::new("this ulc was built without the `meaning` feature"))
    }

    pub fn vector(&self, _: &str) -> Result<Vector, Problem> {
        match *self {}
    }

    pub fn question(&self, _: &str) -> Result<Question, Problem> {
        match *self {}
    }
}
