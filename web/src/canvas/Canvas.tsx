import {
  type Connection,
  type OnConnectEnd,
  type OnNodesChange,
  Panel,
  ReactFlow,
  ReactFlowProvider,
  useReactFlow,
} from "@xyflow/react";
import { type KeyboardEvent, type ReactNode, useEffect, useMemo, useRef, useState } from "react";
import { useProject } from "../api/queries";
import type { PreviewDraft } from "../api/schema";
import { ActionButton, ActionsOnRightClick } from "../editor/ActionButtons";
import { actions, perform } from "../editor/actions";
import { useEditor, usePart } from "../editor/context";
import { apply, moveNodes } from "../editor/edits";
import { boxOf } from "../editor/state";
import type { Positions } from "../state/document";
import { useDocuments } from "../state/documents";
import { Empty, Notice } from "../ui/Notice";
import { Card, type CardNode } from "./Card";
import { cards, wires } from "./elements";
import { card } from "./layout";
import { useViewport } from "./viewport";
import { Wire, type WireEdge } from "./Wire";

const nodeTypes = { card: Card };
const edgeTypes = { wire: Wire };
const options = { hideAttribution: true };
const arrows: Record<string, [number, number]> = { ArrowLeft: [-8, 0], ArrowRight: [8, 0], ArrowUp: [0, -8], ArrowDown: [0, 8] };
const keysHelp = { "node.a11yDescription.default": "Enter shows its rows, and the arrow keys move it." };

export function Canvas(): ReactNode {
  const editor = useEditor();
  const frozen = usePart((state) => state.frozen);
  const empty = usePart((state) => state.draft?.boxes.length === 0);
  return (
    <section aria-label="Canvas" className="flex min-h-0 flex-1 flex-col bg-well">
      {editor.within && <Notice tone="info">This is {editor.state.file}. A change holds for every use of it.</Notice>}
      {frozen && <Notice tone="warn">The canvas waits until the YAML can be read.</Notice>}
      {empty ? (
        !frozen && (
          <Empty>
            This pipe has no nodes yet. Start from a source, or with SQL.
            <ActionButton name="add" label className="primary" />
          </Empty>
        )
      ) : (
        <ReactFlowProvider>
          <Graph />
        </ReactFlowProvider>
      )}
    </section>
  );
}

function useElements(dragged: Positions, clicked?: string): { nodes: CardNode[]; edges: WireEdge[] } {
  const draft = usePart((state) => state.draft as PreviewDraft);
  const project = useProject();
  const placed = usePart((state) => state.positions);
  const moved = useDocuments((documents) => documents[draft.file]?.positions);
  const before = useRef<CardNode[]>([]);
  const nodes = useMemo(() => {
    const positions = new Map(Object.entries({ ...placed, ...moved, ...dragged }));
    const next = cards(project, draft, (id) => positions.get(id), before.current);
    if (next.length !== before.current.length || next.some((node, i) => node !== before.current[i])) before.current = next;
    return before.current;
  }, [project, draft, placed, moved, dragged]);
  const drawn = useMemo(() => JSON.stringify(wires(draft)), [draft]);
  const edges = useMemo(
    () => (JSON.parse(drawn) as WireEdge[]).map((edge) => ({ ...edge, selected: edge.id === clicked })),
    [drawn, clicked],
  );
  return { nodes, edges };
}

function Graph(): ReactNode {
  const editor = useEditor();
  const flow = useReactFlow();
  const frozen = usePart((state) => state.frozen);
  const [dragged, setDragged] = useState<Positions>({});
  const [clicked, setClicked] = useState<string>();
  const { nodes, edges } = useElements(dragged, clicked);
  const frame = useViewport(nodes);
  useEffect(() => editor.store.subscribe((now, before) => now.selected !== before.selected && setClicked(undefined)), [editor]);

  const onNodesChange: OnNodesChange<CardNode> = (changes) => {
    for (const change of changes) {
      if (change.type !== "position" || !change.position) continue;
      const spot = { [change.id]: { x: Math.round(change.position.x), y: Math.round(change.position.y) } };
      if (!change.dragging) moveNodes(editor, spot, false);
      setDragged(change.dragging ? spot : {});
    }
  };
  const connect = ({ sourceHandle, target }: Connection, instead?: string): unknown =>
    apply(editor, { op: "connect", node: target, from: boxOf(editor.state, sourceHandle ?? "")?.name, instead });
  // A wire that is let go on a card connects to it, and one let go on the canvas asks for a node there.
  const onConnectEnd: OnConnectEnd = (event, { isValid, fromHandle }) => {
    if (isValid || fromHandle?.type !== "source" || !fromHandle.id || !(event instanceof MouseEvent)) return;
    const target = (event.target as Element).closest<HTMLElement>(".react-flow__node")?.dataset.id;
    const { x, y } = flow.screenToFlowPosition({ x: event.clientX, y: event.clientY });
    const site = { from: fromHandle.id, at: { x: Math.round(x - card.width / 2), y: Math.round(y) } };
    // The palette waits for the click that ends the drag, which would dismiss it.
    if (!target) setTimeout(() => editor.store.setState({ dialog: { palette: "add", site } }));
    else if (target !== fromHandle.nodeId && boxOf(editor.state, target)?.role === "node") {
      connect({ source: fromHandle.nodeId, sourceHandle: fromHandle.id, target, targetHandle: null });
    }
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const node = nodes.find(({ id }) => id === (event.target as HTMLElement).dataset.id);
    const [right, down] = arrows[event.key] ?? [];
    if (event.key === "Escape") editor.select();
    else if (node && (event.key === "Enter" || event.key === " ")) editor.select(node.id);
    else if (node && right !== undefined)
      moveNodes(editor, { [node.id]: { x: node.position.x + right, y: node.position.y + (down ?? 0) } }, true);
  };

  return (
    <ActionsOnRightClick>
      <div ref={frame} className="min-h-0 flex-1">
        <ReactFlow<CardNode, WireEdge>
          {...{ nodes, edges, nodeTypes, edgeTypes, onNodesChange, onConnectEnd, onKeyDown }}
          onConnect={(connection) => connect(connection)}
          onNodeClick={(_, node) => editor.select(node.id)}
          onNodeContextMenu={(_, node) => editor.select(node.id)}
          onNodeDoubleClick={() => perform(actions(editor).open.enabled ? actions(editor).open : actions(editor).rename)}
          onEdgeClick={(_, edge) => setClicked(edge.id)}
          onPaneClick={() => (clicked ? setClicked(undefined) : editor.select())}
          nodesConnectable={!frozen}
          onlyRenderVisibleElements={nodes.length > 60}
          edgesFocusable={false}
          deleteKeyCode={null}
          selectionKeyCode={null}
          multiSelectionKeyCode={null}
          panActivationKeyCode={null}
          selectNodesOnDrag={false}
          zoomOnDoubleClick={false}
          connectOnClick={false}
          panOnScroll
          panOnScrollSpeed={1}
          nodeDragThreshold={3}
          minZoom={0.2}
          maxZoom={1.5}
          ariaLabelConfig={keysHelp}
          proOptions={options}
        >
          <Panel position="top-left" className="!m-2">
            <ActionButton name="add" label />
          </Panel>
          <Panel position="top-right" className="!m-2 flex rounded-md border bg-page">
            <ActionButton name="arrange" />
            <ActionButton name="fit" />
          </Panel>
        </ReactFlow>
      </div>
    </ActionsOnRightClick>
  );
}
