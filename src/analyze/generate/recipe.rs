//! Works out the expressions of `[generate]`: the givens before they have any clue, and the clues that they could get.

use super::cannot;
use super::division::{Divider, Region, RegionPlan};
use super::givens::{ClueSite, StartingGiven, cells_of, size_of_grid, symmetric};
use super::setup::{Setup, recipes};
use super::symmetry::{BoardCell, Symmetry};
use crate::eval::{Eval, Looping, Valued};
use crate::file::document::{Clues, DivisionKeys};
use crate::file::{Binding, In};
use crate::lang::{Builtin, Expr};
use crate::model::Fact;
use crate::random::Random;
use crate::solve::internal;
use crate::value::Value;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::hash::BuildHasher;

/// Dividing takes time in the square of this.
const MOST_DIVIDED_CELLS: u128 = 10_000;

/// The chances that went into the clues. Each site has luck of its own, so that one can change and the rest stay.
#[derive(Clone, Default)]
pub struct Luck {
    pub seed: u64,
    /// The seeds of the sites that have been rolled again, by their `code`.
    rolled: FxHashMap<u64, u64>,
    /// For each given whose clues are cages, their cells.
    pub cages: FxHashMap<usize, Vec<Region>>,
}

impl Luck {
    fn code(given: usize, key: &Value) -> u64 {
        FxBuildHasher.hash_one((given, key))
    }

    fn at(&self, given: usize, key: &Value) -> Random {
        let code = Luck::code(given, key);
        Random::new(self.rolled.get(&code).unwrap_or(&self.seed) ^ code)
    }

    pub fn roll_again(&mut self, site: &ClueSite, random: &mut Random) {
        self.rolled.insert(Luck::code(site.given, &site.key), random.word());
    }
}

pub struct Recipe<'p> {
    pub givens: Vec<In<'p, Clues>>,
    setup: Setup,
}

fn list_of(cells: &[BoardCell]) -> Value {
    Value::list(cells.iter().map(|&(row, column)| Value::cell(row, column)).collect())
}

fn calls_random(eval: &Eval, document: usize, expr: &Expr) -> bool {
    eval.program.reaches(document, expr, |it| it == Binding::Builtin(Builtin::Random))
}

impl<'p> Recipe<'p> {
    pub fn new(eval: &Eval<'p>, setup: &Setup) -> Self {
        let all = recipes(eval.program.loaded);
        Recipe { givens: setup.made.iter().map(|&at| all[at]).collect(), setup: setup.clone() }
    }

    /// Whether one try can start otherwise than the next.
    pub fn starts_at_random(&self, eval: &Eval) -> bool {
        let is_random = |given: &In<Clues>| {
            calls_random(eval, given.document, &given.item.start) || given.item.labels_regions()
        };
        self.givens.iter().any(|given| !self.setup.own.contains_key(given.name) && is_random(given))
    }

    pub fn has_clues(&self) -> bool {
        self.givens.iter().any(|given| given.item.clue.is_some())
    }

    pub fn rolls_clues(&self, eval: &Eval) -> bool {
        self.givens.iter().any(|given| {
            given.item.clue.iter().chain(&given.item.place).any(|it| calls_random(eval, given.document, it))
        })
    }

    /// Runs `work` with the options of a given's file in reach.
    fn beside<T>(&self, eval: &mut Eval<'p>, given: usize, work: impl FnOnce(&mut Eval<'p>) -> T) -> T {
        let document = self.givens[given].document;
        eval.within(document, &self.setup.locals[document], work)
    }

    /// The options of a given's file, and then `region`.
    fn locals_with(&self, given: usize, region: &[BoardCell]) -> Vec<Value> {
        [&self.setup.locals[self.givens[given].document][..], &[list_of(region)]].concat()
    }

    /// The givens with no clues but the setter's own.
    pub fn starts(
        &self,
        eval: &mut Eval<'p>,
        symmetry: Symmetry,
        random: &mut Random,
    ) -> Valued<Vec<StartingGiven>> {
        let mut starts = Vec::new();
        for (at, given) in self.givens.iter().enumerate() {
            let span = given.item.start.span;
            let mut blank = eval.with_random(Random::new(random.word()), |eval| {
                self.beside(eval, at, |eval| eval.known(&given.item.start, "`start`"))
            })?;
            blank.check_weight().map_err(|fault| fault.at(span))?;
            if let Some(board) = size_of_grid(&blank)
                && calls_random(eval, given.document, &given.item.start)
            {
                blank = symmetric(&blank, symmetry, board);
            }
            let own = self.setup.own.get(given.name);
            if self.setup.is_sized && own.is_some_and(|own| size_of_grid(own) != size_of_grid(&blank)) {
                let message = format!("your own `{}` does not have the size that was asked for", given.name);
                let help = "leave out the size to keep your clues, or add --fresh to start without them";
                return Err(cannot(eval.program.data[given.name].span, message).help(help).into());
            }
            let mut start = StartingGiven {
                name: given.name.into(),
                value: own.unwrap_or(&blank).clone(),
                blank,
                is_own: own.is_some(),
                has_places: !given.item.loops.is_empty() || given.item.division.is_some(),
                regions: Vec::new(),
                span,
            };
            if given.item.labels_regions() && !start.is_own {
                start.label(self.divide(eval, at, random)?)?;
            }
            starts.push(start);
        }
        Ok(starts)
    }

    /// What `require` asks of the solution.
    pub fn requirements(&self, eval: &mut Eval<'p>) -> Valued<Vec<Fact>> {
        let mut facts = Vec::new();
        for (document, file) in eval.program.loaded.documents.iter().enumerate() {
            for require in &file.generate.require {
                facts.push(
                    eval.within(document, &self.setup.locals[document], |eval| eval.condition(require))?,
                );
            }
        }
        Ok(facts)
    }

    /// Draws the cages for the solution that the evaluator has.
    pub fn luck(&self, eval: &mut Eval<'p>, random: &mut Random) -> Valued<Luck> {
        let mut luck = Luck { seed: random.word(), ..Luck::default() };
        for at in (0..self.givens.len()).filter(|&at| self.givens[at].item.has_cages()) {
            luck.cages.insert(at, self.divide(eval, at, random)?);
        }
        Ok(luck)
    }

    /// Every site, with its clue for the values that the unknowns have now, open or known.
    pub fn sites(&self, eval: &mut Eval<'p>, luck: &Luck) -> Valued<Vec<ClueSite>> {
        let mut sites = Vec::new();
        for (at, given) in self.givens.iter().enumerate() {
            if given.item.has_cages() {
                for cage in luck.cages.get(&at).into_iter().flatten() {
                    eval.within(given.document, &self.locals_with(at, cage), |eval| {
                        self.site(eval, at, list_of(cage), luck).map(|site| sites.push(site))
                    })?;
                }
            } else if given.item.clue.is_some() {
                let loops = &given.item.loops;
                let mut visit = |eval: &mut Eval<'p>, _| {
                    let key = eval.loop_key(loops.len());
                    sites.push(self.site(eval, at, key, luck)?);
                    Ok(true)
                };
                self.beside(eval, at, |eval| eval.each(loops, Looping::Keyed, Fact::TRUE, &mut visit))?;
            }
        }
        Ok(sites)
    }

    fn site(&self, eval: &mut Eval<'p>, given: usize, key: Value, luck: &Luck) -> Valued<ClueSite> {
        let Clues { clue, place, .. } = self.givens[given].item;
        if key.is_open() {
            return Err(eval.needs_known(&key, "the place of a clue"));
        }
        eval.with_random(luck.at(given, &key), |eval| {
            let place = place.as_ref().map_or(Ok(key.clone()), |place| eval.known(place, "`at`"))?;
            let (clue, defined) =
                eval.attempt(|eval| clue.as_ref().map_or(Ok(Value::None), |it| eval.eval(it)))?;
            Ok(ClueSite {
                given,
                key,
                cells: cells_of(&place),
                place,
                clue: clue.unwrap_or_default(),
                defined,
            })
        })
    }
}

/// Regions and cages.
impl<'p> Recipe<'p> {
    fn division(&self, given: usize) -> Valued<&'p DivisionKeys> {
        let division = self.givens[given].item.division.as_ref();
        division.ok_or_else(|| internal("a given without `divide` was to be divided"))
    }

    pub fn region_plan(&self, eval: &mut Eval<'p>, given: usize) -> Valued<RegionPlan> {
        let DivisionKeys { sizes, count, has_rectangles, .. } = self.division(given)?;
        let mut numbers = |expr: &'p Option<Expr>, key: &str| -> Valued<Option<Vec<usize>>> {
            let Some(expr) = expr else { return Ok(None) };
            let value = self.beside(eval, given, |eval| eval.known(expr, key))?;
            let items = value.as_list().map_or(Ok(vec![value.clone()]), |list| list.to_vec())?;
            let whole = |item: &Value| usize::try_from(item.as_i64()?).ok().filter(|&number| number > 0);
            let numbers = items.iter().map(whole).collect::<Option<Vec<_>>>().filter(|all| !all.is_empty());
            let wrong = || cannot(expr.span, format!("{key} cannot be {}", value.quoted()));
            Ok(Some(numbers.ok_or_else(|| wrong().help("it takes whole numbers from 1"))?))
        };
        let count = numbers(count, "`count`")?.map(|numbers| numbers[0]);
        let usual = if count.is_some() { vec![1] } else { vec![2, 3, 4] };
        Ok(RegionPlan {
            sizes: numbers(sizes, "`sizes`")?.unwrap_or(usual),
            count,
            has_rectangles: *has_rectangles,
        })
    }

    pub fn with_divider<T>(
        &self,
        eval: &mut Eval<'p>,
        given: usize,
        random: &mut Random,
        work: impl FnOnce(&mut Divider) -> Valued<T>,
    ) -> Valued<T> {
        let plan = &self.region_plan(eval, given)?;
        let allow = &self.division(given)?.allow;
        let mut allows = |region: &[BoardCell]| {
            eval.spend(region.len())?;
            let Some(allow) = allow else { return Ok(true) };
            let locals = self.locals_with(given, region);
            Ok(eval.within(self.givens[given].document, &locals, |eval| eval.condition(allow))? == Fact::TRUE)
        };
        work(&mut Divider { plan, random, allows: &mut allows })
    }

    fn divide(&self, eval: &mut Eval<'p>, given: usize, random: &mut Random) -> Valued<Vec<Region>> {
        let expr = &self.division(given)?.cells;
        let value = self.beside(eval, given, |eval| eval.known(expr, "`divide`"))?;
        let list = value.as_list().filter(|list| list.len <= MOST_DIVIDED_CELLS);
        let mut cells: Vec<BoardCell> =
            list.and_then(|list| list.iter().map(|item| item.as_cell()).collect()).ok_or_else(|| {
                cannot(expr.span, format!("`divide` needs a list of at most {MOST_DIVIDED_CELLS} cells"))
                    .help("write it as in divide = \"cells(size, size)\"")
            })?;
        cells.sort_unstable();
        cells.dedup();
        self.with_divider(eval, given, random, |divider| divider.divide(&cells))
    }
}
