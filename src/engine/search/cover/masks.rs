//! Algorithm X on bit masks. Each option is a mask of its groups, so one pass over the live options both filters
//! them and counts them for every group at once.

use super::layout::CoverLayout;
use super::rest::OtherRules;
use crate::engine::search::{Enumerator, SearchStatus};
use crate::engine::store::TrailMark;
use crate::engine::{Method, Stats};
use crate::model::{DomainView, Domains, Fact, Model, bits_of};
use std::array::from_fn;
use std::ops::Range;

/// A set of groups.
type Mask<const W: usize> = [u64; W];

#[inline]
fn meets<const W: usize>(a: &Mask<W>, b: &Mask<W>) -> bool {
    (0..W).fold(0, |shared, at| shared | a[at] & b[at]) != 0
}

fn first_member<const W: usize>(mask: Mask<W>) -> Option<usize> {
    (0..W).find_map(|word| bits_of(mask[word]).next().map(|bit| 64 * word + bit as usize))
}

/// A node at which the options of one group are tried in turn.
#[derive(Clone, Copy)]
struct CoverNode<const W: usize> {
    /// Its live options in `Cover::live`.
    start: usize,
    end: usize,
    /// The exact groups that still need an option.
    needed: Mask<W>,
    group: usize,
    /// The next live option to look at, and how many have been tried.
    next: usize,
    tried: u32,
    /// How many options are chosen above it, and how far the other rules have got with those.
    chosen: usize,
    mark: TrailMark,
}

/// What taking all forced options leads to.
#[derive(PartialEq, Eq)]
enum Reached {
    DeadEnd,
    Node,
    WholeCover,
}

pub struct Cover<const W: usize> {
    layout: CoverLayout,
    rest: Option<OtherRules>,
    /// The model's domains, with the lone booleans false.
    base: Domains,
    masks: Vec<Mask<W>>,
    exact: Mask<W>,
    /// The live options of each node on the path, one list after another.
    live: Vec<u32>,
    path: Vec<CoverNode<W>>,
    chosen: Vec<u32>,
    /// The number of live options of a cube that has just been entered.
    entered: Option<usize>,
    /// Whether the other rules are listing the ways to complete a cover.
    is_completing: bool,
    work: u64,
    stats: Stats,
}

impl<const W: usize> Cover<W> {
    pub fn new(layout: CoverLayout, model: &Model, rest: Option<OtherRules>) -> Self {
        let mut masks = vec![[0; W]; layout.options.len()];
        let mut exact = [0; W];
        for (at, group) in layout.groups.iter().enumerate() {
            for &option in group {
                masks[option as usize][at / 64] |= 1 << (at % 64);
            }
            exact[at / 64] |= u64::from(at < layout.exact) << (at % 64);
        }
        let mut base = model.domains.clone();
        for var in &layout.lone {
            base.words[var.index()] = 0b01;
        }
        Cover {
            layout,
            rest,
            base,
            masks,
            exact,
            live: Vec::new(),
            path: Vec::new(),
            chosen: Vec::new(),
            entered: None,
            is_completing: false,
            work: 0,
            stats: Stats::default(),
        }
    }

    /// Copies the live options that share no group with `taken` to `to`, and gives the end of the copy.
    #[inline]
    fn filter(&mut self, from: Range<usize>, mut to: usize, taken: &Mask<W>) -> usize {
        self.work += (from.len() * (W + 2) / 4) as u64 + 4;
        if self.live.len() <= to + from.len() {
            self.live.resize(2 * (to + from.len()) + 1, 0);
        }
        for at in from {
            let option = self.live[at];
            self.live[to] = option;
            to += usize::from(!meets(&self.masks[option as usize], taken));
        }
        to
    }

    /// Takes forced options until a choice is needed, for which it adds a node. The other rules have not been told
    /// of the chosen options from `untold` on.
    #[inline]
    fn settle(&mut self, start: usize, mut end: usize, mut needed: Mask<W>, untold: usize) -> Reached {
        while needed != [0; W] {
            // `more[k]` has the groups with more than `k` options.
            let mut more = [[0; W]; 3];
            for &option in &self.live[start..end] {
                let mask = &self.masks[option as usize];
                more[2] = from_fn(|at| more[2][at] | more[1][at] & mask[at]);
                more[1] = from_fn(|at| more[1][at] | more[0][at] & mask[at]);
                more[0] = from_fn(|at| more[0][at] | mask[at]);
            }
            let at_most = |count: usize| -> Mask<W> { from_fn(|at| needed[at] & !more[count][at]) };
            if at_most(0) != [0; W] {
                return Reached::DeadEnd;
            }
            let single = at_most(1);
            if single == [0; W] {
                let Some(mark) = self.tell_rest(untold) else { return Reached::DeadEnd };
                let group = first_member(at_most(2)).unwrap_or_else(|| self.scarcest(start..end, needed));
                let chosen = self.chosen.len();
                self.path.push(CoverNode { start, end, needed, group, next: start, tried: 0, chosen, mark });
                return Reached::Node;
            }
            let mut taken = [0; W];
            for &option in &self.live[start..end] {
                let mask = &self.masks[option as usize];
                if meets(mask, &single) {
                    if meets(mask, &taken) {
                        return Reached::DeadEnd;
                    }
                    taken = from_fn(|at| taken[at] | mask[at]);
                    self.chosen.push(option);
                    self.stats.propagations += 1;
                }
            }
            needed = from_fn(|at| needed[at] & !taken[at]);
            end = self.filter(start..end, start, &taken);
        }
        Reached::WholeCover
    }

    /// `None` if the other rules refuse what has been chosen.
    #[inline]
    fn tell_rest(&mut self, untold: usize) -> Option<TrailMark> {
        let Some(rest) = &mut self.rest else { return Some(TrailMark::default()) };
        rest.back_to(self.path.last().map_or_else(TrailMark::default, |parent| parent.mark));
        rest.allow(&self.chosen[untold..], &self.layout).then(|| rest.mark())
    }

    /// Counts in binary, one mask for each digit, and then keeps the groups with a zero from the top digit down.
    fn scarcest(&mut self, live: Range<usize>, needed: Mask<W>) -> usize {
        const DIGITS: usize = 6;
        let mut digits = [[0; W]; DIGITS];
        let mut overflow = [0; W];
        self.work += (live.len() * W) as u64;
        for &option in &self.live[live] {
            let mut carry = self.masks[option as usize];
            for digit in &mut digits {
                let sum = from_fn(|at| digit[at] ^ carry[at]);
                carry = from_fn(|at| digit[at] & carry[at]);
                *digit = sum;
            }
            overflow = from_fn(|at| overflow[at] | carry[at]);
        }
        let mut fewest = needed;
        for digit in digits.iter().chain([&overflow]).rev() {
            let fewer: Mask<W> = from_fn(|at| fewest[at] & !digit[at]);
            if fewer != [0; W] {
                fewest = fewer;
            }
        }
        first_member(fewest).unwrap_or(0)
    }

    fn is_in(&self, option: u32, group: usize) -> bool {
        self.masks[option as usize][group / 64] >> (group % 64) & 1 == 1
    }

    /// Goes on to the next whole cover.
    fn next_cover(&mut self, pause: u64) -> SearchStatus {
        let pause = pause.saturating_sub(self.work() - self.work);
        if let Some(count) = self.entered.take()
            && self.arrive(0, count, self.exact, 0)
        {
            return SearchStatus::Solution;
        }
        while let Some(&CoverNode { start, end, needed, group, next, chosen, .. }) = self.path.last() {
            if self.work >= pause {
                return SearchStatus::Paused;
            }
            let Some(at) = (next..end).find(|&at| self.is_in(self.live[at], group)) else {
                self.path.pop();
                continue;
            };
            let top = self.path.len() - 1;
            self.path[top].next = at + 1;
            self.path[top].tried += 1;
            self.stats.nodes += 1;
            self.chosen.truncate(chosen);
            self.chosen.push(self.live[at]);
            let taken = self.masks[self.live[at] as usize];
            let child_end = self.filter(start..end, end, &taken);
            if self.arrive(end, child_end, from_fn(|at| needed[at] & !taken[at]), chosen) {
                return SearchStatus::Solution;
            }
            // The other rules may have used up the turn.
            if self.rest.is_some() && self.stats.nodes.is_multiple_of(64) {
                return SearchStatus::Paused;
            }
        }
        SearchStatus::Exhausted
    }

    /// Like `settle`, and gives whether the cover is whole.
    #[inline]
    fn arrive(&mut self, start: usize, end: usize, needed: Mask<W>, untold: usize) -> bool {
        let reached = self.settle(start, end, needed, untold);
        self.stats.failures += u64::from(reached == Reached::DeadEnd);
        reached == Reached::WholeCover
    }
}

impl<const W: usize> Enumerator for Cover<W> {
    fn enter(&mut self, cube: &[Fact]) {
        let mut domains = self.base.clone();
        for var in &self.layout.lone {
            domains.words[var.index()] = 0b11;
        }
        self.path.clear();
        self.chosen.clear();
        self.entered = None;
        self.is_completing = false;
        if let Some(rest) = &mut self.rest {
            rest.enter(cube);
        }
        if !cube.iter().all(|&fact| domains.restrict(fact)) {
            return;
        }
        let options = &self.layout.options;
        self.live.clear();
        self.live
            .extend((0..options.len() as u32).filter(|&option| !domains.fails(options[option as usize])));
        // A boolean that the cube makes true becomes the only option of its groups.
        for option in (0..options.len()).filter(|&option| !cube.is_empty() && domains.holds(options[option]))
        {
            let masks = &self.masks;
            self.live
                .retain(|&other| other as usize == option || !meets(&masks[other as usize], &masks[option]));
        }
        self.entered = Some(self.live.len());
    }

    fn run(&mut self, pause: u64) -> SearchStatus {
        loop {
            let left = pause.saturating_sub(self.work());
            if let Some(rest) = self.rest.as_mut().filter(|_| self.is_completing) {
                match rest.completer.run(rest.completer.work().saturating_add(left)) {
                    SearchStatus::Exhausted => self.is_completing = false,
                    status => return status,
                }
            }
            match self.next_cover(pause) {
                SearchStatus::Solution if self.rest.is_some() => {
                    if let Some(rest) = &mut self.rest {
                        rest.complete(&self.chosen, &self.layout);
                    }
                    self.is_completing = true;
                }
                SearchStatus::Paused if self.work() < pause => {}
                status => return status,
            }
        }
    }

    fn solution(&self) -> Domains {
        let mut solution =
            self.rest.as_ref().map_or_else(|| self.base.clone(), |rest| rest.completer.solution());
        for var in &self.layout.lone {
            solution.words[var.index()] = 0b01;
        }
        for fact in self.chosen.iter().map(|&option| self.layout.options[option as usize]) {
            solution.words[fact.var().index()] = fact.bits();
        }
        solution
    }

    fn work(&self) -> u64 {
        self.work + self.rest.as_ref().map_or(0, OtherRules::work)
    }

    fn progress(&self) -> f64 {
        let mut done = 0.0;
        let mut size = 1.0;
        for node in &self.path {
            let live = self.live[node.start..node.end].iter();
            size /= live.filter(|&&option| self.is_in(option, node.group)).count() as f64;
            done += size * f64::from(node.tried.saturating_sub(1));
        }
        done
    }

    fn tighten(&mut self, bound: Fact) {
        if let Some(rest) = &mut self.rest {
            rest.bound = bound;
            rest.completer.tighten(bound);
        }
    }

    fn is_specialised(&self) -> bool {
        self.rest.is_none()
    }

    fn stats(&self) -> Stats {
        let mut stats = self.stats.clone();
        if let Some(rest) = &self.rest {
            stats.add(&rest.completer.stats());
        }
        stats
    }

    fn method(&self) -> Method {
        Method::ExactCover
    }
}
