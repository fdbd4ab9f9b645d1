//! The table of built-in functions: their names and how they are called.

macro_rules! builtins {
    ($($variant:ident $name:literal $least:literal $most:literal $usage:literal)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Builtin { $($variant,)* }

        impl Builtin {
            pub const NAMES: &[&str] = &[$($name,)*];

            pub fn named(name: &str) -> Option<Builtin> {
                match name { $($name => Some(Builtin::$variant),)* _ => None }
            }

            pub fn name(self) -> &'static str {
                Self::NAMES[self as usize]
            }

            pub fn arity(self) -> std::ops::RangeInclusive<usize> {
                match self { $(Builtin::$variant => $least..=$most,)* }
            }

            pub fn usage(self) -> &'static str {
                match self { $(Builtin::$variant => $usage,)* }
            }
        }
    };
}

// The variant, the name, the least and the most arguments, and the usage that a wrong call is shown.
builtins! {
    Sum "sum" 1 1_000_000 "sum(list)"
    Product "product" 1 1_000_000 "product(list)"
    Min "min" 1 1_000_000 "min(list) or min(a, b)"
    Max "max" 1 1_000_000 "max(list) or max(a, b)"
    Count "count" 1 1 "count(x == 1 for x in list)"
    All "all" 1 1 "all(conditions)"
    Any "any" 1 1 "any(conditions)"
    Abs "abs" 1 1 "abs(number)"
    Sqrt "sqrt" 1 1 "sqrt(number)"
    Len "len" 1 1 "len(list)"
    AllDifferent "all_different" 1 1 "all_different([a, b, c])"
    CountDistinct "count_distinct" 1 1 "count_distinct(list)"
    Runs "runs" 1 1 "runs(list) == [3, 1]"
    Circuit "circuit" 1 1 "circuit(next)"
    Connected "connected" 1 2 "connected(grid) or connected(nodes, links)"
    Loop "loop" 1 1 "loop(links)"
    Paths "paths" 2 2 "paths(links, pairs of ends)"
    GroupSize "group_size" 2 2 "group_size(grid or links, cell)"
    SameGroup "same_group" 3 3 "same_group(grid or links, cell, cell)"
    SameShape "same_shape" 3 3 "same_shape(grid or links, cell, cell)"
    GroupOf "group_of" 2 2 "group_of(grid or links, cell)"
    Divides "divides" 1 1 "divides(links)"
    Groups "groups" 1 1 "groups(grid or links)"
    Walks "walks" 1 2 "walks(links) or walks(links, stops)"
    Keys "keys" 1 1 "keys(array)"
    Get "get" 3 3 "get(array, key, default)"
    Reverse "reverse" 1 1 "reverse(list)"
    Zip "zip" 2 2 "zip(a, b)"
    Flatten "flatten" 1 1 "flatten(lists)"
    Subsets "subsets" 2 2 "subsets(list, size)"
    Pairs "pairs" 1 1 "pairs(list)"
    Windows "windows" 2 2 "windows(list, size)"
    Sorted "sorted" 1 1 "sorted(list)"
    Unique "unique" 1 1 "unique(list)"
    Where "where" 2 2 "where(array, value)"
    Position "position" 2 2 "position(list, value)"
    Group "group" 1 1 "group((key, value) for ...)"
    Type "type" 1 1 "type(value)"
    Degree "degree" 2 2 "degree(links, node)"
    Orbit "orbit" 2 2 "orbit(next, key)"
    Walk "walk" 1 1 "walk(links)"
    Distances "distances" 2 2 "distances(pairs, starts)"
    Cells "cells" 1 2 "cells(grid) or cells(height, width)"
    Height "height" 1 1 "height(grid)"
    Width "width" 1 1 "width(grid)"
    Rows "rows" 1 1 "rows(grid)"
    Columns "columns" 1 1 "columns(grid)"
    Blocks "blocks" 3 3 "blocks(grid, height, width)"
    Neighbors "neighbors" 2 2 "neighbors(grid, cell)"
    Touching "touching" 2 2 "touching(grid, cell)"
    Edges "edges" 1 2 "edges(board) or edges(height, width)"
    Ray "ray" 3 3 "ray(board, cell, step)"
    Directions "directions" 0 0 "directions()"
    Lines "lines" 1 2 "lines(board) or lines(board, step)"
    Hexagon "hexagon" 1 1 "hexagon(side)"
    Triangle "triangle" 1 1 "triangle(side)"
    Board "board" 1 1 "board(text)"
    Orientations "orientations" 1 2 "orientations(shape) or orientations(shape, flips)"
    Placements "placements" 2 3 "placements(board, shape) or placements(board, shape, flips)"
    Regions "regions" 1 1 "regions(grid)"
    Stretches "stretches" 2 2 "stretches(cells, step)"
    Grid "grid" 1 1 "grid(text)"
    SquareGrid "square_grid" 1 1 "square_grid(text)"
    CharGrid "char_grid" 2 2 "char_grid(text, pad)"
    Join "join" 2 2 "join(list, separator)"
    Chars "chars" 1 1 "chars(text)"
    Split "split" 1 2 "split(text, separator) or split(text)"
    Replace "replace" 3 3 "replace(text, old, new)"
    Upper "upper" 1 1 "upper(text)"
    Ord "ord" 1 1 "ord(character)"
    Chr "chr" 1 1 "chr(number)"
    Str "str" 1 1 "str(value)"
    Int "int" 1 1 "int(text)"
    Trace "trace" 1 1 "trace(expression)"
    Random "random" 1 1 "random(list)"
}

impl Builtin {
    /// Whether it gives a boolean, and so is false where an argument is undefined.
    #[inline]
    pub fn is_condition(self) -> bool {
        use Builtin::*;
        matches!(
            self,
            All | Any | AllDifferent | Circuit | Connected | Loop | Paths | SameGroup | SameShape | Divides
        )
    }
}
