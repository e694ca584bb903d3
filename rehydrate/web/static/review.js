// The review of a finished game: what each move cost, and the table as it then stood.
import { adviceList, costInWords, statusBadge } from "./advice.js";
import { firstPlaces, fit, light } from "./board.js";
import { courseGraph } from "./course.js";
import { button, counted, drawing, fill, h, rounded, routeOf, withCards } from "./dom.js";

/** Takes over the table's `board`, `prompt` and `panel` for as long as `isWanted()`. */
export async function runReview(app, scene, { board, prompt, panel }, isWanted, close) {
  const [items, total] = [[], scene.ending.decisions];
  const [summary, graph, list, detail] = [h("p.note", { role: "status" }), h("div"), h("div.scroll"), h("div.column")];
  let hasChosen = false;
  fill(panel, h("h2", {}, "Review", button("Close", close, {}, ".quiet")), summary, graph, list, detail);

  function show(index) {
    const item = items[index];
    [...list.children].forEach((row, place) => row.classList.toggle("rh-chosen", place === index));
    fill(graph, courseGraph(items, index, choose));
    fit(drawing(board, item.felt));
    light(board, "picked", firstPlaces(item.steps));
    const played = [`Move ${index + 1}, ${scene.names[item.player]}: `, withCards(item.words), item.blunder ? ", a blunder. " : ". "];
    const { explore, ask } = item;
    const route = explore ? routeOf("explore", explore.id, explore.path.join(".") || "start") : ask && routeOf("advise", ask.game, ask.story);
    const link = route && app.link("a.button.quiet", route, explore ? "Explore this position" : "Study this position");
    fill(prompt, h("p.prompt", {}, played, costInWords(item)), link);
    const title = h("h2", {}, `Move ${index + 1}`, statusBadge(item.status));
    fill(detail, title, adviceList(item.advice, { chosen: item.action }));
  }

  function choose(index) {
    hasChosen = true;
    show(index);
  }

  function row(item, index) {
    const who = scene.people.length > 1 && `${scene.names[item.player]}: `;
    const mark = item.status === "estimated" ? "≈ " : "";
    const loss = () => (item.chance == null ? rounded(item.cost) : `${(100 * (item.best_chance - item.chance)).toFixed(1)}%`);
    const cost = item.cost === 0 ? `${mark}no cost` : item.cost == null ? "?" : `${mark}−${loss()}`;
    return h(
      "button.judged",
      { type: "button", onclick: () => choose(index) },
      h("span.often", {}, String(index + 1)),
      h("span", {}, who, withCards(item.words), item.blunder && h("b.bad", {}, " blunder")),
      h(item.cost === 0 ? "span.worth.good" : "span.worth.bad", {}, cost),
    );
  }

  while (items.length < total) {
    fill(summary, `Reviewing move ${items.length + 1} of ${total}…`, h("progress", { max: total, value: items.length }));
    const item = await app.ask("review", { key: scene.key, index: items.length }, isWanted);
    if (!isWanted() || !app.isShown()) return;
    if (item.cost && item.cost < 0.001) item.cost = 0;
    list.append(row(item, items.push(item) - 1));
  }
  const free = items.filter((item) => item.cost === 0).length;
  const doubt = items.some((item) => item.status === "estimated") && " Costs marked ≈ are estimates.";
  const unknown = items.some((item) => item.cost == null) && " A ? marks a cost that is not known.";
  fill(summary, `${free} of ${counted(total, "move")} cost nothing.`, doubt, unknown);
  const costs = items.map((item) => item.cost ?? 0);
  if (!hasChosen) show(costs.indexOf(Math.max(...costs)));
}
