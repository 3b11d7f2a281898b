//! Making a clip: an animated GIF of some seconds of motion, at the speed at which a room shows it.
//!
//! The motion is played twice, first to choose what each frame shows and then to paint it. That holds one scene in
//! memory however long the clip is, and both times give the same motion because the simulation is deterministic.

use std::sync::Arc;

use springroom_physics::{Machine, Progress, Simulation};
use springroom_protocol::{BlowUp, Code, Refusal, Scene};

use crate::config::ClipLimits;
use crate::formats::picture::{Animation, FRAMES_A_SECOND, Framing, Layout};

pub const DEFAULT_WIDTH: u32 = 480;
/// The share of the whole work that choosing the views is taken to be.
const FIRST_PASS: f64 = 0.15;

#[derive(Debug, thiserror::Error)]
pub enum ClipError {
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error("{0}")]
    BlownUp(BlowUp),
    #[error("nobody is waiting for the clip")]
    Abandoned,
}

impl From<ClipError> for Refusal {
    fn from(error: ClipError) -> Self {
        match error {
            ClipError::Refused(refusal) => refusal,
            other => Code::BadValue.because(other.to_string()),
        }
    }
}

/// Motion that can be played more than once.
pub trait Footage: Send {
    fn seconds(&self) -> f64;

    /// Gives `show` the scene, with its hidden values masked, at each of [`frame_times`]. It tells `meter` of its work.
    fn play(&self, meter: &mut Meter, show: &mut Show) -> Result<(), ClipError>;
}

pub type Show<'a> = dyn FnMut(&Scene) -> Result<(), ClipError> + 'a;

/// Seconds from the start of a clip. There is at least one.
pub fn frame_times(seconds: f64) -> impl ExactSizeIterator<Item = f64> {
    let count = ((seconds * FRAMES_A_SECOND).round() as usize).max(1);
    (0..count).map(|frame| frame as f64 / FRAMES_A_SECOND)
}

/// Whoever waits for a clip.
pub trait Watcher: Sync {
    /// `share` goes from 0 to 1.
    fn show_progress(&self, share: f64);

    fn is_waiting(&self) -> bool {
        true
    }
}

/// Counts the work of playing footage once.
pub struct Meter<'a> {
    spent: u64,
    most: u64,
    watcher: &'a dyn Watcher,
}

impl Meter<'_> {
    /// Whether to go on. `work` is in the unit of [`Progress::cost`].
    pub fn spend(&mut self, work: u64) -> bool {
        self.spent = self.spent.saturating_add(work);
        self.spent <= self.most && self.watcher.is_waiting()
    }

    /// As [`Self::spend`], with the reason to stop.
    pub fn check(&mut self, work: u64) -> Result<(), ClipError> {
        match self.spend(work) {
            true => Ok(()),
            false if self.spent <= self.most => Err(ClipError::Abandoned),
            false => Err(too_much_work(self.most).into()),
        }
    }

    /// Copying a scene for a frame and looking through it cost about as much as a few evaluations of its forces.
    pub fn check_frame(&mut self, scene: &Scene) -> Result<(), ClipError> {
        self.check(10 * scene.size() as u64)
    }
}

fn too_much_work(most: u64) -> Refusal {
    Code::Limit.because(format!(
        "this scene is too heavy for a clip of that length, so try a shorter one (over {most} units of work, \
         --max-run-work); `springroom run --gif` has no limit"
    ))
}

/// What a scene will do when it is run.
pub struct Run {
    pub scene: Arc<Scene>,
    pub seconds: f64,
    pub machine: Machine,
    pub is_auto_stepping: bool,
}

impl Run {
    /// As a room would run it.
    pub fn new(scene: Arc<Scene>, seconds: f64) -> Self {
        Self { scene, seconds, machine: Machine::default(), is_auto_stepping: true }
    }
}

impl Footage for Run {
    fn seconds(&self) -> f64 {
        self.seconds
    }

    fn play(&self, meter: &mut Meter, show: &mut Show) -> Result<(), ClipError> {
        let mut simulation = Simulation::new(Scene::clone(&self.scene));
        simulation.set_auto_stepping(self.is_auto_stepping);
        simulation.set_machine(&self.machine);
        let mut ran = Progress::default();
        for seconds in frame_times(self.seconds) {
            // No step is shortened for a frame. The solver runs past it, and the frame looks back into that step.
            let due = seconds * self.scene.settings().speed;
            let mut counted = 0;
            let go_on = |so_far: &Progress| {
                meter.spend(so_far.cost() - std::mem::replace(&mut counted, so_far.cost()))
                    && ran.time + so_far.time < due
            };
            ran = ran.then(&simulation.run_while(f64::INFINITY, go_on).map_err(ClipError::BlownUp)?);
            meter.check_frame(simulation.scene())?;
            let lead = if ran.time > due { ((ran.time - due) / ran.last_step).min(1.0) } else { 0.0 };
            let scene = simulation.scene_before(lead);
            show(&if scene.hides_anything() { scene.masked(&[]) } else { scene })?;
        }
        Ok(())
    }
}

/// The GIF. `most_work` is for each of the two times that the footage is played.
pub fn make(
    footage: &dyn Footage,
    layout: Layout,
    limits: &ClipLimits,
    most_work: u64,
    watcher: &dyn Watcher,
) -> Result<Vec<u8>, ClipError> {
    let count = frame_times(footage.seconds()).len() as f64;
    let meter = || Meter { spent: 0, most: most_work, watcher };
    let (mut framing, mut framed) = (Framing::default(), 0.0);
    watcher.show_progress(0.0);
    footage.play(&mut meter(), &mut |scene| {
        framing.add(scene);
        framed += 1.0;
        watcher.show_progress(FIRST_PASS * framed / count);
        Ok(())
    })?;

    let views = framing.views(layout);
    let mut animation = Animation::new(views[0].pixels);
    let (mut frame, mut painted) = (0, 0.0);
    footage.play(&mut meter(), &mut |scene| {
        // A scene that is slow to paint gets fewer frames, which last longer.
        if painted <= limits.paint as f64 * frame as f64 / count {
            painted += animation.add(scene, views[frame]);
        } else {
            animation.hold();
        }
        frame += 1;
        watcher.show_progress(FIRST_PASS + (1.0 - FIRST_PASS) * frame as f64 / count);
        let most = limits.bytes;
        let too_long =
            || format!("this clip would be over {most} bytes (--max-clip-bytes), so try a shorter or smaller one");
        if animation.bytes() > most { Err(Code::Limit.because(too_long()).into()) } else { Ok(()) }
    })?;
    Ok(animation.finish())
}
