//! Someone with Play rights in a real room, who has only what the page shows: its controls, readouts and named objects.

use serde_json::{Value, json};
use springroom_physics::{Recording, Simulation};
use springroom_protocol::{Id, Mass, Probe, Quantity, Readout, ReadoutQuantity, Role, Scene, xsp};
use springroom_room_testing::Harness;

use super::signal::Signal;

/// As often as a room samples.
const SAMPLE: f64 = 1.0 / 120.0;

pub struct Pupil {
    room: Harness,
}

impl Pupil {
    pub fn new(scene: &Scene) -> Self {
        let mut room = Harness::new(&xsp::write(scene));
        room.join_in(Role::Play, "Ada");
        Self { room }
    }

    fn send(&mut self, command: Value) -> &mut Self {
        let connection = *self.room.clients.keys().next().unwrap();
        self.room.command(connection, command);
        self
    }

    pub fn scene(&self) -> &Scene {
        self.room.scene()
    }

    fn work(&mut self, name: &str, value: impl FnOnce(&str) -> Value) -> &mut Self {
        let control = self.scene().controls().find(|control| control.name == name).expect(name);
        let command = json!({"type": "set_control", "id": control.id, "value": value(&control.options)});
        self.send(command)
    }

    pub fn slide(&mut self, name: &str, to: f64) -> &mut Self {
        self.work(name, |_| json!(to))
    }

    pub fn choose(&mut self, name: &str, label: &str) -> &mut Self {
        let start = format!("{label}=");
        self.work(name, |options| json!(options.split(';').position(|it| it.starts_with(&start)).expect(label)))
    }

    pub fn press(&mut self, name: &str) -> &mut Self {
        self.work(name, |_| Value::Null)
    }

    pub fn back_to_start(&mut self) -> &mut Self {
        self.send(json!({"type": "back_to_start"}))
    }

    pub fn run(&mut self, seconds: f64) -> &mut Self {
        let count = (seconds / self.scene().settings().time_step).round() as u64;
        self.send(json!({"type": "step", "count": count}))
    }

    fn readout(&self, name: &str) -> &Readout {
        self.scene().readouts().find(|readout| readout.name == name).expect(name)
    }

    /// What `look` sees over the next `seconds`. The room itself stays where it is.
    fn sample(&self, seconds: f64, probes: Vec<Probe>, look: impl Fn(&mut Simulation) -> f64) -> Signal {
        let mut simulation = Simulation::new(self.scene().clone());
        simulation.record(Some(Recording { probes, every: SAMPLE, most: 1 }));
        let next = |count: u32| {
            simulation.run_for(SAMPLE).unwrap();
            (f64::from(count) * SAMPLE, look(&mut simulation))
        };
        Signal((1..=(seconds / SAMPLE).round() as u32).map(next).collect())
    }

    /// A readout over the next `seconds`. For a period or an amplitude, it is the motion that they are worked out from.
    pub fn follow(&self, name: &str, seconds: f64) -> Signal {
        let readout = self.readout(name);
        let probes = match readout.quantity {
            ReadoutQuantity::Acceleration => {
                [Quantity::Ax, Quantity::Ay].map(|it| Probe::of(readout.masses[0], it)).into()
            }
            ReadoutQuantity::Force => vec![Probe::of(readout.springs[0], Quantity::Force)],
            _ => Vec::new(),
        };
        let per_si = match readout.unit.as_str() {
            "" => 1.0,
            "cm" | "cm/s" => 100.0,
            "mm" | "mJ" => 1000.0,
            other => panic!("unknown unit {other}"),
        };
        self.sample(seconds, probes.clone(), |simulation| {
            let probed: Vec<_> = simulation.read(&probes).values.into_iter().flatten().collect();
            per_si * in_si(readout, simulation.scene(), &probed)
        })
    }

    pub fn read(&self, name: &str) -> f64 {
        self.follow(name, SAMPLE).last()
    }

    /// What a readout of the period shows once there have been a few swings in `seconds`.
    pub fn period(&self, name: &str, seconds: f64) -> f64 {
        assert_eq!(self.readout(name).quantity, ReadoutQuantity::Period);
        self.follow(name, seconds).period()
    }

    /// How far a mass is seen to move over the next `seconds`, in metres along the axis that `coordinate` picks.
    pub fn watch(&self, mass: Id, coordinate: fn(&Mass) -> f64, seconds: f64) -> Signal {
        let place = |scene: &Scene| scene.settings().to_si(coordinate(scene.mass(mass).unwrap()));
        self.sample(seconds, Vec::new(), |simulation| place(simulation.scene()) - place(self.scene()))
    }

    pub fn mass_named(&self, name: &str) -> Id {
        self.scene().masses().find(|mass| mass.parts.name == name).expect(name).id
    }
}

fn in_si(readout: &Readout, scene: &Scene, probed: &[f64]) -> f64 {
    let si = |length| scene.settings().to_si(length);
    let over_masses = |of: fn(&Mass) -> f64| readout.masses.iter().map(|&id| of(scene.mass(id).unwrap())).sum();
    let mut links = readout.springs.iter().map(|&id| scene.spring(id).unwrap()).map(|link| {
        let [a, b] = [link.a, link.b].map(|end| scene.mass(end).unwrap());
        (link, a, b)
    });
    match readout.quantity {
        ReadoutQuantity::Period | ReadoutQuantity::Amplitude => si(over_masses(|mass| mass.x)),
        ReadoutQuantity::Vx => si(over_masses(|mass| mass.vx)),
        ReadoutQuantity::Speed => si(over_masses(|mass| mass.vx.hypot(mass.vy))),
        ReadoutQuantity::Momentum => si(over_masses(|mass| mass.mass * mass.vx)),
        ReadoutQuantity::Kinetic => si(si(over_masses(|it| 0.5 * it.mass * (it.vx * it.vx + it.vy * it.vy)))),
        ReadoutQuantity::Acceleration => si(probed[0].hypot(probed[1])),
        ReadoutQuantity::Force => si(probed[0]),
        ReadoutQuantity::Extension => si(links.map(|(link, a, b)| a.distance(b) - link.rest_length).sum()),
        ReadoutQuantity::Incline => links.next().map(|(_, a, b)| (b.y - a.y).atan2(b.x - a.x).to_degrees()).unwrap(),
        other => panic!("no experiment reads {other:?}"),
    }
}
