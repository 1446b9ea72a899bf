// The build fills these in.
/** Whether this is the view of `podium serve`. The rest is for the static page alone. */
declare const SERVED: boolean;
declare const WASM_FILE: string;
declare const SQLITE_FILE: string;
declare const EXAMPLE_FILE: string;
declare const WORKER_SOURCE: string;
declare const PUMP_SOURCE: string;
declare const SITE: { version: string; page: string; files: string[]; lazy: string[] };

/** From Go's wasm_exec.js, which the build puts in front of the worker. */
declare class Go {
  importObject: WebAssembly.Imports;
  exit: (code: number) => void;
  run(instance: WebAssembly.Instance): Promise<void>;
}

declare module "*.css";
