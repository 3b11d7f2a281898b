//! The property tables of masses, springs and the scene's settings.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Id;
use super::property::Kind::{Flag, Number, Text};
use super::property::{Field, Kind, Patch, Property, Range, Value, properties, read_patch};

const ANY: Range = Range::ANY;
const NOT_NEGATIVE: Range = Range::NOT_NEGATIVE;
const MASS: Kind = Number(Range::POSITIVE.usually(0.1, 100.0));
const ELASTICITY: Kind = Number(NOT_NEGATIVE.usually(0.0, 1.0));
const STIFFNESS: Kind = Number(NOT_NEGATIVE.usually(0.1, 1000.0));
const DAMPING: Kind = Number(NOT_NEGATIVE.usually(0.0, 20.0));
const SIDE: Kind = Number(Range::between(10.0, 1e6).usually(200.0, 3000.0));

/// The time step of a scene that states none.
pub const DEFAULT_TIME_STEP: f64 = 0.025;
/// The shortest time step that a scene may have.
pub const SHORTEST_TIME_STEP: f64 = 1e-9;
/// The radius with which a nail is drawn and collides.
pub const NAIL_RADIUS: f64 = 4.0;

properties! {
    /// A point mass. The origin is bottom left, and y points up.
    Mass / MassPatch [id] {
        /// Distance from the left wall.
        x: f64 = 0.0, "X", Number(ANY);
        /// Height above the bottom wall.
        y: f64 = 0.0, "Y", Number(ANY);
        /// Velocity to the right.
        vx: f64 = 0.0, "X velocity", Number(ANY);
        /// Velocity upwards.
        vy: f64 = 0.0, "Y velocity", Number(ANY);
        /// How hard it is for springs to move. It also sets the radius.
        mass: f64 = 1.0, "Mass", MASS;
        /// The share of its speed that a bounce keeps.
        elasticity: f64 = 1.0, "Elasticity", ELASTICITY;
        /// A fixed mass is a nail: only a hand moves it.
        fixed: bool = false, "Fixed", Flag;
    }
}

properties! {
    /// A damped spring between masses `a` and `b`.
    Spring / SpringPatch [id, a, b] {
        /// Force for each unit of stretch.
        stiffness: f64 = 1.0, "Stiffness", STIFFNESS;
        /// Force for each unit of the speed at which it stretches.
        damping: f64 = 1.0, "Damping", DAMPING;
        /// The length at which it neither pulls nor pushes.
        rest_length: f64 = 0.0, "Rest length", Number(NOT_NEGATIVE.usually(0.0, 400.0));
    }
}

properties! {
    /// All of a scene that is not a mass or a spring.
    Settings / SettingsPatch [] {
        /// The scene's name.
        title: String = String::new(), "Title", Text { longest: 80 };
        /// A line on what to try.
        description: String = String::new(), "Description", Text { longest: 200 };

        /// The distance between the left and right walls.
        width: f64 = 642.0, "Width", SIDE;
        /// The distance between the bottom and top walls.
        height: f64 = 550.0, "Height", SIDE;
        /// Masses bounce off the top wall.
        wall_top: bool = true, "Top wall", Flag;
        /// Masses bounce off the left wall.
        wall_left: bool = true, "Left wall", Flag;
        /// Masses bounce off the right wall.
        wall_right: bool = true, "Right wall", Flag;
        /// Masses bounce off the bottom wall.
        wall_bottom: bool = true, "Bottom wall", Flag;
        /// How hard the walls hold on to a mass that touches them.
        stickiness: f64 = 0.0, "Stickiness", Number(NOT_NEGATIVE.usually(0.0, 1000.0));
        /// How quickly the air slows every mass.
        viscosity: f64 = 0.0, "Viscosity", Number(NOT_NEGATIVE.usually(0.0, 2.0));
        /// Masses bounce off each other.
        collisions: bool = false, "Collisions", Flag;

        /// Accelerates every mass alike.
        gravity: bool = false, "Gravity", Flag;
        /// The acceleration of gravity.
        gravity_strength: f64 = 10.0, "Strength", Number(ANY.usually(0.0, 50.0));
        /// Where gravity points: 0 is down and 90 is to the right.
        gravity_direction: f64 = 0.0, "Direction", Number(ANY.usually(-180.0, 180.0).unit("°"));

        /// The mass that centring and attraction pull towards. With none, they pull to the middle of the world.
        centre: Option<Id> = None, "Centre", Kind::Mass;
        /// Draws the centre of mass to the centre, without bending anything.
        centring: bool = false, "Centre of mass", Flag;
        /// Force for each unit of distance from the centre.
        centring_strength: f64 = 5.0, "Strength", Number(ANY.usually(0.0, 100.0));
        /// Force against the velocity of the centre of mass.
        centring_damping: f64 = 2.0, "Damping", Number(ANY.usually(0.0, 50.0));
        /// Pulls every mass towards the centre.
        attraction: bool = false, "Attraction", Flag;
        /// The pull at a distance of 1. Below zero it pushes.
        attraction_strength: f64 = 10.0, "Strength", Number(ANY.usually(1.0, 1e6));
        /// How the pull falls off with distance: 0 not at all, 2 as between planets.
        attraction_exponent: f64 = 0.0, "Exponent", Number(ANY.usually(0.0, 3.0));
        /// Pushes masses away from the walls that are on.
        repulsion: bool = false, "Wall repulsion", Flag;
        /// The push at a distance of 1.
        repulsion_strength: f64 = 10000.0, "Strength", Number(ANY.usually(1.0, 1e5));
        /// How the push falls off with distance.
        repulsion_exponent: f64 = 1.0, "Exponent", Number(ANY.usually(0.0, 3.0));

        /// Time units that pass in a second of play.
        speed: f64 = 3.0, "Speed", Number(Range::between(0.001, 1000.0).usually(0.1, 30.0));
        /// The time that one solver step covers.
        time_step: f64 = DEFAULT_TIME_STEP, "Time step",
            Number(Range::between(SHORTEST_TIME_STEP, 1000.0).usually(0.001, 0.5));
        /// The room keeps the time step short enough for the scene's stiffness and damping.
        auto_step: bool = true, "Automatic step", Flag;
        /// The solver sizes each step by its estimated error.
        adaptive: bool = false, "Adaptive step", Flag;
        /// The error that one adaptive step may make.
        precision: f64 = 1.0, "Precision", Number(Range::between(1e-12, 1e12).usually(0.001, 10.0));

        /// The mass of a new mass.
        new_mass: f64 = 1.0, "Mass", MASS;
        /// The elasticity of a new mass.
        new_elasticity: f64 = 1.0, "Elasticity", ELASTICITY;
        /// New masses are nails.
        new_fixed: bool = false, "Fixed", Flag;
        /// The stiffness of a new spring.
        new_stiffness: f64 = 1.0, "Stiffness", STIFFNESS;
        /// The damping of a new spring.
        new_damping: f64 = 1.0, "Damping", DAMPING;
        /// Springs are drawn.
        show_springs: bool = true, "Show springs", Flag;
        /// Masses placed by hand land on the grid.
        grid_snap: bool = false, "Grid snap", Flag;
        /// The distance between the grid's lines.
        grid_size: f64 = 20.0, "Grid size", Number(NOT_NEGATIVE.usually(5.0, 100.0));
    }
}

impl Mass {
    /// The radius with which it meets walls and other masses.
    pub fn radius(&self) -> f64 {
        if self.fixed { NAIL_RADIUS } else { (2.0 * libm::log(4.0 * self.mass + 1.0)).floor().clamp(1.0, 64.0) }
    }

    /// The distance to `other`.
    pub fn distance(&self, other: &Self) -> f64 {
        let (dx, dy) = (self.x - other.x, self.y - other.y);
        (dx * dx + dy * dy).sqrt()
    }
}

impl MassPatch {
    /// The patch that sets position and velocity as `mass` has them.
    pub fn motion_of(mass: &Mass) -> Self {
        Self { x: Some(mass.x), y: Some(mass.y), vx: Some(mass.vx), vy: Some(mass.vy), ..Self::default() }
    }

    /// Whether this sets any part of the position or the velocity.
    pub fn sets_motion(&self) -> bool {
        self.x.or(self.y).or(self.vx).or(self.vy).is_some()
    }
}
