//! States as values. The hottest searches are compiled once for each small width, which keeps a state in registers.

use super::{Abort, Edge, Space, Successors};

pub type Wide = smallvec::SmallVec<[u64; 8]>;

pub trait Packed: Clone + PartialEq + AsRef<[u64]> {
    fn of(words: &[u64]) -> Self;

    /// Like `Space::expand`, which is what it does by default.
    #[inline]
    fn each_successor(
        &self,
        space: &mut impl Space,
        estimate: i64,
        scratch: &mut Successors,
        mut visit: impl FnMut(Self, Edge),
    ) -> Result<(), Abort> {
        let width = self.as_ref().len();
        scratch.truncate(0, width);
        space.expand(self.as_ref(), estimate, scratch)?;
        let states = scratch.words.chunks_exact(width).map(Self::of);
        states.zip(&scratch.edges).for_each(|(next, edge)| visit(next, *edge));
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
        space: &mut impl Space,
        estimate: i64,
        _: &mut Successors,
        visit: impl FnMut(Self, Edge),
    ) -> Result<(), Abort> {
        space.ground().ok_or(Abort::Space)?.each_narrow_successor(self, estimate, visit);
        Ok(())
    }
}

/// Calls a method that is generic over `Packed` with the type for a width.
macro_rules! for_width {
    ($width:expr, $owner:ident.$method:ident($($argument:expr),*)) => {
        match $width {
            1 => $owner.$method::<[u64; 1]>($($argument),*),
            2 => $owner.$method::<[u64; 2]>($($argument),*),
            3 => $owner.$method::<[u64; 3]>($($argument),*),
            _ => $owner.$method::<$crate::engine::plan::packed::Wide>($($argument),*),
        }
    };
}

pub(super) use for_width;
