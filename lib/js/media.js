// Which pictures, videos and files the page is still loading, and which it could not load.

const loading = new Set();
const unloadable = new Set();

function whileLoading(promise) {
  const ended = promise.then(() => {}, () => {}).then(() => loading.delete(ended));
  loading.add(ended);
}

// A fetch, noted if it is for an output.
function track(route, response) {
  if (route.startsWith("/view")) whileLoading(response.then((answer) => answer.clone().blob()));
  return response;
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
          this.addEventListener(loadedEvent, resolve, { once: true });
          this.addEventListener("error", () => resolve(unloadable.add(String(address))), { once: true });
        }),
      );
    },
  });
}

watchSource(HTMLImageElement.prototype, "load");
watchSource(HTMLMediaElement.prototype, "loadeddata");

function forgetMedia() {
  loading.clear();
  unloadable.clear();
}
