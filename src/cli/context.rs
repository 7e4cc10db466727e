//! What a command learns from its surroundings: the environment, the directory, the terminal.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail};
use ulc::agents::caller_in_shell;
use ulc::model::Lid;
use ulc::platform::variable;
use ulc::project::{Binding, Choice, VisibleEntries, Workspace};
use ulc::store::{DraftFile, Ledger, work_tree_around};
use ulc::text::{self, Limit};
use ulc::{Command, Problem, hint};

use super::ui::{self, Keyboard, MenuOption};

pub struct Context {
    pub workspace: Workspace,
}

/// Whether stderr names the entry that a binding chose.
#[derive(PartialEq)]
enum MentionBinding {
    Yes,
    No,
}

/// What a command takes for the project's folder.
#[derive(Clone, Copy, PartialEq)]
pub enum ProjectExtent {
    /// The git work tree around the current directory, or else that directory.
    WorkTree,
    /// The current directory alone, as `--here` asks.
    CurrentDir,
}

impl ProjectExtent {
    pub fn from_here_flag(here: bool) -> Self {
        if here { ProjectExtent::CurrentDir } else { ProjectExtent::WorkTree }
    }

    pub fn dir(self, workspace: &Workspace) -> Result<&Path> {
        match self {
            ProjectExtent::WorkTree => Ok(workspace.bindable_dir()?),
            ProjectExtent::CurrentDir => Ok(workspace.existing_cwd()?),
        }
    }
}

pub fn read_stdin() -> Result<String> {
    text::read_stream(std::io::stdin().lock(), "stdin", Limit::INPUT)
}

/// `text`, or stdin if `text` is `-`. The line end that `echo` adds is taken off.
pub fn or_stdin(text: &str) -> Result<String> {
    if text != "-" {
        return Ok(text.to_owned());
    }
    let text = read_stdin()?;
    Ok(text.strip_suffix("\r\n").or(text.strip_suffix('\n')).unwrap_or(&text).to_owned())
}

/// No shell expands the tilde in an agent's settings file.
fn expand_tilde(path: PathBuf, home: &Path) -> PathBuf {
    match path.strip_prefix("~") {
        Ok(rest) => home.join(rest),
        Err(_) => path,
    }
}

impl Context {
    pub fn new(ledger_dir: Option<PathBuf>) -> Result<Self> {
        let home = std::env::home_dir().context("cannot find your home folder")?;
        ui::hint_at_ledger(ledger_dir.as_deref());
        let ledger_dir = ledger_dir
            .or_else(|| std::env::var_os("ULC_LEDGER_DIR").filter(|dir| !dir.is_empty()).map(PathBuf::from));
        let ledger_dir = match ledger_dir {
            Some(dir) => Some(
                std::path::absolute(expand_tilde(dir, &home)).context("cannot find the ledger's folder")?,
            ),
            None => None,
        };
        let cwd = dunce::canonicalize(".").unwrap_or_default();
        Ok(Context { workspace: Workspace::new(home, ledger_dir, cwd) })
    }

    pub fn ledger(&self) -> &Ledger {
        &self.workspace.ledger
    }

    /// Finds out whether a coding agent is running this command.
    pub fn find_caller(&mut self) {
        self.workspace.caller = caller_in_shell(
            &self.workspace.sessions(),
            variable("ULC_AGENT"),
            std::io::stderr().is_terminal(),
        );
    }

    /// The name for a new record's `agent` field, where no flag gives one.
    pub fn agent_or(&self, default: &str) -> String {
        let caller = self.workspace.caller.as_ref().map(|caller| caller.agent.clone());
        caller.or_else(|| variable("ULC_AGENT")).unwrap_or_else(|| default.to_owned())
    }

    /// Fails if a coding agent is running this command. `action` completes "an agent may not …".
    pub fn refuse_agent(&self, action: &str) -> Result<(), Problem> {
        match &self.workspace.caller {
            Some(caller) => Err(caller.refusal(action)),
            None => Ok(()),
        }
    }

    /// Fails if a coding agent would change the profile. A patch checks that by itself, so this is for other changes.
    pub fn refuse_agent_the_profile(&self, lid: &Lid) -> Result<(), Problem> {
        match &self.workspace.caller {
            Some(caller) => caller.permit_entry(lid),
            None => Ok(()),
        }
    }

    /// The workspace of the project that an agent names in one of `variables`, or else of this directory.
    pub fn agents_workspace<'a>(&self, variables: impl IntoIterator<Item = &'a str>) -> Workspace {
        let dir = variables.into_iter().filter_map(variable).find(|dir| Path::new(dir).is_dir());
        self.workspace.seen_from(dir.as_deref().map_or(self.workspace.cwd(), Path::new))
    }

    /// The entry that the flag names, or else `ULC_LID`.
    pub fn named(&self, flag: Option<Lid>) -> Result<Option<Lid>> {
        match flag {
            Some(lid) => Ok(Some(lid)),
            None => variable("ULC_LID").map(|lid| lid.parse().context("ULC_LID")).transpose(),
        }
    }

    /// The entry that is named or bound, and whose text may therefore be shown even if it is private.
    pub fn chosen(&self, flag: Option<Lid>) -> Result<Option<Lid>> {
        self.workspace.named_or_bound(self.named(flag)?)
    }

    /// Prints the warnings that reading and writing entries has raised so far.
    pub fn tell_notices(&self) {
        ui::warn_all(self.ledger().take_notices().values().flatten());
    }

    /// The entry to work on. If it was not named, stderr says which it is.
    pub fn lid(&self, flag: Option<Lid>) -> Result<Lid> {
        let lid = self.choose(flag, MentionBinding::Yes)?;
        self.warn_of_drafts(&lid);
        Ok(lid)
    }

    /// Like [`Context::lid`], but it does not say which entry a binding chose, since the command's output will.
    pub fn lid_for_output_that_names_it(&self, flag: Option<Lid>) -> Result<Lid> {
        let lid = self.choose(flag, MentionBinding::No)?;
        self.warn_of_drafts(&lid);
        Ok(lid)
    }

    /// For `edit --resume`, which needs no warning that a draft is waiting.
    pub fn lid_of_draft(&self, flag: Option<Lid>) -> Result<Lid> {
        self.choose(flag, MentionBinding::No)
    }

    fn warn_of_drafts(&self, lid: &Lid) {
        for draft in DraftFile::unsaved(self.ledger()) {
            if draft.lid == *lid {
                ui::warn(&draft.warning());
            }
        }
    }

    fn choose(&self, flag: Option<Lid>, mention: MentionBinding) -> Result<Lid> {
        if let Some(lid) = self.named(flag)? {
            return Ok(lid);
        }
        self.mention_team_ledger();
        let (lid, reason) = match self.workspace.choose()? {
            Choice::Bound { lid, .. } if mention == MentionBinding::No => return Ok(lid),
            Choice::Bound { lid, dir } => (lid, format!("bound to {}", self.shorten(&dir))),
            Choice::Only(lid) => (lid, "the only entry".into()),
            Choice::Undecided(lids) => return self.pick(&lids),
        };
        ui::note(&format!("using {lid} ({reason})"));
        Ok(lid)
    }

    /// A clone of a team's repository comes with its ledger, but ulc uses that only once the person has chosen it.
    pub fn mention_team_ledger(&self) {
        if let Some((dir, lids)) = self.workspace.unchosen_team_ledger() {
            let bind = command_to_bind(&lids).flag("--ledger-dir", self.path_from_here(&dir));
            ui::advise(hint!["this repository has a ledger of its own; to use it: ", bind]);
        }
    }

    /// The binding that already gives `dir` an entry that exists. A binding of a folder above counts only if `dir` is
    /// the top of a work tree and `--here` was not given.
    pub fn binding_that_covers(&self, dir: &Path, extent: ProjectExtent) -> Result<Option<Binding>> {
        let Some(binding) = self.workspace.binding()? else { return Ok(None) };
        let may_inherit = extent == ProjectExtent::WorkTree && work_tree_around(dir) == Some(dir);
        let covers = may_inherit || (binding.is_own && binding.dir == dir);
        if covers && self.ledger().has(&binding.lid) { Ok(Some(binding)) } else { Ok(None) }
    }

    /// Call this when an entry has just been given `lid`. Any folder that is bound to that lid meant an earlier entry.
    pub fn unbind_others_from(&self, lid: &Lid) {
        match self.workspace.unbind_others_from(lid) {
            Ok(dirs) => {
                for dir in dirs {
                    ui::note(&format!(
                        "{} was bound to an earlier {lid}, and is now unbound",
                        self.shorten(&dir)
                    ));
                }
            }
            Err(error) => ui::warn(&error.into()),
        }
    }

    /// The entry that `flag` names, or else every entry except other projects' private ones.
    pub fn visible_entries(&self, flag: Option<Lid>) -> Result<VisibleEntries<'_>> {
        let reach = match flag {
            Some(lid) => VisibleEntries::only(self.ledger(), lid)?,
            None => VisibleEntries::all(self.ledger(), self.chosen(None)?)?,
        };
        ui::warn_all(&reach.warnings);
        Ok(reach)
    }

    /// Asks the person which of `lids` to use.
    fn pick(&self, lids: &[Lid]) -> Result<Lid> {
        let Some(mut keyboard) = Keyboard::unless_scripted() else { bail!(none_is_bound(lids)) };
        let options: Vec<_> = lids
            .iter()
            .map(|lid| MenuOption { name: lid.to_string(), about: self.project_name(lid) })
            .collect();
        let lid = lids[keyboard.choose("Which entry?", &options)?].clone();
        ui::advise(hint![
            format!("using {lid}; "),
            Command::new("use").arg(&lid),
            " keeps that choice for this directory"
        ]);
        Ok(lid)
    }

    fn project_name(&self, lid: &Lid) -> String {
        match self.ledger().read(lid) {
            Ok(entry) if entry.is_private() => "(private)".into(),
            Ok(entry) => entry.project().into_owned(),
            Err(_) => String::new(),
        }
    }

    /// A path for a command that is to be run here.
    pub fn path_from_here(&self, path: &Path) -> String {
        path.strip_prefix(self.workspace.cwd()).unwrap_or(path).display().to_string()
    }

    /// A path for a message, with the home folder as `~`.
    pub fn shorten(&self, path: &Path) -> String {
        path.strip_prefix(self.workspace.home())
            .map_or(path.to_owned(), |rest| Path::new("~").join(rest))
            .components()
            .as_path()
            .display()
            .to_string()
    }
}

fn none_is_bound(lids: &[Lid]) -> Problem {
    let names = text::one_line(&lids.iter().map(Lid::as_str).collect::<Vec<_>>().join(", "), 1000);
    let hint = hint![
        "name one with --lid, start a new one with ",
        Command::new("init"),
        ", or bind one to this directory: ",
        command_to_bind(lids)
    ];
    Problem::new(format!("no entry is bound to this directory; the ledger has {names}")).hint(hint)
}

/// It names the entry if there is only one to choose from.
fn command_to_bind(lids: &[Lid]) -> Command {
    match lids {
        [only] => Command::new("use").arg(only),
        _ => Command::new("use LID"),
    }
}
