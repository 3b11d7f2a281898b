//! Several nodes of the real binary on a real PostgreSQL.
#![cfg(unix)]

mod district;
mod faults;
mod together;
mod writers;
