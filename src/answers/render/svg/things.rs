//! Things and marks in a picture. They have the shapes and the hues that the page gives them.

use crate::answers::render::art::{self, Pen, Stamp};
use crate::answers::render::decal::Decal;
use crate::answers::render::sprite::{self, Sprite};
use crate::base::geometry::{Heading, Headings};

const HUES: usize = sprite::HUES.len();
/// A disc, a square, a diamond, a hexagon, a shield and an octagon.
const SHAPES: [&str; HUES] = [
    "m-12 0a12 12 0 1 0 24 0a12 12 0 1 0-24 0z",
    "m-9-12h18q3 0 3 3v18q0 3-3 3h-18q-3 0-3-3v-18q0-3 3-3z",
    "m0-14l14 14l-14 14l-14-14z",
    "m-7-12h14l7 12l-7 12h-14l-7-12z",
    "m-12-12h24v15l-12 11l-12-11z",
    "m-5-12h10l7 7v10l-7 7h-10l-7-7v-10z",
];
/// Half the width of a joined thing.
const GIRTH: isize = 13;

/// The pen for the tracks of the things with this look.
pub fn track_pen(index: usize) -> Pen {
    Pen::Track0.after(index % HUES)
}

/// Draws a sprite. A mark is small, and keeps to a corner if it shares its cell: `crowd` is its turn there.
pub fn draw(sprite: &Sprite, crowd: Option<usize>, decal: &mut Decal) {
    // Joined things are told apart by their letters, so those choose the colour.
    let letter = sprite.text.chars().next().filter(|_| sprite.bonds != 0).map_or(0, |letter| letter as usize + 5);
    let pen = Pen::Hue0.after((sprite.index + letter) % HUES);
    let heading = sprite.heading.map(Heading::from_index);
    if sprite.sort == "mark" {
        let (down, right) = crowd.map_or((0, 0), |turn| Heading::from_index(1 + 2 * turn).delta());
        let (x, y) = (9 * right, 9 * down);
        let shape = heading.map_or_else(|| art::circle(pen, 6.5), |way| art::arrowhead(pen, way, [-6.0, 7.0], 6.0));
        let parts = [art::circle(Pen::Disc, 7.5), shape].into_iter();
        decal.stamps.extend(parts.map(|(pen, path)| (pen, format!("m{x} {y}{path}"))));
        if heading.is_none() {
            decal.write(&sprite.text, (Pen::OnPiece, 8), (x, y));
        }
        return;
    }
    decal.stamps.push(match Headings(sprite.bonds) {
        Headings::NONE => (pen, SHAPES[sprite.index % HUES].to_owned()),
        bonds => joined(pen, bonds),
    });
    match heading {
        Some(heading) => decal.stamps.push(art::arrowhead(Pen::OnPiece, heading, [-5.0, 8.0], 6.0)),
        None => decal.write(&sprite.text, (Pen::OnPiece, if sprite.text.len() > 1 { 13 } else { 15 }), (0, 0)),
    }
}

/// One cell of a joined thing reaches each side where it is joined, and is rounded between two where it is not.
fn joined(pen: Pen, bonds: Headings) -> Stamp {
    let reach = |side| if bonds.contains(side) { 16 } else { GIRTH };
    let [up, right, down, left] = [Heading::UP, Heading::RIGHT, Heading::DOWN, Heading::LEFT].map(reach);
    let [a, b, c, d] =
        [up + left, up + right, down + right, down + left].map(|both| if both == 2 * GIRTH { 6 } else { 0 });
    let (width, height) = (left + right, up + down);
    let top = format!("m{} -{up}h{}q{b} 0 {b} {b}v{}", a - left, width - a - b, height - b - c);
    let rest = format!("q0 {c}-{c} {c}h-{}q-{d} 0-{d}-{d}v-{}q0-{a} {a}-{a}z", width - c - d, height - d - a);
    (pen, top + &rest)
}
