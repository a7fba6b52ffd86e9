// The address picks the view, so that each workflow, node and file has a link of its own and Back works.

const workflowPages = { subjects: workflows, url: workflowUrl, view: detailView };
const nodePages = { subjects: nodeRows.filter((node) => casesOf(node).length > 0), url: nodeUrl, view: nodeView };
const sourcePages = { subjects: sourceFiles, url: sourceUrl, view: sourceView };

const overview = fill(document.getElementById("overview"), {}, overviewView());
const detail = document.getElementById("detail");
let shownUrl;
let overviewScroll = 0;

function showDetail(content) {
  detail.replaceChildren();
  fill(detail, {}, content);
  detail.querySelector("h1").focus();
  scrollTo(0, 0);
}

function returnToLink(url) {
  scrollTo(0, overviewScroll);
  detail.replaceChildren();
  const links = [...overview.querySelectorAll("a")].filter((link) => link.getAttribute("href") === url);
  links.at(-1)?.focus({ preventScroll: overviewScroll > 0 });
}

function route() {
  const previousUrl = shownUrl;
  if (!previousUrl) overviewScroll = scrollY;
  const subjectIn = ({ subjects, url }) => subjects.find((subject) => url(subject) === location.hash);
  const pages = [workflowPages, nodePages, sourcePages].find(subjectIn);
  const shown = pages && subjectIn(pages);
  shownUrl = shown && location.hash;
  overview.hidden = Boolean(shown);
  detail.hidden = !shown;
  document.title = shown ? joined(shown.name, results.pack.name) : joined(results.pack.name, results.result.text);
  if (shown) showDetail(pages.view(shown));
  else if (previousUrl) returnToLink(previousUrl);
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
