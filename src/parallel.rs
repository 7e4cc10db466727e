//! Work that is shared among the cores.

use rayon::prelude::*;

/// Maps `items` on all cores, in order. Starting the threads costs more than reading a few entries.
pub fn in_parallel<I: Sync, T: Send>(items: &[I], map: impl Fn(&I) -> T + Sync + Send) -> Vec<T> {
    match items.len() {
        0..4 => items.iter().map(map).collect(),
        _ => items.par_iter().map(map).collect(),
    }
}
