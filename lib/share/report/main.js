// The address picks the view, so that each workflow has a link of its own and Back works.

const overview = fill(document.getElementById("overview"), {}, overviewView());
const detail = document.getElementById("detail");
let shown;
let overviewScroll = 0;

function showDetail(workflow) {
  detail.replaceChildren();
  fill(detail, {}, detailView(workflow));
  detail.querySelector("h1").focus();
  scrollTo(0, 0);
}

function returnToCard(workflow) {
  scrollTo(0, overviewScroll);
  detail.replaceChildren();
  overview.querySelectorAll(".card")[workflows.indexOf(workflow)].focus({ preventScroll: overviewScroll > 0 });
}

function route() {
  const previous = shown;
  if (!previous) overviewScroll = scrollY;
  shown = workflows.find((workflow) => workflowUrl(workflow) === location.hash);
  overview.hidden = Boolean(shown);
  detail.hidden = !shown;
  document.title = shown ? joined(shown.name, results.pack.name) : joined(results.pack.name, results.result.text);
  if (shown) showDetail(shown);
  else if (previous) returnToCard(previous);
}

function followKey(event) {
  const rel = { Escape: "up", ArrowLeft: "prev", ArrowRight: "next" }[event.key];
  const modified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
  const seeking = event.target instanceof HTMLMediaElement;
  if (rel && !modified && !seeking) detail.querySelector(`nav a[rel=${rel}]`)?.click();
}

history.scrollRestoration = "manual";
addEventListener("hashchange", route);
addEventListener("keydown", followKey);
route();
