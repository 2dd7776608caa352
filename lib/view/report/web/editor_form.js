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

/** @param {StyleKey} key */
function rangeOf({ min, max }) {
  return `${min} to ${max}`;
}

/**
 * Hands on what parse() makes of the text. If that is undefined, it marks the field and goes back to
 * the value from before the typing, so that a refused 500 does not leave 50 behind.
 * @template {HTMLInputElement | HTMLSelectElement} T
 * @param {T} input
 * @param {(text: string) => unknown} parse
 * @param {(value: any) => void} set
 */
function onEntry(input, parse, set) {
  const read = () => (input.validity.badInput ? undefined : parse(input.value));
  let earlier = read();
  input.addEventListener("focus", () => {
    if (!input.ariaInvalid) earlier = read();
  });
  input.addEventListener("input", () => {
    const value = read();
    input.ariaInvalid = value === undefined ? "true" : null;
    if (value !== undefined) set(value);
    else if (earlier !== undefined) set(earlier);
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
    onEntry(well, String, (color) => {
      text.value = color;
      text.ariaInvalid = null;
      set(color);
    });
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
 * What to enter in place of a value that was refused.
 * @param {StyleKey} key
 */
function expectation(key) {
  if (key.control === "color") return "Enter a CSS color, such as #2150dc or teal.";
  return `Enter a ${key.integer ? "whole " : ""}number from ${rangeOf(key)}.`;
}

/**
 * A label, its controls, a line of help, and a complaint while the entry is wrong.
 * @param {Binding} binding
 */
function makeRow(binding) {
  const { key, id } = binding;
  const controls = CONTROLS[key.control](binding);
  const help = key.control === "number" ? `${key.help} From ${rangeOf(key)}.` : key.help;
  const complaint = html("small", { id: `${id}-wrong`, class: "wrong", "aria-live": "polite" });
  for (const control of controls) {
    control.setAttribute("aria-describedby", `${id}-wrong ${id}-help`);
    control.addEventListener("input", () => {
      const wrong = controls.some((one) => one.ariaInvalid);
      complaint.textContent = wrong ? `${expectation(key)} The earlier value is in use.` : "";
      if (wrong) complaint.scrollIntoView({ block: "nearest" });
    });
  }
  return html(
    "div",
    { class: "field" },
    html("label", { for: id }, key.name),
    html("span", { class: "control" }, ...controls),
    complaint,
    html("small", { id: `${id}-help`, class: "quiet" }, help),
  );
}

/** @typedef {{slots: number, changed: () => void}} Form */

/**
 * @param {StyleKey} key
 * @param {Style} owner The object that has the key.
 * @param {string} prefix Makes the id unique.
 * @param {Form} form
 * @returns {HTMLElement}
 */
function makeField(key, owner, prefix, form) {
  const id = `${prefix}-${key.name}`;
  if (key.members) {
    const fields = key.members.map((member) => makeField(member, owner[key.name], id, form));
    return html("fieldset", {}, html("legend", {}, key.name), ...fields);
  }
  /** @param {unknown} value */
  const set = (value) => {
    owner[key.name] = value;
    form.changed();
  };
  return makeRow({ key, id, value: owner[key.name], set, slots: form.slots });
}

/**
 * The style's margins for this type of chart. One that the config has set for this chart would hide
 * the style's, so it is shown in its place and dropped once the field is changed.
 * @param {StyleKey} layout
 * @param {Sidecar} sidecar
 * @param {Form} form
 */
function marginFields({ name, members = [] }, { margins, style }, form) {
  return members.map((key) => {
    const own = margins[key.name];
    const caveat = own === null ? "" : " The config sets it too, and wins in the next full run.";
    return makeRow({
      key: { ...key, help: key.help + caveat },
      id: `style-chart_layouts-${name}-${key.name}`,
      value: own ?? style.chart_layouts[name][key.name],
      slots: form.slots,
      set(value) {
        margins[key.name] = null;
        style.chart_layouts[name][key.name] = value;
        form.changed();
      },
    });
  });
}

/** What belongs to one chart and has no place in style.yaml. */
const TEXT_KEYS = [
  { group: "", control: "text", name: "title", help: "The title of this chart." },
  { group: "", control: "text", name: "subtitle", help: "The line below it." },
];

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
  const layouts = keys.find((key) => key.name === "chart_layouts")?.members ?? [];
  const [ownLayout] = layouts.filter((layout) => layout.name === layoutName(sidecar));
  const others = layouts.filter((layout) => layout !== ownLayout);
  const groups = [...new Set(keys.map((key) => key.group))].map((name) => {
    const fields = keys
      .filter((key) => key.group === name)
      .map((key) => (key.members === layouts ? { ...key, members: others } : key))
      .map((key) => makeField(key, sidecar.style, "style", form));
    return group(name, fields);
  });
  const texts = TEXT_KEYS.map((key) => makeField(key, sidecar, "chart", form));
  return [
    group("Texts, saved only in the sidecar", texts),
    group(`Margins of ${ownLayout.name} charts`, marginFields(ownLayout, sidecar, form)),
    ...groups,
  ];
}
