//! The environment of a run: empty, but for what keeps it inside its scratch home.

use std::env;
use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

use super::{ULC, Value};

/// Without these, Windows cannot load its network and random-number libraries, or find `git.exe` by `git`.
const WINDOWS_NEEDS: [&str; 7] = ["SystemRoot", "SystemDrive", "windir", "ComSpec", "PATHEXT", "TEMP", "TMP"];

pub fn isolate(command: &mut Command, home: &Path) {
    // Windows can name the home folder without reading any variable. The tests would then change a real ledger.
    static STAYS_IN_SCRATCH_HOME: LazyLock<bool> = LazyLock::new(stays_in_scratch_home);
    assert!(*STAYS_IN_SCRATCH_HOME, "ulc does not take its home folder from HOME or USERPROFILE");
    set_variables(command, home);
}

fn set_variables(command: &mut Command, home: &Path) {
    let mut folders = vec![Path::new(ULC).parent().unwrap().to_owned()];
    folders.extend(env::split_paths(&env::var_os("PATH").unwrap()));
    command.env_clear().env("HOME", home).env("PATH", env::join_paths(folders).unwrap());
    command.env("TZ", "UTC").env("GIT_CONFIG_NOSYSTEM", "1");
    if cfg!(windows) {
        command.envs(WINDOWS_NEEDS.iter().filter_map(|name| Some((name, env::var_os(name)?))));
        command.env("USERPROFILE", home);
        command
            .env("APPDATA", home.join(r"AppData\Roaming"))
            .env("LOCALAPPDATA", home.join(r"AppData\Local"));
    }
}

/// Asks with `ulc list`, which writes nothing.
fn stays_in_scratch_home() -> bool {
    let scratch = tempfile::TempDir::new().unwrap();
    let home = dunce::canonicalize(scratch.path()).unwrap();
    let mut command = Command::new(ULC);
    set_variables(command.args(["list", "--json"]).current_dir(&home), &home);
    let listing: Value = serde_json::from_slice(&command.output().unwrap().stdout).unwrap();
    Path::new(listing["ledger_dir"].as_str().unwrap()).starts_with(home)
}
