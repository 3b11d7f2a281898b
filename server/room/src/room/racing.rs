//! What a race needs of a live room: the countdown in real time, its place on the timeline, and telling the members.

use std::time::Duration;

use springroom_protocol::{Event, ObjectKind, Race, RacePhase};

use super::Room;
use crate::race::{self, RaceState};
use crate::record::{Entry, Record};

#[derive(Default)]
pub struct Racing {
    /// When the countdown ends. A room that is loaded in the middle of one counts down again.
    go_at: Option<Duration>,
    /// Moments on the timeline that the race's state is yet to be given. An entry gets its own only as it is journalled.
    began_at: Option<u64>,
    ended_at: Option<u64>,
    /// Whether the members may have something to be told.
    is_stale: bool,
    told: Option<Race>,
}

impl Racing {
    /// For a state that has just come from the store.
    pub fn reset(&mut self) {
        *self = Self { is_stale: true, told: self.told.take(), ..Self::default() };
    }

    /// Takes note of an entry that is about to be journalled. Returns the phases that it gives the race.
    pub fn note(&mut self, entry: &Entry) -> Vec<RacePhase> {
        let mut phases = Vec::new();
        for record in &entry.records {
            self.is_stale |= match record {
                Record::Race(race) => {
                    phases.push(race.phase);
                    true
                }
                Record::Change(it) => it.is_structural() || it.patched_kind().is_some_and(ObjectKind::is_of_race),
                other => matches!(other, Record::Driver(..)),
            };
        }
        phases
    }

    /// The race went through `phases` at the moment `at`.
    pub fn date(&mut self, phases: Vec<RacePhase>, at: u64) {
        for phase in phases {
            match phase {
                RacePhase::Ready | RacePhase::Countdown => {
                    (self.go_at, self.began_at, self.ended_at) = (None, None, None)
                }
                RacePhase::Running => _ = self.began_at.get_or_insert(at),
                _ => _ = self.ended_at.get_or_insert(at),
            }
        }
    }
}

impl Room {
    /// The race that is on, or else the last one. It is `None` in a scene with no course.
    pub fn race(&self) -> Option<Race> {
        let mut race = race::report(&self.state)?;
        if race.phase == RacePhase::Countdown {
            let left = self.racing.go_at.map(|go_at| go_at.saturating_sub(self.now));
            race.countdown = left.unwrap_or_else(|| self.whole_countdown()).as_secs_f64();
        }
        Some(race)
    }

    fn whole_countdown(&self) -> Duration {
        Duration::from_secs_f64(self.scene().courses().next().map_or(0.0, |course| course.countdown))
    }

    /// What follows a snapshot.
    pub(super) fn race_news(&self) -> Option<Event> {
        let race = self.race();
        (race.is_some() || self.racing.told.is_some()).then_some(Event::Race { race })
    }

    pub(super) fn is_counting_down(&self) -> bool {
        self.state.race().phase == RacePhase::Countdown
    }

    pub(super) fn count_down(&mut self) {
        if self.is_counting_down() && !self.closed {
            let end = self.now + self.whole_countdown();
            if self.now >= *self.racing.go_at.get_or_insert(end) {
                self.run_internal(|transaction| transaction.go());
            }
        }
    }

    /// Completes the race's state with what only the room knows, and tells the members of any change. Returns whether
    /// the race has just ended.
    pub(super) fn settle_race(&mut self) -> bool {
        if !self.racing.is_stale {
            return false;
        }
        let old = self.state.race();
        let (began_at, ended_at) = (old.began_at.or(self.racing.began_at), old.ended_at.or(self.racing.ended_at));
        let mut new = RaceState { began_at, ended_at, ..old.clone() };
        if new.phase == RacePhase::Running {
            for (entrant, machine) in self.scene().entrant_machines().into_iter().filter(|(it, _)| it.time.is_none()) {
                let mut drivers = self.state.drivers().iter().filter(|(_, mass)| machine.binary_search(mass).is_ok());
                let driver = drivers.find_map(|(member, _)| self.connections.member(member));
                new.drivers.extend(driver.map(|driver| (entrant.id, driver.name.clone())));
            }
        }
        let has_just_ended = new.ended_at != old.ended_at;
        if new != *old {
            self.record_internal(Record::Race(new.into()));
        }
        let race = self.race();
        self.racing.is_stale = false;
        if race != self.racing.told {
            self.racing.told.clone_from(&race);
            self.connections.broadcast(Event::Race { race });
        }
        has_just_ended
    }
}
