//! Notes: text that stands in the world.

use super::Kind::{Flag, Number, Text};
use super::declare::properties;
use super::parts::NAME;
use super::{Colour, Geometry, Kind, Range};
use crate::Point;

properties! {
    /// A few words at a place in the world. Nothing touches it.
    Note / NotePatch [id] {
        /// What it is called in lists.
        name: String = String::new(), "Name", NAME;
        /// The distance of its left edge from the left wall.
        x: f64 = 0.0, "X", Number(Range::ANY.si("m", 1)), placement;
        /// The height of its top edge above the bottom wall.
        y: f64 = 0.0, "Y", Number(Range::ANY.si("m", 1)), placement;
        /// What it says. It is wrapped when it is drawn.
        text: String = String::new(), "Text", Text { longest: 300 };
        /// Unset, it takes the theme's.
        colour: Option<Colour> = None, "Colour", Kind::Colour;
        /// Only a host can change, move or delete it.
        locked: bool = false, "Locked", Flag, host_only;
    }
}

impl Geometry for Note {}

impl NotePatch {
    /// The patch that puts a note's top left corner at `at`.
    pub fn position(at: Point) -> Self {
        Self { x: Some(at.x), y: Some(at.y), ..Self::default() }
    }
}
