import { useQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { answer, api } from "../api/client";
import type { AccessToken, EndpointParam } from "../api/schema";
import { sameName } from "../explore/shelves";
import { Panel } from "../home/Panel";
import { ask } from "../ui/ask";
import { moment } from "../ui/format";
import { Notice } from "../ui/Notice";
import { Prose } from "../ui/Prose";
import { complain, toast } from "../ui/toast";
import { NewToken } from "./NewToken";

/** An endpoint to read, with its params, or a table to append to. */
export type Opening = { right: "read" | "append"; name: string; params?: EndpointParam[] };

function rightsBeside({ read = [], append = [], metrics }: AccessToken, { right, name }: Opening): string[] {
  const others = (names: string[], own: boolean): string[] => names.filter((other) => !own || !sameName(other, name));
  return [
    ...others(read, right === "read").map((other) => `reads ${other}`),
    ...others(append, right === "append").map((other) => `appends to ${other}`),
    ...(metrics ? ["reads the metrics"] : []),
  ];
}

function limitsOf({ fixed = {}, rate, expires, status }: AccessToken): string[] {
  return [
    ...Object.entries(fixed).map(([param, values]) => `${param} is ${values.join(", ")}`),
    ...(rate ? [`at most ${rate}`] : []),
    expires ? `${status === "expired" ? "expired" : "expires"} ${moment(expires)}` : "never expires",
  ];
}

export function Tokens(opening: Opening): ReactNode {
  const { right, name } = opening;
  const { data, error, refetch } = useQuery({ queryKey: ["tokens"], queryFn: () => answer(api.GET("/api/tokens")) });
  const [creating, setCreating] = useState(false);
  const tokens = data?.filter((token) => token.status !== "revoked" && token[right]?.some((held) => sameName(held, name)));
  const revoke = async (token: AccessToken): Promise<void> => {
    const others = rightsBeside(token, opening).join(" and ");
    const detail = `Whatever uses it is refused from now on.${others && ` It also ${others}.`} This cannot be undone.`;
    if (!(await ask({ title: `Revoke ${token.name}?`, detail, action: "Revoke" }))) return;
    await answer(api.DELETE("/api/tokens", { params: { query: { name: token.name } } })).finally(refetch);
    toast(`Revoked ${token.name}`);
  };
  const create = (
    <button type="button" className="button" onClick={() => setCreating(true)}>
      <Plus /> New token
    </button>
  );
  return (
    <Panel title={`Tokens that may ${right}`} action={create}>
      {error && <Notice tone="bad">{error.message}</Notice>}
      <ul className="divide-y">
        {tokens?.map((token) => (
          <li key={token.name} className="flex items-center gap-3 py-2 pr-1.5 pl-3">
            <div className="min-w-0 flex-1 break-words">
              <span className="font-medium">{token.name}</span> <code className="ml-1 text-quiet text-xs">{token.hint}…</code>
              <p className={token.status === "expired" ? "text-warn" : "text-quiet"}>
                {[...limitsOf(token), ...rightsBeside(token, opening).map((other) => `also ${other}`)].join(" · ")}
              </p>
            </div>
            <button
              type="button"
              className="button"
              aria-label={`Revoke ${token.name}`}
              onClick={() => revoke(token).catch(complain)}
            >
              Revoke…
            </button>
          </li>
        ))}
      </ul>
      {tokens?.length === 0 && (
        <Prose className="block p-3 text-quiet">
          Only the server's own token may. Make one, and set `TOKEN` to it for the curl line.
        </Prose>
      )}
      {creating && <NewToken {...opening} onMade={refetch} onClose={() => setCreating(false)} />}
    </Panel>
  );
}
