//! What the definitions of `[let]` and the givens have been worked out to be.
//!
//! Remembering must never show: a call is answered from memory only if working it out again would give
//! the same. So arguments are compared by `Exact`, and `Remembered` notes what else a result rests on.

use super::varies::VaryingParameters;
use crate::file::Program;
use crate::model::Fact;
use crate::value::{Exact, Value};
use indexmap::{Equivalent, IndexMap};
use rustc_hash::FxBuildHasher;

/// A call that took fewer steps is cheaper to repeat than to remember.
pub const WORTH_KEEPING: u64 = 24;
/// The most calls of one function that are kept.
const MOST_KEPT: usize = 1 << 20;
/// The steps that one function may spend on repeating calls only because their arguments were written
/// elsewhere. Without a limit, a recursion over a list of equal givens would take exponential time.
const STEPS_FOR_PLACES: u64 = 100_000;

/// A value that is worked out when it is first needed.
#[derive(Clone, Debug)]
pub enum Lazy {
    Untouched,
    /// It is being worked out, so whatever asks for it now has gone in a circle.
    Busy,
    Done {
        value: Value,
        /// What must hold for the value to be defined.
        defined: Fact,
    },
    Undefined,
    /// Its fault has been reported.
    Poisoned,
}

/// The result of one call.
#[derive(Clone)]
pub struct Remembered {
    pub result: Lazy,
    /// The result took a missing key or the like as undefined, since these parameters varied.
    pub rests_on: VaryingParameters,
    /// The `place_code` of the arguments, whose places may have passed into the result.
    pub place_code: u64,
    pub steps: u64,
}

/// What to do about a call.
pub enum Recall {
    Use {
        result: Lazy,
        rests_on: VaryingParameters,
    },
    WorkOut,
    /// The result will then serve equal arguments wherever they were written, and point at none of them.
    WorkOutWithoutPlaces,
}

/// Looks up arguments without copying them.
#[derive(Hash)]
struct BorrowedArguments<'a>(Exact<&'a [Value]>);

impl Equivalent<Exact<Box<[Value]>>> for BorrowedArguments<'_> {
    #[inline]
    fn equivalent(&self, key: &Exact<Box<[Value]>>) -> bool {
        let BorrowedArguments(arguments) = self;
        arguments == key
    }
}

type CallTable = IndexMap<Exact<Box<[Value]>>, Remembered, FxBuildHasher>;

/// What is known of one definition: its `value` if it has no parameters, and else its `calls`.
#[derive(Clone)]
struct DefinitionMemo {
    value: Lazy,
    calls: CallTable,
    steps_on_places: u64,
    /// Whether it is listed in `Memo::fleeting`.
    is_fleeting: bool,
}

/// Copies of some records, each with the number of its definition.
pub struct SavedRecords {
    records: Vec<(usize, DefinitionMemo)>,
}

pub struct Memo {
    givens: Vec<Lazy>,
    /// The records in use, one for each definition.
    records: Vec<DefinitionMemo>,
    /// The records of the check while those of the search are in use, and the reverse.
    set_aside: Option<Vec<DefinitionMemo>>,
    is_checking: bool,
    /// The definitions whose results hold only for the current values of the variables.
    fleeting: Vec<usize>,
}

impl DefinitionMemo {
    fn new(value: Lazy) -> Self {
        DefinitionMemo { value, calls: CallTable::default(), steps_on_places: 0, is_fleeting: false }
    }
}

impl Memo {
    pub fn new(program: &Program) -> Self {
        Memo {
            givens: vec![Lazy::Untouched; program.data.len()],
            records: vec![DefinitionMemo::new(Lazy::Untouched); program.definitions.len()],
            set_aside: None,
            is_checking: false,
            fleeting: Vec::new(),
        }
    }

    pub fn save(&self, definitions: &[usize]) -> SavedRecords {
        SavedRecords { records: definitions.iter().map(|&at| (at, self.records[at].clone())).collect() }
    }

    pub fn restore(&mut self, saved: &SavedRecords) {
        for (at, record) in &saved.records {
            let is_fleeting = self.records[*at].is_fleeting;
            self.records[*at] = DefinitionMemo { is_fleeting, ..record.clone() };
            if record.is_fleeting {
                self.mark_fleeting(*at);
            }
        }
    }

    pub fn is_checking(&self) -> bool {
        self.is_checking
    }

    /// Goes from the records of the search to those of the check, or back. The check starts with only the
    /// values that no remembered call and no variable can have had a part in.
    pub fn switch(&mut self, program: &Program) {
        // Only the records in use hear of changes to the variables.
        self.forget_fleeting();
        let for_check = |(at, record): (usize, &DefinitionMemo)| {
            debug_assert!(!matches!(record.value, Lazy::Busy), "no definition is under way");
            let is_shared = !program.varying[at] && !program.calls_functions[at];
            DefinitionMemo::new(if is_shared { record.value.clone() } else { Lazy::Untouched })
        };
        let other =
            self.set_aside.take().unwrap_or_else(|| self.records.iter().enumerate().map(for_check).collect());
        self.set_aside = Some(std::mem::replace(&mut self.records, other));
        self.is_checking = !self.is_checking;
    }

    #[inline]
    pub fn given(&self, at: usize) -> &Lazy {
        &self.givens[at]
    }

    pub fn set_given(&mut self, at: usize, value: Lazy) {
        self.givens[at] = value;
    }

    pub fn copy_givens(&mut self, other: &Memo) {
        self.givens.clone_from(&other.givens);
    }

    #[inline]
    pub fn value(&self, definition: usize) -> &Lazy {
        &self.records[definition].value
    }

    pub fn set_value(&mut self, definition: usize, value: Lazy) {
        self.records[definition].value = value;
    }

    #[inline]
    pub fn recall(&mut self, function: usize, arguments: &[Value]) -> Recall {
        let record = &mut self.records[function];
        let Some(call) = record.calls.get(&BorrowedArguments(Exact(arguments))) else {
            return Recall::WorkOut;
        };
        // A condition or a number that depends on unknowns has no place.
        let is_placeless =
            matches!(&call.result, Lazy::Done { value, .. } if value.is_open() && value.is_number());
        if !is_placeless && call.place_code != Value::place_code_of_all(arguments) {
            if record.steps_on_places < STEPS_FOR_PLACES {
                record.steps_on_places += call.steps.max(WORTH_KEEPING);
                return Recall::WorkOut;
            }
            if call.place_code != 0 {
                return Recall::WorkOutWithoutPlaces;
            }
        }
        Recall::Use { result: call.result.clone(), rests_on: call.rests_on }
    }

    pub fn keep(&mut self, function: usize, arguments: &[Value], call: Remembered) {
        let calls = &mut self.records[function].calls;
        if calls.len() >= MOST_KEPT {
            calls.clear();
        }
        calls.insert(Exact(arguments.into()), call);
    }

    /// To be called before work whose very purpose is a place.
    pub fn allow_steps_for_places(&mut self) {
        for record in &mut self.records {
            record.steps_on_places = 0;
        }
    }

    /// The calls of a function that have been worked out in terms of the unknowns, each with its arguments.
    pub fn open_calls(&self, function: usize) -> impl Iterator<Item = (&[Value], &Value)> {
        self.records[function].calls.iter().filter_map(|(Exact(arguments), call)| match &call.result {
            Lazy::Done { value, defined: Fact::TRUE } if value.is_open() => Some((&**arguments, value)),
            _ => None,
        })
    }

    /// Notes that what is known of a definition holds only until a variable changes.
    pub fn mark_fleeting(&mut self, definition: usize) {
        if !std::mem::replace(&mut self.records[definition].is_fleeting, true) {
            self.fleeting.push(definition);
        }
    }

    #[inline]
    pub fn forget_fleeting(&mut self) {
        while let Some(definition) = self.fleeting.pop() {
            let record = &mut self.records[definition];
            record.value = Lazy::Untouched;
            record.is_fleeting = false;
            // Clearing costs as much as the capacity, which compiling may have made large.
            if record.calls.capacity() > 256 {
                record.calls = CallTable::default();
            } else {
                record.calls.clear();
            }
        }
    }
}
