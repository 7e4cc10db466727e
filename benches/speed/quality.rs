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

/// The mean, and how many questions it is over.
pub fn mean_recall_at_10(file: &Path) -> (f64, usize) {
    let collections: Vec<Collection> = serde_json::from_slice(&fs::read(file).unwrap()).unwrap();
    let (ledger, mut recalls) = (tempfile::tempdir().unwrap(), Vec::new());
    for Collection { texts, questions } in collections {
        let log: Vec<_> = texts
            .iter()
            .enumerate()
            .map(|(at, text)| json!({"id": at.to_string(), "type": "progress", "text": text}))
            .collect();
        let entry = json!({"lid": "set", "project": "Set", "summary": "TODO", "created_at": "2027-01-01", "log": log});
        fs::write(ledger.path().join("set.json"), entry.to_string()).unwrap();
        for Question { question, relevant } in questions.iter().filter(|it| !it.relevant.is_empty()) {
            let mut recall = Command::new(env!("CARGO_BIN_EXE_ulc"));
            recall
                .args(["recall", "--json", "--lid", "set", "--", question])
                .env("ULC_LEDGER_DIR", ledger.path());
            let hits: Vec<Hit> = serde_json::from_slice(&recall.output().unwrap().stdout).unwrap();
            let found = relevant.iter().filter(|at| hits.iter().any(|hit| hit.id == at.to_string())).count();
            recalls.push(found as f64 / relevant.len() as f64);
        }
    }
    (recalls.iter().sum::<f64>() / recalls.len() as f64, recalls.len())
}
