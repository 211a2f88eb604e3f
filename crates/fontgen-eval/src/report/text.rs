//! A report as Markdown, with columns that line up in a terminal.

use super::Report;
use std::fmt::{self, Display, Formatter};

impl Display for Report {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        for table in &self.tables {
            write_table(formatter, &table.title(), &table.cells())?;
        }
        if let Some(recognition) = &self.recognition {
            write_table(formatter, &recognition.title(), &recognition.cells())?;
        }
        write!(formatter, "Scored at {} px.", self.size)?;
        self.notes.iter().try_for_each(|note| write!(formatter, "\n{note}."))
    }
}

fn write_table(formatter: &mut Formatter, title: &str, cells: &[Vec<String>]) -> fmt::Result {
    let mut cells = Vec::from_iter(
        cells.iter().map(|line| Vec::from_iter(line.iter().map(|cell| cell.replace('|', "\\|")))),
    );
    let width = |column: usize| cells.iter().map(|line| line[column].chars().count()).max().unwrap_or(0);
    let widths = Vec::from_iter((0..cells[0].len()).map(width));
    cells.insert(1, widths.iter().map(|&width| "-".repeat(width)).collect());
    writeln!(formatter, "{title}\n")?;
    for line in cells {
        line.iter().zip(&widths).try_for_each(|(cell, &width)| write!(formatter, "| {cell:width$} "))?;
        writeln!(formatter, "|")?;
    }
    writeln!(formatter)
}
