import type { ReactNode } from "react";
import type { Chart, ChartMeasure, TabularColumn } from "../api/schema";
import { isNumeric, label } from "../ui/format";
import { columnNamed, isDate } from "./columns";
import { Choice, ColumnChoice, NumberField } from "./fields";
import { type Aggregate, aggregates, isAdditive, type Shape, takesAnyType } from "./kinds";
import { withAggregate, withX } from "./settings";

type Props = {
  chart: Chart;
  shape: Shape;
  columns: TabularColumn[];
  /** The period that "auto" turned out to be. */
  chosenPeriod?: string;
  onChange: (chart: Chart) => void;
};

const periods = ["day", "week", "month", "quarter", "year"];

/** The settings that a kind uses, and no others. */
export function Controls({ chart, shape, columns, chosenPeriod, onChange }: Props): ReactNode {
  const set = (change: Chart): void => onChange({ ...chart, ...change });
  return (
    <>
      {shape.x && (
        <ColumnChoice
          label={shape.x.label}
          none={shape.x.optional && "None"}
          columns={columns}
          value={chart.x}
          onChange={(x) => onChange(withX(chart, x, columns))}
        />
      )}
      {(chart.period || isDate(columnNamed(columns, chart.x)?.type)) && (
        <Choice label="Period" value={chart.period} onChange={(period) => set({ period: period as Chart["period"] })}>
          <option value="auto">Auto{chosenPeriod && ` (${chosenPeriod})`}</option>
          {periods.map((period) => (
            <option key={period} value={period}>
              {label(period)}
            </option>
          ))}
          <option value="">Each value</option>
        </Choice>
      )}
      {shape.series && (
        <ColumnChoice
          label={shape.series.label}
          none={shape.series.optional && "None"}
          columns={columns.filter(({ name }) => name !== chart.x)}
          value={chart.series}
          onChange={(series) => set({ series })}
        />
      )}
      <Measure
        label={shape.value}
        measure={chart.value}
        additive={shape.additive}
        columns={columns}
        onChange={(value) => set({ value })}
      />
      {shape.second && (
        <Measure label={shape.second} measure={chart.second} columns={columns} onChange={(second) => set({ second })} />
      )}
      {shape.top && chart.x && (
        <NumberField label="Top" whole placeholder={String(shape.top)} value={chart.top} onChange={(top) => set({ top })} />
      )}
      {shape.scale && (
        <>
          <NumberField label="Minimum" placeholder="Auto" value={chart.min} onChange={(min) => set({ min })} />
          <NumberField label="Maximum" placeholder="Auto" value={chart.max} onChange={(max) => set({ max })} />
          <NumberField label="Target" placeholder="None" value={chart.target} onChange={(target) => set({ target })} />
        </>
      )}
    </>
  );
}

type MeasureProps = {
  label: string;
  measure?: ChartMeasure;
  additive?: boolean;
  columns: TabularColumn[];
  onChange: (measure: ChartMeasure) => void;
};

function Measure({ label, measure = {}, additive, columns, onChange }: MeasureProps): ReactNode {
  const { function: chosen = "count", column } = measure;
  const suiting = (aggregate: Aggregate): TabularColumn[] =>
    columns.filter(({ type }) => takesAnyType(aggregate) || isNumeric(type));
  const offered = (Object.keys(aggregates) as Aggregate[]).filter((aggregate) => !additive || isAdditive(aggregate));
  return (
    <>
      <Choice
        label={label}
        name={`${label} function`}
        value={chosen}
        onChange={(aggregate) => onChange(withAggregate(measure, aggregate as Aggregate, columns))}
      >
        {offered.map((aggregate) => (
          <option key={aggregate} value={aggregate} disabled={aggregate !== "count" && suiting(aggregate).length === 0}>
            {aggregates[aggregate]}
          </option>
        ))}
      </Choice>
      <ColumnChoice
        label="of"
        name={`${label} of`}
        none={chosen === "count" ? "Rows" : undefined}
        columns={suiting(chosen)}
        value={column}
        onChange={(name) => onChange({ function: chosen, column: name })}
      />
    </>
  );
}
