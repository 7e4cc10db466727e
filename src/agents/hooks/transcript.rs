//! The few things that only an agent's transcript can tell. Each is JSON Lines, in a format of the agent's own.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use foldhash::HashSet;
use memchr::memmem;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::model::time::Time;

/// How far around the end of a turn its answer is looked for.
const ANSWER_WITHIN_BYTES: u64 = 1 << 20;

#[derive(Deserialize)]
struct CopilotEvent {
    #[serde(rename = "type")]
    kind: String,
    timestamp: Option<Time>,
    data: CopilotMessage,
}

#[derive(Deserialize)]
struct CopilotMessage {
    content: String,
}

/// Copilot's last message from before `turn_ended`, when its transcript had `size_then` bytes.
pub fn answer_in_transcript(path: &Path, size_then: u64, turn_ended: Time) -> Option<String> {
    let around = lines_of(path, size_then.saturating_sub(ANSWER_WITHIN_BYTES), 2 * ANSWER_WITHIN_BYTES);
    let events = around.filter(|line| has(line, "assistant.message")).filter_map(parsed::<CopilotEvent>);
    events
        .filter(|event| event.kind == "assistant.message" && !event.data.content.trim().is_empty())
        .take_while(|event| event.timestamp.is_none_or(|time| time <= turn_ended))
        .last()
        .map(|event| event.data.content)
}

#[derive(Deserialize)]
struct CodexLine {
    payload: CodexPayload,
}

#[derive(Deserialize)]
struct CodexPayload {
    /// What began the session.
    source: Option<String>,
    turn_attribution: Option<CodexTurn>,
}

#[derive(Deserialize)]
struct CodexTurn {
    turn_trigger: String,
}

/// This goes by what began the latest turn, since a session can be resumed with or without a terminal.
pub fn codex_is_headless(path: &Path) -> bool {
    let telling =
        lines_of(path, 0, u64::MAX).filter(|line| has(line, "session_meta") || has(line, "turn_trigger"));
    let mut latest_origin = None;
    for CodexLine { payload } in telling.filter_map(parsed) {
        let of_turn = payload.turn_attribution.map(|turn| turn.turn_trigger);
        latest_origin = of_turn.or(payload.source).or(latest_origin);
    }
    latest_origin.as_deref() == Some("exec")
}

#[derive(Deserialize)]
struct GeminiLine {
    id: Option<String>,
    #[serde(rename = "$patch")]
    patch: Option<GeminiPatch>,
}

#[derive(Deserialize)]
struct GeminiPatch {
    #[serde(rename = "removeIds")]
    removed: Vec<String>,
}

/// Whether messages were removed after the first `seen` bytes, and none with a hook's text is left.
/// `seen` is moved to the end of the transcript.
pub fn gemini_has_dropped_the_block(path: &Path, seen: &mut u64) -> bool {
    let start = std::mem::replace(seen, size_of(path));
    if !lines_of(path, start, u64::MAX).any(|line| has(&line, "removeIds")) {
        return false;
    }
    let mut with_hook_text = HashSet::default();
    let telling =
        lines_of(path, 0, u64::MAX).filter(|line| has(line, "\"<hook_context>") || has(line, "removeIds"));
    for line in telling.filter_map(parsed::<GeminiLine>) {
        with_hook_text.extend(line.id);
        for id in line.patch.into_iter().flat_map(|patch| patch.removed) {
            with_hook_text.remove(&id);
        }
    }
    with_hook_text.is_empty()
}

pub fn size_of(path: &Path) -> u64 {
    path.metadata().map_or(0, |metadata| metadata.len())
}

/// A file that cannot be read has no lines.
fn lines_of(path: &Path, start: u64, most_bytes: u64) -> impl Iterator<Item = Vec<u8>> {
    let reader = open_at(path, start).map(|file| BufReader::with_capacity(1 << 16, file.take(most_bytes)));
    reader.into_iter().flat_map(|reader| reader.split(b'\n').map_while(Result::ok))
}

fn open_at(path: &Path, start: u64) -> Option<File> {
    // Opening a pipe would wait for a writer.
    if !path.is_file() {
        return None;
    }
    let mut file = File::open(path).ok()?;
    file.seek(SeekFrom::Start(start)).ok()?;
    Some(file)
}

fn has(line: &[u8], word: &str) -> bool {
    memmem::find(line, word.as_bytes()).is_some()
}

fn parsed<T: DeserializeOwned>(line: Vec<u8>) -> Option<T> {
    serde_json::from_slice(&line).ok()
}
