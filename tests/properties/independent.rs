//! Our JSON reader against parsers that share no grammar or tree with it.

use jsonc_parser::ParseOptions;
use jsonc_parser::ast::Value as JsonValue;
use proptest::prelude::*;
use ulc::json::{Document, Kind, Node};

use crate::edit::document;

/// A value in a form that any parser can give. Numbers keep their spelling, and keys their order.
#[derive(Debug, PartialEq)]
pub enum Tree {
    Literal(String),
    Text(String),
    List(Vec<Tree>),
    Object(Vec<(String, Tree)>),
}

impl Tree {
    pub fn ours(node: Node) -> Tree {
        match node.kind() {
            Kind::Object => {
                Tree::Object(node.members().map(|it| (it.key().into(), Tree::ours(it))).collect())
            }
            Kind::Array => Tree::List(node.items().map(Tree::ours).collect()),
            Kind::String => Tree::Text(node.as_str().unwrap().into()),
            _ => Tree::Literal(node.source().into()),
        }
    }

    /// By jsonc-parser's own parser, held to JSON with comments and trailing commas.
    pub fn theirs(text: &str) -> Option<Tree> {
        let options = ParseOptions {
            allow_comments: true,
            allow_trailing_commas: true,
            allow_loose_object_property_names: false,
            allow_missing_commas: false,
            allow_single_quoted_strings: false,
            allow_hexadecimal_numbers: false,
            allow_unary_plus_numbers: false,
            allow_bare_decimal_point_numbers: false,
            allow_non_finite_numbers: false,
            allow_extended_string_escapes: false,
        };
        let ast = jsonc_parser::parse_to_ast(text, &Default::default(), &options).ok()?;
        Some(Tree::of_ast(ast.value?))
    }

    fn of_ast(value: JsonValue) -> Tree {
        match value {
            JsonValue::Object(it) => Tree::Object(
                it.properties.into_iter().map(|it| (it.name.into_string(), Tree::of_ast(it.value))).collect(),
            ),
            JsonValue::Array(it) => Tree::List(it.elements.into_iter().map(Tree::of_ast).collect()),
            JsonValue::StringLit(it) => Tree::Text(it.value.into()),
            JsonValue::NumberLit(it) => Tree::Literal(it.value.into()),
            JsonValue::BooleanLit(it) => Tree::Literal(it.value.to_string()),
            JsonValue::NullKeyword(_) => Tree::Literal("null".into()),
        }
    }

    fn has_repeated_key(&self) -> bool {
        match self {
            Tree::Object(members) => members.iter().enumerate().any(|(at, (key, value))| {
                members[..at].iter().any(|(earlier, _)| earlier == key) || value.has_repeated_key()
            }),
            Tree::List(items) => items.iter().any(Tree::has_repeated_key),
            _ => false,
        }
    }
}

fn read(text: &str) -> Option<Tree> {
    Some(Tree::ours(Document::parse(text.into(), "text").ok()?.root()))
}

/// Strict JSON with any characters in its keys and strings.
fn strict_json() -> impl Strategy<Value = serde_json::Value> {
    let text = || prop::collection::vec(any::<char>(), 0..20).prop_map(String::from_iter);
    let leaf = prop_oneof![
        Just(serde_json::Value::Null),
        any::<bool>().prop_map(Into::into),
        any::<i64>().prop_map(Into::into),
        text().prop_map(Into::into),
    ];
    leaf.prop_recursive(4, 40, 6, move |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..6).prop_map(Into::into),
            prop::collection::vec((text(), inner), 0..6).prop_map(serde_json::Value::from_iter),
        ]
    })
}

proptest! {
    #![proptest_config(crate::seeded(3_000))]

    #[test]
    fn damaged_or_not_a_text_reads_as_jsonc_parser_reads_it(seed: u64, damage in prop::collection::vec((any::<prop::sample::Index>(), 0..3usize, prop::sample::select(&["", "\"", "\\", ",", ":", "{", "}", "[", "]", "/", "*", "\n", "\t", "0", "9", "-", "e", "é", "\u{1}"][..])), 0..3)) {
        let mut chars: Vec<char> = document(seed, "\n", "  ").chars().collect();
        for (place, removed, inserted) in damage {
            let at = place.index(chars.len() + 1);
            chars.splice(at..chars.len().min(at + removed), inserted.chars());
        }
        let text = String::from_iter(chars);
        let expected = Tree::theirs(&text).filter(|tree| !tree.has_repeated_key());
        prop_assert_eq!(read(&text), expected, "{}", text);
    }

    /// Ours leaves escapes and numbers to jsonc-parser's scanner, so those need a third opinion.
    #[test]
    fn what_serde_json_writes_is_what_is_read(value in strict_json(), is_pretty: bool) {
        let text = if is_pretty { format!("{value:#}") } else { value.to_string() };
        let document = Document::parse(text, "text").unwrap();
        prop_assert_eq!(serde_json::to_string(&document.root()).unwrap(), value.to_string());
    }
}
