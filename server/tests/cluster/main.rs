//! Several nodes of the real binary on a real PostgreSQL.
#![cfg(unix)]

mod answers;
mod database;
mod faults;
mod hand_outs;
mod harness;
mod pages;
mod proxy;
mod races;
mod routing;
mod space;
mod writers;
