//! Finds the cause of a blow-up, and a step that would have avoided it.

use springroom_protocol::{BlowUp, DEFAULT_TIME_STEP, Exact, Id, Scene, Settings};

use crate::engine::Engine;
use crate::stability::{Rates, accurate_step, spring_rates};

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
    let (bodies, springs) = (&engine.bodies, &engine.forces.springs);
    let energy = if let Ok(index) = springs.ids.binary_search(&id) {
        let [a, b] = springs.ends(index);
        let (from, to) = (motion(a), motion(b));
        let [dx, dy, vx, vy] = std::array::from_fn(|n| from[n] - to[n]);
        springs.energy(index, [dx, dy]) + 0.5 * bodies.mass[a].min(bodies.mass[b]) * (vx * vx + vy * vy)
    } else {
        bodies.index_of(id).map_or(0.0, |index| {
            let [_, _, vx, vy] = motion(index);
            0.5 * bodies.mass[index] * (vx * vx + vy * vy)
        })
    };
    if energy.is_nan() { f64::INFINITY } else { energy }
}

/// Whether the links and the viscosity are sure to be stable at a step of `h`.
pub fn surely_holds(engine: &Engine, settings: &Settings, h: f64) -> bool {
    let rates = spring_rates(&engine.bodies, &engine.forces.springs).map(Rates::fastest);
    engine.integrator.holds(h, rates.fold(settings.viscosity, f64::max))
}

/// The rates of one spring and its two masses, were nothing else there. The scene's fastest are at least these.
fn own_rates(engine: &Engine, spring: usize) -> Rates {
    let springs = &engine.forces.springs;
    let mobility: f64 = springs.ends(spring).iter().map(|&end| engine.bodies.inverse_mass[end]).sum();
    let [stiffness, damping] = springs.nominal[spring];
    Rates { frequency: (stiffness * mobility).sqrt(), decay: damping * mobility }
}

/// Whether some spring is well past the solver's limit, which itself errs on the safe side by a tenth.
pub fn has_unstable_spring(engine: &Engine) -> bool {
    let h = engine.integrator.time_step / 1.15;
    (0..engine.forces.springs.len()).any(|spring| !engine.integrator.holds(h, own_rates(engine, spring).fastest()))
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

    let step = accurate_step(bodies, springs, scene, h.max(DEFAULT_TIME_STEP));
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
    let wildest = (0..bodies.len())
        .map(|index| (wildness(index), bodies.ids[index]))
        .reduce(|a, b| if b.0 > a.0 { b } else { a });
    wildest.map(|(_, id)| id).unwrap_or_default()
}

/// Of the springs whose surroundings are `suspect`, the one that vibrates hardest, and what is wrong with it. Where
/// numbers have overflowed and cannot tell, it is the one that is stiffest for its masses.
fn wildest_spring(engine: &Engine, suspect: impl Fn(Rates) -> bool) -> Option<(Id, String)> {
    let (bodies, springs) = (&engine.bodies, &engine.forces.springs);
    let suspects = spring_rates(bodies, springs).enumerate().filter(|&(_, rates)| suspect(rates));
    let scored = suspects.map(|(index, rates)| {
        let own = own_rates(engine, index);
        // One that is unstable all by itself shakes its soft neighbours harder than it shakes itself.
        let alone = !engine.integrator.holds(engine.integrator.time_step, own.fastest());
        ((alone, energy(engine, springs.ids[index], |index| engine.state.get(index)), own.fastest()), index, rates)
    });
    let (_, index, rates) = scored.reduce(|a, b| if b.0 > a.0 { b } else { a })?;
    let fault = if rates.frequency >= rates.decay {
        format!("a spring of stiffness {} is too stiff", Exact(springs.nominal[index][0]))
    } else {
        format!("a spring of damping {} is too heavily damped", Exact(springs.nominal[index][1]))
    };
    Some((springs.ids[index], fault))
}
