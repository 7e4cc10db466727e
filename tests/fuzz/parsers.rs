//! Feeds libFuzzer's inputs to the check that `ULC_FUZZ` names. `run` starts it.
#![no_main]

#[path = "../properties/checks.rs"]
mod checks;

use std::sync::LazyLock;

static CHECK: LazyLock<fn(&str)> = LazyLock::new(|| {
    let wanted = std::env::var("ULC_FUZZ").expect("ULC_FUZZ names a check");
    checks::CHECKS.iter().find(|(name, _)| *name == wanted).expect("a known check").1
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| CHECK(&String::from_utf8_lossy(bytes)));
