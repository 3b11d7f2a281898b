//! All that crosses a boundary in Springroom: the scene and its properties, commands, events, the frame codec and
//! the `.xsp` file. Nothing here does I/O.
//!
//! Later versions add variants and fields. So end a struct's pattern in `..`, and its literal in `..Default::default()`
//! where it has one. What is hidden from these pages is for Springroom's other crates, and may change.

mod annotation_commands;
mod answers;
mod class;
mod client_message;
mod command;
#[doc(hidden)]
pub mod compact;
mod drive;
mod event;
pub mod frame;
mod history;
pub mod http;
mod instruments;
#[doc(hidden)]
pub mod json;
mod lesson;
mod library;
mod limits;
mod member;
mod modes;
mod named_probes;
mod pages;
mod race;
mod refusal;
mod scene;
mod training;
#[cfg(feature = "typescript")]
#[doc(hidden)]
pub mod typescript;
pub mod xsp;

pub use annotation_commands::*;
pub use answers::*;
pub use class::*;
pub use client_message::*;
pub use command::*;
pub use drive::*;
pub use event::*;
pub use history::*;
pub use instruments::*;
pub use lesson::*;
pub use library::*;
pub use limits::*;
pub use member::*;
pub use modes::*;
pub use named_probes::*;
pub use pages::*;
pub use race::*;
pub use refusal::*;
pub use scene::*;
pub use training::*;

/// The version that a client names in its `hello`.
pub const PROTOCOL: u32 = 1;
