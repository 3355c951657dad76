import { X } from "lucide-react";
import type { ReactNode } from "react";
import type { TabularColumn, View } from "../api/schema";
import { IconButton } from "../ui/IconButton";
import { type DraftFilter, type Operator, operators, withOperator } from "./draft";
import { AddItem, Aside, Item, Part } from "./Part";
import { OneValue, SeveralValues } from "./ValueInputs";
import { calendarFor } from "./values";

type Common = { columns: TabularColumn[]; view: View };
type Props = Common & { filters: DraftFilter[]; troubleAt(setting: string): ReactNode; onChange(filters: DraftFilter[]): void };

export function Filters({ filters, columns, view, troubleAt, onChange }: Props): ReactNode {
  const add = <AddItem label="Add a filter" onAdd={() => onChange([...filters, { column: "", operator: "equals" }])} />;
  return (
    <Part title="Filters" action={add}>
      {[...filters.entries()].map(([i, filter]) => (
        <Item key={i} label={`Filter ${i + 1}`}>
          <Filter
            {...{ filter, columns, view }}
            number={i + 1}
            onChange={(next) => onChange(next ? filters.with(i, next) : filters.toSpliced(i, 1))}
          />
          {troubleAt(`filters.${i}`)}
        </Item>
      ))}
      {filters.length > 1 && <p className="text-quiet text-xs">A row must pass every filter.</p>}
    </Part>
  );
}

type FilterProps = Common & { filter: DraftFilter; number: number; onChange(filter?: DraftFilter): void };

function Filter({ filter, number, columns, view, onChange }: FilterProps): ReactNode {
  const { column, operator, values = [] } = filter;
  const { takes } = operators[operator];
  const typeOf = (name: string): string => columns.find((other) => other.name === name)?.type ?? "";
  const calendar = operator === "contains" || operator === "starts_with" ? undefined : calendarFor(typeOf(column));
  const chooseColumn = (name: string): void =>
    onChange({ column: name, operator, values: !typeOf(column) || typeOf(name) === typeOf(column) ? values : [] });
  const setValue = (at: number, value?: string): void =>
    onChange({ ...filter, values: Array.from({ length: Number(takes) }, (_, i) => (i === at ? value : values[i])) });
  const ends = takes === 2 ? ["From", "To"] : takes === 1 ? ["Value"] : [];
  return (
    <>
      <div className="flex gap-1">
        <select
          aria-label={`Column of filter ${number}`}
          className="input flex-1"
          value={column}
          onChange={(event) => chooseColumn(event.target.value)}
        >
          {!columns.some(({ name }) => name === column) && <option value={column}>{column || "Column…"}</option>}
          {columns.map(({ name }) => (
            <option key={name} value={name}>
              {name}
            </option>
          ))}
        </select>
        <select
          aria-label={`Operator of filter ${number}`}
          className="input"
          value={operator}
          onChange={(event) => onChange(withOperator(filter, event.target.value as Operator))}
        >
          {Object.entries(operators).map(([name, { sign }]) => (
            <option key={name} value={name}>
              {sign}
            </option>
          ))}
        </select>
        <IconButton icon={X} label={`Remove filter ${number}`} onClick={() => onChange()} />
      </div>
      {ends.map((end, i) => (
        <OneValue
          key={`${column} ${end}`}
          {...{ view, column, calendar }}
          label={takes === 2 ? `${end} value of filter ${number}` : `Value of filter ${number}`}
          placeholder={end}
          value={values[i]}
          onChange={(value) => setValue(i, value)}
        />
      ))}
      {takes === "list" && (
        <SeveralValues
          {...{ view, column }}
          label={`Values of filter ${number}`}
          values={values as string[]}
          onChange={(chosen) => onChange({ ...filter, values: chosen })}
        />
      )}
      {calendar === "timestamp" && ends.length > 0 && <Aside>A date with no time means that whole day.</Aside>}
      {operator === "between" && <Aside>Both ends are included.</Aside>}
      {(operator === "not_equals" || operator === "not_in") && <Aside>Rows with NULL are kept.</Aside>}
    </>
  );
}
