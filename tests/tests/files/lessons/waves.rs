use springroom_protocol::{Id, Mass};

use super::answer_key::{AnswerKey, agree, constant, the_one};
use super::pupil::Pupil;
use super::signal::Signal;

const TENSIONS: [f64; 4] = [1.0, 2.0, 3.0, 4.0];

fn height(mass: &Mass) -> f64 {
    mass.y
}

/// The speed of the pulse's top from A to B, on its first trip. `slowness` is about how long it takes for a metre.
fn speed(pupil: &Pupil, slowness: f64) -> f64 {
    let [at_a, at_b] =
        ["A", "B"].map(|bead| pupil.watch(pupil.mass_named(bead), height, 6.5 * slowness + 0.4).peak().0);
    4.0 / (at_b - at_a)
}

fn speed_at(pupil: &mut Pupil, tension: f64) -> f64 {
    speed(pupil.slide("Tension", tension), 0.5 / tension.sqrt())
}

/// The height of the middle of the string, as the pulse goes out in the first 3 s and comes back in the next.
fn middle(pupil: &mut Pupil, end: &str) -> Signal {
    pupil.choose("Far end", end).watch(Id(46), height, 6.0)
}

fn reflection(pupil: &mut Pupil, end: &str) -> &'static str {
    let back = middle(pupil, end).since(3.0);
    the_one([("comes back the same way up", back.greatest() > 0.5), ("comes back upside down", back.least() < -0.5)])
}

#[test]
fn every_answer_is_measured() {
    let mut key = AnswerKey::of("lesson-waves");
    key.choice("bead", |pupil| {
        let [across, up] = [|it: &Mass| it.x, height].map(|axis| pupil.watch(pupil.mass_named("A"), axis, 2.5));
        the_one([(
            "moves up, and then back down",
            across.amplitude() < 1e-6 && up.greatest() > 0.5 && up.last().abs() < 0.01,
        )])
    });
    key.number("speed", |pupil| speed_at(pupil, 1.0));
    key.choice("height", |pupil| {
        let [low, tall] = [0.3, 0.9].map(|metres| speed(pupil.slide("Pulse height", metres), 0.5));
        the_one([("at the same speed", agree(low, tall))])
    });
    let mut pupil = key.pupil_at("law");
    let speeds = TENSIONS.map(|tension| speed_at(&mut pupil, tension));
    key.number("tight", |_| speeds[3]);
    key.choice("law", |_| {
        let points = Vec::from_iter(TENSIONS.into_iter().zip(speeds));
        constant(
            &points,
            [("$v$ is proportional to $F$", |f, v| v / f), ("$v$ is proportional to $\\sqrt{F}$", |f, v| v / f.sqrt())],
        )
    });

    key.choice("fixed", |pupil| reflection(pupil, "Fixed"));
    key.choice("free", |pupil| reflection(pupil, "Free"));
    key.choice("ring", |pupil| {
        pupil.choose("Far end", "Free");
        let ring = pupil.watch(pupil.mass_named("End"), height, 4.5).greatest();
        let arriving = pupil.watch(Id(76), height, 3.2).greatest();
        the_one([("twice as high", (ring / arriving - 2.0).abs() < 0.05)])
    });
    for tension in [1.0_f64, 2.0] {
        key.number("rope", |pupil| tension / speed(pupil.slide("Tension", tension), 0.8 / tension.sqrt()).powi(2));
    }

    key.guide_row("Speed (m/s)", &speeds);
    key.guide_row("Time from A to B (s)", &speeds.map(|speed| 4.0 / speed));
}

#[test]
fn the_button_lets_a_pulse_finish_and_then_sends_another() {
    let mut pupil = Pupil::new(&springroom_tests::scene(&springroom_demos::get("lesson-waves").unwrap()));
    let driver = |pupil: &Pupil| pupil.scene().masses().next().unwrap().y;
    let level = driver(&pupil);
    assert!(driver(pupil.run(0.4)) > level + 50.0);
    assert!((driver(pupil.press("Send a pulse").run(0.5)) - level).abs() < 1e-9);
    assert!(driver(pupil.press("Send a pulse").run(0.4)) > level + 50.0);
    assert_eq!(driver(pupil.back_to_start()), level);
}
