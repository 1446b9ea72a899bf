// Carries the turns between the engine and the SQLite module; wasm/sqlite/main.go describes them.

type Take = (message: unknown, answer: (wanted: unknown) => void) => void;

/** Returns the function for one turn. The module starts at the first, and again after it has failed. */
export function sqliteModule(compile: () => Promise<WebAssembly.Module>): (message: unknown) => Promise<unknown> {
  let running: Promise<Take> | undefined;
  let failTurn = (): void => {};

  function stopped(): void {
    running = undefined;
    failTurn();
  }

  async function run(): Promise<void> {
    const go = new Go();
    await go.run(await WebAssembly.instantiate(await compile(), go.importObject));
  }

  return (message) =>
    new Promise((answer, fail) => {
      failTurn = fail;
      running ??= new Promise((podiumSQLiteReady) => {
        Object.assign(self, { podiumSQLiteReady });
        run().then(stopped, stopped);
      });
      running.then((take) => take(message, answer)).catch(stopped);
    });
}
