//! One turn of a room: take the inputs, run the tick, and hand back what to send and store.

mod design;
mod directives;
mod dispatch;
mod drags;
mod driving;
mod members;
mod pages;
mod racing;
mod redact;
mod reservation;
mod snapshots;
mod transactions;
mod undo;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::time::Duration;

use dispatch::{PendingReply, ReplyTo};
use driving::Driving;
use racing::Racing;
use reservation::Postponed;
use snapshots::CompactScenes;
use springroom_physics::Machine;
use springroom_protocol::{
    Change, Code, DriveKey, Event, Limits, MassPatch, Member, MemberId, Outcome, PastEdit, Point, Refusal,
    RevertedEdit, Role, Scene, SettingsPatch, SpringPatch, Status,
};

use crate::connections::Connections;
use crate::cursors::Cursors;
use crate::frames::Frames;
use crate::ids::IdSupply;
use crate::instruments::Instruments;
use crate::io::{Environment, Input, Outputs, Person, RequestId};
use crate::journal::Journal;
use crate::observer::Observer;
use crate::pace::Pace;
use crate::record::{Record, Run};
use crate::state::{RebuildError, State};
use crate::stored::{Moment, StoredRoom};
use crate::undo::{History, UndoEntry};

/// One room, loaded.
pub struct Room {
    limits: Limits,
    state: State,
    journal: Journal,
    connections: Connections,
    history: History,
    pace: Pace,
    frames: Frames,
    compact_scenes: CompactScenes,
    cursors: Cursors,
    instruments: Instruments,
    ids: IdSupply,
    /// A command that waits for ids to be set aside.
    postponed: Option<Postponed>,
    /// What has arrived since.
    queued: VecDeque<Input>,
    /// The latest position of each dragging pointer, until the next tick.
    drags: BTreeMap<MemberId, Point>,
    driving: Driving,
    racing: Racing,
    /// Answers that wait for the store, in order.
    answers: VecDeque<PendingReply>,
    replies: Vec<(RequestId, Result<Outcome, Refusal>)>,
    observers: Vec<Box<dyn Observer>>,
    /// Whether the scene hides any value.
    redacted: bool,
    /// Whether anyone may need to be told what they can undo.
    undoable_changed: bool,
    /// The status that the members were last told.
    status: Status,
    /// The page that they were last told.
    told_page: Option<usize>,
    /// The solver step at which the members were last told every mass's exact motion.
    exact_at: Option<u64>,
    /// The solver work that `step` commands have done in this turn.
    step_work: u64,
    now: Duration,
    /// Milliseconds since 1970.
    date: i64,
    closed: bool,
    /// Why the driver allows no edits just now, if it does not.
    refusal_of_edits: Option<Refusal>,
    players_may_feed: bool,
}

impl Room {
    /// Rebuilds a room from its checkpoint and journal, and its undo from `undo_entries`. Its clock starts at zero.
    pub fn load(
        stored: StoredRoom,
        undo_entries: Vec<UndoEntry>,
        limits: Limits,
        observers: Vec<Box<dyn Observer>>,
    ) -> Result<Self, RebuildError> {
        let state = stored.rebuild()?;
        let step = state.simulation().steps();
        let mut room = Self {
            limits,
            ids: IdSupply::new(state.fresh_id()),
            postponed: None,
            queued: VecDeque::new(),
            redacted: false,
            state,
            journal: Journal::new(stored, step),
            connections: Connections::default(),
            history: History::of(undo_entries),
            pace: Pace::default(),
            frames: Frames::default(),
            compact_scenes: CompactScenes::default(),
            cursors: Cursors::default(),
            instruments: Instruments::default(),
            drags: BTreeMap::new(),
            driving: Driving::default(),
            racing: Racing::default(),
            answers: VecDeque::new(),
            replies: Vec::new(),
            observers,
            undoable_changed: false,
            status: Status::default(),
            told_page: None,
            exact_at: Some(step),
            now: Duration::ZERO,
            date: 0,
            step_work: 0,
            closed: false,
            refusal_of_edits: None,
            players_may_feed: false,
        };
        room.begin_redacting();
        room.run_internal(|transaction| transaction.release_all());
        room.racing.reset();
        room.driving.reapply();
        room.apply_keys();
        room.status = room.present_status();
        Ok(room)
    }

    /// Gives the solver the instructions and threads for the next turn. They have no say in the results.
    pub fn set_machine(&mut self, machine: &Machine) {
        self.state.set_machine(machine);
    }

    /// While there is a reason `why`, members can only pause the room and let go of what they hold.
    pub fn refuse_edits(&mut self, why: Option<Refusal>) {
        self.refusal_of_edits = why;
    }

    /// Lets players leave food in food mode, which otherwise takes the right to build.
    pub fn let_players_feed(&mut self) {
        self.players_may_feed = true;
    }

    /// Makes the next commit end in a checkpoint, if the solver has stepped since the last.
    pub fn want_checkpoint(&mut self) {
        self.journal.want_checkpoint_if_moved(&self.state);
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
        self.connections.members()
    }

    /// The status, as someone with `role` may know it.
    pub fn status(&self, role: Role) -> Status {
        if self.is_redacted_for(role) { redact::redact_status(&self.status) } else { self.status.clone() }
    }

    /// The latest moment that is stored, and the latest edits up to there.
    pub fn past(&self) -> (u64, Vec<PastEdit>) {
        let end = self.journal.stored().end();
        (end, self.history.edits().map(|(edit, _)| edit).filter(|edit| edit.at <= end).cloned().collect())
    }

    /// The past since the last checkpoint. Unlike the timeline, which ends at what is stored, it reaches the present.
    pub fn recent_past(&self) -> crate::StoredRoom {
        self.journal.up_to(self.state.simulation().steps(), self.now)
    }

    /// For each edit in [`Self::past`], who made it, if they are in a class.
    pub fn past_authors(&self) -> Vec<Option<Person>> {
        let end = self.journal.stored().end();
        self.history.edits().filter(|(edit, _)| edit.at <= end).map(|&(_, person)| person).collect()
    }

    /// Those of the edits in [`Self::past`] that a host has reverted.
    pub fn reverted(&self) -> Vec<RevertedEdit> {
        let end = self.journal.stored().end();
        self.history.reverted().filter(|edit| edit.at <= end).collect()
    }

    /// Takes `inputs` in order at the time `now`, and returns all that follows from them.
    pub fn turn(
        &mut self,
        now: Duration,
        inputs: impl IntoIterator<Item = Input>,
        environment: &mut impl Environment,
    ) -> Outputs {
        self.take_turn(now, &mut inputs.into_iter(), environment)
    }

    /// Not generic, so that it is compiled once, with this crate.
    fn take_turn(
        &mut self,
        now: Duration,
        inputs: &mut dyn Iterator<Item = Input>,
        environment: &mut dyn Environment,
    ) -> Outputs {
        self.now = now;
        let last_date = std::mem::replace(&mut self.date, environment.date());
        self.step_work = 0;
        let reserving = self.reserve_ids();
        self.connections.note_backlogs(environment);
        let mut tick = None;
        for input in inputs {
            match input {
                Input::Tick(due) => tick = Some(due),
                input => self.take_in_turn(input),
            }
        }
        self.count_down();
        if let Some(due) = tick {
            let steps = self.state.simulation().steps();
            self.run(due, environment);
            if !self.state.is_running() || self.state.simulation().steps() > steps {
                self.driving.end_taps();
            }
        }
        self.settle_machines();
        self.publish();
        let has_results = self.settle_race();
        if let Some(due) = tick {
            self.resynchronise(environment);
            self.frames.tick(due, &mut self.state, &self.pace, &mut self.connections, environment);
        }
        self.instruments.turn(tick, &mut self.state, &mut self.connections, environment);
        if std::mem::take(&mut self.undoable_changed) {
            self.connections.tell_undoable(|member| self.history.undoable(member));
        }
        self.release_answers();

        let urgent = reserving || has_results || self.has_postponed() || self.closed || !self.answers.is_empty();
        // All running rooms store their progress as a second begins, so that the store can write them together.
        let is_new_second = self.state.is_running() && self.date / 1000 != last_date / 1000;
        let commit = self.journal.next_commit(&self.state, now, urgent || is_new_second);
        if commit.is_some() {
            self.ids.note_commit(self.state.fresh_id());
        }
        let has_input = !self.drags.is_empty() || self.driving.needs_tick() || self.is_counting_down();
        let busy = self.state.is_running() || has_input || !self.journal.is_drained(&self.state);
        let unsent = !self.frames.is_current() || self.connections.needs_frame() || self.instruments.is_due();
        let ticking = !self.closed && (busy || unsent);
        Outputs {
            deliveries: self.connections.take_deliveries(),
            replies: std::mem::take(&mut self.replies),
            commit,
            ticking,
            framed: tick.is_some_and(|due| self.frames.was_due(due)),
        }
    }

    fn take(&mut self, input: Input) {
        match input {
            Input::Join(connection, request) => self.join(connection, request),
            Input::Message(connection, message) => self.message(connection, message),
            Input::Membership(connection, membership) => self.set_membership(connection, membership),
            Input::Tell(connection, event) => {
                if self.connections.get(connection).is_some() {
                    self.connections.send(connection, *event);
                }
            }
            Input::Leave(connection) => self.leave(connection),
            Input::Request(id, request) => self.request(id, request),
            // The turn runs it, after all the rest.
            Input::Tick(_) => {}
            Input::UndoEntries(undo_entries) => {
                self.history = History::of(undo_entries);
                self.undoable_changed = true;
            }
            Input::Committed => {
                self.journal.committed();
                self.ids.committed();
            }
            Input::CommitFailed => self.roll_back(),
            Input::Close => self.close(),
        }
    }

    /// One tick: the drags and the keys, and then as many solver steps as are due and allowed.
    fn run(&mut self, due: Duration, environment: &mut dyn Environment) {
        self.apply_drags();
        self.apply_keys();
        if !self.state.is_running() || self.closed || self.steps_wait_for_ids() {
            return;
        }
        // No cursor may lead or kick a mass during a race.
        let cursors = self.connections.cursors().filter(|_| !self.state.race().phase.is_on());
        for record in self.cursors.tick(cursors, &self.state, due) {
            self.exact_at = None;
            self.record_internal(record);
        }
        let owed = self.pace.due(due, self.state.scene().settings());
        let ran = self
            .run_internal(|transaction| transaction.advance(|progress| progress.time < owed && environment.may_step()));
        if let Some((progress, _)) = ran {
            self.pace.ran(&progress);
        }
        self.frames.mark_stale();
    }

    /// Tells the members what has changed in the way that the room runs.
    fn publish(&mut self) {
        if !self.state.is_running() {
            self.pace = Pace::default();
            let step = self.state.simulation().steps();
            if !self.state.hovered().is_empty() {
                self.record_internal(Record::Hover(BTreeSet::new()));
            }
            if self.exact_at.replace(step) != Some(step) {
                self.compact_scenes.forget();
                self.connections.broadcast(Event::Changed { by: None, changes: self.exact_motion() });
            }
        }
        let status = self.present_status();
        if status != self.status {
            self.status = status;
            self.tell_status();
        }
        self.tell_page();
    }

    /// All that solver steps change. Nails are in it, since one may have been free for some of them.
    fn exact_motion(&self) -> Vec<Change> {
        let (scene, time_step) = (self.scene(), Some(self.scene().settings().time_step));
        let motion = scene.masses().map(|mass| (mass.id, MassPatch::motion_of(mass))).collect();
        // A blow-up mends the links that it broke.
        let breakable = scene.springs_with_parts().filter(|link| link.can_break());
        let links = breakable.map(|link| (link.id, SpringPatch::broken(link.parts.broken))).collect();
        let pulled = scene
            .springs_with_parts()
            .filter(|link| link.parts.pull_key != DriveKey::None || link.parts.contraction != 0.0);
        let contractions: Change =
            pulled.map(|link| (link.id, SpringPatch::contraction(link.parts.contraction))).collect();
        let mut changes =
            vec![motion, links, SettingsPatch { time_step, ..SettingsPatch::clocks_of(scene.settings()) }.into()];
        changes.extend((contractions.size() > 0).then_some(contractions));
        let own = scene.springs_with_parts().filter(|link| link.has_own_wave());
        let waves: Vec<_> = own.map(|link| (link.id, SpringPatch::own_wave_of(link))).collect();
        changes.extend((!waves.is_empty()).then(|| Change::from_iter(waves)));
        let pushed = scene.masses_with_parts().filter(|mass| mass.parts.push_time.is_some());
        let pushes: Change = pushed.map(|mass| (mass.id, MassPatch::push_of(mass))).collect();
        changes.extend((pushes.size() > 0).then_some(pushes));
        changes
    }

    fn present_status(&self) -> Status {
        let blow_up = if let Run::BlownUp(blow_up) = self.state.run() { Some(blow_up) } else { None };
        let mut status = Status {
            running: self.state.is_running(),
            pace: self.pace.share(),
            at_start: self.state.start().is_empty(),
            has_saved_state: self.state.saved_state().is_some(),
            blow_up: blow_up.filter(|blow_up| self.scene().contains(blow_up.culprit)).cloned(),
            ..Status::default()
        };
        self.observers.iter().for_each(|observer| observer.amend_status(&mut status));
        status
    }

    fn release_answers(&mut self) {
        let stored = self.journal.stored().end_position();
        while let Some(PendingReply { to, result, .. }) = self.answers.pop_front_if(|answer| answer.position <= stored)
        {
            match (to, result) {
                (ReplyTo::Request(id), result) => self.replies.push((id, result)),
                (ReplyTo::Socket(connection, seq), Ok(result)) => {
                    self.connections.send(connection, Event::Ack { seq, result })
                }
                (ReplyTo::Socket(connection, seq), Err(refusal)) => {
                    self.connections.send(connection, Event::error(Some(seq), refusal))
                }
            }
        }
    }

    /// After a failed commit: returns to what is stored, and refuses every edit that is not.
    fn roll_back(&mut self) {
        let Some(state) = self.journal.failed(self.now) else { return };
        let stored = self.journal.stored().end_position();
        for answer in self.answers.iter_mut().filter(|answer| answer.position > stored) {
            (answer.position, answer.result) = (stored, Err(taken_back()));
        }
        self.exact_at = Some(state.simulation().steps());
        self.state = state;
        self.history = History::default();
        self.pace = Pace::default();
        self.drags.clear();
        self.racing.reset();
        self.driving.reapply();
        self.require_snapshots();
        self.begin_redacting();
        self.run_internal(|transaction| transaction.release_all());
    }

    fn close(&mut self) {
        self.closed = true;
        self.run_internal(|transaction| transaction.release_all());
        self.record_internal(Record::FreshId(self.ids.peek()));
        self.journal.want_checkpoint_if_moved(&self.state);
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
