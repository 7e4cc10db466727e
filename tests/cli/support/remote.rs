//! A bare repository on disk, and machines that sync through it.

use super::Home;

pub struct Remote(pub Home);

impl Remote {
    pub fn new() -> Self {
        let remote = Remote(Home::new());
        remote.0.git("", &["init", "--bare", "remote.git"]);
        remote
    }

    pub fn url(&self) -> String {
        self.0.path("remote.git").display().to_string()
    }

    pub fn join(&self, machine: Home) -> Home {
        machine.ulc(["sync", "--remote", &self.url()]).succeeds();
        machine
    }
}

pub fn two_machines() -> (Remote, Home, Home) {
    let remote = Remote::new();
    let (a, b) = (remote.join(Home::shop()), remote.join(Home::new()));
    (remote, a, b)
}

/// Syncs each in turn, and returns what they warned of.
pub fn sync(machines: &[&Home]) -> String {
    let run =
        |machine: &Home| machine.ulc(["sync"]).may_say(&["that the other side forgot", "Merge conflict"]);
    machines.iter().map(|machine| run(machine).succeeds().stderr).collect()
}
