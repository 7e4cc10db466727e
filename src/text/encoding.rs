//! Turning bytes into text, and text back into bytes in the encoding that they had.

use std::borrow::Cow;

use anyhow::{Result, bail};
use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};

use crate::{Place, Problem};

/// How a file was saved, so that it can be saved the same way again.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Encoding {
    #[default]
    Utf8,
    Utf8WithBom,
    Utf16Le,
    Utf16Be,
}

impl Encoding {
    /// The ways in which a part of a text can be encoded. `Utf8WithBom` differs only at the start of a file.
    pub const ALL: [Encoding; 3] = [Encoding::Utf8, Encoding::Utf16Le, Encoding::Utf16Be];

    /// `text` as it stands in the middle of a file, with no byte order mark.
    pub fn encode_part(self, text: &str) -> Vec<u8> {
        self.encode(text)[self.encode("").len()..].to_vec()
    }

    pub fn encode(self, text: &str) -> Cow<'_, [u8]> {
        let utf16 = || std::iter::once(0xFEFF).chain(text.encode_utf16());
        match self {
            Encoding::Utf8 => text.as_bytes().into(),
            Encoding::Utf8WithBom => ["\u{FEFF}", text].concat().into_bytes().into(),
            Encoding::Utf16Le => utf16().flat_map(u16::to_le_bytes).collect(),
            Encoding::Utf16Be => utf16().flat_map(u16::to_be_bytes).collect(),
        }
    }
}

#[derive(Clone, Default)]
pub struct Decoded {
    pub text: String,
    pub encoding: Encoding,
}

pub fn decode(bytes: Vec<u8>, name: &str) -> Result<Decoded> {
    // Nearly always the bytes are the text already, and a large entry should not be copied.
    let bytes = match String::from_utf8(bytes) {
        Ok(text) if !text.starts_with('\u{FEFF}') => return Ok(Decoded { text, encoding: Encoding::Utf8 }),
        Ok(text_with_bom) => text_with_bom.into_bytes(),
        Err(not_utf8) => not_utf8.into_bytes(),
    };
    // A byte order mark overrides the encoding that is asked for here.
    let (text, used, malformed) = UTF_8.decode(&bytes);
    if malformed {
        let at = text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
        bail!(
            Problem::new("these bytes are not UTF-8 text")
                .at(Place::new(name, &text, at..at + 1))
                .hint("save the file as UTF-8")
        );
    }
    let encoding = if used == UTF_16LE {
        Encoding::Utf16Le
    } else if used == UTF_16BE {
        Encoding::Utf16Be
    } else {
        Encoding::Utf8WithBom
    };
    Ok(Decoded { text: text.into_owned(), encoding })
}
