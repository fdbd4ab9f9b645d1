//! Writes a puzzle as a link, unless the link would be another puzzle.
//!
//! A link stands for one kind with some givens. So the puzzle may add no rule to that kind, and every given must
//! come back when the link is read again.

use super::NAME_OF_LINK;
use super::fpuzzles::{self, SudokuWords};
use super::puzzlink::{self, is_spelt_alike};
use crate::diagnostic::{Code, Fault, Faults, Span, listing};
use crate::eval::{Eval, Looping, Stop, Valued};
use crate::file::keys::{ExpectKey, Keyword};
use crate::file::link_table::LinkTable;
use crate::file::{In, Loaded, Loader, Program, kinds};
use crate::host::lexical;
use crate::import::{Foreign, origin};
use crate::limits::{Budget, Halt};
use crate::model::Fact;
use crate::value::Value;
use std::rc::Rc;

/// A site whose links Gordian writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LinkFormat {
    /// puzz.link, for a kind that has a `[link]` table.
    Puzzlink,
    /// f-puzzles, for `sudoku` and `variant-sudoku`.
    FPuzzles,
    /// The same puzzle as for f-puzzles, at an address that opens in SudokuPad.
    SudokuPad,
}

pub struct WrittenLink {
    pub link: String,
    /// Those that reading the link gives.
    pub givens: Vec<(String, Value)>,
}

pub fn cannot_carry(span: Span, what: &str, why: impl Into<String>) -> Box<Fault> {
    Fault::new(Code::CannotExport, span, format!("a link cannot carry {what}")).help(why)
}

/// Gives no link if `faults` has got an error.
pub fn export(
    loaded: &Loaded,
    format: LinkFormat,
    budget: &Budget,
    faults: &mut Faults,
) -> Result<Option<String>, Halt> {
    let program = Program::new(loaded, &[], faults);
    if faults.has_errors() {
        return Ok(None);
    }
    let mut eval = Eval::new(&program, budget);
    let mut link = None;
    if eval.check_data()? {
        let written = match format {
            LinkFormat::Puzzlink => to_puzzlink(&mut eval),
            LinkFormat::FPuzzles | LinkFormat::SudokuPad => to_fpuzzles(&mut eval, format),
        };
        link = eval.note(written)?;
    }
    faults.extend(&eval.faults);
    Ok(link.filter(|_| !faults.has_errors()))
}

fn to_puzzlink(eval: &mut Eval) -> Valued<String> {
    let loaded = eval.program.loaded;
    let Some(table) = puzzlink::table_of(loaded) else {
        let message = "this puzzle has no form on puzz.link, since its kind has no [link] table";
        let help = "the manual's page on links lists the kinds that have one, and shows how to write one";
        return Err(Fault::unplaced(Code::CannotExport, message).help(help).into());
    };
    let carried = with_its_kinds(loaded, table.document);
    report_added_rules(eval, &carried)?;
    let WrittenLink { link, givens } = puzzlink::write(eval, table)?;

    let kind = only(loaded, &carried);
    let givens: Vec<_> = givens.into_iter().map(|(name, value)| (name, value.as_written())).collect();
    let program = Program::new(&kind, &givens, &mut Faults::default());
    let mut again = Eval::new(&program, eval.budget);
    let table_again = puzzlink::table_of(&kind).ok_or(Stop::Poisoned)?;
    check_data_read_back(&mut again)?;
    for &name in program.data.keys() {
        if !is_alike(&kept_of(eval, table, name)?, &kept_of(&mut again, table_again, name)?) {
            let span = eval.program.data.get(name).map_or(Span::NONE, |datum| datum.span);
            let why = format!("the genre `{}` has no place for it as it is given here", table.item.genres[0]);
            eval.faults.push(cannot_carry(span, &format!("the given `{name}`"), why));
        }
    }
    Ok(link)
}

fn to_fpuzzles(eval: &mut Eval, format: LinkFormat) -> Valued<String> {
    let loaded = eval.program.loaded;
    let Some(kind) = fpuzzles::KINDS.iter().find_map(|name| built_in(loaded, name)) else {
        let message =
            format!("f-puzzles and SudokuPad take only the kinds {}", listing(fpuzzles::KINDS, "and"));
        let fault = Fault::unplaced(Code::CannotExport, message);
        return Err(fault.help("for the other pencil puzzles, try `--to puzzlink`").into());
    };
    let carried = with_its_kinds(loaded, kind);
    report_added_rules(eval, &carried)?;
    let mut givens = serde_json::Map::new();
    for (document, _) in loaded.documents.iter().zip(carried).filter(|(_, is_carried)| *is_carried) {
        for input in &document.inputs {
            let value = eval.given_named(&input.name).unwrap_or(Err(Stop::Poisoned))?;
            value.check_weight()?;
            givens.insert(input.name.to_string(), value.to_json());
        }
    }
    let write = |words: &SudokuWords| {
        fpuzzles::write(&givens, words, format).map_err(|lost| {
            let span = eval.program.data.get(&*lost.given).map_or(Span::NONE, |datum| datum.span);
            cannot_carry(span, &format!("the given `{}`", lost.given), lost.why)
        })
    };
    let own = loaded.own();
    let answer = own.expect.iter().flatten().find(|entry| &*entry.name == ExpectKey::Solution.name());
    // With a given replaced, the file's answer is that of another puzzle.
    let answer = answer.filter(|_| loaded.settings.is_empty());
    let mut words = SudokuWords {
        title: own.title.clone().unwrap_or_default(),
        author: own.authors.join(", "),
        rules: own.about.clone().unwrap_or_default(),
        solution: answer.map(|answer| answer.item.to_json()["grid"].clone()).unwrap_or_default(),
    };
    let rules = rules_read_back(&write(&words)?, eval.budget)?;
    // SudokuPad shows some constraints only through the text of the rules.
    if words.rules.is_empty() {
        words.rules = rules;
    }
    Ok(fpuzzles::address(&write(&words)?, format))
}

/// Checks that a compressed sudoku can be read again, and gives its rules in the words of its kind.
fn rules_read_back(packed: &str, budget: &Budget) -> Valued<String> {
    let file = Foreign::new(NAME_OF_LINK, packed.into());
    let puzzle = fpuzzles::read(&file, file.text()).map_err(|fault| unreadable(&fault))?;
    let loaded = Loader::default().load(&origin(NAME_OF_LINK, puzzle.text()), &[], budget);
    let program = Program::new(&loaded, &[], &mut Faults::default());
    let mut eval = Eval::new(&program, budget);
    check_data_read_back(&mut eval)?;
    let rules = program.draw.iter().find(|layer| layer.name == "rules");
    Ok(rules
        .map(|&rules| eval.known_entry(rules))
        .transpose()?
        .map_or(String::new(), |text| text.to_string()))
}

fn check_data_read_back(eval: &mut Eval) -> Valued<()> {
    eval.check_data()?;
    match eval.faults.iter().find(|fault| !fault.warning) {
        Some(fault) => Err(unreadable(fault).into()),
        None => Ok(()),
    }
}

fn unreadable(fault: &Fault) -> Box<Fault> {
    cannot_carry(Span::NONE, "this puzzle", format!("when it is read again, {}", fault.message))
}

/// The position of a built-in kind among a puzzle's files.
fn built_in(loaded: &Loaded, name: &str) -> Option<usize> {
    let (_, text) = kinds::find(name)?;
    let is_it = |at: &usize| loaded.documents[*at].file.as_ref().is_some_and(|file| file.text == text);
    (0..loaded.documents.len()).filter(|&at| loaded.paths[at].is_none()).find(is_it)
}

/// For each file of a puzzle, whether it is `document` or one that this builds on.
fn with_its_kinds(loaded: &Loaded, document: usize) -> Vec<bool> {
    let mut is_among = vec![false; loaded.documents.len()];
    is_among[document] = true;
    // A kind always comes before the files that name it.
    for at in (0..=document).rev() {
        if !is_among[at] {
            continue;
        }
        for (name, _) in &loaded.documents[at].kinds {
            let path =
                loaded.paths[at].as_ref().map(|own| lexical(&own.with_file_name(name.replace('\\', "/"))));
            let by_path =
                || loaded.paths.iter().position(|it| it.is_some() && it.as_deref().map(lexical) == path);
            if let Some(kind) = built_in(loaded, name).or_else(by_path) {
                is_among[kind] = true;
            }
        }
    }
    is_among
}

/// A puzzle without givens of its own, in which the files that are not `carried` are empty.
fn only(loaded: &Loaded, carried: &[bool]) -> Loaded {
    let mut kind = loaded.clone();
    for (at, document) in kind.documents.iter_mut().enumerate() {
        if !carried[at] && !loaded.is_shared(at) {
            *document = Rc::default();
        }
    }
    kind.documents.push(Rc::default());
    kind.paths.push(None);
    Loaded { settings: Vec::new(), carryover: Rc::default(), ..kind }
}

/// Reports all by which the other files change the solutions of the `carried` ones.
fn report_added_rules(eval: &mut Eval, carried: &[bool]) -> Valued<()> {
    let program = eval.program;
    let loaded = program.loaded;
    let mut changes: Vec<(Span, String)> = Vec::new();
    for (at, document) in loaded.documents.iter().enumerate().filter(|&(at, _)| !carried[at]) {
        for rule in &document.rules {
            let Some(item) = &rule.item else {
                changes.push((rule.span, format!("that the rule \"{}\" is switched off", rule.name)));
                continue;
            };
            // A built-in kind of variants has rules for lines and marks that this puzzle may not have.
            let mut stop_at_once = |_: &mut Eval, _: Fact| Ok(false);
            let is_idle = loaded.paths[at].is_none()
                && match eval
                    .within(at, &[], |it| it.each(&item.loops, Looping::Plain, Fact::TRUE, &mut stop_at_once))
                {
                    Err(Stop::Halt(halt)) => return Err(halt.into()),
                    passed => passed.unwrap_or(false),
                };
            if !is_idle {
                changes.push((rule.span, format!("the rule \"{}\"", rule.name)));
            }
        }
        changes.extend(document.variables.iter().map(|it| (it.span, format!("the unknown `{}`", it.name))));
        changes.extend(document.moves.iter().map(|it| (it.span, format!("the move `{}`", it.name))));
    }
    let carried_lattice = only(loaded, carried).lattice();
    if loaded.lattice() != carried_lattice {
        changes.push((loaded.fallback(), "the shape of the cells".into()));
    }
    if let Some(objective) = program.objective().filter(|objective| !carried[objective.document]) {
        changes.push((objective.span, "an objective".into()));
    }
    for (span, what) in changes {
        let why = "a link holds only the clues of its genre, so whoever opened it would get another puzzle";
        eval.faults.push(cannot_carry(span, &what, why));
    }
    Ok(())
}

/// What a link has to keep of a given.
fn kept_of<'p>(eval: &mut Eval<'p>, table: In<'p, LinkTable>, name: &str) -> Valued {
    let link = table.item;
    let is_part =
        link.part_names().any(|part| &**part == name) && link.read.iter().all(|it| &*it.name != name);
    match link.compare.iter().find(|entry| &*entry.name == name) {
        Some(entry) => eval.within(table.document, &[], |eval| eval.known(&entry.item, "a link's value")),
        // Its codec has refused whatever it could not keep.
        None if is_part => Ok(Value::None),
        None => eval.given_named(name).unwrap_or(Ok(Value::None)),
    }
}

fn is_alike(one: &Value, other: &Value) -> bool {
    match (one.as_sequence(), other.as_sequence()) {
        (Some(these), Some(those)) if one != other && one.check_weight().is_ok() => {
            these.len == those.len && these.iter().zip(those.iter()).all(|(a, b)| is_alike(&a, &b))
        }
        _ => is_spelt_alike(one, other),
    }
}
