//! Finds the cause of a blow-up, and a step that would have avoided it.

use std::cmp::Reverse;

use springroom_protocol::{BlowUp, DEFAULT_TIME_STEP, Exact, Id, Scene, Settings};

use crate::engine::Engine;
use crate::forces::Link;
use crate::stability::{Rates, accurate_step};

/// What in the scene adds energy by design, and what to do about it.
pub fn feeder(engine: &Engine, settings: &Settings) -> Option<&'static str> {
    if engine.bodies.elasticity.iter().any(|&elasticity| elasticity > 1.0) {
        Some("an elasticity above 1 adds energy at every bounce. Lower it to 1 or less")
    } else if settings.centring && settings.centring_strength.min(settings.centring_damping) < 0.0 {
        Some("a centre-of-mass force below zero adds energy for ever. Make its strength and damping 0 or more")
    } else if engine.forces.parts.iter().any(|part| part.feeds()) {
        Some("its one-way links, muscles, sticks or drivers add energy faster than it is lost. Add drag or damping")
    } else {
        None
    }
}

/// The energy of a mass's motion, or of a spring's vibration, given each mass's `[x, y, vx, vy]` by its index.
pub fn energy(engine: &Engine, id: Id, motion: impl Fn(usize) -> [f64; 4]) -> f64 {
    let Some(index) = engine.bodies.index_of(id) else {
        let link = engine.forces.springs.links().find(|link| link.id == id);
        return link.map_or(0.0, |link| vibration(engine, link, motion));
    };
    let [_, _, vx, vy] = motion(index);
    or_infinite(0.5 * engine.bodies.mass[index] * (vx * vx + vy * vy))
}

fn vibration(engine: &Engine, link: &Link, motion: impl Fn(usize) -> [f64; 4]) -> f64 {
    let ([a, b], mass) = (link.ends(), &engine.bodies.mass);
    let (from, to) = (motion(a), motion(b));
    let [dx, dy, vx, vy] = std::array::from_fn(|n| from[n] - to[n]);
    or_infinite(link.energy([dx, dy]) + 0.5 * mass[a].min(mass[b]) * (vx * vx + vy * vy))
}

fn or_infinite(energy: f64) -> f64 {
    if energy.is_nan() { f64::INFINITY } else { energy }
}

/// Whether the links and the viscosity are sure to be stable at a step of `h`.
pub fn surely_holds(engine: &Engine, settings: &Settings, h: f64) -> bool {
    engine.integrator.holds(h, engine.forces.springs.fastest().fastest().max(settings.viscosity))
}

/// The rates of one spring and its two masses, were nothing else there. The scene's fastest are at least these.
fn own_rates(engine: &Engine, link: &Link) -> Rates {
    let mobility: f64 = link.ends().iter().map(|&end| engine.bodies.inverse_mass[end]).sum();
    Rates::of(link.nominal().map(|value| value * mobility))
}

/// Whether some spring is well past the solver's limit, which itself errs on the safe side by a tenth.
pub fn has_unstable_spring(engine: &Engine) -> bool {
    let (springs, h) = (&engine.forces.springs, engine.integrator.time_step / 1.15);
    let unstable = |rates: Rates| !engine.integrator.holds(h, rates.fastest());
    unstable(springs.fastest()) && springs.links().any(|link| unstable(own_rates(engine, link)))
}

/// Explains the blown-up state that `engine` is in.
pub fn blame(engine: &Engine, scene: &Scene) -> BlowUp {
    let settings = scene.settings();
    let (bodies, springs, h) = (&engine.bodies, &engine.forces.springs, engine.integrator.time_step);
    let unstable = |rate: f64| !engine.integrator.holds(h, rate);
    let too_long = |what: String| format!("{what} for a time step of {}", Exact(h));
    let (culprit, cause) = if unstable(settings.viscosity) {
        (wildest_mass(engine), too_long(format!("a viscosity of {} is too high", Exact(settings.viscosity))))
    } else if unstable(Rates::of_centring(bodies, settings).fastest()) {
        (wildest_mass(engine), too_long("the centre-of-mass force is too strong".into()))
    } else if let Some((id, fault)) = wildest_spring(engine, |rates| unstable(rates.fastest() + settings.viscosity)) {
        (id, too_long(fault))
    } else if let Some(feeder) = feeder(engine, settings) {
        return BlowUp {
            culprit: wildest_mass(engine),
            message: format!("The motion blew up: {feeder}."),
            stable_step: None,
        };
    } else {
        (wildest_mass(engine), too_long("the forces on a mass are too strong".into()))
    };

    let step = accurate_step(bodies, springs.fastest(), scene, h.max(DEFAULT_TIME_STEP));
    let stable_step = (step < h && surely_holds(engine, settings, step)).then_some(step);
    let remedy = match stable_step {
        Some(step) => format!("A step of {} is stable", Exact(step)),
        None => "Make the forces weaker, the masses heavier or the step shorter".into(),
    };
    BlowUp { culprit, message: format!("The motion blew up: {cause}. {remedy}."), stable_step }
}

fn wildest_mass(engine: &Engine) -> Id {
    let bodies = &engine.bodies;
    let wildness = |index: usize| {
        let lost = !engine.state.get(index).iter().all(|value| value.is_finite());
        (
            lost,
            bodies.is_free(index),
            bodies.elasticity[index] > 1.0,
            energy(engine, bodies.ids[index], |index| engine.state.get(index)),
        )
    };
    let wildest = bodies
        .in_order()
        .map(|index| (wildness(index), bodies.ids[index]))
        .reduce(|a, b| if b.0 > a.0 { b } else { a });
    wildest.map(|(_, id)| id).unwrap_or_default()
}

/// Of the springs whose surroundings are `suspect`, the one that vibrates hardest, and what is wrong with it. Where
/// numbers have overflowed and cannot tell, it is the one that is stiffest for its masses.
fn wildest_spring(engine: &Engine, suspect: impl Fn(Rates) -> bool) -> Option<(Id, String)> {
    let springs = &engine.forces.springs;
    let scored = springs.links().filter(|link| suspect(springs.rates(link))).map(|link| {
        let own = own_rates(engine, link);
        // One that is unstable all by itself shakes its soft neighbours harder than it shakes itself.
        let alone = !engine.integrator.holds(engine.integrator.time_step, own.fastest());
        ((alone, vibration(engine, link, |index| engine.state.get(index)), own.fastest(), Reverse(link.id)), link)
    });
    let (_, link) = scored.reduce(|a, b| if b.0 > a.0 { b } else { a })?;
    let (rates, [stiffness, damping]) = (springs.rates(link), link.nominal());
    let fault = if rates.frequency >= rates.decay {
        format!("a spring of stiffness {} is too stiff", Exact(stiffness))
    } else {
        format!("a spring of damping {} is too heavily damped", Exact(damping))
    };
    Some((link.id, fault))
}
