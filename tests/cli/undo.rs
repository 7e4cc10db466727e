//! `ulc undo` takes back this machine's own writes, and nothing else.

use crate::support::*;

#[test]
fn undo_goes_back_twenty_writes_and_never_over_a_hand_edit() {
    let home = Home::shop();
    let write = |number: usize| {
        (home.text("shop"), home.ulc(["update", "--add-note", &number.to_string()]).succeeds()).0
    };
    let versions: Vec<_> = (0..22).map(write).collect();
    for version in versions[2..].iter().rev() {
        home.ulc(["undo"]).says(&[UNDONE]).succeeds();
        assert_eq!(&home.text("shop"), version);
    }
    home.ulc(["undo"]).fails_with(&[NOTHING_TO_UNDO]);

    write(99);
    home.put_text("shop", home.text("shop") + "// by hand\n");
    home.ulc(["undo"]).fails_with(&[
        "error: shop was edited by hand, or by git, after ulc last wrote it, and undo would lose \
         that",
        "hint: use `ulc edit shop`; an earlier version is \
         <home>/.ulc/ledger/.local/history/shop/<version>",
    ]);
    has(&home.text("shop"), &["99", "// by hand"]);
}

fn refuses(home: &Home) {
    let before = home.text("shop");
    home.ulc(["undo"]).fails("another machine's work");
    assert_eq!(home.text("shop"), before);
}

#[test]
#[cfg(unix)]
fn it_refuses_a_write_that_a_sync_tool_brought_with_or_without_its_history() {
    for carried in [".ulc/ledger/shop.json", ".ulc/ledger"] {
        let (a, b) = (Home::initialised(), Home::new());
        a.add(["progress", "Mine"]);
        let carry = |from: &Home, to: &Home| {
            let [from, to_path] = [from, to].map(|home| home.path(carried).display().to_string());
            to.shell(&format!("mkdir -p .ulc/ledger && rm -rf {to_path} && cp -R {from} {to_path}"))
                .succeeds();
        };
        carry(&a, &b);
        refuses(&b);
        b.add(["progress", "Theirs"]);
        carry(&b, &a);
        refuses(&a);
        a.add(["progress", "A slip"]);
        a.ulc(["undo"]).says(&[UNDONE]).succeeds();
        refuses(&a);
        assert_eq!(column(&json!(a.records()), "text"), ["Mine", "Theirs"]);
    }
}

#[test]
fn it_refuses_a_merge() {
    let a = Home::initialised();
    let b = a.other_machine();
    b.add(["progress", "Theirs"]);
    a.put_text("shop (conflicted copy)", b.text("shop"));
    a.ulc(["merge"]).succeeds();
    refuses(&a);
}

#[test]
fn what_was_undone_does_not_return_from_a_machine_that_had_it() {
    let a = Home::initialised();
    a.add(["progress", "A slip"]);
    let b = a.other_machine();
    a.ulc(["undo"]).says(&[UNDONE]).succeeds();
    b.add(["progress", "Theirs"]);
    a.put_text("shop (conflicted copy)", b.text("shop"));
    a.ulc(["merge"]).succeeds();
    assert_eq!(column(&json!(a.records()), "text"), ["Theirs"]);
}

#[test]
fn the_undone_version_can_be_copied_back_and_a_deleted_entry_returns() {
    let home = Home::initialised();
    home.add(["progress", "Wanted after all"]);
    let said = home.ulc(["undo"]).says(&[UNDONE]).succeeds().stderr;
    home.put_text("shop", home.read(said.trim_end().rsplit_once("~/").unwrap().1));
    home.add(["progress", "Later"]);
    assert_eq!(column(&json!(home.records()), "text"), ["Wanted after all", "Later"]);

    let before = home.text("shop");
    std::fs::remove_file(home.entry_path("shop")).unwrap();
    home.line("ulc undo --lid shop").succeeds();
    assert_eq!(home.text("shop"), before);
}

#[test]
fn deleted_text_leaves_the_history_after_twenty_more_writes() {
    let home = Home::initialised();
    home.line("ulc update --add-note Regretted && ulc update --remove-note Regretted").succeeds();
    (0..20).for_each(|_| _ = home.add(["progress", "x"]));
    home.files("").iter().for_each(|(_, bytes)| lacks(&String::from_utf8_lossy(bytes), &["Regretted"]));
}
