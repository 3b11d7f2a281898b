use springroom_physics::Simulation;
use springroom_protocol::{Id, Scene};
use springroom_tests::scene;

use super::answer_key::{AnswerKey, agree, the_one};
use super::pupil::Pupil;

/// The names of the joints at the ends of a beam, as in "CD".
fn name_of(bridge: &Scene, beam: Id) -> String {
    let beam = bridge.spring(beam).unwrap();
    [beam.a, beam.b].map(|end| bridge.mass(end).unwrap().parts.name.as_str()).concat()
}

/// The first beam to break, and the load in newtons then.
fn failure(bridge: &Scene) -> (String, f64) {
    let mut bridge = Simulation::new(bridge.clone());
    bridge.advance(|progress| progress.time < 60.0).unwrap();
    for change in bridge.consequences(Id::default).expect("nothing broke") {
        bridge.apply(&change).unwrap();
    }
    let (scene, hook) = (bridge.scene(), &bridge.scene().mass(Id(3)).unwrap().parts);
    let broken = scene.springs().find(|link| link.parts.broken).unwrap();
    (name_of(scene, broken.id), scene.settings().to_si(hook.load_rate * hook.clock))
}

fn force(pupil: &mut Pupil, load: f64, beam: &str) -> f64 {
    pupil.slide("Load", load).run(2.0).read(&format!("Force in {beam}"))
}

#[test]
fn every_answer_is_measured() {
    let mut key = AnswerKey::of("lesson-bridge");
    let (first, load) = failure(key.pupil_at("first").scene());
    key.choice("first", |_| the_one([("CD", first == "CD")]));
    key.number("failure", |_| load);
    key.choice("tension", |pupil| {
        let bridge = pupil.run(4.0).scene();
        let sloping_or_top = bridge.springs().skip(2);
        let pulled = sloping_or_top
            .filter(|it| bridge.mass(it.a).unwrap().distance(bridge.mass(it.b).unwrap()) > it.rest_length);
        the_one([("CH and HD", pulled.map(|beam| name_of(bridge, beam.id)).eq(["CH", "HD"]))])
    });

    key.choice("proportion", |pupil| {
        the_one([("doubles", agree(force(pupil, 300.0, "CD"), 2.0 * force(pupil, 150.0, "CD")))])
    });
    key.number("share", |pupil| -force(pupil, 200.0, "CD") / 200.0);
    key.number("next", |pupil| 200.0 * 300.0 / force(pupil, 200.0, "CH").max(-force(pupil, 200.0, "AC")));
    key.number("load", |pupil| -40.0 * pupil.run(2.0).read("Stretch of CD") / 0.75 / 9.81);

    let doubled = springroom_demos::get("lesson-bridge").unwrap() + "spng 8 4 5 40000 5 300\n+spng 8 breaks_at 30000\n";
    let (next, stronger) = failure(&scene(&doubled));
    assert!(["AC", "CH", "HD", "DB"].contains(&next.as_str()), "{next}");
    key.guide_row("Failure load (N)", &[load, stronger]);
}

#[test]
fn the_bridge_is_within_its_budget_and_new_links_are_like_its_own() {
    let scene = scene(&springroom_demos::get("lesson-bridge").unwrap());
    let settings = scene.settings();
    let length = scene.springs().map(|link| link.rest_length).sum();
    assert_eq!([length, settings.budget.unwrap()].map(|length| settings.to_si(length)), [19.0, 30.0]);
    assert!(scene.masses().take(3).all(|mass| mass.parts.locked));
    let new = (settings.new_stiffness, settings.new_damping, settings.new_breaks_at);
    assert!(scene.springs().all(|link| (link.stiffness, link.damping, link.parts.breaks_at) == new));
}
