//! Counts without listing. A sweep decides the variables in a fixed order, and after each step keeps only the
//! different states, each with the number of ways to reach it. A state is what the undecided part of the model can
//! still see of the decided part. On a grid that is the transfer-matrix method, and on a sum it is dynamic
//! programming.
//!
//! `outline` and `order` choose the order, `encoding` and `rules` restate the model in steps, `symmetry` finds
//! what is interchangeable, and `layout` makes a `transition` of each step. This file runs them.

mod encoding;
mod estimate;
mod graphs;
mod key;
mod layer;
mod layout;
mod order;
mod outline;
mod plan;
mod quota;
mod rules;
mod symmetry;
mod transition;

pub use encoding::MOST_CHOICES;
pub use estimate::estimate;
pub use plan::{SweepPlan, TooWide};

use layer::SweepLayer;
use num_bigint::BigUint;

/// The ways per state are measured on about this many states of a layer.
const SAMPLED_STATES: usize = 64;
/// A piece of a layer has at least this many states, however little memory is left.
const SMALLEST_PIECE: usize = 2;

/// A layer, or a piece of one, and how far its states have been expanded.
struct PendingLayer {
    /// How many steps its states have behind them.
    step: usize,
    layer: SweepLayer,
    expanded: usize,
}

/// A sweep that can be paused. When a layer would not fit in memory, the piece of it that has been made is swept to
/// the end first. States of different pieces are not merged, which costs time but changes no count.
pub struct Sweep {
    pub plan: SweepPlan,
    /// Each but the last waits for a piece of the layer after it to be swept.
    pending: Vec<PendingLayer>,
    /// What the last of them is being expanded into, if that has begun.
    next: Option<SweepLayer>,
    /// A used layer, whose memory the next one takes over.
    spare: SweepLayer,
    /// Each cube is swept alone as far as the plan's `cubes_end`. There their states meet, and go on together.
    cubes_begun: usize,
    meeting: Option<SweepLayer>,
    /// The bytes that all layers together may take.
    memory: usize,
    /// The solutions of the pieces that have been swept to the end.
    pub total: BigUint,
    /// The states that it has expanded, and the binary logarithm of how many ways lead to each of late.
    pub states: u64,
    pub leverage: f64,
    pub has_split: bool,
}

impl Sweep {
    pub fn new(plan: SweepPlan, memory: usize) -> Self {
        Sweep {
            plan,
            pending: Vec::new(),
            next: None,
            spare: SweepLayer::default(),
            cubes_begun: 0,
            meeting: None,
            memory,
            total: BigUint::ZERO,
            states: 0,
            leverage: 0.0,
            has_split: false,
        }
    }

    /// Goes on until the plan's work reaches `pause`. Gives whether `total` is complete.
    pub fn run(&mut self, pause: u64) -> Result<bool, TooWide> {
        while self.plan.work < pause {
            if !self.pending.is_empty() {
                self.advance(pause)?;
            } else if self.cubes_begun < self.plan.cubes.len() {
                self.cubes_begun += 1;
                self.arrive(0, self.plan.first_layer());
            } else if let Some(layer) = self.meeting.take() {
                self.push(self.plan.cubes_end, layer);
            } else {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The bytes that one more layer may take. Its arrays double as they grow, and later layers need room too.
    fn room(&self) -> usize {
        let layers = self.pending.iter().map(|pending| &pending.layer).chain(&self.meeting);
        self.memory.saturating_sub(layers.map(SweepLayer::bytes).sum()) / 4
    }

    fn advance(&mut self, pause: u64) -> Result<(), TooWide> {
        let room = self.room();
        let Some(PendingLayer { step, layer, expanded }) = self.pending.last_mut() else { return Ok(()) };
        let step = *step;
        let mut next = match self.next.take() {
            Some(next) => next,
            None => {
                let mut next = std::mem::take(&mut self.spare);
                self.plan.prepare(step + 1, &mut next, (layer.len() - *expanded).min(room / 64))?;
                next
            }
        };
        let choices = self.plan.choices_in(step, &self.plan.cubes[self.cubes_begun - 1]);
        let is_full = |next: &SweepLayer| {
            next.bytes() > room && next.len() >= SMALLEST_PIECE || next.len() >= SweepLayer::MOST_STATES
        };
        let first = *expanded;
        while *expanded < layer.len() && self.plan.work < pause && !is_full(&next) {
            self.plan.expand(step, &choices, layer, *expanded, &mut next)?;
            *expanded += 1;
        }
        self.states += (*expanded - first) as u64;
        if *expanded == layer.len() {
            self.spare = std::mem::take(layer);
            self.pending.pop();
        } else if is_full(&next) {
            layer.seal();
            self.has_split = true;
        } else {
            self.next = Some(next);
            return Ok(());
        }
        self.arrive(step + 1, next);
        Ok(())
    }

    /// Takes a new layer, or a piece of one.
    fn arrive(&mut self, step: usize, layer: SweepLayer) {
        if step != self.plan.cubes_end {
            return self.push(step, layer);
        }
        let room = self.room();
        match &mut self.meeting {
            None => self.meeting = Some(layer),
            Some(meeting) if meeting.bytes() + layer.bytes() > room => self.push(step, layer),
            Some(meeting) => {
                for state in 0..layer.len() {
                    meeting.add(layer.key(state), layer.count(state));
                }
            }
        }
    }

    fn push(&mut self, step: usize, layer: SweepLayer) {
        if step == self.plan.steps {
            self.total += layer.total();
        } else if layer.len() > 0 {
            let sample = (0..layer.len()).step_by(layer.len().div_ceil(SAMPLED_STATES));
            let ways =
                sample.clone().map(|state| layer.rough_count(state)).sum::<f64>() / sample.len() as f64;
            self.leverage = ways.max(1.0).log2() + layer.unit_bits();
            self.pending.push(PendingLayer { step, layer, expanded: 0 });
        }
    }
}
