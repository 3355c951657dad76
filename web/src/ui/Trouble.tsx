import { CircleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { sentence } from "./format";
import { Prose } from "./Prose";

/** What is wrong with the input above it, and what to do. */
export function Trouble({ problem }: { problem?: { message: string; hint?: string } }): ReactNode {
  if (!problem) return null;
  return (
    <div role="alert" className="flex min-w-0 scroll-my-20 gap-1.5 text-bad">
      <CircleAlert className="mt-0.5" />
      <div className="min-w-0 break-words">
        <Prose className="block">{sentence(problem.message)}</Prose>
        {problem.hint && <Prose className="block text-quiet">{sentence(problem.hint)}</Prose>}
      </div>
    </div>
  );
}
