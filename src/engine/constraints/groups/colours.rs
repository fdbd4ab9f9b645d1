//! Keeps a link in step with the colours of its ends.

use crate::engine::store::{OrConflict, Store};
use crate::model::{DomainView, Link, NodeColour, is_exact_colour};

pub fn match_link(store: &mut Store, link: Link, colours: &[NodeColour]) -> OrConflict {
    let ends = [link.from, link.to].map(|node| colours[node as usize]);
    for [near, far] in [ends, [ends[1], ends[0]]] {
        let (mask, far_mask) = (near.mask(store), far.mask(store));
        if mask & far_mask == 0 {
            store.imply(!link.fact, |_, out| out.extend([near.among(mask), far.among(!mask)]))?;
        } else if store.holds(link.fact) {
            store.imply(far.among(mask), |_, out| out.extend([link.fact, near.among(mask)]))?;
        } else if is_exact_colour(mask) && mask == far_mask {
            store.imply(link.fact, |_, out| out.extend([near.among(mask), far.among(mask)]))?;
        } else if is_exact_colour(mask) && store.fails(link.fact) {
            store.imply(far.among(!mask), |_, out| out.extend([!link.fact, near.among(mask)]))?;
        }
    }
    Ok(())
}
