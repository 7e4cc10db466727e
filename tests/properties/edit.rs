//! An edit changes only what it names.

use fastrand::Rng;
use proptest::prelude::*;
use ulc::json::{Document, Edit, Kind, Node, Path, Value};

use crate::independent::Tree;

const SCALARS: [&str; 9] = [
    "1.10",
    "1e400",
    "-0",
    "123456789012345678901234567890",
    "true",
    "null",
    r#""a, \"b\" }""#,
    r#""\u00e9 // no""#,
    "\"é\"",
];

/// A document with its own habits, and lapses from them.
struct Writer {
    rng: Rng,
    newline: &'static str,
    unit: &'static str,
    comments: usize,
}

impl Writer {
    fn gap(&mut self, depth: usize, breaks: bool) -> String {
        let line = [self.newline, &self.unit.repeat(depth)].concat();
        self.comments += 1;
        match self.rng.u8(..14) {
            0 => format!(" // c{}, ]{line}", self.comments),
            1 => format!("/* c{} */", self.comments),
            2 => format!("  {}{line}", self.newline),
            3 => String::new(),
            _ if breaks => line,
            _ => " ".into(),
        }
    }

    fn value(&mut self, depth: usize) -> String {
        let kind = if depth == 0 { 0 } else { self.rng.usize(..2 + depth * 2) };
        if kind > 1 {
            return SCALARS[self.rng.usize(..SCALARS.len())].into();
        }
        let (breaks, count, has_trailing_comma) =
            (self.rng.u8(..3) > 0, self.rng.usize(..5), self.rng.u8(..4) == 0);
        let mut text = ["{", "["][kind].to_owned();
        for at in 0..count {
            text += &self.gap(depth + 1, breaks);
            if kind == 0 {
                text += &format!("\"{}\":{}", 9 - at, self.gap(depth + 1, false));
            }
            text += &self.value(depth + 1);
            if at + 1 < count || has_trailing_comma {
                text +=
                    &(if self.rng.u8(..8) == 0 { self.gap(depth + 1, breaks) } else { String::new() } + ",");
            }
        }
        text + &self.gap(depth, breaks) + ["}", "]"][kind]
    }
}

pub fn document(seed: u64, newline: &'static str, unit: &'static str) -> String {
    let mut writer = Writer { rng: Rng::with_seed(seed), newline, unit, comments: 0 };
    format!("// top{newline}{} /* end */", writer.value(0))
}

/// Random changes, with what they must lead to.
struct Changes<'a> {
    rng: Rng,
    edit: Edit,
    /// Values that no change names, in order.
    untouched: Vec<&'a str>,
    /// Values that are replaced or removed, and may take their comments with them.
    gone: Vec<std::ops::Range<usize>>,
    only_adds: bool,
}

impl<'a> Changes<'a> {
    /// Changes what is inside `node`, and returns it as the compact JSON that it must become.
    fn inside(&mut self, node: Node<'a>, path: &Path) -> String {
        let is_object = node.kind() == Kind::Object;
        let children: Vec<_> = if is_object { node.members().collect() } else { node.items().collect() };
        let mut expected = Vec::new();
        for (at, child) in children.into_iter().enumerate() {
            let (path, key) = if is_object {
                (path.key(&child.key()), format!("\"{}\":", child.key()))
            } else {
                (path.item(at), String::new())
            };
            match self.rng.u8(..8) {
                choice @ (0 | 1) if !self.only_adds => {
                    self.gone.push(if choice == 0 { child.member_span() } else { child.span() });
                    let new = (choice == 1).then(|| self.new_value());
                    expected.extend(new.iter().map(|new| key.clone() + new.as_json()));
                    match new {
                        Some(new) => self.edit.set(&path, new).unwrap(),
                        None => self.edit.remove(&path).unwrap(),
                    }
                }
                2..6 if child.kind().is_container() => expected.push(key + &self.inside(child, &path)),
                2 if is_object && child.kind() != Kind::Null => {
                    self.untouched.push(child.source());
                    self.edit.append(&path, Value::of("more")).unwrap();
                    expected.push(format!("{key}[{},\"more\"]", Value::of(&child)));
                }
                _ => {
                    self.untouched.push(child.source());
                    expected.push(key + Value::of(&child).as_json());
                }
            }
        }
        for number in 0..self.rng.usize(..5).saturating_sub(2) {
            let new = self.new_value();
            expected.push(if is_object {
                format!("\"n{number}\":{{\"deep\":{new}}}")
            } else {
                new.to_string()
            });
            if is_object {
                self.edit.set(&path.key(&format!("n{number}")).key("deep"), new)
            } else {
                self.edit.append(path, new)
            }
            .unwrap();
        }
        if is_object { format!("{{{}}}", expected.join(",")) } else { format!("[{}]", expected.join(",")) }
    }

    fn new_value(&mut self) -> Value {
        let json = ["2.50", r#""new,\n\"line\"""#, r#"{"a":[1,{}],"b":[]}"#][self.rng.usize(..3)];
        Value::of(&Document::parse(json.into(), "new").unwrap().root())
    }
}

/// Where `node` and every value in it are, with and without their keys.
fn spans(node: Node) -> Vec<std::ops::Range<usize>> {
    let children: Vec<_> =
        if node.kind() == Kind::Array { node.items().collect() } else { node.members().collect() };
    [node.span(), node.member_span()].into_iter().chain(children.into_iter().flat_map(spans)).collect()
}

fn in_order<'a>(mut text: &str, parts: impl IntoIterator<Item = &'a str>) -> bool {
    parts.into_iter().all(|part| text.find(part).map(|at| text = &text[at + part.len()..]).is_some())
}

proptest! {
    #![proptest_config(crate::seeded(3_000))]

    #[test]
    fn an_edit_changes_only_what_it_names(seed: u64, newline in prop::sample::select(&["\n", "\r\n"][..]), unit in prop::sample::select(&["  ", "\t", "    ", ""][..]), only_adds: bool) {
        let before = document(seed, newline, unit);
        let document = Document::parse(before.clone(), "before").unwrap();
        prop_assert_eq!(Some(Tree::ours(document.root())), Tree::theirs(&before), "{}", before);
        let mut changes = Changes { rng: Rng::with_seed(!seed), edit: Edit::default(), untouched: Vec::new(), gone: Vec::new(), only_adds };
        let expected = changes.inside(document.root(), &Path::default());

        let after = changes.edit.apply(&document).unwrap();
        let context = format!("\n{before}\nbecame\n{after}");
        let edited = Document::parse(after.clone(), "after").map_err(|problem| TestCaseError::fail(format!("{problem}{context}")))?;
        let in_place = document.clone().edited(&changes.edit).unwrap();
        prop_assert_eq!(in_place.text(), &after, "{}", context);
        prop_assert_eq!(spans(in_place.root()), spans(edited.root()), "{}", context);
        prop_assert_eq!(Tree::theirs(&after).unwrap(), Tree::theirs(&expected).unwrap(), "{}", context);
        prop_assert_eq!(Value::of(&edited.root()).to_string(), expected, "{}", context);
        prop_assert!(in_order(&after, changes.untouched), "a value changed its bytes{}", context);
        let comments = document.comments().filter(|(at, _)| !changes.gone.iter().any(|span| span.contains(at)));
        prop_assert!(comments.map(|(_, it)| it).eq(edited.comments().map(|(_, it)| it)), "a comment changed{}", context);
        prop_assert_eq!(after.matches('\n').count(), after.matches(newline).count(), "line ends are mixed{}", context);
        prop_assert!(!only_adds || in_order(&after, before.split_inclusive(|_| true)), "adding removed a byte{}", context);
    }
}
