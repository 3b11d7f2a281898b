//! Scenes to test with.

use springroom_protocol::{Limits, Scene, xsp};

/// Nail 1, and mass 2 hanging from it on spring 3, off to one side.
pub const PENDULUM: &str =
    "frce 0 1 10 0\nstep 0.025\nmass 1 300 500 0 0 -1 1\nmass 2 400 500 0 0 1 1\nspng 1 1 2 20 0.5 100\n";

/// Two masses and a muscle, in a world with little gravity and a wave that reverses.
pub const CRAWLER: &str = "frce 0 1 0.3 0\n+format 1\n+scene wave_reverses 1\n+scene wave_speed 0.05\n\
    mass 1 10 9 0 0 1 0.5\nmass 2 70 9 0 0 1 0.5\nspng 1 1 2 0.2 0.1 60\n+spng 1 muscle 0.5\n";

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

/// Mass 2 hangs from nail 1 on rod 4. Spring 5 and hinge 6 go to nail 3, below. Note 7 has awkward text.
/// Controls 8 to 12 are for the length, angle, mass, gravity and a kick. Readouts 13 and 14 are of the rod and the time.
pub const LAB: &str = r#"frce 0 1 981 0
+format 3
+scene scale 100
+scene contacts solid
mass 1 300 500 0 0 -1 1
mass 2 360 420 0 0 1 1
+mass 2 name "Bob" shape weight
mass 3 300 100 0 0 -1 1
spng 1 1 2 1 0 100
+spng 1 kind rod name "Rod"
spng 2 1 3 20 0 400
+hinge 1 a 3 pivot 1 b 2
+note 1 x 20 y 540 text "Say \"mass\" # 1; é // \\"
+control 1 springs 1 name "Length" property rest_length min 0.5 max 2 step 0.25 restarts 1
+control 2 hinges 1 property rest_angle min -90 max 90
+control 3 masses 2 property "mass" style switch min 1 max 4
+control 4 property gravity_strength style choice options "Earth=9.81;Moon=1.62"
+control 5 masses 2 property vx style button min 2
+readout 1 springs 1 quantity length unit "cm"
+readout 2 quantity time
"#;

/// A machine on the floor. Motor 11 turns the wheel of masses 1 to 3 on the left and right keys. Rod 8 pulls on the up
/// key and spring 9 on the down key, and the action key lets go of mass 5, which spring 10 holds.
pub const CART: &str = "\
frce 0 1 10 0
+format 3
+scene contacts solid
+scene solid_walls 1
mass 1 100 5 0 0 1 0
+mass 1 radius 5
mass 2 140 5 0 0 1 0
+mass 2 radius 5
mass 3 120 20 0 0 1 0
mass 4 200 5 0 0 1 0
+mass 4 radius 5
mass 5 260 5 0 0 1 0
+mass 5 radius 5
spng 1 1 3 1 0 25
+spng 1 kind rod
spng 2 2 3 1 0 25
+spng 2 kind rod
spng 3 1 2 1 0 40
+spng 3 kind rod pull_key up pull 0.25
spng 4 2 4 20 1 60
+spng 4 pull_key down
spng 5 4 5 0.1 0 50
+spng 5 release_key action
+hinge 1 a 4 pivot 3 b 1 motor_speed -60 max_torque 5000 forwards_key right backwards_key left
";

pub fn scene(text: &str) -> Scene {
    xsp::parse(text, &Limits::DEFAULT).unwrap().scene
}

/// A square net of `side` by `side` masses, in which no two positions, velocities or rest lengths are the same. Its
/// springs have the ids after the masses'.
pub fn net(side: usize) -> String {
    let mass = |n: usize| {
        let [dx, dy, vx, vy] = [1.1, 2.3, 3.7, 5.9].map(|turn: f64| (turn * (n + 1) as f64).sin());
        let [x, y] = [(n % side, dx), (n / side, dy)].map(|(place, off)| 50.0 + 8.0 * place as f64 + off);
        format!("mass {} {x} {y} {vx} {vy} 1 1\n", n + 1)
    };
    let ends = (1..=side * side).flat_map(|a| [a + 1, a + side].map(|b| (a, b)));
    let ends = ends.filter(|&(a, b)| b <= side * side && (b != a + 1 || a % side != 0));
    let spring = |(id, (a, b)): (u32, _)| format!("spng {id} {a} {b} 5 1 {}\n", 8.0 + f64::from(id).sin());
    (0..side * side).map(mass).chain((1..).zip(ends).map(spring)).collect()
}
