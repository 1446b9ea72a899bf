// Compresses standard input for the build. Go's encoders of Zstandard leave a module 15% larger than this level does.

import { buffer } from "node:stream/consumers";
import { Zstd } from "@hpcc-js/wasm-zstd";

const LEVEL = 19;

process.stdout.write((await Zstd.load()).compress(await buffer(process.stdin), LEVEL));
