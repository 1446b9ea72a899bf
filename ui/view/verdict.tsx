import type { JSX } from "preact";
import { toggle } from "../actions";
import type { Verdict } from "../protocol";
import { Check } from "./parts";

export function GoldenVerdict({ verdict }: { verdict: Verdict }): JSX.Element {
  return (
    <section class={verdict.passed ? "verdict passed" : "verdict"} aria-label="Golden check">
      <h2>
        The golden check {verdict.passed ? "passed" : "failed"} against {verdict.file}
      </h2>
      <ul>
        {verdict.tags?.map(({ tag, passed, summary }) => (
          <li key={tag}>
            <b>{passed ? "Pass" : "Fail"}</b> {tag}: {summary}
          </li>
        ))}
      </ul>
      {verdict.unchecked?.length ? <p>Not checked: {verdict.unchecked.join(", ")}.</p> : null}
      <p>
        {verdict.problem} {verdict.note}
      </p>
      <div class="buttons">
        {verdict.canMerge && <Check label="Merge the logs" checked={verdict.merged} onChange={() => toggle("merge")} />}
        <button type="button" onClick={() => toggle("check")}>
          End the check
        </button>
      </div>
    </section>
  );
}
