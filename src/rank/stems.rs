//! What the forms of a word have in common. A word's script says which language's rules to use.

use std::borrow::Cow;

use frostem::{Algorithm, Stemmer};

use super::english;

/// The article, alone and behind the prepositions that are joined to it.
const ARABIC_ARTICLES: [&str; 7] = ["وبال", "وال", "بال", "كال", "فال", "لل", "ال"];
/// Four letters of two bytes each.
const LONGEST_ARABIC_PREFIX: usize = 8;

/// `word` is folded, and in lower case.
pub fn stem(word: &str) -> Cow<'_, str> {
    match language_of(word) {
        // The stemmer treats a word with the article as a noun, and may take the same one without it for a verb.
        Algorithm::Arabic => Stemmer::new(Algorithm::Arabic).stem(without_arabic_article(word)),
        language => Stemmer::new(language).stem(word),
    }
}

/// The stem of `word`, then those of its irregular forms.
pub fn stems_of(word: &str) -> Vec<String> {
    let mut stems = vec![stem(word).into_owned()];
    // Comparing the first bytes saves stemming most of the table.
    let has_same_stem = |form: &str| form.as_bytes()[..1] == word.as_bytes()[..1] && stem(form) == stems[0];
    if let Some(forms) = english::irregular_words().find(|forms| forms.clone().any(has_same_stem)) {
        let others: Vec<_> =
            forms.filter(|form| !has_same_stem(form)).map(|form| stem(form).into()).collect();
        stems.extend(others);
    }
    // A word that is all ending has nothing left to look for.
    stems.retain(|stem| !stem.is_empty());
    stems
}

/// Letters that every word with this stem has. English stemming only ever rewrites the last of them.
pub fn common_beginning(stem: &str) -> &str {
    stem.strip_suffix(['i', 'e', 'l']).filter(|rest| rest.len() >= 2).unwrap_or(stem)
}

/// How many bytes a form of `word` may have before its stem.
pub fn longest_prefix(word: &str) -> usize {
    if language_of(word) == Algorithm::Arabic { LONGEST_ARABIC_PREFIX } else { 0 }
}

fn language_of(word: &str) -> Algorithm {
    match word.chars().next() {
        Some('\u{370}'..='\u{3FF}') => Algorithm::Greek,
        Some('\u{400}'..='\u{4FF}') => Algorithm::Russian,
        Some('\u{600}'..='\u{6FF}') => Algorithm::Arabic,
        _ => Algorithm::English,
    }
}

fn without_arabic_article(word: &str) -> &str {
    let mut remainders = ARABIC_ARTICLES.iter().filter_map(|article| word.strip_prefix(article));
    remainders.find(|noun| noun.chars().count() >= 2).unwrap_or(word)
}
