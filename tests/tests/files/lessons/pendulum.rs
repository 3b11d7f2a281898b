use std::f64::consts::TAU;

use super::answer_key::{AnswerKey, agree, constant, the_one};
use super::pupil::Pupil;

const LENGTHS: [f64; 5] = [0.2, 0.4, 0.6, 0.8, 1.0];

fn period(pupil: &mut Pupil, length: f64) -> f64 {
    pupil.slide("Length", length).period("Period", 12.0 * length.sqrt())
}

#[test]
fn every_answer_is_measured() {
    let mut key = AnswerKey::of("lesson-pendulum");
    key.choice("mass", |pupil| {
        let [light, heavy] = [100.0, 500.0].map(|grams| pupil.slide("Bob mass", grams).period("Period", 6.0));
        the_one([("stays the same", agree(light, heavy))])
    });
    // A change of length in mid-swing must start it again from the same angle.
    key.number("metre", |pupil| period(pupil.run(0.3), 1.0));
    key.number("half", |pupil| {
        let wanted = period(pupil, 1.0) / 2.0;
        (4..=20).map(|steps| f64::from(steps) * 0.05).find(|&length| agree(period(pupil, length), wanted)).unwrap()
    });

    let from = |pupil: &Pupil, degrees: u32| pupil.period(&format!("From {degrees}°"), 6.0);
    key.choice("small", |pupil| the_one([("changes by less than 1%", agree(from(pupil, 5), from(pupil, 10)))]));
    key.number("wide", |pupil| from(pupil, 60));

    key.choice("law", |pupil| {
        let points = LENGTHS.map(|length| (length, period(pupil, length)));
        constant(&points, [("$T/L$", |l, t| t / l), ("$T^2/L$", |l, t| t * t / l), ("$T/L^2$", |l, t| t / l / l)])
    });
    key.number("moon", |pupil| {
        let [moon, earth] = ["Moon", "Earth"].map(|place| pupil.choose("Gravity", place).period("Period", 13.0));
        moon / earth
    });
    key.number("gravity", |pupil| 0.8 * (TAU / period(pupil, 0.8)).powi(2));

    let [mut lengths, angles] = ["law", "wide"].map(|id| key.pupil_at(id));
    key.guide_row("Period (s)", &LENGTHS.map(|length| period(&mut lengths, length)));
    key.guide_row("Period from that angle (s)", &[5, 10, 60].map(|degrees| from(&angles, degrees)));
}
