//! What is settled once for all puzzles of a run: the options, the givens to make, and the setter's own clues.

use super::cannot;
use super::givens::size_of_grid;
use crate::diagnostic::{Code, Fault, Faults, listing};
use crate::eval::{Eval, Valued};
use crate::file::document::{Clues, Document};
use crate::file::{In, Loaded, tree};
use crate::model::Fact;
use crate::value::Value;
use indexmap::{IndexMap, IndexSet};

pub type GeneratorOptions = IndexMap<String, Value>;

/// Takes the values of `--set` that are meant for `[generate]` out of a puzzle. Faults are left in it.
pub fn take_options(loaded: &mut Loaded) -> GeneratorOptions {
    let documents = || loaded.documents.iter();
    let names: IndexSet<&str> = documents().flat_map(|it| &it.generate.options).map(|it| &*it.name).collect();
    let made = recipes(loaded);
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
        } else if made.is_empty() || made.iter().any(|it| it.name == name) || documents().any(|it| has(it)) {
            return true;
        }
        let fault = Fault::new(Code::BadOption, place, format!("the generator has no option `{name}`"));
        faults.push(fault.suggest(name, names.iter().copied(), help));
        false
    });
    loaded.settings = settings;
    loaded.faults.extend(&faults);
    options
}

/// How each given is made. A later file's way of making one replaces an earlier one.
pub fn recipes(loaded: &Loaded) -> Vec<In<'_, Clues>> {
    let mut givens = IndexMap::new();
    for (document, file) in loaded.documents.iter().enumerate() {
        for entry in &file.generate.givens {
            givens
                .insert(&entry.name, In { document, name: &entry.name, span: entry.span, item: &entry.item });
        }
    }
    givens.into_values().collect()
}

#[derive(Clone, Default)]
pub struct Setup {
    /// For each document, the values of its options.
    pub locals: Vec<Vec<Value>>,
    /// The givens that are made, as positions among the `recipes`.
    pub made: Vec<usize>,
    /// What the setter has written of them, as the kind reads it.
    pub own: IndexMap<String, Value>,
    /// Whether a size has been asked for, which the setter's own grid must then have.
    pub is_sized: bool,
}

/// The options that follow the setter's own clues.
const SIDES: [&str; 3] = ["size", "height", "width"];

impl Setup {
    pub fn new(eval: &mut Eval, options: &GeneratorOptions, keeps_own: bool) -> Valued<Self> {
        refuse_unfit(eval)?;
        let mut options = options.clone();
        let is_sized = SIDES.iter().any(|side| options.contains_key(*side));
        let mut setup = Setup { is_sized, ..Setup::default() };
        setup.locals = with_defaults(eval, options.clone())?;
        for (at, given) in recipes(eval.program.loaded).into_iter().enumerate() {
            let locals = &setup.locals[given.document];
            if let Some(when) = &given.item.when
                && eval.within(given.document, locals, |eval| eval.condition(when))? != Fact::TRUE
            {
                continue;
            }
            setup.made.push(at);
            if let Some((position, _, datum)) = eval.program.data.get_full(given.name)
                && datum.value.is_some()
                && (keeps_own || datum.from_setting)
            {
                let value = eval.given(position)?;
                if value.as_array().is_none_or(|array| array.len > 0) {
                    setup.own.insert(given.name.into(), value);
                }
            }
        }
        for (name, side) in own_sides(eval, &setup.own) {
            options.entry(name.into()).or_insert(side);
        }
        setup.locals = with_defaults(eval, options)?;
        Ok(setup)
    }

    /// Whether all own clues stand in files that also say how to make them, where they may be just an example.
    pub fn may_have_example(&self, loaded: &Loaded) -> bool {
        let stands_beside_recipe = |name: &String| {
            let last = loaded.documents.iter().rfind(|file| file.givens.iter().any(|it| *it.name == **name));
            last.is_some_and(|file| file.generate.givens.iter().any(|it| *it.name == **name))
                && loaded.settings.iter().all(|(set, _)| set != name)
        };
        !self.own.is_empty() && self.own.keys().all(stands_beside_recipe)
    }
}

/// The sides of the setter's grid. Without a grid, the kind may have a definition that tells them.
fn own_sides(eval: &mut Eval, own: &IndexMap<String, Value>) -> Vec<(&'static str, Value)> {
    if let Some(board) = own.values().find_map(size_of_grid) {
        return SIDES.into_iter().zip([board.height, board.height, board.width].map(Value::int)).collect();
    }
    let program = eval.program;
    let mut sides = Vec::new();
    for side in SIDES.into_iter().filter(|_| !own.is_empty()) {
        let definition =
            program.definitions.iter().rfind(|it| it.name == side && it.item.parameters.is_none());
        let value =
            definition.map(|it| eval.within(it.document, &[], |eval| eval.known(&it.item.body, side)));
        sides.extend(value.and_then(Result::ok).map(|value| (side, value)));
    }
    sides
}

/// For each document, the values of its options. A later file's default replaces an earlier one.
fn with_defaults(eval: &mut Eval, mut options: GeneratorOptions) -> Valued<Vec<Vec<Value>>> {
    let documents = &eval.program.loaded.documents;
    let mut locals = vec![Vec::new(); documents.len()];
    for (document, file) in documents.iter().enumerate().rev() {
        for option in &file.generate.options {
            if !options.contains_key(&*option.name) {
                let default =
                    eval.within(document, &locals[document], |eval| eval.known(&option.item, "an option"))?;
                options.insert(option.name.to_string(), default);
            }
            locals[document].push(options[&*option.name].clone());
        }
    }
    Ok(locals)
}

fn refuse_unfit(eval: &Eval) -> Valued<()> {
    let program = eval.program;
    let says_nothing = |given: &In<Clues>| given.item.clue.is_none() && given.item.division.is_none();
    let (why, help) = if program.is_plan {
        (
            "a puzzle of moves cannot be generated",
            "clues are read off a solution, which takes a puzzle with [find]",
        )
    } else if program.objective().is_some() {
        (
            "a puzzle with an objective cannot be generated",
            "only its rules can single out an answer; remove `minimize` or `maximize`",
        )
    } else if recipes(program.loaded).iter().all(says_nothing) {
        (
            "this kind cannot be generated, since it does not say how its clues follow from a solution",
            "add a [generate] table, such as\ngrid = { start = \"{c: '.' for c in cells(5, 5)}\", for = \"c in cells(grid)\", clue = \"digit[c]\" }",
        )
    } else {
        return Ok(());
    };
    Err(cannot(program.loaded.fallback(), why).help(help).into())
}
