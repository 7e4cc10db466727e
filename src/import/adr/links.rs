//! Settles what has become of each record, from its own status and the claims on both sides.

use foldhash::HashMap;

use super::Adr;
use super::claim::{Claim, Direction};
use super::name::{Code, Mention};
use super::place::{own_name, slug};
use super::status::Status;
use super::title::has_subject;
use super::vocabulary::{Term, folded};

pub struct Fate {
    pub status: Status,
    /// The records that replace the whole of it.
    pub successors: Vec<usize>,
}

pub fn fates(adrs: &[Adr]) -> Vec<Fate> {
    let index = Index::of(adrs);
    let mut fates: Vec<_> =
        adrs.iter().map(|adr| Fate { status: adr.status(), successors: Vec::new() }).collect();
    for (own, adr) in adrs.iter().enumerate() {
        for claim in &adr.claims {
            for name in &claim.names {
                match (index.find(name, own), claim.direction) {
                    (Some(other), Direction::Replaces) => fates[other].replace_with(own, claim, adrs),
                    (Some(other), Direction::ReplacedBy) => fates[own].replace_with(other, claim, adrs),
                    (None, Direction::ReplacedBy) => fates[own].replace_with_unknown(name, claim, adr),
                    (None, Direction::Replaces) => {}
                }
            }
        }
    }
    for (fate, adr) in fates.iter_mut().zip(adrs) {
        // The record's own word that some of it stands counts for more than its successor's.
        if adr.status() == Status::PartlySuperseded {
            fate.successors.clear();
        }
    }
    break_circles(&mut fates);
    fates
}

/// Records that replace each other in a circle cannot all be right, so each is left with its own status.
fn break_circles(fates: &mut [Fate]) {
    let successors: Vec<_> = fates.iter().map(|fate| fate.successors.clone()).collect();
    let mut predecessors = vec![Vec::new(); fates.len()];
    for (old, later) in successors.iter().enumerate() {
        for new in later {
            predecessors[*new].push(old);
        }
    }
    let (before_circle, after_circle) =
        (leads_to_circle(&successors, &predecessors), leads_to_circle(&predecessors, &successors));
    let is_in_circle = |at: usize| before_circle[at] && after_circle[at];
    for (old, fate) in fates.iter_mut().enumerate() {
        if is_in_circle(old) {
            fate.successors.retain(|new| !is_in_circle(*new));
        }
    }
}

/// For each record, whether following `onward` from it can go on for ever. `back` has the same links reversed.
fn leads_to_circle(onward: &[Vec<usize>], back: &[Vec<usize>]) -> Vec<bool> {
    let mut open_ways: Vec<_> = onward.iter().map(Vec::len).collect();
    let mut dead_ends: Vec<_> = (0..onward.len()).filter(|at| open_ways[*at] == 0).collect();
    while let Some(dead_end) = dead_ends.pop() {
        for earlier in &back[dead_end] {
            open_ways[*earlier] -= 1;
            if open_ways[*earlier] == 0 {
                dead_ends.push(*earlier);
            }
        }
    }
    open_ways.into_iter().map(|count| count > 0).collect()
}

impl Fate {
    fn replace_with(&mut self, new: usize, claim: &Claim, adrs: &[Adr]) {
        // A record whose status is unknown may be a mere proposal, so its own word is not enough.
        let status = adrs[new].status();
        let is_doubtful = matches!(status, Status::AsWritten(_)) && claim.direction == Direction::Replaces;
        if is_doubtful || !status.took_effect() {
            return;
        }
        if claim.is_partial {
            self.mark_partly_superseded();
        } else if !self.successors.contains(&new) {
            self.successors.push(new);
        }
    }

    /// The record says that something replaces it, and that is not in the collection.
    fn replace_with_unknown(&mut self, name: &Mention, claim: &Claim, adr: &Adr) {
        let is_a_record = match name {
            // A bare path that leads nowhere is most often what a template had in that place.
            Mention::Link { url, label } => url != label || url.contains("://"),
            Mention::Code(code) => adr.uses_prefix(&code.prefix),
            Mention::Words(_) => false,
        };
        if !is_a_record {
            if self.status == Status::Accepted {
                self.status = Status::AsWritten(claim.words.clone());
            }
        } else if claim.is_partial {
            self.mark_partly_superseded();
        } else if !self.status.has_ended() && adr.status() != Status::PartlySuperseded {
            self.status = Status::Superseded;
        }
    }

    fn mark_partly_superseded(&mut self) {
        if self.status == Status::Accepted {
            self.status = Status::PartlySuperseded;
        }
    }
}

/// Each way to name a record, and the records that answer to it.
struct Index<'a> {
    adrs: &'a [Adr],
    known: HashMap<IndexKey, Vec<usize>>,
}

#[derive(PartialEq, Eq, Hash)]
enum IndexKey {
    /// The folded words of a file's name or of a title.
    Words(String),
    /// A file, and the anchor of an entry in it.
    Anchor(String, String),
    Code(Code),
    Number(u32),
}

impl<'a> Index<'a> {
    fn of(adrs: &'a [Adr]) -> Self {
        let mut known: HashMap<_, Vec<_>> = HashMap::default();
        for (at, adr) in adrs.iter().enumerate() {
            let file = &adr.place.file;
            let mut keys = vec![IndexKey::Words(folded(&adr.title))];
            keys.extend(Code::heading(&adr.title).map(|(_, subject)| IndexKey::Words(folded(subject))));
            match &adr.place.anchor {
                None => keys.push(IndexKey::Words(folded(own_name(file)))),
                Some(own) => {
                    let anchors = adr.other_anchors.iter().chain([own]);
                    keys.extend(anchors.map(|anchor| IndexKey::Anchor(folded(own_name(file)), slug(anchor))));
                }
            }
            keys.extend(
                adr.code
                    .iter()
                    .flat_map(|code| [IndexKey::Code(code.clone()), IndexKey::Number(code.number)]),
            );
            for key in keys {
                let answering = known.entry(key).or_default();
                if answering.last() != Some(&at) {
                    answering.push(at);
                }
            }
        }
        Index { adrs, known }
    }

    /// The record that the one at `from` means by `name`.
    fn find(&self, name: &Mention, from: usize) -> Option<usize> {
        match name {
            Mention::Words(words) => self.only(&IndexKey::Words(folded(words)), from),
            Mention::Code(code) => self.by_code(code, from),
            Mention::Link { url, label } => self.by_url(url, from).or_else(|| {
                let found = self.by_label(label, from)?;
                // A link to a site may mean another project's record of that name, unless ours has the same link.
                (!url.contains("://") || self.adrs[found].cites(url)).then_some(found)
            }),
        }
    }

    /// Reads a label such as `ADR-12`, `Use queues` or `12. Use queues`.
    fn by_label(&self, label: &str, from: usize) -> Option<usize> {
        let by_title = |title: &str| self.only(&IndexKey::Words(folded(title)), from);
        let Some((code, title)) = Code::opening(label) else { return by_title(label) };
        // Records get renumbered, so a number does not count against the title beside it.
        let fits_title = |at: &usize| {
            let (own, given) = (folded(&self.adrs[*at].title), folded(title));
            !has_subject(title) || given.split(' ').any(|word| own.split(' ').any(|it| it == word))
        };
        by_title(label).or_else(|| by_title(title)).or_else(|| self.by_code(&code, from).filter(fits_title))
    }

    fn by_code(&self, code: &Code, from: usize) -> Option<usize> {
        let by_number = || {
            // Among ADRs, "RFC 3" is someone else's number.
            let found = self.only(&IndexKey::Number(code.number), from)?;
            [from, found].iter().any(|at| self.adrs[*at].uses_prefix(&code.prefix)).then_some(found)
        };
        if code.prefix.is_empty() || Term::Generic.is(&code.prefix) {
            return by_number();
        }
        self.only(&IndexKey::Code(code.clone()), from).or_else(by_number)
    }

    fn by_url(&self, url: &str, from: usize) -> Option<usize> {
        let (path, anchor) = url.split_once('#').unwrap_or((url, ""));
        let path = path.split('?').next()?.trim_end_matches('/').replace("%20", " ");
        let own_file = &self.adrs[from].place.file;
        let name = folded(own_name(if path.is_empty() { own_file } else { &path }));
        if let Some(entry) = self.only(&IndexKey::Anchor(name.clone(), slug(anchor)), from) {
            return Some(entry);
        }
        // The address of a pull request ends in a number too.
        if url.contains("://") && !name.contains(' ') {
            return None;
        }
        let (key, target) = (IndexKey::Words(name), joined(self.adrs[from].place.folder(), &path));
        let exact = self.known.get(&key)?.iter().copied().find(|at| self.adrs[*at].place.file == target);
        exact.filter(|at| *at != from).or_else(|| self.only(&key, from))
    }

    /// The one record that answers to `key` in the same log or folder, or else the one anywhere.
    /// To end the wrong record is worse than to end none.
    fn only(&self, key: &IndexKey, from: usize) -> Option<usize> {
        let others = || self.known.get(key).into_iter().flatten().copied().filter(|at| *at != from);
        let is_near = |at: &usize| self.adrs[*at].place.series() == self.adrs[from].place.series();
        match (
            &others().filter(is_near).take(2).collect::<Vec<_>>()[..],
            &others().take(2).collect::<Vec<_>>()[..],
        ) {
            ([only], _) | ([], [only]) => Some(*only),
            _ => None,
        }
    }
}

/// The file that a relative `path` leads to from `folder`.
fn joined(folder: &str, path: &str) -> String {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(path.split('/')) {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}
