//! Moves as rows down and columns right, for the methods that move many cells at once.

use crate::base::geometry::Heading;
use crate::language::rules::{Branch, Expr, Jump, Needs};
use crate::meaning::Scene;

/// Rows down and columns right.
pub type Offset = (i64, i64);

/// No board has a jump this long, and sums of a few such numbers cannot overflow.
const MAX_OFFSET: i64 = 1 << 30;

pub fn of_step(heading: Heading) -> Offset {
    let (down, right) = heading.delta();
    (down as i64, right as i64)
}

/// The steps of a branch, each with its heading, and its jumps by numbers, which have none. `None` if it has a pivot,
/// a `from`, or a jump whose numbers depend on the state. A `jump to` is left for the caller to find.
pub fn of_branch(scene: &Scene, branch: &Branch) -> Option<Vec<(Offset, Option<Heading>)>> {
    (branch.pivots.is_empty() && branch.origins.is_empty()).then_some(())?;
    let number = |number: &Expr| {
        (!number.needs().any(Needs::VIEWPOINT)).then_some(())?;
        scene.value(number).ok()?.to_int().filter(|number| (-MAX_OFFSET..MAX_OFFSET).contains(number))
    };
    let mut offsets: Vec<_> = branch.steps.iter().map(|heading| (of_step(heading), Some(heading))).collect();
    for [down, right] in branch.jumps.iter().filter_map(Jump::offset) {
        offsets.push(((number(down)?, number(right)?), None));
    }
    Some(offsets)
}

/// [`of_branch`], unless it has a `jump to`.
pub fn of_whole_branch(scene: &Scene, branch: &Branch) -> Option<Vec<(Offset, Option<Heading>)>> {
    branch.jumps.iter().all(|jump| jump.offset().is_some()).then(|| of_branch(scene, branch))?
}
