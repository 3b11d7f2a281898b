//! The tests that need the crate's insides. Those of its public behaviour are in `tests/`.

#[path = "../../tests/physics/cases.rs"]
mod cases;
mod coverage;
