//! What each tile looks like, worked out from what its piece does.

use super::excerpt;
use crate::base::geometry::{Heading, Headings};
use crate::language::rules::{Behaviour, Expr, Glyphs, Piece, Table, Terms, TileId};
use crate::meaning::Problem;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// The board's background, left blank.
    Floor,
    /// It passes, and is known by its symbol.
    Plain,
    /// It passes on a condition.
    Gate,
    Block,
    Hole,
    /// A diagonal. It is partial unless it reflects everything and does nothing else.
    Mirror {
        rises: bool,
        is_partial: bool,
    },
    /// A bar that lets through what runs along it, and splits or returns what meets its flat side.
    Bar {
        is_upright: bool,
        splits: bool,
    },
    /// Any other table, with the headings into which it turns something.
    Junction(Headings),
    /// A tint, with its number, for a cell that something may stand on.
    Ground(usize),
    /// In a pencil puzzle, a kind or a piece that is called `white` or `black`.
    Pearl {
        is_black: bool,
    },
    /// What a pencil puts on a cell: it fills it in, draws a star, or writes the piece's `shown`.
    Shaded,
    Star,
    Written,
}

impl Form {
    /// The form that a printed character stands for, if it is no letter to be read.
    pub fn of_sign(text: &str) -> Option<Self> {
        match text {
            "#" | "█" | "■" => Some(Self::Shaded),
            "*" | "★" => Some(Self::Star),
            _ => None,
        }
    }
}

pub struct Glyph {
    pub form: Form,
    pub emits: Headings,
    /// Whether the cell's text is written on it.
    pub is_lettered: bool,
    /// Whether standing here is a decision: the piece was placed, paid for or picked.
    pub is_chosen: bool,
    /// What a legend calls it.
    pub label: String,
}

impl Glyph {
    /// Whether it takes a frame to show that it was chosen.
    pub fn is_framed(&self) -> bool {
        self.is_chosen && !matches!(self.form, Form::Shaded | Form::Star | Form::Written | Form::Pearl { .. })
    }

    /// Whether it shows by itself which ways things leave it.
    pub fn has_arrows(&self) -> bool {
        !self.emits.is_empty() || matches!(self.form, Form::Junction(_))
    }
}

/// The glyph of every tile. Until the choices are settled, a cell with options shows its symbol.
pub fn glyphs(problem: &Problem, is_settled: bool) -> Vec<Glyph> {
    let tiles = (0..problem.rules.tiles.len()).map(|tile| tile as TileId);
    let mut glyphs: Vec<Glyph> = tiles.map(|tile| glyph(problem, tile, is_settled)).collect();
    if let Some(floor) = background(problem, &glyphs, Form::Plain) {
        (glyphs[floor].form, glyphs[floor].is_lettered) = (Form::Floor, false);
    }
    if let Some(wall) = background(problem, &glyphs, Form::Block) {
        glyphs[wall].is_lettered = false;
    }
    glyphs
}

fn glyph(problem: &Problem, tile: TileId, is_settled: bool) -> Glyph {
    let Problem { puzzle, rules, .. } = problem;
    let (piece, is_placed) = (rules.piece(tile), rules.tile(tile).placement.is_some());
    let symbol = usize::from(rules.tile(tile).symbol);
    let (options, entry) = (&rules.options[symbol], &puzzle.legend.symbols[symbol]);
    let kind = puzzle.legend.kind_name(entry).unwrap_or("rim");
    let as_written = format!("{} {kind}", excerpt(puzzle.quote(entry.span)));
    if options.len() > 1 && !is_settled {
        let emits = Headings::NONE;
        return Glyph { form: Form::Plain, emits, is_lettered: true, is_chosen: false, label: as_written };
    }

    let form = form(piece, puzzle.compass);
    let has_price = |tile: &TileId| rules.piece(*tile).price != Expr::ZERO;
    // If only some options have a price, those are the decision. Otherwise any but a plain first option is.
    let is_picked = match options.iter().all(has_price) || !options.iter().any(has_price) {
        true => form != Form::Plain || !piece.emits.is_empty() || tile != options[0],
        false => has_price(&tile),
    };
    let is_chosen = is_placed || (options.len() > 1 && is_picked);
    let tells_apart = |name| options.iter().any(|&other| !rules.piece(other).names.contains(name));
    let label = match piece.names.iter().rfind(|name| is_placed || tells_apart(name)) {
        Some(name) if is_chosen => format!("{} on {kind}", puzzle.piece_names[name.0]),
        Some(name) if form != Form::Plain => format!("{as_written}, {}", puzzle.piece_names[name.0]),
        _ => as_written,
    };
    let is_lettered = match form {
        Form::Mirror { .. } | Form::Bar { .. } | Form::Junction(_) => false,
        _ if !piece.emits.is_empty() => match &piece.shown {
            Some(shown) => shown.chars().all(char::is_alphanumeric),
            None => !is_placed && entry.text.text(0).chars().all(char::is_alphanumeric),
        },
        _ => piece.shown.is_some() || !is_placed,
    };
    Glyph { form, emits: piece.emits, is_lettered, is_chosen, label }
}

/// The symbol of a form that needs no letter: the first that is common, and has nothing more to it.
fn background(problem: &Problem, glyphs: &[Glyph], form: Form) -> Option<usize> {
    let (symbols, counts) = (&problem.puzzle.legend.symbols, &problem.board.counts);
    let is_bare = |&symbol: &usize| {
        let (glyph, piece) = (&glyphs[symbol], problem.rules.piece(symbol as TileId));
        let is_alone = symbols.iter().filter(|other| other.span == symbols[symbol].span).count() == 1;
        (glyph.form == form && !glyph.is_chosen && glyph.emits.is_empty())
            && (Terms { before: None, ..piece.terms.clone() }.is_empty() && piece.shown.is_none())
            && (is_alone && matches!(symbols[symbol].text, Glyphs::One(_)))
    };
    let candidates = (1..symbols.len()).filter(is_bare);
    let most = candidates.clone().map(|symbol| counts[symbol]).max()?;
    candidates.into_iter().find(|&symbol| 4 * counts[symbol] >= most)
}

fn form(piece: &Piece, compass: Headings) -> Form {
    let turning = piece.table().and_then(|table| table_form(table, compass));
    turning.unwrap_or(match piece.behaviour {
        Behaviour::Block => Form::Block,
        Behaviour::Absorb => Form::Hole,
        Behaviour::Pass | Behaviour::Table(_) if piece.terms.condition.is_some() => Form::Gate,
        Behaviour::Pass | Behaviour::Table(_) => Form::Plain,
    })
}

/// The headings in which a table may send what arrives in one.
pub fn exits(table: &Table, heading: Heading) -> Headings {
    let branches = table.rows(heading).iter().flat_map(|row| &row.branches);
    let exits = branches.fold(Headings::NONE, |all, branch| all | branch.steps | branch.pivots);
    if exits.is_empty() { Headings::only(heading) } else { exits }
}

fn table_form(table: &Table, compass: Headings) -> Option<Form> {
    let turns = |heading| exits(table, heading).iter().filter(move |&exit| exit != heading);
    let turned: Headings = compass.iter().flat_map(turns).collect();
    // A portal is known by its symbol, which says where it leads.
    if turned.is_empty() || table.branches().any(|branch| branch.goes_far()) {
        return None;
    }
    let sends =
        |wanted: &dyn Fn(Heading) -> Headings| Headings::FOUR.iter().all(|one| exits(table, one) == wanted(one));
    for (rises, flip) in [(true, 1), (false, 3)] {
        let reflected = |heading: Heading| Heading::from_quarter(heading.quarter() ^ flip);
        if compass.iter().all(|heading| turns(heading).all(|exit| exit == reflected(heading))) {
            return Some(Form::Mirror { rises, is_partial: !sends(&|heading| Headings::only(reflected(heading))) });
        }
    }
    for (is_upright, splits) in [(true, true), (true, false), (false, true), (false, false)] {
        let across_bar = |heading: Heading| match (heading.quarter().is_multiple_of(2) == is_upright, splits) {
            (true, _) => Headings::only(heading),
            (false, true) => Headings::only(heading.turned(1)) | Headings::only(heading.turned(3)),
            (false, false) => Headings::only(heading.opposite()),
        };
        if sends(&across_bar) {
            return Some(Form::Bar { is_upright, splits });
        }
    }
    Some(Form::Junction(turned))
}
