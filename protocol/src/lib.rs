//! All that crosses a boundary in Springroom: the scene and its properties, commands, events, the frame codec and
//! the `.xsp` file. Nothing here does I/O.

mod command;
mod event;
pub mod frame;
pub mod http;
mod instruments;
mod limits;
mod member;
mod refusal;
mod scene;
pub mod typescript;
pub mod xsp;

pub use command::*;
pub use event::*;
pub use instruments::*;
pub use limits::*;
pub use member::*;
pub use refusal::*;
pub use scene::*;

/// The version that a client names in its `hello`.
pub const PROTOCOL: u32 = 1;
