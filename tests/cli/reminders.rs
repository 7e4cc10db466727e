//! The reminder to record, from the hook that follows each turn.

use crate::support::*;

const AGENTS: [&str; 4] = ["claude-code", "codex", "gemini", "copilot"];

fn commit(home: &Home) {
    home.git("project", &["commit", "--quiet", "--allow-empty", "--message", "Work"]);
}

fn ends_the_reminders_turn(session: &Session) {
    assert_eq!(session.hook("stop", json!({"stop_hook_active": true})), "");
}

#[test]
fn it_comes_once_after_a_commit_in_the_shape_that_each_agent_reads() {
    for agent in AGENTS {
        let home = Home::shop().with_project();
        let session = Session::start(&home, agent, "s");
        assert_eq!(session.says("One"), "");
        commit(&home);
        let output: Value = serde_json::from_str(&session.says("Two")).unwrap();
        let text = output.pointer("/hookSpecificOutput/additionalContext").unwrap_or(&output["reason"]);
        has(text.as_str().unwrap(), &["a commit", "handoff", "decisions", "no longer holds", "ledger_add"]);
        let shape = match agent {
            "claude-code" => {
                json!({"hookSpecificOutput": {"hookEventName": "Stop", "additionalContext": text}})
            }
            _ => json!({"decision": "block", "reason": text}),
        };
        assert_eq!(output, shape);
        // Not even a commit that the reminder led to starts it again.
        commit(&home);
        ends_the_reminders_turn(&session);
        assert_eq!(session.says("Three"), "");
        commit(&home);
        assert_ne!(session.says("Four"), "");
    }
}

#[test]
fn it_comes_after_eight_turns_in_which_this_session_recorded_nothing() {
    let home = Home::shop().with_project();
    let (session, other) = (Session::start(&home, "codex", "s"), Session::start(&home, "codex", "other"));
    let is_silent_for = |turns: usize| (0..turns).all(|_| session.says("Words").is_empty());
    assert!(is_silent_for(7));
    session.records("progress", "Cart");
    assert!(is_silent_for(8));
    other.records("progress", "Another's work");
    home.add(["fact", "The person's own"]);
    has(&session.says("Words"), &["Several turns"]);
    ends_the_reminders_turn(&session);
    assert!(is_silent_for(7) && !is_silent_for(1));
}

#[test]
fn only_a_commit_after_the_last_record_counts() {
    let home = Home::shop().with_project();
    commit(&home);
    let session = Session::start(&home, "claude-code", "s");
    home.git("project", &["checkout", "--quiet", "-b", "commit-messages"]);
    assert_eq!(session.says("A checkout is no work"), "");
    commit(&home);
    session.records("progress", "After the commit");
    assert_eq!(session.says("Recorded"), "");
    commit(&home);
    session.hook("start", json!({"source": "resume"}));
    assert_eq!(session.says("That one was made while it was closed"), "");
    session.records("progress", "Before the commit");
    commit(&home);
    assert_ne!(session.says("Committed"), "");
    ends_the_reminders_turn(&session);
    home.git("project", &["cherry-pick", "--allow-empty", "HEAD~1"]);
    assert_ne!(session.says("Picked"), "");
}

#[test]
fn gemini_is_not_asked_again_though_it_does_not_say_whose_turn_it_was() {
    let home = Home::shop().with_project();
    let session = Session::start(&home, "gemini", "s");
    let stop = |answer: &str| {
        session.hook("stop", json!({"prompt": "Go", "prompt_response": answer, "stop_hook_active": false}))
    };
    commit(&home);
    assert_ne!(stop("The real answer"), "");
    commit(&home);
    assert_eq!(stop("The real answer\nNothing to record"), "");
    lacks(&home.block(), &["Nothing to record"]);
}

#[test]
fn it_never_comes_in_a_headless_run_or_while_planning() {
    let home = Home::shop().with_project();
    let claude = Session::start(&home, "claude-code", "a").with_variable("CLAUDE_CODE_SESSION_ATTENDED", "0");
    let (codex, gemini) = (Session::start(&home, "codex", "b"), Session::start(&home, "gemini", "c"));
    let planning = Session::start(&home, "claude-code", "d");
    codex.append_to_transcript(json!({"type": "session_meta", "payload": {"source": "exec"}}));
    commit(&home);
    assert_eq!(claude.says("Words") + &codex.says("Words"), "");
    assert_eq!(gemini.hook("stop", json!({"prompt": "<hook_context>The block</hook_context>\n\nGo"})), "");
    assert_eq!(planning.hook("stop", json!({"permission_mode": "plan"})), "");
    // The same session, resumed on screen.
    codex.append_to_transcript(json!({"payload": {"turn_attribution": {"turn_trigger": "user"}}}));
    assert_ne!(codex.says("Words"), "");
}

#[test]
fn claude_codes_hook_leaves_a_copilot_session_to_copilots() {
    let home = Home::shop().with_project();
    let own = Session::start(&home, "copilot", "s").with_variable("COPILOT_CLI", "1");
    let borrowed = Session::start(&home, "claude-code", "s").with_variable("COPILOT_CLI", "1");
    commit(&home);
    assert_eq!(borrowed.says("Words"), "");
    assert_ne!(own.says("Words"), "");
}

#[test]
fn with_nowhere_to_keep_its_state_it_does_not_ask() {
    let home = Home::shop().with_project();
    home.write(".ulc/sessions", "not a folder");
    let session = Session::start(&home, "codex", "s");
    commit(&home);
    assert!((0..10).all(|_| session.says("Words").is_empty()));
}

#[test]
fn without_the_tools_it_names_the_shell_form() {
    let home = Home::shop().with_project();
    Session::start(&home, "codex", "s");
    commit(&home);
    let input = json!({"session_id": "s", "transcript_path": "none"}).to_string();
    let run = home.ulc(["hook", "codex", "stop", "--tools", "read"]).within(&home, "project").stdin(input);
    let reason = run.json()["reason"].to_string();
    assert!(reason.contains("ulc add --from -") && !reason.contains("ledger_add"));
}
