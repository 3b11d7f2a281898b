//! Finds the bodies in a tangle of masses and links, fills them with colour and casts their shadows. The twin of
//! `canvas/bodies.js` and `canvas/draw-bodies.js`.

use std::collections::{BTreeMap, BTreeSet};

use springroom_protocol::{Colour, Colouring, Id, LinkKind, LinkStyle, Mass, Scene, Shape, Spring};

use super::figure::{BLACK, Rgb, WHITE, blend, faded, paint};
use super::landscape::turf_depth;
use super::pen::{Pen, Point, ellipse, position};
use super::view::{Bounds, has_ground};

/// For bodies with no colour of their own. None is the blue or the orange of a loaded link.
const HUES: [Rgb; 7] = [0xf2b705, 0xf0508c, 0x22b573, 0x9b5de5, 0x10b5b0, 0xef5350, 0x8bc020];
/// A braced square has four triangles to about four links. Many more than that lie over each other many times.
const MOST_FACES_PER_LINK: usize = 2;
/// A mass inside a cloth has four links, and is a corner of four squares.
const WEAVE: usize = 4;
/// With more bodies or balls than this, shadows and shading are too small to see and slow to paint.
pub const MOST_SHADED: usize = 150;
/// With more links than this in all faces, bodies have no rounded edge, as wide lines are slow to paint.
const MOST_PADDED: usize = 250;
/// A colour whose red, green and blue are all this close is a grey.
const GREY: u8 = 56;
/// What a fill is mixed with on a dark background. Black would make yellows muddy.
const DIM: Rgb = 0x45427a;
/// A shadow has faded away when its body is this share of the world's height above the floor.
const SHADOW_REACH: f64 = 0.6;

pub struct Body<'a> {
    pub masses: Vec<&'a Mass>,
    /// Each triangle, and each square of a cloth, or `None` if there are too many to list. It is then
    /// filled as a whole.
    faces: Option<Vec<Face<'a>>>,
    pub hue: Rgb,
    /// The colour of the entrant that it is part of, which all its faces take.
    pub livery: Option<Rgb>,
}

struct Face<'a> {
    corners: Vec<&'a Mass>,
    edges: Vec<&'a Spring>,
}

impl Face<'_> {
    /// That which two of its edges share, or else that of any.
    fn colour(&self) -> Option<Colour> {
        let colours = Vec::from_iter(self.edges.iter().filter_map(|edge| edge.parts.colour));
        let shared = (1..colours.len()).find(|&index| colours[..index].contains(&colours[index]));
        colours.get(shared.unwrap_or(0)).copied()
    }
}

/// Grey or white links are steelwork or a web, which one sees through.
fn is_grey(colour: Colour) -> bool {
    let [_, red, green, blue] = colour.rgb().to_be_bytes();
    red.max(green).max(blue) - red.min(green).min(blue) < GREY
}

/// For each mass, by its index, those that it shares the edge of a face with, in order.
struct Edges(Vec<Vec<usize>>);

impl Edges {
    fn join(&self, a: usize, b: usize) -> bool {
        self.0[a].binary_search(&b).is_ok()
    }

    fn common(&self, a: usize, b: usize) -> impl Iterator<Item = usize> {
        let (few, many) = if self.0[a].len() < self.0[b].len() { (a, b) } else { (b, a) };
        self.0[few].iter().copied().filter(move |&c| self.join(many, c))
    }

    fn triangles(&self, a: usize) -> impl Iterator<Item = Vec<usize>> {
        let later = self.0[a].iter().copied().filter(move |&b| b > a);
        later.flat_map(move |b| self.common(a, b).filter(move |&c| c > b).map(move |c| vec![a, b, c]))
    }

    /// The squares around a mass inside a cloth. A lone square or a ladder folds flat, so it is left open.
    fn squares(&self, a: usize) -> Vec<Vec<usize>> {
        let around = &self.0[a];
        let mut squares = Vec::new();
        for (index, &b) in
            around.iter().enumerate().filter(|(_, b)| around.len() == WEAVE && self.0[**b].len() <= WEAVE)
        {
            for &d in around[index + 1..].iter().filter(|&&d| !self.join(b, d)) {
                squares.extend(self.common(b, d).filter(|&c| c != a && !self.join(a, c)).map(|c| vec![a, b, c, d]));
            }
        }
        if squares.len() == WEAVE { squares } else { Vec::new() }
    }

    fn faces(&self, members: &[usize], most_triangles: usize) -> Option<Vec<Vec<usize>>> {
        let mut faces = Vec::from_iter(members.iter().flat_map(|&a| self.triangles(a)).take(most_triangles + 1));
        if faces.len() > most_triangles {
            return None;
        }
        let mut seen = BTreeSet::new();
        let squares = members.iter().flat_map(|&a| self.squares(a));
        faces.extend(squares.filter(|square| seen.insert(BTreeSet::from_iter(square.iter().copied()))));
        Some(faces)
    }
}

/// Every mass is in one body. A broken link still joins its ends, so that the pieces keep their colour.
pub fn find(scene: &Scene) -> Vec<Body<'_>> {
    let masses = Vec::from_iter(scene.masses());
    let index_of = |id: Id| masses.binary_search_by_key(&id, |mass| mass.id).ok();
    let mut links_on = vec![Vec::new(); masses.len()];
    let mut edges = Edges(vec![Vec::new(); masses.len()]);
    let mut link_between = BTreeMap::new();
    for link in scene.springs().filter(|link| link.parts.style != LinkStyle::Hidden) {
        let Some((a, b)) = index_of(link.a).zip(index_of(link.b)) else { continue };
        // A coil, a cord or a muscle's thick body stands alone.
        let is_line = link.parts.style == LinkStyle::Line && link.parts.kind != LinkKind::Seek && !link.parts.broken;
        let is_edge = is_line && !(masses[a].fixed && masses[b].fixed) && !link.parts.colour.is_some_and(is_grey);
        for (from, to) in [(a, b), (b, a)] {
            links_on[from].push((to, link));
            if is_edge {
                edges.0[from].push(to);
                link_between.insert((from, to), link);
            }
        }
    }
    for around in &mut edges.0 {
        around.sort_unstable();
        around.dedup();
    }
    let skinned = BTreeSet::from_iter(scene.skins().flat_map(|skin| &skin.masses));

    let mut is_taken = vec![false; masses.len()];
    let mut bodies = Vec::new();
    for first in 0..masses.len() {
        if std::mem::replace(&mut is_taken[first], true) {
            continue;
        }
        let (mut members, mut next) = (vec![first], 0);
        while let Some(&member) = members.get(next) {
            let others = links_on[member].iter().map(|&(other, _)| other);
            members.extend(others.filter(|&other| !std::mem::replace(&mut is_taken[other], true)));
            next += 1;
        }
        let link_ends = || members.iter().flat_map(|&member| &links_on[member]).map(|&(_, link)| link);
        let of_links = link_ends().map(|link| ((false, link.id), link.parts.colour));
        let of_masses = members.iter().map(|&member| ((true, masses[member].id), masses[member].parts.colour));
        let vivid = of_links.chain(of_masses).filter(|(_, colour)| colour.is_some_and(|colour| !is_grey(colour)));
        let own = vivid.min_by_key(|&(order, _)| order).and_then(|(_, colour)| colour);
        // Whoever gave it a skin has chosen what is filled.
        let has_skin = members.iter().any(|&member| skinned.contains(&masses[member].id));
        let bare: &[usize] = if has_skin { &[] } else { &members };
        let faces = edges.faces(bare, MOST_FACES_PER_LINK * link_ends().count() / 2);
        let resolve = |indices: &[usize]| Vec::from_iter(indices.iter().map(|&index| masses[index]));
        let face = |ring: &Vec<usize>| {
            let sides = ring.iter().copied().zip(ring.iter().copied().cycle().skip(ring.len() - 1));
            Face { corners: resolve(ring), edges: sides.filter_map(|side| link_between.get(&side).copied()).collect() }
        };
        bodies.push(Body {
            masses: resolve(&members),
            faces: faces.map(|faces| faces.iter().map(face).collect()),
            livery: None,
            hue: paint(own, HUES[masses[first].id.0 as usize % HUES.len()]),
        });
    }
    bodies
}

impl Body<'_> {
    pub fn is_filled(&self) -> bool {
        self.faces.as_ref().is_none_or(|faces| !faces.is_empty())
    }
}

/// Twice the area of a triangle, positive if its corners go anticlockwise.
fn turn(a: Point, b: Point, c: Point) -> f64 {
    (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
}

/// The convex hull, anticlockwise, by Andrew's monotone chain.
fn hull(mut points: Vec<Point>) -> Vec<Point> {
    points.sort_by(|a, b| a[0].total_cmp(&b[0]).then(a[1].total_cmp(&b[1])));
    let mut hull = Vec::new();
    for _ in 0..2 {
        let mut chain: Vec<Point> = Vec::new();
        for &point in &points {
            while matches!(chain[..], [.., a, b] if turn(a, b, point) <= 0.0) {
                chain.pop();
            }
            chain.push(point);
        }
        hull.extend(chain);
        points.reverse();
    }
    hull
}

pub fn disc_bounds(mass: &Mass) -> Bounds {
    Bounds::centred(position(mass), [2.0 * mass.radius(); 2])
}

pub fn draw_shadows(pen: &mut Pen, bodies: &[Body]) {
    let settings = pen.scene.settings();
    let is_hilly = pen.scene.springs_with_parts().any(|link| link.parts.style == LinkStyle::Ground);
    if !has_ground(settings) || bodies.len() > MOST_SHADED || is_hilly {
        return;
    }
    let depth = turf_depth(settings);
    for body in bodies {
        let seen = body.masses.iter().filter(|mass| !mass.fixed && mass.parts.shape != Shape::Hidden);
        let Some(bounds) = seen.map(|mass| disc_bounds(mass)).reduce(Bounds::union) else { continue };
        let nearness = 1.0 - bounds.bottom.abs() / (SHADOW_REACH * settings.height);
        if nearness > 0.0 && bounds.bottom >= -depth {
            let across = bounds.width() / 2.0 * (0.6 + 0.4 * nearness) + 0.4 * depth;
            let shadow = ellipse([bounds.centre()[0], -0.45 * depth], across, (0.4 * depth).min(across / 3.0));
            pen.fill(shadow, faded(0x06240f, 0.32 * nearness));
        }
    }
}

/// The edges of all faces.
pub fn bracing(bodies: &[Body]) -> BTreeSet<Id> {
    let faces = bodies.iter().flat_map(|body| body.faces.iter().flatten());
    faces.flat_map(|face| &face.edges).map(|edge| edge.id).collect()
}

/// If `is_opaque` is false, the fill takes its lightness from whatever the picture is laid on.
pub fn fill(pen: &mut Pen, bodies: &[Body], is_opaque: bool) {
    let corners = |masses: &[&Mass]| Vec::from_iter(masses.iter().map(|mass| position(mass)));
    let mut by_colour: BTreeMap<Rgb, Vec<Vec<Point>>> = BTreeMap::new();
    let mut edges = BTreeSet::new();
    for body in bodies {
        if body.faces.is_none() {
            by_colour.entry(body.livery.unwrap_or(body.hue)).or_default().push(hull(corners(&body.masses)));
        }
        for face in body.faces.iter().flatten() {
            let (mut corners, hue) = (corners(&face.corners), body.livery.unwrap_or(paint(face.colour(), body.hue)));
            if turn(corners[0], corners[1], corners[2]) < 0.0 {
                corners.reverse();
            }
            by_colour.entry(hue).or_default().push(corners);
            edges.extend(face.edges.iter().map(|edge| (hue, edge.id)));
        }
    }
    let (scene, is_dark) = (pen.scene, pen.palette.is_dark);
    let paper = if is_dark { DIM } else { pen.palette.paper };
    // Where the links' colours are the point of the scene, the fill stands back.
    let is_pale = scene.settings().colouring == Colouring::Tension;
    let strength = if is_pale { 0.2 } else { 0.58 };
    if is_opaque && !is_pale && bracing(bodies).len() <= MOST_PADDED {
        // Wide lines along every edge round a body off. The darker ones go down first, and show only around the outside.
        for is_rim in [true, false] {
            let width = 2.0 * pen.least_radius() + if is_rim { 4.0 * pen.pixel } else { 0.0 };
            for &(hue, id) in &edges {
                let Some(ends) = scene.spring(id).and_then(|link| pen.ends(link)) else { continue };
                let rim = blend(hue, if is_dark { WHITE } else { BLACK }, 0.2);
                pen.stroke(ends.map(position), width, if is_rim { rim } else { blend(paper, hue, strength) });
            }
        }
    }
    for (hue, faces) in by_colour {
        pen.fill_as_one(faces, if is_opaque { blend(paper, hue, strength) } else { faded(hue, strength) });
    }
}
