import type { ReactNode } from "react";
import type { FieldProps } from "./context";
import { Record } from "./Record";
import { Chips, ListRows, MapRows } from "./Rows";
import { Scalar } from "./Scalar";
import { Spot } from "./Spot";
import { fits } from "./value";

/** The controls for a value, whatever its spec. */
export function Field(props: FieldProps): ReactNode {
  const { value, path } = props;
  const loose = props.field.type === "any" && value?.items;
  const field = loose ? { ...props.field, type: value.shape, of: { type: "any" } } : props.field;
  if (!fits(field, value)) {
    return (
      <Spot path={path}>
        <p className="py-1 text-quiet">This has a shape that only the YAML tab can show.</p>
      </Spot>
    );
  }
  switch (field.type) {
    case "record":
      return <Record {...props} />;
    case "map":
      return <MapRows {...props} field={field} />;
    case "list":
      return /^(record|order|map|expression)$/.test(field.of?.type ?? "") || value?.items?.some((item) => item.items) ? (
        <ListRows {...props} field={field} />
      ) : (
        <Chips {...props} field={field} />
      );
    default:
      return (
        <Spot path={path} className="flex-1">
          <Scalar {...props} />
        </Spot>
      );
  }
}
