import type { TabularColumn } from "../api/schema";
import { typeName } from "../ui/format";

/** Words how columns differ from those before. The list is empty if they do not. */
export function columnChanges(before: TabularColumn[], now: TabularColumn[]): string[] {
  const lacking = (some: TabularColumn[], others: TabularColumn[]): string[] =>
    some.filter(({ name }) => !others.some((other) => other.name === name)).map(({ name }) => name);
  const [added, removed] = [lacking(now, before), lacking(before, now)];
  const retyped = now.flatMap(({ name, type }) => {
    const old = before.find((column) => column.name === name)?.type ?? type;
    return old === type ? [] : `${name} from ${typeName(old)} to ${typeName(type)}`;
  });
  const changes = Object.entries({ added, removed, retyped }).flatMap(([verb, names]) =>
    names.length > 0 ? `${verb} ${names.join(", ")}` : [],
  );
  return changes.length === 0 && now.some(({ name }, i) => name !== before[i]?.name) ? ["reordered"] : changes;
}
