//! The groups of a grid or of some links, and paths between ends.

use super::boards::{has_holes, side_by_side, values_by_cell};
use super::constraints::{WrittenGraph, read_links};
use super::numbers::is_set;
use crate::diagnostic::{Code, Fault};
use crate::eval::operations::{Grouped, GroupsOf, Operations};
use crate::eval::{Eval, Valued};
use crate::model::{Fact, Graph, Link, Shape};
use crate::value::{Array, Keys, Lattice, ListUse, RowColumn, Value};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;
use std::rc::Rc;

/// In a grid, cells that lie side by side and are equal are joined.
fn read_grid(ops: &mut Operations, value: &Value) -> Valued<Grouped> {
    let grid = values_by_cell(ops, value)?;
    let mut links = Vec::new();
    for (from, to) in side_by_side(ops, &grid)? {
        links.push(Link { from, to, fact: ops.equal(&grid.item(from.into()), &grid.item(to.into()))? });
    }
    ops.group_nodes(grid, links, true)
}

fn read_linked(ops: &mut Operations, value: &Value) -> Valued<Grouped> {
    let WrittenGraph { nodes, links } = read_links(ops, value, IndexSet::default())?;
    let mut sorted: Vec<Value> = nodes.iter().cloned().collect();
    // Cells go row by row, so that what is said of each node of a whole board is a grid.
    sorted.sort_by_key(Value::as_cell);
    let keyed = Value::map(sorted.into_iter().map(|node| (node, Value::bool(true))));
    let keyed = ops.array(&keyed, ListUse::Other("the links"))?;
    let position = |node: u32| keyed.locate(&nodes[node as usize]).map_or(node, |at| at as u32);
    let links = links.iter().map(|&(a, b, fact)| Link { from: position(a), to: position(b), fact }).collect();
    ops.group_nodes(keyed, links, false)
}

fn read(ops: &mut Operations, value: &Value) -> Valued<Rc<Grouped>> {
    let array = ops.array(value, ListUse::Other("a grid or some links"))?;
    let is_grid = matches!(array.keys, Keys::Grid { .. })
        || array.is_list() && array.len > 0
        || ops.lattice() != Lattice::Squares && has_holes(ops.lattice(), value);
    ops.grouped_once(&array, |ops| if is_grid { read_grid(ops, value) } else { read_linked(ops, value) })
}

/// The position of a node. `None` is a node that no link mentions, and which is therefore alone.
fn locate(grouped: &Grouped, node: &Value) -> Valued<Option<u32>> {
    node.check_weight()?;
    if let Some(at) = grouped.nodes.locate(node) {
        return Ok(Some(at as u32));
    }
    let other = (grouped.nodes.len > 0).then(|| grouped.nodes.key(0));
    let fault = match other {
        _ if grouped.is_grid => {
            Fault::unplaced(Code::NoSuchItem, format!("{} is not a cell of the grid", node.quoted()))
                .help("a cell is written (row, column), counted from 1")
        }
        Some(other) if other.type_name() != node.type_name() => {
            let message =
                format!("the links join nodes such as {}, and {} is not one", other.quoted(), node.quoted());
            Fault::unplaced(Code::NoSuchItem, message)
                .help("give a grid with every cell of a rectangle, or links as `{(a, b): condition for ...}`")
        }
        _ => return Ok(None),
    };
    Err(fault.blame(node.place()).into())
}

fn size_at(ops: &mut Operations, grouped: &Grouped, node: Option<u32>) -> Valued {
    match (&grouped.groups, node) {
        (_, None) => Ok(Value::int(1)),
        (GroupsOf::Known(groups), Some(node)) => Ok(groups.around(node).len().into()),
        (&GroupsOf::Open(graph), Some(node)) => {
            let size = ops.circuit.group_size(graph, grouped.graph.count, node);
            ops.whole_number(size)
        }
    }
}

fn together(ops: &mut Operations, grouped: &Grouped, a: u32, b: u32) -> Fact {
    match &grouped.groups {
        GroupsOf::Known(groups) => Fact::of(groups.are_together(a, b)),
        &GroupsOf::Open(graph) => ops.circuit.together(graph, a, b),
    }
}

pub fn size(ops: &mut Operations, value: &Value, node: &Value) -> Valued {
    let grouped = read(ops, value)?;
    size_at(ops, &grouped, locate(&grouped, node)?)
}

pub fn same_group(ops: &mut Operations, value: &Value, a: &Value, b: &Value) -> Valued<Fact> {
    let grouped = read(ops, value)?;
    Ok(match (locate(&grouped, a)?, locate(&grouped, b)?) {
        (Some(a), Some(b)) => together(ops, &grouped, a, b),
        _ => Fact::of(a == b),
    })
}

pub fn same_shape(ops: &mut Operations, value: &Value, a: &Value, b: &Value) -> Valued<Fact> {
    let grouped = read(ops, value)?;
    let nodes = [locate(&grouped, a)?, locate(&grouped, b)?];
    if grouped.graph.squares.len() != grouped.graph.count {
        let fault = Fault::unplaced(Code::WrongType, "only groups of cells have shapes");
        return Err(fault.help("the links must join cells, each written (row, column)").into());
    }
    let sizes = [size_at(ops, &grouped, nodes[0])?, size_at(ops, &grouped, nodes[1])?];
    // The shapes imply it, but the search learns much sooner from sizes.
    let same_size = ops.equal(&sizes[0], &sizes[1])?;
    let [Some(a), Some(b)] = nodes else { return Ok(same_size) };
    let alike = match &grouped.groups {
        _ if ops.lattice() != Lattice::Squares => fits_into(ops, &grouped, a, b)?,
        GroupsOf::Known(groups) => {
            ops.spend(groups.around(a).len())?;
            Fact::of(groups.are_alike(a, b, &grouped.graph.squares))
        }
        &GroupsOf::Open(graph) => ops.circuit.alike(graph, a, b),
    };
    Ok(ops.circuit.and(same_size, alike))
}

/// That some motion takes the whole group of `a` into that of `b`. Only squares have a propagator for this.
fn fits_into(ops: &mut Operations, grouped: &Grouped, a: u32, b: u32) -> Valued<Fact> {
    let lattice = ops.lattice();
    let cells: Vec<RowColumn> = grouped.graph.squares.iter().map(|cell| (cell.row, cell.column)).collect();
    let mut possible_members = |root: u32| {
        let members = cells.iter().zip(0..).map(|(&cell, node)| (cell, together(ops, grouped, root, node)));
        members.filter(|&(_, fact)| fact != Fact::FALSE).collect::<IndexMap<_, _, FxBuildHasher>>()
    };
    let (sources, targets) = (possible_members(a), possible_members(b));
    let mut fits = Vec::new();
    for motion in 0..2 * lattice.turns() {
        let (root_row, root_column) = lattice.moved(cells[a as usize], motion);
        let steps = targets.keys().map(|(row, column)| (row - root_row, column - root_column));
        for (down, right) in steps.filter(|&step| lattice.keeps_cells(step)) {
            ops.spend(sources.len())?;
            let mut landings = Vec::with_capacity(sources.len());
            for (&cell, &is_member) in &sources {
                let (row, column) = lattice.moved(cell, motion);
                let is_met = targets.get(&(row + down, column + right)).copied().unwrap_or(Fact::FALSE);
                landings.push(ops.circuit.or(!is_member, is_met));
            }
            fits.push(ops.circuit.all(landings));
        }
    }
    Ok(ops.circuit.any(fits))
}

/// For each node, whether it is in the group of `node`.
pub fn members(ops: &mut Operations, value: &Value, node: &Value) -> Valued {
    let grouped = read(ops, value)?;
    let root = locate(&grouped, node)?;
    let mut items = Vec::with_capacity(ops.make_room(grouped.nodes.len)?);
    for other in 0..grouped.graph.count as u32 {
        items.push(Value::truth(root.map_or(Fact::FALSE, |root| together(ops, &grouped, root, other))));
    }
    if root.is_none() {
        let keys = grouped.nodes.key_list();
        return Ok(Value::map(keys.iter().zip(items).chain([(node.clone(), Value::bool(true))])));
    }
    Ok(Array::stored(grouped.nodes.keys.clone(), items).into())
}

/// For each node, the number of its group.
pub fn labels(ops: &mut Operations, value: &Value) -> Valued {
    let grouped = read(ops, value)?;
    let GroupsOf::Known(groups) = &grouped.groups else { unreachable!("the argument is known") };
    ops.make_room(grouped.nodes.len)?;
    let labels = groups.group_of.iter().map(|group| (group + 1).into()).collect();
    Ok(Array::stored(grouped.nodes.keys.clone(), labels).into())
}

/// Whether every link within a group is true, so that the false ones are just the borders between regions.
pub fn divides(ops: &mut Operations, value: &Value) -> Valued<Fact> {
    let array = ops.array(value, ListUse::Other("the links"))?;
    let grouped = read(ops, value)?;
    if grouped.is_grid {
        return Err(value
            .is_not("some links")
            .help("write the links as `{(a, b): condition for ...}`")
            .into());
    }
    let mut conditions = Vec::with_capacity(ops.make_room(array.len)?);
    for (key, item) in array.entries() {
        let Some(ends) = key.as_list() else { continue };
        let [a, b] = [ends.item(0), ends.item(1)];
        // A pair that is written both ways is one link.
        let back = array.get(&Value::pair(b.clone(), a.clone()));
        let ways = [is_set(ops, &item)?, back.map_or(Ok(Fact::FALSE), |back| is_set(ops, &back))?];
        let is_within = same_group(ops, value, &a, &b)?;
        conditions.push(ops.circuit.any([!is_within, ways[0], ways[1]]));
    }
    Ok(ops.circuit.all(conditions))
}

pub fn paths(ops: &mut Operations, value: &Value, ends: &Value) -> Valued<Fact> {
    let pairs = ops.array(ends, ListUse::Other("`paths`"))?;
    ends.check_weight()?;
    let mut nodes = IndexSet::default();
    for pair in pairs.iter() {
        let list =
            pair.as_list().filter(|list| list.len == 2).ok_or_else(|| pair.is_not("a pair of ends"))?;
        for end in list.iter() {
            if !nodes.insert(end.clone()) {
                let fault = Fault::unplaced(Code::WrongType, format!("{} is an end twice", end.quoted()));
                return Err(fault.help("paths share no node, not even an end").blame(end.place()).into());
            }
        }
    }
    let WrittenGraph { nodes, links } = read_links(ops, value, nodes)?;
    let (own, links): (Vec<_>, Vec<_>) = links.into_iter().partition(|(a, b, _)| a == b);
    let graph = Graph::new(Shape::Paths(pairs.len as u32), vec![Fact::TRUE; nodes.len()], links);
    let shape = ops.circuit.graph(graph);
    Ok(ops.circuit.all(own.into_iter().map(|(_, _, fact)| !fact).chain([shape])))
}

impl Eval<'_> {
    /// The function `same_group`, for other folders.
    pub fn same_group(&mut self, value: &Value, a: &Value, b: &Value) -> Valued<Fact> {
        same_group(&mut self.operations(), value, a, b)
    }
}
