//! Fields that ulc has no type for, cleaned like all other text, for a user's template that names them.

use indexmap::IndexMap;
use serde_json::Value as Json;

use super::build_view::ViewBuilder;
use crate::json::{Kind, Node, Value};
use crate::model::Field;
use crate::text::REDACTED;

impl ViewBuilder<'_> {
    pub(super) fn own_fields(&mut self, root: Node) -> IndexMap<String, Json> {
        let mut fields = IndexMap::new();
        for name in self.needs.variables.iter().flatten() {
            if name == "entry" {
                let members = root.members().filter(|member| member.key() != "log");
                fields.insert(name.clone(), self.object(members, "the entry"));
            } else if !is_provided(name)
                && let Some(node) = root.get(name)
            {
                fields.insert(name.clone(), self.json(node, name, &format!("`{name}`")));
            }
        }
        fields
    }

    fn object<'n>(&mut self, members: impl Iterator<Item = Node<'n>>, place: &str) -> Json {
        members.map(|it| (self.label(&it.key(), place), self.json(it, &it.key(), place))).collect()
    }

    pub(super) fn json(&mut self, node: Node, name: &str, place: &str) -> Json {
        match (node.kind(), node.as_str()) {
            (_, Some(text)) => self.needs.quoting.item(self.redactor.clean_field(name, &text, place)).into(),
            (Kind::Object, _) => self.object(node.members(), place),
            (Kind::Array, _) => node.items().map(|item| self.json(item, name, place)).collect(),
            _ if self.redactor.redact_field(name, node.source(), place) == REDACTED => REDACTED.into(),
            _ => match serde_json::from_str::<Json>(node.source()) {
                Ok(value) if Value::of(&value).as_json() == node.source() => value,
                // A number that would not print as it is written, such as 1.10, stays text.
                _ => node.source().into(),
            },
        }
    }
}

/// Whether the view has a variable of this name, or leaves it out on purpose.
///
/// Variables such as `facts` are not listed, so a user's field of that name wins. Release 1.0.0 had no such
/// variable, and a template that was written for it means the field.
fn is_provided(name: &str) -> bool {
    const OWN: &[&str] = &[
        "meta",
        "constraint_severities",
        "handoff",
        "blockers",
        "alerts",
        "last_known_state",
        "decisions",
        "recent",
        "left_out",
        "user_profile",
    ];
    let is_plain_field = ["lid", "project", "created_at", "modified_at", "archived"].contains(&name);
    OWN.contains(&name) || (Field::at(name).is_some() && !is_plain_field)
}
