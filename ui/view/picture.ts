import { save } from "../actions";
import { readTheme } from "./colours";
import { inFull } from "./name";
import { paint, paintSign } from "./paint";
import { type Drawing, layOut, type Size } from "./plot";

const [MARGIN, TITLE, ROW, SIGN, DENSITY] = [12, 32, 18, 20, 2];
const FONT = "12px system-ui, sans-serif";

/** Saves a chart with its title, every key of its legend in full, and its notes. */
export function savePicture(drawing: Drawing, size: Size, title: string): void {
  const canvas = document.createElement("canvas");
  const ctx = canvas.getContext("2d");
  if (!ctx) return;
  const theme = readTheme();
  const heading = `${title} ${drawing.caption}`;
  const widest = (texts: string[], font: string): number => {
    ctx.font = font;
    return texts.reduce((most, text) => Math.max(most, ctx.measureText(text).width), 0);
  };
  const labels = drawing.legend.map(({ name }) => inFull(name));
  const column = SIGN + widest(labels, FONT) + MARGIN;
  const width = Math.max(size.width, 2 * MARGIN + Math.max(column, widest([heading, ...drawing.notes], `600 ${FONT}`)));
  const columns = Math.floor((width - MARGIN) / column);
  const rows = Math.ceil(labels.length / columns);
  const foot = TITLE + size.height + ROW / 2;
  [canvas.width, canvas.height] = [DENSITY * width, DENSITY * (foot + ROW * (rows + drawing.notes.length))];

  ctx.fillStyle = theme("surface");
  ctx.fillRect(0, 0, canvas.width, canvas.height);
  ctx.scale(DENSITY, DENSITY);
  const plot = layOut(drawing, { width, height: size.height });
  paint(ctx, { ...plot, top: plot.top + TITLE }, theme);
  [ctx.fillStyle, ctx.textBaseline, ctx.font] = [theme("text"), "middle", `600 ${FONT}`];
  ctx.fillText(heading, MARGIN, TITLE / 2);
  ctx.font = FONT;
  drawing.legend.forEach((key, i) => {
    const [x, y] = [MARGIN + column * (i % columns), foot + ROW * Math.floor(i / columns)];
    paintSign(ctx, key, x + SIGN / 3, y, theme);
    ctx.fillText(labels[i] ?? "", x + SIGN, y);
  });
  for (const [i, note] of drawing.notes.entries()) ctx.fillText(note, MARGIN, foot + ROW * (rows + i));
  canvas.toBlob((blob) => blob && save(blob, `${title}.png`));
}
