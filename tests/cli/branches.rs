//! Each branch has its own handoff.

use crate::support::*;

fn project() -> Home {
    let home = Home::shop().with_project();
    git(&home, "checkout -b main");
    git(&home, "commit --allow-empty -m start");
    home
}

fn git(home: &Home, line: &str) {
    home.git("project", &line.split(' ').collect::<Vec<_>>());
}

/// With no git on the PATH.
fn ulc(home: &Home, dir: &str, line: &str) -> String {
    home.ulc(line.split(' ')).within(home, dir).env("PATH", "").succeeds().stdout
}

#[test]
fn each_worktree_leads_with_its_own_handoff_and_names_the_other() {
    let home = project();
    git(&home, "worktree add ../labels -b feature/labels");
    ulc(&home, "project", "add handoff Receipts --next Print");
    ulc(&home, "labels", "add handoff Labels --next Allergens");
    ulc(&home, "labels", "add progress Fonts");
    assert_eq!(column(&json!(home.records()), "branch"), ["main", "feature/labels", "feature/labels"]);
    for packs in [false, true] {
        if packs {
            git(&home, "pack-refs --all");
        }
        for dir in ["project/deep/inside", "elsewhere"] {
            let block = ulc(&home, dir, "wake");
            has(
                &block,
                &[
                    "] Receipts\n  Next (may be done: work was recorded since): Print\n",
                    "Other Branches:\n",
                    "] (on feature/labels) Labels\n",
                    "progress (on feature/labels): Fonts",
                ],
            );
            lacks(&block, &["Allergens"]);
        }
        has(&ulc(&home, "labels", "wake"), &["] Labels\n  Next (may be done", "] (on main) Receipts\n"]);
    }
}

#[test]
fn a_deleted_branchs_next_step_is_no_ones_and_its_decisions_stay() {
    let home = project();
    ulc(&home, "project", "add handoff Start --next Trial");
    git(&home, "checkout -b trial");
    lacks(&ulc(&home, "project", "wake"), &["Latest Handoff"]);
    ulc(&home, "project", "add decision Grams --why w");
    ulc(&home, "project", "add handoff Wired --next Unplug");
    git(&home, "checkout main");
    git(&home, "branch -D trial");
    for command in ["wake", "debrief"] {
        lacks(&ulc(&home, "project", command), &["Unplug"]);
    }
    has(
        &ulc(&home, "project", "wake"),
        &[
            "] Start\n  Next (may be done: work was recorded since): Trial\n",
            "] Grams\n",
            "] (on trial, a branch that is gone) Wired\n",
        ],
    );
}

#[test]
fn a_renamed_branch_keeps_its_handoff_and_a_new_one_of_an_old_name_has_none() {
    let home = project();
    git(&home, "checkout -b cart");
    ulc(&home, "project", "add handoff Finished --next Merge");
    git(&home, "branch -m cart basket");
    has(&ulc(&home, "project", "wake"), &["] Finished\n  Next: Merge\n"]);
    home.run("git", ["checkout", "-b", "cart"])
        .within(&home, "project")
        .env("GIT_COMMITTER_DATE", "2099-01-01T00:00:00Z")
        .ignoring_stderr()
        .succeeds();
    lacks(&ulc(&home, "project", "wake"), &["Latest Handoff", "Merge"]);
}

#[test]
fn a_handoff_made_on_no_branch_holds_on_all() {
    let home = project();
    ulc(&home, "project", "add handoff Coded --next a");
    home.repository("unrelated");
    ulc(&home, "unrelated", "add progress Aside --lid shop");
    git(&home, "checkout --detach");
    has(&ulc(&home, "project", "wake"), &["] (on main) Coded\n"]);
    ulc(&home, "project", "add progress Detached");
    git(&home, "checkout main");
    home.reply(
        json!({"records": [{"type": "handoff", "text": "Chatted", "next": "b", "branch": "made-up"}]}),
    )
    .says(&["Changes to shop:", "  + handoff    Chatted", "               next: b"])
    .succeeds();
    assert_eq!(home.records().iter().filter(|record| !record["branch"].is_null()).count(), 1);
    let block = ulc(&home, "project", "wake");
    assert!(block.contains("] Chatted\n") && !block.contains("Coded"));
}
