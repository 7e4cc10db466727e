//! Mean recall@10 through the CLI, on questions with known answers.
//!
//! The file is a list of `{"texts": [...], "questions": [{"question": "...", "relevant": [0, 7]}]}`,
//! where `relevant` holds places in `texts`. Each item of the list is searched alone.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde::Deserialize;
use serde_json::json;

#[derive(Deserialize)]
struct Collection {
    texts: Vec<String>,
    questions: Vec<Question>,
}

#[derive(Deserialize)]
struct Question {
    question: String,
    relevant: Vec<usize>,
}

#[derive(Deserialize)]
struct Hit {
    id: String,
}

/// The mean, and how many questions it is over. `model` is a folder to install the embedding model from.
pub fn mean_recall_at_10(file: &Path, model: Option<&Path>) -> (f64, usize) {
    let collections: Vec<Collection> = serde_json::from_slice(&fs::read(file).unwrap()).unwrap();
    let (home, mut recalls) = (tempfile::tempdir().unwrap(), Vec::new());
    let recall = || {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ulc"));
        command.arg("recall").env_clear().env("HOME", home.path()).env("ULC_LEDGER_DIR", home.path());
        command
    };
    if let Some(model) = model {
        assert!(recall().arg("--install-model").arg(model).output().unwrap().status.success());
    }
    for Collection { texts, questions } in collections {
        let log: Vec<_> = texts
            .iter()
            .enumerate()
            .map(|(at, text)| json!({"id": at.to_string(), "type": "progress", "text": text}))
            .collect();
        let entry = json!({"lid": "set", "project": "Set", "summary": "TODO", "created_at": "2027-01-01", "log": log});
        fs::write(home.path().join("set.json"), entry.to_string()).unwrap();
        for Question { question, relevant } in questions.iter().filter(|it| !it.relevant.is_empty()) {
            let output = recall().args(["--json", "--lid", "set", "--", question]).output().unwrap();
            let hits: Vec<Hit> = serde_json::from_slice(&output.stdout).unwrap();
            let found = relevant.iter().filter(|at| hits.iter().any(|hit| hit.id == at.to_string())).count();
            recalls.push(found as f64 / relevant.len() as f64);
        }
    }
    (recalls.iter().sum::<f64>() / recalls.len() as f64, recalls.len())
}
