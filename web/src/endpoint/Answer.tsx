import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { RefreshCw } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { useChanges } from "../api/changes";
import { queryClient } from "../api/queries";
import { Panel } from "../home/Panel";
import { Waiting } from "../results/Waiting";
import { bytes, classes, duration, stopped } from "../ui/format";
import { Empty, Notice } from "../ui/Notice";
import { Prose } from "../ui/Prose";
import { Status } from "../ui/Status";
import { type Format, mostRead, mostShown, type Reply, request } from "./request";

type Props = {
  path: string;
  format: Format;
  /** A required param that has no value yet. */
  lacking?: string;
};

/** What the real route answers. Each request counts in the figures, so new rows alone cause none. */
export function Answer({ path, format, lacking }: Props): ReactNode {
  const queryKey = ["answer", path, useChanges((changes) => changes.files)];
  const { data, error, isFetching, isPlaceholderData, refetch } = useQuery({
    queryKey,
    queryFn: async ({ signal }) => ({ ...(await request(path, signal)), format }),
    enabled: !lacking,
    placeholderData: keepPreviousData,
    refetchOnWindowFocus: false,
    gcTime: 0,
  });
  const [since, setSince] = useState<number>();
  useEffect(() => {
    setSince(isFetching ? Date.now() : undefined);
    if (!isFetching) void queryClient.invalidateQueries({ queryKey: ["figures"] });
  }, [isFetching]);
  // The reply that stands in is to another request.
  const cancelled = !lacking && !error && !isFetching && (isPlaceholderData || !data);
  const reply = lacking || error || cancelled ? undefined : data;
  const action = (
    <div className="flex min-w-0 items-center gap-3">
      <Waiting
        wait={since ? { since } : undefined}
        doing="Asking"
        cancel="Cancel"
        onCancel={() => queryClient.cancelQueries({ queryKey })}
      />
      <span role="status" className="flex gap-3 text-quiet tabular-nums">
        {reply && <Measures reply={reply} />}
      </span>
      <button type="button" className="button" disabled={Boolean(lacking)} onClick={() => refetch()}>
        <RefreshCw /> Ask again
      </button>
    </div>
  );
  return (
    <Panel title="Answer" action={action}>
      <div aria-busy={isFetching} className={classes("veiled flex h-[25rem] flex-col", isFetching && "outdated")}>
        {lacking && <Empty>Give {lacking} a value to see the answer.</Empty>}
        {cancelled && <Empty>The request was cancelled.</Empty>}
        {error && <Notice tone="bad">{error.message}</Notice>}
        {reply && <Body reply={reply} binary={reply.format === "parquet" && !reply.failure} />}
      </div>
    </Panel>
  );
}

function Measures({ reply: { status, failure, seconds, cached, ending, bytes: size } }: { reply: Reply }): ReactNode {
  return (
    <>
      <Status status={failure || ending === "broken" ? "failed" : "finished"}>{status}</Status>
      <span>
        {duration(seconds)}
        {cached && ", from the cache"}
      </span>
      <span>{ending === "stopped" ? `over ${bytes(mostRead)}` : bytes(size)}</span>
    </>
  );
}

function Body({ reply: { failure, ending, text, bytes: size }, binary }: { reply: Reply; binary: boolean }): ReactNode {
  return (
    <>
      {failure && (
        <Notice tone="bad">
          <Prose>{[failure.message, failure.hint].flatMap((part) => (part ? stopped(part) : [])).join(" ")}</Prose>
        </Notice>
      )}
      {ending === "broken" && <Notice tone="bad">The answer broke off before its end.</Notice>}
      {!binary && size > mostShown && (
        <Notice tone="info">Only the first {bytes(mostShown)} are shown. The curl line gets all of it.</Notice>
      )}
      {binary ? (
        <Empty>Parquet is not text. The curl line saves it as a file.</Empty>
      ) : (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
        <pre tabIndex={0} className="min-h-0 flex-1 overflow-auto whitespace-pre-wrap break-all px-3 py-2 text-xs leading-5">
          {text}
        </pre>
      )}
    </>
  );
}
