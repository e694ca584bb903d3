// The front end as a Jupyter widget: requests are messages to the kernel.
import { mount } from "./app.js";

export default {
  render({ model, el }) {
    const waiting = new Map();
    const receive = (message) => {
      waiting.get(message.id)?.(message);
      waiting.delete(message.id);
    };
    const root = el.appendChild(document.createElement("div"));
    root.dataset.lmSuppressShortcuts = "true"; // keys pressed at the table are not for the notebook
    const show = mount(root, {
      isPage: false,
      send: (request, fields) =>
        new Promise((resolve, reject) => {
          const id = Math.random().toString(36);
          waiting.set(id, resolve);
          try {
            model.send({ id, request, fields });
          } catch {
            reject(new Error("The kernel has stopped or restarted. Run this cell again. A game that was given a record can be resumed."));
          }
        }),
      go(route) {
        model.set("route", route);
        model.save_changes();
      },
    });
    const showRoute = () => show(model.get("route"));
    model.on("msg:custom", receive);
    model.on("change:route", showRoute);
    showRoute();
    return () => {
      model.off("msg:custom", receive);
      model.off("change:route", showRoute);
    };
  },
};
