//! Seeded ledgers. Words follow Zipf's law, as they do in real text.

use chrono::{DateTime, TimeDelta};
use fastrand::Rng;
use serde::Serialize;
use ulc::model::{RecordId, time};

const COMMON: &str =
    "the to a of and for in is on with we it that not from as by be this so when after before because";
const TECHNICAL: &str = "service request test user data build error config cache queue database index deploy client \
    server token schema migration worker payment order session timeout latency retry backoff webhook upload search \
    postgres redis cluster replica invoice refund checkout parser encoder scheduler throttle shard ledger gateway";
const SYLLABLES: [&str; 24] = [
    "ba", "con", "de", "el", "fi", "gra", "ho", "in", "ja", "ke", "lo", "mi", "no", "or", "pre", "qua", "re",
    "sta", "ti", "un", "ver", "wo", "xe", "zu",
];
const VOCABULARY: usize = 20_000;

#[derive(Clone, Serialize)]
pub struct Record {
    pub id: String,
    pub at: String,
    #[serde(rename = "type")]
    pub kind: &'static str,
    pub text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub why: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    next: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    files: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    supersedes: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    resolves: Vec<String>,
    pub agent: &'static str,
}

pub struct Generator {
    rng: Rng,
    words: Vec<String>,
}

impl Generator {
    pub fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let mut words: Vec<String> =
            [COMMON, TECHNICAL].iter().flat_map(|it| it.split(' ')).map(String::from).collect();
        words.resize_with(VOCABULARY, || (0..rng.usize(2..5)).map(|_| SYLLABLES[rng.usize(..24)]).collect());
        Generator { rng, words }
    }

    fn word(&mut self) -> &str {
        // A uniform draw in the exponent gives rank r a chance of about 1/r.
        &self.words[(VOCABULARY as f64).powf(self.rng.f64()) as usize - 1]
    }

    fn sentence(&mut self, length: std::ops::Range<usize>) -> String {
        let mut text =
            (0..self.rng.usize(length)).map(|_| self.word().to_owned()).collect::<Vec<_>>().join(" ");
        text[..1].make_ascii_uppercase();
        // Real text has quotes to escape, and letters beyond ASCII.
        text + match self.rng.u8(..40) {
            0 => " (the \"slow\" path)",
            1 => " — naïve for now",
            _ => "",
        }
    }

    pub fn records(&mut self, count: usize) -> Vec<Record> {
        let start = DateTime::parse_from_rfc3339("2024-01-01T09:00:00+01:00").unwrap();
        let (mut decisions, mut blockers) = (Vec::new(), Vec::new());
        let record = |number: usize| {
            let at = start + TimeDelta::milliseconds(number as i64 * 900_000 + self.rng.i64(0..800_000));
            let kind = match self.rng.u8(..100) {
                0..15 => "decision",
                15..18 => "blocked",
                18..22 => "done",
                22..27 => "handoff",
                27..37 => "tested",
                37..52 => "changed",
                _ => "progress",
            };
            let record = Record {
                id: RecordId::at(at).to_string(),
                at: time::format(at),
                kind,
                text: self.sentence(6..16),
                why: (kind == "decision" || self.rng.u8(..3) == 0).then(|| self.sentence(8..22)),
                next: (kind == "handoff").then(|| self.sentence(4..10)),
                files: Vec::from_iter((kind == "changed").then(|| format!("src/{}.rs", self.word()))),
                supersedes: Vec::from_iter(
                    (kind == "decision" && self.rng.u8(..4) == 0).then(|| decisions.pop()).flatten(),
                ),
                resolves: if kind == "done" { std::mem::take(&mut blockers) } else { Vec::new() },
                agent: ["human", "claude-code", "codex"][self.rng.usize(..3)],
            };
            decisions.extend((kind == "decision").then(|| record.id.clone()));
            blockers.extend((kind == "blocked").then(|| record.id.clone()));
            record
        };
        (0..count).map(record).collect()
    }
}

pub fn entry(lid: &str, records: &[Record]) -> String {
    let now = time::format(time::now());
    let entry = serde_json::json!({
        "lid": lid, "project": format!("Project {lid}"), "summary": "Rewrite the checkout without downtime",
        "created_at": "2024-01-01", "modified_at": now,
        "goals": ["Ship guest checkout", "Halve the time to pay"],
        "constraints": ["No new services", {"text": "Never store card numbers", "severity": "critical"}],
        "last_state": {"as_of": now, "notes": ["Cart API merged", "Load test booked"]},
        "log": records,
    });
    format!("{entry:#}\n")
}
