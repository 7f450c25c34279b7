//! The sizes past which a spec or an input is refused. `docs/limits.md` lists them for users.

/// Bytes in a spec.
pub const MAX_SPEC_BYTES: usize = 1 << 18;
/// Brackets and braces open at once, and definitions or pieces that refer to one another in a chain.
pub const MAX_NESTING: usize = 64;
/// Operators above one another in an expression, with its definitions written out.
pub const MAX_EXPRESSION_DEPTH: usize = 256;
/// Parts in all of a spec's expressions and tables, with definitions and pieces written out.
pub const MAX_SPEC_PARTS: usize = 500_000;
/// Goals in a spec.
pub const MAX_GOALS: usize = 256;
/// Pairs of a symbol and a piece that may stand on it. A large range counts as one symbol.
pub const MAX_TILES: usize = 254;
/// `place` statements of one goal that place the same piece.
pub const MAX_SHARED_PLACEMENTS: usize = 6;
/// Jumps in one list of moves. `rotations of` a jump counts as four.
pub const MAX_JUMPS: usize = 4096;
/// Values of one integer register.
pub const MAX_REGISTER_VALUES: u64 = 1 << 32;
/// Bits in all registers together. A set takes one for each possible member.
pub const MAX_REGISTER_BITS: u32 = 64;
/// Things and marks that a spec declares.
pub const MAX_THINGS: usize = 64;
/// Fields that a spec reads, and apart from those, fields that one goal chooses.
pub const MAX_FIELDS: usize = 64;
/// Rules in all of a spec's actions.
pub const MAX_REWRITES: usize = 1024;
/// Terms on one side of a rule.
pub const MAX_PATTERN_TERMS: usize = 64;
/// Matches that one move of things chooses, one after another.
pub const MAX_CHOSEN_MATCHES: usize = 1024;
/// Moves of a route of things that is printed or played.
pub const MAX_ROUTE_MOVES: usize = 1 << 22;
/// Cells on a board.
pub const MAX_CELLS: usize = 1 << 27;
/// Rows on a board. Each takes far longer to read than a cell, and an endless input must end soon.
pub const MAX_ROWS: usize = 1 << 25;
/// Bytes in one line of input.
pub const MAX_LINE_BYTES: usize = 2 * MAX_CELLS + 2;
/// Items in one list of an input, and in all the lists at the sides of one board.
pub const MAX_LIST_ITEMS: usize = 1 << 24;
/// Blank lines in a row.
pub const MAX_BLANK_LINES: usize = 1 << 20;
/// States of the traveller that are stored one by one.
pub const MAX_STATES: usize = 1 << 28;
/// The memory limit in bytes, unless another is given: 4 GiB, or half the address space if that is less.
pub const DEFAULT_MEMORY_LIMIT: usize = if usize::BITS > 32 { (4_u64 << 30) as usize } else { 2 << 30 };
