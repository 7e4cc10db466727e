//! Ledgers that are large in one way each, to show that four times the input takes about four times as long.

use std::fs;

use serde_json::{Value, json};

use crate::measure::Home;

pub struct Shape {
    pub name: &'static str,
    /// Fills a home with this many of the thing.
    pub fill: fn(&Home, usize),
    pub commands: &'static [&'static str],
    /// The smaller of the two sizes.
    pub size: usize,
}

pub const SHAPES: [Shape; 7] = [
    Shape {
        name: "notes",
        fill: notes,
        commands: &["recall cache -n 0", "wake", "update --add-note new"],
        size: 10_000,
    },
    Shape { name: "tags of one record", fill: tags, commands: &["log", "validate"], size: 10_000 },
    Shape {
        name: "entries",
        fill: entries,
        commands: &["validate", "list", "recall cache -n 0"],
        size: 1_000,
    },
    Shape {
        name: "records in one chain",
        fill: chain,
        commands: &["validate", "recall cache -n 0", "add --from batch.json"],
        size: 10_000,
    },
    Shape {
        name: "ids that end alike",
        fill: alike,
        commands: &["validate", "add --from batch.json"],
        size: 10_000,
    },
    Shape { name: "links to nothing", fill: dangling, commands: &["validate", "log"], size: 10_000 },
    Shape {
        name: "near misses for redaction in one text",
        fill: near_misses,
        commands: &["validate", "wake --json"],
        size: 10_000,
    },
];

fn put(home: &Home, lid: &str, key: &str, value: Value) {
    let entry = json!({"lid": lid, "project": "P", "summary": "The cache", "created_at": "2024-01-01", "goals": ["G"], key: value});
    fs::write(home.ledger().join(format!("{lid}.json")), format!("{entry:#}")).unwrap();
}

fn texts(count: usize) -> Vec<String> {
    (0..count).map(|number| format!("cache {number}")).collect()
}

fn notes(home: &Home, count: usize) {
    put(home, "e0", "last_state", json!({"notes": texts(count)}));
}

fn tags(home: &Home, count: usize) {
    put(home, "e0", "log", json!([{"type": "progress", "text": "t", "tags": texts(count)}]));
}

fn near_misses(home: &Home, count: usize) {
    put(home, "e0", "summary", json!("key=a://b:-p\"token:[".repeat(count)));
}

fn entries(home: &Home, count: usize) {
    (0..count).for_each(|number| put(home, &format!("e{number}"), "log", json!([])));
}

/// A log in which each record supersedes `target` of its number, and a batch that supersedes each of those records.
fn linked(home: &Home, count: usize, id: fn(usize) -> String, target: fn(usize) -> String) {
    let record =
        |number| json!({"id": id(number), "type": "progress", "text": "cache", "supersedes": target(number)});
    put(home, "e0", "log", (1..=count).map(record).collect());
    let later = |number| json!({"type": "progress", "text": "later", "supersedes": id(number)});
    fs::write(home.project().join("batch.json"), Value::from_iter((1..=count).map(later)).to_string())
        .unwrap();
}

fn chain(home: &Home, count: usize) {
    linked(home, count, |number| format!("r{number:06}"), |number| format!("r{:06}", number - 1));
}

fn alike(home: &Home, count: usize) {
    linked(
        home,
        count,
        |number| format!("{number:06}-0000-0000"),
        |number| format!("{:06}-0000-0000", number - 1),
    );
}

fn dangling(home: &Home, count: usize) {
    linked(home, count, |number| format!("{number:06}-0000-0000"), |number| format!("x{number}-0000-0000"));
}
