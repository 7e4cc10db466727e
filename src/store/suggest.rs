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

    /// By its lid, then by its project's name, then by a word of either or the start of one.
    fn closest<'a>(&self, typed: &str, lids: &'a [Lid]) -> Option<&'a Lid> {
        if let Some(meant) = text::near_miss(typed, lids) {
            return Some(meant);
        }
        let project_of = |lid: &Lid| {
            self.read_at(lid, &self.path(lid)).map(|it| it.project().into_owned()).unwrap_or_default()
        };
        let named: Vec<_> = lids.iter().zip(in_parallel(lids, project_of)).collect();
        let typed = text::words(typed);
        let is_the_name =
            |project: &str| text::near_miss(&typed.concat(), [text::words(project).concat()]).is_some();
        let has_the_words = |lid: &Lid, project: &str| {
            let own = text::words(&format!("{lid} {project}"));
            let has = |word: &String| {
                own.iter().any(|it| it.starts_with(word)) || text::near_miss(word, &own).is_some()
            };
            typed.concat().len() >= 3 && typed.iter().all(has)
        };
        let by_name = named.iter().find(|(_, project)| is_the_name(project));
        by_name
            .or_else(|| named.iter().find(|(lid, project)| has_the_words(lid, project)))
            .map(|(lid, _)| *lid)
    }
}
