//! A passage in pieces for the embedding model. One vector for a long text would blur all that it says.

use super::Passage;

/// Two or three sentences.
const PIECE_BYTES: usize = 300;
/// A few words on their own resemble too many questions.
const SHORTEST_PIECE: usize = 100;

/// Gives each piece of the text and its support in turn. If there is support, the text's beginning then comes
/// once more by itself, since it says the most.
pub fn for_each_piece(passage: &Passage, mut visit: impl FnMut(&str)) {
    let mut whole = passage.text.trim().to_owned();
    let text_bytes = whole.len();
    for part in passage.support().filter(|part| !part.is_empty()) {
        whole.push('\n');
        whole.push_str(part);
    }
    let mut rest = whole.trim();
    while !rest.is_empty() {
        let piece = first_piece(rest);
        visit(piece);
        rest = rest[piece.len()..].trim_start();
    }
    let has_support = whole.len() > text_bytes;
    if text_bytes > 0 && has_support {
        visit(first_piece(&whole[..text_bytes]));
    }
}

/// The beginning of `text`. It is cut at the end of a sentence if it can be, and otherwise of a word.
pub fn first_piece(text: &str) -> &str {
    if text.len() <= PIECE_BYTES + SHORTEST_PIECE {
        return text;
    }
    let bytes = text.as_bytes();
    let ends_sentence =
        |at: &usize| bytes[*at] == b'\n' || (bytes[*at] == b' ' && b".?!".contains(&bytes[at - 1]));
    let ends = || (SHORTEST_PIECE..=PIECE_BYTES).rev();
    let end = ends().find(ends_sentence).or_else(|| ends().find(|at| bytes[*at] == b' '));
    &text[..end.unwrap_or_else(|| text.floor_char_boundary(PIECE_BYTES))]
}
