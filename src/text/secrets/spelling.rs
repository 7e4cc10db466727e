//! Telling words that a person wrote from characters that a program drew.

use super::rules::{SENTENCE_WORDS, TERMS_WITH_DIGITS, USUAL_FOLLOWERS, is_among};

/// The runs of letters and of digits in `text`, cut where a capital begins a word: `dbPass2` has three.
pub fn parts(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|c: char| !c.is_alphanumeric());
        let mut previous = rest.chars().next()?;
        let mut others = rest.char_indices().skip(1).peekable();
        let mut end = rest.len();
        while let Some((at, c)) = others.next() {
            let next_is_small = others.peek().is_some_and(|(_, next)| next.is_lowercase());
            let begins_word = c.is_uppercase() && (previous.is_lowercase() || next_is_small);
            if !c.is_alphanumeric() || c.is_numeric() != previous.is_numeric() || begins_word {
                end = at;
                break;
            }
            previous = c;
        }
        let (part, after) = rest.split_at(end);
        rest = after;
        Some(part)
    })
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
        let (count, short) = (parts(word).count(), parts(word).filter(|part| part.len() < 3).count());
        let is_abbreviation = count == 1 && word.len() <= 5;
        return is_abbreviation
            || (short <= 1 && parts(word).all(|part| part.len() <= 3 || can_be_said(part)));
    }
    is_term(word)
}

/// Like `argon2id` or `12h`.
pub fn is_term(word: &str) -> bool {
    let letters: String = word.chars().filter(|c| !c.is_ascii_digit()).collect();
    (1..=5).contains(&(word.len() - letters.len())) && is_among(&letters, TERMS_WITH_DIGITS)
}

/// Whether `text` is long, and too little of it is words for it to be a name that a person chose.
pub fn looks_generated(text: &str) -> bool {
    if text.len() < 12 {
        return false;
    }
    let is_word = |part: &&str| part.len() >= 3 && part.starts_with(char::is_alphabetic) && can_be_said(part);
    let (mut in_words, mut in_all) = (0, 0);
    for piece in text.split(|c: char| c.is_whitespace() || "-_./:".contains(c)) {
        // Short pieces that stand alone, as in `db-eu-1`, are what people's names for things have.
        let is_label =
            piece.len() <= 3 || (piece.len() <= 8 && parts(piece).count() <= 2 && is_prose_word(piece));
        in_words += if is_label { piece.len() } else { parts(piece).filter(is_word).map(str::len).sum() };
        in_all += piece.len();
    }
    in_words * 3 < in_all * 2
}

/// A longer word may have an unusual pair of letters, as two have where they are run together.
fn can_be_said(letters: &str) -> bool {
    if !letters.is_ascii() {
        return true;
    }
    let is_unusual = |pair: &&[u8]| {
        let followers = USUAL_FOLLOWERS[usize::from(pair[0].to_ascii_lowercase() - b'a')];
        !followers.as_bytes().contains(&pair[1].to_ascii_lowercase())
    };
    let has_vowel = letters.contains(|c| "aeiouyAEIOUY".contains(c));
    has_vowel && letters.as_bytes().windows(2).filter(is_unusual).count() <= (letters.len() + 3) / 8
}

/// Whether `text` has one of the small words that a sentence has and a passphrase lacks.
pub fn is_sentence(text: &str) -> bool {
    let mut words = text.split_whitespace().map(|word| word.trim_matches(|c: char| c.is_ascii_punctuation()));
    words.any(|word| is_among(word, SENTENCE_WORDS))
}
