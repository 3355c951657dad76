import { answer, api } from "../api/client";
import type { PreviewChecked, PreviewSubject, PreviewTarget } from "../api/schema";
import { coalesced } from "../state/coalesce";
import type { View } from "../state/previewer";
import { isPlain } from "../state/samples";
import type { Editor } from "./Editor";
import { datasetOf, outputOf, showsSaved, withProblems } from "./state";

/** How long after a key the draft is checked and previewed. */
export const patience = 250;

/** Counts over all editors, so that no answer about an earlier one is taken for a later one's. */
let checks = 0;

/** Checks and previews what an editor has open, and takes in what they find. */
export class Feedback {
  /** The graph on its way, which may change what is to be previewed. */
  drawing: Promise<void> = Promise.resolve();

  private readonly editor: Editor;
  /** What was last checked and previewed. It lags behind typing. */
  private settled?: PreviewSubject;
  private checkInFlight?: AbortController;
  private timer?: number;
  private closed = false;

  constructor(editor: Editor) {
    this.editor = editor;
  }

  isCurrent(subject = this.settled): boolean {
    return JSON.stringify(subject) === JSON.stringify(this.editor.subject());
  }

  /** Checks and previews the draft, after a wait that a later change starts again. */
  settle(wait = 0): void {
    clearTimeout(this.timer);
    this.editor.store.setState({ checking: true });
    const now = async (): Promise<void> => {
      await this.drawing;
      if (this.closed) return;
      this.settled = this.editor.subject();
      this.checkInFlight?.abort();
      // The rows come first, unless they take long: two cores would make both late.
      await Promise.race([this.preview(), new Promise((resume) => setTimeout(resume, 400))]);
      await this.check();
    };
    this.timer = wait > 0 ? setTimeout(now, wait) : undefined;
    if (wait <= 0) void now();
  }

  /** Names a box in what was last settled or, on the Data tab of an edited node, in the saved files. */
  target(box: string, state = this.editor.state): PreviewTarget {
    return { ...(this.settled ?? this.editor.subject()), ...(showsSaved(state) && { drafts: {}, moves: {} }), box };
  }

  async preview(state = this.editor.state, view?: Partial<View>): Promise<void> {
    const box = datasetOf(state);
    if (!box || !this.settled || state.frozen) return;
    await this.editor.previewer.show(this.target(box, state), outputOf(state, box), view);
  }

  readonly check = coalesced(async () => {
    const subject = this.settled;
    if (!subject || this.closed) return;
    this.checkInFlight = new AbortController();
    const { signal } = this.checkInFlight;
    const checked: PreviewChecked = await answer(api.POST("/api/check", { body: subject, signal })).catch((error: Error) => ({
      ...{ boxes: {}, script: [], variables: {} },
      problems: [{ code: "server", message: error.message }],
    }));
    if (signal.aborted) return;
    const current = this.isCurrent(subject);
    // A failure holds for as long as the rows that showed it would be the same.
    const failures = this.editor.state.failures.filter(({ seenIn }) => checked.boxes[seenIn.box]?.key === seenIn.key);
    const before = this.editor.state;
    this.editor.store.setState({ ...withProblems(before, { checked, failures }), checking: !current, checks: ++checks });
    if (current) this.catchUp(showsSaved(before));
  });

  /** Brings the rows in line with a check: a source, another pipe or a run may have changed them. */
  private catchUp(wereSaved: boolean): void {
    const { state, previewer } = this.editor;
    const { latest: { look, rows } = {}, since } = previewer.state;
    const facts = state.checked?.boxes[look?.box ?? ""];
    if (wereSaved && !showsSaved(state)) void this.preview();
    if (since || !facts || !look || !rows || wereSaved) return;
    if (look.stale) {
      if (!facts.stale) previewer.again({ stale: false });
    } else if (
      rows.key !== (facts.key ?? "") ||
      // A server that keeps a table current makes its pipe's nodes valid with no run, and so with no result to show.
      (rows.key && (rows.state === "valid") !== Boolean(facts.valid && facts.run)) ||
      (rows.run && rows.run.id !== facts.run)
    ) {
      void (rows.live ? previewer.follow() : this.preview());
    } else if (facts.rows !== undefined && isPlain(look)) previewer.counted(look, facts.rows);
  }

  previewed(): void {
    const { look, rows } = this.editor.previewer.state.latest ?? {};
    if (!look || !rows || look.stale || look.failing || showsSaved(this.editor.state)) return;
    const { seen, failures, checked, checking } = this.editor.state;
    if (rows.columns.length > 0 && isPlain(look))
      this.editor.store.setState({ seen: { ...seen, [rows.key]: { rows: rows.rows.length, more: rows.more } } });
    if (!checking && rows.state === "valid" && !checked?.boxes[look.box]?.valid) void this.check();
    // A table has changed between the check and the rows, and either may be the older.
    else if (rows.live && rows.key !== checked?.boxes[look.box]?.key) void this.editor.tablesChanged();
    // Without a key it was never computed, and the check tells why.
    const found = rows.key
      ? rows.problems.map((problem) => ({ ...problem, box: problem.box ?? look.box, seenIn: { box: look.box, key: rows.key } }))
      : [];
    const others = failures.filter(
      (old) => old.box !== look.box && old.seenIn.box !== look.box && !found.some((problem) => problem.box === old.box),
    );
    if (found.length > 0 || others.length < failures.length)
      this.editor.store.setState(withProblems(this.editor.state, { failures: [...others, ...found] }));
  }

  stop(): void {
    this.closed = true;
    clearTimeout(this.timer);
    this.checkInFlight?.abort();
    this.editor.previewer.close();
  }
}
