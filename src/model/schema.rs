//! The JSON Schema that gives editors completion for an entry.

use serde_json::{Map, Value, json};

use super::format::{CONSTRAINT, ENTRY, GOAL};
use super::{Field, Shape, field};

/// Relative to the ledger folder.
pub const SCHEMA_PATH: &str = ".local/entry.schema.json";

pub fn schema() -> String {
    let mut schema = json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "ulc entry",
        // VS Code reads these two, and then accepts what ulc accepts.
        "allowComments": true,
        "allowTrailingCommas": true,
    });
    extend(&mut schema, object_schema(ENTRY));
    format!("{schema:#}\n")
}

/// The schema of a record without the fields in `except`.
pub fn record_schema(except: &[Field]) -> Value {
    let fields: Vec<_> = field::ALL.iter().filter(|field| !field.is_among(except)).copied().collect();
    object_schema(&fields)
}

fn object_schema(fields: &[Field]) -> Value {
    let property = |field: &Field| {
        let mut property = json!({ "description": field.about });
        extend(&mut property, shape_schema(field.shape));
        (field.name.to_owned(), property)
    };
    json!({
        "type": "object",
        "required": fields.iter().filter(|field| field.required).map(|field| field.name).collect::<Vec<_>>(),
        "properties": fields.iter().map(property).collect::<Map<_, _>>(),
    })
}

fn shape_schema(shape: Shape) -> Value {
    let list = |items| json!({ "type": "array", "items": items });
    match shape {
        Shape::Text | Shape::Time => json!({ "type": "string" }),
        Shape::Flag => json!({ "type": "boolean" }),
        Shape::ByteCount => json!({ "type": "integer", "minimum": 0 }),
        Shape::Fraction => json!({ "type": "number", "minimum": 0, "maximum": 1 }),
        Shape::Word(words) => json!({ "type": "string", "enum": words }),
        Shape::Texts => list(json!({ "type": "string" })),
        Shape::Goals => list(json!({ "anyOf": [{ "type": "string" }, object_schema(GOAL)] })),
        Shape::Constraints => list(json!({ "anyOf": [{ "type": "string" }, object_schema(CONSTRAINT)] })),
        Shape::Records => list(object_schema(field::ALL)),
        Shape::Tombstones => list(json!({ "type": "object" })),
        Shape::Object(fields) => object_schema(fields),
    }
}

fn extend(object: &mut Value, more: Value) {
    if let (Value::Object(object), Value::Object(more)) = (object, more) {
        object.extend(more);
    }
}
