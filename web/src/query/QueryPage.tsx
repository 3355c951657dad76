import { Link2, Play, Plus } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from "react";
import { answer, api } from "../api/client";
import { Code, type CodeHandle, type Selected } from "../code";
import { quoted } from "../code/names";
import { record, text as textValue } from "../form/value";
import { newPipeFromText } from "../home/newPipe";
import { WaitingForRows } from "../results/Waiting";
import { inAddress, setInAddress } from "../state/address";
import { useEnvironment } from "../state/settings";
import { shortcut } from "../ui/keys";
import { Empty, Notice } from "../ui/Notice";
import { Page } from "../ui/Page";
import { Split } from "../ui/Split";
import { complain, toast } from "../ui/toast";
import { sqlUrl } from "../ui/urls";
import { Answer } from "./Answer";
import { Catalogue } from "./Catalogue";
import { addRecent, keepText, keptText } from "./kept";
import { Recent } from "./Recent";
import { Trouble } from "./Trouble";
import { useScope } from "./tables";
import { useRun } from "./useRun";

async function newPipeOf(sql: string): Promise<void> {
  const file = "pipes/query.yaml";
  const edits = [{ op: "add" as const, name: "result", body: record({ sql: textValue(sql.trim()) }) }];
  const draft = await answer(api.POST("/api/draft", { body: { pipe: "query", file, drafts: { [file]: "nodes: []\n" }, edits } }));
  await newPipeFromText("query", draft.text);
}

async function copyLink(sql: string): Promise<void> {
  await navigator.clipboard.writeText(`${location.origin}${sqlUrl}?${new URLSearchParams({ q: sql })}`);
  toast("The link is copied", "It opens the query without running it.");
}

/** Free SQL over the project's sources, tables and shared pipes. Only Run ever runs it. */
export function QueryPage(): ReactNode {
  const environment = useEnvironment();
  const [text, setText] = useState(keptText);
  const [selection, setSelection] = useState<Selected>();
  const code = useRef<CodeHandle>(null);
  const running = useRun();
  const { previewer, last, busy, problems, failure, outdated } = running;
  const chosen = selection?.text.trim() ? selection : { from: 0, text };
  const blank = !chosen.text.trim();

  const type = (typed: string): void => {
    setText(typed);
    keepText(typed);
  };
  // What it replaces can be had back from the recent ones.
  const open = (sql: string): void => {
    addRecent(text);
    type(sql.replace(/\r\n?/g, "\n"));
  };
  const takeLink = useEffectEvent(() => {
    const linked = inAddress("q");
    if (linked !== undefined) open(linked);
    setInAddress({ q: undefined });
  });
  useEffect(() => takeLink(), []);

  const run = (): void => void (blank || running.run(text, chosen));
  const onKey = useEffectEvent((event: KeyboardEvent): void => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || document.querySelector("dialog[open], [role=dialog]"))
      return;
    event.preventDefault();
    event.stopPropagation();
    run();
  });
  useEffect(() => {
    addEventListener("keydown", onKey, true);
    return () => removeEventListener("keydown", onKey, true);
  }, []);

  const insert = (name: string, isTable: boolean): void => {
    const words = isTable && !text.trim() ? `SELECT *\nFROM ${quoted(name)}` : quoted(name);
    // There is no cursor until the code editor has loaded.
    if (code.current) code.current.insert(words);
    else type(`${text} ${words}`.trimStart());
  };
  const unchanged = last?.whole === text;
  const trouble = (failure || problems.length > 0) && (
    <Trouble running={running} onJump={unchanged ? (offset) => code.current?.moveTo(offset) : undefined} />
  );
  const actions = (
    <button type="button" className="button" disabled={blank} onClick={() => newPipeOf(chosen.text).catch(complain)}>
      <Plus /> New pipe from it
    </button>
  );
  return (
    <Page title="SQL" actions={actions}>
      <Split name="catalogue" initial={18}>
        <Catalogue onPick={insert} />
        <Split name="query" initial={36} stacked>
          <div className="flex min-h-0 flex-1 flex-col">
            <div className="relative flex h-11 shrink-0 items-center gap-2 border-b px-2">
              <button type="button" className="button primary" disabled={blank} onClick={run}>
                <Play /> {chosen === selection ? "Run selection" : "Run"}
              </button>
              <kbd className="font-sans text-quiet text-xs">{shortcut("Ctrl+Enter")}</kbd>
              <WaitingForRows previewer={previewer} doing="Running" cancel="Cancel query" />
              <div className="flex-1" />
              {navigator.clipboard && (
                <button
                  type="button"
                  className="button bare"
                  disabled={!text.trim()}
                  onClick={() => copyLink(text).catch(complain)}
                >
                  <Link2 /> Copy link
                </button>
              )}
              <Recent onPick={open} />
            </div>
            <Code
              label="Query"
              language="sql"
              whole
              undoes
              focused
              placeholder="Write a SELECT, or click a table in the catalogue."
              value={text}
              onChange={type}
              onSelect={setSelection}
              handle={code}
              scope={useScope(text)}
              marks={unchanged ? problems.flatMap(({ mark }) => mark ?? []) : []}
            />
          </div>
          <div className="flex min-h-0 flex-1 flex-col">
            {last && last.environment !== environment && !busy && (
              <Notice tone="warn">
                This was run in {last.environment}. Run it again to see the rows of {environment}.
              </Notice>
            )}
            {last ? (
              <Answer
                previewer={previewer}
                seconds={last.seconds}
                trouble={trouble}
                onRefresh={outdated ? () => running.run(last.whole, last) : undefined}
              />
            ) : (
              <Empty>Run a query to see its rows. A query only reads, and changes nothing.</Empty>
            )}
          </div>
        </Split>
      </Split>
    </Page>
  );
}
