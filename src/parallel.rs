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
/// Either way `aside` is begun first, and `here` runs on this thread.
pub fn side_by_side<A, B: Send>(
    bytes: usize,
    here: impl FnOnce() -> A,
    aside: impl FnOnce() -> B + Send,
) -> (A, B) {
    const WORTH_A_THREAD: usize = 512 << 10;
    if bytes < WORTH_A_THREAD {
        let aside = aside();
        return (here(), aside);
    }
    std::thread::scope(|scope| {
        let aside = scope.spawn(aside);
        (here(), aside.join().expect("a panic ends the process"))
    })
}
