//! Other tools, loaded with the same records. Each is used only if it is on the PATH.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::json;

use crate::generate::Record;
use crate::measure::{Home, find_program, run};

/// `sc`, from the crate savecontext-cli.
pub struct SaveContext {
    program: PathBuf,
    home: Home,
    pub saved: usize,
}

impl SaveContext {
    pub fn new() -> Option<Self> {
        let sc = SaveContext { program: find_program("sc")?, home: Home::new(), saved: 0 };
        // It asks git about the project.
        run(&mut sc.home.command("git", &["init", "--quiet"]));
        for args in [
            &["init", "--global"][..],
            &["project", "create", sc.home.project().to_str()?],
            &["session", "start", "s"],
        ] {
            run(&mut sc.command(args));
        }
        Some(sc)
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = self.home.command(&self.program, args);
        command.envs([
            ("SAVECONTEXT_EMBEDDINGS_ENABLED", "false"),
            ("HF_HUB_OFFLINE", "1"),
            ("SAVECONTEXT_STATUS_KEY", "k"),
        ]);
        command
    }

    /// Saves those of `records` that it does not have yet.
    pub fn grow_to(&mut self, records: &[Record]) {
        for record in &records[self.saved..] {
            let category = match record.kind {
                "decision" => "decision",
                "blocked" | "handoff" => "reminder",
                _ => "progress",
            };
            let value = [Some(&record.text), record.why.as_ref()]
                .into_iter()
                .flatten()
                .cloned()
                .collect::<Vec<_>>()
                .join(". ");
            run(&mut self.command(&["save", &record.id, &value, "--category", category]));
        }
        self.saved = records.len();
    }
}

/// Writes `records` as a LedgerSync project in `home`'s project folder.
pub fn write_ledgersync(home: &Home, records: &[Record]) {
    let line = |(number, record): (usize, &Record)| {
        let entry = json!({
            "id": format!("00000000-0000-4000-8000-{number:012}"), "timestamp": record.at, "agent": {"name": record.agent},
            "session": {"id": "s", "entryIndex": number}, "action": {"type": "modify", "summary": record.text},
            "reasoning": {"intent": record.why.as_deref().unwrap_or("")}, "tools": [], "artifacts": [],
        });
        format!("{entry}\n")
    };
    let dir = home.project().join(".ledgersync");
    fs::create_dir_all(&dir).unwrap();
    fs::write(dir.join("ledger.jsonl"), records.iter().enumerate().map(line).collect::<String>()).unwrap();
    let config = "version: \"0.1\"\nproject:\n  name: Bench\nphilosophy:\n  required: []\ncodebases: []\n\
        ledger:\n  maxEntriesToLoad: 20\n  summarizeAfter: 50\nconstraints: []\n";
    fs::write(dir.join("config.yaml"), config).unwrap();
}

/// The `sqlite3` command with a ready FTS5 index of `records`, as a function from a question to a search.
pub fn sqlite<'a>(home: &'a Home, records: &[Record]) -> Option<impl Fn(&str) -> Command + use<'a>> {
    let program = find_program("sqlite3")?;
    fs::write(home.project().join("records.json"), serde_json::to_string(records).ok()?).ok()?;
    let build = "create virtual table log using fts5(id unindexed, text, why, tokenize = 'porter unicode61'); \
        insert into log select value ->> 'id', value ->> 'text', value ->> 'why' from json_each(cast(readfile('records.json') as text)); \
        insert into log(log) values('optimize');";
    run(&mut home.command(&program, &["index.db", build]));
    Some(move |question: &str| {
        let search = format!(
            "select * from log where log match '{}' order by rank limit 10",
            question.replace(' ', " OR ")
        );
        home.command(&program, &["index.db", &search])
    })
}
