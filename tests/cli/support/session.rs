//! An agent's session, as its hooks see it.

use super::*;

pub struct Session<'a> {
    home: &'a Home,
    agent: &'a str,
    id: &'a str,
    variables: Vec<(&'a str, &'a str)>,
}

impl<'a> Session<'a> {
    /// In the folder `project`.
    pub fn start(home: &'a Home, agent: &'a str, id: &'a str) -> Self {
        let session = Session { home, agent, id, variables: Vec::new() };
        session.hook("start", json!({"source": "startup"}));
        session
    }

    pub fn with_variable(mut self, name: &'a str, value: &'a str) -> Self {
        self.variables.push((name, value));
        self
    }

    /// What the hook prints, given `input` besides the session and its transcript.
    pub fn hook(&self, event: &str, input: Value) -> String {
        let keys = if self.agent == "copilot" {
            ["sessionId", "transcriptPath"]
        } else {
            ["session_id", "transcript_path"]
        };
        let input = with(with(input, keys[0], json!(self.id)), keys[1], json!(self.transcript()));
        let args =
            if event == "start" { ["wake", "--hook", self.agent] } else { ["hook", self.agent, event] };
        let run = self.variables.iter().fold(self.home.ulc(args), |run, (name, value)| run.env(name, value));
        run.within(self.home, "project").stdin(input.to_string()).succeeds().stdout
    }

    /// Ends a turn.
    pub fn says(&self, answer: &str) -> String {
        self.hook("stop", json!({"last_assistant_message": answer}))
    }

    pub fn records(&self, kind: &str, text: &str) {
        self.home
            .ulc(["add", kind, text, "--session", self.id])
            .within(self.home, "project")
            .may_say(&["a handoff with no next step"])
            .succeeds();
    }

    pub fn append_to_transcript(&self, line: Value) {
        let before = std::fs::read_to_string(self.transcript()).unwrap_or_default();
        std::fs::write(self.transcript(), format!("{before}{line}\n")).unwrap();
    }

    fn transcript(&self) -> PathBuf {
        self.home.path(&format!("{}.jsonl", self.id))
    }
}
