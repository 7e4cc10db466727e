//! `ulc mcp`, spoken to directly. `outside` has the official client.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

use tempfile::NamedTempFile;

use crate::support::*;

pub struct Client {
    server: Child,
    answers: BufReader<ChildStdout>,
    /// A file, since a pipe that no one reads could fill up and stop the server.
    stderr: NamedTempFile,
    expected: Expected,
}

impl Client {
    pub fn start(home: &Home, dir: &str, flags: &[&str]) -> Self {
        Client::called("tester", home.ulc([&["mcp"], flags].concat()).within(home, dir))
    }

    pub fn called(name: &str, mut run: Run) -> Self {
        let stderr = NamedTempFile::new().unwrap();
        let mut server = run
            .command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(stderr.reopen().unwrap())
            .spawn()
            .unwrap();
        let answers = BufReader::new(server.stdout.take().unwrap());
        let mut client = Client { server, answers, stderr, expected: run.expected };
        client.request("initialize", json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": name, "version": "1"}}));
        client.send(json!({"jsonrpc": "2.0", "method": "notifications/initialized"}));
        client
    }

    fn send(&mut self, message: Value) {
        writeln!(self.server.stdin.as_mut().unwrap(), "{message}").unwrap();
    }

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}));
        let mut line = String::new();
        self.answers.read_line(&mut line).unwrap();
        serde_json::from_str(&line).unwrap()
    }

    pub fn call(&mut self, tool: &str, arguments: Value) -> Result<String, String> {
        let result = &self.request("tools/call", json!({"name": tool, "arguments": arguments}))["result"];
        let text = result["content"][0]["text"].as_str().unwrap().to_owned();
        assert!(text.len() <= 20_000 && result.get("structuredContent").is_none());
        if result["isError"] == true { Err(text) } else { Ok(text) }
    }

    /// All that the read tools say when asked every way about `lid`.
    fn pry(&mut self, lid: &str, record_id: &str) -> String {
        let mut said = String::new();
        for mut arguments in [json!({}), json!({"lid": lid}), json!({"lid": format!("../ledger/{lid}")})] {
            said += &format!(
                "{:?}{:?}",
                self.call("ledger_resume", arguments.clone()),
                self.call("ledger_list", arguments.clone())
            );
            said +=
                &format!("{:?}", self.call("ledger_list", with(arguments.clone(), "entries", json!(true))));
            said +=
                &format!("{:?}", self.call("ledger_recall", with(arguments.clone(), "query", json!("plan"))));
            arguments["id"] = json!(record_id);
            said += &format!("{:?}", self.call("ledger_show", arguments));
        }
        said
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let status = self.server.wait().unwrap();
        // A second panic would abort every test.
        if !std::thread::panicking() {
            assert!(status.success());
            self.expected.check(&std::fs::read_to_string(&self.stderr).unwrap(), "the MCP server");
        }
    }
}

fn three_entries() -> Home {
    let home = Home::shop_with(
        json!({"private": true, "log": [record(1, "decision", &format!("own plan {}", made_up_token()))]}),
    )
    .with_project();
    home.put("open", json!({"log": [record(2, "decision", "neighbour's plan")]}));
    home.put(
        "diary",
        json!({"private": true, "summary": "hidden", "log": [record(3, "decision", "hidden plan")]}),
    );
    home.put_text("torn", "{\"private\": true, \"hidden\": 1, \"hidden\": 2}");
    home
}

#[test]
fn by_default_no_tool_changes_a_byte_or_reaches_another_entry() {
    let home = three_entries();
    home.may_say(&["redacted what looks like a credential"]);
    let before = home.files("");
    let mut client = Client::start(&home, "project", &[]);
    let tools = client.request("tools/list", json!({}))["result"]["tools"].clone();
    assert_eq!(column(&tools, "name"), ["ledger_resume", "ledger_recall", "ledger_list", "ledger_show"]);
    assert!(
        tools.as_array().unwrap().iter().all(|tool| tool["annotations"]["readOnlyHint"] == true
            && tool["annotations"]["openWorldHint"] == false)
    );
    assert_eq!(
        client.request(
            "tools/call",
            json!({"name": "ledger_add", "arguments": {"type": "progress", "text": "x"}})
        )["error"]["code"],
        -32602
    );
    let said = client.pry("open", "0002") + &client.pry("shop", "0001");
    has(&said, &["own plan [redacted]"]);
    lacks(&said, &["neighbour", "hidden", "ghp_"]);
    assert_eq!(home.files(""), before);
}

#[test]
fn with_all_no_tool_reaches_another_private_entry() {
    let home = three_entries();
    home.may_say(&["redacted what looks like a credential"]);
    let mut client = Client::start(&home, "project", &["--all", "--allow-write"]);
    let said = client.pry("diary", "0003") + &client.pry("torn", "0003") + &client.pry("open", "0002");
    has(&said, &["own plan", "neighbour's plan", "1 entry could not be read"]);
    lacks(&said, &["hidden", "DIARY", "torn.json"]);
    for stray in [("lid", "diary"), ("lid", "open"), ("supercedes", "0001")] {
        client
            .call("ledger_add", with(json!({"type": "progress", "text": "x"}), stray.0, json!(stray.1)))
            .unwrap_err();
    }
}

#[test]
fn an_unbound_server_serves_nothing_until_it_is_bound() {
    let home = Home::shop();
    let mut client = Client::start(&home, "elsewhere", &[]);
    is_exactly(
        &client.call("ledger_resume", json!({})).unwrap_err(),
        &["no entry is bound to this project", "hint: ask the user to run `ulc use LID` in it"],
    );
    home.ulc(["use", "shop"]).within(&home, "elsewhere").succeeds();
    home.add(["decision", "Made while it ran", "--why", "w"]);
    has(&client.call("ledger_resume", json!({})).unwrap(), &["Made while it ran"]);
}

#[test]
fn ledger_add_appends_with_the_checks_of_add() {
    let home = Home::shop();
    let mut client = Client::start(&home, "", &["--lid", "shop", "--allow-write"]);
    is_exactly(
        &client.call("ledger_add", json!({"type": "decision", "text": "x"})).unwrap_err(),
        &["a decision needs its reason", "hint: add --why \"The reason\", or in JSON a \"why\""],
    );
    let id = client
        .call("ledger_add", json!({"type": "decision", "text": "x", "why": "y", "at": "2000-01-01"}))
        .unwrap();
    let entry = home.entry("shop");
    assert_eq!(
        entry["log"],
        json!([{"id": id, "at": entry["modified_at"], "type": "decision", "text": "x", "why": "y", "agent": "tester"}])
    );
    let carried_out = json!({"type": "done", "text": "Carried out", "resolves": [id]});
    is_exactly(
        &client.call("ledger_add", carried_out).unwrap_err(),
        &["`resolves` is for blockers, alerts and questions, but <id> is a decision; leave it out, \
            or use `supersedes` if it no longer holds"],
    );

    home.ulc(["update", "--add-constraint", "No cards", "--add-note", "Cart is next"]).succeeds();
    let ending = |link: &str, item: &str| with(json!({"type": "done", "text": "t"}), link, json!([item]));
    for (link, item) in [("resolves", "No cards"), ("supersedes", "A goal")] {
        has(&client.call("ledger_add", ending(link, item)).unwrap_err(), &["an agent may not drop"]);
    }
    for (link, item) in [("resolves", "A goal"), ("supersedes", "Cart is next")] {
        client.call("ledger_add", ending(link, item)).unwrap();
        lacks(&home.block(), &[item]);
    }
}

#[test]
fn the_tool_list_is_small() {
    let home = Home::shop();
    let list = Client::start(&home, "", &["--allow-write"]).request("tools/list", json!({}));
    assert_eq!(list["result"]["tools"].as_array().unwrap().len(), 6);
    assert!(list.to_string().len() <= 4_000, "{}", list.to_string().len());
}

#[test]
fn bad_arguments_are_tool_errors() {
    let home = Home::shop();
    let mut client = Client::start(&home, "", &["--lid", "shop"]);
    let cases = [
        ("ledger_recall", json!({}), "missing field `query`"),
        ("ledger_recall", json!({"query": 7}), "invalid type"),
        ("ledger_list", json!({"limit": -1}), "invalid value"),
        ("ledger_list", json!({"since": "soon"}), "not a date"),
        ("ledger_list", json!({"typo": "x"}), "there is no `typo`"),
        ("ledger_show", json!({"id": "nope"}), "no record"),
    ];
    for (tool, arguments, cause) in cases {
        has(&client.call(tool, arguments).unwrap_err(), &[cause]);
    }
}

#[test]
fn paging_reaches_everything_within_the_size_bound() {
    let mut log: Vec<_> =
        (0..120).map(|at| record(at, "progress", &format!("step ({at}) {}", "🎉".repeat(500)))).collect();
    log.push(record(200, "status", &"§".repeat(30_000)));
    let home = Home::shop_with(json!({"log": log, "constraints": vec!["x".repeat(999); 99]}));
    home.may_say(&["alone are over the budget"]);
    let mut client = Client::start(&home, "", &["--lid", "shop"]);
    has(&client.call("ledger_resume", json!({})).unwrap(), &["[CONTEXT_BLOCK_END]"]);
    let mut all_pages = |tool: &str, arguments: Value| {
        let (mut all, mut offset) = (String::new(), Some(0));
        while let Some(from) = offset {
            let page = client.call(tool, with(arguments.clone(), "offset", json!(from))).unwrap();
            offset = page
                .rsplit_once("offset=")
                .map(|(_, rest)| rest.trim_end_matches(['.', '\n']).parse::<usize>().unwrap());
            all += &page;
        }
        all
    };
    for all in [
        all_pages("ledger_list", json!({"limit": 50})),
        all_pages("ledger_recall", json!({"query": "step", "limit": 50})),
    ] {
        (0..120).for_each(|at| assert_eq!(all.matches(&format!("step ({at})")).count(), 1));
    }
    assert_eq!(all_pages("ledger_show", json!({"id": "0200"})).matches('§').count(), 30_000);
}

#[test]
fn an_unknown_method_before_the_handshake_is_not_found() {
    let lines = [
        json!({"jsonrpc": "2.0", "id": 0, "result": {}}),
        json!({"jsonrpc": "2.0", "id": 1, "method": "no/such"}),
    ];
    assert_eq!(
        Home::shop().ulc(["mcp"]).stdin(lines.map(|line| format!("{line}\n")).concat()).json()["error"]["code"],
        -32601
    );
}
