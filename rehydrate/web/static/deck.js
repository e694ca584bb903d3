// Picking cards from a deck on the screen, and the score of a match.
import { chip, fill, h, withCardsSpoken } from "./dom.js";

/** `onPick` is given the cards so far. A card is put back by a click past its last copy. */
export function deckPicker(deck, onPick, mayFollow = () => true) {
  const element = h("div.deck", { role: "group", "aria-label": "The deck" });
  let picked = [];

  function cardButton({ name, copies }) {
    const taken = picked.filter((each) => each === name).length;
    const pick = () => {
      picked = taken < copies && mayFollow(picked, name) ? [...picked, name] : picked.filter((each) => each !== name);
      draw();
      element.querySelector(`[data-name="${name}"]`).focus({ preventScroll: true });
      onPick(picked);
    };
    const attributes = { "aria-label": withCardsSpoken(name), "aria-pressed": String(taken > 0), "data-name": name };
    // Not `button`, which ignores a second quick click: here that takes a second copy.
    return h("button.button", { type: "button", onclick: pick, disabled: !taken && !mayFollow(picked, name), ...attributes }, chip(name));
  }

  const draw = () => fill(element, deck.map((row) => h("div", {}, row.map(cardButton))));
  return draw();
}

export function scoreFields(names, scores, onChange) {
  const onchange = () => onChange(inputs.every((input) => !Number(input.value)) ? [] : inputs.map((input) => Number(input.value)));
  const inputs = names.map((name, seat) => h("input", { type: "number", value: scores[seat] ?? 0, "aria-label": `Score of ${name}`, onchange }));
  return h("div.scores", {}, "Score", inputs.map((input, seat) => h("label", {}, h("span.note", {}, `${names[seat]} `), input)));
}
