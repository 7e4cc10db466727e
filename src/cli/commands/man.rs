//! `ulc man`: man pages, made from the help text.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::{CommandFactory, ValueHint};
use clap_mangen::Man;

use crate::cli::{Cli, ui};

#[derive(clap::Args)]
#[command(after_help = "Writes DIR/man1 for the commands and DIR/man5 for the file format. \
Then try `man ulc` and `man 5 ulc-entry`.

Examples:
  ulc man ~/.cargo/share/man")]
pub struct Args {
    /// A folder on your MANPATH
    #[arg(value_hint = ValueHint::DirPath)]
    dir: PathBuf,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let mut cli = Cli::command().disable_help_subcommand(true);
        cli.build();
        write_pages(&cli, &self.dir.join("man1"))?;
        write(&self.dir.join("man5").join("ulc-entry.5"), include_bytes!("../../../man/man5/ulc-entry.5"))?;
        ui::print_line(&format!("Wrote the man pages to {}", self.dir.display()))
    }
}

fn write_pages(command: &clap::Command, dir: &Path) -> Result<()> {
    let source = concat!("ulc ", env!("CARGO_PKG_VERSION"));
    let man = Man::new(command.clone().after_help(None).after_long_help(None)).source(source);
    let mut page = Vec::new();
    man.render(&mut page)?;
    if let Some(after_help) = command.get_after_long_help().or(command.get_after_help()) {
        for text in after_help.to_string().split("\n\n") {
            page.extend(paragraph(text).into_bytes());
        }
    }
    page.extend(b".SH \"SEE ALSO\"\nulc(1), ulc\\-entry(5)\n");
    write(&dir.join(man.get_filename()), &page)?;
    for subcommand in command.get_subcommands() {
        write_pages(subcommand, dir)?;
    }
    Ok(())
}

/// A paragraph of the text after the flags. One under a heading keeps its layout.
fn paragraph(text: &str) -> String {
    match text.split_once(":\n") {
        Some((heading, lines)) => {
            let lines: String = lines.lines().map(|line| escape(line.trim_start()) + "\n").collect();
            format!(".SH \"{}\"\n.nf\n{lines}.fi\n", heading.to_uppercase())
        }
        None => format!(".SH NOTES\n{}\n", escape(text)),
    }
}

/// A line of text for roff. The `\&` keeps a dot at its start from being read as a request.
fn escape(text: &str) -> String {
    let escaped = text.replace('\\', "\\e").replace('-', "\\-").replace('\'', "\\(aq").replace('`', "\\(ga");
    format!("\\&{escaped}")
}

fn write(path: &Path, page: &[u8]) -> Result<()> {
    let cannot_write = || format!("cannot write {}", path.display());
    if let Some(dir) = path.parent() {
        fs::create_dir_all(dir).with_context(cannot_write)?;
    }
    fs::write(path, page).with_context(cannot_write)
}
