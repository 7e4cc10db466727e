//! `ulc completions`: a shell's completion script.

use anyhow::{Context, Result};
use clap_complete::env::Shells;

use crate::cli::{COMPLETE_VARIABLE, ui};

#[derive(clap::Args)]
#[command(
    after_help = "The script asks ulc for each completion, so lids complete too. Load it from your shell's start-up file.

Examples:
  eval \"$(ulc completions bash)\"    # in ~/.bashrc
  eval \"$(ulc completions zsh)\"     # in ~/.zshrc, after compinit
  ulc completions fish | source     # in ~/.config/fish/config.fish
  ulc completions powershell | Out-String | Invoke-Expression"
)]
pub struct Args {
    /// The shell
    #[arg(value_parser = clap::builder::PossibleValuesParser::new(Shells::builtins().names()))]
    shell: String,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let shells = Shells::builtins();
        let shell = shells.completer(&self.shell).context("unknown shell")?;
        let mut script = Vec::new();
        shell.write_registration(COMPLETE_VARIABLE, "ulc", "ulc", "ulc", &mut script)?;
        ui::print(&String::from_utf8(script)?)
    }
}
