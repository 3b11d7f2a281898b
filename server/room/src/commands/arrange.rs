//! Moving, turning and relaxing what is there.

use std::collections::BTreeSet;

use springroom_protocol::{Code, Mass, MassPatch, Mirror, Move, Point, Refusal, SpringPatch, Target, Transform};

use super::Transaction;

/// The middle of the box around `masses`.
pub fn middle<'a>(masses: impl Iterator<Item = &'a Mass> + Clone) -> Point {
    let centre = |of: fn(&Mass) -> f64| {
        let values = || masses.clone().map(of);
        values().reduce(f64::min).zip(values().reduce(f64::max)).map_or(0.0, |(low, high)| low.midpoint(high))
    };
    Point { x: centre(|mass| mass.x), y: centre(|mass| mass.y) }
}

/// Exact at the right angles, so that four quarter turns leave a mass on its grid point.
fn sin_cos(degrees: f64) -> (f64, f64) {
    let (sin, cos) = libm::sincos(degrees.to_radians());
    if degrees % 90.0 == 0.0 { (sin.round(), cos.round()) } else { (sin, cos) }
}

fn rest_length(length: f64) -> SpringPatch {
    SpringPatch { rest_length: Some(length), ..SpringPatch::default() }
}

impl Transaction<'_> {
    fn loose_masses(&self, targets: &[Target]) -> Result<Vec<&Mass>, Refusal> {
        self.resolve_all(targets)?.into_iter().map(|id| self.loose_mass(id)).collect()
    }

    pub(super) fn shift(&mut self, by: &Move) -> Result<(), Refusal> {
        let moved = |mass: &Mass| MassPatch::position(Point { x: mass.x + by.dx, y: mass.y + by.dy });
        let edits = self.loose_masses(&by.ids)?.into_iter().map(|mass| (mass.id, moved(mass))).collect();
        self.set_masses(edits, |_| true)
    }

    pub(super) fn transform(&mut self, transform: &Transform) -> Result<(), Refusal> {
        let scale = transform.scale.unwrap_or(1.0);
        if scale <= 0.0 {
            return Err(Code::BadValue.because(format!("scale must be a number above 0, not {scale}")));
        }
        let flip = |mirror| if transform.mirror == Some(mirror) { -1.0 } else { 1.0 };
        let (sin, cos) = sin_cos(transform.rotate.unwrap_or(0.0));
        let turn = |x: f64, y: f64| {
            let (x, y) = (x * flip(Mirror::Horizontal), y * flip(Mirror::Vertical));
            (x * cos - y * sin, x * sin + y * cos)
        };

        let masses = self.loose_masses(&transform.ids)?;
        let about = middle(masses.iter().copied());
        let edit = |mass: &&Mass| {
            let ((x, y), (vx, vy)) = (turn(mass.x - about.x, mass.y - about.y), turn(mass.vx, mass.vy));
            let moved = MassPatch::position(Point { x: about.x + scale * x, y: about.y + scale * y });
            // Adding zero turns -0 into 0.
            (mass.id, MassPatch { vx: Some(vx + 0.0), vy: Some(vy + 0.0), ..moved })
        };
        let edits = masses.iter().map(edit).collect();

        let (scene, ids) = (self.state().scene(), masses.iter().map(|mass| mass.id).collect::<BTreeSet<_>>());
        let touching: BTreeSet<_> = ids.iter().filter(|_| scale != 1.0).flat_map(|&id| scene.springs_on(id)).collect();
        let within =
            touching.into_iter().filter_map(|id| scene.spring(id)).filter(|s| ids.contains(&s.a) && ids.contains(&s.b));
        self.change(within.map(|spring| (spring.id, rest_length(spring.rest_length * scale))).collect())?;
        self.set_masses(edits, |_| true)
    }

    pub(super) fn set_rest_length(&mut self, targets: &[Target]) -> Result<(), Refusal> {
        let relaxed = self.resolve_all(targets)?.into_iter().map(|id| {
            let spring = self.spring(id)?;
            Ok((id, rest_length(self.mass(spring.a)?.distance(self.mass(spring.b)?))))
        });
        self.change(relaxed.collect::<Result<_, Refusal>>()?)
    }
}
