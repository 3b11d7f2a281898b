//! Collects the figures of a drawing. It is given points in the world, with y upwards.

use std::f64::consts::TAU;

use springroom_protocol::{Backdrop, Mass, Scene, Spring};

use super::figure::{Figure, Outline, Rgb};
use super::palette::Palette;
use super::view::{Bounds, View};

/// A picture with more pixels than this along a side is drawn as on a dense screen, with thicker lines.
const USUAL_PIXELS: f64 = 900.0;

/// The most polygons in one figure. The time to paint one can grow as the square of its edges.
const MOST_AS_ONE: usize = 1024;

pub type Point = [f64; 2];

pub struct Pen<'a> {
    pub scene: &'a Scene,
    pub palette: Palette,
    pub view: Bounds,
    /// The world's longer side.
    pub side: f64,
    /// The length in the world of what the browser calls a pixel.
    pub pixel: f64,
    /// If a scene has more objects of one kind than this, an even sample of them is drawn.
    pub most: usize,
    /// From the back to the front.
    pub figures: Vec<Figure>,
}

pub fn position(mass: &Mass) -> Point {
    [mass.x, mass.y]
}

/// The points of a curve, as its parameter goes from 0 to 1.
pub fn curve(pieces: u32, point_at: impl Fn(f64) -> Point) -> impl Iterator<Item = Point> {
    (0..=pieces).map(move |piece| point_at(f64::from(piece) / f64::from(pieces)))
}

pub fn ellipse([x, y]: Point, across: f64, upwards: f64) -> impl Iterator<Item = Point> {
    curve(32, move |t| [x + across * (TAU * t).cos(), y + upwards * (TAU * t).sin()])
}

/// A number from 0 to 1 that looks random, and is the browser's for the same two.
pub fn noise(index: f64, salt: u32) -> f64 {
    ((index * 12.9898 + f64::from(salt) * 78.233).sin() * 43758.5453).abs().fract()
}

/// A straight line between two points.
#[derive(Clone, Copy)]
pub struct Segment {
    from: Point,
    direction: Point,
    pub length: f64,
}

impl Segment {
    pub fn new(from: Point, to: Point) -> Self {
        let [dx, dy] = [to[0] - from[0], to[1] - from[1]];
        let length = dx.hypot(dy);
        Self { from, direction: if length > 0.0 { [dx / length, dy / length] } else { [1.0, 0.0] }, length }
    }

    /// The point a `share` of the way along it, then a distance to its left, and one further on.
    pub fn at(&self, share: f64, aside: f64, ahead: f64) -> Point {
        let ([x, y], [ux, uy], along) = (self.from, self.direction, share * self.length + ahead);
        [x + along * ux - aside * uy, y + along * uy + aside * ux]
    }
}

impl<'a> Pen<'a> {
    pub fn new(scene: &'a Scene, view: View, palette: Palette, most: usize) -> Self {
        let pixels = f64::from(view.pixels[0].max(view.pixels[1])).min(USUAL_PIXELS);
        let pixel = view.bounds.width().max(view.bounds.height()) / pixels;
        let side = scene.settings().width.max(scene.settings().height);
        Self { scene, palette, view: view.bounds, side, pixel, most, figures: Vec::new() }
    }

    /// The pixels between masses, if they were spread evenly. Sizes shrink with it, so that a cloth is no blot.
    fn spacing(&self) -> f64 {
        let settings = self.scene.settings();
        (settings.width * settings.height / (self.scene.masses().len() + 1) as f64).sqrt() / self.pixel
    }

    /// The width of a plain link.
    pub fn line(&self) -> f64 {
        let most = if self.scene.settings().backdrop == Backdrop::Lab { 1.0 } else { 1.4 };
        2.0 * (self.spacing() / 45.0).clamp(0.25, most) * self.pixel
    }

    /// The least radius of a mass that has none set.
    pub fn least_radius(&self) -> f64 {
        (self.spacing() / 12.0).clamp(1.0, if self.scene.settings().is_solid() { 3.0 } else { 5.0 }) * self.pixel
    }

    pub fn ends(&self, link: &Spring) -> Option<[&'a Mass; 2]> {
        Some([self.scene.mass(link.a)?, self.scene.mass(link.b)?])
    }

    pub fn place(&self, mass: &Mass) -> [f64; 2] {
        self.place_at(mass.x, mass.y)
    }

    /// A position in the drawing. One that is far outside the world is pulled in towards the origin, so that its
    /// coordinates stay short and links keep their direction.
    pub fn place_at(&self, x: f64, y: f64) -> [f64; 2] {
        let down = self.scene.settings().height - y;
        let excess = (x.abs().max(down.abs()) / (100.0 * self.side)).max(1.0);
        [x / excess, down / excess]
    }

    /// Leaves out a point that overflowed.
    fn place_all(&self, points: impl IntoIterator<Item = Point>) -> Vec<[f64; 2]> {
        let finite = points.into_iter().filter(|[x, y]| x.is_finite() && y.is_finite());
        finite.map(|[x, y]| self.place_at(x, y)).collect()
    }

    pub fn stroke(&mut self, points: impl IntoIterator<Item = Point>, width: f64, colour: Rgb) {
        self.figures.push(Figure { outline: Outline::Path(self.place_all(points)), colour, stroke: Some(width) });
    }

    pub fn fill(&mut self, corners: impl IntoIterator<Item = Point>, colour: Rgb) {
        self.figures.push(Figure { outline: Outline::Polygon(self.place_all(corners)), colour, stroke: None });
    }

    /// They must all be wound the same way.
    pub fn fill_as_one(&mut self, polygons: Vec<Vec<Point>>, colour: Rgb) {
        for some in polygons.chunks(MOST_AS_ONE) {
            let outline = Outline::Polygons(some.iter().map(|it| self.place_all(it.iter().copied())).collect());
            self.figures.push(Figure { outline, colour, stroke: None });
        }
    }

    pub fn circle(&mut self, [x, y]: Point, radius: f64, colour: Rgb, stroke: Option<f64>) {
        self.figures.push(Figure { outline: Outline::Circle { centre: self.place_at(x, y), radius }, colour, stroke });
    }

    pub fn disc(&mut self, centre: Point, radius: f64, colour: Rgb) {
        self.circle(centre, radius, colour, None);
    }

    pub fn rectangle(&mut self, bounds: Bounds, colour: Rgb, stroke: Option<f64>) {
        let corner = self.place_at(bounds.left, bounds.top);
        let outline = Outline::Rectangle { corner, size: [bounds.width(), bounds.height()] };
        self.figures.push(Figure { outline, colour, stroke });
    }

    /// Fills the view from side to side, between two heights that may be infinite.
    pub fn band(&mut self, bottom: f64, top: f64, colour: Rgb) {
        let view = self.view.grown(self.pixel);
        let band = Bounds { bottom: bottom.max(view.bottom), top: top.min(view.top), ..view };
        if band.height() > 0.0 {
            // Not through `place_at`, which would pull in the corners of a view that is far larger than the world.
            let corner = [band.left, self.scene.settings().height - band.top];
            let outline = Outline::Rectangle { corner, size: [band.width(), band.height()] };
            self.figures.push(Figure { outline, colour, stroke: None });
        }
    }
}
