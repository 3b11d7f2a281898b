//! A room's rules, on a virtual clock.

mod commands;
mod hands;
mod instruments;
mod history;
mod lanes;
mod locks;
mod network;
mod parts;
mod running;
mod storage;
mod undo;
