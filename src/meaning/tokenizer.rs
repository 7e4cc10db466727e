//! Text as the numbers of the model's vocabulary.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result};
use rten_text::models::{Model, WordPiece, WordPieceOptions};
use rten_text::normalizers::{self, BertOptions, Normalizer};
use rten_text::pre_tokenizers::{self, PreTokenizer};
use serde::Deserialize;

pub const FILE: &str = "tokenizer.json";

/// The model was not trained on longer texts.
const MOST_TOKENS: usize = 256;
/// A text is familiar if this share of its letters are in words that the model knows.
const FAMILIAR_SHARE: f32 = 0.4;
/// It knows a word that is one token, or is one with a short ending, as "bots" and "login" are.
const LONGEST_ENDING: usize = 2;
const SHORTEST_BEFORE_ENDING: usize = 3;

/// The library's own `Tokenizer` also works out where each token is in the text, and panics on some text as it does.
pub struct Tokenizer {
    vocabulary: WordPiece,
    start: u32,
    end: u32,
}

pub struct Tokens {
    pub ids: Vec<i32>,
    pub is_familiar: bool,
}

#[derive(Deserialize)]
struct TokenizerFile {
    model: WordPieceSection,
}

#[derive(Deserialize)]
struct WordPieceSection {
    vocab: HashMap<String, u32>,
}

impl Tokenizer {
    pub fn load(model_dir: &Path) -> Result<Self> {
        let file: TokenizerFile = serde_json::from_slice(&std::fs::read(model_dir.join(FILE))?)?;
        let vocabulary = WordPiece::from_vocab(file.model.vocab, WordPieceOptions::default());
        let id_of = |token| vocabulary.get_token_id(token).with_context(|| format!("it has no {token}"));
        Ok(Tokenizer { start: id_of("[CLS]")?, end: id_of("[SEP]")?, vocabulary })
    }

    pub fn tokens(&self, text: &str) -> Result<Tokens> {
        let normalizer = normalizers::Bert::new(BertOptions { lowercase: true, strip_accents: true });
        let (text, _) = normalizer.normalize(text)?;
        let mut ids = vec![self.start];
        let mut letters = 0;
        let mut known_letters = 0;
        for word in pre_tokenizers::Bert::new().pre_tokenize(&text)? {
            ids.extend(self.vocabulary.encode(word)?);
            let length = word.chars().filter(|c| c.is_alphabetic()).count();
            letters += length;
            if self.knows(word) {
                known_letters += length;
            }
        }
        ids.truncate(MOST_TOKENS - 1);
        ids.push(self.end);
        Ok(Tokens {
            ids: ids.into_iter().map(u32::cast_signed).collect(),
            is_familiar: known_letters as f32 >= FAMILIAR_SHARE * letters as f32,
        })
    }

    fn knows(&self, word: &str) -> bool {
        let is_token = |length: usize| self.vocabulary.get_token_id(&word[..length]).is_some();
        let shortest = word.len().saturating_sub(LONGEST_ENDING).max(SHORTEST_BEFORE_ENDING).min(word.len());
        word.is_ascii() && (shortest..=word.len()).any(is_token)
    }
}
