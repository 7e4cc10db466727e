//! Which of the records that release 1.0.0 imported came from this collection.
//!
//! That release stored a file's name and not its folder, and two collections can each have a `0002.md`.
//! So the name alone is believed only where the rest of the evidence points to one collection.

use foldhash::{HashMap, HashSet};

use super::earlier::{Finder, Imported};
use super::place::own_name;
use super::title::{has_subject, subject_of_file};

impl Finder<'_> {
    pub fn among_those_of_1_0_0<'a>(&self, imports: Vec<Imported<'a>>) -> Vec<Imported<'a>> {
        if self.is_only_collection(&imports) {
            return imports;
        }
        let mut alike = self.relocated(imports);
        alike.retain(|imported| self.is_alike(imported));
        // If one record at a place still matches its file, any other there is from another collection.
        let unchanged: HashSet<_> =
            alike.iter().filter(|it| self.has_same_reason(it)).map(|it| it.place.clone()).collect();
        alike.retain(|it| self.has_same_reason(it) || !unchanged.contains(&it.place));
        alike
    }

    fn is_only_collection(&self, imports: &[Imported]) -> bool {
        let first = &imports[0].place;
        let is_one_known_file =
            imports.iter().all(|it| it.place == *first) && self.collection.files.contains_key(&first.file);
        is_one_known_file
            || self.has_most_of(imports, Self::is_alike)
            || self.has_half_and_no_namesakes(imports)
    }

    /// Where no two records share a file's name, to take them for this collection's can end none by mistake.
    fn has_half_and_no_namesakes(&self, imports: &[Imported]) -> bool {
        let in_force: Vec<_> = imports.iter().filter(|it| it.logged.is_active()).collect();
        let places: HashSet<_> = in_force.iter().map(|it| &it.place).collect();
        let here = in_force.iter().filter(|it| self.has_same_reason(it)).count();
        places.len() == in_force.len() && here > 0 && here * 2 >= in_force.len()
    }

    /// The import may have been given a folder above or below this one. So each record is placed at the
    /// file whose path ends in its name, and dropped if there is none.
    fn relocated<'a>(&self, imports: Vec<Imported<'a>>) -> Vec<Imported<'a>> {
        let mut by_last_part: HashMap<&str, Vec<&str>> = HashMap::default();
        for file in self.collection.files.keys() {
            by_last_part.entry(last_part(file)).or_default().push(file);
        }
        let mut relocated = Vec::new();
        for mut imported in imports {
            let ending = format!("/{}", imported.place.file);
            let namesakes = by_last_part.get(last_part(&ending)).into_iter().flatten().copied();
            let fitting =
                namesakes.filter(|file| format!("/{}/{file}", self.collection.source_dir).ends_with(&ending));
            if let Some(nearest) = fitting.min_by_key(|file| (file.len(), *file)) {
                imported.place.file = nearest.to_owned();
                relocated.push(imported);
            }
        }
        relocated
    }

    /// Whether more than a bare number says that a record came from the file at its place.
    fn is_alike(&self, imported: &Imported) -> bool {
        let Some(adr) = self.adr_at(&imported.place) else {
            // The file is a log or a template, which that release took for one record.
            return self.collection.files.contains_key(&imported.place.file);
        };
        // Two collections seldom share a name such as `0002-use-queues.md`, so that is evidence by itself.
        let has_telling_name = has_subject(&subject_of_file(own_name(&adr.place.file)));
        has_telling_name || self.has_same_reason(imported) || adr.title == imported.logged.record.text()
    }
}

fn last_part(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}
