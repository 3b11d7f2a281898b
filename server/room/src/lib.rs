//! A room's rules: members, roles, grabs, undo and the journal.
//!
//! Nothing here does I/O or reads a clock. A driver hands [`Room::turn`] the time and what has arrived, and gets back
//! one batch of what to send and what to store. So the same code runs behind real sockets and in simulated tests.
//!
//! This crate is a piece of the `springroom` server, and has no stable interface of its own.

mod audience;
mod baseline;
mod commands;
mod connections;
mod cursors;
mod directive;
mod fitting;
mod frames;
pub mod gait;
mod hand;
mod ids;
mod instruments;
mod io;
mod journal;
mod lesson;
mod load_test;
mod locks;
mod observer;
mod pace;
mod pages;
mod presence;
mod race;
mod receipts;
mod record;
mod replay;
mod rigid;
mod room;
mod scratch;
mod secrecy;
mod state;
mod stored;
mod structure;
mod undo;

pub use directive::Directive;
pub use io::*;
pub use load_test::{LoadTest, LoadTestResult};
pub use observer::{Observer, Summary};
pub use pages::{Bookmark, PageWork, Turn};
pub use race::{assemble_race, course_of, pick_machine, run_race};
pub use receipts::digest;
pub use record::Entry;
pub use replay::Replay;
pub use room::Room;
pub use scratch::{Scratch, leaves_of};
pub use secrecy::{PastRedaction, telling_templates};
pub use state::{Checkpoint, RebuildError};
pub use stored::{Commit, Moment, StoredRoom};
pub use undo::UndoEntry;
