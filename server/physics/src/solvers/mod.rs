//! Solvers advance positions and velocities. They know the forces only as a function.

pub mod cash_karp;
pub mod rk4;

use crate::bodies::{Phase, Vectors};

/// Writes the accelerations in a state.
pub trait Accelerate: FnMut(&Phase, &mut Vectors) {}

impl<F: FnMut(&Phase, &mut Vectors)> Accelerate for F {}
