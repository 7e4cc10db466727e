//! What someone who names an entry that is not there may have meant.

use super::Ledger;
use super::history::History;
use crate::model::Lid;
use crate::{Command, Hint, Problem, hint, in_parallel, text};

impl Ledger {
    pub(super) fn no_such_entry(&self, lid: &Lid) -> Problem {
        Problem::new(format!("no entry named \"{lid}\" in {}", self.dir().display()))
            .hint(self.way_to_find(lid))
    }

    fn way_to_find(&self, lid: &Lid) -> Hint {
        let mut lids = self.listing_by_name().map(|listing| listing.lids).unwrap_or_default();
        lids.retain(|lid| !lid.is_profile());
        if let Some(new) = self.renamed_from(lid) {
            return hint![format!("it was renamed to {}", new.quoted())];
        }
        if !History::of(self, lid).is_empty() {
            return hint!["if it was deleted by mistake, ", Command::new("undo").on(lid), " brings it back"];
        }
        match self.closest(lid.as_str().trim_end_matches(".json"), &lids) {
            Some(meant) => {
                hint![format!("did you mean {}? ", meant.quoted()), Command::new("list"), " shows them all"]
            }
            None if lid.as_str() == "profile" => "your own entry is named with --profile".into(),
            None if lids.is_empty() => Command::new("init").of(lid).into(),
            None => hint![Command::new("list"), " shows the entries"],
        }
    }

    /// The entry that `typed` comes close to: by its lid, then by its project's name, then by the words of either.
    fn closest<'a>(&self, typed: &str, lids: &'a [Lid]) -> Option<&'a Lid> {
        if let Some(meant) = text::near_miss(typed, lids) {
            return Some(meant);
        }
        let projects = in_parallel(lids, |lid| self.project_name(lid));
        let typed = text::words(typed);
        let entries = || lids.iter().zip(&projects);
        let by_name = entries().find(|(_, project)| is_nearly(&typed, project));
        let (lid, _) =
            by_name.or_else(|| entries().find(|(lid, project)| are_all_in(&typed, lid, project)))?;
        Some(lid)
    }

    /// It is empty if the entry cannot be read.
    fn project_name(&self, lid: &Lid) -> String {
        self.read_file(lid).map(|entry| entry.project().into_owned()).unwrap_or_default()
    }
}

/// Whether the typed words nearly spell the project's name, wherever the spaces are.
fn is_nearly(typed: &[String], project: &str) -> bool {
    text::near_miss(&typed.concat(), [text::words(project).concat()]).is_some()
}

/// Whether each typed word begins, or nearly is, a word of the lid or of the project's name.
fn are_all_in(typed: &[String], lid: &Lid, project: &str) -> bool {
    if typed.concat().len() < 3 {
        return false;
    }
    let own = text::words(&format!("{lid} {project}"));
    typed
        .iter()
        .all(|word| own.iter().any(|it| it.starts_with(word)) || text::near_miss(word, &own).is_some())
}
