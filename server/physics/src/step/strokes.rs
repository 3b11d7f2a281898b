//! Links that a key pulls. Such a link's rest length is multiplied by `1 - p s(c)`.
//!
//! `p` is its `pull`. Its `contraction` `c` goes steadily to 1 while the key is held, and back to 0 when it is not.
//! A winch, which has a `relax_key` too, goes back only while that is held.
//! `s(c) = c² (3 - 2c)` starts and ends the stroke gently, so that a rod gives no jolt.

use springroom_protocol::{Delta, DriveKey, Id, Scene, Spring};

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Stroke {
    id: Id,
    pull: f64,
    /// How fast `contraction` changes.
    speed: f64,
    /// At the start of the step.
    contraction: f64,
    is_winch: bool,
    /// 1 while it contracts, -1 while it relaxes, and 0 while a winch holds.
    direction: f64,
}

impl Stroke {
    fn of(link: &Spring) -> Option<Self> {
        let parts = &*link.parts;
        let is_winch = parts.relax_key != DriveKey::None;
        (parts.pull_key != DriveKey::None).then(|| Self {
            id: link.id,
            pull: parts.pull,
            speed: 1.0 / parts.pull_time,
            contraction: parts.contraction,
            is_winch,
            direction: if is_winch { 0.0 } else { -1.0 },
        })
    }

    fn velocity(self) -> f64 {
        self.direction * self.speed
    }

    fn is_moving(&self) -> bool {
        (self.direction > 0.0 && self.contraction < 1.0) || (self.direction < 0.0 && self.contraction > 0.0)
    }

    fn contraction_at(self, time: f64) -> f64 {
        (self.contraction + self.velocity() * time).clamp(0.0, 1.0)
    }

    /// What the link's rest length comes to at `time` into the step, if it would otherwise be `length`.
    pub fn shorten(self, length: f64, time: f64) -> f64 {
        let c = self.contraction_at(time);
        length * (1.0 - self.pull * c * c * (3.0 - 2.0 * c))
    }

    /// What `length` comes to once no key has been held for long. Only a winch stays as it is.
    pub fn at_rest(self, length: f64) -> f64 {
        if self.is_winch { self.shorten(length, 0.0) } else { length }
    }

    /// How fast [`Self::shorten`] grows, if `length` grows at `rate`.
    pub fn rate(self, length: f64, rate: f64, time: f64) -> f64 {
        let c = self.contraction_at(time);
        self.shorten(rate, time) - length * self.pull * 6.0 * c * (1.0 - c) * self.velocity()
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Strokes {
    /// In the order of the links' ids.
    all: Vec<Stroke>,
    /// Most of the time none is, and a step then need not look at them.
    is_moving: bool,
    /// It rises whenever any may have changed.
    revision: u64,
    /// Whether the scene is known to have their contractions.
    pub is_saved: bool,
}

impl Strokes {
    pub fn of(scene: &Scene) -> Self {
        let all = scene.special_links().filter_map(Stroke::of).collect();
        let mut strokes = Self { all, is_saved: true, ..Self::default() };
        strokes.changed();
        strokes
    }

    fn changed(&mut self) {
        self.is_moving = self.all.iter().any(Stroke::is_moving);
        self.revision += 1;
    }

    /// While this stays the same, so does [`Stroke::shorten`] for each of these strokes.
    pub fn stamp(&self, time: f64) -> (u64, f64) {
        (self.revision, if self.is_moving { time } else { 0.0 })
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// Reuses this one's memory.
    pub fn copy_from(&mut self, other: &Self) {
        self.all.clone_from(&other.all);
        *self = Self { all: std::mem::take(&mut self.all), is_saved: false, ..*other };
    }

    pub fn place_of(&self, link: Id) -> Option<usize> {
        self.all.binary_search_by_key(&link, |stroke| stroke.id).ok()
    }

    #[inline]
    pub fn at(&self, place: usize) -> Stroke {
        self.all[place]
    }

    #[inline]
    pub fn get(&self, link: Id) -> Option<Stroke> {
        self.place_of(link).map(|place| self.all[place])
    }

    /// As [`Stroke::shorten`], for any link.
    #[inline]
    pub fn shorten(&self, link: Id, length: f64, time: f64) -> f64 {
        self.get(link).map_or(length, |stroke| stroke.shorten(length, time))
    }

    /// As [`Stroke::rate`], for any link.
    pub fn rate(&self, link: Id, length: impl FnOnce() -> f64, rate: f64, time: f64) -> f64 {
        self.get(link).map_or(rate, |stroke| stroke.rate(length(), rate, time))
    }

    /// `held` says whether a link's pull key and its relax key are.
    pub fn press(&mut self, held: impl Fn(Id) -> [bool; 2]) {
        for stroke in &mut self.all {
            let [pulls, relaxes] = held(stroke.id);
            let relaxes = if stroke.is_winch { relaxes } else { !pulls };
            stroke.direction = f64::from(pulls) - f64::from(relaxes);
        }
        self.changed();
    }

    pub fn advance(&mut self, h: f64) {
        if self.is_moving {
            self.all.iter_mut().for_each(|stroke| stroke.contraction = stroke.contraction_at(h));
            self.is_saved = false;
            self.changed();
        }
    }

    /// Takes over the contractions that an edit sets.
    pub fn note_edit(&mut self, delta: &Delta) {
        let Delta::SetSprings { springs } = delta else { return };
        for edit in springs {
            if let Some((contraction, place)) = edit.patch.parts.contraction.zip(self.place_of(edit.id)) {
                self.all[place].contraction = contraction;
            }
        }
    }

    /// Puts the contractions back in `scene`, for the links that are still there.
    pub fn write_to(&self, scene: &mut Scene) {
        if !self.is_saved {
            self.all.iter().for_each(|stroke| scene.set_contraction(stroke.id, stroke.contraction));
        }
    }
}
