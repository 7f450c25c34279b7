//! The lie of a board's land.

use fastrand::Rng;

use crate::base::geometry::Shape;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Terrain {
    /// Every cell is drawn by itself
    Scatter,
    /// Corridors one cell wide
    Maze,
    /// Open rooms, joined by doorways
    Rooms,
    /// The symbols of the ground rise in order, along a winding path from the start to the finish
    Slope,
}

/// Marks the walls, in reading order, by splitting the board again and again until no part is larger
/// than a room. Walls stand on odd lines and doorways on even ones, so every room can be reached.
pub fn walls(shape: Shape, room: usize, rng: &mut Rng) -> Vec<bool> {
    let mut walls = vec![false; shape.cell_count()];
    // Half of the boards are framed by a wall.
    let frame = usize::from(shape.rows.min(shape.cols) > 4 && rng.bool());
    let inside = [shape.rows - 2 * frame, shape.cols - 2 * frame];
    let index = |[row, col]: [usize; 2]| (row + frame) * shape.cols + col + frame;
    if frame > 0 {
        walls.fill(true);
        (0..inside[0]).for_each(|row| walls[index([row, 0])..index([row, inside[1]])].fill(false));
    }
    // More doorways than are needed make loops, and so a choice of routes.
    let spare_doorways = rng.f64() * 0.4;
    let mut parts = vec![inside.map(|length| 0..length)];
    while let Some(part) = parts.pop() {
        let lengths = part.each_ref().map(ExactSizeIterator::len);
        let axis = if lengths[0] == lengths[1] { rng.usize(..2) } else { usize::from(lengths[1] > lengths[0]) };
        if lengths[axis] <= room.max(2) || lengths[1 - axis] < 2 {
            continue;
        }
        let line = part[axis].start + 1 + 2 * rng.usize(..(lengths[axis] - 1) / 2);
        let doorway = part[1 - axis].start + 2 * rng.usize(..lengths[1 - axis].div_ceil(2));
        for along in part[1 - axis].clone() {
            let cell = if axis == 0 { [line, along] } else { [along, line] };
            walls[index(cell)] = along != doorway && (along % 2 == 1 || rng.f64() >= spare_doorways);
        }
        let (mut before, mut after) = (part.clone(), part);
        (before[axis].end, after[axis].start) = (line, line + 1);
        parts.extend([before, after]);
    }
    walls
}

/// The index of every cell, along a path that winds from one corner through the rows or the columns.
pub fn winding_path(shape: Shape, rng: &mut Rng) -> Vec<usize> {
    let mut axes = [(shape.rows, shape.cols), (shape.cols, 1)];
    rng.shuffle(&mut axes);
    let [(lines, line_stride), (length, stride)] = axes;
    let cell =
        |line: usize, along| line * line_stride + stride * if line % 2 == 1 { length - 1 - along } else { along };
    let mut path: Vec<usize> = (0..lines * length).map(|step| cell(step / length, step % length)).collect();
    if rng.bool() {
        path.reverse();
    }
    path
}
