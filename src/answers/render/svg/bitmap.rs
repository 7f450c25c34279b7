//! A large board as an embedded bitmap, with what is rare drawn over it at a size that can be seen.

use std::fmt::Write;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::PictureLayout;
use super::cells::Sheet;
use super::flights::{Flight, JUMP_BOW};
use crate::answers::render::art::{self, Pen};
use crate::answers::render::figure::{Badge, Figure, Highlight};
use crate::answers::render::legend::Sample;
use crate::answers::render::overview::{Blocks, Shade, any_of, each_shaded_row};
use crate::answers::render::trail::Trail;
use crate::answers::render::wash::TONES;
use crate::base::geometry::Place;

/// The most pixels each way.
const MOST_PIXELS: usize = 2048;
/// More places than this with one badge or choice are left to the bitmap.
const MOST_MARKERS: usize = 400;
/// What is drawn over the bitmap, if it is rare.
const MARKED_SHADES: [Shade; 4] = [Shade::Chosen, Shade::Start, Shade::Finish, Shade::Flagged];
/// A longer route is left to the bitmap.
const MOST_ROUTE_STEPS: usize = 60_000;

/// By shade, and then by the tone of a wash, a colour and its opacity that show on either theme's floor.
fn palette(figure: &Figure) -> Vec<[u8; 4]> {
    let (light, route, chosen) = ([232, 154, 0, 255], [40, 135, 225, 255], [200, 85, 190, 255]);
    let counted = match figure.highlight {
        Highlight::Lit => light,
        Highlight::Travelled => route,
        _ => [0, 160, 115, 255],
    };
    let grey = |opacity| [115, 124, 136, opacity];
    // Light is pale beside a highlight, so that the two differ in more than hue.
    let is_rivalled = figure.highlight == Highlight::Own && figure.label(Badge::Counted).is_some();
    let light = if is_rivalled { [255, 194, 51, 90] } else { light };
    let shades: [_; Shade::COUNT] =
        [grey(0), grey(50), grey(170), light, counted, route, route, chosen, route, route, [230, 70, 45, 255]];
    let tones = figure.wash.iter().flat_map(|wash| (0..TONES).map(|tone| wash.pen_of(tone))).map(|pen| {
        let [_, red, green, blue] = u32::from_str_radix(&pen.ink().light[1..], 16).unwrap_or(0).to_be_bytes();
        [red, green, blue, 255]
    });
    shades.into_iter().chain(tones).collect()
}

/// The board's markup, and its legend.
pub fn draw(figure: &Figure, layout: &PictureLayout) -> (String, Vec<(Sheet, String)>) {
    let blocks = Blocks::fitting(layout.window.clone(), MOST_PIXELS, MOST_PIXELS, 1);
    let (mut pixels, mut seen) = (vec![0; blocks.down() * blocks.across()], 0);
    let mut marked = MARKED_SHADES.map(|_| Vec::new());
    each_shaded_row(figure, &layout.window, &mut |first, shades| {
        let row_of_pixels = &mut pixels[blocks.first_across(figure, first)..];
        for (pixel, shades) in row_of_pixels.iter_mut().zip(shades.chunks(blocks.width)) {
            // The highest bit is the most prominent shade.
            *pixel = shades.iter().fold(*pixel, |pixel, shades| pixel.max(shades.ilog2() as u8));
        }
        let in_row = any_of(shades);
        seen |= in_row;
        for (shade, marked) in MARKED_SHADES.into_iter().zip(&mut marked).filter(|(shade, _)| shade.is_among(in_row)) {
            let places = (first.index()..).zip(shades).filter(|&(_, &shades)| shade.is_among(shades));
            marked.extend(places.map(|(index, _)| Place::from_index(index)).take(MOST_MARKERS + 1 - marked.len()));
        }
    });
    let tones = figure.wash.as_ref().map_or_else(Vec::new, |wash| blocks.tones(figure, wash, Option::or));
    for (pixel, tone) in pixels.iter_mut().zip(tones).filter(|(pixel, _)| **pixel <= Shade::Wall as u8) {
        *pixel = tone.map_or(*pixel, |tone| Shade::COUNT as u8 + tone);
    }
    let (width, height) = layout.size();
    let image = BASE64_STANDARD.encode(png(&pixels, &blocks, &palette(figure)).expect("memory takes any image"));
    let crisp = if 2 * blocks.across() <= width as usize { r#" style="image-rendering:pixelated""# } else { "" };
    let size = format!(r#"width="{width:.1}" height="{height:.1}""#);
    let board = format!(
        "<rect class=\"floor\" {size}/>\n<image {size} preserveAspectRatio=\"none\"{crisp} \
         href=\"data:image/png;base64,{image}\"/>\n<rect class=\"grid\" {size}/>\n{}{}",
        route(figure, layout),
        markers(figure, layout, &marked),
    );

    let swatch = |pen| Sheet::of(&[(pen, "m-11-11h22v22h-22z".to_owned())]);
    let walls = Shade::Wall.is_among(seen).then(|| (swatch(Pen::Wall), "walls".to_owned()));
    let chosen = Shade::Chosen.is_among(seen).then(|| (swatch(Pen::Chosen), "chosen".to_owned()));
    let things = Shade::Thing.is_among(seen).then(|| (swatch(Pen::RouteTip), "things".to_owned()));
    let keys = figure.legend().into_iter().filter_map(|(sample, label)| match (sample, figure.highlight) {
        (Sample::Cell(_) | Sample::Thing(_), _) => None,
        (Sample::Badge(Badge::Counted), Highlight::Lit) => Some((swatch(Pen::LightTip), label)),
        (Sample::Badge(Badge::Counted), Highlight::Travelled) => Some((swatch(Pen::RouteTip), label)),
        (Sample::Badge(Badge::Counted), _) => Some((swatch(Pen::Notch), label)),
        _ => Some((Sheet::of(&art::sample(figure, sample).0), label)),
    });
    (board, walls.into_iter().chain(chosen).chain(things).chain(keys).collect())
}

fn png(pixels: &[u8], blocks: &Blocks, palette: &[[u8; 4]]) -> Result<Vec<u8>, png::EncodingError> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, blocks.across() as u32, blocks.down() as u32);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(palette.iter().flat_map(|colour| &colour[..3]).copied().collect::<Vec<_>>());
    encoder.set_trns(palette.iter().map(|colour| colour[3]).collect::<Vec<_>>());
    encoder.set_deflate_compression(png::DeflateCompression::Level(1));
    encoder.set_filter(png::Filter::NoFilter);
    encoder.write_header()?.write_image_data(pixels)?;
    Ok(file)
}

fn route(figure: &Figure, layout: &PictureLayout) -> String {
    let is_short = |trail: &&Trail| figure.is_route && trail.length <= MOST_ROUTE_STEPS;
    let Some(trail) = figure.traveller.as_ref().filter(is_short) else {
        return String::new();
    };
    let mut path = String::new();
    let left = layout.window.places(figure.shape()).filter(|(.., place)| !trail.leaves[place.index()].is_empty());
    for (row, col, place) in left {
        for (down, right) in trail.leaves[place.index()].iter().map(|heading| heading.delta()) {
            let (x, y) = layout.centre(row, col);
            let _ =
                write!(path, "M{x:.1} {y:.1}l{:.1} {:.1}", right as f64 * layout.scale.0, down as f64 * layout.scale.1);
        }
    }
    let flight = Flight { pen: Pen::Route, bow: JUMP_BOW, shift: 0.0, cell: layout.scale };
    path.extend(trail.jumps.iter().map(|&(from, to)| flight.between(figure, layout, from, to).1));
    format!("<path class=\"{}\" d=\"{path}\"/>\n", Pen::Route.ink().name)
}

/// Takes the places that have each of [`MARKED_SHADES`].
fn markers(figure: &Figure, layout: &PictureLayout, marked: &[Vec<Place>; 4]) -> String {
    let badge = |badge| art::badge(badge, figure.highlight);
    let square = vec![(Pen::Chosen, "m-7-7h14v14h-14z".to_owned())];
    let stamps = [square, badge(Badge::Start), badge(Badge::Finish), badge(Badge::Flagged)];
    let mut markup = String::new();
    for (stamps, marked) in stamps.iter().zip(marked).filter(|(_, marked)| marked.len() <= MOST_MARKERS) {
        let marker = Sheet::of(stamps).markup();
        for (row, col) in marked.iter().map(|&place| figure.shape().coordinates(place)) {
            let (x, y) = layout.centre(row, col);
            let _ = write!(markup, r#"<g transform="translate({x:.1} {y:.1}) scale(.6)">{marker}</g>"#);
        }
    }
    markup
}
