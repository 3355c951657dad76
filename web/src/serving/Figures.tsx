import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { answer, api } from "../api/client";
import type { AccessMinute } from "../api/schema";
import { Facts } from "../ui/Facts";
import { clock, count, duration, grouped, moment, share } from "../ui/format";

// Requests change nothing that the server announces.
const poll = 3000;

const latency = (seconds: number): string => (seconds < 0.01 ? `${(seconds * 1000).toFixed(1)} ms` : duration(seconds));

/** The requests to an endpoint, or the posts to a table. */
export function Figures({ kind, name }: { kind: "endpoint" | "table"; name: string }): ReactNode {
  const { data } = useQuery({
    queryKey: ["figures", kind, name],
    queryFn: () => answer(api.GET("/api/traffic", { params: { query: { kind, name } } })),
    refetchInterval: poll,
  });
  const { requests = 0, refused = 0, failed = 0, p50 = 0, p95 = 0, p99 = 0 } = data?.total ?? {};
  const known = (text: string): string => (data ? text : "–");
  const part = (n: number): string => known(n > 0 ? `${grouped(n)} · ${share(n, requests)}` : "0");
  const time = (seconds: number): string => (requests > 0 ? latency(seconds) : "–");
  const facts = {
    Requests: known(grouped(requests)),
    "Refused (4xx)": part(refused),
    "Failed (5xx)": <span className={failed > 0 ? "text-bad" : undefined}>{part(failed)}</span>,
    Median: time(p50),
    ...(kind === "endpoint" && { "95% within": time(p95), "99% within": time(p99) }),
  };
  return (
    <section aria-label="Figures" className="flex flex-wrap items-end justify-between gap-x-8 gap-y-2">
      <div className="grid gap-1">
        <Facts facts={facts} />
        <p className="min-h-4 text-quiet text-xs">
          {data && `Since the server started on ${moment(data.since)}${kind === "endpoint" ? ", with this page's own." : "."}`}
        </p>
      </div>
      {kind === "endpoint" && <LastHour minutes={data?.minutes ?? []} />}
    </section>
  );
}

function LastHour({ minutes }: { minutes: AccessMinute[] }): ReactNode {
  const most = Math.max(0, ...minutes.map(({ requests }) => requests));
  const caption = `The last hour, with at most ${count(most, "request")} a minute`;
  const height = (n: number): string => (n > 0 ? `max(2px, ${(100 * n) / most}%)` : "0");
  return (
    <figure className="grid w-90 gap-1">
      <div aria-hidden className="flex h-9 gap-px border-edge border-b">
        {minutes.map(({ at, requests, refused, failed, p95 }) => (
          <div
            key={at}
            title={`${clock(at)}: ${count(requests, "request")}${requests ? `, ${grouped(refused)} refused, ${grouped(failed)} failed, 95% within ${latency(p95)}` : ""}`}
            className="flex flex-1 flex-col justify-end hover:bg-hover"
          >
            <div className="bg-bad" style={{ height: height(refused + failed) }} />
            <div className="bg-accent" style={{ height: height(requests - refused - failed) }} />
          </div>
        ))}
      </div>
      <figcaption className="text-right text-quiet text-xs">{caption}</figcaption>
    </figure>
  );
}
