//! Scenes to test with.

use springroom_protocol::{Limits, Scene, xsp};

/// Nail 1, and mass 2 hanging from it on spring 3, off to one side.
pub const PENDULUM: &str =
    "frce 0 1 10 0\nstep 0.025\nmass 1 300 500 0 0 -1 1\nmass 2 400 500 0 0 1 1\nspng 1 1 2 20 0.5 100\n";

/// A triangle with a rod, a motor and a skin, which rests on solid ground.
pub const BALLOON: &str = "\
frce 0 1 10 0
+format 2
+scene contacts solid
mass 1 100 50 0 0 -1 1
mass 2 300 50 0 0 -1 1
mass 3 150 57.5 0 0 1 0.5
+mass 3 radius 5 friction 0.75
mass 4 210 57.5 0 0 1 0.5
mass 5 180 110 0 0 1 0.5
spng 1 1 2 1 0 200
+spng 1 kind rod style ground solid 1 thickness 5
spng 2 3 4 1 0 60
+spng 2 kind rod solid 1
spng 3 4 5 20 0.5 60
spng 4 5 3 20 0.5 60
+hinge 1 a 3 pivot 4 b 5 stiffness 20 motor_speed -90 max_torque 500
+skin 1 masses 3 4 5 pressure 5
+warm 7 0 0 1.5 0
";

pub fn scene(text: &str) -> Scene {
    xsp::parse(text, &Limits::DEFAULT).unwrap().scene
}
