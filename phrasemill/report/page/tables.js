// The lists.

const FIRST_ROWS = 12;
const FIRST_TRENDS = 8;
const MOST_MATCHES = 300;
const FLAGS = {
  "few-volumes": "frequent, but in only one or two volumes",
  burst: "nearly all of it falls in one period",
  "split-word": "probably one word, broken in two",
  "long-s": "probably an old long s, read as f",
  "final-letter": "a Hebrew final letter inside a word",
};

const phraseText = (phrase) => element("bdi", { dir: direction, lang: language }, data.phrases[phrase]);
const flag = (name) => element("span", { class: "flag", title: FLAGS[name], dir: "ltr" }, name);
const leftToRight = (text) => element("bdi", { dir: "ltr" }, text);

function phraseButton(phrase) {
  return element("button", { class: "phrase", "data-phrase": phrase, click: () => toggle(phrase) }, phraseText(phrase));
}

function sparkline(phrase) {
  const rates = historyOf(phrase, "rate");
  if (!rates) return "";
  const [picture, line] = ["svg", "polyline"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  const highest = Math.max(...rates);
  line.setAttribute("points", rates.map((rate, at) => `${(72 * at) / (rates.length - 1)},${17 - (16 * rate) / highest}`));
  picture.setAttribute("class", "spark");
  picture.setAttribute("aria-hidden", true);
  picture.append(line);
  return picture;
}

function columnsFor(rows) {
  const number = (name, title, value, print, extra = "") => ({
    name, title, value, style: `number ${extra}`, cell: (row) => [leftToRight(print(value(row)))],
  });
  return [
    number("rank", "#", (row) => row.rank, whole, "rank"),
    {
      name: "phrase",
      title: "Phrase",
      value: (row) => data.phrases[row.phrase],
      cell: (row) => [phraseButton(row.phrase), ...(row.flags ? row.flags.split(" ").map(flag) : [])],
    },
    state.query && !state.measure.contrast && number("period", "Period", (row) => row.period, periodName),
    data.periods.length > 1 && { title: "Over time", style: "roomy", cell: (row) => [sparkline(row.phrase)] },
    number("score", "Score", (row) => row.scores[0], score),
    number("count", "Count", (row) => row.count, whole),
    rows.some((row) => row.volumes) && number("volumes", "Volumes", (row) => row.volumes ?? 0, whole, "roomy"),
  ].filter(Boolean);
}

function headerOf(column) {
  const sorted = state.sort.column === column.name;
  const click = () => {
    state.sort = { column: column.name, ascending: sorted ? !state.sort.ascending : !/score|count|volumes/.test(column.name) };
    showList();
    byId(`sort-${column.name}`).focus();
  };
  const order = sorted ? (state.sort.ascending ? "ascending" : "descending") : null;
  const title = column.value ? element("button", { id: `sort-${column.name}`, dir: "ltr", click }, column.title) : column.title;
  return element("th", { scope: "col", class: column.style, "aria-sort": order }, title);
}

function listedRows() {
  const { measure, query } = state;
  const periods = query && !measure.contrast ? data.periods : [state.period];
  const rows = periods.flatMap((period) => listOf(measure, period));
  return query ? rows.filter((row) => folded(data.phrases[row.phrase]).includes(folded(query))) : rows;
}

function showList() {
  const { measure, query, sort } = state;
  const rows = listedRows();
  const columns = columnsFor(rows);
  const { value } = columns.find((column) => column.name === sort.column) ?? columns[0];
  const compare = (a, b) => (typeof a === "string" ? a.localeCompare(b) : a - b);
  rows.sort((a, b) => compare(value(a), value(b)) * (sort.ascending ? 1 : -1));
  const cells = (row) => columns.map((column) => element("td", { class: column.style }, ...column.cell(row)));
  byId("list").tHead.replaceChildren(element("tr", {}, ...columns.map(headerOf)));
  byId("list").tBodies[0].replaceChildren(
    ...rows.slice(0, state.allRows ? MOST_MATCHES : FIRST_ROWS).map((row) => element("tr", {}, ...cells(row))),
  );
  const heading = measure.contrast ? `Key phrases, ${measure.contrast}` : `Top phrases of ${inPeriod(state.period)}`;
  byId("list-title").textContent = query ? `${whole(rows.length)} ${rows.length === 1 ? "match" : "matches"}` : heading;
  byId("list-note").textContent = `${measure.name}: ${measure.summary}`;
  const nothing = query
    ? `The search covers the first ${data.top} phrases of each list. For any other phrase, run phrasemill explain.`
    : "No phrase passes the limits here.";
  byId("list-empty").textContent = rows.length ? "" : nothing;
  showMore("more", rows.length > FIRST_ROWS, state.allRows, Math.min(rows.length, MOST_MATCHES));
  showChosen();
}

function changeOf(trend, count, earlier) {
  if (trend === "new" || !earlier) return `${whole(count)} times`;
  if (!count) return "gone";
  const place = data.periods.indexOf(state.period);
  const factor = count / data.totals[place] / (earlier / data.totals[place - 1]);
  return `${factor > 1 ? "×" : "÷"} ${Math.max(factor, 1 / factor).toLocaleString("en", { maximumSignificantDigits: 2 })}`;
}

function showTrends() {
  const lists = data.trends[state.period] ?? {};
  const nothing = state.period === data.periods[0] ? "There is no earlier period." : "None.";
  byId("trends-title").textContent = `What changed in ${inPeriod(state.period)}`;
  for (const trend of ["new", "rising", "fading"]) {
    const rows = (lists[trend] ?? []).slice(0, state.allTrends ? data.top : FIRST_TRENDS);
    const shown = rows.map(([phrase, count, earlier, cause]) =>
      element("tr", {},
        element("td", {}, phraseButton(phrase)),
        element("td", { class: "cause" }, cause ?? ""),
        element("td", { class: "number quiet", title: `Count: ${whole(earlier)} before, ${whole(count)} now` },
          leftToRight(changeOf(trend, count, earlier)))));
    const none = element("tr", {}, element("td", { class: "quiet" }, leftToRight(nothing)));
    byId(trend).tBodies[0].replaceChildren(...(shown.length ? shown : [none]));
  }
  const longest = Math.max(0, ...Object.values(lists).map((rows) => rows.length));
  showMore("more-trends", longest > FIRST_TRENDS, state.allTrends, "more");
  showChosen();
}

function showMore(id, needed, open, amount) {
  byId(id).hidden = !needed;
  byId(id).textContent = open ? "Show fewer" : `Show ${amount}`;
}

/** Changes the lists in place, so that the keyboard's focus stays where it is. */
function showChosen() {
  const colour = (phrase) => `--colour: var(--series-${state.chosen.get(phrase) ?? 0})`;
  for (const button of document.querySelectorAll("button.phrase")) {
    button.setAttribute("aria-pressed", state.chosen.has(+button.dataset.phrase));
    button.setAttribute("style", colour(+button.dataset.phrase));
  }
  const chip = (phrase) => {
    const click = () => {
      toggle(phrase);
      (byId("chosen").firstChild ?? byId("quantity")).focus();
    };
    const missing = data.histories[phrase] ? "" : leftToRight(" (history left out)");
    const label = `Remove ${data.phrases[phrase]}`;
    return element("button", { style: colour(phrase), "aria-label": label, click }, phraseText(phrase), missing);
  };
  byId("chosen").replaceChildren(...[...state.chosen.keys()].map(chip));
}
