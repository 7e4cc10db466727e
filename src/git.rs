//! Running the user's own git.

use std::io::{self, Write};
use std::path::Path;
use std::process::{Command, Output, Stdio};

use anyhow::Result;

use crate::Problem;

/// Inside a git hook, these point at the enclosing project's repository.
const REPOSITORY_VARIABLES: [&str; 6] =
    ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR", "GIT_NAMESPACE"];

/// Git in `dir`, whatever repository the environment points at.
pub fn command_in(dir: &Path) -> Command {
    let mut command = Command::new("git");
    for name in REPOSITORY_VARIABLES {
        command.env_remove(name);
    }
    command.current_dir(dir);
    command
}

/// Runs `command` to its end with `input` on stdin. A status other than 0 is for the caller to judge.
pub fn output(command: &mut Command, input: &[u8]) -> Result<Output> {
    let spawned = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
    let mut child = spawned.map_err(cannot_run)?;
    let stdin = child.stdin.take();
    std::thread::scope(|scope| {
        // Git answers as it reads, so both pipes have to move at once. If it stops reading, its status says why.
        if let Some(mut stdin) = stdin
            && !input.is_empty()
        {
            scope.spawn(move || _ = stdin.write_all(input));
        }
        Ok(child.wait_with_output()?)
    })
}

fn cannot_run(error: io::Error) -> Problem {
    let hint = if error.kind() == io::ErrorKind::NotFound {
        "install git, or add its folder to PATH"
    } else {
        "check that `git --version` runs"
    };
    Problem::new(format!("cannot run git: {error}")).hint(hint)
}
