//! What is behind the objects, and the walls. The twin of `canvas/backdrops.js` and `drawWorld`.

use std::f64::consts::FRAC_PI_4;

use springroom_protocol::{Backdrop, Settings};

use super::figure::{BLACK, WHITE, blend, faded};
use super::pen::{Pen, Point, noise};
use super::view::{Bounds, GARDEN_SKY, is_outdoors, shorter_side};
use super::{lab, landscape, solids};

/// The holes of the pegboard along the world's shorter side.
const HOLES: f64 = 12.0;

pub fn draw(pen: &mut Pen) {
    let (settings, palette) = (pen.scene.settings(), pen.palette);
    if is_outdoors(settings) {
        return landscape::draw(pen);
    }
    let has_walls = settings.wall_left || settings.wall_top || settings.wall_right || settings.wall_bottom;
    let is_boxed = matches!(settings.backdrop, Backdrop::None | Backdrop::Paper) && has_walls;
    pen.band(f64::NEG_INFINITY, f64::INFINITY, if is_boxed { palette.outside } else { palette.board });
    if is_boxed {
        pen.rectangle(Bounds::walls(settings), palette.board, None);
    }
    match settings.backdrop {
        Backdrop::Lab => {
            lab::bands(settings).into_iter().for_each(|(top, colour)| pen.band(f64::NEG_INFINITY, top, colour))
        }
        Backdrop::Night => landscape::draw_stars(pen, -0.7),
        Backdrop::Paper => paper(pen, settings),
        Backdrop::Garden => garden(pen, settings),
        _ => pegboard(pen, settings),
    }
    solids::draw_ground(pen, false);
}

pub fn draw_walls(pen: &mut Pen) {
    let (settings, palette, pixel) = (pen.scene.settings(), pen.palette, pen.pixel);
    let is_wooden = !matches!(settings.backdrop, Backdrop::Lab | Backdrop::Garden);
    let width =
        if is_wooden { (shorter_side(settings) / 45.0).max(4.0 * pixel).min(12.0 * pixel) } else { 4.0 * pixel };
    // A wall stands just outside the world, unless the picture ends there.
    let ends_at_walls = pen.view.left == 0.0 && pen.view.right == settings.width;
    let Bounds { left, right, bottom, top } =
        Bounds::walls(settings).grown(if ends_at_walls { 0.0 } else { width / 2.0 });
    let (ceiling, outdoors) = ([[left, top], [right, top]], is_outdoors(settings));
    // In the open air the floor is the ground, and the ceiling is a pane of glass on two posts.
    if outdoors && settings.wall_top {
        pen.stroke(ceiling, width, faded(WHITE, if palette.is_dark { 0.1 } else { 0.5 }));
    }
    let sides = [
        (settings.wall_left, [[left, bottom], [left, top]]),
        (settings.wall_top && !outdoors, ceiling),
        (settings.wall_right, [[right, top], [right, bottom]]),
        (settings.wall_bottom && !outdoors, [[right, bottom], [left, bottom]]),
    ];
    let mut draw =
        |width, colour| sides.iter().filter(|(is_on, _)| *is_on).for_each(|&(_, ends)| pen.stroke(ends, width, colour));
    draw(width, if is_wooden { blend(palette.frame, BLACK, 0.25) } else { palette.rod });
    if is_wooden {
        draw(width - 3.0 * pixel, palette.frame);
    }
}

fn pegboard(pen: &mut Pen, settings: &Settings) {
    // However long and thin the world is, there are only so many.
    let step = (shorter_side(settings) / HOLES).max(pen.side / HOLES / 4.0);
    let row =
        |first: f64, end: f64| (0..).map(move |n: u32| first + f64::from(n) * step).take_while(move |&at| at < end);
    let colour = blend(pen.palette.board, pen.palette.outside, 0.45);
    for x in row((settings.width % step + step) / 2.0, settings.width - step / 4.0) {
        row(step / 2.0, settings.height).for_each(|y| pen.disc([x, y], step / 14.0, colour));
    }
}

/// Discs strewn over the world, wholly inside it. `size` is the largest radius, as a share of its shorter side.
fn strewn(settings: &Settings, count: u32, salt: u32, size: f64) -> impl Iterator<Item = (Point, f64)> {
    let most = size * shorter_side(settings);
    (0..count).map(f64::from).map(move |i| {
        let along = |side: f64, salt| 2.0 * most + noise(i, salt) * (side - 4.0 * most);
        ([along(settings.width, salt), along(settings.height, salt + 1)], most * (0.35 + 0.65 * noise(i, salt + 2)))
    })
}

fn paper(pen: &mut Pen, &Settings { width, height, .. }: &Settings) {
    for line in 1..32 {
        let at = f64::from(line) * pen.side / 32.0;
        let lines = [(at < width, [[at, 0.0], [at, height]]), (at < height, [[0.0, at], [width, at]])];
        lines.into_iter().filter(|(fits, _)| *fits).for_each(|(_, ends)| pen.stroke(ends, pen.pixel, 0xe9dfc6));
    }
}

fn garden(pen: &mut Pen, settings: &Settings) {
    let Settings { width, height, .. } = *settings;
    let sky = GARDEN_SKY * height;
    let unit = sky.min(width / 5.0);
    strewn(settings, 160, 1, 0.004).for_each(|(at, radius)| pen.disc(at, radius, 0x35231a));
    for (salt, colour) in [(4, 0x5d4636), (14, 0x66574b)] {
        for (stone, ([x, y], radius)) in (0..).map(|n: u32| f64::from(n)).zip(strewn(settings, 26, salt, 0.02)) {
            let corner = |corner| {
                let (sin, cos) = (f64::from(corner) * FRAC_PI_4 + stone).sin_cos();
                let reach = radius * (0.75 + 0.25 * noise(stone, corner));
                [x + 1.4 * reach * cos, y + reach * sin]
            };
            pen.fill((0..8).map(corner), colour);
        }
    }

    pen.band(height, f64::INFINITY, 0xa9dcf7);
    pen.disc([0.87 * width, height + 0.66 * sky], 0.2 * unit, 0xffd95a);
    for share in [0.16, 0.55] {
        for (aside, up, radius) in [(-0.2, 0.66, 0.11), (0.0, 0.7, 0.17), (0.21, 0.66, 0.12)] {
            pen.disc([share * width + aside * unit, height + up * sky], radius * unit, WHITE);
        }
    }
    for (salt, least, colour) in [(0, 0.2, 0x3d8b37), (1, 0.12, 0x62b548)] {
        let step = shorter_side(settings) / 45.0;
        let blade = |(_, i): (f64, f64)| {
            let tip = [(i + noise(i, salt)) * step, height + sky * (least + 0.16 * noise(i, salt + 3))];
            vec![[i * step, height], tip, [(i + 1.0) * step, height]]
        };
        let blades = landscape::strew(pen, 1.0 / 45.0).into_iter().map(blade).collect();
        pen.fill_as_one(blades, colour);
    }
}
