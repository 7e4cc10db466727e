//! A scratch home, and runs of `ulc` in it that start from an empty environment.

mod session;
mod terminal;

use std::ffi::OsStr;
use std::fs;
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub use self::session::Session;
pub use serde_json::{Value, json};
use tempfile::TempDir;

pub const ULC: &str = env!("CARGO_BIN_EXE_ulc");

/// Assembled, so that no scanner takes the tests for a leak.
pub fn made_up_token() -> String {
    ["gh", "p_", "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"].concat()
}

pub struct Home {
    dir: PathBuf,
    _scratch: TempDir,
}

pub struct Run {
    pub command: Command,
    stdin: Option<Vec<u8>>,
}

#[derive(Debug)]
pub struct Output {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Home {
    pub fn new() -> Self {
        let scratch = TempDir::new().unwrap();
        Home { dir: scratch.path().canonicalize().unwrap(), _scratch: scratch }
    }

    /// With one sound entry, `shop`.
    pub fn shop() -> Self {
        Home::shop_with(json!({}))
    }

    pub fn shop_with(fields: Value) -> Self {
        let home = Home::new();
        home.put("shop", fields);
        home
    }

    /// Writes a sound entry with `fields` on top.
    pub fn put(&self, lid: &str, fields: Value) {
        let mut entry = json!({"lid": lid, "project": lid.to_uppercase(), "summary": "A summary", "created_at": "2027-01-01", "goals": ["A goal"]});
        entry.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        self.put_text(lid, format!("{entry:#}\n"));
    }

    pub fn put_text(&self, lid: &str, text: impl AsRef<[u8]>) {
        self.write(&format!(".ulc/ledger/{lid}.json"), text);
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        if relative.is_empty() { self.dir.clone() } else { self.dir.join(relative) }
    }

    pub fn entry_path(&self, lid: &str) -> PathBuf {
        self.path(&format!(".ulc/ledger/{lid}.json"))
    }

    pub fn text(&self, lid: &str) -> String {
        fs::read_to_string(self.entry_path(lid)).unwrap()
    }

    pub fn entry(&self, lid: &str) -> Value {
        serde_json::from_str(&self.text(lid)).unwrap()
    }

    pub fn write(&self, relative: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, bytes).unwrap();
        path
    }

    pub fn read(&self, relative: &str) -> String {
        fs::read_to_string(self.path(relative)).unwrap()
    }

    pub fn script(&self, name: &str, body: &str) -> String {
        // Run through `sh`, since a file that another thread's child still holds open cannot be executed.
        format!("sh {}", self.write(name, body).display())
    }

    /// Every file under a folder, with its bytes.
    pub fn files(&self, relative: &str) -> Vec<(PathBuf, Vec<u8>)> {
        let all = walkdir::WalkDir::new(self.path(relative)).sort_by_file_name().into_iter().flatten();
        all.map(|file| (file.path().to_owned(), fs::read(file.path()).unwrap_or_default())).collect()
    }

    /// A git repository at `relative`.
    pub fn repository(&self, relative: &str) {
        self.git("", &["init", "--quiet", relative]);
    }

    /// A git repository called `project`, bound to `shop`.
    pub fn with_project(self) -> Self {
        self.repository("project");
        self.ulc(["use", "shop"]).within(&self, "project").succeeds();
        self
    }

    pub fn git(&self, dir: &str, args: &[&str]) -> String {
        let identity = ["-c", "user.name=test", "-c", "user.email=test@localhost"];
        self.run("git", identity.iter().chain(args)).within(self, dir).succeeds().stdout
    }

    pub fn run(&self, program: &str, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Run {
        let path =
            format!("{}:{}", Path::new(ULC).parent().unwrap().display(), std::env::var("PATH").unwrap());
        let mut command = Command::new(program);
        command.args(args).env_clear().current_dir(&self.dir).env("HOME", &self.dir).env("PATH", path);
        command.env("TZ", "UTC").env("GIT_CONFIG_NOSYSTEM", "1");
        Run { command, stdin: None }
    }

    pub fn ulc(&self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Run {
        self.run(ULC, args)
    }

    pub fn shell(&self, line: &str) -> Run {
        self.run("sh", ["-c", line])
    }

    /// With one entry, `shop`, that ulc made and that therefore has a revision.
    pub fn initialised() -> Self {
        let home = Home::new();
        home.shell("ulc init --lid shop --project Shop --summary 'A summary' --goal 'A goal'").succeeds();
        home
    }

    /// Another machine, to which a sync tool has brought `shop` as it is now.
    pub fn other_machine(&self) -> Self {
        let other = Home::new();
        other.put_text("shop", self.text("shop"));
        other
    }

    /// Adds a record, and returns its id.
    pub fn add<const N: usize>(&self, args: [&str; N]) -> String {
        self.ulc(["add"].into_iter().chain(args)).succeeds().stdout.trim().to_owned()
    }

    /// Pipes in a chat's reply for `shop`.
    pub fn reply(&self, update: Value) -> Run {
        self.ulc(["update", "--yes"])
            .stdin(json!({"ulc_update": with(update, "lid", json!("shop"))}).to_string())
    }

    /// The handle on the line of the debrief prompt that ends in `text`.
    pub fn handle_of(&self, text: &str) -> String {
        let prompt = self.ulc(["debrief"]).succeeds().stdout;
        let line = prompt.lines().find(|line| line.starts_with('[') && line.ends_with(text)).unwrap();
        line[1..line.find(']').unwrap()].to_owned()
    }

    pub fn block(&self) -> String {
        self.ulc(["wake"]).succeeds().stdout
    }

    /// Every record, oldest first.
    pub fn records(&self) -> Vec<Value> {
        self.ulc(["log", "-n0", "--reverse", "--json"]).json().as_array().unwrap().clone()
    }
}

impl Run {
    pub fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.command.env(name, value);
        self
    }

    pub fn within(mut self, home: &Home, relative: &str) -> Self {
        fs::create_dir_all(home.path(relative)).unwrap();
        self.command.current_dir(home.path(relative));
        self
    }

    pub fn stdin(self, bytes: impl AsRef<[u8]>) -> Self {
        Run { stdin: Some(bytes.as_ref().to_vec()), ..self }
    }

    pub fn output(mut self) -> Output {
        let mut child =
            self.command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        let feeder = std::thread::spawn(move || stdin.write_all(&self.stdin.unwrap_or_default()));
        let output = child.wait_with_output().unwrap();
        // A refusal may come before all of the input is read.
        _ = feeder.join().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Output { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Output {
        let (command, output) = (format!("{:?}", self.command.get_args()), self.output());
        assert_eq!(output.code, Some(code), "{command:.300}: {output:#?}");
        output
    }

    #[track_caller]
    pub fn succeeds(self) -> Output {
        self.exits(0)
    }

    /// Exits 1, naming `cause` and ending in a hint.
    #[track_caller]
    pub fn fails(self, cause: &str) -> Output {
        let output = self.exits(1);
        has(&output.stderr, &[cause, "hint: "]);
        output
    }

    #[track_caller]
    pub fn json(self) -> Value {
        serde_json::from_str(&self.succeeds().stdout).unwrap()
    }
}

#[track_caller]
pub fn has(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "{part:?} is not in:\n{text:.9000}"));
}

#[track_caller]
pub fn lacks(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(!text.contains(part), "{part:?} is in:\n{text:.9000}"));
}

/// One string field of each item.
pub fn column<'a>(items: &'a Value, key: &str) -> Vec<&'a str> {
    items.as_array().unwrap().iter().map(|item| item[key].as_str().unwrap()).collect()
}

pub fn mode(path: &Path) -> u32 {
    fs::metadata(path).unwrap().permissions().mode() & 0o777
}

pub fn set_mode(path: &Path, mode: u32) {
    fs::set_permissions(path, fs::Permissions::from_mode(mode)).unwrap();
}

/// A record made `number` minutes into 2026.
pub fn record(number: usize, kind: &str, text: &str) -> Value {
    let at = chrono::DateTime::from_timestamp(1_767_225_600 + number as i64 * 60, 0).unwrap();
    json!({"id": format!("{}-{number:04}", at.format("%Y%m%d-%H%M")), "at": at.to_rfc3339(), "type": kind, "text": text})
}

pub fn with(mut object: Value, key: &str, value: Value) -> Value {
    object[key] = value;
    object
}
