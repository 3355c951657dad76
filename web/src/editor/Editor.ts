import { createStore, type StoreApi } from "zustand";
import { useChanges } from "../api/changes";
import { answer, api } from "../api/client";
import { currentProject } from "../api/queries";
import type { PlanBox, PreviewDraft, PreviewSubject } from "../api/schema";
import { roleOf } from "../canvas/kinds";
import { place } from "../canvas/layout";
import { moveCharts } from "../state/charts";
import { coalesced, paced } from "../state/coalesce";
import { type Document, type Positions, textChanged } from "../state/document";
import { inTurn, readDocument, useDocuments } from "../state/documents";
import { Previewer, type View } from "../state/previewer";
import { carries, moveSample } from "../state/samples";
import { complain } from "../ui/toast";
import { Feedback, patience } from "./Feedback";
import { isTable, renamed, steady, vertices } from "./graph";
import { offeredAs } from "./offers";
import { boxOf, datasetOf, initial, nodeShown, outputOf, type State, showsSaved, type Tab, withRowsOf } from "./state";
import { fileOfPipe, subjectOf } from "./subject";

/** One open pipe. It keeps the graph in step with the text, and follows the project. */
export class Editor {
  readonly pipe: string;
  readonly within: string;
  readonly pipeFile: string;
  readonly store: StoreApi<State>;
  readonly previewer = new Previewer();
  readonly feedback: Feedback = new Feedback(this);

  constructor(pipe: string, within: string, environment: string, address: URLSearchParams) {
    [this.pipe, this.within, this.pipeFile] = [pipe, within, fileOfPipe(pipe)];
    this.store = createStore(() => initial(environment, address));
  }

  get state(): State {
    return this.store.getState();
  }

  get document(): Document | undefined {
    return useDocuments.getState()[this.state.file ?? ""];
  }

  /** The files that are saved from here: the pipe, and the open templates that it uses. */
  files(): string[] {
    const templates = this.state.draft?.templates?.filter((path) => useDocuments.getState()[path]) ?? [];
    return [...new Set([this.pipeFile, this.state.file ?? this.pipeFile, ...templates])];
  }

  subject(also?: string): PreviewSubject {
    return subjectOf(this, also);
  }

  positions(): Positions {
    return { ...this.state.positions, ...this.document?.positions };
  }

  /** Starts following the project, until the returned function is called. */
  open(): () => void {
    this.load().catch((error: Error) => this.store.setState({ failure: error.message }));
    const ends = [
      useDocuments.subscribe((now, before) => {
        const differs = (part: "text" | "saved"): boolean =>
          this.files().some((path) => now[path]?.[part] !== before[path]?.[part]);
        if (this.state.draft && differs("text")) this.textChanged();
        // A save leaves the text alone, but ends its moves and the templates' drafts.
        else if (this.state.draft && differs("saved") && !this.feedback.isCurrent()) this.feedback.settle();
      }),
      useChanges.subscribe((now, before) => {
        if (now.jobs !== before.jobs) void this.readJobs();
        if (now.tables !== before.tables) void this.tablesChanged();
        if (now.files !== before.files) void this.filesChanged();
        else if (now.cache !== before.cache) void this.feedback.check();
      }),
      this.previewer.store.subscribe((now, before) => now.latest !== before.latest && this.feedback.previewed()),
    ];
    // A run from the command line tells the server nothing.
    const recheck = (): unknown => this.feedback.check();
    addEventListener("focus", recheck);
    return () => {
      removeEventListener("focus", recheck);
      for (const end of ends) end();
      this.feedback.stop();
    };
  }

  private async load(): Promise<void> {
    await inTurn(() => readDocument(this.pipeFile));
    const document = useDocuments.getState()[this.pipeFile] as Document;
    if (!document.saved.version && !textChanged(document)) throw new Error(`There is no pipe named “${this.pipe}”.`);
    const layout = this.within ? undefined : this.readLayout(this.pipeFile).catch(complain);
    const draft = await answer(api.POST("/api/draft", { body: this.subject() }));
    if (this.within) await inTurn(() => readDocument(draft.file));
    this.store.setState({ file: draft.file, failure: undefined });
    await (layout ?? this.readLayout().catch(complain));
    this.take(draft);
    this.feedback.settle();
    void this.readJobs();
  }

  private async readLayout(path = this.state.file ?? ""): Promise<void> {
    const stored = await answer(api.GET("/api/layout", { params: { query: { path } } }));
    const { positions } = this.state;
    if (Object.entries(stored).some(([id, { x, y }]) => positions[id]?.x !== x || positions[id]?.y !== y)) {
      this.store.setState({ positions: { ...positions, ...stored } });
    }
  }

  private readonly filesChanged = coalesced(async () => {
    if (!this.state.draft) return this.load().catch(() => undefined); // the pipe may have come into being
    await Promise.all([this.redraw(), this.readLayout().catch(() => undefined)]);
    // The check is of the draft, and tells nothing of the saved files' rows.
    if (showsSaved(this.state)) void this.feedback.preview();
    await this.feedback.check();
  });

  /** Any pipe may read a table by way of another, so only one that reads nothing but files is spared the check. */
  readonly tablesChanged = paced(async () => {
    const isLive = (box: PlanBox): boolean => ["table", "pipe", "input"].includes(roleOf(currentProject(), box));
    if (!this.state.checking && (offeredAs(this.state, "to") || this.state.draft?.boxes.some(isLive)))
      await this.feedback.check();
  });

  private textChanged(): void {
    if (this.state.saved) this.store.setState({ saved: false });
    if (this.state.draft?.text !== this.document?.text) {
      this.store.setState({ form: undefined });
      this.feedback.drawing = this.redraw();
    }
    this.feedback.settle((this.document?.typing?.at ?? 0) + patience - Date.now());
  }

  private readonly redraw = coalesced(async () => {
    const draft = await answer(api.POST("/api/draft", { body: this.subject() })).catch(() => undefined); // the check says why
    if (draft && draft.text === this.document?.text) this.take(draft);
  });

  /** Shows a draft. Nodes keep their places and samples, also under a new name. */
  take(next: PreviewDraft): void {
    const before = this.state;
    const draft = steady(before.draft, next);
    const [old, name] = renamed(before.draft, draft) ?? [];
    if (old && name) for (const move of [moveSample, moveCharts]) move(outputOf(before, old), outputOf(before, name));
    const known = this.positions();
    const carried = old && name && known[old] ? { ...known, [name]: known[old] } : known;
    const spots = Object.entries(place(vertices(draft.boxes), carried)).filter(([id, spot]) => known[id] !== spot);
    const selected = old && before.selected === old ? name : before.selected;
    this.store.setState({
      draft,
      frozen: !next.outline,
      // A table that a setting has just named may find its spot outside the frame.
      ...(before.draft && spots.length === 1 && spots[0] && isTable(spots[0][0]) && { reveal: { box: spots[0][0] } }),
      positions: spots.length > 0 ? { ...before.positions, ...Object.fromEntries(spots) } : before.positions,
      selected: draft.boxes.some((box) => box.id === selected) ? selected : undefined,
    });
  }

  readonly readJobs = coalesced(async () => {
    const jobs = await answer(api.GET("/api/jobs", { params: { query: { pipe: this.pipe } } })).catch(() => this.state.jobs);
    const ended = (list: typeof jobs): number => list.filter((job) => job.status !== "running").length;
    if (ended(jobs) > ended(this.state.jobs)) void this.feedback.check();
    this.store.setState({ jobs });
  });

  /** Selects a box and shows its rows, or with none those of the pipe. */
  select(id?: string, reveal = false): void {
    if (id !== undefined && !boxOf(this.state, id)) return;
    const moves = id !== this.state.selected;
    this.look({
      selected: id,
      jump: undefined,
      line: undefined,
      ...(moves && { form: undefined, dataset: undefined, logOf: "node", ...withRowsOf(this.state, id) }),
      ...(reveal && { reveal: { box: id } }),
    });
  }

  /** Changes what is looked at. The rows are asked for before anything is rendered. */
  private look(change: Partial<State>, view?: Partial<View>): void {
    const [before, after] = [this.state, { ...this.state, column: undefined, ...change }];
    const differs = view || datasetOf(after) !== datasetOf(before) || showsSaved(after) !== showsSaved(before);
    if (differs) void this.feedback.preview(after, view);
    this.store.setState(after);
    if (differs && !this.feedback.isCurrent()) this.feedback.settle();
  }

  /** Shows another output or an input of the node, with the same sample if that fits. */
  showDataset(dataset: string): void {
    const { sample, failing } = this.previewer.state.view;
    const [from = [], to = []] = [datasetOf(this.state), dataset].map((id) => this.state.checked?.boxes[id ?? ""]?.columns);
    this.look({ dataset }, !failing && carries(sample, from, to) ? { sample } : undefined);
  }

  showRows(saved: boolean): void {
    this.look({ tab: "data", borrowed: false, saved });
  }

  showColumn(column: string): void {
    if (this.previewer.state.view.failing) this.previewer.leaveFailing();
    this.look({ tab: "data", column: { column } });
  }

  showFailing(test: string): void {
    this.look({ tab: "data", dataset: nodeShown(this.state) }, { failing: test, sample: {}, search: "", stale: false });
  }

  showLog(logOf: State["logOf"]): void {
    this.store.setState({ tab: "log", borrowed: false, logOf });
  }

  showTab(tab: Tab): void {
    this.store.setState({ tab, borrowed: false, column: undefined });
  }
}
