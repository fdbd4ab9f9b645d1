//! A model as local search sees it. A site is a variable that it changes, and a choice is one value of a site.
//! Clauses, groups and sums all become demands that a total lie in a range, to which each choice adds something.

use crate::engine::packed_lists::{Listed, PackedLists};
use crate::model::{Constraint, ConstraintKind, DomainView, Domains, Fact, Model, Role, Var, bits_of};

/// A variable with more values than this is left to the solver, with the constraints on it.
const MOST_VALUES: u64 = 4_096;
const MOST_EFFECTS: usize = 8_000_000;
/// A guard that holds adds this to the total, which then counts as met. Real totals stay far below it.
const EXCUSED: i64 = 1 << 44;
const LARGEST_TOTAL: i128 = 1 << 40;

pub struct Site {
    pub var: Var,
    /// Rising.
    pub values: Vec<u32>,
    pub first_choice: u32,
}

pub struct RangeDemand {
    pub total: i64,
    low: i64,
    high: i64,
    /// What each unit of a miss costs now, and at the start.
    pub weight: f64,
    pub unit: f64,
}

impl RangeDemand {
    #[inline]
    pub fn miss(&self) -> i64 {
        self.miss_at(self.total)
    }

    #[inline]
    pub fn miss_at(&self, total: i64) -> i64 {
        if total > EXCUSED / 2 { 0 } else { (total - self.high).max(self.low - total).max(0) }
    }

    pub fn is_overfull_group(&self) -> bool {
        self.high == 1 && self.total > 1
    }
}

#[derive(Clone, Copy)]
pub struct ChoiceEffect {
    pub demand: u32,
    pub amount: i64,
}

pub struct Landscape {
    pub sites: Vec<Site>,
    pub demands: Vec<RangeDemand>,
    /// For each choice.
    pub effects: PackedLists<ChoiceEffect>,
    /// For each demand, its sites.
    pub members: PackedLists<u32>,
    /// For each choice of a site in a permutation, the demand that exactly one site has this value.
    pub swap_groups: Vec<Option<u32>>,
}

/// How a variable's value follows from a site's.
#[derive(Clone, Copy)]
enum ValueSource {
    None,
    Own { site: u32 },
    Window { site: u32, first: i64 },
}

struct LandscapeBuilder<'m> {
    model: &'m Model,
    domains: &'m Domains,
    sources: Vec<ValueSource>,
    sites: Vec<Site>,
    demands: Vec<RangeDemand>,
    effects: Vec<Listed<ChoiceEffect>>,
    members: Vec<Listed<u32>>,
    swap_groups: Vec<Option<u32>>,
    /// What the demand in hand totals before any choice is counted.
    base: i64,
}

impl Landscape {
    /// `None` if it is too large, or if most variables only serve to define others: those would have to be found
    /// by trial too.
    pub fn new(model: &Model, domains: &Domains) -> Option<Self> {
        let mut builder = LandscapeBuilder::new(model, domains)?;
        for group in model.exactly_one.iter() {
            builder.add_count(group, 1, 1)?;
        }
        builder.find_permutations();
        for group in model.at_most_one.iter() {
            builder.add_count(group, 0, 1)?;
        }
        for clause in model.clauses.iter() {
            builder.add_count(clause, 1, clause.len() as i64)?;
        }
        for constraint in model.constraints.iter().filter(|constraint| !constraint.implied) {
            builder.add_sum(constraint)?;
        }
        Some(Landscape {
            effects: PackedLists::new(builder.swap_groups.len(), &builder.effects),
            members: PackedLists::new(builder.demands.len(), &builder.members),
            sites: builder.sites,
            demands: builder.demands,
            swap_groups: builder.swap_groups,
        })
    }
}

impl<'m> LandscapeBuilder<'m> {
    fn new(model: &'m Model, domains: &'m Domains) -> Option<Self> {
        let channels = model.constraints.iter().filter_map(|constraint| match constraint.kind {
            ConstraintKind::Channel { wide, window, first } => Some((wide, window, first)),
            _ => None,
        });
        let mut is_window = vec![false; domains.words.len()];
        for (_, window, _) in channels.clone() {
            is_window[window.index()] = true;
        }
        let mut sources = vec![ValueSource::None; domains.words.len()];
        let mut sites = Vec::new();
        let mut choices = 0;
        let mut derived = 0;
        for (var, role) in
            model.open_vars().filter(|&(var, _)| !is_window[var.index()] && Some(var) != model.objective)
        {
            if !(2..=MOST_VALUES).contains(&domains.count(var)) || domains.high(var) > u32::MAX.into() {
                continue;
            }
            let values: Vec<u32> = match var.is_wide() {
                true => (domains.low(var) as u32..=domains.high(var) as u32).collect(),
                false => bits_of(domains.word(var)).collect(),
            };
            sources[var.index()] = ValueSource::Own { site: sites.len() as u32 };
            derived += usize::from(role == Role::Derived);
            let first_choice = choices as u32;
            choices += values.len();
            sites.push(Site { var, values, first_choice });
            if choices > MOST_EFFECTS {
                return None;
            }
        }
        for (wide, window, first) in channels {
            if let ValueSource::Own { site } = sources[wide.index()] {
                sources[window.index()] = ValueSource::Window { site, first };
            }
        }
        (2 * derived < sites.len()).then(|| LandscapeBuilder {
            model,
            domains,
            sources,
            sites,
            demands: Vec::new(),
            effects: Vec::new(),
            members: Vec::new(),
            swap_groups: vec![None; choices],
            base: 0,
        })
    }

    fn knows(&self, var: Var) -> bool {
        self.domains.is_fixed(var) || !matches!(self.sources[var.owner().index()], ValueSource::None)
    }

    /// Adds a function of a variable to the demand in hand. Only values whose amount is not `usual` get an effect.
    /// `values` has those of a small variable that may differ from it.
    fn add_term(&mut self, var: Var, usual: i64, values: u64, amount_of: impl Fn(i64) -> i64) {
        let (site, offset) = match self.sources[var.index()] {
            ValueSource::None => return self.base += amount_of(self.domains.low(var)),
            ValueSource::Own { site } => (site, 0),
            ValueSource::Window { site, first } => (site, first),
        };
        let is_window = matches!(self.sources[var.index()], ValueSource::Window { .. });
        let outside = i64::from(var.size()) - 1;
        let (usual, values) = match is_window {
            true if amount_of(outside) != usual => (amount_of(outside), var.all() >> 1),
            true => (usual, values & var.all() >> 1),
            false => (usual, values),
        };
        let demand = self.demands.len() as u32;
        let own = &self.sites[site as usize];
        let mut add = |at: usize, value: i64| {
            let amount = amount_of(value) - usual;
            if amount != 0 {
                self.effects.push(Listed {
                    list: own.first_choice + at as u32,
                    item: ChoiceEffect { demand, amount },
                });
            }
        };
        if var.is_wide() {
            for (at, &value) in own.values.iter().enumerate() {
                add(at, value.into());
            }
        } else {
            for value in bits_of(values).map(i64::from) {
                if let Ok(at) = own.values.binary_search(&((offset + value) as u32)) {
                    add(at, value);
                }
            }
        }
        self.base += usual;
        self.members.push(Listed { list: demand, item: site });
    }

    /// Adds `amount` to the demand in hand where a fact holds.
    fn add_fact(&mut self, fact: Fact, amount: i64) {
        let var = fact.var();
        if self.domains.holds(fact) {
            self.base += amount;
        } else if self.domains.fails(fact) {
        } else if var.is_wide() {
            let sign = if var == var.owner() { 1 } else { -1 };
            self.add_term(var.owner(), 0, 0, |value| if sign * value >= fact.bound() { amount } else { 0 });
        } else {
            let is_usual = 2 * fact.bits().count_ones() > var.size();
            let unusual = if is_usual { (!fact).bits() } else { fact.bits() };
            self.add_term(var, amount * i64::from(is_usual), unusual, |value| {
                amount * (fact.bits() >> value & 1) as i64
            });
        }
    }

    /// `None` once there are too many effects.
    fn finish_demand(&mut self, low: i64, high: i64, unit: f64) -> Option<()> {
        self.demands.push(RangeDemand {
            total: std::mem::take(&mut self.base),
            low,
            high,
            weight: unit,
            unit,
        });
        (self.effects.len() <= MOST_EFFECTS).then_some(())
    }

    fn add_count(&mut self, facts: &[Fact], low: i64, high: i64) -> Option<()> {
        let is_met = high >= facts.len() as i64 && facts.iter().any(|&fact| self.domains.holds(fact));
        if is_met || !facts.iter().all(|fact| self.knows(fact.var())) {
            return Some(());
        }
        for &fact in facts {
            self.add_fact(fact, 1);
        }
        self.finish_demand(low, high, 1.0)
    }

    fn add_sum(&mut self, constraint: &Constraint) -> Option<()> {
        let ConstraintKind::Between { sum, low, high } = &constraint.kind else { return Some(()) };
        let tables = &self.model.tables;
        let reach = |term| {
            let (least, most) = tables.term_bounds(term, &self.model.domains);
            least.abs().max(most.abs())
        };
        let magnitude =
            sum.terms.iter().map(reach).sum::<i128>() + sum.constant.abs() + low.abs() + high.abs();
        let mut vars = sum.vars().chain(constraint.guards.iter().map(|guard| guard.var()));
        if magnitude >= LARGEST_TOTAL || constraint.guards.len() > 1_000 || !vars.all(|var| self.knows(var)) {
            return Some(());
        }
        self.base = sum.constant as i64;
        for term in &sum.terms {
            self.add_term(term.var, 0, u64::MAX >> (64 - term.var.size().max(1)), |value| {
                tables.weight(term, value) as i64
            });
        }
        for &guard in &constraint.guards {
            self.add_fact(guard, EXCUSED);
        }
        // A miss is measured in steps of one variable, so that large weights do not drown the other demands.
        let scales = sum.terms.iter().map(|term| term.scale.abs() as f64).sum::<f64>();
        self.finish_demand(*low as i64, *high as i64, sum.terms.len() as f64 / scales.max(1.0))
    }

    /// While only the "exactly one" groups are in: a group in which different sites all have the same value belongs
    /// to a permutation. A site is in only one, that of the first such group.
    fn find_permutations(&mut self) {
        let mut site_of = Vec::with_capacity(self.swap_groups.len());
        for (at, site) in self.sites.iter().enumerate() {
            site_of.extend(std::iter::repeat_n(at, site.values.len()));
        }
        let value_of = |choice: u32| {
            let site = &self.sites[site_of[choice as usize]];
            site.values[(choice - site.first_choice) as usize]
        };
        for group in self.effects.chunk_by(|a, b| a.item.demand == b.item.demand) {
            let fits = |member: &Listed<ChoiceEffect>| {
                member.item.amount == 1
                    && value_of(member.list) == value_of(group[0].list)
                    && self.swap_groups[member.list as usize].is_none()
            };
            if group.iter().all(fits) {
                for member in group {
                    self.swap_groups[member.list as usize] = Some(member.item.demand);
                }
            }
        }
    }
}
