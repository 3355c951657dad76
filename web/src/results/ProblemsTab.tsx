import { CircleX } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import type { PreviewProblem } from "../api/schema";
import { jumpTo, showLine } from "../editor/actions";
import { useEditor, usePart } from "../editor/context";
import { boxOf } from "../editor/state";
import { Empty } from "../ui/Notice";
import { Prose } from "../ui/Prose";
import { fileUrl } from "../ui/urls";

export function ProblemsTab(): ReactNode {
  const problems = usePart((state) => state.problems);
  if (problems.length === 0) return <Empty>There are no problems.</Empty>;
  return (
    <ul className="min-h-0 flex-1 overflow-auto">
      {problems.map((problem) => (
        <Problem key={`${problem.file}:${problem.line}:${problem.column}${problem.message}`} problem={problem} />
      ))}
    </ul>
  );
}

function Problem({ problem }: { problem: PreviewProblem }): ReactNode {
  const editor = useEditor();
  const { place, part, hint, within } = problem;
  const path = place?.path.map((step) => (/^\d+$/.test(step) ? `row ${Number(step) + 1}` : step)) ?? [];
  const where = [boxOf(editor.state, problem.box)?.name, ...(part ? [part, ...path.slice(-1)] : path)]
    .filter(Boolean)
    .join(" · ");
  return (
    <li className="flex items-start gap-3 border-b pr-3 hover:bg-well">
      <button
        type="button"
        title={place && [place.node && `nodes.${place.node}`, ...place.path].filter(Boolean).join(".")}
        className="flex min-w-0 flex-1 gap-2 py-2 pl-3 text-left"
        onClick={() => jumpTo(editor, problem)}
      >
        <CircleX className="mt-0.5 text-bad" />
        <span className="grid min-w-0 gap-0.5 break-words">
          {where && <span className="font-semibold">{where}</span>}
          <Prose>{problem.message}</Prose>
          {hint && <Prose className="whitespace-pre-line text-quiet">{hint}</Prose>}
          {within && <span className="text-quiet">in {within}</span>}
        </span>
      </button>
      <span className="py-2">
        <Position problem={problem} />
      </span>
    </li>
  );
}

/** Leads to a problem's line. */
export function Position({ problem: { file, line, column }, label }: { problem: PreviewProblem; label?: string }): ReactNode {
  const editor = useEditor();
  const position = `${file}${line ? `:${line}` : ""}`;
  if (file === editor.state.file) {
    return (
      <button type="button" className="link text-xs" title={position} onClick={() => showLine(editor, line, column)}>
        {label ?? position}
      </button>
    );
  }
  if (!file || !/\.ya?ml$/i.test(file)) return file && <span className="text-quiet text-xs">{position}</span>;
  return (
    <Link className="link text-xs" title={position} href={fileUrl(file, line)}>
      {label ?? position}
    </Link>
  );
}
