//! Tokens that move many at a time and may turn as they go, as the corners of a cube and burnt pancakes do.
//!
//! Here a token is what one slot holds at the start, together with the slots that always travel with it, such
//! as its twist or its other stickers. Its *pose* is where those slots' contents are, and what they have become.

use super::{Queue, UNREACHED, finished};
use crate::engine::plan::Abort;
use crate::limits::Budget;
use crate::model::state::{
    Computed, Entries, GroundMove, GroundPuzzle, Number, StateAddend, Total, Transfer,
};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use std::sync::Arc;

const MOST_MOVES: usize = 512;
const MOST_POSES: usize = 256;
/// Only the greatest entry counts, so further tables add little.
const MOST_TABLES: usize = 6;
/// The ways for the tokens of one table to stand in the goal. A table with more would say little.
const MOST_HOMES: usize = 1 << 20;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Content {
    slot: usize,
    value: u64,
}

type Pose = Vec<Content>;

struct TurningToken {
    /// For each move and each pose, the next pose, unless the move is then impossible. Pose 0 is the first.
    onward: Vec<Vec<Option<u8>>>,
    /// For each goal, the poses that agree with it.
    homes: Vec<Vec<u8>>,
    poses: usize,
}

pub struct Turning {
    tokens: Vec<TurningToken>,
}

/// A move, as what it does with the content of each slot.
struct Shuffle<'a> {
    each: &'a GroundMove,
    /// For each slot, the transfer that takes its content.
    taking: Vec<Option<Transfer>>,
}

impl<'a> Shuffle<'a> {
    fn new(each: &'a GroundMove, puzzle: &GroundPuzzle) -> Self {
        let mut taking = vec![None; puzzle.packing.fields.len()];
        for transfer in each.transfers(&puzzle.packing) {
            let from = transfer.from;
            taking[from].get_or_insert(transfer);
        }
        Shuffle { each, taking }
    }

    fn slot_after(&self, slot: usize) -> usize {
        self.taking[slot].as_ref().map_or(slot, |transfer| transfer.to)
    }

    /// Whether the slot gets a value that cannot be told from its own, and its own goes nowhere.
    fn loses(&self, slot: usize) -> bool {
        self.taking[slot].is_none() && self.each.computed.iter().any(|computed| computed.slot == slot)
    }

    /// `None` if the move is impossible with this content.
    fn after(&self, Content { slot, value }: Content, puzzle: &GroundPuzzle) -> Option<Content> {
        let field = puzzle.packing.fields[slot];
        let is_allowed = match field.size {
            ..=64 => self.each.test.allows(field) >> value & 1 == 1,
            _ => self.each.test.demands(field).is_none_or(|demanded| demanded == value),
        };
        if !is_allowed {
            return None;
        }
        if let Some(Transfer { to, table, .. }) = &self.taking[slot] {
            return Some(Content { slot: *to, value: table[value as usize]?.into() });
        }
        let write = self.each.writes.iter().find(|write| write.slot == slot);
        Some(Content { slot, value: write.map_or(value, |write| write.value) })
    }
}

/// Whether the place of each of two slots' contents always tells that of the other.
fn travel_together(a: usize, b: usize, shuffles: &[Shuffle]) -> bool {
    let slots = shuffles[0].taking.len();
    let (mut partner_of_a, mut partner_of_b) = (vec![None; slots], vec![None; slots]);
    let mut pending = vec![(a, b)];
    let mut places = 0;
    while let Some((a, b)) = pending.pop() {
        match (partner_of_a[a].replace(b), partner_of_b[b].replace(a)) {
            (None, None) => {
                pending.extend(shuffles.iter().map(|each| (each.slot_after(a), each.slot_after(b))))
            }
            known if known == (Some(b), Some(a)) => continue,
            _ => return false,
        }
        places += 1;
    }
    places > 1
}

/// What the slots must hold in one goal state, or in all of them; `None` where they may hold anything.
type TokenGoal = Vec<Option<u64>>;

impl TurningToken {
    /// `None` if it cannot be followed, or tells nothing.
    fn new(
        first: Pose,
        shuffles: &[Shuffle],
        goals: &[TokenGoal],
        puzzle: &GroundPuzzle,
    ) -> Option<TurningToken> {
        let mut poses = IndexSet::<Pose, FxBuildHasher>::from_iter([first]);
        let mut onward = vec![Vec::new(); shuffles.len()];
        let mut done = 0;
        while let Some(pose) = poses.get_index(done).cloned() {
            for (shuffle, onward) in shuffles.iter().zip(&mut onward) {
                if pose.iter().any(|content| shuffle.loses(content.slot)) {
                    return None;
                }
                let next: Option<Pose> = pose.iter().map(|&content| shuffle.after(content, puzzle)).collect();
                let next = next.map(|next| poses.insert_full(next)).map(|(number, _)| number as u8);
                // The search backward needs each pose to have only one before it.
                if poses.len() > MOST_POSES || next.is_some() && onward.contains(&next) {
                    return None;
                }
                onward.push(next);
            }
            done += 1;
        }
        let homes_in = |goal: &TokenGoal| -> Vec<u8> {
            let fits = |content: &Content| goal[content.slot].is_none_or(|value| value == content.value);
            (0..poses.len()).filter(|&pose| poses[pose].iter().all(fits)).map(|pose| pose as u8).collect()
        };
        let homes: Vec<Vec<u8>> = goals.iter().map(homes_in).collect();
        homes.iter().all(|homes| homes.len() < poses.len()).then_some(TurningToken {
            onward,
            homes,
            poses: poses.len(),
        })
    }
}

/// A move backward, for the tokens of one table.
#[derive(PartialEq)]
struct Undoing {
    cost: u16,
    /// For each token and each of its poses, what the pose before it adds to the index.
    shares: Vec<u32>,
}

/// The share of a pose that has none before it. No index is as large, and 32 of them add up without overflow.
const IMPOSSIBLE: u32 = 1 << 26;

impl Turning {
    pub fn find<'a>(
        puzzle: &GroundPuzzle,
        start: &[u64],
        goals: impl FnOnce() -> Option<&'a [Vec<u64>]>,
    ) -> Option<Self> {
        let fields = &puzzle.packing.fields;
        if puzzle.moves.len() > MOST_MOVES {
            return None;
        }
        let shuffles: Vec<Shuffle> = puzzle.moves.iter().map(|each| Shuffle::new(each, puzzle)).collect();
        // Where pieces keep their slots and tests decide what they may do, tables that ignore tests know little.
        let transfers = || shuffles.iter().flat_map(|shuffle| shuffle.taking.iter().flatten());
        let is_free = transfers().next().is_some() && puzzle.moves.iter().all(|each| each.test.is_trivial());
        if !is_free && transfers().all(|transfer| transfer.from == transfer.to) {
            return None;
        }
        let goals: Vec<TokenGoal> = match goals() {
            Some(states) => states
                .iter()
                .map(|state| fields.iter().map(|field| Some(field.get(state))).collect())
                .collect(),
            None => vec![fields.iter().map(|&field| puzzle.goal.demands(field)).collect()],
        };
        let mut left: Vec<usize> = (0..fields.len()).collect();
        let mut tokens = Vec::new();
        while let Some(&first) = left.first() {
            let slots =
                left.extract_if(.., |&mut slot| slot == first || travel_together(first, slot, &shuffles));
            let pose = slots.map(|slot| Content { slot, value: fields[slot].get(start) }).collect();
            tokens.extend(TurningToken::new(pose, &shuffles, &goals, puzzle).filter(|token| token.poses > 1));
        }
        (tokens.len() > 1).then_some(Turning { tokens })
    }

    /// Runs of tokens, each as long as fits. The last one starts over with the first tokens to fill its table.
    fn groups(&self, index_bits: u32) -> Vec<Vec<&TurningToken>> {
        let mut groups = Vec::new();
        let mut next = 0;
        while next < self.tokens.len() && groups.len() < MOST_TABLES {
            let mut size = 1;
            let onward = self.tokens.iter().cycle().skip(next).take(self.tokens.len());
            let fitting = onward.take_while(|token| {
                size *= token.poses;
                size <= (1 << index_bits).max(token.poses)
            });
            let group: Vec<&TurningToken> = fitting.collect();
            next += group.len();
            groups.push(group);
        }
        groups
    }

    pub fn entries(&self, index_bits: u32) -> u64 {
        self.groups(index_bits).iter().map(|group| table_size(group) as u64).sum()
    }

    /// Adds the pose of each token to the state, and gives the estimate.
    pub fn add_to(
        &self,
        puzzle: &mut GroundPuzzle,
        index_bits: u32,
        budget: &Budget,
    ) -> Result<Number, Abort> {
        debug_assert!(1 << index_bits <= IMPOSSIBLE);
        let groups = self.groups(index_bits);
        let followed = groups.iter().map(Vec::len).sum();
        let mut fields = Vec::new();
        for token in self.tokens.iter().take(followed) {
            let slot = puzzle.packing.fields.len();
            let field = puzzle.packing.add(token.poses as u64, 0);
            for (each, onward) in puzzle.moves.iter_mut().zip(&token.onward) {
                let poses: Vec<i64> =
                    onward.iter().zip(0..).map(|(next, own)| next.map_or(own, i64::from)).collect();
                if !poses.iter().copied().eq(0..token.poses as i64) {
                    each.computed.push(Computed { slot, number: Number::mapped(field, poses) });
                }
            }
            fields.push(field);
        }
        let mut fields = fields.into_iter().cycle();
        let mut entries = Vec::new();
        for group in &groups {
            let mut index = Total::default();
            for (stride, field) in strides(group).zip(&mut fields) {
                index.addends.push(StateAddend::scaled(Number::Field(field), stride as i64));
            }
            if let Some(table) = table(group, puzzle, budget)? {
                entries.push(Number::Lookup(Box::new(index.into()), table));
            }
        }
        Ok(Number::Maximum(entries))
    }
}

fn table_size(group: &[&TurningToken]) -> usize {
    group.iter().map(|token| token.poses).product()
}

/// An index has one digit for each token, the first being the lowest. These are the values of the digits.
fn strides(group: &[&TurningToken]) -> impl Iterator<Item = usize> {
    (0..group.len()).map(|member| table_size(&group[..member]))
}

fn undoings(group: &[&TurningToken], puzzle: &GroundPuzzle) -> Vec<Undoing> {
    let mut all = Vec::new();
    for (at, each) in puzzle.moves.iter().enumerate() {
        let mut shares = Vec::new();
        let mut changes_any = false;
        for (token, stride) in group.iter().zip(strides(group)) {
            let first = shares.len();
            shares.resize(first + token.poses, IMPOSSIBLE);
            for (before, after) in token.onward[at].iter().enumerate() {
                if let Some(after) = after.map(usize::from) {
                    shares[first + after] = (before * stride) as u32;
                    changes_any |= after != before;
                }
            }
        }
        let undoing = Undoing { cost: each.cost as u16, shares };
        if changes_any && !all.contains(&undoing) {
            all.push(undoing);
        }
    }
    all
}

/// `None` if its tokens are at home in too many ways.
fn table(
    group: &[&TurningToken],
    puzzle: &GroundPuzzle,
    budget: &Budget,
) -> Result<Option<Arc<Entries>>, Abort> {
    let size = table_size(group);
    let mut costs = vec![UNREACHED; size];
    let mut queue = Queue::default();
    let mut room = MOST_HOMES;
    for goal in 0..group[0].homes.len() {
        let count: usize = group.iter().map(|token| token.homes[goal].len()).product();
        let Some(left) = room.checked_sub(count) else { return Ok(None) };
        room = left;
        for mut choice in 0..count {
            let mut index = 0;
            for (token, stride) in group.iter().zip(strides(group)) {
                let homes = &token.homes[goal];
                index += usize::from(homes[choice % homes.len()]) * stride;
                choice /= homes.len();
            }
            costs[index] = 0;
            queue.push(index, 0);
        }
    }
    let undoings = undoings(group, puzzle);
    let mut places = vec![0; group.len()];
    queue.drain(budget, |queue, index, cost| {
        if costs[index] != cost {
            return;
        }
        let (mut rest, mut first) = (index as u32, 0);
        for (place, token) in places.iter_mut().zip(group) {
            *place = first + (rest % token.poses as u32) as usize;
            rest /= token.poses as u32;
            first += token.poses;
        }
        for undoing in &undoings {
            let before = places.iter().map(|&place| undoing.shares[place]).sum::<u32>() as usize;
            let cost = cost.saturating_add(undoing.cost);
            if let Some(known) = costs.get_mut(before).filter(|known| cost < **known) {
                *known = cost;
                queue.push(before, cost);
            }
        }
    })?;
    Ok(Some(finished(costs)))
}
