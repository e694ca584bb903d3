// The clock of a game in real time. The bots' next move falls due whatever the person does meanwhile.
import { button, h } from "./dom.js";

export class RaceClock {
  constructor(table) {
    this.table = table;
    this.isRunning = false; // until the person is ready
    // Redrawing between a press and its release would swallow the click.
    table.app.element.addEventListener("pointerdown", () => {
      this.release = new Promise((resolve) => {
        addEventListener("pointerup", () => setTimeout(resolve), { once: true });
        setTimeout(resolve, 500);
      });
    });
  }

  wind() {
    const { table } = this;
    const { clock } = table.scene;
    clearTimeout(this.timer);
    if (!clock || !this.isRunning) {
      this.tick = null;
      return;
    }
    if (clock.tick !== this.tick) [this.tick, this.due] = [clock.tick, performance.now() + 1000 * clock.seconds];
    const show = async (scene) => {
      const before = table.scene;
      await this.release;
      if (table.scene === before) table.show(scene);
    };
    const step = () => table.app.isShown() && table.askAbout("step", 0, show, () => this.wind());
    this.timer = setTimeout(step, this.due - performance.now());
  }

  control() {
    const toggle = () => {
      this.isRunning = !this.isRunning;
      this.wind();
      this.table.keepingFocus(() => this.table.showControls());
    };
    if (!this.table.scene.clock) return null;
    if (this.isRunning) return button("Pause", toggle, {}, ".quiet");
    return h("div.how", {}, "Real time: the bots will not wait for you.", button("Start", toggle, {}, ".primary"));
  }
}
