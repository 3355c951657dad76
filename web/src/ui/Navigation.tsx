import { ChartColumn, ChevronDown, Database, FolderSearch, Globe, House, SquareTerminal } from "lucide-react";
import { DropdownMenu } from "radix-ui";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { IconButton } from "./IconButton";
import { exploreUrl, sqlUrl, viewerUrl } from "./urls";

export const sections = [
  { name: "Overview", url: "/", Icon: House },
  { name: "Explore", url: exploreUrl, Icon: FolderSearch },
  { name: "Viewer", url: viewerUrl(), Icon: ChartColumn },
  { name: "SQL", url: sqlUrl, Icon: SquareTerminal },
];

const lists = [
  { name: "Tables", url: `${exploreUrl}?kind=table`, Icon: Database },
  { name: "Endpoints", url: `${exploreUrl}?kind=endpoint`, Icon: Globe },
];

/** The main pages show links to each other. Any other page needs the room, and gets a menu. */
export function Navigation({ current }: { current?: string }): ReactNode {
  if (current) {
    return (
      <nav aria-label="Pages" className="ml-2 flex shrink-0 gap-0.5">
        {sections.map(({ name, url }) => (
          <Link
            key={url}
            href={url}
            aria-current={name === current ? "page" : undefined}
            className="button bare px-2.5 font-medium aria-[current]:bg-hover aria-[current]:text-ink"
          >
            {name}
          </Link>
        ))}
      </nav>
    );
  }
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>
        <IconButton icon={ChevronDown} label="Go to a page" className="-mx-1.5" />
      </DropdownMenu.Trigger>
      <DropdownMenu.Content className="popup min-w-36" align="start" sideOffset={4}>
        {[...sections, ...lists].map(({ name, url, Icon }) => (
          <DropdownMenu.Item key={url} asChild className="option">
            <Link href={url}>
              <Icon className="text-quiet" /> {name}
            </Link>
          </DropdownMenu.Item>
        ))}
      </DropdownMenu.Content>
    </DropdownMenu.Root>
  );
}
