//! The turn and shift that best take one set of points onto another.

pub type Place = [f64; 2];

#[derive(Debug, Clone, Copy)]
pub struct RigidMotion {
    /// It turns about this, and then takes it to `to`.
    from: Place,
    to: Place,
    sin: f64,
    cos: f64,
}

fn middles(pairs: &[(Place, Place)]) -> (Place, Place) {
    let mean = |value: &dyn Fn(&(Place, Place)) -> f64| pairs.iter().map(value).sum::<f64>() / pairs.len() as f64;
    ([0, 1].map(|axis| mean(&|(from, _)| from[axis])), [0, 1].map(|axis| mean(&|(_, to)| to[axis])))
}

impl RigidMotion {
    /// By least squares, from the first of each pair to the second. There must be a pair. One alone gives no turn.
    pub fn fit(pairs: &[(Place, Place)]) -> Self {
        let (from, to) = middles(pairs);
        let (mut dot, mut cross) = (0.0, 0.0);
        for (a, b) in pairs {
            let (a, b) = ([a[0] - from[0], a[1] - from[1]], [b[0] - to[0], b[1] - to[1]]);
            dot += a[0] * b[0] + a[1] * b[1];
            cross += a[0] * b[1] - a[1] * b[0];
        }
        let length = libm::hypot(dot, cross);
        let (sin, cos) = if length.is_normal() { (cross / length, dot / length) } else { (0.0, 1.0) };
        Self { from, to, sin, cos }
    }

    /// The same turn, with the shift that best fits `pairs`.
    pub fn through(self, pairs: &[(Place, Place)]) -> Self {
        let (from, to) = middles(pairs);
        Self { from, to, ..self }
    }

    /// It adds to `place` how far that goes, so that no motion at all leaves every bit as it was.
    pub fn apply(&self, [x, y]: Place) -> Place {
        let Self { from, to, sin, cos } = *self;
        let (dx, dy) = (x - from[0], y - from[1]);
        [x + (to[0] - from[0] + (cos - 1.0) * dx - sin * dy), y + (to[1] - from[1] + sin * dx + (cos - 1.0) * dy)]
    }
}
