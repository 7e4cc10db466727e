//! How far a long job is: a bar on a terminal, and elsewhere a line now and then.

use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use ulc::meaning::Progress;

const TIME_BETWEEN_LINES: Duration = Duration::from_secs(5);

pub fn reading_progress(texts: u64) -> Box<dyn Progress> {
    super::note("the embedding model is reading what it has not seen yet; Ctrl-C keeps what it has done");
    start(texts, "{wide_bar} {human_pos}/{human_len}, {eta} left ")
}

#[cfg(feature = "meaning")]
pub fn download_progress(bytes: u64) -> Box<dyn Progress> {
    start(bytes, "{wide_bar} {decimal_bytes}/{decimal_total_bytes}, {eta} left ")
}

fn start(total: u64, template: &str) -> Box<dyn Progress> {
    let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::new(total).with_style(style).with_finish(ProgressFinish::AndClear);
    if bar.is_hidden() { Box::new(Lines { total, last_line: Instant::now() }) } else { Box::new(Bar(bar)) }
}

struct Bar(ProgressBar);

impl Progress for Bar {
    fn reach(&mut self, done: u64) {
        self.0.set_position(done);
    }
}

struct Lines {
    total: u64,
    last_line: Instant,
}

impl Progress for Lines {
    fn reach(&mut self, done: u64) {
        if self.last_line.elapsed() >= TIME_BETWEEN_LINES {
            super::note(&format!("{}% done", done * 100 / self.total));
            self.last_line = Instant::now();
        }
    }
}
