import { expect, test } from "vitest";
import { coalesced, serial } from "./coalesce";

test("any number of calls during the work cause one more, which all of them wait for", async () => {
  let [started, ended] = [0, 0];
  const call = coalesced(async () => {
    started++;
    await Promise.resolve();
    ended++;
  });
  const [first] = [call(), call(), call()];
  expect(started).toBe(1);
  await first;
  expect(ended).toBe(2);
  await call();
  expect(ended).toBe(3);
});

test("work that has failed can be asked for again", async () => {
  let calls = 0;
  const call = coalesced(async () => {
    if (++calls === 1) throw new Error("once");
  });
  await expect(call()).rejects.toThrow("once");
  await call();
  expect(calls).toBe(2);
});

test("tasks take turns, also after one that fails", async () => {
  const inTurn = serial();
  const order: string[] = [];
  const first = inTurn(async () => {
    await Promise.resolve();
    order.push("first");
    throw new Error("failed");
  });
  const second = inTurn(() => order.push("second"));
  await expect(first).rejects.toThrow("failed");
  await second;
  expect(order).toEqual(["first", "second"]);
});
