//! What members show each other, and when each part of it is passed on.
//!
//! In a small room every change goes out with the next frame. In a crowd that would cost each member bytes in proportion
//! to the crowd, so each frame has a budget, and changes wait their turn. Only the latest value of a field is ever sent.

mod message;
mod queues;

use std::collections::{BTreeMap, VecDeque};

use message::Message;
use queues::{Field, Queues};
use springroom_protocol::frame::presence::EXACT_CURSOR_BITS;
use springroom_protocol::{Member, MemberId, Point, Presence, Role};

use crate::audience::Takers;
use crate::io::{ConnectionId, Payload};

/// A room with more members than this is a crowd.
const LARGEST_SMALL_ROOM: usize = 40;
/// The bits that a crowd's presence may take in each frame: 48 KB a second in JSON, and 39 KB in the compact form, which
/// the HTTP fallback's base64 makes 53 KB.
const JSON_BUDGET: usize = 8 * 1600;
const COMPACT_BUDGET: usize = 8 * 1300;
/// Someone who joins a crowd gets selections of more ids than this one by one, at so many more bits in each frame.
const LARGEST_SMALL_SELECTION: usize = 16;
const CATCH_UP_BUDGET: usize = 8 * 200;

/// What one member shows, from whichever of their tabs spoke last.
#[derive(Debug)]
struct Shown {
    id: MemberId,
    presence: Presence,
    /// Where compact clients have the cursor.
    told_cursor: Option<Point>,
    /// Whether the cursor has moved since they were last told of it.
    is_moving: bool,
}

impl Shown {
    fn has_large_selection(&self) -> bool {
        self.presence.selection.as_ref().is_some_and(|ids| ids.len() > LARGEST_SMALL_SELECTION)
    }
}

/// The large selections that one client has still to be sent.
#[derive(Debug, Default)]
struct CatchUp {
    colours: VecDeque<usize>,
    /// The bits by which it is over its budget.
    debt: usize,
}

#[derive(Debug, Default)]
pub struct Presences {
    /// By colour.
    members: BTreeMap<usize, Shown>,
    /// The changes that wait to be sent in JSON, and those that wait to be sent in the compact form.
    queues: Box<[Queues; 2]>,
    catching_up: BTreeMap<ConnectionId, CatchUp>,
    is_due: bool,
}

impl Presences {
    /// The lowest colour that no member has.
    pub fn free_colour(&self) -> usize {
        self.members.keys().zip(0..).take_while(|&(&colour, place)| colour == place).count()
    }

    pub fn join(&mut self, Member { id, colour, .. }: &Member) {
        let shown = || Shown { id: id.clone(), presence: Presence::default(), told_cursor: None, is_moving: false };
        self.members.entry(*colour).or_insert_with(shown);
    }

    /// Forgets a member whose last tab has gone.
    pub fn leave(&mut self, colour: usize) {
        self.members.remove(&colour);
        self.queues.iter_mut().for_each(|queues| queues.remove(colour));
    }

    pub fn disconnect(&mut self, connection: ConnectionId) {
        self.catching_up.remove(&connection);
    }

    pub fn show(&mut self, member: &Member, change: &Presence) {
        let Some(shown) = self.members.get_mut(&member.colour) else { return };
        shown.presence.update(change);
        shown.is_moving |= change.cursor.is_some();
        for field in Field::all_in(change) {
            self.queues.iter_mut().for_each(|queues| queues.add(member.colour, field, member.role == Role::Host));
            self.is_due = true;
        }
    }

    /// Whether the next frame has anything to send, or any debt to pay off.
    pub fn is_due(&self) -> bool {
        self.is_due || !self.catching_up.is_empty()
    }

    fn is_crowd(&self) -> bool {
        self.members.len() > LARGEST_SMALL_ROOM
    }

    /// What to send in this frame to the `live` clients and to `newcomers`, of which each pair has the compact ones second.
    /// `is_compact` is `None` for a client that is behind. A form that nobody takes is not encoded.
    pub fn frame(
        &mut self,
        live: [Takers; 2],
        newcomers: Option<[Takers; 2]>,
        is_compact: impl Fn(ConnectionId) -> Option<bool>,
    ) -> Vec<(Takers, Payload)> {
        let mut messages = Vec::new();
        if self.is_due {
            for (to, compact) in live.into_iter().zip([false, true]) {
                if to.is_empty() {
                    self.drop_changes(compact);
                } else {
                    messages.extend(self.take_changes(compact).map(|payload| (to, payload)));
                }
            }
            self.is_due = self.queues.iter().any(Queues::is_busy);
        }
        for (to, compact) in newcomers.into_iter().flatten().zip([false, true]).filter(|(to, _)| !to.is_empty()) {
            messages.extend(self.whole(&to, compact).map(|payload| (to, payload)));
        }
        self.catch_up(is_compact, &mut messages);
        messages
    }

    /// For a form that nobody takes. Whoever takes it next begins with the whole presence.
    fn drop_changes(&mut self, compact: bool) {
        for colour in self.queues[usize::from(compact)].clear().filter(|_| compact) {
            self.members.entry(colour).and_modify(|shown| shown.told_cursor = shown.presence.cursor.flatten());
        }
    }

    fn take_changes(&mut self, compact: bool) -> Option<Payload> {
        let budget = self.is_crowd().then_some(if compact { COMPACT_BUDGET } else { JSON_BUDGET });
        let mut message = Message::new(compact, budget.is_some());
        self.queues[usize::from(compact)].serve(budget, |colour, field, fair_share| {
            let shown = self.members.get_mut(&colour).expect("a member who leaves is taken out of the queues");
            if compact && field == Field::Cursor {
                // A cursor that is rounded stays in the queue, and so is sent exactly once it has stopped.
                let may_round = std::mem::take(&mut shown.is_moving) && fair_share < EXACT_CURSOR_BITS;
                let to = shown.presence.cursor.flatten();
                if let Some((from, to)) = shown.told_cursor.zip(to).filter(|_| may_round)
                    && let Some((bits, reached)) = message.add_move(colour, from, to)
                {
                    shown.told_cursor = Some(reached);
                    return (bits, false);
                }
                shown.told_cursor = to;
            }
            (message.add(colour, &shown.id, field.of(&shown.presence)), true)
        });
        message.finish()
    }

    /// Everyone's presence, for `clients` that have joined or fallen behind. In a crowd, the large selections are left for
    /// [`Self::catch_up`].
    fn whole(&mut self, clients: &[ConnectionId], compact: bool) -> Option<Payload> {
        let (mut message, mut left_out) = (Message::new(compact, false), Vec::new());
        for (&colour, shown) in &self.members {
            let Presence { cursor, draft, view, .. } = shown.presence;
            // The next move starts from where the other compact clients have the cursor.
            let cursor = cursor.map(|cursor| if compact { shown.told_cursor } else { cursor });
            let is_later = self.is_crowd() && shown.has_large_selection();
            let selection = if is_later { None } else { shown.presence.selection.clone() };
            left_out.extend(is_later.then_some(colour));
            message.add(colour, &shown.id, Presence { cursor, draft, selection, view });
        }
        for client in clients.iter().filter(|_| !left_out.is_empty()) {
            // One who keeps falling behind goes on from where they were, and so reaches everyone.
            let colours = &mut self.catching_up.entry(*client).or_default().colours;
            let next = colours.front().map_or(0, |next| left_out.partition_point(|colour| colour < next));
            *colours = left_out.clone().into();
            colours.rotate_left(next);
        }
        message.finish()
    }

    /// This frame's part of what [`Self::whole`] left out.
    fn catch_up(&mut self, is_compact: impl Fn(ConnectionId) -> Option<bool>, messages: &mut Vec<(Takers, Payload)>) {
        self.catching_up.retain(|&client, CatchUp { colours, debt }| {
            let Some(compact) = is_compact(client) else { return true };
            let mut message = Message::new(compact, true);
            while *debt < CATCH_UP_BUDGET
                && let Some(colour) = colours.pop_front()
            {
                if let Some(shown) = self.members.get(&colour) {
                    *debt += message.add(colour, &shown.id, Field::Selection.of(&shown.presence));
                }
            }
            *debt = debt.saturating_sub(CATCH_UP_BUDGET);
            messages.extend(message.finish().map(|payload| ([client].into(), payload)));
            !colours.is_empty()
        });
    }
}
