//! What the text around a name says about its value: whether there is one, and whether this is a setting.

use super::{Assignment, Sign};
use crate::text::secrets::names::has_secret_word;
use crate::text::secrets::rules::{ENDINGS_OF_REMARKS, Secrecy};
use crate::text::secrets::spelling::{is_prose, is_sentence};
use crate::text::secrets::value::PossibleSecret;
use crate::text::secrets::verdict::{Syntax, is_identifier};
use crate::text::secrets::{NEAR, first_bytes};

impl Assignment<'_> {
    /// Whether `value` belongs to the name at all.
    pub fn is_given(&self, value: &PossibleSecret) -> bool {
        if self.is_end_of_quotation(value) {
            return false;
        }
        let before = self.word.line_before();
        match self.sign {
            // In `type="password" name="x"`, the name is itself a value.
            Sign::Space if self.is_name_quoted => value.is_quoted || self.is_labelled,
            Sign::Punctuation => value.is_quoted || before.contains('|'),
            Sign::EndOfTag => {
                let mut closing_tags = first_bytes(self.rest, 4 * NEAR).split("</").skip(1);
                before.ends_with('<') && closing_tags.any(|tag| tag.starts_with(self.word.text))
            }
            _ => true,
        }
    }

    /// In `print("Password: ", x)` the quote closes a text, and opens none.
    fn is_end_of_quotation(&self, value: &PossibleSecret) -> bool {
        let is_open = |quote: char| self.word.line_before().matches(quote).count() % 2 == 1;
        value.is_quoted
            && !(self.is_name_quoted || self.is_labelled)
            && self.rest.chars().next().is_some_and(is_open)
            && value.onwards.starts_with([' ', ',', ')', '.'])
    }

    /// Whether the name and `value` are written as a setting, or could be a part of a sentence.
    pub fn syntax(&self, value: &PossibleSecret) -> Syntax {
        let name = &self.name;
        // What is not quoted, and has words after it, may be the start of a remark.
        let stands_alone = value.is_quoted || !is_sentence(value.rest_of_line()) || !is_prose(value.text);
        let is_setting = match self.sign {
            Sign::Equals => !self.is_spaced || stands_alone,
            Sign::Colon if self.is_name_quoted || self.is_labelled || name.is_identifier => {
                stands_alone && !is_sentence(value.text)
            }
            Sign::Colon => self.is_plain_word_a_key(value),
            Sign::EndOfTag => true,
            Sign::Punctuation => self.is_last_argument(value),
            // `--password x`
            Sign::Space if name.text.starts_with('-') || self.is_labelled => {
                stands_alone && !value.text.starts_with('-')
            }
            // `WITH PASSWORD 'x'`
            Sign::Space => {
                value.is_quoted && (name.is_variable() || self.word.line_before().ends_with("with "))
            }
            // `the password is "x"`, unless that is the name of a field
            Sign::Words => value.is_quoted && !is_sentence(value.text) && !value.text.contains(['_', '.']),
        };
        if is_setting { Syntax::Setting } else { Syntax::Sentence }
    }

    /// Whether `password: x` is a line of YAML, and not the start of a remark.
    fn is_plain_word_a_key(&self, value: &PossibleSecret) -> bool {
        let is_whole_line = self.begins_line() && !value.rest_of_line().contains(char::is_alphanumeric);
        let is_in_lower_case = self.name.text.starts_with(char::is_lowercase);
        (is_whole_line && (is_in_lower_case || self.name.secrecy == Secrecy::Key))
            || (is_in_lower_case && value.is_quoted)
            || is_lone_word(value)
    }

    /// As in `config.setPassword("x")` or `define('DB_PASSWORD', 'x')`.
    fn is_last_argument(&self, value: &PossibleSecret) -> bool {
        let closes_call =
            value.rest_of_line().strip_prefix(['\'', '"']).is_some_and(|rest| rest.starts_with(')'));
        self.name.is_identifier && self.word.before().ends_with(['.', '\'', '"']) && closes_call
    }

    /// Whether the name is the first word on its line, apart from a shell's `export`.
    pub fn begins_line(&self) -> bool {
        !self.word.line_before().trim_start().trim_start_matches("export ").contains(char::is_alphanumeric)
    }

    /// As in `connect(password=db_password)` or `password: DB_PASSWORD`. In an env file the same words are a value.
    pub fn names_another_variable(&self, value: &PossibleSecret) -> bool {
        let is_in_code = value.rest_of_line().starts_with([',', ')', ';'])
            || (self.is_spaced && self.sign == Sign::Equals);
        let is_in_capitals = !value.text.contains(char::is_lowercase) && value.text.contains('_');
        let is_name = is_identifier(value.text) && !value.text.contains('-') && has_secret_word(value.text);
        is_name && (is_in_capitals || (is_in_code && !value.is_quoted))
    }
}

/// A long word that ends its line and is no remark, as in "Staging password: summerpants".
fn is_lone_word(value: &PossibleSecret) -> bool {
    let rest = value.rest_of_line().trim_start_matches(['.', ' ']);
    let is_remark = ENDINGS_OF_REMARKS.iter().any(|ending| value.text.ends_with(ending));
    value.text.len() >= 9
        && value.text.bytes().all(|byte| byte.is_ascii_lowercase())
        && !is_remark
        && (rest.is_empty() || rest.starts_with('('))
}
