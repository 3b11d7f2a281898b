use std::f64::consts::TAU;

use super::answer_key::{AnswerKey, agree, constant, the_one};
use super::pupil::Pupil;

fn period(pupil: &mut Pupil, mass: f64) -> f64 {
    pupil.slide("Cart mass", mass).period("Period", 7.0)
}

#[test]
fn every_answer_is_measured() {
    let mut key = AnswerKey::of("lesson-period");
    key.choice("pull", |pupil| {
        let [near, far] = ["10 cm", "20 cm"].map(|pull| pupil.choose("Pull", pull).follow("Period", 3.0));
        assert!(agree(near.amplitude(), 0.1) && agree(far.amplitude(), 0.2));
        the_one([("It stays the same", agree(near.period(), far.period()))])
    });
    key.number("ratio", |pupil| period(pupil, 0.4) / period(pupil, 0.1));
    key.choice("law", |pupil| {
        let points = [0.1, 0.2, 0.5, 1.0].map(|mass| (mass, period(pupil, mass)));
        constant(&points, [("$T/m$", |m, t| t / m), ("$T/m^2$", |m, t| t / m / m), ("$T^2/m$", |m, t| t * t / m)])
    });
    key.number("triple", |pupil| {
        let wanted = 3.0 * period(pupil, 0.1);
        (2..=10).map(|tenths| f64::from(tenths) / 10.0).find(|&mass| agree(period(pupil, mass), wanted)).unwrap()
    });
    key.number("stiffness", |pupil| 0.5 * (TAU / period(pupil, 0.5)).powi(2));
    key.number("cargo", |pupil| 12.0 * (pupil.period("Period", 7.0) / TAU).powi(2));

    let mut pupil = key.pupil_at("law");
    key.guide_row("Period (s)", &[0.1, 0.2, 0.3, 0.4, 0.5].map(|mass| period(&mut pupil, mass)));
}
