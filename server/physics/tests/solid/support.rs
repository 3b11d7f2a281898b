//! Builds scenes, runs them, and reads them.

use std::f64::consts::TAU;

use serde_json::{Value, json};
use springroom_physics::{Energy, Recording, Simulation};
use springroom_protocol::{DriveKey, Id, Limits, Mass, Probe, Quantity, Scene, xsp};

pub const G: f64 = 981.0;

pub fn parse(text: &str) -> Scene {
    xsp::parse(text, &Limits::DEFAULT).unwrap().scene
}

/// The fields of `base`, and those of `changes` in their place or besides.
pub fn merged(mut base: Value, changes: Value) -> Value {
    base.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    base
}

/// A solid scene in JSON. Its masses have a radius of 5, and neither bounce nor grip unless they are told to.
#[derive(Clone)]
pub struct Builder {
    pub json: Value,
    count: u64,
}

impl Builder {
    pub fn new(settings: Value) -> Self {
        let usual = json!({"contacts": "solid", "scale": 100, "width": 3000, "height": 2000, "collisions": true,
            "gravity": true, "gravity_strength": G});
        Self { json: json!({"settings": merged(usual, settings)}), count: 0 }
    }

    pub fn on_earth() -> Self {
        Self::new(json!({}))
    }

    pub fn weightless() -> Self {
        Self::new(json!({"gravity": false}))
    }

    fn add(&mut self, list: &str, usual: Value, fields: Value) -> Id {
        self.count += 1;
        let mut object = merged(usual, fields);
        object["id"] = json!(self.count);
        let objects = self.json.as_object_mut().unwrap().entry(list).or_insert(json!([]));
        objects.as_array_mut().unwrap().push(object);
        Id(self.count)
    }

    pub fn mass(&mut self, x: f64, y: f64, fields: Value) -> Id {
        self.add("masses", json!({"x": x, "y": y, "radius": 5, "elasticity": 0, "friction": 0}), fields)
    }

    pub fn nail(&mut self, x: f64, y: f64) -> Id {
        self.mass(x, y, json!({"fixed": true}))
    }

    /// An undamped spring, unless `fields` say otherwise.
    pub fn link(&mut self, a: Id, b: Id, fields: Value) -> Id {
        self.add("springs", json!({"a": a, "b": b, "damping": 0}), fields)
    }

    pub fn rod(&mut self, a: Id, b: Id) -> Id {
        self.link(a, b, json!({"kind": "rod"}))
    }

    /// A solid rod, 2 thick. A mass of the usual radius rests 6 from its line.
    pub fn plank(&mut self, a: Id, b: Id, friction: f64) -> Id {
        self.link(a, b, json!({"kind": "rod", "solid": true, "thickness": 2, "friction": friction}))
    }

    /// Planks between nails at `points`.
    pub fn ground(&mut self, points: &[[f64; 2]], friction: f64) {
        let nail = json!({"fixed": true, "radius": 1, "friction": friction});
        let nails: Vec<Id> = points.iter().map(|&[x, y]| self.mass(x, y, nail.clone())).collect();
        for ends in nails.windows(2) {
            self.plank(ends[0], ends[1], friction);
        }
    }

    /// The corners of a regular polygon, anticlockwise from the angle `turn`.
    pub fn polygon(&mut self, [x, y]: [f64; 2], radius: f64, corners: usize, turn: f64, fields: Value) -> Vec<Id> {
        let angles = (0..corners).map(|n| turn + TAU * n as f64 / corners as f64);
        angles.map(|angle| self.mass(x + radius * angle.cos(), y + radius * angle.sin(), fields.clone())).collect()
    }

    /// Links each mass to the next, and the last to the first.
    pub fn link_ring(&mut self, ring: &[Id], fields: Value) -> Vec<Id> {
        (0..ring.len()).map(|n| self.link(ring[n], ring[(n + 1) % ring.len()], fields.clone())).collect()
    }

    /// Links each mass to every other.
    pub fn link_all(&mut self, masses: &[Id], fields: Value) {
        for (n, &a) in masses.iter().enumerate() {
            for &b in &masses[..n] {
                self.link(a, b, fields.clone());
            }
        }
    }

    pub fn hinge(&mut self, [a, pivot, b]: [Id; 3], fields: Value) -> Id {
        self.add("hinges", json!({"a": a, "pivot": pivot, "b": b}), fields)
    }

    pub fn skin(&mut self, ring: &[Id], fields: Value) -> Id {
        self.add("skins", json!({"masses": ring}), fields)
    }

    pub fn scene(&self) -> Scene {
        parse(&self.json.to_string())
    }

    pub fn start(&self) -> Run {
        Run::new(self.scene())
    }

    pub fn after(&self, duration: f64) -> Run {
        let mut run = self.start();
        run.go(duration);
        run
    }
}

/// A simulation with the automatic step, and with its energy accounts open.
pub struct Run {
    pub simulation: Simulation,
}

impl Run {
    pub fn new(scene: Scene) -> Self {
        let mut simulation = Simulation::new(scene);
        simulation.set_auto_stepping(true);
        let mut run = Self { simulation };
        run.record(Probe::energy(Quantity::Kinetic), 1);
        run
    }

    /// The accounts stay open for as long as an energy is among the probes.
    fn record(&mut self, probe: Probe, most: usize) {
        let probes = vec![probe, Probe::energy(Quantity::Dissipated)];
        let every = if most > 1 { 0.0 } else { 1000.0 };
        self.simulation.record(Some(Recording { probes, every, most }));
    }

    #[track_caller]
    pub fn go(&mut self, duration: f64) {
        self.simulation.run_for(duration).unwrap();
    }

    /// Runs for `duration` with `keys` held for one motor or link. That must not count as an edit.
    #[track_caller]
    pub fn hold(&mut self, id: Id, keys: &[DriveKey], duration: f64) {
        let revision = self.simulation.revision();
        self.simulation.set_keys([(id, keys.to_vec())].into());
        assert_eq!(self.simulation.revision(), revision);
        self.go(duration);
    }

    /// Runs for `duration`, and gives the time and the quantity after each step.
    pub fn trace(&mut self, id: Id, quantity: Quantity, duration: f64) -> Vec<(f64, f64)> {
        self.record(Probe::of(id, quantity), 1_000_000);
        self.go(duration);
        let samples = self.simulation.take_samples();
        self.record(Probe::energy(Quantity::Kinetic), 1);
        assert!(samples.len() > 1);
        samples.iter().map(|sample| (sample.time, sample.values[0].unwrap())).collect()
    }

    #[track_caller]
    pub fn read(&mut self, id: Id, quantity: Quantity) -> f64 {
        self.simulation.read(&[Probe::of(id, quantity)]).values[0].unwrap()
    }

    pub fn mass(&self, id: Id) -> Mass {
        self.simulation.scene().mass(id).unwrap().clone()
    }

    pub fn speed(&self, id: Id) -> f64 {
        let mass = self.mass(id);
        mass.vx.hypot(mass.vy)
    }

    pub fn top_speed(&self) -> f64 {
        self.simulation.scene().masses().map(|mass| mass.vx.hypot(mass.vy)).fold(0.0, f64::max)
    }

    pub fn distance(&self, a: Id, b: Id) -> f64 {
        self.mass(a).distance(&self.mass(b))
    }

    pub fn is_broken(&self, link: Id) -> bool {
        self.simulation.scene().spring(link).unwrap().parts.broken
    }

    fn sum(&self, of: impl Fn(&Mass) -> f64) -> f64 {
        self.simulation.scene().masses().filter(|mass| !mass.fixed).map(|mass| mass.mass * of(mass)).sum()
    }

    pub fn momentum(&self) -> [f64; 2] {
        [self.sum(|mass| mass.vx), self.sum(|mass| mass.vy)]
    }

    pub fn angular_momentum(&self, [x, y]: [f64; 2]) -> f64 {
        self.sum(|mass| (mass.x - x) * mass.vy - (mass.y - y) * mass.vx)
    }

    /// Kinetic and gravitational energy, worked out here so that it does not rest on the engine's accounts.
    pub fn mechanical_energy(&self) -> f64 {
        let settings = self.simulation.scene().settings();
        let g = if settings.gravity { settings.gravity_strength } else { 0.0 };
        self.sum(|mass| g * mass.y + 0.5 * (mass.vx * mass.vx + mass.vy * mass.vy))
    }

    pub fn accounts(&mut self) -> Energy {
        self.simulation.energy()
    }

    /// The accounts add up to within 0.5% of `scale`.
    #[track_caller]
    pub fn assert_balanced(&mut self, scale: f64) {
        let accounts = self.accounts();
        assert!(accounts.error().abs() <= 0.005 * scale, "{accounts:?} leave {} unexplained", accounts.error());
    }
}

/// The mean time from one rise through `level` to the next.
#[track_caller]
pub fn period(trace: &[(f64, f64)], level: f64) -> f64 {
    let rises = trace.windows(2).filter(|pair| pair[0].1 < level && level <= pair[1].1);
    let times: Vec<f64> =
        rises.map(|pair| pair[0].0 + (pair[1].0 - pair[0].0) * (level - pair[0].1) / (pair[1].1 - pair[0].1)).collect();
    assert!(times.len() > 1, "it does not oscillate about {level}");
    (times[times.len() - 1] - times[0]) / (times.len() - 1) as f64
}

pub fn highest(trace: &[(f64, f64)]) -> f64 {
    trace.iter().map(|sample| sample.1).fold(f64::NEG_INFINITY, f64::max)
}

pub fn lowest(trace: &[(f64, f64)]) -> f64 {
    trace.iter().map(|sample| sample.1).fold(f64::INFINITY, f64::min)
}

#[track_caller]
pub fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "{found} is not within {tolerance} of {expected}");
}

/// To within 0.5%.
#[track_caller]
pub fn assert_close(found: f64, expected: f64) {
    assert_near(found, expected, 0.005 * expected.abs());
}
