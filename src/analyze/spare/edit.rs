//! Finds a place of the file among the givens, and changes the givens as an edit there would.

use crate::diagnostic::Span;
use crate::file::Program;
use crate::value::{Array, Text, Value};
use rustc_hash::FxHashMap;
use std::ops::Range;
use std::rc::Rc;

/// A part of a given, as it is written and before any `read`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct DataSite {
    /// Its position in `Program::data`.
    pub given: usize,
    /// The positions that lead from the given to the item.
    pub path: Vec<usize>,
    /// If the item is a text and only a piece is meant, such as one cell of a grid.
    pub bytes: Option<Range<usize>>,
    pub place: Span,
}

#[derive(Clone, Debug)]
pub struct Edit {
    pub site: DataSite,
    /// Without one, the item is removed from its list or table.
    pub replacement: Option<Value>,
}

impl DataSite {
    /// The item that the first `depth` steps of the path lead to.
    pub fn ancestor(&self, program: &Program, depth: usize) -> Value {
        let mut value = program.data[self.given].value.clone().unwrap_or_default();
        for &at in &self.path[..depth] {
            value = value.as_array().map_or(Value::None, |array| array.item(at as u128));
        }
        value
    }

    pub fn item(&self, program: &Program) -> Value {
        self.ancestor(program, self.path.len())
    }

    /// The whole of that item.
    pub fn enclosing(&self, program: &Program, depth: usize) -> DataSite {
        let place = self.ancestor(program, depth).place();
        DataSite { given: self.given, path: self.path[..depth].to_vec(), bytes: None, place }
    }
}

/// Every item of every given, by its place.
#[derive(Default)]
pub struct SiteIndex {
    items: FxHashMap<Span, DataSite>,
    /// In the order of their places.
    texts: Vec<(DataSite, Rc<Text>)>,
}

impl SiteIndex {
    pub fn new(program: &Program) -> Self {
        let mut index = SiteIndex::default();
        for (given, datum) in program.data.values().enumerate() {
            if let Some(value) = &datum.value {
                index.add(given, &mut Vec::new(), value);
            }
        }
        index.texts.sort_by_key(|(site, _)| site.place);
        index
    }

    fn add(&mut self, given: usize, path: &mut Vec<usize>, value: &Value) {
        let site = DataSite { given, path: path.clone(), bytes: None, place: value.place() };
        match value {
            Value::Text(text, _) => self.texts.push((site.clone(), text.clone())),
            Value::Array(array, _) => {
                for (at, item) in array.iter().enumerate() {
                    path.push(at);
                    self.add(given, path, &item);
                    path.pop();
                }
            }
            _ => {}
        }
        self.items.insert(site.place, site);
    }

    pub fn locate(&self, place: Span) -> Option<DataSite> {
        self.items.get(&place).cloned().or_else(|| self.locate_in_text(place))
    }

    fn locate_in_text(&self, place: Span) -> Option<DataSite> {
        let before = self.texts.partition_point(|(site, _)| site.place.start() <= place.start());
        let (site, text) = self.texts[..before].last()?;
        let offset_of = |position: u32| {
            let mut range = 0..text.string.len();
            while !range.is_empty() {
                let middle = range.start.midpoint(range.end);
                if text.span(middle..middle).start() < position {
                    range.start = middle + 1;
                } else {
                    range.end = middle;
                }
            }
            range.start
        };
        let bytes = offset_of(place.start())..offset_of(place.end());
        let is_exact = text.string.get(bytes.clone()).is_some() && text.span(bytes.clone()) == place;
        is_exact.then(|| DataSite { bytes: Some(bytes), place, ..site.clone() })
    }
}

/// A value after edits, or `None` if it is removed. All their paths lead through it, at `depth`.
/// What replaces an item or a piece of text has the place of what it replaces.
pub fn edited(value: &Value, depth: usize, edits: &[&Edit]) -> Option<Value> {
    debug_assert!(edits.iter().all(|edit| edit.site.path.len() >= depth));
    if let Some(whole) = edits.iter().find(|edit| edit.site.path.len() == depth && edit.site.bytes.is_none())
    {
        return whole.replacement.clone().map(|new| new.placed(value.place()));
    }
    let changed = match value {
        Value::Text(text, place) => Value::Text(Rc::new(edited_text(text, edits)), *place),
        Value::Array(array, _) => edited_array(array, depth, edits),
        _ => value.clone(),
    };
    Some(changed.placed(value.place()))
}

fn edited_array(array: &Array, depth: usize, edits: &[&Edit]) -> Value {
    let mut by_item = FxHashMap::<usize, Vec<&Edit>>::default();
    for &edit in edits {
        by_item.entry(edit.site.path[depth]).or_default().push(edit);
    }
    let entries = array.entries().enumerate().filter_map(|(at, (key, item))| match by_item.get(&at) {
        Some(inner) => Some((key, edited(&item, depth + 1, inner)?)),
        None => Some((key, item)),
    });
    if array.is_list() { Value::list(entries.map(|(_, item)| item).collect()) } else { Value::map(entries) }
}

fn edited_text(text: &Text, edits: &[&Edit]) -> Text {
    let mut pieces: Vec<(Range<usize>, &Edit)> =
        edits.iter().filter_map(|&edit| Some((edit.site.bytes.clone()?, edit))).collect();
    pieces.sort_by_key(|(bytes, _)| bytes.start);
    let mut string = String::new();
    let mut origin = vec![(0, text.span(0..0).start())];
    let mut copied = 0;
    for (bytes, edit) in pieces {
        if bytes.start < copied {
            continue;
        }
        string += &text.string[copied..bytes.start];
        origin.push((string.len() as u32, edit.site.place.start()));
        string.extend(edit.replacement.as_ref().map(Value::to_string));
        origin.push((string.len() as u32, edit.site.place.end()));
        copied = bytes.end;
    }
    Text::written(string + &text.string[copied..], origin)
}
