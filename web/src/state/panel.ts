import { answer, api } from "../api/client";
import type { PreviewProgress } from "../api/schema";

export type Call = { params: { path: { panel: string } }; signal: AbortSignal };
/** When the work began, and how far it is if the engine knows. */
export type Wait = { since: number; progress?: PreviewProgress };

const progressPoll = 500;

const awaited = new Set<Promise<unknown>>();
const followUp = 50;

/** Waits until no panel awaits an answer, nor has asked for one on getting its last: a count, say, or a chart. */
export async function panelsAtRest(): Promise<void> {
  do {
    await Promise.allSettled(awaited);
    await new Promise((resume) => setTimeout(resume, followUp));
  } while (awaited.size > 0);
}

/** A place that waits for one answer at a time. The server stops a call when the next one comes. */
export class Panel {
  private readonly params = { path: { panel: crypto.getRandomValues(new Uint32Array(2)).join("-") } };
  private readonly onWait: (wait: Wait) => void;
  private current?: AbortController;

  constructor(onWait: (wait: Wait) => void = () => undefined) {
    this.onWait = onWait;
  }

  /** Gives nothing if the call was cancelled or replaced. */
  async ask<T>(send: (call: Call) => Promise<T>): Promise<T | undefined> {
    this.cancel();
    this.current = new AbortController();
    const [call, since] = [{ params: this.params, signal: this.current.signal }, Date.now()];
    let waiting = true;
    const polling = setInterval(async () => {
      const progress = await answer(api.GET("/api/previews/{panel}", call)).catch(() => undefined);
      if (waiting && !call.signal.aborted) this.onWait({ since, progress });
    }, progressPoll);
    const sent = send(call);
    awaited.add(sent);
    try {
      const answered = await sent;
      return call.signal.aborted ? undefined : answered;
    } catch (error) {
      if (call.signal.aborted) return undefined;
      throw error;
    } finally {
      waiting = false;
      awaited.delete(sent);
      clearInterval(polling);
    }
  }

  cancel(): void {
    this.current?.abort();
  }
}
