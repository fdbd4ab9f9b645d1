//! Every fixed key and word of a puzzle file, listed once. The reader, its suggestions and the JSON schema
//! all work from these lists, so a new key needs a line here and an arm where it is read.

use crate::value::Lattice;

/// A member of one of the lists.
pub trait Keyword: Copy + PartialEq + 'static {
    /// In the order in which messages and the schema list them.
    const ALL: &'static [Self];

    /// As it is written in a file.
    fn name(self) -> &'static str;

    fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|word| word.name() == name)
    }

    fn names() -> impl Iterator<Item = &'static str> + Clone {
        Self::ALL.iter().map(|word| word.name())
    }
}

/// A keyword that stands before an `=`.
pub trait Key: Keyword {
    fn takes(self) -> Takes;

    /// What an editor shows for it. May be empty.
    fn about(self) -> &'static str;
}

/// What may stand after a key.
#[derive(Clone, Copy, Debug)]
pub enum Takes {
    /// An expression, or data.
    Anything,
    Text,
    /// A text, or a list of them.
    Texts,
    Boolean,
    Number,
    Table,
    /// A whole number, or its digits in quotes.
    Count,
    OneOf(&'static [&'static str]),
    /// An `InputType`, or a list of them.
    InputTypes,
    /// The name of a kind, or a list of them.
    Kinds,
    FormatNumber,
}

macro_rules! keywords {
    ($(#[$doc:meta])* $list:ident { $($word:ident $name:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $list { $($word,)* }

        impl Keyword for $list {
            const ALL: &'static [Self] = &[$($list::$word,)*];

            fn name(self) -> &'static str {
                match self { $($list::$word => $name,)* }
            }
        }
    };
}

macro_rules! keys {
    ($(#[$doc:meta])* $list:ident { $($key:ident $name:literal, $takes:expr, $about:expr;)* }) => {
        keywords! { $(#[$doc])* $list { $($key $name,)* } }

        impl Key for $list {
            fn takes(self) -> Takes {
                use Takes::*;
                match self { $($list::$key => $takes,)* }
            }

            fn about(self) -> &'static str {
                match self { $($list::$key => $about,)* }
            }
        }
    };
}

const LOOPS: &str = "Loops, such as \"r in 1..9, c in 1..9\"";

keys! {
    /// What stands above the first table.
    HeadKey {
        Format "format", FormatNumber, "The version of the file format";
        Kind "kind", Kinds, "A built-in kind, the path of a .toml file, or a list of these";
        Use "use", Texts, "The path of a .toml file of shared definitions, or a list of them";
        Cells "cells", OneOf(&["squares", "hexagons", "triangles"]), "The shape of the cells of every board";
        Title "title", Text, "The name of the puzzle";
        About "about", Text, "What the puzzle is";
        Author "author", Texts, "Who made it";
        Source "source", Texts, "Where it comes from";
        License "license", Texts, "How it may be used";
        Tags "tags", Texts, "Words to find it by";
        Grade "grade", OneOf(&["easy", "medium", "hard", "extreme"]), "How hard it is, as `explain` grades it";
        Score "score", Number, "How hard it is, as `explain` scores it";
    }
}

impl Keyword for Lattice {
    const ALL: &'static [Self] = &[Lattice::Squares, Lattice::Hexagons, Lattice::Triangles];

    fn name(self) -> &'static str {
        match self {
            Lattice::Squares => "squares",
            Lattice::Hexagons => "hexagons",
            Lattice::Triangles => "triangles",
        }
    }
}

keys! {
    /// The tables of the top level.
    TableKey {
        Given "given", Table, "The data; { file = \"name.txt\" } is the text of a file";
        Inputs "inputs", Table, "What a kind needs";
        Checks "checks", Table, "Tests of the data, by their messages";
        Let "let", Table, "Definitions, such as size = \"n * n\" or \"apart(a, b)\" = \"abs(a - b)\"";
        Find "find", Table, "The unknowns";
        State "state", Table, "The variables that moves change";
        Moves "moves", Table, "The moves, by name";
        Rules "rules", Table, "Conditions, by name; false removes a kind's rule";
        Solve "solve", Table, "What to look for";
        Show "show", Table, "The answer, as named expressions";
        Draw "draw", Table, "How to picture the puzzle";
        Words "words", Table, "How `gordian explain` speaks of the unknowns";
        Techniques "techniques", Table, "The names and reasons of the steps of `gordian explain`";
        Generate "generate", Table, "Options of `gordian generate`, and the givens that it makes";
        Play "play", Table, "How the puzzle is played in the page that `gordian publish` writes";
        Link "link", Table, "How puzz.link writes the puzzles of this kind";
        Expect "expect", Table, "What a run should give";
        Files "files", Table, "Kinds and data files that `gordian bundle` has folded in";
    }
}

keys! {
    InputKey {
        Type "type", InputTypes, "";
        About "about", Text, "What the input is";
        Default "default", Anything, "Its value when it is not given";
        Optional "optional", Boolean, "Whether it is `none` when it is not given";
        Check "check", Anything, "A condition that it must meet";
        Read "read", Anything, "An expression that turns the given value into what the kind sees";
        On "on", Anything, "The board that its cells must lie on";
        Joined "joined", OneOf(&["side", "touch", "region"]), "How the cells of each list must hang together";
        Repeats "repeats", Boolean, "Whether a cell may come twice in one list";
        Least "least", Count, "The fewest cells in each list";
        Most "most", Count, "The most cells in each list";
        Fields "fields", Table, "The fields of each record, declared like inputs or by a type alone";
    }
}

keywords! {
    InputType {
        Int "int",
        Number "number",
        Bool "bool",
        Text "text",
        List "list",
        Table "table",
        Grid "grid",
        Cell "cell",
        Cells "cells",
        CellLists "cell_lists",
        Records "records",
        Any "any",
    }
}

keywords! {
    /// How the cells of a list hang together: each beside the last, each touching the last, or all in one piece.
    Joining {
        Side "side",
        Touch "touch",
        Region "region",
    }
}

impl InputType {
    pub fn phrase(self) -> &'static str {
        match self {
            InputType::Int => "a whole number",
            InputType::Number => "a number",
            InputType::Bool => "true or false",
            InputType::Text => "a text",
            InputType::List => "a list",
            InputType::Table => "a table",
            InputType::Grid => "a grid",
            InputType::Cell => "a cell",
            InputType::Cells => "a list of cells",
            InputType::CellLists => "a list of lists of cells",
            InputType::Records => "a list of records",
            InputType::Any => "any value",
        }
    }

    /// Whether its parts are read and checked one by one.
    pub fn has_parts(self) -> bool {
        matches!(self, InputType::Cell | InputType::Cells | InputType::CellLists | InputType::Records)
    }
}

const WARNING: &str = "warning";

keys! {
    /// The keys of a check. A rule has only those in `OF_RULE`.
    RuleKey {
        For "for", Text, LOOPS;
        Require "require", Anything, "A condition, or a list of them";
        At "at", Anything, "The given value to point at";
        Level "level", OneOf(&["error", WARNING]), "";
        Help "help", Text, "What to write instead";
    }
}

impl RuleKey {
    pub const OF_RULE: &[RuleKey] = &[RuleKey::For, RuleKey::Require, RuleKey::At];
    /// The `level` of a check that does not stop the run.
    pub const WARNING: &str = WARNING;
}

keys! {
    /// The keys of a state variable. An unknown has only those in `OF_UNKNOWN`.
    VariableKey {
        For "for", Text, LOOPS;
        In "in", Anything, "The possible values: a range such as \"1..9\", a list, or \"bool\"";
        Start "start", Anything, "The first value";
    }
}

impl VariableKey {
    pub const OF_UNKNOWN: &[VariableKey] = &[VariableKey::For, VariableKey::In];
}

keywords! {
    /// How something that is found out reads, and how it is drawn.
    FactStyle {
        Number "number",
        Shade "shade",
        Mark "mark",
        Line "line",
        Border "border",
        Label "label",
    }
}

keys! {
    WordsKey {
        As "as", OneOf(&["number", "shade", "mark", "line", "border", "label"]), "How it reads and is drawn";
        Of "of", Anything, "The values to speak of; by default the unknown or definition of this name";
        Thing "thing", Text, "What is there or not, or is counted, such as \"tree\"";
        Name "name", Text, "What the entry with a {key} is called";
        At "at", Anything, "The cell or the cells of the entry with a `key`";
        Yes "yes", Text, "That {it} is true";
        No "no", Text, "That {it} is false or 0";
        Is "is", Text, "That {it} has a {value}";
        IsNot "is_not", Text, "That {it} does not have a {value}";
        Fixed "fixed", Text, "Why some entries have only one possible value";
        Quiet "quiet", Boolean, "Whether finding an entry false is routine, and no step";
        Answer "answer", Boolean, "Whether it is spoken of only in a hint that goes on from an answer";
    }
}

keywords! {
    /// The ways of reasoning that `explain` knows.
    Tactic {
        Direct "direct",
        Junction "junction",
        LastValue "last value",
        LastPlace "last place",
        Cases "cases",
        Locked "locked",
        Claim "claim",
        Subset "subset",
        HiddenSubset "hidden subset",
        Fish "fish",
        Choice "choice",
        Supposition "supposition",
        Search "search",
    }
}

keys! {
    TechniqueKey {
        Tactic "tactic", Texts, "The way of reasoning, or a list of them; by default \"direct\" and \"cases\"";
        Rule "rule", Texts, "How the name of the step's rule starts, or a list of such starts";
        When "when", Anything, "A further condition on the step";
        Because "because", Text, "The reason; {expressions} are filled in";
    }
}

keys! {
    MoveKey {
        For "for", Text, LOOPS;
        When "when", Anything, "When the move is possible";
        Then "then", Texts, "An assignment such as \"x = x + 1\", or a list of them";
        Cost "cost", Anything, "What the move costs; 1 by default";
        Say "say", Text, "How the move is written; {expressions} are filled in";
    }
}

keys! {
    SolveKey {
        Want "want", OneOf(&["one", "all", "count", "unique"]), "The question to answer";
        Minimize "minimize", Anything, "An expression to make as small as can be; with [state], \"cost\"";
        Maximize "maximize", Anything, "An expression to make as large as can be";
        Sort "sort", Boolean, "Put the solutions in the order of their text";
        Show "show", Anything, "The one shown value to print";
        Guess "guess", Anything, "A condition that a solution probably meets, which the search tries first";
        Until "until", Anything, "The goal of a puzzle of moves";
        MaxMoves "max_moves", Anything, "The most moves in a plan";
        MaxCost "max_cost", Anything, "The greatest cost of a plan";
        Estimate "estimate", Anything, "A lower bound on the cost still to pay";
        Follow "follow", Anything, "The plan itself, as a list of moves";
        Distinct "distinct", Anything, "A grid that shows the whole solution, which --distinct turns and mirrors";
        Labels "labels", Anything, "An unknown whose values are only labels, which an answer may choose freely";
    }
}

impl SolveKey {
    pub const OBJECTIVES: &[SolveKey] = &[SolveKey::Minimize, SolveKey::Maximize];
    /// Those that only a puzzle of moves may have.
    pub const OF_PLANS: &[SolveKey] =
        &[SolveKey::Until, SolveKey::MaxMoves, SolveKey::MaxCost, SolveKey::Estimate, SolveKey::Follow];
}

keys! {
    /// The keys of a given under `[generate]`.
    ClueKey {
        Start "start", Anything, "The given without any clue";
        For "for", Text, LOOPS;
        Clue "clue", Anything, "The clue that a solution gives here, or none";
        At "at", Anything, "The cell that the clue stands at, if `for` does not give it";
        When "when", Anything, "A condition on the options; the given is made only if it holds";
        Keep "keep", Boolean, "Whether every clue stays, needed or not";
        Divide "divide", Anything, "Cells to divide into regions at random";
        Sizes "sizes", Anything, "With divide: the sizes to choose from";
        Count "count", Anything, "With divide: the number of regions";
        Rectangles "rectangles", Boolean, "With divide: whether the regions are rectangles";
        Allow "allow", Anything, "With divide: a condition on `region` that holds while it grows";
    }
}

impl ClueKey {
    /// Those that only make sense beside `divide`.
    pub const OF_DIVISION: &[ClueKey] =
        &[ClueKey::Sizes, ClueKey::Count, ClueKey::Rectangles, ClueKey::Allow];
}

keys! {
    PlayKey {
        Layers "layers", Texts, "The keys of [draw] that a player fills in";
        Choices "choices", Anything, "What a player may write in a cell";
    }
}

keys! {
    ExpectKey {
        Status "status", OneOf(&["solved", "unsolvable", "stopped", "error"]), "";
        Count "count", Count, "The number of solutions";
        Objective "objective", Anything, "The best value";
        Unique "unique", Boolean, "Whether there is exactly one solution";
        Solution "solution", Table, "Shown values of the first solution";
    }
}

keys! {
    LinkKey {
        Genre "genre", Texts, "The names that links use for it; the first is the one that is written";
        Flags "flags", Text, "The letters of the variants that the kind knows";
        Parts "parts", Table, "The parts of a link in order, each with its codec";
        Read "read", Table, "Givens, worked out from the parts";
        Refuse "refuse", Table, "Conditions on the parts, by the messages with which they refuse a link";
        Write "write", Table, "The parts, worked out from the givens";
        Compare "compare", Table, "What a link has to keep of a given that can be spelt in several ways";
    }
}

keywords! {
    Codec {
        Numbers "numbers",
        Digits "digits",
        Arrows "arrows",
        Tokens "tokens",
        Packed "packed",
        Regions "regions",
        Borders "borders",
        Decimal "decimal",
    }
}

keys! {
    /// The keys of a part under `[link]`.
    PartKey {
        Codec "codec", Text, "How the part is written";
        Size "size", Anything, "A number of places, or (height, width); the board by default";
        Per "per", Anything, "A grid of regions, each of which is one place";
        Tokens "tokens", Anything, "Values by their codes, or a list of (code, value, empty places after it)";
        Gaps "gaps", Text, "The characters for one empty place, for two and so on, such as \"g-z\"";
        Symbols "symbols", Anything, "The values that a place may have";
        Strays "strays", Text, "A name for the borders that lie inside one region";
        Optional "optional", Boolean, "Whether a link may end before this part";
    }
}

/// The keys of `[draw]`, in the order in which they are painted.
pub const DRAW_KEYS: [&str; 41] = [
    "board",
    "outside",
    "lines",
    "compact",
    "dots",
    "tint",
    "colors",
    "pieces",
    "shade",
    "walls",
    "values",
    "clues",
    "clusters",
    "notes",
    "shapes",
    "regions",
    "borders",
    "cages",
    "bands",
    "strokes",
    "arrows",
    "gray",
    "white",
    "black",
    "paths",
    "loop",
    "outline",
    "links",
    "signs",
    "white_dots",
    "black_dots",
    "pointers",
    "top",
    "bottom",
    "left",
    "right",
    "nodes",
    "node_colors",
    "edges",
    "rules",
    "titled",
];
