//! What the targets run, without the server.

#[path = "../../src/fuzz.rs"]
mod reader;

pub use reader::fuzz_reader;
pub use springroom_room_testing::fuzz_commands;
