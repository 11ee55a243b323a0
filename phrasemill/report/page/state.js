// The data, what the reader has chosen, and small helpers. Corpus text only ever enters the page as text nodes.
"use strict";

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const { direction, language } = document.body.dataset;
const WHOLE_CORPUS = -1;
const COLOURS = 8;

const state = {
  period: data.periods.findLast((period) => data.measures[0].lists[period]) ?? data.periods.at(-1),
  measure: data.measures[0],
  query: "",
  common: data.measures.some((measure) => Object.values(measure.lists).flat().some((row) => row[1] >= data.rare)),
  sort: { column: "rank", ascending: true },
  allRows: false,
  allTrends: false,
  quantity: "rate",
  chosen: new Map(), // a phrase's number → its colour's
  choseSome: false, // until then, the history follows the head of the list
};

function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") made.addEventListener(name, value);
    else if (value != null) made.setAttribute(name, value);
  }
  made.append(...children);
  return made;
}

function periodName(period) {
  if (period === WHOLE_CORPUS) return "all years";
  if (data.width === 10) return `${period}s`;
  return data.width === 1 ? `${period}` : `${period}–${period + data.width - 1}`;
}

const inPeriod = (period) => (data.width === 10 && period !== WHOLE_CORPUS ? "the " : "") + periodName(period);
const whole = (number) => number.toLocaleString("en");

function score(number) {
  const size = Math.abs(number);
  if (size >= 1000) return whole(Math.round(number));
  return size && size < 0.001 ? number.toExponential(2) : size < 1 && size >= 0.1 ? number.toFixed(3) : number.toPrecision(3);
}

const folded = (text) =>
  text.normalize("NFKC").toLowerCase().replace(/\p{Mn}/gu, "").replace(/[’׳]/g, "'").replace(/[״“”]/g, '"');

/** A measure's list for a period, best first. */
function listOf(measure, period) {
  return (measure.lists[measure.contrast ? WHOLE_CORPUS : period] ?? [])
    .map(([phrase, count, volumes, flags, ...scores]) => ({ phrase, count, volumes, flags, scores, period }))
    .filter((row) => measure.contrast || !state.common || row.count >= data.rare)
    .slice(0, data.top)
    .map((row, place) => ({ ...row, rank: place + 1 }));
}

/** One value for each period, or null if the report has no history of the phrase. */
function historyOf(phrase, quantity) {
  if (!data.histories[phrase]) return null;
  const [places, counts, npmi] = data.histories[phrase];
  const values = data.periods.map(() => (quantity === "npmi" ? null : 0));
  places.forEach((place, at) => {
    values[place] = { rate: (counts[at] / data.totals[place]) * 1e6, count: counts[at], npmi: npmi[at] / 100 }[quantity];
  });
  return values;
}

function toggle(phrase) {
  state.choseSome = true;
  if (!state.chosen.delete(phrase)) {
    if (state.chosen.size === COLOURS) state.chosen.delete(state.chosen.keys().next().value);
    const used = new Set(state.chosen.values());
    state.chosen.set(phrase, [...Array(COLOURS).keys()].find((colour) => !used.has(colour)));
  }
  showChosen();
  drawHistory();
}
