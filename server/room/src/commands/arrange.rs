//! Moving, turning and relaxing what is there.

use std::collections::BTreeSet;

use springroom_protocol::{Code, Mass, MassPatch, Mirror, Move, Point, Refusal, SpringPatch, Target, Transform};

use super::Transaction;
use super::masses::as_shifted;
use crate::record::{Motion, motion_of};

/// The middle of the box around `masses`.
pub fn middle(masses: impl Iterator<Item = Motion> + Clone) -> Point {
    let [x, y] = [0, 1].map(|axis| {
        let values = || masses.clone().map(|motion| motion[axis]);
        values().reduce(f64::min).zip(values().reduce(f64::max)).map_or(0.0, |(low, high)| low.midpoint(high))
    });
    Point { x, y }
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
    fn unheld_masses(&self, targets: &[Target]) -> Result<Vec<&Mass>, Refusal> {
        self.resolve_all(targets)?.into_iter().map(|id| self.unheld_mass(id)).collect()
    }

    pub(super) fn shift(&mut self, by: &Move) -> Result<(), Refusal> {
        let moved = |mass: &Mass| MassPatch::position(Point { x: mass.x + by.dx, y: mass.y + by.dy });
        let edits = self.unheld_masses(&by.ids)?.into_iter().map(|mass| (mass.id, moved(mass))).collect();
        let is_design = self.is_design();
        self.set_masses(edits, |mass, patch, start| as_shifted(mass, patch, start).filter(|_| is_design(mass)))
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

        let apply = |about: Point, [x, y, vx, vy, clock]: Motion| {
            let ((x, y), (vx, vy)) = (turn(x - about.x, y - about.y), turn(vx, vy));
            // Adding zero turns -0 into 0.
            [about.x + scale * x, about.y + scale * y, vx + 0.0, vy + 0.0, clock]
        };

        // The masses turn about their middle, and their start about its own.
        let masses = self.unheld_masses(&transform.ids)?;
        let start_of = |mass: &&Mass| self.state().start().get(&mass.id).copied().unwrap_or_else(|| motion_of(mass));
        let (about, start_middle) =
            (middle(masses.iter().map(|mass| motion_of(mass))), middle(masses.iter().map(start_of)));
        let edit = |mass: &&Mass| {
            let [x, y, vx, vy, _] = apply(about, motion_of(mass));
            (mass.id, MassPatch::motion([x, y, vx, vy], None))
        };
        let edits = masses.iter().map(edit).collect();

        let (scene, ids) = (self.state().scene(), masses.iter().map(|mass| mass.id).collect::<BTreeSet<_>>());
        let touching: BTreeSet<_> = ids.iter().filter(|_| scale != 1.0).flat_map(|&id| scene.springs_on(id)).collect();
        let within =
            touching.into_iter().filter_map(|id| scene.spring(id)).filter(|s| ids.contains(&s.a) && ids.contains(&s.b));
        self.change(within.map(|spring| (spring.id, rest_length(spring.rest_length * scale))).collect())?;
        let is_design = self.is_design();
        self.set_masses(edits, |mass, _, start| is_design(mass).then(|| apply(start_middle, start)))
    }

    pub(super) fn set_rest_length(&mut self, targets: &[Target]) -> Result<(), Refusal> {
        let relaxed = self.resolve_all(targets)?.into_iter().map(|id| {
            let spring = self.spring(id)?;
            Ok((id, rest_length(self.mass(spring.a)?.distance(self.mass(spring.b)?))))
        });
        self.change(relaxed.collect::<Result<_, Refusal>>()?)
    }
}
