import { useEffect, useEffectEvent, useState } from "react";
import { patience } from "../editor/Feedback";

/** Hands on what is typed once the typing pauses, or at once on `flush`. */
export function usePause(onPause: (text: string) => void): { typed?: string; type(text: string): void; flush(): void } {
  const [typed, type] = useState<string>();
  const flush = (): void => {
    if (typed !== undefined) onPause(typed);
    type(undefined);
  };
  const paused = useEffectEvent(flush);
  useEffect(() => {
    if (typed === undefined) return;
    const timer = setTimeout(paused, patience);
    return () => clearTimeout(timer);
  }, [typed]);
  return { typed, type, flush };
}
