//! Exact cover. A model of nothing but "exactly one" and "at most one" is searched as Knuth's
//! Algorithm X does, on the group with the fewest options. Each option is a mask of its groups, so
//! one pass over the live options both filters them and counts them for every group at once.

use super::{Enumerator, SearchStatus, Stats};
use crate::engine::Method;
use crate::model::{DomainView, Domains, Fact, Model, Role, Var, bits_of};
use smallvec::SmallVec;
use std::array::from_fn;

const MOST_GROUPS: usize = 1_024;
/// Clauses of two facts are gathered into groups only among this many options.
const MOST_PAIRED: usize = 2_048;

/// The options, each one value of a variable, and the groups that they belong to.
struct Layout {
    options: Vec<Fact>,
    groups: Vec<SmallVec<[u32; 12]>>,
    /// The first this many groups need exactly one option.
    exact: usize,
    /// Booleans that are false unless chosen.
    lone: Vec<Var>,
}

impl Layout {
    fn new(model: &Model) -> Option<Layout> {
        let is_simple = model.constraints.is_empty()
            && model.objective.is_none()
            && model.symmetry.is_empty()
            && model.clauses.iter().all(|clause| clause.len() == 2);
        if !is_simple || model.open_vars().any(|(var, role)| var.is_wide() || role == Role::Helper) {
            return None;
        }
        // A boolean needs no option for `false` if it is in an exact group and nothing asks for its being false.
        let (mut in_exact, mut needs_false) =
            (vec![false; model.domains.words.len()], vec![false; model.domains.words.len()]);
        model.exactly_one.all_facts().iter().for_each(|fact| in_exact[fact.var().index()] = true);
        let grouped = model.exactly_one.all_facts().iter().chain(model.at_most_one.all_facts()).copied();
        grouped
            .chain(model.clauses.all_facts().iter().map(|&fact| !fact))
            .for_each(|fact| needs_false[fact.var().index()] |= fact.bits() & 1 == 1);
        let mut layout = Layout {
            options: Vec::with_capacity(4 * model.vars.len()),
            groups: Vec::with_capacity(
                MOST_GROUPS.min(model.vars.len() + model.exactly_one.len() + model.at_most_one.len()),
            ),
            exact: 0,
            lone: Vec::new(),
        };
        let mut first = vec![(0, 0u64); model.domains.words.len()];
        let fixed_members = [&model.exactly_one, &model.at_most_one, &model.clauses]
            .into_iter()
            .flat_map(|lists| lists.all_facts())
            .map(|fact| fact.var());
        for var in
            model.open_vars().map(|it| it.0).chain(fixed_members.filter(|&var| model.domains.is_fixed(var)))
        {
            if var.is_wide() {
                return None;
            }
            if first[var.index()].1 == 0 {
                let is_lone = var.size() == 2
                    && model.domains.word(var) == 3
                    && in_exact[var.index()]
                    && !needs_false[var.index()];
                let (start, values) =
                    (layout.options.len() as u32, if is_lone { 2 } else { model.domains.word(var) });
                first[var.index()] = (start, values);
                layout.options.extend(bits_of(values).map(|value| var.is(value)));
                if is_lone {
                    layout.lone.push(var)
                } else {
                    layout.groups.push((start..layout.options.len() as u32).collect())
                }
            }
        }
        let options = |fact: Fact| {
            let (start, values) = first[fact.var().index()];
            bits_of(fact.bits() & values).map(move |value| start + (values & ((1 << value) - 1)).count_ones())
        };
        layout.exact = layout.groups.len() + model.exactly_one.len();
        if layout.exact + model.at_most_one.len() > MOST_GROUPS
            || !model.clauses.is_empty() && layout.options.len() > MOST_PAIRED
        {
            return None;
        }
        let lists = model.exactly_one.iter().chain(model.at_most_one.iter());
        layout.groups.extend(lists.map(|facts| facts.iter().flat_map(|&fact| options(fact)).collect()));
        let pairs = model.clauses.iter().flat_map(|clause| {
            options(!clause[0]).flat_map(move |a| options(!clause[1]).map(move |b| (a, b)))
        });
        if !model.clauses.is_empty() {
            layout.gather(pairs)?;
        }
        Some(layout)
    }

    /// Covers pairs that exclude each other with a few large groups.
    fn gather(&mut self, pairs: impl Iterator<Item = (u32, u32)>) -> Option<()> {
        let count = self.options.len();
        // 0: compatible. 1: exclusive, and in no group together yet. 2: in a group together.
        let mut state = vec![0u8; count * count];
        let mark = |state: &mut [u8], a: u32, b: u32, value| {
            (state[a as usize * count + b as usize], state[b as usize * count + a as usize]) = (value, value)
        };
        pairs.for_each(|(a, b)| mark(&mut state, a, b, 1));
        let join = |state: &mut [u8], group: &[u32]| {
            group.iter().for_each(|&a| group.iter().filter(|&&b| a < b).for_each(|&b| mark(state, a, b, 2)))
        };
        self.groups.iter().for_each(|group| join(&mut state, group));
        for at in 0..state.len() {
            if state[at] == 1 {
                let mut group = vec![(at / count) as u32, (at % count) as u32];
                for least in [1..=1, 1..=2] {
                    for other in 0..count as u32 {
                        let states =
                            || group.iter().map(|&member| state[member as usize * count + other as usize]);
                        if states().all(|state| least.contains(&state)) && states().any(|state| state == 1) {
                            group.push(other);
                        }
                    }
                }
                join(&mut state, &group);
                self.groups.push(group.into());
                (self.groups.len() <= MOST_GROUPS).then_some(())?;
            }
        }
        Some(())
    }
}

pub fn cover(model: &Model) -> Option<Box<dyn Enumerator>> {
    let layout = Layout::new(model).filter(|_| !model.impossible)?;
    Some(match layout.groups.len().div_ceil(64) {
        ..=1 => Box::new(Cover::<1>::new(layout, model)),
        2 => Box::new(Cover::<2>::new(layout, model)),
        3..=4 => Box::new(Cover::<4>::new(layout, model)),
        5..=8 => Box::new(Cover::<8>::new(layout, model)),
        _ => Box::new(Cover::<16>::new(layout, model)),
    })
}

type Mask<const W: usize> = [u64; W];

#[inline]
fn meets<const W: usize>(a: &Mask<W>, b: &Mask<W>) -> bool {
    (0..W).fold(0, |shared, at| shared | a[at] & b[at]) != 0
}

fn members<const W: usize>(mask: Mask<W>) -> impl Iterator<Item = usize> {
    (0..W).flat_map(move |word| bits_of(mask[word]).map(move |bit| 64 * word + bit as usize))
}

struct Frame<const W: usize> {
    /// Its live options in `Cover::live`.
    start: usize,
    end: usize,
    /// The exact groups that still need an option.
    needed: Mask<W>,
    group: usize,
    /// The next live option to look at, and how many have been tried.
    next: usize,
    tried: u32,
    chosen: usize,
}

struct Cover<const W: usize> {
    layout: Layout,
    base: Domains,
    masks: Vec<Mask<W>>,
    exact: Mask<W>,
    live: Vec<u32>,
    frames: Vec<Frame<W>>,
    chosen: Vec<u32>,
    /// The options at the root of a cube that has just been entered.
    entered: Option<usize>,
    work: u64,
    stats: Stats,
}

impl<const W: usize> Cover<W> {
    fn new(layout: Layout, model: &Model) -> Self {
        let (mut masks, mut exact) = (vec![[0; W]; layout.options.len()], [0; W]);
        for (at, group) in layout.groups.iter().enumerate() {
            group.iter().for_each(|&option| masks[option as usize][at / 64] |= 1 << (at % 64));
            exact[at / 64] |= u64::from(at < layout.exact) << (at % 64);
        }
        let mut base = model.domains.clone();
        layout.lone.iter().for_each(|var| base.words[var.index()] = 1);
        let (live, frames, chosen, stats) = Default::default();
        Cover { layout, base, masks, exact, live, frames, chosen, entered: None, work: 0, stats }
    }

    /// Copies the live options that share no group with `taken` to `to`, and gives the end of the copy.
    #[inline]
    fn filter(&mut self, from: std::ops::Range<usize>, mut to: usize, taken: &Mask<W>) -> usize {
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

    /// Takes forced options until a choice is needed, for which it adds a frame. Gives true for a solution.
    #[inline]
    fn settle(&mut self, start: usize, mut end: usize, mut needed: Mask<W>) -> bool {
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
                self.stats.failures += 1;
                return false;
            }
            let (single, mut taken) = (at_most(1), [0; W]);
            if single == [0; W] {
                let group = members(at_most(2)).next().unwrap_or_else(|| self.scarcest(start..end, needed));
                self.frames.push(Frame {
                    start,
                    end,
                    needed,
                    group,
                    next: start,
                    tried: 0,
                    chosen: self.chosen.len(),
                });
                return false;
            }
            for &option in &self.live[start..end] {
                let mask = &self.masks[option as usize];
                if meets(mask, &single) {
                    if meets(mask, &taken) {
                        self.stats.failures += 1;
                        return false;
                    }
                    taken = from_fn(|at| taken[at] | mask[at]);
                    self.chosen.push(option);
                    self.stats.propagations += 1;
                }
            }
            needed = from_fn(|at| needed[at] & !taken[at]);
            end = self.filter(start..end, start, &taken);
        }
        true
    }

    /// Counts in binary, one mask for each digit, and then keeps the groups with a zero from the top digit down.
    fn scarcest(&mut self, live: std::ops::Range<usize>, needed: Mask<W>) -> usize {
        const DIGITS: usize = 6;
        let (mut digits, mut overflow) = ([[0; W]; DIGITS], [0; W]);
        self.work += (live.len() * W) as u64;
        for &option in &self.live[live] {
            let mut carry = self.masks[option as usize];
            for digit in &mut digits {
                (*digit, carry) = (from_fn(|at| digit[at] ^ carry[at]), from_fn(|at| digit[at] & carry[at]));
            }
            overflow = from_fn(|at| overflow[at] | carry[at]);
        }
        let fewest = digits.iter().chain([&overflow]).rev().fold(needed, |kept, digit: &Mask<W>| {
            Some(from_fn(|at| kept[at] & !digit[at]))
                .filter(|fewer: &Mask<W>| *fewer != [0; W])
                .unwrap_or(kept)
        });
        members(fewest).next().unwrap_or(0)
    }

    fn is_in(&self, option: u32, group: usize) -> bool {
        self.masks[option as usize][group / 64] >> (group % 64) & 1 == 1
    }
}

impl<const W: usize> Enumerator for Cover<W> {
    fn enter(&mut self, cube: &[Fact]) {
        let mut domains = self.base.clone();
        self.layout.lone.iter().for_each(|var| domains.words[var.index()] = 3);
        self.frames.clear();
        self.chosen.clear();
        self.entered = None;
        if cube.iter().all(|&fact| domains.restrict(fact)) {
            self.live.clear();
            self.live.extend(
                (0..self.masks.len() as u32)
                    .filter(|&option| !domains.fails(self.layout.options[option as usize])),
            );
            // A boolean that the cube makes true becomes the only option of its groups.
            for option in (0..self.masks.len())
                .filter(|&option| !cube.is_empty() && domains.holds(self.layout.options[option]))
            {
                self.live.retain(|&other| {
                    other as usize == option || !meets(&self.masks[other as usize], &self.masks[option])
                });
            }
            self.entered = Some(self.live.len());
        }
    }

    fn run(&mut self, pause: u64) -> SearchStatus {
        if self.entered.take().is_some_and(|count| self.settle(0, count, self.exact)) {
            return SearchStatus::Solution;
        }
        while let Some(frame) = self.frames.last() {
            if self.work >= pause {
                return SearchStatus::Paused;
            }
            let Frame { start, end, needed, group, next, chosen, .. } = *frame;
            let Some(at) = (next..end).find(|&at| self.is_in(self.live[at], group)) else {
                self.frames.pop();
                continue;
            };
            let top = self.frames.len() - 1;
            (self.frames[top].next, self.frames[top].tried) = (at + 1, self.frames[top].tried + 1);
            self.stats.nodes += 1;
            self.chosen.truncate(chosen);
            self.chosen.push(self.live[at]);
            let taken = self.masks[self.live[at] as usize];
            let child_end = self.filter(start..end, end, &taken);
            if self.settle(end, child_end, from_fn(|at| needed[at] & !taken[at])) {
                return SearchStatus::Solution;
            }
        }
        SearchStatus::Exhausted
    }

    fn solution(&self) -> Domains {
        let mut solution = self.base.clone();
        for fact in self.chosen.iter().map(|&option| self.layout.options[option as usize]) {
            solution.words[fact.var().index()] = fact.bits();
        }
        solution
    }

    fn work(&self) -> u64 {
        self.work
    }

    fn progress(&self) -> f64 {
        let (mut done, mut size) = (0.0, 1.0);
        for frame in &self.frames {
            size /= self.live[frame.start..frame.end]
                .iter()
                .filter(|&&option| self.is_in(option, frame.group))
                .count() as f64;
            done += size * f64::from(frame.tried.saturating_sub(1));
        }
        done
    }

    fn stats(&self) -> Stats {
        self.stats.clone()
    }

    fn method(&self) -> Method {
        Method::ExactCover
    }
}
