//! What earlier imports made of a collection. A record is known by its place.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};

use super::name::Code;
use super::place::{AdrPlace, own_name};
use super::{Adr, Collection, FileKind, NoRecord};
use crate::model::{Log, Logged, field};

pub struct Earlier<'a> {
    /// For each record of the collection, its earlier imports in the order that they were added.
    pub versions: Vec<Vec<Logged<'a>>>,
    /// The records whose latest version was imported from a place that is gone.
    pub renamed: HashSet<usize>,
    /// Records in force whose file or heading is no longer there.
    pub gone: Vec<Imported<'a>>,
    /// Records in force that were made of a whole file which is not one record.
    pub misread: Vec<(Imported<'a>, FileKind)>,
}

/// A record in the log, and the place that it was imported from.
pub struct Imported<'a> {
    pub logged: Logged<'a>,
    pub place: AdrPlace,
}

/// The `agent` of the retirements that an import makes.
pub const IMPORTER: &str = "import";

pub fn was_ended_by_import(logged: &Logged) -> bool {
    logged.ended_by.is_some_and(|later| match later.agent() {
        Some(agent) => agent == IMPORTER,
        None => later.source().is_some(),
    })
}

impl<'a> Earlier<'a> {
    pub fn of(collection: &Collection, log: &Log<'a>) -> Self {
        let by_place: HashMap<_, _> = collection.adrs.iter().map(|adr| &adr.place).zip(0..).collect();
        let finder = Finder { collection, by_place };
        let mut earlier = Earlier {
            versions: vec![Vec::new(); collection.adrs.len()],
            renamed: HashSet::default(),
            gone: Vec::new(),
            misread: Vec::new(),
        };
        for imported in finder.imports_of_collection(log) {
            if let Some(at) = finder.by_place.get(&imported.place) {
                earlier.versions[*at].push(imported.logged);
            } else if !was_ended_by_import(&imported.logged) {
                earlier.note_missing(imported, collection);
            }
        }
        earlier.follow_renaming(&collection.adrs);
        // Those that the user has ended were only kept so far to see whether they were renamed.
        earlier.gone.retain(|imported| imported.logged.is_active());
        earlier.misread.retain(|(imported, _)| imported.logged.is_active());
        earlier
    }

    fn note_missing(&mut self, imported: Imported<'a>, collection: &Collection) {
        let file = &imported.place.file;
        if collection.named_file.as_ref().is_some_and(|named| named != file) {
            return;
        }
        let is_from_1_0_0 = imported.logged.record.field(field::SOURCE_DIR.name).is_none();
        match (collection.files.get(file), &imported.place.anchor) {
            // It is there, and could not be read or is in a hidden folder.
            (None, _) if collection.dir.join(file).exists() => {}
            (None | Some(FileKind::Other(NoRecord::Empty)), _) | (_, Some(_)) => self.gone.push(imported),
            // The user may have named it by itself.
            (Some(FileKind::Other(NoRecord::SupportingPage)), None) if !is_from_1_0_0 => {}
            (Some(kind), None) => self.misread.push((imported, *kind)),
        }
    }

    /// What is gone from one place is the same record as a new one with its reason, its title or its number.
    fn follow_renaming(&mut self, adrs: &[Adr]) {
        for likeness in [Likeness::Reason, Likeness::Title, Likeness::Number] {
            if self.gone.is_empty() {
                return;
            }
            let is_new = |at: &usize| !self.versions[*at].iter().any(Logged::is_active);
            let keyed = |at: usize| {
                Some((likeness.key(&adrs[at].place, &adrs[at].title, adrs[at].why.as_deref())?, at))
            };
            let mut new: HashMap<_, _> = (0..adrs.len()).rev().filter(is_new).filter_map(keyed).collect();
            self.gone.retain(|gone| {
                let record = gone.logged.record;
                let key = likeness.key(&gone.place, &record.text(), record.why().as_deref());
                let Some(at) = key.and_then(|key| new.remove(&key)) else { return true };
                self.versions[at].push(gone.logged);
                self.renamed.insert(at);
                false
            });
        }
    }
}

#[derive(Clone, Copy)]
enum Likeness {
    Reason,
    Title,
    Number,
}

impl Likeness {
    fn key(self, place: &AdrPlace, title: &str, why: Option<&str>) -> Option<String> {
        match self {
            Likeness::Reason => why.map(String::from),
            Likeness::Title => Some(title.to_owned()),
            Likeness::Number => {
                let (code, _) = Code::opening(place.anchor.as_deref().unwrap_or(own_name(&place.file)))?;
                Some(format!("{} {} {}", place.series(), code.prefix, code.number))
            }
        }
    }
}

/// Finds the records of a log that came from one collection.
pub struct Finder<'c> {
    pub collection: &'c Collection,
    by_place: HashMap<&'c AdrPlace, usize>,
}

impl Finder<'_> {
    /// The records that came from this collection, each with its place in it, in the order that they were added.
    fn imports_of_collection<'a>(&self, log: &Log<'a>) -> Vec<Imported<'a>> {
        let mut by_dir: HashMap<Option<Cow<str>>, Vec<Imported>> = HashMap::default();
        // A record with an author was written by hand, even if it cites a document.
        for logged in log.newest_first().filter(|logged| logged.record.agent().is_none()) {
            if let Some(place) = logged.record.source().and_then(|source| AdrPlace::of_source(&source)) {
                by_dir
                    .entry(logged.record.field(field::SOURCE_DIR.name))
                    .or_default()
                    .push(Imported { logged, place });
            }
        }
        let mut ours = Vec::new();
        for (dir, imports) in by_dir {
            match dir {
                Some(dir) if self.overlaps(&dir) => {
                    ours.extend(imports.into_iter().filter_map(|it| self.seen_from_here(&dir, it)))
                }
                // The folder was moved, or is in a clone with another name.
                Some(_) if self.has_most_of(&imports, Self::has_same_reason) => ours.extend(imports),
                Some(_) => {}
                None => ours.extend(self.among_those_of_1_0_0(imports)),
            }
        }
        ours.sort_by_key(|imported| imported.logged.position);
        ours
    }

    fn overlaps(&self, dir: &str) -> bool {
        let own = &self.collection.source_dir;
        dir == own || below(dir, own).is_some() || below(own, dir).is_some()
    }

    /// The same record with its place given from this collection's folder, if it is inside that.
    fn seen_from_here<'a>(&self, dir: &str, mut imported: Imported<'a>) -> Option<Imported<'a>> {
        imported.place.file =
            below(&self.collection.source_dir, &format!("{dir}/{}", imported.place.file))?.to_owned();
        Some(imported)
    }

    pub fn has_most_of(&self, imports: &[Imported], is_here: fn(&Self, &Imported) -> bool) -> bool {
        let in_force = || imports.iter().filter(|it| it.logged.is_active());
        in_force().filter(|it| is_here(self, it)).count() * 2 > in_force().count()
    }

    pub fn adr_at(&self, place: &AdrPlace) -> Option<&Adr> {
        self.by_place.get(place).map(|at| &self.collection.adrs[*at])
    }

    pub fn has_same_reason(&self, imported: &Imported) -> bool {
        self.adr_at(&imported.place)
            .is_some_and(|adr| adr.why.as_deref() == imported.logged.record.why().as_deref())
    }
}

/// The rest of `path`, if it is inside `dir`.
fn below<'a>(dir: &str, path: &'a str) -> Option<&'a str> {
    path.strip_prefix(dir)?.strip_prefix('/')
}
