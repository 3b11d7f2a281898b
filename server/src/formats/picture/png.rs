//! A drawing as PNG.

use tiny_skia::{FillRule, LineCap, LineJoin, Paint, Path, PathBuilder, Pixmap, Rect, Stroke, Transform};

use super::drawing::{Drawing, Figure, Outline};

/// The most pixels to paint, about a second's work. If the figures would cover more, an even sample is painted.
const MOST_PAINT: f64 = 2e8;
/// The cost of an anti-aliased edge pixel, relative to a filled one.
const EDGE: f64 = 12.0;

pub fn paint(drawing: &Drawing, [width, height]: [u32; 2]) -> Vec<u8> {
    let mut pixmap = Pixmap::new(width, height).expect("the size is in range");
    let scale = [f64::from(width) / drawing.width, f64::from(height) / drawing.height];
    let to_pixels = Transform::from_scale(scale[0] as f32, scale[1] as f32).pre_translate(0.0, -drawing.top as f32);
    let cost = |figure| cost(figure, scale[0].max(scale[1]), f64::from(width.max(height)));
    let allowance = MOST_PAINT / drawing.figures.len() as f64;
    let mut credit = MOST_PAINT / 2.0;
    for figure in &drawing.figures {
        credit += allowance;
        let Some(path) = path(&figure.outline).filter(|_| cost(figure) <= credit) else { continue };
        credit -= cost(figure);
        let mut paint = Paint::default();
        let [_, red, green, blue] = figure.colour.to_be_bytes();
        paint.set_color_rgba8(red, green, blue, u8::MAX);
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
    pixmap.encode_png().expect("a vector takes any bytes")
}

/// About how many pixels `figure` covers, in a picture whose longer side is `side`.
fn cost(figure: &Figure, scale: f64, side: f64) -> f64 {
    let pixels = |length: f64| (length * scale).min(side);
    let (length, breadth) = match &figure.outline {
        Outline::Path(points) => {
            let pieces = points.windows(2).map(|ends| (ends[1][0] - ends[0][0]).hypot(ends[1][1] - ends[0][1]));
            let breadth = pixels(figure.stroke.unwrap_or_default());
            (pieces.map(pixels).sum::<f64>() + breadth, breadth)
        }
        Outline::Polygon(points) => {
            let span = |axis: usize| {
                let values = || points.iter().map(|point| point[axis]);
                pixels((values().fold(f64::MIN, f64::max) - values().fold(f64::MAX, f64::min)).max(0.0))
            };
            let sides = points.iter().zip(points.iter().cycle().skip(1));
            let edge: f64 = sides.map(|(from, to)| pixels((to[0] - from[0]).hypot(to[1] - from[1]))).sum();
            return span(0) * span(1) + EDGE * edge;
        }
        Outline::Circle { radius, .. } => (pixels(2.0 * radius), pixels(2.0 * radius)),
        Outline::Square { side, .. } => (pixels(*side), pixels(*side)),
    };
    length * (breadth + 2.0 * EDGE)
}

/// `None` for an outline with no extent.
fn path(outline: &Outline) -> Option<Path> {
    match *outline {
        Outline::Path(ref points) | Outline::Polygon(ref points) => {
            let mut path = PathBuilder::new();
            let &[x, y] = points.first()?;
            path.move_to(x as f32, y as f32);
            points[1..].iter().for_each(|&[x, y]| path.line_to(x as f32, y as f32));
            if matches!(outline, Outline::Polygon(_)) {
                path.close();
            }
            path.finish()
        }
        Outline::Circle { centre: [x, y], radius } => PathBuilder::from_circle(x as f32, y as f32, radius as f32),
        Outline::Square { corner: [x, y], side } => {
            Rect::from_xywh(x as f32, y as f32, side as f32, side as f32).map(PathBuilder::from_rect)
        }
    }
}
