//! Times the release binary as a whole process, beside an empty program and any peers on the PATH.
//!
//! `cargo bench -- NAME…` runs only the named sections. `docs/benchmarks.md` has the method.

mod generate;
mod growth;
mod mcp;
mod meaning;
mod measure;
mod peers;
mod quality;

use std::fs;
use std::path::PathBuf;

use serde_json::json;

use self::generate::{Generator, Record};
use self::measure::{Home, Trial, medians, peak_megabytes, run, trial};

const SIZES: [usize; 4] = [20, 1_000, 10_000, 100_000];
const ADD: [&str; 3] = ["add", "progress", "Moved the retry into the worker"];

type Section = (&'static str, fn(&Bench));
const SECTIONS: [Section; 11] = [
    ("commands", Bench::commands),
    ("hooks", Bench::hooks),
    ("mcp", Bench::mcp),
    ("recall", Bench::recall),
    ("meaning", Bench::meaning),
    ("list", Bench::list),
    ("moving", Bench::moving),
    ("growth", Bench::growth),
    ("memory", Bench::memory),
    ("peers", Bench::peers),
    ("quality", Bench::quality),
];

struct Bench {
    empty: PathBuf,
    records: Vec<Record>,
}

fn main() {
    let wanted: Vec<_> = std::env::args().skip(1).filter(|arg| !arg.starts_with('-')).collect();
    let seed = std::env::var("ULC_BENCH_SEED").map_or(1, |seed| seed.parse().expect("the seed is a number"));
    let bench = Bench { empty: measure::empty_program(), records: Generator::new(seed).records(100_000) };
    for (name, section) in
        SECTIONS.iter().filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|it| it == name))
    {
        println!("\n## {name}\n");
        section(&bench);
    }
}

fn table_head(cells: &[&str]) {
    println!("| {} |\n|{}", cells.join(" | "), "---|".repeat(cells.len()));
}

fn table_row(label: &str, cells: impl IntoIterator<Item = String>) {
    println!("| {label} | {} |", Vec::from_iter(cells).join(" | "));
}

const SIZE_HEADS: [&str; 4] = ["20 records", "1,000", "10,000", "100,000"];

impl Bench {
    /// With one entry, which has a revision and a full history as one in use has.
    fn home(&self, records: usize) -> Home {
        let home = Home::with(&self.records[..records], 1);
        for number in 0..=20 {
            run(&mut home.ulc(&["update", "--tone", &format!("Plain {number}")]));
        }
        home
    }

    /// A trial's time in empty processes, with the milliseconds for scale.
    fn in_empty_processes(&self, home: &Home, subject: Trial) -> String {
        let times = medians(&mut [subject, trial(home.command(&self.empty, &[]))]);
        format!("{:.1} ({:.1} ms)", times[0] / times[1], times[0])
    }

    /// A write, taken back after each run so that the entry stays the size that it is said to be.
    fn write<'a>(home: &'a Home, args: &'a [&str]) -> Trial<'a> {
        Box::new(move || (run(&mut home.ulc(args)), run(&mut home.ulc(&["undo"]))).0)
    }

    /// A hook, with the input that an agent gives it. In a headless run there is never a reminder to print.
    fn hook<'a>(home: &'a Home, args: &[&str]) -> Trial<'a> {
        let (input, answer) = (home.path().join("hook.json"), "The retry is in the worker now. ".repeat(60));
        fs::write(&input, json!({"session_id": "timed", "last_assistant_message": answer}).to_string())
            .unwrap();
        let mut command = home.ulc(args);
        command.env("CLAUDE_CODE_SESSION_ATTENDED", "0");
        Box::new(move || run(command.stdin(fs::File::open(&input).unwrap())))
    }

    /// The hooks that run on every turn, beside the `wake` of a small entry.
    fn hooks(&self) {
        table_head(&["Times as long as `wake` at 20 records", "20 records", "10,000"]);
        let homes = [20, 10_000].map(|size| self.home(size));
        for args in [["hook", "claude-code", "stop"], ["hook", "gemini", "prompt"]] {
            let cells = homes.iter().map(|home| {
                let times = medians(&mut [Bench::hook(home, &args), trial(homes[0].ulc(&["wake"]))]);
                format!("{:.2} ({:.1} ms)", times[0] / times[1], times[0])
            });
            table_row(&format!("`{}`", args.join(" ")), cells);
        }
    }

    fn commands(&self) {
        table_head(&[&["Times as long as an empty process"][..], &SIZE_HEADS].concat());
        let homes = SIZES.map(|size| self.home(size));
        let row = |label: &str, subject: &dyn Fn(&Home) -> Trial| {
            table_row(
                &format!("`{label}`"),
                homes.iter().map(|home| self.in_empty_processes(home, subject(home))),
            );
        };
        let show = format!("show {}", self.records[7].id);
        for line in [
            "wake",
            "wake --about retry",
            "debrief",
            "log",
            "log -n 0 --json",
            &show,
            "ground list",
            "validate",
        ] {
            let label = if line == show { "show ID" } else { line };
            row(label, &|home| trial(home.ulc(&Vec::from_iter(line.split(' ')))));
        }
        row("wake --hook claude-code", &|home| Bench::hook(home, &["wake", "--hook", "claude-code"]));
        row("add", &|home| Bench::write(home, &ADD));
        row("add decision", &|home| Bench::write(home, &["add", "decision", ADD[2], "--why", "To time it"]));
        row("retire TEXT", &|home| Bench::write(home, &["retire", "load test"]));
        row("update --add-note", &|home| Bench::write(home, &["update", "--add-note", "Halfway"]));
        row("undo", &|home| Box::new(|| (run(&mut home.ulc(&ADD)), run(&mut home.ulc(&["undo"]))).1));
        row("update --rename", &|home| {
            let there_and_back = [["update", "--rename", "other"], ["update", "--rename", "e0"]];
            Box::new(move || there_and_back.map(|args| run(&mut home.ulc(&args)))[0])
        });
        row("forget TEXT", &|home| {
            Box::new(|| {
                // A new text each time, since one that was forgotten before would be warned of.
                let text = format!("Pasted by mistake {}", fastrand::u64(..));
                run(&mut home.ulc(&["add", "progress", &text]));
                run(&mut home.ulc(&["forget", &text, "--yes"]))
            })
        });
        println!();
        table_head(&["Times as long as an empty process", "At any size"]);
        let home = self.home(SIZES[0]);
        let notes = self.records[..500].iter().map(|record| format!("- {}\n", record.text));
        std::fs::write(
            home.project().join("README.md"),
            format!("What it is for.\n\n{}", String::from_iter(notes)),
        )
        .unwrap();
        run(&mut home.ulc(&[
            "update",
            "--profile",
            "--tone",
            "Blunt",
            "--add-instruction",
            "Use British spelling",
        ]));
        let with_profile = self.in_empty_processes(&home, trial(home.ulc(&["wake"])));
        table_row("`wake` at 20 records, with a profile", [with_profile]);
        for line in [
            "init --lid new --project New --force",
            "use e0",
            "integrate --all",
            "merge",
            "schema",
            "completions zsh",
            "debrief --from README.md",
            "init --force",
        ] {
            let subject = trial(home.ulc(&Vec::from_iter(line.split(' '))));
            table_row(&format!("`{line}`"), [self.in_empty_processes(&home, subject)]);
        }
    }

    fn mcp(&self) {
        table_head(&[&["Times as long as an empty process"][..], &SIZE_HEADS].concat());
        let homes = SIZES.map(|size| self.home(size));
        let calls = [
            ("ledger_resume", json!({})),
            ("ledger_recall", json!({"query": "retry backoff webhook"})),
            ("ledger_list", json!({})),
            ("ledger_show", json!({"id": self.records[7].id})),
            ("ledger_add", json!({"type": "progress", "text": ADD[2]})),
            ("ledger_retire", json!({"item": self.records[7].id})),
        ];
        for (tool, arguments) in calls {
            let time = |home| {
                let mut client = mcp::Client::start(home);
                let call = || {
                    (
                        client.call(tool, &arguments),
                        ["ledger_add", "ledger_retire"]
                            .contains(&tool)
                            .then(|| run(&mut home.ulc(&["undo"]))),
                    )
                        .0
                };
                self.in_empty_processes(home, Box::new(call))
            };
            table_row(&format!("`{tool}`"), homes.iter().map(time));
        }
    }

    fn recall(&self) {
        table_head(&["Times as long as `sqlite3`", "10,000 records in 20 entries", "100,000 in 100"]);
        let ledgers = [(10_000, 20), (100_000, 100)]
            .map(|(size, entries)| (Home::with(&self.records[..size], entries), size));
        let indexes = ledgers.each_ref().map(|(home, size)| peers::sqlite(home, &self.records[..*size]));
        let rare: Vec<_> = self
            .records
            .iter()
            .filter_map(|record| record.text.split(' ').find(|word| word.len() == 10))
            .take(3)
            .collect();
        let rare = rare.join(" ");
        let questions = [
            ("common words", "service request test"),
            ("middling words", "retry backoff webhook"),
            ("rare words", &rare),
            ("with a typo", "retry backoff webhok"),
        ];
        for (label, question) in questions {
            let cells = ledgers.iter().zip(&indexes).map(|((home, _), index)| {
                let recall = trial(home.ulc(&["recall", question]));
                let Some(search) = index else {
                    return self.in_empty_processes(home, recall) + ", in empty processes";
                };
                let times = medians(&mut [recall, trial(search(question))]);
                format!("{:.1} ({:.1} ms)", times[0] / times[1], times[0])
            });
            table_row(label, cells);
        }
    }

    fn list(&self) {
        table_head(&["Times as long as an empty process", "1,000 entries of 1 record", "of 20 records"]);
        let homes = [1_000, 20_000].map(|size| Home::with(&self.records[..size], 1_000));
        for args in [&["list"][..], &["log", "--all"], &["wake"]] {
            table_row(
                &format!("`{}`", args.join(" ")),
                homes.iter().map(|home| self.in_empty_processes(home, trial(home.ulc(args)))),
            );
        }
    }

    fn moving(&self) {
        table_head(&["Times as long as an empty process", "10,000 records"]);
        let (records, home) = (&self.records[..10_000], self.home(10_000));
        peers::write_ledgersync(&home, records);
        fs::create_dir(home.project().join("adr")).unwrap();
        for (number, record) in records.iter().enumerate() {
            let (title, date, why) =
                (&record.text, &record.at[..10], record.why.as_ref().unwrap_or(&record.text));
            let adr = format!(
                "# {number}. {title}\n\nDate: {date}\n\n## Status\n\nAccepted\n\n## Context\n\n{why}\n\n## Decision\n\n{title}\n"
            );
            fs::write(home.project().join(format!("adr/{number:05}-record.md")), adr).unwrap();
        }
        for (format, dir) in [("ledgersync", "."), ("adr", "adr")] {
            let import = || {
                _ = fs::remove_file(home.ledger().join("new.json"));
                run(&mut home.ulc(&["import", format, dir, "--lid", "new"]))
            };
            table_row(&format!("`import {format}`"), [self.in_empty_processes(&home, Box::new(import))]);
        }
        fs::remove_file(home.ledger().join("new.json")).unwrap();

        let (other, remote) = (Home::new(), home.path().join("remote.git").display().to_string());
        run(&mut home.command("git", &["init", "--bare", &remote]));
        [&home, &other].iter().for_each(|machine| _ = run(&mut machine.ulc(&["sync", "--remote", &remote])));
        table_row("`sync`, nothing new", [self.in_empty_processes(&home, trial(home.ulc(&["sync"])))]);
        let merge = || {
            [other.ulc(&ADD), other.ulc(&["sync"]), home.ulc(&ADD)]
                .iter_mut()
                .for_each(|command| _ = run(command));
            run(&mut home.ulc(&["sync"]))
        };
        table_row("`sync`, both sides changed", [self.in_empty_processes(&home, Box::new(merge))]);
    }

    fn growth(&self) {
        table_head(&["What is multiplied by four", "Times as long"]);
        for shape in growth::SHAPES {
            let homes = [shape.size * 4, shape.size].map(|size| {
                let home = Home::new();
                (shape.fill)(&home, size);
                run(&mut home.ulc(&["use", "e0"]));
                home
            });
            let ratio = |line: &&str| {
                let args = Vec::from_iter(line.split(' '));
                let is_write = ["add", "update"].contains(&args[0]);
                let mut trials = homes
                    .each_ref()
                    .map(|home| if is_write { Bench::write(home, &args) } else { trial(home.ulc(&args)) });
                let times = medians(&mut trials);
                format!("`{line}` {:.1}", times[0] / times[1])
            };
            let label = format!("{}, from {}", shape.name, shape.size);
            table_row(&label, [Vec::from_iter(shape.commands.iter().map(ratio)).join(", ")]);
        }
    }

    fn memory(&self) {
        table_head(&[&["Peak MB"][..], &SIZE_HEADS].concat());
        let homes = SIZES.map(|size| self.home(size));
        let size = |home: &Home| fs::metadata(home.ledger().join("e0.json")).unwrap().len() as f64 / 1e6;
        table_row("the entry's file", homes.iter().map(|home| format!("{:.2}", size(home))));
        table_row(
            "For comparison: 4 × the file's size + 10 MB",
            homes.iter().map(|home| format!("{:.0}", 4.0 * size(home) + 10.0)),
        );
        let reads =
            ["wake", "wake --budget 0", "wake --json", "log", "log -n 0 --json", "recall retry", "validate"];
        for args in reads.iter().map(|line| line.split(' ').collect()).chain([ADD.to_vec()]) {
            let peak = |home| {
                peak_megabytes(home, &args).map_or("needs GNU time".into(), |peak| format!("{peak:.0}"))
            };
            table_row(
                &format!("`{}`", if args == ADD { "add".into() } else { args.join(" ") }),
                homes.iter().map(peak),
            );
        }
    }

    fn peers(&self) {
        let (mut sc, ledgersync) = (peers::SaveContext::new(), measure::find_program("ledgersync"));
        let mut rows: Vec<(&str, Vec<String>)> = Vec::new();
        for size in &SIZES[..3] {
            let (records, home) = (&self.records[..*size], self.home(*size));
            let mut compare = |label, ours: Trial, theirs: Trial| {
                let times = medians(&mut [ours, theirs]);
                let cell = format!("{:.1} ({:.1} ms against {:.1})", times[1] / times[0], times[0], times[1]);
                match rows.iter_mut().find(|(own, _)| *own == label) {
                    Some((_, cells)) => cells.push(cell),
                    None => rows.push((label, vec![cell])),
                }
            };
            if let Some(sc) = &mut sc {
                sc.grow_to(records);
                compare(
                    "`wake`, against `sc prime --compact`",
                    trial(home.ulc(&["wake"])),
                    trial(sc.command(&["prime", "--compact"])),
                );
                let save = || {
                    (run(&mut sc.command(&["save", "new", ADD[2]])), run(&mut sc.command(&["delete", "new"])))
                        .0
                };
                compare("`add`, against `sc save`", Bench::write(&home, &ADD), Box::new(save));
            }
            if let Some(ledgersync) = &ledgersync {
                peers::write_ledgersync(&home, records);
                compare(
                    "`wake`, against `ledgersync summary`",
                    trial(home.ulc(&["wake"])),
                    trial(home.command(ledgersync, &["summary"])),
                );
                let add = home.command(ledgersync, &["add", "--summary", ADD[2], "--intent", "To time it"]);
                compare("`add`, against `ledgersync add`", Bench::write(&home, &ADD), trial(add));
            }
        }
        if rows.is_empty() {
            return println!("Neither `sc` nor `ledgersync` is on the PATH.");
        }
        table_head(&[&["Times as fast"][..], &SIZE_HEADS[..3]].concat());
        rows.into_iter().for_each(|(label, cells)| table_row(label, cells));
    }

    fn quality(&self) {
        let Some(sets) = std::env::var_os("ULC_RECALL_SETS") else {
            return println!("ULC_RECALL_SETS names no folder of question sets.");
        };
        table_head(&["Mean recall@10", "Questions", "By words", "With the model"]);
        for file in fs::read_dir(sets).unwrap().map(|file| file.unwrap().path()) {
            let (by_words, questions) = quality::mean_recall_at_10(&file, None);
            let with_model = match meaning::model_folder() {
                Some(model) => format!("{:.3}", quality::mean_recall_at_10(&file, Some(&model)).0),
                None => "needs ULC_BENCH_MODEL".into(),
            };
            let name = file.file_name().unwrap().to_string_lossy();
            table_row(&name, [questions.to_string(), format!("{by_words:.3}"), with_model]);
        }
    }
}
