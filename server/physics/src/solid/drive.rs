//! How keys act on motors and rods.

use springroom_protocol::{DriveKey, Hinge, Id, Idle, Scene};

use super::Solid;
use super::layout::Motor;
use crate::step::Strokes;

impl Motor {
    /// `held` is `None` while nobody drives its machine.
    pub fn new(hinge: &Hinge, masses: [u32; 3], held: Option<&[DriveKey]>) -> Self {
        let is_held = |key| f64::from(held.is_some_and(|held| held.contains(&key)));
        let runs_by_itself = !hinge.has_keys() || (hinge.runs_alone && held.is_none());
        let direction = if runs_by_itself { 1.0 } else { is_held(hinge.forwards_key) - is_held(hinge.backwards_key) };
        let is_idle = direction == 0.0;
        // Both keys at once brake a motor that would otherwise coast.
        let coasts = is_idle && hinge.idle == Idle::Coast && is_held(hinge.forwards_key) == 0.0;
        Self {
            id: hinge.id,
            masses,
            speed: if is_idle { 0.0 } else { direction * hinge.motor_speed.unwrap_or_default().to_radians() },
            max_torque: if coasts { Some(0.0) } else { hinge.max_torque },
            is_idle,
        }
    }
}

impl Solid {
    /// Sets each motor by the keys that are `held` for it.
    pub fn drive_motors<'a>(&mut self, scene: &Scene, held: impl Fn(Id) -> Option<&'a [DriveKey]>) {
        let mut has_changed = false;
        for motor in &mut self.layout.motors {
            if let Some(hinge) = scene.hinge(motor.id).filter(|hinge| hinge.has_keys()) {
                let driven = Motor::new(hinge, motor.masses, held(motor.id));
                has_changed |= driven != *motor;
                *motor = driven;
            }
        }
        if has_changed {
            self.wake_all();
            self.was_at_rest = false;
        }
    }

    /// Before each step.
    pub fn follow_strokes(&mut self, strokes: &Strokes) {
        if !strokes.is_empty() {
            self.layout.rods.iter_mut().filter(|rod| rod.is_muscle).for_each(|rod| rod.stroke = strokes.get(rod.id));
        }
    }
}
