//! Building a force or a part from a scene.

use std::collections::BTreeSet;

use springroom_protocol::{Driver, Id, Mass, Point, Scene, Settings};

use super::auxiliary::AuxiliaryState;
use crate::bodies::Bodies;

/// A force or a part. It is built again before the first step after any edit, so it may keep indices and totals.
pub trait Build: Sized {
    /// `None` if the scene does not use it. It then costs a step nothing.
    fn build(context: &BuildContext) -> Option<Self>;
}

/// What forces and parts are built from.
pub struct BuildContext<'a> {
    pub scene: &'a Scene,
    pub bodies: &'a Bodies,
    pub held: &'a BTreeSet<Id>,
    pub tethers: &'a [Tether],
    pub auxiliary: &'a AuxiliaryState,
    /// The length of the next step.
    pub step: f64,
    /// The solver is stable while `step` times the fastest rate is at most this.
    pub stability_limit: f64,
}

/// A mass with a driver.
#[derive(Debug, Clone, Copy)]
pub struct Driven {
    pub index: usize,
    /// Its place in [`AuxiliaryState::clocks`].
    pub clock: usize,
}

impl BuildContext<'_> {
    pub fn settings(&self) -> &Settings {
        self.scene.settings()
    }

    /// The index of one of the scene's masses.
    pub fn index(&self, mass: Id) -> usize {
        self.bodies.index_of(mass).expect("the bodies are the scene's masses")
    }

    /// The masses that have any property beyond XSpringies', each with its index.
    pub fn masses_with_parts(&self) -> impl Iterator<Item = (usize, &Mass)> {
        self.scene.masses_with_parts().map(|mass| (self.index(mass.id), mass))
    }

    /// Those of [`Self::masses_with_parts`] that forces can move: neither anchored nor held.
    pub fn free_masses(&self) -> impl Iterator<Item = (usize, &Mass)> {
        self.masses_with_parts().filter(|&(index, _)| self.bodies.is_free(index))
    }

    /// The masses with `driver`. Holding a mass stops its driver, so held ones are left out.
    pub fn driven(&self, driver: Driver) -> impl Iterator<Item = (Driven, &Mass)> {
        let clocks = self.auxiliary.clocks.iter().enumerate();
        clocks
            .filter_map(|(clock, &(id, _))| Some((clock, self.scene.mass(id)?)))
            .filter(move |(_, mass)| mass.parts.driver == driver && !self.held.contains(&mass.id))
            .map(|(clock, mass)| (Driven { index: self.index(mass.id), clock }, mass))
    }
}

/// Collects `items`, unless there are none.
pub fn non_empty<T>(items: impl Iterator<Item = T>) -> Option<Vec<T>> {
    Some(Vec::from_iter(items)).filter(|items| !items.is_empty())
}

/// A spring of rest length zero from a mass to a point that is no part of the scene.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Tether {
    pub mass: Id,
    pub anchor: Point,
    pub stiffness: f64,
    pub damping: f64,
}
