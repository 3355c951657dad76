import type { ReactNode } from "react";
import type { PreviewProblem } from "../api/schema";
import { sentence } from "../ui/format";
import { Notice } from "../ui/Notice";
import { Prose } from "../ui/Prose";

type Props = {
  problem: Pick<PreviewProblem, "setting" | "message" | "hint" | "file" | "line">;
  action: string;
  onAct(): void;
  after?: string;
};

/** Says why there are no rows. The hint of a setting's problem stands at that setting. */
export function Problem({ problem: { setting = "", message, hint, file, line }, action, onAct, after }: Props): ReactNode {
  const [part = "", index] = setting.split(".");
  const number = Number(index) + 1;
  const source = file ? `${file}${line ? `, line ${line}` : ""}` : "Source";
  const place = { source, params: "Params", pivot: "Pivot", filters: `Filter ${number}`, fields: `Field ${number}` }[part];
  const button = (
    <button type="button" className="button h-6" onClick={() => onAct()}>
      {action}
    </button>
  );
  return (
    <Notice tone="bad" actions={button}>
      <Prose>{place ? `${place}: ${message}` : sentence(message) + (hint ? `. ${sentence(hint)}` : "")}</Prose> {after}
    </Notice>
  );
}
