import { answer, api } from "../api/client";
import type { PreviewChecked, PreviewSubject } from "../api/schema";
import { coalesced } from "../state/coalesce";
import type { Editor } from "./Editor";
import { viewed, withProblems } from "./state";

/** How long after a key the draft is checked and previewed. */
export const patience = 250;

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

  async preview(box = viewed(this.editor.state)): Promise<void> {
    if (box && this.settled && !this.editor.state.frozen) await this.editor.previewer.show({ ...this.settled, box });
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
    this.editor.store.setState({ ...withProblems(this.editor.state, { checked, failures }), checking: !current });
    const { latest, since } = this.editor.previewer.getState();
    const facts = this.editor.state.checked?.boxes[latest?.look.box ?? ""];
    // A source or another pipe has changed under the rows.
    if (current && !since && facts && latest?.rows && latest.rows.key !== (facts.key ?? "")) void this.preview();
  });

  previewed(): void {
    const { look, rows } = this.editor.previewer.getState().latest ?? {};
    if (!look || !rows) return;
    const { seen, failures } = this.editor.state;
    if (rows.columns.length > 0 && !look.search)
      this.editor.store.setState({ seen: { ...seen, [rows.key]: { rows: rows.rows.length, more: rows.more } } });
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
    this.editor.previewer.cancel();
  }
}
