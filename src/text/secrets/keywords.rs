//! A quick way to rule out the words of a text that no rule can begin at, which is nearly all of them.

use std::sync::LazyLock;

use super::rules::{COMMANDS_WITH_SECRET, NAMES_OF_LOGINS, OTHER_KEYWORDS, SECRET_ENDINGS, SECRET_WORDS};

/// The last three letters of each keyword in the tables, by their [places in the alphabet](place_in_alphabet).
/// If a keyword ends in the letters `first`, `middle` and `last`, then `ENDINGS[middle][last]` has the bit `first` set.
static ENDINGS: LazyLock<[[u32; 32]; 32]> = LazyLock::new(|| {
    let names = SECRET_ENDINGS.iter().chain(SECRET_WORDS).map(|(word, _)| word);
    let commands = COMMANDS_WITH_SECRET.iter().map(|command| &command.name);
    let mut endings = [[0; 32]; 32];
    for keyword in names.chain(commands).chain(NAMES_OF_LOGINS).chain(OTHER_KEYWORDS) {
        let mut letters = keyword.bytes().rev().map(place_in_alphabet);
        let (Some(last), Some(middle)) = (letters.next(), letters.next()) else { continue };
        endings[middle][last] |= match letters.next() {
            Some(first) => 1 << first,
            // Anything may come before a keyword of two letters.
            None => u32::MAX,
        };
    }
    endings
});

/// False only if `word` has no keyword anywhere in it.
pub fn may_have_keyword(word: &str) -> bool {
    let endings = &*ENDINGS;
    let (mut first, mut middle) = (0, 0);
    for last in word.bytes().map(place_in_alphabet) {
        if endings[middle][last] & (1 << first) != 0 {
            return true;
        }
        (first, middle) = (middle, last);
    }
    false
}

/// From 1 for A or a to 26 for Z or z. Anything but a letter gets 0.
fn place_in_alphabet(byte: u8) -> usize {
    if byte.is_ascii_alphabetic() { usize::from(byte & 31) } else { 0 }
}
