import type { JSX } from "preact";
import { planPruning } from "../actions";
import type { Pruning } from "../protocol";

export function FreeSpace({ pruning }: { pruning: Pruning | null }): JSX.Element {
  return (
    <section class="card" aria-label="Free the disk">
      <h2>Free the disk</h2>
      <button type="button" onClick={planPruning}>
        See what could be deleted
      </button>
      <p role="status">{pruning?.text ?? <span class="muted">This page deletes nothing.</span>}</p>
      {pruning?.command && (
        <>
          <pre class="command">{pruning.command}</pre>
          <small class="muted">{pruning.advice}</small>
        </>
      )}
    </section>
  );
}
