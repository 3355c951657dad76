import { Save, Workflow } from "lucide-react";
import { type ReactNode, useState } from "react";
import { navigate } from "wouter/use-browser-location";
import { answer, api } from "../api/client";
import { useProject } from "../api/queries";
import type { PresentSaved, View } from "../api/schema";
import { suggest } from "../chart/suggest";
import { tableNamed } from "../explore/entries";
import { newPipeFromText } from "../home/newPipe";
import { useEnvironment } from "../state/settings";
import { Page } from "../ui/Page";
import { Split } from "../ui/Split";
import { Trouble } from "../ui/Trouble";
import { complain } from "../ui/toast";
import { go, savedViewUrl, viewerUrl } from "../ui/urls";
import { urlOf } from "./address";
import { Pickers } from "./Pickers";
import { Result } from "./Result";
import { SaveDialog } from "./SaveDialog";
import { SidePanel } from "./SidePanel";
import { Start } from "./Start";
import { asTable, beforePivot, isSame } from "./settings";
import { useColumns } from "./useColumns";
import { useDraft } from "./useDraft";
import { useRows } from "./useRows";

type Props = { view: View; saved?: PresentSaved; views: PresentSaved[]; children: ReactNode };

export function Viewer({ view, saved, views, children: notices }: Props): ReactNode {
  const environment = useEnvironment();
  const table = tableNamed(useProject(), view.source);
  // Back steps through the rows that were shown, and not through each change in how they were shown.
  const show = (next: View): void => navigate(urlOf(next, saved), { replace: isSame(asTable(next), asTable(view)) });
  const place = saved ? savedViewUrl(saved.folder, saved.name) : "";
  const drafting = useDraft(view, place, show);
  const charting = view.tab === "chart";
  const columns = useColumns(beforePivot(view), charting);
  // Only a preview tells at which setting a view fails to bind.
  const rows = useRows(view, Boolean(view.source) && (!charting || columns.isError));
  const [saving, setSaving] = useState(false);
  const name = saved?.name ?? view.source;

  const hideRepeats = (hide_repeats: boolean): void => {
    drafting.change({ pivot: { ...drafting.draft.pivot, hide_repeats } });
    if (view.pivot) show({ ...view, pivot: { ...view.pivot, hide_repeats } });
  };
  // Settings move to another source only to mend a view that has lost its own.
  const chooseSource = (source: string): void => (table ? go(viewerUrl(source)) : show({ ...view, source }));
  const turnIntoPipe = async (): Promise<void> => {
    const shown = drafting.apply();
    if (!shown) return;
    const { text } = await answer(api.POST("/api/view-pipe", { body: { environment, box: name, view: asTable(shown) } }));
    await newPipeFromText(saved ? name.toLowerCase() : `${name}_view`, text);
  };

  // A suggested chart that is on screen is saved as it is, since other columns would suggest another.
  const chart = view.chart ?? (charting && columns.data ? suggest(columns.data) : undefined);
  const changed = saved && (drafting.unapplied || !isSame(view, saved.view));
  const status = changed && (
    <span className="shrink-0 rounded-full bg-warn-wash px-2 py-0.5 font-medium text-warn text-xs">Unsaved</span>
  );
  const actions = (
    <>
      <button type="button" className="button" disabled={!view.source} onClick={() => turnIntoPipe().catch(complain)}>
        <Workflow /> Turn into a pipe
      </button>
      <button type="button" className="button" disabled={!view.source} onClick={() => setSaving(Boolean(drafting.apply()))}>
        <Save /> Save view
      </button>
    </>
  );
  const gone = view.source &&
    !table && { message: `There is no source or shared pipe named ${view.source}.`, hint: "Choose another. The settings stay." };
  return (
    <Page title={saved?.name ?? "Viewer"} {...{ status, actions }}>
      {notices}
      <Split name="side panel" initial={25}>
        <div className="flex min-h-0 flex-1 flex-col">
          <Pickers {...{ views, saved }} source={table?.name ?? view.source} onSource={chooseSource}>
            <Trouble problem={gone || rows.problems.find(({ setting }) => setting === "source")} />
          </Pickers>
          {view.source && (
            <SidePanel
              // Neither the columns on offer nor an expression's undo history carry over to another view.
              key={`${place} ${view.source}`}
              {...{ view, drafting }}
              params={table?.params ?? []}
              problems={rows.problems}
              onHideRepeats={hideRepeats}
            />
          )}
        </div>
        {view.source ? (
          <Result {...{ view, name, rows, columns, drafting }} onChange={show} />
        ) : (
          <Start onSource={chooseSource} />
        )}
      </Split>
      {saving && <SaveDialog view={{ ...view, chart }} open={saved} onClose={() => setSaving(false)} />}
    </Page>
  );
}
