import { CircleAlert, Info, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { classes } from "./format";

const tones = {
  info: { Icon: Info, colours: "bg-well text-quiet" },
  warn: { Icon: TriangleAlert, colours: "bg-warn-wash text-warn" },
  bad: { Icon: CircleAlert, colours: "bg-bad-wash text-bad" },
};

type Props = { tone: keyof typeof tones; children: ReactNode; actions?: ReactNode };

/** A line across a pane. */
export function Notice({ tone, children, actions }: Props): ReactNode {
  const { Icon, colours } = tones[tone];
  return (
    <div className={classes("flex shrink-0 items-center gap-2 border-b px-3 py-1.5", colours)}>
      <Icon role="img" aria-hidden={false} aria-label={{ info: "Note", warn: "Warning", bad: "Error" }[tone]} />
      <div className="min-w-0 flex-1 break-words">{children}</div>
      {actions && <div className="flex gap-1.5 text-ink">{actions}</div>}
    </div>
  );
}

export function Empty({ children }: { children: ReactNode }): ReactNode {
  return <div className="m-auto grid max-w-md justify-items-center gap-3 p-6 text-center text-quiet">{children}</div>;
}
