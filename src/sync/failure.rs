//! Telling the user why git failed, in git's own words, and what to do about that reason.

use std::process::Output;

use crate::text::{self, Redactor};
use crate::{Command, Problem, hint};

/// A reason for which git fails, and the way out.
struct Remedy {
    /// What git, ssh or a host prints for this reason, in lower case. Any one of them is enough.
    signs: &'static [&'static str],
    advice: &'static str,
    /// The ulc command to run after following the advice.
    command: &'static str,
}

/// The first row that fits is used. A hook may print anything, so its row is at the top.
/// "Permission denied" is also how ssh refuses a key, so the row for files is at the bottom.
const REMEDIES: &[Remedy] = &[
    Remedy {
        signs: &["hook declined", "protected branch", "repository rule violations"],
        advice: "do what the remote asks, or have its owner allow this push",
        command: "sync",
    },
    Remedy {
        signs: &["host key verification failed"],
        advice: "connect to the host with ssh, and trust its key only if the fingerprint is the one that it publishes",
        command: "sync",
    },
    Remedy {
        signs: &[
            "permission denied (",
            "authentication fail",
            "could not read username",
            "could not read password",
            "access denied",
            " denied to ",
            "marked as read only",
            "returned error: 401",
            "returned error: 403",
        ],
        advice: "give git an ssh key or a token that may read and write the repository",
        command: "sync",
    },
    Remedy {
        signs: &[
            "does not appear to be a git repository",
            "repository not found",
            "/' not found",
            "could not be found",
            "returned error: 404",
        ],
        advice: "check the address, and that the repository exists and you may read it",
        command: "sync --remote URL",
    },
    Remedy {
        signs: &[
            "could not resolve",
            "connect to host",
            "failed to connect",
            "unable to connect",
            "unable to look up",
            "connection reset",
            "timed out",
        ],
        advice: "check that you are online and that the host's name is right",
        command: "sync",
    },
    Remedy {
        signs: &["no space left", "out of diskspace", "quota exceeded"],
        advice: "free some space on the disk that is full",
        command: "sync",
    },
    Remedy {
        signs: &[
            "permission denied",
            "insufficient permission",
            "read-only file system",
            "unable to create temporary object directory",
        ],
        advice: "make sure that you may write to the ledger's .git folder and to the remote",
        command: "sync",
    },
];

const FOR_ANY_OTHER_REASON: Remedy =
    Remedy { signs: &[], advice: "fix the problem that git reports", command: "sync" };

/// The beginnings of lines that are the same whatever went wrong, or that advise on running git by hand.
const ROUTINE_LINES: [&str; 7] = [
    "fatal: Could not read from remote repository",
    "Please make sure you have the correct access rights",
    "and the repository exists",
    "error: failed to push some refs",
    "Warning: Permanently added",
    "To ",
    "hint:",
];

/// Of a long report, this many lines are quoted from its start and as many from its end, where the verdict is.
const LINES_AT_EACH_END: usize = 3;
const LINE_BYTES: usize = 300;

/// The error for a run of `git subcommand` that failed with `output`.
pub fn explain(subcommand: &str, output: &Output) -> Problem {
    let what_failed = match subcommand {
        "fetch" => "cannot fetch from the remote".to_owned(),
        "push" => "cannot push to the remote".to_owned(),
        _ => format!("git {subcommand} failed"),
    };
    let stderr = String::from_utf8_lossy(&output.stderr);
    // Before the text is cut into lines, since a credential such as a private key may span several.
    let stderr = text::redacted(&stderr);
    let lines = telling_lines(&stderr);
    let reason =
        if lines.is_empty() { format!("git gave no reason ({})", output.status) } else { quoted(&lines) };
    let remedy = remedy_for(&lines);
    let hint = hint!["your entries are safe; ", remedy.advice, ", then run: ", Command::new(remedy.command)];
    Problem::new(format!("{what_failed}: {reason}")).hint(hint)
}

fn telling_lines(stderr: &str) -> Vec<&str> {
    let mut lines = Vec::new();
    for line in stderr.split(['\n', '\r']).map(str::trim) {
        // Hosts frame their messages in blank lines and rules.
        let has_words = line.trim_prefix("remote:").contains(char::is_alphanumeric);
        let is_routine = ROUTINE_LINES.iter().any(|start| line.starts_with(start));
        if has_words && !is_routine {
            lines.push(line.trim_prefix("fatal: ").trim_prefix("error: ").trim_prefix("! ").trim_suffix('.'));
        }
    }
    lines
}

fn remedy_for(lines: &[&str]) -> &'static Remedy {
    let report = lines.join("\n").to_lowercase();
    let fitting = REMEDIES.iter().find(|remedy| remedy.signs.iter().any(|sign| report.contains(sign)));
    fitting.unwrap_or(&FOR_ANY_OTHER_REASON)
}

/// `lines` as one line that is safe to show.
fn quoted(lines: &[&str]) -> String {
    let mut shown = lines.to_vec();
    if lines.len() > 2 * LINES_AT_EACH_END {
        shown.splice(LINES_AT_EACH_END..lines.len() - LINES_AT_EACH_END, ["…"]);
    }
    let mut cleaned = Vec::new();
    for line in shown {
        let words: Vec<_> = line.split_whitespace().map(without_login).collect();
        cleaned.push(Redactor::default().one_line(&words.join(" "), LINE_BYTES, "git"));
    }
    cleaned.join("; ")
}

/// `word` with the login of any URL in it redacted. The redactor leaves a user name that looks ordinary,
/// but in the address of a remote, that is where a token goes. Only for ssh is it just a name.
fn without_login(word: &str) -> String {
    if let Some((scheme, rest)) = word.split_once("://")
        && let Some((login, host_and_path)) = rest.rsplit_once('@')
    {
        let has_password = login.contains(':');
        let at_sign_is_in_path = login.contains('/');
        if has_password || !(at_sign_is_in_path || scheme.ends_with("ssh")) {
            return format!("{scheme}://{}@{host_and_path}", text::REDACTED);
        }
    }
    word.to_owned()
}
