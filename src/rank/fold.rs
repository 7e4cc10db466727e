//! Text without its accents, and where its words and their parts begin and end.

use unicode_normalization::char::{decompose_compatible, is_combining_mark};

/// Appends `text` with accents, widths and non-ASCII case folded away.
/// ASCII keeps its case, which is what tells the parts of `retryWithBackoff` apart.
pub fn fold_into(text: &str, folded: &mut String) {
    if text.is_ascii() {
        folded.push_str(text);
    } else {
        for c in text.chars() {
            fold_char(c, folded);
        }
    }
}

pub fn fold_char(c: char, folded: &mut String) {
    // ASCII and the common Chinese characters have nothing to fold.
    if c.is_ascii() || ('\u{4E00}'..='\u{9FFF}').contains(&c) {
        return folded.push(c);
    }
    decompose_compatible(c, |part| match part {
        _ if part.is_ascii() => folded.push(part),
        // In Russian the breve is no accent. It makes a letter of its own, which many endings have.
        '\u{306}' if folded.ends_with('и') => {
            folded.pop();
            folded.push('й');
        }
        // Accents, the soft hyphen, characters of no width, and the mark that makes a symbol an emoji.
        '\u{300}'..='\u{36F}' | '\u{AD}' | '\u{200B}'..='\u{200D}' | '\u{FE0F}' => {}
        // Arabic's vowel marks, and the stroke that stretches a word.
        '\u{64B}'..='\u{65F}' | '\u{670}' | '\u{640}' => {}
        _ => {
            for lower in part.to_lowercase() {
                push_plain_spelling(lower, folded);
            }
        }
    });
}

/// Unicode does not decompose these, but people type them as plainer characters.
fn push_plain_spelling(lower: char, folded: &mut String) {
    match lower {
        'ß' => folded.push_str("ss"),
        'æ' => folded.push_str("ae"),
        'œ' => folded.push_str("oe"),
        'ø' => folded.push('o'),
        'ł' => folded.push('l'),
        'đ' => folded.push('d'),
        'ı' => folded.push('i'),
        'ς' => folded.push('σ'),
        '’' | '‘' => folded.push('\''),
        '‐' => folded.push('-'),
        _ => folded.push(lower),
    }
}

/// Chinese, Japanese, Korean and Thai, where spaces do not mark the words.
pub fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{E00}'..='\u{EFF}' | '\u{1100}'..='\u{11FF}' | '\u{3005}' | '\u{3041}'..='\u{30FA}' | '\u{30FC}'
        | '\u{3400}'..='\u{9FFF}' | '\u{AC00}'..='\u{D7FF}' | '\u{F900}'..='\u{FAFF}' | '\u{20000}'..='\u{3FFFF}')
}

#[inline]
pub fn is_word_char(c: char) -> bool {
    c.is_ascii_alphanumeric()
        || (!c.is_ascii() && (c.is_alphanumeric() || is_combining_mark(c)) && !is_unspaced(c))
}

/// Whether a new part of an identifier starts at `at`, as in `http|Server`, `HTTP|Server` and `utf|8`.
#[inline]
pub fn is_hump(text: &[u8], at: usize) -> bool {
    let (Some(before), Some(here)) = (text.get(at.wrapping_sub(1)), text.get(at)) else { return false };
    let starts_capitalised_word = || matches!(text.get(at + 1..at + 3), Some([b'a'..=b'z', b'a'..=b'z']));
    (here.is_ascii_uppercase() && (before.is_ascii_lowercase() || starts_capitalised_word()))
        || here.is_ascii_digit() != before.is_ascii_digit()
}

/// Whether a word, or a part of an identifier, starts at `at`.
#[inline]
pub fn starts_part(text: &str, at: usize) -> bool {
    !text[..at].chars().next_back().is_some_and(is_word_char) || is_hump(text.as_bytes(), at)
}

/// The length of the `++` or `#` that `rest` begins with, which makes `C++` and `C#` other words than `C`.
pub fn symbol_ending(word: &str, rest: &str) -> usize {
    if word.len() > 2 {
        return 0;
    }
    match rest.as_bytes() {
        [b'+', b'+', ..] => 2,
        [b'#', after @ ..] if word.len() == 1 && !after.first().is_some_and(u8::is_ascii_alphabetic) => 1,
        _ => 0,
    }
}
