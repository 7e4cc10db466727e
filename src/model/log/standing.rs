//! Whether a record is in force, and if not, how it ended.

use crate::model::{Field, field};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Active,
    Superseded,
    Resolved,
    /// Ended by `retire`. The record that says so is itself never in force.
    Retired,
}

impl Standing {
    pub fn word(self) -> &'static str {
        match self {
            Standing::Active => "active",
            Standing::Superseded => "superseded",
            Standing::Resolved => "resolved",
            Standing::Retired => "retired",
        }
    }

    /// The fields in which a later record names those that it ends, and what each makes of them.
    pub const LINKS: [(Field, Standing); 2] =
        [(field::RESOLVES, Standing::Resolved), (field::SUPERSEDES, Standing::Superseded)];

    /// What the later record does.
    pub fn verb(self) -> &'static str {
        match self {
            Standing::Resolved => field::RESOLVES.name,
            Standing::Retired => "retires",
            _ => field::SUPERSEDES.name,
        }
    }
}
