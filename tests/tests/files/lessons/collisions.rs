use super::answer_key::{AnswerKey, agree, the_one};
use super::pupil::Pupil;

const MASSES_OF_B: [f64; 3] = [0.2, 0.4, 0.8];

fn velocities(pupil: &mut Pupil) -> [f64; 2] {
    pupil.run(2.0);
    ["Velocity of A", "Velocity of B"].map(|name| pupil.read(name))
}

fn crash(pupil: &mut Pupil, bumpers: &str, mass_of_b: f64) -> [f64; 2] {
    velocities(pupil.choose("Bumpers", bumpers).slide("Mass of B", mass_of_b))
}

/// Before and after.
fn energies(pupil: &mut Pupil, bumpers: &str) -> [f64; 2] {
    [pupil.choose("Bumpers", bumpers).read("Kinetic energy"), pupil.run(2.0).read("Kinetic energy")]
}

#[test]
fn every_answer_is_measured() {
    let mut key = AnswerKey::of("lesson-collisions");
    key.choice("springy", |pupil| the_one([("It stops", crash(pupil, "Springy", 0.4)[0].abs() < 1e-6)]));
    key.number("sticky", |pupil| crash(pupil, "Sticky", 0.4)[0]);
    key.number("sticky-heavy", |pupil| crash(pupil, "Sticky", 0.8)[1]);

    key.number("momentum-a", |pupil| 0.4 * crash(pupil, "Springy", 0.8)[0]);
    key.number("momentum-b", |pupil| 0.8 * crash(pupil, "Springy", 0.8)[1]);
    key.choice("law", |pupil| {
        let mut is_kept = |bumpers, mass| {
            let [a, b] = crash(pupil, bumpers, mass);
            agree(0.4 * a + mass * b, 0.4 * 0.3)
        };
        let always = MASSES_OF_B.into_iter().all(|mass| is_kept("Springy", mass) && is_kept("Sticky", mass));
        the_one([("In all of these collisions", always)])
    });

    let mut pupil = key.pupil_at("elastic");
    let changes = ["Springy", "Rubber", "Sticky"].map(|bumpers| energies(&mut pupil, bumpers));
    assert!(agree(pupil.read("Total momentum"), 0.12));
    key.choice("elastic", |_| the_one([("Only springy", changes.map(|[a, b]| agree(a, b)) == [true, false, false])]));
    key.number("lost", |_| 100.0 * (1.0 - changes[2][1] / changes[2][0]));
    key.number("cart", |pupil| {
        let [a, b] = velocities(pupil.slide("Mass of A", 0.5));
        0.5 * (0.3 - a) / b
    });

    key.guide_row("Kinetic energy left (mJ)", &changes.map(|[_, after]| after));
    let mut pupil = key.pupil_at("sticky");
    for (row, bumpers, cart) in
        [("Springy, A", "Springy", 0), ("Springy, B", "Springy", 1), ("Sticky, both", "Sticky", 0)]
    {
        key.guide_row(row, &MASSES_OF_B.map(|mass| crash(&mut pupil, bumpers, mass)[cart]));
    }
}
