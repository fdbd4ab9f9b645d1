//! `all_different`, `count_distinct`, `runs`, `circuit`, `connected` and `loop`.

use crate::circuit::{Gate, MOST_WINDOWED};
use crate::diagnostic::{Code, Fault};
use crate::eval::{Eval, Valued};
use crate::model::{Fact, FactLists, Graph, IDENTITY, Shape, Var};
use crate::value::{Open, Value};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

type Items = [(Fact, Value)];

/// The nodes of a graph, and its links by their positions among them.
pub(super) type Links = (IndexSet<Value, FxBuildHasher>, Vec<(u32, u32, Fact)>);

impl Eval<'_> {
    /// For each value that some item can take, the facts that one does. `None` if they are too many to list.
    fn takers(&mut self, items: &Items) -> Valued<Option<FactLists>> {
        let is_listable = |value: &Value| match value {
            Value::Array(array, _) => !array.open || array.len <= 3,
            _ => {
                !matches!(value.as_open(), Some(Open::Number(sum, _)) if sum.terms.len() != 2 && !self.circuit.is_listable(sum))
            }
        };
        if !items.iter().all(|item| is_listable(&item.1)) {
            return Ok(None);
        }
        let mut takers: IndexMap<Value, Vec<Fact>, FxBuildHasher> = IndexMap::default();
        for (guard, value) in items {
            value.check_weight()?;
            let is_sum = matches!(value.as_open(), Some(Open::Number(sum, _)) if sum.terms.len() > 1);
            let Some(cases) = self.known_cases(value, if is_sum { 64 } else { MOST_WINDOWED as usize })?
            else {
                return Ok(None);
            };
            self.circuit.grow(cases.len())?;
            for (fact, value) in cases {
                takers.entry(value).or_default().push(self.circuit.and(*guard, fact));
            }
        }
        let mut lists = FactLists::default();
        takers.values().for_each(|facts| lists.push(facts));
        Ok(Some(lists))
    }

    /// The variables, if the items are nothing but small variables over the same range.
    fn plain_vars(items: &Items) -> Option<Vec<Var>> {
        let mut shape = None;
        let var = |(guard, value): &(Fact, Value)| {
            let Some(Open::Number(sum, den)) = value.as_open().filter(|_| *guard == Fact::TRUE) else {
                return None;
            };
            let [term] = sum.terms[..] else { return None };
            let own = (term.var.size(), term.scale, sum.constant, *den);
            (term.table == IDENTITY && !term.var.is_wide() && *shape.get_or_insert(own) == own)
                .then_some(term.var)
        };
        items.iter().map(var).collect()
    }

    /// For each item, the fact that it counts and equals one before it that counts.
    fn repeats(&mut self, items: &Items) -> Valued<Vec<Vec<Fact>>> {
        self.circuit.grow(items.len().saturating_pow(2))?;
        let row = |(at, (guard, value)): (usize, &(Fact, Value))| {
            self.spend(at)?;
            let clash = |(other_guard, other): &(Fact, Value)| {
                let same = self.equal(value, other)?;
                Ok(self.circuit.all([*guard, *other_guard, same]))
            };
            items[..at].iter().map(clash).collect()
        };
        items.iter().enumerate().map(row).collect()
    }

    fn known_distinct(items: &Items) -> Valued<Option<usize>> {
        if items.iter().any(|item| item.0 != Fact::TRUE || item.1.is_open()) {
            return Ok(None);
        }
        let small = |seen: u128, item: &(Fact, Value)| {
            Some(seen | 1u128.checked_shl(item.1.as_i64()?.try_into().ok()?)?)
        };
        if let Some(seen) = items.iter().try_fold(0, small) {
            return Ok(Some(seen.count_ones() as usize));
        }
        items.iter().try_for_each(|item| item.1.check_weight())?;
        Ok(Some(items.iter().map(|item| &item.1).collect::<rustc_hash::FxHashSet<_>>().len()))
    }

    pub(super) fn all_different(&mut self, items: &Items) -> Valued<Fact> {
        if let Some(count) = Self::known_distinct(items)? {
            return Ok(Fact::of(count == items.len()));
        }
        let members = items.iter().filter(|item| item.0 == Fact::TRUE).count();
        if items.len() > 2 {
            if let Some(vars) = Self::plain_vars(items) {
                let size = vars[0].size() as usize;
                self.circuit.grow(size * vars.len())?;
                let mut values = FactLists::with_capacity(size, size * vars.len());
                let mut facts = Vec::with_capacity(vars.len());
                for value in 0..vars[0].size() {
                    facts.clear();
                    facts.extend(vars.iter().map(|var| var.is(value)));
                    values.push(&facts);
                }
                return Ok(self.circuit.distinct(values, members, vars));
            }
            if let Some(values) = self.takers(items)? {
                return Ok(self.circuit.distinct(values, members, Vec::new()));
            }
            if members == items.len() && items.iter().all(|item| item.1.is_number()) {
                let fractions =
                    items.iter().map(|item| self.fraction(&item.1)).collect::<Valued<Vec<_>>>()?;
                if let Some((nums, _)) = self.over_one_denominator(&fractions)? {
                    let totals = nums.iter().map(|num| self.circuit.total(num)).collect();
                    return Ok(self.circuit.test(Gate::Apart(totals)));
                }
            }
        }
        let clashes = self.repeats(items)?;
        Ok(!self.circuit.any(clashes.into_iter().flatten()))
    }

    pub(super) fn count_distinct(&mut self, items: &Items) -> Valued {
        if let Some(count) = Self::known_distinct(items)? {
            return Ok(count.into());
        }
        let firsts: Vec<Fact> = match self.takers(items)? {
            Some(values) => values.iter().map(|facts| self.circuit.any(facts.iter().copied())).collect(),
            None => {
                let clashes = self.repeats(items)?;
                let first = |(clashes, item): (Vec<Fact>, &(Fact, Value))| {
                    self.circuit.all(clashes.into_iter().map(|fact| !fact).chain([item.0]))
                };
                clashes.into_iter().zip(items).map(first).collect()
            }
        };
        let count = self.circuit.count(firsts);
        self.number(count, crate::model::Sum::constant(1))
    }

    fn set_facts(&mut self, value: &Value, what: &str) -> Valued<Vec<Fact>> {
        let array = self.array(value, what)?;
        self.make_room(array.len)?;
        array.iter().map(|item| self.is_set(&item)).collect()
    }

    pub(super) fn runs(&mut self, value: &Value) -> Valued {
        let cells = self.set_facts(value, "`runs`")?;
        if cells.iter().any(|cell| cell.constant().is_none()) {
            return Ok(Open::Runs(cells).into());
        }
        Ok(Value::list(
            cells
                .split(|&cell| cell == Fact::FALSE)
                .filter(|run| !run.is_empty())
                .map(|run| run.len().into())
                .collect(),
        ))
    }

    pub(super) fn is_circuit(&mut self, value: &Value) -> Valued<Fact> {
        let next = self.array(value, "`circuit`")?;
        let count = self.make_room(next.len)?;
        let mut links = Vec::new();
        for (item, from) in next.iter().zip(0..) {
            item.check_weight()?;
            let cases = match self.known_cases(&item, MOST_WINDOWED as usize)? {
                Some(cases) => cases,
                None => next
                    .key_list()
                    .iter()
                    .map(|key| Ok((self.equal(&item, &key)?, key)))
                    .collect::<Valued<_>>()?,
            };
            self.circuit.grow(cases.len())?;
            // Two cases may name one key, as `true` and 1 do.
            let mut targets: IndexMap<u32, Fact, FxBuildHasher> = IndexMap::default();
            for (fact, key) in &cases {
                if let Some(to) = next.locate(key) {
                    let link = targets.entry(to as u32).or_insert(Fact::FALSE);
                    *link = self.circuit.or(*link, *fact);
                }
            }
            links.extend(targets.into_iter().map(|(to, fact)| (from, to, fact)));
        }
        Ok(self.circuit.graph(Graph::new(Shape::Circuit, vec![Fact::TRUE; count], links)))
    }

    /// Reads a map from pairs of nodes to booleans. A pair written both ways is one link.
    pub(super) fn links(
        &mut self,
        value: &Value,
        mut nodes: IndexSet<Value, FxBuildHasher>,
    ) -> Valued<Links> {
        let facts = self.set_facts(value, "the links")?;
        let mut links: IndexMap<(u32, u32), Fact, FxBuildHasher> = IndexMap::default();
        for (key, fact) in self.array(value, "the links")?.key_list().iter().zip(facts) {
            let pair = key.as_list().filter(|pair| pair.len == 2);
            let pair = pair.ok_or_else(|| {
                key.is_not("a pair of nodes as the key of a link")
                    .help("write the links as `{(a, b): condition for ...}`")
            })?;
            let [a, b] = [0, 1].map(|end| nodes.insert_full(pair.item(end)).0 as u32);
            let link = links.entry((a.min(b), a.max(b))).or_insert(Fact::FALSE);
            *link = self.circuit.or(*link, fact);
        }
        Ok((
            nodes,
            links
                .into_iter()
                .filter(|link| link.1 != Fact::FALSE)
                .map(|((a, b), fact)| (a, b, fact))
                .collect(),
        ))
    }

    pub(super) fn connected(&mut self, value: &Value, links: Option<&Value>) -> Valued<Fact> {
        let (nodes, mut links) = match links {
            None => {
                let (grid, height, width) = self.as_grid(value)?;
                let (count, width) = ((height * width) as u32, width as u32);
                let across = (0..count).filter(|at| (at + 1) % width != 0).map(|at| (at, at + 1, Fact::TRUE));
                let down = (width..count).map(|at| (at - width, at, Fact::TRUE));
                (self.set_facts(&grid.into(), "`connected`")?, across.chain(down).collect())
            }
            Some(links) => {
                let facts = self.set_facts(value, "`connected`")?;
                let names = self.array(value, "`connected`")?.key_list().iter().collect();
                let (names, links) = self.links(links, names)?;
                if let Some(stranger) = names.get_index(facts.len()) {
                    let fault = Fault::unplaced(
                        Code::NoSuchItem,
                        format!("a link ends at {}, which is not a node", stranger.quoted()),
                    );
                    return Err(fault
                        .help("both ends of each link must be keys of the first argument")
                        .blame(stranger.place())
                        .into());
                }
                (facts, links)
            }
        };
        links.retain(|&(a, b, _)| {
            a != b && nodes[a as usize] != Fact::FALSE && nodes[b as usize] != Fact::FALSE
        });
        Ok(self.circuit.graph(Graph::new(Shape::Connected, nodes, links)))
    }

    pub(super) fn is_loop(&mut self, value: &Value) -> Valued<Fact> {
        let (nodes, links) = self.links(value, IndexSet::default())?;
        let (own, links): (Vec<_>, Vec<_>) = links.into_iter().partition(|link| link.0 == link.1);
        let shape = self.circuit.graph(Graph::new(Shape::Loop, vec![Fact::TRUE; nodes.len()], links));
        Ok(self.circuit.all(own.into_iter().map(|link| !link.2).chain([shape])))
    }
}
