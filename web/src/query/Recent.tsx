import { History } from "lucide-react";
import { DropdownMenu } from "radix-ui";
import type { ReactNode } from "react";
import { forgetRecent, recentQueries } from "./kept";

type Props = { onPick: (sql: string) => void };

export function Recent({ onPick }: Props): ReactNode {
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger className="button bare">
        <History /> Recent
      </DropdownMenu.Trigger>
      <DropdownMenu.Content className="popup w-[32rem]" align="end" sideOffset={4}>
        <Queries onPick={onPick} />
      </DropdownMenu.Content>
    </DropdownMenu.Root>
  );
}

/** They are read as the menu opens, since other tabs add to them. */
function Queries({ onPick }: Props): ReactNode {
  const recent = recentQueries();
  return (
    <>
      {recent.map((sql) => (
        <DropdownMenu.Item key={sql} title={sql} className="option" onSelect={() => onPick(sql)}>
          <code className="truncate text-xs">{sql}</code>
        </DropdownMenu.Item>
      ))}
      {recent.length > 0 && <DropdownMenu.Separator className="my-1 border-t" />}
      <DropdownMenu.Item className="option text-quiet" disabled={recent.length === 0} onSelect={forgetRecent}>
        {recent.length > 0 ? "Forget these" : "The queries that you run in this browser are listed here."}
      </DropdownMenu.Item>
    </>
  );
}
