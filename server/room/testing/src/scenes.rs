//! Scenes to test with.

use springroom_protocol::{Limits, Scene, xsp};

/// Nail 1, and mass 2 hanging from it on spring 3, off to one side.
pub const PENDULUM: &str =
    "frce 0 1 10 0\nstep 0.025\nmass 1 300 500 0 0 -1 1\nmass 2 400 500 0 0 1 1\nspng 1 1 2 20 0.5 100\n";

pub fn scene(text: &str) -> Scene {
    xsp::parse(text, &Limits::DEFAULT).unwrap().scene
}
