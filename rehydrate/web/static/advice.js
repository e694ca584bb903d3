// The coach's table of moves: how often each is played, and what it is worth.
import { capitalized, h, percent, rounded, signed, withCards } from "./dom.js";

const STATUS_MEANINGS = {
  exact: "Proved by a complete search.",
  bounded: "From a strategy whose exploitability is proved.",
  estimated: "From sampling or a rule of thumb, and not proved.",
};

export function statusBadge(status) {
  const style = status === "estimated" ? "span.badge" : "span.badge.proved";
  return h(style, { title: STATUS_MEANINGS[status] }, capitalized(status));
}

const areChances = (moves) => moves.some((move) => move.chance != null);

/** Of a move that has been judged. */
export function costInWords({ cost, best_words: best, chance, best_chance: was, status }) {
  const about = status === "estimated" ? "about " : "";
  if (cost === 0) return `It cost ${about}nothing.`;
  const isFelt = chance != null && percent(was) !== percent(chance);
  const loss = isFelt ? `It cut the chance of winning from ${about}${percent(was)} to ${percent(chance)}.` : cost != null && `It cost ${about}${rounded(cost)}.`;
  return [loss || "Its cost is not known.", " The coach prefers ", withCards(best), "."];
}

export function adviceKey({ moves, status }) {
  const unknown = moves.some((move) => move.value == null) && " A ? marks a move that there was no time to value.";
  const worth = areChances(moves) ? "Wins is your chance of winning after it, with a draw as a share." : "Value is the return that you can expect after it.";
  const columns = `Played is how often the best bot makes a move. ${worth}`;
  return h("p.note", {}, `${columns} ${capitalized(status)}: ${STATUS_MEANINGS[status].toLowerCase()}`, unknown);
}

export function bestFirst(moves) {
  const share = (move) => Math.round(1000 * move.probability);
  return moves.toSorted((a, b) => share(b) - share(a) || (b.value ?? -1e9) - (a.value ?? -1e9));
}

/** `choose` and `point` are told of a move that is clicked, and of one under the pointer. */
export function adviceList({ moves }, { choose, point, chosen } = {}) {
  const wins = areChances(moves);
  const chanceOf = (move) => (move.chance == null ? "?" : `${(100 * move.chance).toFixed(1)}%`.replace(".0%", "%"));
  const rows = bestFirst(moves).map((move) => {
    const sign = Math.sign(Number(move.value?.toFixed(3) ?? 0));
    const row = h(
      `${choose ? "button" : "div"}.advice${move.action === chosen ? ".chosen" : ""}`,
      { type: choose && "button", style: `--share:${100 * move.probability}%` },
      h("span", {}, withCards(move.words)),
      h("span.often", {}, h("span.unseen", {}, ", played "), percent(move.probability)),
      h(`span.worth${[".bad", "", ".good"][sign + 1]}`, {}, h("span.unseen", {}, wins ? ", wins " : ", value "), wins ? chanceOf(move) : signed(move.value)),
    );
    if (choose) row.addEventListener("click", (event) => event.detail > 1 || choose(move));
    for (const name of point ? ["mouseenter", "focus"] : []) row.addEventListener(name, () => point(move));
    for (const name of point ? ["mouseleave", "blur"] : []) row.addEventListener(name, () => point(null));
    return row;
  });
  const titles = ["Move", "Played", wins ? "Wins" : "Value"].map((title) => h("span", {}, title));
  return [h("div.advice.titles", { "aria-hidden": "true" }, titles), h("div.scroll", { tabindex: choose ? null : 0 }, rows)];
}
