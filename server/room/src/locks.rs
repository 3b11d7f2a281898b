//! What a scene's locks, hidden values and budget forbid.

use std::collections::BTreeMap;

use springroom_protocol::groups::{HIDEABLE, HOST_ONLY, LOOKS, PLACE};
use springroom_protocol::{
    Change, Code, Mass, MassPatch, Patch, Property, Refusal, Role, Scene, Settings, SettingsPatch, Spring, SpringPatch,
    Value,
};

fn locked(what: impl std::fmt::Display) -> Refusal {
    Code::Locked.because(format!("{what}; only the teacher or the host can change that"))
}

/// Whether anything in `scene` is a host's alone to change.
pub fn has_any(scene: &Scene) -> bool {
    let settings = scene.settings();
    settings.lock_settings
        || !settings.locked_properties.trim().is_empty()
        || settings.budget.is_some()
        || scene.hides_anything()
        || scene.masses_with_parts().any(|mass| mass.parts.locked)
        || scene.springs_with_parts().any(|link| link.parts.locked)
}

fn is_listed(settings: &Settings, name: &str) -> bool {
    settings.locked_properties.split_whitespace().any(|listed| listed == name)
}

fn check_property(settings: &Settings, Property { name, label, .. }: &Property) -> Result<(), Refusal> {
    if HOST_ONLY.contains(name) || HIDEABLE.iter().any(|(_, flag)| flag == name) {
        return Err(Code::Locked.because(format!("only a host can set `{name}`")));
    }
    let is_locked = is_listed(settings, name) || name.strip_prefix("new_").is_some_and(|own| is_listed(settings, own));
    if is_locked { Err(locked(format!("{} is locked", label.to_lowercase()))) } else { Ok(()) }
}

/// The properties in which `patch` differs from `target`.
fn differences<P: Patch>(patch: &P, target: &P::Target) -> impl Iterator<Item = &'static Property> {
    let present = patch.apply(&mut target.clone());
    let differs = move |(index, value): &(usize, Value)| present.get(*index).as_ref() != Some(value);
    patch.values().filter(differs).map(|(index, _)| &P::PROPERTIES[index])
}

/// Setting a hidden value is refused whatever it is set to, or a right guess would show.
fn check_patch<P: Patch>(settings: &Settings, patch: &P, target: &P::Target) -> Result<(), Refusal> {
    for (name, flag) in HIDEABLE {
        let is_set = P::index_of(name).is_some_and(|index| patch.get(index).is_some());
        if is_set && P::index_of(flag).and_then(|index| P::of(target).get(index)) == Some(Value::Flag(true)) {
            return Err(locked(format!("the {} is hidden", name.replace('_', " "))));
        }
    }
    differences(patch, target).try_for_each(|property| check_property(settings, property))
}

/// A new object must be as the scene's `new_*` settings would make it, in every property that is locked.
fn check_new<P: Patch>(settings: &Settings, object: &P::Target, usual: &P::Target) -> Result<(), Refusal> {
    let all = P::between(usual, object);
    let mut unusual = all.values().map(|(index, _)| &P::PROPERTIES[index]);
    unusual.try_for_each(
        |property| if PLACE.contains(&property.name) { Ok(()) } else { check_property(settings, property) },
    )
}

fn check_additions(scene: &Scene, masses: &[Mass], springs: &[Spring]) -> Result<(), Refusal> {
    if masses.iter().any(Mass::hides_anything) || springs.iter().any(Spring::hides_anything) {
        return Err(Code::Locked.because("only a host can add or copy something that has a hidden value"));
    }
    let settings = scene.settings();
    // The usual case, and a large file, must not pay for comparing every property.
    let any = !settings.locked_properties.is_empty();
    let (mass, spring) = (settings.new_mass(), settings.new_spring());
    let mut new_masses = masses.iter().filter(|new| any || new.parts.is_set());
    new_masses.try_for_each(|new| check_new::<MassPatch>(settings, new, &mass))?;
    let mut new_springs = springs.iter().filter(|new| any || new.parts.is_set());
    new_springs.try_for_each(|new| check_new::<SpringPatch>(settings, new, &spring))?;
    if is_listed(settings, "rest_length") {
        let coming: BTreeMap<_, _> = masses.iter().map(|mass| (mass.id, mass)).collect();
        let end = |id| coming.get(&id).copied().or_else(|| scene.mass(id));
        let strained = |link: &Spring| {
            let length = end(link.a).zip(end(link.b)).map_or(0.0, |(a, b)| a.distance(b));
            (link.rest_length - length).abs() > 1e-6 * length
        };
        if springs.iter().any(strained) {
            return Err(locked("a new link must rest at the length that it is made with"));
        }
    }
    Ok(())
}

fn check_unlocked(what: &str, id: impl std::fmt::Display, is_locked: bool) -> Result<(), Refusal> {
    if is_locked { Err(locked(format!("{what} {id} is locked"))) } else { Ok(()) }
}

/// Checks that someone who is not a host may make `change`. Whether it fits the scene is not its concern.
pub fn check(scene: &Scene, change: &Change) -> Result<(), Refusal> {
    let settings = scene.settings();
    match change {
        Change::Add { masses, springs } => check_additions(scene, masses, springs),
        Change::Remove { masses, springs } => {
            let mut masses = masses.iter().filter_map(|&id| scene.mass(id));
            masses.try_for_each(|mass| check_unlocked("mass", mass.id, mass.parts.locked || mass.hides_anything()))?;
            let mut links = springs.iter().filter_map(|&id| scene.spring(id));
            links.try_for_each(|link| check_unlocked("spring", link.id, link.parts.locked || link.hides_anything()))
        }
        Change::SetMasses { masses } => masses.iter().try_for_each(|edit| {
            let Some(mass) = scene.mass(edit.id) else { return Ok(()) };
            check_unlocked("mass", mass.id, mass.parts.locked)?;
            check_patch(settings, &edit.patch, mass)
        }),
        Change::SetSprings { springs } => springs.iter().try_for_each(|edit| {
            let Some(link) = scene.spring(edit.id) else { return Ok(()) };
            check_unlocked("spring", link.id, link.parts.locked)?;
            check_patch(settings, &edit.patch, link)
        }),
        Change::SetSettings { settings: patch } => {
            check_patch::<SettingsPatch>(settings, patch, settings)?;
            let is_free = |name: &str| LOOKS.contains(&name) || name.starts_with("new_");
            let fixed = settings.lock_settings && differences(&**patch, settings).any(|it| !is_free(it.name));
            if fixed { Err(locked("the settings are locked")) } else { Ok(()) }
        }
    }
}

/// Checks that someone with `role` may take hold of `mass`.
pub fn check_grab(scene: &Scene, mass: &Mass, role: Role) -> Result<(), Refusal> {
    // To move a nail is to build, and so it is where positions are locked.
    role.require(if mass.fixed { Role::Edit } else { Role::Play })?;
    let is_placed = mass.fixed && ["x", "y"].iter().any(|name| is_listed(scene.settings(), name));
    check_unlocked("mass", mass.id, role < Role::Host && (mass.parts.locked || is_placed))
}

/// The length of the links that count against the budget.
pub fn spent(scene: &Scene) -> f64 {
    scene.springs().filter(|link| !link.parts.locked).fold(0.0, |sum, link| sum + link.rest_length)
}

/// What was spent before a transaction first touched a link, if there is a budget.
#[derive(Debug, Default)]
pub struct Spending(Option<f64>);

impl Spending {
    /// Takes note of a change that is about to be made.
    pub fn note(&mut self, scene: &Scene, change: &Change) {
        if scene.settings().budget.is_some() && !matches!(change, Change::SetMasses { .. } | Change::SetSettings { .. })
        {
            self.0.get_or_insert_with(|| spent(scene));
        }
    }

    /// A scene that is over its budget already may still be trimmed.
    pub fn check(&self, scene: &Scene) -> Result<(), Refusal> {
        let Some((before, budget)) = self.0.zip(scene.settings().budget) else { return Ok(()) };
        let now = spent(scene);
        if now <= before || now <= budget * (1.0 + 1e-9) {
            return Ok(());
        }
        let over = (100.0 * (now / budget - 1.0)).max(0.1);
        let by = if over.is_finite() { format!(" by {over:.1}%") } else { String::new() };
        Err(Code::OverBudget
            .because(format!("that would go over the length budget{by}; shorten or delete a link first")))
    }
}
