//! Paints a drawing as pixels.

use tiny_skia::{Color, FillRule, LineCap, LineJoin, Paint, Path, PathBuilder, Pixmap, Rect, Stroke, Transform};

use super::drawing::Drawing;
use super::figure::{Figure, Outline};

/// The most pixels to paint, about a second's work. If the figures would cover more, an even sample is painted.
const MOST_PAINT: f64 = 2e8;
/// The cost of an anti-aliased edge pixel, and of any figure however small, relative to a filled pixel.
const EDGE: f64 = 12.0;
const FIGURE: f64 = 600.0;

/// The picture, which is opaque, and about how many pixels were painted for it.
pub fn paint(drawing: &Drawing) -> (Pixmap, f64) {
    let Drawing { corner, size, pixels: [width, height], figures } = drawing;
    let mut pixmap = Pixmap::new(*width, *height).expect("the size is in range");
    pixmap.fill(Color::WHITE);
    let scale = [f64::from(*width) / size[0], f64::from(*height) / size[1]];
    let to_pixels =
        Transform::from_scale(scale[0] as f32, scale[1] as f32).pre_translate(-corner[0] as f32, -corner[1] as f32);
    let allowance = MOST_PAINT / figures.len() as f64;
    let (mut credit, mut spent) = (MOST_PAINT / 2.0, 0.0);
    for figure in figures {
        credit += allowance;
        let Some(path) = path(&figure.outline).filter(|path| is_in_view(path, figure, drawing)) else { continue };
        let cost = FIGURE + cost(figure, scale[0].max(scale[1]), f64::from(*width.max(height)));
        if cost > credit {
            continue;
        }
        (credit, spent) = (credit - cost, spent + cost);
        let mut paint = Paint::default();
        let [transparency, red, green, blue] = figure.colour.to_be_bytes();
        paint.set_color_rgba8(red, green, blue, !transparency);
        match figure.stroke {
            None => pixmap.fill_path(&path, &paint, FillRule::Winding, to_pixels, None),
            Some(width) => {
                let line_cap = LineCap::Round;
                let line_join = LineJoin::Round;
                let stroke = Stroke { width: width as f32, line_cap, line_join, ..Stroke::default() };
                pixmap.stroke_path(&path, &paint, &stroke, to_pixels, None);
            }
        }
    }
    (pixmap, spent)
}

fn is_in_view(path: &Path, figure: &Figure, &Drawing { corner: [x, y], size: [width, height], .. }: &Drawing) -> bool {
    let (bounds, margin) = (path.bounds(), figure.stroke.unwrap_or_default());
    let overlaps = |low: f32, high: f32, from: f64, length: f64| {
        f64::from(high) + margin >= from && f64::from(low) - margin <= from + length
    };
    overlaps(bounds.left(), bounds.right(), x, width) && overlaps(bounds.top(), bounds.bottom(), y, height)
}

/// About how many pixels `figure` covers, in a picture whose longer side is `side`.
fn cost(figure: &Figure, scale: f64, side: f64) -> f64 {
    let pixels = |length: f64| (length * scale).min(side);
    let distance = |from: &[f64; 2], to: &[f64; 2]| pixels((to[0] - from[0]).hypot(to[1] - from[1]));
    let area = |points: &[[f64; 2]]| {
        let span = |axis: usize| {
            let values = || points.iter().map(|point| point[axis]);
            pixels((values().fold(f64::MIN, f64::max) - values().fold(f64::MAX, f64::min)).max(0.0))
        };
        span(0) * span(1)
    };
    let edge = |points: &[[f64; 2]]| {
        EDGE * points.iter().zip(points.iter().cycle().skip(1)).map(|(from, to)| distance(from, to)).sum::<f64>()
    };
    let (length, breadth) = match &figure.outline {
        Outline::Path(points) => {
            let breadth = pixels(figure.stroke.unwrap_or_default());
            (points.windows(2).map(|ends| distance(&ends[0], &ends[1])).sum::<f64>() + breadth, breadth)
        }
        Outline::Polygon(points) => return area(points) + edge(points),
        Outline::Polygons(all) => {
            let covered = all.iter().map(|points| area(points)).sum::<f64>().min(side * side);
            return covered + all.iter().map(|points| edge(points)).sum::<f64>();
        }
        Outline::Circle { radius, .. } => (pixels(2.0 * radius), pixels(2.0 * radius)),
        Outline::Rectangle { size: [width, height], .. } => (pixels(*width), pixels(*height)),
    };
    length * (breadth + 2.0 * EDGE)
}

/// `None` for an outline with no extent.
fn path(outline: &Outline) -> Option<Path> {
    let mut path = PathBuilder::new();
    let mut trace = |points: &[[f64; 2]], is_closed: bool| {
        let Some((&[x, y], rest)) = points.split_first() else { return };
        path.move_to(x as f32, y as f32);
        rest.iter().for_each(|&[x, y]| path.line_to(x as f32, y as f32));
        if is_closed {
            path.close();
        }
    };
    match *outline {
        Outline::Path(ref points) => trace(points, false),
        Outline::Polygon(ref points) => trace(points, true),
        Outline::Polygons(ref all) => all.iter().for_each(|points| trace(points, true)),
        Outline::Circle { centre: [x, y], radius } => {
            return PathBuilder::from_circle(x as f32, y as f32, radius as f32);
        }
        Outline::Rectangle { corner: [x, y], size: [width, height] } => {
            return Rect::from_xywh(x as f32, y as f32, width as f32, height as f32).map(PathBuilder::from_rect);
        }
    }
    path.finish()
}
