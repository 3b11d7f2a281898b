//! The parts of the tests' library that the targets need, without the server.

#[path = "../../src/fuzz/mod.rs"]
pub mod fuzz;
#[path = "../../src/mirror.rs"]
mod mirror;
#[path = "../../src/scenes.rs"]
mod scenes;
#[path = "../../src/table.rs"]
mod table;

pub use mirror::Mirror;
pub use scenes::{PENDULUM, scene};
pub use table::{Guest, Table};
