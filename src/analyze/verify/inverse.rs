//! Reads an answer back through the usual ways of showing a solution: a filtered list, `walk`, `orbit` and `join`.

use super::answer::is_gap;
use super::claims::{Claims, items_of, open_value, same};
use crate::eval::{Eval, Looping, Stop, Valued};
use crate::file::{Binding, In, Program};
use crate::lang::{Builtin, Clause, Expr, Form, Pattern};
use crate::model::Fact;
use crate::value::Value;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

/// An expression, and the document whose names it uses.
type Placed<'p> = (usize, &'p Expr);

/// Looks through names of definitions, to the expression behind them.
pub fn resolved<'p>(program: &Program<'p>, (mut document, mut expr): Placed<'p>) -> Placed<'p> {
    for _ in 0..program.definitions.len() {
        let Form::Global(name) = expr.form else { break };
        let Binding::Definition(at) = program.links[document][name as usize] else { break };
        (document, expr) = (program.definitions[at].document, &program.definitions[at].item.body);
    }
    (document, expr)
}

/// The built-in function that an expression calls, and its arguments.
pub fn call<'p>(program: &Program<'p>, (document, expr): Placed<'p>) -> Option<(Builtin, &'p [Expr])> {
    let Form::Call { callee, arguments, .. } = &expr.form else { return None };
    match program.links[document][*callee as usize] {
        Binding::Builtin(builtin) => Some((builtin, arguments)),
        _ => None,
    }
}

/// The values of some arguments, if each has one whatever the unknowns are.
fn values<'p>(eval: &mut Eval<'p>, document: usize, arguments: &'p [Expr]) -> Valued<Option<Vec<Value>>> {
    let value = |argument| {
        Ok(open_value(eval, document, &[], argument)?.filter(|it| it.1 == Fact::TRUE).map(|it| it.0))
    };
    arguments.iter().map(value).collect()
}

/// A written list whose length is part of the answer.
struct Listed<'a> {
    name: &'a str,
    whole: &'a Value,
    /// Without the gaps.
    items: Vec<Value>,
    /// The positions in `items` before which there was a gap.
    gaps: FxHashSet<usize>,
    is_open: bool,
}

impl Listed<'_> {
    /// The items that follow each other, as their positions.
    fn steps(&self) -> impl Iterator<Item = (usize, usize)> + '_ {
        (1..self.items.len()).filter(|at| !self.gaps.contains(at)).map(|at| (at - 1, at))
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
        let (document, expr) = resolved(program, (shown.document, shown.item));
        match (&expr.form, call(program, (document, expr))) {
            (_, Some((Builtin::Join, arguments))) => match values(eval, document, arguments)?.as_deref() {
                Some([list, separator]) => self.joined(eval, shown.name, list, separator, written),
                _ => Ok(false),
            },
            (_, Some((Builtin::Walk | Builtin::Orbit, _))) => {
                self.route(eval, (document, expr), None, shown.name, written)
            }
            (Form::Loop { key: None, item, loops }, _) => {
                if let [Clause { pattern: Pattern::Name(_), source, filters }] = &loops[..]
                    && filters.is_empty()
                {
                    let source = resolved(program, (document, source));
                    return self.route(eval, source, Some((document, item)), shown.name, written);
                }
                let mut candidates = Vec::new();
                let mut gather = |eval: &mut Eval<'p>, guard| {
                    candidates.push((guard, eval.eval(item)?));
                    Ok(true)
                };
                let result = eval.within(document, &[], |eval| {
                    eval.attempt(|eval| eval.each(loops, Looping::Guarded, Fact::TRUE, &mut gather))
                });
                match result {
                    Ok((Some(_), Fact::TRUE)) => {}
                    Ok(_) | Err(Stop::Fault(_)) => return Ok(false),
                    Err(stop) => return Err(stop),
                }
                let can_be_gap = |gap: &Value| candidates.iter().any(|it| it.1 == *gap);
                let listed = self.listed(shown.name, written, can_be_gap)?;
                self.filtered(eval, &candidates, &listed).map(|()| true)
            }
            _ => Ok(false),
        }
    }

    fn listed<'a>(
        &mut self,
        name: &'a str,
        whole: &'a Value,
        is_value: impl Fn(&Value) -> bool,
    ) -> Valued<Listed<'a>> {
        let (mut items, mut gaps) = (Vec::new(), FxHashSet::default());
        for item in items_of(name, whole)? {
            if is_gap(&item) && !is_value(&item) { _ = gaps.insert(items.len()) } else { items.push(item) }
        }
        let is_open = self.is_unfinished || !gaps.is_empty();
        self.has_gaps |= is_open;
        Ok(Listed { name, whole, items, gaps, is_open })
    }

    /// The list has those of `candidates` whose facts hold.
    fn filtered(&mut self, eval: &mut Eval, candidates: &[(Fact, Value)], listed: &Listed) -> Valued<()> {
        let name = listed.name;
        let (mut known, mut open) = (FxHashMap::<Value, Vec<usize>>::default(), Vec::new());
        for (at, (_, item)) in candidates.iter().enumerate() {
            if item.is_open() { open.push(at) } else { known.entry(item.as_written()).or_default().push(at) }
        }
        let (mut taken, mut found) = (vec![false; candidates.len()], Vec::new());
        for item in &listed.items {
            eval.spend(open.len())?;
            let equal = known.get(item).or_else(|| known.get(&Value::text(item.to_string())));
            let mut matches: Vec<(usize, Fact)> =
                equal.into_iter().flatten().map(|&at| (at, Fact::TRUE)).collect();
            for &at in &open {
                matches.extend(
                    Some((at, same(eval, &candidates[at].1, item)?)).filter(|it| it.1 != Fact::FALSE),
                );
            }
            found.push(match matches[..] {
                [] => Fact::FALSE,
                [(at, fact)] if !std::mem::replace(&mut taken[at], true) => {
                    eval.circuit.and(candidates[at].0, fact)
                }
                _ => return self.subsequence(eval, candidates, listed),
            });
        }
        // Each item can have come from one place only, so their order says nothing.
        for (item, fact) in listed.items.iter().zip(found) {
            self.claim(format!("{name} has {}", item.quoted()), item, fact);
        }
        for ((guard, item), _) in candidates.iter().zip(taken).filter(|it| !it.1 && !listed.is_open) {
            self.claim(format!("{name} lacks {}", item.quoted()), listed.whole, !*guard);
        }
        Ok(())
    }

    fn subsequence(&mut self, eval: &mut Eval, candidates: &[(Fact, Value)], listed: &Listed) -> Valued<()> {
        // For each number of written items, the fact that the candidates so far have given just those.
        let mut matched = vec![Fact::FALSE; listed.items.len() + 1];
        matched[0] = Fact::TRUE;
        for (guard, candidate) in candidates {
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
        source: Placed<'p>,
        label: Option<Placed<'p>>,
        name: &str,
        written: &Value,
    ) -> Valued<bool> {
        let Some((Builtin::Walk | Builtin::Orbit, arguments)) = call(eval.program, source) else {
            return Ok(false);
        };
        let Some(arguments) = values(eval, source.0, arguments)? else { return Ok(false) };
        let Some(graph) = arguments[0].as_array() else { return Ok(false) };
        let nodes: Vec<Value> = match arguments.len() {
            1 => graph.key_list().iter().filter_map(|link| link.as_list()?.to_vec().ok()).flatten().collect(),
            _ => graph.key_list().iter().collect(),
        };
        let mut by_label = indexmap::IndexMap::new();
        for node in nodes {
            let shown = match label {
                Some((document, label)) => open_value(eval, document, std::slice::from_ref(&node), label)?,
                None => Some((node.clone(), Fact::TRUE)),
            };
            let Some((shown, Fact::TRUE)) = shown.filter(|it| !it.0.is_open()) else { return Ok(false) };
            if by_label.insert(shown.as_written(), node.clone()).is_some_and(|other| other != node) {
                return Ok(false);
            }
        }
        let listed = self.listed(name, written, |gap| by_label.contains_key(gap))?;
        let (mut route, mut seen) = (Vec::new(), FxHashSet::default());
        for (at, item) in listed.items.iter().enumerate() {
            let closes_loop =
                arguments.len() == 1 && at > 2 && at + 1 == listed.items.len() && *item == listed.items[0];
            let again = if seen.insert(item) || closes_loop { None } else { Some(" twice") };
            let Some(node) = by_label.get(item).filter(|_| again.is_none()) else {
                self.claim(format!("{name} has {}{}", item.quoted(), again.unwrap_or("")), item, Fact::FALSE);
                return Ok(true);
            };
            route.push(node.clone());
        }
        match &arguments[..] {
            [_, start] => self.orbit(eval, &graph, start, &route, &listed).map(|()| true),
            _ => self.walk(eval, &graph, &route, &listed),
        }
    }

    fn claim_step(&mut self, listed: &Listed, (from, to): (usize, usize), fact: Fact) {
        let (from, to) = (&listed.items[from], &listed.items[to]);
        self.claim(format!("{} goes from {from} to {to}", listed.name), to, fact);
    }

    fn orbit(
        &mut self,
        eval: &mut Eval,
        next: &crate::value::Array,
        start: &Value,
        route: &[Value],
        listed: &Listed,
    ) -> Valued<()> {
        let after = |node: &Value| next.get(node).unwrap_or_default();
        let (Some(first), Some(last)) = (route.first(), route.last()) else {
            self.claim(format!("{} is empty", listed.name), listed.whole, Fact::of(listed.is_open));
            return Ok(());
        };
        if !listed.gaps.contains(&0) {
            let fact = eval.equal(start, first)?;
            self.claim(format!("{} starts at {}", listed.name, listed.items[0]), &listed.items[0], fact);
        }
        for (from, to) in listed.steps() {
            let fact = eval.equal(&after(&route[from]), &route[to])?;
            self.claim_step(listed, (from, to), fact);
        }
        if !listed.is_open {
            let returns =
                route.iter().map(|node| eval.equal(&after(last), node)).collect::<Valued<Vec<_>>>()?;
            let (fact, last) = (eval.circuit.any(returns), &listed.items[route.len() - 1]);
            self.claim(format!("{} ends at {last}", listed.name), last, fact);
        }
        Ok(())
    }

    /// A loop may be written from any of its nodes, in either direction.
    fn walk(
        &mut self,
        eval: &mut Eval,
        links: &crate::value::Array,
        route: &[Value],
        listed: &Listed,
    ) -> Valued<bool> {
        let facts = links.iter().map(|link| eval.equal(&link, &Value::int(0)).map(|is_off| !is_off));
        let facts = facts.collect::<Valued<Vec<Fact>>>()?;
        let between = |a: &Value, b: &Value| {
            let both = [(a, b), (b, a)].map(|(a, b)| links.locate(&Value::pair(a.clone(), b.clone())));
            both.into_iter().flatten().map(|at| at as usize)
        };
        let mut is_unused = vec![!listed.is_open; facts.len()];
        for (from, to) in listed.steps() {
            between(&route[from], &route[to]).for_each(|at| is_unused[at] = false);
            let fact = eval.circuit.any(between(&route[from], &route[to]).map(|at| facts[at]));
            self.claim_step(listed, (from, to), fact);
        }
        if let [first, .., last] = route {
            between(first, last).for_each(|at| is_unused[at] = false);
        }
        for (at, &fact) in facts.iter().enumerate().filter(|it| is_unused[it.0]) {
            self.claim(
                format!("{} lacks the link {}", listed.name, links.key(at as u128)),
                listed.whole,
                !fact,
            );
        }
        Ok(true)
    }

    /// The text is the items of `list`, with `separator` between them. A `.` stands for any one item.
    fn joined(
        &mut self,
        eval: &mut Eval,
        name: &str,
        list: &Value,
        separator: &Value,
        written: &Value,
    ) -> Valued<bool> {
        let (Some(list), Some(separator), text) = (list.as_array(), separator.as_str(), written.to_string())
        else {
            return Ok(false);
        };
        // For each offset in the text, the fact that the items so far end there.
        let mut ends = BTreeMap::from([(0, Fact::TRUE)]);
        for (at, item) in list.iter().enumerate() {
            let Some(cases) = eval.known_cases(&item, 4_096)? else { return Ok(false) };
            let cases: Vec<(Fact, String)> =
                cases.into_iter().map(|(fact, it)| (fact, it.to_string())).collect();
            eval.spend(cases.len() * ends.len())?;
            for (end, so_far) in std::mem::take(&mut ends) {
                let Some(rest) = text[end..].strip_prefix(if at == 0 { "" } else { separator }) else {
                    continue;
                };
                let mut fitting: Vec<(Fact, usize)> =
                    cases.iter().filter(|it| rest.starts_with(&it.1)).map(|it| (it.0, it.1.len())).collect();
                if fitting.is_empty() && rest.starts_with(['.', '?']) {
                    (fitting, self.has_gaps) = (vec![(Fact::TRUE, 1)], true);
                }
                for (fact, length) in fitting {
                    let fact = eval.circuit.and(so_far, fact);
                    let end = ends.entry(text.len() - rest.len() + length).or_insert(Fact::FALSE);
                    *end = eval.circuit.or(*end, fact);
                }
            }
        }
        let fact = ends.get(&text.len()).copied().unwrap_or(Fact::FALSE);
        self.claim(format!("{name} = {}", written.quoted()), written, fact);
        Ok(true)
    }
}
