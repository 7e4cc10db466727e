//! Just enough of an MCP client to time a call to a server that is already running.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::measure::Home;

pub struct Client {
    server: Child,
    answers: BufReader<ChildStdout>,
}

impl Client {
    pub fn start(home: &Home) -> Self {
        let mut server =
            home.ulc(&["mcp", "--allow-write"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        Client { answers: BufReader::new(server.stdout.take().unwrap()), server }
    }

    pub fn call(&mut self, tool: &str, arguments: &Value) -> Duration {
        let meta = json!({"io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {}});
        let request = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": tool, "arguments": arguments, "_meta": meta}});
        let (line, mut answer, start) = (format!("{request}\n"), String::new(), Instant::now());
        self.server.stdin.as_mut().unwrap().write_all(line.as_bytes()).unwrap();
        self.answers.read_line(&mut answer).unwrap();
        let elapsed = start.elapsed();
        assert!(answer.contains("\"content\"") && !answer.contains("\"isError\":true"), "{answer}");
        elapsed
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.server.wait().unwrap();
    }
}
