import { expect, test } from "vitest";
import { changed, type Document, isDirty, metWith, opened, pinned, redone, resolved, undone } from "./document";

const file = (text: string) => ({ path: "pipes/a.yaml", text, version: text && `v-${text}` });
const clean = opened(file("old"));
const edited = changed(clean, { text: "mine" });
const waiting: Document = { ...clean, unsent: [{ edit: { op: "set", node: "a" } }] };

test("undo and redo retrace the steps, and a new change ends redo", () => {
  expect(isDirty(undone(edited))).toBe(false);
  expect(redone(undone(edited)).text).toBe("mine");
  expect(redone(changed(undone(edited), { text: "other" })).text).toBe("other");
  expect(changed(edited, { text: "mine" })).toBe(edited);
});

test("typing is one step until a pause or another place", () => {
  const keys = [
    ["yaml", 0],
    ["yaml", 900],
    ["yaml", 1800],
    ["yaml", 3000],
    ["form", 3100],
  ] as const;
  const typed = keys.reduce((document, [place, at]) => changed(document, { text: `${at}` }, { place, at }), clean);
  expect(typed.past.map(({ text }) => text)).toEqual(["old", "1800", "3000"]);
});

test("undo finds the old positions after the new ones are saved", () => {
  const [old, moved] = [{ a: { x: 0, y: 0 } }, { a: { x: 9, y: 9 } }];
  expect(undone(pinned(changed(clean, { positions: moved }), old)).positions).toEqual(old);
});

test("a saved file follows the disk, and undo cannot take that back", () => {
  const followed = metWith({ ...edited, saved: file("mine") }, file("theirs"));
  expect(undone(followed)).toMatchObject({ text: "theirs", saved: file("theirs") });
});

test.each([
  ["unsaved text", edited, file("theirs")],
  ["what a form has yet to send", waiting, file("theirs")],
  ["the text of a deleted file", clean, file("")],
])("the disk never replaces %s", (_, document, disk) => {
  expect(metWith(document, disk)).toEqual({ ...document, outside: disk });
});

test("a conflict ends by itself when the disk goes back, or comes to agree", () => {
  const conflict = metWith(edited, file("theirs"));
  expect(metWith(conflict, file("old"))).toMatchObject({ text: "mine", outside: undefined });
  expect(metWith(conflict, file("mine"))).toMatchObject({ saved: file("mine"), outside: undefined });
});

test("either choice settles a conflict, and what was typed stays one undo away", () => {
  const conflict = metWith(edited, file("theirs"));
  expect(resolved(conflict, "mine")).toMatchObject({ text: "mine", saved: file("theirs"), outside: undefined });
  expect(undone(resolved(conflict, "theirs")).text).toBe("mine");
  expect(isDirty(resolved(metWith(waiting, file("theirs")), "theirs"))).toBe(false);
});
