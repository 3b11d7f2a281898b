# Generated from the OpenAPI document. To renew: python protocol/python/generate.py URL
"""A function for each command, which returns its JSON. Give objects by id or by name."""

from collections.abc import Sequence

from typing_extensions import Unpack

from .types import (
    AddControlCommand,
    AddControlOptions,
    AddHingeCommand,
    AddHingeOptions,
    AddMassCommand,
    AddMassOptions,
    AddNoteCommand,
    AddNoteOptions,
    AddReadoutCommand,
    AddReadoutOptions,
    AddSkinCommand,
    AddSkinOptions,
    AddSpringCommand,
    AddSpringOptions,
    BackToStartCommand,
    BatchCommand,
    CarryCommand,
    ChangeControlsCommand,
    ChangeEntrantCommand,
    ChangeHingesCommand,
    ChangeMassesCommand,
    ChangeNotesCommand,
    ChangeReadoutsCommand,
    ChangeSettingsCommand,
    ChangeSkinsCommand,
    ChangeSpringsCommand,
    Command,
    ControlPatch,
    CoursePatch,
    DeleteCommand,
    DuplicateCommand,
    EnterCommand,
    EnterOptions,
    EntrantPatch,
    GrabCommand,
    HingePatch,
    InsertCommand,
    InsertFittedCommand,
    InsertFittedOptions,
    InsertOptions,
    KeepDesignCommand,
    MassPatch,
    MemberId,
    MoveCommand,
    MoveOptions,
    NotePatch,
    PauseCommand,
    PlayCommand,
    PushCommand,
    PushOptions,
    ReadoutPatch,
    RedoCommand,
    ReleaseCommand,
    ReplaceCommand,
    ResetCommand,
    RestoreStateCommand,
    RevertCommand,
    SaveStateCommand,
    SetControlCommand,
    SetControlOptions,
    SetCourseCommand,
    SetRestLengthCommand,
    SetStartCommand,
    SettingsPatch,
    SkinPatch,
    SpringPatch,
    StartRaceCommand,
    StepCommand,
    StepOptions,
    StopRaceCommand,
    TakeCommand,
    TakeOptions,
    Target,
    ThrowCommand,
    TransformCommand,
    TransformOptions,
    TugCommand,
    UndoCommand,
    WithdrawCommand,
)


def add_mass(**options: Unpack[AddMassOptions]) -> AddMassCommand:
    """Needs `x` and `y`. The scene's `new_*` settings fill in the rest."""
    return {"type": "add_mass", **options}


def add_spring(a: Target, b: Target, **options: Unpack[AddSpringOptions]) -> AddSpringCommand:
    """Rests at its present length unless `rest_length` is given."""
    return {"type": "add_spring", "a": a, "b": b, **options}


def change_masses(*ids: Target, **options: Unpack[MassPatch]) -> ChangeMassesCommand:
    return {"type": "change_masses", "ids": ids, **options}


def change_springs(*ids: Target, **options: Unpack[SpringPatch]) -> ChangeSpringsCommand:
    return {"type": "change_springs", "ids": ids, **options}


def change_settings(**options: Unpack[SettingsPatch]) -> ChangeSettingsCommand:
    """Setting `time_step` turns `auto_step` off, unless that is given too."""
    return {"type": "change_settings", **options}


def move(*ids: Target, **options: Unpack[MoveOptions]) -> MoveCommand:
    """Moves masses and notes by an offset."""
    return {"type": "move", "ids": ids, **options}


def transform(*ids: Target, **options: Unpack[TransformOptions]) -> TransformCommand:
    """Mirrors, scales and rotates masses and notes, in that order, about the middle of the box around them.
    Velocities turn with them, and springs between two of them have their rest lengths scaled."""
    return {"type": "transform", "ids": ids, **options}


def set_rest_length(*ids: Target) -> SetRestLengthCommand:
    """Makes springs, hinges and skins rest as they now are."""
    return {"type": "set_rest_length", "ids": ids}


def duplicate(*ids: Target) -> DuplicateCommand:
    """Copies objects in place. A copied spring whose end was not copied stays tied to the original."""
    return {"type": "duplicate", "ids": ids}


def delete(*ids: Target) -> DeleteCommand:
    """Deletes objects. Each takes all that refers to it with it."""
    return {"type": "delete", "ids": ids}


def insert(xsp: str, **options: Unpack[InsertOptions]) -> InsertCommand:
    """Adds the objects of a file, and ignores its settings."""
    return {"type": "insert", "xsp": xsp, **options}


def replace(xsp: str) -> ReplaceCommand:
    """Replaces the scene with that of a file, and pauses."""
    return {"type": "replace", "xsp": xsp}


def reset() -> ResetCommand:
    """Replaces the scene with an empty one, and pauses."""
    return {"type": "reset"}


def save_state() -> SaveStateCommand:
    """Remembers the scene, for the whole room."""
    return {"type": "save_state"}


def restore_state() -> RestoreStateCommand:
    """Replaces the scene with the one remembered."""
    return {"type": "restore_state"}


def back_to_start() -> BackToStartCommand:
    """Pauses, and puts every mass back where it was before it ran. Edits are kept."""
    return {"type": "back_to_start"}


def set_start() -> SetStartCommand:
    """Makes the present positions the ones that `back_to_start` returns to."""
    return {"type": "set_start"}


def grab(*ids: Target, x: float, y: float) -> GrabCommand:
    """Takes hold of masses, which then keep their offset from the pointer until `release` or `throw`."""
    return {"type": "grab", "ids": ids, "x": x, "y": y}


def tug(id: Target, x: float, y: float) -> TugCommand:
    """Ties a mass to the pointer by a spring of rest length zero, until `release`."""
    return {"type": "tug", "id": id, "x": x, "y": y}


def release() -> ReleaseCommand:
    """Lets go. Masses go on with the velocity that they had when grabbed."""
    return {"type": "release"}


def throw(vx: float, vy: float) -> ThrowCommand:
    """Lets go, and gives the masses this velocity."""
    return {"type": "throw", "vx": vx, "vy": vy}


def play() -> PlayCommand:
    return {"type": "play"}


def pause() -> PauseCommand:
    return {"type": "pause"}


def step(**options: Unpack[StepOptions]) -> StepCommand:
    """Pauses, and takes solver steps."""
    return {"type": "step", **options}


def undo() -> UndoCommand:
    """Reverts the sender's last edit, as far as nobody has built on it."""
    return {"type": "undo"}


def redo() -> RedoCommand:
    return {"type": "redo"}


def revert(member: MemberId) -> RevertCommand:
    """For a host: reverts all of one member's edits, as far as nobody else has built on them. It can be undone."""
    return {"type": "revert", "member": member}


def batch(commands: Sequence[Command]) -> BatchCommand:
    """Applies commands in order, all or none, as one edit."""
    return {"type": "batch", "commands": commands}


def add_hinge(a: Target, pivot: Target, b: Target, **options: Unpack[AddHingeOptions]) -> AddHingeCommand:
    """Rests at its present angle unless `rest_angle` is given."""
    return {"type": "add_hinge", "a": a, "pivot": pivot, "b": b, **options}


def add_skin(masses: Sequence[Target], **options: Unpack[AddSkinOptions]) -> AddSkinCommand:
    """Rests at its present area unless `rest_area` is given."""
    return {"type": "add_skin", "masses": masses, **options}


def change_hinges(*ids: Target, **options: Unpack[HingePatch]) -> ChangeHingesCommand:
    return {"type": "change_hinges", "ids": ids, **options}


def change_skins(*ids: Target, **options: Unpack[SkinPatch]) -> ChangeSkinsCommand:
    return {"type": "change_skins", "ids": ids, **options}


def keep_design(command: Command) -> KeepDesignCommand:
    """Applies a command so that the design which `back_to_start` returns to stays whole. Once masses have run, only
    to move them leaves their start alone, and what is built onto them goes back with them."""
    return {"type": "keep_design", "command": command}


def add_note(**options: Unpack[AddNoteOptions]) -> AddNoteCommand:
    """Needs `x` and `y`, its top left corner."""
    return {"type": "add_note", **options}


def change_notes(*ids: Target, **options: Unpack[NotePatch]) -> ChangeNotesCommand:
    return {"type": "change_notes", "ids": ids, **options}


def add_control(**options: Unpack[AddControlOptions]) -> AddControlCommand:
    """Needs `property`. With no objects, that is a setting."""
    return {"type": "add_control", **options}


def change_controls(*ids: Target, **options: Unpack[ControlPatch]) -> ChangeControlsCommand:
    return {"type": "change_controls", "ids": ids, **options}


def add_readout(**options: Unpack[AddReadoutOptions]) -> AddReadoutCommand:
    return {"type": "add_readout", **options}


def change_readouts(*ids: Target, **options: Unpack[ReadoutPatch]) -> ChangeReadoutsCommand:
    return {"type": "change_readouts", "ids": ids, **options}


def set_control(id: Target, **options: Unpack[SetControlOptions]) -> SetControlCommand:
    """Uses a control, which sets its property in all of its objects. It needs only Play rights."""
    return {"type": "set_control", "id": id, **options}


def take(**options: Unpack[TakeOptions]) -> TakeCommand:
    """Takes a machine, so that the sender's `keys` act on it, and gives up any other. A machine is all the free
    masses that are joined to one another."""
    return {"type": "take", **options}


def insert_fitted(xsp: str, **options: Unpack[InsertFittedOptions]) -> InsertFittedCommand:
    """As `insert`, but converts the file's creatures and motor-driven machines so that they move here as they did
    under the file's own gravity, viscosity, contacts and wave."""
    return {"type": "insert_fitted", "xsp": xsp, **options}


def set_course(**options: Unpack[CoursePatch]) -> SetCourseCommand:
    """Changes the scene's course, or gives it one."""
    return {"type": "set_course", **options}


def enter(**options: Unpack[EnterOptions]) -> EnterCommand:
    """Enters a machine for the race, and stands it behind the start. Give either `xsp` or `ids`."""
    return {"type": "enter", **options}


def withdraw(id: Target) -> WithdrawCommand:
    """Takes an entrant out of the race, and deletes its machine."""
    return {"type": "withdraw", "id": id}


def change_entrant(id: Target, **options: Unpack[EntrantPatch]) -> ChangeEntrantCommand:
    """Sets an entrant's `name`, `colour` or `locked`."""
    return {"type": "change_entrant", "id": id, **options}


def start_race() -> StartRaceCommand:
    """Goes back to the start, lines the entrants up, counts down and runs."""
    return {"type": "start_race"}


def stop_race() -> StopRaceCommand:
    """Ends the race, and ranks the entrants as they stand."""
    return {"type": "stop_race"}


def push(*ids: Target, **options: Unpack[PushOptions]) -> PushCommand:
    """Gives masses an impulse, or applies a force to them."""
    return {"type": "push", "ids": ids, **options}


def carry(*ids: Target) -> CarryCommand:
    """As `grab`, with the pointer on the first mass, wherever that has got to. Each `drag` says where that mass
    goes."""
    return {"type": "carry", "ids": ids}
