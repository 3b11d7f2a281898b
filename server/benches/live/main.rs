//! Benchmarks of the real server under load on loopback: `cargo bench --bench live -- NAME`. They print figures and
//! judge nothing. Processor time and memory are read from `/proc`, so they need Linux.

mod answers;
mod baselines;
mod capacity;
mod cursors;
mod fan_out;
mod frames;
mod joining;
mod large_room;
mod load;
mod process;
mod readers;
mod runs;
#[allow(dead_code, reason = "only the cloth and the net are used here")]
#[path = "../../physics/benches/support/scenes.rs"]
mod scenes;

use std::path::PathBuf;

use clap::{Parser, Subcommand};
use springroom_protocol::{Limits, Scene, xsp};

#[derive(Parser)]
struct Bench {
    #[command(subcommand)]
    kind: Kind,
    /// Cargo passes this
    #[arg(long, global = true, hide = true)]
    bench: bool,
}

#[derive(Subcommand)]
enum Kind {
    /// Bytes for each moving mass in a frame, in the given files or else in the gallery and a cloth
    Frames { files: Vec<PathBuf> },
    /// Server time for each frame that reaches a client, beside a bare send loop
    FanOut(fan_out::FanOut),
    /// Bytes to each member of a room in which everyone moves their cursor, beside passing on every change
    Cursors(cursors::Cursors),
    /// Pace, memory and the delay of edits with many rooms, and then beside an overloaded one
    Capacity(capacity::Capacity),
    /// The bytes and the time to join a large room and to follow a step, with the compact messages and without
    Joining(joining::Joining),
    /// Making, loading, editing and saving a room, at two sizes
    LargeRoom,
    /// Memory with thirty slow readers of one huge room, and how long another room waits meanwhile
    Readers(readers::Readers),
    /// The time for 30 and for 300 pupils to answer at once, on SQLite and on PostgreSQL
    Answers,
    /// Many variants of a walker in one request, beside their bare solver time
    Runs(runs::Runs),
}

fn read(path: &PathBuf) -> Scene {
    let bytes = std::fs::read(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    xsp::read(&bytes, &Limits::DEFAULT).unwrap_or_else(|error| panic!("{}: {error}", path.display())).scene
}

/// The scene in `file`, or else a cloth of 196 masses and 702 springs.
fn scene_for_rooms(file: Option<&PathBuf>) -> Scene {
    file.map_or_else(|| scenes::cloth(14), read)
}

// One thread, which leaves the rest of the machine to the server.
#[tokio::main(flavor = "current_thread")]
async fn main() {
    match Bench::parse().kind {
        Kind::Frames { files } => frames::report(&files),
        Kind::FanOut(fan_out) => fan_out.report().await,
        Kind::Cursors(cursors) => cursors.report().await,
        Kind::Capacity(capacity) => capacity.report().await,
        Kind::Joining(joining) => joining.report().await,
        Kind::LargeRoom => large_room::report().await,
        Kind::Readers(readers) => readers.report().await,
        Kind::Runs(runs) => runs.report().await,
        Kind::Answers => answers::report().await,
    }
}
