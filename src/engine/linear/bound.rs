//! The linear relaxation as a propagator and a guide. At each node it bounds the objective, removes the values
//! that would cost too much (reduced-cost fixing), and suggests branching where its solution is a fraction.

use super::program::LinearProgram;
use super::rows::{LinearColumn, Meaning, RowTotal};
use super::simplex::SimplexStatus;
use crate::engine::constraints::{Events, Propagator, Wake, any_change};
use crate::engine::store::{OrConflict, Store};
use crate::model::{DomainView, Domains, Fact, Model, Var, bits_of};
use std::ops::Range;
use std::sync::Arc;

/// The most work for one solve. One that is cut short still gives a bound, and the next goes on from there.
const WORK_AT_ROOT: u64 = 30_000_000;
const WORK_AT_NODE: u64 = 2_000_000;
const WHOLE: f64 = 1e-6;

/// An open variable with its columns.
struct RelaxedVar {
    var: Var,
    columns: Range<usize>,
    /// Its words when the program last heard of them.
    seen: [u64; 2],
}

pub struct LinearBound {
    model: Arc<Model>,
    objective: Var,
    program: LinearProgram,
    vars: Vec<RelaxedVar>,
    /// Whether the program's solution is optimal for the bounds that it has, and under which ceiling.
    solved_under: Option<i64>,
    total: RowTotal,
    /// For each of `vars`, the least that it adds to `total`.
    least: Vec<i128>,
    reported_work: u64,
}

fn words(var: Var, domains: &impl DomainView) -> [u64; 2] {
    [domains.word(var), if var.is_wide() { domains.word(var.flipped()) } else { 0 }]
}

fn relaxed_vars(program: &LinearProgram) -> Vec<RelaxedVar> {
    let part = &program.part;
    let each = part.columns.chunk_by(|a, b| a.var == b.var).map(|columns| columns[0].var);
    each.map(|var| RelaxedVar { var, columns: part.span(var), seen: words(var, &part.domains) }).collect()
}

/// What one variable adds to a total of rows.
struct Contribution<'c> {
    columns: &'c [LinearColumn],
    weights: &'c [i128],
}

impl Contribution<'_> {
    /// Calls `visit` with each of `values` of a small variable, and what it adds.
    #[inline]
    fn each(&self, values: u64, mut visit: impl FnMut(u32, i128)) {
        let mut others = values;
        for (column, &weight) in self.columns.iter().zip(self.weights) {
            match column.meaning {
                Meaning::Above(base) => {
                    for value in bits_of(values) {
                        visit(value, weight * i128::from(i64::from(value) - base));
                    }
                    return;
                }
                Meaning::Is(value) if values >> value & 1 == 1 => {
                    others ^= 1 << value;
                    visit(value, weight);
                }
                Meaning::Is(_) => {}
            }
        }
        for value in bits_of(others) {
            visit(value, 0);
        }
    }

    #[inline]
    fn least(&self, domains: &impl DomainView) -> i128 {
        let first = &self.columns[0];
        if self.columns.len() == 1 {
            let [low, high] = first.bounds(domains);
            return self.weights[0] * i128::from(if self.weights[0] > 0 { low } else { high });
        }
        let mut least = i128::MAX;
        self.each(domains.word(first.var), |_, weight| least = least.min(weight));
        least
    }

    /// That `sign` times what it adds is at least `bound`. Values that are gone in `root` may go either way.
    fn reaches(&self, sign: i128, bound: i128, root: &Domains) -> Fact {
        let LinearColumn { var, meaning, range } = self.columns[0];
        if let Meaning::Above(base) = meaning
            && var.is_wide()
        {
            let scale = sign * self.weights[0];
            let steps =
                (-bound).div_euclid(scale.abs()).clamp((-range - 1).into(), (range + 1).into()) as i64;
            return if scale > 0 { var.at_least(base - steps) } else { var.at_most(base + steps) };
        }
        let mut failing = 0;
        self.each(root.word(var), |value, weight| failing |= u64::from(sign * weight < bound) << value);
        var.among(!failing)
    }
}

impl LinearBound {
    /// `None` if the model has no linear objective.
    pub fn new(model: Arc<Model>) -> Option<Self> {
        let program = LinearProgram::new(&model, &model.domains)?;
        Some(LinearBound {
            objective: model.objective?,
            vars: relaxed_vars(&program),
            model,
            program,
            solved_under: None,
            total: RowTotal::default(),
            least: Vec::new(),
            reported_work: 0,
        })
    }

    fn contribution(&self, relaxed: &RelaxedVar) -> Contribution<'_> {
        Contribution {
            columns: &self.program.part.columns[relaxed.columns.clone()],
            weights: &self.total.weights[relaxed.columns.clone()],
        }
    }

    /// On level 0: starts afresh if most columns are settled for good, since every pivot pays for them.
    fn compact(&mut self, store: &Store) {
        let columns = &self.program.part.columns;
        let open = columns.iter().filter(|column| matches!(column.bounds(store), [low, high] if low < high));
        if 2 * open.count() < columns.len()
            && let Some(program) = LinearProgram::new(&self.model, &store.domains)
        {
            self.vars = relaxed_vars(&program);
            self.program = program;
            self.solved_under = None;
            self.reported_work = 0;
        }
    }

    /// Tells the program of the domains. Its solution stays optimal if they have only narrowed, and still allow it.
    fn update_bounds(&mut self, store: &Store) {
        for relaxed in &mut self.vars {
            let now = words(relaxed.var, store);
            if now == relaxed.seen {
                continue;
            }
            let mut is_spoiled = match relaxed.var.is_wide() {
                true => (0..2).any(|side| (now[side] as i64) < relaxed.seen[side] as i64),
                false => now[0] & !relaxed.seen[0] != 0,
            };
            relaxed.seen = now;
            for column in relaxed.columns.clone() {
                let bounds = self.program.part.columns[column].bounds(store);
                let value = self.program.values()[column];
                is_spoiled |= value < bounds[0] as f64 - WHOLE || value > bounds[1] as f64 + WHOLE;
                self.program.set_bounds(column, bounds);
            }
            if is_spoiled {
                self.solved_under = None;
            }
        }
    }

    /// Adds the facts by which the variables add at least `least`, but for up to `spare` in all.
    fn because(&self, mut spare: i128, out: &mut Vec<Fact>) {
        let root = &self.program.part.domains;
        for (relaxed, &least) in self.vars.iter().zip(&self.least) {
            let contribution = self.contribution(relaxed);
            let gain = least - contribution.least(root);
            if gain <= spare {
                spare -= gain;
            } else {
                out.push(contribution.reaches(1, least, root));
            }
        }
    }

    /// Draws what follows from `total <= factor * objective`.
    fn prune(&mut self, store: &mut Store, factor: i128) -> OrConflict {
        let mut least = std::mem::take(&mut self.least);
        least.clear();
        least.extend(self.vars.iter().map(|relaxed| self.contribution(relaxed).least(store)));
        let bound = self.total.constant + least.iter().sum::<i128>();
        self.least = least;
        store.work += self.total.weights.len() as u64;

        let ceiling = store.high(self.objective);
        let within_ceiling = if factor > 0 { self.objective.at_most(ceiling) } else { Fact::TRUE };
        let room = factor * i128::from(ceiling) - bound;
        if room < 0 {
            return store.imply_all(&[Fact::FALSE], |out| {
                out.push(within_ceiling);
                self.because(-room - 1, out);
            });
        }
        let mut facts = Vec::new();
        if store.level == 0 && factor > 0 {
            let floor = -(-bound).div_euclid(factor);
            facts.push(self.objective.at_least(floor.max(0) as i64));
        }
        for (relaxed, &least) in self.vars.iter().zip(&self.least).filter(|(it, _)| !store.is_fixed(it.var)) {
            let contribution = self.contribution(relaxed);
            if !relaxed.var.is_wide() || contribution.weights[0] != 0 {
                let affordable = contribution.reaches(-1, -(least + room), &store.domains);
                if !store.holds(affordable) {
                    facts.push(affordable);
                }
            }
        }
        store.imply_all(&facts, |out| {
            out.push(within_ceiling);
            self.because(0, out);
        })
    }

    /// The fact that moves a column to the whole number next to its value.
    fn rounding(&self, column: usize, store: &Store) -> Option<Fact> {
        let LinearColumn { var, meaning, .. } = self.program.part.columns[column];
        let value = self.program.values()[column];
        let is_open = |fact: &Fact| !store.holds(*fact) && !store.fails(*fact);
        let base = match meaning {
            // Taking a value says far more than refusing it, unless there is only one other.
            Meaning::Is(own) if value >= 0.5 || var.size() > 2 && value > WHOLE => {
                return Some(var.is(own)).filter(is_open);
            }
            Meaning::Is(own) => return Some(!var.is(own)).filter(is_open),
            Meaning::Above(base) => base,
        };
        let nearest = base.saturating_add(value.round() as i64).clamp(store.low(var), store.high(var));
        let mut sides = match var.is_wide() {
            true => [var.at_most(nearest), var.at_least(nearest)],
            false => [var.among(u64::MAX >> (63 - nearest)), var.among(u64::MAX << nearest)],
        };
        if value < value.round() {
            sides.reverse();
        }
        sides.into_iter().find(is_open)
    }
}

impl Propagator for LinearBound {
    fn wakes(&self) -> Vec<Wake> {
        any_change(self.vars.iter().map(|relaxed| relaxed.var))
    }

    fn propagate(&mut self, store: &mut Store, _: &Events) -> OrConflict {
        if store.level == 0 {
            self.compact(store);
        }
        self.update_bounds(store);
        store.work += self.vars.len() as u64 / 2;
        let ceiling = store.high(self.objective);
        if self.solved_under == Some(ceiling) {
            return Ok(());
        }
        let status = self.program.solve(ceiling, if store.level == 0 { WORK_AT_ROOT } else { WORK_AT_NODE });
        self.solved_under = (status == SimplexStatus::Optimal).then_some(ceiling);
        let factor = self.program.add_up(status, &mut self.total);
        store.work += self.program.work() - self.reported_work;
        self.reported_work = self.program.work();
        self.prune(store, factor)
    }

    fn priority(&self) -> usize {
        2
    }

    fn is_guide(&self) -> bool {
        true
    }

    /// The column that is furthest from a whole number, or if all are whole, the next step toward that solution.
    fn suggest(&mut self, store: &mut Store) -> Option<Fact> {
        let values = self.program.values();
        let mut best = None;
        let mut best_score = -1.0;
        let mut work = 0;
        for relaxed in self.vars.iter().filter(|it| it.var != self.objective && !store.is_fixed(it.var)) {
            for column in relaxed.columns.clone() {
                let fraction = (values[column] - values[column].round()).abs();
                let score = match relaxed.var.is_wide() {
                    _ if fraction > WHOLE => 2.0 + fraction - f64::from(relaxed.var.is_wide()),
                    true => 0.0,
                    false => 0.1 + 0.1 * values[column].min(1.0),
                };
                if score > best_score
                    && let Some(fact) = self.rounding(column, store)
                {
                    best = Some(fact);
                    best_score = score;
                }
            }
            work += 1 + relaxed.columns.len() as u64 / 2;
        }
        store.work += work;
        best
    }
}
