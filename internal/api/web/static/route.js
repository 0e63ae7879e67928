// The address holds what is on show, so that a view can be bookmarked and Back works.

/** @type {() => void} */
let changed = () => {};

/** @param {string} name */
export const param = (name) => new URLSearchParams(location.search).get(name) ?? "";

/**
 * The present address with some parameters changed. An empty one is dropped.
 * @param {Record<string, string>} changes
 * @param {string} [path] another page, which starts with no parameters
 */
export function address(changes, path) {
  const params = new URLSearchParams(path ? "" : location.search);
  for (const [name, value] of Object.entries(changes)) {
    if (value) params.set(name, value);
    else params.delete(name);
  }
  return (path ?? location.pathname) + (params.size ? `?${params}` : "");
}

/** @param {string} to */
export function go(to) {
  history.pushState(null, "", to);
  changed();
}

/**
 * Follows what is typed into a filter. All of one search is one step in the history.
 * @param {string} name
 * @param {string} value
 */
export const typeInto = (name, value) =>
  history[history.state === name ? "replaceState" : "pushState"](name, "", address({ [name]: value }));

/** @param {() => void} listener */
export function followRoute(listener) {
  changed = listener;
  history.replaceState(null, "", address({ token: "" })); // the cookie has taken its place
  addEventListener("popstate", changed);
  document.addEventListener("click", (event) => {
    const link = event.target instanceof Element ? event.target.closest("a[data-route]") : null;
    if (!link || event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(link.getAttribute("href") ?? "/");
  });
}
