import { currentProject } from "../api/queries";
import { toast } from "../ui/toast";

const mostRecent = 20;

const keyOf = (part: "text" | "recent"): string => `penstock-query ${currentProject().id} ${part}`;

function keep(storage: Storage, key: string, value: string): void {
  try {
    storage.setItem(key, value);
  } catch {
    toast("This browser has no room to keep the query", "Copy it, since a reload would lose it.");
  }
}

/** A tab has its own text, and a new one starts with the last that was typed in any. */
export const keptText = (): string => sessionStorage.getItem(keyOf("text")) ?? localStorage.getItem(keyOf("text")) ?? "";

export function keepText(text: string): void {
  for (const storage of [sessionStorage, localStorage]) keep(storage, keyOf("text"), text);
}

/** Newest first. */
export const recentQueries = (): string[] => JSON.parse(localStorage.getItem(keyOf("recent")) ?? "[]");

export function addRecent(text: string): void {
  const sql = text.trim();
  if (!sql) return;
  const others = recentQueries().filter((other) => other !== sql);
  keep(localStorage, keyOf("recent"), JSON.stringify([sql, ...others].slice(0, mostRecent)));
}

export const forgetRecent = (): void => localStorage.removeItem(keyOf("recent"));
