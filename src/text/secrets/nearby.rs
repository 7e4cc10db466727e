//! Credentials in sentences that follow no pattern, where a word near them says what they are.

use super::names::SecretName;
use super::rules::{NAMES_OF_HASHES, NAMES_OF_LOGINS, Secrecy, is_among};
use super::spelling::{is_prose, looks_generated, parts};
use super::value::PossibleSecret;
use super::verdict::stands_for_a_secret;
use super::{NEAR, Word, first_bytes, first_line, is_word_char, issued, last_bytes, leading, span_in};

/// How far the word may be from the credential.
const NEARBY_BYTES: usize = 48;
const SHORTEST_KEY: usize = 20;
const COMMIT_HASH_LENGTH: usize = 40;

/// A long generated word, as in "Use … as the API key". Alone, it could be any id or hash.
pub fn generated_key(word: Word<'_>) -> Option<&str> {
    // A key in Base64 goes on past the end of the word.
    let may_be_long = word.text.len() >= SHORTEST_KEY || word.after().starts_with(['+', '/']);
    if !may_be_long || is_inside_something_longer(word) {
        return None;
    }
    let key =
        leading(first_bytes(word.onwards(), NEAR), |c| c.is_ascii_alphanumeric() || "+/=_-".contains(c));
    if key.len() < SHORTEST_KEY || !has_form_of_key(key) {
        return None;
    }
    let before = last_bytes(word.before(), NEARBY_BYTES);
    let after = first_line(first_bytes(&word.onwards()[key.len()..], NEARBY_BYTES));
    if [before, after, key].into_iter().any(speaks_of_a_hash)
        || stands_for_a_secret(&PossibleSecret::at(word.onwards(), None))
    {
        return None;
    }
    (speaks_of_a_secret(before) || speaks_of_a_secret(after)).then_some(key)
}

/// Whether the word is a later part of a path, an address or the like.
fn is_inside_something_longer(word: Word<'_>) -> bool {
    word.before().ends_with(|c: char| !c.is_whitespace() && !"\"'`(“".contains(c))
}

fn has_form_of_key(text: &str) -> bool {
    let has_digits_and_letters =
        text.contains(|c: char| c.is_ascii_digit()) && text.contains(char::is_alphabetic);
    let is_hex = text.chars().all(|c| c.is_ascii_hexdigit() || c == '-');
    let is_commit_or_uuid = is_hex && (text.len() == COMMIT_HASH_LENGTH || text.contains('-'));
    let has_long_piece = text.split(['-', '_', '/']).any(|piece| piece.len() >= 14);
    !is_commit_or_uuid && has_digits_and_letters && has_long_piece && looks_generated(text)
}

fn speaks_of_a_hash(text: &str) -> bool {
    parts(text).any(|part| is_among(part, NAMES_OF_HASHES))
}

fn speaks_of_a_secret(text: &str) -> bool {
    let is_secret =
        |name: SecretName| name.secrecy >= Secrecy::Key || name.text.eq_ignore_ascii_case("secrets");
    let mut at = 0;
    while let Some(word) = Word::first_from(text, at) {
        // An issuer's token may be the other half of a pair, as an access key's id is.
        if SecretName::read(word.text, word.before()).is_some_and(is_secret)
            || issued::token_in(word).is_some()
        {
            return true;
        }
        at = word.end();
    }
    false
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
    // `rest` may have been cut short, so the value is read from the whole text.
    let value = PossibleSecret::at(&word.source[span_in(word.source, rest).start..], None);
    let is_secret =
        !user.is_empty() && value.text.len() >= 6 && !value.text.starts_with('/') && !is_prose(value.text);
    (is_secret && !stands_for_a_secret(&value)).then(|| value.to_its_end())
}
