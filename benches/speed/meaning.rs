//! What the embedding model costs: each command with it, beside the same command in a home without it.

use std::path::PathBuf;

use serde_json::json;

use crate::measure::{Home, Trial, medians, peak_megabytes, run, trial};
use crate::{ADD, Bench, SIZE_HEADS, SIZES, mcp, table_head, table_row};

const QUESTION: &str = "why does the webhook retry so often?";

pub fn model_folder() -> Option<PathBuf> {
    std::env::var_os("ULC_BENCH_MODEL").map(PathBuf::from)
}

impl Bench {
    pub fn meaning(&self) {
        let Some(model) = model_folder() else { return println!("ULC_BENCH_MODEL names no model folder.") };
        table_head(&[&["Times as long as with no model"][..], &SIZE_HEADS[..3]].concat());
        let homes: Vec<_> = SIZES[..3].iter().map(|size| (self.home(*size), self.home(*size))).collect();
        let mut first_runs = Vec::new();
        for (home, _) in &homes {
            run(home.ulc(&["recall", "--install-model"]).arg(std::path::absolute(&model).unwrap()));
            first_runs.push(format!("{:.1} s", run(&mut home.ulc(&["recall", QUESTION])).as_secs_f64()));
        }
        let row = |label: &str, subject: &dyn Fn(&Home) -> Trial| {
            let cells = homes.iter().map(|(with_model, without)| {
                let times = medians(&mut [subject(with_model), subject(without)]);
                format!("{:.1} ({:.1} ms)", times[0] / times[1], times[0])
            });
            table_row(&format!("`{label}`"), cells);
        };
        row("recall", &|home| trial(home.ulc(&["recall", QUESTION])));
        row("wake --about", &|home| trial(home.ulc(&["wake", "--about", QUESTION])));
        row("ledger_recall", &|home| {
            let mut client = mcp::Client::start(home);
            Box::new(move || client.call("ledger_recall", &json!({"query": QUESTION})))
        });
        row("add decision", &|home| Bench::write(home, &["add", "decision", ADD[2], "--why", "To time it"]));
        row("add progress", &|home| Bench::write(home, &ADD));
        row("wake", &|home| trial(home.ulc(&["wake"])));
        row("hook claude-code stop", &|home| Bench::hook(home, &["hook", "claude-code", "stop"]));
        table_row("The first `recall`, once", first_runs);
        let peaks = homes.iter().map(|(home, _)| match peak_megabytes(home, &["recall", QUESTION]) {
            Some(peak) => format!("{peak:.0} MB"),
            None => "needs GNU time".into(),
        });
        table_row("Peak memory of a later one", peaks);
    }
}
