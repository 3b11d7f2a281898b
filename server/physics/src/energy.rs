//! The energy accounts.

use std::iter::Sum;

/// Each is worked out on its own. What they leave unexplained is the solver's [error](Self::error).
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Energy {
    pub kinetic: f64,
    /// In links and soft walls.
    pub elastic: f64,
    /// In gravity and the other fields.
    pub potential: f64,
    /// Lost to damping, drag, bounces and snapped links since the accounts were opened.
    pub dissipated: f64,
    /// The work of dragging, throwing and editing since then.
    pub hands: f64,
    /// The work of drivers, muscles, kicks and one-way links since then.
    pub drivers: f64,
    /// What was stored when they were opened.
    pub initial: f64,
}

impl Energy {
    /// Kinetic, elastic and potential energy together.
    pub fn stored(&self) -> f64 {
        self.kinetic + self.elastic + self.potential
    }

    /// The energy that the solver has made from nothing, or lost if it is below zero.
    pub fn error(&self) -> f64 {
        self.stored() + self.dissipated - self.hands - self.drivers - self.initial
    }
}

/// Energy that has flowed, or the rates at which it flows.
#[derive(Debug, Clone, Copy, Default)]
pub struct Flows {
    pub dissipated: f64,
    pub hands: f64,
    pub drivers: f64,
}

impl Flows {
    /// Adds what flows at `rates` in the time `h`.
    pub fn add(&mut self, rates: Self, h: f64) {
        self.dissipated += rates.dissipated * h;
        self.hands += rates.hands * h;
        self.drivers += rates.drivers * h;
    }
}

impl Sum for Flows {
    fn sum<I: Iterator<Item = Self>>(flows: I) -> Self {
        let mut total = Self::default();
        for each in flows {
            total.add(each, 1.0);
        }
        total
    }
}
