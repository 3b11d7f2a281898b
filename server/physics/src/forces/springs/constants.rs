//! The springs' constants, packed eight to a row for the kernels.

use super::dense_link::DenseLink;
use super::law::{COINCIDE, Constants, Row};
use crate::array::LANES;

/// Neighbouring springs are mostly alike, so they share rows, and a step has that much less memory to read.
#[derive(Debug, Clone, Default)]
pub struct ConstantTable {
    pub rows: Vec<Row>,
    /// For each of the constants, the rows that it had last, latest first.
    recent: [[u32; 16]; 4],
}

impl ConstantTable {
    /// At least one lane has a link.
    pub fn add(&mut self, lanes: [Option<&DenseLink>; LANES]) -> Constants {
        let any = lanes.iter().flatten().next().expect("no kernel packs an empty row");
        let links = lanes.map(|link| link.unwrap_or(any));
        [
            self.place(0, links.map(|link| link.law.stiffness)),
            self.place(1, links.map(|link| link.law.damping)),
            self.place(2, links.map(|link| link.law.rest_length)),
            self.place(3, lanes.map(|link| if link.is_some() { COINCIDE } else { f64::INFINITY })),
        ]
    }

    fn place(&mut self, constant: usize, values: [f64; LANES]) -> u32 {
        let (recent, row) = (&mut self.recent[constant], Row(values));
        let age = recent.iter().position(|&place| self.rows.get(place as usize) == Some(&row)).unwrap_or_else(|| {
            recent[recent.len() - 1] = self.rows.len() as u32;
            self.rows.push(row);
            recent.len() - 1
        });
        recent[..=age].rotate_right(1);
        recent[0]
    }
}
