//! The sky, hills and ground around a world in which things fall. The twin of `canvas/landscape.js`.

use springroom_protocol::Settings;

use super::figure::{BLACK, Rgb, blend, faded};
use super::pen::{Pen, Point, curve, noise};
use super::solids::{self, ground_links};
use super::view::{Bounds, shorter_side};

struct Colours {
    horizon: Rgb,
    zenith: Rgb,
    /// The far ones, and the near.
    hills: [Rgb; 2],
    cloud: Rgb,
    turf: Rgb,
}

const DAY: Colours =
    Colours { horizon: 0xf2faff, zenith: 0xa9d6fb, hills: [0xd3ecec, 0xc2e6cb], cloud: 0xf7fcff, turf: 0x7ccb62 };
const DUSK: Colours =
    Colours { horizon: 0x453a72, zenith: 0x101633, hills: [0x302e60, 0x232850], cloud: 0x2e3162, turf: 0x3b8551 };

/// The sky is flat bands, which suit a GIF's few colours better than a gradient does.
const BANDS: u32 = 32;
const HILL_PIECES: u32 = 80;
/// With fewer pixels than this to the world's shorter side, details are too small and too many to draw.
const SMALLEST_UNIT: f64 = 100.0;
/// With more ground links than this in view, the earth has no pebbles and the turf no fringe.
const MOST_DETAILED: usize = 500;

/// How far below the floor the turf reaches. It is seen a little from above, so shadows can lie on it.
pub fn turf_depth(settings: &Settings) -> f64 {
    0.035 * shorter_side(settings)
}

/// An x and an index for each stretch of land that is in view, unless they would be too small to see. `spacing` is a
/// share of the world's shorter side.
pub fn strew(pen: &Pen, spacing: f64) -> Vec<(f64, f64)> {
    let unit = shorter_side(pen.scene.settings());
    let spacing = spacing * unit;
    let count = if unit / pen.pixel < SMALLEST_UNIT { 0 } else { (pen.view.width() / spacing) as u32 + 4 };
    let indices = (0..count).map(|n| (pen.view.left / spacing).floor() - 1.0 + f64::from(n));
    indices.map(|index| ((index + 0.7 * noise(index, 1)) * spacing, index)).collect()
}

/// `low` is the height of the lowest, as a share of the world's.
pub fn draw_stars(pen: &mut Pen, low: f64) {
    // They shrink with the world, so that none is taken for a mass.
    let size = pen.pixel.min(shorter_side(pen.scene.settings()) / 400.0);
    for (salt, spacing, radius, opacity) in [(2, 0.016, 0.8, 0.35), (9, 0.07, 1.2, 0.6)] {
        for (x, i) in strew(pen, spacing) {
            let y = (low + (1.7 - low) * noise(i, salt)) * pen.scene.settings().height;
            pen.disc([x, y], radius * size, faded(0xc5cdff, opacity));
        }
    }
}

pub fn draw(pen: &mut Pen) {
    let settings = pen.scene.settings();
    let is_night = pen.palette.is_dark;
    let colours = if is_night { &DUSK } else { &DAY };
    let height = 1.2 * settings.height / f64::from(BANDS);
    for band in 0..BANDS {
        // Each overlaps the next, or smoothing would leave a seam.
        let bottom = if band == 0 { f64::NEG_INFINITY } else { f64::from(band) * height };
        let top = if band == BANDS - 1 { f64::INFINITY } else { f64::from(band + 1) * height + 3.0 * pen.pixel };
        pen.band(bottom, top, blend(colours.horizon, colours.zenith, f64::from(band) / f64::from(BANDS)));
    }
    if is_night {
        draw_stars(pen, 0.35);
    }
    draw_clouds(pen, colours.cloud);
    if settings.wall_bottom {
        draw_hills(pen, colours.hills);
        draw_earth(pen, colours.turf);
    }
    solids::draw_ground(pen, settings.wall_bottom);
}

/// Each is a row of discs on one flat base.
fn draw_clouds(pen: &mut Pen, colour: Rgb) {
    let settings = pen.scene.settings();
    for (x, i) in strew(pen, 0.62) {
        let y = (0.58 + 0.34 * noise(i, 3)) * settings.height;
        let size = (0.03 + 0.02 * noise(i, 4)) * shorter_side(settings);
        for (aside, radius) in [(-1.3, 0.7), (0.0, 1.15), (1.3, 0.8)] {
            pen.disc([x + aside * size, y + radius * size], radius * size, colour);
        }
        pen.rectangle(Bounds { left: x - 1.3 * size, right: x + 1.3 * size, bottom: y, top: y + size }, colour, None);
    }
}

fn draw_hills(pen: &mut Pen, colours: [Rgb; 2]) {
    let (unit, view) = (shorter_side(pen.scene.settings()), pen.view.grown(pen.pixel));
    if unit / pen.pixel < SMALLEST_UNIT {
        return;
    }
    for (near, colour) in [0.0, 1.0].into_iter().zip(colours) {
        // The far hills slide past more slowly than the near ones as the view moves.
        let drift = (0.5 - 0.25 * near) * (view.centre()[0] - pen.scene.settings().width / 2.0);
        let ridge = curve(HILL_PIECES, |t| {
            let x = view.left + t * view.width();
            let phase: f64 = (x - drift) / unit * (3.1 + 1.3 * near) + 2.0 * near;
            [x, unit * (0.2 - 0.11 * near) * (1.0 + 0.35 * phase.sin() + 0.18 * (2.3 * phase + 1.0).sin())]
        });
        pen.fill([[view.right, 0.0], [view.left, 0.0]].into_iter().chain(ridge), colour);
    }
}

/// The height of the highest of `slopes` at `x`, or of the floor. Each slope goes from left to right.
pub fn height_at(slopes: &[[Point; 2]], x: f64) -> f64 {
    let under = slopes.iter().filter(|[a, b]| (a[0]..b[0]).contains(&x));
    under.map(|[a, b]| a[1] + (b[1] - a[1]) * (x - a[0]) / (b[0] - a[0])).fold(0.0, f64::max)
}

/// The floor, the hills that someone has drawn on it, and the turf on both.
fn draw_earth(pen: &mut Pen, turf: Rgb) {
    let (settings, palette) = (pen.scene.settings(), pen.palette);
    let (unit, depth) = (shorter_side(settings), turf_depth(settings));
    let Bounds { left, right, .. } = pen.view.grown(2.0 * depth);
    // Ground with no colour is a grassy slope, and one that meets a side wall goes on level beyond it.
    let (mut slopes, mut beyond, mut coloured) = (Vec::new(), Vec::new(), Vec::new());
    let (near, far) = (0.01 * unit, settings.width - 0.01 * unit);
    for ([a, b], colour) in ground_links(pen.scene, pen.most) {
        if b[0] > left && a[0] < right {
            if colour.is_some() { &mut coloured } else { &mut slopes }.push([a, b]);
        }
        if colour.is_none() && settings.wall_left && (left..near).contains(&a[0]) && b[0] >= near {
            beyond.push([[left, a[1]], a]);
        }
        if colour.is_none() && settings.wall_right && (far..right).contains(&b[0]) && a[0] <= far {
            beyond.push([b, [right, b[1]]]);
        }
    }
    slopes.extend(&beyond);
    let fill_under = |pen: &mut Pen, pieces: &[[Point; 2]], floor: &dyn Fn(f64) -> f64, colour| {
        let slices = pieces.iter().map(|&[a, b]| vec![a, b, [b[0], floor(b[1])], [a[0], floor(a[1])]]);
        pen.fill_as_one(slices.collect(), colour);
    };
    let details = |pen: &Pen, spacing| {
        if slopes.len() + coloured.len() <= MOST_DETAILED { strew(pen, spacing) } else { Vec::new() }
    };

    pen.band(f64::NEG_INFINITY, 0.0, palette.earth);
    pen.band(-depth, 0.0, turf);
    pen.band(-0.18 * depth, 0.0, palette.grass);
    // No grass grows under a hill.
    fill_under(pen, &[&slopes[..], &coloured[..]].concat(), &|_| -1.1 * depth, palette.earth);
    for (x, i) in details(pen, 0.04) {
        let top = height_at(&slopes, x);
        let y = top - 2.4 * depth - (top + 0.6 * unit) * noise(i, 5).powi(2);
        pen.disc([x, y], (0.12 + 0.2 * noise(i, 6)) * depth, blend(palette.earth, BLACK, 0.1));
    }
    fill_under(pen, &slopes, &|y| y - depth, turf);
    for (x, i) in details(pen, 0.0385) {
        let radius = (0.5 + 0.2 * noise(i, 7)) * depth;
        // On a steep slope a tuft would stick out into the air.
        let [before, at, after] = [x - radius, x, x + radius].map(|x| height_at(&slopes, x));
        if at - before.min(after) <= 0.55 * radius && !coloured.iter().any(|[a, b]| (a[0]..b[0]).contains(&x)) {
            pen.disc([x, at - 0.8 * depth], radius, turf);
        }
    }
    fill_under(pen, &beyond, &|y| y - 0.18 * depth, palette.grass);
}
