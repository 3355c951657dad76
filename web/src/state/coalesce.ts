/** Makes calls that arrive during `work` cause one more call after it, so a stream of them neither starves nor floods it. */
export function coalesced(work: () => Promise<unknown>): () => Promise<void> {
  let running: Promise<void> | undefined;
  let again = false;
  const loop = async (): Promise<void> => {
    try {
      do {
        again = false;
        await work();
      } while (again);
    } finally {
      running = undefined;
    }
  };
  return () => {
    again = true;
    running ??= loop();
    return running;
  };
}

const shortestRest = 1000;

/** Is coalesced, and rests after the work for thrice as long as that took. An endless stream of calls then leaves the server its time. */
export function paced(work: () => Promise<unknown>): () => Promise<void> {
  return coalesced(async () => {
    const began = Date.now();
    await work();
    await new Promise((resume) => setTimeout(resume, Math.max(shortestRest, 3 * (Date.now() - began))));
  });
}

/** Makes a queue that runs one task at a time. A task that fails does not stop the next. */
export function serial(): <T>(task: () => T | Promise<T>) => Promise<T> {
  let last: Promise<unknown> = Promise.resolve();
  return (task) => {
    const result = last.then(task);
    last = result.catch(() => undefined);
    return result;
  };
}
