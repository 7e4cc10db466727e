//! Work that is shared among the cores.

use rayon::prelude::*;

/// Maps `items` on all cores, in order. Starting the threads costs more than reading a few entries.
pub fn in_parallel<I: Sync, T: Send>(items: &[I], map: impl Fn(&I) -> T + Sync + Send) -> Vec<T> {
    match items.len() {
        0..4 => items.iter().map(map).collect(),
        _ => items.par_iter().map(map).collect(),
    }
}

/// Does two jobs on a text of `bytes`, at the same time if that is large enough to be worth a thread.
pub fn side_by_side<A, B: Send>(
    bytes: usize,
    first: impl FnOnce() -> A,
    second: impl FnOnce() -> B + Send,
) -> (A, B) {
    const WORTH_A_THREAD: usize = 512 << 10;
    if bytes < WORTH_A_THREAD {
        return (first(), second());
    }
    std::thread::scope(|scope| {
        let second = scope.spawn(second);
        (first(), second.join().expect("a panic ends the process"))
    })
}
