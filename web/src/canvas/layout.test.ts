import { expect, test } from "vitest";
import type { Positions } from "../state/document";
import { arrange, card, place, type Vertex } from "./layout";

/** Up to 30 vertices, each of which reads up to three before it. */
function randomGraph(seed: number): Vertex[] {
  let state = seed * 7919;
  const below = (limit: number) => {
    state = (state * 48271) % 2147483647;
    return state % limit;
  };
  return Array.from({ length: 2 + below(29) }, (_, i) => ({
    id: `n${i}`,
    reads: [...new Set(Array.from({ length: i && below(4) }, () => `n${below(i)}`))],
  }));
}

function overlaps(positions: Positions): string[] {
  const spots = Object.entries(positions);
  return spots.flatMap(([id, a], i) =>
    spots
      .slice(0, i)
      .filter(([, b]) => Math.abs(a.x - b.x) < card.width && Math.abs(a.y - b.y) < card.height)
      .map(([other]) => `${id} covers ${other}`),
  );
}

const seeds = Array.from({ length: 300 }, (_, i) => i + 1);

test("arranged cards never overlap, and each stands below what it reads", () => {
  for (const seed of seeds) {
    const graph = randomGraph(seed);
    const positions = arrange(graph);
    const y = (id: string) => positions[id]?.y ?? Number.NaN;
    expect(overlaps(positions), `seed ${seed}`).toEqual([]);
    expect(
      graph.filter(({ id, reads }) => !reads.every((input) => y(input) < y(id))),
      `seed ${seed}`,
    ).toEqual([]);
  }
});

test("new cards find free spots, and no other card moves", () => {
  for (const seed of seeds) {
    const graph = randomGraph(seed);
    const known = arrange(graph.slice(0, Math.ceil(graph.length / 2)));
    const positions = place(graph, known);
    expect(Object.keys(positions), `seed ${seed}`).toHaveLength(graph.length);
    expect(positions, `seed ${seed}`).toMatchObject(known);
    expect(overlaps(positions), `seed ${seed}`).toEqual([]);
  }
});
