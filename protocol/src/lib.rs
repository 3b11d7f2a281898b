//! All that crosses a boundary in Springroom: the scene and its properties, commands, events, the frame codec and
//! the `.xsp` file. Nothing here does I/O.

mod class;
mod command;
mod event;
pub mod frame;
mod history;
pub mod http;
mod instruments;
pub mod json;
mod library;
mod limits;
mod member;
mod refusal;
mod scene;
pub mod typescript;
pub mod xsp;

pub use class::*;
pub use command::*;
pub use event::*;
pub use history::*;
pub use instruments::*;
pub use library::*;
pub use limits::*;
pub use member::*;
pub use refusal::*;
pub use scene::*;

/// The version that a client names in its `hello`.
pub const PROTOCOL: u32 = 1;
