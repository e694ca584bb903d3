// The list of games, of saved games and of strategy tables.
import { button, capitalized, counted, drawing, fill, h, preference, routeOf, signed } from "./dom.js";

const LATEST_GAMES = 6;
const LARGEST_RECORD = 1_500_000; // bytes; as a request it grows by a quarter

export function seatsInWords(players) {
  return `${players[0]}${players.length > 1 ? `–${players.at(-1)}` : ""} players`;
}

export function standingBadge({ headline, detail }) {
  const style = headline === "estimated" ? "" : headline === "solved" ? ".proved" : ".partly";
  return h(`span.badge${style}`, { title: detail }, capitalized(headline));
}

export async function lobbyScreen(app) {
  const { shapes, games, recent, tables, pokers } = await app.ask("lobby");
  const tiles = games.map((game) => gameTile(app, game));
  const nothing = h("p.loading", { hidden: true }, "No game matches that.");
  const search = h("input.search", {
    type: "search",
    placeholder: "Find a game",
    "aria-label": "Find a game",
    oninput() {
      const typed = search.value.trim().toLowerCase();
      for (const tile of tiles) tile.hidden = !tile.textContent.toLowerCase().includes(typed);
      nothing.hidden = tiles.some((tile) => !tile.hidden);
    },
  });
  const blurb = `${games.length} small card games, bots to play them with, and a coach.`;
  fill(
    app.element,
    drawing(h("div"), shapes),
    h(
      "header.hero",
      {},
      h("div", {}, h("h1", {}, "Rehydrate"), h("p", {}, blurb)),
      h("div.tools", {}, search, recordOpener(app)),
    ),
    lastStory(app),
    recent.length > 0 && savedGames(app, recent),
    section("Games", "tiles", tiles),
    nothing,
    section("Explore a strategy", "strategies", [tables.map((table) => tableEntry(app, table)), pokers.map((poker) => pokerEntry(app, poker))]),
  );
}

function section(title, style, items) {
  return h("section.section", {}, h("h2", {}, title), h(`div.${style}`, {}, items));
}

function gameTile(app, game) {
  const play = async () => {
    try {
      app.go(`table/${(await app.ask("start", { game: game.name, parameters: game.for_people })).key}`);
    } catch (error) {
      app.complain(error);
    }
  };
  const variants = game.variants.join(", ").replaceAll("_", " ");
  const more = app.link("a.button", `game/${game.name}`, "Rules and options");
  const ask = game.has_turns && app.link("a.button", `advise/${game.name}`, "Ask");
  if (ask) ask.setAttribute("aria-label", `Ask about a hand of ${game.title}`);
  more.setAttribute("aria-label", `Rules and options of ${game.title}`);
  return h(
    "article.tile",
    { "data-game": game.name },
    h(
      "div.tile-top",
      {},
      h("div", {}, h("h3", {}, game.title), h("p", {}, `${seatsInWords(game.players)} · ${game.designer}`)),
      drawing(h("div.posy", { "aria-hidden": "true" }), game.picture),
    ),
    h("p.summary", {}, game.summary),
    h("p.variants", {}, standingBadge(game.standing), variants && ` Variants: ${variants}`),
    h("div.tools", {}, button("Play", play, { "aria-label": `Play ${game.title}` }, ".primary"), ask, more),
  );
}

function savedGames(app, games) {
  const entries = games.map((game) => savedGame(app, game));
  const list = section("Your games", "recent", entries.slice(0, LATEST_GAMES));
  const showAll = () => fill(list.children[1], entries) && more.remove();
  const more = button(`Show all ${games.length}`, showAll, {}, ".more");
  if (games.length > LATEST_GAMES) list.append(more);
  return list;
}

function savedGame(app, { key, title, moves, over, result, saved }) {
  const state = over ? `${result}: review it` : `Carry on after ${counted(moves, "move")}`;
  const when = saved == null ? "Not saved" : new Date(1000 * saved).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  return app.link("a.entry", `table/${key}`, h("b", {}, title), h("span", {}, state), h("span", {}, when));
}

function lastStory(app) {
  const [route, title] = [preference("story"), preference("story title")];
  return route && section("At a real table", "recent", app.link("a.entry", route, h("b", {}, title), h("span", {}, "Carry on from your last answer")));
}

function tableEntry(app, { id, title, variant, origin, method, value, status }) {
  const facts = [variant, method === "self-play" ? "trained" : origin !== "included" && method, `value ${signed(value)}, ${status}`];
  const own = origin !== "included" && h("span", {}, `Your table ${id}`);
  return app.link("a.entry", routeOf("explore", id), h("b", {}, title), h("span", {}, facts.filter(Boolean).join(" · ")), own);
}

const pokerEntry = (app, { id, title }) => app.link("a.entry", `explore/${id}`, h("b", {}, title), h("span", {}, "OpenSpiel's, solved when you open it"));

function recordOpener(app) {
  const input = h("input", {
    type: "file",
    accept: ".json,application/json",
    hidden: true,
    async onchange() {
      try {
        const [file] = input.files;
        if (file.size > LARGEST_RECORD) throw new Error("That file is too large to be a game record.");
        app.go(`table/${(await app.ask("open", { text: await textOf(file) })).key}`);
      } catch (error) {
        app.complain(error);
      }
      input.value = "";
    },
  });
  return [button("Open a record", () => input.click()), input];
}

/** Windows' tools may have saved it as UTF-16. */
async function textOf(file) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  return new TextDecoder({ 255: "utf-16le", 254: "utf-16be" }[bytes[0]] ?? "utf-8").decode(bytes);
}
