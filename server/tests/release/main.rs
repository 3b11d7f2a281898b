//! Holds the binary to what each release in `tests/releases/` did. The README there describes the recordings.

mod command_line;
mod connection;
mod data_folder;
mod matching;
mod openapi;
mod release;
mod replay;
mod schema;
mod server;
mod sockets;
