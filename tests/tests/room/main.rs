//! A room's rules, on a virtual clock.

mod commands;
mod hands;
mod history;
mod instruments;
mod lanes;
mod locks;
mod network;
mod parts;
mod running;
mod storage;
mod undo;
