//! Credentials in sentences that follow no pattern, where a word near them says what they are.

use super::names::Name;
use super::rules::{NAMES_OF_HASHES, NAMES_OF_LOGINS, Secrecy, is_among};
use super::spelling::{is_prose, looks_generated, parts};
use super::value::Value;
use super::verdict::stands_for_a_secret;
use super::{NEAR, Word, first_bytes, first_line, is_word_char, issued, last_bytes, leading, span_in};

/// How far the word may be from the credential.
const NEARBY_BYTES: usize = 48;
const SHORTEST_KEY: usize = 20;
const COMMIT_HASH_LENGTH: usize = 40;

/// A long generated word, as in "Use … as the API key". Alone, it could be any id or hash.
pub fn generated_key(word: Word<'_>) -> Option<&str> {
    let may_be_long = word.text.len() >= SHORTEST_KEY || word.after().starts_with(['+', '/']);
    if !may_be_long || word.before().ends_with(|c: char| !c.is_whitespace() && !"\"'`(“".contains(c)) {
        return None;
    }
    let key =
        leading(first_bytes(word.onwards(), NEAR), |c| c.is_ascii_alphanumeric() || "+/=_-".contains(c));
    if key.len() < SHORTEST_KEY {
        return None;
    }
    let has_digits_and_letters =
        key.contains(|c: char| c.is_ascii_digit()) && key.contains(char::is_alphabetic);
    let is_hex = key.chars().all(|c| c.is_ascii_hexdigit() || c == '-');
    let is_commit_or_uuid = is_hex && (key.len() == COMMIT_HASH_LENGTH || key.contains('-'));
    let has_long_piece = key.split(['-', '_', '/']).any(|piece| piece.len() >= 14);
    if is_commit_or_uuid || !(has_digits_and_letters && has_long_piece && looks_generated(key)) {
        return None;
    }
    let around = [
        last_bytes(word.before(), NEARBY_BYTES),
        first_line(first_bytes(&word.onwards()[key.len()..], NEARBY_BYTES)),
    ];
    let is_hash =
        around.iter().chain([&key]).flat_map(|text| parts(text)).any(|part| is_among(part, NAMES_OF_HASHES));
    (!is_hash
        && !stands_for_a_secret(&Value::at(word.onwards(), None))
        && around.iter().any(|text| speaks_of_a_secret(text)))
    .then_some(key)
}

fn speaks_of_a_secret(text: &str) -> bool {
    let words = std::iter::successors(Word::first_from(text, 0), |word| Word::first_from(text, word.end()));
    words.into_iter().any(|word| {
        let is_secret =
            |name: Name| name.secrecy >= Secrecy::Key || name.text.eq_ignore_ascii_case("secrets");
        // The other half of a pair, such as an access key's id.
        Name::read(word.text, word.before()).is_some_and(is_secret) || issued::token_in(word).is_some()
    })
}

/// The password of "Login: admin / x", "log in with admin / x" or "creds: admin:x".
pub fn password_of_login(word: Word<'_>) -> Option<&str> {
    let after = match word.after().strip_prefix(" in") {
        Some(rest) if word.text.eq_ignore_ascii_case("log") => rest,
        _ if is_among(word.text, NAMES_OF_LOGINS) => word.after(),
        _ => return None,
    };
    let line = first_line(first_bytes(after, NEAR));
    let login = [": ", " with ", " as ", " is ", " are "].iter().find_map(|link| line.strip_prefix(link))?;
    let user = leading(login, |c| is_word_char(c) || c == '@');
    let rest = [" / ", ":", "/"].iter().find_map(|divider| login[user.len()..].strip_prefix(divider))?;
    let value = Value::at(&word.source[span_in(word.source, rest).start..], None);
    let is_secret =
        !user.is_empty() && value.text.len() >= 6 && !value.text.starts_with('/') && !is_prose(value.text);
    (is_secret && !stands_for_a_secret(&value)).then(|| value.to_its_end())
}
