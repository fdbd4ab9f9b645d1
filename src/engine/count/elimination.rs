//! Takes the rules on remainders, such as parity, out of a count by Gaussian elimination. A variable that only
//! such rules read is then either determined or free, and each free one multiplies the count by the modulus.
//! What the rules say of the other variables is put back, so further rules do no harm.

use crate::limits::{Budget, Halt};
use crate::model::{
    Congruence, Constraint, ConstraintKind, DomainView, Echelon, FactLists, IDENTITY, Member, Model, Role,
    Sum, Term, Var,
};
use indexmap::IndexSet;
use num_bigint::BigUint;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

const PRIMES: [u8; 6] = [2, 3, 5, 7, 11, 13];

/// A model with fewer variables, and how many solutions of the original each of its own stands for.
pub struct Projection {
    pub model: Model,
    pub factor: BigUint,
}

/// In the order of elimination.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fate {
    /// Any value that fits will do, so it is dropped and does not count.
    Forgotten,
    Counted,
    Kept,
}

/// `None` if nothing can be eliminated. The variables of `kept` stay.
pub fn eliminate(model: &Model, kept: &[Var], budget: &Budget) -> Result<Option<Projection>, Halt> {
    let mut all = model.congruences();
    all.retain(|row| row.sum.terms.iter().all(|term| term.table == IDENTITY));
    let rows_of = |prime: u8| all.iter().filter(move |row| row.modulus == i128::from(prime));
    let Some(prime) =
        PRIMES.into_iter().max_by_key(|&prime| rows_of(prime).count()).filter(|_| !all.is_empty())
    else {
        return Ok(None);
    };
    let readers = readers_of(model, kept);
    let is_own = |quotient: Var| readers[&quotient] == 1;
    let rows: Vec<&Congruence> =
        rows_of(prime).filter(|row| row.is_complete && row.quotient.is_none_or(is_own)).collect();
    let (columns, fates) = columns_of(model, &rows, readers, prime);
    let first_kept = fates.partition_point(|&fate| fate < Fate::Kept);
    if first_kept == 0 {
        return Ok(None);
    }
    let mut echelon = Echelon::new(prime, columns.len());
    for row in &rows {
        let entries =
            row.sum.terms.iter().filter_map(|term| Some((columns.get_index_of(&term.var)?, term.scale)));
        echelon.add(entries, row.sum.constant);
        budget.poll()?;
        if echelon.is_too_large() {
            return Ok(None);
        }
    }
    let rest: Vec<Sum> =
        (first_kept..columns.len()).filter_map(|column| row_as_sum(&echelon, column, &columns)).collect();
    // Longer rules would be worse for the search than the eliminated variables were.
    if rest.iter().map(|sum| sum.terms.len()).sum::<usize>()
        > rows.iter().map(|row| row.sum.terms.len()).sum()
    {
        return Ok(None);
    }
    let mut projected = without(model, &rows, &columns, &fates);
    projected.impossible |= echelon.is_contradictory;
    for sum in rest {
        add_congruence(&mut projected, sum, prime.into());
    }
    projected.add_parity_systems(|| budget.poll())?;
    let free =
        (0..first_kept).filter(|&column| fates[column] == Fate::Counted && echelon.row(column).is_none());
    Ok(Some(Projection { model: projected, factor: BigUint::from(prime).pow(free.count() as u32) }))
}

/// How many members read each variable. Being kept counts as one more.
fn readers_of(model: &Model, kept: &[Var]) -> FxHashMap<Var, usize> {
    let mut readers: FxHashMap<Var, usize> = kept.iter().map(|&var| (var, 1)).collect();
    for member in model.members().filter(|&member| !is_parity_system(model, member)) {
        for var in model.scope(member) {
            *readers.entry(var).or_default() += 1;
        }
    }
    readers
}

/// These only repeat what the congruences say.
fn is_parity_system(model: &Model, member: Member) -> bool {
    matches!(member, Member::Constraint(at) if matches!(model.constraints[at].kind, ConstraintKind::Parity(_)))
}

/// The variables of the rows in the order of elimination, and what becomes of each.
fn columns_of(
    model: &Model,
    rows: &[&Congruence],
    mut readers: FxHashMap<Var, usize>,
    prime: u8,
) -> (IndexSet<Var, FxBuildHasher>, Vec<Fate>) {
    let mut vars: IndexSet<Var, FxBuildHasher> = IndexSet::default();
    for row in rows {
        for var in row.sum.vars() {
            vars.insert(var);
            *readers.entry(var).or_default() -= row.members.len();
        }
    }
    let domains = &model.domains;
    // It must have each remainder exactly once.
    let can_go = |var: Var| {
        readers[&var] == 0
            && domains.count(var) == u64::from(prime)
            && domains.high(var) - domains.low(var) < prime.into()
    };
    let is_helper = |var: Var| model.role(var) == Role::Helper;
    // Different values of a helper that stays could otherwise give different solutions.
    let keeps_helper = vars.iter().any(|&var| is_helper(var) && !can_go(var));
    let fate = |var: Var| match (can_go(var), is_helper(var)) {
        (true, true) => Fate::Forgotten,
        (true, false) if !keeps_helper => Fate::Counted,
        _ => Fate::Kept,
    };
    vars.sort_by_cached_key(|&var| fate(var));
    let fates = vars.iter().map(|&var| fate(var)).collect();
    (vars, fates)
}

fn row_as_sum(echelon: &Echelon, column: usize, columns: &IndexSet<Var, FxBuildHasher>) -> Option<Sum> {
    let row = echelon.row(column)?;
    let mut sum = Sum::constant(row.constant.into());
    sum.terms.extend(row.entries().map(|(column, scale)| Term {
        var: columns[column],
        table: IDENTITY,
        scale: scale.into(),
    }));
    sum.terms.sort_by_key(|term| term.var);
    Some(sum)
}

/// The model without the rows, and without the variables that go with them.
fn without(
    model: &Model,
    rows: &[&Congruence],
    columns: &IndexSet<Var, FxBuildHasher>,
    fates: &[Fate],
) -> Model {
    let dropped: FxHashSet<Member> = rows.iter().flat_map(|row| &row.members).copied().collect();
    let quotients: FxHashSet<Var> = rows.iter().filter_map(|row| row.quotient).collect();
    let mut rest =
        Model { vars: Vec::new(), clauses: FactLists::default(), constraints: Vec::new(), ..model.clone() };
    for member in
        model.members().filter(|&member| !dropped.contains(&member) && !is_parity_system(model, member))
    {
        match member {
            Member::Clause(at) => rest.clauses.push(model.clauses.get(at)),
            Member::Constraint(at) => rest.constraints.push(model.constraints[at].clone()),
            Member::AtMostOne(_) | Member::ExactlyOne(_) => {}
        }
    }
    for &(var, role) in model.vars.iter().filter(|(var, _)| !quotients.contains(var)) {
        match columns.get_index_of(&var).map(|column| fates[column]) {
            // What it followed from may be gone.
            Some(Fate::Kept) if role == Role::Derived => rest.vars.push((var, Role::Shown)),
            Some(Fate::Kept) | None => rest.vars.push((var, role)),
            Some(Fate::Forgotten | Fate::Counted) => {}
        }
    }
    rest
}

/// Demands that a sum is a multiple of the modulus. It has no negative weights.
fn add_congruence(model: &mut Model, mut sum: Sum, modulus: i128) {
    let (_, most) = model.tables.bounds(&sum, &model.domains);
    let highest = (most / modulus).max(1) as i64;
    let quotient = if highest < 64 {
        model.domains.add_small(highest as u32 + 1)
    } else {
        model.domains.add_wide(highest)
    };
    let reads_helper = sum.vars().any(|var| model.role(var) == Role::Helper);
    model.vars.push((quotient, if reads_helper { Role::Helper } else { Role::Derived }));
    sum.terms.push(Term { var: quotient, table: IDENTITY, scale: -modulus });
    let kind = ConstraintKind::Between { sum, low: 0, high: 0 };
    model.constraints.push(Constraint { guards: Vec::new(), kind, implied: false });
}
