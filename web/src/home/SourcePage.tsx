import { Plus, Telescope } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { Link } from "wouter";
import { useChanges } from "../api/changes";
import { useProject } from "../api/queries";
import { RowsChart } from "../chart/RowsChart";
import { useChartsAhead } from "../chart/saved";
import { Header } from "../results/Header";
import { Rows } from "../results/Rows";
import { TableOrChart } from "../results/TableOrChart";
import { WaitingForRows } from "../results/Waiting";
import { SampleBar } from "../sample/SampleBar";
import { plainHost } from "../sample/SamplePopover";
import { inAddress, setInAddress } from "../state/address";
import { Previewer } from "../state/previewer";
import { useEnvironment } from "../state/settings";
import { Empty } from "../ui/Notice";
import { Page } from "../ui/Page";
import { Split } from "../ui/Split";
import { complain } from "../ui/toast";
import { viewerUrl } from "../ui/urls";
import { FileEditor } from "./FilePage";
import { newPipe } from "./newPipe";
import { Reading } from "./Reading";

const example = `# None are set. For example:
# options: {delimiter: ";", date_format: "%d/%m/%Y"}
# columns: {zip: VARCHAR}
# sample: {first: 10000}`;

export function SourcePage({ name }: { name: string }): ReactNode {
  const source = useProject().sources.find((other) => other.name === name);
  const environment = useEnvironment();
  const [previewer] = useState(() => new Previewer());
  useChartsAhead(previewer);
  const output = `source:${name}`;
  const [charting, setCharting] = useState(() => inAddress("tab") === "chart");
  useEffect(() => setInAddress({ tab: charting ? "chart" : undefined }), [charting]);
  useEffect(() => {
    void previewer.show({ environment, box: name }, output);
    const end = useChanges.subscribe((now, before) => now.files !== before.files && previewer.again());
    return () => {
      end();
      previewer.cancel();
    };
  }, [previewer, environment, name, output]);
  if (!source) {
    return (
      <Page title={name}>
        <Empty>There is no source of this name.</Empty>
      </Page>
    );
  }
  const path = source.definition.startsWith("sources/") ? source.definition : `sources/${name}.yaml`;
  const actions = (
    <>
      <Link className="button" href={viewerUrl(name)}>
        <Telescope /> Open in Viewer
      </Link>
      <button type="button" className="button primary" onClick={() => newPipe(name).catch(complain)}>
        <Plus /> New pipe from it
      </button>
    </>
  );
  return (
    <Page title={name} status={<WaitingForRows previewer={previewer} />} actions={actions}>
      <Split name="reading" initial={45} stacked>
        <Split name="columns" initial={60}>
          <Reading source={name} />
          <FileEditor path={path} title={`Options, in ${path}`} placeholder={example} />
        </Split>
        <div className="flex min-h-0 flex-1 flex-col">
          <Header previewer={previewer} box={name} whole={charting}>
            <TableOrChart rows="Rows" charting={charting} onChange={setCharting} />
          </Header>
          {charting ? (
            <RowsChart previewer={previewer} box={name} output={output} host={plainHost} />
          ) : (
            <>
              <SampleBar previewer={previewer} host={plainHost} />
              <Rows previewer={previewer} box={name} />
            </>
          )}
        </div>
      </Split>
    </Page>
  );
}
