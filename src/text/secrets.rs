//! Recognises credentials by their shape. Talk about credentials is left alone.
//!
//! This runs on every block, so it is one pass over the words with nothing to compile first.

use std::ops::Range;

/// Issuers' prefixes, each with the least number of characters that follows it in a real token.
#[rustfmt::skip]
const PREFIXES: &[(&str, usize)] = &[
    ("sk-", 20), ("sk_live_", 10), ("sk_test_", 10), ("rk_live_", 10), ("whsec_", 16),
    ("ghp_", 16), ("gho_", 16), ("ghu_", 16), ("ghs_", 16), ("ghr_", 16), ("github_pat_", 16),
    ("glpat-", 16), ("xoxb-", 10), ("xoxp-", 10), ("xoxa-", 10), ("xoxs-", 10), ("xoxr-", 10), ("xapp-", 16),
    ("AKIA", 16), ("ASIA", 16), ("AIza", 30), ("ya29.", 20), ("GOCSPX-", 16), ("SG.", 30),
    ("npm_", 30), ("pypi-", 40), ("hf_", 30), ("gsk_", 30), ("xai-", 30), ("dop_v1_", 30), ("dckr_pat_", 20),
    ("shpat_", 24), ("lin_api_", 24), ("ntn_", 30), ("hvs.", 20), ("tskey-", 20), ("AGE-SECRET-KEY-", 30),
    ("sb_secret_", 20), ("eyJ", 40),
];

/// Endings of names whose value is a password, which may be as weak as a word.
const PASSWORD_NAMES: &[&str] = &["password", "passwd", "passphrase", "_pass", "pwd"];
/// Endings of names whose value is a credential if it looks generated.
const KEY_NAMES: &[&str] = &["secret", "token", "key", "key_base", "credential", "credentials"];
const WEBHOOKS: &[&str] = &["hooks.slack.com/services/", "discord.com/api/webhooks/"];

pub fn credentials(text: &str) -> impl Iterator<Item = Range<usize>> {
    std::iter::successors(next_credential(text, 0), |last| next_credential(text, last.end))
}

pub fn has_credential(text: &str) -> bool {
    next_credential(text, 0).is_some()
}

/// `text` with each credential replaced, or `None` if it has none.
pub fn redact(text: &str) -> Option<String> {
    let (mut redacted, mut done) = (String::new(), 0);
    for found in credentials(text) {
        redacted.extend([&text[done..found.start], "[redacted]"]);
        done = found.end;
    }
    (done > 0).then(|| redacted + &text[done..])
}

fn next_credential(text: &str, mut at: usize) -> Option<Range<usize>> {
    loop {
        at += text.as_bytes()[at..].iter().position(is_token_byte)?;
        let word = at..at + run(&text[at..], is_token_byte);
        let found = issued_token(text, word.clone()).or_else(|| announced_by(text, word.clone()));
        if found.is_some() {
            return found;
        }
        at = word.end;
    }
}

fn is_token_byte(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.')
}

fn run(text: &str, belongs: impl Fn(&u8) -> bool) -> usize {
    text.bytes().take_while(belongs).count()
}

/// A token that names its issuer, at the start of a word or of one of its parts.
fn issued_token(text: &str, word: Range<usize>) -> Option<Range<usize>> {
    let whole = text[word.clone()].trim_end_matches('.');
    let bytes = whole.as_bytes();
    // A pasted log may have a colour code, which ends like `32m`, right before the token.
    let begins_part =
        |at: &usize| matches!(bytes[..*at], [] | [.., b'_' | b'-' | b'.'] | [.., b'0'..=b'9', b'm']);
    let mut starts = (0..whole.len().saturating_sub(14)).filter(begins_part);
    let start = starts.find(|at| {
        PREFIXES.iter().any(|(prefix, least)| {
            whole[*at..].strip_prefix(prefix).is_some_and(|body| body.len() >= *least && !is_slug(body))
        })
    })?;
    Some(word.start + start..word.start + whole.len())
}

/// Whether this is words joined by dashes, as in `sk-learn-pipeline-notes`, which no issuer generates.
fn is_slug(body: &str) -> bool {
    let is_word = |part: &str| {
        let is_plain = part.bytes().skip(1).all(|byte| byte.is_ascii_lowercase())
            || part.bytes().all(|byte| byte.is_ascii_uppercase());
        part.len() <= 14 && (is_plain || part.len() <= 2)
    };
    body[..body.len().min(100)].split(['-', '_', '.']).all(is_word)
}

/// A credential that only the word before it gives away.
fn announced_by(text: &str, word: Range<usize>) -> Option<Range<usize>> {
    let (name, rest) = (&text[word.clone()], &text[word.end..]);
    let within_rest = |range: Range<usize>| word.end + range.start..word.end + range.end;
    if name.ends_with("-----BEGIN") {
        return private_key(rest).map(|length| word.start..word.end + length);
    }
    if rest.starts_with("://") {
        return url_password(rest).map(within_rest);
    }
    if rest.starts_with('/') {
        let hook = WEBHOOKS.iter().find(|hook| text[word.start..].starts_with(**hook))?;
        let start = word.start + hook.len();
        let length = run(&text[start..], |byte| is_token_byte(byte) || *byte == b'/');
        return (length >= 20).then_some(start..start + length);
    }
    if name.eq_ignore_ascii_case("bearer") || ["Basic", "Token"].contains(&name) {
        let value = value_after(rest, run(rest, |byte| *byte == b' ')).filter(|_| rest.starts_with(' '));
        if let Some(value) = value.filter(|value| looks_generated(&rest[value.clone()])) {
            return Some(within_rest(value));
        }
    }
    if ["-u", "--user"].contains(&name) && rest.starts_with(' ') {
        let login = value_after(rest, 1)?;
        let password = login.start + rest[login.clone()].find(':')? + 1..login.end;
        // `docker run -u 1000:1000` names a group.
        let is_secret = |it: &str| {
            !is_placeholder(it) && it.len() >= 6 && it.parse::<u32>().is_err() && !it.starts_with('/')
        };
        return is_secret(&rest[password.clone()]).then(|| within_rest(password));
    }
    assigned_value(name, rest).map(within_rest)
}

/// The length of a PEM private key, counted from just after its `BEGIN`. A mention of the header is none.
fn private_key(rest: &str) -> Option<usize> {
    let label = run(rest, |byte| byte.is_ascii_uppercase() || *byte == b' ');
    let body = rest[label..].strip_prefix("-----").filter(|_| rest[..label].contains("PRIVATE KEY"))?;
    let is_encoded = |word: &str| word.len() >= 16 && !word.starts_with('-');
    body.split_whitespace().take(3).any(is_encoded).then(|| {
        let end =
            body.find("-----END").map(|at| at + 8).and_then(|at| Some(at + body[at..].find("-----")? + 5));
        label + 5 + end.unwrap_or(body.len())
    })
}

fn url_password(rest: &str) -> Option<Range<usize>> {
    let url = &rest[3..3 + run(window(&rest[3..]), u8::is_ascii_graphic)];
    let start = url.split(['/', '@']).next()?.find(':')? + 1;
    // People leave a slash or an @ in a password unescaped, but digits before a slash are a port.
    let is_port = url[start..].split(['/', '?', '#']).next()?.parse::<u16>().is_ok();
    let end = url.rfind('@').filter(|end| *end > start && !is_port)?;
    (!is_placeholder(&url[start..end])).then_some(3 + start..3 + end)
}

/// The value in `name = value`, `name: value` and the like, if the name says it is secret.
fn assigned_value(name: &str, rest: &str) -> Option<Range<usize>> {
    let gap = run(rest, |byte| matches!(byte, b' ' | b'"' | b'\'' | b'*' | b'`'));
    let after_flag = (name.starts_with("--") && gap > 0).then_some("");
    let sign =
        ["=>", "=", ":", ">", "is "].into_iter().find(|sign| rest[gap..].starts_with(sign)).or(after_flag)?;
    let ends_with = |ending: &&str| {
        name.len().checked_sub(ending.len()).is_some_and(|at| name[at..].eq_ignore_ascii_case(ending))
    };
    let is_password = PASSWORD_NAMES.iter().any(ends_with);
    if !is_password && !KEY_NAMES.iter().any(ends_with) {
        return None;
    }
    let after_sign = if sign.is_empty() { 0 } else { gap + sign.len() };
    let span = value_after(rest, after_sign + run(&rest[after_sign..], |byte| matches!(byte, b' ' | b'*')))?;
    let value = &rest[span.clone()];
    let is_quoted = rest[..span.start].ends_with(['"', '\'']);
    let is_no_word = value.bytes().any(|byte| byte.is_ascii_digit() || b"!@#%^&*".contains(&byte));
    let is_weak_password = is_password
        && value.len() >= 6
        && !is_path(value)
        && (is_no_word || is_quoted || rest.starts_with('='));
    (is_weak_password || looks_generated(value)).then_some(span)
}

/// No credential is longer, and a text of nothing but `key=` must not be scanned whole for each.
fn window(text: &str) -> &str {
    &text[..text.floor_char_boundary(2048)]
}

/// What is between quotes at `at`, or else the run of characters there.
fn value_after(rest: &str, at: usize) -> Option<Range<usize>> {
    let text = window(&rest[at..]);
    let quoted =
        ['"', '\'', '`'].into_iter().find_map(|quote| Some(text.strip_prefix(quote)?.split_once(quote)?.0));
    let (start, value) = match quoted.filter(|value| !value.contains('\n')) {
        Some(value) => (at + 1, value),
        None => {
            let text = text.trim_start_matches(['"', '\'', '`']);
            let bare = &text[..run(text, |byte| byte.is_ascii_graphic() && !b"\"'`".contains(byte))];
            (
                at + window(&rest[at..]).len() - text.len(),
                bare.split("</").next()?.trim_end_matches(['.', ')', ',', ';']),
            )
        }
    };
    (!is_placeholder(value)).then_some(start..start + value.len())
}

/// A variable, a blank to fill in, or code that fetches the value.
fn is_placeholder(value: &str) -> bool {
    let is_name = |text: &str| text.bytes().all(|byte| byte.is_ascii_alphabetic() || b"_.:".contains(&byte));
    let is_variable = value.strip_prefix(['$', '%']).is_some_and(|it| {
        it.starts_with(['{', '(']) || is_name(it.trim_end_matches(|c: char| c == '%' || c.is_ascii_digit()))
    });
    let is_code = value.split_once(['(', '[']).is_some_and(|(callee, _)| is_name(callee));
    value.is_empty() || value.starts_with(['<', '{']) || value.starts_with("***") || is_variable || is_code
}

fn is_path(value: &str) -> bool {
    value.contains("://") || value.starts_with(['/', '.', '~'])
}

/// Whether some stretch of `value` is too long and too mixed to be a name that a person chose.
fn looks_generated(value: &str) -> bool {
    let is_mixed = |part: &str| {
        part.bytes().any(|byte| byte.is_ascii_digit()) && part.bytes().any(|byte| byte.is_ascii_alphabetic())
    };
    let is_uuid = value.len() == 36 && value.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-');
    is_uuid
        || (!is_path(value)
            && value.len() >= 16
            && value.split(['-', '_', '.', ':', ' ']).any(|it| it.len() >= 12 && is_mixed(it)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn credentials_are_replaced_and_their_surroundings_kept() {
        // Assembled here so that no scanner takes this file for a leak.
        let body = "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8";
        let cases = [
            (format!("use ghp_{body}."), "use [redacted]."),
            (format!("[32mghp_{body}"), "[32m[redacted]"),
            (format!("KEY=sk-ant-api03-{body} in CI"), "KEY=[redacted] in CI"),
            (format!("id AKIA{}", "IOSFODNN7EXAMPLE"), "id [redacted]"),
            (format!("jwt eyJ{body}.eyJ{body}.{body}"), "jwt [redacted]"),
            (format!("Authorization: Bearer {body}"), "Authorization: Bearer [redacted]"),
            (format!("\"api_key\": \"{body}\","), "\"api_key\": \"[redacted]\","),
            (format!("トークンはghp_{body}です"), "トークンは[redacted]です"),
            ("postgres://app:s3cr@t@db/x".into(), "postgres://app:[redacted]@db/x"),
            ("the password is hunter2!".into(), "the password is [redacted]"),
            (
                "curl -u bob:Passw0rd --password Hunter2x".into(),
                "curl -u bob:[redacted] --password [redacted]",
            ),
            ("password=\"correct horse battery\" ok".into(), "password=\"[redacted]\" ok"),
            ("Pwd=$ecr3t(9;kL,2; next".into(), "Pwd=[redacted]; next"),
            ("'password' => 'Xk29fj3kd9'".into(), "'password' => '[redacted]'"),
            ("<password>Xk29fj3kd9</password>".into(), "<password>[redacted]</password>"),
            ("x://app:p@ss#w0rd/x@db/shop".into(), "x://app:[redacted]@db/shop"),
            (format!("SECRET_KEY_BASE={body}"), "SECRET_KEY_BASE=[redacted]"),
            (format!("Authorization: Token {body}"), "Authorization: Token [redacted]"),
            ("DB_PASSWORD=swordfish".into(), "DB_PASSWORD=[redacted]"),
            (
                format!("a -----BEGIN RSA PRIVATE KEY-----\n{body}\n-----END RSA PRIVATE KEY----- b"),
                "a [redacted] b",
            ),
        ];
        for (text, expected) in cases {
            assert_eq!(redact(&text).as_deref(), Some(expected));
        }
    }

    #[test]
    fn talk_about_credentials_is_left_alone() {
        for text in [
            "no API key in the build",
            "password: required for admins",
            "the token is refreshed hourly",
            "API_KEY=$API_KEY",
            "token = os.environ.get(\"TOKEN_1234567890123\")",
            "risk-assessment-of-the-third-party-vendors",
            "sk-learn-pipeline-for-the-ranking-model",
            "commit 3d94053a1b2c3d4e5f60718293a4b5c6d7e8f901",
            "https://example.com:8080/a@b",
            "cache key: user-profile-settings-v2",
            "Bearer authentication",
            "ASIA_PACIFIC_SOUTHEAST_1",
            "Keys start with -----BEGIN PRIVATE KEY----- and must never be committed",
            "Reset password: https://app.test/reset?v=2",
            "PWD=/home/me/project2",
            "password: [redacted] or ${DB_PASSWORD}",
            "docker run -u 1000:1000 --password prompts for it",
        ] {
            assert_eq!(redact(text), None, "{text}");
        }
    }
}
