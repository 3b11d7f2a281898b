//! Moves the apparatus to fit a control's new value, so that a longer pendulum or a steeper ramp starts at rest.
//!
//! | the control sets | what moves |
//! |---|---|
//! | a rod's, stick's or rope's `rest_length` | its free end along it, with what hangs from that |
//! | a hinge's `rest_angle` | one arm about the pivot, with what hangs from that |
//! | a nail's `x` or `y` | what hangs from the nail by links that do not stretch |
//!
//! Whatever rests on a solid link that moves is carried along.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};

use springroom_protocol::{Control, Hinge, Id, LinkKind, Mass, Scene, Spring, Value};

use crate::rigid::{Place, RigidMotion};
use crate::structure::Structure;

/// The new place of each mass that moves.
pub type Moves = BTreeMap<Id, Place>;

/// The most objects that one fitting looks at. Beyond that nothing is moved, and the physics has to settle it.
const MOST_WORK: usize = 200_000;
/// A rope is taut within this share of its rest length.
const TAUT: f64 = 0.01;
/// A mass rests on a link if the gap between them is at most this share of their radii together.
const RESTING: f64 = 0.1;

/// The moves that go with giving `control` this `value`, while the masses are at `place`. The control's own masses are
/// not among them. During a run, rather than at its start, a hinge's free arm is left to turn by itself. It also
/// returns how many objects it looked at.
pub fn moves(
    scene: &Scene,
    control: &Control,
    value: &Value,
    place: &dyn Fn(&Mass) -> Place,
    is_start: bool,
) -> (Moves, usize) {
    let &Value::Number(value) = value else { return (Moves::new(), 0) };
    let mut fitting = Fitting { scene, place, moves: Moves::new(), work: Cell::new(0) };
    let property = control.property.as_str();
    match property {
        "rest_length" => {
            control.springs.iter().filter_map(|&id| scene.spring(id)).for_each(|it| fitting.lengthen(it, value))
        }
        "rest_angle" => {
            control.hinges.iter().filter_map(|&id| scene.hinge(id)).for_each(|it| fitting.turn(it, value, is_start))
        }
        "x" | "y" => fitting.shift_nails(&control.masses, usize::from(property == "y"), value),
        _ => {}
    }
    fitting.carry_riders();
    if fitting.work.get() > MOST_WORK {
        fitting.moves.clear();
    }
    control.masses.iter().for_each(|id| _ = fitting.moves.remove(id));
    (fitting.moves, fitting.work.get())
}

fn keeps_its_length(link: &Spring) -> bool {
    matches!(link.parts.kind, LinkKind::Rod | LinkKind::Stick | LinkKind::Rope) && !link.parts.broken
}

/// The distance from `point` to the segment between `a` and `b`.
fn distance_to_segment([x, y]: Place, a: Place, b: Place) -> f64 {
    let ([dx, dy], [x, y]) = ([b[0] - a[0], b[1] - a[1]], [x - a[0], y - a[1]]);
    let share = ((x * dx + y * dy) / (dx * dx + dy * dy)).clamp(0.0, 1.0);
    libm::hypot(x - share * dx, y - share * dy)
}

struct Fitting<'a> {
    scene: &'a Scene,
    place: &'a dyn Fn(&Mass) -> Place,
    moves: Moves,
    work: Cell<usize>,
}

impl Fitting<'_> {
    fn mass(&self, id: Id) -> &Mass {
        self.scene.mass(id).expect("objects refer to the scene's masses")
    }

    /// Where a mass is after the moves so far.
    fn at(&self, id: Id) -> Place {
        self.moves.get(&id).copied().unwrap_or_else(|| (self.place)(self.mass(id)))
    }

    fn is_anchored(&self, id: Id) -> bool {
        self.mass(id).is_anchored()
    }

    /// Counts a unit of work, and returns whether that is still within the limit.
    fn may_go_on(&self) -> bool {
        self.work.set(self.work.get() + 1);
        self.work.get() <= MOST_WORK
    }

    fn apply(&mut self, masses: BTreeSet<Id>, motion: impl Fn(Place) -> Place) {
        for id in masses {
            self.moves.insert(id, motion(self.at(id)));
        }
    }

    /// `end` and the free masses that hang together with it, other than through the object `cut` or the masses `held`.
    /// With `rigidly`, only links that keep their length count.
    fn piece(&self, end: Id, cut: Option<Id>, held: &[Id], rigidly: bool) -> Structure {
        let joins = |id| {
            self.scene.spring(id).map_or(!rigidly, |it| if rigidly { keeps_its_length(it) } else { !it.parts.broken })
        };
        let follows = |id| self.may_go_on() && Some(id) != cut && joins(id);
        let takes = |id| self.may_go_on() && !held.contains(&id) && (id == end || !self.is_anchored(id));
        Structure::around(self.scene, [end], follows, takes)
    }

    /// What can move with `end` without straining anything, if need be leaving springs to stretch. It may be tied to a `pivot`.
    fn hanging(&self, end: Id, cut: Id, held: &[Id], pivot: Option<Id>) -> Option<BTreeSet<Id>> {
        let mut pieces = [false, true].into_iter().map(|rigidly| self.piece(end, Some(cut), held, rigidly));
        pieces.find(|piece| piece.border.iter().all(|&id| Some(id) == pivot)).map(|piece| piece.masses)
    }

    fn lengthen(&mut self, link: &Spring, length: f64) {
        let mut ends = [(link.b, link.a), (link.a, link.b)].into_iter().filter(|&(end, _)| !self.is_anchored(end));
        if !keeps_its_length(link) || link.a == link.b {
            return;
        }
        let Some((end, other, piece)) =
            ends.find_map(|(end, other)| Some((end, other, self.hanging(end, link.id, &[other], None)?)))
        else {
            return;
        };
        let ([x, y], from) = (self.at(end), self.at(other));
        let distance = libm::hypot(x - from[0], y - from[1]);
        if link.parts.kind == LinkKind::Rope && distance < (1.0 - TAUT) * link.rest_length && distance <= length {
            return;
        }
        let along = if distance > 0.0 { [(x - from[0]) / distance, (y - from[1]) / distance] } else { [0.0, -1.0] };
        self.apply(piece, |place| [0, 1].map(|axis| place[axis] + along[axis] * (length - distance)));
    }

    /// Turns arm `b`, or `a` if only that is free. An arm that ends on a nail turns too, which is how a ramp tilts.
    fn turn(&mut self, hinge: &Hinge, degrees: f64, is_start: bool) {
        let is_reversed = self.is_anchored(hinge.b) && !self.is_anchored(hinge.a);
        let (arm, other, sign) = if is_reversed { (hinge.a, hinge.b, -1.0) } else { (hinge.b, hinge.a, 1.0) };
        if !is_start && !self.is_anchored(arm) {
            return;
        }
        let piece = self.hanging(arm, hinge.id, &[hinge.pivot, other], Some(hinge.pivot));
        let Some(piece) = piece.or_else(|| self.is_anchored(arm).then(|| BTreeSet::from([arm]))) else { return };
        let pivot = self.at(hinge.pivot);
        let bearing = |id| libm::atan2(self.at(id)[1] - pivot[1], self.at(id)[0] - pivot[0]);
        let (sin, cos) = libm::sincos(sign * (degrees.to_radians() - (bearing(hinge.b) - bearing(hinge.a))));
        self.apply(piece, |[x, y]| {
            let (x, y) = (x - pivot[0], y - pivot[1]);
            [pivot[0] + x * cos - y * sin, pivot[1] + x * sin + y * cos]
        });
    }

    fn shift_nails(&mut self, masses: &[Id], axis: usize, to: f64) {
        let nails: BTreeSet<_> = masses.iter().copied().filter(|&id| self.is_anchored(id)).collect();
        for &nail in &nails {
            let Structure { masses: mut piece, border } = self.piece(nail, None, &[], true);
            // What hangs from several of the nails moves with the first.
            piece.retain(|id| *id == nail || (border.is_subset(&nails) && !self.moves.contains_key(id)));
            let by = to - self.at(nail)[axis];
            self.apply(piece, |mut place| {
                place[axis] += by;
                place
            });
        }
    }

    fn carry_riders(&mut self) {
        if !self.scene.settings().is_solid() || self.moves.is_empty() {
            return;
        }
        let has_moved = |link: &&Spring| self.moves.contains_key(&link.a) || self.moves.contains_key(&link.b);
        let solid = self
            .scene
            .springs_with_parts()
            .take_while(|_| self.may_go_on())
            .filter(|link| link.parts.solid && !link.parts.broken);
        let (scene, links) = (self.scene, solid.filter(has_moved).collect::<Vec<_>>());
        for link in links {
            let [a, b] = [link.a, link.b].map(|end| ((self.place)(self.mass(end)), self.at(end)));
            let motion = RigidMotion::fit(&[a, b]);
            for mass in scene.masses() {
                if !self.may_go_on() {
                    return;
                }
                let reach = (mass.radius() + link.parts.thickness / 2.0) * (1.0 + RESTING);
                let is_loose = !mass.is_anchored() && !self.moves.contains_key(&mass.id);
                if is_loose && distance_to_segment(self.at(mass.id), a.0, b.0) <= reach {
                    let mut rider = self.piece(mass.id, None, &[], false).masses;
                    // The link's own ends, and what is built onto them, do not ride on it.
                    if !rider.contains(&link.a) && !rider.contains(&link.b) {
                        rider.retain(|id| !self.moves.contains_key(id));
                        self.apply(rider, |place| motion.apply(place));
                    }
                }
            }
        }
    }
}
