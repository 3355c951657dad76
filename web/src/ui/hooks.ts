import { useEffect, useState } from "react";

/** Whole seconds since a time, counting up. It is 0 with no time. */
export function useElapsed(since?: number): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    if (!since) return;
    const timer = setInterval(() => setNow(Date.now()), 250);
    return () => clearInterval(timer);
  }, [since]);
  return since ? Math.max(0, Math.floor((now - since) / 1000)) : 0;
}

const paintTime = 60;

/** Reports whether the value has stood long enough to be painted. Work that follows from it then makes no frame late. */
export function usePainted(value: unknown): boolean {
  const [painted, setPainted] = useState<unknown>();
  useEffect(() => {
    if (!value) return;
    const timer = setTimeout(() => setPainted(value), paintTime);
    return () => clearTimeout(timer);
  }, [value]);
  return painted === value;
}

export function useTitle(title: string): void {
  useEffect(() => {
    document.title = `${title} · Penstock`;
  }, [title]);
}

/** The value as it was when it last stood still for so many milliseconds. */
export function useSettled<T>(value: T, pause: number): T {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), pause);
    return () => clearTimeout(timer);
  }, [value, pause]);
  return settled;
}
