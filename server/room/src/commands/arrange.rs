//! Moving, turning and relaxing what is there.

use std::collections::BTreeSet;

use springroom_protocol::{
    Code, DriveKey, Hinge, HingePatch, Id, Mass, MassPatch, Mirror, Move, Note, NotePatch, Point, Refusal, SkinPatch,
    SpringPatch, Target, Transform,
};

use super::Transaction;
use super::masses::as_shifted;
use crate::record::{Motion, motion_of};

/// The middle of the box around `masses`.
fn middle(masses: impl Iterator<Item = Motion> + Clone) -> Point {
    let [x, y] = [0, 1].map(|axis| {
        let values = || masses.clone().map(|motion| motion[axis]);
        values().reduce(f64::min).zip(values().reduce(f64::max)).map_or(0.0, |(low, high)| low.midpoint(high))
    });
    Point { x, y }
}

/// The middle of `masses` or, if there are none, of the corners of `notes`.
pub fn middle_of<'a>(
    masses: impl Iterator<Item = &'a Mass> + Clone,
    notes: impl Iterator<Item = &'a Note> + Clone,
) -> Point {
    if masses.clone().next().is_some() { middle(masses.map(motion_of)) } else { middle(notes.map(corner)) }
}

fn corner(note: &Note) -> Motion {
    [note.x, note.y, 0.0, 0.0, 0.0]
}

/// Exact at the right angles, so that four quarter turns leave a mass on its grid point.
fn sin_cos(degrees: f64) -> (f64, f64) {
    let (sin, cos) = libm::sincos(degrees.to_radians());
    if degrees % 90.0 == 0.0 { (sin.round(), cos.round()) } else { (sin, cos) }
}

fn rest_length(length: f64) -> SpringPatch {
    SpringPatch { rest_length: Some(length), ..SpringPatch::default() }
}

fn rest_area(area: f64) -> SkinPatch {
    SkinPatch { rest_area: Some(area), ..SkinPatch::default() }
}

impl Transaction<'_> {
    /// The masses and the notes that `targets` name. Nobody may be holding any of them.
    fn movables(&self, targets: &[Target]) -> Result<(Vec<&Mass>, Vec<&Note>), Refusal> {
        let (scene, ids) = (self.state().scene(), self.resolve_all(targets)?);
        let masses = ids.iter().filter(|&&id| scene.note(id).is_none()).map(|&id| self.unheld_mass(id));
        Ok((masses.collect::<Result<_, _>>()?, ids.iter().filter_map(|&id| scene.note(id)).collect()))
    }

    pub(super) fn shift(&mut self, by: &Move) -> Result<(), Refusal> {
        let moved = |mass: &Mass| MassPatch::position(Point { x: mass.x + by.dx, y: mass.y + by.dy });
        let moved_note = |note: &Note| NotePatch::position(Point { x: note.x + by.dx, y: note.y + by.dy });
        let (masses, notes) = self.movables(&by.ids)?;
        let edits = masses.into_iter().map(|mass| (mass.id, moved(mass))).collect();
        self.change(notes.into_iter().map(|note| (note.id, moved_note(note))).collect())?;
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
        let (masses, notes) = self.movables(&transform.ids)?;
        let start_of = |mass: &&Mass| self.state().start_of(mass);
        let (about, start_middle) =
            (middle_of(masses.iter().copied(), notes.iter().copied()), middle(masses.iter().map(start_of)));
        let edit = |mass: &&Mass| {
            let [x, y, vx, vy, _] = apply(about, motion_of(mass));
            (mass.id, MassPatch::motion([x, y, vx, vy], None))
        };
        let edits = masses.iter().map(edit).collect();

        let ids = masses.iter().map(|mass| mass.id).collect();
        let placed = |note: &Note| {
            let [x, y, ..] = apply(about, corner(note));
            (note.id, NotePatch::position(Point { x, y }))
        };
        self.change(notes.into_iter().map(placed).collect())?;
        self.transform_within(&ids, scale, transform.mirror.is_some())?;
        let is_design = self.is_design();
        self.set_masses(edits, |mass, _, start| is_design(mass).then(|| apply(start_middle, start)))
    }

    /// Scales and mirrors the rest shape of the objects that refer only to `masses`.
    fn transform_within(&mut self, masses: &BTreeSet<Id>, scale: f64, is_mirrored: bool) -> Result<(), Refusal> {
        if scale == 1.0 && !is_mirrored {
            return Ok(());
        }
        let scene = self.state().scene();
        let touching: BTreeSet<_> = masses.iter().flat_map(|&id| scene.dependents(id)).collect();
        let within = scene.objects_by_id(touching).filter(|object| object.references().all(|id| masses.contains(&id)));
        let within: Vec<_> = within.map(|object| object.id()).collect();

        let scaled = within.iter().copied().filter(|_| scale != 1.0);
        let springs = scaled.clone().filter_map(|id| Some((id, rest_length(scene.spring(id)?.rest_length * scale))));
        let skins = scaled.filter_map(|id| Some((id, rest_area(scene.skin(id)?.rest_area * scale * scale))));
        let is_sideways = |key| matches!(key, DriveKey::Left | DriveKey::Right);
        let steers = |hinge: &Hinge| is_sideways(hinge.forwards_key) && is_sideways(hinge.backwards_key);
        let mirrored = |hinge: &Hinge| HingePatch {
            rest_angle: Some(360.0 - hinge.rest_angle),
            motor_speed: Some(hinge.motor_speed.map(|speed| 0.0 - speed)),
            // A wheel still rolls the way that its keys point.
            forwards_key: steers(hinge).then_some(hinge.backwards_key),
            backwards_key: steers(hinge).then_some(hinge.forwards_key),
            ..HingePatch::winding(0.0 - hinge.winding)
        };
        let hinges = within.iter().filter(|_| is_mirrored).filter_map(|&id| Some((id, mirrored(scene.hinge(id)?))));
        [springs.collect(), skins.collect(), hinges.collect()].into_iter().try_for_each(|delta| self.change(delta))
    }

    pub(super) fn set_rest_length(&mut self, targets: &[Target]) -> Result<(), Refusal> {
        let scene = self.state().scene();
        let (mut springs, mut hinges, mut skins) = (Vec::new(), Vec::new(), Vec::new());
        for id in self.resolve_all(targets)? {
            if let Some(mut hinge) = scene.hinge(id).cloned() {
                scene.relax(&mut hinge)?;
                hinges.push((id, HingePatch { rest_angle: Some(hinge.rest_angle), ..HingePatch::winding(0.0) }));
            } else if let Some(mut skin) = scene.skin(id).cloned() {
                scene.relax(&mut skin)?;
                skins.push((id, rest_area(skin.rest_area)));
            } else {
                let spring = self.spring(id)?;
                springs.push((id, rest_length(self.mass(spring.a)?.distance(self.mass(spring.b)?))));
            }
        }
        let deltas = [springs.into_iter().collect(), hinges.into_iter().collect(), skins.into_iter().collect()];
        deltas.into_iter().try_for_each(|delta| self.change(delta))
    }
}
