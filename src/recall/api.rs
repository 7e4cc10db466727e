//! One call to the Messages API. This is the only network code in ulc.

use std::time::Duration;

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};
use ureq::http::{Response, Uri};

use super::Prompt;
use crate::{Command, Problem, hint, text};

const DEFAULT_BASE_URL: &str = "https://api.anthropic.com";
const DEFAULT_MODEL: &str = "claude-haiku-5-5";
const API_VERSION: &str = "2026-10-21";
/// The model's thinking counts against this, so it is well above what an answer needs.
const MAX_TOKENS: u32 = 4096;
const RETRIES: u32 = 2;

pub struct Api {
    pub base_url: Option<String>,
    pub key: Option<Key>,
    pub workspace: Option<String>,
    pub model: Option<String>,
    /// For each attempt, and the longest wait between two.
    pub timeout: Duration,
}

pub enum Key {
    Api(String),
    Bearer(String),
}

pub struct Answer {
    pub text: String,
    pub warning: Option<Problem>,
}

#[derive(Serialize)]
struct Request<'a> {
    model: &'a str,
    max_tokens: u32,
    system: &'a str,
    messages: [Turn<'a>; 1],
}

#[derive(Serialize)]
struct Turn<'a> {
    role: &'a str,
    content: &'a str,
}

#[derive(Deserialize)]
struct Message {
    content: Vec<Block>,
    stop_reason: Option<String>,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Block {
    Text {
        text: String,
    },
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
struct ErrorBody {
    error: ErrorDetail,
}

#[derive(Deserialize)]
struct ErrorDetail {
    message: String,
}

/// An attempt that failed, and how long to wait if another could succeed.
struct Failure {
    problem: Problem,
    retry_in: Option<Duration>,
}

impl Api {
    pub fn model(&self) -> &str {
        self.model.as_deref().unwrap_or(DEFAULT_MODEL)
    }

    /// `on_retry` hears of each failed attempt and of the wait before the next.
    pub fn ask(&self, prompt: &Prompt, mut on_retry: impl FnMut(&Problem, Duration)) -> Result<Answer> {
        let base = self
            .base_url
            .as_deref()
            .unwrap_or(DEFAULT_BASE_URL)
            .trim_end_matches('/')
            .trim_end_matches("/v1");
        let Some(url) =
            format!("{base}/v1/messages").parse::<Uri>().ok().filter(|url| url.scheme().is_some())
        else {
            bail!(
                Problem::new("ANTHROPIC_BASE_URL is not a URL").hint("write it like http://localhost:11434")
            );
        };
        let messages = [Turn { role: "user", content: &prompt.user }];
        let body = serde_json::to_vec(&Request {
            model: self.model(),
            max_tokens: MAX_TOKENS,
            system: Prompt::SYSTEM,
            messages,
        })?;
        let config = crate::http::config_for(&url)?
            .timeout_global(Some(self.timeout))
            .http_status_as_error(false)
            // A redirect would take the ledger's text, and the key, to a host that the user did not name.
            .max_redirects(0);
        let agent = config.build().new_agent();
        let mut attempt = 0;
        loop {
            match self.attempt(&agent, &url, &body, Duration::from_millis(500 << attempt)) {
                Ok(message) => return self.answer(message),
                Err(Failure { problem, retry_in: Some(wait) })
                    if attempt < RETRIES && wait <= self.timeout =>
                {
                    on_retry(&problem, wait);
                    std::thread::sleep(wait);
                }
                Err(failure) => bail!(failure.problem),
            }
            attempt += 1;
        }
    }

    fn attempt(
        &self,
        agent: &ureq::Agent,
        url: &Uri,
        body: &[u8],
        backoff: Duration,
    ) -> Result<Message, Failure> {
        let mut request =
            agent.post(url).content_type("application/json").header("anthropic-version", API_VERSION);
        match &self.key {
            Some(Key::Api(key)) => request = request.header("x-api-key", key),
            Some(Key::Bearer(token)) => request = request.header("authorization", format!("Bearer {token}")),
            None => {}
        }
        if let Some(workspace) = &self.workspace {
            request = request.header("anthropic-workspace-id", workspace);
        }
        let host = url.host().unwrap_or_default();
        let proxy = agent.config().proxy().filter(|proxy| !proxy.is_no_proxy(url));
        let route = proxy
            .map(|proxy| format!(" through the proxy {}:{}", proxy.host(), proxy.port()))
            .unwrap_or_default();
        let unreachable = |error: ureq::Error| {
            match error {
            error if is_about_certificate(&error) => Failure {
                problem: Problem::new(format!("{host} is not trusted, so nothing was sent: {error}"))
                    .hint("if your network has its own authority, add that to the system's certificates, or name its PEM file in SSL_CERT_FILE"),
                retry_in: None,
            },
            ureq::Error::Timeout(_) => Failure {
                problem: Problem::new(format!("{host}{route} timed out after {} s", self.timeout.as_secs()))
                    .hint("try again, or allow more time with --timeout SECONDS"),
                retry_in: None,
            },
            error => Failure {
                retry_in: matches!(error, ureq::Error::Io(_) | ureq::Error::ConnectionFailed)
                    .then_some(backoff),
                problem: Problem::new(format!(
                    "cannot reach {host}{route}: {}",
                    self.without_key(&error.to_string())
                ))
                .hint(hint![
                    "check the connection and ANTHROPIC_BASE_URL; ",
                    Command::new("recall"),
                    " works offline"
                ]),
            },
        }
        };
        let mut response = request.send(body).map_err(unreachable)?;
        let body = response.body_mut().read_to_vec().map_err(unreachable)?;
        if !response.status().is_success() {
            return Err(self.refusal(&response, &body, backoff));
        }
        serde_json::from_slice(&body).map_err(|_| Failure {
            problem: Problem::new(format!("{host} did not answer as the Messages API does"))
                .hint("check ANTHROPIC_BASE_URL"),
            retry_in: None,
        })
    }

    fn refusal<B>(&self, response: &Response<B>, body: &[u8], backoff: Duration) -> Failure {
        let header = |name| response.headers().get(name).and_then(|value| value.to_str().ok());
        let asked_wait =
            header("retry-after").and_then(|it| Duration::try_from_secs_f64(it.trim().parse().ok()?).ok());
        let status = response.status().as_u16();
        let may_pass = match (header("x-should-retry"), status) {
            (Some(verdict), _) => verdict == "true",
            // Without a wait, this is a spending cap, which no retry clears.
            (None, 429) => asked_wait.is_some(),
            (None, _) => matches!(status, 408 | 409 | 500..),
        };
        let hint = match (status, asked_wait) {
            (401 | 403, _) => "check ANTHROPIC_API_KEY".into(),
            (300..=399, _) => {
                "redirects are not followed; set ANTHROPIC_BASE_URL to the final address".into()
            }
            (404, _) => "check ULC_MODEL and ANTHROPIC_BASE_URL".into(),
            (_, Some(wait)) => format!("try again in {} s", wait.as_secs()),
            (402 | 429, None) => "check the account's credit and spending limit".into(),
            _ => "try again later, or use --prompt with another model".into(),
        };
        let detail = serde_json::from_slice(body).map(|body: ErrorBody| body.error.message);
        let detail = detail
            .unwrap_or_else(|_| response.status().canonical_reason().unwrap_or("no reason given").into());
        Failure {
            problem: Problem::new(format!(
                "the API answered {status}: {}",
                text::one_line(&self.without_key(&detail), 300)
            ))
            .hint(hint),
            retry_in: may_pass.then_some(asked_wait.unwrap_or(backoff)),
        }
    }

    fn answer(&self, message: Message) -> Result<Answer> {
        let texts = message.content.into_iter().filter_map(|block| match block {
            Block::Text { text } => Some(text),
            Block::Other => None,
        });
        let text = self.without_key(texts.collect::<String>().trim());
        let stop_reason = message.stop_reason.unwrap_or_default();
        let is_cut_off = matches!(&*stop_reason, "max_tokens" | "model_context_window_exceeded");
        let hint = hint!["ask a narrower question, or see the hits with ", Command::new("recall")];
        match text.is_empty() {
            _ if stop_reason == "refusal" => bail!(Problem::new("the model refused to answer").hint(hint)),
            true if is_cut_off => bail!(Problem::new("the answer was cut off before any text").hint(hint)),
            true => bail!(Problem::new("the model's answer was empty").hint(hint)),
            false => Ok(Answer {
                text,
                warning: is_cut_off.then(|| Problem::new("the answer was cut off").hint(hint)),
            }),
        }
    }

    /// Servers echo a key that they reject. A very short one is a local server's stand-in, and may be any word.
    fn without_key(&self, text: &str) -> String {
        let text = match &self.key {
            Some(Key::Api(key) | Key::Bearer(key)) if key.len() >= 8 => &text.replace(key, text::REDACTED),
            _ => text,
        };
        text::Redactor::default().clean(text, "the answer")
    }
}

fn is_about_certificate(error: &ureq::Error) -> bool {
    let tls_error = match error {
        ureq::Error::Rustls(error) => Some(error),
        ureq::Error::Io(error) => error.get_ref().and_then(|inner| inner.downcast_ref()),
        _ => None,
    };
    matches!(tls_error, Some(rustls::Error::InvalidCertificate(_)))
}
