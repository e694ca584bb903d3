// The drawn table: lighting up its places, and sliding cards to their new ones.
import { drawing } from "./dom.js";

export const placesOf = (board) => [...board.querySelectorAll("[data-key]")];

/** Give the class to these places, and take it from all others. */
export function light(board, style, keys) {
  for (const place of placesOf(board)) place.classList.toggle(`rh-${style}`, keys.includes(place.dataset.key));
}

export const firstPlaces = (steps) => steps.map((places) => places[0]);

export function makeTouchable(board, offered, picked) {
  light(board, "offered", offered);
  light(board, "picked", picked);
  for (const place of placesOf(board)) {
    const { key } = place.dataset;
    place.dataset.role ??= place.getAttribute("role");
    if (offered.includes(key) || picked.includes(key)) {
      place.setAttribute("role", "button");
      place.setAttribute("aria-pressed", picked.includes(key));
      place.tabIndex = 0;
    } else {
      place.setAttribute("role", place.dataset.role);
      place.removeAttribute("aria-pressed");
      place.removeAttribute("tabindex");
    }
  }
}

const CARD_WIDTHS = [104, 94, 86, 78, 72, 66, 60, 55, 50, 46, 42, 38];
const [BAR_HEIGHT, CONTROLS_HEIGHT] = [66, 148];

/** The largest cards with which the table fits the screen. They never grow back, which would jar. */
export function fit(board) {
  const app = board.closest(".rh-app");
  if (!app) return;
  const side = app.querySelector(".rh-side");
  const isBeside = getComputedStyle(side).position === "sticky";
  const room = (isBeside ? side.offsetHeight : innerHeight - BAR_HEIGHT) - CONTROLS_HEIGHT;
  const last = parseInt(board.style.getPropertyValue("--fitted")) || Infinity;
  for (const width of CARD_WIDTHS.filter((width) => width <= last)) {
    board.style.setProperty("--fitted", `${width}px`);
    board.style.flex = "none";
    const fits = board.scrollHeight <= room;
    board.style.flex = "";
    if (fits) return;
  }
}

/** Where the table is too tall for a phone, it scrolls to the cards that are asked for. */
export function bringIntoView(board) {
  const wanted = [...board.querySelectorAll(".rh-offered")].map((place) => place.getBoundingClientRect());
  const frame = board.getBoundingClientRect();
  if (!wanted.length) return;
  const [top, bottom] = [Math.min(...wanted.map((box) => box.top)), Math.max(...wanted.map((box) => box.bottom))];
  board.scrollTop += Math.min(Math.max(bottom + 26 - frame.bottom, 0), top - 6 - frame.top);
}

/** A card that was not on show before comes from the seat of whoever moved. */
export function redraw(board, markup, mover) {
  const cards = () => [...board.querySelectorAll("[data-card]")];
  const spot = (element) => {
    const [own, whole] = [element.getBoundingClientRect(), board.getBoundingClientRect()];
    return { x: own.x - whole.x, y: own.y - whole.y };
  };
  const before = Map.groupBy(cards(), (card) => card.dataset.card);
  const spots = new Map([...before].map(([name, same]) => [name, same.map(spot)]));
  const seat = board.querySelector(`[data-seat="${mover}"] .rh-zones`);
  const source = seat && spot(seat);
  fit(drawing(board, markup));
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  for (const [card, to] of cards().map((card) => [card, spot(card)])) {
    const from = spots.get(card.dataset.card)?.shift() ?? (card.matches(".rh-marked") && source);
    if (from && Math.hypot(from.x - to.x, from.y - to.y) > 2) {
      const translate = [`${from.x - to.x}px ${from.y - to.y}px`, "0 0"];
      card.animate({ translate }, { duration: 320, easing: "cubic-bezier(.2,.8,.2,1)" });
    }
  }
}
