//! Probes against closed forms, and the energy accounts against each other.

use springroom_physics::{Energy, Recording, Simulation, Tether};
use springroom_protocol::Quantity::*;
use springroom_protocol::{Id, MassPatch, Point, Probe};

use crate::{assert_near, lattice, simulate};

/// 2 on a spring of stiffness 8, stretched by 10: ω is 2. The spring's id is 3.
const OSCILLATOR: &str = "step 0.01\nmass 1 100 300 0 0 -1 1\nmass 2 210 300 0 0 2 1\nspng 1 1 2 8 0 100\n";
const GRAVITY: &str = "frce 0 1 10 0\n";

fn recording(text: &str, probes: &[Probe], every: f64) -> Simulation {
    let mut simulation = simulate(text);
    simulation.record(Some(Recording { probes: probes.to_vec(), every, most: 10_000 }));
    simulation
}

fn accounting(text: &str) -> Simulation {
    recording(text, &[Probe::energy(Kinetic)], 1.0)
}

fn energy_after(text: &str, time: f64) -> Energy {
    let mut simulation = accounting(text);
    simulation.run_for(time).unwrap();
    simulation.energy()
}

#[test]
fn probes_follow_an_oscillator() {
    let mut probes = [X, Vx, Ax, Fx].map(|quantity| Probe::of(Id(2), quantity)).to_vec();
    probes.extend([Probe::of(Id(3), Length), Probe::of(Id(3), Force), Probe::energy(Kinetic), Probe::energy(Elastic)]);
    let mut simulation = recording(OSCILLATOR, &probes, 0.1);
    simulation.run_for(3.0).unwrap();
    let samples = simulation.take_samples();
    assert_eq!(samples.len(), 31);
    for (n, sample) in samples.iter().enumerate() {
        assert_near(sample.time, 0.1 * n as f64, 1e-12);
        let (x, v) = (10.0 * (2.0 * sample.time).cos(), -20.0 * (2.0 * sample.time).sin());
        let expected = [200.0 + x, v, -4.0 * x, -8.0 * x, 100.0 + x, 8.0 * x, v * v, 4.0 * x * x];
        sample.values.iter().zip(expected).for_each(|(found, expected)| assert_near(found.unwrap(), expected, 1e-5));
    }
    assert_eq!(simulation.read(&[Probe::of(Id(9), X), Probe::of(Id(2), Length)]).values, [None, None]);
}

#[test]
fn floors_and_sticks_count_in_the_net_force() {
    let resting = "mass 1 100 4 0 0 2 0\n";
    let hanging = "mass 1 100 200 0 0 2 1\nmass 2 100 300 0 0 -1 1\nspng 1 2 1 1 0 100\n+spng 1 kind stick\n";
    for (text, tension) in [(resting, None), (hanging, Some(20.0))] {
        let mut simulation = recording(&format!("{GRAVITY}{text}"), &[], 1.0);
        simulation.run_for(5.0).unwrap();
        let values = simulation.read(&[Probe::of(Id(1), Fy), Probe::of(Id(3), Force)]).values;
        assert_near(values[0].unwrap(), 0.0, 1e-6);
        assert_eq!(values[1].map(|force| (force * 1e6).round() / 1e6), tension);
    }
}

/// Each way in which energy is stored, lost or supplied: its lines, and whether it dissipates and drives.
const WAYS: [(&str, bool, bool); 18] = [
    ("frce 0 1 10 30", false, false),
    ("visc 0.3", true, false),
    ("frce 1 1 5 2", true, false),
    ("frce 2 1 1000 1", false, false),
    ("frce 2 1 1e5 2\ncent 4", false, true),
    ("frce 1 1 5 0\ncent 4", false, true),
    ("frce 3 1 3000 1.5", false, false),
    ("spng 2 2 4 3 1 50", true, false),
    ("spng 2 2 4 3 0.2 80\n+spng 2 kind rope", true, false),
    ("spng 2 2 4 3 0.2 150\n+spng 2 kind strut", true, false),
    ("spng 2 2 4 1 0 30\n+spng 2 kind seek", false, true),
    ("+spng 1 muscle 0.3\n+scene wave_speed 0.2", false, true),
    ("spng 2 2 4 3 0 50\n+spng 2 one_way 1", false, true),
    ("+mass 1 driver sine", false, true),
    ("+mass 1 driver pulse sine_x 20 sine_frequency 0.5", false, true),
    ("+mass 2 driver load", false, true),
    ("+mass 2 driver wander", false, true),
    ("+mass 2 velocity_kept 0.7", true, false),
];

fn with(lines: &str) -> String {
    format!("{}mass 4 300 350 3 -4 1 1\n{lines}\n", OSCILLATOR.replace("0.01", "0.001"))
}

#[test]
fn the_accounts_balance_for_every_force() {
    for (lines, dissipates, drives) in WAYS {
        let walls = if lines.starts_with("frce 3") { "wall 1 1 1 1" } else { "wall 0 0 0 0" };
        let energy = energy_after(&(with(lines) + walls), 3.0);
        assert!(energy.error().abs() < 2e-4 * energy.initial.min(1e3), "{lines}: {} in {energy:?}", energy.error());
        assert_eq!((energy.dissipated > 1.0, energy.drivers.abs() > 0.1), (dissipates, drives), "{lines}: {energy:?}");
        assert_eq!(energy.hands, 0.0, "{lines}");
    }
}

#[test]
fn bounces_snaps_kicks_and_hops_go_to_their_accounts() {
    for (text, dissipated, drivers) in [
        ("mass 1 100 20 0 -10 2 0.5", 75.0, 0.0),
        ("frce 4 1 0 0\nmass 1 100 200 10 0 1 0\nmass 2 120 200 0 0 1 0", 25.0, 0.0),
        ("mass 1 100 20 0 -10 2 1\n+mass 1 kick_y 20", 0.0, 300.0),
        ("mass 1 100 20 0 -10 2 1\n+mass 1 soft_wall 1", 0.0, 0.0),
        ("mass 1 100 300 0 0 -1 1\nmass 2 210 300 0 0 -1 1\nspng 1 1 2 8 0 100\n+spng 1 breaks_at 1", 400.0, 0.0),
    ] {
        let energy = energy_after(text, 3.0);
        assert_near(energy.dissipated, dissipated, 1e-9);
        assert_near(energy.drivers, drivers, 1e-9);
        assert!(energy.error().abs() < 0.01 && energy.hands == 0.0, "{text}: {energy:?}");
    }
    let hopped = energy_after(&format!("{GRAVITY}mass 1 300 500 0 0 1 1\n+mass 1 driver hop\n+mass 1 patience 1"), 1.5);
    assert!(hopped.drivers.abs() > 1.0 && hopped.hands == 0.0 && hopped.error().abs() < 1e-6, "{hopped:?}");
    let resting = energy_after(&format!("{GRAVITY}mass 1 100 4 0 0 2 0"), 10.0);
    assert_near(resting.dissipated, 0.0, 1e-9);
}

#[test]
fn hands_do_work_by_carrying_and_by_tugging() {
    let mut simulation = accounting(&format!("{GRAVITY}mass 1 100 300 0 0 2 1"));
    simulation.hold(Id(1), true);
    simulation.run(1).unwrap();
    simulation
        .apply_transient(&[(Id(1), MassPatch::position(Point { x: 150.0, y: 330.0 }))].into_iter().collect())
        .unwrap();
    assert_near(simulation.energy().hands, 2.0 * 10.0 * 30.0, 1e-9);

    simulation.hold(Id(1), false);
    simulation.set_tethers(vec![Tether {
        mass: Id(1),
        anchor: Point { x: 150.0, y: 400.0 },
        stiffness: 2.0,
        damping: 3.0,
    }]);
    simulation.run_for(60.0).unwrap();
    // It comes to rest 10 below the pointer.
    assert_near(simulation.energy().hands, 2.0 * 10.0 * 90.0, 1e-3);

    simulation.set_time(0.0);
    assert_eq!((simulation.energy().hands, simulation.read(&[]).run), (0.0, 1));
}

#[test]
fn a_coarse_solver_shows_as_error_and_not_as_dissipation() {
    let coarse = energy_after(&OSCILLATOR.replace("0.01", "0.4"), 40.0);
    assert!(coarse.error() < -0.2 * coarse.initial && coarse.dissipated == 0.0, "{coarse:?}");
    let fine = energy_after(OSCILLATOR, 40.0);
    assert!(fine.error().abs() < 1e-8 * fine.initial, "{fine:?}");
}

#[test]
fn measuring_leaves_the_motion_as_it_was() {
    let parts = "+mass 1 driver sine\n+mass 2 driver wander\n+mass 3 velocity_kept 0.9\n+spng 4 kind stick\n\
        +spng 5 muscle 0.5\n+spng 9 breaks_at 30\nfrce 4 1 0 0\n";
    for solver in ["+scene solver rk4", "adpt 1", "+scene solver euler", "+scene solver verlet"] {
        let text = format!("{GRAVITY}{}{parts}{solver}\n", lattice(4, 20.0, 1.0));
        let probes = [Probe::of(Id(5), Ay), Probe::energy(Dissipated)];
        let (mut plain, mut measured) = (simulate(&text), recording(&text, &probes, 0.0));
        for round in 0..20 {
            let edit =
                [(Id(7), MassPatch { vx: Some(f64::from(round)), ..MassPatch::default() })].into_iter().collect();
            plain.apply(&edit).unwrap();
            measured.apply(&edit).unwrap();
            measured.read(&probes);
            assert_eq!(plain.run(15).unwrap().time, measured.run(15).unwrap().time);
        }
        assert_eq!(plain.scene(), measured.scene(), "{solver}");
        assert_eq!(measured.take_samples().len(), 301);
    }
}

#[test]
fn only_the_latest_samples_are_kept() {
    let mut simulation = simulate(OSCILLATOR);
    simulation.record(Some(Recording { probes: vec![], every: 0.0, most: 3 }));
    simulation.run(100).unwrap();
    let times: Vec<_> = simulation.take_samples().iter().map(|sample| (sample.time * 100.0).round()).collect();
    assert_eq!(times, [98.0, 99.0, 100.0]);
}
