import { expect, test } from "vitest";
import { indented, piecesOf } from "./text";

test.each([
  ["STRUCT(a INTEGER, b VARCHAR[])", "{'a': 1, 'b': [x, 'y, z']}", "{\n  'a': 1,\n  'b': [\n    x,\n    'y, z'\n  ]\n}"],
  ["MAP(VARCHAR, INTEGER[])", "{a  b=[], 'c]'=NULL}", "{\n  a  b=[],\n  'c]'=NULL\n}"],
  ["VARCHAR[]", String.raw`['it\'s, "', 'b\\', ' c']`, `[\n  'it\\'s, "',\n  'b\\\\',\n  ' c'\n]`],
  ["VARCHAR[]", "[\u00a0a, b\u00a0]", "[\n  \u00a0a,\n  b\u00a0\n]"],
  ["TUPLE(INTEGER, INTEGER)", "(1, 2)", "(\n  1,\n  2\n)"],
  ["JSON", '{"n":12345678901234567890.10,"n" : 1E400}', '{\n  "n": 12345678901234567890.10,\n  "n": 1E400\n}'],
  ["VARCHAR", ' [ "it\'s \\"[\\u00e9" ,\n { } ]\n', '[\n  "it\'s \\"[\\u00e9",\n  {}\n]'],
])("%s %s is indented", (type, text, expected) => expect(indented(text, type)).toBe(expected));

test.each([
  ["VARCHAR", "[draft] a, b"],
  ["JSON", '"a, b"'],
  ["INTEGER[]", "[1, 2"],
  ["INTEGER[]", "[1}"],
  ["VARCHAR[]", "[it's, b]"],
])("%s %s is left as it is", (type, text) => expect(indented(text, type)).toBeUndefined());

test("a deep value does not blow up", () => {
  const deep = "[".repeat(5000) + "]".repeat(5000);
  const text = indented(deep, "INTEGER[]") ?? "";
  expect(text.replace(/\s/g, "")).toBe(deep);
  expect(text.length).toBeLessThan(deep.length * 70);
});

test("pieces end after a line or a word, and split no character", () => {
  expect(piecesOf("a\nb c😀😀😀de", 4).map(({ text }) => text)).toEqual(["a\n", "b ", "c😀", "😀😀", "de"]);
});
