//! A secret-sounding name with a value, in the syntax of a settings file, a program, a command or a sentence.

use super::names::{Name, has_secret_word};
use super::rules::{
    AUTHORIZATION_SCHEMES, ENDINGS_OF_REMARKS, LINKING_WORDS, OTHER_PASSWORD_NAMES, Secrecy, VALUE_LABELS,
    is_among,
};
use super::spelling::{is_prose, is_sentence, looks_generated};
use super::value::{Value, begins_with_quote};
use super::verdict::{Syntax, is_identifier, is_secret, stands_for_a_secret};
use super::{NEAR, Word, first_bytes, first_line, is_blank, is_word_char, leading, span_in};

/// What comes between a name and its value.
#[derive(Clone, Copy, PartialEq)]
enum Sign {
    Equals,
    Colon,
    /// The `>` of `<password>`.
    EndOfTag,
    /// A bracket or a comma in a call, or a bar in a table.
    Punctuation,
    /// Such as "is", or "for the database is".
    Words,
    Space,
}

/// Where one begins another, the longer comes first.
#[rustfmt::skip]
const SIGNS: &[(&str, Sign)] = &[
    (":=", Sign::Equals), ("=>", Sign::Equals), ("?=", Sign::Equals), ("||=", Sign::Equals), (":-", Sign::Equals),
    ("<- ", Sign::Equals), ("== ", Sign::Punctuation), ("=== ", Sign::Punctuation), ("=", Sign::Equals),
    (":", Sign::Colon), ("：", Sign::Colon), (">", Sign::EndOfTag), ("(", Sign::Punctuation),
    (",", Sign::Punctuation), ("| ", Sign::Punctuation), ("-> ", Sign::Words), ("→", Sign::Words),
    ("- ", Sign::Words), ("– ", Sign::Words), ("— ", Sign::Words), ("は", Sign::Words), ("是", Sign::Words),
];

/// A name, its sign, and what follows them.
struct Assignment<'a> {
    word: Word<'a>,
    name: Name<'a>,
    sign: Sign,
    /// Whether the name has quotes around it, or is half of a pair of a name and a value.
    is_structured: bool,
    /// Whether the sign has a space after it.
    is_spaced: bool,
    rest: &'a str,
}

pub fn value_after(word: Word<'_>) -> Option<&str> {
    if word.text.eq_ignore_ascii_case("identified") {
        return sql_password(word);
    }
    Assignment::read(word, Name::read(word.text, word.before())?)?.secret()
}

pub fn after_names_in_other_scripts(source: &str) -> Vec<&str> {
    if source.is_ascii() {
        return Vec::new();
    }
    let mut found: Vec<&str> = Vec::new();
    for name in OTHER_PASSWORD_NAMES {
        let mut done = 0;
        for (start, text) in source.match_indices(name) {
            let name = Name { text, secrecy: Secrecy::Password, is_identifier: false, is_unqualified: true };
            if start >= done
                && let Some(secret) =
                    Assignment::read(Word { source, start, text }, name).and_then(Assignment::secret)
            {
                done = span_in(source, secret).end;
                found.push(secret);
            }
        }
    }
    found
}

impl<'a> Assignment<'a> {
    fn read(word: Word<'a>, name: Name<'a>) -> Option<Self> {
        let after = word.after();
        if word.text.ends_with('.') || after.starts_with("::") || after.starts_with("://") {
            return None;
        }
        let closers = leading(first_bytes(after, 8), |c| "\"'`*[]\\”’)".contains(c));
        let after_label = after_value_label(after);
        let is_structured = after_label.is_some() || closers.contains(['"', '\'']);
        let unclosed = after_label.unwrap_or(&after[closers.len()..]);
        let unspaced = unclosed.trim_start_matches(is_blank);
        // After a space, these are the first character of a password.
        let signs = if unspaced.len() < unclosed.len() && unspaced.starts_with(['(', ',', '>']) {
            &[]
        } else {
            SIGNS
        };
        let (sign, after_sign) = match signs.iter().find(|(text, _)| unspaced.starts_with(text)) {
            Some((text, sign)) => (*sign, &unspaced[text.trim_end().len()..]),
            None if unspaced.len() == unclosed.len() => return None,
            None => after_linking_words(unspaced).map_or((Sign::Space, unclosed), |rest| (Sign::Words, rest)),
        };
        if matches!(sign, Sign::Space | Sign::Words) && !can_stand_without_sign(word, &name) {
            return None;
        }
        // `**Password:** x` closes its emphasis after the sign.
        let after_sign = after_sign.strip_prefix("** ").unwrap_or(after_sign);
        let rest = after_sign.trim_start_matches(is_blank);
        Some(Assignment { word, name, sign, is_structured, is_spaced: rest.len() < after_sign.len(), rest })
    }

    fn secret(mut self) -> Option<&'a str> {
        if self.sign == Sign::Colon && self.is_header("cookie") {
            return cookies(self.rest);
        }
        if self.is_header("authorization") {
            self.skip_scheme();
        }
        if let Some(lines) = self.on_following_lines() {
            return lines;
        }
        let value = Value::at(self.rest, self.separator());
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

    /// Whether `value` belongs to the name at all.
    fn is_given(&self, value: &Value) -> bool {
        let before = self.word.line_before();
        // In `print("Password: ", x)` the quote closes a text, and opens none.
        let closes_a_quotation = |quote: char| {
            before.matches(quote).count() % 2 == 1
                && !self.is_structured
                && value.onwards.starts_with([' ', ',', ')', '.'])
        };
        match self.sign {
            _ if value.is_quoted && self.rest.chars().next().is_some_and(closes_a_quotation) => false,
            // In `type="password" name="x"`, the name is itself a value.
            Sign::Space if self.is_structured => {
                value.is_quoted || after_value_label(self.word.after()).is_some()
            }
            Sign::Punctuation => value.is_quoted || before.contains('|'),
            Sign::EndOfTag => {
                let near = first_bytes(self.rest, 4 * NEAR);
                before.ends_with('<') && near.split("</").skip(1).any(|tag| tag.starts_with(self.word.text))
            }
            _ => true,
        }
    }

    fn syntax(&self, value: &Value) -> Syntax {
        let (name, rest) = (&self.name, value.rest_of_line());
        // What is not quoted, and has words after it, may be the start of a remark.
        let stands_alone = value.is_quoted || !is_sentence(rest) || !is_prose(value.text);
        let is_setting = match self.sign {
            Sign::Equals => !self.is_spaced || stands_alone,
            Sign::Colon if self.is_structured || name.is_identifier => {
                stands_alone && !is_sentence(value.text)
            }
            Sign::Colon => {
                let is_whole_line = self.begins_line() && !rest.contains(char::is_alphanumeric);
                let is_key = name.text.starts_with(char::is_lowercase);
                (is_whole_line && (is_key || name.secrecy == Secrecy::Key))
                    || (is_key && value.is_quoted)
                    || is_lone_word(value)
            }
            Sign::EndOfTag => true,
            Sign::Punctuation => {
                name.is_identifier
                    && self.word.before().ends_with(['.', '\'', '"'])
                    && rest.starts_with(['\'', '"'])
                    && rest[1..].starts_with(')')
            }
            Sign::Space if name.text.starts_with('-') || after_value_label(self.word.after()).is_some() => {
                stands_alone && !value.text.starts_with('-')
            }
            Sign::Space => {
                value.is_quoted && (name.is_variable() || self.word.line_before().ends_with("with "))
            }
            Sign::Words => value.is_quoted && !is_sentence(value.text) && !value.text.contains(['_', '.']),
        };
        if is_setting { Syntax::Setting } else { Syntax::Sentence }
    }

    fn begins_line(&self) -> bool {
        !self.word.line_before().trim_start().trim_start_matches("export ").contains(char::is_alphanumeric)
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
        if let Some((scheme, rest)) =
            first_bytes(unquoted, 16).split_once(' ').map(|(it, _)| unquoted.split_at(it.len()))
            && is_among(scheme, AUTHORIZATION_SCHEMES)
        {
            (self.rest, self.sign, self.is_spaced) = (rest.trim_start_matches(is_blank), Sign::Equals, true);
        }
    }

    /// `Some` if the value is not on the name's line: a YAML block, or a line that is a value and no more.
    fn on_following_lines(&self) -> Option<Option<&'a str>> {
        let marker = first_line(first_bytes(self.rest, 8)).trim_end();
        let is_block = ["|", "|-", "|+", ">", ">-", ">+"].contains(&marker);
        if !(is_block || marker.is_empty()) || !matches!(self.sign, Sign::Colon | Sign::Equals) {
            return None;
        }
        let (_, below) = first_bytes(self.rest, 16)
            .split_once('\n')
            .map(|(line, _)| self.rest.split_at(line.len() + 1))?;
        let value = Value::at(below.trim_start_matches(is_blank), None);
        if is_block {
            let lines = indented_lines(below, self.word.line_before().len());
            let is_found = !lines.is_empty() && is_secret(&self.name, &value, Syntax::Setting);
            return Some(is_found.then_some(lines));
        }
        let is_alone = !value.rest_of_line().contains(char::is_alphanumeric) && !is_next_setting(value.text);
        Some((is_alone && is_secret(&self.name, &value, Syntax::Sentence)).then(|| value.to_its_end()))
    }

    /// The text in quotes further on, where the value begins with a type or a call: `password: str = "x"`,
    /// `token = Secret("x")`, `key = env.KEY || "x"`.
    fn literal_in_code(&self, value: &Value<'a>) -> Option<&'a str> {
        let line = first_line(first_bytes(self.rest, NEAR));
        if value.is_quoted || self.sign == Sign::Words {
            return None;
        }
        let (code, _) = line.split_once(['"', '\''])?;
        let is_code_char = |c: char| c.is_ascii_alphanumeric() || " _.:&<>[](),=|?@!".contains(c);
        let is_string_prefix = self.is_spaced && ["b", "r", "f", "u", "@", "L", "N", "E"].contains(&code);
        let leads_to_literal = ["(", "= ", "|| ", "?? ", "or "].iter().any(|it| code.ends_with(it));
        let is_one_expression = code.split_whitespace().count() <= 3 && !code.contains(", ");
        let words_of_code = code.replace(|c: char| !c.is_alphanumeric(), " ");
        let is_code = leads_to_literal
            && is_one_expression
            && code.chars().all(is_code_char)
            && is_prose(&words_of_code);
        if !(is_string_prefix || is_code) {
            return None;
        }
        let literal = Value::at(&self.rest[code.len()..], None);
        let syntax = if code.ends_with('(') { Syntax::Sentence } else { Syntax::Setting };
        (!is_identifier(literal.text) || syntax == Syntax::Setting)
            .then_some(literal)
            .filter(|it| is_secret(&self.name, it, syntax))
            .map(Value::to_its_end)
    }

    /// As in `connect(password=db_password)` or `password: DB_PASSWORD`. In an env file the same words are a value.
    fn names_another_variable(&self, value: &Value) -> bool {
        let is_in_code = value.rest_of_line().starts_with([',', ')', ';'])
            || (self.is_spaced && self.sign == Sign::Equals);
        let is_in_capitals = !value.text.contains(char::is_lowercase) && value.text.contains('_');
        let is_name = is_identifier(value.text) && !value.text.contains('-') && has_secret_word(value.text);
        is_name && (is_in_capitals || (is_in_code && !value.is_quoted))
    }

    /// The rest of the line, where a settings file has a password with spaces in it and no quotes around it.
    fn passphrase(&self, value: &Value<'a>) -> Option<&'a str> {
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
        let rest = phrase.split_once(' ')?.1;
        let is_remark = is_sentence(phrase) || rest.contains(['=', ':', ',', '(']);
        (self.name.is_unqualified && !is_command && !is_remark).then_some(phrase)
    }
}

/// A long word that ends its line and is no remark, as in "Staging password: summerpants".
fn is_lone_word(value: &Value) -> bool {
    let rest = value.rest_of_line().trim_start_matches(['.', ' ']);
    let is_remark = ENDINGS_OF_REMARKS.iter().any(|ending| value.text.ends_with(ending));
    value.text.len() >= 9
        && value.text.bytes().all(|byte| byte.is_ascii_lowercase())
        && !is_remark
        && (rest.is_empty() || rest.starts_with('('))
}

/// In a sentence, "pass" is a verb, `/etc/passwd` a file, and "password-protected" no name at all.
fn can_stand_without_sign(word: Word, name: &Name) -> bool {
    let is_verb =
        !name.is_identifier && word.text.eq_ignore_ascii_case("pass") && !word.line_before().contains("user");
    let is_adjective = !name.is_unqualified && !word.text.starts_with('-') && word.text.contains('-');
    !is_verb && !is_adjective && !word.before().ends_with("etc/")
}

/// What follows `value` in pairs such as `name: DB_PASSWORD`, `value: x` or `key="Password" value="x"`.
fn after_value_label(after_name: &str) -> Option<&str> {
    let gap = leading(first_bytes(after_name, 64), |c| c.is_whitespace() || "\"'\\,{-".contains(c));
    let label = leading(first_bytes(&after_name[gap.len()..], 16), is_word_char);
    let rest = after_name[gap.len() + label.len()..].trim_start_matches(['"', '\'', '\\']);
    let is_labelled = gap.ends_with("--") || rest.trim_start_matches(is_blank).starts_with([':', '=']);
    (!gap.is_empty() && is_among(label, VALUE_LABELS) && is_labelled).then_some(rest)
}

/// What follows "is", "was changed to", or "for the staging database:".
fn after_linking_words(text: &str) -> Option<&str> {
    const MOST_WORDS: usize = 7;
    let mut words = first_line(first_bytes(text, NEAR)).split_whitespace().take(MOST_WORDS).peekable();
    let is_link = |word: &&str| is_among(word.trim_end_matches(':'), LINKING_WORDS) || *word == "=";
    let mut last = words.next()?;
    if is_among(last, &["for", "of", "on"]) {
        last = words.find(|word| is_link(word) || word.ends_with(':'))?;
    } else if !is_link(&last) {
        return None;
    }
    while let Some(next) = words.next_if(is_link) {
        last = next;
    }
    Some(&text[span_in(text, last).end..])
}

/// The lines at the start of `text` that are indented by more than `indent`, less the space around them.
pub fn indented_lines(text: &str, indent: usize) -> &str {
    let is_inside = |line: &&str| line.trim().is_empty() || leading(line, is_blank).len() > indent;
    text[..text.split_inclusive('\n').take_while(is_inside).map(str::len).sum()].trim()
}

fn is_next_setting(word: &str) -> bool {
    word.split_once(['=', ':']).is_some_and(|(name, _)| name.len() >= 3 && is_identifier(name))
}

/// All of a `Cookie:` header, since any of its values may be the session.
fn cookies(rest: &str) -> Option<&str> {
    let header = |text| leading(text, |c| !"\n\"'`".contains(c));
    let is_session = |pair: &str| pair.split_once('=').is_some_and(|(_, value)| looks_generated(value));
    header(first_bytes(rest, NEAR)).split("; ").any(is_session).then(|| header(rest))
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
    let value = Value::at(rest, None);
    (is_statement && !stands_for_a_secret(&value)).then(|| value.to_its_end())
}
