//! The block that starts a conversation.
//!
//! `plan` puts everything that could be shown in order of importance. `fit` finds how much of
//! that order the budget holds, by rendering a `view` of it with the `template`.

mod about;
mod fit;
mod last_words;
mod own_fields;
mod plan;
mod profile;
mod quoting;
mod step;
mod template;
mod view;

use std::path::Path;

use anyhow::Result;

pub use template::{BUILT_IN_TEMPLATES, built_in_template};

use self::fit::Fitter;
use self::plan::Plan;
use self::template::Template;
use crate::meaning::Meaning;
use crate::model::{Branches, Entry, Lid, List};
use crate::project::{ProjectDir, Workspace};
use crate::store::LastWords;
use crate::{Command, Hint, Problem, hint};

/// Agents and chat pages cut or detach text past this many characters.
const LONGEST_PASTE: usize = 10_000;
const DEFAULT_BUDGET: usize = 8_000;

#[derive(Default)]
pub struct Request {
    pub format: Format,
    /// In bytes; 0 is no limit. The default is the entry's own.
    pub budget: Option<usize>,
    /// A size that the reader cannot take more than. Unlike the budget, it cuts even the fixed part.
    pub cap: Option<usize>,
    pub about: Option<String>,
    /// Whether grounding docs are included whole, for a reader that cannot open files.
    pub with_docs: bool,
    pub show_secrets: bool,
    pub without_profile: bool,
    /// For a block that is saved, and may be committed or read long after.
    pub without_last_words: bool,
    /// The agent's session that the block is for, which needs no quotation of itself.
    pub session: Option<String>,
}

#[derive(Default)]
pub enum Format {
    /// The entry's own template, or else `text`.
    #[default]
    Usual,
    Template(String),
    Json,
}

pub struct Block {
    pub text: String,
    pub warnings: Vec<Problem>,
}

pub fn wake(workspace: &Workspace, lid: &Lid, request: &Request) -> Result<Block> {
    let entry = workspace.ledger.read(lid)?;
    let mut warnings = entry.check_for_wake(chrono::Utc::now().fixed_offset()).into_warnings()?;
    warnings.extend(workspace.ledger.copies_named_after(lid).iter().map(|copy| copy.warning()));
    let docs = read_docs(workspace, &entry, request.with_docs, &mut warnings);
    let profile = if request.without_profile { None } else { read_profile(workspace, &entry, &mut warnings) };
    let repository = workspace.repository(lid);
    let branches = repository.as_ref().map(|it| it as &dyn Branches);
    let mut last_words = workspace.ledger.last_words(lid, branches.and_then(Branches::current));
    last_words
        .take_if(|words| request.without_last_words || request.session.as_ref() == Some(&words.session));
    let (meaning, hint_at_model) = match request.about {
        Some(_) => (workspace.meaning(), workspace.hint_at_model()),
        None => (None, None),
    };
    let surroundings = Surroundings {
        profile: profile.as_ref(),
        docs: &docs,
        branches,
        last_words: last_words.as_ref(),
        meaning: meaning.as_ref(),
        hint_at_model: hint_at_model.as_ref(),
    };
    let mut block = render(&entry, surroundings, &workspace.config_dir().join("templates"), request)?;
    warnings.append(&mut block.warnings);
    Ok(Block { warnings, ..block })
}

/// A grounding doc that may be named to a model.
pub struct Doc {
    pub path: String,
    pub text: Option<String>,
}

/// What a block draws on besides the entry.
#[derive(Clone, Copy, Default)]
pub struct Surroundings<'a> {
    pub profile: Option<&'a Entry>,
    pub docs: &'a [Doc],
    pub branches: Option<&'a dyn Branches>,
    pub last_words: Option<&'a LastWords>,
    /// For a topic: the model, or what to say if there is none and the topic's words match nothing.
    pub meaning: Option<&'a Meaning>,
    pub hint_at_model: Option<&'a Hint>,
}

/// The block for an entry that is already in hand.
pub fn render(
    entry: &Entry,
    surroundings: Surroundings,
    templates_dir: &Path,
    request: &Request,
) -> Result<Block> {
    let mut warnings = Vec::new();
    let (template, usual_budget) = match &request.format {
        Format::Json => (Template::Json, 0),
        Format::Template(name) => {
            (Template::named_or_at(name, templates_dir)?, entry.budget().unwrap_or(DEFAULT_BUDGET))
        }
        Format::Usual => {
            (Template::usual(entry, templates_dir, &mut warnings)?, entry.budget().unwrap_or(DEFAULT_BUDGET))
        }
    };
    let budget = Some(request.budget.unwrap_or(usual_budget)).filter(|budget| *budget > 0);
    let budget = budget.into_iter().chain(request.cap).min();

    let log = entry.log();
    let relevance = match &request.about {
        Some(topic) => Some(about::Relevance::of(entry, &log, topic, surroundings, &mut warnings)?),
        None => None,
    };
    let plan = Plan::new(entry, &log, surroundings, relevance.as_ref(), budget);
    let fitter = Fitter {
        plan: &plan,
        renderer: template.compile(plan.steps.len())?,
        show_secrets: request.show_secrets,
    };
    let mut fitted = fitter.fit(budget)?;
    if let Some(cap) = request.cap.filter(|cap| fitted.text.len() > *cap) {
        fitted = fitter.squeeze(cap)?;
    }

    let (size, vital_left_out) =
        (fitted.text.len(), plan.left_out(fitted.cut.steps).vital_phrases().join(" and "));
    let wider = Command::new("wake").of(entry.lid()).flag("--budget", "0");
    match budget {
        Some(budget) if size > budget || fitted.cut.clip.fixed < usize::MAX => {
            let message = format!(
                "the summary, goals, constraints, style and instructions alone are over the budget of {budget} bytes"
            );
            warnings.push(Problem::new(message).hint(hint!["shorten them, or run: ", wider]));
        }
        Some(budget) if !vital_left_out.is_empty() => {
            let message = format!("the budget of {budget} bytes leaves out {vital_left_out}");
            warnings.push(Problem::new(message).hint(if request.about.is_some() {
                wider.into()
            } else {
                hint!["choose with --about TOPIC, or run: ", wider]
            }));
        }
        _ => {}
    }
    let (text, redactor) = fitter.with_docs(fitted)?;
    let is_too_long = |text: &str| text.len() > LONGEST_PASTE && text.chars().count() > LONGEST_PASTE;
    if surroundings.docs.iter().any(|doc| doc.text.is_some()) && size <= LONGEST_PASTE && is_too_long(&text) {
        let message = format!(
            "the grounding docs take the block to {} characters, and a chat may turn a paste of over {LONGEST_PASTE} into an attachment",
            text.chars().count()
        );
        let without = Command::new("wake").of(entry.lid()).arg("--no-docs");
        warnings.push(
            Problem::new(message).hint(hint!["shorten them, or attach them yourself and run: ", without]),
        );
    }
    warnings.extend(redactor.warning());
    Ok(Block { text, warnings })
}

/// It is always in the usual ledger, so a team's can neither hold it nor supply one.
fn read_profile(workspace: &Workspace, entry: &Entry, warnings: &mut Vec<Problem>) -> Option<Entry> {
    let (ledger, lid) = (workspace.usual_ledger(), Lid::profile());
    if entry.lid().is_profile() || !entry.wants_profile() || !ledger.has(&lid) {
        return None;
    }
    match ledger.read(&lid) {
        Ok(profile) => Some(profile).filter(|profile| !profile.is_archived()),
        Err(error) => {
            warnings.push(Problem::from(error).about("your profile is left out"));
            None
        }
    }
}

fn read_docs(workspace: &Workspace, entry: &Entry, with_text: bool, warnings: &mut Vec<Problem>) -> Vec<Doc> {
    let mut docs: Vec<_> =
        entry.texts(List::Grounding).map(|path| Doc { path: path.into(), text: None }).collect();
    if docs.is_empty() {
        return docs;
    }
    let project = workspace
        .project_dir(entry.lid())
        .and_then(|dir| Ok(dir.ok_or_else(|| ProjectDir::missing_for(entry.lid()))?));
    let project = project.map_err(|error| warnings.push(error.into())).ok();
    docs.retain_mut(|doc| {
        let Some(project) = &project else { return ProjectDir::could_hold(&doc.path) };
        let text = match with_text {
            true => project.read(&doc.path).map(Some),
            false => project.locate(&doc.path).map(|_| None),
        };
        doc.text = text.unwrap_or_else(|error| {
            warnings.push(error.into());
            None
        });
        // An agent would open whatever path it is given.
        project.holds(&doc.path)
    });
    docs
}
