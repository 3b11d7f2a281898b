//! How a scene is loaded, for colouring it: links by their force, and masses by their displacement. Each strain is from
//! -1 to 1. The twin of `canvas/tints.js`.

use std::collections::BTreeMap;
use std::f64::consts::TAU;

use springroom_protocol::{Id, LinkKind, Scene, Spring};

/// Shades on each side of rest.
const STEPS: f64 = 5.0;
/// A change of length smaller than this shows no colour.
const NOISE: f64 = 0.06;
/// The displacement that is about two thirds of the way to full colour, as a share of the world's height.
const USUAL_DISPLACEMENT: f64 = 0.04;

fn strain(value: f64, usual: f64) -> f64 {
    let strain = ((1.35 * value / (value.abs() + usual)).clamp(-1.0, 1.0) * STEPS).round() / STEPS;
    if strain.is_nan() { 0.0 } else { strain }
}

/// The length that a link is after at this instant.
pub fn wanted_length(scene: &Scene, link: &Spring) -> f64 {
    let settings = scene.settings();
    let (amplitude, phase) = if link.has_own_wave() {
        (link.parts.own_amplitude, link.parts.own_phase)
    } else {
        (settings.wave_amplitude, settings.wave_phase)
    };
    let wave = amplitude * (TAU * (link.parts.muscle_phase - phase)).sin();
    link.rest_length * (1.0 + link.parts.muscle * wave) * (1.0 - link.parts.pull * link.parts.contraction)
}

fn stretch(scene: &Scene, link: &Spring) -> f64 {
    scene.mass(link.a).zip(scene.mass(link.b)).map_or(0.0, |(a, b)| a.distance(b) - wanted_length(scene, link))
}

fn force(scene: &Scene, link: &Spring) -> f64 {
    let stretch = match link.parts.kind {
        _ if link.parts.broken => 0.0,
        // A seeking link always pulls the same, and a rod never stretches, so they show no load.
        LinkKind::Seek | LinkKind::Rod => 0.0,
        LinkKind::Rope => stretch(scene, link).max(0.0),
        LinkKind::Strut => stretch(scene, link).min(0.0),
        _ => stretch(scene, link),
    };
    link.stiffness * (stretch - stretch.clamp(-NOISE, NOISE))
}

/// For each of `links`, its force against their mean, since a bridge and a jelly differ a thousandfold in both force
/// and stretch.
pub fn of_links(scene: &Scene, links: &[&Spring]) -> Vec<f64> {
    let forces = Vec::from_iter(links.iter().map(|link| force(scene, link)));
    // The second term keeps the colours pale while everything is close to rest.
    let sum: f64 = forces.iter().zip(links).map(|(force, link)| 0.5 * force.abs() + 0.12 * link.stiffness).sum();
    forces.into_iter().map(|force| strain(force, sum / links.len() as f64)).collect()
}

/// For each mass that has a link, how far its first is from rest. A link of no length has no direction of its own, so
/// there up and right count as stretched.
pub fn of_masses(scene: &Scene) -> BTreeMap<Id, f64> {
    let of = |id: Id| {
        let link = scene.spring(scene.springs_on(id).min()?)?;
        let (mass, other) = (scene.mass(id)?, scene.mass(if link.a == id { link.b } else { link.a })?);
        let (dx, dy) = (mass.x - other.x, mass.y - other.y);
        let longer = if dx.abs() > dy.abs() { dx } else { dy };
        let sign = if link.rest_length > 0.0 { 1.0 } else { longer.signum() };
        Some((id, strain(sign * stretch(scene, link), USUAL_DISPLACEMENT * scene.settings().height)))
    };
    scene.masses().filter_map(|mass| of(mass.id)).collect()
}
