use std::io::IsTerminal;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, bail};
use ulc::model::{Entry, Findings, Lid};
use ulc::store::DraftFile;
use ulc::{Problem, platform, sync};

use crate::cli::Context;
use crate::cli::args::WhichEntryByPosition;
use crate::cli::context::variable;
use crate::cli::ui::{self, Keyboard};

#[derive(clap::Args)]
#[command(
    after_help = "Opens a copy in $VISUAL or $EDITOR, and checks it when you are done. A write that lands \
meanwhile is merged in. A draft that cannot be saved is kept.

Examples:
  ulc edit
  EDITOR=\"code --wait\" ulc edit shop"
)]
pub struct Args {
    #[command(flatten)]
    entry: WhichEntryByPosition,

    /// Go on with the last draft that was not saved
    #[arg(long)]
    resume: bool,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<()> {
        let (ledger, lid) = (context.ledger(), context.lid(self.entry.lid())?);
        ledger.ensure_has(&lid)?;
        let draft = match self.resume {
            true => DraftFile::kept(ledger, &lid).ok_or_else(|| {
                Problem::new(format!("no draft of {lid} is kept")).hint("leave out --resume")
            })?,
            false => DraftFile::begin(ledger, &lid)?,
        };
        match edit(context, &lid, &draft) {
            Err(error) if draft.is_changed() => {
                if !error.is::<GaveUp>() {
                    ui::error(&error.into());
                }
                let message = format!("not saved; your draft is kept at {}", draft.path.display());
                bail!(Problem::new(message).hint(ulc::Command::new("edit").arg(&lid).arg("--resume")))
            }
            result => {
                draft.discard();
                result
            }
        }
    }
}

/// The person has seen the error, and chose not to fix it now.
#[derive(Debug)]
struct GaveUp;

impl std::fmt::Display for GaveUp {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("the draft still has an error")
    }
}

fn edit(context: &Context, lid: &Lid, draft: &DraftFile) -> Result<()> {
    let ledger = context.ledger();
    let (edited, warnings) = loop {
        run_editor(&draft.path)?;
        if !draft.is_changed() {
            ui::warn_all(&ledger.read(lid).err().map(Problem::from));
            return ui::print_line(&format!("No changes: {}", ledger.path(lid).display()));
        }
        let keyboard = Keyboard::open().filter(|_| std::io::stdin().is_terminal());
        match (ledger.read_at(lid, &draft.path).and_then(checked), keyboard) {
            (Ok(checked), _) => break checked,
            (Err(error), None) => return Err(error),
            (Err(error), Some(mut keyboard)) => {
                ui::error(&error.into());
                if !keyboard.confirm("Edit it again?", true)? {
                    bail!(GaveUp);
                }
            }
        }
    };
    if let Some(conflicts) = sync::save_edited(ledger, draft, edited)? {
        ui::note("merged in a write that landed while you were editing");
        ui::warn_all(&conflicts);
    }
    ui::warn_all(&warnings);
    ui::print_line(&format!("Updated: {}", ledger.path(lid).display()))
}

fn checked(entry: Entry) -> Result<(Entry, Vec<Problem>)> {
    let mut findings: Findings = entry.check_fields();
    entry.check_log(None, &mut findings);
    Ok((entry, findings.into_warnings()?))
}

fn run_editor(path: &Path) -> Result<()> {
    let editor = variable("VISUAL").or_else(|| variable("EDITOR")).unwrap_or(platform::DEFAULT_EDITOR.into());
    let fail = |why: String| {
        Problem::new(format!("the editor `{editor}` {why}"))
            .hint("set EDITOR, for example to nano or \"code --wait\"")
    };
    let words = if Path::new(&editor).is_file() {
        vec![editor.clone()]
    } else {
        platform::split_command(&editor).unwrap_or_default()
    };
    let (program, arguments) = words.split_first().ok_or_else(|| fail("is not a command".into()))?;
    let status = Command::new(program)
        .args(arguments)
        .arg(path)
        .status()
        .map_err(|error| fail(format!("did not start: {error}")))?;
    if status.success() { Ok(()) } else { Err(fail(format!("ended with {status}")).into()) }
}
