//! Every right answer of the bundled lessons, and the tables in their guides, measured as a pupil would measure them.

mod answer_key;
mod bridge;
mod collisions;
mod damping;
mod friction;
mod hooke;
mod pendulum;
mod period;
mod pupil;
mod signal;
mod waves;

use springroom_protocol::{Draw, QuestionKind, Role};

const NAMES: [&str; 8] = [
    "lesson-bridge",
    "lesson-collisions",
    "lesson-damping",
    "lesson-friction",
    "lesson-hooke",
    "lesson-pendulum",
    "lesson-period",
    "lesson-waves",
];

#[test]
fn the_gallery_has_eight_lessons_that_fit_a_phone_and_run_in_si_units() {
    let in_gallery = springroom_demos::all().map(|(name, _)| name).filter(|name| name.starts_with("lesson-"));
    assert_eq!(Vec::from_iter(in_gallery), NAMES);
    for name in NAMES {
        let lesson = answer_key::bundled(name);
        assert!((4..=6).contains(&lesson.pages.len()), "{name}");
        assert_eq!(lesson.rights, Some(if name == "lesson-bridge" { Role::Edit } else { Role::Play }), "{name}");
        let has = |is: fn(&QuestionKind) -> bool| lesson.questions().any(|(_, question)| is(&question.kind));
        assert!(has(|it| matches!(it, QuestionKind::Number { .. })), "{name}");
        assert!(has(|it| matches!(it, QuestionKind::Choice { .. })) && has(|it| *it == QuestionKind::Text), "{name}");
        for heading in ["Aims", "Timing", "Expected results", "Common mistakes", "Going further"] {
            assert!(lesson.guide.contains(&format!("## {heading}\n")), "{name} has no {heading}");
        }
        for (page, scene) in lesson.scenes() {
            let (settings, at) = (scene.settings(), format!("{name}, page {}", page + 1));
            assert!(settings.speed <= 1.0 && (page > 0 || settings.speed == 1.0) && settings.scale.is_some(), "{at}");
            assert!(settings.time_step <= 1.0 / 120.0 && !settings.auto_step && !settings.adaptive, "{at}");
            assert!(scene.controls().count() <= 3 && scene.readouts().count() <= 3, "{at}");
            // Anyone can read the bundled values, so a hidden one is worth nothing until it is drawn anew.
            let expected = scene.hides_anything().then_some(if page == 0 { Draw::Class } else { Draw::Room });
            assert_eq!(lesson.pages[page].draw, expected, "{at}");
        }
    }
}
