//! Private keys in PEM, PGP, OpenSSH and PuTTY form, with their headers. A mention of the first line is no key.

use super::rules::PRIVATE_LABELS;
use super::spelling::{is_prose, looks_generated};
use super::{first_bytes, leading, span_in};

const PEM: &str = "BEGIN ";
const PUTTY: &str = "Private-Lines:";

/// How far from the first line the encoded part may begin, past headers and comments.
const LONGEST_HEADERS: usize = 400;

/// Apart from the pass over the words, since a key's first line is often the start of a setting's value.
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

fn key_at(text: &str, at: usize) -> Option<&str> {
    let start = &text[text[..at].trim_end_matches('-').len()..];
    let body = match text[at..].strip_prefix(PEM) {
        Some(rest) => {
            let label = leading(first_bytes(rest, 64), |c| c.is_ascii_alphanumeric() || c == ' ');
            PRIVATE_LABELS.iter().any(|it| label.contains(it)).then(|| &rest[label.len()..])?
        }
        None => &text[at + PUTTY.len()..],
    };
    let first =
        pieces(first_bytes(body, LONGEST_HEADERS)).take_while(|it| *it != "END").find(|it| is_encoded(it))?;
    Some(&start[..end_of_key(start, span_in(start, first).start)])
}

/// After the `END` line, or for a key that was cut short after the last of its encoded lines.
fn end_of_key(text: &str, from: usize) -> usize {
    /// A short last line, a checksum, and what a program puts between the lines of a string.
    const MOST_OTHER_PIECES: usize = 12;
    let (mut end, mut others) = (from, 0);
    for piece in pieces(&text[from..]) {
        let span = span_in(text, piece);
        if piece == "END" {
            let line = leading(&text[span.end..], |c| c.is_ascii_alphanumeric() || c == ' ');
            return span.end + line.len() + leading(&text[span.end + line.len()..], |c| c == '-').len();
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
