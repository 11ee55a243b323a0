// The controls, and the first view. The address keeps the period and the measure, so that a view can be passed on.

function show() {
  const place = data.periods.indexOf(state.period);
  byId("period").value = state.period;
  byId("measure").value = state.measure.name;
  byId("earlier").disabled = place === 0;
  byId("later").disabled = place === data.periods.length - 1;
  byId("common").checked = state.common;
  byId("common-label").hidden = Boolean(state.measure.contrast);
  if (!state.choseSome) {
    const head = listOf(state.measure, state.period).slice(0, 3);
    state.chosen = new Map(head.map((row, colour) => [row.phrase, colour]));
  }
  showList();
  showTrends();
  drawHistory();
  drawDistribution();
}

function on(id, event, change, then = show) {
  byId(id).addEventListener(event, ({ target }) => {
    change(target);
    history.replaceState(null, "", `#${new URLSearchParams({ period: state.period, measure: state.measure.name })}`);
    then();
  });
}

const measureNamed = (wanted) => data.measures.find(({ name }) => name === wanted);
const stepPeriod = (step) => (state.period = data.periods[data.periods.indexOf(state.period) + step]);

on("period", "change", ({ value }) => (state.period = +value));
on("earlier", "click", () => stepPeriod(-1));
on("later", "click", () => stepPeriod(1));
on("measure", "change", ({ value }) => (state.measure = measureNamed(value)));
on("common", "change", ({ checked }) => (state.common = checked));
on("search", "input", ({ value }) => (state.query = value.trim()), showList);
on("more", "click", () => (state.allRows = !state.allRows), showList);
on("more-trends", "click", () => (state.allTrends = !state.allTrends), showTrends);
on("quantity", "change", ({ value }) => (state.quantity = value), drawHistory);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", drawCharts);
document.addEventListener("DOMContentLoaded", drawCharts);

byId("period").append(...data.periods.map((period) => new Option(periodName(period), period)));
for (const [label, compares] of [["Within a period", false], ["Between periods", true]]) {
  const measures = data.measures.filter(({ contrast }) => Boolean(contrast) === compares);
  if (measures.length) byId("measure").append(element("optgroup", { label }, ...measures.map(({ name }) => new Option(name))));
}
byId("common-label").lastElementChild.textContent = `seen at least ${data.rare} times`;
byId("flags").append(...Object.entries(FLAGS).flatMap(([name, text]) => [element("dt", {}, flag(name)), element("dd", {}, text)]));
byId("span").textContent = [...new Set([data.periods[0], data.periods.at(-1)])].map(periodName).join(" to ");
byId("trends").hidden = data.periods.length < 2;

const asked = new URLSearchParams(location.hash.slice(1));
state.period = data.periods.find((period) => `${period}` === asked.get("period")) ?? state.period;
state.measure = measureNamed(asked.get("measure")) ?? state.measure;
show();
