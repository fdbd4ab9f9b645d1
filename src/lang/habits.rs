//! What to write in place of habits from other languages.

pub fn symbol_habit(symbol: &str) -> Option<&'static str> {
    Some(match symbol {
        "=" | "===" => "write `==` to compare two values",
        "&&" | "&" | "/\\" | "∧" => "write `and`",
        "|" => "write `or`, or `abs(x)` for a size without its sign",
        "||" | "\\/" | "∨" => "write `or`",
        "!" => "write `not`, or `!=` without a blank",
        "~" | "¬" => "write `not`",
        "/*" => "a comment starts with `#`",
        "∈" => "write `in`",
        "→" | "⇒" => "write `->`",
        "<>" | "!==" | "≠" | "/=" | "~=" => "write `!=`",
        "=<" | "≤" => "write `<=`",
        "≥" => "write `>=`",
        "=>" => "write `->` for \"implies\", or `>=` for \"at least\"",
        "<->" | "<=>" => "put `==` between the two conditions, each in brackets",
        "^" => "write `**` for a power, or `!=` between two conditions for \"exactly one\"",
        "×" | "·" => "write `*`",
        "÷" => "write `/`",
        "−" | "–" | "—" => "this is a typographic dash; write a plain `-`",
        "…" | "..." | "..=" => "write a range with two dots, as in `1..9`; both ends are included",
        "+=" | "-=" | "*=" => "write the whole assignment, as in `x = x + 1`",
        ":=" | "<-" => "write `=` for an assignment",
        "?" => "write `a if condition else b`",
        ";" => "join conditions with `and`, or write a list of expressions",
        "‘" | "’" | "“" | "”" | "`" | "´" => {
            "these are curly or slanted quotes; write text in plain quotes, as in 'red'"
        }
        _ => return None,
    })
}

pub fn name_habit(name: &str) -> Option<&'static str> {
    Some(match name {
        "True" | "TRUE" => "write `true`",
        "False" | "FALSE" => "write `false`",
        "None" | "null" | "nil" | "NULL" => "write `none`",
        "AND" | "And" => "write `and`",
        "OR" | "Or" => "write `or`",
        "NOT" | "Not" => "write `not`",
        "xor" => "write `!=` between two conditions",
        "mod" => "write `%`",
        "div" => "write `//`",
        "is" => "write `==`",
        "implies" => "write `->`",
        "where" => "write `if` to filter a loop",
        "then" | "elif" => "write `a if condition else b`",
        "to" => "write a range as `1..9`",
        "iff" => "put `==` between the two conditions, each in brackets",
        "between" => "write a chain such as `1 <= x <= 9`",
        "step" | "by" => "filter the range, as in `k for k in 1..9 if k % 2 == 1`",
        "lambda" | "def" => "define a function under [let], as in \"f(a)\" = \"a + 1\"",
        _ => return None,
    })
}

pub fn function_habit(name: &str) -> Option<&'static str> {
    Some(match name {
        "range" => "write a range as `1..n`; counting starts at 1, and both ends are included",
        "alldifferent" | "alldiff" | "AllDifferent" | "distinct" | "Distinct" => {
            "write `all_different(list)`"
        }
        "exactly" | "exactly_one" | "at_most" | "atmost" | "at_least" | "atleast" => {
            "count and compare, as in `count(x == 3 for x in list) <= 1`"
        }
        "even" | "odd" | "is_even" | "is_odd" => "write `x % 2 == 0` for even, and `x % 2 == 1` for odd",
        "mean" | "avg" | "average" => "write `sum(list) / len(list)`",
        "forall" => "write `all(condition for x in list)`",
        "exists" => "write `any(condition for x in list)`",
        "length" | "size" => "write `len(list)`",
        "pow" => "write `a ** b`",
        "mod" => "write `a % b`",
        "floor" => "write `x // 1`",
        "ceil" => "write `-(-x // 1)`",
        "round" => "write `(x + 1/2) // 1`",
        "map" | "filter" => "write a loop, as in `[2 * x for x in list if x > 0]`",
        "transpose" => "write `columns(grid)`",
        "contains" | "member" => "write `item in list`",
        "index" => "write `position(list, value)`, or `where(list, value)` for every position",
        "enumerate" => "loop over `keys(list)`, or over `zip(keys(list), list)`",
        "set" => "write `unique(list)`",
        "list" => "write `[item for x in source]`",
        "reversed" => "write `reverse(list)`",
        "combinations" => "write `subsets(list, size)`",
        "bool2int" => "a condition already counts as 1 or 0",
        _ => return None,
    })
}

/// Whether a name is a habit only where an operator should stand, and a likely name for a value elsewhere.
pub fn is_everyday_word(name: &str) -> bool {
    matches!(name, "to" | "step" | "by" | "between" | "where" | "then" | "is" | "div" | "mod")
}
