import type { PlanBox, PreviewDraft } from "../api/schema";
import type { Vertex } from "../canvas/layout";
import type { Positions } from "../state/document";

const origin = /^(source|pipe|input):/;

/** Reports whether a box's ID is that of a table from outside the pipe. */
export const isTable = (id: string): boolean => origin.test(id);
export const nameOf = (id: string): string => id.replace(origin, "");

/** A node's other outputs are part of its card. */
export function vertices(boxes: PlanBox[]): Vertex[] {
  const owners = new Map(boxes.map((box) => [box.id, box.of ?? box.id]));
  const cards = boxes
    .filter((box) => !box.of)
    .map((box) => ({ id: box.id, reads: (box.reads ?? []).map((id) => owners.get(id) ?? id) }));
  return [...cards.filter(({ id }) => isTable(id)), ...cards.filter(({ id }) => !isTable(id))];
}

/** Keeps the edges of a node that is half typed, so that the graph holds still. */
export function steady(before: PreviewDraft | undefined, next: PreviewDraft): PreviewDraft {
  if (!before) return next;
  if (!next.outline) return { ...before, text: next.text };
  const old = new Map(before.boxes.map((box) => [box.id, box]));
  const ids = new Set(next.boxes.map((box) => box.id));
  const kept: PlanBox[] = [];
  const stays = (id: string): boolean => {
    const box = old.get(id);
    if (!ids.has(id) && box && box.role !== "node" && (!box.of || ids.has(box.of))) {
      ids.add(id);
      kept.push(box);
    }
    return ids.has(id);
  };
  const boxes = next.boxes.map((box) =>
    box.broken && !box.reads ? { ...box, reads: old.get(box.id)?.reads?.filter(stays) } : box,
  );
  const broken = new Set(boxes.filter((box) => box.broken).map((box) => box.id));
  for (const box of before.boxes) if (box.of && broken.has(box.of)) stays(box.id);
  return { ...next, boxes: [...boxes, ...kept] };
}

/** Tells the old and the new name of a node that has taken another's place in the list. */
export function renamed(before: PreviewDraft | undefined, next: PreviewDraft): [string, string] | undefined {
  const [old = [], now = []] = [before, next].map((draft) => draft?.outline?.nodes.map((node) => node.name));
  const differing = old.flatMap((name, i) => (name === now[i] ? [] : [[name, now[i]] as [string, string]]));
  return old.length === now.length && differing.length === 1 ? differing[0] : undefined;
}

export function only(positions: Positions, cards: Vertex[]): Positions {
  return Object.fromEntries(cards.flatMap(({ id }) => (Object.hasOwn(positions, id) ? [[id, positions[id]]] : []))) as Positions;
}
