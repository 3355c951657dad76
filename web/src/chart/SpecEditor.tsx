import { type ReactNode, useEffect, useState } from "react";
import { Code } from "../code";
import { usePause } from "./usePause";

/** What was typed, and the spec that was then in force, as JSON. */
type Written = { text: string; fault?: string; of: string };

function faultIn(text: string): string | undefined {
  try {
    const spec = JSON.parse(text);
    return spec && typeof spec === "object" && !Array.isArray(spec) ? undefined : "A spec is an object, in braces";
  } catch (error) {
    return `The spec is not JSON: ${(error as Error).message}`;
  }
}

type Props = {
  spec: unknown;
  onChange: (spec: unknown) => void;
  /** Tells why the text is no spec. A notice in this narrow pane would push the cursor out of sight. */
  onFault: (fault?: string) => void;
};

export function SpecEditor({ spec, onChange, onFault }: Props): ReactNode {
  const [written, setWritten] = useState<Written>();
  const of = JSON.stringify(spec);
  // A spec that came from elsewhere takes the place of what was typed.
  const { text, fault } = written?.of === of ? written : { text: JSON.stringify(spec, null, 2), fault: undefined };
  const { typed, type, flush } = usePause((next) => {
    const found = faultIn(next);
    setWritten({ text: next, fault: found, of: found ? of : JSON.stringify(JSON.parse(next)) });
    if (!found) onChange(JSON.parse(next));
  });
  useEffect(() => {
    onFault(fault);
    return () => onFault(undefined);
  }, [fault, onFault]);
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
    </fieldset>
  );
}
