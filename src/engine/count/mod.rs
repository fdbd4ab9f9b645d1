//! Counts solutions. `elimination` first takes out the rules on remainders. What is left is split into independent
//! parts, whose counts are multiplied. On each part, listing races against a `sweep`, which counts without listing.

mod elimination;
mod race;
mod shards;
mod sweep;
mod undirected;

pub use shards::CountShard;

use super::search::Cube;
use super::{Engine, Goal, Method, Strategy};
use crate::limits::Halt;
use crate::model::{Component, DomainView, Fact, Model, Role, Var};
use elimination::{Projection, eliminate};
use num_bigint::BigUint;
use race::{CountTask, sampled_estimate};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

/// So few cubes are each counted as a model of their own.
const FEW_CUBES: usize = 2;
/// With more parts unfinished, each would get too little work for its estimate.
const MOST_ESTIMATED_PARTS: usize = 16;

pub struct Counted {
    /// After a halt, a lower bound.
    pub solutions: BigUint,
    /// After a halt, the binary logarithm of an estimate of the whole, if there is a basis for one.
    pub estimate: Option<f64>,
    pub ending: Result<(), Halt>,
}

impl Counted {
    fn new(solutions: impl Into<BigUint>, ending: Result<(), Halt>) -> Self {
        Counted { solutions: solutions.into(), estimate: None, ending }
    }
}

/// Which solutions of a model are counted.
enum Portion {
    All,
    /// Those in some disjoint cubes.
    Cubes(Vec<Cube>),
    Shard(CountShard),
}

impl Engine<'_> {
    /// Counts the solutions in the engine's cubes.
    pub fn count(&mut self, model: Arc<Model>) -> Counted {
        if self.tree.is_some() {
            let (count, ending) = self.enumerate(model, None, None);
            return Counted::new(count, ending);
        }
        let cubes = std::mem::replace(&mut self.cubes, vec![Vec::new()]);
        let open = open_cubes(&cubes, &model);
        let counted =
            self.count_portion(model, if open == [[]] { Portion::All } else { Portion::Cubes(open) });
        self.cubes = cubes;
        counted
    }

    /// One shard's part of a count. The parts of all shards add up to the whole. The model is split only after it
    /// has been simplified, so that splitting spoils none of the ways to count faster.
    pub fn count_shard(&mut self, model: Arc<Model>, shard: CountShard) -> Counted {
        debug_assert!(self.tree.is_none() && self.cubes == [[]]);
        self.count_portion(model, Portion::Shard(shard))
    }

    fn count_portion(&mut self, model: Arc<Model>, portion: Portion) -> Counted {
        let tested: Vec<Var> = match &portion {
            Portion::Cubes(cubes) => cubes.iter().flatten().map(|fact| fact.var().owner()).collect(),
            Portion::All | Portion::Shard(_) => Vec::new(),
        };
        let may_eliminate = match self.learning {
            Strategy::Forced(method) => method == Method::Elimination,
            strategy => strategy != Strategy::Backtracking,
        };
        match if may_eliminate { eliminate(&model, &tested, self.budget) } else { Ok(None) } {
            Ok(Some(Projection { model, factor })) => {
                self.stats.used(Method::Elimination);
                self.count_parts(Arc::new(model), portion, &tested, factor)
            }
            Ok(None) => self.count_parts(model, portion, &tested, 1u8.into()),
            Err(halt) => Counted::new(0u8, Err(halt)),
        }
    }

    /// Multiplies the counts of the parts, and `factor`. Only the first part is cut down to the portion.
    fn count_parts(
        &mut self,
        model: Arc<Model>,
        portion: Portion,
        tested: &[Var],
        factor: BigUint,
    ) -> Counted {
        if model.impossible {
            return Counted::new(0u8, Ok(()));
        }
        let (parts, loose) = parts_of(&model, &portion, tested);
        let is_whole = matches!(portion, Portion::All);
        // A part without solutions must not wait behind one with very many, and makes a partial product no bound.
        let mut is_solvable = false;
        if parts.len() > 1 {
            let (found, ending) = self.solve(model.clone(), Goal::Collect(1));
            if found.is_empty() {
                return Counted::new(0u8, ending);
            }
            is_solvable = true;
        }
        let mut factors = vec![factor];
        let shown = loose.iter().filter(|&&var| model.role(var) == Role::Shown);
        factors.extend(shown.map(|&var| BigUint::from(model.domains.count(var))));
        let mut portion = Some(portion);
        for (at, part) in parts.iter().enumerate() {
            let own_model = Arc::new(model.part(part));
            let own_portion =
                portion.take().map_or(Portion::All, |portion| renamed(portion, &model, part, &own_model));
            let mut own = self.count_part(own_model.clone(), own_portion);
            if own.ending.is_ok() {
                factors.push(std::mem::take(&mut own.solutions));
                match self.budget.poll() {
                    Err(halt) if at + 1 < parts.len() => return Counted::new(product(factors), Err(halt)),
                    _ => continue,
                }
            }
            let known = product(factors);
            let unfinished =
                is_whole.then(|| self.estimate_rest(&own_model, own.estimate, &model, &parts[at + 1..]));
            let least = u8::from(is_solvable && (is_whole || at > 0));
            let solutions = &known * own.solutions.max(least.into());
            let estimate = unfinished.flatten().map(|bits| (bits + log2(&known)).max(log2(&solutions)));
            return Counted { solutions, estimate, ending: own.ending };
        }
        Counted::new(product(factors), Ok(()))
    }

    /// The binary logarithm of an estimate for the part that was stopped, together with those after it.
    fn estimate_rest(
        &self,
        stopped: &Model,
        extrapolated: Option<f64>,
        model: &Model,
        later: &[Component],
    ) -> Option<f64> {
        let tuning = &self.learning.tuning().count;
        let work =
            (later.len() < MOST_ESTIMATED_PARTS).then(|| tuning.estimate_work / (later.len() as u64 + 1))?;
        let mut bits = sampled_estimate(stopped, work, tuning).or(extrapolated)?;
        for part in later {
            bits += sampled_estimate(&model.part(part), work, tuning)?;
        }
        Some(bits)
    }

    fn count_part(&mut self, model: Arc<Model>, portion: Portion) -> Counted {
        match portion {
            Portion::All => self.count_cubes(model, vec![Vec::new()]),
            Portion::Cubes(cubes) => self.count_cubes(model, cubes),
            Portion::Shard(shard) => {
                let model = undirected::undirected(&model).map_or(model, Arc::new);
                match shards::cubes_of(&model, shard, self) {
                    Ok(cubes) if cubes.len() <= FEW_CUBES => self.count_one_by_one(&model, &cubes),
                    Ok(cubes) => self.count_cubes(model, cubes),
                    Err(halt) => Counted::new(0u8, Err(halt)),
                }
            }
        }
    }

    fn count_one_by_one(&mut self, model: &Model, cubes: &[Cube]) -> Counted {
        let mut total = Counted::new(0u8, Ok(()));
        for cube in cubes {
            let mut narrowed = model.clone();
            for &fact in cube {
                narrowed.restrict(fact);
            }
            narrowed.simplify();
            let own = self.count_portion(Arc::new(narrowed), Portion::All);
            total.solutions += own.solutions;
            total.ending = own.ending;
            if total.ending.is_err() {
                break;
            }
        }
        total
    }

    fn count_cubes(&mut self, model: Arc<Model>, cubes: Vec<Cube>) -> Counted {
        if cubes.is_empty() {
            return Counted::new(0u8, Ok(()));
        }
        let whole = std::mem::replace(&mut self.cubes, cubes);
        let mut task = CountTask::new(model, self);
        let ending = task.run();
        let estimate = task.extrapolated().filter(|_| ending.is_err());
        let solutions = task.finish();
        self.cubes = whole;
        Counted { solutions, estimate, ending }
    }
}

/// The cubes that the domains allow, without the facts that hold anyway.
fn open_cubes(cubes: &[Cube], model: &Model) -> Vec<Cube> {
    let possible = cubes.iter().filter(|cube| !cube.iter().any(|&fact| model.domains.fails(fact)));
    possible.map(|cube| cube.iter().copied().filter(|&fact| !model.domains.holds(fact)).collect()).collect()
}

/// As `Model::split`, with a first part that can be cut down to the portion: all that the cubes are about, or for
/// a shard the largest.
fn parts_of(model: &Model, portion: &Portion, tested: &[Var]) -> (Vec<Component>, Vec<Var>) {
    let (mut parts, mut loose) = model.split();
    let position = |var: &Var| model.vars.partition_point(|(other, _)| other < var);
    let mut first = Component::default();
    match portion {
        Portion::All => return (parts, loose),
        Portion::Shard(_) => match (0..parts.len()).max_by_key(|&at| parts[at].vars.len()) {
            Some(largest) => first = parts.remove(largest),
            None => first.vars.extend(loose.pop().iter().map(position)),
        },
        Portion::Cubes(_) => {
            let tested: FxHashSet<usize> = tested.iter().map(position).collect();
            for part in parts.extract_if(.., |part| part.vars.iter().any(|at| tested.contains(at))) {
                first.vars.extend(part.vars);
                first.members.extend(part.members);
            }
            first.vars.extend(
                loose.extract_if(.., |var| tested.contains(&position(var))).map(|var| position(&var)),
            );
            first.vars.sort_unstable();
        }
    }
    parts.insert(0, first);
    (parts, loose)
}

/// The same portion, in the variables of the model of a part.
fn renamed(portion: Portion, whole: &Model, part: &Component, own: &Model) -> Portion {
    let Portion::Cubes(mut cubes) = portion else { return portion };
    let mut names: FxHashMap<Var, Var> = FxHashMap::default();
    for (&at, (new, _)) in part.vars.iter().zip(&own.vars) {
        let (old, _) = whole.vars[at];
        names.extend(old.words().zip(new.words()));
    }
    for fact in cubes.iter_mut().flatten() {
        *fact = Fact::new(names[&fact.var()], fact.bits());
    }
    Portion::Cubes(cubes)
}

/// Multiplying in pairs keeps the numbers of like size, which is far faster for millions of factors.
fn product(mut factors: Vec<BigUint>) -> BigUint {
    while factors.len() > 1 {
        factors = factors.chunks(2).map(|pair| pair.iter().product()).collect();
    }
    factors.pop().unwrap_or(1u8.into())
}

fn log2(number: &BigUint) -> f64 {
    let dropped = number.bits().saturating_sub(64);
    let leading = (number >> dropped).iter_u64_digits().next().unwrap_or(0);
    (leading as f64).log2() + dropped as f64
}
