//! The stable names of errors and warnings. `docs/errors.md` explains each one.

macro_rules! codes {
    ($($variant:ident = $name:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Code { $($variant,)* }

        impl Code {
            pub fn name(self) -> &'static str {
                match self { $(Code::$variant => $name,)* }
            }
        }
    };
}

codes! {
    UnreadableFile = "unreadable-file",
    UnwritableFile = "unwritable-file",
    Encoding = "encoding",
    TomlSyntax = "toml-syntax",
    UnknownKey = "unknown-key",
    BadValue = "bad-value",
    MissingKey = "missing-key",
    LaterFormat = "later-format",
    UnknownKind = "unknown-kind",
    KindCycle = "kind-cycle",
    OutsideFolder = "outside-folder",
    DuplicateName = "duplicate-name",
    PuzzleShape = "puzzle-shape",
    NothingToRemove = "nothing-to-remove",
    MissingGiven = "missing-given",
    UnusedGiven = "unused-given",
    WrongType = "wrong-type",
    FailedCheck = "failed-check",
    Syntax = "syntax",
    ForeignHabit = "foreign-habit",
    UnknownName = "unknown-name",
    UnknownFunction = "unknown-function",
    ArgumentCount = "argument-count",
    DefinitionCycle = "definition-cycle",
    TooDeep = "too-deep",
    NumberTooLarge = "number-too-large",
    SizeLimit = "size-limit",
    NoSuchItem = "no-such-item",
    Undefined = "undefined",
    NotACondition = "not-a-condition",
    NeedsKnown = "needs-known",
    RepeatedKey = "repeated-key",
    RaggedGrid = "ragged-grid",
    BadStart = "bad-start",
    BadMove = "bad-move",
    BadFollow = "bad-follow",
    BadEstimate = "bad-estimate",
    BadOption = "bad-option",
    BadAnswer = "bad-answer",
    BadImport = "bad-import",
    BadShards = "bad-shards",
    CannotGenerate = "cannot-generate",
    CannotExport = "cannot-export",
    CannotPublish = "cannot-publish",
    Internal = "internal",
    NeverMatches = "never-matches",
    UnusedDefinition = "unused-definition",
    AlwaysTrue = "always-true",
    ListAsRange = "list-as-range",
    EatenBackslash = "eaten-backslash",
    DecimalComma = "decimal-comma",
    PathAsText = "path-as-text",
    SettingAsText = "setting-as-text",
    UnequalChain = "unequal-chain",
    EmptyRange = "empty-range",
    EmptyColumn = "empty-column",
OddCell = "odd-cell",
    ChainedConditions = "chained-conditions",
    AddedLists = "added-lists",
    RuleOnGivens = "rule-on-givens",
}
