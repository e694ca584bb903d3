// One game being played. The server's scene is all that this knows of it.
import { bringIntoView, fit, makeTouchable, placesOf, redraw } from "./board.js";
import { Coach, compiling } from "./coach.js";
import { moveControls } from "./controls.js";
import { button, drawing, fill, h, isCardName, pause, preference, signed, withCards } from "./dom.js";
import { forReadingAloud, latestNews, logLine } from "./log.js";
import { Picking } from "./picking.js";
import { RaceClock } from "./race.js";
import { runReview } from "./review.js";

const PACES = { Relaxed: 1300, Brisk: 650, Instant: 0 }; // the least milliseconds for a bot's move
const ARROWS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

const result = ({ result: lines }) => h("p", {}, withCards(lines.join(" ")));

export async function tableScreen(app, key) {
  new TableScreen(app, await app.ask("look", { key }));
}

class TableScreen {
  constructor(app, scene) {
    this.app = app;
    this.board = h("div.table", { onclick: (event) => this.click(event) });
    this.prompt = h("div.controls", { tabindex: -1 });
    this.panel = h("section.panel.coach", { "aria-label": "Coach" });
    this.log = h("ol.scroll.log", { tabindex: 0, "aria-label": "Moves so far" });
    this.aloud = h("p.unseen", { role: "status" });
    this.undo = button("Undo", () => this.change("undo"), { "aria-keyshortcuts": "u" });
    this.unsaved = h("p.unsaved", { "aria-live": "assertive" });
    this.coach = new Coach(this);
    this.clock = new RaceClock(this);
    const level = scene.level && `bots: ${scene.level}`;
    const rules = scene.name && button("Rules", () => this.showRules());
    fill(
      app.element,
      app.bar(scene.title, [scene.variant, level].filter(Boolean).join(" · "), rules, this.undo),
      this.unsaved,
      h(
        "div.play",
        {},
        h("div.stage", {}, this.board, this.prompt),
        h("aside.side", {}, this.panel, h("section.panel.story", {}, h("h2", {}, "Log", this.paceChoice(scene)), this.log)),
      ),
      this.aloud,
    );
    app.element.addEventListener("keydown", (event) => this.press(event));
    const refit = () => {
      if (!app.isShown()) removeEventListener("resize", refit);
      this.board.style.removeProperty("--fitted");
      fit(this.board);
    };
    addEventListener("resize", refit);
    app.onLeave = () => app.ask("leave", { key: scene.key }).catch(() => {}); // ends the bots' pondering
    this.show(scene);
    this.prompt.focus({ preventScroll: true });
  }

  show(scene) {
    const mover = this.scene?.movers[0];
    const held = scene.clock ? this.cardsAt(this.picking?.picks ?? []) : [];
    this.scene = scene;
    this.review = null;
    this.picking = new Picking(scene.moves);
    this.isCovered = scene.covered || (this.isCovered && scene.phase === "handover");
    fill(this.unsaved, scene.unsaved);
    Object.assign(this.app.element.dataset, { phase: scene.phase, version: scene.version });
    this.keepingFocus(() => {
      if (this.isCovered) fill(this.board, this.curtain());
      else redraw(this.board, scene.felt, mover);
      this.picking.resume(this.placesHolding(held));
      this.undo.disabled = !scene.can_undo;
      this.coach.turnTo(scene);
      this.showControls();
    });
    fill(this.log, !this.isCovered && scene.log.map((line) => logLine(line, scene.names)));
    this.log.scrollTop = this.log.scrollHeight;
    this.aloud.textContent = this.isCovered ? "" : `${forReadingAloud(scene)} ${scene.ending?.headline ?? ""}`;
    this.clock.wind();
    if (scene.phase === "waiting" && !scene.clock) this.letBotsMove();
  }

  /** The zone and the card of each of these places. */
  cardsAt(keys) {
    const places = placesOf(this.board).filter((place) => keys.includes(place.dataset.key) && place.dataset.card);
    return places.map((place) => [place.closest(".rh-zone").dataset.key, place.dataset.card]);
  }

  placesHolding(cards) {
    const find = ([zone, card]) => this.board.querySelector(`[data-key="${zone}"] [data-card="${card}"]`)?.dataset.key;
    return cards.map(find).filter(Boolean);
  }

  /** Redrawing removes the element that has the focus, which a keyboard player must not lose. */
  keepingFocus(draw) {
    const had = this.app.element.contains(document.activeElement);
    draw();
    if (had && (!this.app.element.contains(document.activeElement) || document.activeElement.disabled)) {
      this.prompt.focus({ preventScroll: true });
    }
  }

  async change(request, fields = {}) {
    if (this.isChanging) return;
    this.isChanging = true;
    if (request !== "next_round") this.coach.forget();
    this.app.element.setAttribute("aria-busy", "true");
    const { key, version } = this.scene;
    const wasFree = this.scene.moves.length > 1;
    try {
      const scene = await this.app.ask(request, { key, version, ...fields });
      this.picking.picks = [];
      this.show(scene);
      this.app.dismiss();
      if (request === "move" && wasFree) this.coach.judge().catch((error) => this.app.complain(error));
    } catch (error) {
      if (error.scene) this.show(error.scene);
      if (!(error.scene && this.scene.clock)) this.app.complain(error); // in a race, the table says it
    }
    this.isChanging = false;
    this.app.element.removeAttribute("aria-busy");
  }

  play(move) {
    this.justMoved = true;
    this.clock.isRunning = true;
    const picked = this.cardsAt(this.picking.picked).map(([, card]) => card).filter(isCardName);
    this.change("move", { action: move.action, then: move.then, picked: picked.join(" ") });
  }

  /** Asks about the scene on show, and drops the answer if that has changed meanwhile. */
  async askAbout(request, least, use, retry) {
    const { scene } = this;
    const isWanted = () => this.scene === scene && this.app.isShown();
    try {
      const asked = this.app.ask(request, { key: scene.key, version: scene.version }, isWanted);
      const [reply] = await Promise.all([asked, pause(least)]);
      if (isWanted()) use(reply);
    } catch (error) {
      if (isWanted() && error.scene) this.show(error.scene);
      else if (isWanted()) this.app.complain(error, retry);
    }
  }

  letBotsMove() {
    const hasNews = this.scene.log.at(-1)?.kind === "news"; // such as who won the trick
    this.askAbout("step", PACES[this.pace] * (hasNews ? 2.5 : 1), (scene) => this.show(scene), () => this.letBotsMove());
  }

  /** The second half of a double click must not begin the next move. */
  click(event) {
    if (event.detail < 2 || !this.justMoved) this.touch(event.target);
  }

  touch(element) {
    if (this.scene.phase !== "yours" || this.isChanging) return;
    const keys = [element.closest(".rh-place"), element.closest(".rh-zone")].map((place) => place?.dataset.key);
    const { offered, picks } = this.picking;
    const key = keys.find((each) => offered.has(each) || picks.includes(each)) ?? keys.find((each) => this.picking.begins(each));
    const move = this.picking.touch(key);
    this.justMoved = false;
    if (move) this.play(move);
    else this.keepingFocus(() => this.showControls());
  }

  cancel() {
    this.picking.picks = [];
    this.keepingFocus(() => this.showControls());
  }

  press(event) {
    const { key, target } = event;
    if (target.matches("input, select, dialog *") || event.ctrlKey || event.metaKey || event.altKey) return;
    if ((key === "Enter" || key === " ") && this.board.contains(target) && target.dataset.key) this.touch(target);
    else if (key in ARROWS && !target.closest(".rh-side")) this.moveFocus(target, ARROWS[key]);
    else if (key === "Escape" && this.scene.phase === "yours") this.cancel();
    else if (key === "u" && this.scene.can_undo) this.change("undo");
    else if (key === "c" && this.scene.phase !== "over") this.coach.toggle();
    else return;
    event.preventDefault();
  }

  moveFocus(from, step) {
    const stops = [...this.app.element.querySelectorAll(".rh-stage :is([role=button], button:not([hidden]))")];
    const place = stops.indexOf(from);
    stops.at(place < 0 ? Math.min(step, 0) : (place + step) % stops.length)?.focus();
  }

  showControls() {
    const { scene, picking } = this;
    const news = !this.isCovered && !scene.round && !scene.ending && latestNews(scene);
    const others = scene.movers.map((seat) => scene.names[seat]).join(" and ");
    const parts = {
      yours: () => [
        h("p.prompt", {}, scene.people.length > 1 && `${scene.names[scene.viewer]}: `, withCards(scene.prompt)),
        moveControls(picking, (move) => this.play(move), () => this.cancel()),
      ],
      waiting: () => [h("p.prompt.thinking", {}, others ? `${others} ${scene.movers.length > 1 ? "are" : "is"} thinking` : "Waiting"), compiling(scene)],
      round: () => h("div.ending", {}, h("div", {}, h("h2", {}, "The round is over"), result(scene.round)), button("Next round", () => this.nextRound(), {}, ".primary")),
      handover: () => [
        h("p.prompt", {}, `${scene.names[scene.movers[0]]} is next.`),
        !this.isCovered && button("Hide my cards", () => this.cover(), {}, ".primary"),
      ],
      over: () => this.ending(),
    };
    fill(this.prompt, this.coach.warning(), news && h("p.news", {}, withCards(news)), parts[scene.phase](), this.clock.control());
    makeTouchable(this.board, [...picking.offered], picking.picked);
    bringIntoView(this.board);
  }

  nextRound() {
    this.justMoved = true;
    this.change("next_round");
  }

  cover() {
    this.isCovered = true;
    this.show(this.scene);
  }

  curtain() {
    const name = this.scene.names[this.scene.movers[0]];
    const reveal = () => {
      this.justMoved = true;
      this.change("hand_over");
    };
    const asking = [h("p", {}, `Pass the screen to ${name}.`), button(`Show ${name}'s cards`, reveal, {}, ".primary")];
    return h("div.board.curtain", {}, this.scene.phase === "handover" ? asking : h("p", {}, "The cards are hidden."));
  }

  ending() {
    const { scene, app } = this;
    const { headline, returns, decisions } = scene.ending;
    const failing = (work) => () => work().catch((error) => app.complain(error));
    const again = async () => app.go(`table/${(await app.ask("again", { key: scene.key })).key}`);
    const results = returns.map((value, seat) => `${scene.names[seat]} ${signed(value)}`).join(" · ");
    return h(
      "div.ending",
      {},
      h("div", {}, h("h2", {}, headline), result(scene.ending), h("p.note", {}, `Returns: ${results}`)),
      h(
        "div.moves",
        {},
        decisions > 0 && button("Review the game", failing(() => this.startReview()), {}, ".primary"),
        button("Play again", failing(again)),
        button("Save the record", failing(() => this.download())),
      ),
    );
  }

  async startReview() {
    const review = (this.review = {});
    await runReview(this.app, this.scene, this, () => this.review === review, () => this.show(this.scene));
  }

  async download() {
    const { text } = await this.app.ask("record", { key: this.scene.key });
    const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
    h("a", { href, download: `${this.scene.key}.json` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  async showRules() {
    try {
      const { rules } = await this.app.ask("game", { name: this.scene.name });
      const close = button("Close", () => dialog.close());
      const dialog = h("dialog.panel", { "aria-label": "Rules", onclose: () => dialog.remove() }, close, drawing(h("div.rules"), rules));
      dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());
      this.app.element.appendChild(dialog).showModal();
    } catch (error) {
      this.app.complain(error);
    }
  }

  paceChoice(scene) {
    this.pace = preference("pace") in PACES ? preference("pace") : "Brisk";
    const isLive = scene.can_race && preference("race") !== "turns";
    const paces = Object.keys(PACES).map((pace) =>
      h("option", { value: pace, selected: !isLive && pace === this.pace }, scene.can_race ? `By turns, ${pace.toLowerCase()}` : `${pace} pace`),
    );
    const onchange = ({ target: { value } }) => {
      if (value) this.pace = preference("pace", value);
      if (!scene.can_race) return;
      preference("race", value ? "turns" : "clock");
      this.change("look");
    };
    return h("select", { "aria-label": "Pace of the bots", onchange }, scene.can_race && h("option", { value: "", selected: isLive }, "Real time"), paces);
  }
}
