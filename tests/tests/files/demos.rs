//! The gallery.

use springroom_physics::Simulation;
use springroom_protocol::{Limits, Scene, Side, xsp};
use springroom_tests::scene;

const CLASSICS: [&str; 12] = [
    "box-springs",
    "spring-pair",
    "spring-snake",
    "seeking-worm",
    "worm-race",
    "build-and-simulate",
    "earthworm",
    "rubber-ball",
    "jello",
    "oscillator",
    "verlet-chain",
    "walker",
];

fn demo(name: &str) -> Simulation {
    Simulation::new(scene(&springroom_demos::get(name).unwrap_or_else(|| panic!("there is no demo {name}"))))
}

#[test]
fn there_are_thirty_and_each_has_a_title_a_line_and_a_group() {
    assert!(springroom_demos::all().count() >= 30);
    for (name, text) in springroom_demos::all() {
        let file = xsp::parse(&text, &Limits::DEFAULT).unwrap();
        let settings = file.scene.settings();
        assert_eq!(file.warnings, vec![], "{name}");
        assert!(!settings.title.is_empty() && !settings.description.is_empty(), "{name}");
        assert!(springroom_demos::GROUPS.contains(&settings.group.as_str()), "{name}");
    }
}

#[test]
fn the_classics_count_in_frames() {
    for name in CLASSICS {
        let simulation = demo(name);
        let settings = simulation.scene().settings();
        assert_eq!((settings.time_step, settings.speed, settings.auto_step), (1.0, 60.0, false), "{name}");
    }
}

#[test]
fn every_demo_runs_for_ten_minutes_of_play() {
    std::thread::scope(|threads| {
        for (name, _) in springroom_demos::all() {
            threads.spawn(move || {
                let mut simulation = demo(&name);
                let ten_minutes = 600.0 * simulation.scene().settings().speed;
                simulation.run_for(ten_minutes).unwrap_or_else(|blow_up| panic!("{name}: {blow_up}"));
            });
        }
    });
}

#[test]
fn saving_halfway_changes_no_demo() {
    for (name, _) in springroom_demos::all() {
        let (mut whole, mut first) = (demo(&name), demo(&name));
        whole.run(1400).unwrap();
        first.run(700).unwrap();
        let mut second = Simulation::new(scene(&xsp::write(first.scene())));
        second.run(700).unwrap();
        assert!(xsp::write(second.scene()) == xsp::write(whole.scene()), "{name}");
    }
}

#[test]
fn the_walker_crosses_the_world_and_comes_back() {
    let mut walker = demo("walker");
    let middle = |scene: &Scene| scene.masses().map(|mass| mass.x).sum::<f64>() / scene.masses().len() as f64;
    let (start, width) = (middle(walker.scene()), walker.scene().settings().width);
    assert!(start < 0.3 * width);
    for wall in [Side::Right, Side::Left] {
        while walker.scene().settings().wave_wall != wall {
            walker.run(10).unwrap();
            assert!(walker.steps() < 10_800, "it has not reached the {wall:?} wall in three minutes");
        }
        assert!((middle(walker.scene()) - width / 2.0).abs() > 0.25 * width);
    }
}

#[test]
fn no_link_of_the_earthworm_stretches_beyond_sixty_as_it_grows_and_starves() {
    let mut worm = demo("earthworm");
    let (mut grew, mut starved) = (0, 0);
    for _ in 0..36_000 {
        let before = worm.scene().springs().len();
        worm.run(1).unwrap();
        let scene = worm.scene();
        (grew, starved) =
            (grew + usize::from(scene.springs().len() > before), starved + usize::from(scene.springs().len() < before));
        for link in scene.springs() {
            let [a, b] = [link.a, link.b].map(|end| scene.mass(end).unwrap());
            assert!(a.distance(b) <= 60.0 && (0.0..=scene.settings().height).contains(&b.y), "step {}", worm.steps());
        }
    }
    assert!(grew > 5 && starved > 0, "it grew {grew} times and starved {starved}");
}

#[test]
fn the_verlet_chain_never_settles() {
    let mut chain = demo("verlet-chain");
    chain.run(36_000).unwrap();
    assert!(chain.scene().masses().map(|mass| mass.vx.hypot(mass.vy)).sum::<f64>() > 6.0);
}
