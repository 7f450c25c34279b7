//! Markdown tables, printed a row at a time as the figures arrive.

use std::time::Duration;

/// A table whose heading appears with its first row, so that a table filtered to nothing prints nothing.
pub struct Table {
    heading: Option<String>,
    widths: Vec<usize>,
}

const NAME_WIDTH: usize = 44;

impl Table {
    /// A table whose rows hold a name and then one figure for each of `columns`.
    pub fn new(title: &str, columns: &[&str]) -> Self {
        let mut heading = format!("\n## {title}\n\n| {:NAME_WIDTH$} |", "Row");
        let mut rule = format!("|{:-<1$}|", "", NAME_WIDTH + 2);
        for column in columns {
            heading += &format!(" {column} |");
            rule += &format!("{:-<1$}:|", "", column.len() + 1);
        }
        Self {
            heading: Some(format!("{heading}\n{rule}")),
            widths: columns.iter().map(|column| column.len()).collect(),
        }
    }

    /// Prints one row.
    pub fn row(&mut self, name: &str, figures: &[String]) {
        if let Some(heading) = self.heading.take() {
            println!("{heading}");
        }
        print!("| {name:NAME_WIDTH$} |");
        for (figure, &width) in figures.iter().zip(&self.widths) {
            print!(" {figure:>width$} |");
        }
        println!();
    }
}

/// A time in milliseconds.
pub fn milliseconds(time: Duration) -> String {
    format!("{:.2}", time.as_secs_f64() * 1e3)
}

/// A size in megabytes.
pub fn megabytes(bytes: u64) -> String {
    format!("{:.1}", bytes as f64 / 1e6)
}

/// A ratio, as in `2.50x`.
pub fn times(ratio: f64) -> String {
    format!("{ratio:.2}x")
}
