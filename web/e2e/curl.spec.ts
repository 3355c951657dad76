import { execFileSync } from "node:child_process";
import { expect, test } from "@playwright/test";
import { postingLine, readingLine } from "../src/serving/curl";

/** The words that a shell would hand to curl. */
const wordsOf = (line) =>
  execFileSync("sh", ["-c", `curl() { printf '%s\\0' "$@"; }; TOKEN=secret; ${line}`], { encoding: "utf8" })
    .split("\0")
    .slice(0, -1);

const odd = 'it\'s $HOME `pwd` \\ "!"\n';

test("names and values reach curl as they are", () => {
  const token = ["-H", "Authorization: Bearer secret"];
  expect(wordsOf(readingLine(`http://h/${odd}?a=1&b=2`, `-${odd}`))).toEqual([
    ...token,
    "-o",
    `./-${odd}`,
    `http://h/${odd}?a=1&b=2`,
  ]);
  const columns = [
    { name: odd, type: "DECIMAL(9,2)" },
    { name: "at", type: "DATE" },
  ];
  const posted = wordsOf(postingLine("http://h/t", columns, new Date("2025-03-14T10:00:00Z")));
  expect(JSON.parse(posted.at(-2) ?? "")).toEqual({ [odd]: 1, at: "2025-03-14" });
});
