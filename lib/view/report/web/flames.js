// The report's flame graphs. Each has a script of its own, which runs in a sandbox under this page's
// ban on requests, so the two talk through messages.
"use strict";

function flameFrames() {
  return /** @type {HTMLIFrameElement[]} */ (findAll(".flame iframe"));
}

function shareTheme() {
  const theme = pageIsDark() ? "dark" : "light";
  for (const frame of flameFrames()) frame.contentWindow?.postMessage({ theme }, "*");
}

/**
 * @param {HTMLImageElement} picture
 * @returns {Promise<HTMLIFrameElement>} once its script listens
 */
async function wakeFlame(picture) {
  picture.loading = "eager";
  await picture.decode();
  const bytes = Uint8Array.from(atob(picture.src.split(",")[1]), (c) => c.charCodeAt(0));
  const src = URL.createObjectURL(new Blob([bytes], { type: "image/svg+xml" }));
  const frame = html("iframe", { sandbox: "allow-scripts", title: picture.alt, src });
  frame.style.height = `${picture.naturalHeight}px`;
  picture.hidden = true;
  picture.after(frame);
  await new Promise((loaded) => frame.addEventListener("load", loaded));
  shareTheme();
  return frame;
}

/**
 * The open one that is nearest to the middle of the window, or else the first.
 * @param {HTMLElement[]} flames
 */
function nearestFlame(flames) {
  const distance = (/** @type {HTMLElement} */ flame) => {
    const { top, bottom } = flame.getBoundingClientRect();
    return Math.max(top - innerHeight / 2, innerHeight / 2 - bottom);
  };
  const open = flames.filter((flame) => flame.hasAttribute("open"));
  return open.sort((a, b) => distance(a) - distance(b))[0] ?? flames[0];
}

function addFlames() {
  const flames = findAll(".flame");
  /** @type {Map<HTMLElement, Promise<HTMLIFrameElement | null>>} */
  const woken = new Map();
  const wake = (/** @type {HTMLElement} */ flame) => {
    const picture = flame.querySelector("img");
    // One that cannot be decoded stays a broken image, with its description.
    if (picture && !woken.has(flame))
      woken.set(
        flame,
        wakeFlame(picture).catch(() => null),
      );
    return woken.get(flame);
  };

  for (const flame of flames) {
    if (flame.hasAttribute("open")) wake(flame);
    flame.addEventListener("toggle", () => wake(flame));
  }
  addEventListener("message", ({ source, data }) => {
    const frame = flameFrames().find((one) => one.contentWindow === source);
    if (frame && data?.height > 0) frame.style.height = `${data.height}px`;
  });
  addEventListener("keydown", async (event) => {
    const isTyping = document.activeElement?.matches("input[type=search], select");
    if (event.key !== "/" || event.metaKey || isTyping || !flames.length) return;
    event.preventDefault();
    const flame = nearestFlame(flames);
    flame.setAttribute("open", "");
    flame.scrollIntoView();
    const frame = await wake(flame);
    frame?.focus({ preventScroll: true });
    frame?.contentWindow?.postMessage({ search: true }, "*");
  });
  addEventListener("themechange", shareTheme);
}
