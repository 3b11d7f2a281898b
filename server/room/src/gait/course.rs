//! Running a copy of one creature on its scene's ground, to see how far it goes.

use std::collections::BTreeSet;

use springroom_physics::{Progress, Simulation};
use springroom_protocol::{Delta, Id, Mass, Objects, Scene, Settings};

use super::fit::as_known;

/// How long [`heading`] watches a machine, in natural times, and the most work that it spends on that.
const HEADING_TIME: f64 = 16.0;
const HEADING_WORK: u64 = 8_000_000;

/// A creature with nothing but the ground around it, and no side walls to end its walk.
pub struct Course {
    pub scene: Scene,
    masses: BTreeSet<Id>,
}

impl Course {
    /// The ground is whatever is anchored, and the structures with a solid link that hang from that, such as a bridge.
    pub fn on_ground(scene: &Scene, masses: BTreeSet<Id>) -> Self {
        let is_anchored = |id| scene.mass(id).is_some_and(Mass::is_anchored);
        let mut kept: BTreeSet<Id> = scene.masses().filter(|mass| mass.is_anchored()).map(|mass| mass.id).collect();
        let mut seen = masses.clone();
        for link in scene.springs_with_parts().filter(|link| link.parts.solid) {
            if !seen.contains(&link.a) && !seen.contains(&link.b) {
                let structure = scene.creature_of([link.a, link.b]);
                let is_tied = scene.springs_of(&structure).any(|link| is_anchored(link.a) || is_anchored(link.b));
                kept.extend(structure.iter().filter(|_| is_tied));
                seen.extend(structure);
            }
        }
        kept.extend(&masses);
        Self::new(scene.settings().clone(), objects_among(scene, &kept), masses)
    }

    /// The creature alone, standing on the floor.
    fn on_floor(scene: &Scene, masses: BTreeSet<Id>) -> Self {
        let mut objects = objects_among(scene, &masses);
        let gap = objects.masses.iter().map(|mass| mass.y - mass.radius()).fold(f64::MAX, f64::min);
        for mass in &mut objects.masses {
            (mass.y, mass.vx, mass.vy) = ((mass.y - gap).clamp(0.0, f64::MAX), 0.0, 0.0);
        }
        Self::new(Settings { wall_bottom: true, wall_top: false, ..as_known(scene.settings()) }, objects, masses)
    }

    fn new(settings: Settings, objects: Objects, masses: BTreeSet<Id>) -> Self {
        let centre = settings.centre.filter(|&id| objects.masses.iter().any(|mass| mass.id == id));
        let settings = Settings { wall_left: false, wall_right: false, food_mode: false, centre, ..settings };
        let scene =
            Scene::with_objects(settings, objects).expect("they come from a scene, with all that they refer to");
        Self { scene, masses }
    }

    /// Whether it has more to walk on than the floor.
    pub fn has_ground(&self) -> bool {
        self.scene.springs_with_parts().any(|link| link.parts.solid && !self.masses.contains(&link.a))
    }

    /// The larger of its width and its height.
    pub fn size(&self) -> f64 {
        let extent = |place: fn(&Mass) -> f64| {
            let places = self.masses.iter().filter_map(|&id| self.scene.mass(id)).map(place);
            places.clone().fold(f64::MIN, f64::max) - places.fold(f64::MAX, f64::min)
        };
        extent(|mass| mass.x).max(extent(|mass| mass.y))
    }

    /// `√(size / g)`, about the time that the creature takes to topple. It does not depend on a hidden gravity.
    pub fn natural_time(&self) -> Option<f64> {
        let settings = as_known(self.scene.settings());
        Some((self.size() / settings.gravity_strength.abs()).sqrt()).filter(|time| settings.gravity && time.is_normal())
    }

    /// The creature's centre of mass, as the course or a copy of it has that.
    pub fn centre_in(&self, scene: &Scene) -> [f64; 2] {
        let masses = self.masses.iter().filter_map(|&id| scene.mass(id));
        let total: f64 = masses.clone().map(|mass| mass.mass).sum();
        masses.fold([0.0; 2], |[x, y], mass| [x + mass.x * (mass.mass / total), y + mass.y * (mass.mass / total)])
    }

    /// A copy that is ready to run.
    pub fn start(&self, most_work: u64) -> Run<'_> {
        let simulation = Simulation::new(self.scene.clone());
        Run { course: self, simulation, work: self.scene.size() as u64, most_work }
    }
}

/// `masses`, and the links, hinges and skins that refer to no others.
fn objects_among(scene: &Scene, masses: &BTreeSet<Id>) -> Objects {
    let ids: BTreeSet<Id> = masses.iter().flat_map(|&mass| scene.joins_on(mass).chain([mass])).collect();
    scene.objects_by_id(ids).filter(|object| object.references().all(|id| masses.contains(&id))).collect()
}

/// Why a run cannot go on.
#[derive(Debug, PartialEq)]
pub enum Halt {
    /// It blew up, or one of the creature's links snapped.
    Broke,
    /// It has left the world through the bottom.
    Fell,
    TooMuchWork,
}

#[derive(Clone)]
pub struct Run<'a> {
    course: &'a Course,
    simulation: Simulation,
    /// What it has cost so far, as [`Progress::cost`] counts.
    pub work: u64,
    most_work: u64,
}

impl Run<'_> {
    pub fn scene(&self) -> &Scene {
        self.simulation.scene()
    }

    pub fn edit(&mut self, delta: &Delta) -> Result<(), Halt> {
        self.simulation.apply_delta(delta).map(drop).map_err(|_| Halt::Broke)
    }

    /// Runs for `time`, and returns how far the creature went to the right. It takes whole steps, as a room does.
    pub fn go(&mut self, time: f64) -> Result<f64, Halt> {
        let [from, _] = self.course.centre_in(self.scene());
        let (spare, mut spent) = (self.most_work.saturating_sub(self.work), 0);
        self.simulation.set_auto_stepping(true);
        let outcome = self.simulation.run_while(f64::INFINITY, |so_far: &Progress| {
            spent = so_far.cost();
            so_far.time < time && spent <= spare
        });
        self.work += spent;
        let [x, y] = self.course.centre_in(self.scene());
        let has_snapped = |id| self.scene().spring(id).is_some_and(|link| link.parts.broken);
        let mut links = self.course.scene.springs_of(&self.course.masses);
        if outcome.is_err() || !(x - from).is_finite() || links.any(|link| !link.parts.broken && has_snapped(link.id)) {
            Err(Halt::Broke)
        } else if spent > spare {
            Err(Halt::TooMuchWork)
        } else if y < 0.0 && !self.scene().settings().wall_bottom {
            Err(Halt::Fell)
        } else {
            Ok(x - from)
        }
    }
}

/// Which way the machine of `masses` goes by itself on a flat floor: above 0 if to the right, below 0 if to the left,
/// and 0 if it stays where it is. The work is bounded, and the answer depends on no hidden setting.
pub fn heading(scene: &Scene, masses: &BTreeSet<Id>) -> f64 {
    let course = Course::on_floor(scene, masses.clone());
    let Some(natural_time) = course.natural_time() else { return 0.0 };
    let mut run = course.start(HEADING_WORK);
    // In pieces, so that what it has done still counts if the work runs out. The first is spent on settling.
    let pieces = (0..8).map_while(|_| run.go(natural_time * HEADING_TIME / 8.0).ok());
    let distance: f64 = pieces.skip(1).sum();
    if distance.abs() > course.size() / 10.0 { distance } else { 0.0 }
}
