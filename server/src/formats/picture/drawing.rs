//! What a picture of a scene holds: plain figures, in the scene's units with y downwards.

use std::f64::consts::TAU;

use springroom_protocol::{Backdrop, Colour, Hinge, LinkKind, LinkStyle, Mass, Scene, Shape, Skin, Spring};

use super::LONGEST_SIDE;
use super::lab::{self, LabKit};

/// The sky above a garden, as a share of the world's height.
const SKY: f64 = 0.2;
/// The bends in a coil.
const BENDS: u32 = 14;
/// The straight pieces in a hinge's arc.
const ARC_PIECES: u32 = 12;
/// However many skins there are, each may keep so many corners.
const FEWEST_CORNERS: usize = 16;

/// The default colours show on light and on dark.
const LINK: Rgb = 0x8791a3;
const MUSCLE: Rgb = 0xe0527a;
const MASS: Rgb = 0x4f7df0;
const NAIL: Rgb = 0xe07b39;
const FOOD: Rgb = 0x3fb950;
const WALL: Rgb = 0x6b7390;
const WHITE: Rgb = 0xffffff;
const NIGHT: Rgb = 0x10141f;
const PAPER: Rgb = 0xf6f0e1;
const SOIL: Rgb = 0x5b4030;

/// These are the browser's, from `canvas/palette.js`.
const GRASS: Rgb = 0x4caf50;
const EARTH: Rgb = 0xe3c9a0;
const EARTH_AT_NIGHT: Rgb = 0x54422f;
const EARTH_IN_GARDEN: Rgb = 0x2e1f16;
const SKIN: Rgb = 0x74c0fc;
const HINGE: Rgb = 0x0c8599;

/// As in `0xff8800`.
pub type Rgb = u32;

pub struct Style {
    /// If a scene has more objects of one kind than this, an even sample of them is drawn.
    most: usize,
    /// The width of a line and the least radius of a mass, as shares of the world's longer side.
    line: f64,
    dot: f64,
    /// Whether there are walls, coils and a white ground.
    detailed: bool,
}

impl Style {
    pub const THUMBNAIL: Self = Self { most: 3000, line: 1.0 / 220.0, dot: 1.0 / 110.0, detailed: false };
    pub const FULL: Self = Self { most: 50_000, line: 1.0 / 450.0, dot: 1.0 / 600.0, detailed: true };
}

pub enum Outline {
    Path(Vec<[f64; 2]>),
    /// A path that returns to its start.
    Polygon(Vec<[f64; 2]>),
    Circle {
        centre: [f64; 2],
        radius: f64,
    },
    Square {
        corner: [f64; 2],
        side: f64,
    },
}

pub struct Figure {
    pub outline: Outline,
    pub colour: Rgb,
    /// The width of its line, or `None` if it is filled.
    pub stroke: Option<f64>,
}

pub struct Drawing {
    /// The y of its top edge. Its left edge is at 0.
    pub top: f64,
    pub width: f64,
    pub height: f64,
    /// From the back to the front.
    pub figures: Vec<Figure>,
}

impl Drawing {
    pub fn of(scene: &Scene, style: &Style) -> Self {
        let settings = scene.settings();
        let pen = Pen::new(scene, style);
        let sky = if settings.backdrop == Backdrop::Garden { SKY * settings.height } else { 0.0 };
        let stride = |count: usize| count.div_ceil(style.most).max(1);
        let links = || scene.springs().step_by(stride(scene.springs().len()));
        let hinges = scene.hinges().step_by(stride(scene.hinges().count()));
        let skin_count = scene.skins().count();
        let skins = scene.skins().step_by(stride(skin_count)).filter(|skin| !scene.has_burst(skin));
        let corners = (style.most / skin_count.max(1)).max(FEWEST_CORNERS);
        let masses = scene.masses().step_by(stride(scene.masses().len()));
        let mut figures = pen.backdrop(sky);
        figures.extend(links().filter_map(|link| pen.ground(link)));
        figures.extend(skins.map(|skin| pen.skin(skin, corners)));
        figures.extend(pen.walls().filter(|_| style.detailed));
        let kit = LabKit::of(&pen);
        figures.extend(kit.iter().flat_map(LabKit::supports));
        for link in links().filter(|link| settings.show_springs || link.parts.solid) {
            match kit.as_ref().and_then(|kit| kit.link(link)) {
                Some(look) => figures.extend(look),
                None => figures.extend(pen.link(link)),
            }
        }
        figures.extend(hinges.filter(|_| settings.show_springs).filter_map(|hinge| pen.hinge(hinge)));
        for mass in masses {
            match kit.as_ref().and_then(|kit| kit.mass(mass)) {
                Some(look) => figures.extend(look),
                None => figures.extend(pen.mass(mass)),
            }
        }
        Self { top: 0.0 - sky, width: settings.width, height: settings.height + sky, figures }
    }

    /// Its width and height in pixels. A tall drawing gets narrower than `width` rather than too high.
    pub fn pixels(&self, width: u32) -> [u32; 2] {
        let scale = (f64::from(width) / self.width).min(f64::from(LONGEST_SIDE) / self.height);
        [self.width, self.height].map(|side| ((side * scale).round() as u32).clamp(1, LONGEST_SIDE))
    }
}

pub struct Pen<'a> {
    pub scene: &'a Scene,
    style: &'a Style,
    /// The world's longer side.
    pub side: f64,
}

pub fn paint(own: Option<Colour>, usual: Rgb) -> Rgb {
    own.map_or(usual, Colour::rgb)
}

/// The colour that is `share` of the way from `from` to `to`.
pub fn blend(from: Rgb, to: Rgb, share: f64) -> Rgb {
    let [from, to] = [from, to].map(|colour| colour.to_be_bytes().map(f64::from));
    Rgb::from_be_bytes(std::array::from_fn(|at| (from[at] + share * (to[at] - from[at])).round() as u8))
}

impl<'a> Pen<'a> {
    pub fn new(scene: &'a Scene, style: &'a Style) -> Self {
        Self { scene, style, side: scene.settings().width.max(scene.settings().height) }
    }

    pub fn line(&self) -> f64 {
        self.style.line * self.side
    }

    pub fn place(&self, mass: &Mass) -> [f64; 2] {
        self.place_at(mass.x, mass.y)
    }

    /// A position in the drawing. One that is far outside the world is pulled in towards the origin, so that its
    /// coordinates stay short and links keep their direction.
    pub fn place_at(&self, x: f64, y: f64) -> [f64; 2] {
        let place = [x, self.scene.settings().height - y];
        let excess = (place[0].abs().max(place[1].abs()) / (100.0 * self.side)).max(1.0);
        place.map(|value| value / excess)
    }

    /// Each band runs down from its top, and far past the world, to fill a frame of any shape.
    fn backdrop(&self, sky: f64) -> Vec<Figure> {
        let bands: &[(f64, Rgb)] = match self.scene.settings().backdrop {
            Backdrop::Lab => &lab::bands(self.scene.settings()),
            Backdrop::Night => &[(-self.side, NIGHT)],
            Backdrop::Paper => &[(-self.side, PAPER)],
            Backdrop::Garden => &[(-self.side, 0xa9d8f5), (-sky / 4.0, 0x5aa646), (0.0, SOIL)],
            _ if self.style.detailed => &[(-self.side, WHITE)],
            _ => &[],
        };
        let band = |top| Outline::Square { corner: [-self.side, top], side: 3.0 * self.side };
        bands.iter().map(|&(top, colour)| Figure { outline: band(top), colour, stroke: None }).collect()
    }

    fn walls(&self) -> impl Iterator<Item = Figure> {
        let settings = self.scene.settings();
        let right = settings.width;
        let bottom = settings.height;
        let stroke = Some(3.0 * self.line());
        let walls = [
            (settings.wall_top, [[0.0, 0.0], [right, 0.0]]),
            (settings.wall_left, [[0.0, 0.0], [0.0, bottom]]),
            (settings.wall_right, [[right, 0.0], [right, bottom]]),
            (settings.wall_bottom, [[0.0, bottom], [right, bottom]]),
        ];
        let standing = walls.into_iter().filter(|(on, _)| *on);
        standing.map(move |(_, ends)| Figure { outline: Outline::Path(ends.into()), colour: WALL, stroke })
    }

    /// What fills fade into, so that an outline shows against them, and the usual colour of earth there.
    fn background_and_earth(&self) -> (Rgb, Rgb) {
        match self.scene.settings().backdrop {
            Backdrop::Night => (NIGHT, EARTH_AT_NIGHT),
            Backdrop::Paper => (PAPER, EARTH),
            Backdrop::Garden => (SOIL, EARTH_IN_GARDEN),
            _ => (WHITE, EARTH),
        }
    }

    /// The earth under a link that is drawn as ground.
    fn ground(&self, link: &Spring) -> Option<Figure> {
        if link.parts.style != LinkStyle::Ground || link.parts.broken {
            return None;
        }
        let a = self.place(self.scene.mass(link.a)?);
        let b = self.place(self.scene.mass(link.b)?);
        let [left, right] = if a[0] <= b[0] { [a, b] } else { [b, a] };
        // Neighbours overlap a little, or smoothing would leave a seam between them.
        let [from, to] = [left[0] - self.line() / 2.0, right[0] + self.line() / 2.0];
        let bottom = self.scene.settings().height.max(left[1]).max(right[1]);
        let outline = Outline::Polygon(vec![[from, left[1]], [to, right[1]], [to, bottom], [from, bottom]]);
        let (background, earth) = self.background_and_earth();
        let colour = link.parts.colour.map_or(earth, |own| blend(own.rgb(), background, 0.55));
        Some(Figure { outline, colour, stroke: None })
    }

    /// The inside of a skin, through at most `corners` of its masses.
    fn skin(&self, skin: &Skin, corners: usize) -> Figure {
        let ring = skin.masses.iter().step_by(skin.masses.len().div_ceil(corners).max(1));
        let points = ring.filter_map(|&id| self.scene.mass(id)).map(|mass| self.place(mass)).collect();
        let (background, _) = self.background_and_earth();
        let colour = blend(paint(skin.colour, SKIN), background, 0.2);
        Figure { outline: Outline::Polygon(points), colour, stroke: None }
    }

    /// An arc across a hinge's angle, or a whole ring for a motor.
    fn hinge(&self, hinge: &Hinge) -> Option<Figure> {
        let pivot = self.scene.mass(hinge.pivot)?;
        let centre = self.place(pivot);
        let ends = [self.place(self.scene.mass(hinge.a)?), self.place(self.scene.mass(hinge.b)?)];
        let radius = pivot.radius() + self.side / 200.0;
        let outline = if hinge.motor_speed.is_some() {
            Outline::Circle { centre, radius }
        } else {
            // These angles run anticlockwise, as the scene's do, though y runs downwards.
            let [from, to] = ends.map(|[x, y]| (centre[1] - y).atan2(x - centre[0]));
            let piece = (to - from).rem_euclid(TAU) / f64::from(ARC_PIECES);
            let angles = (0..=ARC_PIECES).map(|n| from + piece * f64::from(n));
            Outline::Path(
                angles.map(|angle| [centre[0] + radius * angle.cos(), centre[1] - radius * angle.sin()]).collect(),
            )
        };
        Some(Figure { outline, colour: paint(hinge.colour, HINGE), stroke: Some(self.line()) })
    }

    fn link(&self, link: &Spring) -> Option<Figure> {
        let a = self.scene.mass(link.a)?;
        let b = self.scene.mass(link.b)?;
        let parts = &link.parts;
        let ends = [self.place(a), self.place(b)];
        let (points, width) = match parts.style {
            _ if parts.broken || parts.kind == LinkKind::Seek => return None,
            LinkStyle::Hidden => return None,
            LinkStyle::Body => (ends.into(), a.radius() + b.radius()),
            LinkStyle::Coil if self.style.detailed => (coil(ends, 5.0 * self.line()), self.line()),
            _ if parts.solid => (ends.into(), parts.thickness.max(self.line())),
            _ if parts.kind == LinkKind::Rod => (ends.into(), 1.5 * self.line()),
            _ => (ends.into(), self.line()),
        };
        let usual = match parts.style {
            LinkStyle::Ground => GRASS,
            _ if parts.muscle > 0.0 => MUSCLE,
            _ => LINK,
        };
        let colour = paint(parts.colour, usual);
        Some(Figure { outline: Outline::Path(points), colour, stroke: Some(width) })
    }

    /// A nail with no radius of its own that ends a solid link is only that link's round end.
    fn is_round_end(&self, mass: &Mass) -> bool {
        let links = || self.scene.springs_on(mass.id).filter_map(|id| self.scene.spring(id));
        mass.fixed && mass.parts.radius.is_none() && links().any(|link| link.parts.solid && !link.parts.broken)
    }

    fn mass(&self, mass: &Mass) -> Option<Figure> {
        if self.is_round_end(mass) {
            return None;
        }
        let [x, y] = self.place(mass);
        let radius = mass.parts.radius.unwrap_or_else(|| mass.radius().max(self.style.dot * self.side));
        let outline = match mass.parts.shape {
            Shape::Box => Outline::Square { corner: [x - radius, y - radius], side: 2.0 * radius },
            Shape::Hidden => return None,
            _ => Outline::Circle { centre: [x, y], radius },
        };
        let usual = match (mass.parts.food, mass.fixed) {
            (true, _) => FOOD,
            (_, true) => NAIL,
            _ => MASS,
        };
        Some(Figure {
            outline,
            colour: paint(mass.parts.colour, usual),
            stroke: mass.parts.outline.then(|| self.line()),
        })
    }
}

/// A zigzag of amplitude `swing`, with a straight piece at each end.
fn coil([from, to]: [[f64; 2]; 2], swing: f64) -> Vec<[f64; 2]> {
    let [dx, dy] = [to[0] - from[0], to[1] - from[1]];
    let reach = swing / dx.hypot(dy).max(swing);
    let at = |along: f64, aside: f64| [from[0] + along * dx - aside * dy, from[1] + along * dy + aside * dx];
    let bend = |n| at(0.15 + 0.7 * (f64::from(n) + 0.5) / f64::from(BENDS), if n % 2 == 0 { reach } else { -reach });
    [from, at(0.15, 0.0)].into_iter().chain((0..BENDS).map(bend)).chain([at(0.85, 0.0), to]).collect()
}
