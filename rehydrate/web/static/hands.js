// Every hand's mix of moves as a bar, with a legend, to sort and to filter.
import { chip, counted, fill, h, percent, withCards } from "./dom.js";

const worth = ({ moves }) => moves.reduce((sum, move) => sum + move.probability * (move.value ?? 0), 0);
const spelt = (text) => text.toUpperCase().replaceAll("10", "T").replace(/[♠♥♦♣]/g, (suit) => "SHDC"["♠♥♦♣".indexOf(suit)]);

/** Whether the hand has every card or rank that was typed, each as often. */
function holds({ cards, knows }, typed) {
  if (!cards.length) return spelt(knows).includes(spelt(typed));
  const left = cards.map(spelt);
  const wanted = spelt(typed).match(/[2-9TJQKA][SHDC]?|\d[A-Z]?/g) ?? [];
  return wanted.toSorted((a, b) => b.length - a.length).every((part) => {
    const place = left.findIndex((card) => card.startsWith(part));
    return place >= 0 && left.splice(place, 1);
  });
}

export function handBars(node, { hands, kinds, complete }, choose) {
  const isOpinion = (hand) => hand.status === "estimated" && node.status !== "estimated";
  const rows = new Map(hands.map((hand) => [hand, row(hand, kinds, isOpinion(hand), choose)]));
  const orders = new Map([["By cards", () => 0], ...kinds.map((kind) => [`Most often: ${kind}`, (hand) => hand.mix[kind] ?? 0])]);
  if (hands.every(({ moves }) => moves.every((move) => move.value != null))) orders.set("Best first", worth);
  const list = h("div.hands.scroll");
  const arrange = () => {
    const key = orders.get(order.value);
    fill(list, hands.filter((hand) => holds(hand, filter.value)).toSorted((a, b) => key(b) - key(a)).map((hand) => rows.get(hand)));
  };
  const order = h("select", { "aria-label": "Sort the hands", onchange: arrange }, [...orders.keys()].map((name) => h("option", { value: name }, name)));
  const filter = h("input", { type: "search", placeholder: "Holding, as in K K", "aria-label": "Filter the hands", oninput: arrange });
  const total = hands.reduce((sum, hand) => sum + hand.alike, 0);
  const notes = [
    complete ? `${counted(total, "hand")} in all.` : `${counted(total, "hand")} found by sampling; there may be more.`,
    total > hands.length && "× counts those that differ only in names that play no part, and one is shown for them.",
    hands.some((hand) => hand.reach <= 1e-6) && "With a faded hand the strategy does not come this way.",
    hands.some(isOpinion) && "≈ marks an estimate.",
    "Click a hand to spell out its moves.",
  ];
  arrange();
  return [
    h("h2", {}, `Player ${node.actor}'s mix with each hand`),
    h("p.note", {}, notes.filter(Boolean).join(" ")),
    hands.length > 3 && h("div.tools", {}, order, filter),
    h("div.legend", {}, kinds.map((kind, place) => h(`span.key.colour${place}`, {}, withCards(kind)))),
    list,
  ];
}

function row(hand, kinds, isOpinion, choose) {
  const mix = Object.entries(hand.mix).filter(([, share]) => share >= 0.005);
  const said = ([kind, share]) => `${kind}: ${percent(share)}`;
  const shares = mix.map(([kind, share]) =>
    h(`span.share.colour${kinds.indexOf(kind)}`, { title: said([kind, share]), style: `flex-grow:${100 * share}` }, h("span", {}, percent(share))),
  );
  const cards = hand.cards.length ? hand.cards.map(chip) : hand.knows || "This position";
  const holding = h("span.holding", {}, cards, hand.alike > 1 && h("small", {}, `×${hand.alike}`), isOpinion && " ≈");
  const attributes = { type: "button", "data-knows": hand.knows, "aria-description": mix.map(said).join(", "), onclick: () => choose(hand) };
  return h(`button.hand${hand.reach > 1e-6 ? "" : ".unreached"}`, attributes, holding, h("span.mix", {}, shares));
}
