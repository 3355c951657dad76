import { useEffectEvent, useLayoutEffect, useRef } from "react";

/** Seeks the column of each new request. It moves when the first rows settle the widths, so it may be sought `again`. */
export function useReveal(
  request: { column: string } | undefined,
  settled: boolean,
  seek: (column: string, again: boolean) => void,
): void {
  const last = useRef<{ request?: object; settled?: boolean }>({});
  const onSeek = useEffectEvent(seek);
  useLayoutEffect(() => {
    const again = request === last.current.request;
    if (!request || (again && last.current.settled)) return;
    last.current = { request, settled };
    onSeek(request.column, again);
  }, [request, settled]);
}
