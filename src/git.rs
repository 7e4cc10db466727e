//! Running the user's own git.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Output, Stdio};

use anyhow::Result;

use crate::Problem;

/// Git in `dir`, whatever repository the environment points at. Inside a git hook, that is the enclosing project.
pub fn command_in(dir: &Path) -> Command {
    let mut command = Command::new("git");
    for name in [
        "GIT_DIR",
        "GIT_WORK_TREE",
        "GIT_INDEX_FILE",
        "GIT_OBJECT_DIRECTORY",
        "GIT_COMMON_DIR",
        "GIT_NAMESPACE",
    ] {
        command.env_remove(name);
    }
    command.current_dir(dir);
    command
}

pub fn output(command: &mut Command, input: &[u8]) -> Result<Output> {
    let spawned = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
    let mut child =
        spawned.map_err(|error| Problem::new(format!("cannot run git: {error}")).hint("install git"))?;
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
