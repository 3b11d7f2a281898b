//! Lab apparatus in a picture. It is a plainer version of the browser's `canvas/lab-*.js`, with the same measures.

use std::f64::consts::{PI, TAU};

use springroom_protocol::{Backdrop, LinkStyle, Mass, Rail, Settings, Shape, Spring};

use super::figure::{Figure, Outline, Rgb, blend, paint};
use super::pen::Pen;

const WALL: Rgb = 0xf1f5f7;
const BENCH: Rgb = 0xe6cba2;
const BENCH_EDGE: Rgb = 0xc39d68;
const CUPBOARD: Rgb = 0xdbe2e8;
const STEEL: Rgb = 0x9aa5b4;
const STEEL_SHADE: Rgb = 0x566173;
const STEEL_GLEAM: Rgb = 0xeef2f7;
const IRON: Rgb = 0x39425a;
const BRASS: Rgb = 0xd9a93c;
const WOOD: Rgb = 0xdda765;
const PLANK: Rgb = 0xb57c45;
const PAINT: Rgb = 0x3f78d8;
const CORD: Rgb = 0x8f7350;

/// A look takes many figures, so a scene with more objects that have parts than this is drawn plain.
const CROWD: usize = 600;
/// The mass of one slotted disc or one brick, and the most that are drawn.
const PIECE: f64 = 0.1;
const MOST_PIECES: f64 = 10.0;
/// A coil's radius and a breakable beam's width, for each unit of the link's `thickness`.
const COIL: f64 = 2.8;
const BEAM: f64 = 2.0;

/// How far up the world the bench's top reaches.
fn bench_depth(settings: &Settings) -> f64 {
    (0.04 * settings.width).min(0.12 * settings.height)
}

/// The height in the world of the top of each band of the backdrop, and its colour.
pub fn bands(settings: &Settings) -> [(f64, Rgb); 4] {
    let depth = bench_depth(settings);
    [(f64::INFINITY, WALL), (depth, BENCH), (0.0, BENCH_EDGE), (-depth / 2.0, CUPBOARD)]
}

fn stroke(points: Vec<[f64; 2]>, width: f64, colour: Rgb) -> Figure {
    Figure { outline: Outline::Path(points), colour, stroke: Some(width) }
}

fn steel(ends: [[f64; 2]; 2], thickness: f64) -> [Figure; 2] {
    [stroke(ends.into(), thickness, STEEL_SHADE), stroke(ends.into(), 0.6 * thickness, STEEL)]
}

/// Collects figures that are laid out about an origin, in a unit of their own and with y upwards.
struct Sketch {
    origin: [f64; 2],
    unit: f64,
    /// Radians anticlockwise.
    tilt: f64,
    figures: Vec<Figure>,
}

impl Sketch {
    fn new(origin: [f64; 2], unit: f64, tilt: f64) -> Self {
        Self { origin, unit, tilt, figures: Vec::new() }
    }

    /// In the drawing's units, with x along the line between `ends`.
    fn along([from, to]: [[f64; 2]; 2]) -> Self {
        Self::new(from, 1.0, (from[1] - to[1]).atan2(to[0] - from[0]))
    }

    fn at(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        let (sin, cos) = self.tilt.sin_cos();
        [self.origin[0] + self.unit * (x * cos - y * sin), self.origin[1] - self.unit * (x * sin + y * cos)]
    }

    fn polygon(&mut self, corners: &[[f64; 2]], colour: Rgb) {
        let outline = Outline::Polygon(corners.iter().map(|&corner| self.at(corner)).collect());
        self.figures.push(Figure { outline, colour, stroke: None });
    }

    /// A rectangle with a darker edge.
    fn slab(&mut self, [left, bottom, right, top]: [f64; 4], colour: Rgb) {
        let edge = (0.1 * (top - bottom).min(right - left)).min(0.04_f64.max(1.0 / self.unit));
        for (inset, colour) in [(0.0, blend(colour, 0, 0.38)), (edge, colour)] {
            let [left, bottom, right, top] = [left + inset, bottom + inset, right - inset, top - inset];
            self.polygon(&[[left, bottom], [right, bottom], [right, top], [left, top]], colour);
        }
    }

    fn wire(&mut self, points: impl IntoIterator<Item = [f64; 2]>, width: f64, colour: Rgb) {
        let points = points.into_iter().map(|point| self.at(point)).collect();
        self.figures.push(stroke(points, width * self.unit, colour));
    }

    fn disc(&mut self, centre: [f64; 2], radius: f64, colour: Rgb) {
        let outline = Outline::Circle { centre: self.at(centre), radius: radius * self.unit };
        self.figures.push(Figure { outline, colour, stroke: None });
    }

    /// The mark of a hidden mass, with its middle at `y` and half of its height `size`.
    fn question_mark(&mut self, y: f64, size: f64, colour: Rgb) {
        let bowl = arc([0.0, y + 0.5 * size], 0.5 * size, 0.95 * PI, -0.35 * PI);
        self.wire(bowl.chain([[0.0, y - 0.15 * size], [0.0, y - 0.35 * size]]), 0.3 * size, colour);
        self.disc([0.0, y - 0.9 * size], 0.19 * size, colour);
    }

    /// Rows of five bricks. The carrier is the first piece itself.
    fn load(&mut self, pieces: u32, deck: f64) {
        for brick in 0..pieces - 1 {
            let row = brick / 5;
            let left = 0.34 * (f64::from(brick % 5) - f64::from((pieces - 1 - 5 * row).min(5)) / 2.0);
            let bottom = deck + 0.26 * f64::from(row);
            self.slab([left, bottom, left + 0.34, bottom + 0.26], BRASS);
        }
    }
}

fn arc([x, y]: [f64; 2], radius: f64, from: f64, to: f64) -> impl Iterator<Item = [f64; 2]> {
    let angles = (0..=16).map(move |n| from + (to - from) * f64::from(n) / 16.0);
    angles.map(move |angle| [x + radius * angle.cos(), y + radius * angle.sin()])
}

/// The cast-iron foot of a stand.
fn base(foot: [f64; 2], thickness: f64) -> Vec<Figure> {
    let half = [[4.2, -0.6], [3.8, 0.6], [1.1, 0.9], [0.9, 2.0]];
    let mut sketch = Sketch::new(foot, thickness, 0.0);
    sketch.polygon(&Vec::from_iter(half.into_iter().chain(half.into_iter().rev().map(|[x, y]| [-x, y]))), IRON);
    sketch.figures
}

pub struct LabKit<'a> {
    pen: &'a Pen<'a>,
    is_in_lab: bool,
}

impl<'a> LabKit<'a> {
    /// `None` if the scene has no lab kit, or is too crowded for it.
    pub fn of(pen: &'a Pen<'a>) -> Option<Self> {
        let scene = pen.scene;
        let is_in_lab = scene.settings().backdrop == Backdrop::Lab;
        let is_kit = |shape| matches!(shape, Shape::Weight | Shape::Cart | Shape::Block | Shape::Clamp | Shape::Ring);
        let is_styled = |style| matches!(style, LinkStyle::Pole | LinkStyle::Plank | LinkStyle::Cord);
        let is_used = is_in_lab
            || scene.masses_with_parts().any(|mass| is_kit(mass.parts.shape))
            || scene.springs_with_parts().any(|link| is_styled(link.parts.style));
        (is_used && scene.objects_with_parts().nth(CROWD).is_none()).then_some(Self { pen, is_in_lab })
    }

    /// What is no object of the scene: the tracks and rods of rails, and stands for the clamps that no pole holds.
    pub fn supports(&self) -> Vec<Figure> {
        let (scene, settings) = (self.pen.scene, self.pen.scene.settings());
        let depth = bench_depth(settings);
        let foot = settings.height - if self.is_in_lab { 0.4 * depth } else { 0.0 };
        let is_on_pole = |mass: &Mass| {
            let poles = scene.springs_with_parts().filter(|link| link.parts.style == LinkStyle::Pole);
            poles
                .filter_map(|pole| self.pen.ends(pole))
                .any(|[a, b]| a.fixed && b.fixed && [a.id, b.id].contains(&mass.id))
        };
        let stand = |x: f64, top: f64, thickness: f64| {
            steel([[x, foot], [x, top]], thickness).into_iter().chain(base([x, foot], thickness))
        };
        let mut figures = Vec::new();
        for mass in scene.masses_with_parts().filter(|mass| self.is_in_lab || mass.parts.shape == Shape::Cart) {
            let ([x, y], radius) = (self.pen.place(mass), mass.radius());
            match (mass.parts.shape, mass.parts.rail) {
                (Shape::Hidden, _) => {}
                (_, Rail::Horizontal) => {
                    let (mut track, width) = (Sketch::new([0.0, y + radius], 1.0, 0.0), settings.width);
                    let height = foot - y - radius;
                    for x in [0.2 * width, 0.8 * width].into_iter().filter(|_| self.is_in_lab && height > 0.42 * depth)
                    {
                        track.slab([x - 0.16 * depth, -height, x + 0.16 * depth, 0.0], IRON);
                    }
                    track.slab([0.0, -0.42 * depth, width, 0.0], STEEL);
                    figures.extend(track.figures);
                }
                (_, Rail::Vertical) => figures.extend(stand(x, 0.04 * settings.height, 0.25 * depth)),
                (Shape::Clamp, _) if mass.fixed && y < foot && !is_on_pole(mass) => {
                    figures.extend(stand(x, y - 1.5 * radius, 0.55 * radius));
                }
                _ => {}
            }
        }
        figures
    }

    /// `None` for a link that is drawn plain.
    pub fn link(&self, link: &Spring) -> Option<Vec<Figure>> {
        let masses = self.pen.ends(link).filter(|_| !link.parts.broken)?;
        let ends = masses.map(|mass| self.pen.place(mass));
        let length = (ends[1][0] - ends[0][0]).hypot(ends[1][1] - ends[0][1]);
        let (thickness, own) = (link.parts.thickness.max(self.pen.line()), link.parts.colour);
        let mut sketch = Sketch::along(ends);
        match link.parts.style {
            LinkStyle::Pole => {
                sketch.figures.extend(steel(ends, thickness));
                let low = usize::from(masses[1].y < masses[0].y);
                let is_upright = (ends[1][0] - ends[0][0]).abs() < (ends[1][1] - ends[0][1]).abs();
                if is_upright && masses[low].fixed && masses[low].y <= bench_depth(self.pen.scene.settings()) {
                    sketch.figures.extend(base(ends[low], thickness));
                }
            }
            LinkStyle::Line if self.is_in_lab && link.parts.breaks_at.is_some() && !link.parts.solid => {
                sketch.figures.extend(steel(ends, BEAM * thickness));
            }
            LinkStyle::Plank => {
                let half = thickness / 2.0;
                sketch.slab([-half, -half, length + half, half], paint(own, PLANK));
            }
            LinkStyle::Cord => {
                sketch.figures.push(stroke(ends.into(), (0.6 * thickness).max(self.pen.line()), paint(own, CORD)));
            }
            LinkStyle::Coil => {
                let radius = COIL * thickness;
                let [first, last] = masses.map(|mass| mass.radius() + 0.7 * radius);
                let turns = ((link.rest_length - first - last) / (0.8 * radius)).round().clamp(6.0, 16.0);
                let squeeze = (0.8 * length / (first + last)).min(1.0);
                let (start, span) = (first * squeeze, length - (first + last) * squeeze);
                let helix = (0..=10 * turns as u32).map(|n| f64::from(n) / 10.0).map(|turn| {
                    let (sin, cos) = (TAU * turn).sin_cos();
                    [start + span * turn / turns + 0.22 * radius * sin, radius * cos]
                });
                let lead = [[0.0, 0.0], [start - 0.3 * radius, 0.0]];
                let tail = [[start + span + 0.3 * radius, 0.0], [length, 0.0]];
                let colour = paint(own, blend(STEEL_SHADE, STEEL, 0.4));
                sketch.wire(lead.into_iter().chain(helix).chain(tail), 0.22 * radius, colour);
            }
            _ => return None,
        }
        Some(sketch.figures)
    }

    /// The slope of the most nearly level of the solid links that a block touches.
    fn tilt_of(&self, block: &Mass) -> f64 {
        let gap_and_slope = |[a, b]: [&Mass; 2]| {
            let ([dx, dy], [x, y]) = ([b.x - a.x, b.y - a.y], [block.x - a.x, block.y - a.y]);
            let share = ((x * dx + y * dy) / (dx * dx + dy * dy)).clamp(0.0, 1.0);
            ((x - share * dx).hypot(y - share * dy), (dy / dx).atan())
        };
        let surfaces = self.pen.scene.springs_with_parts().filter(|link| link.parts.solid && !link.parts.broken);
        let slopes = surfaces.filter(|link| link.a != block.id && link.b != block.id).filter_map(|link| {
            let (gap, slope) = gap_and_slope(self.pen.ends(link)?);
            (gap - link.parts.thickness / 2.0 < 1.4 * block.radius()).then_some(slope)
        });
        slopes.min_by(|a, b| a.abs().total_cmp(&b.abs())).unwrap_or_default()
    }

    /// `None` for a mass that is drawn plain.
    pub fn mass(&self, mass: &Mass) -> Option<Vec<Figure>> {
        let (shape, own) = (mass.parts.shape, mass.parts.colour);
        let tilt = if shape == Shape::Block { self.tilt_of(mass) } else { 0.0 };
        let mut sketch = Sketch::new(self.pen.place(mass), mass.radius(), tilt);
        let pieces = (!mass.parts.hide_mass).then(|| (mass.mass / PIECE).round().clamp(1.0, MOST_PIECES) as u32);
        match shape {
            Shape::Weight => {
                let hook = arc([0.0, 0.78], 0.2, -0.5 * PI, 1.05 * PI);
                sketch.wire([[0.0, -0.9]].into_iter().chain(hook), 0.09, STEEL_SHADE);
                if let Some(pieces) = pieces {
                    let height = (1.4 / f64::from(pieces)).min(0.27);
                    for bottom in (0..pieces).map(|disc| f64::from(disc) * height - 1.0) {
                        sketch.slab([-0.85, bottom, 0.85, bottom + height], paint(own, BRASS));
                    }
                } else {
                    sketch.slab([-0.72, -1.0, 0.72, 0.36], paint(own, BRASS));
                    sketch.question_mark(-0.36, 0.42, STEEL_GLEAM);
                }
            }
            Shape::Cart => {
                if let Some(pieces) = pieces {
                    sketch.load(pieces, 0.2);
                } else {
                    sketch.slab([-0.5, 0.2, 0.5, 1.0], IRON);
                    sketch.question_mark(0.58, 0.24, STEEL_GLEAM);
                }
                sketch.slab([-1.0, -0.3, 1.0, 0.08], IRON);
                sketch.slab([-0.91, -0.66, 0.91, 0.2], paint(own, PAINT));
                for x in [-0.52, 0.52] {
                    sketch.disc([x, -0.72], 0.28, IRON);
                    sketch.disc([x, -0.72], 0.17, STEEL_GLEAM);
                }
            }
            Shape::Block => {
                sketch.slab([-1.0, -1.0, 1.0, 0.45], paint(own, WOOD));
                match pieces {
                    Some(pieces) => sketch.load(pieces, 0.45),
                    None => sketch.question_mark(-0.3, 0.45, blend(paint(own, WOOD), 0, 0.65)),
                }
            }
            Shape::Clamp => {
                sketch.slab([-1.35, -0.16, -0.7, 0.16], STEEL);
                sketch.slab([-1.6, -0.55, -1.3, 0.55], paint(own, IRON));
                sketch.slab([-0.85, -0.85, 0.85, 0.85], paint(own, IRON));
                sketch.disc([0.0, 0.0], 0.3, STEEL_GLEAM);
            }
            Shape::Ring => sketch.wire(arc([0.0, 0.0], 0.8, 0.0, TAU), 0.4, paint(own, BRASS)),
            _ => return None,
        }
        Some(sketch.figures)
    }
}
