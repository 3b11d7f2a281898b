//! The baseline: RK4 over springs, gravity and nails as anyone would first write it, with no walls and no
//! blow-up detector. It knows ropes, struts and muscles too.

use std::f64::consts::TAU;

use springroom_protocol::{LinkKind, Scene, Spring};

type Motion = [f64; 4];

struct Parts {
    kind: LinkKind,
    amplitude: f64,
    phase: f64,
    speed: f64,
}

pub struct Plain {
    pub now: Vec<Motion>,
    probe: Vec<Motion>,
    next: Vec<Motion>,
    forces: Vec<[f64; 2]>,
    inverse_mass: Vec<f64>,
    /// The ends, and the stiffness, damping and rest length.
    springs: Vec<([u32; 2], [f64; 3])>,
    /// For each spring, unless all are plain.
    parts: Vec<Parts>,
    time: f64,
    gravity: f64,
    h: f64,
}

impl Plain {
    /// The masses must have the ids 1, 2, 3...
    pub fn new(scene: &Scene) -> Self {
        let now: Vec<_> = scene.masses().map(|mass| [mass.x, mass.y, mass.vx, mass.vy]).collect();
        let springs =
            scene.springs().map(|s| ([s.a, s.b].map(|id| id.0 as u32 - 1), [s.stiffness, s.damping, s.rest_length]));
        let parts = |Spring { parts, .. }: &Spring| {
            let of_scene = (scene.settings().wave_amplitude, scene.settings().wave_speed);
            let (amplitude, speed) = parts.own_speed.map_or(of_scene, |speed| (parts.own_amplitude, speed));
            Parts { kind: parts.kind, amplitude: amplitude * parts.muscle, phase: parts.muscle_phase, speed }
        };
        let has_parts = scene.springs_with_parts().next().is_some();
        Self {
            parts: scene.springs().filter(|_| has_parts).map(parts).collect(),
            time: 0.0,
            probe: now.clone(),
            next: now.clone(),
            forces: vec![[0.0; 2]; now.len()],
            inverse_mass: scene.masses().map(|mass| if mass.fixed { 0.0 } else { 1.0 / mass.mass }).collect(),
            springs: springs.collect(),
            gravity: scene.settings().gravity_strength,
            h: scene.settings().time_step,
            now,
        }
    }

    pub fn step(&mut self) {
        if self.parts.is_empty() { self.step_with::<false>() } else { self.step_with::<true>() }
    }

    fn step_with<const HAS_PARTS: bool>(&mut self) {
        let Self { now, probe, next, forces, inverse_mass, springs, parts, time, gravity, h } = self;
        let mut stage_time = *time;
        probe.copy_from_slice(now);
        next.copy_from_slice(now);
        for (weight, reach) in [(*h / 6.0, *h / 2.0), (*h / 3.0, *h / 2.0), (*h / 3.0, *h), (*h / 6.0, 0.0)] {
            for (index, &([a, b], [stiffness, damping, mut rest])) in springs.iter().enumerate() {
                if HAS_PARTS && parts[index].amplitude > 0.0 {
                    let Parts { amplitude, phase, speed, .. } = parts[index];
                    rest *= 1.0 + amplitude * (TAU * (phase - speed * stage_time)).sin();
                }
                let (a, b) = (a as usize, b as usize);
                let [dx, dy, vx, vy]: Motion = std::array::from_fn(|n| probe[a][n] - probe[b][n]);
                let length = (dx * dx + dy * dy).sqrt();
                let inverse = 1.0 / length;
                let push = stiffness * (rest * inverse - 1.0) - damping * (vx * dx + vy * dy) * inverse * inverse;
                match if HAS_PARTS { parts[index].kind } else { LinkKind::Spring } {
                    LinkKind::Rope if length <= rest || push >= 0.0 => continue,
                    LinkKind::Strut if length >= rest || push <= 0.0 => continue,
                    _ => {}
                }
                forces[a] = [forces[a][0] + push * dx, forces[a][1] + push * dy];
                forces[b] = [forces[b][0] - push * dx, forces[b][1] - push * dy];
            }
            stage_time = *time + reach;
            let masses = now.iter().zip(&mut *probe).zip(&mut *next).zip(&mut *forces).zip(&*inverse_mass);
            for ((((now, probe), next), force), &inverse_mass) in masses {
                let ([fx, fy], gravity) = (std::mem::take(force), if inverse_mass > 0.0 { *gravity } else { 0.0 });
                for (n, rate) in
                    [probe[2], probe[3], fx * inverse_mass, fy * inverse_mass - gravity].into_iter().enumerate()
                {
                    (next[n], probe[n]) = (next[n] + weight * rate, now[n] + reach * rate);
                }
            }
        }
        *time += *h;
        std::mem::swap(now, next);
    }
}
