//! Grounding docs, which must lie inside the project. An entry can come from a teammate or a
//! chat, and must not be able to pull `~/.ssh` into a block.

use std::path::{Component, Path, PathBuf};

use anyhow::{Result, bail};

use crate::model::Lid;
use crate::store::real_path;
use crate::text::{self, Limit};
use crate::{Command, Problem, hint};

/// The folder of a project, which the names of its grounding docs are relative to.
pub struct ProjectDir(PathBuf);

impl ProjectDir {
    /// `dir` has every link resolved.
    pub fn new(dir: PathBuf) -> Self {
        ProjectDir(dir)
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn missing_for(lid: &Lid) -> Problem {
        if lid.is_profile() {
            return Problem::new("the profile has no folder, and so no grounding docs")
                .hint("leave out --profile");
        }
        Problem::new(format!("{lid} is bound to no directory, so its grounding docs cannot be found"))
            .hint(hint!["in the project's folder, run: ", Command::new("use").arg(lid)])
    }

    /// How `path`, which need not exist, is stored: relative to the project, with forward slashes.
    pub fn stored_name(&self, path: &Path) -> Result<String> {
        let path = &std::path::absolute(path)?;
        let real = real_path(path)?;
        if real.strip_prefix(&self.0).is_ok_and(is_for_credentials) {
            bail!(
                Problem::new(format!(
                    "{} is where credentials are kept, and cannot be a grounding doc",
                    path.display()
                ))
                .hint("name a document instead")
            );
        }
        let named = self.named_path(path, &real)?;
        if real.starts_with(&self.0)
            && let Ok(inside) = named.strip_prefix(&self.0)
            && is_plain(inside)
        {
            return Ok(text::with_forward_slashes(inside));
        }
        let message =
            format!("the grounding doc {} is outside the project {}", path.display(), self.0.display());
        bail!(Problem::new(message).hint("copy it into the project"))
    }

    /// A doc that is a link in the project keeps its own name, since that is the name that agents know.
    /// Any other goes by its `real` path.
    fn named_path(&self, path: &Path, real: &Path) -> Result<PathBuf> {
        if let (Some(dir), Some(name)) = (path.parent(), path.file_name()) {
            let named = real_path(dir)?.join(name);
            if named.starts_with(&self.0) {
                return Ok(named);
            }
        }
        Ok(real.to_owned())
    }

    /// Whether a stored name stays inside any project, as far as its spelling tells.
    pub fn could_hold(stored: &str) -> bool {
        !stored.starts_with('~') && is_plain(Path::new(&stored.replace('\\', "/")))
    }

    /// Whether a stored name stays inside this project once its links are followed, and is no place for credentials.
    pub fn holds(&self, stored: &str) -> bool {
        !stored.starts_with('~') && self.stored_name(&self.join(stored)).is_ok()
    }

    fn join(&self, stored: &str) -> PathBuf {
        self.0.join(stored.replace('\\', "/"))
    }

    /// The file that a stored name stands for, if it is there, inside the project and within the limit.
    pub fn locate(&self, stored: &str) -> Result<PathBuf> {
        let path = self.join(stored);
        self.stored_name(&path)?;
        if !path.exists() {
            bail!(
                Problem::new(format!("the grounding doc {stored} is missing from {}", self.0.display()))
                    .hint(hint![
                        "create it, or if it is listed run: ",
                        Command::new("ground remove").arg(stored)
                    ])
            );
        }
        Limit::GROUNDING_DOC.check_file(&path)?;
        Ok(path)
    }

    pub fn read(&self, stored: &str) -> Result<String> {
        let text = text::read_file(&self.locate(stored)?, Limit::GROUNDING_DOC)?.text;
        // One NUL is a blemish; more are a binary file.
        if text.matches('\0').nth(1).is_some() {
            bail!(
                Problem::new(format!("the grounding doc {stored} is not UTF-8 text"))
                    .hint("save it as UTF-8")
            );
        }
        Ok(text)
    }
}

/// Whether a path is relative, and has no `..` in it.
fn is_plain(path: &Path) -> bool {
    path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
}

/// Whether a path has a name in it that is private to a checkout or a home. A teammate's entry could ask for it.
pub fn is_for_credentials(path: &Path) -> bool {
    #[rustfmt::skip]
    const NAMES: [&str; 15] = [
        ".git", ".ssh", ".aws", ".gnupg", ".kube", ".ulc", ".npmrc", ".netrc", ".pypirc", ".pgpass", ".git-credentials",
        ".credentials.json", "credentials.json", "id_rsa", "id_ed25519",
    ];
    const ENDINGS: [&str; 5] = [".env", ".pem", ".key", ".p12", ".pfx"];
    path.iter().map(|part| part.to_string_lossy().to_lowercase()).any(|name| {
        name.starts_with(".env")
            || NAMES.contains(&&*name)
            || ENDINGS.iter().any(|ending| name.ends_with(ending))
    })
}
