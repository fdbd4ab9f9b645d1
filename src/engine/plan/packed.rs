//! States as values. The hottest searches are compiled once for each small width, which keeps a state in registers.

use super::{Abort, Edge, Space, Successors};

/// A state of any width, in any space.
pub type Wide = smallvec::SmallVec<[u64; 8]>;

pub trait Packed: Clone + PartialEq + AsRef<[u64]> + AsMut<[u64]> + Send + 'static {
    fn of(words: &[u64]) -> Self;

    /// Like `Space::expand`, which is what it does by default.
    #[inline]
    fn each_successor(
        &self,
        space: &mut (impl Space + ?Sized),
        estimate: i64,
        scratch: &mut Successors,
        mut visit: impl FnMut(Self, Edge),
    ) -> Result<(), Abort> {
        scratch.clear();
        space.expand(self.as_ref(), estimate, scratch)?;
        for (edge, next) in scratch.iter(self.as_ref().len()) {
            visit(Self::of(next), edge);
        }
        Ok(())
    }
}

impl Packed for Wide {
    fn of(words: &[u64]) -> Self {
        words.into()
    }
}

/// For ground spaces only.
impl<const WIDTH: usize> Packed for [u64; WIDTH] {
    #[inline]
    fn of(words: &[u64]) -> Self {
        std::array::from_fn(|at| words[at])
    }

    #[inline]
    fn each_successor(
        &self,
        space: &mut (impl Space + ?Sized),
        estimate: i64,
        _: &mut Successors,
        visit: impl FnMut(Self, Edge),
    ) -> Result<(), Abort> {
        space.ground().ok_or(Abort::Space)?.each_narrow_successor(self, estimate, visit);
        Ok(())
    }
}

/// Evaluates an expression in which `$packed` is the best `Packed` type for the states of a space.
macro_rules! with_packed {
    ($space:expr, $packed:ident => $body:expr) => {
        match $space.ground().map(|ground| ground.puzzle().packing.width) {
            Some(1) => {
                type $packed = [u64; 1];
                $body
            }
            Some(2) => {
                type $packed = [u64; 2];
                $body
            }
            Some(3) => {
                type $packed = [u64; 3];
                $body
            }
            _ => {
                type $packed = $crate::engine::plan::packed::Wide;
                $body
            }
        }
    };
}

pub(super) use with_packed;
