//! `ulc ask`: a model's answer from what recall finds.

use std::num::NonZeroU32;

use anyhow::Result;
use serde::Serialize;
use ulc::Problem;
use ulc::recall::{Hit, Prompt, Sent};
use ulc::text::Redactor;

use super::recall::{SearchArgs, draw_hits, tell_of_no_matches};
use crate::cli::Context;
use crate::cli::ui::{self, Page};

#[derive(clap::Args)]
#[command(
    after_help = "Sends your question and the ten best hits, with credentials redacted, in one Messages API call. \
A small ledger is sent whole. If the ledger is larger and nothing in it matches, no call is made.

Environment:
  ANTHROPIC_API_KEY        the key (or ANTHROPIC_AUTH_TOKEN, for a bearer token)
  ANTHROPIC_BASE_URL       another server, such as Ollama's http://localhost:11434
  ANTHROPIC_WORKSPACE_ID   for a key that is not tied to one workspace
  ULC_MODEL                the model [default: claude-haiku-5-5]

Examples:
  ulc ask \"why did we drop DynamoDB?\"
  ulc ask --prompt \"how have I handled OCR?\" | pbcopy"
)]
pub struct Args {
    /// Make no call, and print the prompt so that you can give it to any model
    #[arg(long)]
    prompt: bool,

    /// How long to wait for an answer [default: $ULC_TIMEOUT, or 60]
    #[arg(long, value_name = "SECONDS")]
    timeout: Option<NonZeroU32>,

    /// Print JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    pub search: SearchArgs,
}

#[derive(Serialize)]
struct AskJson<'a> {
    answer: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    prompt: Option<String>,
    hits: &'a [Sent],
}

impl Args {
    pub fn run(self, context: &Context) -> Result<()> {
        let question = self.search.question();
        let found = self.search.run(context, Prompt::MOST_HITS, Some(Prompt::BYTES))?;
        let hits = &found.hits();
        let mut redactor = Redactor::default();
        let prompt = Prompt::new(&question, hits, &found.ranker, &mut redactor);
        let mut output = AskJson { answer: None, prompt: None, hits: &prompt.sent };
        let mut warnings = Vec::new();
        if !hits.is_empty() {
            ui::warn_all(&redactor.warning());
            mention_private_entry(hits);
            if self.prompt {
                output.prompt = Some(format!("{}\n\n{}", Prompt::SYSTEM, prompt.user));
            } else {
                output.answer = answer(&prompt, self.timeout, &mut warnings)?;
            }
        }
        if self.json {
            ui::print_json(&output)?;
        } else if let Some(answer) = &output.answer {
            ui::print_line(answer)?;
        } else if let Some(prompt) = &output.prompt {
            ui::print(prompt)?;
        } else if hits.is_empty() {
            tell_of_no_matches(context, &found);
        } else {
            draw_hits(Page::for_stdout().with_redactor(redactor), &found, worth_showing(hits)).print()?;
        }
        ui::warn_all(&warnings);
        Ok(())
    }
}

fn mention_private_entry(hits: &[Hit]) {
    if let Some(hit) = hits.iter().find(|hit| hit.entry.is_private()) {
        let lid = hit.entry.lid();
        ui::note(&format!("using {lid}, which is private, because it is the entry chosen here"));
    }
}

/// The hits that match, or if none does, all that a model would have been sent.
fn worth_showing<'a>(hits: &'a [Hit<'a>]) -> &'a [Hit<'a>] {
    match hits.partition_point(|hit| hit.score > 0.0) {
        0 => hits,
        matching => &hits[..matching],
    }
}

/// `None`, with a warning that says why, if there is no model to ask.
#[cfg(feature = "ask")]
fn answer(
    prompt: &Prompt,
    timeout: Option<NonZeroU32>,
    warnings: &mut Vec<Problem>,
) -> Result<Option<String>> {
    let api = api_from_environment(timeout)?;
    if api.credential.is_none() && api.base_url.is_none() {
        let hint = "set ANTHROPIC_API_KEY, or ANTHROPIC_BASE_URL for a local model; \
            or use --prompt and paste that into any chat";
        warnings.push(Problem::new("no model is set up, so these are the hits without an answer").hint(hint));
        return Ok(None);
    }
    let on_retry = |problem: &Problem, wait: std::time::Duration| {
        ui::note(&format!("{}; trying again in {:.1} s", problem.message, wait.as_secs_f32()));
    };
    let answer = ui::while_waiting(&format!("asking {}", api.model()), || api.ask(prompt, on_retry))?;
    warnings.extend(answer.warning);
    warnings.extend(prompt.check_citations(&answer.text));
    Ok(Some(answer.text))
}

#[cfg(feature = "ask")]
fn api_from_environment(timeout_flag: Option<NonZeroU32>) -> Result<ulc::recall::api::Api, Problem> {
    use ulc::platform::variable;
    use ulc::recall::api::{Api, ApiCredential};

    let not_seconds = |_| Problem::new("ULC_TIMEOUT is not a number of seconds").hint("ULC_TIMEOUT=120");
    let seconds = match (timeout_flag, variable("ULC_TIMEOUT")) {
        (Some(seconds), _) => seconds.get(),
        (None, Some(text)) => text.parse::<NonZeroU32>().map_err(not_seconds)?.get(),
        (None, None) => 60,
    };
    let credential = match variable("ANTHROPIC_API_KEY") {
        Some(key) => Some(ApiCredential::Key(key)),
        None => variable("ANTHROPIC_AUTH_TOKEN").map(ApiCredential::Bearer),
    };
    Ok(Api {
        base_url: variable("ANTHROPIC_BASE_URL"),
        credential,
        workspace: variable("ANTHROPIC_WORKSPACE_ID"),
        model: variable("ULC_MODEL"),
        timeout: std::time::Duration::from_secs(seconds.into()),
    })
}

#[cfg(not(feature = "ask"))]
fn answer(_: &Prompt, _: Option<NonZeroU32>, warnings: &mut Vec<Problem>) -> Result<Option<String>> {
    let message = "this ulc was built without the `ask` feature, so these are the hits without an answer";
    warnings.push(Problem::new(message).hint("use --prompt, and paste that into any chat"));
    Ok(None)
}
