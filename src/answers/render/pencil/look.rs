//! How the tiles of a pencil puzzle look in print.

use crate::answers::render::glyph::{Form, Glyph};
use crate::language::rules::{Glyphs, KindId, Symbol, TileId};
use crate::meaning::Problem;

/// Gives the tiles their printed forms, and says by symbol which are clues to be written.
/// With a loop, what is chosen is only its inside.
pub fn restyle(problem: &Problem, glyphs: &mut [Glyph], is_settled: bool, has_loop: bool) -> Vec<bool> {
    let Problem { puzzle, rules, .. } = problem;
    let blank = blank_kind(problem, glyphs);
    let mut is_clue = vec![false; puzzle.legend.symbols.len()];
    for (tile, glyph) in glyphs.iter_mut().enumerate().skip(1) {
        let id = usize::from(rules.tile(tile as TileId).symbol);
        let (symbol, has_options) = (&puzzle.legend.symbols[id], rules.options[id].len() > 1);
        let kind = puzzle.legend.kind_name(symbol).unwrap_or_default();
        let name = rules.piece(tile as TileId).names.last().map(|name| &puzzle.piece_names[name.0]);
        let stone = name.and_then(|name| pearl(name));
        if matches!(glyph.form, Form::Floor | Form::Plain) && glyph.emits.is_empty() {
            let is_word = matches!(&symbol.text, Glyphs::One(text) if text.parse::<i64>().is_err());
            let clue = pearl(kind).or(stone).filter(|_| is_word && !has_options).unwrap_or(Form::Plain);
            glyph.form = if symbol.kind == blank { Form::Floor } else { clue };
            glyph.is_lettered = glyph.form == Form::Plain;
        }
        glyph.is_lettered &= !(glyph.form == Form::Block && is_punctuation(symbol));
        if tile == id {
            is_clue[id] = symbol.kind != blank && (glyph.is_lettered || has_options);
        }
        if let Some(form) = chosen_form(problem, tile as TileId, glyph).filter(|_| is_settled) {
            glyph.label = name.unwrap_or(&glyph.label).clone();
            glyph.form =
                if has_loop { Form::Ground(2) } else { stone.filter(|_| form != Form::Shaded).unwrap_or(form) };
            (glyph.is_chosen, glyph.is_lettered) = (!has_loop, glyph.form == Form::Written);
        } else if matches!(glyph.form, Form::Floor | Form::Plain) && glyph.emits.is_empty() {
            glyph.is_chosen = false;
        }
    }
    is_clue
}

fn pearl(name: &str) -> Option<Form> {
    matches!(name, "white" | "black").then(|| Form::Pearl { is_black: name == "black" })
}

fn is_punctuation(symbol: &Symbol) -> bool {
    matches!(&symbol.text, Glyphs::One(text) if !text.chars().any(char::is_alphanumeric))
}

/// The kind of the cells that are printed empty: the first common one that is written as punctuation, or else as 0.
fn blank_kind(problem: &Problem, glyphs: &[Glyph]) -> Option<KindId> {
    let legend = &problem.puzzle.legend;
    let members = |kind| legend.cell_symbols().filter(move |(_, symbol)| symbol.kind == Some(kind));
    let is_open = |id: TileId| {
        let has_options = problem.rules.options[usize::from(id)].len() > 1;
        has_options || matches!(glyphs[usize::from(id)].form, Form::Floor | Form::Plain)
    };
    let is_blank = |(id, symbol): (TileId, &Symbol)| {
        is_open(id) && (is_punctuation(symbol) || matches!(&symbol.text, Glyphs::One(text) if text == "0"))
    };
    let mut kinds: Vec<_> = (0..legend.kinds.len()).map(KindId).filter(|&kind| members(kind).all(is_blank)).collect();
    let has_punctuation = |kind: &KindId| members(*kind).any(|(_, symbol)| is_punctuation(symbol));
    if kinds.iter().any(has_punctuation) {
        kinds.retain(has_punctuation);
    }
    let count = |kind| members(kind).map(|(id, _)| problem.board.counts[usize::from(id)]).sum::<usize>();
    let most = kinds.iter().copied().map(count).max()?;
    kinds.into_iter().find(|&kind| 4 * count(kind) >= most)
}

/// The mark that a solver's pencil would make for a tile, unless it is no choice, or its table gives it a look.
fn chosen_form(problem: &Problem, tile: TileId, glyph: &Glyph) -> Option<Form> {
    let rules = problem.rules;
    let options = &rules.options[usize::from(rules.tile(tile).symbol)];
    let stands_out = |tile| rules.piece(tile).shown.is_some() || rules.piece(tile).blocks();
    let is_picked = options.len() > 1 && (stands_out(tile) || tile != options[0] && !stands_out(options[0]));
    let is_still = matches!(glyph.form, Form::Floor | Form::Plain | Form::Block | Form::Pearl { .. });
    let form = match rules.piece(tile).shown.as_deref() {
        Some(shown) => Form::of_sign(shown).unwrap_or(Form::Written),
        None if rules.piece(tile).blocks() => Form::Shaded,
        None => Form::Star,
    };
    ((is_picked || rules.tile(tile).placement.is_some()) && is_still && glyph.emits.is_empty()).then_some(form)
}
