// Writes a style into the text of a style.yaml, and leaves its comments and other keys as they are.
"use strict";

const YAML_KEY = /^ *(["']?)([\w -]+)\1 *:(?= |$)/;
/** A quoted text, or else a comment. */
const YAML_QUOTE_OR_COMMENT = /(?<=^|[\s[{,])(?:"(?:\\.|[^"\\])*"|'(?:[^']|'')*'|(?<=^|\s)(#.*))/g;
/** It belongs to the key above, even without being indented further. */
const YAML_CONTINUATION = /^ *(- |[\]}])/;

/** @typedef {{text: string, code: string, comment: string, indent: number}} YamlLine */

/**
 * @param {string} text
 * @returns {YamlLine}
 */
function yamlLine(text) {
  const comment = [...text.matchAll(YAML_QUOTE_OR_COMMENT)].at(-1)?.[1] ?? "";
  const code = text.slice(0, text.length - comment.length).trimEnd();
  return { text, code: code === "---" ? "" : code, comment, indent: text.search(/[^ ]|$/) };
}

/** @param {string} text */
function yamlLines(text) {
  return text
    ? text
        .trimEnd()
        .split(/\r\n?|\n/)
        .map(yamlLine)
    : [];
}

/**
 * The keys of one map, each with the lines from its name to the end of its value. A line that is
 * no key starts an entry without a name.
 * @param {YamlLine[]} lines
 */
function yamlEntries(lines) {
  const indent = lines.find((line) => line.code)?.indent ?? 0;
  /** @type {{name?: string, start: number, end: number}[]} */
  const entries = [];
  lines.forEach((line, i) => {
    const last = entries.at(-1);
    if (!line.code) return;
    if (last && (line.indent > indent || YAML_CONTINUATION.test(line.code))) last.end = i + 1;
    else entries.push({ name: YAML_KEY.exec(line.code)?.[2].trim(), start: i, end: i + 1 });
  });
  return { indent, entries };
}

/**
 * Refuses a file that cannot be changed line by line.
 * @param {string} text
 * @param {StyleKey[]} keys
 */
function checkStyleYaml(text, keys) {
  const lines = yamlLines(text);
  const { entries } = yamlEntries(lines);
  const odd = entries.find((entry) => !entry.name);
  if (odd) throw new Refusal(`Line ${odd.start + 1} is not of the form "key: value".`);
  if (entries.length && !entries.some(({ name }) => keys.some((key) => key.name === name)))
    throw new Refusal("It has none of the keys of a style.");
  const anchored = lines.findIndex(({ code }) => /[:,[-] *&\w/.test(code));
  if (anchored >= 0)
    throw new Refusal(`Line ${anchored + 1} has an anchor, which the editor cannot follow.`);
}

/**
 * On one line. A JSON text or number is a YAML one too.
 * @param {any} value
 * @returns {string}
 */
function yamlValue(value) {
  if (Array.isArray(value)) return `[${value.map(yamlValue).join(", ")}]`;
  if (!value || typeof value !== "object") return JSON.stringify(value);
  const members = Object.entries(value).map(([name, item]) => `${name}: ${yamlValue(item)}`);
  return `{${members.join(", ")}}`;
}

/**
 * The lines that replace an entry. Its first comment keeps its column, and the others follow.
 * @param {YamlLine[]} old
 * @param {string} code
 */
function yamlReplacement([first, ...rest], code) {
  const column = first.text.length - first.comment.length;
  const head = first.comment ? `${code} `.padEnd(column) + first.comment : code;
  const comments = rest.filter((line) => line.comment);
  return [head, ...comments.map((line) => " ".repeat(line.indent) + line.comment)].map(yamlLine);
}

/**
 * @param {YamlLine[]} given The lines of one map.
 * @param {StyleKey[]} keys
 * @param {Style} style
 * @param {Style} known What the lines are taken to say already.
 * @returns {YamlLine[]}
 */
function mergeLines(given, keys, style, known) {
  const lines = [...given];
  for (const { name, members } of keys) {
    if (yamlValue(style[name]) === yamlValue(known[name])) continue;
    const { indent, entries } = yamlEntries(lines);
    const entry = entries.find((one) => one.name === name);
    const code = `${" ".repeat(indent)}${name}: ${yamlValue(style[name])}`;
    if (!entry) {
      lines.push(yamlLine(code));
      continue;
    }
    const old = lines.slice(entry.start, entry.end);
    const [head, ...body] = old;
    const isBlock = head.code.endsWith(":") && yamlEntries(body).entries[0]?.name;
    const fresh =
      members && isBlock
        ? [head, ...mergeLines(body, members, style[name], known[name])]
        : yamlReplacement(old, code);
    lines.splice(entry.start, old.length, ...fresh);
  }
  return lines;
}

/**
 * The whole file, with each key in which the style differs from the known one.
 * @param {string} text
 * @param {StyleKey[]} keys
 * @param {Style} style
 * @param {Style} known
 */
function mergeStyleYaml(text, keys, style, known) {
  const ending = text.includes("\r\n") ? "\r\n" : "\n";
  const lines = mergeLines(yamlLines(text), keys, style, known);
  return lines.map((line) => line.text + ending).join("");
}
