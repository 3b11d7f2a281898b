//! A message for clients, encoded once however many get it.

use std::sync::OnceLock;

use axum::body::Bytes;
use base64::prelude::{BASE64_STANDARD, Engine};
use springroom_protocol::{Event, censor};
use springroom_room::{Lane, Payload};
use tokio_tungstenite::tungstenite::protocol::frame::FrameHeader;
use tokio_tungstenite::tungstenite::protocol::frame::coding::{Control, Data, OpCode};

/// An encoded message: a whole WebSocket frame.
#[derive(Debug, Clone)]
pub struct EncodedMessage {
    pub(super) bytes: Bytes,
    header: usize,
    opcode: OpCode,
    as_sse: OnceLock<Bytes>,
    /// Whether it answers a command.
    pub(super) is_answer: bool,
    pub(super) lane: Lane,
}

impl EncodedMessage {
    pub fn new(lane: Lane, payload: Payload) -> Self {
        let (text, event) = match payload {
            Payload::Frame(frame) => return Self::framed(OpCode::Data(Data::Binary), &frame, lane),
            Payload::Close(refusal) => return Self::new(lane, Payload::Event(Event::error(None, refusal))),
            Payload::Event(event) => (serde_json::to_vec(&event), event),
            Payload::Censored(event) => (serde_json::to_vec(&censor(&event)), event),
        };
        let is_answer = matches!(event, Event::Ack { .. } | Event::Error { seq: Some(_), .. });
        Self { is_answer, ..Self::framed(OpCode::Data(Data::Text), &text.expect("an event is plain JSON"), lane) }
    }

    pub fn ping() -> Self {
        Self::framed(OpCode::Control(Control::Ping), &[], Lane::Events)
    }

    fn framed(opcode: OpCode, payload: &[u8], lane: Lane) -> Self {
        let header = FrameHeader { opcode, ..FrameHeader::default() };
        let length = payload.len() as u64;
        let mut bytes = Vec::with_capacity(header.len(length) + payload.len());
        header.format(length, &mut bytes).expect("a vector takes any bytes");
        bytes.extend_from_slice(payload);
        Self {
            bytes: bytes.into(),
            header: header.len(length),
            opcode,
            as_sse: OnceLock::new(),
            is_answer: false,
            lane,
        }
    }

    /// The same message as a server-sent event, encoded on first use.
    pub(super) fn as_sse(&self) -> Bytes {
        let payload = &self.bytes[self.header..];
        let encode = || match self.opcode {
            OpCode::Data(Data::Text) => [b"data: ", payload, b"\n\n"].concat().into(),
            OpCode::Data(_) => format!("event: frame\ndata: {}\n\n", BASE64_STANDARD.encode(payload)).into(),
            OpCode::Control(_) => Bytes::from_static(b"event: ping\ndata: \n\n"),
        };
        self.as_sse.get_or_init(encode).clone()
    }
}

impl From<Event> for EncodedMessage {
    fn from(event: Event) -> Self {
        Self::new(Lane::Events, Payload::Event(event))
    }
}
