//! Timing whole processes against each other.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use tempfile::TempDir;

use crate::generate::{Record, entry};

pub const ULC: &str = env!("CARGO_BIN_EXE_ulc");
const TIME_PER_ROW: Duration = Duration::from_millis(1_200);

/// A scratch home with a project folder in it. It is on the build's disk, where a sync costs what it does for users.
pub struct Home(TempDir);

impl Home {
    pub fn new() -> Self {
        let home = Home(TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap());
        [home.project().join(".git"), home.ledger()].iter().for_each(|dir| fs::create_dir_all(dir).unwrap());
        home
    }

    /// With `records` dealt out over `entries`, of which `e0` is bound to the project.
    pub fn with(records: &[Record], entries: usize) -> Self {
        let home = Home::new();
        for (number, share) in records.chunks(records.len() / entries).enumerate() {
            fs::write(home.ledger().join(format!("e{number}.json")), entry(&format!("e{number}"), share))
                .unwrap();
        }
        run(&mut home.ulc(&["use", "e0"]));
        home
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn project(&self) -> PathBuf {
        self.path().join("project")
    }

    pub fn ledger(&self) -> PathBuf {
        self.path().join(".ulc").join("ledger")
    }

    pub fn command(&self, program: impl AsRef<Path>, args: &[&str]) -> Command {
        let mut command = Command::new(program.as_ref());
        command.args(args).env_clear().env("PATH", std::env::var_os("PATH").unwrap_or_default());
        command.env("HOME", self.path()).current_dir(self.project());
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        command
    }

    pub fn ulc(&self, args: &[&str]) -> Command {
        self.command(ULC, args)
    }
}

/// A Rust program that does nothing, built with the same compiler.
pub fn empty_program() -> PathBuf {
    let source = Path::new(env!("CARGO_TARGET_TMPDIR")).join("empty.rs");
    let program = source.with_extension(std::env::consts::EXE_EXTENSION);
    fs::write(&source, "fn main() {}\n").unwrap();
    run(Command::new("rustc")
        .args(["-O", "-Cpanic=abort", "-Clto", "-Cstrip=symbols", "-o"])
        .arg(&program)
        .arg(&source));
    program
}

pub fn find_program(name: &str) -> Option<PathBuf> {
    std::env::split_paths(&std::env::var_os("PATH")?).map(|dir| dir.join(name)).find(|path| path.is_file())
}

/// Runs a command that must succeed, and returns how long it took.
pub fn run(command: &mut Command) -> Duration {
    let start = Instant::now();
    let status = command.status().unwrap();
    assert!(status.success(), "{command:?} failed");
    start.elapsed()
}

pub type Trial<'a> = Box<dyn FnMut() -> Duration + 'a>;

pub fn trial<'a>(mut command: Command) -> Trial<'a> {
    Box::new(move || run(&mut command))
}

/// The median milliseconds of each trial. They take turns, so that a slow moment slows them all.
pub fn medians(trials: &mut [Trial]) -> Vec<f64> {
    trials.iter_mut().for_each(|trial| _ = trial());
    let (start, mut times) = (Instant::now(), vec![Vec::new(); trials.len()]);
    while times[0].len() < 7 || (start.elapsed() < TIME_PER_ROW && times[0].len() < 200) {
        trials.iter_mut().zip(&mut times).for_each(|(trial, times)| times.push(trial()));
    }
    let median = |mut times: Vec<Duration>| {
        times.sort_unstable();
        times[times.len() / 2].as_secs_f64() * 1e3
    };
    times.into_iter().map(median).collect()
}

/// The peak memory of a ulc command in MB, by GNU time, where that is installed.
pub fn peak_megabytes(home: &Home, args: &[&str]) -> Option<f64> {
    let report = home.path().join("peak");
    let mut time = home.command(find_program("time")?, &["-f", "%M", "-o", report.to_str()?, ULC]);
    time.args(args).status().ok().filter(|status| status.success())?;
    Some(fs::read_to_string(report).ok()?.trim().parse::<f64>().ok()? * 1024.0 / 1e6)
}
