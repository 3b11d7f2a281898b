//! A room's rules, on a virtual clock.

mod annotations;
mod commands;
mod controls;
mod design;
mod driving;
mod gait;
mod hands;
mod history;
mod instruments;
mod load_tests;
mod locks;
mod network;
mod older_engine;
mod pages;
mod parts;
mod racing;
mod reverts;
mod running;
mod secrets;
mod slow_clients;
mod solid;
mod storage;
mod tabs;
mod taking_back;
mod undo;
