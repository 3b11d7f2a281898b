//! Ground, skins and hinges. The twin of `canvas/draw-solids.js`.

use std::collections::BTreeMap;
use std::f64::consts::TAU;

use springroom_protocol::{Colour, Hinge, Id, LinkStyle, Scene, Skin};

use super::figure::{Rgb, WHITE, blend, faded, paint};
use super::pen::{Pen, Point, Segment, curve, position};

/// The colour that each mass takes from its skin or its body, unless it has its own.
pub type Tints = BTreeMap<Id, Rgb>;

/// The ends of each link that is drawn as ground, from left to right, and its colour. Of more than `most`, it is an even
/// sample.
pub fn ground_links(scene: &Scene, most: usize) -> impl Iterator<Item = ([Point; 2], Option<Colour>)> {
    let links = scene.springs_with_parts().filter(|link| link.parts.style == LinkStyle::Ground && !link.parts.broken);
    let stride = links.clone().count().div_ceil(most).max(1);
    links.step_by(stride).filter_map(|link| {
        let [a, b] = [position(scene.mass(link.a)?), position(scene.mass(link.b)?)];
        Some((if a[0] <= b[0] { [a, b] } else { [b, a] }, link.parts.colour))
    })
}

/// The earth under those links. A landscape draws those with no colour itself, with turf.
pub fn draw_ground(pen: &mut Pen, coloured_only: bool) {
    let mut by_colour: BTreeMap<Rgb, Vec<Vec<Point>>> = BTreeMap::new();
    for ([left, right], own) in ground_links(pen.scene, pen.most).filter(|(_, own)| own.is_some() || !coloured_only) {
        let colour = own.map_or(pen.palette.earth, |own| blend(own.rgb(), pen.palette.paper, 0.55));
        by_colour.entry(colour).or_default().push(vec![left, right, [right[0], 0.0], [left[0], 0.0]]);
    }
    by_colour.into_iter().for_each(|(colour, slices)| pen.fill_as_one(slices, colour));
}

/// Whether a point is inside a ring, by the even-odd rule.
fn encloses(ring: &[Point], [x, y]: Point) -> bool {
    let sides = ring.iter().zip(ring.iter().cycle().skip(1));
    let crossed =
        sides.filter(|(a, b)| (a[1] > y) != (b[1] > y) && x < a[0] + (y - a[1]) * (b[0] - a[0]) / (b[1] - a[1]));
    crossed.count() % 2 == 1
}

/// Fills a skin through at most `corners` of its masses, unless it has burst. Its ring takes its colour, and with
/// `tints_inside` so do the masses that are braced inside it.
pub fn draw_skin(pen: &mut Pen, skin: &Skin, corners: usize, tints_inside: bool, tints: &mut Tints) {
    let scene = pen.scene;
    let colour = paint(skin.colour, pen.palette.skin);
    let rim = blend(colour, pen.palette.mass, 0.3);
    let kept = || skin.masses.iter().step_by(skin.masses.len().div_ceil(corners).max(1));
    let ring = Vec::from_iter(kept().filter_map(|&id| scene.mass(id)).map(position));
    tints.extend(kept().map(|&id| (id, rim)));
    let mut open = if tints_inside { skin.masses.clone() } else { Vec::new() };
    while let Some(id) = open.pop() {
        for link in scene.springs_on(id).filter_map(|link| scene.spring(link)) {
            let next = if link.a == id { link.b } else { link.a };
            if !tints.contains_key(&next) && scene.mass(next).is_some_and(|mass| encloses(&ring, position(mass))) {
                tints.insert(next, rim);
                open.push(next);
            }
        }
    }
    if scene.has_burst(skin) {
        return;
    }
    pen.fill(ring.iter().copied(), faded(colour, 0.8));
    // A highlight towards the top left tells a balloon from a plain fill.
    if skin.pressure > 0.0 && !ring.is_empty() {
        let [x, y] = [0, 1].map(|axis| ring.iter().map(|at| at[axis] / ring.len() as f64).sum::<f64>());
        let inner = ring.iter().map(|at| (at[0] - x).hypot(at[1] - y)).fold(pen.side, f64::min);
        pen.disc([x - 0.4 * inner, y + 0.4 * inner], 0.18 * inner, faded(WHITE, 0.55));
    }
}

/// An arc across a hinge's angle, or most of a ring with an arrowhead for a motor.
pub fn draw_hinge(pen: &mut Pen, hinge: &Hinge) {
    let [Some(a), Some(pivot), Some(b)] = [hinge.a, hinge.pivot, hinge.b].map(|id| pen.scene.mass(id)) else { return };
    let [start, end] = [a, b].map(|arm| (arm.y - pivot.y).atan2(arm.x - pivot.x));
    let radius = (0.45 * a.distance(pivot).min(b.distance(pivot))).min(24.0).max(pivot.radius() + 8.0);
    let sweep = hinge.motor_speed.map_or((end - start).rem_euclid(TAU), |speed| if speed < 0.0 { -5.0 } else { 5.0 });
    let at = |t: f64| {
        let (sin, cos) = (end - sweep * (1.0 - t)).sin_cos();
        [pivot.x + radius * cos, pivot.y + radius * sin]
    };
    let colour = paint(hinge.colour, if hinge.motor_speed.is_some() { pen.palette.mass } else { pen.palette.hinge });
    pen.stroke(curve(20, at), (4.0 * pen.pixel).min(2.5), colour);
    if hinge.motor_speed.is_some_and(|speed| speed != 0.0) {
        let tip = Segment::new(at(0.95), at(1.0));
        pen.fill([tip.at(1.0, 4.5, -2.0), tip.at(1.0, 0.0, 6.0), tip.at(1.0, -4.5, -2.0)], colour);
    }
}
