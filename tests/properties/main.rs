//! Promises that must hold for any input, checked on seeded random ones.

mod budget;
mod checks;
mod edit;
mod independent;
mod parsers;

use proptest::test_runner::{Config, RngSeed};

fn seeded(cases: u32) -> Config {
    let default = Config::default();
    let cases = if std::env::var_os("PROPTEST_CASES").is_some() { default.cases } else { cases };
    Config { cases, rng_seed: RngSeed::Fixed(2027), failure_persistence: None, ..default }
}
