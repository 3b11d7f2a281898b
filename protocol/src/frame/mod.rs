//! The binary frame codec. `docs/protocol.md` gives the layout bit by bit.
//!
//! Positions are rounded to 1/16 unit. Both ends keep each mass's position and its last two differences, so a frame
//! holds only the error of a prediction, Rice-coded. The prediction is made from rounded values, which both ends
//! share, so rounding never adds up. A frame also lists the masses that went and came, and a key frame is simply a
//! frame in which all of them come.

mod bits;
#[doc(hidden)]
pub mod presence;
mod residuals;

use bits::{Reader, Writer, unzigzag, zigzag};

use crate::Id;

/// Grid points in one world unit.
const RESOLUTION: f64 = 16.0;
/// Ticks of a frame's `time` in one time unit.
const TIME_RESOLUTION: f64 = 1000.0;
/// Frames carry times up to here; it keeps their ticks exact in a JavaScript number.
const LATEST_TIME: f64 = 1e12;

/// One coordinate's history, on the grid. All arithmetic on it wraps.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
struct Axis {
    position: i32,
    /// The change in position over the last frame.
    velocity: i32,
    /// The change in velocity over the last frame.
    acceleration: i32,
}

impl Axis {
    /// Extrapolates from the first `order` differences: stays (0), keeps its velocity (1) or its acceleration (2).
    fn predict(self, order: u32) -> i32 {
        match order {
            0 => self.position,
            1 => self.position.wrapping_add(self.velocity),
            _ => self.position.wrapping_add(self.velocity).wrapping_add(self.acceleration),
        }
    }

    fn move_to(&mut self, position: i32) {
        let velocity = position.wrapping_sub(self.position);
        *self = Self { position, velocity, acceleration: velocity.wrapping_sub(self.velocity) };
    }
}

/// What both ends know after a frame.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
struct Shared {
    clock: u64,
    time: i64,
    ids: Vec<Id>,
    /// x and y of each mass in turn.
    axes: Vec<Axis>,
}

type Arrival = (Id, [Axis; 2]);

impl Shared {
    fn tracks(&self) -> impl Iterator<Item = Arrival> {
        self.ids.iter().zip(self.axes.chunks_exact(2)).map(|(&id, pair)| (id, [pair[0], pair[1]]))
    }

    /// Drops the masses in `gone` and takes in those in `new`. Both are sorted.
    fn restructure(&mut self, gone: &[Id], new: &[Arrival]) {
        if gone.is_empty() && new.is_empty() {
            return;
        }
        let kept = self.tracks().filter(|(id, _)| gone.binary_search(id).is_err());
        let mut tracks: Vec<_> = kept.chain(new.iter().copied()).collect();
        tracks.sort_by_key(|&(id, _)| id);
        self.ids = tracks.iter().map(|&(id, _)| id).collect();
        self.axes = tracks.iter().flat_map(|&(_, axes)| axes).collect();
    }
}

/// Makes a room's frames, once for all its members.
#[derive(Debug, Clone, Default)]
pub struct Encoder {
    shared: Shared,
    /// The positions being encoded, on the grid. Kept to spare an allocation.
    targets: Vec<i32>,
}

impl Encoder {
    /// Encodes the masses `ids`, which must rise, at `positions`. `clock` is the room's, in milliseconds, and `time`
    /// is simulated time. Returns `None` when nothing has moved, come or gone.
    pub fn frame(
        &mut self,
        clock: u64,
        time: f64,
        ids: &[Id],
        positions: impl Iterator<Item = [f64; 2]>,
    ) -> Option<Vec<u8>> {
        self.targets.clear();
        positions.for_each(|position| self.targets.extend_from_slice(&position.map(on_grid)));
        assert_eq!(self.targets.len(), 2 * ids.len(), "one position for each id");

        let (gone, new) = self.comings_and_goings(ids);
        self.shared.restructure(&gone, &new);
        let time = (time.clamp(0.0, LATEST_TIME) * TIME_RESOLUTION).round() as i64;
        let moved = self.shared.axes.iter().zip(&self.targets).any(|(axis, &target)| axis.position != target);
        if !moved && gone.is_empty() && new.is_empty() && time >= self.shared.time {
            return None;
        }

        let mut out = Writer::with_capacity(self.targets.len());
        out.bits(0, 1);
        let elapsed = clock.saturating_sub(self.shared.clock);
        write_times(&mut out, elapsed, time - self.shared.time);
        (self.shared.clock, self.shared.time) = (self.shared.clock + elapsed, time);
        write_structure(&mut out, &gone, &new);
        residuals::write(&mut out, &mut self.shared.axes, &self.targets);
        Some(out.finish())
    }

    /// The frame that brings a new decoder to where the others are. It changes nothing for them.
    pub fn key_frame(&self) -> Vec<u8> {
        let mut out = Writer::default();
        out.bits(1, 1);
        write_times(&mut out, self.shared.clock, self.shared.time);
        write_structure(&mut out, &[], &self.shared.tracks().collect::<Vec<_>>());
        out.finish()
    }

    fn comings_and_goings(&self, ids: &[Id]) -> (Vec<Id>, Vec<Arrival>) {
        let known = &self.shared.ids;
        if known == ids {
            return (Vec::new(), Vec::new());
        }
        let at_rest = |position| Axis { position, ..Axis::default() };
        let gone = known.iter().filter(|id| ids.binary_search(id).is_err()).copied();
        let new = ids.iter().zip(self.targets.chunks_exact(2)).filter(|(id, _)| known.binary_search(id).is_err());
        (gone.collect(), new.map(|(&id, pair)| (id, [at_rest(pair[0]), at_rest(pair[1])])).collect())
    }
}

/// The nearest grid point. The cast saturates, so a mass beyond 134 million units is shown at that distance.
#[inline]
fn on_grid(coordinate: f64) -> i32 {
    // The same as `round`, which on x86-64 is a call.
    (coordinate * RESOLUTION + 0.5_f64.next_down().copysign(coordinate)) as i32
}

fn write_times(out: &mut Writer, clock: u64, time: i64) {
    out.varint(clock);
    out.bits(u32::from(time < 0), 1);
    out.varint(time.unsigned_abs());
}

fn write_structure(out: &mut Writer, gone: &[Id], new: &[Arrival]) {
    let any = !gone.is_empty() || !new.is_empty();
    out.bits(u32::from(any), 1);
    if any {
        write_ids(out, gone.iter().copied());
        write_ids(out, new.iter().map(|&(id, _)| id));
        for axis in new.iter().flat_map(|(_, axes)| axes) {
            [axis.position, axis.velocity, axis.acceleration].into_iter().for_each(|n| out.varint(zigzag(n).into()));
        }
    }
}

fn write_ids(out: &mut Writer, ids: impl ExactSizeIterator<Item = Id>) {
    out.varint(ids.len() as u64);
    let mut last = 0;
    for Id(id) in ids {
        out.varint(id - std::mem::replace(&mut last, id));
    }
}

fn read_ids(input: &mut Reader) -> Option<Vec<Id>> {
    let mut last = 0_u64;
    (0..input.varint()?)
        .map(|_| {
            last = last.checked_add(input.varint()?)?;
            Some(Id(last))
        })
        .collect()
}

fn read_axis(input: &mut Reader) -> Option<Axis> {
    let mut next = || Some(unzigzag(input.varint()?.try_into().ok()?));
    Some(Axis { position: next()?, velocity: next()?, acceleration: next()? })
}

/// Why a frame could not be read. The decoder then waits for a key frame.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FrameError {
    #[error("a frame came before any key frame")]
    NoKeyFrame,
    #[error("the frame is cut short or malformed")]
    Malformed,
}

/// Follows a room's frames.
#[derive(Debug, Clone, Default)]
pub struct Decoder {
    shared: Shared,
    keyed: bool,
}

impl Decoder {
    /// Takes in the next frame.
    pub fn read(&mut self, frame: &[u8]) -> Result<(), FrameError> {
        let mut input = Reader::new(frame);
        let was_keyed = std::mem::take(&mut self.keyed);
        let key = input.bits(1).ok_or(FrameError::Malformed)? == 1;
        if key {
            self.shared = Shared::default();
        } else if !was_keyed {
            return Err(FrameError::NoKeyFrame);
        }
        self.read_body(&mut input, key).ok_or(FrameError::Malformed)?;
        self.keyed = true;
        Ok(())
    }

    fn read_body(&mut self, input: &mut Reader, key: bool) -> Option<()> {
        let shared = &mut self.shared;
        shared.clock = shared.clock.checked_add(input.varint()?)?;
        let sign = if input.bits(1)? == 1 { -1 } else { 1 };
        shared.time = shared.time.checked_add(sign * i64::try_from(input.varint()?).ok()?)?;
        if input.bits(1)? == 1 {
            let (gone, new) = (read_ids(input)?, read_ids(input)?);
            let arrival = |id| Some((id, [read_axis(input)?, read_axis(input)?]));
            shared.restructure(&gone, &new.into_iter().map(arrival).collect::<Option<Vec<_>>>()?);
        }
        if key { Some(()) } else { residuals::read(input, &mut shared.axes) }
    }

    /// The room's clock at the last frame, in milliseconds.
    pub fn clock(&self) -> u64 {
        self.shared.clock
    }

    /// Simulated time at the last frame, to a thousandth.
    pub fn time(&self) -> f64 {
        self.shared.time as f64 / TIME_RESOLUTION
    }

    /// Every mass and its position, in the order of their ids.
    pub fn positions(&self) -> impl Iterator<Item = (Id, [f64; 2])> {
        self.shared.tracks().map(|(id, axes)| (id, axes.map(|axis| f64::from(axis.position) / RESOLUTION)))
    }
}
