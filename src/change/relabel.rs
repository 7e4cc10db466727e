//! Giving one version of an entry the names that the entry has now.

use anyhow::Result;

use crate::json::{Edit, Path, Value};
use crate::model::{Entry, Lid, NAMES_KEY};

/// `version` as it would be if it had always had `names`, the last of which is the lid. This does not count as a
/// write, so every machine that does it to a version gets the same bytes. `None` if nothing has to change.
pub fn relabelled(version: &Entry, names: &[Lid]) -> Result<Option<Entry>> {
    // An entry that has had only one name was never renamed.
    let [_, .., lid] = names else { return Ok(None) };
    let stored = version.root().get(NAMES_KEY).map(|names| Value::of(&names));
    if stored == Some(Value::of(names)) {
        return Ok(None);
    }
    let mut edit = Edit::default();
    edit.set(&Path::dotted("lid"), Value::of(lid))?;
    edit.set(&Path::dotted(NAMES_KEY), Value::of(names))?;
    Ok(Some(version.clone().edited(&edit)?.sealed_like(version).named(lid.clone())))
}
