//! Several nodes of the real binary on a real PostgreSQL.
#![cfg(unix)]

mod database;
mod faults;
mod harness;
mod proxy;
mod routing;
mod space;
mod writers;
