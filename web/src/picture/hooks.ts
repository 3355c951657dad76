import { type RefObject, useLayoutEffect, useState, useSyncExternalStore } from "react";
import { useSettings } from "../state/settings";
import type { Size } from "./drawing";
import type { Scheme } from "./theme";

const systemDark = matchMedia("(prefers-color-scheme: dark)");

function watchSystem(changed: () => void): () => void {
  systemDark.addEventListener("change", changed);
  return () => systemDark.removeEventListener("change", changed);
}

export function useScheme(): Scheme {
  const system = useSyncExternalStore(watchSystem, () => (systemDark.matches ? "dark" : "light"));
  return useSettings((settings) => settings.theme) ?? system;
}

export function useSize(element: RefObject<HTMLElement | null>): Size {
  const [width, setWidth] = useState(0);
  const [height, setHeight] = useState(0);
  useLayoutEffect(() => {
    const watched = element.current;
    if (!watched) return;
    const measure = (): void => {
      const box = watched.getBoundingClientRect();
      setWidth(Math.floor(box.width));
      setHeight(Math.floor(box.height));
    };
    measure();
    const observer = new ResizeObserver(measure);
    observer.observe(watched);
    return () => observer.disconnect();
  }, [element]);
  return { width, height };
}
