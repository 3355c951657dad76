import { BaseEdge, type Edge, EdgeLabelRenderer, type EdgeProps, getBezierPath } from "@xyflow/react";
import { Plus, X } from "lucide-react";
import { memo, type ReactNode } from "react";
import { useEditor, usePart } from "../editor/context";
import { apply } from "../editor/edits";
import { boxOf } from "../editor/state";

export type WireEdge = Edge<{ from: string; name: string; main: boolean }, "wire">;

const round =
  "grid size-5 place-items-center rounded-full border border-edge bg-page text-quiet hover:border-accent hover:text-accent";

/** The edges of the selected box, and one that is clicked, offer to insert a node. A second input can be cut. */
export const Wire = memo((props: EdgeProps<WireEdge>): ReactNode => {
  const { data, target, selected } = props;
  const editor = useEditor();
  const near = usePart((state) => !state.frozen && (state.selected === target || state.selected === data?.from));
  const [path, x, y] = getBezierPath(props);
  if (!data) return null;
  const insert = (): void => editor.store.setState({ dialog: { palette: "add", site: { from: data.from, before: target } } });
  const remove = (): unknown => apply(editor, { op: "disconnect", node: target, from: boxOf(editor.state, data.from)?.name });
  return (
    <>
      <BaseEdge path={path} />
      {(near || selected) && (
        <EdgeLabelRenderer>
          <div
            className="nopan pointer-events-auto absolute z-[2000] flex gap-1"
            style={{ transform: `translate(-50%, -50%) translate(${x}px, ${y}px)` }}
          >
            <button
              type="button"
              className={round}
              aria-label={`Insert a node between ${data.name} and ${target}`}
              title="Insert a node"
              onClick={insert}
            >
              <Plus />
            </button>
            {!data.main && (
              <button
                type="button"
                className={round}
                aria-label={`Disconnect ${data.name} from ${target}`}
                title="Disconnect"
                onClick={remove}
              >
                <X />
              </button>
            )}
          </div>
        </EdgeLabelRenderer>
      )}
    </>
  );
});
