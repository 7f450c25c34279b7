//! A board in characters, each of which stands for a block of cells.

use super::{CHOSEN, COUNTED, FAINT, LIGHT, PLAIN, ROUTE, Spans, badge_marks, ruler, span};
use crate::answers::render::figure::{Badge, Figure};
use crate::answers::render::overview::{Blocks, Shade};

const DENSITIES: [&str; 5] = ["·", "░", "▒", "▓", "█"];

/// Draws a character for each block of cells, and gives the legend.
pub fn draw(figure: &Figure, blocks: &Blocks, margin: usize, lines: &mut Vec<Spans>) -> Vec<(Spans, String)> {
    let tallies = blocks.tally(figure);
    let blocks_with = |shade: Shade| tallies.iter().filter(|tally| tally[shade as usize] > 0).count();
    let badge_label = |badge| figure.label(badge).map(str::to_owned);
    // What is rare gets a character of its own, and the first of the rest is shown by its density.
    let badges = [(Shade::Flagged, Badge::Flagged), (Shade::Start, Badge::Start), (Shade::Finish, Badge::Finish)];
    let badges = badges.map(|(shade, badge)| (shade, badge_marks(badge).0, badge_marks(badge).2, badge_label(badge)));
    let chosen =
        (Shade::Chosen, CHOSEN, "◆", (8 * blocks_with(Shade::Chosen) < tallies.len()).then(|| "chosen".into()));
    let route = (Shade::Traveller, ROUTE.bold(), "•", figure.is_route.then(|| "best route".into()));
    let rare: Vec<_> =
        badges.into_iter().chain([chosen, route]).filter(|one| one.3.is_some() && blocks_with(one.0) > 0).collect();
    let common = [
        (Shade::Counted, COUNTED, badge_label(Badge::Counted)),
        (Shade::Thing, ROUTE, Some("things".into())),
        (Shade::Light, LIGHT, Some("light".into())),
        (Shade::Traveller, ROUTE, (!figure.is_route).then(|| "traveller".into())),
        (Shade::Wall, FAINT, Some("walls".into())),
    ];
    let dense = common.into_iter().find(|one| one.2.is_some() && blocks_with(one.0) > 0);

    // A wash takes the place of the walls. Distances show by the furthest in each block, and regions by a letter.
    let wash = figure.wash.as_ref().filter(|_| dense.as_ref().is_none_or(|dense| dense.0 == Shade::Wall));
    let (dense, mut tones) = (dense.filter(|_| wash.is_none()), vec![None; tallies.len()]);
    if let Some(wash) = wash {
        blocks.each(figure, |block, place, _| tones[block] = tones[block].max(wash.tone(place)));
    }
    let marks = if wash.is_some_and(|wash| wash.is_distance) { "01234567" } else { "abcdefgh" };
    let tallies: Vec<_> = tallies.iter().zip(tones).collect();

    let firsts = blocks.window.cols.clone().step_by(blocks.width).enumerate();
    lines.push(ruler(firsts.map(|(at, col)| if at % 10 == 0 { col.max(1) } else { 0 }), margin, 1, 1));
    for (row, tallies) in blocks.window.rows.clone().step_by(blocks.height).zip(tallies.chunks(blocks.across())) {
        let block = |&(tally, tone): &(&[u32; Shade::COUNT], Option<usize>)| match (
            rare.iter().find(|one| tally[one.0 as usize] > 0),
            &dense,
        ) {
            (Some(&(_, style, mark, _)), _) => span(style, mark),
            (None, Some((shade, style, _))) => {
                let quarters = (4 * tally[*shade as usize]).div_ceil(tally[Shade::Any as usize]);
                span(*style, DENSITIES[quarters as usize])
            }
            (None, None) => tone.map_or(span(FAINT, DENSITIES[0]), |tone| span(PLAIN, &marks[tone..=tone])),
        };
        lines.push([(FAINT, format!("{row:>0$} ", margin - 1))].into_iter().chain(tallies.iter().map(block)).collect());
    }
    let scale = format!("a character is {} by {} cells; --window ROWS,COLS shows a part", blocks.height, blocks.width);
    lines.push(vec![(PLAIN, scale)]);
    let rare = rare.into_iter().map(|(_, style, mark, label)| (style, mark, label));
    let keys = rare.chain(dense.map(|(_, style, label)| (style, "░▒▓█", label)));
    let keys = keys.chain(wash.map(|wash| (PLAIN, marks, Some(wash.label.clone()))));
    keys.filter_map(|(style, mark, label)| Some((vec![span(style, mark)], label?))).collect()
}
