//! Holds a lesson's answers and its guide to the results of experiments.

use std::collections::BTreeSet;

use springroom_protocol::{Kind, Lesson, LessonFile, Limits, Property, QuestionKind, Scene};

use super::pupil::Pupil;

/// How far a measurement may be from the right answer.
const AGREEMENT: f64 = 0.005;
/// A scene's own hidden value, and the ends of a draw.
const DRAWS: [f64; 3] = [1.0, 0.5, 1.5];

pub fn bundled(name: &str) -> Lesson {
    let file = LessonFile::parse(&springroom_demos::lesson(name).unwrap(), &Limits::DEFAULT).unwrap();
    assert!(file.warnings.is_empty(), "{name}: {:?}", file.warnings);
    file.lesson
}

#[track_caller]
pub fn assert_within(found: f64, expected: f64, share: f64) {
    assert!((found / expected - 1.0).abs() <= share, "{found} is not within {share} of {expected}");
}

pub fn agree(a: f64, b: f64) -> bool {
    (a / b - 1.0).abs() <= AGREEMENT
}

/// The one of `candidates` that has `passes` set.
#[track_caller]
pub fn the_one<const N: usize>(candidates: [(&'static str, bool); N]) -> &'static str {
    match Vec::from_iter(candidates.iter().filter(|(_, passes)| *passes))[..] {
        [(option, _)] => option,
        _ => panic!("not exactly one of {candidates:?}"),
    }
}

/// The one of `laws` whose combination is the same for every point.
#[track_caller]
pub fn constant<const N: usize>(points: &[(f64, f64)], laws: [(&'static str, Law); N]) -> &'static str {
    let holds = |law: Law| points.iter().all(|&(x, y)| agree(law(x, y), law(points[0].0, points[0].1)));
    the_one(laws.map(|(option, law)| (option, holds(law))))
}

pub type Law = fn(f64, f64) -> f64;

/// Fails when it is dropped, unless every marked question has had an experiment.
pub struct AnswerKey {
    lesson: Lesson,
    checked: BTreeSet<String>,
}

impl AnswerKey {
    pub fn of(name: &str) -> Self {
        Self { lesson: bundled(name), checked: BTreeSet::new() }
    }

    fn scene_of(&self, id: &str) -> &Scene {
        let (page, _) = self.lesson.question(id).unwrap_or_else(|| panic!("there is no question {id}"));
        self.lesson.pages[self.lesson.scene_page(page).unwrap()].scene.as_ref().unwrap()
    }

    /// A pupil who has just turned to the page of this question, in a room with the scene's own values.
    pub fn pupil_at(&self, id: &str) -> Pupil {
        Pupil::new(self.scene_of(id))
    }

    /// The question, and its scene under each draw. A stated answer must hold under all of them too.
    fn begin(&mut self, id: &str) -> (QuestionKind, Vec<Scene>) {
        self.checked.insert(id.into());
        let own = self.scene_of(id);
        let drawn = |factor: f64| {
            let mut scene = own.clone();
            for secret in own.secrets() {
                scene.apply_delta(&secret.setting_to(own, factor * secret.value)).unwrap();
            }
            scene
        };
        let scenes = DRAWS.into_iter().take(if own.hides_anything() { 3 } else { 1 }).map(drawn).collect();
        (self.lesson.question(id).unwrap().1.kind.clone(), scenes)
    }

    /// `experiment` gives its result in the question's unit, which is the SI one for a hidden value.
    #[track_caller]
    pub fn number(&mut self, id: &str, experiment: impl Fn(&mut Pupil) -> f64) {
        let (QuestionKind::Number { answer, hidden, unit, .. }, scenes) = self.begin(id) else {
            panic!("{id} takes no number")
        };
        for scene in scenes {
            let in_si = |index: usize| {
                let secret = scene.secrets()[index];
                let Kind::Number(range) = Property::named(secret.property).unwrap().kind else { panic!() };
                let si = range.si.unwrap();
                assert_eq!(unit, si.symbol, "{id}");
                secret.value / scene.settings().scale.unwrap().powi(si.lengths)
            };
            let (right, found) = (answer.or(hidden.map(in_si)).unwrap(), experiment(&mut Pupil::new(&scene)));
            assert!(agree(found, right), "{id}: measured {found}, but the answer is {right}");
        }
    }

    /// `experiment` gives the text of the option that it bears out.
    #[track_caller]
    pub fn choice(&mut self, id: &str, experiment: impl Fn(&mut Pupil) -> &'static str) {
        let (QuestionKind::Choice { options, answer: Some(answer), .. }, scenes) = self.begin(id) else {
            panic!("{id} is no marked choice")
        };
        for scene in scenes {
            assert_eq!(experiment(&mut Pupil::new(&scene)), options[answer], "{id}");
        }
    }

    /// Checks the row of a table in the guide against `measured`, to the digits that it has or to 0.5%.
    #[track_caller]
    pub fn guide_row(&self, heading: &str, measured: &[f64]) {
        let start = format!("| {heading} |");
        let row = self.lesson.guide.lines().find_map(|line| line.strip_prefix(&start));
        let cells: Vec<_> = row.expect(heading).split_terminator('|').map(str::trim).collect();
        let fits = |(cell, &found): (&&str, &f64)| {
            let decimals = cell.split_once('.').map_or(0, |(_, decimals)| decimals.len());
            let quoted: f64 = cell.parse().unwrap();
            agree(found, quoted) || (found - quoted).abs() < 0.5 * 0.1_f64.powi(decimals.max(2) as i32)
        };
        let is_right = cells.len() == measured.len() && cells.iter().zip(measured).all(fits);
        assert!(is_right, "{heading}: the guide has {cells:?}, but measured {measured:?}");
    }
}

impl Drop for AnswerKey {
    fn drop(&mut self) {
        let is_marked = |kind: &QuestionKind| match kind {
            QuestionKind::Number { answer, hidden, .. } => answer.is_some() || hidden.is_some(),
            QuestionKind::Choice { answer, .. } => answer.is_some(),
            _ => false,
        };
        let marked = self.lesson.questions().filter(|(_, question)| is_marked(&question.kind));
        let missed: Vec<_> = marked.map(|(_, it)| &it.id).filter(|&id| !self.checked.contains(id)).collect();
        assert!(missed.is_empty() || std::thread::panicking(), "no experiment checks {missed:?}");
    }
}
