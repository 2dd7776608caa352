// The reader's choice of a light or a dark page. Each change is a "themechange" event on the window.
"use strict";

const THEME_KEY = "etwpipe-theme";
const systemDark = matchMedia("(prefers-color-scheme: dark)");

function pageIsDark() {
  const chosen = document.documentElement.dataset.theme;
  return chosen ? chosen === "dark" : systemDark.matches;
}

/** A browser may refuse storage to a local file. Its history entry still outlasts a reload. */
function storeTheme() {
  const { theme } = document.documentElement.dataset;
  if (!theme) return;
  try {
    localStorage.setItem(THEME_KEY, theme);
  } catch {
    history.replaceState({ ...history.state, theme }, "");
  }
}

function storedTheme() {
  try {
    return history.state?.theme ?? localStorage.getItem(THEME_KEY);
  } catch {
    return null;
  }
}

/** @param {unknown} theme */
function setTheme(theme) {
  if (theme === "dark" || theme === "light") document.documentElement.dataset.theme = theme;
  dispatchEvent(new Event("themechange"));
}

function themeSwitch() {
  const label = () => (pageIsDark() ? "Light" : "Dark");
  const control = button(label(), () => {
    setTheme(pageIsDark() ? "light" : "dark");
    storeTheme();
  });
  addEventListener("themechange", () => (control.textContent = label()));
  return control;
}

setTheme(storedTheme());
systemDark.addEventListener("change", () => dispatchEvent(new Event("themechange")));
addEventListener("storage", (event) => event.key === THEME_KEY && setTheme(event.newValue));
// A link within the page starts a new history entry.
addEventListener("hashchange", storeTheme);
