//! Scenes with solid contacts, in centimetres and seconds, at the step that a room would choose.

use std::f64::consts::TAU;

use springroom_physics::Simulation;
use springroom_protocol::{Limits, Scene, xsp};

pub const GRAVITY: f64 = 981.0;
pub const RADIUS: f64 = 5.0;
pub const FRICTION: f64 = 0.5;

/// A scene's objects, each in JSON.
#[derive(Default)]
struct Builder {
    masses: Vec<String>,
    links: Vec<String>,
    hinges: Vec<String>,
}

impl Builder {
    fn next_id(&self) -> usize {
        self.masses.len() + self.links.len() + self.hinges.len() + 1
    }

    fn mass(&mut self, x: f64, y: f64, fields: &str) -> usize {
        let id = self.next_id();
        self.masses.push(format!(r#"{{"id": {id}, "x": {x}, "y": {y}, {fields}}}"#));
        id
    }

    fn joint(&mut self, x: f64, y: f64, fixed: bool) -> usize {
        self.mass(x, y, &format!(r#""radius": 2, "elasticity": 0, "fixed": {fixed}"#))
    }

    fn rod(&mut self, a: usize, b: usize, solid: bool) {
        let id = self.next_id();
        self.links.push(format!(r#"{{"id": {id}, "a": {a}, "b": {b}, "kind": "rod", "solid": {solid}}}"#));
    }

    /// Two driven wheels on one axle rod, just above the height `y`. It goes right at about 70 a second.
    fn cart(&mut self, x: f64, y: f64) {
        let (radius, spokes, y) = (20.0, 10, y + 26.0);
        let places = [x - 30.0, x + 30.0];
        let hubs = places.map(|x| self.joint(x, y, false));
        self.rod(hubs[0], hubs[1], false);
        for (wheel, x) in places.into_iter().enumerate() {
            let angles = (0..spokes).map(|n| TAU * n as f64 / spokes as f64);
            let rim: Vec<_> =
                angles.map(|at| self.joint(x + radius * at.cos(), y + radius * at.sin(), false)).collect();
            for (n, &mass) in rim.iter().enumerate() {
                self.rod(hubs[wheel], mass, false);
                self.rod(mass, rim[(n + 1) % spokes], true);
            }
            let (id, a, pivot, b) = (self.next_id(), hubs[1 - wheel], hubs[wheel], rim[0]);
            let motor = r#""motor_speed": -180, "max_torque": 200000"#;
            self.hinges.push(format!(r#"{{"id": {id}, "a": {a}, "pivot": {pivot}, "b": {b}, {motor}}}"#));
        }
    }

    fn scene(&self, width: f64, height: f64) -> Scene {
        let [masses, links, hinges] = [&self.masses, &self.links, &self.hinges].map(|objects| objects.join(","));
        let text = format!(
            r#"{{"settings": {{"contacts": "solid", "scale": 100, "width": {width}, "height": {height},
                "collisions": true, "gravity": true, "gravity_strength": {GRAVITY}, "wall_friction": {FRICTION}}},
                "masses": [{masses}], "springs": [{links}], "hinges": [{hinges}]}}"#
        );
        xsp::parse(&text, &Limits::DEFAULT).expect("the scene is sound").scene
    }
}

/// From -1 up to 1, and evenly spread as `n` counts up, if `stride` is irrational.
fn scatter(n: usize, stride: f64) -> f64 {
    2.0 * ((n * n) as f64 * stride).fract() - 1.0
}

/// Discs about to fall into a pile. The box is 400 wide for each thousand, so that every pile is as deep.
pub fn pile(count: usize) -> Scene {
    pile_with(Builder::default(), count)
}

/// The same, below a pendulum that never stops.
pub fn pile_and_pendulum(count: usize) -> Scene {
    let mut scene = Builder::default();
    let (nail, bob) = (scene.joint(200.0, 590.0, true), scene.joint(280.0, 560.0, false));
    scene.rod(nail, bob, false);
    pile_with(scene, count)
}

fn pile_with(mut scene: Builder, count: usize) -> Scene {
    let width = 0.4 * count as f64;
    let columns = (width / 12.0) as usize;
    for n in 0..count {
        let x = 8.0 + 12.0 * (n % columns) as f64 + 0.9 * scatter(n, 2.0_f64.sqrt());
        let fields = format!(r#""radius": {RADIUS}, "friction": {FRICTION}, "elasticity": 0"#);
        scene.mass(x, 6.0 + 11.0 * (n / columns) as f64, &fields);
    }
    scene.scene(width, 600.0)
}

/// Smooth elastic balls under gravity, in a box 800 high and 800 wide for each thousand.
pub fn elastic_balls(count: usize) -> Scene {
    let (mut scene, columns) = (Builder::default(), count / 25);
    for n in 0..count {
        let [vx, vy] = [2.0_f64, 3.0].map(|stride| 200.0 * scatter(n, stride.sqrt()));
        let fields = format!(r#""vx": {vx}, "vy": {vy}, "radius": {RADIUS}, "friction": 0, "elasticity": 1"#);
        scene.mass(10.0 + 20.0 * (n % columns) as f64, 20.0 + 20.0 * (n / columns) as f64, &fields);
    }
    scene.scene(20.0 * columns as f64, 800.0)
}

/// A cart on a Warren truss, which has four rods for each bay, less one.
pub fn cart_on_truss(bays: usize) -> Scene {
    let (mut scene, x) = (Builder::default(), |n: usize| 100.0 + 40.0 * n as f64);
    let deck: Vec<_> = (0..=bays).map(|n| scene.joint(x(n), 500.0, n == 0 || n == bays)).collect();
    let chord: Vec<_> = (0..bays).map(|n| scene.joint(x(n) + 20.0, 460.0, false)).collect();
    for (ends, &below) in deck.windows(2).zip(&chord) {
        scene.rod(ends[0], ends[1], true);
        scene.rod(ends[0], below, false);
        scene.rod(ends[1], below, false);
    }
    chord.windows(2).for_each(|ends| scene.rod(ends[0], ends[1], false));
    scene.cart(x(2), 500.0);
    scene.scene(x(bays) + 100.0, 800.0)
}

/// A cart on a chain of rods that sags by a twentieth of its span.
pub fn cart_on_chain(links: usize) -> Scene {
    let (mut scene, span) = (Builder::default(), 12.0 * links as f64);
    let height = |x: f64| 700.0 - 0.2 * x * (1.0 - x / span);
    let places = (0..=links).map(|n| (12.0 * n as f64, n == 0 || n == links));
    let deck: Vec<_> = places.map(|(x, fixed)| scene.joint(100.0 + x, height(x), fixed)).collect();
    deck.windows(2).for_each(|ends| scene.rod(ends[0], ends[1], true));
    scene.cart(100.0 + span / 5.0, height(span / 5.0 - 30.0));
    scene.scene(span + 200.0, 1000.0)
}

/// With the automatic step chosen.
pub fn started(scene: Scene) -> Simulation {
    let mut simulation = Simulation::new(scene);
    if let Some(change) = simulation.auto_step_change() {
        simulation.apply_delta(&change).expect("the step is in range");
    }
    simulation
}

pub fn centres(scene: &Scene) -> Vec<[f64; 2]> {
    scene.masses().map(|mass| [mass.x, mass.y]).collect()
}

/// How far a disc of a [`pile`] is in another or in a wall, at worst, as a share of its radius.
pub fn worst_overlap(mut centres: Vec<[f64; 2]>, width: f64) -> f64 {
    centres.sort_by(|a, b| a[0].total_cmp(&b[0]));
    let mut worst = 0.0_f64;
    for (n, &[x, y]) in centres.iter().enumerate() {
        worst = worst.max(RADIUS - x.min(y).min(width - x));
        for other in centres[n + 1..].iter().take_while(|other| other[0] - x < 2.0 * RADIUS) {
            worst = worst.max(2.0 * RADIUS - (other[0] - x).hypot(other[1] - y));
        }
    }
    worst / RADIUS
}

/// The seconds of processor that this thread spends on `job`. Unlike the clock's, they leave out other programs' turns.
/// Linux counts them a few milliseconds at a time, and elsewhere the clock stands in.
pub fn processor_time(job: impl FnOnce()) -> f64 {
    let spent = || std::fs::read_to_string("/proc/thread-self/schedstat").ok()?.split(' ').next()?.parse::<f64>().ok();
    let (began, before) = (std::time::Instant::now(), spent());
    job();
    before.zip(spent()).map_or(began.elapsed().as_secs_f64(), |(before, after)| (after - before) / 1e9)
}
