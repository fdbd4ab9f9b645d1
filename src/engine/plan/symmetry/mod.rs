//! Pieces that nothing tells apart. Exchanging two of them turns every plan into another of the same cost,
//! so a search needs to store only one state of each such class: the one in which the pieces are in order.

mod fingerprint;

use super::{GroundSpace, Space, Successors};
use crate::model::state::{Family, Field, GroundPuzzle, Piece};
use crate::random::Random;
use fingerprint::{Exchange, Fingerprint, Fingerprinter};
use smallvec::SmallVec;

/// The nodes and table entries that may be looked at for one family, and for all: some tens of milliseconds.
const FAMILY_FUEL: i64 = 4_000_000;
const ALL_FUEL: i64 = 12_000_000;

/// The moves of the random walk that shows which names occur at all.
const SAMPLE_MOVES: usize = 200;

/// The bits in a piece's sort key for the first holder of its name.
const HOLDER_BITS: u32 = 13;

/// Pieces of which any two can be exchanged.
struct Class {
    /// The fields of all pieces, one piece after another.
    fields: Vec<Field>,
    fields_per_piece: usize,
    pieces: usize,
    /// The value that stands for each piece in `holders`. Both are empty if the pieces have no names.
    names: Vec<u64>,
    holders: Vec<Field>,
    /// For each value, the piece that has it as its name.
    named: [Option<u8>; 64],
}

/// No slot belongs to two pieces, or both belongs to a piece and holds names. So the classes can be put in
/// order one by one, and two states come out the same exactly if exchanges lead from one to the other.
pub struct StateSymmetry {
    classes: Vec<Class>,
    /// For each slot, whether an exchange can change it.
    touched: Vec<bool>,
}

impl Class {
    fn new(pieces: &[&Piece], holders: &[usize], fields: &[Field]) -> Class {
        let names: Vec<u64> = pieces.iter().filter_map(|piece| piece.name).collect();
        let mut named = [None; 64];
        for (piece, &name) in names.iter().enumerate() {
            named[name as usize] = Some(piece as u8);
        }
        Class {
            fields: pieces.iter().flat_map(|piece| &piece.slots).map(|&slot| fields[slot]).collect(),
            fields_per_piece: pieces[0].slots.len(),
            pieces: pieces.len(),
            names,
            holders: holders.iter().map(|&slot| fields[slot]).collect(),
            named,
        }
    }

    fn fields_of(&self, piece: usize) -> &[Field] {
        &self.fields[piece * self.fields_per_piece..][..self.fields_per_piece]
    }

    /// Sorts the pieces by their own fields, and then by where their names first stand.
    #[inline]
    fn put_in_order(&self, state: &mut [u64]) {
        let mut keys: SmallVec<[u64; 16]> = SmallVec::new();
        for piece in 0..self.pieces {
            let join = |key: u64, field: &Field| key << field.mask.count_ones() | field.get(state);
            keys.push(self.fields_of(piece).iter().fold(0, join));
        }
        if self.names.is_empty() {
            if keys.is_sorted() {
                return;
            }
            keys.sort_unstable();
        } else {
            self.rename(&mut keys, state);
        }
        for (piece, mut key) in keys.into_iter().enumerate() {
            for field in self.fields_of(piece).iter().rev() {
                field.set(state, key & field.mask);
                key >>= field.mask.count_ones();
            }
        }
    }

    /// Sorts `keys`, and gives each piece the name of its new place.
    fn rename(&self, keys: &mut [u64], state: &mut [u64]) {
        let mut first_holder: SmallVec<[u64; 16]> =
            smallvec::smallvec![self.holders.len() as u64; self.pieces];
        for (at, holder) in self.holders.iter().enumerate().rev() {
            if let Some(piece) = self.named[holder.get(state) as usize] {
                first_holder[usize::from(piece)] = at as u64;
            }
        }
        let mut order: SmallVec<[(u64, usize); 16]> =
            (0..self.pieces).map(|piece| (keys[piece] << HOLDER_BITS | first_holder[piece], piece)).collect();
        order.sort_unstable();
        let mut new_names = [0; 64];
        for (place, &(key, piece)) in order.iter().enumerate() {
            keys[place] = key >> HOLDER_BITS;
            new_names[piece] = self.names[place] as u8;
        }
        for holder in &self.holders {
            if let Some(piece) = self.named[holder.get(state) as usize] {
                holder.set(state, new_names[usize::from(piece)].into());
            }
        }
    }
}

/// What a slot has been taken for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum FieldRole {
    Free,
    OfPiece,
    /// The set of names that classes have claimed in it.
    Holder(u64),
}

/// Checks guesses against one puzzle.
struct Prover<'a> {
    puzzle: &'a GroundPuzzle,
    printer: Fingerprinter<'a>,
    /// For each slot, the moves that read or set it.
    moves_at: Vec<Vec<usize>>,
    is_written: Vec<bool>,
    /// For each slot of up to 64 values, those that it has had on a random walk.
    values_seen: Vec<u64>,
    roles: Vec<FieldRole>,
    /// Of each move that has been looked at, and of the goal and the rules, as they are.
    move_prints: Vec<Option<Fingerprint>>,
    test_prints: [Option<Fingerprint>; 2],
}

impl<'a> Prover<'a> {
    fn new(mut space: &'a GroundSpace, start: &[u64]) -> Self {
        let puzzle = space.puzzle();
        let fields = &puzzle.packing.fields;
        let mut moves_at = vec![Vec::new(); fields.len()];
        let mut is_written = vec![false; fields.len()];
        for (at, each) in puzzle.moves.iter().enumerate() {
            for slot in puzzle.packing.slots_read(each).into_iter().chain(each.targets()) {
                if moves_at[slot].last() != Some(&at) {
                    moves_at[slot].push(at);
                }
            }
            for slot in each.targets() {
                is_written[slot] = true;
            }
        }
        let mut values_seen = vec![0; fields.len()];
        let (mut state, mut random) = (start.to_vec(), Random::new(0));
        for _ in 0..SAMPLE_MOVES {
            for (seen, field) in values_seen.iter_mut().zip(fields) {
                *seen |= 1 << (field.get(&state) % 64);
            }
            let mut onward = Successors::default();
            let _ = space.expand(&state, 0, &mut onward);
            let count = onward.edges.len();
            state = if count == 0 { start } else { onward.state(random.below(count), start.len()) }.to_vec();
        }
        Prover {
            puzzle,
            printer: Fingerprinter::new(&puzzle.packing),
            moves_at,
            is_written,
            values_seen,
            roles: vec![FieldRole::Free; fields.len()],
            move_prints: vec![None; puzzle.moves.len()],
            test_prints: [None; 2],
        }
    }

    /// The pieces of a family as far as they are still free, without those that could merge no states.
    fn candidates(&self, family: &Family) -> Vec<Piece> {
        let mut usable_names = family.holders.iter().fold(0, |names, &slot| names | self.values_seen[slot]);
        for &slot in &family.holders {
            match self.roles[slot] {
                FieldRole::Free => {}
                FieldRole::OfPiece => return Vec::new(),
                FieldRole::Holder(claimed) => usable_names &= !claimed,
            }
        }
        if family.holders.len() >= 1 << HOLDER_BITS
            || !family.holders.iter().any(|&slot| self.is_written[slot])
        {
            usable_names = 0;
        }
        let usable = |piece: &Piece| {
            let slots: Vec<usize> =
                piece.slots.iter().copied().filter(|&slot| self.roles[slot] == FieldRole::Free).collect();
            let bits: u32 =
                slots.iter().map(|&slot| self.puzzle.packing.fields[slot].mask.count_ones()).sum();
            let is_useful = match piece.name {
                Some(name) => usable_names >> name & 1 == 1 && bits + HOLDER_BITS < u64::BITS,
                None => slots.iter().any(|&slot| self.is_written[slot]) && bits < u64::BITS,
            };
            is_useful.then_some(Piece { slots, name: piece.name })
        };
        family.pieces.iter().filter_map(usable).collect()
    }

    /// Whether exchanging the two pieces leaves the goal, the rules and the set of moves as they are.
    fn are_alike(&mut self, a: &Piece, b: &Piece, holders: &[usize]) -> Option<bool> {
        let puzzle = self.puzzle;
        let outline = |&slot: &usize| (puzzle.packing.fields[slot].size, self.moves_at[slot].len());
        if !a.slots.iter().map(outline).eq(b.slots.iter().map(outline)) {
            return Some(false);
        }
        let exchange = Exchange { a, b, holders };
        for (known, test) in self.test_prints.iter_mut().zip([&puzzle.goal, &puzzle.rules]) {
            if known.is_none() {
                *known = Some(self.printer.of_test(test, Exchange::NONE)?);
            }
            if *known != Some(self.printer.of_test(test, exchange)?) {
                return Some(false);
            }
        }
        let slots = a.slots.iter().chain(&b.slots).chain(holders);
        let mut touched: Vec<usize> = slots.flat_map(|&slot| self.moves_at[slot].iter().copied()).collect();
        self.printer.spend(touched.len())?;
        touched.sort_unstable();
        touched.dedup();
        let mut unmatched = rustc_hash::FxHashMap::<Fingerprint, usize>::default();
        for &at in &touched {
            if self.move_prints[at].is_none() {
                self.move_prints[at] = Some(self.printer.of_move(&puzzle.moves[at], Exchange::NONE)?);
            }
            *unmatched.entry(self.move_prints[at]?).or_default() += 1;
        }
        for &at in &touched {
            match unmatched.get_mut(&self.printer.of_move(&puzzle.moves[at], exchange)?) {
                Some(count @ 1..) => *count -= 1,
                _ => return Some(false),
            }
        }
        Some(true)
    }

    /// Exchanges with one piece of a class generate all its permutations, so only those are checked.
    fn classes(&mut self, family: &Family) -> Vec<Class> {
        let pieces = self.candidates(family);
        let mut groups: Vec<Vec<&Piece>> = Vec::new();
        for piece in &pieces {
            match groups
                .iter_mut()
                .find(|group| self.are_alike(group[0], piece, &family.holders) == Some(true))
            {
                Some(group) => group.push(piece),
                None => groups.push(vec![piece]),
            }
        }
        groups.retain(|group| group.len() > 1);
        for piece in groups.iter().flatten() {
            for &slot in &piece.slots {
                self.roles[slot] = FieldRole::OfPiece;
            }
            for &slot in &family.holders {
                let claimed = if let FieldRole::Holder(claimed) = self.roles[slot] { claimed } else { 0 };
                self.roles[slot] = FieldRole::Holder(claimed | piece.name.map_or(0, |name| 1 << name));
            }
        }
        groups.iter().map(|group| Class::new(group, &family.holders, &self.puzzle.packing.fields)).collect()
    }
}

impl StateSymmetry {
    /// Checks the guesses in the puzzle's `families`. `start` only shows which of them are worth having.
    pub fn find(space: &GroundSpace, start: &[u64]) -> Option<StateSymmetry> {
        let families = &space.puzzle().families;
        if families.is_empty() {
            return None;
        }
        let mut prover = Prover::new(space, start);
        let mut classes = Vec::new();
        let mut fuel = ALL_FUEL;
        for family in families {
            let given = fuel.min(FAMILY_FUEL);
            prover.printer.fuel = given;
            classes.extend(prover.classes(family));
            fuel -= given - prover.printer.fuel.max(0);
        }
        let touched = prover.roles.iter().map(|&role| role != FieldRole::Free).collect();
        (!classes.is_empty()).then_some(StateSymmetry { classes, touched })
    }

    pub fn touches(&self, slot: usize) -> bool {
        self.touched[slot]
    }

    /// Turns a state into the one that stands for its class.
    pub fn make_canonical(&self, state: &mut [u64]) {
        for class in &self.classes {
            class.put_in_order(state);
        }
    }
}
