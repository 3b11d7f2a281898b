//! The manual's first walker as different hands would draw it, and what it means for one to walk.

use springroom_physics::Simulation;
use springroom_protocol::{Delta, Scene, SettingsPatch, SpringPatch};

/// The client's new room.
pub const NEW_ROOM: &str = "frce 0 1 10 0\nfrce 4 1 0 0\ncmas 3\nelas 0.4\nkspr 600\nkdmp 20\n+format 3\n\
    +scene contacts solid\n+scene wall_friction 1\n+scene wave_speed 0.2\n";
/// Ten cycles of that room's wave.
const SPELL: f64 = 50.0;

/// A new room with a triangle of masses 1 to 3 near the floor, as "Make a muscle" on each sloping side and "Help it
/// walk" leave it. Its base is spring 4, and its muscles are 5 and 6.
pub fn first_walker(seed: u64) -> String {
    let mut state = seed;
    let mut between = |low: f64, high: f64| {
        // Knuth's MMIX generator, twice over so that close seeds part at once.
        for _ in 0..2 {
            state =
                (state ^ (state >> 32)).wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        }
        low + (high - low) * (state >> 11) as f64 / (1_u64 << 53) as f64
    };
    let (left, width) = (between(60.0, 400.0), between(95.0, 160.0));
    let corners = [
        [left, between(6.0, 30.0)],
        [left + width, between(6.0, 30.0)],
        [left + width * between(0.25, 0.75), 18.0 + width * between(0.45, 1.05)],
    ];
    let mut text = format!("{NEW_ROOM}+scene wave_reverses 1\n");
    for (number, [x, y]) in (1..).zip(corners) {
        text += &format!("mass {number} {x} {y} 0 0 3 0.4\n+mass {number} friction 1 velocity_kept 0.7\n");
    }
    for (a, b) in [(1, 2), (2, 3), (3, 1)] {
        let ([ax, ay], [bx, by]) = (corners[a - 1], corners[b - 1]);
        text += &format!("spng {a} {a} {b} 600 20 {}\n", ((ax - bx).powi(2) + (ay - by).powi(2)).sqrt());
    }
    let later = if between(0.0, 1.0) < 0.5 { 2 } else { 3 };
    text + &format!("+spng 2 muscle 0.5\n+spng 3 muscle 0.5\n+spng {later} muscle_phase 0.25\n")
}

/// A first walker that goes right, with a step long enough for tests. Nearly any other gait is better at going left.
pub fn quick_walker() -> String {
    first_walker(1).replace("+scene wave_reverses 1\n", "step 0.025\n")
}

/// How steadily a first walker goes to the right with no side walls in its way, in widths of its base for ten cycles
/// of a new room's wave; the same once it has run for longer than training ever watches; and then with its wave
/// reversed. It *walks* if the first is at least 1, either way.
///
/// Each figure is the lesser of two spells, or 0 if they disagree. A spell before those does not count.
pub fn walk(scene: &Scene) -> [f64; 3] {
    let width = scene.springs().next().expect("it has a base").rest_length;
    let mut simulation = Simulation::new(scene.clone());
    let open = SettingsPatch { wall_left: Some(false), wall_right: Some(false), ..SettingsPatch::default() };
    simulation.apply_delta(&open.into()).unwrap();
    simulation.set_auto_stepping(true);
    let middle = |scene: &Scene| scene.masses().map(|mass| mass.x).sum::<f64>() / scene.masses().len() as f64;
    let mut reversed = SpringPatch::default();
    reversed.parts.own_backwards = Some(true);
    [false, false, true].map(|is_back| {
        if is_back {
            let own = simulation.scene().springs().filter(|it| it.has_own_wave());
            let own: Delta = own.map(|it| (it.id, reversed.clone())).collect();
            for delta in [own, SettingsPatch { wave_backwards: Some(true), ..SettingsPatch::default() }.into()] {
                simulation.apply_delta(&delta).unwrap();
            }
        }
        let [_, second, third] = [(); 3].map(|()| {
            let from = middle(simulation.scene());
            simulation.run_for(SPELL).unwrap();
            (middle(simulation.scene()) - from) / width
        });
        if second * third > 0.0 { second.abs().min(third.abs()).copysign(second) } else { 0.0 }
    })
}
