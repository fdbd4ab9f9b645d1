//! The links of puzz.link, pzv.jp and other copies of pzpr: `?genre/flags/width/height/parts`.
//!
//! No genre is known here. A kind's `[link]` names the codec of each part, and maps the parts to its givens and
//! back. The codes are those of pzpr.js; putting genres together from a few codecs is an idea of cspuz_core.

mod body;
mod borders;
mod genres;
mod parts;
mod places;
mod read;
mod stream;
mod write;

pub use body::is_spelt_alike;
pub use genres::Genres;
pub use read::read;
pub use write::write;

use crate::file::link_table::LinkTable;
use crate::file::{In, Loaded};

/// The longest side of a board that pzpr opens.
const LONGEST_SIDE: usize = 300;

/// The `[link]` of the last file that has one.
pub fn table_of(loaded: &Loaded) -> Option<In<'_, LinkTable>> {
    loaded.documents.iter().enumerate().rev().find_map(|(document, file)| {
        file.link.as_ref().map(|item| In { document, name: "link", span: item.span, item })
    })
}
