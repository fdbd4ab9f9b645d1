//! The deductions about groups, and the facts that explain each.

use super::reach::{Without, size_at_least};
use super::shapes::GroupEvidence;
use super::{Groups, LARGEST_NEIGHBOUR};
use crate::engine::store::Past;
use crate::model::{DomainView, Fact};

/// What was deduced of the group of a node, which is called the root.
#[derive(Clone, Copy)]
pub enum GroupRule {
    /// It has at least `detail` nodes.
    CoreSize,
    /// It is no larger than its reach.
    ReachSize,
    /// It has the node `detail`.
    Joined,
    /// So that node's size is the root's.
    SharedSize,
    /// It cannot get to the node `detail`.
    OutOfReach,
    /// It cannot take in what lies behind the link `detail`.
    Barred,
    NeedsNode,
    NeedsLink,
    /// The pair `detail` has the same shape, or cannot have.
    Alike,
    Unlike,
}

#[derive(Clone, Copy)]
pub struct GroupReason {
    pub rule: GroupRule,
    pub root: u32,
    pub detail: u32,
}

const FIELD_BITS: u32 = 30;

impl GroupReason {
    pub fn hint(self) -> u64 {
        ((self.rule as u64) << FIELD_BITS | u64::from(self.root)) << FIELD_BITS | u64::from(self.detail)
    }

    pub fn of_hint(hint: u64) -> Self {
        use GroupRule::*;
        const RULES: [GroupRule; 10] = [
            CoreSize, ReachSize, Joined, SharedSize, OutOfReach, Barred, NeedsNode, NeedsLink, Alike, Unlike,
        ];
        let field = |at: u32| (hint >> (at * FIELD_BITS)) as u32 & ((1 << FIELD_BITS) - 1);
        GroupReason { rule: RULES[field(2) as usize], root: field(1), detail: field(0) }
    }
}

impl Groups {
    pub(super) fn give_reason(&mut self, past: &Past, goal: Fact, reason: GroupReason, out: &mut Vec<Fact>) {
        let GroupReason { rule, root, detail } = reason;
        let (index, reach) = (&self.index, &mut self.reach);
        let without = match rule {
            GroupRule::CoreSize => {
                reach.find_core(index, past, root, Without::Nothing, detail as usize);
                return reach.explain_core(index, detail as usize, out);
            }
            GroupRule::Joined | GroupRule::SharedSize => return self.explain_joined(past, goal, reason, out),
            GroupRule::NeedsNode => Without::Node(detail),
            GroupRule::NeedsLink => Without::Link(detail),
            _ => Without::Nothing,
        };
        reach.start(index, past, root, without);
        // An earlier deduction of the same run may have made the core impossible, which explains anything.
        if reach.core > reach.most {
            return reach.explain_room(index, out);
        }
        for &member in &reach.nodes {
            if let Some(barrier) = reach.barrier(index, past, member) {
                reach.explain_way(index, member, out);
                return reach.explain_barrier(index, member, barrier, out);
            }
        }
        match rule {
            GroupRule::Barred => self.explain_barred(past, detail, out),
            GroupRule::OutOfReach => self.explain_out_of_reach(past, detail, out),
            GroupRule::NeedsNode | GroupRule::NeedsLink => self.explain_needed(past, goal, without, out),
            GroupRule::Alike | GroupRule::Unlike => self.explain_shapes(past, reason, out),
            _ => {
                reach.complete(index, past);
                reach.explain_walls(index, past, |_| 0, out);
            }
        }
    }

    fn explain_joined(&mut self, past: &Past, goal: Fact, reason: GroupReason, out: &mut Vec<Fact>) {
        let index = &self.index;
        self.reach.find_core(index, past, reason.root, Without::Nothing, usize::MAX);
        self.reach.explain_way(index, reason.detail, out);
        if let (GroupRule::SharedSize, Some(var)) = (reason.rule, index.size_of[reason.root as usize]) {
            let is_upper_bound = goal.var() != goal.var().owner();
            out.push(Fact::new(if is_upper_bound { var.flipped() } else { var }, goal.bits()));
        }
    }

    fn explain_barred(&mut self, past: &Past, link: u32, out: &mut Vec<Fact>) {
        let (index, reach, other) = (&self.index, &self.reach, &mut self.other);
        let ends = index.graph.links[link as usize];
        let [near, far] =
            if reach.is_in_core(ends.from) { [ends.from, ends.to] } else { [ends.to, ends.from] };
        other.find_core(index, past, far, Without::Link(link), LARGEST_NEIGHBOUR.min(reach.room() + 1));
        for &node in &other.nodes {
            if let Some(barrier) = reach.barrier(index, past, node) {
                reach.explain_way(index, near, out);
                other.explain_way(index, node, out);
                return reach.explain_barrier(index, node, barrier, out);
            }
        }
        debug_assert!(other.core > reach.room());
        reach.explain_room(index, out);
        other.explain_core(index, reach.room() + 1, out);
    }

    fn explain_out_of_reach(&mut self, past: &Past, node: u32, out: &mut Vec<Fact>) {
        let (index, reach) = (&self.index, &mut self.reach);
        if let Some(barrier) = reach.barrier(index, past, node) {
            return reach.explain_barrier(index, node, barrier, out);
        }
        reach.complete(index, past);
        if reach.nodes.len() < reach.most {
            return reach.explain_walls(index, past, |_| 0, out);
        }
        self.ruler.measure_from(index, node, reach.room());
        reach.explain_walls(index, past, |from| self.ruler.steps(from), out);
    }

    fn explain_needed(&mut self, past: &Past, goal: Fact, without: Without, out: &mut Vec<Fact>) {
        let (index, reach) = (&self.index, &mut self.reach);
        if let Without::Node(node) = without
            && reach.membership(node).is_none_or(|fact| fact.var() != goal.var())
        {
            out.extend(index.graph.colours.get(reach.root as usize).map(|own| own.among(reach.colours)));
        }
        reach.complete(index, past);
        if reach.nodes.len() < reach.least {
            out.extend(
                index.size_of[reach.root as usize].map(|var| size_at_least(var, reach.nodes.len() + 1)),
            );
            return reach.explain_walls(index, past, |_| 0, out);
        }
        let partners = index.partners[reach.root as usize].iter();
        let mut missed = partners.filter(|pair| !reach.has(pair.b) && past.holds(pair.fact));
        let Some(pair) = missed.next() else { return debug_assert!(false, "nothing is cut off") };
        out.push(pair.fact);
        if without != Without::Node(pair.b) {
            self.explain_out_of_reach(past, pair.b, out);
        }
    }

    fn explain_shapes(&mut self, past: &Past, reason: GroupReason, out: &mut Vec<Fact>) {
        let index = &self.index;
        self.other.start(index, past, index.alike[reason.detail as usize].b, Without::Nothing);
        self.reach.complete(index, past);
        self.other.complete(index, past);
        let mut groups = [GroupEvidence::all(&self.reach), GroupEvidence::all(&self.other)];
        if matches!(reason.rule, GroupRule::Unlike) {
            groups = self.shapes.least_evidence(&index.graph.squares, groups);
        }
        for group in groups {
            group.explain(index, past, out);
        }
    }
}
