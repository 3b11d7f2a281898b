//! The box that a scene lives in.

use springroom_protocol::Settings;

use crate::vec2::Vec2;

pub fn size(settings: &Settings) -> Vec2 {
    Vec2::new(settings.width, settings.height)
}

/// A pair of walls, facing each other across one axis.
#[derive(Debug, Clone, Copy, Default)]
pub struct WallPair {
    /// Whether the wall at 0 is on.
    pub low: bool,
    /// Whether the wall at `size` is on.
    pub high: bool,
    pub size: f64,
}

impl WallPair {
    /// Left and right, then bottom and top.
    pub fn of(settings: &Settings) -> [Self; 2] {
        [
            Self { low: settings.wall_left, high: settings.wall_right, size: settings.width },
            Self { low: settings.wall_bottom, high: settings.wall_top, size: settings.height },
        ]
    }
}
