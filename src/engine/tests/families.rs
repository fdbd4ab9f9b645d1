//! Sorts of random models: one with every kind of constraint, and one for each structure that a method looks for.

use super::draft::ModelDraft;
use crate::model::{
    ConstraintKind, DomainView, Fact, FactLists, Graph, IDENTITY, Link, Role, Shape, Sum, Term, Var,
    window_value,
};

fn small_ones(vars: &[Var]) -> Vec<Var> {
    vars.iter().copied().filter(|var| !var.is_wide()).collect()
}

/// `a - b`, for sums that share no variable.
fn difference(a: &Sum, b: &Sum) -> Sum {
    let mut sum = b.clone().negated().plus(a.constant);
    sum.terms.extend(a.terms.iter().copied());
    sum.terms.sort_by_key(|term| term.var);
    sum
}

/// Small, wide and helper variables under constraints of every kind.
pub fn mixed(draft: &mut ModelDraft) {
    draft.smalls(2, 3);
    let has_helpers = draft.tape.one_in(3);
    for _ in 0..draft.tape.within(1, 4) {
        let role = if has_helpers && draft.tape.one_in(2) { Role::Helper } else { Role::Shown };
        match draft.tape.pick(&[2, 3, 2, 4, 5, 7, 20]) {
            size @ ..7 => draft.small(size, role),
            high => draft.wide(high.into(), role),
        };
    }
    for _ in 0..draft.tape.within(1, 6) {
        add_any_rule(draft);
    }
}

/// Adds a clause, a group or a constraint on the variables that there are, maybe with a variable for its result.
pub fn add_any_rule(draft: &mut ModelDraft) {
    let vars = draft.vars();
    let guards = if draft.tape.one_in(3) { draft.facts(&vars, 1, 2) } else { Vec::new() };
    match draft.tape.below(13) {
        0 => add_clause(draft, &vars),
        1 => add_group(draft, &vars),
        2..=4 => add_bounds(draft, &guards, &vars),
        5 => {
            let scope = draft.tape.sample(&vars, 1, 3);
            let sum = draft.sum(&scope);
            let missed = draft.planted_value(&sum) + draft.tape.pick(&[1, -1, 2]);
            draft.post(&guards, ConstraintKind::NonZero(sum.plus(-missed)));
        }
        6 => add_table(draft, &guards, &vars),
        7 | 8 => add_arithmetic(draft, &guards, &vars),
        9 => add_selection(draft, &vars),
        10 => add_window(draft, &vars),
        11 => {
            let mut lists = FactLists::default();
            for _ in 0..2 {
                lists.push(&draft.facts(&small_ones(&vars), 2, 3));
            }
            draft.post(&guards, ConstraintKind::Exclusive(lists));
        }
        _ => {
            let members = draft.tape.sample(&vars, 3, 4);
            let sums = members.into_iter().map(|var| draft.sum(&[var])).collect();
            draft.post(&guards, ConstraintKind::Apart(sums));
        }
    }
}

fn add_clause(draft: &mut ModelDraft, vars: &[Var]) {
    let mut facts = draft.facts(vars, 2, 4);
    if !facts.iter().any(|&fact| draft.planted.holds(fact)) {
        facts[0] = !facts[0];
    }
    draft.clause(&[], &facts);
}

fn add_group(draft: &mut ModelDraft, vars: &[Var]) {
    let members = draft.tape.sample(&small_ones(vars), 2, 5);
    let mut facts = members.iter().map(|var| var.is(draft.tape.below(var.size() as usize) as u32)).collect();
    draft.model.add_group(&mut facts, draft.tape.one_in(2));
}

fn add_bounds(draft: &mut ModelDraft, guards: &[Fact], vars: &[Var]) {
    let scope = draft.tape.sample(vars, 2, 5);
    let sum = draft.sum(&scope);
    let planted = draft.planted_value(&sum);
    let (below, above) = draft.tape.pick(&[(0, 0), (1_000, 0), (1, 1_000), (2, 3), (-1, 2)]);
    draft.post(guards, ConstraintKind::Between { sum, low: planted - below, high: planted + above });
}

/// Under a guard, a result does not follow from its inputs.
fn result_role(draft: &ModelDraft, guards: &[Fact], inputs: &[Var]) -> Role {
    if guards.is_empty() { draft.role_after(inputs) } else { Role::Shown }
}

fn add_table(draft: &mut ModelDraft, guards: &[Fact], vars: &[Var]) {
    let [x, y] = draft.tape.sample(&small_ones(vars), 2, 2)[..] else { return };
    let table: Vec<u8> = (0..x.size() * y.size()).map(|_| draft.tape.below(3) as u8).collect();
    let out = draft.small(3, result_role(draft, guards, &[x, y]));
    let planted = table[(draft.planted.low(x) * i64::from(y.size()) + draft.planted.low(y)) as usize];
    draft.planted.fix(out, planted.into());
    draft.post(guards, ConstraintKind::Table { x, y, out, table });
}

/// A product or a maximum.
fn add_arithmetic(draft: &mut ModelDraft, guards: &[Fact], vars: &[Var]) {
    let inputs = draft.tape.sample(vars, 2, 3);
    let role = result_role(draft, guards, &inputs);
    let (left, right) = (draft.sum(&inputs[..1]), draft.sum(&inputs[1..]));
    let (a, b) = (draft.planted_value(&left), draft.planted_value(&right));
    let is_product = draft.tape.one_in(2);
    let planted = if is_product { a * b } else { a.max(b) };
    let reach = draft.tape.pick(&[2, 7]);
    let result = draft.number(planted - reach, planted + reach, planted, role);
    let kind = match is_product {
        true => ConstraintKind::Product([left, right, result]),
        false => ConstraintKind::Maximum { result, parts: vec![left, right] },
    };
    draft.post(guards, kind);
}

/// A number that is one of two, lowered as `if` is.
fn add_selection(draft: &mut ModelDraft, vars: &[Var]) {
    let inputs @ [test, first, second] = &draft.tape.sample(vars, 3, 3)[..] else { return };
    let test = draft.fact(*test);
    let cases = vec![(test, draft.sum(&[*first])), (!test, draft.sum(&[*second]))];
    let (_, taken) = &cases[usize::from(!draft.planted.holds(test))];
    let planted = draft.planted_value(taken);
    let result = draft.number(planted - 3, planted + 3, planted, draft.role_after(inputs));
    for (fact, sum) in &cases {
        draft.post(&[!*fact], ConstraintKind::Between { sum: difference(sum, &result), low: 0, high: 0 });
    }
    draft.post(&[], ConstraintKind::Hull { result, cases });
}

fn add_window(draft: &mut ModelDraft, vars: &[Var]) {
    let Some(wide) = vars.iter().copied().find(|var| var.is_wide()) else { return };
    let first = draft.tape.within(0, 4);
    let window = draft.small(4, draft.role_after(&[wide]));
    draft.planted.fix(window, window_value(window, first, draft.planted.low(wide)));
    draft.post(&[], ConstraintKind::Channel { wide, window, first });
    let hole = draft.tape.below(8) as u32;
    if hole < 4 {
        draft.clause(&[], &[!window.is(hole)]);
    }
}

/// A graph of any shape, demanded, guarded or denied, sometimes beside other rules.
pub fn graphs(draft: &mut ModelDraft) {
    let shape = draft.tape.pick(&[Shape::Connected, Shape::Loop, Shape::Circuit]);
    let count = draft.tape.within(3, 7) as u32;
    let mut pairs: Vec<(u32, u32)> = (0..count).flat_map(|to| (0..to).map(move |from| (from, to))).collect();
    pairs = draft.tape.sample(&pairs, count as usize, if shape == Shape::Circuit { 14 } else { 11 });
    let open_nodes = if shape == Shape::Connected { draft.tape.pick(&[6, 0, 3]) } else { 0 };
    // Each is open with a chance of so many in six, and otherwise true.
    let mut element = |chance: usize| {
        if draft.tape.below(6) < chance { draft.small(2, Role::Shown).is(1) } else { Fact::TRUE }
    };
    let nodes = (0..count).map(|_| element(open_nodes)).collect();
    let links: Vec<Link> = match shape {
        Shape::Circuit => {
            successor_links(draft, count, pairs.iter().flat_map(|&(a, b)| [(a, b), (b, a)]).collect())
        }
        _ => {
            pairs.iter().map(|&(from, to)| Link { from, to, fact: element(5 - open_nodes.min(4)) }).collect()
        }
    };
    let graph = Graph { shape, nodes, links };
    match draft.tape.below(6) {
        0..4 => draft.graph(&[], graph),
        4 => {
            let guard = draft.small(2, Role::Shown).is(0);
            draft.graph(&[guard], graph);
        }
        _ => draft.post(&[], ConstraintKind::NotGraph(graph)),
    }
    if draft.vars().len() >= 3 && draft.tape.one_in(3) {
        add_any_rule(draft);
    }
}

/// Gives each node a variable for its successor. A few of the arcs may be left out.
pub fn successor_links(draft: &mut ModelDraft, count: u32, mut arcs: Vec<(u32, u32)>) -> Vec<Link> {
    for _ in 0..draft.tape.pick(&[0, 0, 1, 2]) {
        arcs.remove(draft.tape.below(arcs.len()));
    }
    let mut links = Vec::new();
    for from in 0..count {
        let targets: Vec<u32> = arcs.iter().filter(|&&(start, _)| start == from).map(|&(_, to)| to).collect();
        let next = (targets.len() > 1).then(|| draft.small(targets.len() as u32, Role::Shown));
        for (to, value) in targets.into_iter().zip(0..) {
            links.push(Link { from, to, fact: next.map_or(Fact::TRUE, |next| next.is(value)) });
        }
    }
    links
}

/// Nothing but "exactly one" and "at most one" of booleans.
pub fn exact_cover(draft: &mut ModelDraft) {
    let count = draft.tape.within(6, 14) as usize;
    let options = draft.smalls(count, 2);
    for at in 0..draft.tape.within(3, 7) {
        let mut facts = draft.tape.sample(&options, 3, 5).iter().map(|var| var.is(1)).collect();
        draft.model.add_group(&mut facts, at % 3 != 2);
    }
}

/// Variables over one range, of which some pairs and triples must differ.
pub fn coloring(draft: &mut ModelDraft) {
    let colors = draft.tape.within(3, 4) as u32;
    let count = draft.tape.within(4, 9) as usize;
    let vars = draft.smalls(count, colors);
    for _ in 0..count + draft.tape.below(count) {
        let clique = draft.tape.sample(&vars, 2, 3);
        for color in 0..colors {
            draft.model.add_group(&mut clique.iter().map(|var| var.is(color)).collect(), false);
        }
    }
}

fn weighted(draft: &mut ModelDraft, vars: &[Var], sign: i128) -> Sum {
    let term = |&var: &Var| Term { var, table: IDENTITY, scale: sign * i128::from(draft.tape.within(1, 30)) };
    Sum { terms: vars.iter().map(term).collect(), constant: 0 }
}

/// The most valuable choice of items under one limit, or under a few.
pub fn knapsack(draft: &mut ModelDraft, fewest: i64, most: i64) {
    let count = draft.tape.within(fewest, most) as usize;
    let items = draft.smalls(count, 2);
    for _ in 0..draft.tape.pick(&[1, 1, 2, 3]) {
        let sum = weighted(draft, &items, 1);
        let high = draft.planted_value(&sum);
        let low = if draft.tape.one_in(5) { high } else { 0 };
        draft.post(&[], ConstraintKind::Between { sum, low, high });
    }
    let loss = weighted(draft, &items, -1);
    draft.minimize(loss);
}

/// A matrix with given sums of rows and columns, which are often all alike, and need not agree.
pub fn line_sums(draft: &mut ModelDraft) {
    let height = draft.tape.within(2, 4) as usize;
    let width = draft.tape.within(3, 4) as usize;
    let size = if height * width <= 8 { 3 } else { 2 };
    let cells = draft.smalls(height * width, size);
    let rows = cells.chunks(width).map(<[Var]>::to_vec);
    let columns = (0..width).map(|column| cells[column..].iter().copied().step_by(width).collect());
    let slack = draft.tape.pick(&[1, 0]);
    for line in rows.chain(columns) {
        let terms = line.iter().map(|&var| Term { var, table: IDENTITY, scale: 1 }).collect();
        let high = line.len() as i128 / 2 + i128::from(draft.tape.one_in(6));
        draft.post(&[], ConstraintKind::Between { sum: Sum { terms, constant: 0 }, low: high - slack, high });
    }
    if draft.tape.one_in(3) {
        add_any_rule(draft);
    }
}

/// A few shown variables, and groups of helpers that only those tie together.
pub fn helper_groups(draft: &mut ModelDraft) {
    let shown = draft.smalls(3, 3);
    for _ in 0..draft.tape.within(2, 3) {
        let mut scope = draft.tape.sample(&shown, 1, 3);
        scope.extend([draft.small(2, Role::Helper), draft.small(3, Role::Helper)]);
        for _ in 0..2 {
            add_bounds(draft, &[], &scope);
        }
    }
}

/// Rules on the remainders of sums, as `%` and `!=` leave them, beside a few others.
pub fn remainders(draft: &mut ModelDraft) {
    let modulus = draft.tape.pick(&[2, 2, 2, 3]);
    let has_helpers = draft.tape.one_in(4);
    for _ in 0..draft.tape.within(4, 20 / modulus) {
        let role = if has_helpers && draft.tape.one_in(3) { Role::Helper } else { Role::Shown };
        let size = draft.tape.pick(&[modulus, modulus, modulus, modulus, modulus, 5 - modulus]);
        draft.small(size as u32, role);
    }
    let vars = draft.vars();
    for _ in 0..draft.tape.within(2, vars.len() as i64) {
        let mut scope = draft.tape.sample(&vars, 2, 4);
        scope.sort_unstable();
        let is_unfitted = draft.tape.one_in(12);
        if modulus == 2 && scope.iter().all(|var| var.size() == 2) && draft.tape.one_in(2) {
            add_parity_clauses(draft, &scope, is_unfitted);
            continue;
        }
        let term = |&var: &Var| Term { var, table: IDENTITY, scale: draft.tape.pick(&[1, 1, -1, 2]) };
        let plain = Sum { terms: scope.iter().map(term).collect(), constant: 0 };
        let mut sum = if draft.tape.one_in(8) { draft.sum(&scope) } else { plain };
        let modulus = i128::from(modulus);
        let planted = draft.planted_value(&sum);
        let (least, most) = draft.model.tables.bounds(&sum, &draft.model.domains);
        // Now and then the quotient lacks its highest value, which makes the rule say more.
        let highest =
            (most.div_euclid(modulus) - i128::from(draft.tape.one_in(8))).max(planted.div_euclid(modulus));
        let role = draft.role_after(&scope);
        let quotient = draft.number(least.div_euclid(modulus), highest, planted.div_euclid(modulus), role);
        sum.constant -= modulus * quotient.constant;
        sum.terms.push(Term { scale: -modulus, ..quotient.terms[0] });
        let rest = (planted + i128::from(is_unfitted)).rem_euclid(modulus);
        draft.post(&[], ConstraintKind::Between { sum, low: rest, high: rest });
    }
    for _ in 0..draft.tape.pick(&[0, 1, 2]) {
        add_clause(draft, &vars);
    }
}

fn add_parity_clauses(draft: &mut ModelDraft, booleans: &[Var], is_unfitted: bool) {
    let planted =
        booleans.iter().map(|&var| draft.planted.low(var) as u32).sum::<u32>() + u32::from(is_unfitted);
    for ruled_out in (0u32..1 << booleans.len()).filter(|ones| ones.count_ones() % 2 != planted % 2) {
        let facts: Vec<Fact> =
            booleans.iter().zip(0..).map(|(var, at)| !var.is(ruled_out >> at & 1)).collect();
        draft.clause(&[], &facts);
    }
}
