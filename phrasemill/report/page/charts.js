// The charts. Plotly is read after the lists are shown, and until then these draw nothing.

const paint = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

/** Plotly reads tags, %{fields} and $formulas$ in a label, and lays it out left to right unless it is isolated. */
function label(phrase) {
  const text = data.phrases[phrase].replace(/[&<>%$]/g, (mark) => `&#${mark.charCodeAt(0)};`);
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
  // Centuries before any of the phrases would only squeeze the rest.
  const firsts = chosen.map(([phrase]) => data.histories[phrase][0][0]);
  const from = Math.max(0, Math.min(...firsts, data.periods.indexOf(state.period), data.periods.length - 8) - 2);
  const traces = chosen.map(([phrase, colour]) => ({
    type: data.periods.length > 1 ? "scatter" : "bar",
    mode: data.periods.length > 60 ? "lines" : "lines+markers",
    x: dated ? data.periods.slice(from) : ["all years"],
    y: historyOf(phrase, state.quantity).slice(from),
    name: label(phrase),
    yhoverformat: state.quantity === "count" ? "," : ",.3~r",
    line: { color: paint(`series-${colour}`), width: 2 },
    marker: { color: paint(`series-${colour}`), size: historyOf(phrase, "count").slice(from).map((count) => (count ? 6 : 0)), opacity: 1, line: { width: 0 } },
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

/** Labels for the best points, each on a side where it covers no point and no other label. Sizes are in pixels. */
function scatterLabels(points) {
  const size = { x: byId("scatter").clientWidth - 120, y: byId("scatter").clientHeight - 100 };
  const [xs, ys] = ["x", "y"].map((axis) => {
    const values = points.map((point) => point[axis]);
    const [least, most] = [Math.min(...values), Math.max(...values)];
    return values.map((value) => (most > least ? (value - least) / (most - least) : 0.5) * size[axis]);
  });
  const taken = xs.map((x, at) => ({ x, y: ys[at], width: 6, height: 6 }));
  const overlap = (a, b) => 2 * Math.abs(a.x - b.x) < a.width + b.width && 2 * Math.abs(a.y - b.y) < a.height + b.height;
  const font = { family: paint("serif"), color: paint("ink") };
  return points.slice(0, 30).flatMap(({ phrase, x, y }, at) => {
    const width = 6.4 * data.phrases[phrase].length;
    for (const [xshift, yshift] of [[width / 2 + 6, 0], [-width / 2 - 6, 0], [0, 12], [0, -12]]) {
      const box = { x: xs[at] + xshift, y: ys[at] + yshift, width, height: 14 };
      if (box.x - width / 2 < -20 || box.x + width / 2 > size.x + 30 || taken.some((other) => overlap(box, other))) continue;
      taken.push(box);
      return { x, y, xshift, yshift, text: label(phrase), showarrow: false, xanchor: "center", yanchor: "middle", font };
    }
    return [];
  });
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
  draw("scatter", [trace], {
    hovermode: "closest",
    annotations: scatterLabels(points),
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

/** One at a time, so that the page answers in between. */
function drawCharts() {
  for (const drawChart of [drawHistory, drawScatter, drawDistribution]) setTimeout(drawChart);
}
