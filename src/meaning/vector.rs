//! A direction in the model's space of meanings.

use super::model::DIMENSIONS;

/// The model's components stay within about ±0.3, so this many steps to a unit fill a byte.
const STEPS_PER_UNIT: f32 = 400.0;

/// It is kept in whole numbers, so that sums are the same in any order and a cached vector equals a new one.
#[derive(Clone)]
pub struct Vector([i8; DIMENSIONS]);

impl Vector {
    pub const BYTES: usize = DIMENSIONS;
    pub const ZERO: Vector = Vector([0; DIMENSIONS]);

    /// The vector of length 1 that points the same way as `components`.
    pub fn toward(components: [f32; DIMENSIONS]) -> Self {
        let length = components.iter().map(|it| it * it).sum::<f32>().sqrt();
        Vector(components.map(|it| (it / length * STEPS_PER_UNIT).round() as i8))
    }

    pub fn from_bytes(bytes: [u8; Self::BYTES]) -> Self {
        Vector(bytes.map(u8::cast_signed))
    }

    pub fn to_bytes(&self) -> [u8; Self::BYTES] {
        self.0.map(i8::cast_unsigned)
    }

    /// Both vectors have to be of length 1.
    pub fn cosine(&self, other: &Vector) -> f32 {
        let product: i32 = self.0.iter().zip(&other.0).map(|(a, b)| i32::from(*a) * i32::from(*b)).sum();
        product as f32 / (STEPS_PER_UNIT * STEPS_PER_UNIT)
    }

    /// The more that `vectors` differ, the shorter it is.
    pub fn mean<'a>(vectors: impl Iterator<Item = &'a Vector>) -> Vector {
        let mut sums = [0_i64; DIMENSIONS];
        let mut count = 0;
        for vector in vectors {
            for (sum, component) in sums.iter_mut().zip(&vector.0) {
                *sum += i64::from(*component);
            }
            count += 1;
        }
        Vector(sums.map(|sum| (sum as f32 / count as f32).round() as i8))
    }

    /// The direction that is left when a `share` of `other` is taken away.
    pub fn less(&self, other: &Vector, share: f32) -> Vector {
        Vector::toward(std::array::from_fn(|at| f32::from(self.0[at]) - share * f32::from(other.0[at])))
    }
}
