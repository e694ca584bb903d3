// Building the page. Strings always become text; only `drawing` takes markup, the server's own.

const CARD_NAME = /\b([2-9TJQKA][SHDC]|[RB]J)\b(?![^\u2068]*\u2069)/; // not within a person's name
const SUIT_SIGNS = { S: "♠", H: "♥", D: "♦", C: "♣" };

/** `h("button.big", {onclick}, "Play")` is a button of the class rh-big. */
export function h(selector, attributes, ...children) {
  const [name, ...classes] = selector.split(".");
  const element = document.createElement(name);
  element.classList.add(...classes.map((word) => `rh-${word}`));
  for (const [key, value] of Object.entries(attributes ?? {})) {
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else if (value != null && value !== false) element.setAttribute(key, value === true ? "" : value);
  }
  return fill(element, ...children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

export function button(text, onclick, attributes = {}, style = "") {
  const once = (event) => event.detail > 1 || onclick(event);
  return h(`button.button${style}`, { type: "button", onclick: once, ...attributes }, text);
}

export function drawing(element, markup) {
  element.innerHTML = markup;
  return element;
}

export const routeOf = (...parts) => parts.map(encodeURIComponent).join("/");

/** Also for a card that is only a rank, or of a game's own design. */
export const chip = (name) => (isCardName(name) ? withCards(name) : h("span.chip", {}, name));

export const isCardName = (text) => CARD_NAME.test(text);

export function withCards(text) {
  return text.split(CARD_NAME).map((part, index) => {
    if (index % 2 === 0) return part;
    const name = part[1] === "J" ? "Joker" : part[0].replace("T", "10") + SUIT_SIGNS[part[1]];
    return h(/[HD]$|RJ/.test(part) ? "span.chip.red" : "span.chip", {}, name);
  });
}

/** Screen readers spell out "2H". */
export function withCardsSpoken(text) {
  const ranks = { T: "10", J: "jack", Q: "queen", K: "king", A: "ace" };
  const suits = { S: "spades", H: "hearts", D: "diamonds", C: "clubs" };
  const spoken = ([rank, suit]) => (suit === "J" ? "joker" : `${ranks[rank] ?? rank} of ${suits[suit]}`);
  return text.split(CARD_NAME).map((part, index) => (index % 2 ? spoken(part) : part)).join("");
}

export const capitalized = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const rounded = (value) => String(Number(value.toFixed(Math.abs(value) < 10 ? 3 : 1)));
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

export function signed(value) {
  if (value == null) return "?";
  const text = rounded(value);
  return Number(text) > 0 ? `+${text}` : text.replace("-", "−");
}

export const percent = (share) => `${Number((100 * share).toFixed(share < 0.1 || share > 0.99 ? 1 : 0))}%`;

const chosen = new Map();

/** A preference, kept by the browser if it allows that. */
export function preference(name, value) {
  if (value !== undefined) chosen.set(name, value);
  try {
    if (value !== undefined) localStorage.setItem(`rehydrate ${name}`, value);
    return localStorage.getItem(`rehydrate ${name}`);
  } catch {
    return chosen.get(name);
  }
}
