//! Holds the results of every case under every solver to `pinned.txt`.
//!
//! Each line of that file has a hash of the motion, a hash of the probes' readings, and the mean of each energy
//! account. The hashes must match to the bit. The energies are sums whose order is free, so they may differ by
//! rounding.
//!
//! With `UPDATE=1` the test adds the lines of new cases. It never rewrites a line: stored rooms replay by these
//! results, so to change one, raise `ENGINE_VERSION` and delete the line first.

use std::collections::BTreeMap;
use std::fs;

use springroom_physics::{Recording, Simulation, Tether};
use springroom_protocol::Quantity::*;
use springroom_protocol::{Id, MassPatch, Point, Probe, Quantity, Scene};

use crate::cases::{SOLVERS, cases};
use crate::simulate;

const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/physics/pinned.txt");
const ENERGIES: [Quantity; 7] = [Kinetic, Elastic, Potential, Dissipated, Hands, Drivers, Initial];
/// How far an energy may be from its pinned value, as a share of the case's largest.
const TOLERANCE: f64 = 1e-10;

/// FNV-1a over 64-bit words, with a rotation so that the high bits reach the low ones.
struct Hash(u64);

impl Hash {
    fn new() -> Self {
        Self(0xcbf2_9ce4_8422_2325)
    }

    fn add_words(&mut self, words: impl IntoIterator<Item = u64>) {
        for word in words {
            self.0 = (self.0 ^ word).wrapping_mul(0x100_0000_01b3).rotate_left(29);
        }
    }

    fn add_numbers(&mut self, numbers: impl IntoIterator<Item = f64>) {
        self.add_words(numbers.into_iter().map(f64::to_bits));
    }

    /// Adds all that running can change in a scene.
    fn add_scene(&mut self, scene: &Scene) {
        for mass in scene.masses() {
            self.add_words([mass.id.0, mass.parts.food.into()]);
            self.add_numbers([mass.x, mass.y, mass.vx, mass.vy, mass.mass, mass.parts.clock]);
        }
        for link in scene.springs() {
            self.add_words([link.id.0, link.a.0, link.b.0, link.parts.broken.into(), link.parts.one_way.into()]);
            self.add_numbers([link.stiffness, link.damping, link.rest_length]);
        }
        let settings = scene.settings();
        self.add_words([settings.wave_backwards.into(), settings.wave_wall as u64]);
        self.add_numbers([settings.time_step, settings.wave_phase, settings.food_clock, settings.draws]);
    }
}

/// Runs a scene by itself, then with one mass carried and another tugged, and then by itself again. Returns a hash of
/// the motion, which covers blow-ups and the automatic step too.
fn play(simulation: &mut Simulation) -> u64 {
    let mut hash = Hash::new();
    let mut run = |simulation: &mut Simulation, steps| {
        if let Err(blow_up) = simulation.run(steps) {
            hash.add_words(blow_up.message.bytes().map(u64::from).chain([blow_up.culprit.0]));
            hash.add_numbers(blow_up.stable_step);
        }
        hash.add_words([simulation.steps()]);
        hash.add_numbers([simulation.time(), simulation.accurate_step()]);
        hash.add_scene(simulation.scene());
    };
    run(simulation, 150);

    simulation.hold(Id(3), true);
    simulation
        .apply_transient(&[(Id(3), MassPatch::position(Point { x: 400.0, y: 310.0 }))].into_iter().collect())
        .unwrap();
    let anchor = Point { x: 330.0, y: 420.0 };
    simulation.set_tethers(vec![Tether { mass: Id(2), anchor, stiffness: 3.0, damping: 0.5 }]);
    run(simulation, 50);

    simulation.hold(Id(3), false);
    simulation.set_tethers(Vec::new());
    run(simulation, 100);
    hash.0
}

#[derive(Debug)]
struct Results {
    motion: u64,
    probes: u64,
    energies: Vec<f64>,
}

impl Results {
    fn of(text: &str) -> Self {
        let mut simulation = simulate(text);
        let scene = simulation.scene();
        let of_masses = scene.masses().flat_map(|mass| [X, Y, Vx, Vy, Ax, Ay, Fx, Fy].map(|q| Probe::of(mass.id, q)));
        let of_links = scene.springs().flat_map(|link| [Length, Force].map(|q| Probe::of(link.id, q)));
        let probes = ENERGIES.map(Probe::energy).into_iter().chain(of_masses).chain(of_links).collect();
        simulation.record(Some(Recording { probes, every: 0.0, most: usize::MAX }));
        let motion = play(&mut simulation);
        assert_eq!(motion, play(&mut simulate(text)), "measuring changed the motion of:\n{text}");

        let samples = simulation.take_samples();
        let mut probes = Hash::new();
        let mut energies = vec![0.0; ENERGIES.len()];
        for sample in &samples {
            let (accounts, readings) = sample.values.split_at(ENERGIES.len());
            probes.add_words(readings.iter().map(|reading| reading.map_or(u64::MAX, f64::to_bits)));
            for (mean, value) in energies.iter_mut().zip(accounts) {
                *mean += value.expect("no case overflows") / samples.len() as f64;
            }
        }
        Self { motion, probes: probes.0, energies }
    }

    fn parse(line: &str) -> Self {
        let mut words = line.split(' ');
        let mut hash = || u64::from_str_radix(words.next().unwrap(), 16).unwrap();
        Self { motion: hash(), probes: hash(), energies: words.map(|word| word.parse().unwrap()).collect() }
    }

    fn to_line(&self) -> String {
        let energies: Vec<_> = self.energies.iter().map(|energy| format!("{energy:.11e}")).collect();
        format!("{:016x} {:016x} {}", self.motion, self.probes, energies.join(" "))
    }

    fn matches(&self, pinned: &Self) -> bool {
        let tolerance = TOLERANCE * pinned.energies.iter().fold(0.0, |largest, energy| energy.abs().max(largest));
        let is_near = |n: usize| (self.energies[n] - pinned.energies[n]).abs() <= tolerance;
        self.motion == pinned.motion && self.probes == pinned.probes && (0..ENERGIES.len()).all(is_near)
    }
}

#[test]
fn every_case_moves_and_measures_as_pinned() {
    let mut file = fs::read_to_string(FILE).unwrap();
    let entries = file.lines().map(|line| line.split_once(' ').unwrap());
    let mut pinned: BTreeMap<_, _> = entries.map(|(key, line)| (key.to_owned(), Results::parse(line))).collect();
    let mut faults = Vec::new();
    for (solver, lines) in SOLVERS {
        for (case, text) in cases(lines) {
            let key = format!("{case}/{solver}");
            let found = Results::of(&text);
            match pinned.remove(&key) {
                Some(pinned) if found.matches(&pinned) => {}
                Some(pinned) => {
                    faults.push(format!("{key}\n pinned {}\n found  {}", pinned.to_line(), found.to_line()))
                }
                None if std::env::var_os("UPDATE").is_some() => {
                    file += &format!("{key} {}\n", found.to_line());
                    fs::write(FILE, &file).unwrap();
                }
                None => faults.push(format!("{key} is not pinned: run this test with UPDATE=1")),
            }
        }
    }
    faults.extend(pinned.keys().map(|key| format!("{key} is pinned, but there is no such case")));
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
