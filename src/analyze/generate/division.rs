//! Divides cells into connected regions at random, and changes such a division around one cell.

use super::symmetry::BoardCell;
use crate::eval::Valued;
use crate::random::Random;
use rustc_hash::FxHashSet;

/// Cells that hang together by their sides, in rising order.
pub type Region = Vec<BoardCell>;

/// How often to start again when a region has come out too small.
const TRIES: usize = 12;

pub fn beside((row, column): BoardCell) -> [BoardCell; 4] {
    let (up, down) = (row.saturating_sub(1), row.saturating_add(1));
    [(up, column), (row, column.saturating_sub(1)), (row, column.saturating_add(1)), (down, column)]
}

/// What a recipe asks of its regions.
#[derive(Clone, Default)]
pub struct RegionPlan {
    /// Each region aims at one of these. It is not empty, and none is 0.
    pub sizes: Vec<usize>,
    /// So many regions grow until they fill the board. Of the sizes, only the least then counts.
    pub count: Option<usize>,
    pub has_rectangles: bool,
}

pub struct Divider<'a> {
    pub plan: &'a RegionPlan,
    pub random: &'a mut Random,
    /// Whether some cells may be in one region.
    pub allows: &'a mut dyn FnMut(&[BoardCell]) -> Valued<bool>,
}

impl RegionPlan {
    fn least(&self) -> usize {
        self.sizes.iter().copied().min().unwrap_or(1)
    }

    fn count_too_small(&self, regions: &[Region]) -> usize {
        regions.iter().filter(|region| region.len() < self.least()).count()
    }

    /// Hands a cell to a region beside it, with whatever hung on by that cell alone. Gives whether it could.
    pub fn shift(&self, regions: &mut [Region], cell: BoardCell, random: &mut Random) -> bool {
        let Some(from) = regions.iter().position(|region| region.contains(&cell)) else { return false };
        let others: Vec<usize> =
            (0..regions.len()).filter(|&at| at != from && touches(&regions[at], &[cell])).collect();
        let rest: Region = regions[from].iter().copied().filter(|&other| other != cell).collect();
        let staying = largest_piece(&rest);
        if others.is_empty() || staying.len() < self.least() || self.has_rectangles {
            return false;
        }
        let to = others[random.below(others.len())];
        let moving: Region = regions[from].iter().copied().filter(|it| !staying.contains(it)).collect();
        regions[to].extend(moving);
        regions[to].sort_unstable();
        regions[from] = staying;
        true
    }
}

fn touches(region: &[BoardCell], other: &[BoardCell]) -> bool {
    other.iter().flat_map(|&cell| beside(cell)).any(|near| region.contains(&near))
}

fn largest_piece(cells: &[BoardCell]) -> Region {
    let mut left: FxHashSet<BoardCell> = cells.iter().copied().collect();
    let mut largest = Region::new();
    for first in cells {
        let mut piece = Region::from_iter(left.take(first));
        let mut done = 0;
        while let Some(&cell) = piece.get(done) {
            piece.extend(beside(cell).iter().filter_map(|near| left.take(near)));
            done += 1;
        }
        if piece.len() > largest.len() {
            largest = piece;
        }
    }
    largest.sort_unstable();
    largest
}

impl Divider<'_> {
    /// Every cell is in exactly one of the regions, which come in the order of their first cells.
    pub fn divide(&mut self, cells: &[BoardCell]) -> Valued<Vec<Region>> {
        let mut best = self.divide_once(cells)?;
        for _ in 1..TRIES {
            if self.plan.count_too_small(&best) == 0 {
                break;
            }
            let other = self.divide_once(cells)?;
            if self.plan.count_too_small(&other) < self.plan.count_too_small(&best) {
                best = other;
            }
        }
        Ok(best)
    }

    /// Divides the region of a cell and up to two beside it afresh. Gives whether it could.
    pub fn redivide(&mut self, regions: &mut Vec<Region>, cell: BoardCell) -> Valued<bool> {
        let Some(own) = regions.iter().position(|region| region.contains(&cell)) else { return Ok(false) };
        let mut old = vec![regions.swap_remove(own)];
        self.random.shuffle(regions);
        for _ in 0..1 + self.random.below(2) {
            let near = regions.iter().position(|region| touches(region, &old[0]));
            old.extend(near.map(|at| regions.swap_remove(at)));
        }
        let plan = &RegionPlan { count: self.plan.count.map(|_| old.len()), ..self.plan.clone() };
        let new = Divider { plan, random: self.random, allows: self.allows }.divide(&old.concat())?;
        // Small regions say more, so without this the search would end with little else.
        let is_taken = plan.count_too_small(&new) <= plan.count_too_small(&old);
        regions.extend(if is_taken { new } else { old });
        regions.sort_unstable();
        Ok(is_taken)
    }

    fn divide_once(&mut self, cells: &[BoardCell]) -> Valued<Vec<Region>> {
        let mut free: FxHashSet<BoardCell> = cells.iter().copied().collect();
        let mut order = cells.to_vec();
        order.sort_unstable();
        let mut regions = Vec::new();
        if self.plan.has_rectangles {
            for corner in order {
                if free.contains(&corner) {
                    regions.push(self.rectangle(corner, &mut free)?);
                }
            }
            return Ok(regions);
        }
        self.random.shuffle(&mut order);
        if let Some(count) = self.plan.count {
            regions = self.grow_together(&order[..count.min(order.len())], &mut free)?;
        }
        // Starting where there is least room leaves few cells stranded.
        loop {
            order.retain(|cell| free.contains(cell));
            let room = |cell: &&BoardCell| beside(**cell).iter().filter(|near| free.contains(near)).count();
            let Some(&first) = order.iter().min_by_key(room) else { break };
            free.remove(&first);
            let mut region = vec![first];
            let size = self.any_size();
            while region.len() < size && self.grow(&mut region, &mut free)? {}
            regions.push(region);
        }
        if self.plan.count.is_none() {
            self.merge_small(&mut regions)?;
        }
        for region in &mut regions {
            region.sort_unstable();
        }
        regions.sort_unstable();
        Ok(regions)
    }

    fn any_size(&mut self) -> usize {
        self.plan.sizes[self.random.below(self.plan.sizes.len())]
    }

    /// Adds one free cell. Gives whether there was one that fits.
    fn grow(&mut self, region: &mut Region, free: &mut FxHashSet<BoardCell>) -> Valued<bool> {
        let mut frontier: Region =
            region.iter().flat_map(|&cell| beside(cell)).filter(|near| free.contains(near)).collect();
        frontier.sort_unstable();
        frontier.dedup();
        self.random.shuffle(&mut frontier);
        for cell in frontier {
            region.push(cell);
            if (self.allows)(region)? {
                free.remove(&cell);
                return Ok(true);
            }
            region.pop();
        }
        Ok(false)
    }

    /// Grows a region from each seed. Some grow faster than others, since regions of one size say little.
    fn grow_together(&mut self, seeds: &[BoardCell], free: &mut FxHashSet<BoardCell>) -> Valued<Vec<Region>> {
        let mut regions: Vec<Region> = seeds.iter().map(|&seed| vec![seed]).collect();
        free.retain(|cell| !seeds.contains(cell));
        let mut turns = Vec::new();
        for (at, region) in regions.iter_mut().enumerate() {
            while region.len() < self.plan.least() && self.grow(region, free)? {}
            turns.extend(std::iter::repeat_n(at, 1 + self.random.below(4)));
        }
        while !turns.is_empty() {
            let at = turns[self.random.below(turns.len())];
            if !self.grow(&mut regions[at], free)? {
                turns.retain(|&other| other != at);
            }
        }
        Ok(regions)
    }

    /// Joins each region that is too small to its smallest neighbour that may take it.
    fn merge_small(&mut self, regions: &mut Vec<Region>) -> Valued<()> {
        let most = self.plan.sizes.iter().copied().max().unwrap_or(1) + self.plan.least() - 1;
        for small in 0..regions.len() {
            if regions[small].len() >= self.plan.least() {
                continue;
            }
            let mut others: Vec<usize> = (0..regions.len())
                .filter(|&at| at != small && touches(&regions[at], &regions[small]))
                .collect();
            others.sort_by_key(|&at| regions[at].len());
            for other in others {
                let joined = [&regions[other][..], &regions[small]].concat();
                if joined.len() <= most && (self.allows)(&joined)? {
                    regions[other] = joined;
                    regions[small].clear();
                    break;
                }
            }
        }
        regions.retain(|region| !region.is_empty());
        Ok(())
    }

    /// The free rectangle from a corner whose area is nearest to one of the sizes.
    fn rectangle(&mut self, corner: BoardCell, free: &mut FxHashSet<BoardCell>) -> Valued<Region> {
        let (top, left) = corner;
        let size = self.any_size().min(free.len()) as i64;
        let mut fitting = Vec::new();
        for height in 1..=size {
            for width in 1..=size / height {
                let row =
                    |down| (0..width).map(move |at| (top.saturating_add(down), left.saturating_add(at)));
                let cells: Region = (0..height).flat_map(row).collect();
                if !cells.iter().all(|cell| free.contains(cell)) {
                    break;
                }
                if (self.allows)(&cells)? {
                    // Long strips count as smaller than they are, or they would be the most common shape.
                    fitting.push((height * width - (height - width).abs() / 2, cells));
                }
            }
        }
        self.random.shuffle(&mut fitting);
        let best = fitting.into_iter().max_by_key(|&(worth, _)| worth);
        let region = best.map_or(vec![corner], |(_, cells)| cells);
        for cell in &region {
            free.remove(cell);
        }
        Ok(region)
    }
}
