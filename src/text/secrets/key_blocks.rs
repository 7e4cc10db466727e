//! Private keys in PEM, PGP, OpenSSH and PuTTY form, with their headers. A mention of the first line is no key.

use super::rules::PRIVATE_LABELS;
use super::spelling::{is_prose, looks_generated};
use super::{first_bytes, leading, span_in};

const PEM: &str = "BEGIN ";
const PUTTY: &str = "Private-Lines:";

/// How far from the first line the encoded part may begin, past headers and comments.
const LONGEST_HEADERS: usize = 400;

/// The keys in `text`. They are searched for apart from the pass over the words, since a key's first line is often
/// the start of a setting's value.
pub fn all_in(text: &str) -> Vec<&str> {
    let mut found = Vec::new();
    for opening in [PEM, PUTTY].into_iter().filter(|opening| text.contains(opening)) {
        let mut done = 0;
        for (at, _) in text.match_indices(opening) {
            if at >= done
                && let Some(key) = key_at(text, at)
            {
                done = span_in(text, key).end;
                found.push(key);
            }
        }
    }
    found
}

/// The key whose first line has [`PEM`] or [`PUTTY`] at `at`.
fn key_at(text: &str, at: usize) -> Option<&str> {
    let body = match text[at..].strip_prefix(PEM) {
        Some(rest) => after_private_label(rest)?,
        None => &text[at + PUTTY.len()..],
    };
    let mut first_pieces = pieces(first_bytes(body, LONGEST_HEADERS)).take_while(|piece| *piece != "END");
    let first_encoded = first_pieces.find(|piece| is_encoded(piece))?;
    // The dashes before `BEGIN` are a part of the key.
    let onwards = &text[text[..at].trim_end_matches('-').len()..];
    Some(&onwards[..end_of_key(onwards, span_in(onwards, first_encoded).start)])
}

/// What follows a label such as `RSA PRIVATE KEY`. `None` for a certificate or a public key.
fn after_private_label(text: &str) -> Option<&str> {
    let label = leading(first_bytes(text, 64), is_label_char);
    let is_private = PRIVATE_LABELS.iter().any(|it| label.contains(it));
    is_private.then(|| &text[label.len()..])
}

fn is_label_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == ' '
}

/// Where the key ends: after its `END` line or, if it was cut short, after the last of its encoded lines.
fn end_of_key(text: &str, from: usize) -> usize {
    /// A short last line, a checksum, and what a program puts between the lines of a string.
    const MOST_OTHER_PIECES: usize = 12;
    let (mut end, mut others) = (from, 0);
    for piece in pieces(&text[from..]) {
        let span = span_in(text, piece);
        if piece == "END" {
            let label = leading(&text[span.end..], is_label_char);
            let dashes = leading(&text[span.end + label.len()..], |c| c == '-');
            return span.end + label.len() + dashes.len();
        }
        if is_encoded(piece) || (others == 0 && piece.len() >= 4 && !is_prose(piece)) {
            (end, others) = (span.end, 0);
        } else if others == MOST_OTHER_PIECES {
            break;
        } else {
            others += 1;
        }
    }
    end
}

/// The runs of base64's characters.
fn pieces(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && !"+/=".contains(c)).filter(|piece| !piece.is_empty())
}

fn is_encoded(piece: &str) -> bool {
    piece.len() >= 40 || (piece.len() >= 16 && looks_generated(piece))
}
