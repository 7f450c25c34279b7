//! Two outputs side by side, with their white space made visible.

use std::time::Duration;

use similar::algorithms::{Capture, Compact, Replace, myers};
use similar::{DiffOp, DiffTag};
use web_time::Instant;

use crate::answers::wording::visible;

const MOST_ROWS: usize = 12;
/// Characters shown of each line.
const WIDTH: usize = 44;
/// Past this, the search for the shortest diff settles for a longer one.
const PATIENCE: Duration = Duration::from_millis(200);

/// Each stretch of changes between two lists of lines, with so many unchanged lines around it.
pub fn changes(old: &[&str], new: &[&str], context: usize) -> Vec<Vec<DiffOp>> {
    // Naming the one algorithm keeps half a megabyte of the others out of the program.
    let mut hook = Compact::new(Replace::new(Capture::new()), old, new);
    let Ok(()) = myers::diff_deadline(&mut hook, old, 0..old.len(), new, 0..new.len(), Some(Instant::now() + PATIENCE));
    hook.into_inner().into_inner().into_grouped_ops(context)
}

/// The lines that differ, each marked with `≠`, among a few that do not.
pub fn side_by_side(titles: [&str; 2], texts: [&str; 2]) -> String {
    let [left, right] = texts.map(|text| text.split_terminator('\n').collect::<Vec<_>>());
    let [old, new] = [&left, &right].map(|lines| lines.iter().map(|line| line.trim_end()).collect::<Vec<_>>());
    let mut rows = vec![(String::new(), titles.map(|title| visible(title).into_owned()), ' ')];
    let mut count = 0;
    for (tag, old, new) in changes(&old, &new, 1).iter().flatten().map(DiffOp::as_tag_tuple) {
        for step in 0..old.len().max(new.len()) {
            count += 1;
            if count <= MOST_ROWS {
                let number = if step < old.len() { (old.start + step + 1).to_string() } else { String::new() };
                let pair = [left[old.clone()].get(step), right[new.clone()].get(step)].map(Option::<&&str>::copied);
                rows.push((number, shown(pair), if tag == DiffTag::Equal { ' ' } else { '≠' }));
            }
        }
    }
    let width = rows.iter().map(|(_, [left, _], _)| left.chars().count()).max().unwrap_or(0);
    let draw = |(number, [left, right], mark): (String, [String; 2], char)| {
        format!("{number:>6}  {left:width$} {mark} {right}").trim_end().to_owned()
    };
    let more = (count > MOST_ROWS).then(|| format!("        and {} more lines", count - MOST_ROWS));
    rows.into_iter().map(draw).chain(more).map(|row| row + "\n").collect()
}

/// Two lines, cropped alike around their first difference.
fn shown(pair: [Option<&str>; 2]) -> [String; 2] {
    let [left, right] = pair.map(Option::unwrap_or_default);
    let same = left.chars().zip(right.chars()).take_while(|(one, other)| one == other).count();
    let skipped = if same < WIDTH || left == right { 0 } else { same - WIDTH / 2 };
    pair.map(|line| {
        let Some(line) = line else {
            return String::new();
        };
        let part: String = line.chars().skip(skipped).take(WIDTH).collect();
        let opening = if skipped > 0 { "…" } else { "" };
        let closing = if line.chars().nth(skipped + WIDTH).is_some() { '…' } else { '↵' };
        format!("{opening}{}{closing}", visible(&part.replace(' ', "·").replace('\t', "→")))
    })
}
