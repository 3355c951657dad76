import { useMemo, useState } from "react";

/** State that is forgotten when its subject changes. A key would do that too, but would rebuild every cell. */
export function useStateFor<T>(subject: string): [T | undefined, (value: T | undefined) => void] {
  const turn = useMemo(() => ({ subject }), [subject]);
  const [state, setState] = useState<{ turn: object; value?: T }>();
  const value = state?.turn === turn ? state.value : undefined;
  return [value, (next) => setState((old) => (old?.turn === turn && old.value === next ? old : { turn, value: next }))];
}
