import { type RefObject, useEffect, useEffectEvent, useLayoutEffect, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { headerHeight, isScaled, lastTop, rowHeight, rowsInSight, scrollTopAt, topAt } from "./scroll";
import { clamp, type Span } from "./table";
import { useStateFor } from "./useStateFor";

export type Viewport = {
  frame: RefObject<HTMLElement | null>;
  top: number;
  left: number;
  width: number;
  /** Without the header. */
  height: number;
  rows: Span;
  setTop(top: number): void;
  setLeft(left: number): void;
  onScroll(): void;
};

/** What is in sight. The state leads and the scrollbars follow, so that drawing never has to read the page's layout. */
export function useViewport(count: number, dataset: string, listing: string): Viewport {
  const frame = useRef<HTMLElement>(null);
  const [{ width, height }, setSize] = useState(() => ({ width: innerWidth * 0.7, height: innerHeight / 2 }));
  const [wantedTop = 0, setTop] = useStateFor<number>(listing);
  const [left = 0, setLeft] = useStateFor<number>(dataset);
  const extent = { count, height };
  const top = clamp(wantedTop, 0, lastTop(extent));

  useLayoutEffect(() => {
    const element = frame.current as HTMLElement;
    const observer = new ResizeObserver(() => {
      // A frame with no rows is as tall as its header, which says nothing of the room that rows will have.
      const room = element.clientHeight - headerHeight;
      setSize((old) => ({ width: element.clientWidth, height: room > 0 ? room : old.height }));
    });
    observer.observe(element);
    return () => observer.disconnect();
  }, []);

  // Where the scrollbars were last seen. It tells the user's scrolling from the echo of ours.
  const seen = useRef({ scrollTop: 0, scrollLeft: 0 });
  const scrollTop = scrollTopAt(top, extent);
  useLayoutEffect(() => {
    const element = frame.current as HTMLElement;
    const follow = (axis: "scrollTop" | "scrollLeft", wanted: number): void => {
      if (Math.abs(seen.current[axis] - wanted) < 1) return;
      element[axis] = wanted;
      seen.current[axis] = element[axis];
    };
    follow("scrollTop", scrollTop);
    follow("scrollLeft", left);
  }, [scrollTop, left]);

  const onScroll = (): void => {
    const { scrollTop, scrollLeft } = frame.current as HTMLElement;
    const vertical = scrollTop !== seen.current.scrollTop;
    seen.current = { scrollTop, scrollLeft };
    flushSync(() => {
      if (vertical) setTop(topAt(scrollTop, extent));
      setLeft(scrollLeft);
    });
  };

  // A pixel of a scaled scrollbar is many rows, so the wheel must go around it.
  const onWheel = useEffectEvent((event: WheelEvent): void => {
    if (event.ctrlKey || event.shiftKey || event.deltaY === 0) return;
    event.preventDefault();
    const unit = [1, rowHeight, height][event.deltaMode] ?? 1;
    frame.current?.scrollBy(event.deltaX * unit, 0);
    flushSync(() => setTop(clamp(top + event.deltaY * unit, 0, lastTop(extent))));
  });
  const scaled = isScaled(count);
  useEffect(() => {
    if (!scaled) return;
    const element = frame.current;
    const listener = (event: WheelEvent): void => onWheel(event);
    element?.addEventListener("wheel", listener, { passive: false });
    return () => element?.removeEventListener("wheel", listener);
  }, [scaled]);

  return { frame, top, left, width, height, rows: rowsInSight(top, extent), setTop, setLeft, onScroll };
}
