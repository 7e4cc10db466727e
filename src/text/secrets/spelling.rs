//! Telling words that a person wrote from characters that a program drew.

use super::rules::{SENTENCE_WORDS, TERMS_WITH_DIGITS, USUAL_FOLLOWERS, is_among};

/// The runs of letters and of digits in `text`, cut where a capital begins a word: `dbPass2` has three.
pub fn parts(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|c: char| !c.is_alphanumeric());
        let (part, after) = rest.split_at(end_of_first_part(rest)?);
        rest = after;
        Some(part)
    })
}

/// `None` if `text` is empty.
fn end_of_first_part(text: &str) -> Option<usize> {
    let mut chars = text.char_indices().peekable();
    let (_, mut previous) = chars.next()?;
    while let Some((at, c)) = chars.next() {
        let next_is_small = chars.peek().is_some_and(|(_, next)| next.is_lowercase());
        let begins_word = c.is_uppercase() && (previous.is_lowercase() || next_is_small);
        if !c.is_alphanumeric() || c.is_numeric() != previous.is_numeric() || begins_word {
            return Some(at);
        }
        previous = c;
    }
    Some(text.len())
}

/// Whether `text` is words, numbers and terms such as `argon2id`, with only what joins words between them.
/// `hunter2` is not, and neither is a word that no one could say.
pub fn is_prose(text: &str) -> bool {
    let joins_words = |c: char| c.is_whitespace() || "-_./,:'’+()|–—".contains(c);
    let mut words = text.split(joins_words).filter(|word| !word.is_empty());
    words.all(is_prose_word) && !looks_generated(text)
}

fn is_prose_word(word: &str) -> bool {
    if word.chars().all(char::is_numeric) {
        return word.len() <= 4;
    }
    if word.chars().all(char::is_alphabetic) {
        let is_abbreviation = word.len() <= 5 && parts(word).count() == 1;
        if is_abbreviation {
            return true;
        }
        // Random letters change case so often that they have many short parts.
        let short_parts = parts(word).filter(|part| part.len() < 3).count();
        return short_parts <= 1 && parts(word).all(|part| part.len() <= 3 || can_be_said(part));
    }
    is_term(word)
}

/// Like `argon2id` or `12h`.
pub fn is_term(word: &str) -> bool {
    let letters: String = word.chars().filter(|c| !c.is_ascii_digit()).collect();
    let digits = word.len() - letters.len();
    (1..=5).contains(&digits) && is_among(&letters, TERMS_WITH_DIGITS)
}

/// Whether `text` is long, and too little of it is words for it to be a name that a person chose.
pub fn looks_generated(text: &str) -> bool {
    if text.len() < 12 {
        return false;
    }
    let is_word = |part: &&str| part.len() >= 3 && part.starts_with(char::is_alphabetic) && can_be_said(part);
    let (mut bytes_in_words, mut all_bytes) = (0, 0);
    for piece in text.split(|c: char| c.is_whitespace() || "-_./:".contains(c)) {
        // Short pieces that stand alone, as in `db-eu-1`, are what people's names for things have.
        let is_label =
            piece.len() <= 3 || (piece.len() <= 8 && parts(piece).count() <= 2 && is_prose_word(piece));
        bytes_in_words +=
            if is_label { piece.len() } else { parts(piece).filter(is_word).map(str::len).sum() };
        all_bytes += piece.len();
    }
    bytes_in_words * 3 < all_bytes * 2
}

/// Whether `letters` has a vowel, and few pairs of letters that English lacks. A longer word may have more such
/// pairs, since one arises where two words are run together.
fn can_be_said(letters: &str) -> bool {
    if !letters.is_ascii() {
        return true;
    }
    let is_unusual = |pair: &&[u8]| {
        let followers = USUAL_FOLLOWERS[usize::from(pair[0].to_ascii_lowercase() - b'a')];
        !followers.as_bytes().contains(&pair[1].to_ascii_lowercase())
    };
    let has_vowel = letters.contains(|c| "aeiouyAEIOUY".contains(c));
    let most_unusual_pairs = (letters.len() + 3) / 8;
    has_vowel && letters.as_bytes().windows(2).filter(is_unusual).count() <= most_unusual_pairs
}

/// Whether `text` has one of the small words that a sentence has and a passphrase lacks.
pub fn is_sentence(text: &str) -> bool {
    let mut words = text.split_whitespace().map(|word| word.trim_matches(|c: char| c.is_ascii_punctuation()));
    words.any(|word| is_among(word, SENTENCE_WORDS))
}
