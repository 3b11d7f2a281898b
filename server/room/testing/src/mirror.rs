//! A room as one client knows it, from events and frames alone.

use std::collections::BTreeMap;

use serde_json::Value;
use springroom_protocol::frame::{Decoder, presence};
use springroom_protocol::{
    ClassNews, Event, Id, Mass, Member, MemberId, MemberPresence, Outcome, Race, Refusal, Scene, Snapshot, Status,
    Undoable, Welcome, compact,
};

#[derive(Debug, Default)]
pub struct Mirror {
    pub welcome: Option<Welcome>,
    pub scene: Scene,
    pub status: Status,
    pub members: BTreeMap<MemberId, Member>,
    pub holdings: BTreeMap<MemberId, Vec<Id>>,
    /// The mass by which each driver has taken their machine.
    pub machines: BTreeMap<MemberId, Id>,
    pub race: Option<Race>,
    pub undoable: Undoable,
    pub class: Option<ClassNews>,
    pub answers: BTreeMap<u64, Result<Outcome, Refusal>>,
    /// Errors that answer no command.
    pub complaints: Vec<Refusal>,
    /// Every event so far.
    pub events: Vec<Event>,
    pub decoder: Decoder,
    presence_decoder: presence::Decoder,
    pub frames: usize,
    pub frame_bytes: usize,
    /// Whether the welcome said that the connection is compact.
    pub compact: bool,
    /// What has come so far of a compact event.
    pieces: Vec<u8>,
    /// A `welcome` or a `snapshot` whose scene is still to come.
    without_scene: Option<Value>,
}

impl Mirror {
    /// Takes in a text message.
    pub fn text(&mut self, text: &str) {
        let is_welcome = text.starts_with(r#"{"type":"welcome""#);
        self.compact |= is_welcome && text.contains(r#""compact":true"#);
        if self.compact && (is_welcome || text.starts_with(r#"{"type":"snapshot""#)) && !text.contains(r#""scene":"#) {
            self.without_scene = serde_json::from_str(text).unwrap();
        } else {
            self.event(serde_json::from_str(text).unwrap());
        }
    }

    /// Takes in a binary message.
    pub fn binary(&mut self, message: &[u8]) {
        match message {
            frame if !self.compact => self.frame(frame),
            [compact::FRAME, frame @ ..] => self.frame(frame),
            [compact::PRESENCE, bytes @ ..] => self.compact_presence(bytes),
            [compact::EVENT_PIECE, piece @ ..] => self.pieces.extend(piece),
            [compact::EVENT, last @ ..] => {
                let event = [&std::mem::take(&mut self.pieces), last].concat();
                self.compact_event(&event);
            }
            _ => panic!("no binary message has the kind {:?}", message.first()),
        }
    }

    /// Takes in a whole compact event, and returns its JSON.
    pub fn compact_event(&mut self, bytes: &[u8]) -> String {
        let mut event = compact::decode(bytes).unwrap();
        let text = event.to_string();
        if let Some(mut snapshot) = self.without_scene.take() {
            snapshot["scene"] = event["scene"].take();
            event = snapshot;
        }
        self.event(serde_json::from_value(event).unwrap());
        text
    }

    /// Panics at an event that does not fit those before it.
    pub fn event(&mut self, event: Event) {
        self.events.push(event.clone());
        match event {
            Event::Welcome(welcome) => {
                self.replace(welcome.room.clone());
                self.welcome = Some(*welcome);
            }
            Event::Snapshot(snapshot) => self.replace(*snapshot),
            Event::Changed { changes, .. } => changes.iter().for_each(|change| drop(self.scene.apply(change).unwrap())),
            Event::ObjectsChanged { changes, .. } => {
                changes.iter().for_each(|delta| drop(self.scene.apply_delta(delta).unwrap()))
            }
            Event::Status(status) => self.status = status,
            Event::Member { member } => drop(self.members.insert(member.id.clone(), member)),
            Event::Left { member } => {
                self.members.remove(&member).expect("only a member can leave");
                self.holdings.remove(&member);
            }
            Event::Holding(holding) if holding.ids.is_empty() => drop(self.holdings.remove(&holding.member)),
            Event::Holding(holding) => drop(self.holdings.insert(holding.member, holding.ids)),
            Event::Machines { taken } => self.machines = taken.into_iter().map(|it| (it.member, it.id)).collect(),
            Event::Race { race } => self.race = race,
            Event::Undoable(undoable) => self.undoable = undoable,
            Event::Class(news) => self.class = Some(news),
            Event::Ack { seq, result } => drop(self.answers.insert(seq, Ok(result))),
            Event::Error { seq: Some(seq), code, message } => {
                drop(self.answers.insert(seq, Err(code.because(message))))
            }
            Event::Error { seq: None, code, message } => self.complaints.push(code.because(message)),
            _ => {}
        }
    }

    fn replace(&mut self, Snapshot { scene, status, members, holdings }: Snapshot) {
        (self.scene, self.status) = (scene, status);
        self.machines.clear();
        self.members = members.into_iter().map(|member| (member.id.clone(), member)).collect();
        self.holdings = holdings.into_iter().map(|holding| (holding.member, holding.ids)).collect();
    }

    /// Panics at a frame that does not follow the structure that it describes.
    pub fn frame(&mut self, frame: &[u8]) {
        self.decoder.read(frame).unwrap();
        assert!(self.decoder.positions().map(|(id, _)| id).eq(self.scene.masses().map(|mass| mass.id)));
        self.frames += 1;
        self.frame_bytes += frame.len();
    }

    /// Takes presence in the compact form as the event that it stands for. Panics at a colour that no member has.
    fn compact_presence(&mut self, bytes: &[u8]) {
        let changes = self.presence_decoder.read(bytes).unwrap().into_iter().map(|(colour, presence)| {
            let member = self.members.values().find(|member| member.colour == colour).unwrap().id.clone();
            MemberPresence { member, presence }
        });
        self.event(Event::Presence { members: changes.collect() });
    }

    pub fn me(&self) -> &Member {
        &self.welcome.as_ref().expect("no welcome yet").you
    }

    /// As they are now, which may not be as they were welcomed.
    pub fn me_now(&self) -> &Member {
        &self.members[&self.me().id]
    }

    pub fn token(&self) -> &str {
        &self.welcome.as_ref().expect("no welcome yet").token
    }

    pub fn mass(&self, id: u64) -> &Mass {
        self.scene.mass(Id(id)).expect("no such mass")
    }

    /// Where the last frame had a mass.
    pub fn shown(&self, id: u64) -> Option<[f64; 2]> {
        self.decoder.positions().find(|&(shown, _)| shown == Id(id)).map(|(_, position)| position)
    }

    pub fn count(&self, test: impl Fn(&Event) -> bool) -> usize {
        self.events.iter().filter(|event| test(event)).count()
    }
}
