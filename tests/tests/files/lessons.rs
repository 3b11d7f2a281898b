//! The figures in the teachers' guides, measured in the gallery's lessons as a pupil would measure them.

use serde_json::{Value, json};
use springroom_physics::{Recording, Simulation};
use springroom_protocol::{Id, Probe, Quantity};
use springroom_tests::scene;

const ANCHOR: u64 = 1;
const BOB: u64 = 2;
const SPRING: u64 = 3;

fn lesson(name: &str) -> Simulation {
    Simulation::new(scene(&springroom_demos::get(name).unwrap()))
}

fn set(simulation: &mut Simulation, kind: &str, edit: Value) {
    let change = json!({"type": format!("set_{kind}"), kind: [edit]});
    simulation.apply(&serde_json::from_value(change).unwrap()).unwrap();
}

#[track_caller]
fn assert_within(found: f64, expected: f64, share: f64) {
    assert!((found / expected - 1.0).abs() <= share, "{found} is not within {share} of {expected}");
}

/// Times, and how far the bob is from its place of rest in metres, 120 times a second as a room samples them.
fn swing(mut simulation: Simulation, seconds: f64) -> Vec<(f64, f64)> {
    let (scene, probes) = (simulation.scene(), vec![Probe::of(Id(BOB), Quantity::X)]);
    let rest = scene.mass(Id(ANCHOR)).unwrap().x + scene.spring(Id(SPRING)).unwrap().rest_length;
    simulation.record(Some(Recording { probes, every: 1.0 / 120.0, most: usize::MAX }));
    simulation.run_for(seconds).unwrap();
    let samples = simulation.take_samples();
    let settings = simulation.scene().settings();
    samples.iter().map(|sample| (sample.time, settings.to_si(sample.values[0].unwrap() - rest))).collect()
}

/// The time and height of each crest, by the parabola through its three samples.
fn crests(swing: &[(f64, f64)]) -> Vec<(f64, f64)> {
    let tops = swing.windows(3).filter(|w| w[0].1 < w[1].1 && w[1].1 >= w[2].1);
    let vertex = |w: &[(f64, f64)]| {
        let shift = (w[0].1 - w[2].1) / (2.0 * (w[0].1 - 2.0 * w[1].1 + w[2].1));
        (w[1].0 + shift * (w[2].0 - w[1].0), w[1].1 - shift * (w[0].1 - w[2].1) / 4.0)
    };
    tops.map(vertex).collect()
}

/// The slope of the line of least squares.
fn slope(points: &[(f64, f64)]) -> f64 {
    let mean = |of: fn(&(f64, f64)) -> f64| points.iter().map(of).sum::<f64>() / points.len() as f64;
    (mean(|p| p.0 * p.1) - mean(|p| p.0) * mean(|p| p.1)) / (mean(|p| p.0 * p.0) - mean(|p| p.0).powi(2))
}

fn damped(damping: f64) -> Simulation {
    let mut simulation = lesson("lesson-damping");
    set(&mut simulation, "springs", json!({"id": SPRING, "damping": damping}));
    simulation
}

#[test]
fn lessons_run_in_real_time_with_a_short_step() {
    for name in ["lesson-period", "lesson-damping", "lesson-bridge"] {
        let settings = lesson(name).scene().settings().clone();
        assert!(settings.speed == 1.0 && settings.scale.is_some() && settings.group == "Lessons", "{name}");
        assert!(settings.time_step <= 1.0 / 120.0 && !settings.auto_step && !settings.adaptive, "{name}");
    }
}

#[test]
fn squared_periods_lie_on_a_line_that_gives_the_hidden_stiffness() {
    assert!(lesson("lesson-period").scene().spring(Id(SPRING)).unwrap().parts.hide_stiffness);
    let points = [(0.1, 0.444), (0.2, 0.628), (0.3, 0.770), (0.4, 0.889), (0.5, 0.993)].map(|(mass, expected)| {
        let mut simulation = lesson("lesson-period");
        set(&mut simulation, "masses", json!({"id": BOB, "mass": mass}));
        let times: Vec<_> = (0..).zip(crests(&swing(simulation, 5.0))).map(|(n, top)| (f64::from(n), top.0)).collect();
        assert_within(slope(&times), expected, 0.001);
        (mass, slope(&times).powi(2))
    });
    assert_within(slope(&points), 1.974, 0.001);
}

#[test]
fn undamped_energy_holds_for_a_minute() {
    let mut simulation = lesson("lesson-damping");
    let probes = [Quantity::Kinetic, Quantity::Elastic, Quantity::Potential].map(Probe::energy).to_vec();
    simulation.record(Some(Recording { probes, every: 0.05, most: usize::MAX }));
    simulation.run_for(60.0).unwrap();
    let (samples, scale) = (simulation.take_samples(), simulation.scene().settings().scale.unwrap());
    assert_eq!(samples.len(), 1201);
    for sample in samples {
        assert_within(sample.values.iter().flatten().sum::<f64>() / (scale * scale), 0.4, 1e-6);
    }
}

#[test]
fn light_damping_halves_the_amplitude_and_is_all_accounted_for() {
    let logs: Vec<_> = crests(&swing(damped(0.1), 10.0)).iter().map(|&(time, height)| (time, height.log2())).collect();
    assert_within(-1.0 / slope(&logs), 3.47, 0.005);

    let mut simulation = damped(0.1);
    simulation.record(Some(Recording { probes: vec![Probe::energy(Quantity::Dissipated)], every: 1.0, most: 1 }));
    simulation.run_for(60.0).unwrap();
    assert_within(simulation.energy().dissipated, simulation.energy().initial, 1e-6);
}

#[test]
fn critical_damping_is_the_least_that_never_overshoots() {
    // Half a per cent below it, the overshoot is 2e-14 of the start. It shows only in a place of rest at zero.
    let overshoots = |damping| {
        let mut simulation = damped(damping);
        set(&mut simulation, "masses", json!({"id": ANCHOR, "x": -350}));
        set(&mut simulation, "masses", json!({"id": BOB, "x": 1e6}));
        swing(simulation, 8.0).iter().any(|&(_, x)| x < -1e-12)
    };
    assert!(overshoots(4.47 * 0.995) && !overshoots(4.47 * 1.005));

    let omega = 80_f64.sqrt();
    for (time, x) in swing(damped(4.47), 1.0) {
        assert!((x - 0.2 * (1.0 + omega * time) * (-omega * time).exp()).abs() < 0.2 * 0.001, "at {time}");
    }
}

#[test]
fn a_driven_anchor_resonates() {
    let amplitude = |damping, hertz: f64| {
        let mut simulation = damped(damping);
        set(&mut simulation, "masses", json!({"id": ANCHOR, "sine_x": 5, "sine_frequency": hertz}));
        crests(&swing(simulation, 45.0)).last().unwrap().1
    };
    let sweep = [1.0, 1.4, 1.41, 1.42, 1.43, 1.44, 2.0].map(|hertz| (hertz, amplitude(0.1, hertz)));
    let (hertz, peak) = sweep.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap();
    assert_eq!(hertz, 1.42);
    assert_within(peak, 0.223, 0.005);
    for (hertz, expected) in [(1.0, 0.0197), (1.3, 0.0586), (1.4, 0.182), (1.5, 0.0833), (2.0, 0.0103)] {
        assert_within(amplitude(0.1, hertz), expected, 0.005);
    }
}

/// The first link to break, and the load in newtons then.
fn failure(mut bridge: Simulation) -> (Id, f64) {
    bridge.advance(|progress| progress.time < 60.0).unwrap();
    for change in bridge.consequences(Id::default).expect("nothing broke") {
        bridge.apply(&change).unwrap();
    }
    let (scene, hook) = (bridge.scene(), &bridge.scene().mass(Id(3)).unwrap().parts);
    let broken = scene.springs().find(|link| link.parts.broken).unwrap();
    (broken.id, scene.settings().to_si(hook.load_rate * hook.clock))
}

#[test]
fn the_reference_truss_fails_where_statics_says() {
    // Moments about the hook, of the left half: (W / 2) 3 m = F 2 m. So the top chord has 3/4 of the load.
    let (link, load) = failure(lesson("lesson-bridge"));
    assert_eq!(link, Id(12));
    assert_within(load, 300.0 / 0.75, 0.02);
}

#[test]
fn a_doubled_top_chord_leaves_the_diagonals_to_fail() {
    let text = springroom_demos::get("lesson-bridge").unwrap() + "spng 8 4 5 40000 5 300\n+spng 8 breaks_at 30000\n";
    let (link, load) = failure(Simulation::new(scene(&text)));
    assert!((8..=11).contains(&link.0), "{link}");
    // Each diagonal rises 2 m in 2.5 m, and carries half of the load.
    assert_within(load, 300.0 * 2.0 * 0.8, 0.02);
}

#[test]
fn the_bridge_is_within_its_budget_and_new_links_are_like_its_own() {
    let bridge = lesson("lesson-bridge");
    let (scene, settings) = (bridge.scene(), bridge.scene().settings());
    let length = scene.springs().map(|link| link.rest_length).sum();
    assert_eq!([length, settings.budget.unwrap()].map(|length| settings.to_si(length)), [19.0, 30.0]);
    assert!(scene.masses().take(3).all(|mass| mass.parts.locked));
    let new = (settings.new_stiffness, settings.new_damping, settings.new_breaks_at);
    assert!(scene.springs().all(|link| (link.stiffness, link.damping, link.parts.breaks_at) == new));
}
