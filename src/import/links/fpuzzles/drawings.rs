//! What a link only draws. It is kept in the input `drawings`, about which the kind warns, and is never a rule.

use super::JsonTable;
use super::constraints::{Extension, ExtensionMark};
use super::entry::{LinkEntry, Misread, SudokuCell, is_void, items, spelt};
use rustc_hash::FxHashSet;
use serde_json::{Value as Json, json};

const LINE: &str = "line";
pub const TEXT: &str = "text";
pub const CIRCLE: &str = "circle";
const RECTANGLE: &str = "rectangle";
const CAGE: &str = "cage";
/// The sort of drawing that colours cells. Its text is the colour.
pub const COLOR: &str = "color";
/// These are bare lists of cells, which tell SudokuPad what to hide from the solver at first.
const FOG: [&str; 2] = ["fogofwar", "foglight"];
pub const KEYS: [&str; 7] = [LINE, TEXT, CIRCLE, RECTANGLE, CAGE, FOG[0], FOG[1]];

const LONGEST_STYLE: usize = 300;

/// A record of `drawings`.
pub fn drawing(sort: &str, cells: &[SudokuCell], text: &str) -> Json {
    let mut record = json!({"sort": sort, "cells": spelt(cells)});
    if !text.is_empty() {
        record["text"] = text.into();
    }
    record
}

/// The drawings under one key. Those that only show an extension, whose cells are `extended`, are left out.
pub fn read(key: &str, list: &Json, extended: &FxHashSet<SudokuCell>) -> Misread<Vec<Json>> {
    if FOG.contains(&key) {
        let cells = LinkEntry { key, json: list }.cells_in(list)?;
        return Ok(Vec::from_iter((!items(list, key)?.is_empty()).then(|| drawing(key, &cells, ""))));
    }
    let mut drawings = Vec::new();
    for entry in LinkEntry::all_in(key, list)? {
        let mut style = entry.json.as_object().cloned().unwrap_or_default();
        let mut take = |field: &str| style.shift_remove(field).filter(|value| !is_void(value));
        let is_made = take("fromConstraint").is_some() | take("isNewConstraint").is_some();
        let text = take("value").map(|value| value.as_str().map_or(value.to_string(), String::from));
        take("lines");
        take("cells");
        let style = Json::from(style).to_string();
        // Each line of an entry gets a copy of these.
        if key == LINE && style.len() + text.as_ref().map_or(0, String::len) > LONGEST_STYLE {
            return Err(format!("a `{LINE}` of this link has more than {LONGEST_STYLE} characters of style"));
        }
        for cells in if key == LINE { entry.lines()? } else { vec![entry.cells()?] } {
            if is_made && cells.iter().all(|cell| extended.contains(cell)) {
                continue;
            }
            let mut record = drawing(key, &cells, text.as_deref().unwrap_or(""));
            if style != "{}" {
                record["style"] = style.clone().into();
            }
            drawings.push(record);
        }
    }
    Ok(drawings)
}

pub fn add(link: &mut JsonTable, key: &str, entry: Json) {
    if let Json::Array(entries) = link.entry(key).or_insert(json!([])) {
        entries.push(entry);
    }
}

/// Adds a drawing that is no colour of cells. `style` holds further fields, as JSON.
pub fn write(link: &mut JsonTable, sort: &str, cells: Vec<String>, text: &str, style: &str) -> Misread<()> {
    let black = "#000000";
    let mut entry = match sort {
        LINE => json!({"lines": [cells], "outlineC": "#B0B0B0", "width": 0.25}),
        TEXT => json!({"cells": cells, "fontC": black, "size": 0.5}),
        CAGE => json!({"cells": cells, "outlineC": black, "fontC": black}),
        CIRCLE | RECTANGLE => {
            json!({"cells": cells, "baseC": "#FFFFFF", "outlineC": black, "fontC": black, "width": 0.5, "height": 0.5})
        }
        _ if FOG.contains(&sort) => {
            for cell in cells {
                add(link, sort, cell.into());
            }
            return Ok(());
        }
        _ => return Err(format!("f-puzzles has no drawing of the sort `{sort}`")),
    };
    if !style.is_empty() {
        let fields: JsonTable =
            serde_json::from_str(style).map_err(|_| "a `style` must be a table in JSON")?;
        for (field, value) in fields {
            entry[field] = value;
        }
    }
    if !text.is_empty() {
        entry["value"] = text.into();
    }
    add(link, sort, entry);
    Ok(())
}

impl Extension {
    pub fn draw_line(self, link: &mut JsonTable, line: &[String]) {
        let Extension { name, color, mark } = self;
        add(link, LINE, json!({"lines": [line], "outlineC": color, "width": 0.25, "fromConstraint": name}));
        let (first, last) = (line.first(), line.last());
        let (key, ends, fill, size, angle) = match mark {
            ExtensionMark::Bulb => (CIRCLE, [first, None], color, 0.8, 0),
            ExtensionMark::Circles => (CIRCLE, [first, last], "#FFFFFF", 0.8, 0),
            ExtensionMark::Diamonds => (RECTANGLE, [first, last], "#FFFFFF", 0.55, 45),
            ExtensionMark::None | ExtensionMark::Sign(_) => return,
        };
        for end in ends.into_iter().flatten() {
            let shape = json!({
                "cells": [end], "baseC": fill, "outlineC": color,
                "width": size, "height": size, "angle": angle, "fromConstraint": name,
            });
            add(link, key, shape);
        }
    }

    pub fn draw_area(self, link: &mut JsonTable, cells: &[String]) {
        let cage =
            json!({"cells": cells, "outlineC": self.color, "fontC": "#000000", "fromConstraint": self.name});
        add(link, CAGE, cage);
    }

    pub fn draw_clue(self, link: &mut JsonTable, cell: &str, number: &str) {
        let ExtensionMark::Sign(sign) = self.mark else { return };
        for (value, size) in [(sign, 1.2), (number, 0.7)] {
            let text = json!({"cells": [cell], "value": value, "fontC": self.color, "size": size, "fromConstraint": self.name});
            add(link, TEXT, text);
        }
    }
}
