//! Giving one version of an entry the names that the entry has now.

use anyhow::Result;

use crate::json::{Edit, Path, Value};
use crate::model::{Entry, Lid, NAMES_KEY};

/// `version` as it would be if it had always had `names`, the last of which is the lid. It is no new write, so
/// every machine that does this to a version gets the same bytes. `None` if it has them already.
pub fn relabelled(version: &Entry, names: &[Lid]) -> Result<Option<Entry>> {
    let stored = version.root().get(NAMES_KEY).map(|names| Value::of(&names));
    let Some(lid) = names.last().filter(|_| names.len() > 1 && stored != Some(Value::of(names))) else {
        return Ok(None);
    };
    let mut edit = Edit::default();
    edit.set(&Path::dotted("lid"), Value::of(lid))?;
    edit.set(&Path::dotted(NAMES_KEY), Value::of(names))?;
    Ok(Some(version.edited(&edit)?.sealed_like(version).named(lid.clone())))
}
