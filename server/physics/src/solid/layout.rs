//! What a solid scene is made of, and which things may touch. It is built again after each edit.
//!
//! Everything is numbered in the order of its ids, so that no result depends on how the engine's arrays are laid out.

use std::collections::BTreeSet;

use springroom_protocol::{Driver, Id, Mass, Rail, Spring};

use super::union_find::UnionFind;
use crate::bodies::rank_of;
use crate::forces::{Muscle, Wave};
use crate::parts::is_rod;
use crate::step::{BuildContext, Lane, Lanes, Stroke};
use crate::vec2::Vec2;
use crate::world::WallPair;

/// A mass.
#[derive(Debug, Clone)]
pub struct Disc {
    pub id: Id,
    /// Its place in the engine's arrays.
    pub index: usize,
    pub mass: f64,
    pub is_free: bool,
    pub is_held: bool,
    /// 1 on each axis along which it can move, and 0 across a rail.
    pub axes: Vec2,
    pub radius: f64,
    pub elasticity: f64,
    pub friction: f64,
    /// The speed at which it leaves the walls across each axis.
    pub kicks: [Option<f64>; 2],
    pub hits_walls: bool,
    /// It is a nail that stands for the round end of its solid links, and has no elasticity of its own.
    pub is_link_end: bool,
    /// The first mass of all those that forces couple it to.
    pub component: u32,
    /// The first mass of its structure. A nail has none.
    structure: Option<u32>,
    is_food: bool,
    pub lane: Lane,
    /// The solid links that end on it.
    pub capsules: Vec<u32>,
}

/// A solid link.
#[derive(Debug, Clone)]
pub struct Capsule {
    pub id: Id,
    pub ends: [u32; 2],
    pub radius: f64,
    pub friction: f64,
    pub lane: Lane,
    structure: Option<u32>,
}

#[derive(Debug, Clone)]
pub struct Rod {
    pub id: Id,
    pub ends: [u32; 2],
    pub muscle: Muscle,
    /// If a key pulls it.
    pub stroke: Option<Stroke>,
    pub is_muscle: bool,
    pub breaks_at: Option<f64>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Motor {
    pub id: Id,
    /// `a`, `pivot` and `b`.
    pub masses: [u32; 3],
    /// In radians.
    pub speed: f64,
    pub max_torque: Option<f64>,
    /// Whether it only coasts or brakes.
    pub is_idle: bool,
}

#[derive(Debug, Clone)]
pub struct Layout {
    pub discs: Vec<Disc>,
    pub capsules: Vec<Capsule>,
    pub rods: Vec<Rod>,
    pub motors: Vec<Motor>,
    pub walls: [WallPair; 2],
    pub wall_friction: f64,
    pub solid_walls: bool,
    pub collisions: bool,
    pub gravity: f64,
    self_collisions: bool,
    /// Each nail, with each structure that is tied to it.
    anchors: BTreeSet<(u32, u32)>,
}

/// Nothing is thinner than this, so that even a point cannot pass through a line.
const LEAST_RADIUS: f64 = 1e-4;

impl Disc {
    fn new(mass: &Mass, index: usize, lane: Lane, context: &BuildContext) -> Self {
        let (parts, is_free) = (&*mass.parts, context.bodies.is_free(index));
        Self {
            id: mass.id,
            index,
            mass: mass.mass,
            is_free,
            is_held: context.held.contains(&mass.id) || parts.driver == Driver::Pointer,
            axes: match parts.rail {
                Rail::Vertical => Vec2::new(0.0, 1.0),
                Rail::Horizontal => Vec2::new(1.0, 0.0),
                _ => Vec2::new(1.0, 1.0),
            },
            radius: context.bodies.radius[index].max(LEAST_RADIUS),
            elasticity: mass.elasticity.min(1.0),
            friction: parts.friction,
            kicks: [parts.kick_x, parts.kick_y],
            hits_walls: is_free && parts.soft_wall.is_none(),
            is_link_end: false,
            component: 0,
            structure: None,
            is_food: parts.food && mass.fixed,
            lane,
            capsules: Vec::new(),
        }
    }
}

impl Layout {
    pub fn new(context: &BuildContext) -> Self {
        let (scene, bodies, settings) = (context.scene, context.bodies, context.settings());
        let rank = |id| rank_of(bodies.sorted_ids(), id).expect("objects refer to the scene's masses") as u32;
        let ends = |link: &Spring| [rank(link.a), rank(link.b)];
        let wave = Wave::of(settings);
        let lanes = Lanes::of(scene, bodies);
        let disc = |(mass, index)| Disc::new(mass, index, lanes.get(index), context);
        let mut discs: Vec<_> = scene.masses().zip(bodies.in_order()).map(disc).collect();
        let anchored: Vec<_> = bodies.in_order().map(|index| bodies.anchored[index]).collect();
        let is_loose = |disc: &u32| !anchored[*disc as usize];

        let links: Vec<_> = scene.springs().filter(|link| !link.parts.broken).map(|link| (link, ends(link))).collect();
        let mut sets = UnionFind::default();
        sets.reset(discs.len());
        links.iter().for_each(|(_, ends)| sets.join(ends.iter().copied().filter(is_loose)));
        for (rank, disc) in (0..).zip(&mut discs) {
            disc.structure = is_loose(&rank).then(|| sets.find(rank));
        }
        for object in
            scene.objects_with_parts().filter(|it| !it.kind().is_in_xspringies() && !it.kind().is_annotation())
        {
            sets.join(object.references().map(rank).filter(is_loose));
        }
        (0..).zip(&mut discs).for_each(|(rank, disc)| disc.component = sets.find(rank));

        let (mut capsules, mut rods, mut anchors) = (Vec::new(), Vec::new(), BTreeSet::new());
        for &(link, ends) in links.iter().filter(|(_, ends)| ends[0] != ends[1]) {
            let (id, parts) = (link.id, &*link.parts);
            let structure = ends.iter().find_map(|&end| discs[end as usize].structure);
            anchors.extend(ends.into_iter().find(|end| !is_loose(end)).zip(structure));
            if parts.solid {
                ends.iter().for_each(|&end| discs[end as usize].capsules.push(capsules.len() as u32));
                let radius = (parts.thickness / 2.0).max(LEAST_RADIUS);
                let lane = discs[ends[0] as usize].lane.max(discs[ends[1] as usize].lane);
                capsules.push(Capsule { id, ends, radius, friction: parts.friction, lane, structure });
            }
            if is_rod(link, settings) && ends.iter().any(|&end| discs[end as usize].is_free) {
                let (muscle, is_muscle) = (Muscle::of(link, wave), parts.muscle > 0.0);
                let stroke = context.auxiliary.strokes.get(id);
                rods.push(Rod {
                    id,
                    ends,
                    muscle,
                    stroke,
                    is_muscle: is_muscle || stroke.is_some(),
                    breaks_at: parts.breaks_at,
                });
            }
        }
        for (disc, mass) in discs.iter_mut().zip(scene.masses()).filter(|(disc, _)| !disc.capsules.is_empty()) {
            let widest =
                disc.capsules.iter().map(|&at| &capsules[at as usize]).max_by(|a, b| a.radius.total_cmp(&b.radius));
            if let Some(capsule) =
                widest.filter(|it| mass.is_anchored() && mass.parts.radius.is_none_or(|own| own <= it.radius))
            {
                disc.radius = capsule.radius;
                disc.friction = capsule.friction;
                disc.is_link_end = true;
            }
        }
        let motors = scene.hinges().filter_map(|hinge| {
            let masses = [hinge.a, hinge.pivot, hinge.b].map(rank);
            hinge.motor_speed.filter(|_| masses.iter().any(|&mass| discs[mass as usize].is_free))?;
            Some(Motor::new(hinge, masses, None))
        });
        Self {
            motors: motors.collect(),
            discs,
            capsules,
            rods,
            walls: WallPair::of(settings),
            wall_friction: settings.wall_friction,
            solid_walls: settings.solid_walls,
            collisions: settings.collisions,
            gravity: if settings.gravity { settings.gravity_strength.abs() } else { 0.0 },
            self_collisions: settings.self_collisions,
            anchors,
        }
    }

    #[inline]
    pub fn disc(&self, disc: u32) -> &Disc {
        &self.discs[disc as usize]
    }

    #[inline]
    pub fn capsule(&self, capsule: u32) -> &Capsule {
        &self.capsules[capsule as usize]
    }

    /// Whether `disc` is a piece of `structure`, and so passes through it. A nail is a piece of each that is tied to it.
    fn passes(&self, disc: u32, structure: Option<u32>) -> bool {
        let is_piece = |structure| {
            self.disc(disc).structure.map_or_else(|| self.anchors.contains(&(disc, structure)), |own| own == structure)
        };
        !self.self_collisions && structure.is_some_and(is_piece)
    }

    pub fn discs_collide(&self, a: u32, b: u32) -> bool {
        let (first, second) = (self.disc(a), self.disc(b));
        // The end of a solid link stands in for a mass that is no wider.
        let is_covered = |disc: &Disc, other| {
            disc.capsules.iter().any(|&at| self.capsule(at).radius >= disc.radius && self.hits_capsule(other, at))
        };
        self.collisions
            && first.lane.meets(second.lane)
            && (first.is_free || second.is_free)
            && !(first.is_food || second.is_food)
            && !(self.passes(a, second.structure) || self.passes(b, first.structure))
            && !(is_covered(first, b) || is_covered(second, a))
    }

    pub fn hits_capsule(&self, disc: u32, capsule: u32) -> bool {
        let Capsule { ends, lane, structure, .. } = *self.capsule(capsule);
        [disc, ends[0], ends[1]].iter().any(|&disc| self.disc(disc).is_free)
            && lane.meets(self.disc(disc).lane)
            && !ends.contains(&disc)
            && !self.disc(disc).is_food
            && !self.passes(disc, structure)
    }
}
