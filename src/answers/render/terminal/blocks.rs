//! A board in characters, each of which stands for a block of cells.
//!
//! What is rare, such as a start, gets a character of its own. The other blocks show one more thing: how dense the
//! most telling shade is, or else the tone of the wash.

use anstyle::Style;

use super::{BadgeMarks, CHOSEN, COUNTED, FAINT, Keys, LIGHT, PLAIN, ROUTE, Spans, ruler, span};
use crate::answers::render::figure::{Badge, Figure};
use crate::answers::render::overview::{Blocks, Shade};

/// By the quarters of a block that have a shade, rounded up.
const DENSITIES: [&str; 5] = ["·", "░", "▒", "▓", "█"];

/// By shade, how many places of a block have it.
type ShadeCounts = [u32; Shade::COUNT];

/// How one shade is drawn, and what the legend calls it.
struct Shading<'a> {
    shade: Shade,
    style: Style,
    sample: &'static str,
    label: &'a str,
}

/// The lines of the board, and its legend.
pub fn draw(figure: &Figure, blocks: &Blocks, margin: usize) -> (Vec<Spans>, Keys) {
    let tallies = blocks.tally(figure);
    let (rare, dense) = (rare_shadings(figure, &tallies), dense_shading(figure, &tallies));

    // A wash takes the place of the walls. Distances show by the furthest in each block, and regions by a letter.
    let wash = figure.wash.as_ref().filter(|_| dense.as_ref().is_none_or(|dense| dense.shade == Shade::Wall));
    let dense = dense.filter(|_| wash.is_none());
    let tones = wash.map_or_else(|| vec![None; tallies.len()], |wash| blocks.tones(figure, wash, Option::max));
    let tone_marks = if wash.is_some_and(|wash| wash.is_distance) { "01234567" } else { "abcdefgh" };

    let character = |block: usize| {
        let count = |shade: Shade| tallies[block][shade as usize];
        match (rare.iter().find(|rare| count(rare.shade) > 0), &dense, tones[block]) {
            (Some(rare), ..) => span(rare.style, rare.sample),
            (None, Some(dense), _) => {
                let quarters = (4 * count(dense.shade)).div_ceil(count(Shade::Any));
                span(dense.style, DENSITIES[quarters as usize])
            }
            (None, None, Some(tone)) => span(PLAIN, &tone_marks[tone.into()..=tone.into()]),
            (None, None, None) => span(FAINT, DENSITIES[0]),
        }
    };
    let first_cols = blocks.window.cols.clone().step_by(blocks.width).enumerate();
    let mut lines = vec![ruler(first_cols.map(|(at, col)| if at % 10 == 0 { col.max(1) } else { 0 }), margin, 1, 1)];
    for (down, row) in blocks.window.rows.clone().step_by(blocks.height).enumerate() {
        let mut line = vec![(FAINT, format!("{row:>0$} ", margin - 1))];
        line.extend((down * blocks.across()..(down + 1) * blocks.across()).map(character));
        lines.push(line);
    }
    let scale = format!("a character is {} by {} cells; --window ROWS,COLS shows a part", blocks.height, blocks.width);
    lines.push(vec![(PLAIN, scale)]);

    let key = |shading: &Shading| (vec![span(shading.style, shading.sample)], shading.label.to_owned());
    let mut keys: Keys = rare.iter().chain(&dense).map(key).collect();
    keys.extend(wash.map(|wash| (vec![span(PLAIN, tone_marks)], wash.label.clone())));
    (lines, keys)
}

fn blocks_with(shade: Shade, tallies: &[ShadeCounts]) -> usize {
    tallies.iter().filter(|tally| tally[shade as usize] > 0).count()
}

/// The shades that get a character of their own, the most prominent first.
fn rare_shadings<'a>(figure: &'a Figure, tallies: &[ShadeCounts]) -> Vec<Shading<'a>> {
    let mut rare = Vec::new();
    for (shade, badge) in
        [(Shade::Flagged, Badge::Flagged), (Shade::Start, Badge::Start), (Shade::Finish, Badge::Finish)]
    {
        let marks = BadgeMarks::of(badge);
        rare.extend(figure.label(badge).map(|label| Shading { shade, style: marks.style, sample: marks.alone, label }));
    }
    if 8 * blocks_with(Shade::Chosen, tallies) < tallies.len() {
        rare.push(Shading { shade: Shade::Chosen, style: CHOSEN, sample: "◆", label: "chosen" });
    }
    if figure.is_route {
        rare.push(Shading { shade: Shade::Traveller, style: ROUTE.bold(), sample: "•", label: "best route" });
    }
    rare.retain(|shading| blocks_with(shading.shade, tallies) > 0);
    rare
}

/// The shade that is shown by its density.
fn dense_shading<'a>(figure: &'a Figure, tallies: &[ShadeCounts]) -> Option<Shading<'a>> {
    let candidates = [
        (Shade::Counted, COUNTED, figure.label(Badge::Counted)),
        (Shade::Thing, ROUTE, Some("things")),
        (Shade::Light, LIGHT, Some("light")),
        (Shade::Traveller, ROUTE, (!figure.is_route).then_some("traveller")),
        (Shade::Wall, FAINT, Some("walls")),
    ];
    let mut present = candidates.into_iter().filter(|&(shade, ..)| blocks_with(shade, tallies) > 0);
    present.find_map(|(shade, style, label)| Some(Shading { shade, style, sample: "░▒▓█", label: label? }))
}
