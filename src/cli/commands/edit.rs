//! `ulc edit`: editing a copy of an entry, and saving it once it is sound.

use std::path::Path;
use std::process;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use ulc::model::{Entry, Findings};
use ulc::platform::variable;
use ulc::store::DraftFile;
use ulc::{Problem, hint, platform};

use crate::cli::Context;
use crate::cli::args::WhichEntryByPosition;
use crate::cli::ui::{self, DefaultAnswer, Keyboard};

#[derive(clap::Args)]
#[command(
    after_help = "Opens a copy of the entry in $VISUAL or $EDITOR, and checks it when you are done. Changes that others \
make meanwhile are merged in. If your draft cannot be saved, it is kept for --resume. The editor's command must not \
return until you close the file.

Examples:
  ulc edit
  EDITOR=\"code --wait\" ulc edit shop"
)]
pub struct Args {
    #[command(flatten)]
    pub entry: WhichEntryByPosition,

    /// Go on with the last draft that was not saved
    #[arg(long)]
    resume: bool,
}

/// An editor that is back sooner than this has probably handed the file to a window that is still open.
const TOO_QUICK_TO_EDIT: Duration = Duration::from_secs(2);

impl Args {
    pub fn run(self, context: &Context) -> Result<()> {
        if let Some(lid) = context.named(self.entry.lid())? {
            context.refuse_agent_the_profile(&lid)?;
        }
        let mut draft = self.open_draft(context)?;
        let began = Instant::now();
        let result = edit(context, &mut draft);
        let may_still_be_open = began.elapsed() < TOO_QUICK_TO_EDIT;
        match result {
            Ok(None) if may_still_be_open => ui::warn(&returned_at_once(&draft)),
            Ok(Some(saved)) if may_still_be_open && self.resume => draft.keep_as_saved(&saved)?,
            Ok(_) => draft.discard(context.ledger()),
            Err(error) if draft.is_changed() => {
                if !error.is::<GaveUp>() {
                    ui::error(&error.into());
                }
                let message = format!("not saved; your draft is kept at {}", draft.path.display());
                bail!(Problem::new(message).hint(draft.command_to_resume()))
            }
            Err(error) => {
                draft.discard(context.ledger());
                return Err(error);
            }
        }
        Ok(())
    }

    fn open_draft(&self, context: &Context) -> Result<DraftFile> {
        let ledger = context.ledger();
        if !self.resume {
            let lid = context.lid_for_output_that_names_it(self.entry.lid())?;
            ledger.ensure_has(&lid)?;
            return DraftFile::begin(ledger, &lid);
        }
        let lid = context.lid_of_draft(self.entry.lid())?;
        let Some(newest) = DraftFile::unsaved(ledger).into_iter().rfind(|draft| draft.lid == lid) else {
            bail!(Problem::new(format!("no draft of {lid} is kept")).hint("leave out --resume"));
        };
        Ok(newest.taken_into_use())
    }
}

fn returned_at_once(draft: &DraftFile) -> Problem {
    Problem::new(format!("the editor `{}` returned at once, so it may still have the draft open", editor()))
        .hint(hint![
            "make it wait, as in EDITOR=\"code --wait\"; if you save in it now, then run: ",
            draft.command_to_resume()
        ])
}

/// The person has seen the error, and chose not to fix it now.
#[derive(Debug)]
struct GaveUp;

impl std::fmt::Display for GaveUp {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("the draft still has an error")
    }
}

/// Returns the draft as it was saved, or `None` if it had no changes.
fn edit(context: &Context, draft: &mut DraftFile) -> Result<Option<Entry>> {
    let ledger = context.ledger();
    let (edited, warnings) = loop {
        let ran = run_editor(&draft.path);
        draft.follow_renaming(ledger)?;
        ran?;
        let lid = &draft.lid;
        if !draft.is_changed() {
            if let Err(error) = ledger.read(lid) {
                ui::warn(&error.into());
            }
            ui::print_line(&format!("No changes: {}", ledger.path(lid).display()))?;
            return Ok(None);
        }
        let error = match ledger.read_at(lid, &draft.path).and_then(checked) {
            Ok(checked) => break checked,
            Err(error) => error,
        };
        let Some(mut keyboard) = Keyboard::unless_scripted() else { return Err(error) };
        ui::error(&error.into());
        if !keyboard.confirm("Edit it again?", DefaultAnswer::Yes)? {
            bail!(GaveUp);
        }
    };
    let lid = &draft.lid;
    let opened_as = ledger.read_at(lid, &draft.base_path()).ok();
    let received = ledger.lock()?.open(lid)?.save_edited(edited.clone(), opened_as.as_ref())?;
    if received.has_news {
        ui::note("merged in a write that landed while you were editing");
    }
    ui::warn_all(received.warnings.iter().chain(&warnings));
    ui::print_saved(&format!("Updated: {}", ledger.path(lid).display()));
    Ok(Some(edited))
}

/// The entry and its warnings, if it has no errors.
fn checked(entry: Entry) -> Result<(Entry, Vec<Problem>)> {
    let mut findings: Findings = entry.check_fields();
    entry.check_log(None, &mut findings);
    Ok((entry, findings.into_warnings()?))
}

fn editor() -> String {
    variable("VISUAL").or_else(|| variable("EDITOR")).unwrap_or(platform::DEFAULT_EDITOR.into())
}

fn run_editor(path: &Path) -> Result<()> {
    let editor = editor();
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
    let status = process::Command::new(program)
        .args(arguments)
        .arg(path)
        .status()
        .map_err(|error| fail(format!("did not start: {error}")))?;
    if !status.success() {
        bail!(
            fail(format!("ended with {status}"))
                .hint("ulc saves only if the editor succeeds; set EDITOR to use another")
        );
    }
    Ok(())
}
