//! A real room on a virtual clock, clients that mirror it, and random commands. None of it needs the server.

mod fuzz;
mod generator;
mod harness;
mod mirror;
mod races;
mod scenes;
mod walkers;

pub use fuzz::fuzz_commands;
pub use generator::{Generator, Numbers};
pub use harness::{Harness, TestClient};
pub use mirror::Mirror;
pub use races::{TRACK, cart};
pub use scenes::{CART, LAB, PENDULUM, net, scene};
pub use walkers::{NEW_ROOM, first_walker, quick_walker, walk};
