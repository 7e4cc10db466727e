//! `ulc sync`, with real git and a bare repository on disk. No machine has a git identity.

use std::collections::BTreeSet;
use std::fs;

use crate::support::remote::{Remote, sync, two_machines};
use crate::support::*;

impl Remote {
    fn hook(&self, body: &str) {
        self.0
            .shell("cat > remote.git/hooks/pre-receive && chmod +x remote.git/hooks/pre-receive")
            .stdin(format!("#!/bin/sh\n{body}\n"))
            .succeeds();
    }
}

#[test]
fn an_empty_machine_gets_the_entries_and_nothing_local() {
    let remote = Remote::new();
    let a = Home::shop_with(json!({"private": true}));
    a.put_text("shop", format!("\u{FEFF}{}", a.text("shop").replace('\n', "\r\n")));
    a.write(".gitconfig", "[core]\nautocrlf = true\n[init]\ndefaultBranch = trunk\n");
    a.add(["progress", "x"]);
    a.put("shop (conflicted copy)", json!({}));
    a.ulc(["sync", "--remote", &remote.url()])
        .says(&[
            "warning: \"shop (conflicted copy).json\" is a conflict copy of shop, and is not read",
            "hint: `ulc merge` folds it in",
        ])
        .succeeds();
    let b = remote.join(Home::new());
    assert_eq!((b.text("shop"), mode(&b.entry_path("shop"))), (a.text("shop"), 0o600));
    assert_eq!(remote.0.git("remote.git", &["ls-tree", "-r", "--name-only", "trunk"]), "shop.json\n");
    assert_eq!(b.git(".ulc/ledger", &["status", "--short"]), "");
    assert_eq!(b.ulc(["sync"]).succeeds().stdout, "Synced: 0 received, 0 sent\n");
}

#[test]
fn both_sides_changes_meet_and_a_deletion_by_hand_holds() {
    let (_remote, a, b) = two_machines();
    a.shell("ulc update --summary Earlier --remove-goal 'A goal' --set modified_at=2027-01-02 && ulc add progress 'from a'").succeeds();
    a.put_text("shop", a.text("shop").replace("  \"project\"", "  // a remark\n  \"project\""));
    b.shell(
        "ulc add progress 'from b' && ulc update --summary Later --add-goal New --set modified_at=2099-01-01",
    )
    .succeeds();
    has(&sync(&[&a, &b, &a]), &["`summary` was changed on both sides"]);
    assert_eq!(a.text("shop"), b.text("shop"));
    has(&a.text("shop"), &["  // a remark\n  \"project\""]);
    has(
        &a.block(),
        &["Summary:\n- Later\n\nGoals:\n- New\n\n", "other value was: Earlier", "from a", "from b"],
    );
}

#[test]
fn both_sides_made_the_same_lid() {
    let remote = Remote::new();
    let [a, b] = ["a", "b"].map(|name| {
        let home = Home::new();
        home.shell(&format!("ulc init --lid shop --project Shop --goal {name} && ulc add progress {name}"))
            .says(&["next, to start a conversation: ulc wake shop"])
            .succeeds();
        remote.join(home)
    });
    sync(&[&a]);
    assert_eq!(
        (a.text("shop"), a.records().len(), &a.entry("shop")["goals"]),
        (b.text("shop"), 2, &json!(["b", "a"]))
    );
}

#[test]
fn a_deleted_entry_goes_unless_the_other_side_changed_it() {
    for deleter_goes_first in [true, false] {
        let (_remote, a, b) = two_machines();
        a.put("gone", json!({}));
        sync(&[&a, &b]);
        for lid in ["shop", "gone"] {
            fs::remove_file(a.entry_path(lid)).unwrap();
        }
        b.add(["progress", "Still wanted", "--lid", "shop"]);
        for machine in [&a, &b] {
            machine.may_say(&["so it stays"]);
        }
        has(&sync(&if deleter_goes_first { [&a, &b, &a] } else { [&b, &a, &b] }), &["so it stays"]);
        has(&a.text("shop"), &["Still wanted"]);
        assert!(!a.entry_path("gone").exists() && !b.entry_path("gone").exists());
        b.ulc(["undo", "--lid", "gone"]).succeeds();
        assert!(b.entry_path("gone").exists());
    }
}

#[test]
fn offline_or_rejected_it_says_so_and_the_next_run_finishes() {
    let (remote, a, b) = two_machines();
    a.add(["progress", "Made offline"]);
    fs::rename(remote.0.path("remote.git"), remote.0.path("away")).unwrap();
    a.ulc(["sync"]).fails("cannot fetch from the remote");
    fs::rename(remote.0.path("away"), remote.0.path("remote.git")).unwrap();
    remote.hook("echo not today >&2; exit 1");
    has(&a.ulc(["sync"]).fails("rejected").stderr, &["not today"]);
    remote.hook("true");
    sync(&[&a, &b]);
    has(&b.block(), &["Made offline"]);
}

/// A `git` on the PATH that runs `action` before the real git's `step`.
fn sync_with_interference(home: &Home, step: &str, action: &str) -> Run {
    let real = home.shell("command -v git").succeeds().stdout;
    let wrapper =
        format!("#!/bin/sh\nif [ \"$3\" = {step} ]; then {action}; fi\nexec {} \"$@\"\n", real.trim());
    home.shell("mkdir -p bin && cat > bin/git && chmod +x bin/git").stdin(wrapper).succeeds();
    home.shell("PATH=$HOME/bin:$PATH exec ulc sync")
}

#[test]
fn killed_at_any_step_it_leaves_entries_readable_and_the_next_run_finishes() {
    let (_remote, a, b) = two_machines();
    let steps = ["hash-object", "commit-tree", "update-ref", "read-tree", "fetch", "cat-file", "push"];
    for step in steps {
        a.add(["progress", step]);
        b.add(["progress", step]);
        sync(&[&a]);
        assert_eq!(
            sync_with_interference(&b, step, "touch .git/HEAD.lock .git/index.lock; kill -9 $PPID; exit 1")
                .output()
                .code,
            None
        );
        b.ulc(["validate"]).succeeds();
        sync(&[&b, &a]);
        assert_eq!(a.text("shop"), b.text("shop"));
    }
    assert_eq!(a.records().len(), steps.len() * 2);
}

#[test]
fn a_write_or_another_machines_push_during_a_sync_is_not_lost() {
    let (_remote, a, b) = two_machines();
    a.add(["progress", "before"]);
    sync(&[&a]);
    assert_eq!(
        sync_with_interference(&b, "fetch", "ulc add progress 'during the fetch'").output().code,
        Some(0)
    );
    b.add(["progress", "to push"]);
    let race = format!(
        "[ -e $HOME/raced ] || (touch $HOME/raced; export HOME={}; ulc add progress raced; PATH=${{PATH#*:}} ulc sync) >&2",
        a.path("").display()
    );
    assert_eq!(sync_with_interference(&b, "push", &race).output().code, Some(0));
    sync(&[&a]);
    has(&a.block(), &["before", "during the fetch", "to push", "raced"]);
    assert_eq!(a.text("shop"), b.text("shop"));
}

#[test]
fn a_broken_entry_waits_while_the_others_go_on() {
    let (_remote, a, b) = two_machines();
    a.add(["progress", "from a"]);
    a.put("other", json!({}));
    let repaired = b.text("shop").replace("A goal", "Edited on b");
    b.put_text("shop", repaired.clone() + "oops");
    sync(&[&a]);
    for _ in 0..2 {
        b.ulc(["sync"]).fails("shop was not synced");
    }
    assert!(b.entry_path("other").exists() && b.text("shop").ends_with("oops"));
    b.put_text("shop", repaired);
    sync(&[&b, &a]);
    has(&a.text("shop"), &["from a", "Edited on b"]);
}

#[test]
fn an_enclosing_repository_is_never_committed_to() {
    let (remote, home) = (Remote::new(), Home::shop());
    home.repository(".");
    home.git("", &["remote", "add", "origin", remote.0.path("remote.git").to_str().unwrap()]);
    let before = home.files(".git");
    home.ulc(["sync"]).fails("no remote of its own");
    let home = remote.join(home);
    home.add(["progress", "x"]);
    home.ulc(["sync"])
        .env("GIT_DIR", home.path(".git"))
        .env("GIT_INDEX_FILE", home.path(".git/index"))
        .succeeds();
    assert_eq!(home.files(".git"), before);
}

#[test]
fn after_random_edits_three_machines_are_equal_and_nothing_is_lost() {
    for seed in 0..5 {
        let (remote, a, b) = two_machines();
        let machines = [a, b, remote.join(Home::new())];
        let (mut rng, mut words, mut removed) = (fastrand::Rng::with_seed(seed), BTreeSet::new(), Vec::new());
        for step in 0..40 {
            let (machine, word) = (&machines[rng.usize(..3)], format!("word{step}x"));
            let (lid, choice) = (["shop", "twin"][rng.usize(..2)], rng.u8(..9));
            if !machine.entry_path(lid).exists() {
                machine
                    .ulc(["init", "--lid", lid, "--project", "Twin", "--goal", "A goal"])
                    .says(&[&format!("next, to start a conversation: ulc wake {lid}")])
                    .succeeds();
            }
            let own_goal = machine.entry(lid)["goals"]
                .as_array()
                .unwrap()
                .last()
                .and_then(|it| it.as_str())
                .filter(|it| it.starts_with("word"))
                .map(String::from);
            let change = match (choice, own_goal) {
                (0, _) => format!("add progress {word}"),
                (1, _) => format!("update --add-note {word}"),
                (2, _) => format!("update --set extra.{word}=1.10"),
                (3, Some(goal)) => {
                    words.remove(&goal);
                    removed.push(goal.clone());
                    format!("update --remove-goal {goal} --add-note {word}")
                }
                (3 | 4, _) => format!("update --add-goal {word}"),
                (5, _) => format!("update --summary 'Summary {step}' --add-constraint {word}"),
                _ => {
                    sync(&[machine]);
                    continue;
                }
            };
            machine.shell(&format!("ulc {change} --lid {lid}")).succeeds();
            words.insert(word);
        }
        let mut order = machines.each_ref();
        for _ in 0..2 {
            rng.shuffle(&mut order);
            sync(&order);
        }
        let ledgers = machines.each_ref().map(|machine| machine.text("shop") + &machine.text("twin"));
        assert!(ledgers.iter().all(|ledger| *ledger == ledgers[0]), "seed {seed}");
        has(&ledgers[0], &words.iter().map(String::as_str).collect::<Vec<_>>());
        let goals = ["shop", "twin"].map(|lid| machines[0].entry(lid)["goals"].to_string()).concat();
        lacks(&goals, &removed.iter().map(String::as_str).collect::<Vec<_>>());
    }
}

#[test]
fn neither_an_undo_nor_an_emptied_file_deletes_another_machines_work() {
    let (_remote, a, b) = two_machines();
    b.add(["progress", "precious"]);
    a.add(["progress", "oops"]);
    sync(&[&b, &a]);
    a.ulc(["undo"]).fails("came from a sync");
    a.put_text("shop", "{}");
    a.ulc(["sync"]).fails("no `lid` and no `project`");
    sync(&[&b]);
    has(&b.text("shop"), &["precious", "oops"]);
}

#[test]
fn the_same_work_on_both_machines_is_not_doubled_and_a_fork_is_noted() {
    let (_remote, a, b) = two_machines();
    let old = a.add(["decision", "Old", "--why", "w"]);
    a.shell("ulc update --add-constraint c --severity low").succeeds();
    sync(&[&a, &b]);
    for (machine, severity) in [(&a, "high"), (&b, "critical")] {
        machine.write("adr/1.md", "# Undated\n\nWords.");
        machine
            .shell(&format!("ulc import adr adr && ulc update --add-constraint c --severity {severity}"))
            .succeeds();
        machine.add(["decision", severity, "--why", "w", "--supersedes", &old]);
    }
    has(&sync(&[&a, &b]), &["each supersede", "severity` was changed on both sides"]);
    assert_eq!(
        (b.text("shop").matches("Undated").count(), b.entry("shop")["constraints"].as_array().unwrap().len()),
        (1, 1)
    );
}

impl Remote {
    /// Commits and pushes files, as someone with a clone would.
    fn receives(&self, branch: &str, files: &[(&str, &str)]) {
        self.0
            .shell("rm -rf clone && git clone -q remote.git clone")
            .may_say(&["cloned an empty repository"])
            .succeeds();
        for (name, text) in files {
            self.0.write(&format!("clone/{name}"), text);
        }
        let target = format!("HEAD:refs/heads/{branch}");
        for args in [&["add", "."][..], &["commit", "-m", "files"], &["push", "origin", &target]] {
            self.0.git("clone", args);
        }
    }

    fn commits(&self) -> String {
        self.0.git("remote.git", &["for-each-ref"])
    }
}

#[test]
fn files_that_are_added_to_a_ledgers_remote_stay_there_and_are_no_entries() {
    let remote = Remote::new();
    remote.receives("master", &[("README.md", "My ledger"), ("LICENSE", "None"), (".gitignore", "*~")]);
    let home = remote.join(Home::shop());
    remote.receives("master", &[("package.json", "{\"name\": \"x\"}"), ("notes/a.txt", "A")]);
    home.add(["progress", "x"]);
    sync(&[&home]);
    assert_eq!(
        remote.0.git("remote.git", &["ls-tree", "--name-only", "HEAD"]),
        ".gitignore\nLICENSE\nREADME.md\nnotes\npackage.json\nshop.json\n"
    );
    assert_eq!(remote.join(Home::new()).text("shop"), home.text("shop"));
}

#[test]
fn a_remote_that_holds_something_else_is_refused_and_not_remembered() {
    let settings = "{\"project\": \"web\"}";
    for (branch, name) in [("master", "src/main.c"), ("develop", "app.py"), ("master", "project.json")] {
        let (remote, home) = (Remote::new(), Home::shop());
        remote.receives("master", &[("README.md", "Code")]);
        remote.receives(branch, &[(name, settings)]);
        let before = remote.commits();
        home.ulc(["sync", "--remote", &remote.url()]).fails("holds something other than a ledger");
        home.ulc(["sync"]).fails("has no remote");
        assert_eq!(remote.commits(), before);
        assert!(!home.path(".ulc/ledger/.git").exists() && !home.entry_path("project").exists());
    }
}

#[test]
fn a_refused_remote_does_not_replace_the_one_in_use() {
    let ((_remote, a, b), code) = (two_machines(), Remote::new());
    code.receives("master", &[("main.c", "x")]);
    // An entry that was pushed there by mistake does not make it a ledger.
    code.receives("master", &[("shop.json", &a.text("shop"))]);
    a.ulc(["sync", "--remote", &code.url()]).fails("master has main.c");
    a.add(["progress", "Still in step"]);
    sync(&[&a, &b]);
    has(&b.text("shop"), &["Still in step"]);
}

#[test]
fn a_remote_that_was_out_of_reach_at_first_is_checked_when_it_answers() {
    let (code, home) = (Remote::new(), Home::shop());
    code.receives("master", &[("main.c", "x")]);
    let (before, later) = (code.commits(), code.0.path("later.git"));
    home.ulc(["sync", "--remote", later.to_str().unwrap()]).fails("cannot fetch from the remote");
    std::os::unix::fs::symlink(code.url(), later).unwrap();
    home.ulc(["sync"]).fails("holds something other than a ledger");
    assert_eq!(code.commits(), before);
}

const NO_REPOSITORY: &str =
    "check the address, and that the repository exists and you may read it, then run: ulc sync --remote URL";
const NO_ACCESS: &str =
    "give git an ssh key or a token that may read and write the repository, then run: ulc sync";
const NO_HOST: &str = "check that you are online and that the host's name is right, then run: ulc sync";
const HOST_KEY: &str = "connect to the host with ssh, and trust its key only if the fingerprint is the one that it \
    publishes, then run: ulc sync";
const PUSH_REFUSED: &str = "do what the remote asks, or have its owner allow this push, then run: ulc sync";
const NO_SPACE: &str = "free some space on the disk that is full, then run: ulc sync";
const NO_PERMISSION: &str =
    "make sure that you may write to the ledger's .git folder and to the remote, then run: ulc sync";
const NEUTRAL: &str = "fix the problem that git reports, then run: ulc sync";

/// The whole of stderr when git has failed.
fn git_failure(message: &str, advice: &str) -> String {
    format!("error: {message}\nhint: your entries are safe; {advice}\n")
}

/// Fails, and `git_failure` is all that it says, before masking too.
#[track_caller]
fn fails_in_git(run: Run, message: &str, advice: &str) {
    let whole = git_failure(message, advice);
    assert_eq!(run.fails_with(&[&masked(&whole)]).stderr, whole);
}

/// A sync whose ssh connects to nothing, prints `said` and fails.
fn sync_with_ssh_that_says(home: &Home, said: &str) -> Run {
    home.write("said", said);
    let ssh = home.script("fake-ssh", "cat \"$HOME/said\" >&2; exit 255");
    home.ulc(["sync", "--remote", "git@localhost:ledger.git"]).env("GIT_SSH_COMMAND", ssh)
}

#[test]
fn a_missing_repository_is_named_and_the_hint_is_about_the_address() {
    let home = Home::shop();
    let missing = home.path("missing.git").display().to_string();
    let message = format!("cannot fetch from the remote: '{missing}' does not appear to be a git repository");
    // Where git has its translations, this would make it answer in German.
    let run = home.ulc(["sync", "--remote", &missing]).env("LANG", "en_US.UTF-8").env("LANGUAGE", "de");
    fails_in_git(run, &message, NO_REPOSITORY);
}

#[test]
fn what_ssh_says_is_shown_with_a_hint_that_fits() {
    for (reason, advice) in [
        ("ERROR: Repository not found", NO_REPOSITORY),
        (
            "The project you were looking for could not be found or you don't have permission to view it",
            NO_REPOSITORY,
        ),
        ("git@localhost: Permission denied (publickey)", NO_ACCESS),
        ("ERROR: Permission to me/ledger.git denied to other", NO_ACCESS),
        ("ssh: Could not resolve hostname localhost: Name or service not known", NO_HOST),
        ("ssh: connect to host localhost port 22: Connection refused", NO_HOST),
        ("ssh: connect to host localhost port 22: Network is unreachable", NO_HOST),
        ("Host key verification failed", HOST_KEY),
        ("Bad packet length 42", NEUTRAL),
    ] {
        let said =
            format!("Warning: Permanently added 'localhost' to the list of known hosts.\r\n{reason}.\r\n");
        let message = format!("cannot fetch from the remote: {reason}");
        fails_in_git(sync_with_ssh_that_says(&Home::shop(), &said), &message, advice);
    }
}

#[test]
fn a_failure_without_a_reason_gives_the_status() {
    let message = "cannot fetch from the remote: git gave no reason (exit status: 128)";
    fails_in_git(sync_with_ssh_that_says(&Home::shop(), ""), message, NEUTRAL);
}

#[test]
fn a_credential_in_an_address_is_not_shown() {
    for (address, shown) in [
        ("https://me:hunter2@localhost/a.git", "https://[redacted]@localhost/a.git"),
        ("https://me:pass/w@rd@localhost/a.git", "https://[redacted]@localhost/a.git"),
        ("https://shorttoken@localhost/a.git", "https://[redacted]@localhost/a.git"),
        ("ssh://me:hunter2@localhost/a.git", "ssh://[redacted]@localhost/a.git"),
        ("ssh://git@localhost/a.git", "ssh://git@localhost/a.git"),
        ("https://localhost/@me/a.git", "https://localhost/@me/a.git"),
    ] {
        let said = format!("fatal: Authentication failed for '{address}'\n");
        let message = format!("cannot fetch from the remote: Authentication failed for '{shown}'");
        fails_in_git(sync_with_ssh_that_says(&Home::shop(), &said), &message, NO_ACCESS);
    }
}

#[test]
fn a_refused_push_shows_what_the_hook_said() {
    let (remote, a, _b) = two_machines();
    a.add(["progress", "x"]);
    for (hook, shown) in [
        ("echo; echo =====; echo Permission denied on Fridays.", "remote: Permission denied on Fridays"),
        ("seq 100", "remote: 1; remote: 2; remote: 3; …; remote: 99; remote: 100"),
    ] {
        remote.hook(&format!("{hook}; exit 1"));
        // The message names a commit that this run makes.
        let stderr = a.ulc(["sync"]).fails("cannot push to the remote").stderr;
        let head = a.git(".ulc/ledger", &["rev-parse", "HEAD"]);
        let branch = a.git(".ulc/ledger", &["symbolic-ref", "--short", "HEAD"]);
        let verdict =
            format!("[remote rejected] {} -> {} (pre-receive hook declined)", head.trim(), branch.trim());
        assert_eq!(
            stderr,
            git_failure(&format!("cannot push to the remote: {shown}; {verdict}"), PUSH_REFUSED)
        );
    }
}

#[test]
fn a_disk_that_is_full_or_closed_is_not_blamed_on_the_network() {
    let (_remote, a, _b) = two_machines();
    a.add(["progress", "x"]);
    for (step, what_failed, reason, advice) in [
        (
            "hash-object",
            "git hash-object failed",
            "unable to write loose object file: No space left on device",
            NO_SPACE,
        ),
        (
            "fetch",
            "cannot fetch from the remote",
            "cannot open '.git/FETCH_HEAD': Permission denied",
            NO_PERMISSION,
        ),
    ] {
        let run = sync_with_interference(&a, step, &format!("echo \"fatal: {reason}\" >&2; exit 128"));
        fails_in_git(run, &format!("{what_failed}: {reason}"), advice);
    }
}

#[test]
fn settings_that_git_cannot_read_are_not_taken_for_a_missing_remote() {
    let (_remote, a, _b) = two_machines();
    a.write(".ulc/ledger/.git/config", "[oops\n");
    let message = "git config failed: bad config line 1 in file .git/config";
    fails_in_git(a.ulc(["sync"]), message, NEUTRAL);
}

#[test]
fn without_git_the_hint_is_to_install_it() {
    let (_remote, a, _b) = two_machines();
    let whole = "error: cannot run git: No such file or directory (os error 2)\nhint: install git, or add its folder to PATH\n";
    assert_eq!(a.ulc(["sync"]).env("PATH", a.path("nothing")).fails_with(&[whole]).stderr, whole);
}

#[test]
fn a_mistyped_remote_does_not_replace_one_that_works() {
    let (_remote, a, _b) = two_machines();
    let output = a
        .ulc(["sync", "--remote", "typo.git"])
        .may_say(&["keeps its earlier one", "cannot fetch from the remote"])
        .exits(1);
    has(
        &output.stderr,
        &[
            "the new remote was not reached, so the ledger keeps its earlier one",
            a.path("typo.git").to_str().unwrap(),
        ],
    );
    assert_eq!(a.ulc(["sync"]).succeeds().stdout, "Synced: 0 received, 0 sent\n");
}
