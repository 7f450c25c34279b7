//! Checking pieces, and numbering the tiles that they make.

use super::legend::too_many_tiles;
use super::names::{Binding, PREDEFINED};
use super::site::Site;
use super::{Checker, every};
use crate::base::error::{Diagnostic, Span};
use crate::base::geometry::{Heading, Headings};
use crate::base::limits::MAX_TILES;
use crate::language::rules::{Behaviour, Expr, Held, NameId, Origin, Piece, Table, Terms, Tile, TileId, Type, Value};
use crate::language::syntax::tree::{Expression, ExpressionKind, LegendLine, PieceOption, Trait, TraitKind, Word};

const PASS: NameId = NameId(0);
const BLOCK: NameId = NameId::BLOCK;
const ABSORB: NameId = NameId(2);
const SLASH: NameId = NameId(3);
const BACKSLASH: NameId = NameId(4);

/// The traits of a piece so far.
#[derive(Default)]
struct PieceDraft {
    behaviour: Option<Behaviour>,
    emits: Option<Headings>,
    price: Option<Expr>,
    shown: Option<String>,
    holds: Vec<Held>,
    terms: Terms,
    names: Vec<NameId>,
}

impl PieceDraft {
    fn finish(mut self, span: Span) -> Piece {
        let behaviour = self.behaviour.unwrap_or_else(|| {
            self.names.push(PASS);
            Behaviour::Pass
        });
        self.names.sort_unstable();
        let (emits, price) = (self.emits.unwrap_or_default(), self.price.unwrap_or(Expr::ZERO));
        Piece {
            behaviour,
            emits,
            price,
            shown: self.shown,
            holds: self.holds,
            terms: self.terms,
            names: self.names,
            origin: Origin(span),
        }
    }
}

/// A mirror. With up, right, down and left as 0 to 3, an exclusive-or with 1 is `slash`, and with 3 `backslash`.
fn mirror(flip: usize, span: Span) -> Behaviour {
    let exit =
        |heading: Heading| Headings::FOUR.contains(heading).then(|| Heading::from_quarter(heading.quarter() ^ flip));
    Behaviour::Table(Box::new(Table::from_fn(Origin(span), exit)))
}

/// A piece after a quarter turn clockwise. It keeps its names, except that the two mirrors swap.
fn turned(piece: &Piece) -> Piece {
    let mut turned = Piece { emits: piece.emits.turned(1), ..piece.clone() };
    if let Some(table) = piece.table() {
        turned.behaviour = Behaviour::Table(Box::new(table.turned()));
    }
    for held in &mut turned.holds {
        if let Some(Expr::Constant(Value::Heading(heading))) = &mut held.value {
            *heading = heading.turned(1);
        }
    }
    for name in &mut turned.names {
        *name = match *name {
            SLASH => BACKSLASH,
            BACKSLASH => SLASH,
            other => other,
        };
    }
    turned
}

/// The pieces and the tiles of one goal.
#[derive(Default)]
pub struct Tiles {
    pub pieces: Vec<Piece>,
    pub tiles: Vec<Tile>,
    pub options: Vec<Vec<TileId>>,
}

impl Tiles {
    /// The indices of these pieces. Equal pieces share one.
    pub fn intern(&mut self, pieces: Vec<Piece>) -> Vec<usize> {
        let index = |piece| {
            self.pieces.iter().position(|known| *known == piece).unwrap_or_else(|| {
                self.pieces.push(piece);
                self.pieces.len() - 1
            })
        };
        pieces.into_iter().map(index).collect()
    }
}

impl<'t> Checker<'t> {
    /// The tiles that the legend gives: first each symbol's first option, then the other options.
    pub(super) fn legend_tiles(&mut self) -> Option<Tiles> {
        let mut tiles = Tiles::default();
        let mut offered: Vec<Option<Vec<usize>>> = Vec::new();
        for symbol in 0..self.entries.len() {
            // The symbols of one entry come together, and share its pieces.
            let pieces = match (self.entries[symbol], offered.last()) {
                (Some(entry), Some(same)) if self.entries[symbol - 1].is_some_and(|last| std::ptr::eq(last, entry)) => {
                    same.clone()
                }
                (entry, _) => self.entry(entry).map(|pieces| tiles.intern(pieces)),
            };
            offered.push(pieces);
        }
        let offered: Vec<Vec<usize>> = offered.into_iter().collect::<Option<_>>()?;
        for (symbol, pieces) in offered.iter().enumerate() {
            let first = self.add_tiles(&mut tiles, symbol, &pieces[..1], None)?;
            tiles.options.push(first);
        }
        for (symbol, pieces) in offered.iter().enumerate() {
            let others = self.add_tiles(&mut tiles, symbol, &pieces[1..], None)?;
            tiles.options[symbol].extend(others);
            let names = pieces.iter().flat_map(|&piece| &tiles.pieces[piece].names);
            let some_option_lacks = |name| pieces.iter().any(|&piece| !tiles.pieces[piece].names.contains(name));
            self.chosen_names.extend(names.filter(|name| some_option_lacks(*name)));
        }
        Some(tiles)
    }

    pub(super) fn add_tiles(
        &mut self,
        tiles: &mut Tiles,
        symbol: usize,
        pieces: &[usize],
        placement: Option<usize>,
    ) -> Option<Vec<TileId>> {
        let add = |&piece: &usize| {
            if tiles.tiles.len() > MAX_TILES {
                return self.fail(too_many_tiles(tiles.pieces[piece].origin.0));
            }
            tiles.tiles.push(Tile { symbol: symbol as TileId, piece, placement });
            Some((tiles.tiles.len() - 1) as TileId)
        };
        pieces.iter().map(add).collect()
    }

    /// The pieces that an entry offers. The rim's may be left out.
    fn entry(&mut self, entry: Option<&'t LegendLine>) -> Option<Vec<Piece>> {
        let rim = |behaviour| {
            let names = if behaviour == Behaviour::Block { vec![BLOCK] } else { Vec::new() };
            let draft = PieceDraft { behaviour: Some(behaviour), names, ..PieceDraft::default() };
            vec![draft.finish(entry.map_or(Span::default(), |entry| entry.span))]
        };
        let Some(entry) = entry else {
            return Some(rim(if self.inventory.has_actions { Behaviour::Block } else { Behaviour::Absorb }));
        };
        if entry.symbols.is_empty() {
            let traits = entry.options.iter().flat_map(|option| &option.traits);
            return match &traits.map(|one| &one.kind).collect::<Vec<_>>()[..] {
                [TraitKind::Named(name)] if name.text == "block" => Some(rim(Behaviour::Block)),
                [TraitKind::Named(name)] if name.text == "absorb" => Some(rim(Behaviour::Absorb)),
                [TraitKind::Named(name)] if name.text == "wrap" => {
                    self.wraps = true;
                    Some(rim(Behaviour::Absorb))
                }
                _ => {
                    let error = Diagnostic::error("the rim blocks, absorbs or wraps")
                        .label(entry.span, "it can do nothing else");
                    self.fail(error.hint("write `rim: block` or `rim: wrap`, or leave the entry out"))
                }
            };
        }
        let pieces = self.options(&entry.options)?;
        let second = entry.options.iter().enumerate().find(|(at, option)| *at > 0 || option.rotations);
        if let Some((_, option)) = second.filter(|_| !entry.chooses) {
            let error = Diagnostic::error("options need `choose`").label(option.span, "this offers another piece");
            return self.fail(error.hint(format!("write `{}: choose ...`", entry.kind.text)));
        }
        Some(pieces)
    }

    /// The distinct pieces that some options stand for, as written.
    pub(super) fn options(&mut self, options: &'t [PieceOption]) -> Option<Vec<Piece>> {
        if let Some(option) = options.get(MAX_TILES) {
            return self.fail(too_many_tiles(option.span));
        }
        let written = every(options.iter().map(|option| self.piece(&option.traits, option.span)))?;
        let mut pieces = Vec::new();
        for (option, piece) in options.iter().zip(written) {
            let turns = std::iter::successors(Some(piece), |piece| option.rotations.then(|| turned(piece)));
            for piece in turns.take(4) {
                if !pieces.contains(&piece) {
                    pieces.push(piece);
                }
            }
        }
        Some(pieces)
    }

    pub(super) fn piece(&mut self, traits: &'t [Trait], span: Span) -> Option<Piece> {
        let mut draft = PieceDraft::default();
        self.add_traits(&mut draft, traits)?;
        self.check_ground(draft.finish(span))
    }

    fn add_traits(&mut self, draft: &mut PieceDraft, traits: &'t [Trait]) -> Option<()> {
        traits.iter().map(|one| self.add_trait(draft, one)).fold(Some(()), Option::and)
    }

    fn add_trait(&mut self, draft: &mut PieceDraft, one: &'t Trait) -> Option<()> {
        self.spend(1, one.span)?;
        let (what, is_repeated) = match &one.kind {
            TraitKind::Named(name) => return self.add_named(draft, name),
            TraitKind::Table(rows) => {
                let table = self.table(rows)?;
                self.refuse_sight_in(&table)?;
                return self.add_behaviour(draft, Behaviour::Table(Box::new(table)), one.span);
            }
            TraitKind::Emit(headings) => {
                self.measures.emitter.get_or_insert(one.span);
                ("`emit`", draft.emits.replace(self.headings(headings)?).is_some())
            }
            TraitKind::Price(price) => {
                self.measures.priced.get_or_insert(one.span);
                ("`price`", draft.price.replace(self.typed(price, Type::Number, Site::PRICE)?).is_some())
            }
            TraitKind::Shown(symbol) => {
                self.spend_on_text(&symbol.text, symbol.span)?;
                ("`shown`", draft.shown.replace(symbol.text.clone()).is_some())
            }
            // The spec's own piece called `holds`, and then other pieces.
            TraitKind::Holds(held) if self.is_piece("holds") && self.inventory.declared.is_empty() => {
                self.add_named(draft, &Word { text: "holds".to_owned(), span: one.span })?;
                return held.iter().try_for_each(|piece| self.add_named(draft, &piece.name));
            }
            TraitKind::Holds(held) => return self.add_holds(&mut draft.holds, held),
            // A spec's own piece called `before` wins, and the word after it is then another piece.
            TraitKind::Before(Expression { kind: ExpressionKind::Name(next), span }) if self.is_piece("before") => {
                let own =
                    Word { text: "before".into(), span: (one.span.start..one.span.start + "before".len()).into() };
                return self
                    .add_named(draft, &own)
                    .and(self.add_named(draft, &Word { text: next.clone(), span: *span }));
            }
            TraitKind::If(_) | TraitKind::Cost(_) | TraitKind::Before(_) | TraitKind::Then(_) => {
                return self.add_term(&mut draft.terms, one, Site::ENTERING);
            }
        };
        if is_repeated { self.repeated_trait(what, one.span) } else { Some(()) }
    }

    fn add_named(&mut self, draft: &mut PieceDraft, name: &Word) -> Option<()> {
        let (id, behaviour) = match name.text.as_str() {
            "pass" => (PASS, Behaviour::Pass),
            "block" => (BLOCK, Behaviour::Block),
            "absorb" => (ABSORB, Behaviour::Absorb),
            "slash" => (SLASH, mirror(1, name.span)),
            "backslash" => (BACKSLASH, mirror(3, name.span)),
            other => {
                if let Some((declared, Binding::Piece(id, traits))) = self.look_up(other) {
                    draft.names.push(id);
                    return self.expand(other, declared, name.span, |checker| checker.add_traits(draft, traits));
                }
                return self.unknown_piece(name);
            }
        };
        draft.names.push(id);
        self.add_behaviour(draft, behaviour, name.span)
    }

    fn unknown_piece(&mut self, Word { text: name, span }: &Word) -> Option<()> {
        const TRAITS: [&str; 7] = ["choose", "emit", "price", "shown", "cost", "then", "rotations"];
        let mut known = self.names_where(|binding| matches!(binding, Binding::Piece(..)));
        known.extend(PREDEFINED.iter().chain(&TRAITS));
        let hint = match self.what_is(name) {
            Some("a heading" | "a move") => format!("a move stands in a table, as in `{{ {name} }}`"),
            Some("a thing") => format!("a thing stands on the ground: write `holds {name}`"),
            Some(_) => "write a piece, such as `block`, or declare one under another name".to_owned(),
            None => format!("declare it, as in `piece {name} = block`"),
        };
        self.unknown("piece", name, *span, &known, &hint)
    }

    fn add_behaviour(&mut self, draft: &mut PieceDraft, behaviour: Behaviour, span: Span) -> Option<()> {
        if draft.behaviour.replace(behaviour).is_none() {
            return Some(());
        }
        let error = Diagnostic::error("a piece passes, blocks, absorbs or has a table, and only one of these");
        self.fail(error.label(span, "this is a second one").hint("to offer both, write `choose A | B`"))
    }
}
