//! What the benchmarks share.

#![allow(dead_code, reason = "each benchmark uses a part")]

pub mod plain;
pub mod scenes;
pub mod solid;
pub mod timing;

use plain::Plain;
use springroom_physics::{Machine, Simulation};
use springroom_protocol::{Scene, Spring, SpringParts};
use timing::Job;

/// Runs `scene` in calls of `steps`. The unit is one step of one spring, or of one mass if there are no springs.
pub fn stepping(scene: &Scene, machine: &Machine, steps: u64) -> Job<'static> {
    let units = if scene.springs().len() > 0 { scene.springs().len() } else { scene.masses().len() } as u64;
    let mut simulation = Simulation::new(scene.clone());
    simulation.set_machine(machine);
    Box::new(move || simulation.run(steps).expect("the scene is stable").steps * units)
}

/// The plain loop on `scene`, once it is seen to do the same work.
pub fn baseline(scene: &Scene) -> Job<'static> {
    let (mut plain, mut ours) = (Plain::new(scene), Simulation::new(scene.clone()));
    (0..20).for_each(|_| plain.step());
    ours.run(20).expect("the scene is stable");
    for (mass, [x, y, ..]) in ours.scene().masses().zip(&plain.now) {
        assert!((mass.x - x).hypot(mass.y - y) < 1e-6, "the plain loop disagrees on mass {}", mass.id);
    }
    let springs = scene.springs().len() as u64;
    Box::new(move || {
        plain.step();
        springs
    })
}

/// `scene` with the parts that `give` gives each link, by its place across the world and a random number, both from 0 to 1.
pub fn with_parts(scene: &Scene, give: impl Fn(&mut SpringParts, f64, f64)) -> Scene {
    let mut random = scenes::Random(5);
    let link = |spring: &Spring| {
        let (mut link, a) = (spring.clone(), scene.mass(spring.a).expect("a spring ends on masses"));
        give(&mut link.parts, a.x / scene.settings().width, 0.5 + 0.5 * random.next());
        link
    };
    let (masses, links) = (scene.masses().cloned().collect(), scene.springs().map(link).collect());
    Scene::new(scene.settings().clone(), masses, links).expect("the parts are in range")
}
