//! A track, and carts to race on it.

use std::fmt::Write;

/// A solid ramp of ground, with a start at 300 and a finish at 450.
pub const TRACK: &str = "\
frce 0 1 10 0
frce 4 1 0 0
+format 3
+scene title \"Ramp\"
+scene contacts solid
+scene solid_walls 1
+scene width 900
+scene speed 20
mass 1 0 40 0 0 -1 0
mass 2 900 60 0 0 -1 0
spng 1 1 2 1 0 900
+spng 1 solid 1 friction 1
+course 1 start 300 finish 450 time_limit 30 countdown 1
";

/// A cart of 14 masses on two hexagonal wheels, which turn by `speed` degrees in a time unit. With `keys` it is driven
/// by the left and right keys.
pub fn cart(speed: f64, keys: bool) -> String {
    let mut text = String::from("frce 0 1 10 0\n+format 3\n+scene title \"Cart\"\n+scene contacts solid\n");
    let keys = if keys { "forwards_key right backwards_key left" } else { "" };
    let mut rods = vec![(1, 8, 80)];
    for (hub, other, x) in [(1, 8, 100.0), (8, 1, 180.0)] {
        _ = writeln!(text, "mass {hub} {x} 25 0 0 1 0");
        for spoke in 0..6 {
            let (id, (sin, cos)) = (hub + 1 + spoke, (60.0 * f64::from(spoke)).to_radians().sin_cos());
            _ = writeln!(
                text,
                "mass {id} {} {} 0 0 0.2 0\n+mass {id} radius 3 friction 1",
                x + 20.0 * cos,
                25.0 + 20.0 * sin
            );
            rods.push((hub, id, 20));
            // The last side follows from the others.
            rods.extend((spoke < 5).then_some((id, id + 1, 20)));
        }
        let rim = hub + 2;
        _ = writeln!(text, "+hinge {hub} a {other} pivot {hub} b {rim} motor_speed {} max_torque 500 {keys}", -speed);
    }
    for (id, (a, b, length)) in (1..).zip(rods) {
        _ = writeln!(text, "spng {id} {a} {b} 1 0 {length}\n+spng {id} kind rod");
    }
    text
}
