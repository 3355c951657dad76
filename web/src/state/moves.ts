/**
 * Tells which node each name stands for, where that is no longer the node that had the name when the file was opened.
 * Undo brings an earlier one back, so the moves between any two are right also after a save.
 */
export type Identities = Record<string, string>;

const identityOf = (identities: Identities, name: string): string =>
  Object.hasOwn(identities, name) ? (identities[name] as string) : name;

/** With no new name, the node is deleted. Whatever takes the old name later is another node. */
export function moved(identities: Identities = {}, name: string, to?: string): Identities {
  const another = `.${crypto.getRandomValues(new Uint32Array(2)).join("-")}`;
  return { ...identities, [name]: another, ...(to && { [to]: identityOf(identities, name) }) };
}

/** Gives the new name of each node that has one, or "" if it is gone. */
export function movesBetween(before: Identities = {}, after: Identities = {}): Record<string, string> {
  const names = Object.keys({ ...before, ...after });
  const moves = names.map((name) => [name, names.find((other) => identityOf(after, other) === identityOf(before, name)) ?? ""]);
  return Object.fromEntries(moves.filter(([name, to]) => name !== to));
}
