//! Chooses what a picture or each frame of a clip shows. The view holds still if it can, and otherwise follows what
//! moves at a constant zoom.

use serde::Deserialize;
use springroom_protocol::{Backdrop, Id, LinkStyle, Mass, Scene, Settings, Shape};
use utoipa::ToSchema;

use super::Layout;
use super::bodies::disc_bounds;
use super::pen::{Point, position};
use super::view::{Bounds, View, has_ground, shorter_side};

/// The space around the subject, and the least height of a view, as shares of the world's shorter side.
const MARGIN: f64 = 0.06;
const LEAST_HEIGHT: f64 = 0.42;
/// A mass that goes less than this share of that side from one frame to the next is at rest.
const STILL: f64 = 4e-4;
/// Ratios of width to height: the limits of a still view, and that of one that follows.
const NARROWEST: f64 = 1.0;
const WIDEST: f64 = 2.0;
const FOLLOWING: f64 = 1.6;
/// A following view is at the mean of the subject's places over so many frames before and after.
const SMOOTHING: usize = 12;

#[derive(Debug, Clone, Copy, PartialEq, Deserialize, ToSchema, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Crop {
    /// What is free to move, followed if it goes far
    Subject,
    /// The whole world
    World,
}

/// Takes note of where things are in each frame.
#[derive(Default)]
pub struct Framing {
    /// Those of the latest frame.
    settings: Settings,
    positions: Vec<(Id, Point)>,
    /// All that the subject has covered.
    covered: Option<Bounds>,
    /// For each frame, what has moved since the one before.
    moving: Vec<Option<Bounds>>,
}

/// `None` for a mass that is not drawn, or has left the world. A floor goes on past the sides of a landscape.
fn seen_bounds(mass: &Mass, settings: &Settings) -> Option<Bounds> {
    let beyond = if has_ground(settings) { 20.0 * settings.width } else { 0.0 };
    let world = Bounds { left: -beyond, right: settings.width + beyond, ..Bounds::walls(settings) };
    let is_seen = mass.parts.shape != Shape::Hidden && world.overlaps(&Bounds::centred(position(mass), [0.0; 2]));
    is_seen.then(|| disc_bounds(mass))
}

/// The masses that are free, and what they hang from. In the lab, all the apparatus.
fn subject(scene: &Scene) -> Option<Bounds> {
    let settings = scene.settings();
    let holds_up = |nail: &Mass| {
        let links = scene.springs_on(nail.id).filter_map(|id| scene.spring(id));
        let mut ends = links.filter(|link| link.parts.style != LinkStyle::Hidden).flat_map(|link| [link.a, link.b]);
        ends.any(|id| scene.mass(id).is_some_and(|mass| !mass.fixed))
    };
    let masses = scene.masses().filter(|mass| !mass.fixed || settings.backdrop == Backdrop::Lab || holds_up(mass));
    masses.filter_map(|mass| seen_bounds(mass, settings)).reduce(Bounds::union)
}

/// The middle of a span of `length` that is as near to `wanted` as it can be between `low` and `high`.
fn kept_between(wanted: f64, length: f64, low: f64, high: f64) -> f64 {
    if length < high - low { wanted.max(low + length / 2.0).min(high - length / 2.0) } else { low.midpoint(high) }
}

impl Framing {
    pub fn add(&mut self, scene: &Scene) {
        let settings = scene.settings();
        let least = STILL * shorter_side(settings);
        let has_moved = |mass: &&Mass| {
            let Ok(index) = self.positions.binary_search_by_key(&mass.id, |&(id, _)| id) else { return false };
            let [x, y] = self.positions[index].1;
            (mass.x - x).abs() + (mass.y - y).abs() > least
        };
        let moving =
            scene.masses().filter(has_moved).filter_map(|mass| seen_bounds(mass, settings)).reduce(Bounds::union);
        self.moving.push(moving);
        self.covered = self.covered.into_iter().chain(moving).chain(subject(scene)).reduce(Bounds::union);
        self.positions = scene.masses().map(|mass| (mass.id, position(mass))).collect();
        self.settings = settings.clone();
    }

    /// A view for each frame. Without a `height`, its shape suits the subject.
    pub fn views(&self, Layout { crop, width, height }: Layout) -> Vec<View> {
        let given = height.map(|height| f64::from(width) / f64::from(height));
        let world = Bounds::world(&self.settings);
        let all = match (crop, self.covered) {
            (Crop::Subject, Some(covered)) => self.following(covered, given, width).unwrap_or_else(|| {
                let wanted = self.with_surroundings(covered);
                let aspect = given.unwrap_or((wanted.width() / wanted.height()).clamp(NARROWEST, WIDEST));
                vec![self.kept_in(wanted.with_aspect(aspect), covered); self.moving.len()]
            }),
            _ => vec![given.map_or(world, |aspect| self.kept_in(world.with_aspect(aspect), world)); self.moving.len()],
        };
        let Some(&first) = all.first() else { return Vec::new() };
        let pixels = height.map_or_else(|| View::new(first, width).pixels, |height| [width, height]);
        all.into_iter().map(|bounds| View { bounds, pixels }).collect()
    }

    /// With a margin, not too small, and with the lab's bench, or the ground if that is near.
    fn with_surroundings(&self, subject: Bounds) -> Bounds {
        let unit = shorter_side(&self.settings);
        let wanted = subject.grown(MARGIN * unit);
        let least = Bounds::centred(wanted.centre(), [1.3 * LEAST_HEIGHT * unit, LEAST_HEIGHT * unit]);
        let is_near_ground = has_ground(&self.settings) && subject.bottom < 0.35 * unit;
        let shows_floor = is_near_ground || self.settings.backdrop == Backdrop::Lab;
        let floor = Bounds { bottom: Bounds::world(&self.settings).bottom, ..wanted };
        wanted.union(least).union(if shows_floor { floor } else { wanted })
    }

    /// Moves `view` so that it shows as little as it can of what is neither the world nor `covered`.
    fn kept_in(&self, view: Bounds, covered: Bounds) -> Bounds {
        let world = Bounds::world(&self.settings);
        let margin = 0.5 * MARGIN * shorter_side(&self.settings);
        let (limits, [x, y]) = (world.union(covered).grown(margin), view.centre());
        let x = kept_between(x, view.width(), limits.left, limits.right);
        // A landscape has sky to spare, but one does not want to see more of its earth.
        let y = if has_ground(&self.settings) {
            y.min(limits.top - view.height() / 2.0).max(world.bottom + view.height() / 2.0)
        } else {
            kept_between(y, view.height(), limits.bottom, limits.top)
        };
        Bounds::centred([x, y], [view.width(), view.height()])
    }

    /// `None` unless what moves goes so far sideways that it would be small in a still view.
    fn following(&self, covered: Bounds, aspect: Option<f64>, width: u32) -> Option<Vec<Bounds>> {
        let (unit, aspect) = (shorter_side(&self.settings), aspect.unwrap_or(FOLLOWING));
        let mut last = self.moving.iter().flatten().next().copied()?;
        let hold = |moving: &Option<Bounds>| {
            last = moving.unwrap_or(last);
            last
        };
        let path = Vec::from_iter(self.moving.iter().map(hold));
        let mut heights = Vec::from_iter(path.iter().map(|it| (1.4 * it.width() / aspect).max(1.6 * it.height())));
        heights.sort_by(f64::total_cmp);
        let height = (heights[heights.len() * 3 / 4] + 2.0 * MARGIN * unit).clamp(0.7 * unit, 1.15 * unit);
        let size = [aspect * height, height];

        let rights = path.iter().map(|it| it.right);
        let lefts = path.iter().map(|it| it.left);
        let range = |values: Vec<f64>| {
            values.iter().copied().fold(f64::MIN, f64::max) - values.iter().copied().fold(f64::MAX, f64::min)
        };
        let goes_right = last.centre()[0] >= path[0].centre()[0];
        let travel = range(if goes_right { rights.collect() } else { lefts.collect() });
        if covered.width() < 1.3 * size[0] || travel < 0.3 * size[0] {
            return None;
        }
        // If it does not all fit, as when the field of a race has spread out, the front stays in view.
        let target = |it: &Bounds| {
            let ([x, y], reach) = (it.centre(), 0.36 * size[0]);
            [if goes_right { x.max(it.right - reach) } else { x.min(it.left + reach) }, y]
        };
        let targets = Vec::from_iter(path.iter().map(target));
        // Whole pixels, so that the edges of what stands still do not shimmer.
        let pixel = size[0] / f64::from(width);
        let view = |frame: usize| {
            // As many on each side, or the view would lag at the ends of the clip.
            let reach = SMOOTHING.min(frame).min(targets.len() - 1 - frame);
            let near = &targets[frame - reach..=frame + reach];
            let mean = [0, 1].map(|axis| near.iter().map(|target| target[axis]).sum::<f64>() / near.len() as f64);
            let centre = self.kept_in(Bounds::centred(mean, size), covered).centre();
            Bounds::centred(centre.map(|at| (at / pixel).round() * pixel), size)
        };
        Some((0..targets.len()).map(view).collect())
    }
}
