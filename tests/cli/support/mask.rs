//! Output without what differs from run to run, so that the whole of it can be compared.

/// In a shape, `#` is a digit, `?` a letter or digit, and `*` the rest of a word. Longer shapes come first.
const SHAPES: &[(&str, &str)] = &[
    ("########-####-????", "<id>"),
    ("####-##-##T##:##:##+##:##", "<time>"),
    ("####-##-##T##:##:##Z", "<time>"),
    ("####-##-## ##:##", "<time>"),
    ("####-##-##", "<date>"),
    ("######_*", "<version>"),
    ("stale, * days", "stale, <number> days"),
];

/// With `<home>` for each scratch home, and the names in `SHAPES` for ids, times and files of the history.
pub fn masked(text: &str) -> String {
    let homes = dunce::canonicalize(std::env::temp_dir()).unwrap().join(".tmp??????");
    let mut text = replaced(text, homes.to_str().unwrap(), "<home>");
    for (shape, name) in SHAPES {
        text = replaced(&text, shape, name);
    }
    text
}

/// On Windows backslashes become slashes, so that one expected path serves every system.
pub fn as_lines(text: &str) -> Vec<String> {
    text.split_terminator('\n').map(|line| line.replace(std::path::MAIN_SEPARATOR, "/")).collect()
}

/// These lines are the whole of `text`, as `masked` leaves it.
#[track_caller]
pub fn is_exactly(text: &str, lines: &[&str]) {
    let (lines, expected) = (as_lines(&masked(text)), as_lines(&lines.join("\n")));
    assert!(lines == expected, "the text is {lines:#?}\nand should be {expected:#?}");
}

fn replaced(mut text: &str, shape: &str, name: &str) -> String {
    let mut result = String::new();
    while let Some(first) = text.chars().next() {
        if let Some(rest) = strip_shape(text, shape) {
            result.push_str(name);
            text = rest;
        } else {
            result.push(first);
            text = &text[first.len_utf8()..];
        }
    }
    result
}

fn strip_shape<'a>(mut text: &'a str, shape: &str) -> Option<&'a str> {
    for wanted in shape.chars() {
        text = match wanted {
            '#' => text.strip_prefix(|c: char| c.is_ascii_digit())?,
            '?' => text.strip_prefix(|c: char| c.is_ascii_alphanumeric())?,
            '*' => text.trim_start_matches(|c: char| !c.is_whitespace()),
            _ => text.strip_prefix(wanted)?,
        };
    }
    Some(text)
}
