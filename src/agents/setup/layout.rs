//! Which files get the passage. Agents read each other's instructions, and each should see it once.

use std::path::PathBuf;

use anyhow::Result;
use foldhash::HashSet;

use super::addition::Addition;
use super::files::Files;
use super::passage::PassageForm;
use crate::agents::agent::{Apart, FileRole, Instructions, ProjectFiles};
use crate::agents::{AGENTS, Agent};

/// Gives each of `served` the passage, and takes it out of the places that they and `leaving` no longer need.
/// Both are in the table's order.
pub(super) fn arrange(
    files: &mut Files,
    served: &[&'static Agent],
    leaving: &[&'static Agent],
) -> Result<()> {
    let places: Vec<_> = served.iter().chain(leaving).flat_map(|agent| agent.places(files)).collect();
    let with_passage = passages_outside(&places, served, files)?;
    let mut layout = PassageLayout { with_passage, with_import: HashSet::default() };
    for agent in served {
        layout.serve(agent, served, files)?;
    }
    for place in places {
        let path = files.path(place.file())?;
        if !layout.with_passage.contains(&path) && !layout.with_import.contains(&path) {
            files.remove(&place)?;
        }
    }
    Ok(())
}

/// The files other than `places` from which any of `served` gets the passage.
/// It is there for an agent that a teammate has set up, so it stays.
fn passages_outside(places: &[Addition], served: &[&Agent], files: &Files) -> Result<HashSet<PathBuf>> {
    let place_paths = places.iter().map(|place| files.path(place.file())).collect::<Result<HashSet<_>>>()?;
    let mut outside = HashSet::default();
    for file in served.iter().flat_map(|agent| agent.files_read(files)) {
        if files.tells_of_ulc(file)
            && let Ok(path) = files.path(file)
            && !place_paths.contains(&path)
        {
            outside.insert(path);
        }
    }
    Ok(outside)
}

/// The real paths of the files that are to have something of ulc's.
struct PassageLayout {
    with_passage: HashSet<PathBuf>,
    /// These have only a line that imports the passage.
    with_import: HashSet<PathBuf>,
}

impl PassageLayout {
    /// Gives `agent` the passage, if possible in a file that shows it to none of `served` a second time.
    fn serve(&mut self, agent: &Agent, served: &[&Agent], files: &mut Files) -> Result<()> {
        if agent.reads_one_of(&self.with_passage, files) {
            return Ok(());
        }
        let Some(usual) = agent.usual_place(files) else { return Ok(()) };
        let only_usual = HashSet::from_iter([files.path(usual.file)?]);
        let mut readers_of_usual = served.iter().filter(|other| other.reads_one_of(&only_usual, files));
        let would_double = readers_of_usual.any(|other| other.reads_one_of(&self.with_passage, files));
        let file = match usual.apart {
            Some(Apart::OwnFile(file)) if would_double => file,
            Some(Apart::Imported(file)) if would_double => {
                files.add(&Addition::Passage {
                    file: usual.file,
                    header: "",
                    passage: PassageForm::ImportOf(file),
                })?;
                self.with_import.extend(only_usual);
                file
            }
            _ => usual.file,
        };
        files.add(&whole_passage(file, usual))?;
        self.with_passage.insert(files.path(file)?);
        Ok(())
    }
}

impl Agent {
    /// Every file that its passage may be in.
    pub(super) fn places(&self, files: &Files) -> Vec<Addition> {
        let mut places = Vec::new();
        for instructions in self.instructions {
            let is_place = match instructions.role {
                FileRole::OnlyRead => false,
                FileRole::PlaceIfItExists => (instructions.is_read)(files),
                FileRole::Place => true,
            };
            if is_place {
                places.push(whole_passage(instructions.file, instructions));
                if let Some(apart) = instructions.apart {
                    places.push(whole_passage(apart.file(), instructions));
                }
            }
        }
        places
    }

    /// The places that can only have the passage for its sake.
    pub(super) fn places_of_its_own(&self, files: &Files) -> Vec<Addition> {
        let others = AGENTS.iter().filter(|other| *other != self).flat_map(|other| other.places(files));
        let shared: HashSet<_> = others.filter_map(|addition| files.path(addition.file()).ok()).collect();
        let mut places = self.places(files);
        places.retain(|addition| files.path(addition.file()).is_ok_and(|path| !shared.contains(&path)));
        places
    }

    /// The file that it gets the passage from.
    pub(super) fn source_of_passage(&self, files: &Files) -> Option<&'static str> {
        self.files_read(files).find(|file| files.tells_of_ulc(file))
    }

    /// Whether a change to its passage can matter to another agent.
    pub(super) fn shares_instructions(&self) -> bool {
        let mut others = AGENTS.iter().filter(|other| *other != self).flat_map(|other| other.instructions);
        others.any(|other| self.instructions.iter().any(|own| own.file == other.file))
    }

    fn files_read(&self, files: &Files) -> impl Iterator<Item = &'static str> {
        let read = self.instructions.iter().filter(|it| (it.is_read)(files));
        read.flat_map(Instructions::files)
    }

    fn reads_one_of(&self, paths: &HashSet<PathBuf>, files: &Files) -> bool {
        self.files_read(files).any(|file| files.path(file).is_ok_and(|path| paths.contains(&path)))
    }

    fn usual_place(&self, files: &Files) -> Option<&'static Instructions> {
        self.instructions.iter().find(|place| match place.role {
            FileRole::OnlyRead => false,
            FileRole::PlaceIfItExists => (place.is_read)(files) && files.has(place.file),
            FileRole::Place => true,
        })
    }
}

impl Instructions {
    /// The file itself, and any that is kept apart for it.
    pub(super) fn files(&self) -> impl Iterator<Item = &'static str> {
        std::iter::once(self.file).chain(self.apart.map(Apart::file))
    }
}

impl Apart {
    fn file(self) -> &'static str {
        let (Apart::OwnFile(file) | Apart::Imported(file)) = self;
        file
    }
}

impl Files {
    pub(super) fn passage_in(&self, file: &'static str) -> Result<Option<PassageForm>> {
        Ok(PassageForm::find(&self.text(file)?, file)?.map(|(passage, _)| passage))
    }

    fn tells_of_ulc(&self, file: &'static str) -> bool {
        let Ok(text) = self.text(file) else { return false };
        match PassageForm::find(&text, file) {
            Ok(None | Some((PassageForm::ImportOf(_), _))) => false,
            Ok(Some(_)) => true,
            // A passage that someone has reworded still tells of ulc.
            Err(_) => true,
        }
    }
}

fn whole_passage(file: &'static str, instructions: &Instructions) -> Addition {
    Addition::Passage { file, header: instructions.header, passage: PassageForm::Whole }
}
