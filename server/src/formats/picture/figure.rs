//! The plain figures that a picture is made of, in the scene's units with y downwards, and their colours.

use springroom_protocol::Colour;

/// As in `0xff8800`. The top byte is its transparency, so a colour written with six digits is opaque.
pub type Rgb = u32;

pub const BLACK: Rgb = 0x000000;
pub const WHITE: Rgb = 0xffffff;

pub enum Outline {
    Path(Vec<[f64; 2]>),
    /// A path that returns to its start.
    Polygon(Vec<[f64; 2]>),
    /// Polygons that are wound the same way, and so fill as one with no seams.
    Polygons(Vec<Vec<[f64; 2]>>),
    Circle {
        centre: [f64; 2],
        radius: f64,
    },
    Rectangle {
        corner: [f64; 2],
        size: [f64; 2],
    },
}

pub struct Figure {
    pub outline: Outline,
    pub colour: Rgb,
    /// The width of its line, or `None` if it is filled.
    pub stroke: Option<f64>,
}

pub fn paint(own: Option<Colour>, usual: Rgb) -> Rgb {
    own.map_or(usual, Colour::rgb)
}

/// The colour that is `share` of the way from `from` to `to`.
pub fn blend(from: Rgb, to: Rgb, share: f64) -> Rgb {
    let channel = |shift: u32| {
        let (from, to) = (f64::from((from >> shift) as u8), f64::from((to >> shift) as u8));
        ((from + share * (to - from)).round() as Rgb) << shift
    };
    channel(24) | channel(16) | channel(8) | channel(0)
}

pub fn faded(colour: Rgb, opacity: f64) -> Rgb {
    colour & WHITE | ((255.0 * (1.0 - opacity)).round() as Rgb) << 24
}
