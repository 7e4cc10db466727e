//! Which files get the passage. Agents read each other's instructions, and each should see it once.

use std::path::PathBuf;

use anyhow::Result;
use foldhash::HashSet;

use super::files::Files;
use super::part::Part;
use super::passage::PassageForm;
use crate::agents::agent::{Apart, Instructions, ProjectFiles, Role};
use crate::agents::{AGENTS, Agent};

/// Gives each of `served` the passage, and takes it out of the places that they and `leaving` no longer need.
/// Both are in the table's order.
pub(super) fn arrange(
    files: &mut Files,
    served: &[&'static Agent],
    leaving: &[&'static Agent],
) -> Result<()> {
    let own: Vec<_> = served.iter().chain(leaving).flat_map(|agent| agent.places(files)).collect();
    let own_paths = own.iter().map(|part| files.path(part.file())).collect::<Result<HashSet<_>>>()?;
    // A passage in any other file is there for an agent that a teammate has set up.
    let others =
        served.iter().flat_map(|agent| agent.files_read(files)).filter(|file| files.tells_of_ulc(file));
    let mut with_passage: HashSet<_> =
        others.filter_map(|file| files.path(file).ok()).filter(|path| !own_paths.contains(path)).collect();
    let mut with_import = HashSet::default();

    for agent in served {
        if agent.reads_one_of(&with_passage, files) {
            continue;
        }
        let Some(place) = agent.usual_place(files) else { continue };
        let alone = HashSet::from_iter([files.path(place.file)?]);
        let would_double = served
            .iter()
            .any(|other| other.reads_one_of(&alone, files) && other.reads_one_of(&with_passage, files));
        let file = match place.apart {
            Some(Apart::OwnFile(file)) if would_double => file,
            Some(Apart::Imported(file)) if would_double => {
                files.add(&Part::Passage {
                    file: place.file,
                    header: "",
                    passage: PassageForm::ImportOf(file),
                })?;
                with_import.extend(alone);
                file
            }
            _ => place.file,
        };
        files.add(&whole_passage(file, place))?;
        with_passage.insert(files.path(file)?);
    }
    for part in own {
        let path = files.path(part.file())?;
        if !with_passage.contains(&path) && !with_import.contains(&path) {
            files.remove(&part)?;
        }
    }
    Ok(())
}

impl Agent {
    /// Every file that its passage may be in.
    pub(super) fn places(&self, files: &Files) -> Vec<Part> {
        let mut places = Vec::new();
        for instructions in self.instructions {
            let is_place = match instructions.role {
                Role::OnlyRead => false,
                Role::PlaceIfItExists => (instructions.is_read)(files),
                Role::Place => true,
            };
            if is_place {
                places.push(whole_passage(instructions.file, instructions));
                places.extend(instructions.apart.map(|apart| whole_passage(apart.file(), instructions)));
            }
        }
        places
    }

    /// The places that can only have the passage for its sake.
    pub(super) fn places_of_its_own(&self, files: &Files) -> Vec<Part> {
        let others = AGENTS.iter().filter(|other| *other != self).flat_map(|other| other.places(files));
        let shared: HashSet<_> = others.filter_map(|part| files.path(part.file()).ok()).collect();
        let mut places = self.places(files);
        places.retain(|part| files.path(part.file()).is_ok_and(|path| !shared.contains(&path)));
        places
    }

    /// The file that it gets the passage from.
    pub(super) fn source_of_passage(&self, files: &Files) -> Option<&'static str> {
        self.files_read(files).find(|file| files.tells_of_ulc(file))
    }

    /// Whether a change to its passage can matter to another agent.
    pub(super) fn shares_instructions(&self) -> bool {
        let others = AGENTS.iter().filter(|other| *other != self).flat_map(|other| other.instructions);
        others.into_iter().any(|other| self.instructions.iter().any(|own| own.file == other.file))
    }

    fn files_read(&self, files: &Files) -> impl Iterator<Item = &'static str> {
        let read = self.instructions.iter().filter(|it| (it.is_read)(files));
        read.flat_map(|it| [Some(it.file), it.apart.map(Apart::file)]).flatten()
    }

    fn reads_one_of(&self, paths: &HashSet<PathBuf>, files: &Files) -> bool {
        self.files_read(files).any(|file| files.path(file).is_ok_and(|path| paths.contains(&path)))
    }

    fn usual_place(&self, files: &Files) -> Option<&'static Instructions> {
        self.instructions.iter().find(|it| match it.role {
            Role::OnlyRead => false,
            Role::PlaceIfItExists => (it.is_read)(files) && files.has(it.file),
            Role::Place => true,
        })
    }
}

impl Apart {
    pub(super) fn file(self) -> &'static str {
        let (Apart::OwnFile(file) | Apart::Imported(file)) = self;
        file
    }
}

impl Files {
    pub(super) fn passage_in(&self, file: &'static str) -> Result<Option<PassageForm>> {
        Ok(PassageForm::find(&self.text(file)?, file)?.map(|(passage, _)| passage))
    }

    /// A passage that someone has reworded does so too.
    fn tells_of_ulc(&self, file: &'static str) -> bool {
        let Ok(text) = self.text(file) else { return false };
        !matches!(PassageForm::find(&text, file), Ok(None | Some((PassageForm::ImportOf(_), _))))
    }
}

fn whole_passage(file: &'static str, instructions: &Instructions) -> Part {
    Part::Passage { file, header: instructions.header, passage: PassageForm::Whole }
}
