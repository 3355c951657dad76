import type { LucideIcon } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { classes } from "./format";

type Props = ComponentProps<"button"> & { icon: LucideIcon; label: string };

export function IconButton({ icon: Icon, label, className, ...button }: Props): ReactNode {
  return (
    <button type="button" aria-label={label} title={label} className={classes("button bare w-7", className)} {...button}>
      <Icon />
    </button>
  );
}
