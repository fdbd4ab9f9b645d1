//! Packs a knapsack by dynamic programming.
//!
//! It starts from the greedy packing and lets ever more items round the break change, keeping only the
//! states that no other beats and that a linear bound does not rule out (after Pisinger's minknap).

use crate::limits::{Budget, Halt};

const MOST_STATES: usize = 4_000_000;
const NO_RECORD: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub struct KnapsackItem {
    /// Positive.
    pub weight: i64,
    pub profit: i64,
    pub label: usize,
}

/// Which of 64 items a packing has changed from the greedy one, and the record of the items before those.
#[derive(Clone, Copy)]
struct Changes {
    latest: u64,
    earlier: u32,
}

#[derive(Clone, Copy)]
struct Load {
    weight: i64,
    profit: i64,
    changes: Changes,
}

/// The best load so far, and how many items had been let change when it was found.
#[derive(Clone, Copy)]
struct BestLoad {
    load: Load,
    considered: usize,
}

/// The items that may change. Those before `left` are packed in every state, and those from `right` on in none.
struct KnapsackCore {
    left: usize,
    right: usize,
    /// The weight of those before `left`.
    removable: i64,
    /// The items between, in the order in which they joined.
    order: Vec<usize>,
}

pub enum PackingResult {
    /// The labels of the items to pack.
    Best(Vec<usize>),
    Impossible,
    TooManyStates,
}

pub struct Knapsack {
    /// By falling profit for their weight.
    items: Vec<KnapsackItem>,
    capacity: i64,
    /// Whether the capacity must be met exactly.
    is_exact: bool,
}

fn sort_by_efficiency(items: &mut [KnapsackItem]) {
    let cross = |a: &KnapsackItem, b: &KnapsackItem| i128::from(a.profit) * i128::from(b.weight);
    items.sort_by(|a, b| cross(b, a).cmp(&cross(a, b)));
}

impl Knapsack {
    pub fn new(mut items: Vec<KnapsackItem>, capacity: i64, is_exact: bool) -> Self {
        items.retain(|item| item.weight <= capacity && (is_exact || item.profit > 0));
        sort_by_efficiency(&mut items);
        Knapsack { items, capacity, is_exact }
    }

    /// An upper bound from the relaxation that also knows how many items fit at most (Martello and Toth).
    fn ceiling(&self) -> i64 {
        let mut weights: Vec<i64> = self.items.iter().map(|item| item.weight).collect();
        weights.sort_unstable();
        let mut room = self.capacity;
        let mut most_items = 0;
        for weight in weights {
            room -= weight;
            most_items += i128::from(room >= 0);
        }
        // Each item pays a toll, and the toll for as many as can fit is paid back.
        let bound = |toll: i64| {
            let tolled = self.items.iter().map(|item| KnapsackItem { profit: item.profit - toll, ..*item });
            let mut items: Vec<KnapsackItem> = tolled.filter(|item| item.profit > 0).collect();
            sort_by_efficiency(&mut items);
            let mut room = self.capacity;
            let mut total = i128::from(toll) * most_items;
            for item in items {
                total +=
                    i128::from(item.profit) * i128::from(item.weight.min(room)) / i128::from(item.weight);
                room -= item.weight.min(room);
            }
            total
        };
        let mut low = 0;
        let mut high = self.items.iter().map(|item| item.profit).max().unwrap_or(0).max(0);
        while low < high {
            let middle = low + (high - low) / 2;
            if bound(middle + 1) < bound(middle) { low = middle + 1 } else { high = middle }
        }
        bound(low).min(i64::MAX.into()) as i64
    }

    /// Whether filling or emptying a load at the best rate that is left could beat `best`.
    fn is_promising(&self, load: &Load, core: &KnapsackCore, best: Option<BestLoad>) -> bool {
        let room = i128::from(self.capacity - load.weight);
        let removal = self.items[..core.left].last();
        let filler = match room {
            1.. => self.items.get(core.right),
            0 => self.items.get(core.right).or(removal),
            _ => removal.filter(|_| -room <= core.removable.into()),
        };
        filler.is_some_and(|filler| {
            best.is_none_or(|best| {
                let lead = i128::from(load.profit - best.load.profit - 1);
                lead * i128::from(filler.weight) + room * i128::from(filler.profit) >= 0
            })
        })
    }

    /// `states` is increased by the number of loads that it looks at.
    pub fn pack(&self, budget: &Budget, states: &mut u64) -> Result<PackingResult, Halt> {
        let mut start = Load { weight: 0, profit: 0, changes: Changes { latest: 0, earlier: NO_RECORD } };
        let mut greedy = 0;
        while let Some(item) =
            self.items.get(greedy).filter(|item| start.weight + item.weight <= self.capacity)
        {
            start.weight += item.weight;
            start.profit += item.profit;
            greedy += 1;
        }
        let mut core =
            KnapsackCore { left: greedy, right: greedy, removable: start.weight, order: Vec::new() };
        let mut loads = vec![start];
        let mut next = Vec::new();
        let mut records = Vec::new();
        let mut best: Option<BestLoad> = None;
        let ceiling = self.ceiling();
        loop {
            for &load in &loads {
                let fits = load.weight == self.capacity || !self.is_exact && load.weight < self.capacity;
                if fits && best.is_none_or(|best| best.load.profit < load.profit) {
                    best = Some(BestLoad { load, considered: core.order.len() });
                }
            }
            loads.retain(|load| self.is_promising(load, &core, best));
            let is_proved = best.is_some_and(|best| best.load.profit >= ceiling);
            if loads.is_empty() || is_proved || core.order.len() == self.items.len() {
                let labels = |best| PackingResult::Best(self.labels(best, greedy, &core.order, &records));
                return Ok(best.map_or(PackingResult::Impossible, labels));
            }
            budget.poll()?;
            if loads.len() > MOST_STATES || !budget.has_room(3 * loads.len() * size_of::<Load>()) {
                return Ok(PackingResult::TooManyStates);
            }
            if core.order.len().is_multiple_of(64) && !core.order.is_empty() {
                for load in &mut loads {
                    records.push(load.changes);
                    load.changes = Changes { latest: 0, earlier: records.len() as u32 - 1 };
                }
            }
            let change = self.widen(&mut core);
            self.merge(&loads, change, &mut next);
            *states += next.len() as u64;
            std::mem::swap(&mut loads, &mut next);
        }
    }

    /// Lets one more item change, from either side in turn. Gives what that change adds to a load.
    fn widen(&self, core: &mut KnapsackCore) -> Load {
        let adds = core.left == 0 || core.right < self.items.len() && core.order.len().is_multiple_of(2);
        let at = if adds { core.right } else { core.left - 1 };
        let item = self.items[at];
        if adds {
            core.right += 1;
        } else {
            core.left -= 1;
            core.removable -= item.weight;
        }
        let changes = Changes { latest: 1 << (core.order.len() % 64), earlier: NO_RECORD };
        core.order.push(at);
        let sign = if adds { 1 } else { -1 };
        Load { weight: sign * item.weight, profit: sign * item.profit, changes }
    }

    /// The loads with and without a change, by rising weight, less those that another beats.
    fn merge(&self, loads: &[Load], change: Load, out: &mut Vec<Load>) {
        out.clear();
        let changed = loads.iter().map(|load| Load {
            weight: load.weight + change.weight,
            profit: load.profit + change.profit,
            changes: Changes { latest: load.changes.latest | change.changes.latest, ..load.changes },
        });
        let mut changed = changed.peekable();
        let mut kept = loads.iter().copied().peekable();
        while let Some(load) = match (kept.peek(), changed.peek()) {
            (Some(a), Some(b)) if (b.weight, -b.profit) < (a.weight, -a.profit) => changed.next(),
            _ => kept.next().or_else(|| changed.next()),
        } {
            let is_new = |last: &Load| {
                if self.is_exact { last.weight < load.weight } else { last.profit < load.profit }
            };
            if out.last().is_none_or(is_new) {
                out.push(load);
            }
        }
    }

    fn labels(&self, best: BestLoad, greedy: usize, order: &[usize], records: &[Changes]) -> Vec<usize> {
        let mut is_packed: Vec<bool> = (0..self.items.len()).map(|at| at < greedy).collect();
        let mut changes = best.load.changes;
        for chunk in order[..best.considered].chunks(64).rev() {
            for (bit, &at) in chunk.iter().enumerate() {
                is_packed[at] ^= changes.latest >> bit & 1 == 1;
            }
            changes = records.get(changes.earlier as usize).copied().unwrap_or(changes);
        }
        self.items
            .iter()
            .zip(is_packed)
            .filter(|&(_, is_packed)| is_packed)
            .map(|(item, _)| item.label)
            .collect()
    }
}
