//! Gives each id once, whatever happens to the server.
//!
//! Members see a new id a moment before its object is stored, and a crash in that moment must not lead to its being given
//! again. So the journal sets ids aside in advance, and none is given until the store has said so. After a crash the room
//! goes on from the end of that reserve, and one that closes in good order returns what it has not used.

use springroom_protocol::{Code, Id, Refusal};

/// How many ids are set aside. People read and type ids, so a crash should not add many digits to them.
const RESERVE: u64 = 1000;

pub struct IdSupply {
    next: Id,
    /// The end of the reserve, as the store has it.
    stored: Id,
    /// The same, once the commit in progress has succeeded.
    writing: Id,
    /// Where the reserve must end for a command that has just been refused.
    shortfall: Option<Id>,
}

impl IdSupply {
    /// Begins at `next`, with nothing in reserve.
    pub fn new(next: Id) -> Self {
        Self { next, stored: next, writing: next, shortfall: None }
    }

    pub fn peek(&self) -> Id {
        self.next
    }

    /// Nobody may see the id unless [`Self::check`] passes afterwards.
    pub fn take(&mut self) -> Id {
        let id = self.next;
        self.next.0 += 1;
        id
    }

    /// Returns the ids from `first` on, which nobody has seen.
    pub fn take_back(&mut self, first: Id) {
        self.next = first;
    }

    /// Whether all ids before `end` are set aside.
    pub fn reaches(&self, end: Id) -> bool {
        end <= self.stored
    }

    /// Fails if an id from beyond the reserve has been taken.
    pub fn check(&self) -> Result<(), Refusal> {
        if self.reaches(self.next) { Ok(()) } else { Err(Code::Unavailable.because("the room is waiting for new ids")) }
    }

    /// As [`Self::check`], for a command that has taken the ids from `first` on. It asks for twice as many, so that a
    /// batch which finds out bit by bit is tried only a few times.
    pub fn require_since(&mut self, first: Id) -> Result<(), Refusal> {
        if self.next == first {
            return Ok(());
        }
        self.check().inspect_err(|_| self.shortfall = Some(Id(2 * self.next.0 - first.0)))
    }

    pub fn take_shortfall(&mut self) -> Option<Id> {
        self.shortfall.take()
    }

    /// Whether little of the reserve is left.
    pub fn is_low(&self) -> bool {
        !self.reaches(Id(self.next.0 + RESERVE / 4))
    }

    /// A new end for a reserve that ends at `end`, if less than half of it would be left after the ids before `needed`.
    pub fn top_up(end: Id, needed: Id) -> Option<Id> {
        (end.0 < needed.0 + RESERVE / 2).then_some(Id(needed.0 + RESERVE))
    }

    /// Takes note of a commit after which the reserve ends at `end`.
    pub fn note_commit(&mut self, end: Id) {
        self.writing = end;
    }

    pub fn committed(&mut self) {
        self.stored = self.writing;
    }
}
