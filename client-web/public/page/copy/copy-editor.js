import { Signal } from "../../common/signal.js";
import { Editor } from "../../editor/editor.js";

/** A visitor's state in their copy of a scene. They always have a player's page. */
export class CopyEditor extends Editor {
  /** @type {Signal<import("../../protocol/types.js").Command>} A command that the copy has carried out. */
  accepted = new Signal();

  /** @override */
  get isPlaying() {
    return true;
  }

  /**
   * @override
   * @type {Editor["run"]}
   */
  async run(command, gesture) {
    const outcome = await super.run(command, gesture);
    if (outcome) this.accepted.emit(command);
    return outcome;
  }
}
