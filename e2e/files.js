// Makes the inputs of the browser tests, and reads their outputs with another program.

import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { corpus, root, scratch } from "./harness.js";

/** Writes a folder named "run" from paths and contents. */
export function folderOf(files, folder = join(scratch(), "run")) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

/** Writes out the site's example. */
export function exampleFolder() {
  const name = readdirSync(join(root, "dist")).find((name) => name.startsWith("example"));
  const encoded = Object.entries(JSON.parse(readFileSync(join(root, "dist", name))));
  const files = Object.fromEntries(encoded.map(([path, base64]) => [path, Buffer.from(base64, "base64")]));
  return folderOf(files, join(scratch(), "example"));
}

export function copyOf(name) {
  const folder = join(scratch(), "run");
  cpSync(corpus(name), folder, { recursive: true });
  return folder;
}

/** Makes new files a few seconds older, since a followed run holds back what may still be being written. */
export function backdate(path) {
  const { mtimeMs } = statSync(path);
  if (statSync(path).isDirectory()) for (const name of readdirSync(path)) backdate(join(path, name));
  else if (Date.now() - mtimeMs < 3000) utimesSync(path, new Date(), new Date(mtimeMs - 3000));
}

/** A log with val_loss at steps 1, 2, 3 and so on, and a checkpoint at each. */
export function runOf(losses) {
  const files = { "zz/metrics.csv": `step,val_loss\n${losses.map((loss, i) => `${i + 1},${loss}\n`).join("")}` };
  for (const step of losses.keys()) files[`step_${step + 1}.pt`] = `weights ${step + 1}`;
  return files;
}

export const unzip = (...args) => execFileSync(process.env.UNZIP_PROGRAM ?? "unzip", args, { maxBuffer: 1 << 28 });
export const membersOf = (zip) => unzip("-Z1", zip).toString().trim().split("\n");

const CRC_TABLE = Array.from({ length: 256 }, (_, byte) => {
  let crc = byte;
  for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0x82f63b78 : 0);
  return crc;
});

function checksum(data) {
  const crc = ~data.reduce((crc, byte) => CRC_TABLE[(crc ^ byte) & 255] ^ (crc >>> 8), -1) >>> 0;
  return Buffer.from(new Uint32Array([((crc >>> 15) | (crc << 17)) + 0xa282ead8]).buffer);
}

const varint = (n) => (n < 128 ? [n] : [(n & 127) | 128, ...varint(n >>> 7)]);

export function field(number, ...parts) {
  const content = Buffer.concat(parts.map((part) => Buffer.from(part)));
  return Buffer.concat([Buffer.from([(number << 3) | 2, ...varint(content.length)]), content]);
}

/** One record of an event file. */
function eventAt(seconds, step, tag, ...content) {
  const time = Buffer.from(new Float64Array([seconds]).buffer);
  const payload = Buffer.from([9, ...time, 16, ...varint(step), ...field(5, field(1, field(1, tag), ...content))]);
  const length = Buffer.from(new BigUint64Array([BigInt(payload.length)]).buffer);
  return Buffer.concat([length, checksum(length), payload, checksum(payload)]);
}

export const event = (step, tag, ...content) => eventAt(1.7e9 + step, step, tag, ...content);

export const scalar = (step, tag, value, seconds = 1.7e9 + step) =>
  eventAt(seconds, step, tag, [21], new Float32Array([value]).buffer);
export const prose = (step, tag, text) =>
  event(step, tag, field(8, [8, 7], field(8, text)), field(9, field(1, field(1, "text"))));

/** A tenth of a second of silence. */
export function sound(step, tag) {
  const header = Buffer.from(
    "RIFF\x44\x03\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\x40\x1f\0\0\x40\x1f\0\0\x01\0\x08\0data\x20\x03\0\0",
    "latin1",
  );
  return event(step, tag, field(6, field(4, header, Buffer.alloc(800, 128))));
}
