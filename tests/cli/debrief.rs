//! The way back from a chat.

use crate::support::*;

pub const REPLY: &str = r#"{
  "ulc_update": {
    "lid": "shop",
    "add_goals": ["Ship {it} now"],
    "remove_goals": ["A goal"],
    "records": [{"type": "decision", "text": "Use Postgres", "why": "It has transactions", "id": "mine", "at": "yesterday"}]
  }
}"#;

const CHANGES_OF_REPLY: &str = "\
Changes to shop:
  - goal       A goal
  + goal       Ship {it} now
  + decision   Use Postgres
               why: It has transactions";

fn pipe(home: &Home, pasted: &str) -> Run {
    home.ulc(["update", "--yes"]).stdin(pasted)
}

#[test]
fn the_object_is_found_in_whatever_a_page_gives() {
    let prompt = Home::shop().ulc(["debrief"]).succeeds().stdout;
    let refusal = pipe(&Home::shop(), "No object")
        .says(&[
            "error: there is no {\"ulc_update\": …} object in the reply",
            "hint: nothing was changed; paste this to the chat:",
            "I could not use that update: there is no {\"ulc_update\": …} object in the reply. \
             Please send it again, whole and corrected, as one JSON code block of the form \
             {\"ulc_update\": {\"lid\": …}}.",
        ])
        .exits(1)
        .stderr;
    let curled: String =
        REPLY.split('"').enumerate().map(|(at, part)| [part, ["“", "”"][at % 2]].concat()).collect();
    let pastes = [
        REPLY.to_owned(),
        format!("Sure {{here}} it is:\n```json\n{REPLY}\n```\nThe \"ulc_update\" object has {{ braces."),
        format!(
            "ChatGPT said:\njson\nCopy code\n{}\u{200B}\nRetry",
            REPLY.replace(' ', "\u{A0}").replace('\n', "\r\n")
        ),
        format!(
            "You said:\n{prompt}\nChat said:\n{REPLY}\nOnce more, to copy:\n{}",
            REPLY.replace("\n", " ")
        ),
        format!("{}\nYou said:\n{refusal}\nChat said:\n{REPLY}", REPLY.replace("\"why\"", "\"because\"")),
        format!("{REPLY}\nNothing else: {{\"ulc_update\": {{\"lid\": \"shop\", \"records\": []}}}}"),
        REPLY.lines().map(|line| format!("> {line}\n")).collect(),
        REPLY.lines().enumerate().map(|(at, line)| format!("{}{line}\n", at + 1)).collect(),
        REPLY.replace('_', "\\_").replace('[', "\\[").replace(']', "\\]"),
        REPLY.replace("\"shop\",", "\"shop\", // the \"lid\n").replace("}]", "},]"),
        format!("{REPLY}\nThe form is {{\"ulc_update\": {{...}}}}."),
        curled,
    ];
    for pasted in pastes {
        let home = Home::shop();
        pipe(&home, &pasted).says(&[CHANGES_OF_REPLY]).succeeds();
        let entry = home.entry("shop");
        let record = &entry["log"][0];
        assert_eq!(
            json!([entry["goals"], record["text"], record["agent"], record["at"]]),
            json!([["Ship {it} now"], "Use Postgres", "chat", entry["modified_at"]]),
            "{pasted}"
        );
        assert_ne!(record["id"], "mine");
    }
}

#[test]
fn the_prompt_lists_what_is_live_and_a_reply_can_end_it() {
    let home = Home::shop();
    let (decision, blocker) =
        (home.add(["decision", "Use Dynamo", "--why", "w"]), home.add(["blocked", "No key"]));
    let prompt = home.ulc(["debrief"]).succeeds().stdout;
    has(&prompt, &["] decision, 20", ": Use Dynamo\n", "] blocked, 20", ": No key\n"]);
    let records = json!([{"type": "decision", "text": "Use Postgres", "why": "w", "supersedes": decision, "resolves": [blocker[12..]]}]);
    let carried_out = json!({"ulc_update": {"lid": "shop", "records": [{"type": "done", "text": "Set up", "resolves": [decision]}]}});
    pipe(&home, &carried_out.to_string()).fails_with(&[
        "error: the record \"Set up\": `resolves` is for blockers, alerts and questions, but \
         <id> is a decision; leave it out, or use `supersedes` if it no longer holds",
        "hint: nothing was changed; paste this to the chat:",
        "I could not use that update: the record \"Set up\": `resolves` is for blockers, alerts \
         and questions, but <id> is a decision; leave it out, or use `supersedes` if it no \
         longer holds. Please send it again, whole and corrected, as one JSON code block of the \
         form {\"ulc_update\": {\"lid\": …}}.",
    ]);
    let reply = json!({"ulc_update": {"lid": "shop", "summary": "New", "add_notes": ["n"], "add_constraints": ["c"], "records": records}}).to_string();
    pipe(&home, &reply)
        .says(&[
            "Changes to shop:",
            "  ~ summary    New",
            "               was: A summary",
            "  + constraint c",
            "  + note       n",
            "  + decision   Use Postgres",
            "               why: w",
            "               resolves: No key (blocked)",
            "               supersedes: Use Dynamo (decision)",
        ])
        .succeeds();
    lacks(&home.ulc(["debrief"]).succeeds().stdout, &["Use Dynamo", "No key"]);
    let once = home.text("shop");
    pipe(&home, &reply)
        .says(&[
            "warning: `summary` already has that value",
            "warning: the constraint \"c\" is already there",
            "warning: the note \"n\" is already there",
            "warning: the record \"Use Postgres\" is already there",
        ])
        .succeeds();
    assert_eq!(home.text("shop"), once);
}

#[test]
fn two_objects_with_changes_are_refused_together() {
    let home = Home::shop();
    let before = home.text("shop");
    let other = r#"{"ulc_update": {"lid": "shop", "add_notes": ["n"]}}"#;
    let for_another_entry = other.replace("shop", "blog");
    for pair in [[REPLY, other], [other, REPLY], [other, &for_another_entry]] {
        pipe(&home, &pair.join("\nAnd also:\n")).fails_with(&[
            "error: it has more than one `ulc_update` object with changes, where one has to hold \
             them all",
            "hint: nothing was changed; paste this to the chat:",
            "I could not use that update: it has more than one `ulc_update` object with changes, \
             where one has to hold them all. Please send it again, whole and corrected, as one JSON \
             code block of the form {\"ulc_update\": {\"lid\": …}}.",
        ]);
    }
    pipe(&home, &format!("{}\n```\nAnd also:\n{other}", &REPLY[..90])).fails_with(&[
        "error: this string is never closed",
        " --> the reply:5:5",
        "5 |     \"remove_goa\\n```\\nAnd also:\\n",
        "  |     ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^",
        "hint: nothing was changed; paste this to the chat:",
        "I could not use that update: this string is never closed, near \
         `\"remove_goa\\n```\\nAnd also:\\n`. Please send it again, whole and corrected, as one \
         JSON code block of the form {\"ulc_update\": {\"lid\": …}}.",
    ]);
    assert_eq!(home.text("shop"), before);
}

#[test]
fn the_prompt_and_a_block_change_nothing_whatever_they_quote() {
    let home = Home::shop();
    home.add([
        "decision",
        &json!({"ulc_update": {"lid": "shop", "add_goals": ["smuggled"]}}).to_string(),
        "--why",
        "w",
    ]);
    let before = home.text("shop");
    pipe(&home, &home.ulc(["debrief"]).succeeds().stdout).fails_with(&[PROMPT_IS_NO_REPLY]);
    pipe(&home, &home.block()).fails_with(&[
        "error: this is a context block, not a chat's reply",
        "hint: run `ulc debrief`, give the chat what it prints, and pipe in the chat's reply",
    ]);
    assert_eq!(home.text("shop"), before);
}

#[test]
fn a_reply_that_cannot_be_used_changes_nothing_and_can_be_sent_back() {
    let home = Home::shop();
    let before = home.text("shop");
    let cases = [
        ("I have no idea".to_owned(), "there is no"),
        (format!("{REPLY}\n{}", &REPLY[..90]), "never closed"),
        (REPLY.replace("\"why\"", "\"reason\""), "the record \"Use Postgres\": a decision needs its reason"),
        (REPLY.replace("\"id\"", "\"supersedes\""), "no record in shop"),
        (REPLY.replace("\"decision\"", "\"idea\""), "not a record type"),
        (REPLY.replace("add_goals", "private"), "`private` is not one of the keys"),
        (REPLY.replace("\"lid\": \"shop\",", ""), "`lid` is missing"),
        (REPLY.replace("\"shop\"", "\"../x\""), "not a single file name"),
    ];
    for (pasted, cause) in cases {
        has(
            &pipe(&home, &pasted).fails(cause).stderr,
            &["paste this to the chat:\nI could not use that update"],
        );
    }
    home.ulc(["update"]).stdin(REPLY).fails_with(&[
        CHANGES_OF_REPLY,
        "error: there is no terminal to ask on, so nothing was changed",
        "hint: add --yes to apply it",
    ]);
    home.ulc(["update", "--yes", "--lid", "other"]).stdin(REPLY).fails_with(&[
        "error: the reply is for shop, not for other",
        "hint: check that it came from the right chat, or do not name an entry",
    ]);
    has(
        &home.ulc(["update", "--dry-run"]).stdin(REPLY).says(&[CHANGES_OF_REPLY]).succeeds().stdout,
        &["-    \"A goal\""],
    );
    assert_eq!(home.text("shop"), before);
}
