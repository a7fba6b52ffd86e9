// Which pictures, videos and files the page is still loading, has loaded, and could not load.

// Users save these for other programs, and their browsers do not play them either.
const FOR_EDITING = /filename=[^&]*\.(mov|mkv|avi|mxf)(&|$)/i;

const loading = new Set();
const loaded = new Set();
const unloadable = new Set();

function whileLoading(promise) {
  const ended = promise.then(() => {}, () => {}).then(() => loading.delete(ended));
  loading.add(ended);
}

function track(route, response) {
  const read = (answer) => answer.clone().blob().then(() => answer.ok && loaded.add(answer.url));
  if (route.startsWith("/view")) whileLoading(response.then(read));
  return trackRequest(route, response);
}

function watchSource(prototype, loadedEvent) {
  const property = Object.getOwnPropertyDescriptor(prototype, "src");
  Object.defineProperty(prototype, "src", {
    ...property,
    set(address) {
      property.set.call(this, address);
      if (!/\/view\w*\?/.test(address) || this.loading === "lazy" || this.preload === "none") return;
      whileLoading(
        new Promise((resolve) => {
          this.addEventListener(loadedEvent, () => resolve(loaded.add(String(address))), { once: true });
          const failed = FOR_EDITING.test(address) ? loaded : unloadable;
          this.addEventListener("error", () => resolve(failed.add(String(address))), { once: true });
        }),
      );
    },
  });
}

watchSource(HTMLImageElement.prototype, "load");
watchSource(HTMLMediaElement.prototype, "loadeddata");

function forgetMedia() {
  loading.clear();
  loaded.clear();
  unloadable.clear();
}
