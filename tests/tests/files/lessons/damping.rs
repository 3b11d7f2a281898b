use serde_json::json;
use springroom_physics::{Recording, Simulation};
use springroom_protocol::{Id, Probe, Quantity};
use springroom_tests::scene;

use super::answer_key::{AnswerKey, agree, assert_within, the_one};
use super::pupil::Pupil;

const DAMPERS: [&str; 4] = ["1", "2", "4.5", "10"];

fn half_life(pupil: &mut Pupil, damping: f64) -> f64 {
    pupil.slide("Damper", damping).follow("Amplitude", 4.0).half_life()
}

fn driven(pupil: &mut Pupil, hertz: f64) -> f64 {
    pupil.slide("Shaker", hertz).run(15.0).follow("Amplitude", 1.1 / hertz).amplitude()
}

#[test]
fn every_answer_is_measured() {
    let mut key = AnswerKey::of("lesson-damping");
    key.choice("fastest", |pupil| {
        let stretch = pupil.follow("Stretch", pupil.follow("Kinetic energy", 0.3).peak().0).last();
        the_one([("Where the spring has its natural length", stretch.abs() < 1.0)])
    });
    key.number("energy", |pupil| pupil.follow("Kinetic energy", 1.0).peak().1);

    key.number("half-life", |pupil| half_life(pupil, 0.1));
    key.choice("double", |pupil| the_one([("It halves", agree(half_life(pupil, 0.2), half_life(pupil, 0.1) / 2.0))]));
    key.number("energy-left", |pupil| {
        // The fifth crest comes at all but one half-life, and at a crest the spring has all of the energy.
        let (time, _) = pupil.follow("Amplitude", 4.0).crests()[4];
        let mut simulation = Simulation::new(pupil.scene().clone());
        let start = simulation.energy().elastic;
        simulation.run_for(time).unwrap();
        100.0 * (simulation.energy().elastic / start).powf(half_life(pupil, 0.1) / time)
    });

    let stretches = |pupil: &mut Pupil| DAMPERS.map(|it| pupil.choose("Damper (N·s/m)", it).follow("Stretch", 5.0));
    key.choice("overshoot", |pupil| {
        the_one([("1 and 2", stretches(pupil).map(|stretch| stretch.least() < -1e-6) == [true, true, false, false])])
    });
    key.choice("soonest", |pupil| {
        let settled = stretches(pupil).map(|stretch| stretch.0.iter().rposition(|&(_, cm)| cm.abs() > 0.1));
        the_one([("4.5 N·s/m", settled.iter().min() == Some(&settled[2]))])
    });

    key.number("slow-drive", |pupil| driven(pupil, 1.0));
    key.number("resonance", |pupil| {
        // The slider's best stop is 1.4 Hz, and the top of the curve is found from its neighbours.
        let [below, best, above] = [1.35, 1.4, 1.45].map(|hertz| driven(pupil, hertz));
        assert!(best > below && best > above);
        1.4 + 0.05 * (below - above) / (2.0 * (below - 2.0 * best + above))
    });
    key.choice("fast-drive", |pupil| the_one([("less than the shaker", driven(pupil, 2.5) < 0.6 * 2.0)]));

    let product = 0.1 * half_life(&mut key.pupil_at("half-life"), 0.1);
    key.number("damping", |pupil| product / pupil.follow("Amplitude", 4.0).half_life());

    let [mut decay, mut resonance] = ["half-life", "resonance"].map(|id| key.pupil_at(id));
    key.guide_row("Half-life (s)", &[0.05, 0.1, 0.2, 0.4].map(|damping| half_life(&mut decay, damping)));
    key.guide_row("Amplitude (cm)", &[0.8, 1.0, 1.3, 1.4, 1.5, 2.0, 2.5].map(|hertz| driven(&mut resonance, hertz)));
}

fn edited(changes: serde_json::Value) -> Simulation {
    let mut simulation = Simulation::new(scene(&springroom_demos::get("lesson-damping").unwrap()));
    for change in serde_json::from_value::<Vec<_>>(changes).unwrap() {
        simulation.apply(&change).unwrap();
    }
    simulation
}

#[test]
fn the_energy_holds_for_a_minute_and_what_a_damper_takes_is_accounted_for() {
    for (damping, left) in [(0.0, 1.0), (0.1, 0.0)] {
        let mut simulation = edited(json!([{"type": "set_springs", "springs": [{"id": 3, "damping": damping}]}]));
        simulation.record(Some(Recording { probes: vec![Probe::energy(Quantity::Dissipated)], every: 1.0, most: 1 }));
        simulation.run_for(60.0).unwrap();
        let energy = simulation.energy();
        assert!(((energy.kinetic + energy.elastic) / energy.initial - left).abs() < 1e-6);
        assert_within(energy.kinetic + energy.elastic + energy.dissipated, energy.initial, 1e-6);
    }
}

#[test]
fn the_guides_critical_damping_is_the_least_that_never_overshoots() {
    // Half a per cent below it, the overshoot is 2e-14 of the start. It shows only in a place of rest at zero.
    let overshoots = |damping: f64| {
        let mut simulation = edited(json!([
            {"type": "set_springs", "springs": [{"id": 3, "damping": damping}]},
            {"type": "set_masses", "masses": [{"id": 1, "x": -350}, {"id": 2, "x": 1e6}]},
        ]));
        (0..960).any(|_| simulation.run(2).is_ok() && simulation.scene().mass(Id(2)).unwrap().x < -5e-10)
    };
    assert!(overshoots(4.47 * 0.995) && !overshoots(4.47 * 1.005));
}
