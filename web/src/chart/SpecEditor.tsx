import { type ReactNode, useState } from "react";
import { Code } from "../code";
import { Notice } from "../ui/Notice";
import { usePause } from "./usePause";

type Written = { text: string; fault?: string /** The spec that was last in force, as JSON. */; of: string };

function faultIn(text: string): string | undefined {
  try {
    const spec = JSON.parse(text);
    return spec && typeof spec === "object" && !Array.isArray(spec) ? undefined : "A spec is an object, in braces";
  } catch (error) {
    return (error as Error).message;
  }
}

export function SpecEditor({ spec, onChange }: { spec: unknown; onChange: (spec: unknown) => void }): ReactNode {
  const [written, setWritten] = useState<Written>();
  const of = JSON.stringify(spec);
  // A spec that came from elsewhere takes the place of what was typed.
  const { text, fault } = written?.of === of ? written : { text: JSON.stringify(spec, null, 2), fault: undefined };
  const { typed, type, flush } = usePause((next) => {
    const found = faultIn(next);
    setWritten({ text: next, fault: found, of: found ? of : JSON.stringify(JSON.parse(next)) });
    if (!found) onChange(JSON.parse(next));
  });
  const at = Number(/position (\d+)/.exec(fault ?? "")?.[1] ?? Number.NaN);
  return (
    <fieldset className="flex min-h-0 min-w-0 flex-1 flex-col" onBlur={flush}>
      <Code
        label="Vega-Lite spec"
        // JSON is YAML, as far as colours go.
        language="yaml"
        whole
        undoes
        value={typed ?? text}
        onChange={type}
        marks={fault && at >= 0 ? [{ from: at, to: at + 1, message: fault }] : []}
      />
      <div role="alert">{fault && <Notice tone="bad">{fault}. The chart is that of the last valid text.</Notice>}</div>
    </fieldset>
  );
}
