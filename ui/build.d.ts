// The build fills these in.
declare const WASM_FILE: string;
declare const EXAMPLE_FILE: string;
declare const WORKER_SOURCE: string;
declare const PUMP_SOURCE: string;
declare const SITE: { version: string; page: string; files: string[] };

declare module "*.css";
