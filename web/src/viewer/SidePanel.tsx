import { type ReactNode, useEffect, useEffectEvent } from "react";
import type { View } from "../api/schema";
import { Trouble } from "../ui/Trouble";
import { gapInField, placeIn } from "./draft";
import { Fields } from "./Fields";
import { Filters } from "./Filters";
import { Aside, Part } from "./Part";
import { Pivot } from "./Pivot";
import { useDraftColumns } from "./useColumns";
import type { Drafting } from "./useDraft";
import type { ViewRows } from "./useRows";

type Props = {
  view: View;
  drafting: Drafting;
  /** The names of those that the source takes. */
  params: string[];
  /** Those of the applied view. */
  problems: ViewRows["problems"];
  onHideRepeats(hidden: boolean): void;
};

/** Enter in an input submits by itself. In an expression it applies too, unless it is taking a completion. */
function isApplyKey({ key, ctrlKey, metaKey, shiftKey, isComposing, target }: KeyboardEvent): boolean {
  const within = (selector: string): boolean => Boolean((target as Element).closest(selector));
  if (key !== "Enter" || isComposing || within("dialog")) return false;
  const completing = document.querySelector(".cm-tooltip-autocomplete");
  return ctrlKey || metaKey || (!shiftKey && within("fieldset .cm-editor") && !completing);
}

const asTyped = (values: string[] = []): string => (values.length > 1 ? JSON.stringify(values) : (values[0] ?? ""));

export function SidePanel({ view, drafting, params, problems, onHideRepeats }: Props): ReactNode {
  const { draft, drafted, unapplied, gaps, form, change, revert, apply } = drafting;
  const columns = useDraftColumns(drafted);
  const listed = { source: view.source, params: draft.params, fields: drafted.fields?.filter((field) => !gapInField(field)) };

  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    if (!isApplyKey(event)) return;
    event.preventDefault();
    event.stopPropagation();
    apply();
  });
  useEffect(() => {
    addEventListener("keydown", onKeyDown, true);
    return () => removeEventListener("keydown", onKeyDown, true);
  }, []);

  const troubleAt = (place: string): ReactNode => {
    const gap = gaps.get(place);
    const problem = problems.find(({ setting = "" }) => placeIn(draft, view, setting) === place);
    return <Trouble problem={gap ? { message: gap } : problem} />;
  };
  const setParam = (name: string, text: string): void => {
    const { [name]: _, ...others } = draft.params;
    change({ params: text ? { ...others, [name]: [text] } : others });
  };
  // A param that the pipe no longer takes stays in sight until it is cleared.
  const paramNames = [...new Set([...params, ...Object.keys({ ...view.params, ...draft.params })])];
  return (
    <form
      ref={form}
      aria-label="Settings"
      noValidate
      className="flex min-h-0 flex-1 flex-col"
      onSubmit={(event) => {
        event.preventDefault();
        apply();
      }}
    >
      <div className="relative min-h-0 overflow-auto">
        {paramNames.length > 0 && (
          <Part title="Params">
            {paramNames.map((name) => (
              <label key={name} className="flex items-center gap-2">
                <span className="w-1/3 truncate text-quiet">{name}</span>
                <input
                  className="input flex-1"
                  placeholder="Its default, if any"
                  value={asTyped(new Map(Object.entries(draft.params)).get(name))}
                  onChange={(event) => setParam(name, event.target.value)}
                />
              </label>
            ))}
            <Aside>{'Write a list as ["a", "b"].'}</Aside>
            {troubleAt("params")}
          </Part>
        )}
        <Filters {...{ columns, troubleAt }} view={listed} filters={draft.filters} onChange={(filters) => change({ filters })} />
        <Fields {...{ columns, troubleAt }} fields={draft.fields} onChange={(fields) => change({ fields })} />
        <Pivot
          {...{ columns, onHideRepeats }}
          pivot={draft.pivot}
          pivoting={draft.pivoting}
          trouble={troubleAt("pivot")}
          onChange={change}
        />
      </div>
      <div className="-mt-px z-10 flex shrink-0 items-center gap-2 border-t px-3 py-2.5">
        <button type="submit" className={unapplied ? "button primary" : "button"} title="Apply (Ctrl+Enter)">
          Apply
        </button>
        {unapplied && (
          <button type="button" className="button bare" onClick={revert}>
            Revert
          </button>
        )}
        <span role="status" className={gaps.size > 0 ? "ml-auto truncate text-bad" : "ml-auto truncate text-warn"}>
          {gaps.size > 0 ? "Something is not filled in" : unapplied && "Changes not applied"}
        </span>
      </div>
    </form>
  );
}
