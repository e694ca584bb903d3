// What stands under the table: the prompt and the buttons for moves.
import { button, fill, h, withCards } from "./dom.js";

const VERY_FEW_MOVES = 3; // so few that those made with cards have buttons too
const FEW_MOVES = 8;
const MANY_MOVES = 24;

function moveButton(move, play, style) {
  return button(withCards(move.words), () => play(move), { "data-action": move.action }, `.move${style}`);
}

/** Many moves get a box to search them. */
function moveButtons(moves, play, style) {
  const buttons = moves.map((move) => moveButton(move, play, moves.length > FEW_MOVES ? "" : style));
  const list = h("div.moves", {}, buttons);
  if (moves.length <= MANY_MOVES) return list;
  const search = h("input.search", {
    type: "search",
    placeholder: `Search ${moves.length} moves`,
    "aria-label": "Search the moves",
    oninput() {
      const words = search.value.toLowerCase().split(/\s+/);
      buttons.forEach((each, index) => {
        const text = `${moves[index].label} ${each.textContent}`.toLowerCase();
        each.hidden = !words.every((word) => text.includes(word));
      });
    },
  });
  return [search, list];
}

export function moveControls(picking, play, cancel) {
  const { moves, picks, candidates, complete, offered } = picking;
  const hasPicked = picks.length > 0;
  const hasButton = (move) => !move.steps.length || (moves.length <= VERY_FEW_MOVES && move.label.length > 2);
  const narrowed = candidates.length > FEW_MOVES ? complete : candidates;
  const shown = hasPicked ? narrowed : moves.filter(hasButton);
  const isWayOn = hasPicked ? complete.length > 0 : !offered.size; // gold must not draw the eye to a fold
  const everyMove = h("details.every-move", {}, h("summary", {}, `List all ${moves.length} moves`));
  everyMove.addEventListener("toggle", () => {
    fill(everyMove, everyMove.firstChild, everyMove.open && moveButtons(moves, play, ""));
    everyMove.firstChild.focus();
  });
  const how = picking.picked.length ? "Now pick a highlighted place" : "Pick a highlighted card";
  return [
    shown.length > 0 && moveButtons(shown, play, isWayOn ? ".primary" : ""),
    h(
      "div.how",
      {},
      offered.size > 0 && h("span", {}, `${how}${shown.length ? ", or a button" : ""}.`),
      hasPicked ? button("Cancel", cancel, {}, ".quiet") : shown.length < moves.length && moves.length > 1 && everyMove,
    ),
  ];
}
