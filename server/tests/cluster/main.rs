//! Several nodes of the real binary on a real PostgreSQL.
#![cfg(unix)]

mod faults;
mod harness;
mod routing;
mod writers;
