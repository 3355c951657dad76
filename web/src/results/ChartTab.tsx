import { type ReactNode, useMemo } from "react";
import { RowsChart } from "../chart/RowsChart";
import { useEditor, usePart } from "../editor/context";
import { hostOf } from "../editor/host";
import { datasetOf, outputOf } from "../editor/state";
import { NoDataset, useExcuse } from "./DataTab";
import { Validity } from "./Validity";

export function ChartTab(): ReactNode {
  const editor = useEditor();
  const host = useMemo(() => hostOf(editor), [editor]);
  const box = usePart(datasetOf);
  const output = usePart((state) => outputOf(state, box ?? ""));
  const columns = usePart((state) => state.checked?.boxes[box ?? ""]?.columns);
  const excuse = useExcuse();
  if (!box) return <NoDataset />;
  return (
    <>
      <Validity />
      <RowsChart previewer={editor.previewer} {...{ box, output, host, columns, excuse }} />
    </>
  );
}
