//! Turns commands into records. This is the one way in: sockets, requests, uploads and undo all come through here.

mod annotations;
mod arrange;
mod build;
mod controls;
mod design;
mod entrants;
mod files;
mod guard;
mod hands;
mod joining;
mod machines;
mod masses;
mod muscles;
mod pages;
mod push;
mod race;
mod restore;
mod run;
mod secrets;
mod start;
mod targets;
mod transaction;
mod walls;

pub use masses::as_set;
use springroom_protocol::{Code, Command, Outcome, Point, Refusal, Scene};
pub use targets::NameIndex;
pub use transaction::{Context, Effects, Transaction, Undo};

impl Transaction<'_> {
    #[deny(clippy::wildcard_enum_match_arm, reason = "the last arm is only for the compiler")]
    pub fn command(&mut self, command: &Command) -> Result<Outcome, Refusal> {
        self.targets.expect_those_of(command);
        match command {
            Command::AddMass(add) => return self.add_mass(add),
            Command::AddSpring(add) => return self.add_spring(add),
            Command::AddHinge(add) => return self.add_hinge(add),
            Command::AddSkin(add) => return self.add_skin(add),
            Command::AddNote(add) => return self.add_note(add),
            Command::AddControl(add) => return self.add_control(add),
            Command::AddReadout(add) => return self.add_readout(add),
            Command::Duplicate(selection) => return self.duplicate(&selection.ids),
            Command::Insert(insert) => return self.insert(insert),
            Command::InsertFitted(insert) => return self.insert_fitted(insert),
            Command::Replace(replace) => return self.open(&replace.xsp),
            Command::Step(step) => return self.step(step.count.unwrap_or(1)),
            Command::Batch(batch) => return self.batch(&batch.commands),
            Command::KeepDesign(inner) => return self.keep_design(&inner.command),
            Command::SetCourse(values) => return self.set_course(values),
            Command::Enter(enter) => return self.enter(enter),
            Command::Withdraw(withdraw) => self.withdraw(&withdraw.id),
            Command::ChangeEntrant(change) => self.change_entrant(change),
            Command::StartRace => self.start_race(),
            Command::StopRace => self.stop_race(),
            Command::ChangeMasses(change) => self.change_masses(change),
            Command::ChangeSprings(change) => self.change_springs(change),
            Command::ChangeHinges(change) => self.change_each(&change.ids, &change.values),
            Command::ChangeSkins(change) => self.change_each(&change.ids, &change.values),
            Command::ChangeNotes(change) => self.change_each(&change.ids, &change.values),
            Command::ChangeControls(change) => self.change_controls(change),
            Command::ChangeReadouts(change) => self.change_each(&change.ids, &change.values),
            Command::SetControl(set) => self.set_control(set),
            Command::ChangeSettings(settings) => self.change_settings(settings),
            Command::Delete(selection) => self.delete(&selection.ids),
            Command::Move(by) => self.shift(by),
            Command::Transform(transform) => self.transform(transform),
            Command::SetRestLength(selection) => self.set_rest_length(&selection.ids),
            Command::Reset => self.start_over(&Scene::default()),
            Command::SaveState => self.save_state(),
            Command::RestoreState => self.restore_state(),
            Command::BackToStart => self.back_to_start(),
            Command::SetStart => self.start_here(),
            Command::Grab(grab) => self.grab(&grab.ids, Some(Point { x: grab.x, y: grab.y })),
            Command::Carry(selection) => self.grab(&selection.ids, None),
            Command::Tug(tug) => self.tug(tug),
            Command::Release => self.release(None),
            Command::Throw(throw) => self.release(Some(throw)),
            Command::Push(push) => self.push(push),
            Command::Take(take) => self.take(take),
            Command::Play => self.play(),
            Command::Pause => self.pause(),
            Command::Undo | Command::Redo | Command::Revert(_) => {
                Err(Code::BadRequest.because("undo, redo and revert cannot be part of a batch or of keep_design"))
            }
            _ => Err(Code::BadRequest.because("this server does not know that command")),
        }
        .map(|()| Outcome::default())
    }

    fn batch(&mut self, commands: &[Command]) -> Result<Outcome, Refusal> {
        let nests = |command: &Command| matches!(command, Command::Batch(inner) if inner.commands.iter().any(is_batch));
        // Results nest as deeply as batches do, and JSON that is too deep could be stored but never read back.
        if commands.iter().any(nests) {
            return Err(Code::BadRequest.because("batches may be nested only two deep, counting a request's array"));
        }
        let results = commands.iter().enumerate().map(|(index, command)| {
            let place = |refusal: Refusal| refusal.code.because(format!("command {}: {refusal}", index + 1));
            let outcome = self.command(command).and_then(|outcome| self.check_size().map(|()| outcome));
            outcome.map_err(|refusal| if commands.len() > 1 { place(refusal) } else { refusal })
        });
        Ok(Outcome { results: Some(results.collect::<Result<_, _>>()?), ..Outcome::default() })
    }
}

fn is_batch(command: &Command) -> bool {
    matches!(command, Command::Batch(_))
}
