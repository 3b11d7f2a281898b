//! Turns bytes, from a fuzzer or a seeded generator, into commands that are well formed.

use serde_json::{Value, json};
use springroom_protocol::{
    Command, ControlPatch, ControlStyle, CoursePatch, EntrantPatch, HingePatch, Kind, MassPatch, NotePatch, Patch,
    ReadoutPatch, Scene, SettingsPatch, SkinPatch, SpringPatch,
};

use crate::scenes::{BALLOON, CART, CRAWLER, LAB, PENDULUM};

const EXTREMES: [f64; 12] = [0.0, -0.0, 5e-324, 1e-300, 1e-9, 1e-3, 1e6, 1e15, 1e154, f64::MAX, f64::MIN, -1e9];
const TEXTS: [&str; 6] = ["", "Ada", "mass stiffness", "a;b", "\"\\ # \u{2028}é", "x y viscosity time_step"];
const KEYS: [&str; 6] = ["right", "left", "up", "down", "action", "none"];
const PLAIN: [&str; 14] = [
    "play",
    "play",
    "play",
    "pause",
    "undo",
    "undo",
    "undo",
    "redo",
    "release",
    "back_to_start",
    "set_start",
    "save_state",
    "restore_state",
    "reset",
];

/// Which numbers go into commands.
#[derive(Clone, Copy, PartialEq)]
pub enum Numbers {
    /// Of the size that people type.
    Ordinary,
    /// Now and then also the largest and smallest that there are.
    Extreme,
}

pub struct Generator<'a> {
    bytes: &'a [u8],
    numbers: Numbers,
}

impl<'a> Generator<'a> {
    pub fn new(bytes: &'a [u8], numbers: Numbers) -> Self {
        Self { bytes, numbers }
    }

    pub fn is_exhausted(&self) -> bool {
        self.bytes.is_empty()
    }

    /// A number below `bound`. Once the bytes run out it is 0.
    pub fn roll(&mut self, bound: usize) -> usize {
        self.bytes.split_off_first().map_or(0, |&byte| usize::from(byte) % bound)
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.roll(choices.len())]
    }

    pub fn number(&mut self) -> f64 {
        match self.roll(16) {
            0..7 => self.roll(256) as f64 * 2.3,
            7..12 => self.roll(256) as f64 / 255.0,
            12 | 13 => -(self.roll(256) as f64),
            _ if self.numbers == Numbers::Extreme => self.pick(&EXTREMES),
            _ => self.roll(256) as f64,
        }
    }

    /// Mostly one of `ids`.
    fn among(&mut self, mut ids: impl ExactSizeIterator<Item = u64>) -> Value {
        match self.roll(32) {
            31 => json!(self.pick(&[0, -1, i64::MAX, 1, 2, 3])),
            30 => json!("new"),
            29 => json!("Ada"),
            _ => json!(ids.nth(self.roll(ids.len().max(1))).unwrap_or(1)),
        }
    }

    fn mass(&mut self, scene: &Scene) -> Value {
        self.among(scene.masses().map(|mass| mass.id.0))
    }

    fn masses(&mut self, scene: &Scene) -> Vec<Value> {
        (0..=self.roll(3)).map(|_| self.mass(scene)).collect()
    }

    fn springs(&mut self, scene: &Scene) -> Vec<Value> {
        (0..=self.roll(2)).map(|_| self.among(scene.springs().map(|spring| spring.id.0))).collect()
    }

    fn objects(&mut self, scene: &Scene) -> Vec<Value> {
        [self.masses(scene), if self.roll(2) == 1 { self.springs(scene) } else { Vec::new() }].concat()
    }

    /// `command` with a few of the properties of `P`.
    fn with<P: Patch>(&mut self, scene: &Scene, mut command: Value) -> Value {
        for _ in 0..self.roll(4) {
            let property = self.pick(P::PROPERTIES);
            command[property.name] = match property.kind {
                Kind::Number(range) if range.optional && self.roll(4) == 0 => Value::Null,
                Kind::Number(_) => json!(self.number()),
                Kind::Flag => json!(self.roll(3) > 0),
                Kind::Mass => self.mass(scene),
                Kind::Text { .. } => json!(self.pick(&TEXTS)),
                Kind::Choice { options } => json!(self.pick(options)),
                Kind::Colour => json!(self.pick(&[None, Some("ff8800")])),
                other => panic!("no values are made for {other:?}"),
            };
        }
        command
    }

    /// Turns on a part, with values at which it acts within a few steps. Random values seldom do that.
    fn lively_part(&mut self, scene: &Scene) -> Value {
        match self.roll(6) {
            0 | 1 => {
                let driver = self.pick(&["none", "pointer", "sine", "load", "wander", "forage", "hop", "pulse"]);
                json!({"type": "change_masses", "ids": [self.mass(scene)], "driver": driver, "patience": 2, "wander_speed": 50, "shortest": 1})
            }
            2 => {
                json!({"type": "change_masses", "ids": self.masses(scene), "hover_kick": true, "radius": self.roll(100), "velocity_kept": 0.9})
            }
            3 => {
                let (kind, one_way) = (self.pick(&["spring", "rope", "strut", "stick", "seek"]), self.roll(2) == 1);
                json!({"type": "change_springs", "ids": self.springs(scene), "kind": kind, "one_way": one_way, "muscle": 0.5, "breaks_at": self.roll(256) * 18})
            }
            4 => json!({"type": "change_settings", "food_mode": true, "food_every": 1, "wave_reverses": true}),
            _ => json!({
                "type": "change_settings", "solver": self.pick(&["rk4", "euler", "verlet"]), "solid_walls": self.roll(2) == 1,
                "collisions": self.roll(2) == 1, "adaptive": self.roll(5) == 0, "auto_step": self.roll(2) == 1,
                "attraction": true, "centre": self.mass(scene),
            }),
        }
    }

    /// Solid contacts, and what goes with them.
    fn solid_part(&mut self, scene: &Scene) -> Value {
        match self.roll(12) {
            0 | 1 => {
                json!({"type": "change_settings", "contacts": "solid", "collisions": true, "self_collisions": self.roll(2) == 1})
            }
            2 | 3 => {
                json!({"type": "change_springs", "ids": self.springs(scene), "kind": self.pick(&["rod", "spring"]), "solid": true})
            }
            4 => {
                let add = json!({"type": "add_hinge", "a": self.mass(scene), "pivot": self.mass(scene), "b": self.mass(scene)});
                self.with::<HingePatch>(scene, add)
            }
            5 => {
                let add = json!({"type": "add_skin", "masses": [self.mass(scene), self.mass(scene), self.mass(scene)]});
                self.with::<SkinPatch>(scene, add)
            }
            6 => {
                let hinge = self.among(scene.hinges().map(|hinge| hinge.id.0));
                self.with::<HingePatch>(scene, json!({"type": "change_hinges", "ids": [hinge]}))
            }
            7 => {
                let skin = self.among(scene.skins().map(|skin| skin.id.0));
                self.with::<SkinPatch>(scene, json!({"type": "change_skins", "ids": [skin]}))
            }
            8 => json!({"type": "insert", "xsp": BALLOON, "at": {"x": self.number(), "y": self.number()}}),
            9 => json!({"type": "replace", "xsp": BALLOON}),
            _ => {
                let ids = scene.hinges().map(|hinge| hinge.id.0).chain(scene.skins().map(|skin| skin.id.0));
                let ids = [self.among(ids.collect::<Vec<_>>().into_iter())];
                json!({"type": self.pick(&["delete", "duplicate"]), "ids": ids})
            }
        }
    }

    /// Binds keys, or takes a machine.
    fn driving(&mut self, scene: &Scene) -> Value {
        let [first, second] = [self.pick(&KEYS), self.pick(&KEYS)];
        match self.roll(8) {
            0 => {
                let (ids, other) = (self.springs(scene), self.pick(&["release_key", "relax_key"]));
                json!({"type": "change_springs", "ids": ids, "pull_key": first, other: second})
            }
            1 => {
                let hinge = self.among(scene.hinges().map(|hinge| hinge.id.0));
                json!({"type": "change_hinges", "ids": [hinge], "forwards_key": first, "backwards_key": second})
            }
            2 => json!({"type": "replace", "xsp": CART}),
            3 => json!({"type": "take", "id": null}),
            _ => json!({"type": "take", "id": self.mass(scene)}),
        }
    }

    /// Sets a race up, or runs it.
    fn racing(&mut self, scene: &Scene) -> Value {
        let entrant = self.among(scene.entrants().map(|entrant| entrant.id.0));
        match self.roll(12) {
            0 => self.with::<CoursePatch>(scene, json!({"type": "set_course"})),
            1 => {
                let course = "+course 1 start 300 finish 301 time_limit 0.5 countdown 0\n+entrant 1 masses 1";
                json!({"type": "replace", "xsp": format!("{CART}{course}")})
            }
            2 => json!({"type": "set_course", "finish": self.number(), "countdown": self.roll(2), "time_limit": 0.5}),
            3 | 4 => json!({"type": "enter", "xsp": self.pick(&[CART, BALLOON]), "name": self.pick(&TEXTS)}),
            5 => json!({"type": "enter", "ids": self.objects(scene)}),
            6 => json!({"type": "withdraw", "id": entrant}),
            7 => self.with::<EntrantPatch>(scene, json!({"type": "change_entrant", "id": entrant})),
            8 => json!({"type": "stop_race"}),
            _ => json!({"type": "start_race"}),
        }
    }

    pub fn push(&mut self, scene: &Scene) -> Value {
        let (ids, vector) = (self.masses(scene), [self.number(), self.number()]);
        match self.roll(4) {
            0 => json!({"type": "push", "ids": ids, "impulse": vector}),
            1 => json!({"type": "push", "ids": ids, "force": vector}),
            _ => json!({"type": "push", "ids": ids, "force": vector, "duration": self.number()}),
        }
    }

    /// The message that holds some keys.
    pub fn keys(&mut self) -> Value {
        json!({"type": "keys", "held": (0..self.roll(4)).map(|_| self.pick(&KEYS)).collect::<Vec<_>>()})
    }

    /// Notes, controls and readouts.
    fn annotation(&mut self, scene: &Scene) -> Value {
        let [x, y] = [self.number(), self.number()];
        let annotations = scene.objects().filter(|object| object.kind().is_annotation());
        let any = self.among(annotations.map(|object| object.id().0).collect::<Vec<_>>().into_iter());
        let note = self.among(scene.notes().map(|note| note.id.0));
        let control = self.among(scene.controls().map(|control| control.id.0));
        match self.roll(20) {
            0 => self.with::<NotePatch>(scene, json!({"type": "add_note", "x": x, "y": y})),
            1 => self.with::<NotePatch>(scene, json!({"type": "change_notes", "ids": [note]})),
            2 => json!({"type": "transform", "ids": [note, self.mass(scene)], "rotate": x}),
            3 => json!({"type": "move", "ids": [note], "dx": x, "dy": y}),
            4..7 => self.new_control(scene, x.min(y), x.max(y)),
            7 => self.with::<ControlPatch>(scene, json!({"type": "change_controls", "ids": [control], "max": x})),
            8 => {
                let add = json!({"type": "add_readout", "springs": self.springs(scene), "quantity": "length"});
                self.with::<ReadoutPatch>(scene, add)
            }
            9 => {
                let readout = self.among(scene.readouts().map(|readout| readout.id.0));
                self.with::<ReadoutPatch>(scene, json!({"type": "change_readouts", "ids": [readout]}))
            }
            10 => json!({"type": self.pick(&["delete", "duplicate"]), "ids": [any]}),
            11 => json!({"type": "insert", "xsp": LAB, "at": {"x": x, "y": y}}),
            12 => json!({"type": "replace", "xsp": LAB}),
            _ => {
                let value = match scene.controls().find(|it| control == it.id.0).filter(|_| self.roll(8) > 0) {
                    Some(it) if it.style == ControlStyle::Slider => {
                        json!(self.pick(&[it.min, it.max, it.min.midpoint(it.max)]))
                    }
                    Some(it) if it.style == ControlStyle::Switch => json!(self.roll(2) == 1),
                    Some(it) if it.style == ControlStyle::Choice => json!(self.roll(2)),
                    Some(_) => Value::Null,
                    None => json!(x),
                };
                json!({"type": "set_control", "id": control, "value": value})
            }
        }
    }

    fn new_control(&mut self, scene: &Scene, min: f64, max: f64) -> Value {
        let (list, ids, properties): (_, _, &[&str]) = match self.roll(4) {
            0 => ("masses", self.masses(scene), &["x", "y", "vx", "clock", "mass", "fixed", "radius"]),
            1 => ("springs", self.springs(scene), &["rest_length", "rest_length", "stiffness", "broken"]),
            2 => ("hinges", vec![self.among(scene.hinges().map(|hinge| hinge.id.0))], &["rest_angle"]),
            _ => ("masses", Vec::new(), &["gravity_strength", "viscosity", "wave_phase", "adaptive", "width"]),
        };
        let (property, style) = (self.pick(properties), self.pick(&["slider", "slider", "switch", "button"]));
        json!({"type": "add_control", list: ids, "property": property, "style": style, "min": min, "max": max, "restarts": self.roll(3) == 0})
    }

    /// A command about `scene`. It may well be refused, but it can be read: one that cannot never reaches a room.
    pub fn command(&mut self, scene: &Scene) -> Value {
        let command = self.readable_command(scene);
        let is_step_of_undo = matches!(command["type"].as_str(), Some("undo" | "redo"));
        if !is_step_of_undo && self.roll(3) == 1 { json!({"type": "keep_design", "command": command}) } else { command }
    }

    fn readable_command(&mut self, scene: &Scene) -> Value {
        let command = self.any_command(scene);
        if serde_json::from_value::<Command>(command.clone()).is_ok() { command } else { json!({"type": "release"}) }
    }

    fn any_command(&mut self, scene: &Scene) -> Value {
        let kind = self.roll(68);
        if kind >= 60 {
            return self.racing(scene);
        }
        if kind >= 54 {
            return self.driving(scene);
        }
        if kind >= 44 {
            return self.annotation(scene);
        }
        if kind >= 38 {
            return self.solid_part(scene);
        }
        if kind >= 32 {
            return self.lively_part(scene);
        }
        if kind >= 22 {
            return json!({"type": self.pick(&PLAIN)});
        }
        let [x, y] = [self.number(), self.number()];
        match kind {
            0 | 1 => self.with::<MassPatch>(scene, json!({"type": "add_mass", "ref": "new", "x": x, "y": y})),
            2 | 3 => {
                let add = json!({"type": "add_spring", "a": self.mass(scene), "b": self.mass(scene)});
                self.with::<SpringPatch>(scene, add)
            }
            4 | 5 => {
                let ids = self.masses(scene);
                self.with::<MassPatch>(scene, json!({"type": "change_masses", "ids": ids}))
            }
            6 => {
                let ids = self.springs(scene);
                self.with::<SpringPatch>(scene, json!({"type": "change_springs", "ids": ids}))
            }
            7 | 8 => self.with::<SettingsPatch>(scene, json!({"type": "change_settings"})),
            9 => json!({"type": "move", "ids": self.masses(scene), "dx": x, "dy": y}),
            10 => {
                let mirror = self.pick(&[None, Some("horizontal"), Some("vertical")]);
                json!({"type": "transform", "ids": self.masses(scene), "scale": x, "rotate": y, "mirror": mirror})
            }
            11 => json!({"type": "set_rest_length", "ids": self.springs(scene)}),
            12 => json!({"type": "duplicate", "ids": self.objects(scene)}),
            13 => json!({"type": "delete", "ids": self.objects(scene)}),
            14 if x < y => {
                json!({"type": "insert_fitted", "xsp": self.pick(&[BALLOON, CRAWLER]), "at": {"x": x, "y": y}})
            }
            14 => json!({"type": "insert", "xsp": PENDULUM, "at": {"x": x, "y": y}}),
            15 => json!({"type": "replace", "xsp": json!(scene).to_string()}),
            16 if x < y => json!({"type": "carry", "ids": self.masses(scene)}),
            16 => json!({"type": "grab", "ids": self.masses(scene), "x": x, "y": y}),
            17 => json!({"type": "tug", "id": self.mass(scene), "x": x, "y": y}),
            18 if x < y => self.push(scene),
            18 => json!({"type": "throw", "vx": x, "vy": y}),
            19 | 20 => json!({"type": "step", "count": self.roll(80)}),
            _ => {
                json!({"type": "batch", "commands": (0..self.roll(4)).map(|_| self.command(scene)).collect::<Vec<_>>()})
            }
        }
    }
}
