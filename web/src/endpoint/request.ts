import { keyHeader, unreachable } from "../api/client";
import type { EndpointParam, Failure } from "../api/schema";

export const formats = { json: "JSON", csv: "CSV", ndjson: "NDJSON", parquet: "Parquet" };
export type Format = keyof typeof formats;

/** What has been typed for each param. A list has several entries. */
export type Given = Record<string, string[]>;

export const entriesFor = (given: Given, name: string): string[] => (Object.hasOwn(given, name) && given[name]) || [];

/** A blank is left out, so that the default applies. */
export function queryOf(params: EndpointParam[], given: Given): URLSearchParams {
  const pairs = params.flatMap(({ name, list }) =>
    entriesFor(given, name)
      .slice(0, list ? undefined : 1)
      .flatMap((value) => (value ? [[name, value]] : [])),
  );
  return new URLSearchParams(pairs);
}

export function givenIn(query: string): Given {
  const params = new URLSearchParams(query);
  return Object.fromEntries([...params.keys()].map((name) => [name, params.getAll(name)]));
}

export const pathOf = (name: string, format: Format, query: URLSearchParams): string =>
  `/v1/pipes/${encodeURIComponent(name)}.${format}${query.size > 0 ? `?${query}` : ""}`;

export const mostShown = 50_000;
export const mostRead = 20_000_000;

export type Reply = {
  status: number;
  seconds: number;
  bytes: number;
  /** The start of the body. */
  text: string;
  /** Whether all of the body came, or this page stopped reading, or the server broke off. */
  ending: "whole" | "stopped" | "broken";
  cached: boolean;
  failure?: Failure;
};

/** Reads an answer as it streams. The text is never parsed, which would round its numbers. */
export async function request(path: string, signal: AbortSignal): Promise<Reply> {
  const began = performance.now();
  const response = await fetch(path, { headers: keyHeader(), cache: "no-store", signal }).catch((error) =>
    Promise.reject(error instanceof TypeError ? unreachable() : error),
  );
  const cached = response.headers.get("Penstock-Cache") === "hit";
  const reply: Reply = { status: response.status, cached, seconds: 0, bytes: 0, text: "", ending: "whole" };
  const [reader, decoder] = [response.body?.getReader(), new TextDecoder()];
  try {
    for (let chunk = await reader?.read(); chunk?.value; chunk = await reader?.read()) {
      reply.text += decoder.decode(chunk.value.subarray(0, Math.max(0, mostShown - reply.bytes)), { stream: true });
      reply.bytes += chunk.value.length;
      if (reply.bytes <= mostRead) continue;
      reply.ending = "stopped";
      await reader?.cancel();
    }
  } catch {
    signal.throwIfAborted();
    reply.ending = "broken";
  }
  return { ...reply, seconds: (performance.now() - began) / 1000, failure: response.ok ? undefined : failureIn(reply.text) };
}

function failureIn(text: string): Failure {
  try {
    const failure = JSON.parse(text);
    return typeof failure?.message === "string" ? failure : { message: text };
  } catch {
    return { message: text };
  }
}
