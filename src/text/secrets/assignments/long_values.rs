//! Values that are not just the word after the sign: on the next lines, inside an expression, or several words long.

use super::{Assignment, Sign};
use crate::text::secrets::rules::Secrecy;
use crate::text::secrets::spelling::{is_prose, is_sentence};
use crate::text::secrets::value::{PossibleSecret, indented_lines};
use crate::text::secrets::verdict::{Syntax, is_identifier, is_secret, stands_for_a_secret};
use crate::text::secrets::{NEAR, first_bytes, first_line, is_blank};

/// What begins a text of several lines in YAML.
const BLOCK_MARKERS: [&str; 6] = ["|", "|-", "|+", ">", ">-", ">+"];
/// What languages put straight before the opening quote of a string.
const STRING_PREFIXES: [&str; 8] = ["b", "r", "f", "u", "@", "L", "N", "E"];

impl<'a> Assignment<'a> {
    /// What follows the name's line, if that ends with the sign or with the marker of a YAML block.
    pub fn lines_below(&self) -> Option<&'a str> {
        let (marker, _) = first_bytes(self.rest, 16).split_once('\n')?;
        let is_open = marker.trim().is_empty() || BLOCK_MARKERS.contains(&marker.trim());
        (is_open && matches!(self.sign, Sign::Colon | Sign::Equals)).then(|| &self.rest[marker.len() + 1..])
    }

    /// The secret in the lines below the name, which is a YAML block or a line that holds only a value.
    pub fn secret_in(&self, lines_below: &'a str) -> Option<&'a str> {
        let value = PossibleSecret::at(lines_below.trim_start_matches(is_blank), None);
        if self.rest.starts_with(['|', '>']) {
            if !is_secret(&self.name, &value, Syntax::Setting) {
                return None;
            }
            let block = indented_lines(lines_below, self.word.line_before().len());
            return (!block.is_empty()).then_some(block);
        }
        let is_alone = !value.rest_of_line().contains(char::is_alphanumeric) && !is_next_setting(value.text);
        (is_alone && is_secret(&self.name, &value, Syntax::Sentence)).then(|| value.to_its_end())
    }

    /// The text in quotes further on, where the value begins with a type or a call: `password: str = "x"`,
    /// `token = Secret("x")`, `key = env.KEY || "x"`.
    pub fn literal_in_code(&self, value: &PossibleSecret<'a>) -> Option<&'a str> {
        if value.is_quoted || self.sign == Sign::Words {
            return None;
        }
        let line = first_line(first_bytes(self.rest, NEAR));
        let (code, _) = line.split_once(['"', '\''])?;
        let is_string_prefix = self.is_spaced && STRING_PREFIXES.contains(&code);
        if !is_string_prefix && !is_code_before_literal(code) {
            return None;
        }
        let literal = PossibleSecret::at(&self.rest[code.len()..], None);
        // The argument of a call may as well be the name of a variable to read.
        let is_found = if code.ends_with('(') {
            !is_identifier(literal.text) && is_secret(&self.name, &literal, Syntax::Sentence)
        } else {
            is_secret(&self.name, &literal, Syntax::Setting)
        };
        is_found.then(|| literal.to_its_end())
    }

    /// The rest of the line, where a settings file has a password with spaces in it and no quotes around it.
    pub fn passphrase(&self, value: &PossibleSecret<'a>) -> Option<&'a str> {
        let is_key = self.name.is_identifier || self.name.text.starts_with(char::is_lowercase);
        let is_setting = matches!(self.sign, Sign::Equals | Sign::Colon) && is_key && self.begins_line();
        if !is_setting
            || value.is_quoted
            || self.name.secrecy != Secrecy::Password
            || stands_for_a_secret(value)
        {
            return None;
        }
        let line = first_line(first_bytes(self.rest, NEAR));
        let phrase = line.split(" #").next().unwrap_or(line).trim_end();
        // After `PGPASSWORD=x` may come a command, or another variable.
        let is_command = phrase.contains(" -") || (!self.is_spaced && !is_prose(value.text));
        let (_, rest) = phrase.split_once(' ')?;
        let is_remark = is_sentence(phrase) || rest.contains(['=', ':', ',', '(']);
        (self.name.is_unqualified && !is_command && !is_remark).then_some(phrase)
    }
}

/// Whether `code` is one short expression that a literal would complete, such as `Secret(` or `env.KEY || `.
fn is_code_before_literal(code: &str) -> bool {
    let is_code_char = |c: char| c.is_ascii_alphanumeric() || " _.:&<>[](),=|?@!".contains(c);
    let leads_to_literal = ["(", "= ", "|| ", "?? ", "or "].iter().any(|it| code.ends_with(it));
    let is_one_expression = code.split_whitespace().count() <= 3 && !code.contains(", ");
    leads_to_literal
        && is_one_expression
        && code.chars().all(is_code_char)
        && is_prose(&code.replace(|c: char| !c.is_alphanumeric(), " "))
}

fn is_next_setting(word: &str) -> bool {
    word.split_once(['=', ':']).is_some_and(|(name, _)| name.len() >= 3 && is_identifier(name))
}
