//! Keeps the start between the walls. They are one-way, so a mass that started outside would never come back.

use std::collections::BTreeMap;

use springroom_protocol::{Code, Id, Mass, Refusal};

use super::Transaction;
use crate::record::Motion;
use crate::structure::Structure;

/// A mass that reaches no further than this into a wall only rests on it.
const ROUNDING: f64 = 1e-6;

/// The least and the most that something may move along one axis.
type Leeway = (f64, f64);

fn nearest((least, most): Leeway) -> f64 {
    0.0_f64.min(most).max(least)
}

impl Transaction<'_> {
    pub(super) fn world_size(&self) -> [f64; 2] {
        let settings = self.state().scene().settings();
        [settings.width, settings.height]
    }

    /// Shifts the start back inside, where it has left the walls by changing from `replaced`, or because the world has
    /// shrunk from `old_size`. Whole structures move, so that they keep their shape.
    pub(super) fn fit_start_between_walls(
        &mut self,
        replaced: &BTreeMap<Id, Motion>,
        old_size: [f64; 2],
    ) -> Result<(), Refusal> {
        let (state, scene) = (self.state(), self.state().scene());
        let leeway = |mass: &Mass| {
            let start = state.start_of(mass);
            self.leeway(mass, start, replaced.get(&mass.id).copied().unwrap_or(start), old_size)
        };
        let is_outside = |mass: &&Mass| leeway(mass).into_iter().any(|axis| nearest(axis).abs() > ROUNDING);
        let (masses, is_nailed): (Vec<_>, _) = if self.world_size() == old_size {
            let strays = replaced.keys().filter_map(|&id| scene.mass(id)).filter(is_outside).map(|mass| mass.id);
            let is_free = |mass: &Mass| (!mass.fixed || replaced.contains_key(&mass.id)) && !self.is_start_locked(mass);
            let structure = Structure::around(scene, strays, |_| true, |id| scene.mass(id).is_some_and(is_free));
            (structure.masses.iter().filter_map(|&id| scene.mass(id)).collect(), !structure.border.is_empty())
        } else {
            (scene.masses().filter(|mass| !self.is_start_locked(mass)).collect(), false)
        };
        if !masses.iter().any(is_outside) {
            return Ok(());
        }

        let narrowest = |a: Leeway, b: Leeway| (a.0.max(b.0), a.1.min(b.1));
        let shared =
            masses.iter().map(|mass| leeway(mass)).reduce(|a, b| [0, 1].map(|axis| narrowest(a[axis], b[axis])));
        // What is nailed cannot move as a whole, so it is squeezed in.
        let shared = shared.filter(|_| !is_nailed);
        if shared.iter().flatten().any(|(least, most)| least - most > ROUNDING) {
            let message = "the scene would not fit between the walls as it starts; go back to the start first";
            return Err(Code::BadValue.because(message));
        }
        let starts = masses.iter().filter_map(|mass| {
            let ([x, y, vx, vy, clock], [dx, dy]) =
                (state.start_of(mass), shared.unwrap_or_else(|| leeway(mass)).map(nearest));
            ([dx, dy] != [0.0; 2]).then_some((mass.id, [x + dx, y + dy, vx, vy, clock]))
        });
        self.set_starts(starts.collect())
    }

    /// How far `mass` may move from `start`. Only the walls count that it was inside at `old_start`.
    fn leeway(&self, mass: &Mass, start: Motion, old_start: Motion, old_size: [f64; 2]) -> [Leeway; 2] {
        let (settings, size, radius) = (self.state().scene().settings(), self.world_size(), mass.radius());
        let walls = [(settings.wall_left, settings.wall_right), (settings.wall_bottom, settings.wall_top)];
        [0, 1].map(|axis| {
            let has_low = walls[axis].0 && old_start[axis] + ROUNDING >= radius;
            let has_high = walls[axis].1 && old_start[axis] - ROUNDING <= old_size[axis] - radius;
            (
                if has_low { radius - start[axis] } else { f64::NEG_INFINITY },
                if has_high { size[axis] - radius - start[axis] } else { f64::INFINITY },
            )
        })
    }
}
