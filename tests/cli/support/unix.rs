//! What only Unix has: `sh` and modes.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use super::{Home, Run};

impl Home {
    /// For pipes, other programs and pasted hints. `Home::line` needs no shell, and so runs on Windows too.
    pub fn shell(&self, line: &str) -> Run {
        self.run("sh", ["-c", line])
    }

    pub fn script(&self, name: &str, body: &str) -> String {
        // Run through `sh`, since a file that another thread's child still holds open cannot be executed.
        format!("sh {}", self.write(name, body).display())
    }

    /// An editor that applies a `sed` program to the file, and exits with `code`.
    pub fn sed_editor(&self, program: &str, code: i32) -> String {
        // GNU and macOS do not agree on `sed -i`.
        self.script(
            "editor",
            &format!("sed '{program}' \"$1\" > \"$1.new\" && mv \"$1.new\" \"$1\" && exit {code}"),
        )
    }
}

pub fn mode(path: &Path) -> u32 {
    fs::metadata(path).unwrap().permissions().mode() & 0o777
}

pub fn set_mode(path: &Path, mode: u32) {
    fs::set_permissions(path, fs::Permissions::from_mode(mode)).unwrap();
}
