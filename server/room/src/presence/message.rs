//! One presence message while it is filled, in either form.

use std::collections::BTreeMap;

use springroom_protocol::frame::presence::Encoder;
use springroom_protocol::{Event, MemberId, MemberPresence, Point, Presence, compact};

use crate::io::Payload;

pub enum Message {
    Json {
        /// By colour.
        members: BTreeMap<usize, MemberPresence>,
        /// Learning an entry's length means encoding it twice, so that is done only where it counts against a budget.
        is_measured: bool,
    },
    Compact(Encoder),
}

impl Message {
    pub fn new(compact: bool, is_measured: bool) -> Self {
        if compact { Self::Compact(Encoder::default()) } else { Self::Json { members: BTreeMap::new(), is_measured } }
    }

    /// Adds the fields that `presence` has, and returns the bits that they take.
    pub fn add(&mut self, colour: usize, member: &MemberId, presence: Presence) -> usize {
        match self {
            _ if presence == Presence::default() => 0,
            Self::Compact(encoder) => {
                let before = encoder.length();
                encoder.exact(colour, &presence);
                encoder.length() - before
            }
            Self::Json { members, is_measured } => {
                let entry = MemberPresence { member: member.clone(), presence };
                let json = is_measured.then(|| serde_json::to_vec(&entry).expect("presence is plain JSON"));
                members.entry(colour).and_modify(|earlier| earlier.presence.update(&entry.presence)).or_insert(entry);
                json.map_or(0, |json| 8 * (json.len() + ",".len()))
            }
        }
    }

    /// Adds a cursor's rounded move, if this form has one. Returns the bits that it takes, and where it ends.
    pub fn add_move(&mut self, colour: usize, from: Point, to: Point) -> Option<(usize, Point)> {
        let Self::Compact(encoder) = self else { return None };
        let before = encoder.length();
        let reached = encoder.approximate(colour, from, to)?;
        Some((encoder.length() - before, reached))
    }

    /// `None` if it is empty.
    pub fn finish(self) -> Option<Payload> {
        match self {
            Self::Compact(encoder) => {
                (encoder.length() > 0).then(|| Payload::Binary(compact::PRESENCE, encoder.finish()))
            }
            Self::Json { members, .. } => (!members.is_empty())
                .then(|| Payload::Event(Event::Presence { members: members.into_values().collect() })),
        }
    }
}
