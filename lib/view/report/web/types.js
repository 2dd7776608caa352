// The shapes that the scripts share. Only the type checker reads this file.
// lib/view/chart/sidecar.h describes the sidecar, and lib/stream/config/style.h the table of style keys.

/** @typedef {{value: number, runs: string[], values: number[]}} Cell */

/**
 * @typedef {object} Scenario
 * @property {string} name
 * @property {string} label
 * @property {string} short
 * @property {string} color
 * @property {string} dark_color
 * @property {string} marker
 * @property {number} slot
 * @property {boolean} measured
 * @property {boolean} hidden
 * @property {Cell | null} total
 */

/**
 * @typedef {object} Entity
 * @property {string} name
 * @property {string} short
 * @property {number} rank
 * @property {boolean} recorder
 * @property {boolean} hidden
 * @property {boolean} in_total
 * @property {string | null} color
 * @property {string | null} dark_color
 * @property {(Cell | null)[]} cells
 */

/** @typedef {{entity: string, short: string, services: string[], presence: string[]}} Host */
/** @typedef {Record<string, number | null>} Margins */
/** @typedef {Record<string, any>} Style Its keys come from a table in C. */

/**
 * @typedef {object} Sidecar
 * @property {string} trace_type
 * @property {string} metric
 * @property {"ranked" | "balls_only" | "grouped" | "merged" | "aggregate" | "stacked"} kind
 * @property {string} title
 * @property {string} subtitle
 * @property {string} axis_label
 * @property {string} unit
 * @property {string} data_note
 * @property {string[]} notes
 * @property {string} entity_label
 * @property {number} entity_count
 * @property {Scenario[]} scenarios
 * @property {Entity[]} entities
 * @property {Host[]} svchost
 * @property {Margins} margins
 * @property {number | null} top
 * @property {boolean} log
 * @property {Style} style
 * @property {Style | null} [base_style]
 */

/**
 * @typedef {object} StyleKey
 * @property {string} name
 * @property {string} group
 * @property {string} control
 * @property {string} help
 * @property {any} [default]
 * @property {number} [min]
 * @property {number} [max]
 * @property {boolean} [integer]
 * @property {string[]} [choices]
 * @property {StyleKey[]} [members]
 */

/**
 * How a reader has asked to see a chart.
 * @typedef {object} View
 * @property {number} width
 * @property {boolean} dark
 * @property {boolean} log
 * @property {number} top Entities of a higher rank are left out.
 * @property {Set<string>} off The names of the scenarios that are switched off.
 * @property {"screen" | "file" | "paper"} medium On screen, the legend has switches.
 * @property {boolean} hosts Whether it has its svchost table.
 * @property {[number, number]} [columns] From one up to the other, of a chart that is cut in parts.
 */

/**
 * How a scenario or a layer is told from the others. A hatch has a bit for each of HATCH_NORMALS.
 * @typedef {{color: string, marker: string, hatch: number}} Look
 */

/**
 * One mark: an entity in a scenario, or a scenario's total.
 * @typedef {object} Point
 * @property {string} name
 * @property {string} color
 * @property {string} marker
 * @property {number} hatch
 * @property {Cell | null} cell
 * @property {boolean} measured
 */

/**
 * One place along the x axis.
 * @typedef {object} Column
 * @property {string} name
 * @property {string} label
 * @property {Point[]} points
 * @property {Cell | null} [total] Of a stack.
 */

/** @typedef {{family: string, size: number, color: string, bold?: boolean}} Font */
/** @typedef {{left: number, right: number, top: number, bottom: number}} Box */
/** @typedef {{ticks: number[], low: number, place: (value: number) => number}} Scale */
/** @typedef {Record<string, string | number | boolean | null | undefined>} Attributes */
