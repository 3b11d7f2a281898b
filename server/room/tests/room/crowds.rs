//! Presence in small rooms and in crowds, for released and compact clients side by side.

use std::collections::BTreeMap;
use std::ops::Range;
use std::time::Duration;

use proptest::prelude::*;
use springroom_protocol::compact::PRESENCE;
use springroom_protocol::frame::presence::{Decoder, Encoder};
use springroom_protocol::{
    ClientMessage, Command, Event, FrameFormat, Id, Limits, MemberId, Point, Presence, Role, View,
};
use springroom_room::{Backlog, ConnectionId, Environment, Input, JoinRequest, Payload, Room, StoredRoom, digest};
use springroom_room_testing::scene;

const FRAME: Duration = Duration::from_nanos(1_000_000_000 / 30);
/// The first two members. Every second one after them is compact too.
const COMPACT: u64 = 0;
const RELEASED: u64 = 1;

/// What one client knows of everyone's presence.
#[derive(Default)]
struct Watcher {
    is_stalled: bool,
    decoder: Decoder,
    shown: BTreeMap<u64, Presence>,
    /// How many times it has been told of each member's cursor.
    cursors: BTreeMap<u64, usize>,
    bytes: usize,
}

/// A room whose members are numbered as their connections are. `Harness` keeps a mirror for every member, which would
/// be slow for hundreds.
struct Crowd {
    room: Room,
    now: Duration,
    is_ticking: bool,
    numbers: BTreeMap<MemberId, u64>,
    colours: BTreeMap<usize, u64>,
    said: BTreeMap<u64, Presence>,
    watchers: Watchers,
}

struct Watchers(BTreeMap<u64, Watcher>);

impl Environment for Watchers {
    fn may_step(&mut self) -> bool {
        true
    }

    fn date(&self) -> i64 {
        0
    }

    fn backlog(&self, ConnectionId(number): ConnectionId) -> Backlog {
        let waiting = if self.0.get(&number).is_some_and(|watcher| watcher.is_stalled) { 100 } else { 0 };
        Backlog { event_bytes: 0, frames: waiting, messages: waiting }
    }
}

impl Crowd {
    fn new(members: u64) -> Self {
        let stored = StoredRoom::new(scene("mass 1 100 100 0 0 1 1\n+mass 1 driver pointer").into());
        let mut crowd = Self {
            room: Room::load(stored, Vec::new(), Limits::DEFAULT, Vec::new()).unwrap(),
            now: Duration::ZERO,
            is_ticking: false,
            numbers: BTreeMap::new(),
            colours: BTreeMap::new(),
            said: BTreeMap::new(),
            watchers: Watchers([COMPACT, RELEASED].map(|number| (number, Watcher::default())).into()),
        };
        crowd.join(0..members, Role::Edit);
        crowd.frame([]);
        crowd
    }

    fn join(&mut self, numbers: Range<u64>, role: Role) {
        let joins = numbers.map(|number| {
            let (token, compact) = (number.to_string(), number % 2 == COMPACT);
            self.numbers.insert(MemberId(digest(&token)), number);
            let request =
                JoinRequest { role, name: token.clone(), token, tab: None, frames: FrameFormat::None, compact };
            Input::Join(ConnectionId(number), request)
        });
        let joins: Vec<_> = joins.collect();
        self.turn(joins);
        self.colours = self.room.members().iter().map(|member| (member.colour, self.numbers[&member.id])).collect();
    }

    fn join_and_watch(&mut self, numbers: Range<u64>) {
        self.watchers.0.extend(numbers.clone().map(|number| (number, Watcher::default())));
        self.join(numbers, Role::Edit);
    }

    fn leave(&mut self, number: u64) {
        self.turn(vec![Input::Leave(ConnectionId(number))]);
        self.said.remove(&number);
        self.watchers.0.values_mut().for_each(|watcher| drop(watcher.shown.remove(&number)));
    }

    fn turn(&mut self, inputs: Vec<Input>) {
        let outputs = self.room.turn(self.now, inputs, &mut self.watchers);
        self.is_ticking = outputs.ticking;
        for delivery in outputs.deliveries {
            let watchers = self.watchers.0.iter_mut();
            for (&number, watcher) in watchers.filter(|(number, _)| delivery.to.contains(&ConnectionId(**number))) {
                let changes: Vec<_> = match &delivery.payload {
                    Payload::Binary(PRESENCE, bytes) if number % 2 == COMPACT => {
                        // As a server-sent event, which is its longest form.
                        watcher.bytes += "event: frame\ndata: \n\n".len() + (1 + bytes.len()).div_ceil(3) * 4;
                        let changes = watcher.decoder.read(bytes).unwrap().into_iter();
                        changes.map(|(colour, change)| (self.colours[&colour], change)).collect()
                    }
                    Payload::Event(event @ Event::Presence { members }) if number % 2 == RELEASED => {
                        watcher.bytes += "data: \n\n".len() + serde_json::to_vec(event).unwrap().len();
                        members.iter().map(|it| (self.numbers[&it.member], it.presence.clone())).collect()
                    }
                    _ => continue,
                };
                for (member, change) in changes {
                    watcher.shown.entry(member).or_default().update(&change);
                    *watcher.cursors.entry(member).or_default() += usize::from(change.cursor.is_some());
                }
            }
        }
        if outputs.commit.is_some() {
            self.turn(vec![Input::Committed]);
        }
    }

    /// Members make `changes`, and the time of a frame passes. As in the server, the room ticks only if it asks to.
    fn frame(&mut self, changes: impl IntoIterator<Item = (u64, Presence)>) {
        let messages = changes.into_iter().map(|(number, change)| {
            self.said.entry(number).or_default().update(&change);
            Input::Message(ConnectionId(number), ClientMessage::Presence(change))
        });
        let messages = messages.collect();
        self.turn(messages);
        self.now += FRAME;
        if self.is_ticking {
            self.turn(vec![Input::Tick(self.now)]);
        }
    }

    fn watcher(&mut self, number: u64) -> &mut Watcher {
        self.watchers.0.get_mut(&number).unwrap()
    }

    /// Waits until the room has nothing more to send, and checks that every watcher knows all, to the bit.
    #[track_caller]
    fn settle(&mut self, most_frames: usize) {
        for _ in 0..most_frames {
            self.frame([]);
        }
        assert!(!self.is_ticking, "it is still sending");
        self.assert_exact();
    }

    #[track_caller]
    fn assert_exact(&self) {
        for (number, watcher) in &self.watchers.0 {
            assert!(format!("{:?}", watcher.shown) == format!("{:?}", self.said), "watcher {number} is wrong");
        }
    }
}

fn place(member: u64, frame: u64) -> Point {
    let angle = member as f64 + frame as f64 / 10.0;
    Point { x: 400.0 + 300.0 * angle.cos(), y: 300.0 + 200.0 * angle.sin() }
}

fn cursor(member: u64, frame: u64) -> (u64, Presence) {
    (member, Presence { cursor: Some(Some(place(member, frame))), ..Presence::default() })
}

/// Every field, with a selection of so many ids that are not consecutive.
fn everything(member: u64, frame: u64, selected: u64) -> (u64, Presence) {
    let at @ Point { x, y } = place(member, frame);
    let (selection, view) = ((0..selected).map(|n| Id(frame + 2 * n)).collect(), View { x, y, width: y, height: -0.0 });
    (
        member,
        Presence { cursor: Some(Some(at)), draft: Some(Some(Id(frame))), selection: Some(selection), view: Some(view) },
    )
}

#[test]
fn a_room_of_forty_passes_everything_on_exactly_with_the_next_frame() {
    let mut crowd = Crowd::new(40);
    for frame in 0..3 {
        crowd.frame((0..40).map(|member| everything(member, frame, 100)));
        crowd.assert_exact();
    }
    crowd.frame([(7, Presence { cursor: Some(None), draft: Some(None), selection: Some(Vec::new()), view: None })]);
    crowd.settle(0);
}

#[test]
fn a_crowds_cursors_keep_to_the_budget_take_equal_turns_and_end_exactly() {
    const MEMBERS: u64 = 500;
    let mut crowd = Crowd::new(MEMBERS);
    crowd.join(MEMBERS..MEMBERS + 1, Role::Host);
    for frame in 0..40 {
        if frame == 10 {
            crowd.watchers.0.values_mut().for_each(|watcher| (watcher.bytes, watcher.cursors) = Default::default());
        }
        crowd.frame((0..=MEMBERS).map(|member| cursor(member, frame)));
        for watcher in crowd.watchers.0.values() {
            assert_eq!(watcher.shown[&MEMBERS], cursor(MEMBERS, frame).1, "the host is never late or rounded");
        }
    }
    for (number, least) in [(COMPACT, 20), (RELEASED, 1)] {
        let Watcher { bytes, cursors, .. } = crowd.watcher(number);
        assert!(*bytes < 55_000, "{bytes} bytes in a second");
        assert!((0..MEMBERS).all(|member| (least..=cursors[&0] + 1).contains(&cursors[&member])), "{cursors:?}");
    }
    for (&member, shown) in &crowd.watcher(COMPACT).shown {
        let at = shown.cursor.flatten().unwrap();
        let is_near = |frame| (place(member, frame).x - at.x).hypot(place(member, frame).y - at.y) < 1.0;
        assert!(is_near(39) || is_near(38), "rounding has added up to {at:?}");
    }
    crowd.settle(30);
}

#[test]
fn views_drafts_and_large_selections_share_the_budget_and_hold_up_no_cursor() {
    const MEMBERS: u64 = 44;
    let mut crowd = Crowd::new(MEMBERS);
    for frame in 0..60 {
        let selected = |member| if member % 11 == 0 { 2000 } else { 3 };
        crowd.frame((0..MEMBERS).map(|member| everything(member, frame, selected(member))));
    }
    for (number, least) in [(COMPACT, 60), (RELEASED, 11)] {
        let Watcher { bytes, cursors, shown, .. } = crowd.watcher(number);
        assert!(*bytes < 2 * 60_000, "{bytes} bytes in two seconds");
        assert!((0..MEMBERS).all(|member| cursors[&member] >= least), "{cursors:?}");
        assert!(shown.values().all(|it| it.view.is_some() && it.draft.is_some()));
        assert_eq!(shown[&0].selection.as_ref().map(Vec::len), Some(2000));
    }
    crowd.settle(60);

    // Joiners get all but the large selections at once, and those even if they keep falling behind.
    crowd.join_and_watch(MEMBERS..MEMBERS + 2);
    crowd.frame([]);
    for number in [MEMBERS, MEMBERS + 1] {
        let shown = &crowd.watcher(number).shown;
        assert_eq!(shown.values().filter(|it| it.view.is_some()).count(), MEMBERS as usize);
        assert_eq!(shown.values().filter(|it| it.selection.is_none()).count(), 3);
    }
    for frame in 0..200 {
        [MEMBERS, MEMBERS + 1].into_iter().for_each(|number| crowd.watcher(number).is_stalled = frame % 20 == 0);
        crowd.frame([]);
    }
    crowd.assert_exact();
    crowd.settle(200);
}

#[test]
fn those_who_join_leave_and_fall_behind_in_a_moving_crowd_end_with_everything() {
    const MEMBERS: u64 = 150;
    let mut crowd = Crowd::new(MEMBERS);
    for frame in 0..40 {
        match frame {
            5 | 25 => crowd.watcher(COMPACT).is_stalled = frame == 5,
            8 | 20 => crowd.watcher(RELEASED).is_stalled = frame == 8,
            10 => [7, 8].into_iter().for_each(|member| crowd.leave(member)),
            // They take the colours of those who left.
            12 => crowd.join_and_watch(MEMBERS..MEMBERS + 2),
            _ => {}
        }
        let mut changes: Vec<_> = crowd
            .colours
            .values()
            .filter(|&&it| frame < 10 || ![7, 8].contains(&it))
            .map(|&it| cursor(it, frame))
            .collect();
        // A finger lifts, and a cursor leaps between the ends of the numbers.
        changes[3].1.cursor = Some((frame % 3 > 0).then_some(place(3, frame)));
        changes[4].1.cursor = Some(Some(Point { x: [f64::MAX, f64::MIN][frame as usize % 2], y: 5e-324 }));
        crowd.frame(changes);
        // Rounded moves take a joiner, and someone who has caught up, to the same places as each other.
        if frame > 25 {
            assert_eq!(crowd.watchers.0[&COMPACT].shown, crowd.watchers.0[&MEMBERS].shown);
        }
    }
    assert_ne!(crowd.watchers.0[&COMPACT].shown, crowd.said, "nothing was rounded");
    crowd.settle(12);
}

#[test]
fn a_cursor_that_waits_its_turn_still_leads_its_mass_at_once() {
    let mut crowd = Crowd::new(100);
    let play = ClientMessage::Command { seq: 1, command: Command::Play, gesture: None };
    crowd.turn(vec![Input::Message(ConnectionId(0), play)]);
    crowd.frame([cursor(99, 0)]);
    for frame in 1..6 {
        crowd.frame((0..100).map(|member| cursor(member, frame)));
        let mass = crowd.room.scene().mass(Id(1)).unwrap();
        assert_eq!(Point { x: mass.x, y: mass.y }, place(99, frame));
    }
}

proptest! {
    #[test]
    fn a_move_ends_within_a_fiftieth_of_its_length_and_both_ends_agree_where(
        [x, y, dx, dy] in prop::array::uniform4(-1.0..1.0_f64),
        scale in -12..12,
        colour in 0..100_000_usize,
    ) {
        let scale = 10_f64.powi(scale);
        let (from, to) = (Point { x: x * scale, y: y * scale }, Point { x: (x + dx) * scale, y: (y + dy) * scale });
        let mut encoder = Encoder::default();
        encoder.exact(colour, &Presence { cursor: Some(Some(from)), ..Presence::default() });
        let reached = encoder.approximate(colour, from, to).unwrap();
        prop_assert!((reached.x - to.x).abs().max((reached.y - to.y).abs()) <= dx.abs().max(dy.abs()) * scale / 50.0);
        prop_assert_eq!(Decoder::default().read(&encoder.finish()).unwrap()[&colour].cursor, Some(Some(reached)));
    }

    #[test]
    fn any_selection_comes_back_in_its_order(ids in prop::collection::vec(prop_oneof![0..6_u64, u64::MAX - 2..], 0..30)) {
        let presence = Presence { selection: Some(ids.into_iter().map(Id).collect()), ..Presence::default() };
        let mut encoder = Encoder::default();
        encoder.exact(0, &presence);
        prop_assert_eq!(&Decoder::default().read(&encoder.finish()).unwrap()[&0], &presence);
    }

    #[test]
    fn no_bytes_make_the_decoder_panic(bytes in prop::collection::vec(any::<u8>(), 0..200)) {
        Decoder::default().read(&bytes);
    }
}
