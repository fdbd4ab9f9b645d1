//! Reads an answer back through the usual ways of showing a solution: a filtered list, `walk`, `orbit` and `join`.

use super::answer::is_gap;
use super::claims::{Claims, open_value, same};
use super::items::{ItemShape, items_of};
use super::joined::{Blanks, match_joined};
use crate::diagnostic::listing;
use crate::eval::{Eval, Looping, Stop, Valued};
use crate::file::{Binding, In, Program};
use crate::lang::{Builtin, Clause, Expr, Form, Pattern};
use crate::model::Fact;
use crate::value::{Array, Value};
use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

/// An expression, and the document whose names it uses.
#[derive(Clone, Copy)]
pub struct Scoped<'p> {
    pub document: usize,
    pub expr: &'p Expr,
}

impl<'p> Scoped<'p> {
    pub fn of(entry: In<'p, Expr>) -> Self {
        Scoped { document: entry.document, expr: entry.item }
    }

    /// A part of this expression.
    pub fn inner(self, expr: &'p Expr) -> Self {
        Scoped { expr, ..self }
    }

    /// What it stands for, if it is a name.
    pub fn binding(self, program: &Program) -> Option<Binding> {
        let Form::Global(name) = self.expr.form else { return None };
        Some(program.links[self.document][name as usize])
    }

    /// The built-in function that it calls, and the arguments.
    pub fn call(self, program: &Program) -> Option<(Builtin, &'p [Expr])> {
        let Form::Call { callee, arguments, .. } = &self.expr.form else { return None };
        match program.links[self.document][*callee as usize] {
            Binding::Builtin(builtin) => Some((builtin, arguments)),
            _ => None,
        }
    }
}

/// Looks through names of definitions, to the expression behind them.
pub fn resolved<'p>(program: &Program<'p>, mut scoped: Scoped<'p>) -> Scoped<'p> {
    for _ in 0..program.definitions.len() {
        let Some(Binding::Definition(at)) = scoped.binding(program) else { break };
        let definition = program.definitions[at];
        scoped = Scoped { document: definition.document, expr: &definition.item.body };
    }
    scoped
}

/// The value of an expression, if it has one whatever the unknowns are.
fn total_value<'p>(eval: &mut Eval<'p>, scoped: Scoped<'p>, locals: &[Value]) -> Valued<Option<Value>> {
    Ok(open_value(eval, scoped, locals)?
        .filter(|&(_, defined)| defined == Fact::TRUE)
        .map(|(value, _)| value))
}

pub(super) fn argument_values<'p>(
    eval: &mut Eval<'p>,
    call: Scoped<'p>,
    arguments: &'p [Expr],
) -> Valued<Option<Vec<Value>>> {
    arguments.iter().map(|argument| total_value(eval, call.inner(argument), &[])).collect()
}

/// An item that a filtered list has if its guard holds.
struct GuardedItem {
    guard: Fact,
    item: Value,
}

/// The nodes of a graph, each by what is shown for it.
type NodesByLabel = IndexMap<Value, Value>;

/// A written list whose length is part of the answer.
struct WrittenList<'a> {
    name: &'a str,
    whole: &'a Value,
    /// Without the gaps.
    items: Vec<Value>,
    /// The positions in `items` before which there was a gap.
    gaps: FxHashSet<usize>,
    is_open: bool,
}

impl WrittenList<'_> {
    /// The positions of the items that directly follow another.
    fn steps(&self) -> impl Iterator<Item = usize> + '_ {
        (1..self.items.len()).filter(|at| !self.gaps.contains(at))
    }
}

impl<'p> Claims<'p> {
    /// Gives false if the expression has no form that can be read back.
    pub(super) fn invert(
        &mut self,
        eval: &mut Eval<'p>,
        shown: In<'p, Expr>,
        written: &Value,
    ) -> Valued<bool> {
        let program = eval.program;
        let scoped = resolved(program, Scoped::of(shown));
        match (&scoped.expr.form, scoped.call(program)) {
            (_, Some((Builtin::Join, arguments))) => {
                match argument_values(eval, scoped, arguments)?.as_deref() {
                    Some([list, separator]) => self.joined(eval, shown.name, list, separator, written),
                    _ => Ok(false),
                }
            }
            (_, Some((Builtin::Walk | Builtin::Orbit, _))) => {
                self.route(eval, scoped, None, shown.name, written)
            }
            (Form::Loop { key: None, item, loops }, _) => {
                if let [Clause { pattern: Pattern::Name(_), source, filters }] = &loops[..]
                    && filters.is_empty()
                {
                    let source = resolved(program, scoped.inner(source));
                    return self.route(eval, source, Some(scoped.inner(item)), shown.name, written);
                }
                let mut candidates = Vec::new();
                let mut gather = |eval: &mut Eval<'p>, guard| {
                    candidates.push(GuardedItem { guard, item: eval.eval(item)? });
                    Ok(true)
                };
                let result = eval.within(scoped.document, &[], |eval| {
                    eval.attempt(|eval| eval.each(loops, Looping::Guarded, Fact::TRUE, &mut gather))
                });
                match result {
                    Ok((Some(_), Fact::TRUE)) => {}
                    Ok(_) | Err(Stop::Fault(_)) => return Ok(false),
                    Err(stop) => return Err(stop),
                }
                let possible: Vec<Value> =
                    candidates.iter().map(|candidate| candidate.item.clone()).collect();
                let listed = self.listed(shown.name, written, &possible)?;
                self.filtered(eval, &candidates, &listed).map(|()| true)
            }
            _ => Ok(false),
        }
    }

    /// `possible` has the values that an item can be.
    fn listed<'a>(&mut self, name: &'a str, whole: &'a Value, possible: &[Value]) -> Valued<WrittenList<'a>> {
        let mut items = Vec::new();
        let mut gaps = FxHashSet::default();
        for item in items_of(name, whole, &ItemShape::of(possible.iter().cloned()))? {
            if is_gap(&item) && !possible.contains(&item) {
                gaps.insert(items.len());
            } else {
                let is_unlike = |other: &Value| other.as_written().sort() != item.sort();
                self.has_strange_item |= possible.iter().all(is_unlike);
                items.push(item);
            }
        }
        let is_open = self.is_unfinished || !gaps.is_empty();
        self.has_gaps |= is_open;
        Ok(WrittenList { name, whole, items, gaps, is_open })
    }

    /// The list has those of `candidates` whose guards hold.
    fn filtered(&mut self, eval: &mut Eval, candidates: &[GuardedItem], listed: &WrittenList) -> Valued<()> {
        let name = listed.name;
        let mut known = FxHashMap::<Value, Vec<usize>>::default();
        let mut open = Vec::new();
        for (at, GuardedItem { item, .. }) in candidates.iter().enumerate() {
            if item.is_open() { open.push(at) } else { known.entry(item.as_written()).or_default().push(at) }
        }
        let mut is_taken = vec![false; candidates.len()];
        let mut found = Vec::new();
        for item in &listed.items {
            eval.spend(open.len())?;
            let equal = known.get(item).or_else(|| known.get(&Value::text(item.to_string())));
            let mut matches: Vec<(usize, Fact)> =
                equal.into_iter().flatten().map(|&at| (at, Fact::TRUE)).collect();
            for &at in &open {
                let fact = same(eval, &candidates[at].item, item)?;
                matches.extend((fact != Fact::FALSE).then_some((at, fact)));
            }
            found.push(match matches[..] {
                [] => Fact::FALSE,
                [(at, fact)] if !std::mem::replace(&mut is_taken[at], true) => {
                    eval.circuit.and(candidates[at].guard, fact)
                }
                _ => return self.subsequence(eval, candidates, listed),
            });
        }
        // Each item can have come from one place only, so their order says nothing.
        for (item, fact) in listed.items.iter().zip(found) {
            self.claim(format!("{name} has {}", item.quoted()), item, fact);
        }
        for (GuardedItem { guard, item }, is_taken) in candidates.iter().zip(is_taken) {
            if !is_taken && !listed.is_open {
                self.claim(format!("{name} lacks {}", item.quoted()), listed.whole, !*guard);
            }
        }
        Ok(())
    }

    fn subsequence(
        &mut self,
        eval: &mut Eval,
        candidates: &[GuardedItem],
        listed: &WrittenList,
    ) -> Valued<()> {
        // For each number of written items, the fact that the candidates so far have given just those.
        let mut matched = vec![Fact::FALSE; listed.items.len() + 1];
        matched[0] = Fact::TRUE;
        for GuardedItem { guard, item: candidate } in candidates {
            eval.spend(matched.len())?;
            for count in (0..matched.len()).rev() {
                let is_free = listed.gaps.contains(&count) || listed.is_open && count == listed.items.len();
                let stays = eval.circuit.and(matched[count], if is_free { Fact::TRUE } else { !*guard });
                let arrives = match count.checked_sub(1) {
                    Some(before) => [matched[before], *guard, same(eval, candidate, &listed.items[before])?],
                    None => [Fact::FALSE; 3],
                };
                let arrives = eval.circuit.all(arrives);
                matched[count] = eval.circuit.or(stays, arrives);
            }
        }
        let text = format!("{} = {}", listed.name, listed.whole.quoted());
        self.claim(text, listed.whole, matched[listed.items.len()]);
        Ok(())
    }

    /// The list is a `walk` or an `orbit`, each of its nodes shown through `label` if there is one.
    fn route(
        &mut self,
        eval: &mut Eval<'p>,
        source: Scoped<'p>,
        label: Option<Scoped<'p>>,
        name: &str,
        written: &Value,
    ) -> Valued<bool> {
        let Some((Builtin::Walk | Builtin::Orbit, arguments)) = source.call(eval.program) else {
            return Ok(false);
        };
        let Some(arguments) = argument_values(eval, source, arguments)? else { return Ok(false) };
        let Some(graph) = arguments[0].as_array() else { return Ok(false) };
        let nodes: Vec<Value> = match arguments.len() {
            1 => graph.key_list().iter().filter_map(|link| link.as_list()?.to_vec().ok()).flatten().collect(),
            _ => graph.key_list().iter().collect(),
        };
        let mut by_label = NodesByLabel::new();
        for node in nodes {
            let shown = match label {
                Some(label) => total_value(eval, label, std::slice::from_ref(&node))?,
                None => Some(node.clone()),
            };
            let Some(shown) = shown.filter(|shown| !shown.is_open()) else { return Ok(false) };
            if by_label.insert(shown.as_written(), node.clone()).is_some_and(|other| other != node) {
                return Ok(false);
            }
        }
        let listed = self.listed(name, written, &Vec::from_iter(by_label.keys().cloned()))?;
        let mut route = Vec::new();
        let mut seen = FxHashSet::default();
        for (at, item) in listed.items.iter().enumerate() {
            let in_capitals = || by_label.get(&Value::text(item.to_string().to_uppercase()));
            let Some(node) = by_label.get(item).or_else(in_capitals) else {
                let against = format!("{name} only visits places that exist");
                self.impossible(format!("{name} has {}", item.quoted()), item, against);
                return Ok(true);
            };
            let closes_loop =
                arguments.len() == 1 && at > 2 && at + 1 == listed.items.len() && *node == route[0];
            if !seen.insert(node) && !closes_loop {
                let against = format!("{name} visits no place twice");
                self.impossible(format!("{name} has {} twice", item.quoted()), item, against);
                return Ok(true);
            }
            route.push(node.clone());
        }
        match &arguments[..] {
            [_, start] => self.orbit(eval, &graph, start, &route, &listed, &by_label).map(|()| true),
            _ => self.walk(eval, &graph, &route, &listed),
        }
    }

    /// `targets` is where else the step could go. It is needed only if `fact` is false outright.
    fn claim_step(&mut self, listed: &WrittenList, to: usize, fact: Fact, targets: &[&Value]) {
        let name = listed.name;
        let from = &listed.items[to - 1];
        let to = &listed.items[to];
        let text = format!("{name} goes from {from} to {to}");
        if fact != Fact::FALSE {
            return self.claim(text, to, fact);
        }
        let others =
            if targets.is_empty() { String::new() } else { format!(", only to {}", listing(targets, "or")) };
        self.impossible(text, to, format!("there is no step from {from} to {to}{others}"));
    }

    fn orbit(
        &mut self,
        eval: &mut Eval,
        next: &Array,
        start: &Value,
        route: &[Value],
        listed: &WrittenList,
        by_label: &NodesByLabel,
    ) -> Valued<()> {
        let name = listed.name;
        let after = |node: &Value| next.get(node).unwrap_or_default();
        let (Some(first), Some(last)) = (route.first(), route.last()) else {
            self.claim(format!("{name} is empty"), listed.whole, Fact::of(listed.is_open));
            return Ok(());
        };
        if !listed.gaps.contains(&0) {
            let text = format!("{name} starts at {}", listed.items[0]);
            match (eval.equal(start, first)?, by_label.iter().find(|&(_, node)| node == start)) {
                (Fact::FALSE, Some((label, _))) => {
                    self.impossible(text, &listed.items[0], format!("{name} starts at {label}"))
                }
                (fact, _) => self.claim(text, &listed.items[0], fact),
            }
        }
        for to in listed.steps() {
            let successor = after(&route[to - 1]);
            let fact = eval.equal(&successor, &route[to])?;
            let mut targets = Vec::new();
            if fact == Fact::FALSE {
                for (label, node) in by_label.iter().filter(|&(_, node)| node != start) {
                    targets.extend((eval.equal(&successor, node)? != Fact::FALSE).then_some(label));
                }
            }
            self.claim_step(listed, to, fact, &targets);
            if fact == Fact::FALSE {
                return Ok(());
            }
        }
        if !listed.is_open {
            let returns =
                route.iter().map(|node| eval.equal(&after(last), node)).collect::<Valued<Vec<_>>>()?;
            self.tour_ends.extend(&returns);
            let fact = eval.circuit.any(returns);
            let last = &listed.items[route.len() - 1];
            match fact {
                Fact::FALSE => self.impossible(
                    format!("{name} ends at {last}"),
                    last,
                    format!("{name} must go on from {last}"),
                ),
                _ => self.claim(format!("{name} ends at {last}"), last, fact),
            }
        }
        Ok(())
    }

    /// A loop may be written from any of its nodes, in either direction.
    fn walk(
        &mut self,
        eval: &mut Eval,
        links: &Array,
        route: &[Value],
        listed: &WrittenList,
    ) -> Valued<bool> {
        let facts = links.iter().map(|link| eval.equal(&link, &Value::int(0)).map(|is_off| !is_off));
        let facts = facts.collect::<Valued<Vec<Fact>>>()?;
        let between = |a: &Value, b: &Value| {
            let both = [(a, b), (b, a)].map(|(a, b)| links.locate(&Value::pair(a.clone(), b.clone())));
            both.into_iter().flatten().map(|at| at as usize)
        };
        let mut is_unused = vec![!listed.is_open; facts.len()];
        for to in listed.steps() {
            let fact = eval.circuit.any(between(&route[to - 1], &route[to]).map(|at| facts[at]));
            self.claim_step(listed, to, fact, &[]);
        }
        let closing = route.first().zip(route.last());
        for (from, to) in route.iter().zip(route.iter().skip(1)).chain(closing) {
            for at in between(from, to) {
                is_unused[at] = false;
            }
        }
        for (at, &fact) in facts.iter().enumerate().filter(|&(at, _)| is_unused[at]) {
            self.claim(
                format!("{} lacks the link {}", listed.name, links.key(at as u128)),
                listed.whole,
                !fact,
            );
        }
        Ok(true)
    }

    /// The text is the items of `list`, with `separator` between them.
    fn joined(
        &mut self,
        eval: &mut Eval,
        name: &str,
        list: &Value,
        separator: &Value,
        written: &Value,
    ) -> Valued<bool> {
        let (Some(list), Some(separator)) = (list.as_array(), separator.as_str()) else { return Ok(false) };
        let text = written.to_string();
        let mut found = match_joined(eval, &list, separator, &text, Blanks::Exact)?;
        if found.as_ref().is_some_and(|exact| exact.fact == Fact::FALSE) {
            found = match_joined(eval, &list, separator, &text, Blanks::Loose)?;
        }
        let Some(found) = found else { return Ok(false) };
        self.has_gaps |= found.has_gaps;
        self.claim(format!("{name} = {}", written.quoted()), written, found.fact);
        Ok(true)
    }
}
