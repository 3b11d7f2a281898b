//! The record of what a teacher has told all rooms to do, and of which rooms have yet to do it.
//!
//! Directives are numbered. A later one of the same sort replaces an earlier one, so the class keeps no list of them:
//! it has the state that rooms should be in, and the number of the directive that set each part.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use springroom_protocol::{Code, Refusal, Scene, WaitingRoom, one_line};
use springroom_room::Directive;

use super::Class;
use crate::runtime::unix_millis;

/// A room's id, and how it answered.
pub type Answer = (String, Result<(), Refusal>);

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Directives {
    pub latest: u64,
    pub hand_out: u64,
    pub freeze: u64,
    /// The rooms that are not known to have carried out the latest.
    behind: BTreeMap<String, Lag>,
    /// When a directive was last recorded or a room last caught up, in milliseconds since 1970.
    pub progressed_at: i64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Lag {
    /// The last directive that the room is known to have carried out.
    reached: u64,
    /// Why the last try failed.
    trouble: Option<String>,
}

impl Directives {
    pub fn are_carried_out(&self) -> bool {
        self.behind.is_empty()
    }

    pub fn is_behind(&self, room: &str) -> bool {
        self.behind.contains_key(room)
    }

    pub fn lack_hand_out(&self) -> bool {
        self.behind.values().any(|lag| lag.reached < self.hand_out)
    }

    /// Takes note of how rooms answered the directives up to `number`.
    pub fn note_all(&mut self, number: u64, answers: &[Answer]) {
        answers.iter().for_each(|(room, answer)| self.note(room, number, answer));
    }

    fn note(&mut self, room: &str, number: u64, answer: &Result<(), Refusal>) {
        let Some(lag) = self.behind.get_mut(room).filter(|lag| lag.reached < number) else { return };
        match answer {
            Err(refusal) if refusal.code != Code::NotFound => lag.trouble = Some(refusal.message.clone()),
            _ => {
                *lag = Lag { reached: number, trouble: None };
                self.progressed_at = unix_millis();
                if number == self.latest {
                    self.behind.remove(room);
                }
            }
        }
    }
}

impl Class {
    /// Numbers a new directive, which puts every room behind.
    pub(super) fn next_directive(&mut self) -> u64 {
        let directives = &mut self.directives;
        for room in &self.rooms {
            directives.behind.entry(room.clone()).or_insert(Lag { reached: directives.latest, trouble: None });
        }
        directives.progressed_at = unix_millis();
        directives.latest += 1;
        directives.latest
    }

    pub fn waiting_rooms(&self) -> Vec<WaitingRoom> {
        let waiting = |id: &String| Some(WaitingRoom::new(id.clone(), self.directives.behind.get(id)?.trouble.clone()));
        self.rooms.iter().filter_map(waiting).collect()
    }

    /// The directives that give `room` its hidden values, or reveal them.
    pub(super) fn hidden_directives(&self, room: &str) -> Vec<(u64, Directive)> {
        match self.running_course() {
            Some(course) => course.hidden.keys().flat_map(|&page| self.scene_directives(room, page)).collect(),
            None => self.hidden.directives(self.directives.hand_out, &self.seed_for(room, 0)),
        }
    }

    /// Those for the scene that one `page` of the lesson brings.
    pub(super) fn scene_directives(&self, room: &str, page: usize) -> Vec<(u64, Directive)> {
        let hidden = self.course.as_ref().and_then(|course| course.hidden.get(&page));
        let directives = hidden.into_iter().flat_map(|hidden| hidden.directives(0, &self.seed_for(room, page)));
        directives.map(|(number, directive)| (number, Directive::InScene(page, directive.into()))).collect()
    }

    /// The secret from which `room` draws its own values, for the scene of a `page`. A hand-out counts as the first.
    pub(super) fn seed_for(&self, room: &str, page: usize) -> String {
        if page == 0 { format!("{} {room}", self.key) } else { format!("{} {room} {page}", self.key) }
    }

    /// The number of the directive that paced the lesson, if `room` may not have carried it out.
    pub(super) fn pace_lacked_by(&self, room: &str) -> Option<u64> {
        let reached = self.directives.behind.get(room)?.reached;
        Some(self.running_course()?.paced_by).filter(|&number| number > reached)
    }

    /// What `room` may not have carried out yet, in order, apart from the pace. `handout` is needed if any room lacks it.
    pub(super) fn directives_for(&self, room: &str, handout: Option<&Arc<Scene>>) -> Vec<(u64, Directive)> {
        let Some(lag) = self.directives.behind.get(room) else { return Vec::new() };
        let version_name =
            one_line(&format!("Before {}", if self.title.is_empty() { "a new scene" } else { &self.title }));
        let hand_out =
            handout.map(|scene| (self.directives.hand_out, Directive::HandOut { scene: scene.clone(), version_name }));
        let pause = self.rules.frozen.then_some((self.directives.freeze, Directive::Pause));
        let all = hand_out.into_iter().chain(self.hidden_directives(room)).chain(pause);
        all.filter(|&(number, _)| number > lag.reached).collect()
    }
}
