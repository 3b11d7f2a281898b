//! Grabbing, tugging, letting go and throwing.

use std::collections::BTreeSet;

use springroom_protocol::{Code, Id, Mass, MassPatch, MemberId, Point, Refusal, Target, Throw, Tug};

use super::Transaction;
use super::design::Intent;
use super::masses::{as_set, as_shifted};
use crate::hand::{Grip, Hand};
use crate::locks;
use crate::record::Record;

impl<'a> Transaction<'a> {
    pub(super) fn connected_author(&self) -> Option<&'a MemberId> {
        self.room.author.filter(|member| self.room.connections.connection_of(member).is_some())
    }

    /// The author, with their hand emptied. They must have a socket, so that they let go when it closes.
    fn free_hand(&mut self) -> Result<MemberId, Refusal> {
        let member = self.connected_author();
        let member = member
            .ok_or_else(|| Code::BadRequest.because("grab, carry and tug need a socket; use move or change_masses"))?;
        self.let_go(member, None)?;
        Ok(member.clone())
    }

    /// A mass that the author may take hold of.
    fn grabbable_mass(&self, id: Id) -> Result<&Mass, Refusal> {
        let mass = self.unheld_mass(id)?;
        locks::check_grab(self.state().scene(), mass, self.room.role).map(|()| mass)
    }

    /// With no `pointer`, it is on the first mass.
    pub(super) fn grab(&mut self, ids: &[Target], pointer: Option<Point>) -> Result<(), Refusal> {
        let member = self.free_hand()?;
        let place = |id| self.grabbable_mass(id).map(|mass| (id, Point { x: mass.x, y: mass.y }));
        let grip = Grip::Carry(self.resolve_all(ids)?.into_iter().map(place).collect::<Result<_, _>>()?);
        let at = match (pointer, ids.first()) {
            (Some(pointer), _) => pointer,
            (None, Some(first)) => place(self.resolve(first)?)?.1,
            (None, None) => return Err(Code::BadRequest.because("carry needs at least one mass in `ids`")),
        };
        let keeps_design = self.intent != Intent::Unstated;
        self.record(Record::Hand(member, Hand { from: at, to: at, grip, keeps_design }.keeping(|_| true)))
    }

    pub(super) fn tug(&mut self, tug: &Tug) -> Result<(), Refusal> {
        let member = self.free_hand()?;
        let (mass, settings) = (self.grabbable_mass(self.resolve(&tug.id)?)?, self.state().scene().settings());
        // As a new spring would pull, but never so hard that the time step cannot follow.
        let rate = 0.5 / settings.time_step;
        let grip = Grip::Tug {
            mass: mass.id,
            stiffness: settings.new_stiffness.min(mass.mass * rate * rate),
            damping: settings.new_damping.min(mass.mass * rate),
        };
        let at = Point { x: tug.x, y: tug.y };
        self.record(Record::Hand(member, Some(Hand { from: at, to: at, grip, keeps_design: false })))
    }

    pub(super) fn release(&mut self, throw: Option<&Throw>) -> Result<(), Refusal> {
        let needs_hand =
            || Code::BadRequest.because("release and throw need a socket; use change_masses with vx and vy");
        self.let_go(self.connected_author().ok_or_else(needs_hand)?, throw)
    }

    /// Empties `member`'s hand, if anything is in it, and makes the whole drag one edit.
    pub fn let_go(&mut self, member: &MemberId, throw: Option<&Throw>) -> Result<(), Refusal> {
        let Some(hand) = self.state().hands().get(member).cloned() else { return Ok(()) };
        let (vx, vy) = throw.map(|throw| (throw.vx, throw.vy)).unzip();
        let edits = hand.carried(hand.to).map(|(id, patch)| (id, MassPatch { vx, vy, ..patch })).collect();
        // Back to where they were picked up, so that the edit's inverse leads there.
        self.record(Record::Drag(member.clone(), hand.from))?;
        self.record(Record::Hand(member.clone(), None))?;
        // One mass is put somewhere, and several are moved by so much. A click changes nothing.
        let redesign = if hand.pick_ups().len() == 1 { as_set } else { as_shifted };
        let moved = hand.to != hand.from || throw.is_some();
        self.intending(if hand.keeps_design { Intent::Play } else { Intent::Unstated }, |this| {
            let is_design = this.is_design();
            this.unguarded(|this| {
                this.set_masses(edits, |mass, patch, start| {
                    redesign(mass, patch, start).filter(|_| moved && is_design(mass))
                })
            })
        })
    }

    /// Takes `masses` from whoever holds them, and puts them back where they were picked up. The holders keep the rest.
    pub(super) fn take_from_hands(&mut self, masses: &BTreeSet<Id>) -> Result<(), Refusal> {
        let holders: BTreeSet<_> = masses.iter().filter_map(|&id| self.state().holder(id)).cloned().collect();
        for holder in holders {
            let hand = self.state().hands()[&holder].clone();
            let dropped =
                hand.carried(hand.from).filter(|(id, _)| masses.contains(id) && hand.to != hand.from).collect();
            self.record(Record::Hand(holder, hand.keeping(|id| !masses.contains(&id))))?;
            self.record(Record::Change(dropped))?;
        }
        Ok(())
    }

    /// Ends every drag as if it had not been.
    pub fn cancel_drags(&mut self) -> Result<(), Refusal> {
        let returns: Vec<_> =
            self.state().hands().iter().map(|(member, hand)| Record::Drag(member.clone(), hand.from)).collect();
        returns.into_iter().try_for_each(|record| self.record(record))?;
        self.release_all()
    }

    /// Ends the drags that must not change the design, where they are.
    pub(super) fn release_players(&mut self) -> Result<(), Refusal> {
        let players = self.state().hands().iter().filter(|(_, hand)| hand.keeps_design);
        let players: Vec<_> = players.map(|(member, _)| member.clone()).collect();
        players.iter().try_for_each(|member| self.let_go(member, None))
    }

    pub fn release_all(&mut self) -> Result<(), Refusal> {
        let members: Vec<_> = self.state().hands().keys().cloned().collect();
        members.iter().try_for_each(|member| self.let_go(member, None))
    }
}
