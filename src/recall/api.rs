//! One call to the Messages API.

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
    pub credential: Option<ApiCredential>,
    pub workspace: Option<String>,
    pub model: Option<String>,
    /// For each attempt, and the longest wait between two.
    pub timeout: Duration,
}

pub enum ApiCredential {
    Key(String),
    Bearer(String),
}

pub struct ModelAnswer {
    pub text: String,
    pub warning: Option<Problem>,
}

#[derive(Serialize)]
struct MessagesRequest<'a> {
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
struct MessagesResponse {
    content: Vec<ContentBlock>,
    stop_reason: Option<StopReason>,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "snake_case")]
enum StopReason {
    MaxTokens,
    ModelContextWindowExceeded,
    Refusal,
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum ContentBlock {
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
struct FailedAttempt {
    problem: Problem,
    retry_in: Option<Duration>,
}

impl Api {
    pub fn model(&self) -> &str {
        self.model.as_deref().unwrap_or(DEFAULT_MODEL)
    }

    /// `on_retry` hears of each failed attempt and of the wait before the next.
    pub fn ask(&self, prompt: &Prompt, mut on_retry: impl FnMut(&Problem, Duration)) -> Result<ModelAnswer> {
        let url = self.url()?;
        let messages = [Turn { role: "user", content: &prompt.user }];
        let body = serde_json::to_vec(&MessagesRequest {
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
            let backoff = Duration::from_millis(500 << attempt);
            match self.attempt(&agent, &url, &body, backoff) {
                Ok(message) => return self.answer(message),
                Err(FailedAttempt { problem, retry_in: Some(wait) })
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

    fn url(&self) -> Result<Uri, Problem> {
        let base = self.base_url.as_deref().unwrap_or(DEFAULT_BASE_URL);
        let base = base.trim_end_matches('/').trim_end_matches("/v1");
        match format!("{base}/v1/messages").parse::<Uri>() {
            Ok(url) if url.scheme().is_some() => Ok(url),
            _ => {
                Err(Problem::new("ANTHROPIC_BASE_URL is not a URL")
                    .hint("write it like http://localhost:11434"))
            }
        }
    }

    /// `backoff` is the wait before a retry, unless the server asks for another.
    fn attempt(
        &self,
        agent: &ureq::Agent,
        url: &Uri,
        body: &[u8],
        backoff: Duration,
    ) -> Result<MessagesResponse, FailedAttempt> {
        let mut request =
            agent.post(url).content_type("application/json").header("anthropic-version", API_VERSION);
        match &self.credential {
            Some(ApiCredential::Key(key)) => request = request.header("x-api-key", key),
            Some(ApiCredential::Bearer(token)) => {
                request = request.header("authorization", format!("Bearer {token}"))
            }
            None => {}
        }
        if let Some(workspace) = &self.workspace {
            request = request.header("anthropic-workspace-id", workspace);
        }
        let unreachable = |error| self.connection_failure(error, agent, url, backoff);
        let mut response = request.send(body).map_err(unreachable)?;
        let body = response.body_mut().read_to_vec().map_err(unreachable)?;
        if !response.status().is_success() {
            return Err(self.refusal(&response, &body, backoff));
        }
        serde_json::from_slice(&body).map_err(|_| {
            let message =
                format!("{} did not answer as the Messages API does", url.host().unwrap_or_default());
            FailedAttempt { problem: Problem::new(message).hint("check ANTHROPIC_BASE_URL"), retry_in: None }
        })
    }

    fn connection_failure(
        &self,
        error: ureq::Error,
        agent: &ureq::Agent,
        url: &Uri,
        backoff: Duration,
    ) -> FailedAttempt {
        let host = url.host().unwrap_or_default();
        if is_about_certificate(&error) {
            let message = format!("{host} is not trusted, so nothing was sent: {error}");
            let hint = "if your network has its own authority, add that to the system's certificates, \
                or name its PEM file in SSL_CERT_FILE";
            return FailedAttempt { problem: Problem::new(message).hint(hint), retry_in: None };
        }
        let route = match agent.config().proxy() {
            Some(proxy) if !proxy.is_no_proxy(url) => {
                format!(" through the proxy {}:{}", proxy.host(), proxy.port())
            }
            _ => String::new(),
        };
        if let ureq::Error::Timeout(_) = error {
            let message = format!("{host}{route} timed out after {} s", self.timeout.as_secs());
            let hint = "try again, or allow more time with --timeout SECONDS";
            return FailedAttempt { problem: Problem::new(message).hint(hint), retry_in: None };
        }
        let message = format!("cannot reach {host}{route}: {}", self.without_key(&error.to_string()));
        let hint =
            hint!["check the connection and ANTHROPIC_BASE_URL; ", Command::new("recall"), " works offline"];
        let may_pass = matches!(error, ureq::Error::Io(_) | ureq::Error::ConnectionFailed);
        FailedAttempt { problem: Problem::new(message).hint(hint), retry_in: may_pass.then_some(backoff) }
    }

    /// For a response whose status is not a success.
    fn refusal<B>(&self, response: &Response<B>, body: &[u8], backoff: Duration) -> FailedAttempt {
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
        let detail = match serde_json::from_slice::<ErrorBody>(body) {
            Ok(body) => body.error.message,
            Err(_) => response.status().canonical_reason().unwrap_or("no reason given").to_owned(),
        };
        let message =
            format!("the API answered {status}: {}", text::one_line(&self.without_key(&detail), 300));
        FailedAttempt {
            problem: Problem::new(message).hint(hint),
            retry_in: may_pass.then_some(asked_wait.unwrap_or(backoff)),
        }
    }

    fn answer(&self, message: MessagesResponse) -> Result<ModelAnswer> {
        let texts = message.content.into_iter().filter_map(|block| match block {
            ContentBlock::Text { text } => Some(text),
            ContentBlock::Other => None,
        });
        let text = self.without_key(texts.collect::<String>().trim());
        let is_cut_off = matches!(
            message.stop_reason,
            Some(StopReason::MaxTokens | StopReason::ModelContextWindowExceeded)
        );
        let hint = hint!["ask a narrower question, or see the hits with ", Command::new("recall")];
        if message.stop_reason == Some(StopReason::Refusal) {
            bail!(Problem::new("the model refused to answer").hint(hint));
        }
        if text.is_empty() {
            let message = if is_cut_off {
                "the answer was cut off before any text"
            } else {
                "the model's answer was empty"
            };
            bail!(Problem::new(message).hint(hint));
        }
        let warning = is_cut_off.then(|| Problem::new("the answer was cut off").hint(hint));
        Ok(ModelAnswer { text, warning })
    }

    /// Servers echo a key that they reject. A very short one is a local server's stand-in, and may be any word.
    fn without_key(&self, text: &str) -> String {
        let text = match &self.credential {
            Some(ApiCredential::Key(key) | ApiCredential::Bearer(key)) if key.len() >= 8 => {
                &text.replace(key, text::REDACTED)
            }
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
