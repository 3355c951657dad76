import { ChevronDown, PencilLine } from "lucide-react";
import { DropdownMenu } from "radix-ui";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { useProject } from "../api/queries";
import { Items } from "./ActionButtons";
import type { ActionName } from "./actions";
import { useEditor, usePart } from "./context";
import { nameUnder, type OfferKey, offerKeys, offers, pageOf } from "./offers";

function useOffers(): { key: OfferKey; name: string; url?: string }[] {
  const editor = useEditor();
  const head = usePart((state) => state.draft?.outline?.head);
  useProject(); // saving brings a page into being
  return offerKeys.map((key) => ({ key, name: nameUnder(head, key), url: pageOf(editor, key) })).filter(({ name }) => name);
}

/** Tells whether the pipe is a draft, and offers the ways to change that. */
export function OfferMenu(): ReactNode {
  const made = useOffers();
  const shown = made.filter(({ key }) => key !== "share" || made.length === 1).map(({ key }) => offers[key]);
  const Icon = shown[0]?.icon ?? PencilLine;
  const undoing = made.map(({ key }): ActionName => `${key}Stop`);
  return (
    <>
      <DropdownMenu.Root modal={false}>
        <DropdownMenu.Trigger className="badge hover:bg-hover" title="Share, publish or materialize">
          <Icon className={shown[0] ? "text-accent" : "text-quiet"} />
          <span className="max-xl:sr-only">{shown.map(({ state }) => state).join(", ") || "Draft"}</span>
          <ChevronDown className="text-quiet" />
        </DropdownMenu.Trigger>
        <DropdownMenu.Content className="popup" align="start" sideOffset={4}>
          <Items names={[...offerKeys, ...undoing]} Item={DropdownMenu.Item} />
        </DropdownMenu.Content>
      </DropdownMenu.Root>
      {made.map(
        ({ key, url }) =>
          url && (
            <Link key={key} href={url} className="link shrink-0 max-xl:hidden">
              {key === "to" ? "Table" : "Endpoint"}
            </Link>
          ),
      )}
    </>
  );
}

export function OfferSummary(): ReactNode {
  const made = useOffers();
  if (made.length === 0) return <p className="text-quiet">It is a draft, which nothing else can read.</p>;
  return made.map(({ key, name, url }) => (
    <p key={key}>
      {offers[key].state} {offers[key].link}{" "}
      {url ? (
        <Link className="link" href={url}>
          {name}
        </Link>
      ) : (
        name
      )}
      {!url && key !== "share" && <span className="text-quiet">, once it is saved</span>}
    </p>
  ));
}
