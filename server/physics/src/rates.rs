//! Bounds on how fast a motion can vibrate or decay.

/// Bounds on a motion `x'' = -frequency² x - decay x'`.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Rates {
    pub frequency: f64,
    pub decay: f64,
}

impl Rates {
    /// The rates of a unit mass with this stiffness and damping.
    pub fn of([stiffness, damping]: [f64; 2]) -> Self {
        Self { frequency: stiffness.sqrt(), decay: damping }
    }

    /// Bounds that hold for each of two separate motions.
    pub fn max(self, other: Self) -> Self {
        Self { frequency: self.frequency.max(other.frequency), decay: self.decay.max(other.decay) }
    }

    /// Bounds for two forces that act on the same masses. Stiffnesses add, so frequencies add as squares.
    pub fn combined(self, other: Self) -> Self {
        Self { frequency: libm::hypot(self.frequency, other.frequency), decay: self.decay + other.decay }
    }

    /// No root of `λ² + decay λ + frequency²` is larger than this.
    pub fn fastest(self) -> f64 {
        self.frequency.max(self.decay)
    }
}
