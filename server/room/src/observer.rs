//! How a feature such as a lesson's score follows a room without being part of its rules.

use springroom_protocol::{Delta, Scene, Status};

/// Watches a room's step events and transactions. It cannot change the room, and like the room it does no I/O: it hands
/// its results to whoever made it.
pub trait Observer: Send + Sync {
    /// A transaction begins. If the one before was not committed, its step events never happened.
    fn begin(&mut self);

    /// A step event, such as a link snapping, is about to apply `delta`. `scene` is as that step left it.
    fn step_event(&mut self, scene: &Scene, delta: &Delta);

    /// The transaction has taken effect. Returns deltas to send to the members after its own. They are not applied, so
    /// they may set only what solver steps change, such as a clock that frames do not carry.
    fn commit(&mut self, summary: &Summary) -> Vec<Delta>;

    /// Fills in its fields of the room's status.
    fn amend_status(&self, status: &mut Status);
}

/// What an [`Observer`] is told of a transaction.
pub struct Summary<'a> {
    /// The scene after it.
    pub scene: &'a Scene,
    /// Whether a member's command began it, rather than a tick or the room itself.
    pub is_by_member: bool,
    /// Whether no mass has run since the start.
    pub is_at_start: bool,
    /// Whether it edited an object in mid-run, or someone is holding a mass.
    pub is_interfered_with: bool,
}
