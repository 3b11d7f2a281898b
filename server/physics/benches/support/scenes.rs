//! The scenes that the benchmarks run, at any size.

use springroom_protocol::{Id, Mass, Scene, Settings, Spring};

/// A linear congruential generator, so that every run has the same scenes.
pub struct Random(pub u64);

impl Random {
    /// From -1 up to 1.
    pub fn next(&mut self) -> f64 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 11) as f64 / (1_u64 << 52) as f64 - 1.0
    }

    fn shuffle<T>(&mut self, items: &mut [T]) {
        (1..items.len()).for_each(|n| items.swap(n, ((self.next() + 1.0) / 2.0 * (n + 1) as f64) as usize));
    }
}

/// A swaying square cloth with both diagonals, nailed along its top. Side 100 has 10,000 masses and 39,402 springs.
pub fn cloth(side: usize) -> Scene {
    sheet(side, 0.0, &[(1, 0), (0, 1), (1, 1), (-1, 1)], 1.0)
}

/// A net of about as many springs, whose masses are out of line and are tied to near ones at random. No two springs
/// have the same length.
pub fn net(side: usize) -> Scene {
    sheet(side, 0.3, &[(1, 0), (0, 1), (1, 1), (-1, 1), (2, 0), (0, 2), (2, 1), (-2, 1), (1, 2), (-1, 2)], 0.4)
}

/// Each mass is `jitter` gaps from its place, and is tied to each of its `neighbours` with the chance `share`.
fn sheet(side: usize, jitter: f64, neighbours: &[(isize, usize)], share: f64) -> Scene {
    let (mut random, gap) = (Random(1), 400.0 / side as f64);
    let places = || (0..side).flat_map(|row| (0..side).map(move |column| (row, column)));
    let mass = |(id, (row, column)): (u64, (usize, usize))| {
        let [x, y] = [column, row].map(|n| (n as f64 + jitter * random.next()) * gap + 130.0);
        let fixed = row == side - 1;
        let [vx, vy] = [6.0, 0.0].map(|drift| if fixed { 0.0 } else { drift + 0.1 * gap * random.next() });
        Mass { id: Id(id), x, y, vx, vy, mass: 4.0, elasticity: 0.5, fixed, ..Mass::default() }
    };
    let masses: Vec<_> = (1..).zip(places()).map(mass).collect();

    let mut springs = Vec::new();
    for ((row, column), &(right, up)) in places().flat_map(|place| neighbours.iter().map(move |to| (place, to))) {
        let other = column.checked_add_signed(right).filter(|&other| other < side && row + up < side);
        if let Some(other) = other.filter(|_| random.next().abs() <= share) {
            let (a, b) = (&masses[row * side + column], &masses[(row + up) * side + other]);
            let rest_length = if jitter > 0.0 { a.distance(b) } else { gap * (right as f64).hypot(up as f64) };
            let (id, stiffness) = (Id((masses.len() + springs.len() + 1) as u64), 2000.0);
            springs.push(Spring { id, a: a.id, b: b.id, stiffness, damping: 1.0, rest_length, ..Spring::default() });
        }
    }
    let settings = Settings { gravity: true, gravity_strength: 0.2, auto_step: false, ..Settings::default() };
    Scene::new(settings, masses, springs).expect("the sheet is sound")
}

/// The same scene, with its ids dealt out at random.
pub fn shuffled(scene: &Scene) -> Scene {
    let mut ids: Vec<_> = (1..=scene.size() as u64).map(Id).collect();
    let (of_masses, of_springs) = ids.split_at_mut(scene.masses().len());
    Random(2).shuffle(of_masses);
    Random(3).shuffle(of_springs);
    let new = |id: Id| ids[id.0 as usize - 1];
    let masses = scene.masses().map(|mass| Mass { id: new(mass.id), ..mass.clone() });
    let springs = scene.springs().map(|s| Spring { id: new(s.id), a: new(s.a), b: new(s.b), ..s.clone() });
    Scene::new(scene.settings().clone(), masses.collect(), springs.collect()).expect("only the ids have changed")
}

/// Colliding masses at random places. Their discs come to a fifth of the world, whatever their number.
pub fn gas(count: usize) -> Scene {
    let (mut random, side) = (Random(4), (count as f64 * 140.0).sqrt());
    let mass = |id| {
        let ([x, y], [vx, vy]) =
            ([(); 2].map(|()| side * (0.5 + 0.49 * random.next())), [random.next(), random.next()]);
        Mass { id: Id(id), x, y, vx: 20.0 * vx, vy: 20.0 * vy, ..Mass::default() }
    };
    let settings = Settings { width: side, height: side, collisions: true, ..Settings::default() };
    Scene::new(settings, (1..=count as u64).map(mass).collect(), Vec::new()).expect("the gas is sound")
}
