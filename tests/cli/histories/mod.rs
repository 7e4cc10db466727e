//! Random histories on three homes, checked against a simple model after every step.
//! `ULC_TEST_SEEDS=0..500` plays more of them.

mod model;

use std::collections::BTreeMap;
use std::fs;

use fastrand::Rng;

use self::model::{Change, Known, LISTS, Model, word};
use crate::support::*;

const STEPS: usize = 45;

struct Machine {
    home: Home,
    known: Known,
    /// Less than `known` while the file is a save from an old buffer.
    in_file: Known,
    /// What the machine's one editor has open.
    buffer: Option<(Value, Known)>,
    /// The changes that `undo` would take back, last on top.
    undoable: Vec<usize>,
}

struct World {
    rng: Rng,
    machines: Vec<Machine>,
    on_remote: Known,
    /// Changes that have left their machine, or that an editor has open.
    seen_elsewhere: Known,
    /// For each item that was typed by hand, the revision of the buffer.
    typed_into: BTreeMap<usize, Value>,
    model: Model,
    steps: Vec<String>,
    _remote: Home,
}

impl World {
    fn new(seed: u64) -> Self {
        let remote = Home::new();
        remote.git("", &["init", "--bare", "remote.git"]);
        let machine = |number| {
            let home = Home::new();
            // Which of these a step meets depends on the seed.
            home.may_say(&[
                "saved from an older version",
                "Merge conflict",
                "was already superseded",
                "the other side deleted",
            ]);
            // Half of the histories begin with a file that has no revision, as those of 1.0.0 have not.
            match (number, seed % 2) {
                (0, 0) => {
                    _ = home
                        .line("ulc init --lid shop --project Shop --summary S --goal G")
                        .says(&["next, to start a conversation: ulc wake shop"])
                        .succeeds()
                }
                (0, _) => home.put("shop", json!({})),
                _ => {}
            }
            home.ulc(["sync", "--remote", remote.path("remote.git").to_str().unwrap()]).succeeds();
            Machine { home, known: Known::new(), in_file: Known::new(), buffer: None, undoable: Vec::new() }
        };
        World {
            rng: Rng::with_seed(seed),
            machines: (0..3).map(machine).collect(),
            on_remote: Known::new(),
            seen_elsewhere: Known::new(),
            typed_into: BTreeMap::new(),
            model: Model::default(),
            steps: vec![format!("seed {seed}")],
            _remote: remote,
        }
    }

    fn step(&mut self) {
        let at = self.rng.usize(..3);
        let what = match self.rng.u8(..20) {
            0..7 => self.write(at),
            7..9 => self.open_editor(at),
            9..12 => self.save_editor(at),
            12 => self.open_editor(at) + ", " + &self.save_editor(at),
            13..16 => self.merge_copy(at),
            16..18 => self.sync(at),
            _ => self.undo(at),
        };
        self.steps.push(format!("{at}: {what}"));
        self.check(at);
    }

    fn check(&self, at: usize) {
        let Machine { home, known, .. } = &self.machines[at];
        let (block, log) = (home.ulc(["wake", "--json"]).json(), json!(home.records()));
        if let Err(fault) = self.model.check(known, &block, &log) {
            panic!("{fault}, after\n{}", self.steps.join("\n"));
        }
    }

    fn pick(&mut self, known: &Known, wanted: impl Fn(Change) -> bool) -> Option<usize> {
        self.rng.choice(self.model.present(known, wanted))
    }

    fn write(&mut self, at: usize) -> String {
        let known = self.machines[at].known.clone();
        let item = self.pick(&known, |it| matches!(it, Change::Item { .. }));
        let change = match (self.rng.u8(..9), item) {
            (0..2, _) => Change::Record { supersedes: None },
            (2..4, _) => {
                Change::Record { supersedes: self.pick(&known, |it| matches!(it, Change::Record { .. })) }
            }
            (4, _) => Change::Note,
            (5, _) => Change::Summary,
            (6..8, Some(of)) => Change::Deletion { of },
            _ => Change::Item { list: LISTS[self.rng.usize(..2)] },
        };
        let number = self.model.made(change, &known);
        let (machine, text) = (&mut self.machines[at], word(number));
        let flag = |verb: &str, list: &str| format!("--{verb}-{}", list.trim_end_matches('s'));
        let run = match change {
            Change::Record { supersedes } => {
                // All at one moment, so that the machines keep handing out the same ids.
                let mut record =
                    json!({"type": "decision", "text": text, "why": "w", "at": "2027-01-02T09:00:00Z"});
                if let Some(old) = supersedes {
                    let records = machine.home.records();
                    record["supersedes"] =
                        records.iter().find(|it| it["text"] == word(old)).unwrap()["id"].clone();
                }
                machine.home.ulc(["add", "--from", "-"]).stdin(record.to_string())
            }
            Change::Item { list } => machine.home.ulc(["update", &flag("add", list), &text]),
            Change::Note => machine.home.ulc(["update", "--add-note", &text]),
            Change::Summary => machine.home.ulc(["update", "--summary", &text]),
            Change::Deletion { of } => {
                let Change::Item { list } = self.model.change(of) else { unreachable!() };
                machine.home.ulc(["update", &flag("remove", list), &word(of)])
            }
        };
        run.may_say(&["1 added, 0 failed"]).succeeds();
        machine.known.insert(number);
        machine.in_file = machine.known.clone();
        machine.undoable.push(number);
        format!("write {number} {change:?}")
    }

    fn open_editor(&mut self, at: usize) -> String {
        let machine = &mut self.machines[at];
        machine.buffer = Some((machine.home.entry("shop"), machine.in_file.clone()));
        self.seen_elsewhere.extend(&machine.in_file);
        "open the editor".into()
    }

    /// Saves the buffer with one more edit, over whatever has been written since it was opened.
    fn save_editor(&mut self, at: usize) -> String {
        let Some((mut entry, mut in_buffer)) = self.machines[at].buffer.take() else {
            return self.open_editor(at);
        };
        let item = self.pick(&in_buffer, |it| matches!(it, Change::Item { .. }));
        let change = match item {
            Some(of) if self.rng.bool() => Change::Deletion { of },
            _ => Change::Item { list: "goals" },
        };
        let number = self.model.made(change, &in_buffer);
        match change {
            Change::Deletion { of } => {
                // Typed and deleted with no reload between: the file is now as if from a buffer that never had it.
                if self.typed_into.get(&of) == Some(&entry["$revision"]) {
                    self.model.may_outlive_deletion.insert(of);
                }
                let Change::Item { list } = self.model.change(of) else { unreachable!() };
                entry[list].as_array_mut().unwrap().retain(|it| *it != word(of));
            }
            _ => {
                self.typed_into.insert(number, entry["$revision"].clone());
                entry["goals"].as_array_mut().unwrap().push(json!(word(number)));
            }
        }
        let machine = &mut self.machines[at];
        machine.home.put_text("shop", format!("{entry:#}\n"));
        in_buffer.insert(number);
        machine.known.insert(number);
        machine.in_file = in_buffer.clone();
        machine.buffer = Some((entry, in_buffer));
        format!("save {number} {change:?}")
    }

    /// Another machine's file arrives as a sync tool brings it: with its history, and as the copy or as the entry.
    fn merge_copy(&mut self, at: usize) -> String {
        let from = (at + self.rng.usize(1..3)) % 3;
        let (sender, home) = (&self.machines[from], &self.machines[at].home);
        let (arriving, theirs_stays) = (sender.in_file.clone(), self.rng.bool());
        let copy = ["shop (conflicted copy)", "shop-DESKTOP-4F2K9", "Kopie von shop"][self.rng.usize(..3)];
        // If the sender goes on typing, no revision of its own will ever show that this version had them.
        let revision = &sender.home.entry("shop")["$revision"];
        let just_typed = arriving.iter().filter(|it| self.typed_into.get(it) == Some(revision));
        self.model.may_outlive_deletion.extend(just_typed);
        if theirs_stays {
            fs::rename(home.entry_path("shop"), home.entry_path(copy)).unwrap();
        }
        home.put_text(if theirs_stays { "shop" } else { copy }, sender.home.text("shop"));
        for (path, bytes) in sender.home.files(".ulc/ledger/.local/history") {
            if path.is_file() {
                home.write(path.strip_prefix(sender.home.path("")).unwrap().to_str().unwrap(), bytes);
            }
        }
        home.ulc(["merge"]).succeeds();
        self.model.may_arrive_early.extend(sender.known.difference(&arriving));
        self.seen_elsewhere.extend(&sender.known);
        self.receive(at, &arriving);
        format!("merge the file of {from}, which stays: {theirs_stays}")
    }

    fn sync(&mut self, at: usize) -> String {
        self.machines[at].home.ulc(["sync"]).succeeds();
        self.receive(at, &self.on_remote.clone());
        self.on_remote = self.machines[at].known.clone();
        self.seen_elsewhere.extend(&self.on_remote);
        "sync".into()
    }

    fn receive(&mut self, at: usize, arriving: &Known) {
        let machine = &mut self.machines[at];
        machine.known.extend(arriving);
        machine.in_file = machine.known.clone();
    }

    /// Whatever it takes back must be the machine's own last write. The check that follows shows that it was.
    fn undo(&mut self, at: usize) -> String {
        let machine = &mut self.machines[at];
        if machine.home.ulc(["undo"]).may_say(&["what was taken back", "error: "]).output().code != Some(0) {
            return "undo, refused".into();
        }
        let undone =
            machine.undoable.pop().unwrap_or_else(|| panic!("undid no write of its own: {:#?}", self.steps));
        if self.seen_elsewhere.contains(&undone) {
            self.model.in_doubt.insert(undone);
        } else {
            machine.known.remove(&undone);
            machine.in_file.remove(&undone);
        }
        format!("undo {undone}")
    }
}

fn play(seed: u64) {
    let mut world = World::new(seed);
    (0..STEPS).for_each(|_| world.step());
    for at in [0, 1, 2, 0, 1] {
        let what = world.sync(at);
        world.steps.push(format!("{at}: {what}"));
        world.check(at);
    }
    let texts: Vec<_> = world.machines.iter().map(|machine| machine.home.text("shop")).collect();
    assert!(texts.iter().all(|text| *text == texts[0]), "seed {seed}: the homes differ at the end");
}

#[test]
fn no_change_is_lost_nothing_ended_returns_and_links_hold() {
    let seeds = std::env::var("ULC_TEST_SEEDS").unwrap_or("0..8".into());
    let (first, end) = seeds.split_once("..").unwrap();
    let seeds: Vec<u64> = (first.parse().unwrap()..end.parse().unwrap()).collect();
    ulc::in_parallel(&seeds, |seed| play(*seed));
}
