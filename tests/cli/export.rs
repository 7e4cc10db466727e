//! `wake --file` replaces an earlier block, and never someone's own text.

use crate::support::*;

const TEMPLATES: [&str; 5] =
    ["--json", "--template text", "--template markdown", "--template xml", "--template mine"];

fn home() -> Home {
    let home = Home::shop();
    home.write(".ulc/templates/mine.j2", "<context>\nAbout {{ summary }}\n</context>\n");
    home
}

#[test]
fn it_writes_over_its_own_output_in_any_template() {
    let home = home();
    home.write("out.md", "");
    for (number, template) in TEMPLATES.iter().chain(&TEMPLATES).enumerate() {
        home.line(&format!("ulc update --summary {number}")).succeeds();
        let block = home.line(&format!("ulc wake {template} --file out.md"));
        assert_eq!(block.succeeds().stdout, home.read("out.md"));
    }
}

#[test]
fn it_knows_a_block_that_got_there_another_way() {
    for template in TEMPLATES {
        let home = home();
        home.write(
            "out.md",
            home.line(&format!("ulc wake {template}")).succeeds().stdout.replace('\n', "\r\n"),
        );
        home.line(&format!("ulc update --summary New && ulc wake {template} --file out.md")).succeeds();
        has(&home.read("out.md"), &["New"]);
    }
}

#[test]
fn it_refuses_a_file_with_anything_else_in_it_unless_forced() {
    let block = home().block();
    let texts = [
        (false, "# My notes\n".to_owned()),
        (false, format!("My notes\n{block}")),
        (false, format!("{block}My notes\n{block}")),
        (true, format!("{block}My notes\n")),
        (true, block.replace("- A goal", "- A goal\n- My notes")),
    ];
    for (was_written_before, text) in texts {
        let home = home();
        if was_written_before {
            home.ulc(["wake", "--file", "CLAUDE.local.md"]).succeeds();
        }
        home.write("CLAUDE.local.md", &text);
        assert_eq!(
            home.ulc(["wake", "--file", "CLAUDE.local.md"])
                .fails_with(&[
                    "error: CLAUDE.local.md has text that ulc did not write, which would be lost",
                    "hint: name another file, or add --force to replace it"
                ])
                .stdout,
            ""
        );
        assert_eq!(home.read("CLAUDE.local.md"), text);
        home.ulc(["wake", "--file", "CLAUDE.local.md", "--force"]).succeeds();
        assert_eq!(home.read("CLAUDE.local.md"), block);
    }
}
