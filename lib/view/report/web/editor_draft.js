// The chart that is being edited: what of it is unsaved, and keeping that over a reload.
"use strict";

const DRAFT_KEY = "etwpipe-editor-draft";

/**
 * @typedef {object} Draft
 * @property {string} fileName
 * @property {Sidecar} original As it was opened.
 * @property {Sidecar} sidecar
 * @property {ReturnType<typeof editsOf>} saved
 * @property {{name: string, text: string} | null} styleFile The user's own style.yaml.
 */

/**
 * All that the editor changes, as two texts to compare. A style.yaml saves only the first.
 * @param {Sidecar} sidecar
 */
function editsOf({ style, margins, title, subtitle, top, log, scenarios }) {
  const hidden = scenarios.map((scenario) => scenario.hidden);
  return {
    style: JSON.stringify([style, margins]),
    own: JSON.stringify([title, subtitle, top, log, hidden]),
  };
}

/**
 * @param {Sidecar} original
 * @param {string} fileName
 * @param {Draft["styleFile"]} styleFile
 * @returns {Draft}
 */
function newDraft(original, fileName, styleFile) {
  const sidecar = structuredClone(original);
  return { fileName, original, sidecar, saved: editsOf(original), styleFile };
}

/** @param {Draft | null} draft */
function isUnsaved(draft) {
  return !!draft && JSON.stringify(editsOf(draft.sidecar)) !== JSON.stringify(draft.saved);
}

/**
 * For this tab only, since a draft of another day would bring old figures back.
 * @param {Draft | null} draft
 */
function storeDraft(draft) {
  try {
    sessionStorage.removeItem(DRAFT_KEY);
    if (isUnsaved(draft)) sessionStorage.setItem(DRAFT_KEY, JSON.stringify(draft));
  } catch {
    // The storage is full or switched off. The browser still asks before the page is left.
  }
}

/** @returns {Draft | null} */
function storedDraft() {
  try {
    return JSON.parse(sessionStorage.getItem(DRAFT_KEY) ?? "null");
  } catch {
    return null;
  }
}
