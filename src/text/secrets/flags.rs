//! Passwords after flags such as `-p`, which only the program that they are given to gives away.

use super::rules::{PASSWORD_FLAGS, Takes};
use super::spelling::{is_prose, is_sentence, looks_generated};
use super::value::Value;
use super::verdict::stands_for_a_secret;
use super::{NEAR, Word, is_blank, is_word_char, last_bytes};

pub fn password_after(word: Word<'_>) -> Option<&str> {
    if !word.text.starts_with('-') || !word.before().ends_with(char::is_whitespace) {
        return None;
    }
    PASSWORD_FLAGS.iter().find_map(|(programs, flag, takes)| {
        let attached = word.onwards().strip_prefix(flag)?;
        if !programs.is_empty() && !command_before(word).any(|it| programs.contains(&it)) {
            return None;
        }
        let is_long = flag.starts_with("--");
        let argument = match attached.strip_prefix(|c| is_blank(c) || (is_long && c == '=')) {
            Some(_) if *takes == Takes::AttachedPassword => return None,
            Some(rest) => rest.trim_start_matches(is_blank),
            None if is_long => return None,
            // Another flag that begins with the same letter, such as `-key`.
            None if *takes == Takes::Password && is_prose(Value::at(word.onwards(), None).text) => {
                return None;
            }
            None => attached,
        };
        let value = Value::at(argument, None);
        if *takes == Takes::Login { password_of_login(value) } else { password(value) }
    })
}

/// The words of the command so far. It may be continued over several lines.
fn command_before(word: Word<'_>) -> impl Iterator<Item = &str> {
    let near = last_bytes(word.before(), NEAR);
    let start =
        near.rmatch_indices('\n').find(|(at, _)| !near[..*at].ends_with('\\')).map_or(0, |(at, _)| at);
    near[start..].split(|c| !is_word_char(c))
}

fn password(value: Value<'_>) -> Option<&str> {
    let is_remark = is_prose(value.text) && (is_sentence(value.text) || is_sentence(value.rest_of_line()));
    let is_port = value.text.chars().all(|c| c.is_ascii_digit() || c == ':')
        && value.text.split(':').all(|it| it.len() <= 5);
    let is_flag = value.text.starts_with('-') && is_prose(value.text);
    (!is_remark && !is_port && !is_flag && !stands_for_a_secret(&value)).then(|| value.to_its_end())
}

/// Of `user:password`, or of `key:`, where the key is given as the user.
fn password_of_login(login: Value<'_>) -> Option<&str> {
    // A value is read without a colon at its end.
    let (user, password) =
        login.text.split_once(':').or(login.rest_of_line().starts_with(':').then_some((login.text, "")))?;
    if password.is_empty() || password.eq_ignore_ascii_case("x") {
        return looks_generated(user).then_some(user);
    }
    // `docker run -u 1000:1000` and `-u node:node` name a group, and `-u https://…` an address.
    let is_group =
        password == user || (password.len() <= 5 && password.bytes().all(|byte| byte.is_ascii_digit()));
    let is_user =
        user.chars().all(|c| is_word_char(c) || "@+\\/${}".contains(c)) && !password.starts_with("//");
    let is_reference = stands_for_a_secret(&Value::whole(password)) || password.starts_with("$(");
    (is_user && !is_group && !is_reference).then(|| login.to_its_end().get(user.len() + 1..))?
}
