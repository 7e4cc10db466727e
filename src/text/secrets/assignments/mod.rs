//! A secret-sounding name with a value, in the syntax of a settings file, a program, a command or a sentence.

mod long_values;
mod sign;
mod syntax;

use self::sign::Sign;
use super::names::SecretName;
use super::rules::{AUTHORIZATION_SCHEMES, OTHER_PASSWORD_NAMES, Secrecy, is_among};
use super::spelling::looks_generated;
use super::value::{PossibleSecret, begins_with_quote};
use super::verdict::{is_secret, stands_for_a_secret};
use super::{NEAR, Word, first_bytes, is_blank, leading, span_in};

/// A name, its sign, and what follows them.
struct Assignment<'a> {
    word: Word<'a>,
    name: SecretName<'a>,
    sign: Sign,
    is_name_quoted: bool,
    /// Whether the value has a label of its own, as in `name: DB_PASSWORD`, `value: x`.
    is_labelled: bool,
    /// Whether the sign has a space after it.
    is_spaced: bool,
    /// From the start of the value to the end of the text.
    rest: &'a str,
}

pub fn value_after(word: Word<'_>) -> Option<&str> {
    if word.text.eq_ignore_ascii_case("identified") {
        return sql_password(word);
    }
    let name = SecretName::read(word.text, word.before())?;
    Assignment::read(word, name)?.secret()
}

/// The pass over the words sees only ASCII, so these names are searched for one by one.
pub fn after_names_in_other_scripts(source: &str) -> Vec<&str> {
    if source.is_ascii() {
        return Vec::new();
    }
    let mut found = Vec::new();
    for spelling in OTHER_PASSWORD_NAMES {
        let mut end_of_last_secret = 0;
        for (start, text) in source.match_indices(spelling) {
            if start < end_of_last_secret {
                continue;
            }
            let name =
                SecretName { text, secrecy: Secrecy::Password, is_identifier: false, is_unqualified: true };
            let assignment = Assignment::read(Word { source, start, text }, name);
            if let Some(secret) = assignment.and_then(Assignment::secret) {
                end_of_last_secret = span_in(source, secret).end;
                found.push(secret);
            }
        }
    }
    found
}

impl<'a> Assignment<'a> {
    fn secret(mut self) -> Option<&'a str> {
        if self.sign == Sign::Colon && self.is_header("cookie") {
            return cookies(self.rest);
        }
        if self.is_header("authorization") {
            self.skip_scheme();
        }
        if let Some(lines) = self.lines_below() {
            return self.secret_in(lines);
        }
        let value = PossibleSecret::at(self.rest, self.separator());
        if !self.is_given(&value) {
            return None;
        }
        if let Some(literal) = self.literal_in_code(&value) {
            return Some(literal);
        }
        if self.names_another_variable(&value) {
            return None;
        }
        if let Some(phrase) = self.passphrase(&value) {
            return Some(phrase);
        }
        is_secret(&self.name, &value, self.syntax(&value)).then(|| value.to_its_end())
    }

    /// What parts the pairs of a query or a connection string, if the name is in one.
    fn separator(&self) -> Option<char> {
        let before = self.word.line_before().trim_end_matches(|c: char| c.is_ascii_alphabetic() || c == ' ');
        match before.chars().next_back() {
            Some('?' | '&') => Some('&'),
            Some(separator @ (';' | ',')) if before.contains('=') => Some(separator),
            _ => None,
        }
    }

    fn is_header(&self, name: &str) -> bool {
        self.name.text.rsplit('-').next().is_some_and(|last| last.eq_ignore_ascii_case(name))
    }

    /// In `Authorization: Basic x`, it is the scheme that names the value.
    fn skip_scheme(&mut self) {
        let unquoted = self.rest.trim_start_matches(['"', '\'', '`', '\\']);
        let Some((scheme, _)) = first_bytes(unquoted, 16).split_once(' ') else { return };
        if is_among(scheme, AUTHORIZATION_SCHEMES) {
            self.rest = unquoted[scheme.len()..].trim_start_matches(is_blank);
            self.sign = Sign::Equals;
            self.is_spaced = true;
        }
    }
}

/// All of a `Cookie:` header, since any of its values may be the session.
fn cookies(rest: &str) -> Option<&str> {
    let is_in_header = |c: char| !"\n\"'`".contains(c);
    let is_session = |pair: &str| pair.split_once('=').is_some_and(|(_, value)| looks_generated(value));
    let beginning = leading(first_bytes(rest, NEAR), is_in_header);
    let has_session = beginning.split("; ").any(is_session);
    has_session.then(|| leading(rest, is_in_header))
}

/// `IDENTIFIED BY 'x'`, and `IDENTIFIED WITH plugin BY 'x'`.
fn sql_password(word: Word<'_>) -> Option<&str> {
    let after = word.after();
    let mut words = first_bytes(after, NEAR).split_whitespace().take(4);
    words.find(|it| it.eq_ignore_ascii_case("by"))?;
    let rest = &after[span_in(after, words.next()?).start..];
    let line = word.line_before().to_ascii_lowercase();
    let is_statement = word.text == "IDENTIFIED"
        || (begins_with_quote(rest)
            && ["create user", "alter user", "grant "].iter().any(|it| line.contains(it)));
    let value = PossibleSecret::at(rest, None);
    (is_statement && !stands_for_a_secret(&value)).then(|| value.to_its_end())
}
