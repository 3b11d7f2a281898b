//! A room's scene and commands with no room around them, for runs and races that nobody watches.

use springroom_physics::{Machine, Progress, Sampling, Stop};
use springroom_protocol::{BlowUp, Code, Command, Id, Limits, Probe, Refusal, Role, Scene};

use crate::commands::{Context, NameIndex, Transaction};
use crate::connections::Connections;
use crate::ids::IdSupply;
use crate::state::{Checkpoint, State};

/// What transactions need of a room, with no members and no store.
pub struct Scratch {
    state: State,
    ids: IdSupply,
    limits: Limits,
    /// Kept between commands, since each would otherwise index the whole scene.
    names: NameIndex,
}

/// `command`, or those that it holds, however deeply.
pub fn leaves_of(command: &Command) -> Box<dyn Iterator<Item = &Command> + '_> {
    match command {
        Command::Batch(batch) => Box::new(batch.commands.iter().flat_map(leaves_of)),
        Command::KeepDesign(inner) => leaves_of(&inner.command),
        _ => Box::new(std::iter::once(command)),
    }
}

/// Refuses the commands that mean nothing in a run, whose clock is its own and which has no members.
fn check_fits_a_run(command: &Command) -> Result<(), Refusal> {
    use Command::*;
    let why = match command {
        Play | Pause | Step(_) => "a run goes on for its `time`, so it takes no play, pause or step",
        StartRace | StopRace => "a run cannot start or stop a race; use `springroom run --race`",
        Grab(_) | Carry(_) | Tug(_) | Release | Throw(_) | Take(_) => {
            "a run has nobody to hold or drive a mass; use push or move"
        }
        Undo | Redo | Revert(_) => "a run has no undo, redo or revert",
        _ => return Ok(()),
    };
    Err(Code::BadRequest.because(why))
}

impl Scratch {
    pub fn new(scene: Scene, limits: Limits) -> Self {
        let state = State::at(Checkpoint::new(scene.into()));
        let mut ids = IdSupply::new(state.fresh_id());
        ids.note_commit(Id(u64::MAX));
        ids.committed();
        Self { state, ids, limits, names: NameIndex::default() }
    }

    pub fn scene(&self) -> &Scene {
        self.state.scene()
    }

    pub fn set_machine(&mut self, machine: &Machine) {
        self.state.set_machine(machine);
    }

    /// Applies a command of a run, whole or not at all. Also returns about how many objects it touched, even in vain.
    pub fn command(&mut self, command: &Command) -> (Result<(), Refusal>, usize) {
        let mut touched = 0;
        let outcome = self.run(|transaction| {
            leaves_of(command).try_for_each(check_fits_a_run)?;
            let outcome = transaction.command(command);
            touched = transaction.touches();
            outcome.map(drop)
        });
        (outcome, touched)
    }

    /// Says what `sampling` reads from now on.
    pub fn set_probes(&mut self, sampling: &mut Sampling, probes: Vec<Probe>) {
        self.state.instrumented().set_probes(sampling, probes);
    }

    /// Brings an automatic time step up to date, as the next step would.
    pub fn correct_step(&mut self) -> Result<(), Refusal> {
        self.run(|transaction| transaction.correct_step())
    }

    /// Takes steps and samples towards `stop` while `go_on` says so, and applies what happens in the steps.
    pub fn advance(
        &mut self,
        sampling: &mut Sampling,
        stop: Stop,
        go_on: impl FnMut(&Progress) -> bool + Send,
    ) -> Result<Option<BlowUp>, Refusal> {
        self.run(|transaction| transaction.advance_sampling(sampling, stop, go_on))
    }

    pub(crate) fn state(&self) -> &State {
        &self.state
    }

    pub(crate) fn run<T>(&mut self, work: impl FnOnce(&mut Transaction) -> Result<T, Refusal>) -> Result<T, Refusal> {
        let context = Context {
            state: &mut self.state,
            ids: &mut self.ids,
            limits: &self.limits,
            connections: &Connections::default(),
            observers: &mut [],
            author: None,
            role: Role::Host,
            step_work: &mut 0,
        };
        let mut names = std::mem::take(&mut self.names);
        let (result, _) = Transaction::run(context, |transaction| transaction.with_names(&mut names, work))?;
        self.names = names;
        Ok(result)
    }
}
