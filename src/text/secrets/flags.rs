//! Passwords after flags such as `-p`. Whether such a flag takes a password depends on the program.

use super::rules::{PASSWORD_FLAGS, PasswordFlag, Takes};
use super::spelling::{is_prose, is_sentence, looks_generated};
use super::value::PossibleSecret;
use super::verdict::stands_for_a_secret;
use super::{NEAR, Word, is_blank, is_word_char, last_bytes};

pub fn password_after(word: Word<'_>) -> Option<&str> {
    if !word.text.starts_with('-') || !word.before().ends_with(char::is_whitespace) {
        return None;
    }
    PASSWORD_FLAGS.iter().find_map(|rule| password_by_rule(word, rule))
}

fn password_by_rule<'a>(word: Word<'a>, rule: &PasswordFlag) -> Option<&'a str> {
    let after_flag = word.onwards().strip_prefix(rule.flag)?;
    if !rule.programs.is_empty() && !command_before(word).any(|it| rule.programs.contains(&it)) {
        return None;
    }
    let value = PossibleSecret::at(argument_of(word, rule, after_flag)?, None);
    match rule.takes {
        Takes::Login => password_of_login(value),
        Takes::Password | Takes::AttachedPassword => password(value),
    }
}

/// The text from the start of the flag's argument, if that is given in a form which the flag takes.
fn argument_of<'a>(word: Word<'a>, rule: &PasswordFlag, after_flag: &'a str) -> Option<&'a str> {
    let is_long = rule.flag.starts_with("--");
    if let Some(separate) = after_flag.strip_prefix(|c| is_blank(c) || (is_long && c == '=')) {
        if rule.takes == Takes::AttachedPassword {
            return None;
        }
        return Some(separate.trim_start_matches(is_blank));
    }
    // Another flag may begin with the same letters, as `-key` does with `-k`.
    let is_another_flag =
        is_long || (rule.takes == Takes::Password && is_prose(PossibleSecret::at(word.onwards(), None).text));
    if is_another_flag { None } else { Some(after_flag) }
}

/// The words of the command so far. It may be continued over several lines.
fn command_before(word: Word<'_>) -> impl Iterator<Item = &str> {
    let near = last_bytes(word.before(), NEAR);
    let mut line_ends = near.rmatch_indices('\n').map(|(at, _)| at);
    let start = line_ends.find(|&at| !near[..at].ends_with('\\')).unwrap_or(0);
    near[start..].split(|c| !is_word_char(c))
}

fn password(value: PossibleSecret<'_>) -> Option<&str> {
    let is_remark = is_prose(value.text) && (is_sentence(value.text) || is_sentence(value.rest_of_line()));
    let is_port = value.text.chars().all(|c| c.is_ascii_digit() || c == ':')
        && value.text.split(':').all(|it| it.len() <= 5);
    let is_flag = value.text.starts_with('-') && is_prose(value.text);
    (!is_remark && !is_port && !is_flag && !stands_for_a_secret(&value)).then(|| value.to_its_end())
}

/// The password of `user:password`, or the key of `key:`, where a key is given as the user.
fn password_of_login(login: PossibleSecret<'_>) -> Option<&str> {
    let (user, password) = match login.text.split_once(':') {
        Some(pair) => pair,
        // A colon at the end is not read as a part of the value.
        None if login.rest_of_line().starts_with(':') => (login.text, ""),
        None => return None,
    };
    if password.is_empty() || password.eq_ignore_ascii_case("x") {
        return looks_generated(user).then_some(user);
    }
    // `docker run -u 1000:1000` and `-u node:node` name a group, and `-u https://…` an address.
    let is_group =
        password == user || (password.len() <= 5 && password.bytes().all(|byte| byte.is_ascii_digit()));
    let is_user =
        user.chars().all(|c| is_word_char(c) || "@+\\/${}".contains(c)) && !password.starts_with("//");
    let is_reference = stands_for_a_secret(&PossibleSecret::whole(password)) || password.starts_with("$(");
    if !is_user || is_group || is_reference {
        return None;
    }
    login.to_its_end().get(user.len() + 1..)
}
