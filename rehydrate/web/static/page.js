// The front end as a page of its own: requests go over HTTP, and the route is in the address.
import { mount } from "./app.js";

const show = mount(document.querySelector("main"), {
  isPage: true,
  async send(request, fields) {
    let response;
    try {
      response = await fetch(`api/${request}`, {
        method: "POST",
        headers: { "Content-Type": "application/json" },
        body: JSON.stringify(fields),
        keepalive: request === "leave", // it must outlive the page
      });
    } catch {
      throw new Error("The server does not answer. Start rehydrate serve again, and then carry on.");
    }
    const failed = { error: "The server failed. Its terminal says why." };
    return { status: response.status, reply: await response.json().catch(() => failed) };
  },
  replace: (route) => location.replace(`#/${route}`),
  go(route) {
    location.hash = `/${route}`;
  },
});

const showAddress = () => show(location.hash.slice(2));
addEventListener("hashchange", showAddress);
showAddress();
