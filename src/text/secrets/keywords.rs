//! A quick way to rule out the words of a text that no rule can begin at, which is nearly all of them.

use std::sync::LazyLock;

use super::rules::{COMMANDS_WITH_SECRET, NAMES_OF_LOGINS, OTHER_KEYWORDS, SECRET_ENDINGS, SECRET_WORDS};

/// The last three letters of each keyword in the tables: for each last two, a bit for each that can come before.
static ENDINGS: LazyLock<[[u32; 32]; 32]> = LazyLock::new(|| {
    let names = SECRET_ENDINGS.iter().chain(SECRET_WORDS).map(|(word, _)| word);
    let commands = COMMANDS_WITH_SECRET.iter().map(|(command, ..)| command);
    let mut endings = [[0; 32]; 32];
    for keyword in names.chain(commands).chain(NAMES_OF_LOGINS).chain(OTHER_KEYWORDS) {
        let mut letters = keyword.bytes().rev().map(place_in_alphabet);
        if let (Some(last), Some(middle)) = (letters.next(), letters.next()) {
            endings[middle][last] |= letters.next().map_or(u32::MAX, |first| 1 << first);
        }
    }
    endings
});

/// False only if `word` has no keyword anywhere in it.
pub fn may_have_keyword(word: &str) -> bool {
    let (endings, mut first, mut middle) = (&*ENDINGS, 0, 0);
    word.bytes().map(place_in_alphabet).any(|last| {
        let is_ending = endings[middle][last] & (1 << first) != 0;
        (first, middle) = (middle, last);
        is_ending
    })
}

/// The same in both cases. Anything but a letter gets 0.
fn place_in_alphabet(byte: u8) -> usize {
    if byte.is_ascii_alphabetic() { usize::from(byte & 31) } else { 0 }
}
