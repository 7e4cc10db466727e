//! Which record replaces which. Either side may say so, by link, file name, number or title.

use foldhash::HashMap;

use super::naming::file_stem;
use super::outline::{Line, Link};
use super::status::{Relation, Status};
use super::{Adr, words};

/// What the collection says has become of one record.
#[derive(Clone, Default)]
pub struct Fate {
    pub status: Status,
    pub successors: Vec<usize>,
}

pub fn fates(adrs: &[Adr]) -> Vec<Fate> {
    let names = Names::of(adrs);
    let mut fates: Vec<_> =
        adrs.iter().map(|adr| Fate { status: adr.status, successors: Vec::new() }).collect();
    for (own, adr) in adrs.iter().enumerate() {
        for (relation, line) in &adr.relations {
            for other in names.mentioned_in(line, own).into_iter().filter(|other| *other != own) {
                let (old, new) = if *relation == Relation::Supersedes { (other, own) } else { (own, other) };
                if !fates[old].successors.contains(&new) {
                    fates[old].successors.push(new);
                }
            }
        }
    }
    for fate in &mut fates {
        let has_named_successor = !fate.successors.is_empty();
        let is_whole = fate.status != Status::PartlySuperseded;
        fate.successors.retain(|new| is_whole && adrs[*new].status.took_effect());
        // The link says that it is superseded; and a mere proposal retires nothing.
        if fate.status == Status::Superseded && has_named_successor {
            fate.status = Status::Accepted;
        }
    }
    fates
}

struct Names<'a> {
    adrs: &'a [Adr],
    /// Each way to name a record, and the records that answer to it.
    known: HashMap<Name, Vec<usize>>,
}

#[derive(PartialEq, Eq, Hash)]
enum Name {
    /// A file's stem or a title.
    Words(Vec<String>),
    Number(u64),
}

impl<'a> Names<'a> {
    fn of(adrs: &'a [Adr]) -> Self {
        let mut known: HashMap<_, Vec<_>> = HashMap::default();
        for (at, adr) in adrs.iter().enumerate() {
            let stem = words(own_name(&adr.source));
            let number = stem.iter().position(|word| number_in(word).is_some());
            // `ODH-ADR-Operator-0009` names its file even where other records have the number 9.
            let code = number.filter(|at| *at > 0).map(|at| Name::Words(stem[..=at].to_vec()));
            let number = number.and_then(|at| number_in(&stem[at])).map(Name::Number);
            for name in
                [Name::Words(stem), Name::Words(words(&adr.title))].into_iter().chain(code).chain(number)
            {
                let answering = known.entry(name).or_default();
                answering.extend(Some(at).filter(|at| answering.last() != Some(at)));
            }
        }
        Names { adrs, known }
    }

    /// The records that the object of a claim names.
    fn mentioned_in(&self, object: &Line, from: usize) -> Vec<usize> {
        // What a link to somewhere else is called says nothing of the records here.
        let by_label = |link: &Link| {
            self.named_in(&link.label, from).into_iter().next().filter(|_| !link.url.contains("://"))
        };
        let linked =
            object.links.iter().filter_map(|link| self.linked(&link.url, from).or_else(|| by_label(link)));
        linked.chain(self.named_in(&object.text, from)).collect()
    }

    fn named_in(&self, text: &str, from: usize) -> Vec<usize> {
        let is_naming = |token: &&str| {
            token.contains(char::is_alphanumeric)
                && !token.contains("://")
                && !["by", "and"].contains(&token.trim_end_matches(':'))
        };
        let tokens: Vec<_> = text.split([' ', ',', ';', '(', ')', '[', ']', '"']).filter(is_naming).collect();
        let named = tokens.iter().enumerate().filter_map(|(at, token)| {
            let name = words(file_stem_of_token(token));
            // After any other word, as in "RFC 3", a number is someone else's.
            let is_ours = at == 0
                || words(tokens[at - 1])
                    .iter()
                    .all(|word| ["adr", "adrs"].contains(&&**word) || number_in(word).is_some());
            let number = match &name[..] {
                [adr, number, ..] if adr == "adr" => number_in(number),
                [only] if is_ours || only.starts_with("adr") => number_in(only),
                _ => None,
            };
            let by_name = (name.len() > 1).then(|| self.find(Name::Words(name), from)).flatten();
            by_name.or_else(|| self.find(Name::Number(number?), from))
        });
        let named: Vec<_> = named.collect();
        if named.is_empty() {
            self.find(Name::Words(words(&tokens.join(" "))), from).into_iter().collect()
        } else {
            named
        }
    }

    fn linked(&self, link: &str, from: usize) -> Option<usize> {
        let path = link.split(['#', '?']).next()?.trim_end_matches('/').replace("%20", " ");
        let candidates = self.known.get(&Name::Words(words(own_name(&path))))?;
        let mut folders: Vec<_> =
            folder(&self.adrs[from].source).split('/').filter(|it| !it.is_empty()).collect();
        for part in path.split('/').filter(|part| *part != ".") {
            if part == ".." { _ = folders.pop() } else { folders.push(part) }
        }
        let exact = candidates.iter().copied().find(|at| self.adrs[*at].source == folders.join("/"));
        exact.or_else(|| self.only(candidates, from))
    }

    fn find(&self, name: Name, from: usize) -> Option<usize> {
        self.only(self.known.get(&name)?, from)
    }

    /// The one candidate in the same folder, or the one anywhere. Retiring the wrong record is worse than none.
    fn only(&self, candidates: &[usize], from: usize) -> Option<usize> {
        let others = || candidates.iter().copied().filter(move |at| *at != from);
        let near = others().filter(|at| folder(&self.adrs[*at].source) == folder(&self.adrs[from].source));
        [near.take(2).collect::<Vec<_>>(), others().take(2).collect()]
            .iter()
            .find_map(|found| <[_; 1]>::try_from(&found[..]).ok())
            .map(|[only]| only)
    }
}

fn folder(source: &str) -> &str {
    source.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// A file's stem, or its folder's name if it is that folder's README.
fn own_name(source: &str) -> &str {
    match file_stem(source) {
        stem if ["readme", "index"].iter().any(|it| stem.eq_ignore_ascii_case(it)) => {
            folder(source).rsplit('/').next().unwrap_or(stem)
        }
        stem => stem,
    }
}

fn file_stem_of_token(token: &str) -> &str {
    let name = token.trim_end_matches(['.', ':']).rsplit('/').next().unwrap_or(token);
    name.trim_suffix(".md")
}

fn number_in(word: &str) -> Option<u64> {
    word.trim_prefix("adr").parse().ok()
}
