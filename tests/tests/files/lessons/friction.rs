use super::answer_key::{AnswerKey, agree, the_one};
use super::pupil::Pupil;

/// The least speed, in cm/s, that a pupil is sure to notice.
const MOVING: f64 = 1.0;

/// Lifts the ramp to `from` in one go, which must not disturb the block, and then a stop at a time until it slips.
fn slipping_angle(pupil: &mut Pupil, from: f64) -> f64 {
    let from_pivot = |pupil: &Pupil| {
        let scene = pupil.scene();
        let pivot = scene.mass(scene.hinges().next().unwrap().pivot).unwrap();
        scene.settings().to_si(pivot.distance(scene.mass(pupil.mass_named("Block")).unwrap()))
    };
    let start = from_pivot(pupil);
    assert!((from_pivot(pupil.slide("Tilt", from).run(1.0)) - start).abs() < 1e-3, "the lift moved the block");
    let mut stops = (1..10).map(|stop| from + 0.5 * f64::from(stop));
    let tilt = stops.find(|&tilt| pupil.slide("Tilt", tilt).run(3.0).read("Speed") > MOVING).unwrap();
    assert!((pupil.read("Ramp angle") - tilt).abs() < 0.05, "the ramp is not where the slider says");
    assert!((from_pivot(pupil.run(5.0).slide("Tilt", 10.0).back_to_start()) - start).abs() < 1e-6);
    tilt
}

fn acceleration(pupil: &mut Pupil, underside: &str, mass: &str) -> f64 {
    pupil.choose("Underside", underside).choose("Block mass", mass).follow("Acceleration", 0.4).last()
}

#[test]
fn every_answer_is_measured() {
    let mut key = AnswerKey::of("lesson-friction");
    let angles = [("Felt", 12.5), ("Wood", 22.5), ("Rubber", 33.5)]
        .map(|(underside, from)| slipping_angle(key.pupil_at("rubber").choose("Underside", underside), from));
    let [_, wood, rubber] = angles;
    let mu = wood.to_radians().tan();
    key.number("wood", |pupil| slipping_angle(pupil, 22.5));
    key.number("rubber", |_| rubber.to_radians().tan());
    key.choice("mass", |pupil| {
        the_one([("the same angle", slipping_angle(pupil.choose("Block mass", "1 kg"), 22.5) == wood)])
    });
    key.choice("law", |pupil| {
        let friction = pupil.scene().mass(pupil.mass_named("Block")).unwrap().parts.friction;
        let (sin, cos) = wood.to_radians().sin_cos();
        let laws = [("$\\sin\\theta$", sin), ("$\\cos\\theta$", cos), ("$\\tan\\theta$", mu)];
        the_one(laws.map(|(option, value)| (option, agree(value, friction))))
    });
    key.number("mu", |_| mu);

    key.number("smooth", |pupil| acceleration(pupil, "No friction", "0.5 kg"));
    key.number("force", |pupil| {
        0.5 * (acceleration(pupil, "No friction", "0.5 kg") - acceleration(pupil, "Wood", "0.5 kg"))
    });
    key.choice("heavy", |pupil| {
        the_one([("stays the same", agree(acceleration(pupil, "Wood", "1 kg"), acceleration(pupil, "Wood", "0.5 kg")))])
    });
    key.number("crate", |pupil| {
        let speed = pupil.run(4.5).follow("Speed of crate", 3.5);
        assert!(agree(speed.least(), speed.greatest()), "there is no time to read it at a steady speed");
        20.0 * pupil.read("Extension") / 100.0 / (mu * 9.81)
    });

    key.guide_row("Slips at (°)", &angles);
    key.guide_row("Coefficient", &angles.map(|angle| angle.to_radians().tan()));
    let mut pupil = key.pupil_at("smooth");
    key.guide_row("Acceleration (m/s²)", &["No friction", "Wood"].map(|it| acceleration(&mut pupil, it, "0.5 kg")));
}
