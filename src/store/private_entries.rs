//! Keeping a private entry's text out of the messages of commands that go through every entry.

use super::Ledger;
use super::history::History;
use crate::Problem;
use crate::model::Lid;
use crate::text::{self, Limit};

impl Ledger {
    /// `problem` as it is, unless it quotes a line of an entry that may be private.
    pub fn without_private_text(&self, lid: &Lid, problem: Problem) -> Problem {
        if problem.place.is_some() && self.may_be_private(lid) {
            problem.without_quotations()
        } else {
            problem
        }
    }

    /// A file that does not parse cannot say whether it is private. So this goes by the last version that did
    /// parse, and by the words in the file.
    fn may_be_private(&self, lid: &Lid) -> bool {
        let history = History::of(self, lid);
        let was_private =
            history.line().find_map(|version| history.read(version)).is_some_and(|it| it.is_private());
        was_private
            || text::read_bytes(&self.path(lid), Limit::ENTRY).is_ok_and(|bytes| mentions_privacy(&bytes))
    }
}

/// Whether the bytes of a file that does not parse have a key `private` whose value is not `false`.
pub fn mentions_privacy(bytes: &[u8]) -> bool {
    // Spaces and quotes are dropped, since any of them may be what is broken.
    // Without its zero bytes, UTF-16 reads like any other encoding.
    let is_telling = |byte: &u8| !byte.is_ascii_whitespace() && byte.is_ascii() && !b"\0\"'".contains(byte);
    let letters: String =
        bytes.iter().filter(|byte| is_telling(byte)).map(|byte| byte.to_ascii_lowercase() as char).collect();
    letters.split("private").skip(1).any(|rest| {
        let value = rest.trim_start_matches([':', '=']);
        let has_sign = value.len() < rest.len();
        (has_sign || value.starts_with("true")) && !value.starts_with("false")
    })
}
