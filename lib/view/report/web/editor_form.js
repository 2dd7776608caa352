// The editor's form, made from the table of style keys.
"use strict";

/**
 * What a control edits.
 * @typedef {object} Binding
 * @property {StyleKey} key
 * @property {string} id
 * @property {any} value
 * @property {(value: any) => void} set
 * @property {number} slots How many places of a sequence this chart uses.
 */

/**
 * Hands on what parse() makes of the text. If that is undefined, it marks the field instead.
 * @template {HTMLInputElement | HTMLSelectElement} T
 * @param {T} input
 * @param {(text: string) => unknown} parse
 * @param {(value: any) => void} set
 */
function onEntry(input, parse, set) {
  input.addEventListener("input", () => {
    const value = input.validity.badInput ? undefined : parse(input.value);
    input.ariaInvalid = value === undefined ? "true" : null;
    if (value !== undefined) set(value);
  });
  return input;
}

/**
 * @param {string[]} choices
 * @param {string} value
 * @param {Attributes} attributes
 */
function choiceList(choices, value, attributes) {
  const options = [...new Set([...choices, value])].map((choice) => html("option", {}, choice));
  const select = html("select", attributes, ...options);
  select.value = value;
  return select;
}

/**
 * @param {string} color
 * @param {Attributes} attributes
 */
function colorWell(color, attributes) {
  return html("input", { type: "color", value: hexColor(rgbOn(color, WHITE)), ...attributes });
}

/**
 * One control for each item of a list.
 * @param {Binding} binding
 * @param {string} noun
 * @param {string[]} items
 * @param {(item: string, attributes: Attributes) => HTMLInputElement | HTMLSelectElement} make
 */
function sequence({ id, set }, noun, items, make) {
  return items.map((item, i) => {
    const control = make(item, { id: i ? null : id, "aria-label": `${noun} ${i + 1}` });
    return onEntry(control, String, (chosen) => {
      items[i] = chosen;
      set([...items]);
    });
  });
}

/** @type {Record<string, (binding: Binding) => HTMLElement[]>} */
const CONTROLS = {
  text: ({ id, value, set }) => [onEntry(html("input", { id, type: "text", value }), String, set)],

  font({ key, id, value, set }) {
    const input = html("input", { id, type: "text", value });
    return [onEntry(input, (text) => printable(text) || key.default, set)];
  },

  number({ key, id, value, set }) {
    const { min, max, integer } = key;
    const placeholder = key.default ?? "automatic";
    const step = integer ? 1 : "any";
    const input = html("input", { id, type: "number", min, max, step, value, placeholder });
    /** @type {(text: string) => unknown} */
    const parse = (text) => {
      if (!text) return key.default;
      return numberFits(key, Number(text)) ? Number(text) : undefined;
    };
    return [onEntry(input, parse, set)];
  },

  toggle({ id, value, set }) {
    const input = html("input", { id, type: "checkbox", checked: Boolean(value) });
    return [onEntry(input, () => input.checked, set)];
  },

  select: ({ key, id, value, set }) => [
    onEntry(choiceList(key.choices ?? [], value, { id }), String, set),
  ],

  color({ key, id, value, set }) {
    const well = colorWell(value, { "aria-label": `Pick ${key.name}` });
    const text = html("input", { id, type: "text", value });
    onEntry(well, (color) => (text.value = color), set);
    onEntry(text, normalColor, (color) => {
      well.value = hexColor(rgbOn(color, WHITE));
      set(color);
    });
    return [well, text];
  },

  colors: (binding) => sequence(binding, "Color", [...binding.value], colorWell),

  markers(binding) {
    const { key, value, slots } = binding;
    const choices = (key.choices ?? []).flatMap((name) => [name, `${name}-open`]);
    /** @type {string[]} */
    const given = value ?? ["circle"];
    const length = Math.max(slots, given.length);
    const markers = Array.from({ length }, (_, i) => given[i % given.length]);
    return sequence(binding, "Marker", markers, (marker, own) => choiceList(choices, marker, own));
  },
};

/**
 * @param {StyleKey} key
 * @param {Style} owner The object that has the key.
 * @param {string} prefix Makes the id unique.
 * @param {{slots: number, changed: () => void}} form
 * @returns {HTMLElement}
 */
function makeField(key, owner, prefix, form) {
  const id = `${prefix}-${key.name}`;
  if (key.members) {
    const fields = key.members.map((member) => makeField(member, owner[key.name], id, form));
    return html("fieldset", {}, html("legend", { title: key.help }, key.name), ...fields);
  }
  /** @param {unknown} value */
  const set = (value) => {
    owner[key.name] = value;
    form.changed();
  };
  const binding = { key, id, value: owner[key.name], set, slots: form.slots };
  return html(
    "div",
    { class: "field", title: key.help },
    html("label", { for: id }, key.name),
    html("span", { class: "control" }, ...CONTROLS[key.control](binding)),
  );
}

/**
 * What belongs to one chart and has no place in style.yaml.
 * @param {StyleKey[]} keys
 * @returns {StyleKey[]}
 */
function chartKeys(keys) {
  const margins = keys.find((key) => key.name === "chart_layouts")?.members?.[0].members;
  const common = { group: "", control: "text" };
  return [
    { ...common, name: "title", help: "The title of this chart." },
    { ...common, name: "subtitle", help: "The line below it." },
    { ...common, name: "margins", help: "In place of chart_layouts.", members: margins },
  ];
}

/**
 * @param {StyleKey[]} keys
 * @param {Sidecar} sidecar
 * @param {() => void} changed
 */
function makeForm(keys, sidecar, changed) {
  const slots = Math.min(24, greatest(sidecar.scenarios.map((scenario) => scenario.slot)) + 1);
  const form = { slots, changed };
  /** @type {(name: string, fields: HTMLElement[]) => HTMLElement} */
  const group = (name, fields) =>
    html("details", { open: "" }, html("summary", {}, name), ...fields);
  const groups = [...new Set(keys.map((key) => key.group))].map((name) => {
    const members = keys.filter((key) => key.group === name);
    const fields = members.map((key) => makeField(key, sidecar.style, "style", form));
    return group(name, fields);
  });
  const own = chartKeys(keys).map((key) => makeField(key, sidecar, "chart", form));
  return [group("This chart only", own), ...groups];
}
