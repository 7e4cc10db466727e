//! JSON as people write it, read without copying and edited without disturbing a byte.
//!
//! A [`Document`] is the text plus the position of each value in it. [`Node`]s read from those
//! positions, and an [`Edit`] splices new text between them, so nothing is ever rebuilt.

mod batch;
mod edit;
mod explain;
mod in_place;
mod layout;
mod lexer;
mod node;
mod parse;
mod path;
mod redact;
mod splicer;
mod splices;
mod value;

pub use batch::for_each_in_batch;
pub use edit::Edit;
pub use node::{Kind, Node, NodeId};
pub use parse::{Document, MAX_DEPTH};
pub use path::Path;
pub use redact::{Holder, has_credential, holders_of_credentials, redacted, without_credentials};
pub use value::Value;
