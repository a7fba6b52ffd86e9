// Added to a copy of the report by report-page.t: it uses the page as a person would, and writes down what it saw.

const seen = {};
const all = (selector) => [...document.querySelectorAll(selector)].filter((element) => element.checkVisibility());
const texts = (selector) => all(selector).map((element) => element.textContent);
const navigation = () => new Promise((resolve) => addEventListener("hashchange", resolve, { once: true }));

function press(key) {
  dispatchEvent(new KeyboardEvent("keydown", { key }));
  return navigation();
}

// A headless window cannot be as narrow as a phone, but its contents can.
function overflowsPhone() {
  document.body.style.width = "360px";
  return document.body.scrollWidth > 360;
}

async function look() {
  const pictures = all("img").map(async (image) => {
    image.loading = "eager";
    // Virtual time waits for loading, but would run out during decode().
    if (!image.complete) await new Promise((resolve) => (image.onload = image.onerror = resolve));
    return image.naturalWidth > 0 ? image.getAttribute("src") : "broken";
  });
  return {
    heading: texts("h1")[0],
    result: texts(".verdict")[0],
    text: all("main")[0].textContent,
    cards: texts(".card h3"),
    nodes: texts("table.nodes th"),
    marked: texts("mark"),
    missed: texts(".source .fail"),
    links: all("a").map((link) => link.getAttribute("href")),
    videos: [...all("main")[0].querySelectorAll("video")].map((video) => video.getAttribute("src")),
    plots: all("polyline").map((line) => [line.points.length, Math.min(...[...line.points].map(({ y }) => y))]),
    injected: document.querySelectorAll("blink").length,
    overflows: overflowsPhone(),
    pictures: await Promise.all(pictures),
  };
}

async function probe() {
  seen.first = await look();
  if (seen.first.cards.length < 2) return;
  all(".card")[0].click();
  await navigation();
  seen.opened = await look();
  await press("ArrowRight");
  seen.next = await look();
  await press("Escape");
  seen.focused = document.activeElement.querySelector("h3").textContent;
  for (const search of all("input")) {
    search.value = "NEGATIVE";
    search.dispatchEvent(new Event("input", { bubbles: true }));
    seen.filtered = texts(".card h3");
  }
}

probe()
  .catch((error) => (seen.error = String(error)))
  .then(() => document.documentElement.replaceChildren(`\nseen ${btoa(String.fromCharCode(...new TextEncoder().encode(JSON.stringify(seen))))}\n`));
