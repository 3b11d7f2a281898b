//! The real server, over real sockets and a real database.

mod addresses;
mod answers;
mod class_results;
mod classes;
mod clips;
mod durability;
mod expiry;
mod fallback;
mod fixtures;
mod formats;
mod hand_outs;
mod history;
mod keys;
mod large_rooms;
mod library;
mod library_lessons;
mod manual;
mod pages;
mod play;
mod races;
mod rest;
mod security;
mod sockets;
mod space;
mod store;
mod training;
