// The charts. Plotly is read after the lists are shown, and until then these draw nothing.

const paint = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

/** Plotly reads tags and %{fields} in a label, and lays it out left to right unless it is isolated. */
function label(phrase) {
  const text = data.phrases[phrase].replace(/[&<>%]/g, (mark) => `&#${mark.charCodeAt(0)};`);
  return direction === "rtl" ? `\u2067${text}\u2069` : text;
}

function draw(id, traces, { xaxis, yaxis, ...layout }) {
  if (!window.Plotly) return;
  const axis = { gridcolor: paint("line"), zerolinecolor: paint("line"), fixedrange: true, automargin: true };
  const look = {
    font: { family: paint("sans"), size: 12, color: paint("quiet") },
    hoverlabel: { bgcolor: paint("card"), bordercolor: paint("line"), font: { color: paint("ink") }, namelength: -1 },
    paper_bgcolor: paint("card"),
    plot_bgcolor: paint("card"),
    margin: { l: 10, r: 14, t: 22, b: 10 },
    showlegend: false,
    dragmode: false,
    xaxis: { ...axis, ...xaxis },
    yaxis: { ...axis, ...yaxis },
  };
  Plotly.react(id, traces, { ...look, ...layout }, { displayModeBar: false, responsive: true });
}

const titled = (text) => ({ title: { text, standoff: 10, font: { size: 12 } } });

function drawHistory() {
  const dated = data.periods[0] !== WHOLE_CORPUS;
  const chosen = [...state.chosen].filter(([phrase]) => data.histories[phrase]);
  const traces = chosen.map(([phrase, colour]) => ({
    type: data.periods.length > 1 ? "scatter" : "bar",
    mode: data.periods.length > 60 ? "lines" : "lines+markers",
    x: dated ? data.periods : ["all years"],
    y: historyOf(phrase, state.quantity),
    name: label(phrase),
    yhoverformat: state.quantity === "count" ? "," : ",.3~r",
    line: { color: paint(`series-${colour}`), width: 2 },
    marker: { color: paint(`series-${colour}`), size: historyOf(phrase, "count").map((count) => (count ? 6 : 0)), opacity: 1, line: { width: 0 } },
  }));
  const title = { rate: "per million word pairs", count: "occurrences", npmi: "npmi" }[state.quantity];
  const [x0, x1] = [state.period - data.width / 2, state.period + data.width / 2];
  const band = { type: "rect", layer: "below", x0, x1, yref: "paper", y0: 0, y1: 1, fillcolor: paint("wash"), line: { width: 0 } };
  byId("history").setAttribute("aria-label", `${title} by period: ${chosen.map(([p]) => data.phrases[p]).join(", ")}`);
  draw("history", traces, {
    hovermode: "x unified",
    hoverdistance: -1,
    shapes: data.periods.length > 1 ? [band] : [],
    xaxis: { showgrid: false, zeroline: false, tickformat: "d", tickvals: dated && data.periods.length < 7 ? data.periods : null },
    yaxis: { ...titled(title), rangemode: "tozero" },
  });
}

/** The best points that have room for a label. */
function labelled(points) {
  const [width, height] = ["x", "y"].map((axis) => {
    const values = points.map((point) => point[axis]);
    return Math.max(...values) - Math.min(...values);
  });
  const room = 115 / (byId("scatter").clientWidth - 90);
  const apart = (a, b) => Math.abs(a.x - b.x) > room * width || Math.abs(a.y - b.y) > 0.09 * height;
  return points.slice(0, 20).reduce((kept, point) => (kept.every((other) => apart(point, other)) ? [...kept, point] : kept), []);
}

function drawScatter() {
  const measure = data.measures.find(({ name }) => name === "keyphrase");
  byId("key-phrases").hidden = !measure;
  if (!measure || !window.Plotly) return;
  const points = listOf(measure).map(({ phrase, scores }) => ({ phrase, x: scores[1], y: scores[2] }));
  byId("scatter-note").textContent =
    `The first ${points.length} key phrases, ${measure.contrast}. Further right, the words belong together; ` +
    "higher up, the phrase marks those years.";
  const trace = {
    mode: "markers",
    x: points.map(({ x }) => x),
    y: points.map(({ y }) => y),
    text: points.map(({ phrase }) => label(phrase)),
    hovertemplate: "%{text}<br>phraseness %{x:.3~r}<br>informativeness %{y:.3~r}<extra></extra>",
    marker: { color: paint("accent"), size: 7, opacity: 0.6 },
  };
  const font = { family: paint("serif"), color: paint("ink") };
  draw("scatter", [trace], {
    hovermode: "closest",
    annotations: labelled(points).map(({ phrase, x, y }) => ({ x, y, text: label(phrase), showarrow: false, yshift: 12, font })),
    xaxis: { ...titled("phraseness"), tickformat: "~r" },
    yaxis: { ...titled("informativeness"), tickformat: "~r" },
  });
  byId("scatter").removeAllListeners("plotly_click");
  byId("scatter").on("plotly_click", (event) => toggle(points[event.points[0].pointIndex].phrase));
}

function drawDistribution() {
  const { measure } = state;
  const period = measure.distributions[state.period] ? state.period : WHOLE_CORPUS;
  const { width, bins } = measure.distributions[period] ?? { bins: {} };
  const [x, y] = [Object.keys(bins).map((bin) => (+bin + 0.5) * width), Object.values(bins)];
  const limit = measure.threshold ?? listOf(measure, state.period).at(-1)?.scores[0];
  const meaning = measure.threshold == null ? "the list here ends" : "--min-pmi";
  byId("distribution-note").textContent =
    `All ${whole(y.reduce((sum, count) => sum + count, 0))} ${measure.name} scores, ${measure.contrast ?? periodName(period)}, ` +
    `listed or not. The line marks ${measure.threshold == null ? "the last score of the list above" : "the threshold"}.`;
  const colours = x.map((middle) => paint(middle >= limit ? "accent" : "quiet"));
  const marker = { color: colours, opacity: x.map((middle) => (middle >= limit ? 0.85 : 0.35)) };
  const line = { type: "line", x0: limit, x1: limit, yref: "paper", y0: 0, y1: 1, line: { color: paint("series-1"), width: 1.5 } };
  const words = { x: limit, yref: "paper", y: 1, yanchor: "bottom", showarrow: false, font: { color: paint("series-1") } };
  draw("distribution", [{ type: "bar", x, y, width: 0.88 * width, marker, hovertemplate: "%{y:,} near %{x:.3~r}<extra></extra>" }], {
    shapes: limit == null ? [] : [line],
    annotations: limit == null ? [] : [{ ...words, text: `${meaning} ${measure.threshold ?? `at ${score(limit)}`}` }],
    xaxis: { ...titled(measure.name), showgrid: false, exponentformat: "none" },
    // Most measures have a long tail, which a plain scale would hide.
    yaxis: measure.threshold == null ? { ...titled("phrases (log scale)"), type: "log", dtick: 1 } : titled("phrases"),
  });
}

function drawCharts() {
  drawScatter();
  drawHistory();
  drawDistribution();
}
