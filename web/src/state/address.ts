/** Sets, or with no value removes, some of the parameters in the page's address. */
export function setInAddress(changes: Record<string, string | undefined>): void {
  const params = new URLSearchParams(location.search);
  for (const name of Object.keys(changes)) params.delete(name);
  for (const [name, value] of Object.entries(changes)) if (value !== undefined) params.set(name, value);
  const query = params.toString();
  // Each change costs the browser some milliseconds, just as the engine wants every core.
  if (query === location.search.slice(1)) return;
  // The router's own version would render the whole app again.
  History.prototype.replaceState.call(history, null, "", location.pathname + (query && `?${query}`));
}

export const inAddress = (name: string): string | undefined => new URLSearchParams(location.search).get(name) ?? undefined;
