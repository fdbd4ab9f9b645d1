//! Cuts the rules into the parts that a person applies one at a time.

use super::houses::House;
use super::vocabulary::Vocabulary;
use crate::analyze::assume::cone;
use crate::circuit::{Circuit, Gate};
use crate::eval::{Eval, Valued};
use crate::model::{Fact, Graph, Shape, Var};
use rustc_hash::FxHashSet;

/// A rule about numbers is taken whole up to this many terms, even if it could be cut.
const MOST_UNCUT: usize = 20;
/// A rule that reads more terms than this, and most of all there are, is about the whole board.
const MOST_LOCAL: usize = 60;
/// A node of a loop with more links is left to the loop as a whole.
const MOST_AT_JUNCTION: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PartSort {
    /// It only narrows single terms.
    Clue,
    /// Its terms all differ, and `House` sees to that.
    House,
    /// A loop or a path uses two of the links at a node, or none.
    Junction,
    /// All that follows from it at one time is one step.
    Local,
    /// It is about the whole board, so each of its findings has a reason of its own.
    Global,
    /// The shape of a loop as a whole. It is global, but is only asked once short patterns give nothing.
    Loop,
    /// It says what a term means, in terms of others.
    Meaning,
    /// It ties a term to hidden ones that no rule reads. Only the search has a use for that.
    Dormant,
}

impl PartSort {
    pub fn is_global(self) -> bool {
        matches!(self, PartSort::Global | PartSort::Loop)
    }
}

pub struct RulePart {
    /// The position of its rule. `None` if it only says what a term means.
    pub rule: Option<usize>,
    pub fact: Fact,
    /// The terms that it reads, in rising order.
    pub scope: Vec<Var>,
    pub sort: PartSort,
}

pub struct RuleParts {
    pub parts: Vec<RulePart>,
    pub houses: Vec<House>,
}

/// Afterwards no term is the result of a gate, so that a rule tells nothing about what lies behind its terms.
pub fn cut(eval: &mut Eval, vocabulary: &Vocabulary, rules: &[Fact]) -> Valued<RuleParts> {
    let meanings: Vec<(Var, Fact)> =
        vocabulary.terms().filter_map(|var| Some((var, eval.circuit.detach(var)?))).collect();
    let mut cutter = Cutter { eval, vocabulary, cut: RuleParts { parts: Vec::new(), houses: Vec::new() } };
    for (rule, &fact) in rules.iter().enumerate() {
        cutter.add_rule(rule, fact)?;
    }
    let read: FxHashSet<Var> = cutter.cut.parts.iter().flat_map(|part| &part.scope).copied().collect();
    let mut links = Vec::new();
    for (term, fact) in meanings {
        let part = cutter.part(None, fact)?;
        let is_idle = |var: &Var| vocabulary.is_hidden(*var) && !read.contains(var);
        links.push((part.scope.iter().any(is_idle), read.contains(&term), part));
    }
    // The few terms that happen to have no idle input belong with the rest.
    let are_dormant = links.iter().any(|&(has_idle_input, is_read, _)| has_idle_input && is_read);
    for (_, is_read, part) in links {
        let sort = match part.sort {
            _ if are_dormant && is_read => PartSort::Dormant,
            PartSort::Local => PartSort::Meaning,
            sort => sort,
        };
        cutter.cut.parts.push(RulePart { sort, ..part });
    }
    Ok(cutter.cut)
}

struct Cutter<'a, 'p, 'v> {
    eval: &'a mut Eval<'p>,
    vocabulary: &'a Vocabulary<'v>,
    cut: RuleParts,
}

impl Cutter<'_, '_, '_> {
    fn add_rule(&mut self, rule: usize, fact: Fact) -> Valued<()> {
        let whole = self.part(Some(rule), fact)?;
        let conditions = conjuncts(&self.eval.circuit, fact);
        for &condition in &conditions {
            if let Some(Gate::Graph(graph)) = true_gate(&self.eval.circuit, condition) {
                self.add_junctions(rule, &graph.clone())?;
            }
        }
        let (plain, others): (Vec<Fact>, Vec<Fact>) =
            conditions.into_iter().partition(|&condition| self.is_plain(condition));
        let has_numbers = whole.scope.iter().any(|var| var.size() != 2);
        let mut pieces = Vec::new();
        if others.len() >= 3 && (!has_numbers || whole.scope.len() > MOST_UNCUT) {
            for condition in others {
                pieces.push(self.part(Some(rule), condition)?);
            }
        }
        let is_cut =
            !pieces.is_empty() && pieces.iter().all(|piece| 2 * piece.scope.len() <= whole.scope.len());
        // What a rule says outright, such as that its own cell is empty, is read before anything is worked out.
        if !plain.is_empty() && whole.sort != PartSort::Clue {
            let fact = self.eval.circuit.all(plain);
            let clue = self.part(Some(rule), fact)?;
            self.add(clue);
        }
        for part in if is_cut { pieces } else { vec![whole] } {
            self.add(part);
        }
        Ok(())
    }

    /// Whether a condition only narrows one term.
    fn is_plain(&self, condition: Fact) -> bool {
        let var = match self.eval.circuit.gate_of(condition.var()) {
            Some((&Gate::Window { wide, .. }, _)) => wide,
            _ => condition.var(),
        };
        var == Var::ONE || self.vocabulary.is_term(var.owner())
    }

    fn add(&mut self, mut part: RulePart) {
        for condition in conjuncts(&self.eval.circuit, part.fact) {
            let position = self.cut.parts.len();
            if let Some(house) = House::of(&self.eval.circuit, self.vocabulary, position, condition) {
                self.cut.houses.push(house);
                if condition == part.fact {
                    part.sort = PartSort::House;
                }
            }
        }
        self.cut.parts.push(part);
    }

    fn add_junctions(&mut self, rule: usize, graph: &Graph) -> Valued<()> {
        let ends = match graph.shape {
            Shape::Loop => 0,
            Shape::Paths(paths) => 2 * paths as usize,
            Shape::Connected | Shape::Circuit => return Ok(()),
        };
        for neighbours in graph.adjacency().into_iter().skip(ends).filter(|all| all.len() <= MOST_AT_JUNCTION)
        {
            let links: Vec<Fact> =
                neighbours.iter().map(|next| graph.links[next.link as usize].fact).collect();
            let fact = two_or_none(&mut self.eval.circuit, &links);
            if fact != Fact::TRUE {
                let part = self.part(Some(rule), fact)?;
                self.cut.parts.push(RulePart { sort: PartSort::Junction, ..part });
            }
        }
        Ok(())
    }

    fn part(&mut self, rule: Option<usize>, fact: Fact) -> Valued<RulePart> {
        let circuit = &self.eval.circuit;
        let read = cone(circuit, fact);
        let has_gate = |test: fn(&Gate) -> bool| {
            read.iter().any(|&var| circuit.gate_of(var).is_some_and(|(gate, _)| test(gate)))
        };
        let mut scope: Vec<Var> = read.iter().copied().filter(|&var| self.vocabulary.is_term(var)).collect();
        scope.sort_unstable();
        let spoken = scope.iter().filter(|&&var| !self.vocabulary.is_hidden(var)).count();
        let is_large = spoken > MOST_LOCAL && 2 * spoken > self.vocabulary.targets.len();
        let sort = if conjuncts(circuit, fact).into_iter().all(|condition| self.is_plain(condition)) {
            PartSort::Clue
        } else if matches!(true_gate(circuit, fact), Some(Gate::Graph(graph)) if graph.shape == Shape::Loop) {
            PartSort::Loop
        } else if has_gate(|gate| matches!(gate, Gate::Runs { .. })) {
            PartSort::Local
        } else if is_large
            || has_gate(|gate| matches!(gate, Gate::Graph(_)))
            || spoken > 0 && has_gate(|gate| matches!(gate, Gate::Groups(_)))
        {
            PartSort::Global
        } else {
            PartSort::Local
        };
        self.eval.spend(read.len())?;
        Ok(RulePart { rule, fact, scope, sort })
    }
}

/// The gate that a fact says is true.
pub fn true_gate(circuit: &Circuit, fact: Fact) -> Option<&Gate> {
    let (gate, _) =
        circuit.gate_of(fact.var()).filter(|_| fact.var().size() == 2 && fact.single() == Some(1))?;
    Some(gate)
}

/// The conditions that must all hold for a fact to hold.
fn conjuncts(circuit: &Circuit, fact: Fact) -> Vec<Fact> {
    let mut pending = vec![fact];
    let mut seen = FxHashSet::default();
    let mut found = Vec::new();
    while let Some(fact) = pending.pop() {
        match true_gate(circuit, fact) {
            _ if !seen.insert(fact) => {}
            Some(Gate::And(parts)) => pending.extend(parts.iter().rev()),
            _ => found.push(fact),
        }
    }
    found
}

/// As clauses, from which propagation draws every consequence.
fn two_or_none(circuit: &mut Circuit, links: &[Fact]) -> Fact {
    let mut clauses = Vec::new();
    for (first, &link) in links.iter().enumerate() {
        let mut goes_on = links.to_vec();
        goes_on[first] = !link;
        clauses.push(circuit.any(goes_on));
        for second in 0..first {
            for third in 0..second {
                clauses.push(!circuit.all([link, links[second], links[third]]));
            }
        }
    }
    circuit.all(clauses)
}
