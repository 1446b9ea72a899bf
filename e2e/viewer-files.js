// Makes logs with pictures, histograms and hyperparameters.

import { event, field, folderOf, prose, scalar, sound } from "./files.js";

const double = (number, value) => Buffer.from([(number << 3) | 1, ...Buffer.from(new Float64Array([value]).buffer)]);

/** A black bitmap of one row, which a test knows by its width. */
export function bitmap(width) {
  const header = new Uint32Array([54 + 4 * width, 0, 54, 40, width, 1, 1 | (32 << 16), 0, 0, 0, 0, 0, 0]);
  return Buffer.concat([Buffer.from("BM"), Buffer.from(header.buffer), Buffer.alloc(4 * width)]);
}

/** A batch of pictures, as TensorFlow 2 writes it. */
export function pictures(step, tag, ...widths) {
  const items = ["1", "1", ...widths.map(bitmap)].map((item) => field(8, item));
  return event(step, tag, field(8, [8, 7], ...items), field(9, field(1, field(1, "images"))));
}

/** 300 values, spread evenly over a range. */
export const histogram = (step, tag, low, high) =>
  event(step, tag, field(5, double(1, low), double(2, high), double(6, high), double(7, 300)));

export function hyperparameters(settings) {
  const entries = Object.entries(settings).map(([name, value]) =>
    field(1, field(1, name), field(2, field(3, `${value}`))),
  );
  return event(
    0,
    "_hparams_/session_start_info",
    field(9, field(1, field(1, "hparams"), field(2, field(3, ...entries)))),
  );
}

/** Three runs that log at steps 10 to 40 and save at 20 and 40. A picture is as wide as 100 times its run plus its step. */
export function sweepWithMedia() {
  const files = {};
  for (const [i, [name, lr, model]] of [
    ["a", 0.001, "bert"],
    ["b", 0.01, "bert"],
    ["c", 0.1, "roberta"],
  ].entries()) {
    const records = [10, 20, 30, 40].flatMap((step) => [
      scalar(step, "val_loss", i + 1 + Math.abs(step - 20) / 40),
      scalar(step, "val_acc", step + i),
      pictures(step, "picture", 100 * i + step),
      histogram(step, "weights", step, step + 60),
    ]);
    if (i === 0) records.push(pictures(20, "batch", 1, 2, 3), sound(20, "voice"), prose(20, "words", "<b>said</b>"));
    files[`${name}/events.out.tfevents.1`] = Buffer.concat([
      hyperparameters({ lr, model_path: model, seed: i }),
      ...records,
    ]);
    for (const step of [20, 40]) files[`${name}/step_${step}.pt`] = `weights ${name} ${step}`;
  }
  return folderOf(files);
}
