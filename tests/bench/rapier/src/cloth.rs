//! Rapier's spring joints beside Springroom's solver, on the same cloth with the same step, in f64 on one thread.

use rapier2d_f64::prelude::*;
use springroom_physics::{Machine, Simulation};
use springroom_protocol::{Scene, SettingsPatch};

use crate::support;
use crate::support::timing::{Job, race};

/// The steps after which the two are compared with the truth.
const CHECKED_STEPS: u64 = 200;

struct Rapier {
    world: PhysicsWorld,
    bodies: Vec<RigidBodyHandle>,
}

impl Rapier {
    /// Point masses with no colliders, which cannot turn or sleep. The masses must have the ids 1, 2, 3...
    fn new(scene: &Scene, substeps: usize) -> Self {
        let mut world = PhysicsWorld::new();
        world.gravity = Vector::new(0.0, -scene.settings().gravity_strength);
        world.integration_parameters.dt = scene.settings().time_step;
        world.integration_parameters.num_solver_iterations = substeps;
        let bodies = scene.masses().map(|mass| {
            let body = if mass.fixed { RigidBodyBuilder::fixed() } else { RigidBodyBuilder::dynamic() };
            let body = body.translation(Vector::new(mass.x, mass.y)).linvel(Vector::new(mass.vx, mass.vy));
            world.insert_body(body.additional_mass(mass.mass).lock_rotations().can_sleep(false))
        });
        let bodies: Vec<_> = bodies.collect();
        for spring in scene.springs() {
            let [a, b] = [spring.a, spring.b].map(|id| bodies[id.0 as usize - 1]);
            let joint = SpringJointBuilder::new(spring.rest_length, spring.stiffness, spring.damping);
            world.insert_impulse_joint(a, b, joint.spring_model(MotorModel::ForceBased));
        }
        Self { world, bodies }
    }

    fn positions_after(mut self, steps: u64) -> Vec<[f64; 2]> {
        (0..steps).for_each(|_| self.world.step());
        self.bodies.iter().map(|&body| self.world.bodies[body].translation()).map(|at| [at.x, at.y]).collect()
    }

    fn stepping(mut self, springs: usize) -> Job<'static> {
        Box::new(move || {
            self.world.step();
            springs as u64
        })
    }
}

/// Where Springroom puts the masses, with each step split into `parts`.
fn ours(scene: &Scene, parts: u64) -> Vec<[f64; 2]> {
    let (mut simulation, time_step) = (Simulation::new(scene.clone()), scene.settings().time_step / parts as f64);
    simulation
        .apply(&SettingsPatch { time_step: Some(time_step), ..Default::default() }.into())
        .expect("it is in range");
    simulation.run(CHECKED_STEPS * parts).expect("the cloth is stable");
    simulation.scene().masses().map(|mass| [mass.x, mass.y]).collect()
}

pub fn compare() {
    println!("The error is the mean distance, after {CHECKED_STEPS} steps, from RK4 with a step 16 times shorter.\n");
    println!("{:<12}{:<22}{:>16}{:>12}{:>12}", "scene", "engine", "ns a spring-step", "times ours", "error");
    for side in [12, 100] {
        let scene = support::scenes::cloth(side);
        let (springs, truth) = (scene.springs().len(), ours(&scene, 16));
        let times = race(vec![
            support::stepping(&scene, &Machine::default(), 16),
            Rapier::new(&scene, 4).stepping(springs),
            Rapier::new(&scene, 1).stepping(springs),
        ]);
        let results = [
            ("Springroom", ours(&scene, 1)),
            ("Rapier, 4 substeps", Rapier::new(&scene, 4).positions_after(CHECKED_STEPS)),
            ("Rapier, 1 substep", Rapier::new(&scene, 1).positions_after(CHECKED_STEPS)),
        ];
        for ((engine, positions), time) in results.iter().zip(&times) {
            let distances = positions.iter().zip(&truth).map(|(a, b)| (a[0] - b[0]).hypot(a[1] - b[1]));
            let (error, name) = (distances.sum::<f64>() / truth.len() as f64, format!("cloth {side}"));
            println!("{name:<12}{engine:<22}{time:>16.1}{:>12.1}{error:>12.4}", time / times[0]);
        }
    }
}
