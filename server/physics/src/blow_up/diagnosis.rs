//! Finds the cause of a blow-up, and a step that would have avoided it.

use std::cmp::Reverse;

use springroom_protocol::{BlowUp, DEFAULT_TIME_STEP, Exact, Id, Scene, Settings};

use crate::bodies::Motion;
use crate::engine::Engine;
use crate::forces::{Centring, DenseLink, Force};
use crate::rates::Rates;
use crate::stability::accurate_step;

/// What in the scene adds energy by design, and what to do about it.
pub fn energy_source(engine: &Engine, settings: &Settings) -> Option<&'static str> {
    if !settings.is_solid() && engine.bodies.elasticity.iter().any(|&elasticity| elasticity > 1.0) {
        Some("an elasticity above 1 adds energy at every bounce. Lower it to 1 or less")
    } else if Centring::is_negative(settings) {
        Some("a centre-of-mass force below zero adds energy for ever. Make its strength and damping 0 or more")
    } else if engine.forces.iter().any(Force::is_energy_source)
        || engine.parts.iter().any(|part| part.is_energy_source())
    {
        Some("its one-way links, muscles, sticks or drivers add energy faster than it is lost. Add drag or damping")
    } else {
        None
    }
}

/// The energy of a mass's motion, or of a spring's vibration, given each mass's motion by its index.
pub fn energy(engine: &Engine, id: Id, motion: impl Fn(usize) -> Motion) -> f64 {
    let Some(index) = engine.bodies.index_of(id) else {
        let link = engine.forces.springs.links().find(|link| link.id == id);
        return link.map_or(0.0, |link| vibration(engine, link, motion));
    };
    or_infinite(0.5 * engine.bodies.mass[index] * motion(index).velocity.length_squared())
}

fn vibration(engine: &Engine, link: &DenseLink, motion: impl Fn(usize) -> Motion) -> f64 {
    let ([a, b], mass) = (link.ends(), &engine.bodies.mass);
    let relative = motion(a) - motion(b);
    let elastic = if link.plain { link.law.energy(relative.position.length()) } else { 0.0 };
    or_infinite(elastic + 0.5 * mass[a].min(mass[b]) * relative.velocity.length_squared())
}

fn or_infinite(energy: f64) -> f64 {
    if energy.is_nan() { f64::INFINITY } else { energy }
}

/// Whether the links and the viscosity are sure to be stable at a step of `h`.
pub fn is_surely_stable(engine: &Engine, settings: &Settings, h: f64) -> bool {
    engine.integrator.is_stable(h, engine.forces.springs.fastest().fastest().max(settings.viscosity))
}

/// The rates of one spring and its two masses, were nothing else there. The scene's fastest are at least these.
fn own_rates(engine: &Engine, link: &DenseLink) -> Rates {
    let mobility: f64 = link.ends().iter().map(|&end| engine.bodies.inverse_mass[end]).sum();
    Rates::of(link.nominal().map(|value| value * mobility))
}

/// Whether some spring is well past the solver's limit, which itself errs on the safe side by a tenth.
pub fn has_unstable_spring(engine: &Engine) -> bool {
    let (springs, h) = (&engine.forces.springs, engine.integrator.time_step / 1.15);
    let unstable = |rates: Rates| !engine.integrator.is_stable(h, rates.fastest());
    unstable(springs.fastest()) && springs.links().any(|link| unstable(own_rates(engine, link)))
}

/// Explains the blown-up state that `engine` is in.
pub fn diagnose(engine: &Engine, scene: &Scene) -> BlowUp {
    let settings = scene.settings();
    let (bodies, springs, h) = (&engine.bodies, &engine.forces.springs, engine.integrator.time_step);
    let unstable = |rate: f64| !engine.integrator.is_stable(h, rate);
    let too_long = |what: String| format!("{what} for a time step of {}", Exact(h));
    let (culprit, cause) = if unstable(settings.viscosity) {
        (likeliest_mass(engine), too_long(format!("a viscosity of {} is too high", Exact(settings.viscosity))))
    } else if unstable(Centring::stiffness_bound(scene, bodies).fastest()) {
        (likeliest_mass(engine), too_long("the centre-of-mass force is too strong".into()))
    } else if let Some((id, fault)) = likeliest_spring(engine, |rates| unstable(rates.fastest() + settings.viscosity)) {
        (id, too_long(fault))
    } else if let Some(source) = energy_source(engine, settings) {
        return BlowUp {
            culprit: likeliest_mass(engine),
            message: format!("The motion blew up: {source}."),
            stable_step: None,
        };
    } else {
        (likeliest_mass(engine), too_long("the forces on a mass are too strong".into()))
    };

    let step = accurate_step(scene, bodies, springs.fastest(), h.max(DEFAULT_TIME_STEP));
    let stable_step = (step < h && is_surely_stable(engine, settings, step)).then_some(step);
    let remedy = match stable_step {
        Some(step) => format!("A step of {} is stable", Exact(step)),
        None => "Make the forces weaker, the masses heavier or the step shorter".into(),
    };
    BlowUp { culprit, message: format!("The motion blew up: {cause}. {remedy}."), stable_step }
}

/// How likely a mass is to be the cause. The fields are compared in their order.
#[derive(PartialEq, PartialOrd)]
struct MassScore {
    has_overflowed: bool,
    is_free: bool,
    gains_by_bouncing: bool,
    energy: f64,
}

/// The same for a spring.
#[derive(PartialEq, PartialOrd)]
struct SpringScore {
    /// This comes first, since such a spring shakes its soft neighbours harder than it shakes itself.
    is_unstable_alone: bool,
    vibration: f64,
    own_rate: f64,
    id: Reverse<Id>,
}

/// The first of the items that have the highest score.
fn highest<S: PartialOrd, T>(scored: impl Iterator<Item = (S, T)>) -> Option<T> {
    scored.reduce(|a, b| if b.0 > a.0 { b } else { a }).map(|(_, item)| item)
}

fn likeliest_mass(engine: &Engine) -> Id {
    let bodies = &engine.bodies;
    let score = |index: usize| MassScore {
        has_overflowed: !engine.state.get(index).iter().all(|value| value.is_finite()),
        is_free: bodies.is_free(index),
        gains_by_bouncing: bodies.elasticity[index] > 1.0,
        energy: energy(engine, bodies.ids[index], |index| engine.state.motion_of(index)),
    };
    highest(bodies.in_order().map(|index| (score(index), bodies.ids[index]))).unwrap_or_default()
}

/// Of the springs whose surroundings are `suspect`, the one that vibrates hardest, and what is wrong with it. Where
/// numbers have overflowed and cannot tell, it is the one that is stiffest for its masses.
fn likeliest_spring(engine: &Engine, suspect: impl Fn(Rates) -> bool) -> Option<(Id, String)> {
    let springs = &engine.forces.springs;
    let score = |link: &DenseLink| {
        let own_rate = own_rates(engine, link).fastest();
        SpringScore {
            is_unstable_alone: !engine.integrator.is_stable(engine.integrator.time_step, own_rate),
            vibration: vibration(engine, link, |index| engine.state.motion_of(index)),
            own_rate,
            id: Reverse(link.id),
        }
    };
    let link = highest(springs.links().filter(|link| suspect(springs.rates(link))).map(|link| (score(link), link)))?;
    let (rates, [stiffness, damping]) = (springs.rates(link), link.nominal());
    let fault = if rates.frequency >= rates.decay {
        format!("a spring of stiffness {} is too stiff", Exact(stiffness))
    } else {
        format!("a spring of damping {} is too heavily damped", Exact(damping))
    };
    Some((link.id, fault))
}
