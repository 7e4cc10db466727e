//! Each stated limit is refused by name, before it costs much memory.

use crate::support::*;

/// With 160 MB of address space, where the system can enforce that.
#[cfg(unix)]
fn capped(home: &Home, line: &str) -> Run {
    home.shell(&format!("ulimit -v 160000 2>/dev/null; {line}"))
}

#[test]
#[cfg(unix)]
fn an_entry_over_64_mib() {
    let home = Home::shop();
    std::fs::File::create(home.entry_path("huge")).unwrap().set_len(8 << 30).unwrap();
    for command in ["wake huge", "add progress x --lid huge", "edit huge"] {
        capped(&home, &format!("ulc {command}")).fails_with(&[
            "error: <home>/.ulc/ledger/huge.json is over the limit of 64 MiB for an entry",
            "hint: split it into smaller parts",
        ]);
    }
    has(
        &capped(&home, "ulc list")
            .says(&[
                "warning: <home>/.ulc/ledger/huge.json is over the limit of 64 MiB for an entry",
                "hint: split it into smaller parts",
            ])
            .succeeds()
            .stdout,
        &["shop"],
    );
}

#[test]
fn a_write_that_would_pass_64_mib() {
    let home = Home::shop();
    home.put_text("shop", format!("{}/*{}*/", home.text("shop"), " ".repeat((64 << 20) - 1_000)));
    let size = || home.entry_path("shop").metadata().unwrap().len();
    let before = size();
    home.ulc(["update", "--add-note", &"x".repeat(1_000)]).fails_with(&[
        "error: with this change, shop is over the limit of 64 MiB for an entry",
        "hint: split it into smaller parts",
    ]);
    assert_eq!(size(), before);
}

#[test]
#[cfg(unix)]
fn nesting_over_128() {
    let home = Home::shop();
    let nested = |depth| ["[".repeat(depth), "]".repeat(depth)].concat();
    home.ulc(["update", "--set", &format!("fine={}", nested(127))]).succeeds();
    home.ulc(["update", "--set", &format!("a.b={}", nested(127))]).fails_with(&[
        "error: the change would take nesting over the limit of 128",
        "hint: flatten the value",
    ]);
    home.ulc(["update", "--set", &format!("{}a=1", "a.".repeat(5_000))]).fails_with(&[
        "error: the change would take nesting over the limit of 128",
        "hint: flatten the value",
    ]);
    home.ulc(["validate"]).succeeds();
    home.put_text("shop", format!("{{\"a\": {}}}", nested(1_000_000)));
    capped(&home, "ulc wake").fails_with(&[
        "error: nesting is over the limit of 128",
        " --> <home>/.ulc/ledger/shop.json:1:134",
        "1 | [[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[\
         [[[[[[[[[[[[[[[[[[[",
        "  |                                                   ^",
        "hint: flatten the value",
    ]);
}

#[test]
#[cfg(unix)]
fn stdin_over_16_mib() {
    let home = Home::shop();
    for command in ["update --yes", "add progress -", "add --from -"] {
        capped(&home, &format!("yes | ulc {command}")).fails_with(&[
            "error: stdin is over the limit of 16 MiB for input",
            "hint: split it into smaller parts",
        ]);
    }
}

#[test]
#[cfg(unix)]
fn a_template_that_never_ends() {
    let home = Home::shop();
    home.write("loop.j2", "{% for a in range(9999) %}{% for b in range(9999) %}{% endfor %}{% endfor %}");
    capped(&home, "ulc wake --template loop.j2").fails_with(&[
        "error: the template is over its fuel limit: it loops too much",
        " --> loop.j2:1:1",
        "1 | {% for a in range(9999) %}{% for b in range(9999)",
        "  | ^",
        "hint: `ulc template text` prints a template that works",
    ]);
    home.write("flood.j2", "{% for a in range(9999) %}{{ 'x' * 99999 }}{% endfor %}");
    capped(&home, "ulc wake --template flood.j2").fails_with(&[
        "error: the template is over its fuel limit: it loops too much",
        " --> flood.j2:1:30",
        "1 | {% for a in range(9999) %}{{ 'x' * 99999 }}{% endfor %}",
        "  |                              ^^^^^^^^^^^",
        "hint: `ulc template text` prints a template that works",
    ]);
}

#[test]
fn a_question_over_4_kib() {
    Home::shop()
        .ulc(["recall", &"word ".repeat(1_000)])
        .fails_with(&["error: the question is over the limit of 4 KiB", "hint: keep the words that matter"]);
}
