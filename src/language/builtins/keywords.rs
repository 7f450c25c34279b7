//! Help for the words that are not expressions: statements, their parts, pieces and moves.

use super::Help;

/// Each row explains the words that open its form. Where a word has several rows, the commonest comes first.
pub const KEYWORDS: &[Help] = &[
    Help::new("puzzle \"TITLE\"", "the title, for lists and pictures"),
    Help::new("input { ITEMS }", "what a grid file holds"),
    Help::new("read NAME, NAME", "reads integers, which become header values"),
    Help::new("read heading NAME", "reads a heading, as it is spelled"),
    Help::new("read list NAME", "reads a line of integers"),
    Help::new("read headings NAME", "reads a list of spelled headings"),
    Help::new("read NAME at SIDES", "reads a field of the rim, with a line for each side"),
    Help::new("grid ROWS by COLS of chars", "reads the board; without a size, up to a blank line"),
    Help::new("of chars", "each character is a cell"),
    Help::new("of words", "each word is a cell"),
    Help::new("filled 'x'", "reads nothing: every cell holds that symbol"),
    Help::new("on one line", "the rows run together"),
    Help::new("layer NAME of words", "reads a field from another grid of the same size"),
    Help::new("points N of 'P' as row, col from 1", "reads N places, and writes the symbol on each"),
    Help::new("from 0", "the points count their rows and columns from 0"),
    Help::new("cases N { ITEMS }", "reads N boards; without N, boards up to the end"),
    Help::new("cases until \"WORDS\" { ITEMS }", "reads boards up to a line with those words"),
    Help::new("comments \"TEXT\"", "a line of input that opens with that text reads as a blank one"),
    Help::new("cells { 'x' KIND: PIECE }", "the legend: each symbol, its kind, and the piece on it"),
    Help::new("rim: PIECE", "what lies around the board: `absorb`, `block` or `wrap`"),
    Help::new("headings 8", "adds the four diagonal headings"),
    Help::new("spell HEADING 'x'", "how a heading is read and printed"),
    Help::new("piece NAME = TRAITS", "a name for a piece"),
    Help::new("emit HEADINGS", "the piece sends light to its neighbours in those headings"),
    Help::new("price N", "what the piece adds to the measure `price`"),
    Help::new("shown 'x'", "how `{board}` draws the piece"),
    Help::new("choose PIECE | PIECE", "each such cell holds one of these pieces, as a choice"),
    Help::new("choose NAME: DOMAIN on CONDITION", "makes a field a choice on every cell that meets the condition"),
    Help::new("rotations of X", "each distinct quarter turn of a piece or a jump"),
    Help::new("place N PIECE on CONDITION", "a choice of N cells for the piece; `any` is any number"),
    Help::new("start at PLACES heading HEADINGS", "where the traveller begins"),
    Help::new("finish at PLACES heading HEADINGS if CONDITION", "the states in which the traveller stops"),
    Help::new("finish after N if CONDITION", "the states in which the moves of things end"),
    Help::new("first PLACES", "the first of those places, in reading order"),
    Help::new("last PLACES", "the last of those places, in reading order"),
    Help::new("any", "after `start at`, one of the places, as a choice; after `place`, any number"),
    Help::new("heading HEADINGS", "the directions of travel that this applies to"),
    Help::new("moves { ROWS }", "how the traveller moves on a piece with no table of its own"),
    Help::new("turn left", "a quarter turn, to the left or the right, and one step"),
    Help::new("pivot left", "a quarter turn, to the left or the right, and no step"),
    Help::new("jump (ROWS, COLS)", "a move that far down and right, over whatever lies between"),
    Help::new("jump to PLACES", "a move to each of those cells but this one"),
    Help::new("from PLACES", "the moves are made as if from each of those cells but this one"),
    Help::new("if CONDITION", "the move is made only if the condition holds"),
    Help::new("cost N", "what the move adds to `distance`"),
    Help::new("before N", "the route's cost, with this move, must stay below N"),
    Help::new("then REGISTER = E", "how the move changes a register; also `+=` and `-=`"),
    Help::new("register NAME: LOW..HIGH", "a number that is remembered from move to move"),
    Help::new("set of LOW..HIGH", "the register holds any number of those values"),
    Help::new("thing NAMES = TRAITS", "solid things that actions move, at most one on a cell"),
    Help::new("mark NAMES", "marks, which share a cell with other marks and with a thing"),
    Help::new("holds NAME[VALUE]", "what is on the cell in the first state"),
    Help::new("joined NAME", "one rigid thing, of the cells with this symbol that share sides"),
    Help::new("action NAME heading HEADINGS: STEP", "one kind of move, as rules `PATTERN -> PATTERN`"),
    Help::new("every RULES", "applies all the matches of the rules at once"),
    Help::new("repeat N STEP", "does the step N times; without N, until nothing changes"),
    Help::new("follow HEADINGS", "the moves take these headings in rotation, or those of a list once each"),
    Help::new("require CONDITION", "a condition that every solution meets, for every goal"),
    Help::new("expect CONDITION else \"MESSAGE\"", "which boards have a meaning; the others are refused"),
    Help::new("limit CONDITION", "what the judge promises of its inputs; `run` ignores it"),
    Help::new("goal NAME: QUESTION", "something to answer and print"),
    Help::new("with STATEMENTS", "definitions, choices, a start or a finish for this goal alone"),
    Help::new("minimize N", "the least N of any solution"),
    Help::new("maximize N", "the greatest N of any solution"),
    Help::new("count solutions", "how many solutions there are"),
    Help::new("find", "one solution"),
    Help::new("find all", "every solution"),
    Help::new("where CONDITION", "a condition that this goal's solutions meet"),
    Help::new("prints \"TEMPLATE\"", "how the answer is printed, with expressions in `{holes}`"),
    Help::new("else", "the alternative: for an `if` that fails, moves that cannot be made, or a goal with no answer"),
    Help::new("and", "whether both conditions hold"),
    Help::new("or", "whether at least one of two conditions holds"),
    Help::new("not C", "whether the condition fails"),
    Help::new("in LOW..HIGH", "whether a number is in the range, ends included, or in a set register"),
    Help::new("until STOP", "the line ends after the first cell that meets STOP"),
];

pub const PIECES: &[Help] = &[
    Help::new("pass", "light goes straight on, and the traveller follows `moves`"),
    Help::new("block", "cannot be entered"),
    Help::new("absorb", "is entered and never left"),
    Help::new("slash", "the mirror `{ right <-> up; left <-> down }`"),
    Help::new("backslash", "the mirror `{ right <-> down; left <-> up }`"),
    Help::new("wrap", "for the rim alone: joins each edge of the board to its opposite"),
];

/// What may follow `choose NAME:`, besides a range.
pub const DOMAINS: &[Help] = &[
    Help::new("link", "yes or no for each two cells that share a side"),
    Help::new("part", "a division into connected parts"),
];

/// The moves that go in no direction.
pub const MOVES: &[Help] =
    &[Help::new("stay", "a move to the same cell"), Help::new("absorb", "goes nowhere, for good")];

/// What follows `read NAME at`.
pub const SIDES: &[Help] = &[
    Help::new("top", "the rim above the board, read rightwards"),
    Help::new("bottom", "the rim below the board, read rightwards"),
    Help::new("left", "the rim to the left of the board, read downwards"),
    Help::new("right", "the rim to the right of the board, read downwards"),
];

/// What may stand in a list of headings, besides their names.
pub const DIRECTIONS: &[Help] = &[
    Help::new("all", "every heading"),
    Help::new("straight", "the way that this cell was reached"),
    Help::new("back", "against the way that this cell was reached"),
    Help::new("inward", "from the rim, towards the board"),
];

/// What a hole of a goal's template may hold, besides an expression.
pub const HOLES: &[Help] = &[
    Help::new("answer", "the goal's answer"),
    Help::new("board", "the solution, drawn; `{board: E}` draws E for each cell"),
];
