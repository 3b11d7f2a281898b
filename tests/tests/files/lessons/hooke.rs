use super::answer_key::{AnswerKey, agree, constant, the_one};
use super::pupil::Pupil;

const G: f64 = 9.81;
const LOADS: [f64; 5] = [100.0, 200.0, 300.0, 400.0, 500.0];

/// In centimetres, once the load has settled.
fn extension(pupil: &mut Pupil, grams: f64, readout: &str) -> f64 {
    pupil.slide("Load", grams).run(2.0).read(readout)
}

fn stiffness(pupil: &mut Pupil, readout: &str) -> f64 {
    0.3 * G / (extension(pupil, 300.0, readout) / 100.0)
}

#[test]
fn every_answer_is_measured() {
    let mut key = AnswerKey::of("lesson-hooke");
    key.number("first", |pupil| pupil.run(2.0).read("Extension"));
    key.choice("graph", |pupil| {
        let points = LOADS.map(|grams| (grams, extension(pupil, grams, "Extension")));
        constant(&points, [("A straight line through the origin", |load, extension| extension / load)])
    });
    key.number("per-cm", |pupil| stiffness(pupil, "Extension") / 100.0);
    key.number("beyond", |pupil| 2.0 * extension(pupil, 400.0, "Extension"));
    key.number("stiffness", |pupil| stiffness(pupil, "Extension"));
    key.choice("series-each", |pupil| {
        the_one([("just as far", agree(extension(pupil, 200.0, "Top spring"), pupil.read("Single")))])
    });
    key.number("series", |pupil| stiffness(pupil, "Series"));
    key.number("parallel", |pupil| stiffness(pupil, "Parallel"));
    key.number("unlike", |pupil| {
        let load = pupil.scene().mass(pupil.mass_named("Load")).unwrap().mass;
        load * G / (pupil.run(2.0).read("Total extension") / 100.0)
    });
    key.number("load", |pupil| 30.0 * pupil.run(2.0).read("Total extension") / 100.0 / G);

    let mut pupil = key.pupil_at("graph");
    key.guide_row("Extension (cm)", &LOADS.map(|grams| extension(&mut pupil, grams, "Extension")));
}
