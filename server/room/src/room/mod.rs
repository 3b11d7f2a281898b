//! One turn of a room: take the inputs, run the tick, and hand back what to send and store.

mod drags;
mod members;
mod orders;
mod transactions;
mod undoing;
mod veil;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::time::Duration;

use orders::{Answer, Caller};
use springroom_physics::Machine;
use springroom_protocol::{
    Change, Code, Event, Id, Limits, MassPatch, Member, MemberId, Outcome, PastEdit, Point, Refusal, Role, Scene,
    SettingsPatch, SpringPatch, Status,
};

use crate::audience::Audience;
use crate::failure::{Failure, is_unloaded};
use crate::frames::Frames;
use crate::instruments::Instruments;
use crate::io::{Input, Outputs, RequestId, Surroundings};
use crate::journal::Journal;
use crate::pace::Pace;
use crate::pointers::Pointers;
use crate::record::{Record, Run};
use crate::state::{RebuildError, State};
use crate::stored::{Moment, Stored};
use crate::undo::{Deed, History};

/// Members see a new id a moment before it is stored. So that a crash in that moment cannot lead to its being given
/// again, the journal sets this many ids aside in advance, and a room that closes in good order returns the rest.
const RESERVED_IDS: u64 = 1 << 21;

/// One room, loaded.
pub struct Room {
    limits: Limits,
    state: State,
    journal: Journal,
    audience: Audience,
    history: History,
    pace: Pace,
    frames: Frames,
    pointers: Pointers,
    instruments: Instruments,
    next_id: Id,
    /// The latest position of each dragging pointer, until the next tick.
    drags: BTreeMap<MemberId, Point>,
    /// Answers that wait for the store, in order.
    answers: VecDeque<Answer>,
    replies: Vec<(RequestId, Result<Outcome, Refusal>)>,
    failures: Vec<Failure>,
    /// Whether nobody is known to have touched the scene since its start.
    is_fair_test: bool,
    /// Whether the scene hides any value.
    veiled: bool,
    /// Whether anyone may need to be told what they can undo.
    undoable_changed: bool,
    /// The status that the members were last told.
    status: Status,
    /// The solver step at which the members were last told every mass's exact motion.
    exact_at: Option<u64>,
    /// The solver work that `step` commands have done in this turn.
    step_work: u64,
    now: Duration,
    /// Milliseconds since 1970.
    date: i64,
    closed: bool,
}

impl Room {
    /// Rebuilds a room from its checkpoint and journal, and its undo from `deeds`. Its clock starts at zero.
    pub fn load(stored: Stored, deeds: Vec<Deed>, limits: Limits) -> Result<Self, RebuildError> {
        let state = stored.rebuild()?;
        let step = state.simulation().steps();
        let mut room = Self {
            limits,
            next_id: state.fresh_id(),
            is_fair_test: is_unloaded(&state),
            veiled: state.scene().hides_anything(),
            state,
            journal: Journal::new(stored, step),
            audience: Audience::default(),
            history: History::of(deeds),
            pace: Pace::default(),
            frames: Frames::default(),
            pointers: Pointers::default(),
            instruments: Instruments::default(),
            drags: BTreeMap::new(),
            answers: VecDeque::new(),
            replies: Vec::new(),
            failures: Vec::new(),
            undoable_changed: false,
            status: Status::default(),
            exact_at: Some(step),
            now: Duration::ZERO,
            date: 0,
            step_work: 0,
            closed: false,
        };
        room.keep_house(|transaction| transaction.let_everyone_go());
        room.status = room.present_status();
        Ok(room)
    }

    /// Gives the solver the instructions and threads for the next turn. They have no say in the results.
    pub fn set_machine(&mut self, machine: &Machine) {
        self.state.set_machine(machine);
    }

    pub fn scene(&self) -> &Scene {
        self.state.scene()
    }

    /// Simulated time since the start.
    pub fn time(&self) -> f64 {
        self.state.simulation().time()
    }

    pub fn moment(&self) -> Moment {
        self.state.moment()
    }

    pub fn members(&self) -> Vec<Member> {
        self.audience.seats().map(|seat| seat.member.clone()).collect()
    }

    /// The status, as someone with `role` may know it.
    pub fn status(&self, role: Role) -> Status {
        if self.is_veiled_from(role) { veil::veil_status(&self.status) } else { self.status.clone() }
    }

    /// The latest moment that is stored, and the latest edits up to there.
    pub fn past(&self) -> (u64, Vec<PastEdit>) {
        let end = self.journal.stored().end();
        (end, self.history.edits().filter(|edit| edit.at <= end).cloned().collect())
    }

    /// Takes `inputs` in order at the time `now`, and returns all that follows from them.
    pub fn turn(
        &mut self,
        now: Duration,
        inputs: impl IntoIterator<Item = Input>,
        around: &mut impl Surroundings,
    ) -> Outputs {
        (self.now, self.date, self.step_work) = (now, around.date(), 0);
        let reserving = self.reserve_ids();
        self.audience.note_backlogs(around);
        let mut tick = None;
        for input in inputs {
            match input {
                Input::Join(connection, arrival) => self.join(connection, arrival),
                Input::Message(connection, message) => self.message(connection, message),
                Input::Standing(connection, standing) => self.set_standing(connection, standing),
                Input::Leave(connection) => self.leave(connection),
                Input::Request(id, request) => self.request(id, request),
                Input::Tick(due) => tick = Some(due),
                Input::Deeds(deeds) => (self.history, self.undoable_changed) = (History::of(deeds), true),
                Input::Committed => self.journal.committed(),
                Input::CommitFailed => self.fall_back(),
                Input::Close => self.close(),
            }
        }
        if let Some(due) = tick {
            self.run(due, around);
        }
        self.publish();
        if let Some(due) = tick {
            self.resynchronise(around);
            self.frames.tick(due, &mut self.state, &self.pace, &mut self.audience, around);
        }
        self.instruments.turn(tick, &mut self.state, &mut self.audience, around);
        if std::mem::take(&mut self.undoable_changed) {
            self.audience.tell_undoable(|member| self.history.undoable(member));
        }
        self.release_answers();

        let urgent = reserving || self.closed || !self.answers.is_empty();
        let commit = self.journal.next_commit(&self.state, now, urgent);
        let busy = self.state.is_running() || !self.drags.is_empty() || !self.journal.is_drained(&self.state);
        let unsent = !self.frames.is_current() || self.audience.needs_frame() || self.instruments.is_due();
        let ticking = !self.closed && (busy || unsent);
        Outputs {
            deliveries: self.audience.take_deliveries(),
            replies: std::mem::take(&mut self.replies),
            commit,
            failures: std::mem::take(&mut self.failures),
            ticking,
            framed: tick.is_some_and(|due| self.frames.had_turn(due)),
        }
    }

    /// Sets more ids aside if half are used, and says whether it did.
    fn reserve_ids(&mut self) -> bool {
        let short = !self.closed && self.state.fresh_id().0 < self.next_id.0 + RESERVED_IDS / 2;
        if short {
            self.note(Record::FreshId(Id(self.next_id.0 + RESERVED_IDS)));
        }
        short
    }

    /// One tick: the drags, and then as many solver steps as are due and allowed.
    fn run(&mut self, due: Duration, around: &mut impl Surroundings) {
        self.apply_drags();
        if !self.state.is_running() || self.closed {
            return;
        }
        for record in self.pointers.tick(self.audience.cursors(), &self.state, due) {
            self.exact_at = None;
            self.note(record);
        }
        let owed = self.pace.due(due, self.state.scene().settings());
        let ran =
            self.keep_house(|transaction| transaction.advance(|progress| progress.time < owed && around.may_step()));
        ran.inspect(|(progress, _)| self.pace.ran(progress));
        self.frames.disturb();
    }

    /// Tells the members what has changed in the way that the room runs.
    fn publish(&mut self) {
        if !self.state.is_running() {
            self.pace = Pace::default();
            let step = self.state.simulation().steps();
            if !self.state.hovered().is_empty() {
                self.note(Record::Hover(BTreeSet::new()));
            }
            if self.exact_at.replace(step) != Some(step) {
                self.audience.broadcast(Event::Changed { by: None, changes: self.exact_motion() });
            }
        }
        let status = self.present_status();
        if status != self.status {
            self.status = status;
            self.tell_status();
        }
    }

    /// All that solver steps change. Nails are in it, since one may have been free for some of them.
    fn exact_motion(&self) -> Vec<Change> {
        let (scene, time_step) = (self.scene(), Some(self.scene().settings().time_step));
        let motion = scene.masses().map(|mass| (mass.id, MassPatch::motion_of(mass))).collect();
        // A blow-up mends the links that it broke.
        let breakable = scene.springs_with_parts().filter(|link| link.parts.breaks_at.is_some());
        let links = breakable.map(|link| (link.id, SpringPatch::broken(link.parts.broken))).collect();
        vec![motion, links, SettingsPatch { time_step, ..SettingsPatch::clocks_of(scene.settings()) }.into()]
    }

    fn present_status(&self) -> Status {
        let blow_up = if let Run::BlownUp(blow_up) = self.state.run() { Some(blow_up) } else { None };
        Status {
            running: self.state.is_running(),
            pace: self.pace.share(),
            at_start: self.state.start().is_empty(),
            fair_test: self.is_fair_test,
            has_saved_state: self.state.saved_state().is_some(),
            blow_up: blow_up.filter(|blow_up| self.scene().contains(blow_up.culprit)).cloned(),
        }
    }

    fn release_answers(&mut self) {
        let stored = self.journal.stored().end_position();
        while let Some(Answer { to, result, .. }) = self.answers.pop_front_if(|answer| answer.position <= stored) {
            match (to, result) {
                (Caller::Request(id), result) => self.replies.push((id, result)),
                (Caller::Socket(connection, seq), Ok(result)) => {
                    self.audience.send(connection, Event::Ack { seq, result })
                }
                (Caller::Socket(connection, seq), Err(refusal)) => {
                    self.audience.send(connection, Event::error(Some(seq), refusal))
                }
            }
        }
    }

    /// After a failed commit: returns to what is stored, and refuses every edit that is not.
    fn fall_back(&mut self) {
        let Some(state) = self.journal.failed(self.now) else { return };
        let stored = self.journal.stored().end_position();
        for answer in self.answers.iter_mut().filter(|answer| answer.position > stored) {
            (answer.position, answer.result) = (stored, Err(taken_back()));
        }
        self.exact_at = Some(state.simulation().steps());
        (self.state, self.history, self.pace) = (state, History::default(), Pace::default());
        self.veiled = self.scene().hides_anything();
        self.drags.clear();
        self.lose_everyone();
        self.keep_house(|transaction| transaction.let_everyone_go());
    }

    fn close(&mut self) {
        self.keep_house(|transaction| transaction.let_everyone_go());
        self.note(Record::FreshId(self.next_id));
        self.journal.want_checkpoint_if_moved(&self.state);
        self.closed = true;
    }
}

/// A write that was reported as failed may have landed, and stays if this server is replaced before it can void that.
fn taken_back() -> Refusal {
    Code::Unavailable
        .because("the server could not be sure of saving the edit, and took it back; downloading still works")
}

fn store_failure() -> Refusal {
    Code::Unavailable.because("the server cannot save just now, so the edit was not made; downloading still works")
}
