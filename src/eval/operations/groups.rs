//! A grid or a map of links, taken as a graph whose groups are asked about.

use super::Operations;
use crate::eval::Valued;
use crate::model::{Fact, GroupGraph, KnownGroups, Link, NodeColour, OTHER_COLOUR, Square, Var};
use crate::value::{Array, Value};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::rc::Rc;

/// So many graphs are remembered. A loop asks about the same few again and again.
const MOST_RECENT: usize = 6;
/// The cells of a grid get colours only if they have no more possible values than this in all.
const MOST_CASES: usize = 1 << 21;

pub enum GroupsOf {
    Known(KnownGroups),
    /// The variable that stands for the graph in the circuit.
    Open(Var),
}

pub struct Grouped {
    /// It has the nodes as its keys.
    pub nodes: Rc<Array>,
    pub is_grid: bool,
    pub graph: Rc<GroupGraph>,
    pub groups: GroupsOf,
}

/// Each with the array that it was made from, the latest first.
#[derive(Default)]
pub struct RecentGraphs {
    graphs: Vec<(Rc<Array>, Rc<Grouped>)>,
}

/// Where the nodes lie, if all are cells that are near enough to be subtracted.
fn squares_of(nodes: &Array) -> Vec<Square> {
    let square = |node: Value| {
        let (row, column) = node.as_cell()?;
        Some(Square { row: i32::try_from(row).ok()?.into(), column: i32::try_from(column).ok()?.into() })
    };
    nodes.key_list().iter().map(square).collect::<Option<_>>().unwrap_or_default()
}

impl Operations<'_> {
    /// The graph that was last made from this very array, or else the one that `make` gives.
    pub fn grouped_once(
        &mut self,
        source: &Rc<Array>,
        make: impl FnOnce(&mut Self) -> Valued<Grouped>,
    ) -> Valued<Rc<Grouped>> {
        let recent = &mut self.state.graphs.graphs;
        let entry = match recent.iter().position(|(array, _)| Rc::ptr_eq(array, source)) {
            Some(at) => recent.remove(at),
            None => (source.clone(), Rc::new(make(self)?)),
        };
        let (_, grouped) = entry.clone();
        let recent = &mut self.state.graphs.graphs;
        recent.insert(0, entry);
        recent.truncate(MOST_RECENT);
        Ok(grouped)
    }

    /// `links` join positions in `nodes`. In a grid they say that two cells are equal.
    pub fn group_nodes(&mut self, nodes: Rc<Array>, mut links: Vec<Link>, is_grid: bool) -> Valued<Grouped> {
        links.retain(|link| link.from != link.to && link.fact != Fact::FALSE);
        let is_known = links.iter().all(|link| link.fact == Fact::TRUE);
        let colours = if is_grid && !is_known { self.colours(&nodes)? } else { Vec::new() };
        let graph = Rc::new(GroupGraph { count: nodes.size()?, links, colours, squares: squares_of(&nodes) });
        let groups = if is_known {
            GroupsOf::Known(graph.groups(|_| true))
        } else {
            GroupsOf::Open(self.circuit.groups(graph.clone()))
        };
        Ok(Grouped { nodes, is_grid, graph, groups })
    }

    /// The colour of each cell, or none at all if the cells have too many values to list.
    fn colours(&mut self, grid: &Array) -> Valued<Vec<NodeColour>> {
        let most = MOST_CASES / grid.size()?;
        let mut cells = Vec::new();
        let mut values: IndexSet<Value, FxBuildHasher> = IndexSet::default();
        for item in grid.iter() {
            let Some(cases) = self.known_cases(&item, most)? else { return Ok(Vec::new()) };
            values.extend(cases.iter().map(|(_, value)| value.clone()));
            cells.push(cases);
        }
        // In this order, a cell that is a plain unknown is its own colour.
        values.sort_by_key(Value::as_whole);
        let palette: FxHashMap<&Value, usize> = values.iter().zip(0..OTHER_COLOUR as usize).collect();
        let mut colours = Vec::with_capacity(cells.len());
        for cases in cells {
            let mut facts = vec![Fact::FALSE; OTHER_COLOUR as usize + 1];
            let mut has_others = false;
            for (fact, value) in &cases {
                match palette.get(value) {
                    Some(&colour) => facts[colour] = self.circuit.or(facts[colour], *fact),
                    None => has_others = true,
                }
            }
            if has_others {
                facts[OTHER_COLOUR as usize] = !self.circuit.any(facts.clone());
            }
            colours.push(self.circuit.colour(facts));
        }
        Ok(colours)
    }
}
