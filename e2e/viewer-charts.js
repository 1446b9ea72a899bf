// Reads what the page's charts were given, and what they painted.

import { eventually, watchCalls } from "./harness.js";

/** Keeps what Go last sent for each chart in `window.charts`, by its figure or else its tag. */
export const watchCharts = (page) =>
  page.evaluateOnNewDocument(`window.charts = {};
    (${watchCalls})("chart", async ({ figure, tag }, read) => {
      const { value, object } = await read();
      window.charts[figure ?? tag] = { ...value, data: [...new Float64Array(object)] };
    })`);

export const chartOf = (tab, name) => tab.page.evaluate((name) => window.charts[name], name);

/** The x and y, in turn, of a chart's first line of a style. */
export async function pointsOf(tab, name, style) {
  const { lines, data } = await chartOf(tab, name);
  const { from, count } = lines.find((line) => line.style === style);
  return data.slice(2 * from, 2 * (from + count));
}

/** Where a point is on the screen, in the first chart within an element. */
export async function spot(tab, name, x, y, within = "") {
  const chart = await eventually(async () => (await chartOf(tab, name)) ?? Promise.reject(new Error(`No ${name}`)));
  const box = await eventually(() =>
    tab.page.$eval(`${within} .plot-area`, (area) => {
      area.scrollIntoView({ block: "nearest" });
      return new Promise((scrolled) => requestAnimationFrame(() => scrolled(area.getBoundingClientRect().toJSON())));
    }),
  );
  const share = (value, { range, log }) => {
    const [at, low, high] = [value, ...range].map(log ? Math.log : Number);
    return (at - low) / (high - low);
  };
  return [box.x + box.width * share(x, chart.x), box.y + box.height * (1 - share(y, chart.y))];
}

/** The red, green, blue and opacity that the first chart has at a point. */
export async function colourAt(tab, name, x, y) {
  const place = await spot(tab, name, x, y);
  return tab.page.$eval(
    ".plot canvas",
    (canvas, [x, y]) => {
      const { left, top } = canvas.getBoundingClientRect();
      return [...canvas.getContext("2d").getImageData(x - left, y - top, 1, 1).data];
    },
    place,
  );
}
