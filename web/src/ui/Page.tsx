import { SunMoon } from "lucide-react";
import type { ReactNode } from "react";
import { Link, useLocation } from "wouter";
import { useChanges } from "../api/changes";
import { useProject } from "../api/queries";
import { chooseEnvironment, toggleTheme, useEnvironment } from "../state/settings";
import { useTitle } from "./hooks";
import { IconButton } from "./IconButton";
import logo from "./logo.svg";
import { Navigation, sections } from "./Navigation";
import { Notice } from "./Notice";
import { Prose } from "./Prose";
import { fileUrl } from "./urls";

type Props = {
  title: string;
  /** Links between the project and the title. */
  trail?: ReactNode;
  status?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
};

/** The top bar, and what is below it. */
export function Page({ title, trail, status, actions, children }: Props): ReactNode {
  const project = useProject();
  const environment = useEnvironment();
  const connected = useChanges((changes) => changes.connected);
  const [path] = useLocation();
  const section = sections.find(({ url }) => url === path)?.name;
  useTitle(title);
  return (
    <div className="flex h-dvh min-w-[56rem] flex-col">
      <header className="flex h-11 shrink-0 items-center gap-2 border-b px-3">
        <Link href="/" className="flex shrink-0 items-center gap-2 rounded font-medium hover:text-accent">
          <img src={logo} alt="Penstock:" className="size-5.5" />
          {project.name || "Project"}
        </Link>
        <Navigation current={section} />
        {trail}
        {title !== section && <Slash />}
        <h1 className={title === section ? "sr-only" : "truncate font-semibold"}>{title}</h1>
        {status}
        <div className="flex-1" />
        <label className="flex items-center gap-1.5 text-quiet">
          Environment
          <select className="input text-ink" value={environment} onChange={(event) => chooseEnvironment(event.target.value)}>
            {project.environments.map((name) => (
              <option key={name}>{name}</option>
            ))}
          </select>
        </label>
        {actions}
        <IconButton icon={SunMoon} label="Switch between light and dark" onClick={toggleTheme} />
      </header>
      <main className="flex min-h-0 flex-1 flex-col">
        {!connected && (
          <Notice tone="warn">
            <Prose>
              The server does not answer. Start `penstock serve` again and open its link; unsaved work stays in this browser.
            </Prose>
          </Notice>
        )}
        {project.problems.map((problem) => (
          <Notice key={`${problem.line}${problem.message}`} tone="bad">
            <Link className="underline" href={fileUrl("penstock.yaml")}>
              penstock.yaml, line {problem.line ?? 1}
            </Link>
            : {problem.message}
          </Notice>
        ))}
        {children}
      </main>
    </div>
  );
}

export function Slash(): ReactNode {
  return (
    <span aria-hidden className="text-edge">
      /
    </span>
  );
}
