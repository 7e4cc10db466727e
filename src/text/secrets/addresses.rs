//! Credentials inside URLs and connection strings.

use super::rules::WEBHOOKS;
use super::spelling::looks_generated;
use super::value::PossibleSecret;
use super::verdict::stands_for_a_secret;
use super::{NEAR, Word, first_bytes, is_word_char, last_bytes, leading};

/// Some registries take a token of over a thousand characters as the password.
const LONGEST_ADDRESS: usize = 4096;

pub fn credential_at(word: Word<'_>) -> Option<&str> {
    match word.after().as_bytes() {
        [b':', b'/', b'/', ..] => in_login_of_url(word.text, &word.after()[3..]),
        [b':', ..] if word.text == "thin" => oracle_password(&word.after()[1..]),
        [b':' | b'(', ..] if word.before().ends_with('@') => before_host(word),
        [b':', b'0'..=b'9', ..] => in_pgpass_line(word.after()),
        [b'/', ..] => webhook_path(word),
        _ => None,
    }
}

/// The password of `user:password@host`, or the token of `token@host`.
fn in_login_of_url<'a>(scheme: &str, rest: &'a str) -> Option<&'a str> {
    let rest = first_bytes(rest, LONGEST_ADDRESS);
    let address = &rest[..memchr::memchr3(b' ', b'\n', b'\t', rest.as_bytes()).unwrap_or(rest.len())];
    // People leave a slash or an @ in a password unescaped, so it runs to the last @.
    let login = &address[..memchr::memrchr(b'@', address.as_bytes())?];
    let user = leading(login, |c| !":/[?".contains(c));
    let Some(password) = login[user.len()..].strip_prefix(':') else {
        return (user == login && user.len() >= 16 && looks_generated(user)).then_some(user);
    };
    // In `http://host:8080/a@b`, what looks like a login is a host, a port and a path.
    let port = leading(password, |c| c.is_ascii_digit());
    let is_host = scheme.starts_with("http") || user.contains('.') || user == "localhost";
    let is_port = is_host && port.len() >= 2 && password[port.len()..].starts_with(['/', '?', '"']);
    if is_port {
        return None;
    }
    match password {
        // These fill the place of the password where the user is the token.
        "" | "x-oauth-basic" | "x" | "X" => looks_generated(user).then_some(user),
        _ => unless_reference(password),
    }
}

/// In `user:password@tcp(host)` and `user:password@host:5432`, which have no scheme to begin from.
fn before_host(host: Word<'_>) -> Option<&str> {
    let is_socket = ["tcp", "unix"].contains(&host.text) && host.after().starts_with('(');
    // In `image@sha256:0123…`, the digits are those of a digest.
    let has_port =
        host.after()[1..].starts_with(|c: char| c.is_ascii_digit()) && !host.text.starts_with("sha");
    let near = last_bytes(host.before(), NEAR).strip_suffix('@')?;
    let login = near.rsplit(char::is_whitespace).next()?;
    // Code before it may have a `::` of its own.
    let is_lone = |at: &usize| !login[..*at].ends_with(':') && !login[at + 1..].starts_with(':');
    let colon = login.match_indices(':').map(|(at, _)| at).find(is_lone)?;
    let password = &login[colon + 1..];
    if (is_socket || has_port) && !password.starts_with("//") { unless_reference(password) } else { None }
}

/// After the host of `host:5432:database:user:password`.
fn in_pgpass_line(after_host: &str) -> Option<&str> {
    let line = leading(first_bytes(after_host, NEAR), |c| !c.is_whitespace());
    let ["", port, database, user, password] = line.splitn(5, ':').collect::<Vec<_>>()[..] else {
        return None;
    };
    let is_name = |name: &str| {
        name == "*" || (name.chars().all(is_word_char) && !name.chars().all(|c| c.is_ascii_hexdigit()))
    };
    let is_line = port.len() >= 4 && port.parse::<u16>().is_ok() && is_name(database) && is_name(user);
    if is_line { unless_reference(password) } else { None }
}

/// In `jdbc:oracle:thin:user/password@host`.
fn oracle_password(rest: &str) -> Option<&str> {
    let (login, _) = leading(first_bytes(rest, NEAR), |c| !c.is_whitespace()).rsplit_once('@')?;
    let (user, password) = login.split_once('/')?;
    if user.contains('@') { None } else { unless_reference(password) }
}

fn unless_reference(password: &str) -> Option<&str> {
    (!stands_for_a_secret(&PossibleSecret::whole(password))).then_some(password)
}

fn webhook_path(host: Word<'_>) -> Option<&str> {
    let path = WEBHOOKS.iter().find_map(|hook| {
        let (domain, folder) = hook.split_at(hook.find('/')?);
        if host.text.ends_with(domain) { host.after().strip_prefix(folder) } else { None }
    })?;
    let path = leading(path, |c| is_word_char(c) || "/@".contains(c)).trim_end_matches('.');
    (path.len() >= 12 && !path.contains("XXXX") && !path.contains("...")).then_some(path)
}
