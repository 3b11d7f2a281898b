//! Links, with a look for each kind and style. The twin of `canvas/draw-springs.js`.

use std::collections::BTreeSet;
use std::f64::consts::TAU;

use springroom_protocol::{Colouring, Id, LinkKind, LinkStyle, Mass, Spring};

use super::figure::{BLACK, Rgb, blend, faded, paint};
use super::pen::{Pen, Segment, curve, position};
use super::solids::Tints;
use super::strain::{self, wanted_length};

/// The width in pixels from which a bar has a darker edge, unless there are more links than this.
const EDGED: f64 = 5.0;
const MOST_EDGED: usize = 500;

/// `rims` are the colours that masses take from their skins, and `bracing` is the links of filled bodies.
pub fn draw(pen: &mut Pen, links: &[&Spring], rims: &Tints, bracing: &BTreeSet<Id>) {
    let (palette, width) = (pen.palette, pen.line());
    let strains = (pen.scene.settings().colouring == Colouring::Tension).then(|| strain::of_links(pen.scene, links));
    let (mut thin, mut thick_bodies) = (Vec::new(), Vec::new());
    for (index, &link) in links.iter().enumerate() {
        let parts = &link.parts;
        let Some(masses) = pen.ends(link).filter(|_| parts.style != LinkStyle::Hidden) else { continue };
        if parts.style == LinkStyle::Body && !parts.broken {
            let own = parts.colour.or(masses[1].parts.colour).or(masses[0].parts.colour);
            thick_bodies.push((masses, paint(own, palette.mass)));
            continue;
        }
        let rim = rims.get(&link.a).filter(|_| strains.is_none() && rims.contains_key(&link.b));
        let is_rod = parts.kind == LinkKind::Rod;
        let usual = match (rim, &strains) {
            _ if parts.style == LinkStyle::Ground => palette.grass,
            (Some(&rim), _) if parts.solid || is_rod => rim,
            _ if is_rod => palette.rod,
            // The bracing of a filled shape is faint, so that the shape shows as one body.
            (Some(_), _) if !parts.is_set() => faded(palette.paper, 0.5),
            (_, Some(strains)) => palette.strained(palette.spring, strains[index]),
            _ if bracing.contains(&link.id) && !parts.is_set() => faded(palette.spring, 0.35),
            _ => palette.spring,
        };
        thin.push((link, masses, paint(parts.colour.filter(|_| strains.is_none() || is_rod), usual)));
    }
    // All the edges go down first, so that a track of bars has no joints.
    let edge = if links.len() <= MOST_EDGED { 2.5 * pen.pixel } else { 0.0 };
    let edge_of =
        |link: &Spring, pixel: f64| if is_bar(link) && link.parts.thickness >= EDGED * pixel { edge } else { 0.0 };
    for &(link, masses, colour) in &thin {
        if edge_of(link, pen.pixel) > 0.0 {
            pen.stroke(masses.map(position), link.parts.thickness, blend(colour, BLACK, 0.25));
        }
    }
    for (link, masses, colour) in thin {
        let bar_width = link.parts.thickness.max(pen.pixel) - edge_of(link, pen.pixel);
        draw_one(pen, link, masses, [width, bar_width], colour);
    }
    draw_thick_bodies(pen, &thick_bodies);
}

/// A rod, ground or a solid spring, which is drawn at its true width.
fn is_bar(Spring { parts, .. }: &Spring) -> bool {
    let is_plain = matches!(parts.kind, LinkKind::Spring | LinkKind::Stick);
    !parts.broken && parts.style != LinkStyle::Coil && (parts.kind == LinkKind::Rod || (parts.solid && is_plain))
}

fn draw_one(pen: &mut Pen, link: &Spring, [a, b]: [&Mass; 2], [width, true_width]: [f64; 2], colour: Rgb) {
    let (parts, pixel, ends) = (&link.parts, pen.pixel, [position(a), position(b)]);
    let line = Segment::new(ends[0], ends[1]);
    if parts.broken {
        let reach = link.rest_length.min(line.length) / 3.0;
        for (end, stub) in [(0.0, reach), (1.0, -reach)] {
            let points = [line.at(end, 0.0, 0.0), line.at(end, 0.0, 0.7 * stub), line.at(end, 0.25 * stub, stub)];
            pen.stroke(points, width, faded(colour, 0.55));
        }
        return;
    }
    if parts.solid && !is_bar(link) {
        pen.stroke(ends, true_width, faded(colour, 0.3));
    }
    match parts.kind {
        _ if is_bar(link) => pen.stroke(ends, true_width, colour),
        _ if parts.style == LinkStyle::Coil => {
            // The turns go by the rest length, so that they spread as it stretches.
            let rest = if link.rest_length > 0.0 { link.rest_length } else { 80.0 };
            let corners = 2 * ((rest / 14.0).round() as u32).clamp(3, 14);
            let zigzag = (0..corners).map(|n| {
                let aside = if n % 2 == 0 { 3.5 * width } else { -3.5 * width };
                line.at(0.14 + 0.72 * (f64::from(n) + 0.5) / f64::from(corners), aside, 0.0)
            });
            let points = [ends[0], line.at(0.14, 0.0, 0.0)].into_iter().chain(zigzag);
            pen.stroke(points.chain([line.at(0.86, 0.0, 0.0), ends[1]]), 0.85 * width, colour);
        }
        LinkKind::Stick => pen.stroke(ends, 2.2 * width, colour),
        LinkKind::Seek => pen.stroke(ends, 0.5 * width, faded(colour, 0.4)),
        LinkKind::Strut => {
            pen.stroke(ends, 3.0 * width, colour);
            pen.stroke(ends, 1.4 * width, pen.palette.paper);
        }
        LinkKind::Rope => {
            // A parabola of this depth is about as long as the rope.
            let sag = (0.375 * line.length * (wanted_length(pen.scene, link) - line.length).max(0.0)).sqrt();
            let down = if b.x > a.x { -sag } else { sag };
            let pieces = if sag > 0.5 { 10 } else { 1 };
            pen.stroke(curve(pieces, |t| line.at(t, 4.0 * t * (1.0 - t) * down, 0.0)), 1.2 * width, colour);
        }
        _ => pen.stroke(ends, width, colour),
    }
    if parts.one_way || parts.kind == LinkKind::Seek {
        // A muscle's belly has the middle.
        let share = if parts.muscle > 0.0 { 0.8 } else { 0.5 };
        let size = (2.0 * pixel + 1.5 * width).min(line.length / 5.0);
        pen.fill([line.at(share, size, -size), line.at(share, 0.0, 1.2 * size), line.at(share, -size, -size)], colour);
    }
    if parts.muscle > 0.0 && link.rest_length > 0.0 {
        // A belly that swells as the muscle shortens.
        let usual = (1.5 * pixel + 1.4 * width).min(link.rest_length / 18.0);
        let girth = usual * (1.8 - 0.8 * wanted_length(pen.scene, link) / link.rest_length);
        let belly = curve(16, |t| {
            let (sin, cos) = (TAU * t).sin_cos();
            line.at(0.5 - 0.2 * cos, girth * sin * sin.abs(), 0.0)
        });
        pen.fill(belly, pen.palette.muscle);
    }
}

/// Each link is a cone between the discs at its ends. All the edges go down before any flesh, so no joint shows.
fn draw_thick_bodies(pen: &mut Pen, bodies: &[([&Mass; 2], Rgb)]) {
    for (grow, shade) in [(1.5 * pen.pixel, 0.35), (0.0, 0.0)] {
        for &([from, to], colour) in bodies {
            let (line, colour) = (Segment::new(position(from), position(to)), blend(colour, BLACK, shade));
            let [a, b] = [from.radius() + grow, to.radius() + grow];
            let sin = ((a - b) / line.length.max(f64::MIN_POSITIVE)).clamp(-1.0, 1.0);
            let cos = (1.0 - sin * sin).sqrt();
            let corners = [(0.0, a, cos), (1.0, b, cos), (1.0, b, -cos), (0.0, a, -cos)];
            pen.fill(corners.map(|(end, radius, side)| line.at(end, radius * side, radius * sin)), colour);
            pen.disc(position(from), a, colour);
            pen.disc(position(to), b, colour);
        }
    }
}
