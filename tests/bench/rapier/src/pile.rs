//! A thousand discs fall into a box and settle. Each engine runs at its own usual step.

use rapier2d_f64::prelude::*;
use springroom_physics::Simulation;
use springroom_protocol::Scene;

use crate::support::solid::{FRICTION, GRAVITY, RADIUS, centres, pile, processor_time, started, worst_overlap};
use crate::support::timing::{Job, race};

/// The seconds for which the pile is left to settle.
const SETTLING: u64 = 10;
/// Rapier's usual steps in a second. Both engines are called this often.
const TICKS: u64 = 60;

trait Engine {
    fn tick(&mut self);
    fn centres(&self) -> Vec<[f64; 2]>;
}

impl Engine for Simulation {
    fn tick(&mut self) {
        self.run_for(1.0 / TICKS as f64).expect("the pile is stable");
    }

    fn centres(&self) -> Vec<[f64; 2]> {
        centres(self.scene())
    }
}

struct Rapier {
    world: PhysicsWorld,
    discs: Vec<RigidBodyHandle>,
}

impl Rapier {
    /// Its discs cannot turn, as ours cannot.
    fn new(scene: &Scene, can_sleep: bool) -> Self {
        let (mut world, settings) = (PhysicsWorld::new(), scene.settings());
        world.gravity = Vector::new(0.0, -GRAVITY);
        world.integration_parameters.dt = 1.0 / TICKS as f64;
        world.integration_parameters.length_unit = 100.0;
        // The floor and the side walls are faces of large squares.
        let half = settings.width.max(settings.height);
        for [x, y] in [[0.0, -half], [-half, half], [settings.width + half, half]] {
            let wall = ColliderBuilder::cuboid(half, half).translation(Vector::new(x, y)).friction(FRICTION);
            world.insert_collider(wall, None);
        }
        let discs = scene.masses().map(|mass| {
            let body = RigidBodyBuilder::dynamic().translation(Vector::new(mass.x, mass.y));
            let disc = ColliderBuilder::ball(RADIUS).mass(mass.mass).friction(FRICTION);
            world.insert(body.lock_rotations().can_sleep(can_sleep), disc).0
        });
        let discs = discs.collect();
        Self { world, discs }
    }
}

impl Engine for Rapier {
    fn tick(&mut self) {
        self.world.step();
    }

    fn centres(&self) -> Vec<[f64; 2]> {
        self.discs.iter().map(|&disc| self.world.bodies[disc].translation()).map(|at| [at.x, at.y]).collect()
    }
}

fn ticking(engine: &mut dyn Engine) -> Job<'_> {
    Box::new(move || {
        engine.tick();
        1
    })
}

pub fn compare() {
    let scene = pile(1000);
    let names = ["Springroom", "Rapier", "Rapier, never sleeping"];
    let mut engines: [Box<dyn Engine>; 3] =
        [Box::new(started(scene.clone())), Box::new(Rapier::new(&scene, true)), Box::new(Rapier::new(&scene, false))];
    let falling = engines.each_mut().map(|engine| processor_time(|| (0..SETTLING * TICKS).for_each(|_| engine.tick())));
    let settled = race(engines.iter_mut().map(|engine| ticking(engine.as_mut())).collect());

    println!("Seconds of one core for each simulated second, and the worst overlap as a share of a radius.\n");
    println!("{:<24}{:>14}{:>12}{:>12}", "engine", format!("first {SETTLING} s"), "settled", "overlap");
    for (n, name) in names.into_iter().enumerate() {
        let (falling, settled) = (falling[n] / SETTLING as f64, settled[n] * TICKS as f64 / 1e9);
        let overlap = 100.0 * worst_overlap(engines[n].centres(), scene.settings().width);
        println!("{name:<24}{falling:>14.4}{settled:>12.6}{overlap:>11.3}%");
    }
}
