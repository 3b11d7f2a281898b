//! Shares a frame's budget among the changes that wait, by deficit round robin.
//!
//! Each field has a queue of its own, so that large selections cannot hold up cursors, nor cursors a view that someone
//! follows. Hosts have their own queues, which keeps a teacher lively before any number of pupils.

use std::collections::BTreeSet;

use springroom_protocol::Presence;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Field {
    Draft,
    View,
    Selection,
    Cursor,
}

impl Field {
    /// Cursors come last, and so get what the others leave.
    const ALL: [Self; 4] = [Self::Draft, Self::View, Self::Selection, Self::Cursor];

    pub fn all_in(Presence { cursor, draft, selection, view }: &Presence) -> impl Iterator<Item = Self> + use<> {
        let given = [draft.is_some(), view.is_some(), selection.is_some(), cursor.is_some()];
        Self::ALL.into_iter().filter(move |&field| given[field as usize])
    }

    /// This field of `presence` alone.
    pub fn of(self, presence: &Presence) -> Presence {
        let none = Presence::default();
        match self {
            Self::Draft => Presence { draft: presence.draft, ..none },
            Self::View => Presence { view: presence.view, ..none },
            Self::Selection => Presence { selection: presence.selection.clone(), ..none },
            Self::Cursor => Presence { cursor: presence.cursor, ..none },
        }
    }

    /// Cursors get as much as all the rest together.
    fn weight(self) -> usize {
        if self == Self::Cursor { 3 } else { 1 }
    }
}

#[derive(Debug, Default)]
struct Queue {
    /// The colours of the members whose field has changed.
    waiting: BTreeSet<usize>,
    /// The colour at which the next round begins.
    next: usize,
    /// The bits that it has taken beyond its share. A change is never split, so a long one is paid for afterwards.
    debt: usize,
}

impl Queue {
    fn is_busy(&self) -> bool {
        !self.waiting.is_empty() || self.debt > 0
    }
}

/// The hosts' queue for each field, and then the others'.
#[derive(Debug, Default)]
pub struct Queues([[Queue; 4]; 2]);

impl Queues {
    pub fn add(&mut self, colour: usize, field: Field, is_host: bool) {
        self.0[usize::from(!is_host)][field as usize].waiting.insert(colour);
    }

    pub fn remove(&mut self, colour: usize) {
        self.0.iter_mut().flatten().for_each(|queue| _ = queue.waiting.remove(&colour));
    }

    /// Returns the colours that were waiting.
    pub fn clear(&mut self) -> impl Iterator<Item = usize> + use<> {
        std::mem::take(&mut self.0).into_iter().flatten().flat_map(|queue| queue.waiting)
    }

    pub fn is_busy(&self) -> bool {
        self.0.iter().flatten().any(Queue::is_busy)
    }

    /// Calls `send` for waiting changes, each at most once, until the `budget` of bits is spent. It is given a colour, a
    /// field, and the bits that each change in that queue could take if all were to be sent now. It returns the bits
    /// that it took, and whether the change is done with.
    pub fn serve(&mut self, budget: Option<usize>, mut send: impl FnMut(usize, Field, usize) -> (usize, bool)) {
        let queues = self.0.iter_mut().flat_map(|queues| queues.iter_mut().zip(Field::ALL));
        let busy: Vec<_> = queues.filter(|(queue, _)| queue.is_busy()).collect();
        let mut weights: usize = busy.iter().map(|(_, field)| field.weight()).sum();
        let mut left = budget.unwrap_or(usize::MAX);
        for (Queue { waiting, next, debt }, field) in busy {
            let share = left / weights * field.weight();
            let fair_share = share / waiting.len().max(1);
            for _ in 0..waiting.len() {
                let first = waiting.range(*next..).next().or(waiting.first());
                let Some(&colour) = first.filter(|_| *debt < share) else { break };
                let (bits, is_done) = send(colour, field, fair_share);
                (*next, *debt) = (colour + 1, *debt + bits);
                if is_done {
                    waiting.remove(&colour);
                }
            }
            let paid = share.min(*debt);
            *debt -= paid;
            left -= paid;
            weights -= field.weight();
        }
    }
}
