import createClient from "openapi-fetch";
import type { Failure, FolderFile, paths } from "./schema";

const keyName = "penstock-key";

/** Signing in leaves a key in the address. Every call that is not a plain read must show it. */
export function takeKey(): void {
  const key = new URLSearchParams(location.hash.slice(1)).get("key");
  if (!key) return;
  localStorage.setItem(keyName, key);
  history.replaceState(null, "", location.pathname + location.search);
}

export const keyHeader = (): Record<string, string> => ({ "Penstock-Key": localStorage.getItem(keyName) ?? "" });

export class ApiError extends Error {
  readonly status: number;
  readonly hint?: string;
  /** The file that a change would have overwritten. */
  readonly current?: FolderFile;

  constructor(status: number, failure: Failure) {
    super(failure.message);
    this.status = status;
    this.hint = failure.hint;
    this.current = failure.current;
  }
}

export const unreachable = (): ApiError =>
  new ApiError(0, {
    message: "The server does not answer",
    hint: "Start `penstock serve` again. Unsaved work stays in this browser.",
  });

// A middleware would make each request wait until the page has rendered the click that caused it.
export const api = createClient<paths>({
  fetch(request) {
    for (const [name, value] of Object.entries(keyHeader())) request.headers.set(name, value);
    return fetch(request).catch((error) => Promise.reject(error instanceof TypeError ? unreachable() : error));
  },
});

/** Gives a call's answer, or throws an ApiError. */
export async function answer<T>(call: Promise<{ data?: T; error?: Failure; response: Response }>): Promise<T> {
  const { data, error, response } = await call;
  if (data === undefined) throw new ApiError(response.status, error?.message ? error : { message: response.statusText });
  return data;
}
