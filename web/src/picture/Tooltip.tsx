import { type ReactNode, useLayoutEffect, useRef } from "react";
import { createPortal } from "react-dom";
import { classes } from "../ui/format";
import type { Box, Hover } from "./drawing";

/** A hover, with the pointer's place in the window. */
export type Pointed = Hover & { clientX: number; clientY: number };

const offset = 14;
const place = ({ x, y, width, height }: Box): object => ({ left: x, top: y, width, height });

/** Marks what the pointer is on, over the picture, so that nothing is drawn again. */
export function Highlight({ band, ring, dots }: Hover): ReactNode {
  return (
    <div className="pointer-events-none *:absolute">
      {band && <div className="bg-ink/6" style={place(band)} />}
      {ring && <div className={ring.width ? "border-[1.5px] border-ink" : "border-edge border-l"} style={place(ring)} />}
      {dots?.map(({ x, y, colour }) => (
        <div
          key={colour}
          className="-translate-1/2 size-3 rounded-full border-2 border-page"
          style={{ left: x, top: y, background: colour }}
        />
      ))}
    </div>
  );
}

export function Tooltip({ title, rows, clientX, clientY }: Pointed): ReactNode {
  const element = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (!element.current) return;
    const { offsetWidth, offsetHeight, style } = element.current;
    const beside = (at: number, size: number, room: number): number =>
      Math.max(0, at + offset + size > room - 4 ? at - offset - size : at + offset);
    style.translate = `${beside(clientX, offsetWidth, innerWidth)}px ${beside(clientY, offsetHeight, innerHeight)}px`;
  });
  return createPortal(
    <div
      ref={element}
      role="tooltip"
      className="popup pointer-events-none fixed top-0 left-0 grid max-w-md gap-0.5 px-2.5 py-1.5 text-xs"
    >
      {title && <div className={classes("wrap-anywhere font-semibold", title.standIn && "text-quiet italic")}>{title.text}</div>}
      {rows.map(({ name, value, colour }, i) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: names may repeat, and rows hold no state
        <div key={i} className="flex items-baseline gap-1.5">
          {colour && <span className="size-2 shrink-0 rounded-xs" style={{ background: colour }} />}
          <span className={classes("wrap-anywhere flex-1 text-quiet", name.standIn && "italic")}>{name.text}</span>
          <span className="wrap-anywhere max-w-72 pl-3 text-right font-medium tabular-nums">{value}</span>
        </div>
      ))}
    </div>,
    document.body,
  );
}
