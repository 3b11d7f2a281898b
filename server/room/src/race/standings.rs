//! Ranking a race's entrants.

use std::cmp::Ordering;

use springroom_protocol::{Course, Entrant, HistorySpan, Id, MemberId, Race, RacePhase, Scene, SceneObject, Standing};

use super::RaceState;
use crate::state::State;

/// The race as members are told it, but for the countdown. It is `None` in a scene with no course.
pub fn report(state: &State) -> Option<Race> {
    let (scene, race) = (state.scene(), state.race());
    let course = scene.courses().next()?;
    let mut report = race.result.clone().unwrap_or_default();
    if race.result.is_none() {
        let machines = scene.entrant_machines().into_iter();
        report.standings =
            machines.map(|(entrant, machine)| standing(scene, course, race, entrant, &machine)).collect();
        report.length = course.length();
        if race.phase == RacePhase::Running {
            report.clock = state.simulation().time().min(course.time_limit);
            rank(&mut report.standings);
        }
    }
    if race.phase == RacePhase::Void {
        report.standings.iter_mut().for_each(|standing| standing.place = None);
    }
    report.phase = race.phase;
    report.notice.clone_from(&race.notice);
    report.replay = race.began_at.zip(race.ended_at).map(|(from, to)| HistorySpan { from, to });
    Some(report)
}

fn standing(scene: &Scene, course: &Course, race: &RaceState, entrant: &Entrant, machine: &[Id]) -> Standing {
    let (mut standing, object) = (Standing::default(), entrant as &dyn SceneObject);
    standing.id = entrant.id;
    standing.name = object.name().unwrap_or_else(|| object.label());
    standing.colour = entrant.colour;
    standing.member = (!entrant.member.is_empty()).then(|| MemberId(entrant.member.clone()));
    standing.driver = race.drivers.get(&entrant.id).cloned();
    standing.retired = race.retired.contains(&entrant.id);
    if race.phase == RacePhase::Running && !standing.retired {
        let front = scene.body_of(machine).map(|mass| course.progress(mass.x, mass.radius())).reduce(f64::max);
        standing.time = entrant.time;
        standing.distance = entrant.time.map_or(front.unwrap_or(0.0), |_| f64::INFINITY).min(course.length());
    }
    standing
}

fn compare(a: &Standing, b: &Standing) -> Ordering {
    let time = |standing: &Standing| standing.time.unwrap_or(f64::INFINITY);
    a.retired.cmp(&b.retired).then(time(a).total_cmp(&time(b))).then(b.distance.total_cmp(&a.distance))
}

fn rank(standings: &mut [Standing]) {
    standings.sort_by(|a, b| compare(a, b).then_with(|| a.name.cmp(&b.name)));
    let mut place = 1;
    for tied in standings.chunk_by_mut(|a, b| compare(a, b).is_eq()) {
        tied.iter_mut().for_each(|standing| standing.place = (!standing.retired).then_some(place));
        place += tied.len();
    }
}
