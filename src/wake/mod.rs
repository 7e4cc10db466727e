//! The block that starts a conversation.
//!
//! `plan` puts everything that could be shown in order of importance. `fit` finds how much of
//! that order the budget holds, by having `render` run the `template` on a `view` of it.
//!
//! | Word | Means |
//! |---|---|
//! | Budget | The bytes that the user wants the block to fit in. The fixed part is shown even if it is larger. |
//! | Cap | The bytes that a reader such as an agent can take at most. It cuts the fixed part too. |
//! | Step | One thing that can be shown or left out, such as a goal or a record's reason |
//! | Frame | What a block has with no step at all: its header, the summary and the style |
//! | Fixed part | Goals, constraints, instructions and grounding docs |
//! | Pinned part | Where things stand: the handoff, what is open, and the newest notes |
//! | Clip | The most bytes that one text may take, for each of those parts and for the rest |
//! | Cut | How many steps to show, and with which clip |
//! | Weight | An estimate of the bytes that a step takes |

mod about;
mod build_view;
mod fit;
mod last_words;
mod needs;
mod own_fields;
mod plan;
mod profile;
mod quoting;
mod render;
mod step;
mod template;
mod view;
mod weight;

use std::path::Path;

use anyhow::Result;

pub use template::{BUILT_IN_TEMPLATES, built_in_template};

use self::fit::{Fitted, Fitter};
use self::plan::Plan;
use self::render::Renderer;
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
    let template = match &request.format {
        Format::Json => Template::Json,
        Format::Template(name) => Template::named_or_at(name, templates_dir)?,
        Format::Usual => Template::usual(entry, templates_dir, &mut warnings)?,
    };
    let budget = request.budget_for(entry);
    let log = entry.log();
    let relevance = match &request.about {
        Some(topic) => Some(about::Relevance::of(entry, &log, topic, surroundings, &mut warnings)?),
        None => None,
    };
    let plan = Plan::new(entry, &log, surroundings, relevance.as_ref(), budget);
    let fitter = Fitter {
        plan: &plan,
        renderer: Renderer::new(&template, plan.steps.len())?,
        show_secrets: request.show_secrets,
    };
    let mut fitted = fitter.fit(budget)?;
    if let Some(cap) = request.cap
        && fitted.text.len() > cap
    {
        fitted = fitter.squeeze(cap)?;
    }

    if let Some(budget) = budget {
        warnings.extend(warning_on_budget(&plan, &fitted, budget, request));
    }
    let size_without_docs = fitted.text.len();
    let (text, redactor) = fitter.with_docs(fitted)?;
    if size_without_docs <= LONGEST_PASTE {
        warnings.extend(warning_on_docs(entry.lid(), &text));
    }
    warnings.extend(redactor.warning());
    Ok(Block { text, warnings })
}

impl Request {
    /// The most bytes that the block may take. `None` is no limit.
    fn budget_for(&self, entry: &Entry) -> Option<usize> {
        let budget = match (self.budget, &self.format) {
            (Some(budget), _) => budget,
            (None, Format::Json) => 0,
            (None, _) => entry.budget().unwrap_or(DEFAULT_BUDGET),
        };
        match (budget, self.cap) {
            (0, cap) => cap,
            (budget, None) => Some(budget),
            (budget, Some(cap)) => Some(budget.min(cap)),
        }
    }
}

fn warning_on_budget(plan: &Plan, fitted: &Fitted, budget: usize, request: &Request) -> Option<Problem> {
    let wider = Command::new("wake").of(plan.entry.lid()).flag("--budget", "0");
    let is_fixed_part_clipped = fitted.cut.clip.fixed < usize::MAX;
    if fitted.text.len() > budget || is_fixed_part_clipped {
        let message = format!(
            "the summary, goals, constraints, style and instructions alone are over the budget of {budget} bytes"
        );
        return Some(Problem::new(message).hint(hint!["shorten them, or run: ", wider]));
    }
    let vital = plan.left_out(fitted.cut.steps).vital_phrases();
    if vital.is_empty() {
        return None;
    }
    let hint = match request.about {
        Some(_) => wider.into(),
        None => hint!["choose with --about TOPIC, or run: ", wider],
    };
    Some(Problem::new(format!("the budget of {budget} bytes leaves out {}", vital.join(" and "))).hint(hint))
}

/// `text` is a block that was short enough to paste before its grounding docs were put in.
fn warning_on_docs(lid: &Lid, text: &str) -> Option<Problem> {
    let characters = text.chars().count();
    if characters <= LONGEST_PASTE {
        return None;
    }
    let message = format!(
        "the grounding docs take the block to {characters} characters, and a chat may turn a paste of over {LONGEST_PASTE} into an attachment"
    );
    let without = Command::new("wake").of(lid).arg("--no-docs");
    Some(Problem::new(message).hint(hint!["shorten them, or attach them yourself and run: ", without]))
}

/// It is always in the usual ledger, so a team's can neither hold it nor supply one.
fn read_profile(workspace: &Workspace, entry: &Entry, warnings: &mut Vec<Problem>) -> Option<Entry> {
    let (ledger, lid) = (workspace.usual_ledger(), Lid::profile());
    if entry.lid().is_profile() || !entry.wants_profile() || !ledger.has(&lid) {
        return None;
    }
    match ledger.read(&lid) {
        Ok(profile) if profile.is_archived() => None,
        Ok(profile) => Some(profile),
        Err(error) => {
            warnings.push(Problem::from(error).about("your profile is left out"));
            None
        }
    }
}

/// An agent would open whatever path it is given, so a doc outside the project is left out.
fn read_docs(workspace: &Workspace, entry: &Entry, with_text: bool, warnings: &mut Vec<Problem>) -> Vec<Doc> {
    let paths: Vec<String> = entry.texts(List::Grounding).map(String::from).collect();
    if paths.is_empty() {
        return Vec::new();
    }
    let project = match workspace.project_dir(entry.lid()) {
        Ok(Some(project)) => project,
        unknown => {
            warnings.push(unknown.err().map_or_else(|| ProjectDir::missing_for(entry.lid()), Problem::from));
            let harmless = paths.into_iter().filter(|path| ProjectDir::could_hold(path));
            return harmless.map(|path| Doc { path, text: None }).collect();
        }
    };
    let mut docs = Vec::new();
    for path in paths {
        let text =
            if with_text { project.read(&path).map(Some) } else { project.locate(&path).map(|_| None) };
        let text = text.unwrap_or_else(|error| {
            warnings.push(error.into());
            None
        });
        if project.holds(&path) {
            docs.push(Doc { path, text });
        }
    }
    docs
}
