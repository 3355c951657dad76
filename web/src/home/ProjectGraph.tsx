import { Graph, layout } from "@dagrejs/dagre";
import { type Edge, Handle, type Node, type NodeProps, Position, ReactFlow } from "@xyflow/react";
import { type ReactNode, useMemo } from "react";
import { Link } from "wouter";
import type { Definition, PreviewSummary, Project } from "../api/schema";
import { iconOf } from "../canvas/kinds";
import type { Vertex } from "../canvas/layout";
import { classes, count } from "../ui/format";
import { endpointUrl, pipeUrl, sourceUrl, tableUrl } from "../ui/urls";

type Item = Vertex & {
  kind: "source" | "table" | "pipe" | "endpoint" | "export";
  name: string;
  detail?: string;
  url?: string;
  invalid?: boolean;
};
type ItemNode = Node<Item, "item">;

const size = { width: 200, height: 32 };

/** Sources and tables share one namespace. */
const inputId = (name: string): string => `input:${name.toLowerCase()}`;

function inputsOf(project: Project, summaries: PreviewSummary[]): Item[] {
  const read = summaries.flatMap((summary) => summary.sources ?? []);
  const writersOf = (id: string): string[] =>
    summaries.flatMap(({ name }) => (inputId(definitionOf(project, name)?.to ?? "") === id ? `pipe:${name}` : []));
  const input = (kind: Item["kind"], name: string, url?: string): Item => ({
    id: inputId(name),
    kind,
    name,
    url,
    reads: writersOf(inputId(name)),
  });
  const all = [
    ...project.sources.map(({ name }) => input("source", name, sourceUrl(name))),
    ...project.tables
      .filter(({ name, of }) => !of || read.includes(name))
      .map(({ name }) => input("table", name, tableUrl(name))),
    ...read.map((name) => input("source", name)),
  ];
  return all.filter((item, i) => all.findIndex(({ id }) => id === item.id) === i);
}

const definitionOf = (project: Project, pipe: string): Definition | undefined => project.pipes.find(({ name }) => name === pipe);

function itemsOf(project: Project, summaries: PreviewSummary[]): Item[] {
  return [
    ...inputsOf(project, summaries),
    ...summaries.flatMap(({ name, sources = [], pipes = [], exports = [], invalid }): Item[] => {
      const [{ nodes = 0, published } = {}, id] = [definitionOf(project, name), `pipe:${name}`];
      const end = (kind: Item["kind"], path: string, url?: string): Item => ({
        ...{ id: `${kind}:${name}:${path}`, kind, url },
        ...{ name: path.replace(/.*\//, ""), reads: [id] },
      });
      return [
        {
          ...{ id, kind: "pipe", name, invalid, url: pipeUrl(name) },
          detail: invalid ? "invalid" : count(nodes, "node"),
          reads: [...sources.map(inputId), ...pipes.map((pipe) => `pipe:${pipe}`)],
        },
        ...(published ? [end("endpoint", published, endpointUrl(published))] : []),
        ...exports.map((file) => end("export", file)),
      ];
    }),
  ];
}

function laidOut(items: Item[]): Graph {
  const graph = new Graph().setGraph({ rankdir: "LR", nodesep: 12, edgesep: 6, ranksep: 48 });
  for (const { id } of items) graph.setNode(id, { ...size });
  for (const { id, reads } of items) for (const input of reads) graph.setEdge(input, id, {});
  layout(graph);
  return graph;
}

function ItemCard({ data: { kind, name, detail, url, invalid } }: NodeProps<ItemNode>): ReactNode {
  const Icon = iconOf(kind);
  const look = classes(
    "pointer-events-auto flex items-center gap-1.5 border px-2.5",
    kind === "pipe" ? "rounded-lg bg-page font-medium" : "rounded-2xl bg-well",
    invalid ? "border-bad" : "border-edge",
    url && "hover:border-accent",
  );
  const content = (
    <>
      <Icon className={kind === "pipe" ? "text-accent" : "text-quiet"} />
      <span className="flex-1 truncate">{name}</span>
      <span className="font-normal text-quiet text-xs">{{ table: "table", endpoint: "API" }[kind as string] ?? detail}</span>
    </>
  );
  return (
    <>
      {url ? (
        <Link href={url} title={name} className={look} style={size} draggable={false}>
          {content}
        </Link>
      ) : (
        <div className={look} style={size} title={name}>
          {content}
        </div>
      )}
      <Handle type="target" position={Position.Left} className="invisible !size-px" />
      <Handle type="source" position={Position.Right} className="invisible !size-px" />
    </>
  );
}

const nodeTypes = { item: ItemCard };

/** The sources and tables, the pipes that read them, and what those write and serve. */
export function ProjectGraph({ project, summaries }: { project: Project; summaries: PreviewSummary[] }): ReactNode {
  const { nodes, edges } = useMemo(() => {
    const items = itemsOf(project, summaries);
    const graph = laidOut(items);
    const nodes = items.map(
      (item): ItemNode => ({
        id: item.id,
        type: "item",
        data: item,
        position: { x: graph.node(item.id).x ?? 0, y: graph.node(item.id).y ?? 0 },
        ...size,
      }),
    );
    const edges = items.flatMap(({ id, reads }) => reads.map((source): Edge => ({ id: `${source} ${id}`, source, target: id })));
    return { nodes, edges };
  }, [project, summaries]);
  return (
    <ReactFlow
      key={JSON.stringify(nodes)}
      aria-label="Graph of the project"
      defaultNodes={nodes}
      defaultEdges={edges}
      nodeTypes={nodeTypes}
      fitView
      fitViewOptions={{ maxZoom: 1, padding: "16px" }}
      minZoom={0.1}
      nodesDraggable={false}
      nodesConnectable={false}
      nodesFocusable={false}
      edgesFocusable={false}
      elementsSelectable={false}
      zoomOnScroll={false}
      preventScrolling={false}
      proOptions={{ hideAttribution: true }}
    />
  );
}
