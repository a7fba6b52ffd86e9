import "./imported.mjs";

export const api = {};

const sheet = { rel: "stylesheet", href: new URL("linked.css", import.meta.url) };
document.head.append(Object.assign(document.createElement("link"), sheet));
