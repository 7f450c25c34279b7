//! Painting a board at random. What each symbol is good for is read from the rules.

use fastrand::Rng;

use super::terrain::{Terrain, walls, winding_path};
use crate::answers::toolkit::case::{Case, CellSymbol, ground, is_point, is_solid, points};
use crate::answers::toolkit::glyph::any_member;
use crate::base::error::{Diagnostic, Result};
use crate::language::rules::{Atom, End, Expr, Glyphs, KindId, Layout, Legend, Places, Puzzle, TileId};

#[derive(Clone, Copy, PartialEq, Eq)]
enum SymbolRole {
    /// Of the kind that an empty cell holds.
    Ground,
    Wall,
    /// A route starts or finishes here, so a board needs one, and is dull with many.
    Landmark(End),
    Feature,
}

/// With this many symbols of the ground's kind, their order is likely to mean something.
const SLOPE_SYMBOLS: usize = 5;
/// How many members of a wide symbol are tried on a cell.
const MEMBERS: u32 = 32;

struct Paint {
    symbol: TileId,
    kind: usize,
    /// Its place among the symbols of its kind.
    rank: usize,
    role: SymbolRole,
    /// The weight that was asked for.
    weight: f64,
}

/// The symbols that the rows of a grid may hold. There are none if it is `filled`.
pub struct Palette {
    paints: Vec<Paint>,
    is_mixed: bool,
    pub ground: CellSymbol,
}

/// Symbols to draw from, each with the sum of the weights up to its own.
pub struct Urn(Vec<(TileId, f64)>);

impl Urn {
    pub fn draw(&self, legend: &Legend, rng: &mut Rng) -> Option<CellSymbol> {
        let point = rng.f64() * self.0.last()?.1;
        let (symbol, _) = self.0[self.0.partition_point(|(_, sum)| *sum <= point).min(self.0.len() - 1)];
        Some(any_member(legend, symbol, rng))
    }
}

impl Palette {
    pub fn new(puzzle: &Puzzle, mix: &[(String, f64)]) -> Result<Self> {
        let (legend, ground) = (&puzzle.legend, ground(puzzle));
        let mut paints: Vec<Paint> = Vec::new();
        for (symbol, about) in legend.cell_symbols() {
            let is_listed = about.text.count() == 1 && is_point(&puzzle.format, (symbol, 0));
            let Some(kind) = about.kind.filter(|_| puzzle.format.reads_rows() && !is_listed) else {
                continue;
            };
            let role = match kind {
                _ if about.kind == legend.symbols[usize::from(ground.0)].kind => SymbolRole::Ground,
                _ if let Some(end) = marked_end(puzzle, kind) => SymbolRole::Landmark(end),
                _ if is_solid(puzzle, symbol) => SymbolRole::Wall,
                _ => SymbolRole::Feature,
            };
            let rank = paints.iter().filter(|paint| paint.kind == kind.0).count();
            paints.push(Paint { symbol, kind: kind.0, rank, role, weight: 0.0 });
        }
        for (name, weight) in mix {
            let symbol = legend.find(name).map(|(symbol, _)| symbol).filter(|_| !legend.kinds.contains(name));
            let is_named = |paint: &&mut Paint| Some(paint.symbol) == symbol || legend.kinds[paint.kind] == *name;
            let named: Vec<&mut Paint> = paints.iter_mut().filter(is_named).collect();
            let share = weight / named.len() as f64;
            if named.is_empty() {
                return Err(unknown_paint(puzzle, name).into());
            }
            named.into_iter().for_each(|paint| paint.weight = share);
        }
        if !mix.is_empty() && paints.iter().all(|paint| paint.weight == 0.0) {
            return Err(Diagnostic::error("every weight in the mix is 0").hint("give some kind a weight").into());
        }
        Ok(Self { paints, is_mixed: !mix.is_empty(), ground })
    }

    fn with_role(&self, role: SymbolRole) -> Vec<&Paint> {
        self.paints.iter().filter(|paint| paint.role == role).collect()
    }

    /// By paint, its weight on one board.
    fn weights(&self, kinds: usize, rng: &mut Rng) -> Vec<f64> {
        if self.is_mixed {
            return self.paints.iter().map(|paint| paint.weight).collect();
        }
        // Half of the boards use only the first symbols of each kind, so that those which belong together meet.
        let ranks = if rng.bool() { usize::MAX } else { rng.usize(2..=5) };
        let of_kinds: Vec<f64> = (0..kinds).map(|_| 0.05 + rng.f64() * rng.f64()).collect();
        let peers =
            |paint: &Paint| self.paints.iter().filter(|peer| peer.kind == paint.kind && peer.rank < ranks).count();
        let mut weigh = |paint: &Paint| match paint.rank < ranks && !matches!(paint.role, SymbolRole::Landmark(_)) {
            true => of_kinds[paint.kind] * (0.5 + rng.f64()) / peers(paint) as f64,
            false => 0.0,
        };
        let weights: Vec<f64> = self.paints.iter().map(&mut weigh).collect();
        let total = |is_ground| -> f64 {
            let alike =
                self.paints.iter().zip(&weights).filter(|(paint, _)| (paint.role == SymbolRole::Ground) == is_ground);
            alike.map(|(_, weight)| weight).sum::<f64>().max(f64::MIN_POSITIVE)
        };
        let density = 0.05 + 0.65 * rng.f64().min(0.25 + rng.f64());
        let scales = [density / total(false), (1.0 - density) / total(true)];
        let scale = |(paint, weight): (&Paint, &f64)| weight * scales[usize::from(paint.role == SymbolRole::Ground)];
        self.paints.iter().zip(&weights).map(scale).collect()
    }

    fn urn(&self, weights: &[f64], takes: impl Fn(SymbolRole) -> bool) -> Urn {
        let taken = self.paints.iter().zip(weights).filter(|(paint, weight)| takes(paint.role) && **weight > 0.0);
        let sums = taken.scan(0.0, |sum, (paint, weight)| {
            *sum += weight;
            Some((paint.symbol, *sum))
        });
        Urn(sums.collect())
    }

    /// Symbols for changing a board: those of the mix, or else any, with the ground as likely as the rest.
    pub fn changes(&self) -> Urn {
        let grounds = self.with_role(SymbolRole::Ground).len() as f64;
        let weigh = |paint: &Paint| match paint.role {
            _ if self.is_mixed => paint.weight,
            SymbolRole::Ground => 1.0 / grounds,
            _ => 1.0 / self.paints.len() as f64,
        };
        self.urn(&self.paints.iter().map(weigh).collect::<Vec<_>>(), |_| true)
    }

    /// Everything that a cell may hold, in random order. A wide symbol gives its first members and a few more.
    pub fn glyphs(&self, puzzle: &Puzzle, rng: &mut Rng) -> Vec<CellSymbol> {
        self.glyphs_up_to(MEMBERS, puzzle, rng)
    }

    /// [`Palette::glyphs`], with this many of the first members.
    pub fn glyphs_up_to(&self, first: u32, puzzle: &Puzzle, rng: &mut Rng) -> Vec<CellSymbol> {
        let mut glyphs: Vec<CellSymbol> = points(&puzzle.format).map(|(_, glyph)| glyph).collect();
        if let Layout::Filled(symbol, offset) = puzzle.format.layout() {
            glyphs.push((symbol, offset));
        }
        for &Paint { symbol, .. } in &self.paints {
            let text = &puzzle.legend.symbols[usize::from(symbol)].text;
            let (count, is_wide) = (text.count(), !matches!(text, Glyphs::One(_)));
            glyphs.extend((0..first).take_while(|&offset| u64::from(offset) < count).map(|offset| (symbol, offset)));
            glyphs.extend((0..MEMBERS).take_while(|_| is_wide).map(|_| any_member(&puzzle.legend, symbol, rng)));
        }
        rng.shuffle(&mut glyphs);
        glyphs
    }
}

fn unknown_paint(puzzle: &Puzzle, name: &str) -> Diagnostic {
    let kinds = &puzzle.legend.kinds;
    Diagnostic::error(format!("the rows of a grid hold no kind or symbol called `{name}`"))
        .hint(format!("the kinds are: {}", kinds.join(", ")))
        .suggest(name, kinds.iter().map(String::as_str))
}

/// The end of a route that lies on cells of a kind, if one does.
fn marked_end(puzzle: &Puzzle, kind: KindId) -> Option<End> {
    let names_kind = |places: &Places| match places {
        Places::Matching(_, condition) => condition.conjuncts().contains(&&Expr::Atom(Atom::Kind(kind))),
        Places::At(_) => false,
    };
    puzzle.goals.iter().find_map(|goal| match (&goal.rules.start, &goal.rules.finish) {
        (Some(start), _) if start.places.iter().any(names_kind) => Some(End::Start),
        (_, Some(finish)) if finish.places.iter().any(names_kind) => Some(End::Finish),
        _ => None,
    })
}

impl Palette {
    /// Gives a blank case its cells: the terrain, then its landmarks and its points.
    pub fn paint(&self, puzzle: &Puzzle, case: &mut Case, number: usize, terrain: Option<Terrain>, rng: &mut Rng) {
        let (legend, weights) = (&puzzle.legend, self.weights(puzzle.legend.kinds.len(), rng));
        let terrain = terrain.unwrap_or_else(|| self.any_terrain(rng));
        let (walls, is_walled) = match terrain {
            Terrain::Scatter | Terrain::Slope => (vec![false; case.shape.cell_count()], false),
            Terrain::Maze => (walls(case.shape, 1, rng), true),
            Terrain::Rooms => (walls(case.shape, rng.usize(4..=8), rng), true),
        };
        let masonry = if self.with_role(SymbolRole::Wall).is_empty() { SymbolRole::Feature } else { SymbolRole::Wall };
        let solid = self.urn(&weights, |role| role == masonry);
        let open = self.urn(&weights, |role| role != SymbolRole::Wall || !is_walled);
        let mut draw = |is_wall| {
            let wall = if is_wall { solid.draw(legend, rng) } else { None };
            wall.or_else(|| open.draw(legend, rng)).unwrap_or(self.ground)
        };
        case.cells = walls.iter().map(|&is_wall| draw(is_wall)).collect();

        let mut sites = winding_path(case.shape, rng);
        if terrain == Terrain::Slope {
            self.raise(legend, case, &sites, rng);
        } else {
            sites.retain(|&cell| !walls[cell]);
            rng.shuffle(&mut sites);
        }
        let listed = points(&puzzle.format).map(|(count, glyph)| vec![glyph; case.amount(count, number).unwrap_or(0)]);
        let starts: Vec<CellSymbol> = listed.flatten().chain(self.landmarks(legend, End::Start, rng)).collect();
        let finishes = sites.iter().rev().zip(self.landmarks(legend, End::Finish, rng));
        finishes.chain(sites.iter().zip(starts)).for_each(|(&cell, glyph)| case.cells[cell] = glyph);
    }

    fn any_terrain(&self, rng: &mut Rng) -> Terrain {
        let has_heights = self.with_role(SymbolRole::Ground).len() >= SLOPE_SYMBOLS;
        match rng.u8(..4) {
            _ if self.is_mixed => Terrain::Scatter,
            0 => Terrain::Maze,
            1 => Terrain::Rooms,
            2 if has_heights => Terrain::Slope,
            _ => Terrain::Scatter,
        }
    }

    /// Lays the symbols of the ground in order along a path, sparing a few cells.
    fn raise(&self, legend: &Legend, case: &mut Case, path: &[usize], rng: &mut Rng) {
        let (grounds, spared) = (self.with_role(SymbolRole::Ground), rng.f64() * rng.f64() * 0.2);
        for (step, &cell) in path.iter().enumerate() {
            let height = (step * grounds.len()) as f64 / path.len() as f64;
            if let Some(paint) = grounds.get(height as usize).filter(|_| rng.f64() >= spared) {
                let members = legend.symbols[usize::from(paint.symbol)].text.count();
                case.cells[cell] = (paint.symbol, ((height - height.floor()) * members as f64) as u32);
            }
        }
    }

    /// One, or at times two, of each kind that marks an end of a route and is not in the mix.
    fn landmarks(&self, legend: &Legend, end: End, rng: &mut Rng) -> Vec<CellSymbol> {
        let mut glyphs = Vec::new();
        for kind in self.with_role(SymbolRole::Landmark(end)).chunk_by(|one, other| one.kind == other.kind) {
            if kind.iter().all(|paint| paint.weight == 0.0) {
                let count = if rng.u8(..4) == 0 { 2 } else { 1 };
                glyphs.extend((0..count).map(|_| any_member(legend, kind[rng.usize(..kind.len())].symbol, rng)));
            }
        }
        glyphs
    }
}
