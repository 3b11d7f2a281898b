//! A race's start and finish, and a marker over each entrant. A plainer twin of `canvas/draw-race.js`, with no words.

use std::collections::BTreeMap;

use springroom_protocol::{Id, Scene};

use super::bodies::disc_bounds;
use super::figure::{Rgb, WHITE, faded, paint};
use super::pen::{Pen, Point};
use super::view::Bounds;

const INK: Rgb = 0x1d2138;
const GREEN: Rgb = 0x1f9d55;
const GOLD: Rgb = 0xf2b705;
const USUAL_ENTRANT: Rgb = 0x6a6f9c;
/// A flagpole's height, as a share of the world's, and in its flag's squares.
const POLE: f64 = 0.42;
const SQUARES: u32 = 18;
const COLUMNS: u32 = 6;
const ROWS: u32 = 4;

/// The colour of each mass that is in an entrant.
pub fn liveries(scene: &Scene) -> BTreeMap<Id, Rgb> {
    let mut liveries = BTreeMap::new();
    for (entrant, masses) in scene.entrant_machines() {
        liveries.extend(masses.into_iter().map(|id| (id, paint(entrant.colour, USUAL_ENTRANT))));
    }
    liveries
}

/// The height at `x` of the highest solid link between nails that is not above `ceiling`, or of the floor.
fn ground_at(pen: &Pen, x: f64, ceiling: f64) -> f64 {
    let solid = pen.scene.springs_with_parts().filter(|link| link.parts.solid && !link.parts.broken);
    let heights = solid.filter_map(|link| pen.ends(link)).filter_map(|[a, b]| {
        let share = (x - a.x) / (b.x - a.x);
        (a.fixed && b.fixed && (0.0..=1.0).contains(&share)).then_some(a.y + share * (b.y - a.y))
    });
    heights.filter(|&y| y <= ceiling).fold(0.0, f64::max)
}

/// Each of the `colours` takes every other square.
fn chequer(pen: &mut Pen, [columns, rows]: [u32; 2], colours: [Rgb; 2], corner: impl Fn(f64, f64) -> Point) {
    for (parity, colour) in (0_u32..).zip(colours) {
        let cells = (0..columns * rows).map(|cell| (cell % columns, cell / columns));
        let cells =
            cells.filter(|(column, row)| (column + row) % 2 == parity).map(|(i, j)| (f64::from(i), f64::from(j)));
        let square =
            |(i, j): (f64, f64)| vec![corner(i, j), corner(i + 1.0, j), corner(i + 1.0, j + 1.0), corner(i, j + 1.0)];
        pen.fill_as_one(cells.map(square).collect(), colour);
    }
}

pub fn draw_flags(pen: &mut Pen) {
    let Some(course) = pen.scene.courses().next() else { return };
    let height = POLE * pen.scene.settings().height;
    let square = height / f64::from(SQUARES);
    let across = course.direction() * square;
    let finish = [course.finish, ground_at(pen, course.finish, f64::INFINITY)];
    let start = [course.start, ground_at(pen, course.start, course.start_height.unwrap_or(f64::INFINITY))];
    let tape = [faded(INK, 0.35), faded(WHITE, 0.35)];
    chequer(pen, [2, SQUARES - ROWS], tape, |column, row| [finish[0] + column * across, finish[1] + row * square]);
    for ([x, foot], colours) in [(finish, [INK, WHITE]), (start, [GREEN, GREEN])] {
        let top = foot + height;
        let cloth = |column: f64, row: f64| [x + column * across, top - square * (row + 0.3 * (0.9 * column).sin())];
        let columns = || (0..=COLUMNS).map(f64::from);
        let hem =
            columns().map(|column| cloth(column, 0.0)).chain(columns().rev().map(|column| cloth(column, ROWS.into())));
        let hem = Vec::from_iter(hem);
        pen.fill(hem.clone(), colours[1]);
        chequer(pen, [COLUMNS, ROWS], colours, cloth);
        pen.stroke(hem, pen.pixel, pen.palette.rod);
        pen.stroke([[x, foot], [x, top]], (0.35 * square).max(1.5 * pen.pixel), pen.palette.rod);
        pen.disc([x, top], 0.45 * square, GOLD);
    }
}

/// A pointer in each entrant's colour, which tells apart those that have no filled body.
pub fn draw_markers(pen: &mut Pen) {
    let (scene, size) = (pen.scene, 6.0 * pen.pixel);
    for (entrant, masses) in scene.entrant_machines() {
        let discs = masses.into_iter().filter_map(|id| scene.mass(id)).map(disc_bounds);
        let Some(bounds) = discs.reduce(Bounds::union) else { continue };
        let (x, tip) = (bounds.centre()[0], bounds.top + 1.5 * size);
        let corners = [[x, tip], [x + size, tip + 1.6 * size], [x - size, tip + 1.6 * size], [x, tip]];
        pen.stroke(corners, 0.5 * size, WHITE);
        pen.fill(corners, paint(entrant.colour, USUAL_ENTRANT));
    }
}
