//! The files that the project ships or tests against.

mod demos;
mod generated;
mod lessons;
mod samples;
