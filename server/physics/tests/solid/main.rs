//! Solid contacts, held to the textbook. Lengths are in centimetres and times in seconds, and the step is the automatic
//! one unless a test says otherwise.

mod determinism;
mod friction;
mod handling;
mod hinges;
mod impacts;
mod keys;
mod random;
mod reports;
mod resting;
mod rods;
mod skins;
mod sleep;
mod support;
