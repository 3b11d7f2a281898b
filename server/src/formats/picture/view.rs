//! The part of the world that a picture shows, and its size in pixels.

use springroom_protocol::{Backdrop, Settings};

use super::LONGEST_SIDE;

/// The sky above a garden, as a share of the world's height.
pub const GARDEN_SKY: f64 = 0.2;
/// The ground that shows under a world in a landscape, as a share of its shorter side.
const GROUND: f64 = 0.09;

/// A rectangle in the world, with y upwards.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Bounds {
    pub left: f64,
    pub right: f64,
    pub bottom: f64,
    pub top: f64,
}

/// Whether the world is under a sky: things fall down, and nobody has chosen a background that has none.
pub fn is_outdoors(settings: &Settings) -> bool {
    let falls = settings.gravity && settings.gravity_direction.abs() < 45.0;
    falls && matches!(settings.backdrop, Backdrop::None | Backdrop::Night)
}

/// Whether it also has a floor, which is drawn as ground that goes on to both sides.
pub fn has_ground(settings: &Settings) -> bool {
    is_outdoors(settings) && settings.wall_bottom
}

pub fn shorter_side(settings: &Settings) -> f64 {
    settings.width.min(settings.height)
}

impl Bounds {
    pub fn centred([x, y]: [f64; 2], [width, height]: [f64; 2]) -> Self {
        Self { left: x - width / 2.0, right: x + width / 2.0, bottom: y - height / 2.0, top: y + height / 2.0 }
    }

    /// From wall to wall.
    pub fn walls(settings: &Settings) -> Self {
        Self { left: 0.0, right: settings.width, bottom: 0.0, top: settings.height }
    }

    /// With the sky above a garden, and the ground under a landscape.
    pub fn world(settings: &Settings) -> Self {
        let sky = if settings.backdrop == Backdrop::Garden { GARDEN_SKY * settings.height } else { 0.0 };
        let bottom = if has_ground(settings) { -GROUND * shorter_side(settings) } else { 0.0 };
        Self { bottom, top: settings.height + sky, ..Self::walls(settings) }
    }

    pub fn width(&self) -> f64 {
        self.right - self.left
    }

    pub fn height(&self) -> f64 {
        self.top - self.bottom
    }

    pub fn centre(&self) -> [f64; 2] {
        [self.left.midpoint(self.right), self.bottom.midpoint(self.top)]
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            left: self.left.min(other.left),
            right: self.right.max(other.right),
            bottom: self.bottom.min(other.bottom),
            top: self.top.max(other.top),
        }
    }

    pub fn grown(self, by: f64) -> Self {
        Self { left: self.left - by, right: self.right + by, bottom: self.bottom - by, top: self.top + by }
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.left <= other.right && other.left <= self.right && self.bottom <= other.top && other.bottom <= self.top
    }

    /// The smallest that holds it and has this ratio of width to height.
    pub fn with_aspect(self, aspect: f64) -> Self {
        let width = self.width().max(self.height() * aspect);
        Self::centred(self.centre(), [width, width / aspect])
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct View {
    pub bounds: Bounds,
    /// Its width and height.
    pub pixels: [u32; 2],
}

impl View {
    /// A tall view gets narrower than `width` rather than too high.
    pub fn new(bounds: Bounds, width: u32) -> Self {
        let scale = (f64::from(width) / bounds.width()).min(f64::from(LONGEST_SIDE) / bounds.height());
        let pixels = |side: f64| ((side * scale).round() as u32).clamp(1, LONGEST_SIDE);
        Self { bounds, pixels: [pixels(bounds.width()), pixels(bounds.height())] }
    }
}
