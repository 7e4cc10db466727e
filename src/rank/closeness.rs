//! Ranking by meaning: how close each passage is to the question.

use std::ops::Range;

use super::pieces::for_each_piece;
use super::{Corpus, PassageId, Spot, scan_entry};
use crate::in_parallel;
use crate::meaning::{Asked, EntryVectors, Meaning, Question, Unavailable, Vector, VectorSlot};
use crate::store::vector_file_of;

/// A passage is judged by its best piece, and for this share by its first, which says what it is about.
const SHARE_OF_FIRST_PIECE: f32 = 0.3;
/// This share of what all passages have in common, such as the project's subject, is taken out of the question.
const SHARE_OF_COMMON_MEANING: f32 = 0.5;
/// With few pieces less is taken out, since their mean is mostly the longest passage. With this many, it is half.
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
struct ShardPieces {
    /// Each passage, and its part of `slots`.
    passages: Vec<(Spot, Range<usize>)>,
    slots: Vec<VectorSlot>,
}

/// The closeness of each passage to the question that was `asked`, for which the model may still be loading.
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
            let piece_vectors = pieces.slots[range.clone()].iter().map(|slot| vectors.get(*slot));
            all.push(closeness_of(id, piece_vectors, &question.vector, &particular));
        }
    }
    Ok((question, all))
}

/// `particular` is the `question` without what all passages have in common.
fn closeness_of<'a>(
    id: PassageId,
    pieces: impl Iterator<Item = &'a Vector>,
    question: &Vector,
    particular: &Vector,
) -> Closeness {
    let (mut cosine, mut closest_piece) = (f32::MIN, 0);
    let (mut first_score, mut best_score) = (0.0, f32::MIN);
    for (piece, vector) in pieces.enumerate() {
        let score = particular.cosine(vector);
        if piece == 0 {
            first_score = score;
        }
        if score > best_score {
            best_score = score;
            closest_piece = piece;
        }
        cosine = cosine.max(question.cosine(vector));
    }
    let score = best_score + SHARE_OF_FIRST_PIECE * (first_score - best_score);
    Closeness { id, cosine, score, closest_piece }
}

/// Cuts a shard's passages into pieces, and gives each piece a slot among the entry's vectors.
fn gather(corpus: &dyn Corpus, shard: usize) -> (EntryVectors, ShardPieces) {
    let (mut vectors, mut pieces) = (EntryVectors::default(), ShardPieces::default());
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
