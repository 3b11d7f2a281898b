//! Where dragging pointers are. Only the latest place of each counts, and a tick applies it.

use springroom_protocol::{MemberId, Point};

use super::Room;
use super::dispatch::Author;
use crate::record::Record;
use crate::undo::Action;

impl Room {
    pub(super) fn apply_drags(&mut self) {
        while let Some((member, to)) = self.drags.pop_first() {
            self.drag(member, to);
        }
    }

    /// A drag that would carry a mass beyond the finite numbers is passed over.
    fn drag(&mut self, member: MemberId, to: Point) {
        if self.state.hands().get(&member).is_some_and(|hand| hand.to != to) {
            self.record_internal(Record::Drag(member, to));
        }
    }

    pub(super) fn finish_drag(&mut self, member: &MemberId) {
        if let Some((member, to)) = self.drags.remove_entry(member) {
            self.drag(member, to);
        }
    }

    /// Lets go for a member who is leaving. It is still their edit, to undo when they come back.
    pub(super) fn release_for(&mut self, member: &Author) {
        self.finish_drag(&member.id);
        _ = self.edit(member, Action::Move, None, |this| this.let_go(&member.id, None));
    }
}
