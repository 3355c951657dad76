import { type ReactNode, useState } from "react";
import { shapeOf } from "../canvas/standing";
import { Code } from "../code";
import { TestCounts } from "../results/TestsTab";
import { chooseParam, useChosen } from "../state/settings";
import { count, typeName } from "../ui/format";
import { Status } from "../ui/Status";
import { ActionButton } from "./ActionButtons";
import { useEditor, usePart } from "./context";
import { patience } from "./Feedback";
import { OfferSummary } from "./OfferMenu";
import { useOutcome } from "./queries";
import { boxOf, nodeOf, nodeShown } from "./state";

function Part({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <div className="grid justify-items-start gap-1 break-words *:max-w-full">
      <h3 className="heading">{title}</h3>
      {children}
    </div>
  );
}

/** Renders its content only once it is opened. */
export function Folded({ title, children }: { title: string; children: ReactNode }): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary className="heading py-1">{title}</summary>
      {open && children}
    </details>
  );
}

export function Pairs({ pairs }: { pairs: [string, string][] }): ReactNode {
  return (
    <dl className="w-full">
      {pairs.map(([name, value]) => (
        <div key={name} className="flex justify-between gap-3">
          <dt className="truncate">{name}</dt>
          <dd className="max-w-[60%] truncate text-quiet" title={value}>
            {value}
          </dd>
        </div>
      ))}
    </dl>
  );
}

export function BoxLink({ id }: { id: string }): ReactNode {
  const editor = useEditor();
  return (
    <button type="button" className="link" onClick={() => editor.select(id, true)}>
      {boxOf(editor.state, id)?.name ?? id}
    </button>
  );
}

export function BoxSummary({ id }: { id: string }): ReactNode {
  const facts = usePart((state) => state.checked?.boxes[id]);
  const shape = usePart((state) => shapeOf(facts, state.seen));
  const sql = usePart((state) => state.checked?.script.find((section) => section.box === id)?.sql);
  const isNode = usePart((state) => Boolean(nodeOf(state, id)));
  const cause = usePart(
    (state) => Object.entries(state.checked?.boxes ?? {}).find(([, other]) => other.step === facts?.caused_by)?.[0],
  );
  const environment = usePart((state) => state.environment);
  const values = Object.entries(facts?.values ?? {});
  return (
    <>
      <Part title="Result">
        {shape && <p className="tabular-nums">{shape}</p>}
        {facts?.blocked_by ? (
          <p>
            It waits for <BoxLink id={facts.blocked_by} />.
          </p>
        ) : (
          !shape && <p className="text-quiet">None yet.</p>
        )}
        {!facts?.full &&
          facts?.sample?.map((sample) => (
            <p key={sample} className="text-warn">
              From a sample of {sample}.
            </p>
          ))}
        {facts?.stored && <p className="text-quiet">Cached, so the nodes below start from here.</p>}
        {facts?.too_large && <p className="text-quiet">Too large to cache, so each preview computes it.</p>}
        {isNode && facts?.valid && <Status status="finished">Up to date</Status>}
        {isNode && facts?.columns && facts.cause && (
          <>
            <p className={facts.failed ? "text-bad" : "text-quiet"}>
              {facts.caused_by ? "Stale, since " : "Stale: "}
              {facts.cause}. {cause && <BoxLink id={cause} />}
            </p>
            <ActionButton name="runNode" label />
          </>
        )}
      </Part>
      {isNode && <LatestRun id={id} />}
      {values.length > 0 && (
        <Part title={`Values in ${environment}`}>
          <Pairs pairs={values} />
        </Part>
      )}
      {facts?.columns && (
        <div>
          <Folded title="Columns">
            <Pairs pairs={facts.columns.map(({ name, type }) => [name, typeName(type)])} />
          </Folded>
          <Folded title={`Compiled SQL in ${environment}`}>
            <div className="flex rounded-md border bg-page">
              <Code label="Compiled SQL" language="sql" value={sql ?? ""} />
            </div>
          </Folded>
        </div>
      )}
    </>
  );
}

function LatestRun({ id }: { id: string }): ReactNode {
  const editor = useEditor();
  const outcome = useOutcome();
  const { ending, tests = [] } = (usePart(nodeShown) === id && outcome) || {};
  const failure = ending?.node.error ?? (ending?.node.blocked_by && ending.node.note);
  const told = usePart((state) => state.checked?.boxes[id]?.failed); // as the cause of its being stale
  const links = { Data: () => editor.showRows(false), Tests: () => editor.showTab("tests"), Log: () => editor.showLog("node") };
  return (
    <div className="grid gap-1">
      {failure && ending?.current && !told && (
        <p className="line-clamp-3 break-words text-bad">
          Run {ending.run.id}: {ending.problems[0]?.message ?? failure}
        </p>
      )}
      <div className="flex flex-wrap gap-x-3 empty:hidden">
        <TestCounts tests={tests} />
      </div>
      <div className="flex gap-3">
        {Object.entries(links).map(([name, show]) => (
          <button key={name} type="button" className="link" aria-label={`Show ${name}`} onClick={show}>
            {name}
          </button>
        ))}
      </div>
    </div>
  );
}

export function PipeSummary(): ReactNode {
  const editor = useEditor();
  const outline = usePart((state) => state.draft?.outline);
  const output = usePart((state) => state.draft?.output);
  const variables = usePart((state) => state.checked?.variables);
  const environment = usePart((state) => state.environment);
  const params = usePart((state) => state.draft?.params) ?? [];
  const given = new Map(useChosen((chosen) => chosen.params[editor.pipeFile]));
  const setParam = (name: string, value: string): void => {
    chooseParam(editor.pipeFile, name, value);
    editor.feedback.settle(patience);
  };
  return (
    <>
      <Part title="Result">
        <p>
          {count(outline?.nodes.length ?? 0, "node")}
          {output && (
            <>
              , ending in <BoxLink id={output} />
            </>
          )}
        </p>
        {!editor.within && <OfferSummary />}
      </Part>
      {params.length > 0 && (
        <Part title="Params for previews and runs">
          {params.map(({ name, default: usual = "required" }) => (
            <label key={name} className="flex w-full items-center gap-2">
              <span className="w-2/5 truncate">{name}</span>
              <input
                className="input flex-1"
                size={1}
                value={given.get(name) ?? ""}
                placeholder={usual}
                onChange={(event) => setParam(name, event.target.value)}
              />
            </label>
          ))}
        </Part>
      )}
      <Part title={`Variables in ${environment}`}>
        <Pairs pairs={Object.entries(variables ?? {})} />
      </Part>
    </>
  );
}
