//! Taking a machine, and giving it up.

use springroom_protocol::{Code, Refusal, Take};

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
            let mut others = self.state().drivers().iter().filter(|&(driver, _)| driver != member);
            if let Some((driver, _)) = others.find(|(_, mass)| machine.contains(mass)) {
                let name = self.room.connections.member(driver).map_or("someone", |member| &member.name);
                return Err(Code::Held.because(format!("{name} is driving that machine")));
            }
        }
        self.record(Record::Driver(member.clone(), id))
    }
}
