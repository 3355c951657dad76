import { create } from "zustand";
import { createJSONStorage, persist } from "zustand/middleware";
import { useProject } from "../api/queries";

type Settings = {
  /** Unset, it follows the system. */
  theme?: "light" | "dark";
  reuseDownloads: boolean;
  /** The size of each resizable pane, in percent. */
  panes: Record<string, number>;
  /** The projects in which the advice on large steps has been given. */
  advised: string[];
};

/** What this browser remembers. */
export const useSettings = create<Settings>()(
  persist((): Settings => ({ reuseDownloads: false, panes: {}, advised: [] }), { name: "penstock-settings" }),
);

function applyTheme({ theme }: Settings): void {
  if (theme) document.documentElement.dataset.theme = theme;
}
applyTheme(useSettings.getState());
useSettings.subscribe(applyTheme);

export function toggleTheme(): void {
  const dark = (useSettings.getState().theme ?? (matchMedia("(prefers-color-scheme: dark)").matches && "dark")) === "dark";
  useSettings.setState({ theme: dark ? "light" : "dark" });
}

// Each tab has its own environment, so that a new tab never starts in production by surprise.
export const useChosen = create<{ environment: string; params: Record<string, [string, string][]> }>()(
  persist(() => ({ environment: "", params: {} }), {
    name: "penstock-environment",
    storage: createJSONStorage(() => sessionStorage),
  }),
);

export const chooseEnvironment = (environment: string): void => void useChosen.setState({ environment });

/** The values typed for the params of the pipe in a file. */
export const paramsFor = (file: string): Map<string, string> => new Map(useChosen.getState().params[file]);

export function chooseParam(file: string, name: string, value: string): void {
  useChosen.setState(({ params }) => ({ params: { ...params, [file]: [...paramsFor(file).set(name, value)] } }));
}

export function useEnvironment(): string {
  const project = useProject();
  const chosen = useChosen((state) => state.environment);
  return project.environments.includes(chosen) ? chosen : project.environment;
}
