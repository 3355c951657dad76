import { type ReactNode, useEffect, useRef, useState } from "react";
import { RowsChart } from "../chart/RowsChart";
import { useChartsAhead } from "../chart/saved";
import { Header } from "../results/Header";
import { Rows } from "../results/Rows";
import { WaitingForRows } from "../results/Waiting";
import { SampleBar } from "../sample/SampleBar";
import { plainHost } from "../sample/SamplePopover";
import { Previewer } from "../state/previewer";
import { isAll, rememberedFor } from "../state/samples";
import { useEnvironment } from "../state/settings";

type Props = {
  name: string;
  /** It changes when the rows do. */
  stamp: string;
  charting?: boolean;
  /** The column to sort by, latest first, until the user has chosen otherwise. */
  newestBy?: string;
  children: string;
};

/** A kept table's rows or their chart, which follow it as it changes. */
export function LiveRows({ name, stamp, charting, newestBy, children }: Props): ReactNode {
  const environment = useEnvironment();
  const [previewer] = useState(() => new Previewer());
  useChartsAhead(previewer);
  // A pipe's canvas has the table under this name too, so the two share its sample.
  const output = `source:${name}`;
  useEffect(() => {
    const sorted = newestBy && isAll(rememberedFor(output)) && { sample: { sort: [{ column: newestBy, descending: true }] } };
    void previewer.show({ environment, box: name }, output, sorted || undefined);
    return previewer.close;
  }, [previewer, environment, name, output, newestBy]);
  const followed = useRef(stamp);
  useEffect(() => {
    if (stamp !== followed.current) void previewer.follow();
    followed.current = stamp;
  }, [previewer, stamp]);
  return (
    <>
      <Header previewer={previewer} box={name} whole={charting} plain>
        <span className="truncate text-quiet">{children}</span>
        <WaitingForRows previewer={previewer} />
      </Header>
      {charting ? (
        <RowsChart previewer={previewer} box={name} output={output} host={plainHost} />
      ) : (
        <>
          <SampleBar previewer={previewer} host={plainHost} />
          <Rows previewer={previewer} box={name} />
        </>
      )}
    </>
  );
}
