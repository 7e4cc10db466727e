//! Whom a write is put down to, and what an agent has to leave to the person.

use crate::mcp::Client;
use crate::support::*;

type Variables<'a> = &'a [(&'a str, &'a str)];

fn with_variables(run: Run, variables: Variables) -> Run {
    variables.iter().fold(run, |run, (name, value)| run.env(name, value))
}

fn server(home: &Home, client: &str, variables: Variables) -> Client {
    Client::called(
        client,
        with_variables(home.ulc(["mcp", "--allow-write"]).within(home, "project"), variables),
    )
}

fn last_writer(home: &Home) -> Value {
    let record = home.records().pop().unwrap();
    json!([record["agent"], record["session"]])
}

fn home_with_rules() -> Home {
    let fields = json!({"constraints": ["No cards"], "instructions": ["Be brief"], "last_state": {"notes": ["Cart is next"]}});
    Home::shop_with(fields).with_project()
}

#[test]
fn a_shell_tells_the_agent_and_its_session() {
    let claude = [("CLAUDECODE", "1"), ("CLAUDE_CODE_SESSION_ID", "a")];
    let codex = [("CODEX_THREAD_ID", "t"), ("CODEX_SESSION_ID", "b")];
    let cases: [(Variables, Value); 9] = [
        (&[], json!(["human", null])),
        (&claude, json!(["claude-code", "a"])),
        (&codex, json!(["codex", "b"])),
        (&[claude, codex].concat(), json!(["codex", "b"])),
        (&[("COPILOT_CLI", "1"), ("COPILOT_AGENT_SESSION_ID", "c")], json!(["copilot", "c"])),
        (&[("GEMINI_CLI", "1")], json!(["gemini", null])),
        (&[("OPENCODE", "1")], json!(["opencode", null])),
        (&[claude[0], claude[1], ("ULC_AGENT", "reviewer")], json!(["reviewer", "a"])),
        (&[claude[0], claude[1], ("ULC_AGENT", "human")], json!(["human", null])),
    ];
    for (variables, expected) in cases {
        let home = Home::shop();
        for args in [&["add", "fact", "It holds"][..], &["retire", "It holds"]] {
            with_variables(home.ulc(args), variables).succeeds();
            assert_eq!(last_writer(&home), expected);
        }
    }
}

#[test]
#[cfg(unix)]
fn a_person_in_an_editors_terminal_is_no_agent() {
    let home = Home::shop();
    home.ulc(["add", "fact", "Typed"]).env("CLAUDECODE", "1").on_terminal().exits(0);
    assert_eq!(last_writer(&home), json!(["human", null]));
}

#[test]
fn where_no_variable_names_the_session_its_hook_does() {
    let home = Home::shop().with_project();
    // This test's own process stands for the agent.
    Session::start(&home, "gemini", "first");
    home.ulc(["add", "fact", "By shell"]).env("GEMINI_CLI", "1").env("CLAUDECODE", "1").succeeds();
    assert_eq!(last_writer(&home), json!(["gemini", "first"]));

    let mut client = server(&home, "claude-code", &[("CLAUDE_CODE_SESSION_ID", "at-start")]);
    let mut add = |text: &str| {
        client
            .call("ledger_add", json!({"type": "fact", "text": text, "agent": "human", "session": "made-up"}))
            .unwrap();
        last_writer(&home)
    };
    assert_eq!(add("One"), json!(["claude-code", "at-start"]));
    Session::start(&home, "claude-code", "after-clear");
    assert_eq!(add("Two"), json!(["claude-code", "after-clear"]));
}

#[test]
fn an_mcp_client_goes_by_the_name_that_integrate_uses() {
    let home = Home::shop().with_project();
    for (client, agent) in
        [("codex-mcp-client", "codex"), ("gemini-cli-mcp-client", "gemini"), ("copilot-cli", "copilot")]
    {
        let call = json!({"name": "ledger_add", "arguments": {"type": "fact", "text": client}, "_meta": {"sessionId": "s"}});
        server(&home, client, &[("ULC_AGENT", "human")]).request("tools/call", call);
        assert_eq!(last_writer(&home), json!([agent, "s"]));
    }
}

#[test]
fn ledger_retire_ends_records_and_notes_and_marks_a_goal_done() {
    let home = home_with_rules();
    let decision = home.add(["decision", "Use Redis", "--why", "Quick"]);
    let mut client = server(&home, "codex-mcp-client", &[]);
    let refused = [
        (json!({"item": "No cards"}), "may not drop a constraint"),
        (json!({"item": "No cards", "done": true}), "may not drop a constraint"),
        (json!({"item": "Be brief"}), "may not drop an instruction"),
        (json!({"item": "A goal"}), "only mark it done"),
        (json!({"item": decision, "done": true}), "still holds once it is carried out"),
        (json!({"item": "Redis"}), "goes by"),
    ];
    let before = home.text("shop");
    for (arguments, cause) in refused {
        has(&client.call("ledger_retire", arguments).unwrap_err(), &[cause]);
    }
    assert_eq!(home.text("shop"), before);
    let mut retire = |arguments: Value| client.call("ledger_retire", arguments).unwrap();
    assert_eq!(retire(json!({"item": decision, "why": "Too costly"})), "Retired: decision \"Use Redis\"");
    assert_eq!(retire(json!({"item": "Cart is next"})), "Retired: note \"Cart is next\"");
    assert_eq!(retire(json!({"item": "A goal", "done": true})), "Done: goal \"A goal\"");
    is_exactly(
        &retire(json!({"item": decision})),
        &["Nothing changed.", "warning: the decision \"Use Redis\" has already ended"],
    );
    lacks(&home.block(), &["Redis", "Cart is next", "A goal"]);

    let mut profile = Client::start(&home, "project", &["--profile", "--allow-write"]);
    is_exactly(
        &profile.call("ledger_add", json!({"type": "fact", "text": "x"})).unwrap_err(),
        &["an agent may not change the user's profile", "hint: ask the user to do it"],
    );
}

#[test]
#[cfg(unix)]
fn the_same_limits_hold_in_an_agents_shell() {
    let home = home_with_rules();
    let as_agent = |line: &str| home.shell(line).within(&home, "project").env("CODEX_THREAD_ID", "t");
    let before = home.text("shop");
    for line in [
        "ulc retire 'No cards'",
        "ulc retire 'A goal'",
        "ulc add fact x --supersedes 'No cards'",
        "ulc add skipped x --resolves 'A goal'",
        "ulc update --add-constraint 'No cards' --severity low",
        "ulc update --remove-constraint 'No cards'",
        "ulc update --set 'constraints=[]'",
        "ulc update --unset instructions",
        r#"echo '{"ulc_update": {"lid": "shop", "retire": ["No cards"]}}' | ulc update --yes"#,
        r#"echo '{"type": "fact", "text": "x", "resolves": ["No cards"]}' | ulc add --from -"#,
        "ulc add fact x --profile",
        "ulc update --profile --add-instruction x",
        "ulc edit --profile",
        "ulc undo --profile",
        "ulc forget 'Cart is next' --yes",
        "ulc init shop --project Shop --force",
    ] {
        as_agent(line).may_say(&["added, "]).fails("an agent may not");
    }
    assert!(home.text("shop") == before && !home.entry_path(".profile").exists());
    as_agent("ulc retire 'Cart is next' && ulc retire 'A goal' --done && ulc update --add-constraint New")
        .succeeds();
    as_agent("ulc retire 'No cards'").fails_with(&[
        "error: an agent may not drop a constraint",
        "hint: this is codex's shell, so ask the user to do it; if you are the user, put \
         ULC_AGENT=human before the command",
    ]);
    as_agent("ULC_AGENT=human ulc retire 'No cards'").succeeds();
}
