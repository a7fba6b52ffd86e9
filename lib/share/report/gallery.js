// The cards, one for each workflow, and their filter.

// Fewer cards than this are taken in at a glance.
const FILTER_FROM = 7;
// These are on the first screen, or close to it. Later pictures load as they are scrolled to.
const EAGER_PICTURES = 9;

function cardPicture(workflow, index) {
  const output = workflow.outputs.map((each) => fileUrl(each.path)).find(isPicture);
  const src = fileUrl(workflow.thumbnail ?? workflow.screenshot ?? workflow.static_screenshot) ?? output;
  if (src) return el("img.still", { loading: index < EAGER_PICTURES ? "eager" : "lazy", src, alt: "" });
  return el("div.still", el("p.message", workflow.status === "skipped" ? workflow.error : "No screenshot"));
}

// It plays over the picture while the card is pointed at or has the focus, and is not loaded before.
function withVideo(card, src) {
  const video = el("video.still", { src, loop: true, playsinline: true, preload: "none", hidden: true, "aria-hidden": true });
  const play = () => {
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    Object.assign(video, { hidden: false, muted: true, currentTime: 0 }).play().catch(() => {});
  };
  const stop = () => Object.assign(video, { hidden: true }).pause();
  for (const name of ["pointerenter", "focus"]) card.addEventListener(name, play);
  for (const name of ["pointerleave", "blur"]) card.addEventListener(name, stop);
  card.append(video, el("span.has-video", "▶ Video"));
  return card;
}

function card(workflow, index) {
  const peak = gibibytes(workflow.resources?.ram?.peak);
  const measures = joined(workflow.duration_seconds > 0 && duration(workflow.duration_seconds), peak && `${peak} RAM`);
  const video = fileUrl(workflow.video);
  const link = el(
    `a.card.panel.${workflow.state}`,
    { href: workflowUrl(workflow) },
    cardPicture(workflow, index),
    el(
      "div.caption",
      el("div.title", el("h3", workflow.name), badge(workflow.state)),
      workflow.status === "fail" && el("p.cause", failureText(workflow)),
      workflow.status === "skipped" && workflow.static_screenshot && el("p.cause.message", workflow.error),
      el("div.title", el("span.quiet", measures || workflow.source), warningCount(workflow.findings)),
    ),
  );
  return video ? withVideo(link, video) : link;
}

function galleryFilter(cards) {
  const states = Object.keys(STATES).filter((state) => workflows.some((each) => each.state === state));
  const search = el("input", { type: "search", placeholder: "Filter by name or error", "aria-label": "Filter" });
  const choice = el(
    "select",
    { "aria-label": "Status" },
    el("option", { value: "" }, "Any status"),
    states.map((state) => el("option", { value: state }, STATES[state].label)),
  );
  const tally = el("span.quiet", { role: "status" });
  const filter = el("div.filter", search, choice, tally);
  filter.addEventListener("input", () => {
    const wanted = search.value.trim().toLowerCase();
    workflows.forEach(({ name, error, state }, index) => {
      const matches = `${name}\n${error ?? ""}`.toLowerCase().includes(wanted);
      cards[index].hidden = !matches || (choice.value !== "" && choice.value !== state);
    });
    tally.textContent = `${cards.filter((each) => !each.hidden).length} of ${cards.length}`;
  });
  return filter;
}

function galleryView() {
  const cards = workflows.map(card);
  const elsewhere = results.workflows.length - workflows.length;
  return (
    results.workflows.length > 0 &&
    section(
      "Workflows",
      cards.length >= FILTER_FROM && galleryFilter(cards),
      el("div.cards", cards),
      elsewhere > 0 && el("p.quiet.elsewhere", `The other shards have ${counted(elsewhere, "more workflow")}.`),
    )
  );
}
