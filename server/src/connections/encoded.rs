//! A message for clients, encoded once however many get it.

use std::io::{self, Write};
use std::sync::{Arc, OnceLock};

use axum::body::Bytes;
use base64::prelude::{BASE64_STANDARD, Engine};
use springroom_protocol::{Event, Refusal, compact};
use springroom_room::{Lane, Payload};
use tokio_tungstenite::tungstenite::protocol::frame::FrameHeader;
use tokio_tungstenite::tungstenite::protocol::frame::coding::{Control, Data, OpCode};

use crate::formats::censored;
use crate::runtime::spool::{CHUNK, LongAnswer, Spool, Spooled};

/// An encoded message: a whole WebSocket frame.
#[derive(Debug, Clone)]
pub struct EncodedMessage {
    pub(super) bytes: Bytes,
    /// The text of a long message, whose `bytes` are only its header.
    long: Option<Arc<LongAnswer>>,
    /// All of a compact event that goes in several pieces. `bytes` are the first of those.
    in_pieces: Option<Spooled>,
    header: usize,
    opcode: OpCode,
    as_sse: OnceLock<Bytes>,
    /// Whether it answers a command.
    pub(super) is_answer: bool,
    pub(super) lane: Lane,
}

/// The part of a long message that one client has not been sent, and that is read from the spool as it takes it.
pub(super) struct Rest {
    pub length: usize,
    pub chunks: Box<dyn Iterator<Item = io::Result<Bytes>> + Send>,
}

/// Writes the JSON of a payload that is not binary.
fn write_text(out: &mut impl Write, payload: &Payload) -> io::Result<()> {
    match payload {
        Payload::Event(event) => Ok(serde_json::to_writer(out, event)?),
        Payload::Censored(event) => censored::write(out, event),
        Payload::Close(refusal) => Ok(serde_json::to_writer(out, &Event::error(None, refusal.clone()))?),
        Payload::Text(text) => out.write_all(text.as_bytes()),
        Payload::Frame(_) | Payload::Binary(..) | Payload::Compact(_) => unreachable!("it is not text"),
    }
}

fn is_answer(event: &Event) -> bool {
    matches!(event, Event::Ack { .. } | Event::Error { seq: Some(_), .. })
}

impl EncodedMessage {
    /// Refuses only a long message that the spool has no space for.
    pub fn new(lane: Lane, payload: &Payload, spool: &Spool) -> Result<Self, Refusal> {
        match payload {
            Payload::Frame(frame) => return Ok(Self::framed(OpCode::Data(Data::Binary), frame, None, lane)),
            Payload::Binary(kind, bytes) => return Ok(Self::of_kind(*kind, bytes, lane)),
            Payload::Compact(event) if event.len() <= CHUNK => return Ok(Self::of_kind(compact::EVENT, event, lane)),
            Payload::Compact(event) => {
                let first = Self::of_kind(compact::EVENT_PIECE, &event[..CHUNK], lane);
                return Ok(Self { in_pieces: Some(spool.keep_shared(event)?), ..first });
            }
            _ => {}
        }
        let message = match spool.keep_message(|sink| write_text(sink, payload))? {
            Spooled::Short(text) => Self::framed(OpCode::Data(Data::Text), &text, None, lane),
            Spooled::Long(text) => Self::framed(OpCode::Data(Data::Text), &[], Some(text), lane),
        };
        let is_answer = matches!(payload, Payload::Event(event) | Payload::Censored(event) if is_answer(event));
        Ok(Self { is_answer, ..message })
    }

    pub fn ping() -> Self {
        Self::framed(OpCode::Control(Control::Ping), &[], None, Lane::Events)
    }

    fn of_kind(kind: u8, bytes: &[u8], lane: Lane) -> Self {
        Self::framed(OpCode::Data(Data::Binary), &[&[kind], bytes].concat(), None, lane)
    }

    fn framed(opcode: OpCode, payload: &[u8], long: Option<Arc<LongAnswer>>, lane: Lane) -> Self {
        let header = FrameHeader { opcode, ..FrameHeader::default() };
        let length = long.as_ref().map_or(payload.len() as u64, |long| long.length());
        let mut bytes = Vec::with_capacity(header.len(length) + payload.len());
        header.format(length, &mut bytes).expect("a vector takes any bytes");
        bytes.extend_from_slice(payload);
        Self {
            bytes: bytes.into(),
            long,
            in_pieces: None,
            header: header.len(length),
            opcode,
            as_sse: OnceLock::new(),
            is_answer: false,
            lane,
        }
    }

    pub(super) fn has_rest(&self) -> bool {
        self.long.is_some() || self.in_pieces.is_some()
    }

    /// What follows the first bytes of a long message, on a WebSocket or else on an event stream.
    pub(super) fn rest(&self, on_socket: bool) -> Option<Rest> {
        if let Some(event) = &self.in_pieces {
            return Some(self.later_pieces(event.clone(), on_socket));
        }
        let long = self.long.clone()?;
        let end = (!on_socket).then_some(Bytes::from_static(b"\n\n"));
        let length = long.length() as usize + end.as_ref().map_or(0, Bytes::len);
        Some(Rest { length, chunks: Box::new(long.chunks().chain(end.map(Ok))) })
    }

    /// A browser tells a page nothing of a message until it has all of it. With each chunk as a message of its own, the
    /// page can tell a slow connection from a dead one.
    fn later_pieces(&self, event: Spooled, on_socket: bool) -> Rest {
        let as_sent = move |piece: &Self| if on_socket { piece.bytes.clone() } else { piece.as_sse() };
        let (last, lane) = ((event.length() - 1) / CHUNK, self.lane);
        let piece = move |index, chunk: &[u8]| {
            as_sent(&Self::of_kind(if index == last { compact::EVENT } else { compact::EVENT_PIECE }, chunk, lane))
        };
        let length = (last - 1) * as_sent(self).len() + piece(last, &vec![0; event.length() - last * CHUNK]).len();
        let chunks = event.chunks().enumerate().skip(1).map(move |(index, chunk)| Ok(piece(index, &chunk?)));
        Rest { length, chunks: Box::new(chunks) }
    }

    /// The same message as a server-sent event, encoded on first use.
    pub(super) fn as_sse(&self) -> Bytes {
        let payload = &self.bytes[self.header..];
        let encode = || match self.opcode {
            OpCode::Data(Data::Text) if self.long.is_some() => Bytes::from_static(b"data: "),
            OpCode::Data(Data::Text) => [b"data: ", payload, b"\n\n"].concat().into(),
            OpCode::Data(_) => format!("event: frame\ndata: {}\n\n", BASE64_STANDARD.encode(payload)).into(),
            OpCode::Control(_) => Bytes::from_static(b"event: ping\ndata: \n\n"),
        };
        self.as_sse.get_or_init(encode).clone()
    }
}

impl From<Event> for EncodedMessage {
    fn from(event: Event) -> Self {
        let text = serde_json::to_vec(&event).expect("an event is plain JSON");
        Self { is_answer: is_answer(&event), ..Self::framed(OpCode::Data(Data::Text), &text, None, Lane::Events) }
    }
}
