//! Ranking by meaning: how close each passage is to the question.

use std::ops::Range;

use super::pieces::for_each_piece;
use super::{Corpus, PassageId, Spot, scan_entry};
use crate::in_parallel;
use crate::meaning::{Asked, EntryVectors, Meaning, Question, Slot, Unavailable, Vector};
use crate::store::vector_file_of;

/// A passage is judged by its best piece, and for this share by its first, which says what it is about.
const SHARE_OF_FIRST_PIECE: f32 = 0.3;
/// How much is discounted of what all passages have in common, such as the project's subject.
const SHARE_OF_COMMON_MEANING: f32 = 0.5;
/// With this many pieces, half of that is discounted. The mean of a few is mostly the longest passage itself.
const PIECES_FOR_HALF_THE_DISCOUNT: f32 = 20.0;

pub struct Closeness {
    pub id: PassageId,
    /// The cosine of its closest piece, which tells whether it bears on the question at all.
    pub cosine: f32,
    /// What it is ranked by.
    pub score: f32,
    pub closest_piece: usize,
}

#[derive(Default)]
struct Pieces {
    /// Each passage, and its part of `slots`.
    passages: Vec<(Spot, Range<usize>)>,
    slots: Vec<Slot>,
}

/// `asked` has been loading the model meanwhile.
pub fn measure(
    corpus: &dyn Corpus,
    meaning: &Meaning,
    asked: Asked,
) -> Result<(Question, Vec<Closeness>), Unavailable> {
    let (mut vectors, pieces): (Vec<_>, Vec<_>) =
        in_parallel(&Vec::from_iter(0..corpus.shards()), |shard| gather(corpus, *shard)).into_iter().unzip();
    let question = meaning.complete(asked, &mut vectors)?.remove(0);
    let shards = || pieces.iter().zip(&vectors);
    let common =
        Vector::mean(shards().flat_map(|(pieces, vectors)| pieces.slots.iter().map(|it| vectors.get(*it))));
    let count = pieces.iter().map(|it| it.slots.len()).sum::<usize>() as f32;
    let discount = SHARE_OF_COMMON_MEANING * count / (count + PIECES_FOR_HALF_THE_DISCOUNT);
    let particular = question.vector.less(&common, discount);

    let mut all = Vec::with_capacity(pieces.iter().map(|it| it.passages.len()).sum());
    for (shard, (pieces, vectors)) in shards().enumerate() {
        for (spot, range) in pieces.passages.iter().filter(|(_, range)| !range.is_empty()) {
            let id = PassageId { shard, spot: *spot };
            let mut closeness = Closeness { id, cosine: f32::MIN, score: 0.0, closest_piece: 0 };
            let (mut first, mut best) = (None, f32::MIN);
            for (piece, slot) in pieces.slots[range.clone()].iter().enumerate() {
                let vector = vectors.get(*slot);
                let score = particular.cosine(vector);
                first.get_or_insert(score);
                if score > best {
                    (best, closeness.closest_piece) = (score, piece);
                }
                closeness.cosine = closeness.cosine.max(question.vector.cosine(vector));
            }
            closeness.score = best + SHARE_OF_FIRST_PIECE * (first.unwrap_or(best) - best);
            all.push(closeness);
        }
    }
    Ok((question, all))
}

fn gather(corpus: &dyn Corpus, shard: usize) -> (EntryVectors, Pieces) {
    let (mut vectors, mut pieces) = (EntryVectors::default(), Pieces::default());
    corpus.with_entry(shard, &mut |entry| {
        vectors = EntryVectors::cached_in(vector_file_of(entry));
        scan_entry(entry, corpus.filter(), &mut |spot, passage| {
            let first = pieces.slots.len();
            for_each_piece(passage, |piece| pieces.slots.push(vectors.slot_for(piece)));
            pieces.passages.push((spot, first..pieces.slots.len()));
        });
    });
    (vectors, pieces)
}
