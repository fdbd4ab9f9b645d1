//! The constraints of f-puzzles and of its usual extensions, each with the input of `variant-sudoku` that holds it.
//!
//! The extensions are the user scripts of David Clamage (Rangsk), and Memeristor's for lockout lines.

/// How the entries of a constraint are written, in a link and in the kind.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ConstraintForm {
    /// `true`.
    Switch,
    /// `{cell}`; one list of cells.
    SingleCells,
    /// `{cells}`; one list of cells.
    PooledCells,
    /// `{cells}`; a list of cells for each.
    Areas,
    /// `{lines}`; a list of cells for each line.
    Lines,
    /// `{cell, value}` beside the board; records with `at` and this field.
    Outside {
        field: &'static str,
    },
    /// `{cells, value}`; the pairs that have the `usual` value, and records under `others` for the rest.
    Dots {
        usual: u64,
        others: &'static str,
    },
    Whispers,
    Xv,
    Cages,
    Arrows,
    LittleKillers,
    Clones,
    Quadruples,
}

/// Plain f-puzzles and SudokuPad do not know the extensions, so a link has drawings of them too.
#[derive(Clone, Copy)]
pub struct Extension {
    /// What the drawings call it, under `fromConstraint`.
    pub name: &'static str,
    pub color: &'static str,
    pub mark: ExtensionMark,
}

#[derive(Clone, Copy)]
pub enum ExtensionMark {
    None,
    Bulb,
    Circles,
    Diamonds,
    /// A sign behind the number beside the board.
    Sign(&'static str),
}

#[derive(Clone, Copy)]
pub struct SudokuConstraint {
    /// Its key in the JSON.
    pub key: &'static str,
    pub input: &'static str,
    pub form: ConstraintForm,
    pub extension: Option<Extension>,
}

const fn own(key: &'static str, input: &'static str, form: ConstraintForm) -> SudokuConstraint {
    SudokuConstraint { key, input, form, extension: None }
}

impl SudokuConstraint {
    const fn drawn(self, name: &'static str, color: &'static str, mark: ExtensionMark) -> Self {
        SudokuConstraint { extension: Some(Extension { name, color, mark }), ..self }
    }
}

pub const WHISPERS_KEY: &str = "whispers";

pub const CONSTRAINTS: &[SudokuConstraint] = {
    use ConstraintForm::*;
    use ExtensionMark::{Bulb, Circles, Diamonds, None, Sign};
    &[
        own("diagonal+", "rising_diagonal", Switch),
        own("diagonal-", "falling_diagonal", Switch),
        own("antiknight", "anti_knight", Switch),
        own("antiking", "anti_king", Switch),
        own("disjointgroups", "disjoint_groups", Switch),
        own("nonconsecutive", "nonconsecutive", Switch),
        own("extraregion", "extra_regions", Areas),
        own("odd", "odd", SingleCells),
        own("even", "even", SingleCells),
        own("minimum", "minimum", SingleCells),
        own("maximum", "maximum", SingleCells),
        own("thermometer", "thermos", Lines),
        own("palindrome", "palindromes", Lines),
        own("betweenline", "between_lines", Lines),
        own("killercage", "cages", Cages),
        own("littlekillersum", "little_killers", LittleKillers),
        own("sandwichsum", "sandwiches", Outside { field: "sum" }),
        own("difference", "white_dots", Dots { usual: 1, others: "differences" }),
        own("ratio", "black_dots", Dots { usual: 2, others: "ratios" }),
        own("xv", "xs", Xv),
        own("clone", "clones", Clones),
        own("arrow", "arrows", Arrows),
        own("quadruple", "quadruples", Quadruples),
        own("germanwhispers", "whispers", Lines).drawn("German Whispers", "#67F067", None),
        own("dutchwhispers", "dutch_whispers", Lines).drawn("Dutch Whispers", "#FF9A00", None),
        own(WHISPERS_KEY, "other_whispers", Whispers).drawn("Whispers", "#A0785A", None),
        own("renban", "renbans", Lines).drawn("Renban", "#F067F0", None),
        own("nabner", "nabners", Lines).drawn("Nabner", "#C9C883", None),
        own("regionsumline", "region_sums", Lines).drawn("Region Sum Line", "#2ECBFF", None),
        own("entropicline", "entropic_lines", Lines).drawn("Entropic Line", "#FFCCAA", None),
        own("modularline", "modular_lines", Lines).drawn("Modular Line", "#33BBBB", None),
        own("zipperline", "zippers", Lines).drawn("Zipper Line", "#CDB1EC", None),
        own("slowthermometer", "slow_thermos", Lines).drawn("Slow Thermometer", "#6495ED", Bulb),
        own("doublearrow", "double_arrows", Lines).drawn("Double Arrow", "#C54B8B", Circles),
        own("lockout", "lockout_lines", Lines).drawn("Lockout", "#006CBA", Diamonds),
        own("rowindexer", "row_indexers", PooledCells).drawn("Row Indexer", "#7CC77C", None),
        own("columnindexer", "column_indexers", PooledCells).drawn("Column Indexer", "#C77C7C", None),
        own("boxindexer", "box_indexers", PooledCells).drawn("Box Indexer", "#7C7CC7", None),
        own("xsum", "x_sums", Outside { field: "sum" }).drawn("X Sum", "#000000", Sign("◯")),
        own("skyscraper", "skyscrapers", Outside { field: "seen" }).drawn("Skyscraper", "#000000", Sign("▯")),
    ]
};

/// A word of the list under `negative`, and its input.
pub const NEGATIVES: [(&str, &str); 2] = [("ratio", "all_ratios_given"), ("xv", "all_xv_given")];

/// The letters of XV, and their inputs.
pub const XV: [(&str, &str); 2] = [("X", "xs"), ("V", "vs")];

/// The ways in which a little killer may point, and their steps.
pub const DIRECTIONS: [(&str, [i64; 2]); 4] =
    [("UL", [-1, -1]), ("UR", [-1, 1]), ("DL", [1, -1]), ("DR", [1, 1])];

/// The least difference along each named sort of whisper, by its input.
pub fn whisper_differences(size: usize) -> [(&'static str, u64); 2] {
    let half = size.div_ceil(2) as u64;
    [("whispers", half), ("dutch_whispers", half - 1)]
}
