//! The dual of the assignment problem, by the Hungarian method.

/// Numbers for the rows and for the columns of a square table, such that no entry is less than those of its row and
/// its column together. They add up to the least sum of entries that has one in each row and each column.
pub fn assignment_duals(table: &[Vec<i64>]) -> [Vec<i64>; 2] {
    let size = table.len();
    // One more column holds the row that is being assigned.
    let (mut of_rows, mut of_cols, mut owners) = (vec![0; size], vec![0; size + 1], vec![None; size + 1]);
    for new_row in 0..size {
        // Dijkstra's algorithm over the columns, to the nearest that has no row yet.
        let (mut slack, mut before, mut is_met) = (vec![i64::MAX; size], vec![size; size], vec![false; size + 1]);
        let mut col = size;
        owners[col] = Some(new_row);
        while let Some(row) = owners[col] {
            is_met[col] = true;
            for other in (0..size).filter(|&other| !is_met[other]) {
                let gap = table[row][other] - of_rows[row] - of_cols[other];
                if gap < slack[other] {
                    (slack[other], before[other]) = (gap, col);
                }
            }
            col = (0..size).filter(|&other| !is_met[other]).min_by_key(|&other| slack[other]).expect("one has no row");
            let step = slack[col];
            for other in 0..=size {
                match owners[other].filter(|_| is_met[other]) {
                    Some(owner) => (of_rows[owner], of_cols[other]) = (of_rows[owner] + step, of_cols[other] - step),
                    None => slack[other] -= step,
                }
            }
        }
        while col != size {
            (owners[col], col) = (owners[before[col]], before[col]);
        }
    }
    of_cols.pop();
    [of_rows, of_cols]
}
