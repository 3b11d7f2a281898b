//! The real server, over real sockets and a real database.

mod classes;
mod durability;
mod fallback;
mod history;
mod library;
mod rest;
mod sockets;
mod store;
