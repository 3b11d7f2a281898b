//! A client's connection to a room, over a WebSocket or server-sent events. It knows no event's shape.

use base64::prelude::{BASE64_STANDARD, Engine};
use futures_util::{SinkExt, StreamExt};
use serde_json::{Value, json};
use springroom_protocol::frame::Decoder;
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream};

use crate::server::Server;

/// The `type`s under which what is not a JSON event comes, so that all can be compared alike. No event has them.
pub const BINARY_FRAME: &str = "(binary frame)";
pub const SECRET: &str = "(secret)";
pub const CLOSED: &str = "(closed)";

enum Transport {
    WebSocket(Box<WebSocketStream<MaybeTlsStream<TcpStream>>>),
    /// With the bytes that do not make a whole event yet.
    EventStream(Box<reqwest::Response>, Vec<u8>),
}

pub struct Connection {
    transport: Transport,
    decoder: Decoder,
}

/// Feeds `frame` to `decoder`, and gives what that then holds.
pub fn decode(decoder: &mut Decoder, frame: &[u8]) -> Result<Value, String> {
    decoder.read(frame).map_err(|error| format!("a frame cannot be decoded: {error}"))?;
    Ok(json!({"type": BINARY_FRAME, "time": decoder.time(), "positions": decoder.positions().collect::<Vec<_>>()}))
}

impl Connection {
    pub async fn web_socket(server: &Server, path: &str) -> Result<Self, String> {
        let connecting = tokio_tungstenite::connect_async_with_config(format!("ws://{}{path}", server.api), None, true);
        let (socket, _) = connecting.await.map_err(|error| error.to_string())?;
        Ok(Self { transport: Transport::WebSocket(socket.into()), decoder: Decoder::default() })
    }

    pub async fn event_stream(server: &Server, path: &str, hello: String) -> Result<Self, String> {
        let response = server.request("POST", path).body(hello).send().await;
        let response = response.and_then(|response| response.error_for_status()).map_err(|error| error.to_string())?;
        if response.headers().get("Content-Type").is_none_or(|kind| kind != "text/event-stream") {
            return Err("the answer is not text/event-stream".into());
        }
        Ok(Self { transport: Transport::EventStream(response.into(), Vec::new()), decoder: Decoder::default() })
    }

    pub async fn send(&mut self, text: String) -> Result<(), String> {
        let Transport::WebSocket(socket) = &mut self.transport else { panic!("an event stream goes only one way") };
        socket.send(Message::text(text)).await.map_err(|error| error.to_string())
    }

    /// The next event.
    pub async fn receive(&mut self) -> Result<Value, String> {
        let parse = |text: &str| serde_json::from_str(text).map_err(|error| format!("{error}: {text}"));
        loop {
            match &mut self.transport {
                Transport::WebSocket(socket) => match socket.next().await {
                    Some(Ok(Message::Text(text))) => return parse(&text),
                    Some(Ok(Message::Binary(frame))) => return decode(&mut self.decoder, &frame),
                    Some(Ok(_)) => {}
                    Some(Err(_)) | None => return Ok(json!({"type": CLOSED})),
                },
                Transport::EventStream(response, buffer) => {
                    let Some(end) = buffer.windows(2).position(|pair| pair == b"\n\n") else {
                        match response.chunk().await {
                            Ok(Some(chunk)) => buffer.extend(chunk),
                            Ok(None) | Err(_) => return Ok(json!({"type": CLOSED})),
                        }
                        continue;
                    };
                    let block = String::from_utf8(buffer.drain(..end + 2).collect()).unwrap();
                    let field = |prefix| block.lines().find_map(|line| line.strip_prefix(prefix));
                    match (field("event: "), field("data: ")) {
                        (None, Some(text)) => return parse(text),
                        (Some("line"), Some(secret)) => return Ok(json!({"type": SECRET, "secret": secret})),
                        (Some("frame"), Some(frame)) => {
                            let frame = BASE64_STANDARD.decode(frame).map_err(|error| error.to_string())?;
                            return decode(&mut self.decoder, &frame);
                        }
                        _ => {}
                    }
                }
            }
        }
    }
}
