//! A scratch home, and runs of `ulc` in it that start from an empty environment.

mod environment;
mod mask;
mod messages;
pub mod remote;
mod session;
mod stderr;
#[cfg(unix)]
mod terminal;
#[cfg(unix)]
mod unix;

use std::ffi::OsStr;
use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::Mutex;

use self::mask::as_lines;
pub use self::mask::{is_exactly, masked};
pub use self::messages::*;
pub use self::session::Session;
pub use self::stderr::Expected;
#[cfg(unix)]
pub use self::unix::{mode, set_mode};
pub use serde_json::{Value, json};
use tempfile::TempDir;

pub const ULC: &str = env!("CARGO_BIN_EXE_ulc");

/// Assembled, so that no scanner takes the tests for a leak.
pub fn made_up_token() -> String {
    ["gh", "p_", "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"].concat()
}

pub struct Home {
    dir: PathBuf,
    allowed: Mutex<Vec<&'static str>>,
    _scratch: TempDir,
}

pub struct Run {
    pub command: Command,
    /// The arguments of each `ulc` that follows an `&&`.
    then: Vec<Vec<String>>,
    stdin: Vec<u8>,
    pub expected: Expected,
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
        // ulc prints real paths. On macOS the temporary folder is behind a link, and on Windows it may have a
        // short name; `dunce` resolves both without adding the `\\?\` that git cannot read.
        let dir = dunce::canonicalize(scratch.path()).unwrap();
        Home { dir, allowed: Mutex::default(), _scratch: scratch }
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
        if relative.is_empty() {
            return self.dir.clone();
        }
        self.dir.join(relative.replace('/', std::path::MAIN_SEPARATOR_STR))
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

    /// Every file under a folder, with its bytes.
    pub fn files(&self, relative: &str) -> Vec<(PathBuf, Vec<u8>)> {
        let all = walkdir::WalkDir::new(self.path(relative)).sort_by_file_name().into_iter().flatten();
        all.map(|file| (file.path().to_owned(), fs::read(file.path()).unwrap_or_default())).collect()
    }

    /// What is directly in a folder, sorted.
    pub fn names_in(&self, relative: &str) -> Vec<String> {
        let children = fs::read_dir(self.path(relative)).unwrap();
        let mut names =
            Vec::from_iter(children.map(|child| child.unwrap().file_name().into_string().unwrap()));
        names.sort();
        names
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
        self.run("git", identity.iter().chain(args)).within(self, dir).ignoring_stderr().succeeds().stdout
    }

    pub fn run(&self, program: &str, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Run {
        let mut command = Command::new(program);
        command.args(args).current_dir(&self.dir);
        environment::isolate(&mut command, &self.dir);
        let run = Run { command, then: Vec::new(), stdin: Vec::new(), expected: Expected::default() };
        run.may_say(&self.allowed.lock().unwrap())
    }

    pub fn ulc(&self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Run {
        self.run(ULC, args)
    }

    /// One or more `ulc` commands, quoted as in a shell and joined by `&&`. No shell runs them.
    pub fn line(&self, line: &str) -> Run {
        let words = shell_words::split(line).unwrap();
        let mut commands = words.split(|word| word == "&&").map(|command| {
            assert_eq!(command[0], "ulc", "{line}");
            command[1..].to_vec()
        });
        let first = self.ulc(commands.next().unwrap());
        Run { then: commands.collect(), ..first }
    }

    /// `Run::may_say` for every later run in this home, such as those of `add` and `block`.
    pub fn may_say(&self, parts: &[&'static str]) {
        self.allowed.lock().unwrap().extend(parts);
    }

    /// With one entry, `shop`, that ulc made and that therefore has a revision.
    pub fn initialised() -> Self {
        let home = Home::new();
        home.line("ulc init --lid shop --project Shop --summary 'A summary' --goal 'A goal'")
            .says(&["next, to start a conversation: ulc wake shop"])
            .succeeds();
        home
    }

    /// Another machine, to which a sync tool has brought `shop` as it is now.
    pub fn other_machine(&self) -> Self {
        let other = Home::new();
        other.put_text("shop", self.text("shop"));
        other
    }

    /// Adds a record, and returns its id.
    #[track_caller]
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

    #[track_caller]
    pub fn block(&self) -> String {
        self.ulc(["wake"]).may_say(&["TODO placeholder", "there are no goals"]).succeeds().stdout
    }

    /// Every record, oldest first.
    #[track_caller]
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
        Run { stdin: bytes.as_ref().to_vec(), ..self }
    }

    /// With any exit status.
    #[track_caller]
    pub fn output(mut self) -> Output {
        let output = self.execute();
        self.expected.check(&output.stderr, &self.name());
        output
    }

    #[track_caller]
    pub fn exits(mut self, code: i32) -> Output {
        let output = self.execute();
        assert_eq!(output.code, Some(code), "{}: {output:#?}", self.name());
        self.expected.check(&output.stderr, &self.name());
        output
    }

    #[track_caller]
    pub fn succeeds(self) -> Output {
        self.exits(0)
    }

    /// Exits 1, and these lines are the whole of stderr.
    #[track_caller]
    pub fn fails_with(self, lines: &[&str]) -> Output {
        self.says(lines).exits(1)
    }

    /// Exits 1 with one error, which names `cause` and has a hint. For text that varies.
    #[track_caller]
    pub fn fails(self, cause: &str) -> Output {
        let output = self.says_one_error().exits(1);
        has(&output.stderr, &[cause, "hint: "]);
        output
    }

    #[track_caller]
    pub fn json(self) -> Value {
        serde_json::from_str(&self.succeeds().stdout).unwrap()
    }

    fn name(&self) -> String {
        format!("{:.300}", format!("{:?}", Vec::from_iter(self.command.get_args())))
    }

    fn execute(&mut self) -> Output {
        let mut output = output_of(&mut self.command, &self.stdin);
        for args in &self.then {
            if output.code != Some(0) {
                break;
            }
            let mut command = Command::new(ULC);
            command.args(args).current_dir(self.command.get_current_dir().unwrap()).env_clear();
            command.envs(self.command.get_envs().filter_map(|(name, value)| Some((name, value?))));
            let next = output_of(&mut command, &[]);
            output.code = next.code;
            output.stdout += &next.stdout;
            output.stderr += &next.stderr;
        }
        output
    }
}

fn output_of(command: &mut Command, input: &[u8]) -> Output {
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let output = std::thread::scope(|scope| {
        // A refusal may come before all of the input is read.
        scope.spawn(move || _ = stdin.write_all(input));
        child.wait_with_output().unwrap()
    });
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Output { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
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

/// A record made `number` minutes into 2026.
pub fn record(number: usize, kind: &str, text: &str) -> Value {
    let at = chrono::DateTime::from_timestamp(1_767_225_600 + number as i64 * 60, 0).unwrap();
    json!({"id": format!("{}-{number:04}", at.format("%Y%m%d-%H%M")), "at": at.to_rfc3339(), "type": kind, "text": text})
}

pub fn with(mut object: Value, key: &str, value: Value) -> Value {
    object[key] = value;
    object
}
