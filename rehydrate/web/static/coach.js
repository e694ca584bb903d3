// The coach beside a game in play: advice on the person's turn, and a word after a blunder.
import { adviceKey, adviceList, bestFirst, costInWords, statusBadge } from "./advice.js";
import { firstPlaces, light } from "./board.js";
import { button, fill, h, preference, withCards } from "./dom.js";

/** It appears only after the time that loading takes when nothing has to be compiled. */
export const compiling = (scene) =>
  scene.may_compile && h("p.note.late", {}, "Compiling this game's bot. That is needed only once, and takes under a minute.");

export class Coach {
  constructor(table) {
    this.table = table;
    this.isOn = preference("coach") === "on";
  }

  turnTo(scene) {
    this.advice = null;
    const isShared = scene.people.length > 1 && scene.phase === "round";
    if (this.table.isCovered || isShared || this.blunder?.player !== scene.viewer) this.blunder = null;
    this.show();
    if (scene.phase === "yours" && this.isOn) this.ask();
  }

  toggle() {
    this.isOn = preference("coach", this.isOn ? "off" : "on") === "on";
    this.table.keepingFocus(() => this.show());
    if (this.isOn && this.table.scene.phase === "yours" && !this.advice) this.ask();
  }

  ask() {
    const use = (advice) => {
      this.advice = advice;
      this.table.keepingFocus(() => this.show());
    };
    this.table.askAbout("hint", 0, use, () => this.ask());
  }

  /** Of the move just made. */
  async judge() {
    const { table } = this;
    const asked = (this.asked = {});
    const isWanted = () => this.asked === asked && !table.isCovered;
    if (!this.isOn) return;
    const verdict = await table.app.ask("verdict", { key: table.scene.key }, isWanted);
    const isTheirs = verdict?.player === table.scene.viewer && !(table.scene.round && table.scene.people.length > 1);
    if (!isWanted() || !isTheirs || !verdict.blunder || table.review) return;
    this.blunder = verdict;
    table.keepingFocus(() => table.showControls());
  }

  forget() {
    this.blunder = this.asked = null;
  }

  warning() {
    const { blunder } = this;
    return blunder && h("p.blunder", { role: "status" }, h("b", {}, "Blunder: "), withCards(blunder.words), ". ", costInWords(blunder));
  }

  show() {
    const { scene, board, panel } = this.table;
    const advice = this.isOn && this.advice;
    const point = (move) => {
      const meant = advice && (move ?? bestFirst(advice.moves)[0]);
      const steps = scene.moves.find(({ action }) => action === meant?.action)?.steps;
      light(board, "advised", firstPlaces(steps ?? []));
    };
    point(null);
    if (scene.phase === "over") {
      fill(panel, h("h2", {}, "Coach"), h("p.note", {}, `The review shows what each move cost. The seed was ${scene.ending.seed}.`));
      return;
    }
    const toggle = button(this.isOn ? "Hide" : "Ask the coach", () => this.toggle(), { "aria-keyshortcuts": "c" }, this.isOn ? ".quiet" : "");
    const waiting = scene.phase === "yours" ? [h("p.note.thinking", {}, "Thinking"), compiling(scene)] : h("p.note", {}, "Advice comes on your turn.");
    fill(
      panel,
      h("h2", {}, "Coach", advice && statusBadge(advice.status), toggle),
      advice ? adviceList(advice, { choose: (move) => this.table.play(move), point }) : this.isOn && waiting,
      advice && adviceKey(advice),
      !this.isOn && scene.estimates && scene.level === "best" && h("p.note", {}, "The bot has been estimating: its play here is not proved."),
    );
  }
}
