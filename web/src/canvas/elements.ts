import { type NodeHandle, Position } from "@xyflow/react";
import type { PlanBox, PresentPoint, PreviewDraft, Project } from "../api/schema";
import { type CardNode, chip } from "./Card";
import { roleOf } from "./kinds";
import { card } from "./layout";
import type { WireEdge } from "./Wire";

export const handle = (type: NodeHandle["type"], position: Position, x: number, y: number, id?: string): NodeHandle => ({
  ...{ type, position, id },
  ...{ x: x - 4, y: y - 4, width: 8, height: 8 },
});

// Sizes and handles are stated, so that nothing need be rendered to be measured.
function cardNode(box: PlanBox, kind: string, outputs: PlanBox[], position: PresentPoint): CardNode {
  const handles = [
    handle("target", Position.Top, card.width / 2, 0),
    handle("source", Position.Bottom, card.width / 2, card.height, box.id),
    ...outputs.map(({ id }, i) =>
      handle("source", Position.Bottom, chip.left + i * chip.pitch + chip.width / 2, chip.top + chip.height, id),
    ),
  ];
  return {
    id: box.id,
    type: "card",
    position,
    ...card,
    measured: card,
    handles,
    data: { box, kind, outputs },
    ariaLabel: `${box.name}, ${kind}`,
  };
}

/** Gives back the same object for a card that has not changed, which spares its rendering. */
export function cards(
  project: Project,
  draft: PreviewDraft,
  positionOf: (id: string) => PresentPoint | undefined,
  before: CardNode[],
): CardNode[] {
  const kinds = new Map(draft.outline?.nodes.map((node) => [node.name, node.kind]));
  const outputs = Map.groupBy(draft.boxes, (box) => box.of);
  const old = new Map(before.map((node) => [node.id, node]));
  // Two nodes of one name are a problem, and the first stands for both.
  const boxes = new Map((outputs.get(undefined) ?? []).toReversed().map((box) => [box.id, box]));
  return [...boxes.values()].reverse().map((box) => {
    const node = cardNode(
      box,
      box.role === "node" ? kinds.get(box.id) || "node" : roleOf(project, box),
      outputs.get(box.id) ?? [],
      positionOf(box.id) ?? { x: 0, y: 0 },
    );
    const same = old.get(box.id);
    return same && JSON.stringify([same.data, same.position]) === JSON.stringify([node.data, node.position]) ? same : node;
  });
}

export function wires({ boxes }: PreviewDraft): WireEdge[] {
  const byId = new Map(boxes.map((box) => [box.id, box]));
  return [...byId.values()].flatMap((box) =>
    (box.reads ?? []).flatMap((from, i): WireEdge[] => {
      const input = byId.get(from);
      if (!input) return [];
      const ends = { source: input.of ?? from, sourceHandle: from, target: box.id };
      const look = { className: input.role === "rejects" ? "rejected" : "", ariaLabel: `${input.name} into ${box.name}` };
      return [
        { id: JSON.stringify([from, box.id]), type: "wire", ...ends, ...look, data: { from, name: input.name, main: i === 0 } },
      ];
    }),
  );
}
