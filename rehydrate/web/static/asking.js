// Advice at a real table: one question at a time. The story so far is in the address.
import { adviceKey, adviceList, statusBadge } from "./advice.js";
import { deckPicker, scoreFields } from "./deck.js";
import { button, chip, drawing, fill, h, preference, routeOf, withCards } from "./dom.js";
import { logLine } from "./log.js";

const FEW_OPTIONS = 12;
const PLACES = ["first", "second", "third", "fourth"];

export async function adviceScreen(app, game, text = "") {
  let [shown, isAsking] = [null, false];

  /** A story that is refused leaves the page as it was. */
  async function tell(story) {
    if (isAsking) return;
    isAsking = true;
    try {
      show(await app.ask("story", { game, story }));
      app.go(routeOf("advise", game, shown.story));
    } catch (error) {
      show(shown, error.message);
    }
    isAsking = false;
  }

  const answer = (more) => tell(shown.story + more);

  function show(reply, mistake) {
    shown = reply;
    const { title, variant, before, felt, log, names, question } = reply;
    if (before != null) {
      preference("story", routeOf("advise", game, reply.story));
      preference("story title", title);
    }
    const lines = h("ol.scroll.log", { tabindex: 0 }, log.map((line) => logLine(line, names)));
    const news = log.slice(log.findLastIndex((line) => line.kind === "move") + 1).filter((line) => line.kind === "news");
    const panel = h(
      "section.panel.coach",
      {},
      before == null && seating(reply, tell),
      news.length > 0 && h("p.news", {}, withCards(news.map((line) => line.text).join(" "))),
      mistake && h("p.mistake", { role: "alert" }, withCards(mistake)),
      question ? [reply.is_own_turn ? advised(reply) : asked(reply, answer), typing(answer)] : h("h2", {}, "The game is over."),
    );
    const undo = button("Undo", () => tell(before), { disabled: before == null });
    const table = felt && h("div.column", {}, drawing(h("div.table"), felt), h("section.panel.story", {}, h("h2", {}, "Log"), lines));
    const anew = button("Start again", () => tell(`seat ${reply.seat}`));
    fill(app.element, app.bar(`${title}: what now?`, variant, anew, undo), h("div.explorer.asking", {}, panel, table));
    lines.scrollTop = lines.scrollHeight;
    app.element.dataset.story = reply.story;
  }

  function advised(reply) {
    const place = h("div.column", {}, h("h2", {}, "Your turn"), h("p.note.thinking", {}, "Thinking"));
    const choose = ({ action }) => answer(reply.question.options.find((option) => option.action === action).label);
    const use = (advice) => {
      const how = h("p.note", {}, withCards(reply.prompt), " Click the move that you make.");
      if (advice) fill(place, h("h2", {}, "Your turn", statusBadge(advice.status)), how, adviceList(advice, { choose }), adviceKey(advice));
    };
    app.ask("advice", { game, story: reply.story }, () => shown === reply).then(use, (error) => app.complain(error));
    return place;
  }

  show(await app.ask("story", { game, story: text }));
  app.onRoute = (story = "") => story === shown.story || app.ask("story", { game, story }).then(show, (error) => app.complain(error));
}

/** The seat and the score can be changed until the first answer. */
function seating({ names, seat, scores, takes_score: takesScore }, tell) {
  const change = (own, points) => tell(`seat ${own}\n${points.length ? `score ${points.join("-")}` : ""}`);
  const places = names.map((_, place) => h("option", { value: place, selected: place === seat }, `You play ${PLACES[place] ?? `${place + 1}th`}`));
  const inTurn = [...names.slice(seat), ...names.slice(0, seat)];
  const choice = h("select", { "aria-label": "Your seat", onchange: ({ target }) => change(target.value, scores) }, places);
  return h("div.tools", {}, choice, takesScore && scoreFields(inTurn, scores, (points) => change(seat, points)));
}

function asked({ question: { text, size, options }, deck }, answer) {
  const [title, below] = [h("h2", {}, text), h("div.moves")];
  const buttons = (some) => some.map(({ words, label }) => button(withCards(words), () => answer(label), {}, ".move"));
  if (size) {
    const note = (picked) => fill(below, h("span.note", {}, `${picked.length} of ${size}`), picked.map(chip));
    return [title, note([]), deckPicker(deck, (picked) => note(picked) && picked.length === size && answer(picked.join(" ")))];
  }
  if (options.length <= FEW_OPTIONS || !options.some((option) => option.cards.length)) return [title, fill(below, buttons(options))];
  const holding = (picked) => options.filter(({ cards }) => picked.every((name) => cards.includes(name)));
  const narrow = (picked) => {
    const fitting = holding(picked);
    if (picked.length && fitting.length === 1 && fitting[0].cards.length === picked.length) answer(fitting[0].label);
    else fill(below, buttons(fitting.filter(({ cards }) => cards.length === picked.length)));
  };
  narrow([]);
  const mayFollow = (picked, name) => !picked.includes(name) && holding([...picked, name]).length > 0;
  return [title, below, h("p.note", {}, "Pick the card that was played."), deckPicker(deck, narrow, mayFollow)];
}

function typing(answer) {
  const input = h("input", { placeholder: "Or type it", "aria-label": "Type the answer", autocapitalize: "none", spellcheck: "false" });
  const onsubmit = (event) => {
    event.preventDefault();
    answer(input.value);
  };
  return h("form", { onsubmit }, input, h("button.button", { type: "submit" }, "Add"));
}
