# Generated from the OpenAPI document. To renew: python protocol/python/generate.py URL
"""The JSON of the API, as typed dictionaries."""

from collections.abc import Sequence
from typing import Literal, TypeAlias

from typing_extensions import Required, TypedDict

Code: TypeAlias = Literal[
    "bad_request",
    "bad_value",
    "bad_file",
    "bad_protocol",
    "bad_key",
    "forbidden",
    "locked",
    "over_budget",
    "moved",
    "not_found",
    "no_such_object",
    "held",
    "nothing_to_do",
    "conflict",
    "stale",
    "outdated",
    "limit",
    "too_fast",
    "replaced",
    "unavailable",
    "internal",
    "racing",
    "no_equilibrium",
    "unsupported",
    "blow_up",
]
"""The stable name of a kind of refusal."""


class MassPatch(TypedDict, total=False):
    clings: bool
    """A soft floor pulls it down as well as pushing it up."""
    clock: float
    """The time for which its driver has run, or since it last ate, starved or hopped. It changes as the scene
    runs."""
    colour: str | None
    """Unset, it takes the theme's."""
    driver: Literal["none", "pointer", "sine", "load", "wander", "forage", "hop", "pulse"]
    """What moves it from outside."""
    elasticity: float
    """The share of its speed that a bounce keeps."""
    fixed: bool
    """A fixed mass is a nail: only a hand moves it."""
    food: bool
    """Foragers eat it."""
    friction: float
    """Solid contacts: its coefficient of friction. Two things that touch have the smaller of theirs."""
    hide_mass: bool
    """Only a host is told its mass."""
    hover_kick: bool
    """It is held while a pointer is on it, and then let go at a set velocity."""
    hover_vx: float
    """Its velocity to the right after a hover."""
    hover_vy: float
    """Its velocity upwards after a hover."""
    kick_x: float | None
    """The speed at which it leaves the left and right walls."""
    kick_y: float | None
    """The speed at which it leaves the bottom and top walls."""
    load_rate: float
    """Load: the downward force that is added in each time unit."""
    locked: bool
    """Only a host can change, drag or delete it."""
    longest: float
    """Forage: with so many segments it is full, and stops looking for food."""
    mass: float
    """How hard it is for springs to move. It also sets the radius."""
    name: str
    """What it is called. It is drawn beside it, and stands for it in lists and probes."""
    outline: bool
    """It is drawn as an outline, not filled."""
    patience: float
    """Hop: the time between two hops. Forage: the time without food that costs a segment."""
    push_time: float | None
    """The time until its push ends. Unset, that does not end by itself. It changes as the scene runs."""
    push_x: float
    """The force to the right with which it is being pushed."""
    push_y: float
    """The force upwards with which it is being pushed."""
    radius: float | None
    """Its size for walls, collisions and picking. Unset, it follows from the mass."""
    rail: Literal["none", "vertical", "horizontal"]
    """The only direction in which it can move."""
    shape: Literal["ball", "box", "hidden", "weight", "cart", "block", "clamp", "ring"]
    """How it is drawn. It always collides as a ball."""
    shortest: float
    """Forage: hunger leaves it at least so many segments, counting the head."""
    sine_frequency: float
    """Sine: cycles in a time unit. A pulse lasts for one cycle."""
    sine_x: float
    """Sine and pulse: how far it swings to the right."""
    sine_y: float
    """Sine and pulse: how far it swings upwards."""
    soft_wall: float | None
    """Makes walls soft: in place of a bounce, the acceleration for each unit of overlap."""
    velocity_kept: float
    """Drag: the share of its velocity that it keeps in a time unit."""
    vx: float
    """Velocity to the right."""
    vy: float
    """Velocity upwards."""
    wall_grip: float | None
    """The share of its velocity along a wall that a bounce keeps. Unset, it is the elasticity."""
    wander_speed: float
    """Wander and forage: how lively it is."""
    x: float
    """Distance from the left wall."""
    y: float
    """Height above the bottom wall."""


Target: TypeAlias = int | str
"""An id, the `ref` of an earlier command in the same batch, or else an object's `name`."""


class AddMassOptions(MassPatch, total=False):
    ref: Target | None


class AddMassCommand(AddMassOptions, total=False):
    """Needs `x` and `y`. The scene's `new_*` settings fill in the rest."""

    type: Required[Literal["add_mass"]]


class SpringPatch(TypedDict, total=False):
    breaks_at: float | None
    """It snaps above this force."""
    broken: bool
    """It has snapped, and does nothing. Going back to the start mends it."""
    colour: str | None
    """Unset, it takes the theme's."""
    contraction: float
    """How far through its pull it is. It changes as the scene runs."""
    damping: float
    """Force for each unit of the speed at which it stretches."""
    friction: float
    """Its coefficient of friction, if it is solid. Two things that touch have the smaller of theirs."""
    hide_damping: bool
    """Only a host is told its damping."""
    hide_stiffness: bool
    """Only a host is told its stiffness."""
    kind: Literal["spring", "rope", "strut", "stick", "seek", "rod"]
    """A rope only pulls and a strut only pushes. A rod keeps its length, and a stick corrects it. Seek draws its
    follower steadily on."""
    locked: bool
    """Only a host can change or delete it."""
    muscle: float
    """Above 0 it is a muscle: how much of the wave it follows."""
    muscle_phase: float
    """Where on the wave it sits, in cycles."""
    name: str
    """What it is called. It is drawn beside it, and stands for it in lists and probes."""
    one_way: bool
    """It moves only its follower, the end that it was drawn to."""
    own_amplitude: float
    """How far its own wave stretches and shortens it, as a share of its rest length."""
    own_backwards: bool
    """Its own wave runs the other way. It changes as the scene runs."""
    own_phase: float
    """How far through its cycle its own wave is. It changes as the scene runs."""
    own_reverses: bool
    """Turns its own wave round when its creature reaches the side wall that it did not reach last."""
    own_speed: float | None
    """With it, a muscle follows a wave of its own, of so many cycles in a time unit. Unset, it follows the
    scene's."""
    own_wall: Literal["none", "left", "right"]
    """The side wall that its creature reached last. It changes as the scene runs."""
    pull: float
    """The share of its length that its key takes away. Below 0 it pushes."""
    pull_key: Literal["none", "left", "right", "up", "down", "action"]
    """While this key is held, it pulls as a muscle."""
    pull_time: float
    """The time that it takes to pull, and to relax again."""
    relax_key: Literal["none", "left", "right", "up", "down", "action"]
    """With this key too it is a winch: this lets it out again, and with neither it keeps its length."""
    release_key: Literal["none", "left", "right", "up", "down", "action"]
    """This key breaks it, as a catch is let go."""
    rest_length: float
    """The length at which it neither pulls nor pushes."""
    rigidity: float
    """Stick: the share of its length's error that each step takes away."""
    solid: bool
    """Solid contacts: masses collide with it, from either side."""
    stiffness: float
    """Force for each unit of stretch."""
    style: Literal["line", "coil", "body", "hidden", "ground", "pole", "plank", "cord"]
    """How it is drawn."""
    thickness: float
    """Its full width, if it is solid."""


class AddSpringOptions(SpringPatch, total=False):
    ref: Target | None


class AddSpringCommand(AddSpringOptions, total=False):
    """Rests at its present length unless `rest_length` is given."""

    a: Required[Target]
    b: Required[Target]
    type: Required[Literal["add_spring"]]


class ChangeMassesCommand(MassPatch, total=False):
    ids: Required[Sequence[Target]]
    type: Required[Literal["change_masses"]]


class ChangeSpringsCommand(SpringPatch, total=False):
    ids: Required[Sequence[Target]]
    type: Required[Literal["change_springs"]]


class SettingsPatch(TypedDict, total=False):
    adaptive: bool
    """The solver sizes each step by its estimated error."""
    attraction: bool
    """Pulls every mass towards the centre."""
    attraction_exponent: float
    """How the pull falls off with distance: 0 not at all, 2 as between planets."""
    attraction_strength: float
    """The pull at a distance of 1. Below zero it pushes."""
    auto_step: bool
    """The simulation keeps the time step short enough for the scene's stiffness and damping."""
    autoplay: bool
    """Opened from the gallery, it starts to run by itself."""
    backdrop: Literal["none", "night", "paper", "garden", "lab"]
    """What is drawn behind the scene. A garden's grass and sky are above the top wall."""
    budget: float | None
    """The most that the rest lengths of the links that are not locked may add up to."""
    centre: int | None
    """The mass that centring and attraction pull towards. With none, they pull to the middle of the world."""
    centring: bool
    """Draws the centre of mass to the centre, without bending anything."""
    centring_damping: float
    """Force against the velocity of the centre of mass."""
    centring_strength: float
    """Force for each unit of distance from the centre."""
    collisions: bool
    """Masses bounce off each other."""
    colouring: Literal["plain", "tension", "displacement"]
    """Colours links by their tension, or masses by how far their first link is stretched."""
    contacts: Literal["classic", "solid"]
    """Classic contacts are XSpringies'. Solid ones have rigid rods, solid links, friction and true bounces."""
    description: str
    """A line on what to try."""
    draws: float
    """How many random numbers have been drawn. It changes as the scene runs."""
    food_clock: float
    """The time since food last appeared. It changes as the scene runs."""
    food_every: float
    """The time between two pieces of food."""
    food_mode: bool
    """Food appears, foragers look for it, and they grow hungry."""
    food_most: float
    """No more appears by itself while so many pieces lie about."""
    gravity: bool
    """Accelerates every mass alike."""
    gravity_direction: float
    """Where gravity points: 0 is down and 90 is to the right."""
    gravity_strength: float
    """The acceleration of gravity."""
    grid_size: float
    """The distance between the grid's lines."""
    grid_snap: bool
    """Masses placed by hand land on the grid."""
    group: str
    """The heading under which the gallery lists it."""
    height: float
    """The distance between the bottom and top walls."""
    hide_gravity: bool
    """Only a host is told the strength of gravity."""
    hide_viscosity: bool
    """Only a host is told the viscosity."""
    instrument: Literal["none", "graph", "energy", "modes"]
    """The instrument that is open when someone comes in."""
    instruments: str
    """The instruments that someone with Play rights is offered, with spaces between them. Empty means all, and
    `none` none."""
    lock_settings: bool
    """Only a host can change the scene's settings, apart from its speed, its grid and the look of its links."""
    locked_properties: str
    """The names of properties that only a host can change, with spaces between them."""
    new_breaks_at: float | None
    """The force at which a new spring snaps."""
    new_damping: float
    """The damping of a new spring."""
    new_elasticity: float
    """The elasticity of a new mass."""
    new_fixed: bool
    """New masses are nails."""
    new_mass: float
    """The mass of a new mass."""
    new_radius: float | None
    """The radius of a new mass. Unset, it follows from the mass."""
    new_stiffness: float
    """The stiffness of a new spring."""
    new_velocity_kept: float
    """The share of its velocity that a new mass keeps in a time unit."""
    new_wall_grip: float | None
    """The wall grip of a new mass."""
    overlays: str
    """The instruments that are drawn over the scene when someone comes in, with spaces between them."""
    precision: float
    """The error that one adaptive step may make."""
    repulsion: bool
    """Pushes masses away from the walls that are on."""
    repulsion_exponent: float
    """How the push falls off with distance."""
    repulsion_strength: float
    """The push at a distance of 1."""
    scale: float | None
    """The length that stands for a metre. With it, values are shown and typed in kg, m and s."""
    seed: float
    """All that is random follows from this."""
    self_collisions: bool
    """Solid contacts: the pieces of one structure hit each other."""
    show_springs: bool
    """Springs are drawn."""
    solid_walls: bool
    """A mass found outside a wall is brought back in. Otherwise walls only keep masses from leaving."""
    solver: Literal["rk4", "euler", "verlet"]
    """How a step is worked out. Only RK4 can be adaptive."""
    speed: float
    """Time units that pass in a second of play."""
    speed_limit: float | None
    """A mass that is faster than this is slowed to it, as in Soda Constructor. Unset, there is no limit."""
    stickiness: float
    """How hard the walls hold on to a mass that touches them."""
    table_columns: str
    """The headings of a class's table of results, with semicolons between them."""
    table_quantities: str
    """What each of `table_columns` holds, as in `mass;period`. Left empty, that is inferred from English
    headings."""
    time_step: float
    """The time that one solver step covers."""
    title: str
    """The scene's name."""
    tool: Literal["usual", "construct", "feed"]
    """The tool that the editor starts with."""
    viscosity: float
    """How quickly the air slows every mass."""
    wall_bottom: bool
    """Masses bounce off the bottom wall."""
    wall_friction: float
    """Solid contacts: the walls' coefficient of friction."""
    wall_left: bool
    """Masses bounce off the left wall."""
    wall_right: bool
    """Masses bounce off the right wall."""
    wall_top: bool
    """Masses bounce off the top wall."""
    wave_amplitude: float
    """How far the wave stretches and shortens muscles, as a share of their rest length."""
    wave_backwards: bool
    """The wave runs the other way. It changes as the scene runs."""
    wave_phase: float
    """How far through its cycle the wave is. It changes as the scene runs."""
    wave_reverses: bool
    """Turns the wave round when a mass reaches the side wall that was not reached last."""
    wave_speed: float
    """Cycles of the wave in one time unit."""
    wave_wall: Literal["none", "left", "right"]
    """The side wall that was reached last. It changes as the scene runs."""
    width: float
    """The distance between the left and right walls."""


class ChangeSettingsCommand(SettingsPatch, total=False):
    """Setting `time_step` turns `auto_step` off, unless that is given too."""

    type: Required[Literal["change_settings"]]


class MoveOptions(TypedDict, total=False):
    dx: float
    dy: float


class MoveCommand(MoveOptions, total=False):
    """Moves masses and notes by an offset."""

    ids: Required[Sequence[Target]]
    type: Required[Literal["move"]]


Mirror: TypeAlias = Literal["horizontal", "vertical"]


class TransformOptions(TypedDict, total=False):
    mirror: Mirror | None
    rotate: float | None
    """Degrees, anticlockwise."""
    scale: float | None
    """A factor above zero."""


class TransformCommand(TransformOptions, total=False):
    """Mirrors, scales and rotates masses and notes, in that order, about the middle of the box around them.
    Velocities turn with them, and springs between two of them have their rest lengths scaled."""

    ids: Required[Sequence[Target]]
    type: Required[Literal["transform"]]


class SetRestLengthCommand(TypedDict, total=False):
    """Makes springs, hinges and skins rest as they now are."""

    ids: Required[Sequence[Target]]
    type: Required[Literal["set_rest_length"]]


class DuplicateCommand(TypedDict, total=False):
    """Copies objects in place. A copied spring whose end was not copied stays tied to the original."""

    ids: Required[Sequence[Target]]
    type: Required[Literal["duplicate"]]


class DeleteCommand(TypedDict, total=False):
    """Deletes objects. Each takes all that refers to it with it."""

    ids: Required[Sequence[Target]]
    type: Required[Literal["delete"]]


class Point(TypedDict, total=False):
    """A place in the world."""

    x: Required[float]
    y: Required[float]


class InsertOptions(TypedDict, total=False):
    at: Point | None


class InsertCommand(InsertOptions, total=False):
    """Adds the objects of a file, and ignores its settings."""

    xsp: Required[str]
    """The text of an `.xsp` file, or of a scene in JSON."""
    type: Required[Literal["insert"]]


class ReplaceCommand(TypedDict, total=False):
    """Replaces the scene with that of a file, and pauses."""

    xsp: Required[str]
    """The text of an `.xsp` file, or of a scene in JSON."""
    type: Required[Literal["replace"]]


class ResetCommand(TypedDict, total=False):
    """Replaces the scene with an empty one, and pauses."""

    type: Required[Literal["reset"]]


class SaveStateCommand(TypedDict, total=False):
    """Remembers the scene, for the whole room."""

    type: Required[Literal["save_state"]]


class RestoreStateCommand(TypedDict, total=False):
    """Replaces the scene with the one remembered."""

    type: Required[Literal["restore_state"]]


class BackToStartCommand(TypedDict, total=False):
    """Pauses, and puts every mass back where it was before it ran. Edits are kept."""

    type: Required[Literal["back_to_start"]]


class SetStartCommand(TypedDict, total=False):
    """Makes the present positions the ones that `back_to_start` returns to."""

    type: Required[Literal["set_start"]]


class GrabCommand(TypedDict, total=False):
    """Takes hold of masses, which then keep their offset from the pointer until `release` or `throw`."""

    ids: Required[Sequence[Target]]
    x: Required[float]
    y: Required[float]
    type: Required[Literal["grab"]]


class TugCommand(TypedDict, total=False):
    """Ties a mass to the pointer by a spring of rest length zero, until `release`."""

    id: Required[Target]
    x: Required[float]
    y: Required[float]
    type: Required[Literal["tug"]]


class ReleaseCommand(TypedDict, total=False):
    """Lets go. Masses go on with the velocity that they had when grabbed."""

    type: Required[Literal["release"]]


class ThrowCommand(TypedDict, total=False):
    """Lets go, and gives the masses this velocity."""

    vx: Required[float]
    vy: Required[float]
    type: Required[Literal["throw"]]


class PlayCommand(TypedDict, total=False):
    type: Required[Literal["play"]]


class PauseCommand(TypedDict, total=False):
    type: Required[Literal["pause"]]


class StepOptions(TypedDict, total=False):
    count: int | None
    """How many; 1 if left out."""


class StepCommand(StepOptions, total=False):
    """Pauses, and takes solver steps."""

    type: Required[Literal["step"]]


class UndoCommand(TypedDict, total=False):
    """Reverts the sender's last edit, as far as nobody has built on it."""

    type: Required[Literal["undo"]]


class RedoCommand(TypedDict, total=False):
    type: Required[Literal["redo"]]


MemberId: TypeAlias = str
"""A member's public, lasting name. It is derived from their secret token."""


class RevertCommand(TypedDict, total=False):
    """For a host: reverts all of one member's edits, as far as nobody else has built on them. It can be undone."""

    member: Required[MemberId]
    type: Required[Literal["revert"]]


class BatchCommand(TypedDict, total=False):
    """Applies commands in order, all or none, as one edit."""

    commands: Required["Sequence[Command]"]
    type: Required[Literal["batch"]]


class HingePatch(TypedDict, total=False):
    backwards_key: Literal["none", "left", "right", "up", "down", "action"]
    """The key that turns its motor the other way."""
    colour: str | None
    """Unset, it takes the theme's."""
    damping: float
    """Torque for each radian that the angle turns in a time unit."""
    forwards_key: Literal["none", "left", "right", "up", "down", "action"]
    """With a key, its motor turns only while that is held."""
    idle: Literal["coast", "brake"]
    """What its motor does while neither of its keys is held."""
    locked: bool
    """Only a host can change or delete it."""
    max_torque: float | None
    """The most torque that the motor has. Unset, it has no limit."""
    motor_speed: float | None
    """With it, a motor turns the angle by so many degrees in a time unit. It needs solid contacts."""
    name: str
    """What it is called. It is drawn beside it, and stands for it in lists and probes."""
    rest_angle: float
    """The angle at which it has no torque."""
    runs_alone: bool
    """While nobody drives its machine, its motor turns as if it had no keys."""
    stiffness: float
    """Torque for each radian away from the rest angle."""
    winding: float
    """About how many half turns it is wound from its rest angle. It changes as the scene runs."""


class AddHingeOptions(HingePatch, total=False):
    ref: Target | None


class AddHingeCommand(AddHingeOptions, total=False):
    """Rests at its present angle unless `rest_angle` is given."""

    a: Required[Target]
    pivot: Required[Target]
    b: Required[Target]
    type: Required[Literal["add_hinge"]]


class SkinPatch(TypedDict, total=False):
    colour: str | None
    """Unset, it takes the theme's."""
    locked: bool
    """Only a host can change or delete it."""
    name: str
    """What it is called. It is drawn beside it, and stands for it in lists and probes."""
    pressure: float
    """The force on each unit of its outline when it is squeezed to half its rest area. With 0 it is only a fill."""
    rest_area: float
    """The area at which its gas neither pushes nor pulls."""


class AddSkinOptions(SkinPatch, total=False):
    ref: Target | None


class AddSkinCommand(AddSkinOptions, total=False):
    """Rests at its present area unless `rest_area` is given."""

    masses: Required[Sequence[Target]]
    """The ring, in order. It closes by itself."""
    type: Required[Literal["add_skin"]]


class ChangeHingesCommand(HingePatch, total=False):
    ids: Required[Sequence[Target]]
    type: Required[Literal["change_hinges"]]


class ChangeSkinsCommand(SkinPatch, total=False):
    ids: Required[Sequence[Target]]
    type: Required[Literal["change_skins"]]


class KeepDesignCommand(TypedDict, total=False):
    """Applies a command so that the design which `back_to_start` returns to stays whole. Once masses have run, only
    to move them leaves their start alone, and what is built onto them goes back with them."""

    command: Required["Command"]
    type: Required[Literal["keep_design"]]


class NotePatch(TypedDict, total=False):
    colour: str | None
    """Unset, it takes the theme's."""
    locked: bool
    """Only a host can change, move or delete it."""
    name: str
    """What it is called in lists."""
    text: str
    """What it says. It is wrapped when it is drawn."""
    x: float
    """The distance of its left edge from the left wall."""
    y: float
    """The height of its top edge above the bottom wall."""


class AddNoteOptions(NotePatch, total=False):
    ref: Target | None


class AddNoteCommand(AddNoteOptions, total=False):
    """Needs `x` and `y`, its top left corner."""

    type: Required[Literal["add_note"]]


class ChangeNotesCommand(NotePatch, total=False):
    ids: Required[Sequence[Target]]
    type: Required[Literal["change_notes"]]


class ControlPatch(TypedDict, total=False):
    factor: float | None
    """The scene's value is the shown value times this. Unset, its numbers are in SI units by the scene's scale."""
    locked: bool
    """Only a host can change or delete it. Anyone may still use it."""
    max: float
    """A slider's highest value, or a switch's value when on."""
    min: float
    """A slider's lowest value, a switch's value when off, or the value that a button sets."""
    name: str
    """Its label."""
    options: str
    """A choice's labels and values, as in `Earth=9.81;Moon=1.62`."""
    property: str
    """The name of the property that it sets."""
    restarts: bool
    """Using it also goes back to the start, and the value becomes part of the start."""
    step: float | None
    """The distance between a slider's values. Unset, it takes any."""
    style: Literal["slider", "switch", "choice", "button"]
    """How it is worked."""
    unit: str
    """The unit shown after its numbers. With none and no factor, it is the property's own."""


class AddControlOptions(ControlPatch, total=False):
    hinges: Sequence[Target]
    masses: Sequence[Target]
    ref: Target | None
    skins: Sequence[Target]
    springs: Sequence[Target]


class AddControlCommand(AddControlOptions, total=False):
    """Needs `property`. With no objects, that is a setting."""

    type: Required[Literal["add_control"]]


class ChangeControlsCommand(ControlPatch, total=False):
    ids: Required[Sequence[Target]]
    type: Required[Literal["change_controls"]]


class ReadoutPatch(TypedDict, total=False):
    locked: bool
    """Only a host can change or delete it."""
    name: str
    """Its label."""
    quantity: Literal[
        "time",
        "x",
        "y",
        "vx",
        "vy",
        "speed",
        "acceleration",
        "momentum",
        "kinetic",
        "period",
        "frequency",
        "amplitude",
        "length",
        "extension",
        "force",
        "angle",
        "incline",
        "area",
        "pressure",
    ]
    """What it shows."""
    unit: str
    """The unit that it is shown in, such as `cm`. Empty means the SI unit."""


class AddReadoutOptions(ReadoutPatch, total=False):
    hinges: Sequence[Target]
    masses: Sequence[Target]
    ref: Target | None
    skins: Sequence[Target]
    springs: Sequence[Target]


class AddReadoutCommand(AddReadoutOptions, total=False):
    type: Required[Literal["add_readout"]]


class ChangeReadoutsCommand(ReadoutPatch, total=False):
    ids: Required[Sequence[Target]]
    type: Required[Literal["change_readouts"]]


ControlValue: TypeAlias = float | bool
"""What a control is set to."""


class SetControlOptions(TypedDict, total=False):
    value: ControlValue | None


class SetControlCommand(SetControlOptions, total=False):
    """Uses a control, which sets its property in all of its objects. It needs only Play rights."""

    id: Required[Target]
    type: Required[Literal["set_control"]]


class TakeOptions(TypedDict, total=False):
    id: Target | None


class TakeCommand(TakeOptions, total=False):
    """Takes a machine, so that the sender's `keys` act on it, and gives up any other. A machine is all the free
    masses that are joined to one another."""

    type: Required[Literal["take"]]


class InsertFittedOptions(TypedDict, total=False):
    at: Point | None


class InsertFittedCommand(InsertFittedOptions, total=False):
    """As `insert`, but converts the file's creatures and motor-driven machines so that they move here as they did
    under the file's own gravity, viscosity, contacts and wave."""

    xsp: Required[str]
    """The text of an `.xsp` file, or of a scene in JSON."""
    type: Required[Literal["insert_fitted"]]


class CoursePatch(TypedDict, total=False):
    closed: bool
    """Only a host can enter or withdraw a machine."""
    contact: bool
    """Entrants hit each other, and so start one behind another."""
    countdown: float
    """The real seconds that are counted down before the start."""
    finish: float
    """The distance of the finish line from the left wall. It may be on either side of the start."""
    locked: bool
    """Only a host can change or delete it."""
    most_masses: float
    """The most masses in an entrant. It may have ten times as many links, hinges and skins."""
    name: str
    """What it is called."""
    start: float
    """The distance of the start line from the left wall."""
    start_height: float | None
    """Entrants are lowered to the ground from this height. Unset, they come from above everything."""
    time_limit: float
    """The simulated time after which the race ends, whoever has not finished."""


class SetCourseCommand(CoursePatch, total=False):
    """Changes the scene's course, or gives it one."""

    type: Required[Literal["set_course"]]


class EnterOptions(TypedDict, total=False):
    colour: str | None
    """Six hexadecimal digits. If left out, one that no other entrant has."""
    ids: Sequence[Target] | None
    """Masses of this room. They are entered with all that is joined to them."""
    name: str | None
    """If left out, the title of the scene in `xsp`, or else the sender's name."""
    xsp: str | None
    """The text of an `.xsp` file, or of a scene in JSON. Its machine is copied, and fitted to this world."""


class EnterCommand(EnterOptions, total=False):
    """Enters a machine for the race, and stands it behind the start. Give either `xsp` or `ids`."""

    type: Required[Literal["enter"]]


class WithdrawCommand(TypedDict, total=False):
    """Takes an entrant out of the race, and deletes its machine."""

    id: Required[Target]
    type: Required[Literal["withdraw"]]


class EntrantPatch(TypedDict, total=False):
    colour: str | None
    """Unset, it takes the theme's."""
    locked: bool
    """Only a host can change or withdraw it."""
    member: str
    """The id of the member who entered it, if anyone did."""
    name: str
    """What it is called in the results."""
    time: float | None
    """The simulated time at which it crossed the finish. A race sets it, and going back to the start clears it."""


class ChangeEntrantCommand(EntrantPatch, total=False):
    """Sets an entrant's `name`, `colour` or `locked`."""

    id: Required[Target]
    type: Required[Literal["change_entrant"]]


class StartRaceCommand(TypedDict, total=False):
    """Goes back to the start, lines the entrants up, counts down and runs."""

    type: Required[Literal["start_race"]]


class StopRaceCommand(TypedDict, total=False):
    """Ends the race, and ranks the entrants as they stand."""

    type: Required[Literal["stop_race"]]


class PushOptions(TypedDict, total=False):
    duration: float | None
    """The time units for which `force` acts. Without it, it acts until it is replaced."""
    force: Sequence[float] | None
    """`[x, y]`. It replaces the force of an earlier push, so `[0, 0]` ends that."""
    impulse: Sequence[float] | None
    """`[x, y]`, which is added to each mass's momentum at once."""


class PushCommand(PushOptions, total=False):
    """Gives masses an impulse, or applies a force to them."""

    ids: Required[Sequence[Target]]
    type: Required[Literal["push"]]


class CarryCommand(TypedDict, total=False):
    """As `grab`, with the pointer on the first mass, wherever that has got to. Each `drag` says where that mass
    goes."""

    ids: Required[Sequence[Target]]
    type: Required[Literal["carry"]]


Command: TypeAlias = (
    AddMassCommand
    | AddSpringCommand
    | ChangeMassesCommand
    | ChangeSpringsCommand
    | ChangeSettingsCommand
    | MoveCommand
    | TransformCommand
    | SetRestLengthCommand
    | DuplicateCommand
    | DeleteCommand
    | InsertCommand
    | ReplaceCommand
    | ResetCommand
    | SaveStateCommand
    | RestoreStateCommand
    | BackToStartCommand
    | SetStartCommand
    | GrabCommand
    | TugCommand
    | ReleaseCommand
    | ThrowCommand
    | PlayCommand
    | PauseCommand
    | StepCommand
    | UndoCommand
    | RedoCommand
    | RevertCommand
    | BatchCommand
    | AddHingeCommand
    | AddSkinCommand
    | ChangeHingesCommand
    | ChangeSkinsCommand
    | KeepDesignCommand
    | AddNoteCommand
    | ChangeNotesCommand
    | AddControlCommand
    | ChangeControlsCommand
    | AddReadoutCommand
    | ChangeReadoutsCommand
    | SetControlCommand
    | TakeCommand
    | InsertFittedCommand
    | SetCourseCommand
    | EnterCommand
    | WithdrawCommand
    | ChangeEntrantCommand
    | StartRaceCommand
    | StopRaceCommand
    | PushCommand
    | CarryCommand
)


class Demo(TypedDict, total=False):
    """One item in the answer to `GET /demos`."""

    description: Required[str]
    file: str | None
    """The name of its file in the operator's folder, with the ending. Null for a bundled scene."""
    group: Required[str]
    """The heading under which to list it."""
    name: Required[str]
    title: Required[str]


Role: TypeAlias = Literal["view", "play", "edit", "host"]
"""What a key allows. Each role may do all that the one before it may."""


class Member(TypedDict, total=False):
    """Someone who is in the room now."""

    colour: Required[int]
    """The lowest number that nobody else had when they came. Clients pick a colour by it."""
    id: Required[MemberId]
    name: Required[str]
    role: Required[Role]


Id: TypeAlias = int
"""Names an object. All kinds share one series, and a room never gives an id twice."""


class MassVector(TypedDict, total=False):
    """A position or a displacement of one mass."""

    id: Required[Id]
    x: Required[float]
    y: Required[float]


ModeKind: TypeAlias = Literal["vibration", "free", "unstable"]
"""Whether a displacement is pulled back (`vibration`), left alone (`free`) or pushed further (`unstable`)."""


class Mode(TypedDict, total=False):
    """A small motion in which all masses keep in step."""

    frequency: Required[float]
    """In cycles a time unit. It is 0 unless the mode is a vibration."""
    growth_rate: float | None
    """Of an unstable mode: a small displacement grows as `exp(growth_rate * time)`."""
    kind: Required[ModeKind]
    shape: Required[Sequence[MassVector]]
    """The displacement of each mass that can move. The largest has length 1."""


class ModesNote(TypedDict, total=False):
    """A way in which the modes simplify the scene."""

    code: Required[str]
    """For programs, such as `damping_ignored`. Later versions may add more."""
    ids: Sequence[Id]
    """The objects that it is about, if it is not about the whole scene."""
    message: Required[str]
    """For people."""


class Modes(TypedDict, total=False):
    """A scene's lowest modes, and the equilibrium that they are about."""

    equilibrium: Required[Sequence[MassVector]]
    """Where each mass that can move comes to rest."""
    modes: Required[Sequence[Mode]]
    """Lowest first: the unstable ones, then the free ones, then the vibrations. A scene may have fewer than were
    asked for."""
    notes: Required[Sequence[ModesNote]]
    """What was left out or held still to find them."""


class Keys(TypedDict, total=False):
    """A room's three secrets."""

    edit: Required[str]
    host: Required[str]
    view: Required[str]


class FileWarning(TypedDict, total=False):
    """Something that the reader passed over."""

    line: Required[int]
    message: Required[str]
    """Starts with 'line N: '."""


class NewRoom(TypedDict, total=False):
    """The answer to `POST /rooms`."""

    id: Required[str]
    keys: Required[Keys]
    url: Required[str]
    """Opens the room as its host."""
    warnings: Required[Sequence[FileWarning]]


class BlowUp(TypedDict, total=False):
    """Motion grew without bound, and was taken back to before that began."""

    culprit: Required[Id]
    """The spring or mass to blame."""
    message: Required[str]
    """What happened and what to do, for people."""
    stable_step: float | None
    """A `time_step` at which the scene is stable. Null where no step would help."""


class Outcome(TypedDict, total=False):
    """What came of a command."""

    blow_up: BlowUp
    id: Id
    ids: Sequence[Id]
    """The new masses and springs of `insert` and `duplicate`."""
    results: "Sequence[Outcome]"
    """One for each command of a `batch`."""
    skipped: int
    """How many objects `undo`, `redo` or `revert` left alone, because of someone else's later work."""
    warnings: Sequence[FileWarning]
    """What `insert` or `replace` passed over in the file."""


_RoomDetailsClass = TypedDict("_RoomDetailsClass", {"class": str | None}, total=False)


class Status(TypedDict, total=False):
    """How the room is running."""

    at_start: Required[bool]
    """Whether nothing has run since the start, so that `back_to_start` has nothing to do."""
    blow_up: BlowUp | None
    fair_test: Required[bool]
    """Whether a break under a rising load would count: this run began unloaded, nobody has held or edited it, and
    no link has broken by itself."""
    has_saved_state: Required[bool]
    """Whether `restore_state` has a scene to restore."""
    pace: Required[float]
    """The share of the scene's speed that the room reaches. Below 1, it needs more processor than its share."""
    running: Required[bool]


class RoomDetails(_RoomDetailsClass, total=False):
    """The answer to `GET /rooms/{id}`."""

    created: Required[int]
    """Milliseconds since 1970."""
    id: Required[str]
    keys: Keys | None
    masses: Required[int]
    members: Required[Sequence[Member]]
    role: Required[Role]
    """What the caller's key allows."""
    springs: Required[int]
    status: Required[Status]
    time: Required[float]
    """Simulated time since the start."""
    title: Required[str]


class Control(TypedDict, total=False):
    factor: float | None
    """The scene's value is the shown value times this. Unset, its numbers are in SI units by the scene's scale."""
    hinges: Sequence[int]
    id: Required[int]
    locked: bool
    """Only a host can change or delete it. Anyone may still use it."""
    masses: Sequence[int]
    max: float
    """A slider's highest value, or a switch's value when on."""
    min: float
    """A slider's lowest value, a switch's value when off, or the value that a button sets."""
    name: str
    """Its label."""
    options: str
    """A choice's labels and values, as in `Earth=9.81;Moon=1.62`."""
    property: str
    """The name of the property that it sets."""
    restarts: bool
    """Using it also goes back to the start, and the value becomes part of the start."""
    skins: Sequence[int]
    springs: Sequence[int]
    step: float | None
    """The distance between a slider's values. Unset, it takes any."""
    style: Literal["slider", "switch", "choice", "button"]
    """How it is worked."""
    unit: str
    """The unit shown after its numbers. With none and no factor, it is the property's own."""


class Course(TypedDict, total=False):
    closed: bool
    """Only a host can enter or withdraw a machine."""
    contact: bool
    """Entrants hit each other, and so start one behind another."""
    countdown: float
    """The real seconds that are counted down before the start."""
    finish: float
    """The distance of the finish line from the left wall. It may be on either side of the start."""
    id: Required[int]
    locked: bool
    """Only a host can change or delete it."""
    most_masses: float
    """The most masses in an entrant. It may have ten times as many links, hinges and skins."""
    name: str
    """What it is called."""
    start: float
    """The distance of the start line from the left wall."""
    start_height: float | None
    """Entrants are lowered to the ground from this height. Unset, they come from above everything."""
    time_limit: float
    """The simulated time after which the race ends, whoever has not finished."""


class Entrant(TypedDict, total=False):
    colour: str | None
    """Unset, it takes the theme's."""
    id: Required[int]
    locked: bool
    """Only a host can change or withdraw it."""
    masses: Required[Sequence[int]]
    member: str
    """The id of the member who entered it, if anyone did."""
    name: str
    """What it is called in the results."""
    time: float | None
    """The simulated time at which it crossed the finish. A race sets it, and going back to the start clears it."""


class Hinge(TypedDict, total=False):
    a: Required[int]
    b: Required[int]
    backwards_key: Literal["none", "left", "right", "up", "down", "action"]
    """The key that turns its motor the other way."""
    colour: str | None
    """Unset, it takes the theme's."""
    damping: float
    """Torque for each radian that the angle turns in a time unit."""
    forwards_key: Literal["none", "left", "right", "up", "down", "action"]
    """With a key, its motor turns only while that is held."""
    id: Required[int]
    idle: Literal["coast", "brake"]
    """What its motor does while neither of its keys is held."""
    locked: bool
    """Only a host can change or delete it."""
    max_torque: float | None
    """The most torque that the motor has. Unset, it has no limit."""
    motor_speed: float | None
    """With it, a motor turns the angle by so many degrees in a time unit. It needs solid contacts."""
    name: str
    """What it is called. It is drawn beside it, and stands for it in lists and probes."""
    pivot: Required[int]
    rest_angle: float
    """The angle at which it has no torque."""
    runs_alone: bool
    """While nobody drives its machine, its motor turns as if it had no keys."""
    stiffness: float
    """Torque for each radian away from the rest angle."""
    winding: float
    """About how many half turns it is wound from its rest angle. It changes as the scene runs."""


class Mass(TypedDict, total=False):
    clings: bool
    """A soft floor pulls it down as well as pushing it up."""
    clock: float
    """The time for which its driver has run, or since it last ate, starved or hopped. It changes as the scene
    runs."""
    colour: str | None
    """Unset, it takes the theme's."""
    driver: Literal["none", "pointer", "sine", "load", "wander", "forage", "hop", "pulse"]
    """What moves it from outside."""
    elasticity: float
    """The share of its speed that a bounce keeps."""
    fixed: bool
    """A fixed mass is a nail: only a hand moves it."""
    food: bool
    """Foragers eat it."""
    friction: float
    """Solid contacts: its coefficient of friction. Two things that touch have the smaller of theirs."""
    hide_mass: bool
    """Only a host is told its mass."""
    hover_kick: bool
    """It is held while a pointer is on it, and then let go at a set velocity."""
    hover_vx: float
    """Its velocity to the right after a hover."""
    hover_vy: float
    """Its velocity upwards after a hover."""
    id: Required[int]
    kick_x: float | None
    """The speed at which it leaves the left and right walls."""
    kick_y: float | None
    """The speed at which it leaves the bottom and top walls."""
    load_rate: float
    """Load: the downward force that is added in each time unit."""
    locked: bool
    """Only a host can change, drag or delete it."""
    longest: float
    """Forage: with so many segments it is full, and stops looking for food."""
    mass: float
    """How hard it is for springs to move. It also sets the radius."""
    name: str
    """What it is called. It is drawn beside it, and stands for it in lists and probes."""
    outline: bool
    """It is drawn as an outline, not filled."""
    patience: float
    """Hop: the time between two hops. Forage: the time without food that costs a segment."""
    push_time: float | None
    """The time until its push ends. Unset, that does not end by itself. It changes as the scene runs."""
    push_x: float
    """The force to the right with which it is being pushed."""
    push_y: float
    """The force upwards with which it is being pushed."""
    radius: float | None
    """Its size for walls, collisions and picking. Unset, it follows from the mass."""
    rail: Literal["none", "vertical", "horizontal"]
    """The only direction in which it can move."""
    shape: Literal["ball", "box", "hidden", "weight", "cart", "block", "clamp", "ring"]
    """How it is drawn. It always collides as a ball."""
    shortest: float
    """Forage: hunger leaves it at least so many segments, counting the head."""
    sine_frequency: float
    """Sine: cycles in a time unit. A pulse lasts for one cycle."""
    sine_x: float
    """Sine and pulse: how far it swings to the right."""
    sine_y: float
    """Sine and pulse: how far it swings upwards."""
    soft_wall: float | None
    """Makes walls soft: in place of a bounce, the acceleration for each unit of overlap."""
    velocity_kept: float
    """Drag: the share of its velocity that it keeps in a time unit."""
    vx: float
    """Velocity to the right."""
    vy: float
    """Velocity upwards."""
    wall_grip: float | None
    """The share of its velocity along a wall that a bounce keeps. Unset, it is the elasticity."""
    wander_speed: float
    """Wander and forage: how lively it is."""
    x: float
    """Distance from the left wall."""
    y: float
    """Height above the bottom wall."""


class Note(TypedDict, total=False):
    colour: str | None
    """Unset, it takes the theme's."""
    id: Required[int]
    locked: bool
    """Only a host can change, move or delete it."""
    name: str
    """What it is called in lists."""
    text: str
    """What it says. It is wrapped when it is drawn."""
    x: float
    """The distance of its left edge from the left wall."""
    y: float
    """The height of its top edge above the bottom wall."""


class Readout(TypedDict, total=False):
    hinges: Sequence[int]
    id: Required[int]
    locked: bool
    """Only a host can change or delete it."""
    masses: Sequence[int]
    name: str
    """Its label."""
    quantity: Literal[
        "time",
        "x",
        "y",
        "vx",
        "vy",
        "speed",
        "acceleration",
        "momentum",
        "kinetic",
        "period",
        "frequency",
        "amplitude",
        "length",
        "extension",
        "force",
        "angle",
        "incline",
        "area",
        "pressure",
    ]
    """What it shows."""
    skins: Sequence[int]
    springs: Sequence[int]
    unit: str
    """The unit that it is shown in, such as `cm`. Empty means the SI unit."""


class Settings(TypedDict, total=False):
    adaptive: bool
    """The solver sizes each step by its estimated error."""
    attraction: bool
    """Pulls every mass towards the centre."""
    attraction_exponent: float
    """How the pull falls off with distance: 0 not at all, 2 as between planets."""
    attraction_strength: float
    """The pull at a distance of 1. Below zero it pushes."""
    auto_step: bool
    """The simulation keeps the time step short enough for the scene's stiffness and damping."""
    autoplay: bool
    """Opened from the gallery, it starts to run by itself."""
    backdrop: Literal["none", "night", "paper", "garden", "lab"]
    """What is drawn behind the scene. A garden's grass and sky are above the top wall."""
    budget: float | None
    """The most that the rest lengths of the links that are not locked may add up to."""
    centre: int | None
    """The mass that centring and attraction pull towards. With none, they pull to the middle of the world."""
    centring: bool
    """Draws the centre of mass to the centre, without bending anything."""
    centring_damping: float
    """Force against the velocity of the centre of mass."""
    centring_strength: float
    """Force for each unit of distance from the centre."""
    collisions: bool
    """Masses bounce off each other."""
    colouring: Literal["plain", "tension", "displacement"]
    """Colours links by their tension, or masses by how far their first link is stretched."""
    contacts: Literal["classic", "solid"]
    """Classic contacts are XSpringies'. Solid ones have rigid rods, solid links, friction and true bounces."""
    description: str
    """A line on what to try."""
    draws: float
    """How many random numbers have been drawn. It changes as the scene runs."""
    food_clock: float
    """The time since food last appeared. It changes as the scene runs."""
    food_every: float
    """The time between two pieces of food."""
    food_mode: bool
    """Food appears, foragers look for it, and they grow hungry."""
    food_most: float
    """No more appears by itself while so many pieces lie about."""
    gravity: bool
    """Accelerates every mass alike."""
    gravity_direction: float
    """Where gravity points: 0 is down and 90 is to the right."""
    gravity_strength: float
    """The acceleration of gravity."""
    grid_size: float
    """The distance between the grid's lines."""
    grid_snap: bool
    """Masses placed by hand land on the grid."""
    group: str
    """The heading under which the gallery lists it."""
    height: float
    """The distance between the bottom and top walls."""
    hide_gravity: bool
    """Only a host is told the strength of gravity."""
    hide_viscosity: bool
    """Only a host is told the viscosity."""
    instrument: Literal["none", "graph", "energy", "modes"]
    """The instrument that is open when someone comes in."""
    instruments: str
    """The instruments that someone with Play rights is offered, with spaces between them. Empty means all, and
    `none` none."""
    lock_settings: bool
    """Only a host can change the scene's settings, apart from its speed, its grid and the look of its links."""
    locked_properties: str
    """The names of properties that only a host can change, with spaces between them."""
    new_breaks_at: float | None
    """The force at which a new spring snaps."""
    new_damping: float
    """The damping of a new spring."""
    new_elasticity: float
    """The elasticity of a new mass."""
    new_fixed: bool
    """New masses are nails."""
    new_mass: float
    """The mass of a new mass."""
    new_radius: float | None
    """The radius of a new mass. Unset, it follows from the mass."""
    new_stiffness: float
    """The stiffness of a new spring."""
    new_velocity_kept: float
    """The share of its velocity that a new mass keeps in a time unit."""
    new_wall_grip: float | None
    """The wall grip of a new mass."""
    overlays: str
    """The instruments that are drawn over the scene when someone comes in, with spaces between them."""
    precision: float
    """The error that one adaptive step may make."""
    repulsion: bool
    """Pushes masses away from the walls that are on."""
    repulsion_exponent: float
    """How the push falls off with distance."""
    repulsion_strength: float
    """The push at a distance of 1."""
    scale: float | None
    """The length that stands for a metre. With it, values are shown and typed in kg, m and s."""
    seed: float
    """All that is random follows from this."""
    self_collisions: bool
    """Solid contacts: the pieces of one structure hit each other."""
    show_springs: bool
    """Springs are drawn."""
    solid_walls: bool
    """A mass found outside a wall is brought back in. Otherwise walls only keep masses from leaving."""
    solver: Literal["rk4", "euler", "verlet"]
    """How a step is worked out. Only RK4 can be adaptive."""
    speed: float
    """Time units that pass in a second of play."""
    speed_limit: float | None
    """A mass that is faster than this is slowed to it, as in Soda Constructor. Unset, there is no limit."""
    stickiness: float
    """How hard the walls hold on to a mass that touches them."""
    table_columns: str
    """The headings of a class's table of results, with semicolons between them."""
    table_quantities: str
    """What each of `table_columns` holds, as in `mass;period`. Left empty, that is inferred from English
    headings."""
    time_step: float
    """The time that one solver step covers."""
    title: str
    """The scene's name."""
    tool: Literal["usual", "construct", "feed"]
    """The tool that the editor starts with."""
    viscosity: float
    """How quickly the air slows every mass."""
    wall_bottom: bool
    """Masses bounce off the bottom wall."""
    wall_friction: float
    """Solid contacts: the walls' coefficient of friction."""
    wall_left: bool
    """Masses bounce off the left wall."""
    wall_right: bool
    """Masses bounce off the right wall."""
    wall_top: bool
    """Masses bounce off the top wall."""
    wave_amplitude: float
    """How far the wave stretches and shortens muscles, as a share of their rest length."""
    wave_backwards: bool
    """The wave runs the other way. It changes as the scene runs."""
    wave_phase: float
    """How far through its cycle the wave is. It changes as the scene runs."""
    wave_reverses: bool
    """Turns the wave round when a mass reaches the side wall that was not reached last."""
    wave_speed: float
    """Cycles of the wave in one time unit."""
    wave_wall: Literal["none", "left", "right"]
    """The side wall that was reached last. It changes as the scene runs."""
    width: float
    """The distance between the left and right walls."""


class Skin(TypedDict, total=False):
    colour: str | None
    """Unset, it takes the theme's."""
    id: Required[int]
    locked: bool
    """Only a host can change or delete it."""
    masses: Required[Sequence[int]]
    name: str
    """What it is called. It is drawn beside it, and stands for it in lists and probes."""
    pressure: float
    """The force on each unit of its outline when it is squeezed to half its rest area. With 0 it is only a fill."""
    rest_area: float
    """The area at which its gas neither pushes nor pulls."""


class Spring(TypedDict, total=False):
    a: Required[int]
    b: Required[int]
    breaks_at: float | None
    """It snaps above this force."""
    broken: bool
    """It has snapped, and does nothing. Going back to the start mends it."""
    colour: str | None
    """Unset, it takes the theme's."""
    contraction: float
    """How far through its pull it is. It changes as the scene runs."""
    damping: float
    """Force for each unit of the speed at which it stretches."""
    friction: float
    """Its coefficient of friction, if it is solid. Two things that touch have the smaller of theirs."""
    hide_damping: bool
    """Only a host is told its damping."""
    hide_stiffness: bool
    """Only a host is told its stiffness."""
    id: Required[int]
    kind: Literal["spring", "rope", "strut", "stick", "seek", "rod"]
    """A rope only pulls and a strut only pushes. A rod keeps its length, and a stick corrects it. Seek draws its
    follower steadily on."""
    locked: bool
    """Only a host can change or delete it."""
    muscle: float
    """Above 0 it is a muscle: how much of the wave it follows."""
    muscle_phase: float
    """Where on the wave it sits, in cycles."""
    name: str
    """What it is called. It is drawn beside it, and stands for it in lists and probes."""
    one_way: bool
    """It moves only its follower, the end that it was drawn to."""
    own_amplitude: float
    """How far its own wave stretches and shortens it, as a share of its rest length."""
    own_backwards: bool
    """Its own wave runs the other way. It changes as the scene runs."""
    own_phase: float
    """How far through its cycle its own wave is. It changes as the scene runs."""
    own_reverses: bool
    """Turns its own wave round when its creature reaches the side wall that it did not reach last."""
    own_speed: float | None
    """With it, a muscle follows a wave of its own, of so many cycles in a time unit. Unset, it follows the
    scene's."""
    own_wall: Literal["none", "left", "right"]
    """The side wall that its creature reached last. It changes as the scene runs."""
    pull: float
    """The share of its length that its key takes away. Below 0 it pushes."""
    pull_key: Literal["none", "left", "right", "up", "down", "action"]
    """While this key is held, it pulls as a muscle."""
    pull_time: float
    """The time that it takes to pull, and to relax again."""
    relax_key: Literal["none", "left", "right", "up", "down", "action"]
    """With this key too it is a winch: this lets it out again, and with neither it keeps its length."""
    release_key: Literal["none", "left", "right", "up", "down", "action"]
    """This key breaks it, as a catch is let go."""
    rest_length: float
    """The length at which it neither pulls nor pushes."""
    rigidity: float
    """Stick: the share of its length's error that each step takes away."""
    solid: bool
    """Solid contacts: masses collide with it, from either side."""
    stiffness: float
    """Force for each unit of stretch."""
    style: Literal["line", "coil", "body", "hidden", "ground", "pole", "plank", "cord"]
    """How it is drawn."""
    thickness: float
    """Its full width, if it is solid."""


class WarmStart(TypedDict, total=False):
    """The last force of one rod, motor or contact."""

    feature: Required[int]
    friction: Required[float]
    normal: Required[float]
    object: Required[int]
    other: Required[int]


class Scene(TypedDict, total=False):
    """The settings, and a list of the objects of each kind in the order of their ids."""

    controls: Sequence[Control]
    courses: Sequence[Course]
    entrants: Sequence[Entrant]
    hinges: Sequence[Hinge]
    masses: Required[Sequence[Mass]]
    notes: Sequence[Note]
    readouts: Sequence[Readout]
    settings: Required[Settings]
    skins: Sequence[Skin]
    springs: Required[Sequence[Spring]]
    warm_starts: Sequence[WarmStart]
    """In a solid scene that has run, the forces from which its next step starts."""
