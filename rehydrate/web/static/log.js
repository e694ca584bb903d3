// The game in words.
import { h, withCards, withCardsSpoken } from "./dom.js";

const LONGEST_NEWS = 150; // characters; the log has the rest

export function logLine({ kind, player, text }, names) {
  const who = player != null && h(`b.speaker.colour${player % 8}`, {}, `${names[player]}:`);
  return h(`li.${kind}-line`, {}, who, who && " ", withCards(text));
}

/** What was announced or shown since the viewer's own last move. */
export function latestNews({ log, recent, prompt }) {
  const lines = log.slice(log.length - recent);
  const news = lines.filter((line) => line.kind === "news" && !prompt.includes(line.text)).map((line) => line.text);
  while (news.length > 1 && news.join(" ").length > LONGEST_NEWS) news.shift();
  return news.join(" ");
}

export function forReadingAloud({ log, recent, names, prompt, phase }) {
  if (phase === "waiting") return "";
  const said = ({ player, text }) => (player == null ? text : `${names[player]}: ${text}.`);
  const lines = log.slice(log.length - Math.min(recent, 8)).map(said);
  return withCardsSpoken([...lines, phase === "yours" ? prompt : ""].join(" "));
}
