import { ChevronDown, CircleCheck, CircleDashed, CircleX, Ellipsis } from "lucide-react";
import { Fragment, type ReactNode } from "react";
import { Link } from "wouter";
import { useDocuments } from "../state/documents";
import { count } from "../ui/format";
import { useElapsed } from "../ui/hooks";
import { Slash } from "../ui/Page";
import { Status } from "../ui/Status";
import { pipeUrl } from "../ui/urls";
import { ActionButton, ActionMenu } from "./ActionButtons";
import { hasUnsaved } from "./actions";
import { useEditor, usePart } from "./context";
import { OfferMenu } from "./OfferMenu";
import { runningJob } from "./state";

/** Leads back out of an opened component. */
export function Trail(): ReactNode {
  const { pipe, within } = useEditor();
  const uses = within ? within.split(".") : [];
  return uses.map((use, i) => {
    const url = pipeUrl(pipe, uses.slice(0, i).join("."), use);
    return (
      <Fragment key={url}>
        <Slash />
        <Link href={url} className="truncate hover:text-accent">
          {uses[i - 1] ?? pipe}
        </Link>
      </Fragment>
    );
  });
}

export function Verdict(): ReactNode {
  const editor = useEditor();
  const unsaved = useDocuments(() => hasUnsaved(editor));
  const checked = usePart((state) => Boolean(state.checked && (state.frozen || state.draft?.outline?.nodes.length)));
  const checking = usePart((state) => state.checking);
  const problems = usePart((state) => state.problems.length);
  const unset = usePart((state) => state.draft?.outline?.nodes.find((node) => node.unset)?.name);
  const isPipe = usePart((state) => Boolean(state.draft) && !editor.within);
  return (
    <>
      {isPipe && <OfferMenu />}
      <div role="status" aria-busy={checking} className="ml-1 flex">
        {problems > 0 ? (
          <button type="button" className="button bare text-bad" onClick={() => editor.showTab("problems")}>
            <CircleX /> {count(problems, "problem")}
          </button>
        ) : unset ? (
          <button type="button" className="button bare" onClick={() => editor.select(unset, true)}>
            <CircleDashed /> Set up {unset}
          </button>
        ) : (
          checked && (
            <span className="flex items-center gap-1.5 px-1.5 text-good">
              <CircleCheck /> No problems
            </span>
          )
        )}
      </div>
      {unsaved && <span className="rounded-full bg-warn-wash px-2 py-0.5 font-medium text-warn text-xs">Unsaved</span>}
    </>
  );
}

export function Buttons(): ReactNode {
  const job = usePart(runningJob);
  const seconds = useElapsed(job && Date.parse(job.started));
  const share = job?.activity.findLast((activity) => activity.share !== null)?.share;
  return (
    <>
      <div className="flex">
        <ActionButton name="palette" />
        <ActionButton name="undo" />
        <ActionButton name="redo" />
        <ActionMenu
          label="More actions"
          icon={Ellipsis}
          names={["viewer", "saveAs", "import", "bundle", "discard", "deletePipe"]}
        />
      </div>
      <ActionButton name="save" label />
      {job ? (
        <>
          <Status status="running">
            <span className="tabular-nums">
              Running… {share ? `${Math.floor(share * 100)}% · ` : ""}
              {seconds} s
            </span>
          </Status>
          <ActionButton name="cancel" label="Cancel" />
        </>
      ) : (
        <div className="flex gap-px">
          <ActionButton name="run" label className="primary rounded-r-none" />
          <ActionMenu
            label="Other ways to run"
            icon={ChevronDown}
            names={["runNode", "runFull", "force"]}
            className="!bg-accent !text-on-accent rounded-l-none"
          />
        </div>
      )}
    </>
  );
}
