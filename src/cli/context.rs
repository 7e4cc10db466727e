//! What a command learns from its surroundings: the environment, the directory, the terminal.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail};
use ulc::agents::caller_in_shell;
use ulc::model::{Entry, Lid};
use ulc::platform::variable;
use ulc::project::{Binding, Choice, Reach, Workspace};
use ulc::store::{DraftFile, Ledger, work_tree_around};
use ulc::text::{self, Limit};
use ulc::{Command, Problem, hint};

use super::ui::{self, Keyboard};

pub struct Context {
    pub workspace: Workspace,
}

#[derive(PartialEq)]
enum BoundEntry {
    IsTold,
    GoesUnsaid,
}

pub fn read_stdin() -> Result<String> {
    text::read_stream(std::io::stdin().lock(), "stdin", Limit::INPUT)
}

/// `text`, or stdin if it is `-`, less the line end that `echo` adds and no one means.
pub fn or_stdin(text: &str) -> Result<String> {
    if text != "-" {
        return Ok(text.to_owned());
    }
    let text = read_stdin()?;
    Ok(text.strip_suffix("\r\n").or(text.strip_suffix('\n')).unwrap_or(&text).to_owned())
}

impl Context {
    pub fn new(ledger_dir: Option<PathBuf>) -> Result<Self> {
        let home =
            directories::BaseDirs::new().context("cannot find your home folder")?.home_dir().to_owned();
        ui::hint_at_ledger(ledger_dir.as_deref());
        let ledger_dir = ledger_dir
            .or_else(|| std::env::var_os("ULC_LEDGER_DIR").filter(|dir| !dir.is_empty()).map(PathBuf::from));
        // No shell expands the tilde in an agent's settings file.
        let expand = |dir: PathBuf| {
            std::path::absolute(dir.strip_prefix("~").map_or(dir.clone(), |rest| home.join(rest)))
        };
        let ledger_dir = ledger_dir.map(expand).transpose().context("cannot find the ledger's folder")?;
        let cwd = dunce::canonicalize(".").unwrap_or_default();
        Ok(Context { workspace: Workspace::new(home, ledger_dir, cwd) })
    }

    pub fn ledger(&self) -> &Ledger {
        &self.workspace.ledger
    }

    pub fn find_caller(&mut self) {
        self.workspace.caller = caller_in_shell(
            &self.workspace.sessions(),
            variable("ULC_AGENT"),
            std::io::stderr().is_terminal(),
        );
    }

    /// Who writes a record that does not say.
    pub fn agent_or(&self, default: &str) -> String {
        let caller = self.workspace.caller.as_ref().map(|caller| caller.agent.clone());
        caller.or_else(|| variable("ULC_AGENT")).unwrap_or_else(|| default.to_owned())
    }

    /// `action` completes "an agent may not …".
    pub fn refuse_agent(&self, action: &str) -> Result<(), Problem> {
        self.workspace.caller.as_ref().map_or(Ok(()), |caller| Err(caller.refusal(action)))
    }

    /// For a command that changes an entry other than by a patch.
    pub fn refuse_agent_the_profile(&self, lid: &Lid) -> Result<(), Problem> {
        self.workspace.caller.as_ref().map_or(Ok(()), |caller| caller.permit_entry(lid))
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

    /// Shows what reading and writing entries has brought to light so far.
    pub fn tell_notices(&self) {
        ui::warn_all(self.ledger().take_notices().values().flatten());
    }

    /// The entry to work on. If it was not named, stderr says which it is.
    pub fn lid(&self, flag: Option<Lid>) -> Result<Lid> {
        Ok(self.warning_of_drafts(self.choose(flag, BoundEntry::IsTold)?))
    }

    /// The same, for a command whose output shows which entry a binding chose.
    pub fn lid_for_output_that_names_it(&self, flag: Option<Lid>) -> Result<Lid> {
        Ok(self.warning_of_drafts(self.lid_of_draft(flag)?))
    }

    /// The same again, with no warning that a draft is waiting.
    pub fn lid_of_draft(&self, flag: Option<Lid>) -> Result<Lid> {
        self.choose(flag, BoundEntry::GoesUnsaid)
    }

    fn warning_of_drafts(&self, lid: Lid) -> Lid {
        for draft in DraftFile::unsaved(self.ledger()).iter().filter(|draft| draft.lid == lid) {
            ui::warn(&draft.warning());
        }
        lid
    }

    fn choose(&self, flag: Option<Lid>, telling: BoundEntry) -> Result<Lid> {
        if let Some(lid) = self.named(flag)? {
            return Ok(lid);
        }
        self.mention_team_ledger();
        let (lid, reason) = match self.workspace.choose()? {
            Choice::Bound { lid, .. } if telling == BoundEntry::GoesUnsaid => return Ok(lid),
            Choice::Bound { lid, dir } => (lid, format!("bound to {}", self.shorten(&dir))),
            Choice::Only(lid) => (lid, "the only entry".into()),
            Choice::Undecided(lids) => return self.pick(&lids),
        };
        ui::note(&format!("using {lid} ({reason})"));
        Ok(lid)
    }

    /// A teammate's clone has the ledger, and only they can choose it.
    pub fn mention_team_ledger(&self) {
        if let Some((dir, lids)) = self.workspace.unchosen_team_ledger() {
            let lid = if let [only] = &lids[..] { only.as_str() } else { "LID" };
            let bind = Command::new("use").arg(lid).flag("--ledger-dir", self.path_from_here(&dir));
            ui::advise(hint!["this repository has a ledger of its own; to use it: ", bind]);
        }
    }

    /// The binding to an entry that exists, unless `dir` is to have its own: with `--here`, or as a folder below it.
    pub fn binding_that_covers(&self, dir: &Path, is_here: bool) -> Result<Option<Binding>> {
        let inherits = !is_here && work_tree_around(dir) == Some(dir);
        let covers = |it: &Binding| inherits || (it.is_own && it.dir == dir);
        Ok(self.workspace.binding()?.filter(|it| self.ledger().has(&it.lid) && covers(it)))
    }

    /// For a lid that has just been given to an entry. A folder that was bound to it meant another one.
    pub fn unbind_others_from(&self, lid: &Lid) {
        match self.workspace.unbind_others_from(lid) {
            Ok(dirs) => dirs.iter().for_each(|dir| {
                ui::note(&format!("{} was bound to an earlier {lid}, and is now unbound", self.shorten(dir)))
            }),
            Err(error) => ui::warn(&error.into()),
        }
    }

    /// With a `flag`, that entry alone. Otherwise every entry, less other projects' private ones.
    pub fn reach(&self, flag: Option<Lid>) -> Result<Reach<'_>> {
        let reach = match flag {
            Some(lid) => Reach::only(self.ledger(), lid)?,
            None => Reach::all(self.ledger(), self.chosen(None)?)?,
        };
        ui::warn_all(&reach.warnings);
        Ok(reach)
    }

    fn pick(&self, lids: &[Lid]) -> Result<Lid> {
        let Some(mut keyboard) = Keyboard::unless_scripted() else {
            let names = text::one_line(&lids.iter().map(Lid::as_str).collect::<Vec<_>>().join(", "), 1000);
            let lid = if let [only] = lids { only.as_str() } else { "LID" };
            let hint = hint![
                "name one with --lid, start a new one with ",
                Command::new("init"),
                ", or bind one to this directory: ",
                Command::new("use").arg(lid)
            ];
            bail!(
                Problem::new(format!("no entry is bound to this directory; the ledger has {names}"))
                    .hint(hint)
            );
        };
        let describe = |lid: &Lid| {
            let about = |entry: Entry| {
                if entry.is_private() { "(private)".into() } else { entry.project().into_owned() }
            };
            (lid.to_string(), self.ledger().read(lid).map(about).unwrap_or_default())
        };
        let lid =
            lids[keyboard.choose("Which entry?", &lids.iter().map(describe).collect::<Vec<_>>())?].clone();
        ui::advise(hint![
            format!("using {lid}; "),
            Command::new("use").arg(&lid),
            " keeps that choice for this directory"
        ]);
        Ok(lid)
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
