//! A passage, made ready to be searched.

use memchr::memchr2_iter;

use super::fold::fold_into;

/// Folded text, in its own case and in lower case, with the same offsets in both.
#[derive(Default)]
pub struct Haystack {
    pub cased: String,
    pub lower: String,
    /// Where each word starts that punctuation ties to the next, as "Node" does in "Node.js".
    pub tied_words: Vec<usize>,
}

impl Haystack {
    /// Replaces the contents with `text` and then `more`, a line each. Returns the length of `text` once folded.
    pub fn fill<'a>(&mut self, text: &str, more: impl IntoIterator<Item = &'a str>) -> usize {
        self.cased.clear();
        fold_into(text, &mut self.cased);
        let first = self.cased.len();
        for text in more {
            self.cased.push('\n');
            fold_into(text, &mut self.cased);
        }
        self.lower.clone_from(&self.cased);
        self.lower.make_ascii_lowercase();
        self.find_tied_words();
        first
    }

    pub fn len(&self) -> usize {
        self.lower.len()
    }

    fn find_tied_words(&mut self) {
        self.tied_words.clear();
        let bytes = self.lower.as_bytes();
        for tie in memchr2_iter(b'.', b'-', bytes).chain(memchr2_iter(b'_', b'/', bytes)) {
            if bytes.get(tie + 1).is_some_and(u8::is_ascii_alphanumeric) {
                let length =
                    bytes[..tie].iter().rev().take_while(|byte| byte.is_ascii_alphanumeric()).count();
                if length > 0 {
                    self.tied_words.push(tie - length);
                }
            }
        }
    }
}

/// Whether it is punctuation that can tie two words into one name.
pub fn is_tie(byte: u8) -> bool {
    matches!(byte, b'.' | b'-' | b'_' | b'/')
}
