//! Works out `[generate]`: its options, the givens before they have any clue, and the clues that they could get.

use super::symmetry::{BoardCell, BoardSize, Symmetry};
use crate::diagnostic::{Code, Fault, Faults, Faulty, Span, listing};
use crate::eval::{Eval, Looping, Valued};
use crate::file::document::{Clues, Document};
use crate::file::{Binding, In, Loaded, tree};
use crate::lang::Builtin;
use crate::model::Fact;
use crate::random::Random;
use crate::value::{Array, Keys, Value, Wanted, grid};
use indexmap::{IndexMap, IndexSet};

pub type GeneratorOptions = IndexMap<String, Value>;

pub fn cannot(place: Span, message: impl Into<String>) -> Box<Fault> {
    Fault::new(Code::CannotGenerate, place, message)
}

/// Takes the values of `--set` that are meant for `[generate]` out of a puzzle. Faults are left in it.
pub fn take_options(loaded: &mut Loaded) -> GeneratorOptions {
    let documents = || loaded.documents.iter();
    let names: IndexSet<&str> = documents().flat_map(|it| &it.generate.options).map(|it| &*it.name).collect();
    let made = givens(loaded);
    let mut options = GeneratorOptions::new();
    let mut faults = Faults::default();
    let mut settings = loaded.settings.clone();
    settings.retain(|(name, file)| {
        let place = file.span(0..file.text.len());
        let has = |it: &Document| {
            it.inputs.iter().any(|it| *it.name == **name) || it.givens.iter().any(|it| *it.name == **name)
        };
        let help =
            format!("its options are {}", listing(names.iter().map(|name| format!("`{name}`")), "and"));
        let help = if names.is_empty() { "its [generate] table has no options".into() } else { help };
        if names.contains(&**name) {
            let value = tree::lone_value(file).unwrap_or_else(|| Ok(tree::whole_text(file)));
            options.extend(faults.keep(value).map(|value| (name.clone(), value)));
            return documents().any(|it| has(it));
        } else if made.iter().any(|given| given.name == name) {
            faults.push(
                cannot(place, format!("`{name}` is what the generator makes, so it cannot be set"))
                    .help(help),
            );
        } else if made.is_empty() || documents().any(|it| has(it)) {
            return true;
        } else {
            let fault = Fault::new(Code::BadOption, place, format!("the generator has no option `{name}`"));
            faults.push(fault.suggest(name, names.iter().copied(), help));
        }
        false
    });
    loaded.settings = settings;
    loaded.faults.extend(&faults);
    options
}

/// The givens that are generated. A later file's way of making one replaces an earlier one.
fn givens(loaded: &Loaded) -> Vec<In<'_, Clues>> {
    let mut givens = IndexMap::new();
    for (document, file) in loaded.documents.iter().enumerate() {
        for entry in &file.generate.givens {
            givens
                .insert(&entry.name, In { document, name: &entry.name, span: entry.span, item: &entry.item });
        }
    }
    givens.into_values().collect()
}

/// A place where a clue can stand.
pub struct ClueSite {
    /// The position of its given in the recipe.
    pub given: usize,
    pub key: Value,
    /// Empty if it is not on or beside the board.
    pub cells: Vec<BoardCell>,
    /// `none` for no clue.
    pub clue: Value,
    pub defined: Fact,
}

pub struct Recipe<'p> {
    givens: Vec<In<'p, Clues>>,
    /// For each document, the values of its options.
    locals: Vec<Vec<Value>>,
}

impl<'p> Recipe<'p> {
    /// Adds the defaults to `options`.
    pub fn new(eval: &mut Eval<'p>, options: &mut GeneratorOptions) -> Valued<Self> {
        let program = eval.program;
        let givens = givens(eval.program.loaded);
        let refuse = |why: &str, help: &str| Err(cannot(program.loaded.fallback(), why).help(help).into());
        if program.is_plan {
            return refuse(
                "a puzzle of moves cannot be generated",
                "clues are read off a solution, which takes a puzzle with [find]",
            );
        } else if program.objective().is_some() {
            return refuse(
                "a puzzle with an objective cannot be generated",
                "only its rules can single out an answer; remove `minimize` or `maximize`",
            );
        } else if givens.iter().all(|given| given.item.clue.is_none()) {
            let help = "add a [generate] table, such as\ngrid = { start = \"{c: '.' for c in cells(5, 5)}\", for = \"c in cells(grid)\", clue = \"digit[c]\" }";
            return refuse(
                "this kind cannot be generated, since it does not say how its clues follow from a solution",
                help,
            );
        }
        let mut locals = vec![Vec::new(); program.loaded.documents.len()];
        for (document, file) in program.loaded.documents.iter().enumerate().rev() {
            for option in &file.generate.options {
                if !options.contains_key(&*option.name) {
                    let default = eval
                        .within(document, &locals[document], |eval| eval.known(&option.item, "an option"))?;
                    options.insert(option.name.to_string(), default);
                }
                locals[document].push(options[&*option.name].clone());
            }
        }
        Ok(Recipe { givens, locals })
    }

    pub fn is_random(&self, eval: &Eval) -> bool {
        self.givens.iter().any(|given| starts_at_random(eval, given))
    }

    /// The givens without any clue.
    pub fn starts(
        &self,
        eval: &mut Eval<'p>,
        symmetry: Symmetry,
        random: &mut Random,
    ) -> Valued<Vec<(String, Value)>> {
        let start = |eval: &mut Eval<'p>, given: &In<'p, Clues>| {
            let locals = &self.locals[given.document];
            let start =
                eval.within(given.document, locals, |eval| eval.known(&given.item.start, "`start`"))?;
            start.check_weight().map_err(|fault| fault.at(given.item.start.span))?;
            let board = size_of_grid(&start).filter(|_| starts_at_random(eval, given));
            Ok((
                given.name.to_string(),
                board.map_or(start.clone(), |board| symmetric(&start, symmetry, board)),
            ))
        };
        eval.with_random(Random::new(random.word()), |eval| {
            self.givens.iter().map(|given| start(eval, given)).collect()
        })
    }

    /// What `require` asks of the solution.
    pub fn requirements(&self, eval: &mut Eval<'p>) -> Valued<Vec<Fact>> {
        let mut facts = Vec::new();
        for (document, file) in eval.program.loaded.documents.iter().enumerate() {
            for require in &file.generate.require {
                facts.push(eval.within(document, &self.locals[document], |eval| eval.condition(require))?);
            }
        }
        Ok(facts)
    }

    /// Every site, with its clue for the values that the unknowns have now, open or known.
    pub fn sites(&self, eval: &mut Eval<'p>) -> Valued<Vec<ClueSite>> {
        let mut sites = Vec::new();
        for (at, given) in self.givens.iter().enumerate() {
            let Clues { loops, clue: Some(clue), place, .. } = given.item else { continue };
            let mut visit = |eval: &mut Eval<'p>, _| {
                let key = eval.loop_key(loops.len());
                let cells = place.as_ref().map_or(Ok(key.clone()), |place| eval.known(place, "`at`"))?;
                let (clue, defined) = eval.attempt(|eval| eval.eval(clue))?;
                sites.push(ClueSite {
                    given: at,
                    key,
                    cells: cells_of(&cells),
                    clue: clue.unwrap_or_default(),
                    defined,
                });
                Ok(true)
            };
            let locals = &self.locals[given.document];
            eval.within(given.document, locals, |eval| {
                eval.each(loops, Looping::Keyed, Fact::TRUE, &mut visit)
            })?;
        }
        Ok(sites)
    }
}

fn starts_at_random(eval: &Eval, given: &In<Clues>) -> bool {
    eval.program.reaches(given.document, &given.item.start, |it| it == Binding::Builtin(Builtin::Random))
}

pub fn size_of_grid(value: &Value) -> Option<BoardSize> {
    match value.as_array()?.keys {
        Keys::Grid { height, width } => Some(BoardSize { height: height.into(), width: width.into() }),
        _ => None,
    }
}

fn symmetric(grid: &Value, symmetry: Symmetry, board: BoardSize) -> Value {
    let Some(grid) = grid.as_array() else { return grid.clone() };
    let item = |(cell, own): (Value, Value)| {
        let twin = symmetry.representative(&cells_of(&cell), board).pop();
        twin.and_then(|(row, column)| grid.get(&Value::cell(row, column))).unwrap_or(own)
    };
    Array::stored(grid.keys.clone(), grid.entries().map(item).collect()).into()
}

/// The cells of a value that is a cell, or a list with cells in it.
fn cells_of(value: &Value) -> Vec<BoardCell> {
    let inner = || {
        value
            .as_list()
            .map_or(Vec::new(), |list| list.iter().take(1_000).filter_map(|it| it.as_cell()).collect())
    };
    value.as_cell().map_or_else(inner, |cell| vec![cell])
}

/// Writes clues into the givens: each at its key, or at the end of a given that starts as an empty list.
pub fn with_clues<'a>(
    loaded: &Loaded,
    starts: &[(String, Value)],
    clues: impl Iterator<Item = &'a ClueSite> + Clone,
) -> Faulty<Vec<(String, Value)>> {
    let fill = |(at, (given, (name, start))): (usize, (In<Clues>, &(String, Value)))| {
        let mut own = clues.clone().filter(|site| site.given == at);
        let value = match start.as_array().filter(|_| !given.item.loops.is_empty()) {
            None if given.item.loops.is_empty() => own.next().map_or(start.clone(), |site| site.clue.clone()),
            None => {
                return Err(start
                    .is_not(Wanted::Grid("a grid or a list for the clues"))
                    .at(given.item.start.span));
            }
            Some(array) if array.len == 0 => Value::list(own.map(|site| site.clue.clone()).collect()),
            Some(array) => {
                let mut items = array.to_vec()?;
                for site in own {
                    let missing = || {
                        let message = format!("the `start` of `{name}` has no place {}", site.key.quoted());
                        cannot(given.item.start.span, message).help(
                            "let `for` run over its keys, or start with [] to collect the clues in a list",
                        )
                    };
                    items[array.locate(&site.key).ok_or_else(missing)? as usize] = site.clue.clone();
                }
                Array::stored(array.keys.clone(), items).into()
            }
        };
        Ok((name.clone(), value))
    };
    givens(loaded).into_iter().zip(starts).enumerate().map(fill).collect()
}

/// A value as a file has it: a grid becomes a text block, if that reads back the same.
pub fn as_given(value: &Value) -> Value {
    let Some(array) = value.as_array().filter(|_| size_of_grid(value).is_some()) else {
        return value.as_written();
    };
    let width = array.iter().map(|item| item.to_string().chars().count()).max().unwrap_or(0);
    let line = |row: &Value| {
        let items = row.as_array().map_or(Vec::new(), |row| row.iter().collect());
        items.iter().map(|item| format!("{:>width$}", item.to_string())).collect::<Vec<_>>().join(" ") + "\n"
    };
    let block = Value::text(array.rows().iter().map(line).collect::<String>());
    let is_same = grid::read(&block, &mut Faults::default()).is_ok_and(|read| read == *value);
    if is_same { block } else { value.as_written() }
}
