import { type FormEvent, type ReactNode, useState } from "react";
import { type ApiError, answer, api } from "../api/client";
import type { AccessMade } from "../api/schema";
import { ParamForm } from "../endpoint/ParamForm";
import { type Given, givenIn, queryOf } from "../endpoint/request";
import { Dialog, DialogButtons } from "../ui/Dialog";
import { Trouble } from "../ui/Trouble";
import { Copyable } from "./parts";
import type { Opening } from "./Tokens";

type Props = Opening & { onMade(): void; onClose(): void };

const fields = {
  name: { label: "Name", placeholder: "What will use it" },
  expires: { label: "Expires", placeholder: "Never. Or such as 30d, or a date" },
  rate: { label: "Rate limit", placeholder: "None. Or such as 100/s or 600/m" },
};

/** Makes a token and shows its secret, which is kept nowhere else. */
export function NewToken({ right, name, params = [], onMade, onClose }: Props): ReactNode {
  const [typed, setTyped] = useState({ name: "", expires: "", rate: "" });
  const [fixed, setFixed] = useState<Given>({});
  const [made, setMade] = useState<AccessMade>();
  const [refusal, setRefusal] = useState<ApiError>();
  const [busy, setBusy] = useState(false);
  if (made) {
    return (
      <Dialog key="made" title={`The token ${typed.name.trim()}`} onClose={onClose}>
        <p className="text-warn">Copy it now. It is not shown again.</p>
        <Copyable name="the token" text={made.secret} />
        <DialogButtons onClose={onClose} close="Done" />
      </Dialog>
    );
  }
  const submit = (event: FormEvent): void => {
    event.preventDefault();
    setBusy(true);
    const body = {
      ...{ name: typed.name.trim(), expires: typed.expires.trim(), rate: typed.rate.trim() },
      ...{ [right]: [name], fixed: givenIn(queryOf(params, fixed).toString()) },
    };
    answer(api.POST("/api/tokens", { body }))
      .then(setMade)
      .then(onMade, setRefusal)
      .finally(() => setBusy(false));
  };
  return (
    <Dialog title={`New token that may ${right === "read" ? "read" : "append to"} ${name}`} onClose={onClose}>
      <form className="-m-1 grid gap-3 overflow-auto p-1 *:min-w-0" onSubmit={submit} onChange={() => setRefusal(undefined)}>
        {(Object.keys(fields) as (keyof typeof fields)[]).map((key) => (
          <label key={key} className="grid gap-1 font-medium">
            {fields[key].label}
            <input
              data-autofocus={key === "name" || undefined}
              className="input font-normal"
              autoComplete="off"
              placeholder={fields[key].placeholder}
              value={typed[key]}
              onChange={(event) => setTyped({ ...typed, [key]: event.target.value })}
            />
          </label>
        ))}
        {params.length > 0 && (
          <fieldset className="grid gap-2 border-t pt-1 *:min-w-0">
            <legend className="heading pr-2">Fixed params</legend>
            <p className="text-quiet">The token's user cannot change a param that has a value here.</p>
            <ParamForm params={params} given={fixed} onChange={setFixed} fixing />
          </fieldset>
        )}
        <Trouble problem={refusal} />
        <DialogButtons onClose={onClose}>
          <button type="submit" className="button primary" disabled={!typed.name.trim() || busy}>
            Create
          </button>
        </DialogButtons>
      </form>
    </Dialog>
  );
}
