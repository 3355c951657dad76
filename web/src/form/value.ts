import type { EditValue, SpecField } from "../api/schema";

export const text = (value: string): EditValue => ({ shape: "text", text: value });

export const record = (entries: Record<string, EditValue>): EditValue => ({
  shape: "map",
  items: Object.entries(entries).map(([key, value]) => ({ ...value, key })),
});

export const get = (value: EditValue | undefined, key: string): EditValue | undefined =>
  value?.items?.find((item) => item.key === key);

/** Sets an entry where it stands, adds it, or with no value removes it. */
export function put(map: EditValue | undefined, key: string, value: EditValue | undefined): EditValue {
  const items = map?.items ?? [];
  const at = items.findIndex((item) => item.key === key);
  return { shape: "map", items: items.toSpliced(at < 0 ? items.length : at, 1, ...(value ? [{ ...value, key }] : [])) };
}

export function blank(field?: SpecField): EditValue {
  return field?.type === "record" || field?.type === "map"
    ? { shape: "map" }
    : field?.type === "list"
      ? { shape: "list" }
      : text("");
}

/** The rows that a form has added. Only those can be left out, since an empty text in the file may be meant. */
const untouched = new WeakSet<EditValue>();

export function newRow(value: EditValue): EditValue {
  untouched.add(value);
  return value;
}

/** A new row that has only a name stays new, so that typing the name causes no error. */
export function withName(row: EditValue, key: string): EditValue {
  return untouched.has(row) ? newRow({ ...row, key }) : { ...row, key };
}

/** Leaves out the rows that nothing has been typed in, so that adding one causes no error. */
export function withoutBlanks(value: EditValue): EditValue {
  if (!value.items) return value;
  // Of several entries that have no name yet, YAML can hold only one.
  const isRepeat = (item: EditValue, at: number): boolean =>
    value.shape === "map" && value.items?.findIndex(({ key }) => key === item.key) !== at;
  return { ...value, items: value.items.filter((item, at) => !untouched.has(item) && !isRepeat(item, at)).map(withoutBlanks) };
}

/** Reports whether a form can show the value, which a mistake in the YAML may have given any shape. */
export function fits(field: SpecField, value?: EditValue): boolean {
  return !value || value.shape === "null" || field.type === "any" || value.shape === blank(field).shape;
}
