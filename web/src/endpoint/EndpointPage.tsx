import { useQuery } from "@tanstack/react-query";
import { Telescope, Workflow } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { Link } from "wouter";
import { answer, api } from "../api/client";
import { useProject } from "../api/queries";
import type { Endpoint } from "../api/schema";
import { patience } from "../editor/Feedback";
import { Panel } from "../home/Panel";
import { readingLine } from "../serving/curl";
import { Figures } from "../serving/Figures";
import { ColumnList, Copyable, Problems, useIsServed } from "../serving/parts";
import { Tokens } from "../serving/Tokens";
import { inAddress, setInAddress } from "../state/address";
import { sentence } from "../ui/format";
import { useSettled } from "../ui/hooks";
import { Empty, Notice } from "../ui/Notice";
import { Page } from "../ui/Page";
import { pipeUrl, viewerUrl } from "../ui/urls";
import { Answer } from "./Answer";
import { ParamForm } from "./ParamForm";
import { type Format, formats, givenIn, pathOf, queryOf } from "./request";

export function EndpointPage({ name }: { name: string }): ReactNode {
  const { environment } = useProject();
  const isServed = useIsServed();
  const { data: endpoint, error } = useQuery({
    queryKey: ["endpoint", name],
    queryFn: () => answer(api.GET("/api/endpoint", { params: { query: { name } } })),
  });
  if (!endpoint || error) return <Page title={name}>{error && <Empty>{sentence(error.message)}</Empty>}</Page>;
  const actions = (
    <>
      <Link className="button" href={viewerUrl(endpoint.name)}>
        <Telescope /> Open in Viewer
      </Link>
      <Link className="button" href={pipeUrl(endpoint.pipe)}>
        <Workflow /> Edit the pipe
      </Link>
    </>
  );
  return (
    <Page title={endpoint.name} status={<span className="badge text-quiet">Endpoint</span>} actions={actions}>
      {!isServed && <Notice tone="info">This server publishes {environment}, so this page is about that environment.</Notice>}
      {endpoint.last_good && <Notice tone="warn">The saved pipe has problems, so its last good version is serving.</Notice>}
      <Problems problems={endpoint.problems} />
      <div className="overflow-auto">
        <Workbench endpoint={endpoint} />
      </div>
    </Page>
  );
}

const names = Object.keys(formats) as Format[];

function Workbench({ endpoint: { name, description, params, columns } }: { endpoint: Endpoint }): ReactNode {
  const [given, setGiven] = useState(() => givenIn(inAddress("params") ?? ""));
  const [format, setFormat] = useState(() => names.find((known) => known === inAddress("format")) ?? "json");
  const query = queryOf(params, given);
  const settled = queryOf(params, useSettled(given, patience));
  const inLink = settled.toString() || undefined;
  useEffect(() => setInAddress({ params: inLink, format: format === "json" ? undefined : format }), [inLink, format]);
  const line = readingLine(location.origin + pathOf(name, format, query), format === "parquet" ? `${name}.parquet` : undefined);
  return (
    <div className="mx-auto grid max-w-7xl grid-cols-[2fr_3fr] items-start gap-5 p-5 *:min-w-0">
      <div className="col-span-2 grid gap-3">
        {description && <p className="break-words text-[15px]">{description}</p>}
        <Figures kind="endpoint" name={name} />
      </div>
      <div className="grid gap-5 *:min-w-0">
        <Panel title="Request">
          <div className="grid gap-3 p-3 *:min-w-0">
            <ParamForm params={params} given={given} onChange={setGiven} />
            <fieldset aria-label="Format" className="flex gap-0.5">
              {names.map((each) => (
                <button
                  key={each}
                  type="button"
                  className="toggle"
                  aria-pressed={each === format}
                  onClick={() => setFormat(each)}
                >
                  {formats[each]}
                </button>
              ))}
            </fieldset>
            <Copyable name="the curl line" text={line} />
          </div>
        </Panel>
        <Panel title="Columns">
          <ColumnList columns={columns} none="They are not known until it can answer." />
        </Panel>
      </div>
      <div className="grid gap-5 *:min-w-0">
        <Answer
          path={pathOf(name, format, settled)}
          format={format}
          lacking={params.find((param) => param.required && !settled.has(param.name))?.name}
        />
        <Tokens right="read" name={name} params={params} />
      </div>
    </div>
  );
}
