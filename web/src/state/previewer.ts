import { createStore, type StoreApi } from "zustand";
import { answer, api } from "../api/client";
import type { PreviewLook, PreviewPaging, PreviewRows, PreviewTarget, Sample } from "../api/schema";
import { type Cells, indexesOf, isClipped, type Span } from "../grid/table";
import { paced } from "./coalesce";
import { agree, missingPage, pageSize, rowAt, type Shown, withPage } from "./pages";
import { Panel, panelsAtRest, type Wait } from "./panel";
import { isPlain, isSameResult, remember, rememberedFor, tidy } from "./samples";

export type View = { sample: Sample; search?: string; stale?: boolean; failing?: string };

export type Preview = {
  /** The last rows that came. They stay on screen while others are awaited, or cannot be had. */
  shown?: Shown;
  /** The last answer, with rows or without. It goes when other rows take long, so that nothing is said of the wrong ones. */
  latest?: { look: PreviewLook; rows?: PreviewRows; failure?: string };
  /** When the preview that is being computed began. */
  since?: number;
  /** A preview or a page that takes long. */
  wait?: Wait;
  /** Why no more pages are fetched. */
  stuck?: string;
  /** A table behind the rows has changed while the user was among them. */
  behind?: boolean;
  view: View;
  /** What the view is of. */
  output?: string;
};

/** Shows the rows of one output at a time, page by page. */
export class Previewer {
  readonly store: StoreApi<Preview> = createStore<Preview>(() => ({ view: { sample: {} } }));
  private readonly panel = new Panel((wait) => this.waiting(wait));
  private readonly counter = new Panel();
  private readonly copier = new Panel();
  private wanted?: { target: PreviewTarget; output: string };
  private inSight: Span = { first: 0, last: 0 };
  private paging?: PreviewLook;

  get state(): Preview {
    return this.store.getState();
  }

  /** The output is the name under which its sample is remembered. Without a view, another output gets its own. */
  async show(target: PreviewTarget, output: string, view?: Partial<View>): Promise<void> {
    let base = output === this.wanted?.output ? this.state.view : { sample: rememberedFor(output) };
    // The stale result was asked for in one environment, and instead of one draft.
    if (base.stale && !isSameResult(target, this.wanted?.target ?? {})) base = { ...base, stale: false };
    this.wanted = { target, output };
    this.store.setState({
      output,
      view: view ? { ...base, ...view } : base,
      since: Date.now(),
      wait: undefined,
      stuck: undefined,
      behind: false,
    });
    this.counter.cancel();
    this.inSight = { first: 0, last: 0 };
    const look = { ...target, ...this.state.view };
    try {
      const rows = await this.fetch(this.panel, look);
      if (!rows) return;
      const shown = rows.columns.length > 0 && !rows.unfit ? withPage({ look, rows }, 0, rows) : this.state.shown;
      this.store.setState({ latest: { look, rows }, shown, since: undefined, wait: undefined });
      if (shown?.look === look) void this.count(shown);
    } catch (error) {
      this.store.setState({ latest: { look, failure: (error as Error).message }, since: undefined, wait: undefined });
    }
  }

  private waiting(wait: Wait): void {
    const { latest, view } = this.state;
    this.store.setState({
      wait,
      latest: latest && isSameResult(latest.look, { ...this.wanted?.target, ...view }) ? latest : undefined,
    });
  }

  readonly again = (view?: Partial<View>): void => void (this.wanted && this.show(this.wanted.target, this.wanted.output, view));

  /**
   * Shows live rows anew. It lets the answers on their way arrive first, or a slow one never would. New rows send the
   * grid back to the top and drop its selection, so a user who is among the rows is only told.
   */
  readonly follow = paced(async () => {
    const before = this.wanted;
    await panelsAtRest();
    if (this.wanted !== before) return; // they have been asked for meanwhile
    if (this.inSight.first > 0 || document.activeElement?.closest("[data-rows-of]")) this.store.setState({ behind: true });
    else this.again();
    await panelsAtRest();
  });

  readonly setSample = (sample: Sample): void => {
    // A test's rows need not have the node's columns.
    if (this.wanted && !this.state.view.failing) remember(this.wanted.output, tidy(sample));
    this.again({ sample: tidy(sample) });
  };

  readonly leaveFailing = (): void => this.again({ failing: undefined, sample: rememberedFor(this.wanted?.output ?? "") });

  private fetch(panel: Panel, body: PreviewPaging): Promise<PreviewRows | undefined> {
    return panel.ask((call) => answer(api.POST("/api/previews/{panel}", { ...call, body })));
  }

  /** A plain preview is left to the step cache, which counts it at low priority. That cache takes no free query, and may pass over live rows. */
  private async count({ look, rows, total }: Shown): Promise<void> {
    if (total !== undefined || (isPlain(look) && rows.state === "preview" && !look.query && !rows.live)) return;
    const asked = this.counter.ask((call) => answer(api.POST("/api/counts/{panel}", { ...call, body: look })));
    const matches = await asked.catch(() => undefined); // the rows then stay uncounted, and say so
    if (matches && !matches.unfit) this.counted(look, matches.rows);
  }

  counted(look: PreviewLook, total: number): void {
    const { shown } = this.state;
    if (shown?.look === look && shown.total === undefined) this.store.setState({ shown: { ...shown, total } });
  }

  readonly onRange = (first: number, last: number): void => {
    this.inSight = { first, last };
    void this.page();
  };

  /** Fetches one page at a time, so that dragging the scrollbar asks only for where it rests. */
  private async page(): Promise<void> {
    const { shown, latest, since, stuck } = this.state;
    const number = shown && missingPage(shown, this.inSight);
    if (!shown || number === undefined || since || stuck || latest?.look !== shown.look || this.paging === shown.look) return;
    const { look } = shown;
    this.paging = look;
    const page = await this.fetch(this.panel, { ...look, offset: number * pageSize }).catch((error: Error) => error);
    if (this.paging === look) this.paging = undefined;
    const now = this.state.shown;
    if (!page || now?.look !== look) return;
    const problem = page instanceof Error ? page : (page.unfit ?? page.problems[0]);
    if (problem || page instanceof Error) this.store.setState({ stuck: problem?.message, wait: undefined });
    else if (page.key !== now.rows.key && !page.held) this.again();
    else {
      this.take(now, number, page);
      void this.page();
    }
  }

  /** A table may change between any two pages. The grid then stays where it is, with the version that the server has stored. */
  private take(before: Shown, number: number, page: PreviewRows): void {
    const moves = page.held !== undefined && page.held !== before.look.held;
    const look = moves ? { ...before.look, held: page.held } : before.look;
    const shown = withPage(moves ? { ...before, look, total: undefined, all: undefined } : before, number, page);
    this.store.setState({ shown, wait: undefined, ...(moves && { latest: { look, rows: shown.rows } }) });
    if (moves) void this.count(shown);
  }

  readonly resume = (): void => {
    this.store.setState({ stuck: undefined });
    void this.page();
  };

  readonly inFull = async (first: number, last: number): Promise<Cells[]> => {
    const shown = this.state.shown as Shown;
    const atHand = indexesOf({ first, last }).map((index) => rowAt(shown, index)?.cells);
    if (atHand.every((cells) => cells && !cells.some((cell) => isClipped(cell, shown.rows.clip)))) return atHand as Cells[];
    const whole = await this.fetch(this.copier, { ...shown.look, offset: first, whole: last - first + 1 });
    const problem = whole?.unfit ?? whole?.problems[0];
    if (!whole || problem) throw new Error(problem?.message ?? "A later request took its place");
    if ((whole.held || whole.key === shown.rows.key) && agree(shown, first, whole.rows)) return whole.rows;
    this.again();
    throw new Error("The rows have been computed again, in another order. Select them once more.");
  };

  /** Cancels, and leaves nothing to be asked for again. */
  readonly close = (): void => {
    this.cancel();
    this.wanted = undefined;
  };

  readonly cancel = (): void => {
    for (const panel of [this.panel, this.counter, this.copier]) panel.cancel();
    if (this.wanted && this.state.since) {
      const latest = { look: this.wanted.target, failure: `The ${this.wanted.target.query ? "query" : "preview"} was cancelled` };
      this.store.setState({ since: undefined, wait: undefined, latest });
    } else if (this.paging) this.store.setState({ wait: undefined, stuck: "Fetching more rows was cancelled" });
  };
}
