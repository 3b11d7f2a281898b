//! Taking a machine, and giving it up.

use std::collections::BTreeSet;

use springroom_protocol::{Code, Id, MemberId, Refusal, Take};

use super::Transaction;
use crate::record::Record;
use crate::structure::Structure;

impl Transaction<'_> {
    /// It changes nothing in the scene, so locks allow it and there is nothing to undo.
    pub(super) fn take(&mut self, take: &Take) -> Result<(), Refusal> {
        let member = self.connected_author().ok_or_else(|| Code::BadRequest.because("take needs a socket"))?;
        let id = take.id.as_ref().map(|target| self.resolve(target)).transpose()?;
        if let Some(id) = id {
            if self.mass(id)?.fixed {
                return Err(Code::BadRequest.because(format!("mass {id} is fixed, and so is no part of a machine")));
            }
            let machine = Structure::machine(self.state().scene(), id).masses;
            self.count_touches(machine.len());
            self.check_not_a_rivals(&machine)?;
            if let Some(driver) = self.other_driver(&machine) {
                let name = self.room.connections.member(driver).map_or("someone", |member| &member.name);
                return Err(Code::Held.because(format!("{name} is driving that machine")));
            }
        }
        self.record(Record::Driver(member.clone(), id))
    }

    /// Whoever drives `machine`, unless that is the author.
    pub(super) fn other_driver(&self, machine: &BTreeSet<Id>) -> Option<&MemberId> {
        let mut others = self.state().drivers().iter().filter(|&(driver, _)| Some(driver) != self.room.author);
        others.find(|(_, mass)| machine.contains(mass)).map(|(driver, _)| driver)
    }
}
