//! Two groups can have the same shape only if some turn, flip and move lays each one's core within the other's reach.

use super::NodeIndex;
use super::reach::Reach;
use crate::model::{DomainView, Fact, GroupGraph, KnownGroups, Square};
use rustc_hash::FxHashMap;

pub struct ShapeMatcher {
    node_at: FxHashMap<Square, u32>,
    /// The groups if every link were true that the model allows.
    areas: KnownGroups,
    pub work: u64,
}

/// What is taken as known of one group. The less that is, the shorter the reason.
#[derive(Clone, Copy)]
pub struct GroupEvidence<'a> {
    reach: &'a Reach,
    /// Without it, only the root is certain.
    uses_core: bool,
    /// Without it, the group may lie anywhere in its area.
    uses_walls: bool,
}

impl<'a> GroupEvidence<'a> {
    /// The reach must be complete.
    pub fn all(reach: &'a Reach) -> Self {
        debug_assert!(reach.is_complete());
        GroupEvidence { reach, uses_core: true, uses_walls: true }
    }

    fn certain(&self) -> &[u32] {
        &self.reach.nodes[..if self.uses_core { self.reach.core } else { 1 }]
    }

    pub fn explain(&self, index: &NodeIndex, words: &impl DomainView, out: &mut Vec<Fact>) {
        if self.uses_core {
            self.reach.explain_core(index, self.reach.core, out);
        }
        if self.uses_walls {
            self.reach.explain_walls(index, words, |_| 0, out);
        }
    }
}

impl ShapeMatcher {
    pub fn new(graph: &GroupGraph, words: &impl DomainView) -> Self {
        ShapeMatcher {
            node_at: graph.squares.iter().copied().zip(0..).collect(),
            areas: graph.groups(|fact| !words.fails(fact)),
            work: 0,
        }
    }

    fn allows(&self, group: GroupEvidence, square: Square) -> bool {
        self.node_at.get(&square).is_some_and(|&node| {
            if group.uses_walls {
                group.reach.has(node)
            } else {
                self.areas.are_together(group.reach.root, node)
            }
        })
    }

    pub fn can_match(&mut self, squares: &[Square], a: GroupEvidence, b: GroupEvidence) -> bool {
        let origin = squares[a.reach.root as usize];
        let images = if b.uses_walls { &b.reach.nodes[..] } else { self.areas.around(b.reach.root) };
        for &image in images {
            self.work += 2 * u64::from(Square::ORIENTATIONS);
            let image = squares[image as usize];
            for orientation in 0..Square::ORIENTATIONS {
                let there =
                    |&node: &u32| squares[node as usize].minus(origin).oriented(orientation).plus(image);
                let back =
                    |&node: &u32| squares[node as usize].minus(image).restored(orientation).plus(origin);
                if a.certain().iter().map(there).all(|square| self.allows(b, square))
                    && b.certain().iter().map(back).all(|square| self.allows(a, square))
                {
                    return true;
                }
            }
        }
        false
    }

    /// Of two groups that cannot match, gives as little evidence as will still show that.
    pub fn least_evidence<'a>(
        &mut self,
        squares: &[Square],
        mut groups: [GroupEvidence<'a>; 2],
    ) -> [GroupEvidence<'a>; 2] {
        for drops_walls in [true, false] {
            for side in 0..2 {
                let mut less = groups;
                if drops_walls {
                    less[side].uses_walls = false;
                } else {
                    less[side].uses_core = false;
                }
                if !self.can_match(squares, less[0], less[1]) {
                    groups = less;
                }
            }
        }
        groups
    }
}
