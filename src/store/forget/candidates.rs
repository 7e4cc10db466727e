//! The things that a name given to `forget` could mean, in the entry and in the files that are kept of it.

use foldhash::HashSet;

use super::Described;
use super::kept_files::kept_files;
use super::traces::{Traces, credentials_in_bytes};
use crate::json::{self, Holder};
use crate::model::{Entry, Erasable, Mark, NameFit, handle_of_value};
use crate::store::Ledger;
use crate::store::history::History;

/// A text that is shorter than this is inside others by accident.
const TELLING_BYTES: usize = 12;

/// An [`Erasable`] or a credential. It borrows nothing, since all versions together may not fit in memory.
pub(super) struct ForgetCandidate {
    pub shown: Described,
    pub mark: Mark,
    pub traces: Traces,
    /// How well each of the names fits it.
    pub fits: Vec<Option<NameFit>>,
}

pub(super) fn in_entry(entry: &Entry, names: &[String]) -> Vec<ForgetCandidate> {
    let mut found: Vec<_> = entry.erasables().map(|thing| ForgetCandidate::of(&thing, names)).collect();
    found.extend(in_comments(entry, names));
    found
}

/// What the kept files have, and `entry` does not have in the same form.
pub(super) fn in_kept_files(ledger: &Ledger, entry: &Entry, names: &[String]) -> Vec<ForgetCandidate> {
    let lid = entry.lid();
    let form_of = |thing: &Erasable| (thing.mark, thing.node.fingerprint());
    let mut seen_forms: HashSet<_> = entry.erasables().map(|thing| form_of(&thing)).collect();
    let mut seen_credentials = HashSet::default();
    let mut found = Vec::new();
    for file in kept_files(ledger, &History::of(ledger, lid), lid) {
        let bytes = file.read().unwrap_or_default();
        let credentials = match Entry::from_bytes(lid, bytes.clone(), "") {
            Ok(version) => {
                for thing in version.erasables() {
                    if seen_forms.insert(form_of(&thing)) {
                        found.push(ForgetCandidate::of(&thing, names));
                    }
                }
                in_comments(&version, names)
            }
            Err(_) => in_unparsable_file(&bytes, names),
        };
        for credential in credentials {
            if seen_credentials.insert(credential.mark) {
                found.push(credential);
            }
        }
    }
    found
}

/// A comment is no item, and stays. The credentials in it can go.
fn in_comments(version: &Entry, names: &[String]) -> Vec<ForgetCandidate> {
    let mut found = Vec::new();
    for (_, comment) in version.document().comments() {
        for Holder { text, credentials, .. } in json::holders_of_credentials(comment) {
            for span in credentials {
                found.push(ForgetCandidate::of_credential(&text[span], &text, names));
            }
        }
    }
    found
}

/// No items can be told apart in such a file, but credentials can.
fn in_unparsable_file(bytes: &[u8], names: &[String]) -> Vec<ForgetCandidate> {
    credentials_in_bytes(bytes).iter().map(|it| ForgetCandidate::of_credential(it, it, names)).collect()
}

impl ForgetCandidate {
    fn of(thing: &Erasable, names: &[String]) -> Self {
        let fits = names.iter().map(|name| thing.fit(name)).collect();
        ForgetCandidate { shown: Described::of(thing), mark: thing.mark, traces: Traces::of(thing), fits }
    }

    /// `around` is the text that has the credential in it. A person can name it by that text's handle, or by a piece.
    fn of_credential(credential: &str, around: &str, names: &[String]) -> Self {
        let handle = handle_of_value(around);
        let fit = |name: &str| {
            if name == handle {
                Some(NameFit::IdOrHandle)
            } else if name.len() >= 4 && around.contains(name) {
                Some(NameFit::Piece)
            } else {
                None
            }
        };
        ForgetCandidate {
            fits: names.iter().map(|name| fit(name.trim())).collect(),
            shown: Described::of_credential(credential, handle),
            mark: Mark::of_credential(credential),
            traces: Traces::of_credentials([credential.to_owned()]),
        }
    }

    /// Whether this is what one of the chosen things was before someone reworded it.
    pub fn is_earlier_wording(&self, chosen: &Traces) -> bool {
        if self.fits.contains(&Some(NameFit::Piece)) {
            return true;
        }
        // Where a credential is the reason to forget, a wording without it does no harm.
        if !chosen.credentials.is_empty() {
            return self.traces.credentials.iter().any(|it| chosen.credentials.contains(it));
        }
        chosen.texts.iter().any(|text| one_contains_the_other(text, &self.shown.text))
    }
}

fn one_contains_the_other(a: &str, b: &str) -> bool {
    a.len().min(b.len()) >= TELLING_BYTES && (a.contains(b) || b.contains(a))
}
