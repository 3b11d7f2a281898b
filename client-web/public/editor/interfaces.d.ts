// The interfaces through which modules use the editor and the page. `Editor` and `Controls` implement them, and only
// the modules that assemble the page name those two classes. Any other module asks for the interfaces that it uses,
// as in `RoomState & Notifier`, so that its signature shows what it can read and do.

import type { Camera } from "../canvas/camera.js";
import type { Palette } from "../canvas/palette.js";
import type { Pen } from "../canvas/pen.js";
import type { Signal } from "../common/signal.js";
import type { Address } from "../protocol/http.js";
import type { Command, Id, ObjectKind, Outcome, Point, Role } from "../protocol/types.js";
import type { Connection } from "../room/connection.js";
import type { PresenceSender } from "../room/presence.js";
import type { Room } from "../room/room.js";
import type { Box } from "../scene/geometry.js";
import type { Mass, ObjectOf, SceneMirror, SceneObject, Spring } from "../scene/scene.js";
import type { NoteLayer } from "../tools/note-layer.js";
import type { Toolbox } from "../tools/toolbox.js";
import type { Notice } from "../ui/notices.js";
import type { Action } from "./actions.js";
import type { Builder, BuildPlan, SpringEnd } from "./builder.js";
import type { EditTracker } from "./edit-tracker.js";
import type { HeldMasses } from "./held-masses.js";
import type { Selection } from "./selection.js";
import type { Viewpoint } from "./viewpoint.js";

/** Reads the room, its scene, and what this member may do there. */
export interface RoomState {
  readonly address: Address;
  readonly room: Room;
  readonly scene: SceneMirror;
  /** Whether this member has at least this role just now. In a class, the teacher can change that at any time. */
  may(least: Role): boolean;
  readonly canEdit: boolean;
  /** Whether this member has the scene's controls and chosen instruments, in place of the editor. */
  readonly isPlaying: boolean;
  /** Whether this is a pupil in someone else's room, which the teacher is showing. */
  readonly isVisiting: boolean;
  /** Something that the controls show may have changed. */
  readonly changed: Signal;
  /** Schedules a redraw of the canvas and an update of the controls. */
  refresh(): void;
}

/** Changes the scene. */
export interface Commands {
  /** Sends a command. If it is refused, shows why and returns null. */
  run(command: Command, gesture?: number): Promise<Outcome | null>;
  /** Sends commands as one edit. */
  runAll(commands: Command[], gesture?: number): Promise<Outcome | null>;
  /** A number under which several commands are undone as one. */
  newGesture(): number;
}

/** Shows notices and errors. */
export interface Notifier {
  notify(text: string, options?: Omit<Notice, "text">): void;
  /** Says what was just done, with an Undo button. */
  notifyUndoable(text: string): void;
  reportError(error: unknown): void;
  /** Calls `use` with a lazily imported module, or shows an error if the import fails. */
  load<M, R>(module: Promise<M>, use: (module: M) => R | Promise<R>): Promise<R | undefined>;
}

/** Reads and changes what this member has selected. */
export interface Selecting {
  readonly selection: Selection;
  readonly selected: { [K in ObjectKind]: ObjectOf<K>[] };
  readonly selectedMasses: Mass[];
  readonly selectedSprings: Spring[];
  /** The selected masses, and those that the other selected objects refer to. */
  readonly involvedMasses: Mass[];
  select(ids: Iterable<Id>): void;
  /** Quicker for many. They must be in the scene, and none may come twice. */
  selectObjects(objects: SceneObject[]): void;
  toggle(id: Id): void;
}

/** Converts between the world and the screen, pans and zooms. */
export interface Viewport {
  readonly camera: Camera;
  /** Something that the canvas shows has changed. */
  readonly redraw: Signal;
}

/** `part` is the scene or, of a large one, only what has been drawn in full. */
export type Painter = (pen: Pen, palette: Palette, context: CanvasRenderingContext2D, part: SceneMirror) => void;

/** Also decides what the camera frames, and draws on the canvas. */
export interface Canvas extends Viewport {
  readonly viewpoint: Viewpoint;
  /** What instruments draw over the scene. */
  readonly painters: Set<Painter>;
  /** Whether an instrument takes its reading from where masses are drawn, which must then not be predicted. */
  isMeasured: boolean;
  /** A copy of the scene in another position, which is drawn in front while the scene itself is faint. */
  posed?: (now: number) => SceneMirror | undefined;
  /** The canvas has been drawn, and whatever moves with it should keep up. */
  readonly drawn: Signal;
}

/** The connection itself, for what is not a plain command: drags, presence, readings and uploads. */
export interface Network {
  readonly connection: Connection;
  readonly presence: PresenceSender;
  readonly edits: EditTracker;
  /** The number of edits that the server has not yet said are stored. */
  readonly unsaved: number;
}

/** What the tool in use wants drawn. */
export interface Overlay {
  /** The object that a press would take. */
  hover?: Id;
  /** A box selection. */
  box?: Box;
  /** What letting go would make. */
  plan?: BuildPlan;
  /** The start of a half-made spring. */
  draft?: SpringEnd;
  tug?: { from: Mass; to: Point };
}

/** The tool in use, and its work in progress. */
export interface ToolState {
  readonly tools: Toolbox;
  readonly builder: Builder;
  readonly held: HeldMasses;
  readonly overlay: Overlay;
  showOverlay(overlay: Overlay): void;
  /** The pointer that the keyboard moves. */
  crosshair: Point | null;
  /** Fetched once the scene has a note, or someone goes to add one. */
  notes?: NoteLayer;
}

/** What a field needs in order to show a property, change it, and explain a bad value. */
export type FieldContext = RoomState & Commands & Notifier;

/** What an instrument is given. Its readings come from a `ReadingsSource`, so it has no connection. */
export type InstrumentContext = FieldContext & Selecting & Canvas;

/** What a tool is given. It shows its work through the overlay, so it has no painters. */
export type ToolContext = RoomState & Commands & Notifier & Selecting & Viewport & Network & ToolState;

/** Runs actions for a module that has no access to what they act on. */
export interface ActionRunner {
  /** Whether this member's role, and this room, allow the action at all. */
  allows(action: Action): boolean;
  /** Whether it is allowed, and has something to act on just now. */
  applies(action: Action): boolean;
  perform(action: Action): unknown;
}

/** Keeps elements up to date. `E` is the part of the editor that a module uses, if it uses any. */
export interface Ui<E = unknown> extends ActionRunner {
  readonly editor: E;
  /** Runs `update` now, and whenever anything may have changed. */
  watch(update: () => void): void;
  /** Fetches and builds a part of the page once it is first wanted. If the fetch fails, it tries again by itself. */
  late<M>(wanted: () => unknown, load: () => Promise<M>, build: (module: M) => unknown): void;
  /** Shows an element only while a condition holds. */
  when<T extends HTMLElement>(condition: () => unknown, element: T): T;
  text(element: Node, read: () => string): void;
  /** Keeps `aria-pressed` up to date. */
  pressed(element: Element, test: () => boolean): void;
  /** A button that performs an action, and is shown while that is allowed. */
  button(action: Action, look?: "icon" | "text" | "menu"): HTMLButtonElement;
  /** Runs every update without waiting for the next frame. */
  updateNow(): void;
}
