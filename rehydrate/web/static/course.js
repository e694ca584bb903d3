// The course of a game as a graph: what the person's position was worth after each of their moves.
import { percent, signed } from "./dom.js";

const [WIDTH, HEIGHT, LEFT, TOP, BOTTOM] = [280, 110, 34, 16, 8];

function svg(name, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  element.append(...children);
  return element;
}

/** `items` are the reviewed moves. Those of the player who made the chosen one are drawn. */
export function courseGraph(items, chosen, choose) {
  const wins = items.some((item) => item.chance != null);
  const [before, after] = wins ? ["best_chance", "chance"] : ["best_value", "value"];
  const own = [...items.entries()].filter(([, item]) => item.player === items[chosen].player && item[after] != null);
  if (!own.length) return null;
  const widest = Math.max(...own.flatMap(([, item]) => [Math.abs(item[before]), Math.abs(item[after])]), 1e-3);
  const [low, high] = wins ? [0, 1] : [-widest, widest];
  const x = (place) => LEFT + 8 + ((WIDTH - LEFT - 16) * place) / own.length;
  const y = (value) => TOP + ((HEIGHT - TOP - BOTTOM) * (high - value)) / (high - low);
  const title = wins ? "Chance of winning, move by move" : "Expected return, move by move";
  const rules = [low, (low + high) / 2, high].flatMap((value) => [
    svg("line", { x1: LEFT, x2: WIDTH, y1: y(value), y2: y(value) }),
    svg("text", { x: LEFT - 3, y: y(value) + 3, "text-anchor": "end" }, wins ? percent(value) : signed(Number(value.toPrecision(2)))),
  ]);
  const points = own.flatMap(([, item], place) => [x(place + 0.4), y(item[before]), x(place + 1), y(item[after])]);
  const dots = own.map(([index, item], place) => {
    const style = `${item.blunder ? "rh-bad" : ""} ${index === chosen ? "rh-chosen" : ""}`;
    const dot = svg("circle", { cx: x(place + 1), cy: y(item[after]), r: item.blunder ? 4 : 2, class: style });
    dot.addEventListener("click", () => choose(index));
    return dot;
  });
  const attributes = { class: "rh-course", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": title };
  return svg("svg", attributes, svg("text", { x: LEFT, y: 9 }, title), ...rules, svg("polyline", { points: points.join(" ") }), ...dots);
}
