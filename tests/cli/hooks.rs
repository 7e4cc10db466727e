//! `wake --hook`.

use std::process::Stdio;

use crate::support::*;

fn nested(context: &str) -> Value {
    json!({"hookEventName": "SessionStart", "additionalContext": context})
}

/// The context that an agent gets, after checking that the output has its shape and no more.
pub fn context_for(home: &Home, agent: &str) -> String {
    let output = home
        .ulc(["wake", "--hook", agent])
        .within(home, "project")
        .may_say(&["leaves out", "over the budget"])
        .json();
    let context = output
        .pointer("/hookSpecificOutput/additionalContext")
        .unwrap_or(&output["additional_context"])
        .as_str()
        .unwrap();
    let shape = match agent {
        "cursor" => json!({"additional_context": context}),
        "copilot" => json!({"additionalContext": context, "hookSpecificOutput": nested(context)}),
        _ => json!({"hookSpecificOutput": nested(context)}),
    };
    assert_eq!(output, shape);
    context.to_owned()
}

const CAPS: [(&str, usize); 5] =
    [("claude-code", 10_000), ("copilot", 10_000), ("codex", 8_000), ("gemini", 8_000), ("cursor", 8_000)];

#[test]
fn each_hook_has_its_shape_and_keeps_its_cap_on_an_entry_far_over_it() {
    let log: Vec<_> = (0..500).map(|at| record(at, "decision", &"🎉".repeat(30))).collect();
    let mut constraints: Vec<_> = (0..300).map(|at| json!(format!("{at} {}", "🚫".repeat(200)))).collect();
    constraints.push(json!({"text": "The vital one", "severity": "critical"}));
    let entries = [
        json!({"log": log, "wake": {"budget": 0}, "constraints": "The vital one"}),
        json!({"log": log, "constraints": constraints, "summary": "😀".repeat(9_000)}),
    ];
    for fields in entries {
        let home = Home::shop_with(fields).with_project();
        for (agent, cap) in CAPS {
            let context = context_for(&home, agent);
            assert!(
                (cap / 2..=cap).contains(&context.len()) && context.ends_with("[CONTEXT_BLOCK_END]\n"),
                "{agent}"
            );
            has(&context, &["The vital one", "A goal", "Left out: "]);
        }
    }
}

#[test]
fn a_hook_speaks_only_for_a_bound_directory() {
    let home = Home::shop().with_project();
    let hook = || home.ulc(["wake", "--hook", "claude-code"]).within(&home, "elsewhere");
    let output = hook().succeeds();
    assert_eq!(output.stdout + &output.stderr, "");
    has(&hook().env("CLAUDE_PROJECT_DIR", home.path("project")).succeeds().stdout, &["A goal"]);
}

#[test]
fn a_broken_entry_is_said_in_the_output_with_exit_0() {
    let home = Home::shop().with_project();
    home.put_text("shop", format!("{{\"a\": \"{}\" oops", made_up_token()));
    for (agent, _) in CAPS {
        let context = context_for(&home, agent);
        assert!(context.contains("could not be read") && !context.contains("ghp_"));
    }
}

#[test]
fn a_hook_does_not_wait_for_stdin() {
    let home = Home::shop();
    let mut child = home
        .ulc(["wake", "shop", "--hook", "gemini"])
        .command
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    let _held_open = child.stdin.take();
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_resumed_conversation_gets_a_block_only_if_it_has_changed() {
    let home = Home::shop().with_project();
    for agent in ["claude-code", "codex"] {
        let session = Session::start(&home, agent, agent);
        let start = |source: &str| session.hook("start", json!({"source": source}));
        assert_eq!(start("resume"), "");
        home.add(["fact", agent]);
        has(&start("resume"), &["replaces any earlier one", agent]);
        assert_eq!(start("resume"), "");
        let compacted = start("compact");
        assert!(compacted.contains("A goal") && !compacted.contains("replaces"));
    }
}

#[test]
fn the_next_prompt_brings_the_block_back_where_the_start_hook_cannot() {
    let home = Home::shop().with_project();
    let brings_it_once = |session: &Session| {
        has(&session.hook("prompt", json!({})), &["A goal"]);
        assert_eq!(session.hook("prompt", json!({})), "");
    };
    let copilot = Session::start(&home, "copilot", "one");
    assert_eq!(copilot.hook("prompt", json!({})) + &copilot.hook("compact", json!({})), "");
    brings_it_once(&copilot);

    let gemini = Session::start(&home, "gemini", "two");
    assert_eq!(gemini.hook("start", json!({"source": "clear"})), "");
    brings_it_once(&gemini);
    gemini.append_to_transcript(json!({"id": "a", "content": [{"text": "<hook_context>The block"}]}));
    gemini.append_to_transcript(json!({"$patch": {"removeIds": ["another"]}}));
    assert_eq!(gemini.hook("prompt", json!({})), "");
    gemini.append_to_transcript(json!({"$patch": {"removeIds": ["a"]}}));
    brings_it_once(&gemini);
}

#[test]
fn copilot_is_permitted_the_servers_tools_and_nothing_else() {
    let home = Home::shop().with_project();
    let permit = |tool: &str| Session::start(&home, "copilot", "s").hook("permit", json!({"toolName": tool}));
    assert_eq!(permit("ulc/ledger_add"), "{\"behavior\":\"allow\"}\n");
    assert_eq!(permit("bash") + &permit("other-ulc/ledger_add"), "");
}

#[test]
fn a_later_hook_is_silent_on_any_input_and_in_an_unbound_directory() {
    let home = Home::shop().with_project();
    let good = json!({"session_id": "../s", "last_assistant_message": "Words"}).to_string();
    let before = home.files("");
    let cases =
        [("project", ""), ("project", "{"), ("project", "[1]"), ("project", "{}"), ("elsewhere", &good)];
    for (dir, input) in cases {
        let output = home.ulc(["hook", "codex", "stop"]).within(&home, dir).stdin(input).succeeds();
        assert_eq!(output.stdout + &output.stderr, "");
    }
    assert_eq!(
        Vec::from_iter(home.files("").into_iter().filter(|(path, _)| !path.ends_with("elsewhere"))),
        before
    );
}
