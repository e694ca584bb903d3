// Walking a strategy table: the line so far, the position, and each hand's mix of moves as bars.
import { adviceList, statusBadge } from "./advice.js";
import { button, counted, drawing, fill, h, percent, signed, withCards } from "./dom.js";

const CHANCE = -1;

export async function explorerScreen(app, index) {
  const table = Number(index);
  const [crumbs, board] = [h("nav.crumbs", { "aria-label": "Line of play" }), h("div.table")];
  const [choices, range] = [h("section.panel.coach"), h("section.panel.range")];
  let latest = null;

  async function walk(request, path, keepsHands = false) {
    const turn = (latest = {});
    const isWanted = () => latest === turn;
    app.element.setAttribute("aria-busy", "true");
    try {
      const node = await app.ask(request, { table, path }, isWanted);
      if (node && isWanted()) await show(node, isWanted, keepsHands);
    } catch (error) {
      app.complain(error);
    }
    if (isWanted()) app.element.removeAttribute("aria-busy");
  }

  async function show(node, isWanted, keepsHands) {
    const follow = ({ action }) => walk("position", [...node.path, action]);
    fill(crumbs, lineOfPlay(node, (depth) => walk("position", node.path.slice(0, depth))));
    drawing(board, node.felt);
    fill(choices, choicesAt(node, follow, () => walk("deal", node.path)));
    range.hidden = !node.advice;
    if (!node.advice) return;
    if (!keepsHands) {
      fill(range, h("p.note.thinking", {}, "Looking up each hand"));
      const found = await app.ask("hands", { table, path: node.path }, isWanted);
      if (!found || !isWanted()) return;
      fill(range, handBars(node, found, walk));
    }
    for (const row of range.querySelectorAll(".rh-hand")) row.classList.toggle("rh-chosen", row.title === node.knows);
  }

  const first = await app.ask("first_choice", { table });
  if (!first) return;
  const gap = first.exploitability ? `, exploitability ${first.exploitability.toPrecision(2)}` : "";
  const play = () =>
    app.ask("start", { game: first.game }).then((scene) => app.go(`table/${scene.key}`), app.complain);
  const game = first.game.replace(/\bdeal=[^,)]+/, "one deal");
  fill(
    app.element,
    app.bar(
      `${first.title}: strategy`,
      `${game} · value ${signed(first.value)} for player 0, ${first.status}${gap}`,
      button("Start again", () => walk("first_choice")),
      first.playable && button("Play against it", play),
    ),
    crumbs,
    h("div.explorer", {}, h("div.column", {}, board, choices), range),
  );
  await show(first, () => latest === null, false);
}

/** Each step leads back to the point before it. A run of chance's steps is one. */
function lineOfPlay({ line }, back) {
  const steps = line.flatMap(({ player, label }, depth) => {
    if (player !== CHANCE) return [[depth, [h(`b.speaker.colour${player % 8}`, {}, `P${player}`), " ", withCards(label)]]];
    if (line[depth - 1]?.player === CHANCE) return [];
    return [[depth, line[depth + 1]?.player === CHANCE ? "the deal" : withCards(label)]];
  });
  const buttons = steps.map(([depth, text]) => button(text, () => back(depth), { title: "Go back to before this" }));
  return [h("span.note", {}, steps.length ? "Go back to:" : "The start of the game."), buttons];
}

function choicesAt(node, follow, deal) {
  if (node.advice) {
    const title = h("h2", {}, `Player ${node.actor} to move`, statusBadge(node.advice.status));
    return [title, adviceList(node.advice, { choose: follow })];
  }
  if (node.returns) {
    const results = node.returns.map((value, seat) => `Player ${seat} ${signed(value)}`).join(" · ");
    return [h("h2", {}, "The end"), h("p", {}, results)];
  }
  const outcomes = node.outcomes.map((outcome) =>
    button([withCards(outcome.label), h("span.often", {}, ` ${percent(outcome.probability)}`)], () => follow(outcome)),
  );
  return [h("h2", {}, "Chance", button("Deal at random", deal, {}, ".primary")), h("div.moves", {}, outcomes)];
}

function handBars(node, { hands, complete }, walk) {
  const played = (hand) => hand.moves.filter((move) => move.probability >= 0.005);
  const labels = [...new Set(hands.flatMap(played).map((move) => move.label))];
  const rows = hands.map((hand) => {
    const shares = played(hand).map((move) => {
      const text = `${move.label}: ${percent(move.probability)}`;
      const style = `flex-grow:${100 * move.probability}`;
      const onclick = () => walk("position", [...hand.path, move.action]);
      const colour = labels.indexOf(move.label) % 8;
      return h(`button.share.colour${colour}`, { type: "button", title: text, style, onclick }, withCards(text));
    });
    const isOpinion = hand.status === "estimated" && node.status !== "estimated";
    const onclick = () => walk("position", hand.path, true);
    const cards = hand.cards.map((name) => (/[SHDC]$/.test(name) ? withCards(name) : h("span.chip", {}, name)));
    const holding = h("button.holding", { type: "button", onclick }, cards.length ? cards : hand.knows || "This position", isOpinion && " ≈");
    return h(hand.reach > 1e-6 ? "div.hand" : "div.hand.unreached", { title: hand.knows }, holding, h("span.mix", {}, shares));
  });
  const notes = [
    complete ? `${counted(hands.length, "case")} in all.` : `${counted(hands.length, "case")} found by sampling; there may be more.`,
    hands.some((hand) => hand.reach <= 1e-6) && "With a faded hand the strategy does not come this way.",
    rows.some((row) => row.textContent.includes("≈")) && "≈ marks an estimate, which is not in the table.",
    "Click a bar to follow that move.",
  ];
  const title = h("h2", {}, `Player ${node.actor}'s mix with each hand`);
  return [title, h("p.note", {}, notes.filter(Boolean).join(" ")), h("div.hands.scroll", {}, rows)];
}
