//! The fuzzer's checks, on the inputs that it keeps and on seeded mutations of them.

use std::path::Path;

use crate::checks;

#[test]
fn no_kept_input_or_mutation_of_one_breaks_a_parser() {
    let mut rng = fastrand::Rng::with_seed(2027);
    for (name, check) in checks::CHECKS {
        let inputs = Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("tests/properties/inputs")
            .join(format!("{name}.json"));
        let inputs: Vec<String> = serde_json::from_slice(&std::fs::read(inputs).unwrap()).unwrap();
        assert!(!inputs.is_empty());
        for input in inputs {
            check(&input);
            for _ in 0..100 {
                let mut chars: Vec<_> = input.chars().collect();
                let (from, to) = (rng.usize(..=chars.len()), rng.usize(..=chars.len()));
                let moved: Vec<_> = chars.drain(from..chars.len().min(from + rng.usize(..12))).collect();
                chars.splice(to.min(chars.len())..to.min(chars.len()), moved.repeat(rng.usize(..3)));
                check(&String::from_iter(chars));
            }
        }
    }
}
