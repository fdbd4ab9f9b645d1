//! An index of a map from pairs of nodes, so that asking about every node takes linear time in all.

use super::Operations;
use crate::eval::Valued;
use crate::value::{Array, Keys, Value};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;
use std::rc::Rc;

/// A rule may ask about several maps in each of its passes.
const MOST_INDEXES: usize = 16;

/// For each node and each node that it is paired with, the positions of their pairs in the map.
pub type LinkEnds = FxHashMap<Value, IndexMap<Value, SmallVec<[u32; 2]>, FxBuildHasher>>;

/// The indexes that were used last, the latest at the end, each beside the array that decides its keys.
#[derive(Default)]
pub struct LinkIndexes {
    recent: Vec<(Rc<Array>, Rc<LinkEnds>)>,
}

impl Operations<'_> {
    pub fn link_ends(&mut self, links: &Rc<Array>) -> Valued<Rc<LinkEnds>> {
        let owner = if let Keys::Other(keys) = &links.keys { keys } else { links };
        let recent = &mut self.state.links.recent;
        let ends = match recent.iter().rposition(|(other, _)| Rc::ptr_eq(other, owner)) {
            Some(at) => {
                let (_, ends) = recent.remove(at);
                ends
            }
            None => Rc::new(self.index_links(links)?),
        };
        let recent = &mut self.state.links.recent;
        if recent.len() == MOST_INDEXES {
            recent.remove(0);
        }
        recent.push((owner.clone(), ends.clone()));
        Ok(ends)
    }

    fn index_links(&mut self, links: &Array) -> Valued<LinkEnds> {
        self.make_room(links.len.saturating_mul(8))?;
        let mut ends = LinkEnds::default();
        for (key, at) in links.key_list().iter().zip(0..) {
            let pair = key.as_list().filter(|pair| pair.len == 2).ok_or_else(|| {
                key.is_not("a pair of nodes as the key of a link")
                    .help("write the links as `{(a, b): condition for ...}`")
            })?;
            for (node, other) in [(pair.item(0), pair.item(1)), (pair.item(1), pair.item(0))] {
                ends.entry(node).or_default().entry(other).or_default().push(at);
            }
        }
        Ok(ends)
    }
}
