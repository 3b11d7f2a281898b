//! Skins: a closed ring of masses that is drawn filled, and may hold gas.

use std::collections::BTreeSet;

use super::Kind::{Flag, Number};
use super::declare::properties;
use super::parts::NAME;
use super::{Colour, Geometry, Id, Kind, Mass, Range, Scene, Spring};

/// The most masses in one skin's ring.
pub const LONGEST_RING: usize = 2000;

properties! {
    /// A closed ring of masses, in either direction. Its gas pushes on each side with `pressure (rest_area / area - 1)`.
    Skin / SkinPatch [id, masses: Vec<Id>] {
        /// The force on each unit of its outline when it is squeezed to half its rest area. With 0 it is only a fill.
        pressure: f64 = 0.0, "Pressure", Number(Range::NOT_NEGATIVE.usually(0.0, 200.0).si("N/m", 0));
        /// The area at which its gas neither pushes nor pulls.
        rest_area: f64 = 0.0, "Rest area", Number(Range::NOT_NEGATIVE.usually(100.0, 100_000.0).si("m²", 2)), placement;
        /// Unset, it takes the theme's.
        colour: Option<Colour> = None, "Colour", Kind::Colour;
        /// Only a host can change or delete it.
        locked: bool = false, "Locked", Flag, host_only;
        /// What it is called. It is drawn beside it, and stands for it in lists and probes.
        name: String = String::new(), "Name", NAME;
    }
}

impl Geometry for Skin {
    fn relax(&mut self, masses: &[&Mass]) {
        let Some(origin) = masses.first() else { return };
        let cross = |pair: &[&Mass]| {
            (pair[0].x - origin.x) * (pair[1].y - origin.y) - (pair[0].y - origin.y) * (pair[1].x - origin.x)
        };
        self.rest_area = masses.windows(2).map(cross).sum::<f64>().abs() / 2.0;
    }

    fn check_references(&self) -> Result<(), String> {
        if !(3..=LONGEST_RING).contains(&self.masses.len()) {
            return Err(format!("a skin needs 3 to {LONGEST_RING} masses, not {}", self.masses.len()));
        }
        let mut seen = BTreeSet::new();
        match self.masses.iter().find(|&mass| !seen.insert(mass)) {
            Some(mass) => Err(format!("mass {mass} is in the skin twice; the ring closes by itself")),
            None => Ok(()),
        }
    }
}

impl Scene {
    /// The links that join two neighbours in a skin's ring.
    pub fn ring_links<'a>(&'a self, skin: &'a Skin) -> impl Iterator<Item = &'a Spring> {
        let sides = skin.masses.iter().zip(skin.masses.iter().cycle().skip(1));
        sides.flat_map(move |(&mass, &next)| {
            let links = self.dependents(mass).filter_map(|id| self.spring(id));
            links.filter(move |link| link.a == next || link.b == next)
        })
    }

    /// Whether a link of its ring has broken, and let the gas out.
    pub fn has_burst(&self, skin: &Skin) -> bool {
        self.ring_links(skin).any(|link| link.parts.broken)
    }
}
