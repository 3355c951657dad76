import { useReactFlow } from "@xyflow/react";
import { type RefObject, useEffect, useRef } from "react";
import { useEditor, usePart } from "../editor/context";
import { boxOf } from "../editor/state";
import type { CardNode } from "./Card";
import { card } from "./layout";

const margin = { side: 14, top: 48, bottom: 28 };
/** Below this the names cannot be read, so a larger graph is shown from its top. */
const legible = 0.6;

/** Fits the graph when asked, and pans just far enough to show a box that is revealed. It returns the ref of the frame. */
export function useViewport(nodes: CardNode[]): RefObject<HTMLDivElement | null> {
  const editor = useEditor();
  const flow = useReactFlow();
  const frame = useRef<HTMLDivElement>(null);
  const reveal = usePart((state) => state.reveal);
  const done = useRef<typeof reveal | "never">("never");
  const ready = flow.viewportInitialized;

  useEffect(() => {
    const size = frame.current?.getBoundingClientRect();
    if (!ready || !size || done.current === reveal) return;
    const first = done.current === "never";
    const id = first ? editor.state.selected : reveal?.box;
    const node = nodes.find((other) => other.id === (boxOf(editor.state, id)?.of ?? id));
    let view = first || !id ? fitted(nodes, size, first ? legible : 0.2) : flow.getViewport();
    if (node) {
      const shift = (at: number, length: number, from: number, to: number): number =>
        Math.max(0, from - at) - Math.max(0, at + length - to);
      const { x, y, zoom } = view;
      view = {
        x: x + shift(x + node.position.x * zoom, card.width * zoom, margin.side, size.width - margin.side),
        y: y + shift(y + node.position.y * zoom, card.height * zoom, margin.top, size.height - margin.bottom),
        zoom,
      };
    }
    done.current = reveal;
    void flow.setViewport(view);
  }, [editor, flow, ready, reveal, nodes]);
  return frame;
}

function fitted(nodes: CardNode[], frame: DOMRect, leastZoom: number): { x: number; y: number; zoom: number } {
  const [xs, ys] = [nodes.map((node) => node.position.x), nodes.map((node) => node.position.y)];
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  const [width, height] = [Math.max(...xs) + card.width - left, Math.max(...ys) + card.height - top];
  const zoom = Math.max(
    leastZoom,
    Math.min(1, (frame.width - 2 * margin.side) / width, (frame.height - margin.top - margin.bottom) / height),
  );
  const middle = width * zoom > frame.width ? (xs[ys.indexOf(top)] ?? left) + card.width / 2 : left + width / 2;
  return { x: Math.round(frame.width / 2 - middle * zoom), y: Math.round(margin.top - top * zoom), zoom };
}
