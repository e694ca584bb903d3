// Chooses the screen for a route, and gives it the means to ask, to move on and to complain.
import { adviceScreen } from "./asking.js";
import { button, fill, h, pause, preference } from "./dom.js";
import { explorerScreen } from "./explorer.js";
import { lobbyScreen } from "./lobby.js";
import { setupScreen } from "./setup.js";
import { tableScreen } from "./table.js";

const SCREENS = { game: setupScreen, table: tableScreen, explore: explorerScreen, advise: adviceScreen };
const BUSY = 202;

function decoded(part) {
  try {
    return decodeURIComponent(part);
  } catch {
    return part; // a stray % sign
  }
}

/** `host` sends requests and keeps the route. The result shows a route. */
export function mount(root, host) {
  root.classList.add("rh", "rh-app", host.isPage ? "rh-whole" : "rh-widget");
  const memory = new Map(); // what a screen wants back when Back leads to it
  let current = null;
  const leave = () => current?.onLeave?.();
  addEventListener("pagehide", leave);

  return async function show(route) {
    const [kind, ...rest] = route.split("/").map(decoded);
    if (current?.onRoute && current.subject === `${kind}/${rest[0]}`) return current.onRoute(...rest.slice(1));
    const [element, alert] = [h("div.screen"), h("div.alert", { role: "alert" })];
    const app = {
      element,
      subject: `${kind}/${rest[0]}`, // a screen with `onRoute` stays while this does
      go: host.go,
      replace: host.replace ?? host.go,
      memory,
      isShown: () => current === app,

      async ask(request, fields = {}, isWanted = () => true) {
        for (;;) {
          const { status, reply } = await host.send(request, { curtain: true, pauses: true, real_time: preference("race") !== "turns", ...fields });
          if (status === 200) return reply;
          if (status !== BUSY) throw Object.assign(new Error(reply.error), { scene: reply.scene });
          await pause(200);
          if (!app.isShown() || !isWanted()) return null;
        }
      },

      dismiss: () => fill(alert),

      complain(error, retry) {
        const close = app.dismiss;
        const again = retry && button("Try again", () => close() && retry());
        fill(alert, h("span", {}, error.message), again, button("Close", close));
      },

      link(selector, to, ...children) {
        const onclick = (event) => {
          if (host.isPage) return;
          event.preventDefault();
          event.stopPropagation();
          host.go(to);
        };
        return h(selector, { href: `#/${to}`, onclick }, children);
      },

      bar(title, subtitle, ...tools) {
        if (host.isPage) document.title = `${title} · Rehydrate`;
        const heading = h("div.heading", {}, h("h1", {}, title), subtitle && h("p", {}, subtitle));
        const back = app.link("a.button.back", "", "‹ Games");
        return h("header.bar", {}, back, heading, h("div.tools", {}, tools));
      },
    };
    leave();
    current = app;
    fill(root, fill(element, h("p.loading", {}, "Loading…")), alert);
    if (host.isPage) {
      document.title = "Rehydrate";
      scrollTo(0, 0);
    }
    try {
      await (Object.hasOwn(SCREENS, kind) ? SCREENS[kind] : lobbyScreen)(app, ...rest);
    } catch (error) {
      fill(element, app.bar("Sorry"), h("p.loading", { role: "alert" }, error.message));
    }
  };
}
