// One game's rules, beside a form for its seats and parameters.
import { button, capitalized, drawing, fill, h, routeOf } from "./dom.js";
import { seatsInWords, standingBadge } from "./lobby.js";

export async function setupScreen(app, name) {
  const game = await app.ask("game", { name });
  const inputs = new Map(game.parameters.map((field) => [field, parameterInput(field)]));
  const players = [...inputs].find(([field]) => field.name === "players")?.[1];
  const level = choice(game.levels, "best");
  const seed = h("input", { type: "number", min: 0, max: Number.MAX_SAFE_INTEGER, placeholder: "fresh" });
  const [seats, seatList] = [[], h("div.seats")];
  const deal = h("button.button.primary.wide", { type: "submit" }, "Deal");
  const mistake = h("p.mistake", { role: "alert" });

  const fields = () => [...app.element.querySelectorAll("form :is(input, select)")];
  const remember = () => setTimeout(() => app.memory.set(name, fields().map((field) => [field.value, field.checked])));

  function showSeats() {
    const count = Number(players?.value ?? game.seats);
    while (seats.length < count) seats.push(seatRow(seats.length));
    fill(seatList, seats.slice(0, count).map((seat) => seat.element));
  }

  function preset(values) {
    for (const [field, input] of inputs) {
      input[input.type === "checkbox" ? "checked" : "value"] = values[field.name] ?? field.default;
    }
    showSeats();
  }

  function askAbout() {
    const changed = [...inputs].map(([field, input]) => [field, String(input.type === "checkbox" ? input.checked : input.value)]);
    const listed = changed.filter(([field, value]) => value !== String(field.default)).map(([field, value]) => `${field.name}=${value}`);
    app.go(routeOf("advise", `${name}(${listed.join(",")})`));
  }

  async function start(event) {
    event.preventDefault();
    if (deal.disabled) return;
    deal.disabled = true; // a double click must not deal twice
    const parameters = {};
    for (const [field, input] of inputs) {
      parameters[field.name] = input.type === "checkbox" ? input.checked : input.value;
    }
    const people = seats.filter((seat) => seat.element.isConnected).flatMap((seat) => seat.person());
    const asked = { game: name, parameters, people, level: level.value };
    try {
      const scene = await app.ask("start", seed.value ? { ...asked, seed: Number(seed.value) } : asked);
      app.go(`table/${scene.key}`);
    } catch (error) {
      deal.disabled = false;
      mistake.textContent = error.message;
      mistake.scrollIntoView({ block: "nearest" });
    }
  }

  players?.addEventListener("change", showSeats);
  preset(game.for_people);
  const rows = [...inputs]
    .filter(([, input]) => input !== players)
    .map(([field, input]) => labelled(field.name.replaceAll("_", " "), input, field.meaning));
  fill(
    app.element,
    app.bar(game.title, `${seatsInWords(game.players)} · ${game.designer}`),
    h(
      "div.setup",
      {},
      h(
        "form.panel",
        { onsubmit: start, oninput: remember, onclick: remember },
        h("h2", {}, "Who plays"),
        players && labelled("players", players),
        seatList,
        labelled("level of the bots", level),
        deal,
        game.has_turns && button("Ask about a hand at a real table", askAbout),
        mistake,
        h("h2", {}, "Variants"),
        h("div.tools", {}, button("Full game", () => preset(game.for_people)), button("Small game", () => preset(game.small))),
        rows,
        labelled("seed", seed, "The same seed shuffles the same cards."),
      ),
      h(
        "div.panel",
        {},
        h("p.standing", {}, standingBadge(game.standing), " ", game.standing.detail),
        drawing(h("div.rules"), game.rules),
      ),
    ),
  );
  // Each field in turn, since the number of players decides which seats follow it.
  (app.memory.get(name) ?? []).forEach(([value, checked], place) => {
    Object.assign(fields()[place], { value, checked }).dispatchEvent(new Event("change"));
  });
}

function labelled(name, input, meaning) {
  return h("label.field", {}, h("span", {}, capitalized(name)), input, meaning && h("small", {}, meaning));
}

function choice(values, chosen) {
  return h("select", {}, values.map((value) => h("option", { selected: value === chosen }, String(value))));
}

function parameterInput({ name, choices, range, default: usual }) {
  if (choices) return choice(choices);
  if (typeof usual === "boolean") return h("input", { type: "checkbox" });
  if (name === "players" && range) {
    return choice(Array.from({ length: range[1] - range[0] + 1 }, (_, n) => range[0] + n));
  }
  if (range) return h("input", { type: "number", min: range[0], max: range[1], required: true });
  return h("input", { type: "text", spellcheck: "false" });
}

function seatRow(seat) {
  const kind = choice(["Person", "Bot"], seat ? "Bot" : "Person");
  kind.setAttribute("aria-label", `Seat ${seat}`);
  const name = h("input", { maxlength: 24, placeholder: "Name", "aria-label": `Name at seat ${seat}` });
  const showName = () => (name.hidden = kind.value === "Bot");
  kind.addEventListener("change", showName);
  showName();
  return {
    element: h("div.seat-row", {}, h(`span.token.colour${seat % 8}`, {}, String(seat)), kind, name),
    person: () => (kind.value === "Bot" ? [] : [{ seat, name: name.value }]),
  };
}
