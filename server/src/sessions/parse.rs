//! Parsing a client's messages.

use serde::Deserialize;
use springroom_protocol::json::unreadable;
use springroom_protocol::{ClientMessage, FullHello, Limits, Refusal};
use tokio_tungstenite::tungstenite::Utf8Bytes;

use crate::runtime::off_thread;

/// Longer messages are parsed off the I/O threads.
const LONGEST_INLINE: usize = 32 << 10;

/// A message that does not go on to the room.
pub struct Rejected {
    /// The command's sequence number, if that much could be read.
    pub seq: Option<u64>,
    pub refusal: Refusal,
}

pub async fn parse(text: Utf8Bytes, limits: Limits) -> Result<ClientMessage, Rejected> {
    #[derive(Deserialize)]
    struct Numbered {
        seq: u64,
    }
    let is_short = text.len() <= LONGEST_INLINE;
    let parse = move || {
        let parsed = if text.len() > limits.message_bytes {
            Err(limits.message_too_long())
        } else {
            ClientMessage::from_json(&text).map_err(|error| unreadable("the message is not understood", &error))
        };
        parsed
            .map_err(|refusal| Rejected { seq: serde_json::from_str(&text).ok().map(|Numbered { seq }| seq), refusal })
    };
    if is_short { parse() } else { off_thread(parse).await }
}

/// Reads a `hello` again, for the options that [`ClientMessage`] has no place for.
pub async fn parse_hello(text: Utf8Bytes) -> Result<FullHello, Refusal> {
    let is_short = text.len() <= LONGEST_INLINE;
    let parse = move || serde_json::from_str(&text).map_err(|error| unreadable("`compact` is not understood", &error));
    if is_short { parse() } else { off_thread(parse).await }
}
