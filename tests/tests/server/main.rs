//! The real server, over real sockets and a real database.

mod durability;
mod rest;
mod sockets;
mod store;
