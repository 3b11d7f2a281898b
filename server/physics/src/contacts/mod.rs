//! What happens after each solver step: masses meet walls, and then each other.

pub mod collisions;
mod grid;
pub mod walls;
