// Generated from the protocol crate. To renew: UPDATE=1 cargo test -p springroom-tests generated

export type AddControl = {
/**
 * What later commands in the batch call the new control.
 */
ref?: Target, masses?: Array<Target>, springs?: Array<Target>, hinges?: Array<Target>, skins?: Array<Target>, name?: string, property?: string, style?: ControlStyle, min?: number, max?: number, step?: number | null, unit?: string, factor?: number | null, options?: string, restarts?: boolean, locked?: boolean, };

export type AddHinge = {
/**
 * What later commands in the batch call the new hinge.
 */
ref?: Target, a: Target, pivot: Target, b: Target, stiffness?: number, damping?: number, rest_angle?: number, motor_speed?: number | null, max_torque?: number | null, winding?: number, colour?: Colour | null, locked?: boolean, name?: string, forwards_key?: DriveKey, backwards_key?: DriveKey, idle?: Idle, runs_alone?: boolean, };

export type AddMass = {
/**
 * What later commands in the batch call the new mass.
 */
ref?: Target, x?: number, y?: number, vx?: number, vy?: number, mass?: number, elasticity?: number, fixed?: boolean, radius?: number | null, velocity_kept?: number, rail?: Rail, wall_grip?: number | null, soft_wall?: number | null, clings?: boolean, kick_x?: number | null, kick_y?: number | null, hover_kick?: boolean, hover_vx?: number, hover_vy?: number, driver?: Driver, clock?: number, sine_x?: number, sine_y?: number, sine_frequency?: number, load_rate?: number, wander_speed?: number, patience?: number, shortest?: number, longest?: number, food?: boolean, locked?: boolean, hide_mass?: boolean, colour?: Colour | null, outline?: boolean, shape?: Shape, friction?: number, name?: string, push_x?: number, push_y?: number, push_time?: number | null, };

export type AddNote = {
/**
 * What later commands in the batch call the new note.
 */
ref?: Target, name?: string, x?: number, y?: number, text?: string, colour?: Colour | null, locked?: boolean, };

export type AddReadout = {
/**
 * What later commands in the batch call the new readout.
 */
ref?: Target, masses?: Array<Target>, springs?: Array<Target>, hinges?: Array<Target>, skins?: Array<Target>, name?: string, quantity?: ReadoutQuantity, unit?: string, locked?: boolean, };

export type AddSkin = {
/**
 * What later commands in the batch call the new skin.
 */
ref?: Target,
/**
 * The ring, in order. It closes by itself.
 */
masses: Array<Target>, pressure?: number, rest_area?: number, colour?: Colour | null, locked?: boolean, name?: string, };

export type AddSpring = {
/**
 * What later commands in the batch call the new spring.
 */
ref?: Target, a: Target, b: Target, stiffness?: number, damping?: number, rest_length?: number, kind?: LinkKind, one_way?: boolean, rigidity?: number, muscle?: number, muscle_phase?: number, breaks_at?: number | null, broken?: boolean, locked?: boolean, hide_stiffness?: boolean, hide_damping?: boolean, colour?: Colour | null, style?: LinkStyle, solid?: boolean, thickness?: number, friction?: number, name?: string, pull_key?: DriveKey, relax_key?: DriveKey, pull?: number, pull_time?: number, contraction?: number, release_key?: DriveKey, own_speed?: number | null, own_amplitude?: number, own_reverses?: boolean, own_phase?: number, own_backwards?: boolean, own_wall?: Side, };

/**
 * One pupil's answer to one question.
 */
export type Answer = {
/**
 * The pupil's. "Pupil" and the id, while names are hidden.
 */
name: string,
/**
 * The pupil's id.
 */
pupil: number,
/**
 * The question's id.
 */
question: string,
/**
 * Null if it was taken back, or if the teacher has marked a question that was not answered.
 */
value: AnswerValue | null,
/**
 * Null while it is unmarked.
 */
right: boolean | null,
/**
 * The teacher's, or empty.
 */
comment: string,
/**
 * How many numbers or choices the pupil has given. Words count once, however often they are rewritten.
 */
tries: number,
/**
 * What it earns. Null while it is unmarked.
 */
points: number | null,
/**
 * Rises whenever `value` changes.
 */
revision: number,
/**
 * Whether `right` is the teacher's own mark.
 */
by_teacher: boolean,
/**
 * Whether `value` has changed since the teacher marked it or commented.
 */
revised: boolean,
/**
 * Whether it was given after its hidden value was revealed, and so is left for the teacher to mark.
 */
late: boolean,
/**
 * For the teacher alone: the hidden value that it is marked against, in the question's unit.
 */
expected?: number, };

/**
 * The answer to `GET /classes/{id}/answers`.
 */
export type AnswerList = {
/**
 * By pupil, and then in the lesson's order.
 */
answers: Array<Answer>,
/**
 * Rises whenever any of the class's answers changes.
 */
version: number,
/**
 * Set if this holds only what has changed since that version.
 */
since?: number, };

/**
 * What a pupil is told when the teacher has marked their answer, shown some answers or dealt with a request for help.
 */
export type AnswerNews = {
/**
 * The id of the question whose answers are on show.
 */
shown: string | null,
/**
 * Whether the pupil is asking for help.
 */
help: boolean, };

/**
 * A number, the index of an option, or words.
 */
export type AnswerValue = number | string;

export type Arrow = { id: Id, velocity: [number, number],
/**
 * The net force. Null if it is withheld.
 */
force: [number, number] | null, };

export type Backdrop = "none" | "night" | "paper" | "garden" | "lab";

export type Batch = { commands: Array<Command>, };

/**
 * Motion grew without bound, and was taken back to before that began.
 */
export type BlowUp = {
/**
 * The spring or mass to blame.
 */
culprit: Id,
/**
 * What happened and what to do, for people.
 */
message: string,
/**
 * A `time_step` at which the scene is stable. Null where no step would help.
 */
stable_step: number | null, };

/**
 * One edit of a scene's masses, springs or settings, with every value resolved. See [`Delta`] for objects of any kind.
 */
export type Change = { "type": "add", masses: Array<Mass>, springs: Array<Spring>, } | { "type": "remove", masses: Array<Id>, springs: Array<Id>, } | { "type": "set_masses", masses: Array<MassEdit>, } | { "type": "set_springs", springs: Array<SpringEdit>, } | { "type": "set_settings", settings: SettingsPatch, };

export type ChangeControls = { ids: Array<Target>, name?: string, property?: string, style?: ControlStyle, min?: number, max?: number, step?: number | null, unit?: string, factor?: number | null, options?: string, restarts?: boolean, locked?: boolean, };

/**
 * Sets an entrant's `name`, `colour` or `locked`.
 */
export type ChangeEntrant = { id: Target, name?: string, colour?: Colour | null, member?: string, time?: number | null, locked?: boolean, };

export type ChangeHinges = { ids: Array<Target>, stiffness?: number, damping?: number, rest_angle?: number, motor_speed?: number | null, max_torque?: number | null, winding?: number, colour?: Colour | null, locked?: boolean, name?: string, forwards_key?: DriveKey, backwards_key?: DriveKey, idle?: Idle, runs_alone?: boolean, };

export type ChangeMasses = { ids: Array<Target>, x?: number, y?: number, vx?: number, vy?: number, mass?: number, elasticity?: number, fixed?: boolean, radius?: number | null, velocity_kept?: number, rail?: Rail, wall_grip?: number | null, soft_wall?: number | null, clings?: boolean, kick_x?: number | null, kick_y?: number | null, hover_kick?: boolean, hover_vx?: number, hover_vy?: number, driver?: Driver, clock?: number, sine_x?: number, sine_y?: number, sine_frequency?: number, load_rate?: number, wander_speed?: number, patience?: number, shortest?: number, longest?: number, food?: boolean, locked?: boolean, hide_mass?: boolean, colour?: Colour | null, outline?: boolean, shape?: Shape, friction?: number, name?: string, push_x?: number, push_y?: number, push_time?: number | null, };

export type ChangeNotes = { ids: Array<Target>, name?: string, x?: number, y?: number, text?: string, colour?: Colour | null, locked?: boolean, };

export type ChangeReadouts = { ids: Array<Target>, name?: string, quantity?: ReadoutQuantity, unit?: string, locked?: boolean, };

export type ChangeSkins = { ids: Array<Target>, pressure?: number, rest_area?: number, colour?: Colour | null, locked?: boolean, name?: string, };

export type ChangeSprings = { ids: Array<Target>, stiffness?: number, damping?: number, rest_length?: number, kind?: LinkKind, one_way?: boolean, rigidity?: number, muscle?: number, muscle_phase?: number, breaks_at?: number | null, broken?: boolean, locked?: boolean, hide_stiffness?: boolean, hide_damping?: boolean, colour?: Colour | null, style?: LinkStyle, solid?: boolean, thickness?: number, friction?: number, name?: string, pull_key?: DriveKey, relax_key?: DriveKey, pull?: number, pull_time?: number, contraction?: number, release_key?: DriveKey, own_speed?: number | null, own_amplitude?: number, own_reverses?: boolean, own_phase?: number, own_backwards?: boolean, own_wall?: Side, };

/**
 * The answer to `POST /lessons/check`.
 */
export type CheckedLesson = { lesson: Lesson,
/**
 * For each page, the hidden values of the scene in force there, in the order in which `hidden` counts them.
 */
hidden: Array<Array<HiddenAnswer>>, warnings: Array<Warning>, };

/**
 * A class as its teacher sees it.
 */
export type ClassDetails = { id: string, code: string,
/**
 * That of the scene last handed out, or of the lesson that is running.
 */
title: string,
/**
 * Opens the page for joining, with the code filled in.
 */
join_url: string,
/**
 * The QR code of `join_url`, as for a share link.
 */
qr: Array<string>,
/**
 * Whether other devices can use `join_url`.
 */
reachable: boolean, rules: Rules, pupils: Array<PupilDetails>, rooms: Array<ClassRoom>,
/**
 * The hidden values of the scene last handed out, or of all the scenes of the lesson that is running.
 */
hidden: Array<HiddenValue>,
/**
 * Rises whenever the table changes.
 */
table_version: number, };

/**
 * The body of `PUT /classes/{id}/name`.
 */
export type ClassName = {
/**
 * At most 60 characters. It may be empty.
 */
name: string, };

/**
 * What someone in one of a class's rooms is told of the class.
 */
export type ClassNews = { id: string, rules: Rules,
/**
 * The receiver's own room. Null for the teacher.
 */
home: string | null,
/**
 * The label of the room that the receiver is in.
 */
label: string,
/**
 * Rises whenever the table changes.
 */
table_version: number, };

/**
 * The answer to `GET /classes/{id}/progress`.
 */
export type ClassProgress = { pupils: Array<PupilProgress>,
/**
 * The id of the question whose answers are on show.
 */
shown: string | null, };

/**
 * The answer to `POST /classes/{id}/race`.
 */
export type ClassRace = {
/**
 * The names of the entrants.
 */
entered: Array<string>, left_out: Array<LeftOut>, id: string,
/**
 * Opens the room as its host.
 */
url: string, keys: Keys, warnings: Array<Warning>, };

/**
 * A class's details, and how far its rooms have followed them. The teacher's routes answer with this.
 */
export type ClassReport = {
/**
 * The rooms that are not yet known to have the latest hand-out, hidden values, reveal, freeze or pace.
 */
waiting: Array<WaitingRoom>,
/**
 * Whether the hidden values are still those that the scene came with.
 */
hidden_are_original: boolean,
/**
 * Whether the table in use has any rows.
 */
has_results: boolean,
/**
 * What the teacher calls the class. It may be empty.
 */
name: string, lesson: LessonStatus | null,
/**
 * Whether the class is for trying a lesson out, so that the server will delete it.
 */
trial: boolean, id: string, code: string,
/**
 * That of the scene last handed out, or of the lesson that is running.
 */
title: string,
/**
 * Opens the page for joining, with the code filled in.
 */
join_url: string,
/**
 * The QR code of `join_url`, as for a share link.
 */
qr: Array<string>,
/**
 * Whether other devices can use `join_url`.
 */
reachable: boolean, rules: Rules, pupils: Array<PupilDetails>, rooms: Array<ClassRoom>,
/**
 * The hidden values of the scene last handed out, or of all the scenes of the lesson that is running.
 */
hidden: Array<HiddenValue>,
/**
 * Rises whenever the table changes.
 */
table_version: number, };

export type ClassRoom = { id: string,
/**
 * Its pupils' names, or "Room" and a number.
 */
label: string, };

/**
 * A class's results. In Rust, use [`ResultsTable`] to read the quantities too.
 */
export type ClassTable = {
/**
 * The headings.
 */
columns: Array<string>,
/**
 * What each column holds, or null for one that is only typed into.
 */
quantities?: Array<ColumnQuantity | null>,
/**
 * How each column's quantity becomes the number that its heading asks for, or null for a column that is not filled.
 */
conversions?: Array<Conversion | null>,
/**
 * With `since`, only those that have been added.
 */
rows: Array<TableRow>,
/**
 * Rises whenever any of the class's tables changes.
 */
version: number,
/**
 * Which of the class's tables this is.
 */
number?: number,
/**
 * Set if this holds only what has changed since that version.
 */
since?: number,
/**
 * With `since`, the ids of the rows that have been removed.
 */
removed?: Array<number>,
/**
 * Without `since`, all of the class's tables, oldest first.
 */
tables?: Array<TableSummary>, };

/**
 * A text message from a client.
 */
export type ClientMessage = { "type": "hello" } & FullHello | { "type": "command",
/**
 * Rises with each command of a member, across connections. A command sent again is not applied again.
 */
seq: number, command: Command,
/**
 * Commands in a row with the same number are undone as one, as for the movement of a slider.
 */
gesture?: number, } | { "type": "drag", x: number, y: number, } | { "type": "presence" } & Presence | { "type": "measure" } & Measure | { "type": "rename", name: string, } | { "type": "ping" } | { "type": "follow_table", follow: boolean, } | { "type": "keys", held: Array<DriveKey>, };

/**
 * The stable name of a kind of refusal.
 */
export type Code = "bad_request" | "bad_value" | "bad_file" | "bad_protocol" | "bad_key" | "forbidden" | "locked" | "over_budget" | "moved" | "not_found" | "no_such_object" | "held" | "nothing_to_do" | "conflict" | "stale" | "outdated" | "limit" | "too_fast" | "replaced" | "unavailable" | "internal" | "racing" | "no_equilibrium" | "unsupported" | "blow_up";

/**
 * Red, green and blue, written as six hexadecimal digits with no `#`, which would start a comment in a file.
 */
export type Colour = string;

export type Colouring = "plain" | "tension" | "displacement";

/**
 * What a column of a class's table holds, which decides what is filled into it. If the scene has a scale, values are
 * in the unit that the heading states, or else in SI units.
 */
export type ColumnQuantity = "period" | "frequency" | "amplitude" | "half_life" | "mass" | "stiffness" | "damping" | "drive_frequency" | "drive_amplitude" | "drive_height" | "failure_load" | "length";

/**
 * The body of `PUT /classes/{id}/table`. In Rust, use [`ColumnsUpdate`] to give the quantities too.
 */
export type Columns = {
/**
 * The headings.
 */
columns: Array<string>,
/**
 * What each column holds, or null for one that is only typed into. If it is left out, the quantities are inferred
 * from how the headings start in English, as in "Period (s)".
 */
quantities?: Array<ColumnQuantity | null>, };

/**
 * A request to change a room. It is applied whole or not at all.
 */
export type Command = { "type": "add_mass" } & AddMass | { "type": "add_spring" } & AddSpring | { "type": "change_masses" } & ChangeMasses | { "type": "change_springs" } & ChangeSprings | { "type": "change_settings" } & SettingsPatch | { "type": "move" } & Move | { "type": "transform" } & Transform | { "type": "set_rest_length" } & Selection | { "type": "duplicate" } & Selection | { "type": "delete" } & Selection | { "type": "insert" } & Insert | { "type": "replace" } & Replace | { "type": "reset" } | { "type": "save_state" } | { "type": "restore_state" } | { "type": "back_to_start" } | { "type": "set_start" } | { "type": "grab" } & Grab | { "type": "tug" } & Tug | { "type": "release" } | { "type": "throw" } & Throw | { "type": "play" } | { "type": "pause" } | { "type": "step" } & Step | { "type": "undo" } | { "type": "redo" } | { "type": "revert" } & Revert | { "type": "batch" } & Batch | { "type": "add_hinge" } & AddHinge | { "type": "add_skin" } & AddSkin | { "type": "change_hinges" } & ChangeHinges | { "type": "change_skins" } & ChangeSkins | { "type": "keep_design" } & KeepDesign | { "type": "add_note" } & AddNote | { "type": "change_notes" } & ChangeNotes | { "type": "add_control" } & AddControl | { "type": "change_controls" } & ChangeControls | { "type": "add_readout" } & AddReadout | { "type": "change_readouts" } & ChangeReadouts | { "type": "set_control" } & SetControl | { "type": "take" } & Take | { "type": "insert_fitted" } & Insert | { "type": "set_course" } & CoursePatch | { "type": "enter" } & Enter | { "type": "withdraw" } & Withdraw | { "type": "change_entrant" } & ChangeEntrant | { "type": "start_race" } | { "type": "stop_race" } | { "type": "push" } & Push | { "type": "carry" } & Selection;

/**
 * The forces on one mass from all that it touches.
 */
export type ContactForce = { id: Id, normal: [number, number], friction: [number, number], };

/**
 * The rules for things that touch.
 */
export type Contacts = "classic" | "solid";

/**
 * Lets anyone with Play rights set one property of its objects, or with none, a setting. It goes when one of its
 * objects does.
 */
export type Control = { id: Id, masses: Array<Id>, springs: Array<Id>, hinges: Array<Id>, skins: Array<Id>,
/**
 * Its label.
 */
name: string,
/**
 * The name of the property that it sets.
 */
property: string,
/**
 * How it is worked.
 */
style: ControlStyle,
/**
 * A slider's lowest value, a switch's value when off, or the value that a button sets.
 */
min: number,
/**
 * A slider's highest value, or a switch's value when on.
 */
max: number,
/**
 * The distance between a slider's values. Unset, it takes any.
 */
step: number | null,
/**
 * The unit shown after its numbers. With none and no factor, it is the property's own.
 */
unit: string,
/**
 * The scene's value is the shown value times this. Unset, its numbers are in SI units by the scene's scale.
 */
factor: number | null,
/**
 * A choice's labels and values, as in `Earth=9.81;Moon=1.62`.
 */
options: string,
/**
 * Using it also goes back to the start, and the value becomes part of the start.
 */
restarts: boolean,
/**
 * Only a host can change or delete it. Anyone may still use it.
 */
locked: boolean, };

/**
 * New values for one control.
 */
export type ControlEdit = { id: Id, name?: string, property?: string, style?: ControlStyle, min?: number, max?: number, step?: number | null, unit?: string, factor?: number | null, options?: string, restarts?: boolean, locked?: boolean, };

/**
 *New values for some properties of [`Control`].
 */
export type ControlPatch = { name?: string, property?: string, style?: ControlStyle, min?: number, max?: number, step?: number | null, unit?: string, factor?: number | null, options?: string, restarts?: boolean, locked?: boolean, };

/**
 * How a control is worked.
 */
export type ControlStyle = "slider" | "switch" | "choice" | "button";

/**
 * What a control is set to.
 */
export type ControlValue = number | boolean;

/**
 * How a measured value becomes the number in a column: it is raised to `power`, and then multiplied by `factor`.
 */
export type Conversion = { power: number,
/**
 * It applies only to a value in SI units. Null if the heading's unit is unknown, so that no such value fits.
 */
factor: number | null, };

/**
 * The start and the finish of a race, and its rules. A scene has at most one.
 */
export type Course = { id: Id,
/**
 * What it is called.
 */
name: string,
/**
 * The distance of the start line from the left wall.
 */
start: number,
/**
 * The distance of the finish line from the left wall. It may be on either side of the start.
 */
finish: number,
/**
 * Entrants are lowered to the ground from this height. Unset, they come from above everything.
 */
start_height: number | null,
/**
 * The simulated time after which the race ends, whoever has not finished.
 */
time_limit: number,
/**
 * The real seconds that are counted down before the start.
 */
countdown: number,
/**
 * Entrants hit each other, and so start one behind another.
 */
contact: boolean,
/**
 * Only a host can enter or withdraw a machine.
 */
closed: boolean,
/**
 * The most masses in an entrant. It may have ten times as many links, hinges and skins.
 */
most_masses: number,
/**
 * Only a host can change or delete it.
 */
locked: boolean, };

/**
 * New values for one course.
 */
export type CourseEdit = { id: Id, name?: string, start?: number, finish?: number, start_height?: number | null, time_limit?: number, countdown?: number, contact?: boolean, closed?: boolean, most_masses?: number, locked?: boolean, };

/**
 *New values for some properties of [`Course`].
 */
export type CoursePatch = { name?: string, start?: number, finish?: number, start_height?: number | null, time_limit?: number, countdown?: number, contact?: boolean, closed?: boolean, most_masses?: number, locked?: boolean, };

/**
 * One edit of a scene, with every value resolved. The journal and undo hold these. It is the general form of
 * [`Change`](crate::Change), and has the same JSON where that has any.
 */
export type Delta = { "type": "add" } & Objects | { "type": "remove" } & ObjectIds | { "type": "set_masses", masses: Array<MassEdit>, } | { "type": "set_springs", springs: Array<SpringEdit>, } | { "type": "set_hinges", hinges: Array<HingeEdit>, } | { "type": "set_skins", skins: Array<SkinEdit>, } | { "type": "set_notes", notes: Array<NoteEdit>, } | { "type": "set_controls", controls: Array<ControlEdit>, } | { "type": "set_readouts", readouts: Array<ReadoutEdit>, } | { "type": "set_courses", courses: Array<CourseEdit>, } | { "type": "set_entrants", entrants: Array<EntrantEdit>, } | { "type": "set_settings", settings: SettingsPatch, };

/**
 * One item in the answer to `GET /demos`.
 */
export type Demo = { name: string, title: string, description: string,
/**
 * The heading under which to list it.
 */
group: string,
/**
 * The name of its file in the operator's folder, with the ending. Null for a bundled scene.
 */
file: string | null, };

/**
 * Who shares a newly drawn hidden value.
 */
export type Draw = "class" | "room";

/**
 * A key on a keyboard, or a button on a touch screen.
 */
export type DriveKey = "none" | "left" | "right" | "up" | "down" | "action";

/**
 * What moves a mass from outside the scene's own forces.
 */
export type Driver = "none" | "pointer" | "sine" | "load" | "wander" | "forage" | "hop" | "pulse";

/**
 * Enters a machine for the race, and stands it behind the start. Give either `xsp` or `ids`.
 */
export type Enter = {
/**
 * The text of an `.xsp` file, or of a scene in JSON. Its machine is copied, and fitted to this world.
 */
xsp?: string,
/**
 * Masses of this room. They are entered with all that is joined to them.
 */
ids?: Array<Target>,
/**
 * If left out, the title of the scene in `xsp`, or else the sender's name.
 */
name?: string,
/**
 * Six hexadecimal digits. If left out, one that no other entrant has.
 */
colour?: Colour, };

/**
 * A machine in a race: `masses`, and every mass that is joined to them and is not anchored.
 */
export type Entrant = { id: Id, masses: Array<Id>,
/**
 * What it is called in the results.
 */
name: string,
/**
 * Unset, it takes the theme's.
 */
colour: Colour | null,
/**
 * The id of the member who entered it, if anyone did.
 */
member: string,
/**
 * The simulated time at which it crossed the finish. A race sets it, and going back to the start clears it.
 */
time: number | null,
/**
 * Only a host can change or withdraw it.
 */
locked: boolean, };

/**
 * New values for one entrant.
 */
export type EntrantEdit = { id: Id, name?: string, colour?: Colour | null, member?: string, time?: number | null, locked?: boolean, };

/**
 *New values for some properties of [`Entrant`].
 */
export type EntrantPatch = { name?: string, colour?: Colour | null, member?: string, time?: number | null, locked?: boolean, };

/**
 * A text message from the server.
 */
export type Event = { "type": "welcome" } & Welcome | { "type": "snapshot" } & Snapshot | { "type": "ack", seq: number, result: Outcome, } | { "type": "error", seq?: number, code: Code, message: string, } | { "type": "changed", by: MemberId | null, changes: Array<Change>, } | { "type": "status" } & Status | { "type": "member", member: Member, } | { "type": "left", member: MemberId, } | { "type": "holding" } & Holding | { "type": "presence", members: Array<MemberPresence>, } | { "type": "undoable" } & Undoable | { "type": "overruled", by: MemberId | null, label: string, } | { "type": "frame" } & JsonFrame | { "type": "readings" } & Readings | { "type": "class" } & ClassNews | { "type": "pong" } | { "type": "objects_changed", by: MemberId | null, changes: Array<Delta>, } | { "type": "contact_forces", forces: Array<ContactForce>, } | { "type": "start_kept" } | { "type": "lesson" } & LessonNews | { "type": "answers" } & AnswerNews | { "type": "machines", taken: Array<TakenMachine>, } | { "type": "race", race: Race | null, };

/**
 * How a client wants to be told of motion.
 */
export type FrameFormat = "binary" | "json" | "none";

/**
 * Asks to join a room, with the options that came after the first release.
 */
export type FullHello = {
/**
 * Asks for large scenes and changes as binary messages. Every binary message then starts with a byte for its kind.
 */
compact?: boolean, protocol: number, key: string, name?: string,
/**
 * The token from an earlier `welcome`, to come back as the same member.
 */
token?: string, frames?: FrameFormat, };

/**
 * One item in the answer to `GET /classes/{id}/rooms`: a room as it is now.
 */
export type Glance = { id: string,
/**
 * Who is connected.
 */
members: Array<Member>, running: boolean,
/**
 * An SVG picture. Null for a room that cannot be loaded.
 */
thumbnail: string | null, };

/**
 * A [`Glance`], and whether it is up to date.
 */
export type GlanceReport = {
/**
 * The room was too busy to answer. The rest is then from when it last did, or blank.
 */
busy: boolean,
/**
 * The page of the class's lesson that the room is on, if it is on one.
 */
page: number | null, id: string,
/**
 * Who is connected.
 */
members: Array<Member>, running: boolean,
/**
 * An SVG picture. Null for a room that cannot be loaded.
 */
thumbnail: string | null, };

/**
 * `x` and `y` are where the pointer is.
 */
export type Grab = { ids: Array<Target>, x: number, y: number, };

/**
 * The body of `PUT /classes/{id}/help`, and its answer.
 */
export type HelpRequest = { wanted: boolean,
/**
 * The teacher says whose request it is.
 */
pupil?: number, };

/**
 * A hidden value that a question can ask for.
 */
export type HiddenAnswer = {
/**
 * As in "Stiffness of Red spring".
 */
label: string,
/**
 * In `unit`.
 */
value: number,
/**
 * Its SI unit, or empty if the scene has no `scale`.
 */
unit: string, };

/**
 * The body of `POST /classes/{id}/hidden`. An `index` counts from 0 in the class's `hidden`.
 */
export type HiddenChange = { "type": "set", index: number, value: number, } | { "type": "draw", index: number, min: number, max: number, each_room: boolean, } | { "type": "reveal" };

export type HiddenValue = {
/**
 * The name of the property.
 */
property: string,
/**
 * As in "Hidden stiffness 1".
 */
label: string,
/**
 * In the scene's own units. Null if each room has drawn its own.
 */
value: number | null,
/**
 * The `scale` of the scene that was handed out, for showing the value in SI units.
 */
scale: number | null, };

/**
 * The angle at `pivot`, anticlockwise from mass `a` to mass `b`. Its torque acts on all three masses.
 */
export type Hinge = { id: Id, a: Id, pivot: Id, b: Id,
/**
 * Torque for each radian away from the rest angle.
 */
stiffness: number,
/**
 * Torque for each radian that the angle turns in a time unit.
 */
damping: number,
/**
 * The angle at which it has no torque.
 */
rest_angle: number,
/**
 * With it, a motor turns the angle by so many degrees in a time unit. It needs solid contacts.
 */
motor_speed: number | null,
/**
 * The most torque that the motor has. Unset, it has no limit.
 */
max_torque: number | null,
/**
 * About how many half turns it is wound from its rest angle. It changes as the scene runs.
 */
winding: number,
/**
 * Unset, it takes the theme's.
 */
colour: Colour | null,
/**
 * Only a host can change or delete it.
 */
locked: boolean,
/**
 * What it is called. It is drawn beside it, and stands for it in lists and probes.
 */
name: string,
/**
 * With a key, its motor turns only while that is held.
 */
forwards_key: DriveKey,
/**
 * The key that turns its motor the other way.
 */
backwards_key: DriveKey,
/**
 * What its motor does while neither of its keys is held.
 */
idle: Idle,
/**
 * While nobody drives its machine, its motor turns as if it had no keys.
 */
runs_alone: boolean, };

/**
 * New values for one hinge.
 */
export type HingeEdit = { id: Id, stiffness?: number, damping?: number, rest_angle?: number, motor_speed?: number | null, max_torque?: number | null, winding?: number, colour?: Colour | null, locked?: boolean, name?: string, forwards_key?: DriveKey, backwards_key?: DriveKey, idle?: Idle, runs_alone?: boolean, };

/**
 *New values for some properties of [`Hinge`].
 */
export type HingePatch = { stiffness?: number, damping?: number, rest_angle?: number, motor_speed?: number | null, max_torque?: number | null, winding?: number, colour?: Colour | null, locked?: boolean, name?: string, forwards_key?: DriveKey, backwards_key?: DriveKey, idle?: Idle, runs_alone?: boolean, };

/**
 * Two moments of a room's timeline.
 */
export type HistorySpan = { from: number, to: number, };

/**
 * What a member has in hand.
 */
export type Holding = { member: MemberId,
/**
 * The masses; none once they have let go.
 */
ids: Array<Id>,
/**
 * Whether they pull the mass by a spring rather than carry it.
 */
tug: boolean, };

/**
 * Names an object. All kinds share one series, and a room never gives an id twice.
 */
export type Id = number;

/**
 * What a motor that has keys does while neither is held.
 */
export type Idle = "coast" | "brake";

export type Insert = {
/**
 * The text of an `.xsp` file, or of a scene in JSON.
 */
xsp: string,
/**
 * Where the middle of the box around the new masses goes. Without it they are where the file has them.
 */
at?: Point, };

export type Instrument = "none" | "graph" | "energy" | "modes";

/**
 * The body of `POST /classes/join`.
 */
export type Joining = {
/**
 * Capitals, spaces and hyphens do not matter.
 */
code: string, name: string,
/**
 * The key from an earlier answer, to come back to the same place.
 */
key?: string, };

/**
 * The state after the latest solver step, at full precision.
 */
export type JsonFrame = {
/**
 * Simulated time since the start.
 */
time: number, masses: Array<MassMotion>, };

export type KeepDesign = { command: Command, };

/**
 * A room's three secrets.
 */
export type Keys = { host: string, edit: string, view: string, };

/**
 * The values that a property takes.
 */
export type Kind = { "type": "number" } & Range | { "type": "flag" } | { "type": "mass" } | { "type": "text", longest: number, } | { "type": "choice", options: Array<string>, } | { "type": "colour" };

/**
 * A room of a class from which no machine was entered.
 */
export type LeftOut = {
/**
 * What the dashboard calls the room.
 */
name: string, reason: string, };

/**
 * A whole lesson, with its answers and hidden values. Pupils get its [`LessonOutline`].
 *
 * Deserialising checks nothing, so read what a user sent with [`LessonFile::parse`].
 */
export type Lesson = { title: string,
/**
 * A line for lists of lessons.
 */
description: string,
/**
 * Text for the teacher alone.
 */
guide: string,
/**
 * What pupils may do when a class starts.
 */
rights?: Role, pages: Array<LessonPage>, };

/**
 * The answer to `GET /lessons`.
 */
export type LessonList = {
/**
 * The first page starts with the bundled lessons. The library's follow, by name.
 */
lessons: Array<LessonSummary>,
/**
 * What to give as `after` for the next page. Null on the last.
 */
next: string | null, };

/**
 * Where a room is in its class's lesson.
 */
export type LessonNews = {
/**
 * Null while a scene that was handed out has set the lesson aside.
 */
page: number | null, page_count: number,
/**
 * Null if pupils may turn to any page.
 */
open: OpenPages | null,
/**
 * Rises whenever `GET /classes/{id}/lesson` may answer differently.
 */
revision: number, };

export type LessonOutline = { title: string, description: string,
/**
 * It also counts the pages that a teacher has not opened yet, which `pages` leaves out.
 */
page_count: number, pages: Array<PageOutline>, };

export type LessonPage = { title: string, text: string,
/**
 * Without one, the page keeps the scene of the page before.
 */
scene?: Scene,
/**
 * Stands in for `scene` in a lesson whose scenes were left out.
 */
has_scene?: boolean,
/**
 * Gives the scene new hidden values when a class starts.
 */
draw?: Draw, questions: Array<Question>, };

/**
 * A class's lesson, as the teacher's details give it.
 */
export type LessonStatus = { title: string, page_count: number,
/**
 * Null if pupils may turn to any page.
 */
open: OpenPages | null,
/**
 * Rises whenever `GET /classes/{id}/lesson` may answer differently.
 */
revision: number,
/**
 * Whether a scene has been handed out since the pace was last set.
 */
set_aside: boolean, };

/**
 * A lesson that comes with Springroom, or that someone keeps in the library.
 */
export type LessonSummary = { name: string, title: string, description: string, pages: number, questions: number,
/**
 * Whether it comes with Springroom. Such a lesson has no key.
 */
bundled: boolean,
/**
 * Milliseconds since 1970, or null if it is bundled.
 */
updated: number | null, };

/**
 * A scene in the library, at its latest version.
 */
export type LibraryScene = { name: string, title: string, description: string,
/**
 * Rises from 1 with each save that changes the scene.
 */
version: number,
/**
 * As in the `ETag` header, quotes included.
 */
etag: string, masses: number, springs: number,
/**
 * Milliseconds since 1970.
 */
created: number,
/**
 * Milliseconds since 1970.
 */
updated: number, };

/**
 * One item in the answer to `GET /scenes/{name}/versions`.
 */
export type LibraryVersion = { version: number, etag: string, masses: number, springs: number,
/**
 * Milliseconds since 1970.
 */
date: number, };

/**
 * What a server allows. Each is a setting, and a refusal names the setting.
 */
export type Limits = {
/**
 * Masses in a room.
 */
masses: number,
/**
 * Springs, and all other objects that join masses, in a room.
 */
links: number,
/**
 * Bytes in a scene, after unzipping, or in the body of any other request. Unless this is below its default, the
 * download of a room that is within the two limits above may be longer.
 */
scene_bytes: number,
/**
 * Bytes in a socket message.
 */
message_bytes: number,
/**
 * Members in a room at once.
 */
members: number,
/**
 * Commands a second from one member, or requests a second in one role to one room.
 */
command_rate: number,
/**
 * Characters in a member's name.
 */
name_length: number, };

/**
 * How a link pulls and pushes.
 */
export type LinkKind = "spring" | "rope" | "strut" | "stick" | "seek" | "rod";

export type LinkStyle = "line" | "coil" | "body" | "hidden" | "ground" | "pole" | "plank" | "cord";

/**
 * The body of `PUT /classes/{id}/marks/{pupil}/{question}`. What is left out stays as it is.
 */
export type MarkPatch = {
/**
 * Null takes the teacher's mark away, which leaves the server's own.
 */
right?: boolean | null,
/**
 * Some of the question's points, for an answer that is partly right.
 */
points?: number, comment?: string,
/**
 * That of the answer that the teacher read. The mark is refused if the pupil has changed it since.
 */
revision?: number, };

/**
 * A point mass. The origin is bottom left, and y points up.
 */
export type Mass = { id: Id,
/**
 * Distance from the left wall.
 */
x: number,
/**
 * Height above the bottom wall.
 */
y: number,
/**
 * Velocity to the right.
 */
vx: number,
/**
 * Velocity upwards.
 */
vy: number,
/**
 * How hard it is for springs to move. It also sets the radius.
 */
mass: number,
/**
 * The share of its speed that a bounce keeps.
 */
elasticity: number,
/**
 * A fixed mass is a nail: only a hand moves it.
 */
fixed: boolean, radius?: number | null, velocity_kept?: number, rail?: Rail, wall_grip?: number | null, soft_wall?: number | null, clings?: boolean, kick_x?: number | null, kick_y?: number | null, hover_kick?: boolean, hover_vx?: number, hover_vy?: number, driver?: Driver, clock?: number, sine_x?: number, sine_y?: number, sine_frequency?: number, load_rate?: number, wander_speed?: number, patience?: number, shortest?: number, longest?: number, food?: boolean, locked?: boolean, hide_mass?: boolean, colour?: Colour | null, outline?: boolean, shape?: Shape, friction?: number, name?: string, push_x?: number, push_y?: number, push_time?: number | null, };

/**
 * New values for one mass.
 */
export type MassEdit = { id: Id, x?: number, y?: number, vx?: number, vy?: number, mass?: number, elasticity?: number, fixed?: boolean, radius?: number | null, velocity_kept?: number, rail?: Rail, wall_grip?: number | null, soft_wall?: number | null, clings?: boolean, kick_x?: number | null, kick_y?: number | null, hover_kick?: boolean, hover_vx?: number, hover_vy?: number, driver?: Driver, clock?: number, sine_x?: number, sine_y?: number, sine_frequency?: number, load_rate?: number, wander_speed?: number, patience?: number, shortest?: number, longest?: number, food?: boolean, locked?: boolean, hide_mass?: boolean, colour?: Colour | null, outline?: boolean, shape?: Shape, friction?: number, name?: string, push_x?: number, push_y?: number, push_time?: number | null, };

export type MassMotion = { id: Id, x: number, y: number, vx: number, vy: number, };

/**
 *New values for some properties of [`MassParts`].
 */
export type MassPartsPatch = { radius?: number | null, velocity_kept?: number, rail?: Rail, wall_grip?: number | null, soft_wall?: number | null, clings?: boolean, kick_x?: number | null, kick_y?: number | null, hover_kick?: boolean, hover_vx?: number, hover_vy?: number, driver?: Driver, clock?: number, sine_x?: number, sine_y?: number, sine_frequency?: number, load_rate?: number, wander_speed?: number, patience?: number, shortest?: number, longest?: number, food?: boolean, locked?: boolean, hide_mass?: boolean, colour?: Colour | null, outline?: boolean, shape?: Shape, friction?: number, name?: string, push_x?: number, push_y?: number, push_time?: number | null, };

/**
 *New values for some properties of [`Mass`].
 */
export type MassPatch = { x?: number, y?: number, vx?: number, vy?: number, mass?: number, elasticity?: number, fixed?: boolean, radius?: number | null, velocity_kept?: number, rail?: Rail, wall_grip?: number | null, soft_wall?: number | null, clings?: boolean, kick_x?: number | null, kick_y?: number | null, hover_kick?: boolean, hover_vx?: number, hover_vy?: number, driver?: Driver, clock?: number, sine_x?: number, sine_y?: number, sine_frequency?: number, load_rate?: number, wander_speed?: number, patience?: number, shortest?: number, longest?: number, food?: boolean, locked?: boolean, hide_mass?: boolean, colour?: Colour | null, outline?: boolean, shape?: Shape, friction?: number, name?: string, push_x?: number, push_y?: number, push_time?: number | null, };

/**
 * A position or a displacement of one mass.
 */
export type MassVector = { id: Id, x: number, y: number, };

/**
 * All that a connection wants measured. With nothing in it, readings stop.
 */
export type Measure = {
/**
 * At most 16.
 */
probes: Array<Probe>,
/**
 * The masses whose velocity and net force are wanted with each message. At most 200.
 */
arrows: Array<Id>,
/**
 * Readings are wanted even if they hold nothing but the time.
 */
clock: boolean, };

/**
 * Someone who is in the room now.
 */
export type Member = { id: MemberId, name: string, role: Role,
/**
 * The lowest number that nobody else had when they came. Clients pick a colour by it.
 */
colour: number, };

/**
 * A member's public, lasting name. It is derived from their secret token.
 */
export type MemberId = string;

/**
 * One member's presence, or the part of it that changed.
 */
export type MemberPresence = { member: MemberId, cursor?: Point | null,
/**
 * The mass from which a half-made spring runs to the cursor.
 */
draft?: Id | null,
/**
 * Only the first 2,000 are passed on.
 */
selection?: Array<Id>, view?: View, };

export type Mirror = "horizontal" | "vertical";

/**
 * A small motion in which all masses keep in step.
 */
export type Mode = {
/**
 * In cycles a time unit. It is 0 unless the mode is a vibration.
 */
frequency: number, kind: ModeKind,
/**
 * Of an unstable mode: a small displacement grows as `exp(growth_rate * time)`.
 */
growth_rate?: number,
/**
 * The displacement of each mass that can move. The largest has length 1.
 */
shape: Array<MassVector>, };

/**
 * Whether a displacement is pulled back (`vibration`), left alone (`free`) or pushed further (`unstable`).
 */
export type ModeKind = "vibration" | "free" | "unstable";

/**
 * A scene's lowest modes, and the equilibrium that they are about.
 */
export type Modes = {
/**
 * Lowest first: the unstable ones, then the free ones, then the vibrations. A scene may have fewer than were asked for.
 */
modes: Array<Mode>,
/**
 * Where each mass that can move comes to rest.
 */
equilibrium: Array<MassVector>,
/**
 * What was left out or held still to find them.
 */
notes: Array<ModesNote>, };

/**
 * A way in which the modes simplify the scene.
 */
export type ModesNote = {
/**
 * For programs, such as `damping_ignored`. Later versions may add more.
 */
code: string,
/**
 * For people.
 */
message: string,
/**
 * The objects that it is about, if it is not about the whole scene.
 */
ids?: Array<Id>, };

/**
 * The body of a refusal to find modes.
 */
export type ModesProblem = {
/**
 * With `no_equilibrium`, the masses that do not come to rest. With `unsupported`, the parts that cannot be treated.
 */
ids?: Array<Id>, title: string, status: number, code: Code, detail: string, };

export type Move = { ids: Array<Target>, dx: number, dy: number, };

/**
 * The body of `PUT /server/network`.
 */
export type NetworkAccess = {
/**
 * Whether devices on the local network may connect.
 */
open: boolean, };

/**
 * One item in the answer to `GET /rooms/{id}/addresses` and `GET /classes/{id}/addresses`.
 */
export type NetworkAddress = {
/**
 * As in `http://10.0.0.7:8080`. Give it as `?origin=` to have it in links.
 */
origin: string,
/**
 * The system's name for the network interface, as in `Wi-Fi` or `en0`.
 */
interface: string, };

/**
 * The body of `PUT /classes/{id}/answers/{question}`.
 */
export type NewAnswer = {
/**
 * A number may also be a string, as it was typed. Null takes the answer back.
 */
value: AnswerValue | null, };

/**
 * The answer to `POST /classes`.
 */
export type NewClass = { id: string,
/**
 * What pupils join by.
 */
code: string,
/**
 * The teacher's. It is also a host key to each of the class's rooms.
 */
key: string,
/**
 * Opens the dashboard.
 */
url: string, warnings: Array<Warning>, };

/**
 * The answer to `POST /rooms`.
 */
export type NewRoom = { id: string,
/**
 * Opens the room as its host.
 */
url: string, keys: Keys, warnings: Array<Warning>, };

/**
 * The body of `POST /classes/{id}/table`.
 */
export type NewRow = { values: Array<number | null>, };

/**
 * The body of `POST /rooms/{id}/training`.
 */
export type NewTraining = {
/**
 * Any of the creature's masses or links. With none, it is the creature that has the scene's first muscle.
 */
ids?: Array<Id>,
/**
 * Which way it should go: `left` or `right`. If left out, that is the side on which it has more room.
 */
towards?: Side,
/**
 * How many gaits to try, from 1 to 10,000; 1,000 if left out.
 */
trials?: number,
/**
 * The same seed, creature and ground give the same gait; 1 if left out.
 */
seed?: number, };

/**
 * The body of `POST /rooms/{id}/versions`.
 */
export type NewVersion = { name: string, };

/**
 * A few words at a place in the world. Nothing touches it.
 */
export type Note = { id: Id,
/**
 * What it is called in lists.
 */
name: string,
/**
 * The distance of its left edge from the left wall.
 */
x: number,
/**
 * The height of its top edge above the bottom wall.
 */
y: number,
/**
 * What it says. It is wrapped when it is drawn.
 */
text: string,
/**
 * Unset, it takes the theme's.
 */
colour: Colour | null,
/**
 * Only a host can change, move or delete it.
 */
locked: boolean, };

/**
 * New values for one note.
 */
export type NoteEdit = { id: Id, name?: string, x?: number, y?: number, text?: string, colour?: Colour | null, locked?: boolean, };

/**
 *New values for some properties of [`Note`].
 */
export type NotePatch = { name?: string, x?: number, y?: number, text?: string, colour?: Colour | null, locked?: boolean, };

/**
 * The ids of objects of any kinds, in a list for each.
 */
export type ObjectIds = { masses: Array<Id>, springs: Array<Id>, hinges?: Array<Id>, skins?: Array<Id>, notes?: Array<Id>, controls?: Array<Id>, readouts?: Array<Id>, courses?: Array<Id>, entrants?: Array<Id>, };

/**
 * A kind of object.
 */
export type ObjectKind = "mass" | "spring" | "hinge" | "skin" | "note" | "control" | "readout" | "course" | "entrant";

/**
 * Objects of any kinds, in a list for each.
 */
export type Objects = { masses: Array<Mass>, springs: Array<Spring>, hinges?: Array<Hinge>, skins?: Array<Skin>, notes?: Array<Note>, controls?: Array<Control>, readouts?: Array<Readout>, courses?: Array<Course>, entrants?: Array<Entrant>, };

/**
 * The pages that pupils may turn to, with both ends.
 */
export type OpenPages = { first: number, last: number, };

/**
 * What came of a command.
 */
export type Outcome = {
/**
 * The new mass or spring.
 */
id?: Id,
/**
 * The new masses and springs of `insert` and `duplicate`.
 */
ids?: Array<Id>,
/**
 * What `insert` or `replace` passed over in the file.
 */
warnings?: Array<Warning>,
/**
 * How many objects `undo`, `redo` or `revert` left alone, because of someone else's later work.
 */
skipped?: number,
/**
 * Why `step` stopped early, and went back.
 */
blow_up?: BlowUp,
/**
 * One for each command of a `batch`.
 */
results?: Array<Outcome>, };

/**
 * The body of `PUT /classes/{id}/pace`.
 */
export type Pacing = {
/**
 * With null, pupils may turn to any page.
 */
open: OpenPages | null, };

export type PageOutline = { title: string, text: string,
/**
 * Whether it brings a scene of its own, rather than keep the one before.
 */
has_scene: boolean, questions: Array<QuestionOutline>, };

/**
 * The body of `PUT /classes/{id}/page`.
 */
export type PageTurn = { page: number,
/**
 * The room to turn. The teacher must name one, and a pupil need not.
 */
room?: string, };

/**
 * One edit. A whole drag or slider movement is one.
 */
export type PastEdit = {
/**
 * The last moment without it.
 */
before: number,
/**
 * The first moment with all of it.
 */
at: number,
/**
 * Milliseconds since 1970.
 */
date: number, author: MemberId,
/**
 * What its author was called then.
 */
name: string,
/**
 * As in "add mass".
 */
label: string, };

/**
 * Where a pupil belongs.
 */
export type Place = {
/**
 * The id of the class.
 */
class: string,
/**
 * The id of the pupil's room.
 */
room: string,
/**
 * The pupil's own, for that room and for the class's table.
 */
key: string,
/**
 * It has a number added if someone else in the class has the same.
 */
name: string,
/**
 * Opens the room.
 */
url: string, };

/**
 * A place in the world.
 */
export type Point = { x: number, y: number, };

/**
 * What a member shows the others. It is never stored. A field left out keeps its value, and `null` clears it.
 */
export type Presence = { cursor?: Point | null,
/**
 * The mass from which a half-made spring runs to the cursor.
 */
draft?: Id | null,
/**
 * Only the first 2,000 are passed on.
 */
selection?: Array<Id>, view?: View, };

/**
 * One thing to measure.
 */
export type Probe = { quantity: Quantity,
/**
 * The mass or link. An energy has none.
 */
id?: Id, };

/**
 * An error, as `application/problem+json`.
 */
export type Problem = { title: string, status: number, code: Code, detail: string, };

/**
 * The description of one property.
 */
export type Property = {
/**
 * Its name in JSON, in files and in messages.
 */
name: string,
/**
 * Its name in the editor.
 */
label: string, help: string, kind: Kind,
/**
 * The name of the flag that hides its value from everyone but hosts, if it can be hidden.
 */
hidden_by?: string,
/**
 * Only a host can set it.
 */
host_only?: boolean,
/**
 * A setting that changes nothing in the motion, and so stays free under `lock_settings`.
 */
cosmetic?: boolean,
/**
 * Running the scene changes it. No lock keeps it from going back, except on a nail.
 */
motion?: boolean,
/**
 * It follows from where a new object is put, so a lock on it does not hold for new objects.
 */
placement?: boolean,
/**
 * For a setting: the property of new objects that starts with its value.
 */
template_for?: TemplateFor, };

export type PupilDetails = {
/**
 * Rises from 1 within a class.
 */
id: number,
/**
 * "Pupil" and the id, while names are hidden.
 */
name: string, room: string, };

/**
 * The body of `PATCH /classes/{id}/pupils/{pupil}`.
 */
export type PupilPatch = { name?: string,
/**
 * The room to move to, or null for a new one.
 */
room?: string | null, };

export type PupilProgress = { id: number,
/**
 * "Pupil" and the id, while names are hidden.
 */
name: string,
/**
 * From 0. Null while a scene that was handed out has set the lesson aside.
 */
page: number | null, stuck: Stuck | null,
/**
 * The cause of `stuck` in words, for people.
 */
why: string | null,
/**
 * The id of the question that they are stuck on, if it is known.
 */
question: string | null, };

/**
 * Needs either `impulse` or `force`. Each of the masses gets the whole of it.
 */
export type Push = { ids: Array<Target>,
/**
 * `[x, y]`, which is added to each mass's momentum at once.
 */
impulse?: [number, number],
/**
 * `[x, y]`. It replaces the force of an earlier push, so `[0, 0]` ends that.
 */
force?: [number, number],
/**
 * The time units for which `force` acts. Without it, it acts until it is replaced.
 */
duration?: number, };

/**
 * Something that can be measured: of a mass, of a link, or of the whole scene.
 */
export type Quantity = "x" | "y" | "vx" | "vy" | "ax" | "ay" | "fx" | "fy" | "length" | "force" | "kinetic" | "elastic" | "potential" | "dissipated" | "hands" | "drivers" | "initial" | "angle" | "torque" | "area" | "pressure" | "normal_x" | "normal_y" | "friction_x" | "friction_y" | "centre_x" | "centre_y" | "centre_vx" | "centre_vy";

export type Question = {
/**
 * No other question in the lesson has it.
 */
id: string, prompt: string,
/**
 * What a right answer is worth.
 */
points: number, } & ({ "type": "number", answer?: number,
/**
 * In place of `answer`: which of the scene's hidden values it is, from 0.
 */
hidden?: number,
/**
 * A share of the answer.
 */
tolerance: number, unit: string, } | { "type": "choice", options: Array<string>,
/**
 * The right option, from 0.
 */
answer?: number, } | { "type": "text" });

export type QuestionOutline = { id: string, type: QuestionType, prompt: string,
/**
 * Of a choice.
 */
options?: Array<string>,
/**
 * Of a number.
 */
unit?: string, points: number, };

export type QuestionType = "number" | "choice" | "text";

/**
 * The race that is on, or else the last one. It is the answer to `GET /rooms/{id}/race`.
 */
export type Race = { phase: RacePhase,
/**
 * The real seconds that are left of the countdown.
 */
countdown: number,
/**
 * Simulated time since the start.
 */
clock: number,
/**
 * The distance from the start to the finish.
 */
length: number,
/**
 * Why it is void or has started again, for people.
 */
notice: string | null,
/**
 * Once it has ended, the span of the room's history that replays it.
 */
replay: HistorySpan | null,
/**
 * Best first.
 */
standings: Array<Standing>, };

export type RacePhase = "ready" | "countdown" | "running" | "finished" | "stopped" | "void";

/**
 * The only direction in which a mass can move.
 */
export type Rail = "none" | "vertical" | "horizontal";

/**
 * The finite numbers that a property takes.
 */
export type Range = { min: number | null, max: number | null,
/**
 * Whether `min` itself is left out.
 */
above: boolean,
/**
 * Whether only whole numbers will do.
 */
whole: boolean,
/**
 * Whether it may be left unset, which JSON writes as `null`.
 */
optional: boolean,
/**
 * The span that a slider offers.
 */
usual: [number, number] | null, unit: string | null,
/**
 * Its unit in a scene that has a `scale`.
 */
si: Si | null, };

export type Readings = {
/**
 * What was asked for, in the order of the values.
 */
probes: Array<Probe>,
/**
 * Those taken since the last message, oldest first.
 */
samples: Array<Sample>,
/**
 * Whether samples before these were dropped, because the connection was behind.
 */
skipped: boolean,
/**
 * The present values. They also change by edits while the room is paused.
 */
now: Sample, arrows: Array<Arrow>,
/**
 * Whether forces and energies are kept from this member, because the scene hides a value.
 */
withheld: boolean, };

/**
 * A quantity of some objects, which everyone in the room is shown. It goes when one of its objects does.
 */
export type Readout = { id: Id, masses: Array<Id>, springs: Array<Id>, hinges: Array<Id>, skins: Array<Id>,
/**
 * Its label.
 */
name: string,
/**
 * What it shows.
 */
quantity: ReadoutQuantity,
/**
 * The unit that it is shown in, such as `cm`. Empty means the SI unit.
 */
unit: string,
/**
 * Only a host can change or delete it.
 */
locked: boolean, };

/**
 * New values for one readout.
 */
export type ReadoutEdit = { id: Id, name?: string, quantity?: ReadoutQuantity, unit?: string, locked?: boolean, };

/**
 *New values for some properties of [`Readout`].
 */
export type ReadoutPatch = { name?: string, quantity?: ReadoutQuantity, unit?: string, locked?: boolean, };

/**
 * What a readout shows.
 */
export type ReadoutQuantity = "time" | "x" | "y" | "vx" | "vy" | "speed" | "acceleration" | "momentum" | "kinetic" | "period" | "frequency" | "amplitude" | "length" | "extension" | "force" | "angle" | "incline" | "area" | "pressure";

export type Replace = {
/**
 * The text of an `.xsp` file, or of a scene in JSON.
 */
xsp: string, };

/**
 * The answer to `POST /rooms/{id}/commands`.
 */
export type Results = { results: Array<Outcome>, };

export type Revert = { member: MemberId, };

export type RevertedEdit = {
/**
 * The `at` of the edit.
 */
at: number,
/**
 * False while someone else's later work keeps some or all of it in the scene.
 */
wholly: boolean, };

/**
 * What a key allows. Each role may do all that the one before it may.
 */
export type Role = "view" | "play" | "edit" | "host";

/**
 * The answer to `GET /rooms/{id}`.
 */
export type RoomDetails = { id: string, title: string,
/**
 * Milliseconds since 1970.
 */
created: number,
/**
 * What the caller's key allows.
 */
role: Role,
/**
 * All three keys for a host, and null for anyone else.
 */
keys: Keys | null,
/**
 * The id of the class that it belongs to.
 */
class: string | null, masses: number, springs: number,
/**
 * Simulated time since the start.
 */
time: number, status: Status, members: Array<Member>, };

/**
 * The answer to `GET /rooms/{id}/history`.
 */
export type RoomHistory = {
/**
 * Those of `edits` that a host has reverted, oldest first.
 */
reverted: Array<RevertedEdit>,
/**
 * The earliest moment that is kept.
 */
start: number,
/**
 * The latest that is stored. While the room runs it is up to a second behind.
 */
end: number,
/**
 * The latest 2,000, oldest first.
 */
edits: Array<PastEdit>,
/**
 * Oldest first.
 */
versions: Array<Version>, };

/**
 * The body of `POST /rooms/{id}/keys`.
 */
export type Rotation = {
/**
 * Which keys to replace: any of `host`, `edit` and `view`.
 */
roles: Array<Role>, };

/**
 * The rules that the teacher has set.
 */
export type Rules = {
/**
 * What pupils may do in their room: watch (`view`), drag and run (`play`), or build (`edit`).
 */
rights: Role,
/**
 * How many pupils who join from now on share a room. With 0, they all do.
 */
group_size: number,
/**
 * Whether new pupils can join.
 */
open: boolean,
/**
 * Freezing pauses every room, and pupils can only watch until it ends.
 */
frozen: boolean,
/**
 * Whether pupils go by numbers.
 */
hide_names: boolean,
/**
 * The room that every pupil is to watch.
 */
showing: string | null, };

/**
 * The body of `PATCH /classes/{id}`. What is left out stays as it is.
 */
export type RulesPatch = { rights?: Role, group_size?: number, open?: boolean, frozen?: boolean, hide_names?: boolean, showing?: string | null, };

/**
 * The probes' values at one moment.
 */
export type Sample = {
/**
 * It changes whenever the clock is set back, as by `back_to_start` or a blow-up.
 */
run: number,
/**
 * Simulated time since the start.
 */
time: number,
/**
 * One for each probe. Null where its object is gone, or the value is withheld.
 */
values: Array<number | null>, };

/**
 * The answer to `PUT /lessons/{name}`.
 */
export type SavedLesson = {
/**
 * What reading its answers, starting a class from it and later writes need. Only the first save is told it.
 */
key: string | null, warnings: Array<Warning>, name: string, title: string, description: string, pages: number, questions: number,
/**
 * Whether it comes with Springroom. Such a lesson has no key.
 */
bundled: boolean,
/**
 * Milliseconds since 1970, or null if it is bundled.
 */
updated: number | null, };

/**
 * The answer to `PUT /scenes/{name}`.
 */
export type SavedScene = {
/**
 * What later writes need. Only the first save of a name is told it.
 */
key: string | null, warnings: Array<Warning>, name: string, title: string, description: string,
/**
 * Rises from 1 with each save that changes the scene.
 */
version: number,
/**
 * As in the `ETag` header, quotes included.
 */
etag: string, masses: number, springs: number,
/**
 * Milliseconds since 1970.
 */
created: number,
/**
 * Milliseconds since 1970.
 */
updated: number, };

/**
 * Objects and settings. Every value is in range, every reference resolves, and the objects of each kind stand in the
 * order of their ids, which is also their order in files, in frames and in the solver's sums.
 */
export type Scene = { settings: Settings, masses: Array<Mass>, springs: Array<Spring>, hinges?: Array<Hinge>, skins?: Array<Skin>, notes?: Array<Note>, controls?: Array<Control>, readouts?: Array<Readout>, courses?: Array<Course>, entrants?: Array<Entrant>, };

/**
 * The answer to `GET /scenes`.
 */
export type SceneList = {
/**
 * By name.
 */
scenes: Array<LibraryScene>,
/**
 * What to give as `after` for the next page. Null on the last.
 */
next: string | null, };

export type Selection = { ids: Array<Target>, };

/**
 * The answer to `GET /server` and `PUT /server/network`.
 */
export type ServerStatus = {
/**
 * Whether the server has an owner's key. It has none if its operator said where it is reached.
 */
has_owner: boolean,
/**
 * Whether this request has that key, and comes from the server's own computer.
 */
is_owner: boolean,
/**
 * Where the local network is let in, the likeliest to work first. Only the owner is told.
 */
addresses: Array<NetworkAddress>, };

export type SetControl = { id: Target,
/**
 * A button takes none.
 */
value?: ControlValue, };

/**
 * All of a scene that is not an object.
 */
export type Settings = {
/**
 * The scene's name.
 */
title: string,
/**
 * A line on what to try.
 */
description: string,
/**
 * The heading under which the gallery lists it.
 */
group: string,
/**
 * What is drawn behind the scene. A garden's grass and sky are above the top wall.
 */
backdrop: Backdrop,
/**
 * Colours links by their tension, or masses by how far their first link is stretched.
 */
colouring: Colouring,
/**
 * The tool that the editor starts with.
 */
tool: Tool,
/**
 * The instrument that is open when someone comes in.
 */
instrument: Instrument,
/**
 * The distance between the left and right walls.
 */
width: number,
/**
 * The distance between the bottom and top walls.
 */
height: number,
/**
 * The length that stands for a metre. With it, values are shown and typed in kg, m and s.
 */
scale: number | null,
/**
 * Masses bounce off the top wall.
 */
wall_top: boolean,
/**
 * Masses bounce off the left wall.
 */
wall_left: boolean,
/**
 * Masses bounce off the right wall.
 */
wall_right: boolean,
/**
 * Masses bounce off the bottom wall.
 */
wall_bottom: boolean,
/**
 * A mass found outside a wall is brought back in. Otherwise walls only keep masses from leaving.
 */
solid_walls: boolean,
/**
 * How hard the walls hold on to a mass that touches them.
 */
stickiness: number,
/**
 * How quickly the air slows every mass.
 */
viscosity: number,
/**
 * Masses bounce off each other.
 */
collisions: boolean,
/**
 * Accelerates every mass alike.
 */
gravity: boolean,
/**
 * The acceleration of gravity.
 */
gravity_strength: number,
/**
 * Where gravity points: 0 is down and 90 is to the right.
 */
gravity_direction: number,
/**
 * The mass that centring and attraction pull towards. With none, they pull to the middle of the world.
 */
centre: Id | null,
/**
 * Draws the centre of mass to the centre, without bending anything.
 */
centring: boolean,
/**
 * Force for each unit of distance from the centre.
 */
centring_strength: number,
/**
 * Force against the velocity of the centre of mass.
 */
centring_damping: number,
/**
 * Pulls every mass towards the centre.
 */
attraction: boolean,
/**
 * The pull at a distance of 1. Below zero it pushes.
 */
attraction_strength: number,
/**
 * How the pull falls off with distance: 0 not at all, 2 as between planets.
 */
attraction_exponent: number,
/**
 * Pushes masses away from the walls that are on.
 */
repulsion: boolean,
/**
 * The push at a distance of 1.
 */
repulsion_strength: number,
/**
 * How the push falls off with distance.
 */
repulsion_exponent: number,
/**
 * How far the wave stretches and shortens muscles, as a share of their rest length.
 */
wave_amplitude: number,
/**
 * Cycles of the wave in one time unit.
 */
wave_speed: number,
/**
 * Turns the wave round when a mass reaches the side wall that was not reached last.
 */
wave_reverses: boolean,
/**
 * How far through its cycle the wave is. It changes as the scene runs.
 */
wave_phase: number,
/**
 * The wave runs the other way. It changes as the scene runs.
 */
wave_backwards: boolean,
/**
 * The side wall that was reached last. It changes as the scene runs.
 */
wave_wall: Side,
/**
 * Food appears, foragers look for it, and they grow hungry.
 */
food_mode: boolean,
/**
 * The time between two pieces of food.
 */
food_every: number,
/**
 * No more appears by itself while so many pieces lie about.
 */
food_most: number,
/**
 * The time since food last appeared. It changes as the scene runs.
 */
food_clock: number,
/**
 * All that is random follows from this.
 */
seed: number,
/**
 * How many random numbers have been drawn. It changes as the scene runs.
 */
draws: number,
/**
 * How a step is worked out. Only RK4 can be adaptive.
 */
solver: Solver,
/**
 * Time units that pass in a second of play.
 */
speed: number,
/**
 * The time that one solver step covers.
 */
time_step: number,
/**
 * The simulation keeps the time step short enough for the scene's stiffness and damping.
 */
auto_step: boolean,
/**
 * The solver sizes each step by its estimated error.
 */
adaptive: boolean,
/**
 * The error that one adaptive step may make.
 */
precision: number,
/**
 * Only a host can change the scene's settings, apart from its speed, its grid and the look of its links.
 */
lock_settings: boolean,
/**
 * The names of properties that only a host can change, with spaces between them.
 */
locked_properties: string,
/**
 * Only a host is told the strength of gravity.
 */
hide_gravity: boolean,
/**
 * Only a host is told the viscosity.
 */
hide_viscosity: boolean,
/**
 * The most that the rest lengths of the links that are not locked may add up to.
 */
budget: number | null,
/**
 * The headings of a class's table of results, with semicolons between them.
 */
table_columns: string,
/**
 * The mass of a new mass.
 */
new_mass: number,
/**
 * The elasticity of a new mass.
 */
new_elasticity: number,
/**
 * New masses are nails.
 */
new_fixed: boolean,
/**
 * The radius of a new mass. Unset, it follows from the mass.
 */
new_radius: number | null,
/**
 * The share of its velocity that a new mass keeps in a time unit.
 */
new_velocity_kept: number,
/**
 * The wall grip of a new mass.
 */
new_wall_grip: number | null,
/**
 * The stiffness of a new spring.
 */
new_stiffness: number,
/**
 * The damping of a new spring.
 */
new_damping: number,
/**
 * The force at which a new spring snaps.
 */
new_breaks_at: number | null,
/**
 * Springs are drawn.
 */
show_springs: boolean,
/**
 * Masses placed by hand land on the grid.
 */
grid_snap: boolean,
/**
 * The distance between the grid's lines.
 */
grid_size: number,
/**
 * Opened from the gallery, it starts to run by itself.
 */
autoplay: boolean,
/**
 * What each of `table_columns` holds, as in `mass;period`. Left empty, that is inferred from English headings.
 */
table_quantities: string,
/**
 * Classic contacts are XSpringies'. Solid ones have rigid rods, solid links, friction and true bounces.
 */
contacts: Contacts,
/**
 * Solid contacts: the walls' coefficient of friction.
 */
wall_friction: number,
/**
 * Solid contacts: the pieces of one structure hit each other.
 */
self_collisions: boolean,
/**
 * The instruments that someone with Play rights is offered, with spaces between them. Empty means all, and `none` none.
 */
instruments: string,
/**
 * The instruments that are drawn over the scene when someone comes in, with spaces between them.
 */
overlays: string,
/**
 * A mass that is faster than this is slowed to it, as in Soda Constructor. Unset, there is no limit.
 */
speed_limit: number | null, };

/**
 *New values for some properties of [`Settings`].
 */
export type SettingsPatch = { title?: string, description?: string, group?: string, backdrop?: Backdrop, colouring?: Colouring, tool?: Tool, instrument?: Instrument, width?: number, height?: number, scale?: number | null, wall_top?: boolean, wall_left?: boolean, wall_right?: boolean, wall_bottom?: boolean, solid_walls?: boolean, stickiness?: number, viscosity?: number, collisions?: boolean, gravity?: boolean, gravity_strength?: number, gravity_direction?: number, centre?: Id | null, centring?: boolean, centring_strength?: number, centring_damping?: number, attraction?: boolean, attraction_strength?: number, attraction_exponent?: number, repulsion?: boolean, repulsion_strength?: number, repulsion_exponent?: number, wave_amplitude?: number, wave_speed?: number, wave_reverses?: boolean, wave_phase?: number, wave_backwards?: boolean, wave_wall?: Side, food_mode?: boolean, food_every?: number, food_most?: number, food_clock?: number, seed?: number, draws?: number, solver?: Solver, speed?: number, time_step?: number, auto_step?: boolean, adaptive?: boolean, precision?: number, lock_settings?: boolean, locked_properties?: string, hide_gravity?: boolean, hide_viscosity?: boolean, budget?: number | null, table_columns?: string, new_mass?: number, new_elasticity?: number, new_fixed?: boolean, new_radius?: number | null, new_velocity_kept?: number, new_wall_grip?: number | null, new_stiffness?: number, new_damping?: number, new_breaks_at?: number | null, show_springs?: boolean, grid_snap?: boolean, grid_size?: number, autoplay?: boolean, table_quantities?: string, contacts?: Contacts, wall_friction?: number, self_collisions?: boolean, instruments?: string, overlays?: string, speed_limit?: number | null, };

export type Shape = "ball" | "box" | "hidden" | "weight" | "cart" | "block" | "clamp" | "ring";

export type ShareLink = { role: Role, url: string,
/**
 * The QR code of `url`, without a quiet zone: a string for each row, with `1` for a dark module.
 */
qr: Array<string>, };

/**
 * The answer to `GET /rooms/{id}/share`.
 */
export type Sharing = {
/**
 * False when the server listens on loopback alone, so that the links work only on its own machine.
 */
reachable: boolean,
/**
 * The edit link, if the key may edit, and the view link.
 */
links: Array<ShareLink>, };

/**
 * The body of `PUT /classes/{id}/shown`.
 */
export type ShowRequest = {
/**
 * The id of the question whose answers are to be shown. Null stops showing.
 */
question: string | null,
/**
 * The ids of the pupils whose answers are not to be shown.
 */
leave_out?: Array<number>,
/**
 * The `version` of the answers that the teacher has read. Any that have changed since are left out.
 */
version?: number, };

/**
 * The answers to one question as they were when the teacher showed them, with nothing to tell whose they are.
 */
export type ShownAnswers = {
/**
 * Null while nothing is on show.
 */
question: QuestionOutline | null,
/**
 * Sorted.
 */
values: Array<AnswerValue>, };

/**
 * An SI unit. A scene's masses are in kilograms and its times in seconds, so only lengths need converting.
 */
export type Si = { symbol: string,
/**
 * The power of length in it. A scene's value is the SI value times its `scale` to this power.
 */
lengths: number, };

export type Side = "none" | "left" | "right";

/**
 * A closed ring of masses, in either direction. Its gas pushes on each side with `pressure (rest_area / area - 1)`.
 */
export type Skin = { id: Id, masses: Array<Id>,
/**
 * The force on each unit of its outline when it is squeezed to half its rest area. With 0 it is only a fill.
 */
pressure: number,
/**
 * The area at which its gas neither pushes nor pulls.
 */
rest_area: number,
/**
 * Unset, it takes the theme's.
 */
colour: Colour | null,
/**
 * Only a host can change or delete it.
 */
locked: boolean,
/**
 * What it is called. It is drawn beside it, and stands for it in lists and probes.
 */
name: string, };

/**
 * New values for one skin.
 */
export type SkinEdit = { id: Id, pressure?: number, rest_area?: number, colour?: Colour | null, locked?: boolean, name?: string, };

/**
 *New values for some properties of [`Skin`].
 */
export type SkinPatch = { pressure?: number, rest_area?: number, colour?: Colour | null, locked?: boolean, name?: string, };

/**
 * All that a client needs to mirror a room.
 */
export type Snapshot = { scene: Scene, status: Status, members: Array<Member>, holdings: Array<Holding>, };

/**
 * How a step is worked out.
 */
export type Solver = "rk4" | "euler" | "verlet";

/**
 * A damped spring between masses `a` and `b`.
 */
export type Spring = { id: Id, a: Id, b: Id,
/**
 * Force for each unit of stretch.
 */
stiffness: number,
/**
 * Force for each unit of the speed at which it stretches.
 */
damping: number,
/**
 * The length at which it neither pulls nor pushes.
 */
rest_length: number, kind?: LinkKind, one_way?: boolean, rigidity?: number, muscle?: number, muscle_phase?: number, breaks_at?: number | null, broken?: boolean, locked?: boolean, hide_stiffness?: boolean, hide_damping?: boolean, colour?: Colour | null, style?: LinkStyle, solid?: boolean, thickness?: number, friction?: number, name?: string, pull_key?: DriveKey, relax_key?: DriveKey, pull?: number, pull_time?: number, contraction?: number, release_key?: DriveKey, own_speed?: number | null, own_amplitude?: number, own_reverses?: boolean, own_phase?: number, own_backwards?: boolean, own_wall?: Side, };

/**
 * New values for one spring.
 */
export type SpringEdit = { id: Id, stiffness?: number, damping?: number, rest_length?: number, kind?: LinkKind, one_way?: boolean, rigidity?: number, muscle?: number, muscle_phase?: number, breaks_at?: number | null, broken?: boolean, locked?: boolean, hide_stiffness?: boolean, hide_damping?: boolean, colour?: Colour | null, style?: LinkStyle, solid?: boolean, thickness?: number, friction?: number, name?: string, pull_key?: DriveKey, relax_key?: DriveKey, pull?: number, pull_time?: number, contraction?: number, release_key?: DriveKey, own_speed?: number | null, own_amplitude?: number, own_reverses?: boolean, own_phase?: number, own_backwards?: boolean, own_wall?: Side, };

/**
 *New values for some properties of [`SpringParts`].
 */
export type SpringPartsPatch = { kind?: LinkKind, one_way?: boolean, rigidity?: number, muscle?: number, muscle_phase?: number, breaks_at?: number | null, broken?: boolean, locked?: boolean, hide_stiffness?: boolean, hide_damping?: boolean, colour?: Colour | null, style?: LinkStyle, solid?: boolean, thickness?: number, friction?: number, name?: string, pull_key?: DriveKey, relax_key?: DriveKey, pull?: number, pull_time?: number, contraction?: number, release_key?: DriveKey, own_speed?: number | null, own_amplitude?: number, own_reverses?: boolean, own_phase?: number, own_backwards?: boolean, own_wall?: Side, };

/**
 *New values for some properties of [`Spring`].
 */
export type SpringPatch = { stiffness?: number, damping?: number, rest_length?: number, kind?: LinkKind, one_way?: boolean, rigidity?: number, muscle?: number, muscle_phase?: number, breaks_at?: number | null, broken?: boolean, locked?: boolean, hide_stiffness?: boolean, hide_damping?: boolean, colour?: Colour | null, style?: LinkStyle, solid?: boolean, thickness?: number, friction?: number, name?: string, pull_key?: DriveKey, relax_key?: DriveKey, pull?: number, pull_time?: number, contraction?: number, release_key?: DriveKey, own_speed?: number | null, own_amplitude?: number, own_reverses?: boolean, own_phase?: number, own_backwards?: boolean, own_wall?: Side, };

/**
 * How one entrant stands in a race.
 */
export type Standing = {
/**
 * The entrant. It may have been withdrawn since.
 */
id: Id,
/**
 * From 1. Those that tie share a place. It is null before the start, in a void race and for one that is retired.
 */
place: number | null, name: string, colour: Colour | null,
/**
 * Who entered it.
 */
member: MemberId | null,
/**
 * The name of the last member who drove it in the race.
 */
driver: string | null,
/**
 * The simulated time at which it crossed the finish.
 */
time: number | null,
/**
 * How far its front is past the start, up to the course's length.
 */
distance: number,
/**
 * Whether it blew up, so that the race was run without it.
 */
retired: boolean, };

/**
 * How the room is running.
 */
export type Status = { running: boolean,
/**
 * The share of the scene's speed that the room reaches. Below 1, it needs more processor than its share.
 */
pace: number,
/**
 * Whether nothing has run since the start, so that `back_to_start` has nothing to do.
 */
at_start: boolean,
/**
 * Whether a break under a rising load would count: this run began unloaded, nobody has held or edited it, and no
 * link has broken by itself.
 */
fair_test: boolean,
/**
 * Whether `restore_state` has a scene to restore.
 */
has_saved_state: boolean,
/**
 * Why the room paused itself. Playing, stepping or replacing the scene clears it.
 */
blow_up: BlowUp | null, };

export type Step = {
/**
 * How many; 1 if left out.
 */
count?: number, };

/**
 * Why a pupil may need the teacher, the most pressing first.
 */
export type Stuck = "asked" | "wrong" | "idle";

export type TableRow = { id: number,
/**
 * The room that it came from, or null for the teacher's own.
 */
room: string | null,
/**
 * The label of that room as it was when the row was added, with its pupils' present names.
 */
group: string,
/**
 * One for each column.
 */
values: Array<number | null>,
/**
 * Whether the server measured it, as it does a failure load. Only the teacher can take such a row out.
 */
measured: boolean, };

/**
 * One of a class's tables.
 */
export type TableSummary = { number: number,
/**
 * That of the scene that was last handed out for it. It may be empty.
 */
title: string,
/**
 * The headings.
 */
columns: Array<string>,
/**
 * Whether new rows go in it.
 */
in_use: boolean,
/**
 * In a lesson, the page whose scene it is for.
 */
page?: number, };

/**
 * Takes a machine, so that the sender's `keys` act on it, and gives up any other. A machine is all the free masses that
 * are joined to one another.
 */
export type Take = {
/**
 * Any of its masses. With null the sender drives nothing.
 */
id: Target | null, };

/**
 * A machine that someone drives.
 */
export type TakenMachine = { member: MemberId,
/**
 * The mass by which they took it.
 */
id: Id, };

/**
 * An id, the `ref` of an earlier command in the same batch, or else an object's `name`.
 */
export type Target = number | string;

/**
 * A property of one kind of object.
 */
export type TemplateFor = { kind: ObjectKind, property: string, };

/**
 * A velocity in world units per time unit: the pointer's speed per second, divided by the scene's `speed`.
 */
export type Throw = { vx: number, vy: number, };

/**
 * A room's past. Moments are microseconds on the room's own clock, which skips the spells in which nothing happens.
 */
export type Timeline = {
/**
 * The earliest moment that is kept.
 */
start: number,
/**
 * The latest that is stored. While the room runs it is up to a second behind.
 */
end: number,
/**
 * The latest 2,000, oldest first.
 */
edits: Array<PastEdit>,
/**
 * Oldest first.
 */
versions: Array<Version>, };

export type Tool = "usual" | "construct" | "feed";

/**
 * A room's present or last training. Distances are in the scene's units of length, for one trial.
 */
export type Training = { state: TrainingState,
/**
 * The muscles that it tunes.
 */
muscles: Array<Id>, towards: Side | null,
/**
 * Whether it must walk back too, since its wave reverses at walls. A distance is then the mean of both ways.
 */
returns: boolean, trials: number, trials_done: number,
/**
 * The simulated time over which a trial's distance is measured.
 */
time: number,
/**
 * How far the creature went as it was.
 */
first: number,
/**
 * How far it went with the best gait so far.
 */
best: number,
/**
 * The trials that set a record, in order.
 */
records: Array<TrainingRecord>,
/**
 * Why it failed, or ended early.
 */
message: string | null, };

export type TrainingRecord = {
/**
 * Counted from 1.
 */
trial: number, distance: number, };

export type TrainingState = "none" | "running" | "applied" | "unchanged" | "failed";

/**
 * Mirrors, scales and rotates masses and notes, in that order, about the middle of the box around them. Velocities turn
 * with them, and springs between two of them have their rest lengths scaled.
 */
export type Transform = { ids: Array<Target>, mirror?: Mirror,
/**
 * A factor above zero.
 */
scale?: number,
/**
 * Degrees, anticlockwise.
 */
rotate?: number, };

/**
 * `x` and `y` are where the pointer is.
 */
export type Tug = { id: Target, x: number, y: number, };

/**
 * The names of the edits that `undo` and `redo` would act on.
 */
export type Undoable = { undo: string | null, redo: string | null, };

/**
 * A moment that has a name, and is kept for good.
 */
export type Version = {
/**
 * Rises from 1 within a room.
 */
number: number, name: string,
/**
 * When it was named, in milliseconds since 1970.
 */
date: number, };

/**
 * The part of the world that a member sees. `x` and `y` are its middle.
 */
export type View = { x: number, y: number, width: number, height: number, };

export type WaitingRoom = { id: string,
/**
 * Why the last try failed, or null if it has not. The server tries again.
 */
trouble: string | null, };

/**
 * Something that the reader passed over.
 */
export type Warning = { line: number,
/**
 * Starts with "line N: ".
 */
message: string, };

export type Welcome = { protocol: number, you: Member,
/**
 * A secret. Send it in a later `hello` to come back as the same member.
 */
token: string,
/**
 * The highest `seq` that the room has applied for this member, or 0.
 */
last_seq: number, limits: Limits, scene: Scene, status: Status, members: Array<Member>, holdings: Array<Holding>, };

/**
 * Picks a moment, in a query string. With neither field it is the present.
 */
export type When = {
/**
 * A moment of the timeline.
 */
at?: number,
/**
 * The number of a named version.
 */
version?: number, };

/**
 * Takes an entrant out of the race, and deletes its machine.
 */
export type Withdraw = { id: Target, };
