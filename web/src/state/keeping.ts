import { toast } from "../ui/toast";
import { type Document, isDirty } from "./document";
import { useDocuments } from "./documents";

// A tab keeps its unsaved work in its own storage, for a reload. It keeps a copy in the browser's, under the name
// of a lock that it holds, so that another tab takes the copy up only once this one is gone.
const ownLock = `penstock-tab-${crypto.getRandomValues(new Uint32Array(2)).join("-")}`;

const encoded = ({ text, positions, identities, saved, savedIdentities, unsent }: Document): string =>
  JSON.stringify({ text, positions, identities, saved, savedIdentities, unsent });

/** Brings back the unsaved work on a project, and keeps what is done from now on. */
export async function restoreDocuments(project: string): Promise<void> {
  const prefix = `penstock-draft ${project} `;
  const within = (storage: Storage): [string, string][] =>
    Object.entries(storage).flatMap(([key, stored]) => (key.startsWith(prefix) ? [[key.slice(prefix.length), stored]] : []));
  const restore = (path: string, stored: string): void =>
    useDocuments.setState({ [path]: { ...JSON.parse(stored), past: [], future: [] } });

  const beforeReload = sessionStorage.getItem("penstock-tab");
  sessionStorage.setItem("penstock-tab", ownLock);
  // Only a secure context has locks. In any other, every other tab counts as gone.
  void navigator.locks?.request(ownLock, () => new Promise(() => undefined));
  const alive = (await navigator.locks?.query())?.held?.map(({ name }) => name) ?? [];
  useDocuments.subscribe((now, before) => {
    for (const path of Object.keys({ ...now, ...before })) if (now[path] !== before[path]) keep(prefix, path, now[path]);
  });
  for (const [path, stored] of within(sessionStorage)) restore(path, stored);
  for (const [key, stored] of within(localStorage)) {
    const [, owner = "", path = ""] = /^(\S+) (.*)$/s.exec(key) ?? [];
    const orphan = owner !== ownLock && owner !== beforeReload && !alive.includes(owner) && !useDocuments.getState()[path];
    if (orphan) restore(path, stored);
    if (orphan || owner === beforeReload) localStorage.removeItem(prefix + key);
  }
}

function keep(prefix: string, path: string, document?: Document): void {
  const places = [
    [sessionStorage, prefix + path],
    [localStorage, `${prefix}${ownLock} ${path}`],
  ] as const;
  try {
    for (const [storage, key] of places) {
      if (document && isDirty(document)) storage.setItem(key, encoded(document));
      else storage.removeItem(key);
    }
  } catch {
    toast("This browser has no room to keep the draft", "Save it, since a reload would lose it.");
  }
}
