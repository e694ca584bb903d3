// Walking a strategy table. The address names the table, the line of play and the score.
import { adviceKey, adviceList, statusBadge } from "./advice.js";
import { deckPicker, scoreFields } from "./deck.js";
import { button, chip, drawing, fill, h, percent, routeOf, signed, withCards } from "./dom.js";
import { handBars } from "./hands.js";

const CHANCE = -1;
const numbers = (text) => (text && text !== "start" ? text.split(".").map(Number) : []);

export async function explorerScreen(app, name, ...address) {
  const table = /^\d+$/.test(name) ? { table: Number(name) } : { id: name };
  const [bar, crumbs, board] = [h("div"), h("nav.crumbs", { "aria-label": "Line of play" }), h("div.table")];
  const [choices, range] = [h("section.panel.coach"), h("section.panel.range")];
  let [latest, score, listed] = [null, [], []];
  const routeTo = (id, path, points = score) => routeOf("explore", id, path?.join(".") || (path ? "start" : ""), points.join(".")).replace(/\/+$/, "");

  /** Shows the position in the address. With no line there, it deals one and puts that in. */
  async function visit(line, points) {
    const turn = (latest = {});
    const isWanted = () => latest === turn && app.isShown();
    score = numbers(points);
    app.element.setAttribute("aria-busy", "true");
    try {
      const node = await app.ask(line ? "position" : "first_choice", { ...table, score, path: numbers(line) }, isWanted);
      if (node && isWanted() && !line) return app.replace(routeTo(node.id, node.path));
      if (node && isWanted()) await show(node, isWanted);
    } catch (error) {
      if (!bar.isConnected) throw error;
      app.complain(error);
    }
    if (isWanted()) app.element.removeAttribute("aria-busy");
  }

  async function show(node, isWanted) {
    const go = (path) => app.go(routeTo(node.id, path));
    const asking = (request, fields, use) => () =>
      app.ask(request, { ...table, score, path: node.path, ...fields }).then((reply) => reply && use(reply), (error) => app.complain(error));
    const goBy = (request, fields) => asking(request, fields, ({ path }) => go(path));
    const play = node.playable && node.advice && button("Play from here", asking("play_from", {}, ({ key }) => app.go(`table/${key}`)));
    const gap = node.exploitability ? `, exploitability ${node.exploitability.toPrecision(2)}` : "";
    const facts = [node.variant, `value ${signed(node.value)} for player 0, ${node.status}${gap}`].filter(Boolean).join(" · ");
    const names = Array.from({ length: node.seats }, (_, seat) => `Player ${seat}`);
    app.dismiss();
    fill(bar, app.bar(`${node.title}: strategy`, facts, button("Start again", () => go()), play));
    fill(crumbs, lineOfPlay(node, (depth) => go(node.path.slice(0, depth))));
    crumbs.append(node.takes_score ? scoreFields(names, score, (points) => app.go(routeTo(node.id, firstChoice(node), points))) : "");
    drawing(board, node.felt);
    fill(choices, choicesAt(node, ({ action }) => go([...node.path, action]), goBy("deal")), handPicker(node, (hand) => goBy("position", { hand })()));
    if (!bar.isConnected) fill(app.element, bar, crumbs, h("div.explorer", {}, h("div.column", {}, board, choices), range));
    range.hidden = !node.advice;
    if (!node.advice) return;
    if (!listed.includes(routeTo(node.id, node.path))) {
      listed = [];
      fill(range, h("p.note.thinking", {}, "Looking up each hand"));
      const found = await app.ask("hands", { ...table, score, path: node.path, grouped: true }, isWanted);
      if (!found || !isWanted()) return;
      listed = found.hands.map((hand) => routeTo(node.id, hand.path));
      fill(range, handBars(node, found, (hand) => go(hand.path)));
    }
    for (const row of range.querySelectorAll(".rh-hand")) row.classList.toggle("rh-chosen", row.dataset.knows === node.knows);
  }

  app.onRoute = (line, points) => visit(line, points).catch((error) => app.complain(error));
  await visit(...address);
}

/** The deal alone: later moves may not be legal at another score. */
function firstChoice({ line, path }) {
  const depth = line.findIndex(({ player }) => player !== CHANCE);
  return depth < 0 ? path : path.slice(0, depth);
}

function handPicker({ hand_size: size, deck }, choose) {
  if (!size) return null;
  const [details, so] = [h("details", {}, h("summary", {}, "Pick a hand")), h("p")];
  const pick = (picked) => fill(so, `${picked.length} of ${size} `, picked.map(chip)) && picked.length === size && choose(picked.join(" "));
  details.addEventListener("toggle", () => fill(details, details.firstChild, details.open && [fill(so, `The ${size} cards, as they were dealt.`), deckPicker(deck, pick)]));
  return details;
}

/** Each step leads back to the point before it. A run of chance's steps is one. */
function lineOfPlay({ line }, back) {
  const steps = line.flatMap(({ player, words }, depth) => {
    if (player !== CHANCE) return [[depth, [h(`b.speaker.colour${player % 8}`, {}, `P${player}`), " ", withCards(words)]]];
    if (line[depth - 1]?.player === CHANCE) return [];
    return [[depth, line[depth + 1]?.player === CHANCE ? "the deal" : withCards(words)]];
  });
  const buttons = steps.map(([depth, text]) => button(text, () => back(depth), { title: "Go back to before this" }));
  return [h("span.note", {}, steps.length ? "Go back to:" : "The start of the game."), buttons];
}

function choicesAt(node, follow, deal) {
  if (node.advice) {
    const title = h("h2", {}, h("span", {}, `Player ${node.actor} to move`, node.cards.length > 0 && [", with ", node.cards.map((card) => [chip(card), " "])]), statusBadge(node.advice.status));
    return [title, adviceList(node.advice, { choose: follow }), adviceKey(node.advice)];
  }
  if (node.returns) {
    const results = node.returns.map((value, seat) => `Player ${seat} ${signed(value)}`).join(" · ");
    return [h("h2", {}, "The end"), h("p", {}, results)];
  }
  const outcomes = node.outcomes.map((outcome) =>
    button([withCards(outcome.words), h("span.often", {}, ` ${percent(outcome.probability)}`)], () => follow(outcome)),
  );
  return [h("h2", {}, "Chance", button("Deal at random", deal, {}, ".primary")), h("div.moves", {}, outcomes)];
}
